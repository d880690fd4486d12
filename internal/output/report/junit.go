package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    junitSeconds  `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// junitSeconds is written without an exponent, which the schema does not allow.
type junitSeconds float64

func (s junitSeconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	t.Time += c.Time
	if c.Failure != nil {
		t.Failures++
	}
	if c.Error != nil {
		t.Errors++
	}
}

// JUnit writes a test suite for each file, with a test case for each claim.
func JUnit(w io.Writer, check wire.Check) error {
	all := junitSuites{junitTotals: junitTotals{Name: "lemmacheck " + check.Kind}}
	suites := map[string]*junitSuite{}
	add := func(c junitCase) {
		suite := suites[c.Class]
		if suite == nil {
			suite = &junitSuite{junitTotals: junitTotals{Name: c.Class}}
			suites[c.Class], all.Suites = suite, append(all.Suites, suite)
		}
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		all.count(c)
	}
	for _, r := range check.Results {
		file, line := place(r)
		file = terminal.Inert(file)
		c := junitCase{Name: terminal.Inert(r.ID), Class: file, File: file, Line: line, Time: junitSeconds(r.Timing.Seconds)}
		if r.OK {
			c.Output = account(check, r)
		} else {
			c.Failure = &junitProblem{Message: terminal.Inert(headline(r)), Type: string(r.Verdict), Text: account(check, r)}
		}
		add(c)
	}
	if check.Interrupted {
		add(junitCase{Name: "the run", Class: "lemmacheck", Error: &junitProblem{Message: interruption, Type: "interrupted"}})
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
