package instance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/calculus"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/interpolation"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
)

// trial is a member with small whole parameters, among which kinks and ties are common.
type trial struct {
	*lowering
	t      *testing.T
	rng    *rand.Rand
	dims   []int
	text   string
	counts map[string]int
}

func (r trial) point() []expr.Node {
	return generate(entryCount(r.dims), func(int) expr.Node { return r.g.Frac(int64(r.rng.IntN(9)-4), 2) })
}

func (r trial) truth(cond expr.Node) (holds, fails bool) {
	e := machine.Compile(r.g, cond).Big(128)
	e.Run(nil)
	return e.Truth(0).Holds(), e.Truth(0).Fails()
}

func (r trial) holds(cond expr.Node) bool {
	holds, _ := r.truth(cond)
	return holds
}

func (r trial) expect(facts ...interpolation.Fact) {
	for _, fact := range facts {
		holds, fails := r.truth(r.g.LessEq(r.g.Int(0), fact.Gap))
		if fails {
			r.t.Errorf("%s breaks %s: %s", r.text, fact.Name, r.g.Format(fact.Gap))
		} else if holds {
			r.counts[fact.Name]++
		}
	}
}

// eachMember reads each member back from its spelling, in dimensions 1 and 2, and requires that each named fact was seen to hold.
func eachMember(t *testing.T, domain string, test func(r trial, v value), facts ...string) {
	c, rng, counts := loadClaim(t, "claim a\nfor d in 1..2, f in "+domain+"\nshow d > 0"), rand.New(rand.NewPCG(1, 2)), map[string]int{}
	shapes, _ := shapesOf(c, 100)
	for _, shape := range slices.Repeat(shapes, 12) {
		p, err := c.Lower(shape)
		if err != nil {
			t.Fatal(err)
		}
		texts := generate(len(p.Vars), func(i int) string {
			if p.Graph.IsInt(p.Vars[i].Lo, 0) {
				return fmt.Sprint(1 + rng.IntN(2))
			}
			return fmt.Sprint(rng.IntN(4) - 1)
		})
		text := p.Bindings[1].Value.Write(texts)
		spelled := Shape{choices: slices.Clone(shape.choices)}
		spelled.choices[1].given, spelled.choices[1].text = true, text
		l := c.lowering(spelled)
		v := l.variable(c.typed.Variables[1])
		if len(l.out.Steps) == 0 || l.g.Op(l.out.Steps[0].Cond) != expr.OpFalse {
			test(trial{l, t, rng, []int{int(shape.choices[0].index)}, text, counts}, v)
		}
	}
	for _, name := range facts {
		if counts[name] < 10 {
			t.Errorf("%s was seen to hold only %d times", name, counts[name])
		}
	}
}

func TestEveryFactHoldsOnEveryFunction(t *testing.T) {
	eachMember(t, "functions(d)", func(r trial, v value) {
		g, f, class := r.g, v.(*formulaFunction), interpolation.Any
		// The class has the sharpest constants, among the halves, that the calculus grants.
		sharpest := func(p calculus.Property, from, by int64) expr.Node {
			for k := from; 0 <= k && k <= 24; k += by {
				holds, fails := r.truth(f.has(p, g.Frac(k, 2)))
				if holds {
					return g.Frac(k, 2)
				} else if !fails {
					t.Errorf("property %d of %s is undecided", p, r.text)
				}
			}
			return expr.None
		}
		class.Mu, class.L, class.G = sharpest(calculus.Convex, 8, -1), sharpest(calculus.Smooth, 0, 1), sharpest(calculus.Lipschitz, 0, 1)
		if !r.holds(class.Inhabited(g)) {
			t.Errorf("%s is in a class that is empty", r.text)
		}
		var rows []interpolation.Row
		for range 4 {
			x := r.point()
			slope := f.Nearby(x, r.point())
			if _, fails := r.truth(g.Same(slope, f.Gradient(x))); fails {
				t.Errorf("%s has a subgradient that is not its gradient", r.text)
			}
			rows = append(rows, interpolation.Row{X: x, Value: f.At(x), Gradient: slope})
			if eta := g.Frac(int64(1+r.rng.IntN(4)), 2); class.Mu != expr.None && r.holds(g.Finite(f.Prox(eta, x)...)) {
				p := f.Prox(eta, x)
				rows, r.counts["prox"] = append(rows, interpolation.Row{X: p, Value: f.At(p), Gradient: g.Scaled(g.Div(g.Int(1), eta), g.Difference(x, p))}), r.counts["prox"]+1
			}
		}
		for _, a := range rows {
			gg, least := g.Dot(a.Gradient, a.Gradient), r.holds(f.minimizers().contains(a.X))
			r.expect(class.OfGradient(g, gg)...)
			for _, b := range rows {
				if r.expect(class.Between(g, interpolation.PairOf(g, a, b))...); least {
					r.expect(class.AboveMinimum(g, g.Sub(b.Value, a.Value), g.Dot(b.Gradient, b.Gradient))...)
				}
			}
		}
	}, "prox", "the lower bound from the tangent", "the interpolation inequality", "the Lipschitz bound on the values",
		"the Lipschitz bound on the gradient", "the definition of a minimiser", "the descent to the minimum")
}

func TestEveryProjectionMakesAnObtuseAngle(t *testing.T) {
	eachMember(t, "convex_sets(d)", func(r trial, v value) {
		g, k, x := r.g, v.(*convexSet), r.point()
		p, y := k.project(x), k.project(r.point())
		if _, outside := r.truth(k.contains(p)); outside || r.holds(g.And(k.contains(x), g.Not(g.Same(x, p)))) {
			t.Errorf("%s and its projection disagree", r.text)
		}
		r.expect(interpolation.Projection(g, g.Dot(g.Difference(x, p), g.Difference(y, p))))
	}, "the obtuse angle at a projection")
}

func TestTheConstantsOfAFormulaAreSharp(t *testing.T) {
	for _, test := range []struct{ formula, holds, fails string }{
		{"dot([3, -1], x^2)/2", "smooth(h, 3)", "smooth(h, 2.99) or convex(h)"},
		{"x[1]*x[2] + dot(x, x)", "strongly_convex(h, 1) and smooth(h, 3)", "strongly_convex(h, 1.01) or smooth(h, 2.99)"},
		{"(x[1] + x[2])^2", "convex(h)", "strongly_convex(h, 0.01)"},
		{"2*huber(norm(x), 3)", "smooth(h, 2) and lipschitz(h, 6)", "smooth(h, 1.99) or lipschitz(h, 5.99) or strongly_convex(h, 0.01)"},
		{"norm(x) + 3*x[1]", "lipschitz(h, 4)", "lipschitz(h, 3.99) or differentiable(h)"},
		{"max(3*x[1] + 4*x[2], x[1], 0)", "lipschitz(h, 5) and convex(h)", "lipschitz(h, 4.99) or smooth(h, 9)"},
		{"softplus(2*x[1]) - x[1]", "smooth(h, 1) and lipschitz(h, 1)", "smooth(h, 0.99) or lipschitz(h, 0.99)"},
		{"norm(x)^2/2 + cos(x[1])", "convex(h) and smooth(h, 2)", "strongly_convex(h, 0.01) or smooth(h, 1.99)"},
		{"norm(x)^2 - norm(x)", "grad(h, [3, 4])[1] == 27/5", "convex(h)"},
	} {
		c := loadClaim(t, fmt.Sprintf("claim a\nfor v in vector(2)\nlet h(x) = %s\nshow %s\nshow %s", test.formula, test.holds, test.fails))
		if got := strings.Join(steps(t, c, Shape{})[1:], " "); got != "true false" {
			t.Errorf("%s: %s", test.formula, got)
		}
	}
}
