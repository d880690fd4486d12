package combine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove/explain"
)

const budget = 400_000_000

func (l *lemma) showing(show node) *problem.Problem {
	p := *l.p
	p.Steps = append(slices.Clip(p.Steps), problem.Step{Kind: problem.Show, Cond: show})
	return p.Clone()
}

// read runs a test on the lemma as a problem.
func (l *lemma) read(t testing.TB, show node, test func(k *kernel.Kernel, r Reading)) {
	p := l.showing(show)
	k := kernel.New(t.Context(), p.Graph)
	if err := k.Within(budget, func() {
		r, ok := Read(k, k.Goals(p)[len(p.Steps)-1])
		if !ok {
			t.Fatal("the goal was not read")
		}
		if len(l.gram) > 0 {
			r.Grams = []multipliers.Gram{l.gram}
		}
		test(k, r)
	}); err != nil {
		t.Fatal(err)
	}
}

// prove finds a certificate, adds its squares to the lemma, and checks the proof from its text.
func (l *lemma) prove(t testing.TB, show node) (c *multipliers.Certificate, words []string) {
	var reading Reading
	l.read(t, show, func(k *kernel.Kernel, r Reading) {
		var err error
		if c, err = multipliers.Find(k, r.Problem, multipliers.Thorough); err != nil {
			t.Fatal(err)
		}
		reading = r
	})
	for part := range c.All {
		for _, term := range part.Terms {
			if term.Square != nil && term.Square.Gram != multipliers.Scalar {
				l.assumeSquare(reading, term.Square)
			}
		}
	}
	p := l.showing(show)
	k := kernel.New(t.Context(), p.Graph)
	proof := &kernel.Proof{Format: kernel.Format, Steps: slices.Repeat([]kernel.Record{{Rule: "evident"}}, len(p.Steps)-1)}
	var write func(d *kernel.Derivation)
	write = func(d *kernel.Derivation) {
		terms, err := k.WriteTerms(d.Goal, d.Step.Terms)
		if proof.Steps = append(proof.Steps, kernel.Record{Rule: d.Step.Rule, Terms: terms, Data: d.Step.Data}); err != nil {
			t.Fatal(err)
		}
		if d.Step.Rule == "combine" {
			words = append(words, explain.Combination(k.G, d.Step, p.Names(), func(_, greater node) string { return l.labels[greater] })...)
		}
		for _, part := range d.Parts {
			write(part)
		}
	}
	if err := k.Within(budget, func() {
		d, err := Derive(k, k.Goals(p)[len(p.Steps)-1], reading, c, nil)
		if err != nil {
			t.Fatal(err)
		}
		write(d)
	}); err != nil {
		t.Fatal(err)
	}
	if err := kernel.Check(t.Context(), l.showing(show), proof); err != nil {
		t.Fatal(err)
	}
	return c, words
}

func TestLemmasAreProvedBriefly(t *testing.T) {
	for _, test := range lemmas {
		t.Run(test.name, func(t *testing.T) {
			l := newLemma(false)
			c, words := l.prove(t, test.build(l))
			t.Logf("%d faces\n%s", len(c.Faces), strings.Join(words, "\n"))
			hypotheses, squares := 0, 0
			for _, term := range c.Terms {
				if hypotheses += len(term.Hypotheses); term.Square != nil {
					squares++
				}
			}
			if hypotheses > test.hypotheses || squares > test.squares {
				t.Errorf("the proof has %d hypotheses and %d squares, want at most %d and %d", hypotheses, squares, test.hypotheses, test.squares)
			}
		})
	}
}

// value evaluates a formula of the lemma exactly, by the graph's own folding of constants.
func (l *lemma) value(n node, at multipliers.Values) node {
	values := map[node]node{}
	for v := range l.p.Vars {
		if values[l.Var(v)] = l.Int(0); at[v] != nil {
			values[l.Var(v)] = l.Rat(at[v])
		}
	}
	return l.Substitute(n, values)
}

func TestFalseTwinsAreRefuted(t *testing.T) {
	for _, test := range lemmas {
		t.Run(test.name, func(t *testing.T) {
			l := newLemma(true)
			show := test.build(l)
			l.read(t, show, func(k *kernel.Kernel, r Reading) {
				if c, err := multipliers.Find(k, r.Problem, multipliers.Options{MaxRaise: 1}); err == nil {
					t.Fatalf("certified by %+v", c)
				}
				samples, _ := multipliers.Samples(k, r.Problem, 60)
				c, err := multipliers.Refute(k, r.Problem, samples)
				if err != nil {
					t.Fatal(err)
				}
				t.Log(c.Vectors)
				for i, row := range l.gram {
					for j, v := range row {
						dot := new(big.Rat)
						for axis := range c.Dimension {
							dot.Add(dot, new(big.Rat).Mul(c.Vectors[0][i][axis], c.Vectors[0][j][axis]))
						}
						if dot.Cmp(c.Values[v]) != 0 {
							t.Errorf("%s is %v, and the vectors give %v", l.p.Vars[v].Name, c.Values[v], dot)
						}
					}
				}
				for _, step := range l.p.Steps {
					if l.value(step.Cond, c.Values) != l.Bool(true) {
						t.Errorf("%s fails at %v", l.Format(step.Cond, l.p.Names()...), c.Values)
					}
				}
				if l.value(show, c.Values) != l.Bool(false) || c.Dimension > 2 {
					t.Errorf("the goal holds at %v, or dimension %d is more than is needed", c.Values, c.Dimension)
				}
			})
		})
	}
}

// At mu = L the inequalities of interpolation say nothing of the values, so those of a quadratic are needed.
func TestAClosedEndIsReportedOrProved(t *testing.T) {
	build := func(l *lemma, quadratic bool) node {
		smooth := l.positive("L")
		mu, x := l.upTo("mu", smooth, false), l.at("x", l.leaf("x"))
		l.interpolate(mu, smooth, l.minimiser(), x)
		bound := l.Div(l.Sub(l.norm2(x.g), l.Div(l.Mul(mu, l.norm2(l.minus(x.g, mu, x.x))), smooth)), l.Mul(l.Int(2), mu))
		if quadratic {
			l.interpolate(mu, expr.None, l.minimiser(), x)
		}
		return l.LessEq(x.f, bound)
	}
	l := newLemma(false)
	l.read(t, build(l, false), func(k *kernel.Kernel, r Reading) {
		c, err := multipliers.Find(k, r.Problem, multipliers.Thorough)
		if err != nil || c.IsComplete() || len(c.Faces) != 1 || k.G.Format(r.Conds[c.Faces[0].Hypothesis], l.p.Names()...) != "mu <= L" {
			t.Errorf("got %+v and %v, want the face mu = L left open", c, err)
		}
	})
	l = newLemma(false)
	_, words := l.prove(t, build(l, true))
	t.Log(strings.Join(words, "\n"))
}

func TestBestConstant(t *testing.T) {
	l := newLemma(false)
	constant := l.scalar("C")
	l.read(t, l.gradientSteps(3, constant), func(k *kernel.Kernel, r Reading) {
		if best, err := multipliers.Best(k, r.Problem, l.Aux(constant), false); err != nil || math.Abs(14*best-1) > 1e-6 {
			t.Errorf("got %v and %v, want 1/14", best, err)
		}
	})
}

// The potential is (a + b*t + c*t^2)*f + (d + e*t)*L*distance, and must give f <= L*start/(2*t).
func TestAPotentialIsChosen(t *testing.T) {
	chosen := []int{0, 1, 2, 3, 4}
	potential := func(l *lemma) func(t, smooth, f, distance node) node {
		for _, name := range []string{"a", "b", "d", "e", "c"} {
			l.scalar(name)
		}
		return func(t, smooth, f, distance node) node {
			return l.Add(l.Mul(l.Total(l.Var(0), l.Mul(l.Var(1), t), l.Mul(l.Var(4), l.Square(t))), f), l.Product(l.Add(l.Var(2), l.Mul(l.Var(3), t)), smooth, distance))
		}
	}
	end := func(l *lemma, base bool) node {
		of, smooth, time, x := potential(l), l.positive("L"), l.positive("t"), l.at("x", l.leaf("x"))
		if l.interpolate(l.Int(0), smooth, l.minimiser(), x); base {
			return l.LessEq(of(l.Int(0), smooth, x.f, l.norm2(x.x)), l.Half(l.Mul(smooth, l.norm2(x.x))))
		}
		return l.LessEq(l.Mul(time, x.f), of(time, smooth, x.f, l.norm2(x.x)))
	}
	var problems []multipliers.Problem
	for i := range 3 {
		l := newLemma(false)
		var show node
		if i == 0 {
			show = l.potential(potential(l))
		} else {
			show = end(l, i == 1)
		}
		l.read(t, show, func(k *kernel.Kernel, r Reading) {
			if problems = append(problems, r.Problem); i < 2 {
				return
			}
			values, err := multipliers.Choose(k, problems, chosen, multipliers.Thorough)
			if got, want := fmt.Sprint(values), "map[0:0/1 1:1/1 2:1/2 3:0/1 4:0/1]"; err != nil || got != want {
				t.Fatalf("got %s and %v, want %s", got, err, want)
			}
			for _, p := range problems {
				if p, err = p.At(k, values); err == nil {
					_, err = multipliers.Find(k, p, multipliers.Thorough)
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// han is Han's inequality for n random variables, under the elemental inequalities.
func (l *lemma) han(n int) node {
	h, all := []node{l.Int(0)}, 1<<n-1
	for set := 1; set <= all; set++ {
		h = append(h, l.scalar(fmt.Sprintf("H%b", set)))
	}
	var rests []node
	for i := range n {
		rests = append(rests, h[all&^(1<<i)])
		l.assume(l.LessEq(rests[i], h[all]))
		for j := range i {
			for set := range all + 1 {
				if pair := 1<<i | 1<<j; set&pair == 0 {
					l.assume(l.LessEq(l.Add(h[set], h[set|pair]), l.Add(h[set|1<<i], h[set|1<<j])))
				}
			}
		}
	}
	return l.LessEq(l.Mul(l.Int(int64(n-1)), h[all]), l.Total(rests...))
}

func TestALinearProgram(t *testing.T) {
	l := newLemma(false)
	if c, words := l.prove(t, l.han(5)); len(c.Terms) > 10 {
		t.Errorf("ten inequalities are enough, but got\n%s", strings.Join(words, "\n"))
	}
}

func TestLimits(t *testing.T) {
	l := newLemma(false)
	l.read(t, gradientSteps(8)(l), func(k *kernel.Kernel, r Reading) {
		var err error
		var large *multipliers.TooLargeError
		if stop := k.Within(400_000, func() { _, err = multipliers.Find(k, r.Problem, multipliers.Thorough) }); stop != nil || !errors.As(err, &large) {
			t.Errorf("got %v and %v, want a refusal", stop, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		k = kernel.New(ctx, k.G)
		if stop := k.Within(budget, func() { _, _ = multipliers.Find(k, r.Problem, multipliers.Thorough) }); !errors.Is(stop, context.Canceled) || k.Work() > 1000 {
			t.Errorf("got %v after %d units of work, want the cancellation at once", stop, k.Work())
		}
	})
}

func TestWorkIsRepeatable(t *testing.T) {
	var works []int64
	for range 2 {
		l := newLemma(false)
		l.read(t, gradientSteps(3)(l), func(k *kernel.Kernel, r Reading) {
			_, _ = multipliers.Find(k, r.Problem, multipliers.Thorough)
			works = append(works, k.Work())
		})
	}
	if works[0] != works[1] {
		t.Errorf("two runs took %v units", works)
	}
}

// BenchmarkProve times the search, the steps and the check.
func BenchmarkProve(b *testing.B) {
	for _, test := range []struct {
		name  string
		build func(*lemma) node
	}{
		{"contraction", lemmas[4].build}, {"10 steps", gradientSteps(10)}, {"20 steps", gradientSteps(20)},
		{"6 entropies", func(l *lemma) node { return l.han(6) }}, {"8 entropies", func(l *lemma) node { return l.han(8) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				l := newLemma(false)
				c, _ := l.prove(b, test.build(l))
				b.ReportMetric(float64(len(c.Terms)), "terms")
			}
		})
	}
}
