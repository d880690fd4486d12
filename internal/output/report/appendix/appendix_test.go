package appendix

import (
	"bytes"
	"flag"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

var everyCharacter = flag.Bool("every-character", false, "give pdflatex every assigned character of Unicode, and not only the common blocks")

func rendered(t *testing.T, render func(io.Writer, report.Document) error, check wire.Check, trains ...wire.Train) string {
	t.Helper()
	var text strings.Builder
	if err := render(&text, report.Document{Checks: []wire.Check{check}, Trains: trains}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestEachStatementIsAFormulaWithItsEvidence(t *testing.T) {
	check := sample.Check()
	check.Results[1].Point[0].Value.Text = "2.00000000000000000001"
	check.Results[0].Outline, check.Results[0].RestsOn = []string{"  since x^2/2 >= 0"}, []string{"lib.half"}
	check.Results[0].Source = "def half(x) = x/2\nclaim lib.half\nshow half(7) < 4\n" + check.Results[0].Source + "use lib.half\n"
	check.Results[2].Source = "def half(x) = x/2\n" + check.Results[2].Source
	markdown, latex := rendered(t, Markdown, check), rendered(t, LaTeX, check)
	sample.MustHave(t, markdown, "```math\n", `x^{2} \leq C \, x`, "  since x^2/2 >= 0", "- Counterexample: `x = 2.00000000000000000001`", "left `4`, right `2`",
		"| `below` | `C = 2` | `C < 1` | `C = 1.01` |", "witness x = 2", "`lemmacheck check 'my lemmas.claim' --claim wrong --seed 7`")
	sample.MustHave(t, latex, `C \,`, `since $\frac{x^{2}}{2} \geq`, "x = 2.00000000000000000001", "witness x = 2", "-{}-claim wrong")
	for _, text := range []string{markdown, latex} {
		if sample.MustHave(t, text, `\mathrm{half} ( 7 ) <`); strings.Count(text, `\frac{x}{2}`) != 1 {
			t.Errorf("a definition is not given once:\n%s", text)
		}
	}
}

func TestNoBoundIsShownWithoutItsHypotheses(t *testing.T) {
	train := sample.Train()
	e := &train.Experiments[0]
	e.Notes, e.ExactGap, e.Bounds[0].Interpolated = []string{"This is one shard."}, new(0.0625), true
	train.Closest = []wire.Closest{{ID: "b", Experiment: "the third", Value: 1, Gap: 0.5}}
	train.Findings[0].Verdict, train.Findings[0].Scale = wire.NotReproduced, "scaled down: 4 runs"
	markdown, latex := rendered(t, Markdown, sample.Check(), train), rendered(t, LaTeX, sample.Check(), train)
	sample.MustHave(t, markdown, "| `efld.theorem2` | 0.3 | violated | upheld, no guarantee |", "| `efld.theorem2` | Theorem 2 |", "**not reproduced** *(scaled down)*")
	sample.MustHave(t, latex, `theorem2} & 0.3 & violated & upheld, no guarantee &`, `\textbf{not reproduced} \par \textit{(scaled down)}`)
	for _, text := range []string{markdown, latex} {
		sample.MustHave(t, text, "This is one shard.", "The exact gap is 0.0625.", "is an estimate, interpolated", "Every bound assumes", "the third: 1 against a gap of 0.5")
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	tags := regexp.MustCompile(`<[^>]*>`)
	toHTML := func(edit func(string) string) string {
		check, train := sample.Edit(sample.Check(), false, edit), sample.Edit(sample.Train(), false, edit)
		check.Kind = wire.CheckKind
		for i, r := range sample.Check().Results {
			check.Results[i].Position, check.Results[i].Source = r.Position, "?"+check.Results[i].Source
		}
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(rendered(t, Markdown, check, train)), &page); err != nil {
			t.Fatal(err)
		}
		return strings.NewReplacer("<code>", "", "</code>", "").Replace(page.String())
	}
	structure := strings.Join(tags.FindAllString(toHTML(func(s string) string { return s + "x" }), -1), "")
	for _, text := range []string{
		`|a\|b\\|`, "`x` ``", "\n```\n# h", " *a* _b_ ~~c~~", "<img src=x><!--", "![a](b) [c]", "&amp; $x$ #", ` \`,
		" https://example.com www.example.com a@example.com", "- a", "1. a", "+ a", "    a", "---",
	} {
		page := toHTML(func(s string) string { return text + s + text })
		if got := strings.Join(tags.FindAllString(page, -1), ""); got != structure {
			t.Fatalf("%q changes the page:\n%s", text, page)
		}
		sample.MustHave(t, html.UnescapeString(page), "a square is below its root"+terminal.Inert(text))
	}
}

const latexHazards = `\input{x} $ & # % _ ^^5c ~ } { <|> " [1] -- θ ≤ é ` + "`\n\\end{longtable}\r\\stop"

// awkward has every character of the blocks that mathematicians use, and what is too large for TeX.
func awkward() wire.Check {
	check, _ := sample.Tainted(latexHazards, true)
	add := func(r wire.Result) { check.Results = append(check.Results, r) }
	var notes []string
	for r := range rune(0x2_0000) {
		common := r < 0x530 || 0x1d00 <= r && r < 0x2400 || 0x27c0 <= r && r < 0x2b00 || 0x1d400 <= r && r < 0x1d800 || r%997 == 0
		if (common || *everyCharacter) && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf) {
			if len(notes) == 0 || len(notes[len(notes)-1]) > 1000 {
				notes = append(notes, "")
			}
			notes[len(notes)-1] += string(r) + "x "
		}
	}
	add(wire.Result{ID: "误差", Title: "𝔼 ℙ ℕ xᵀ ⊤ ⪯ ≲ ∪ ∩ ⌊x⌋", Notes: notes, Source: "claim c\nfor é, θ\u0302, 误差, λ_é', x_1_2, я, _ in reals\nshow é'^2 < θ\u0302[1]'"})
	for _, condition := range []string{
		"é^2*θ\u0302^2*误差*λ_é'^2*x_1_2*я*_*c2'[1][2]^2 < factorial(3)^2 + transpose(A')^2 + 1e-3^2",
		"all([[1, 2], [[3], 4]] @ v != [x for x ~ P] for v in vector(2, (0, 1]))", "integral(floor(x/2) for x in reals) < diff(ceil(x), x)",
		"markov(X, Y, Z) implies independent(X, Y) or I(X; Y | Z) > opnorm(A)",
		strings.Repeat("sqrt(1/", 90) + "x" + strings.Repeat(")", 90) + " > 0", "1/(x" + strings.Repeat(" + x", 2000) + ") > 0", "1/(x" + strings.Repeat(" + x", 60) + ") > 0",
	} {
		add(wire.Result{ID: "c", Verdict: wire.Proved, Source: "claim c\nshow " + condition, Outline: []string{"to show " + condition + ":"}})
	}
	add(wire.Result{ID: strings.Repeat("a", 3000), Title: strings.Repeat("w", 300_000), Verdict: wire.Refuted})
	return check
}

func TestLaTeXCompiles(t *testing.T) {
	pdflatex, err := exec.LookPath("pdflatex")
	if err != nil {
		t.Skip("pdflatex is not on PATH")
	}
	_, train := sample.Tainted(latexHazards, false)
	dir := t.TempDir()
	for name, text := range map[string]string{
		"report.tex": rendered(t, LaTeX, awkward(), train),
		"paper.tex":  `\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}\begin{document}\input{report}\typeout{GOES ON}\end{document}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"report.tex": "", "paper.tex": "GOES ON"} {
		cmd := exec.CommandContext(t.Context(), pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", name)
		cmd.Dir = dir
		if log, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(log, []byte(want)) {
			t.Errorf("%s: %v: %s", name, err, log[max(0, len(log)-1500):])
		}
	}
}

func TestNoCommandEscapesInLaTeX(t *testing.T) {
	check, train := sample.Tainted(latexHazards, true)
	for line := range strings.Lines(rendered(t, LaTeX, check, train)) {
		if strings.Contains(line, "\r") || strings.Contains(line, `\stop`) || !strings.HasPrefix(line, "%") && strings.Contains(line, `\input`) {
			t.Errorf("a command escapes in %q", line)
		}
	}
}
