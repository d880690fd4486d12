package reduce

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// world gives each symbol some rows of numbers. A vector has one row, and a number one entry.
type world map[string][][]*big.Rat

// valueIn writes a term out as a constant, by what each kind of atom says its value is.
func (t *Terms) valueIn(w world, n Node) Node {
	g, a := t.G, t.Atom(n)
	value := func(n Node) Node { return t.valueIn(w, n) }
	whole := func(n Node) int64 { k, _ := g.IntValue(value(n)); return k }
	terms := func() (all []Node) {
		for i := whole(a.Args[0]); i <= whole(a.Args[1]); i++ {
			all = append(all, value(t.Open(n, g.Int(i))))
		}
		return all
	}
	switch a.Kind {
	case "":
		return g.With(n, slicex.Map(a.Args, value)...)
	case NumberSymbol:
		return g.Rat(w[a.Name][0][0])
	case Entry:
		if of := t.Atom(a.Args[0]); of.Kind == Row {
			return g.Rat(w[t.Atom(of.Args[0]).Name][whole(of.Args[1])-1][whole(a.Args[1])-1])
		}
		return g.Rat(w[t.Atom(a.Args[0]).Name][0][whole(a.Args[1])-1])
	case Norm:
		return g.Sqrt(value(t.Squared(a.Args[0])))
	case Every:
		if !slices.ContainsFunc(terms(), func(c Node) bool { return !t.isTrue(c) }) {
			return g.Int(1)
		}
		return g.Int(0)
	}
	if all := terms(); !slices.ContainsFunc(all, func(n Node) bool { return !t.Meter.Constant(n).IsReal() }) {
		return g.Combine(map[Kind]expr.Op{Total: expr.OpSum, Product: expr.OpProd, Greatest: expr.OpMaxOver}[a.Kind], all)
	}
	return g.Int(0)
}

// isTrue takes an equation that enclosures cannot refute to hold, as for the total of a softmax.
func (t *Terms) isTrue(c Node) bool {
	truth := t.Meter.Constant(t.G.If(c, t.G.Int(1), t.G.Int(0)))
	return truth.IsReal() && (truth.Lo() == 1 || t.G.Op(c) == expr.OpEqual && truth.Hi() == 1)
}

var readings = []string{
	"entropy(p)", "kl(p, q)", "tv(p, q)", "hellinger2(p, q)", "chi2(p, q)", "lecam(p, q)", "lsd(p, q, mix(s, q, r))", "renyi(4*s, p, q)", "renyi(inf, p, q)",
	"kl(p @ W, q @ W)", "kl(softmax(v), normalize(1 + p))", "mutual_info(J)", "entropy(J)", "kl(J, outer(p, q @ W))", "-sum(xlogy(p, q))",
	"norm1(v)", "norminf(v)", "prod(1 + x for x in v)", "norm(v, 3)", "norm(v, 4*s)", "logsumexp(v)", "max(v) - min(p)", "mean(v)", "prod(p)", "prod(v)", "len(J)",
	"frobenius(W - 2*J)", "trace(W @ transpose(J))", "max(J)", "sum(J[i, j]*v[i] for i in 1..k for j in 1..m if i != j)", "norm1(J[1..k, m])",
	"norm(mean(x for x in W))", "min(norm1(x) for x in J)", "dot([x^2 for x in v], p)",
	"E(log(p[i]) for i ~ p)", "Var(x for x ~ Discrete(v, p))", "Pr(x < y for x, y ~ P)", "E(x*y for x ~ P, y ~ Bernoulli(s))", "Var(x + i for x ~ P, i ~ q)",
	"E(x for x ~ mix(s, P, Discrete(v, p)))", "norm1(Var(x for x ~ Discrete(W, q)))", "E(1/x for x ~ P)",
	"kl(Normal(v, 1 + p), Normal(p, 2))", "hellinger2(Normal(v, s), Normal(p, 1))", "chi2(Poisson(1 + p), Poisson(1 + q))", "entropy(Normal(v, s))",
	"kl(iid(p, m), iid(q, m))", "hellinger2(iid(p, m), iid(q, m))", "kl(Bernoulli(p), Bernoulli(q))",
}

// randomWorld favours zeros, which is where a divergence changes its formula.
func randomWorld(random *rand.Rand) world {
	k, m := 1+random.Int64N(3), 1+random.Int64N(3)
	shares := func(n, least int64) (row []*big.Rat) {
		counts, total := make([]int64, n), int64(4)+n*least
		for range 4 {
			counts[random.Int64N(n)]++
		}
		return slicex.Map(counts, func(c int64) *big.Rat { return big.NewRat(c+least, total) })
	}
	w := world{"k": {{big.NewRat(k, 1)}}, "m": {{big.NewRat(m, 1)}}, "P" + CountOfLaw: {{big.NewRat(m, 1)}}, "s": {{big.NewRat(random.Int64N(5), 4)}}}
	w["p"], w["q"], w["r"], w["P"+WeightsOfLaw] = [][]*big.Rat{shares(k, 0)}, [][]*big.Rat{shares(k, 0)}, [][]*big.Rat{shares(k, 0)}, [][]*big.Rat{shares(m, 1)}
	w["J"] = slices.Collect(slices.Chunk(shares(k*m, 0), int(m)))
	for name, n := range map[string]int64{"v": k, "P" + AtomsOfLaw: m} {
		w[name] = [][]*big.Rat{make([]*big.Rat, n)}
	}
	for _, row := range [][]*big.Rat{w["v"][0], w["P"+AtomsOfLaw][0]} {
		for i := range row {
			row[i] = big.NewRat(random.Int64N(6)-1, 2)
		}
	}
	for range k {
		w["W"] = append(w["W"], shares(m, 0))
	}
	return w
}

func (w world) lets() (text string) {
	list := func(row []*big.Rat) string {
		return "[" + strings.Join(slicex.Map(row, (*big.Rat).RatString), ", ") + "]"
	}
	for _, name := range []string{"k", "m", "s"} {
		text += fmt.Sprintf("let %s = %s\n", name, w[name][0][0].RatString())
	}
	for _, name := range []string{"p", "q", "r", "v"} {
		text += fmt.Sprintf("let %s = %s\n", name, list(w[name][0]))
	}
	for _, name := range []string{"W", "J"} {
		text += fmt.Sprintf("let %s = [%s]\n", name, strings.Join(slicex.Map(w[name], list), ", "))
	}
	return text + fmt.Sprintf("let P = Discrete(%s, %s)\n", list(w["P"+AtomsOfLaw][0]), list(w["P"+WeightsOfLaw][0]))
}

func loadOne(t *testing.T, text string) *instance.Claim {
	t.Helper()
	file, err := instance.Load("test", []byte("claim c\nfor z in reals\n"+text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()[0]
}

// Wherever its needs hold, a term must have the value that the lowering of one size gives, infinite or undefined as that may be.
func TestTotalsAgreeWithEachSize(t *testing.T) {
	const variables = "for k, m in 1..inf, s in [0, 1], p, q, r in simplex(k), v in vector(k), W in channel(k, m), J in joint(k, m), P in laws(reals)\n"
	random := rand.New(rand.NewPCG(15, 0))
	for _, reading := range readings {
		show, terms, compared := "show max(z, "+reading+") <= z^3", NewTerms(t.Context()), 0
		if err := terms.Try(CheckBudget, func() {
			all := terms.Obligations(loadOne(t, variables+show).Typed(), nil)
			goal := all[len(all)-1]
			for range 12 {
				w := randomWorld(random)
				if slices.ContainsFunc(goal.Facts, func(c Node) bool { return !terms.isTrue(terms.valueIn(w, c)) }) {
					continue
				}
				claim := loadOne(t, w.lets()+show)
				shapes, _ := claim.Simplest(1)
				p, err := claim.Lower(shapes[0])
				if err != nil {
					t.Fatalf("%s: %v", reading, err)
				}
				side := func(g *expr.Graph, c Node) Node { return g.Arg(g.Arg(c, 0), 1) }
				got, k := terms.Meter.Constant(terms.valueIn(w, side(terms.G, goal.Show))), kernel.New(t.Context(), p.Graph)
				_ = k.Within(CheckBudget, func() {
					want := k.Constant(side(p.Graph, p.Steps[len(p.Steps)-1].Cond))
					if compared++; got != want && (!got.IsReal() || !want.IsReal() || got.Lo() > want.Hi() || want.Lo() > got.Hi()) {
						t.Errorf("%s is %v, but at one size %v, where\n%s", reading, got, want, w.lets())
					}
				})
			}
		}); err != nil || compared == 0 {
			t.Errorf("%s was compared %d times: %v", reading, compared, err)
		}
	}
}

func TestSummingOwesItsSideConditions(t *testing.T) {
	total := func(s scene, kind Kind, f func(Node) Node) Node {
		return s.Bind(kind, s.Indices(s.d), func(i Node) Node { return f(s.at(s.x, i)) })
	}
	every := func(s scene, holds func(Node) Node) Node { return s.Holds(total(s, Every, holds)) }
	same := func(x Node) Node { return x }
	for name, step := range map[string]func(s scene) (rule Rule, term, debt Node){
		"each term compares": func(s scene) (Rule, Node, Node) {
			return AddUp, s.positive(total(s, Total, same)), every(s, s.positive)
		},
		"a strict sum has a term": func(s scene) (Rule, Node, Node) {
			return AddUp, s.positive(total(s, Total, s.G.Exp)), s.G.LessEq(s.G.Int(1), s.d)
		},
		"each term is finite": func(s scene) (Rule, Node, Node) {
			return AddUp, s.G.LessEq(total(s, Total, s.G.Log), total(s, Total, same)), every(s, s.positive)
		},
		"a coefficient is finite": func(s scene) (Rule, Node, Node) {
			return AddUp, s.positive(s.G.Mul(s.G.Log(s.c), total(s, Total, same))), s.positive(s.c)
		},
		"the other terms have a sign": func(s scene) (Rule, Node, Node) {
			return Summand, total(s, Total, same), every(s, func(x Node) Node { return s.G.LessEq(s.G.Int(0), x) })
		},
		"each factor is positive": func(s scene) (Rule, Node, Node) { return Exponentiate, total(s, Product, same), every(s, s.positive) },
	} {
		if err := inScene(t, func(s scene) {
			rule, term, debt := step(s)
			if owed, _ := s.Apply(Goal{Show: s.G.Bool(false)}, rule, term); !slices.ContainsFunc(owed, func(g Goal) bool { return g.Show == debt }) {
				t.Errorf("%s: it is not owed", name)
			}
		}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	one := func(s scene, scope Scope) Node { return s.Bind(Total, scope, func(Node) Node { return s.G.Int(1) }) }
	for name, step := range map[string]func(s scene) (Rule, Node){
		"two ranges":          func(s scene) (Rule, Node) { return AddUp, s.G.LessEq(one(s, s.Indices(s.c)), one(s, s.Indices(s.d))) },
		"a constant is added": func(s scene) (Rule, Node) { return AddUp, s.G.LessEq(one(s, s.Indices(s.d)), s.G.Int(1)) },
		"a maximum for a sum": func(s scene) (Rule, Node) { return Summand, total(s, Greatest, same) },
		"a triangle is swapped": func(s scene) (Rule, Node) {
			return Swap, s.Bind(Total, s.Indices(s.d), func(i Node) Node { return one(s, s.Indices(i)) })
		},
	} {
		if inScene(t, func(s scene) { rule, term := step(s); s.Apply(Goal{Show: s.G.Bool(false)}, rule, term) }) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}
