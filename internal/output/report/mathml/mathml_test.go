package mathml

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/theory"
)

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

var arities = map[string]int{"mfrac": 2, "msup": 2, "msub": 2, "munder": 2, "msubsup": 3, "munderover": 3}

// linear reads an element as a reader would, with braces around the parts of a layout.
func (e element) linear(t *testing.T) string {
	name, parts := e.XMLName.Local, make([]any, 3)
	if want, fixed := arities[name]; fixed && len(e.Children) != want {
		t.Fatalf("%s has %d children", name, len(e.Children))
	}
	text := strings.ReplaceAll(e.Text, "\u00a0", " ")
	for i, child := range e.Children {
		part := child.linear(t)
		if text += part; i < len(parts) {
			parts[i] = part
		}
	}
	layout, ok := map[string]string{
		"mfrac": "{%[1]s}/{%[2]s}", "msup": "%[1]s^{%[2]s}", "msub": "%[1]s_{%[2]s}", "munder": "%[1]s_{%[2]s}",
		"msubsup": "%s_{%s}^{%s}", "munderover": "%s_{%s}^{%s}", "msqrt": "√{%[1]s}",
	}[name]
	if ok {
		return fmt.Sprintf(layout, parts...)
	}
	return text
}

func linear(t *testing.T, f Formula) (text string) {
	for _, piece := range f {
		var e element
		if err := xml.Unmarshal([]byte(piece), &e); err != nil {
			t.Fatalf("%v in %s", err, piece)
		}
		text += e.linear(t)
	}
	return text
}

func TestNotationKeepsTheMeaning(t *testing.T) {
	for line, want := range map[string]string{
		"show (a + b)/(2*c) <= -x^2":               "{a+b}/{2c}≤−x^{2}",
		"show (a/b)^2 > (x^2)^3 - (a - b)":         "({a}/{b})^{2}>(x^{2})^{3}−(a−b)",
		"show 2*(1/3) == x*2 * -y":                 "2⋅{1}/{3}=x⋅2(−y)",
		"show I(X; Y, Z | W) <= H(X | Y)":          "I(X;Y,Z∣W)≤H(X∣Y)",
		"show not markov(X, Y, Z)":                 "not (X→Y→Z)",
		"show 1/2*3 == 2*1e3":                      "{1}/{2}⋅3=2⋅10^{3}",
		"show 2*3*(1/2) == x^2*(1/2)":              "2⋅3⋅{1}/{2}=x^{2}{1}/{2}",
		"show 2*(1/3) != 2*factorial(3)":           "2⋅{1}/{3}≠2⋅3!",
		"show 2*xlogy(3, x) > (-a/b)^2":            "2⋅3log(x)>(−{a}/{b})^{2}",
		"show c * -a/b > a - -b":                   "{c(−a)}/{b}>a−(−b)",
		"show rate*t > exp(x)^2":                   "rate⋅t>(e^{x})^{2}",
		"show 2*expm1(x) > log1p(a - b)":           "2(e^{x}−1)>log(1+(a−b))",
		"show sum(i + 1 for i in 1..n)*c > 0":      "(∑_{i=1}^{n}(i+1))c>0",
		"show sup(x for x in [0, 1]) + c > 0":      "(sup_{x∈[0,1]}x)+c>0",
		"show integral(x^2 for x in [0, inf)) > 0": "∫_{0}^{∞}x^{2}dx>0",
		"show E(x for x ~ P)^2 <= kl(P, Q)":        "(𝔼_{x∼P}[x])^{2}≤KL(P‖Q)",
		"show norm(theta' - tB)^2 <= c2*Delta":     "‖θ′−t_{B}‖^{2}≤c_{2}Δ",
		"show not a < b or (c > 0 and d > 0)":      "not (a<b) or (c>0 and d>0)",
		"show if(x > 0, 1, if(x < 0, -1, 0)) > 0":  "{1if x>0−1if x<00otherwise>0",
		"show sqrt(abs(x)) > sqrt() + kl(p)":       "√{|x|}>sqrt()+kl(p)",
		"let abs(x) = x\nshow abs(y) > gamma(y)":   "abs(y)>Γ(y)",
		"for e in reals\nshow exp(x) > e":          "exp(x)>e",
		"for gamma, γ in reals\nshow gamma < γ":    "gamma<γ",
		"for n in 1..inf":                          "n∈{1,…}",
		"for v in vector(d, (0, 1])":               "v∈(0,1]^{d}",
		"seq w[t] = w[t-1]/2":                      "w_{t}={w_{t−1}}/{2}",
		"assume all(v[i] > 0 for i in 1..n - 1)":   "(∀i∈{1,…,n−1}:v_{i}>0)",
	} {
		s, ok := Typeset("claim c\nshow 0 < 1\n" + line + "\n")
		if !ok {
			t.Errorf("%s was not typeset", line)
			continue
		}
		last := s.Lines[len(s.Lines)-1].Formulas
		if got := linear(t, last[len(last)-1]); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestABoundIsSetAsAnInequality(t *testing.T) {
	s, _ := Typeset("bound b\nnoise gaussian\nnote \"n\"\nwhen b == n\nterm u + v\nvalue sqrt(total)/n\notherwise\nterm S = u\nvalue S\nassume b < n")
	var got []string
	for _, line := range s.Lines {
		got = append(got, string(line.Lead)+" "+linear(t, line.Formulas[0]))
	}
	want := []string{
		"for noise gaussian", "when b=n", "with total=∑_{steps}(u+v)", "then |gap|≤{√{total}}/{n}",
		"otherwise in another form:", "with S=∑_{steps}u", "then |gap|≤S", "assuming b<n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestTheCatalogIsWellFormed(t *testing.T) {
	for _, claim := range theory.Catalog() {
		s, ok := Typeset(claim.String())
		if !ok || !slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Lead == Then }) {
			t.Fatalf("%s has no conclusion", claim.ID())
		}
		for _, def := range s.Defs {
			s.Lines = append(s.Lines, Line{Formulas: []Formula{def.Formula}})
		}
		for _, line := range s.Lines {
			for _, f := range line.Formulas {
				if linear(t, f) == "" {
					t.Errorf("%s has an empty formula", claim.ID())
				}
			}
		}
	}
}

func TestWhatIsNotOneClaimIsNotTypeset(t *testing.T) {
	for _, source := range []string{"", "claim a\nshow (", "claim a\nshow 1 > 0\nclaim b\nshow 1 > 0", "claim a\nshow 0 < 1" + strings.Repeat(" + 1", longestSource)} {
		if _, ok := Typeset(source); ok {
			t.Errorf("%.40q was typeset", source)
		}
	}
}

func TestOnlyTheExpressionsInAProofAreTypeset(t *testing.T) {
	s, _ := Typeset("claim c\nfor alpha in reals\nshow alpha < 1")
	for line, want := range map[string]string{
		"to show x/2 <= max(a, b):":              "to show «{x}/{2}≤max(a,b)»:",
		"for alpha in [-1, 0): it is a bound":    "for «α» in «[−1,0)»: it is a bound",
		"by Cauchy-Schwarz (see above), use a.b": "by Cauchy-Schwarz (see above), use a.b",
		"x#1 + (y":                               "x#1 + (y",
	} {
		got := ""
		for _, phrase := range s.Mixed(line) {
			if phrase.Formula != nil {
				phrase.Words = "«" + linear(t, phrase.Formula) + "»"
			}
			got += phrase.Words
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
