package report

import (
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

func rendered[T Document | wire.Check](t *testing.T, render func(io.Writer, T) error, result T) string {
	t.Helper()
	var text strings.Builder
	if err := render(&text, result); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func documentOf(check wire.Check, train wire.Train) Document {
	return Document{Checks: []wire.Check{check}, Trains: []wire.Train{train}}
}

func TestCIIsToldHowToRepeatAFailure(t *testing.T) {
	for _, text := range []string{html.UnescapeString(rendered(t, JUnit, sample.Check())), rendered(t, GitHub, sample.Check())} {
		sample.MustHave(t, text, "witness x = 2", "lemmacheck check 'my lemmas.claim' --claim wrong --seed 7")
	}
}

type junitFile struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Cases    []struct {
		Name    string  `xml:"name,attr"`
		File    string  `xml:"file,attr"`
		Line    int     `xml:"line,attr"`
		Failure *string `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func parseJUnit(t *testing.T, check wire.Check) (file junitFile) {
	t.Helper()
	if err := xml.Unmarshal([]byte(rendered(t, JUnit, check)), &file); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestJUnit(t *testing.T) {
	check := sample.Check()
	file := parseJUnit(t, check)
	if c := file.Cases[1]; file.Tests != 4 || file.Failures != 1 || file.Errors != 0 || c.Failure == nil || c.File != "my lemmas.claim" || c.Line != 9 {
		t.Errorf("%+v", file)
	}
	if check.Interrupted = true; parseJUnit(t, check).Errors != 1 {
		t.Error("an interrupted run passes")
	}
}

func TestTextStaysTextInXML(t *testing.T) {
	const text = `]]></failure><x a="'&amp;` + "\x00\x1b\n"
	check, _ := sample.Tainted(text, true)
	file := parseJUnit(t, check)
	if len(file.Cases) != 4 || file.Cases[1].Name != "wrong"+terminal.Inert(text) || !strings.Contains(*file.Cases[1].Failure, "everywhere"+terminal.Inert(text)) {
		t.Errorf("%+v", file)
	}
}

func TestAnnotationsGoOnTheClaimsLine(t *testing.T) {
	check := sample.Check()
	check.Results[1].Position = "a,b:c%.claim:9"
	sample.MustHave(t, rendered(t, GitHub, check), "::error file=a%2Cb%3Ac%25.claim,line=9,title=wrong%3A refuted", "::notice file=my lemmas.claim,line=3,")
	check.Catalog = true
	sample.MustHave(t, rendered(t, GitHub, check), "::error title=wrong")
}

func TestTextStaysTextInAnnotations(t *testing.T) {
	check, _ := sample.Tainted("\n::stop-commands::x\r##[error]%0A,line=1::", true)
	lines := strings.Split(strings.TrimSpace(rendered(t, GitHub, check)), "\n")
	command := regexp.MustCompile(`^::(error|notice) file=[^,:]*,line=\d+,title=[^,:]*::[^\r]*%250A[^\r]*$`)
	if len(lines) != 3 || !command.MatchString(lines[0]) || !command.MatchString(lines[1]) || strings.ContainsAny(lines[2], "#\r") {
		t.Errorf("%q", lines)
	}
}

func TestJenkinsTakesTheFileForTheClass(t *testing.T) {
	for file, want := range map[string]string{
		"drift.claim": "drift", "./claims/drift.v2.CLAIM": "claims.drift_v2", `a.b\c.claim`: "a_b.c", "../x.txt": "__.x_txt", "": "lemmacheck",
	} {
		check := sample.Check()
		check.Results[0].Position = file + ":1"
		sample.MustHave(t, rendered(t, JUnit, check), `name="below" classname="`+want+`"`)
	}
}

func TestNoAnnotationIsLostToGitHubsLimit(t *testing.T) {
	for _, failures := range []int{10, 11, 25} {
		check := sample.Check()
		for i := 1; i < failures; i++ {
			r := check.Results[1]
			r.ID, r.Title = fmt.Sprint("wrong", i), "::warning::forged"
			check.Results = append(check.Results, r)
		}
		text := rendered(t, GitHub, check)
		commands, log, overflows := strings.Cut(text, "::stop-commands::")
		if got := strings.Count("\n"+commands, "\n::error "); got != 10 || overflows != (failures > 10) {
			t.Errorf("%d failures give %d errors:\n%s", failures, got, text)
		}
		if sample.MustHave(t, commands, "::notice "); overflows {
			token, log, _ := strings.Cut(log, "\n")
			stopped, after, _ := strings.Cut(log, "\n::"+token+"::\n")
			sample.MustHave(t, commands, fmt.Sprintf("title=%d more errors", failures-9), fmt.Sprintf("%%0Amy lemmas.claim:9: wrong%d: refuted", failures-1))
			if strings.Count(stopped, "witness x = 2") != failures-9 || strings.Contains(after, "::") || after == "" {
				t.Errorf("the log of %d failures:\n%s", failures, log)
			}
		}
	}
}

func TestAFindingSaysThatItsRunsAreScaledDown(t *testing.T) {
	train := sample.Train()
	train.Findings[0].Verdict, train.Findings[0].Scale = wire.NotReproduced, "scaled down: 4 runs"
	var text strings.Builder
	if err := TrainText(&text, train, false); err != nil {
		t.Fatal(err)
	}
	sample.MustHave(t, text.String(), "not reproduced (scaled down)", "These runs are scaled down: 4 runs.")
}

func TestTextStaysTextInATerminal(t *testing.T) {
	for _, named := range []bool{false, true} {
		check, train := sample.Tainted("\x1b[2J\a\r\u009b\u202e\nFORGED", named)
		var text strings.Builder
		if CheckText(&text, check, TextOptions{Explain: true}) != nil || CheckText(&text, check, TextOptions{Brief: true}) != nil || TrainText(&text, train, false) != nil {
			t.Fatal("could not write")
		}
		if got := text.String(); strings.ContainsAny(got, "\x1b\a\r\u009b\u202e") || strings.Contains(got, "\nFORGED") || !strings.Contains(got, `\x1b[2J`) {
			t.Errorf("%q", got)
		}
	}
}

func TestSides(t *testing.T) {
	exactly := func(text string) wire.Enclosure { return wire.Enclosure{Lo: text, Hi: text} }
	for _, c := range [][4]string{
		{"0.123456789", "2", "0.1234568", "2"},
		{"1.00000000010000", "1.00000000020000", "1.0000000001", "1.0000000002"},
		{"1.23456789e999999999", "1E999999999", "1.234568e999999999", "1E999999999"},
		{"1p999999999", "inf", "1p999999999", "inf"},
	} {
		if left, right := Sides(exactly(c[0]), exactly(c[1])); left != c[2] || right != c[3] {
			t.Errorf("%v: got %s and %s", c, left, right)
		}
	}
}
