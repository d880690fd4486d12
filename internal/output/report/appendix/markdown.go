package appendix

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
	"github.com/lemmacheck/lemmacheck/internal/output/report/tex"
)

// Markdown writes the report in GitHub's dialect, with formulas in math blocks.
func Markdown(w io.Writer, d report.Document) error {
	var m markdown
	write(&m, d)
	_, err := io.WriteString(w, strings.Join(m.blocks, "\n\n")+"\n")
	return err
}

type markdown struct{ blocks []string }

func (m *markdown) add(lines ...string) { m.blocks = append(m.blocks, strings.Join(lines, "\n")) }

func (m *markdown) heading(level int, text string) {
	m.add(strings.Repeat("#", level+1) + " " + markdownWords(text))
}

func (m *markdown) paragraph(t review.Text) { m.add(markdownLine(t)) }
func (m *markdown) remark(t review.Text)    { m.paragraph(t) }

func (m *markdown) table(t review.Table) {
	var headings, rules []string
	for _, c := range t.Columns {
		headings, rules = append(headings, c.Heading), append(rules, "---")
	}
	row := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{row(headings), row(rules)}
	for _, texts := range t.Rows {
		var cells []string
		for _, text := range texts {
			cells = append(cells, markdownText(text))
		}
		lines = append(lines, row(cells))
	}
	m.add(lines...)
}

func (m *markdown) list(l review.List) {
	var lines []string
	for i, item := range l.Items {
		mark := "- "
		if l.First > 0 {
			mark = fmt.Sprint(l.First+i, ". ")
		}
		lines = append(lines, strings.Repeat("  ", item.Depth)+mark+markdownLine(item.Text))
	}
	// Two lists in a row would become one.
	if last := len(m.blocks) - 1; last >= 0 && strings.HasPrefix(m.blocks[last], "- ") {
		m.add("---")
	}
	m.add(lines...)
}

func (m *markdown) formulas(lines []mathml.Line) bool {
	// A math block breaks no line, and about this many characters fit a page.
	const widest = 64
	var rows []string
	for _, line := range lines {
		lead, width := `\textrm{`+string(line.Lead)+`} \quad`, 0
		for i, f := range line.Formulas {
			pieces, ok := tex.Web.Math(f, true)
			if !ok {
				return false
			}
			whole := 0
			for _, piece := range pieces {
				whole += piece.Width
			}
			if i == 0 || standsAlone(line.Lead) || width+whole > widest {
				rows, lead, width = append(rows, lead+" &"), "", 0
			} else {
				rows[len(rows)-1], width = rows[len(rows)-1]+`, \quad`, width+3
			}
			for k, piece := range pieces {
				if k > 0 && width+piece.Width > widest {
					rows[len(rows)-1] += " {}"
					rows, width = append(rows, ` & \qquad`), 4
				}
				rows[len(rows)-1] += " " + piece.TeX
				width += piece.Width
			}
		}
	}
	m.add("```math", `\begin{aligned}`, strings.Join(rows, " \\\\\n"), `\end{aligned}`, "```")
	return true
}

func (m *markdown) verbatim(text string) {
	text = report.InertLines(text)
	fence := "``" + backticksAround(text)
	m.add(fence+"text", text, fence)
}

func (m *markdown) facts(_ mathml.Statement, facts []review.Fact) {
	var lines, outline []string
	for _, f := range facts {
		for _, line := range f.Outline {
			outline = append(outline, terminal.Inert(line))
		}
		if f.Outline == nil {
			lines = append(lines, "- "+f.Label+": "+markdownText(valueOf(f)))
		}
	}
	if m.add(lines...); outline != nil {
		m.add("Proof:")
		m.verbatim(strings.Join(outline, "\n"))
	}
}

// markdownEscapes covers what is markup inside a line, with GitHub's maths and bare links.
var markdownEscapes = func() *strings.Replacer {
	pairs := []string{"://", `\://`, "www.", `www\.`}
	for _, c := range "\\`*_[]<>|~&#$@" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return strings.NewReplacer(pairs...)
}()

func markdownWords(text string) string { return markdownEscapes.Replace(terminal.Inert(text)) }

var blockStart = regexp.MustCompile(`^(\d+)([.)])|^([-+=:])`)

// markdownLine is a text at the start of a line, where it could open a list or a block of code.
func markdownLine(t review.Text) string {
	return blockStart.ReplaceAllString(strings.TrimLeft(markdownText(t), " "), `$1\$2$3`)
}

func markdownText(t review.Text) string {
	var b strings.Builder
	for _, span := range t {
		// Emphasis cannot begin or end with a space.
		switch trimmed := strings.TrimFunc(terminal.Inert(span.Text), unicode.IsSpace); {
		case trimmed == "":
			b.WriteString(markdownWords(span.Text))
		case span.Style.IsCode() && !strings.ContainsAny(trimmed, "`|"): // in a table, no code span can hold every mix of \ and |
			b.WriteString("`" + trimmed + "`")
		case span.Style.IsStrong():
			b.WriteString("**" + markdownWords(trimmed) + "**")
		case span.Style == review.Aside:
			b.WriteString("*" + markdownWords(trimmed) + "*")
		default:
			b.WriteString(markdownWords(span.Text))
		}
	}
	return b.String()
}

// backticksAround is a run of backticks longer than any in text.
func backticksAround(text string) string {
	run := "`"
	for strings.Contains(text, run) {
		run += run
	}
	return run
}
