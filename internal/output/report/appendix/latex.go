package appendix

import (
	"fmt"
	"io"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
	"github.com/lemmacheck/lemmacheck/internal/output/report/tex"
)

// latexStart makes the file a document unless it is read inside one, where LaTeX has made \@nodocument empty.
// \lcline is a paragraph at an indent, whose label hangs in a margin of the given width.
const latexStart = `% Run pdflatex on this file, or \input it in a paper. The paper needs
% \usepackage[T1]{fontenc} and \usepackage{array,booktabs,longtable}, and does better with amssymb and graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\lemmacheckbegin{}\def\lemmacheckend{}
\else
  \def\lemmacheckbegin{\documentclass{article}\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
    \usepackage{amssymb,array,booktabs,graphicx,longtable}\usepackage[margin=25mm]{geometry}\begin{document}
    {\LARGE\bfseries\noindent lemmacheck report\par}\bigskip}
  \def\lemmacheckend{\end{document}}
\fi
\lemmacheckbegin
\begingroup
\setlength\parindent{0pt}\setlength\parskip{4pt plus 1pt}\setlength\LTpre{4pt}\setlength\LTpost{6pt}\raggedright
\def\lcline#1#2#3#4{{\par\leftskip=\dimexpr#1+#2\relax\parskip=1.5pt plus 1pt\lineskip=3pt\lineskiplimit=2pt
  \hangindent=1em\noindent\llap{\makebox[#2][l]{#3}}#4\par}}
` + tex.Macros

// LaTeX writes the report as a file that compiles alone, and that a paper can \input.
func LaTeX(w io.Writer, d report.Document) error {
	var l latex
	l.WriteString(latexStart)
	write(&l, d)
	l.WriteString("\n\\endgroup\n\\lemmacheckend\n")
	_, err := io.WriteString(w, l.String())
	return err
}

type latex struct{ strings.Builder }

// TeX holds a paragraph or a row in memory whole, and cannot break a row between pages. The saved result has what is cut.
const longestSpan, longestInCell = 20_000, 1_500

func (l *latex) heading(level int, text string) {
	fmt.Fprintf(l, "\n\\%ssection*{%s}\n", strings.Repeat("sub", level-1), tex.Text(syntax.Shorten(text, longestInCell)))
}

func (l *latex) paragraph(t review.Text) { fmt.Fprintf(l, "\n%s\\par\n", latexText(t, longestSpan)) }

func (l *latex) remark(t review.Text) {
	fmt.Fprintf(l, "\n{\\small\\itshape %s\\par}\\nopagebreak[2]\n", latexText(t, longestSpan))
}

func (l *latex) table(t review.Table) {
	var headings []string
	l.WriteString("\n{\\small\n\\begin{longtable}{\n")
	for _, c := range t.Columns {
		fmt.Fprintf(l, "  >{\\raggedright\\arraybackslash}p{\\dimexpr0.%02d\\linewidth-2\\tabcolsep}\n", c.Percent)
		headings = append(headings, c.Heading)
	}
	fmt.Fprintf(l, "}\n\\toprule\n%s \\\\\n\\midrule\n\\endhead\n", strings.Join(headings, " & "))
	for i, row := range t.Rows {
		var cells []string
		for _, text := range row {
			cell := latexText(text, longestInCell)
			if last := len(text) - 1; last > 0 && text[last].Style == review.Aside {
				cell = latexText(text[:last], longestInCell) + `\par ` + latexText(text[last:], longestInCell)
			}
			cells = append(cells, cell)
		}
		if i > 0 {
			l.WriteString("\\addlinespace[3pt]\\relax\n")
		}
		l.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	l.WriteString("\\bottomrule\n\\end{longtable}}\n")
}

// line takes its lengths in ems.
func (l *latex) line(indent, margin float64, label, content string) {
	fmt.Fprintf(l, "\\lcline{%gem}{%gem}{%s}{%s}\n", indent, margin, label, content)
}

func (l *latex) list(list review.List) {
	l.WriteString("\n")
	for i, item := range list.Items {
		if content := latexText(item.Text, longestSpan); list.First > 0 {
			l.line(0, 2, fmt.Sprint(list.First+i, "."), `\hangindent=0pt `+content+`\smallskip`)
		} else {
			l.line(1.5*float64(item.Depth), 1, "--", content)
		}
	}
}

func latexMath(f mathml.Formula, display bool) (string, bool) {
	pieces, ok := tex.LaTeX.Math(f, display)
	var parts []string
	for _, piece := range pieces {
		parts = append(parts, piece.TeX)
	}
	if display {
		return `$\displaystyle ` + strings.Join(parts, "\n  ") + "$", ok
	}
	return "$" + strings.Join(parts, "\n  ") + "$", ok
}

func (l *latex) formulas(lines []mathml.Line) bool {
	const margin = 5
	var set latex
	for _, line := range lines {
		var formulas []string
		for _, f := range line.Formulas {
			formula, ok := latexMath(f, true)
			if !ok {
				return false
			}
			formulas = append(formulas, formula)
		}
		if !standsAlone(line.Lead) {
			formulas = []string{strings.Join(formulas, ",\\quad\n  ")}
		}
		label := `\itshape ` + string(line.Lead)
		for _, formula := range formulas {
			set.line(1, margin, label, formula)
			label = ""
		}
	}
	l.WriteString("\\nopagebreak\\smallskip\n" + set.String() + "\\smallskip\n")
	return true
}

func (l *latex) verbatim(text string) {
	l.WriteString("\n{\\small\n")
	for line := range strings.SplitSeq(report.InertLines(text), "\n") {
		l.line(1+indentOf(line)/2, 0, "", tex.Code(syntax.Shorten(strings.TrimLeft(line, " "), longestSpan)))
	}
	l.WriteString("}\n")
}

// indentOf counts a line's leading spaces, as far as they leave room for it.
func indentOf(line string) float64 {
	const most = 20
	return float64(min(len(line)-len(strings.TrimLeft(line, " ")), most))
}

func (l *latex) facts(s mathml.Statement, facts []review.Fact) {
	const margin = 8
	l.WriteString("\n{\\small\n")
	for _, f := range facts {
		label := `\itshape ` + f.Label
		var content strings.Builder
		for _, span := range valueOf(f) {
			if span.Style == review.Formula {
				content.WriteString(latexPhrases(s.Condition(span.Text)))
			} else {
				content.WriteString(latexText(review.Text{span}, longestSpan))
			}
		}
		l.line(0, margin, label, content.String())
		for _, line := range f.Outline {
			l.line(1+indentOf(line)/2, 0, "", latexPhrases(s.Mixed(line)))
		}
	}
	l.WriteString("}\n")
}

func latexPhrases(phrases []mathml.Phrase) string {
	var b strings.Builder
	for _, p := range phrases {
		words := syntax.Shorten(p.Words, longestSpan)
		switch formula, ok := latexMath(p.Formula, false); {
		case p.Formula == nil:
			b.WriteString(tex.Text(words))
		case ok:
			b.WriteString(formula)
		default:
			b.WriteString(tex.Code(words))
		}
	}
	return b.String()
}

func latexText(t review.Text, longest int) string {
	var b strings.Builder
	for _, span := range t {
		switch text := syntax.Shorten(span.Text, longest); {
		case span.Style.IsCode():
			b.WriteString(tex.Code(text))
		case span.Style.IsStrong():
			b.WriteString(`\textbf{` + tex.Text(text) + "}")
		case span.Style == review.Aside:
			b.WriteString(`\textit{` + tex.Text(text) + "}")
		default:
			b.WriteString(tex.Text(text))
		}
	}
	return b.String()
}
