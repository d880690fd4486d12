package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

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
	var cases []junitCase
	for _, r := range check.Results {
		file, line := place(r)
		c := junitCase{Name: terminal.Inert(r.ID), File: terminal.Inert(file), Line: line, Time: junitSeconds(r.Timing.Seconds)}
		if r.OK {
			c.Output = account(check, r)
		} else {
			c.Failure = &junitProblem{Message: terminal.Inert(headline(r)), Type: string(r.Verdict), Text: account(check, r)}
		}
		cases = append(cases, c)
	}
	if check.Interrupted {
		cases = append(cases, junitCase{Name: "the run", Error: &junitProblem{Message: Interruption, Type: "interrupted"}})
	}
	return writeJUnit(w, check.Kind, cases)
}

// JUnitError writes a test case with an error for each cause that kept the claims from being checked.
func JUnitError(w io.Writer, kind string, failure error) error {
	var cases []junitCase
	for _, c := range causesOf(failure) {
		name := "the run"
		if c.at.file != "" {
			name = fmt.Sprintf("line %d, column %d", c.at.line, c.at.column)
		}
		cases = append(cases, junitCase{
			Name: name, File: terminal.Inert(c.at.file), Line: c.at.line, Error: &junitProblem{Message: c.summary, Type: "error", Text: c.text},
		})
	}
	return writeJUnit(w, kind, cases)
}

// className writes claims/drift.v2.claim as claims.drift_v2, since Jenkins takes what follows the last dot for the class.
func className(file string) string {
	if extension := path.Ext(file); strings.EqualFold(extension, ".claim") {
		file = strings.TrimSuffix(file, extension)
	}
	var parts []string
	for _, part := range strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part != "." {
			parts = append(parts, strings.ReplaceAll(part, ".", "_"))
		}
	}
	return cmp.Or(strings.Join(parts, "."), "lemmacheck")
}

func writeJUnit(w io.Writer, kind string, cases []junitCase) error {
	all := junitSuites{junitTotals: junitTotals{Name: "lemmacheck " + kind}}
	suites := map[string]*junitSuite{}
	for _, c := range cases {
		c.Class = className(c.File)
		suite := suites[c.File]
		if suite == nil {
			suite = &junitSuite{junitTotals: junitTotals{Name: cmp.Or(c.File, c.Class)}}
			suites[c.File], all.Suites = suite, append(all.Suites, suite)
		}
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		all.count(c)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
