package report

import (
	"bytes"
	"encoding/xml"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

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

func mustHave(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func documentOf(check wire.Check, train wire.Train) Document {
	return Document{Checks: []wire.Check{check}, Trains: []wire.Train{train}}
}

func TestEveryFormatSaysHowToRepeatAFailure(t *testing.T) {
	d := Document{Checks: []wire.Check{sample.Check()}}
	for _, text := range []string{
		html.UnescapeString(rendered(t, JUnit, d.Checks[0])), rendered(t, GitHub, d.Checks[0]), rendered(t, Markdown, d), rendered(t, LaTeX, d),
	} {
		mustHave(t, text, "witness x = 2", "lemmacheck check 'my lemmas.claim' --claim wrong --seed 7")
	}
}

func TestTablesShowNoBoundWithoutItsHypotheses(t *testing.T) {
	d := documentOf(sample.Check(), sample.Train())
	mustHave(t, rendered(t, Markdown, d),
		"| `efld.theorem2` | 0.3 | violated | upheld, no guarantee |", "| `below` | C = 2 | C \\< 1 | C = 1.01 |",
		"| refuted, not as expected | fails at x = 2, with sides 4 and 2 |", "| `efld.theorem2` | Theorem 2 |", "no counterexample in 1,500 admissible points")
	mustHave(t, rendered(t, LaTeX, d), `theorem2} & 0.3 & violated & upheld, no guarantee \\`)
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
	mustHave(t, rendered(t, GitHub, check), "::error file=a%2Cb%3Ac%25.claim,line=9,title=wrong%3A refuted", "::notice file=my lemmas.claim,line=3,")
	check.Catalog = true
	mustHave(t, rendered(t, GitHub, check), "::error title=wrong")
}

func TestTextStaysTextInAnnotations(t *testing.T) {
	check, _ := sample.Tainted("\n::stop-commands::x\r##[error]%0A,line=1::", true)
	lines := strings.Split(strings.TrimSpace(rendered(t, GitHub, check)), "\n")
	command := regexp.MustCompile(`^::(error|notice) file=[^,:]*,line=\d+,title=[^,:]*::[^\r]*%250A[^\r]*$`)
	if len(lines) != 3 || !command.MatchString(lines[0]) || !command.MatchString(lines[1]) || strings.ContainsAny(lines[2], "#\r") {
		t.Errorf("%q", lines)
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	tags := regexp.MustCompile(`<[^>]*>`)
	toHTML := func(text string) string {
		var page bytes.Buffer
		source := rendered(t, Markdown, documentOf(sample.Tainted(text, false)))
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &page); err != nil {
			t.Fatal(err)
		}
		return strings.NewReplacer("<code>", "", "</code>", "").Replace(page.String())
	}
	structure := strings.Join(tags.FindAllString(toHTML("x"), -1), "")
	for _, text := range []string{
		`|a\|b\\|`, "`x` ``", "\n```\n# h", " *a* _b_ ~~c~~", "<img src=x><!--", "![a](b) [c]", "&amp; $x$ #", ` \`,
		" https://example.com www.example.com a@example.com",
	} {
		page := toHTML(text)
		if got := strings.Join(tags.FindAllString(page, -1), ""); got != structure {
			t.Errorf("%q changes the page:\n%s", text, page)
		}
		mustHave(t, html.UnescapeString(page), "<td>below"+terminal.Inert(text)+"</td>", "<td>a square is below its root"+terminal.Inert(text))
	}
}

const latexHazards = `\input{x} $ & # % _ ^^5c ~ } { <|> " [1] -- θ ≤ é ` + "`\n\\end{longtable}\r\\stop"

func TestTextStaysTextInLaTeX(t *testing.T) {
	if got, want := latexText(`50% of {x_1} \ θ`), `50\% of \{x\_1\} \textbackslash{} \ensuremath{\theta}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	escapes := regexp.MustCompile(`\\(text[a-z]+\{\}|ensuremath\{\\[a-z]+\}|[{}$&#%_])|\{[][*]?\}`)
	if bare := escapes.ReplaceAllString(latexText(latexHazards), ""); strings.ContainsAny(bare, "\\{}$&#%_^~<>|\"`[\n\r") {
		t.Errorf("left bare: %s", bare)
	}
	for line := range strings.Lines(rendered(t, LaTeX, documentOf(sample.Tainted(latexHazards, true)))) {
		if strings.Contains(line, "\r") || !strings.HasPrefix(line, "%") && strings.Contains(line, `\input`) {
			t.Errorf("a command escapes in %q", line)
		}
	}
}

func TestLaTeXCompiles(t *testing.T) {
	pdflatex, err := exec.LookPath("pdflatex")
	if err != nil {
		t.Skip("pdflatex is not on PATH")
	}
	dir := t.TempDir()
	paper := `\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}\begin{document}` + "\n" +
		rendered(t, LaTeX, documentOf(sample.Tainted(latexHazards, false))) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(paper), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "paper.tex")
	cmd.Dir = dir
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, log)
	}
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

func TestTablesSayHowToReadAnExperiment(t *testing.T) {
	train := sample.Train()
	e := &train.Experiments[0]
	e.Notes, e.ExactGap, e.Bounds[0].Interpolated = []string{"This is one shard."}, new(0.0625), true
	for _, render := range []func(io.Writer, Document) error{Markdown, LaTeX} {
		mustHave(t, rendered(t, render, documentOf(sample.Check(), train)), "This is one shard.", "The exact gap is 0.0625.", "is an estimate, interpolated")
	}
}
