package reduce

import (
	"slices"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// The rules take these facts of the domain families for granted, so a new row of its table must meet them.
func TestEveryFamilyIsAsTheRulesSay(t *testing.T) {
	for _, kind := range dist.FamilyKinds {
		g := expr.New()
		args := slicex.Map(kind.Params, func(p dist.FamilyParam) []Node {
			if p.IsVector() {
				return []Node{g.Int(1), g.Int(2)}
			}
			return []Node{g.Int(2)}
		})
		f, err := kind.New(dist.New(g), args...)
		if err != nil {
			t.Fatal(err)
		}
		lo, hi, ends := f.Domain()
		if !ends.LoOpen || !ends.HiOpen || !g.IsInf(lo, -1) && !g.IsInf(hi, 1) || kind.Smooth && (!g.IsInf(lo, -1) || !g.IsInf(hi, 1)) {
			t.Errorf("the natural parameters of %s are not a line or an open half-line, as its smoothness asks", kind.Name)
		}
		if code, named := NamedFamilies[kind.Name]; named && (!kind.InFamilies || kind.Smooth != (code >= 0)) {
			t.Errorf("%s has the code %d", kind.Name, code)
		}
	}
}

func TestNamedFamiliesHaveTheirSmoothness(t *testing.T) {
	for name, code := range NamedFamilies {
		if code < 0 {
			continue
		}
		g, nodes, _, err := instance.Expression("smoothness(" + name + ")")
		if err == nil {
			err = inScene(t, func(s scene) {
				if got, want := s.G.Format(s.smoothness(s.G.Int(code))), g.Format(nodes[0]); got != want {
					t.Errorf("%s has the smoothness %s, want %s", name, got, want)
				}
			})
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestStepsAboutFamiliesOweTheirSideConditions(t *testing.T) {
	for name, step := range map[string]func(s scene) (rule Rule, terms []Node, debt Node){
		"only a smooth family is smooth": func(s scene) (Rule, []Node, Node) { return Meaning, []Node{s.PsiFor(s.c, s.x)}, s.IsSmooth(s.c) },
		"a box has natural corners": func(s scene) (Rule, []Node, Node) {
			return Meaning, []Node{s.Make(PsiOn, s.c, s.x, s.y)}, s.Natural(s.c, s.y)
		},
		"a tangent is between parameters": func(s scene) (Rule, []Node, Node) {
			return Tangent, []Node{s.PsiFor(s.c, s.x), s.x, s.y}, s.Natural(s.c, s.y)
		},
		"a point is in its box": func(s scene) (Rule, []Node, Node) {
			g := s.G
			return InBox, []Node{s.Make(PsiOn, s.c, s.x, s.x), s.y}, s.everywhere(func(e ...Node) Node {
				return g.And(g.LessEq(g.Min(e[0], e[0]), e[1]), g.LessEq(e[1], g.Max(e[0], e[0])))
			}, s.x, s.y)
		},
		"each factor of a logarithm is positive": func(s scene) (Rule, []Node, Node) { return Logarithm, nil, s.positive(s.c) },
	} {
		if err := inScene(t, func(s scene) {
			rule, terms, debt := step(s)
			owed, _ := s.Apply(Goal{Show: s.G.Less(s.G.Mul(s.c, s.d), s.G.Exp(s.d))}, rule, terms...)
			if !slices.ContainsFunc(owed, func(g Goal) bool { return g.Show == debt }) {
				t.Errorf("%s: it is not owed", name)
			}
		}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
