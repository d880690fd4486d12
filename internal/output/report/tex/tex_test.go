package tex

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
	"github.com/lemmacheck/lemmacheck/theory"
)

var spacing = regexp.MustCompile(`\\allowbreak|\\,|\s|\\math(open|close)`)

func set(t *testing.T, d Dialect, f mathml.Formula) string {
	t.Helper()
	pieces, ok := d.Math(f, true)
	if !ok {
		t.Fatalf("%s is too large", f)
	}
	text := ""
	for _, piece := range pieces {
		text += piece.TeX
	}
	return spacing.ReplaceAllString(text, "")
}

func TestFormulas(t *testing.T) {
	for condition, want := range map[string]string{
		"(a + b)/(2*c) <= -x^2":              `\frac{a+b}{2c}\leq-x^{2}`,
		"(a/b)^2 > (x^2)^3":                  `\biggl(\frac{a}{b}\biggr)^{2}>(x^{2})^{3}`,
		"norm(tB' - theta')^2 <= c2[i]^2":    `{\Vert}t'_{B}-\theta{}^{\prime}{\Vert}^{2}\leq{{c_{2}}_{i}}^{2}`,
		"sum(sqrt(i) for i in 1..n) > inf":   `\sum_{i=1}^{n}\sqrt{i}>\infty`,
		"E(x for x ~ P)^2 <= kl(P, Q)":       `(\mathbb{E}_{x\simP}{[}x{]})^{2}\leq\mathrm{KL}(P\VertQ)`,
		"max(x for x in {1}) != choose(n,k)": `\mathop{\mathrm{max}}_{x\in\{1\}}x\neq\biggl({{n}\atop{k}}\biggr)`,
		"if(x > 0, 1, 0) == my_rate":         `\left\{\begin{array}{ll}{1}&{\textrm{if}x>0}\\{0}&{\textrm{otherwise}}\end{array}\right.=\mathrm{my\_rate}`,
		"θ\u0302 < 误":                        `\hat{\theta}<\textrm{\lcchar{误}{8BEF}}`,
	} {
		s, _ := mathml.Typeset("claim c\nshow " + condition)
		if got := set(t, LaTeX, s.Lines[0].Formulas[0]); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
}

// A sign that the table lacks would be printed as its number.
func TestTheCatalogNeedsOnlyKnownSigns(t *testing.T) {
	for _, claim := range theory.Catalog() {
		s, _ := mathml.Typeset(claim.String())
		for _, line := range s.Lines {
			for _, f := range line.Formulas {
				if text := set(t, LaTeX, f); strings.Contains(text, `\lcchar`) || strings.Contains(text, `\textbackslash`) {
					t.Errorf("%s: %s", claim.ID(), text)
				}
			}
		}
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`50% of {x_1} \ θ`: `50\% of \{x\_1\} \textbackslash{} \ensuremath{\theta}`,
		"a--b ^^5c\n":      `a-{}-b \textasciicircum{}\textasciicircum{}5c\textbackslash{}n`,
		"𝔼ℕ𝒩𝟙":             `\ensuremath{\mathbb{E}}\ensuremath{\mathbb{N}}\ensuremath{\mathcal{N}}\ensuremath{\mathbf{1}}`,
		"xᵀ₁⪯≲":            `x\ensuremath{{}^{T}}\ensuremath{{}_{1}}\ensuremath{\preceq}\ensuremath{\lcams{lesssim}{2272}}`,
		"e\u0301 ł 😀":      `é \lcchar{ł}{0142} \lcchar{😀}{1F600}`,
	} {
		if got := Text(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
