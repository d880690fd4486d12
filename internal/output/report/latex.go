package report

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// LaTeX writes the tables as a fragment to \input. A failure's command and witness follow in comments.
func LaTeX(w io.Writer, d Document) error {
	var b strings.Builder
	b.WriteString("% Needs \\usepackage[T1]{fontenc} and \\usepackage{array,booktabs,longtable}.\n")
	for _, t := range d.tables() {
		latexTable(&b, t)
	}
	for _, check := range d.Checks {
		for _, r := range check.Results {
			if !r.OK {
				fmt.Fprintf(&b, "\n%% %s\n", strings.ReplaceAll(account(check, r), "\n", "\n% "))
			}
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func latexTable(b *strings.Builder, t table) {
	var headings []string
	b.WriteString("\n{\\small\n\\begin{longtable}{\n")
	for _, c := range t.columns {
		alignment := `\raggedright`
		if c.kind == number {
			alignment = `\raggedleft`
		}
		fmt.Fprintf(b, "  >{%s\\arraybackslash}p{\\dimexpr%g\\linewidth-2\\tabcolsep}\n", alignment, c.share)
		headings = append(headings, c.heading)
	}
	head := "\\toprule\n" + strings.Join(headings, " & ") + " \\\\\n\\midrule\n"
	fmt.Fprintf(b, "}\n\\caption{%s} \\\\\n%s\\endfirsthead\n%[2]s\\endhead\n", latexText(strings.TrimSpace(t.title+". "+t.caption)), head)
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, text := range row {
			if cells[i] = latexText(text); t.columns[i].kind == code {
				cells[i] = `\texttt{` + latexBreaks.Replace(cells[i]) + `}`
			}
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	b.WriteString("\\bottomrule\n\\end{longtable}}\n")
}

// latexBreaks lets a long id wrap.
var latexBreaks = strings.NewReplacer(".", `.\allowbreak{}`, `\_`, `\_\allowbreak{}`)

// latexEscapes covers TeX's special characters, those that form ligatures or that \\ would take as
// its argument, and the mathematical characters that pdfLaTeX does not read.
var latexEscapes = func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		`"`, `\textquotedbl{}`, "`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}",
		"--", "-{}-{}", "''", "'{}'{}", ",,", ",{},{}", "′", `\ensuremath{'}`, "−", `\ensuremath{-}`, "ℝ", `\ensuremath{\mathbf{R}}`,
	}
	const commands = `α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa
		λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega
		Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega
		≤ leq ≥ geq ≠ neq ≈ approx ∞ infty ∈ in ∉ notin ⊂ subset ⊆ subseteq ∀ forall ∃ exists ⇒ Rightarrow ∼ sim
		√ surd ∑ sum ∏ prod ∫ int ∂ partial ∇ nabla ‖ Vert ⋅ cdot ℓ ell`
	for words := strings.Fields(commands); len(words) > 0; words = words[2:] {
		pairs = append(pairs, words[0], `\ensuremath{\`+words[1]+`}`)
	}
	for digit := range rune(10) {
		pairs = append(pairs, string('₀'+digit), `\textsubscript{`+string('0'+digit)+`}`)
	}
	return strings.NewReplacer(pairs...)
}()

func latexText(text string) string {
	return latexEscapes.Replace(norm.NFC.String(terminal.Inert(text)))
}
