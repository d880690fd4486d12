package dist

import (
	"fmt"
	"math"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

func TestMomentsMatchTheDensity(t *testing.T) {
	eachExample(t, func(b bench, e example) {
		g := b.g
		for _, m := range []struct {
			power int
			tilt  string
		}{{1, "0"}, {4, "0"}, {0, e.tilt}, {3, e.tilt}} {
			built, defined := b.mean(e.p, func(x node) node { return g.Mul(g.PowInt(x, m.power), g.Exp(g.Mul(b.num(m.tilt), x))) })
			if e.p.table == nil && g.HasFold(built) {
				b.t.Errorf("%v has no closed form", m)
			}
			b.agree(fmt.Sprint("moment ", m), built, defined)
		}
		d := b.Draw(e.p)
		mean, _ := b.mean(e.p, func(x node) node { return x })
		_, spread := b.mean(e.p, func(x node) node { return g.Square(g.Sub(x, mean)) })
		b.agree("variance", b.must(b.Variance(d.Values[0], d)), spread)
		_, surprise := b.mean(e.p, func(x node) node { return g.Neg(b.must(b.LogPDF(e.p, x))) })
		b.agree("entropy", b.must(b.Entropy(e.p)), surprise)
		b.agree("total mass", b.one, b.total(functional{op: expr.OpSum, term: func(m []mass) node { return m[0].value }}, e.p))
	})
}

func TestProbabilitiesMatchTheDensity(t *testing.T) {
	eachExample(t, func(b bench, e example) {
		g, n := b.g, b.num
		for name, event := range map[string]func(x node) node{
			"x <= 3/4":       func(x node) node { return g.LessEq(x, n("3/4")) },
			"3 - 2x < 1":     func(x node) node { return g.Less(g.Sub(n("3"), g.Mul(n("2"), x)), n("1")) },
			"|x - 1| >= 1/2": func(x node) node { return g.LessEq(n("1/2"), g.Abs(g.Sub(x, b.one))) },
			"x² < 4, x != 1": func(x node) node { return g.And(g.Less(g.Square(x), n("4")), g.Not(g.Equal(x, b.one))) },
			"x == 2":         func(x node) node { return g.Equal(x, n("2")) },
			"x >= 67":        func(x node) node { return g.LessEq(n("67"), x) },
		} {
			built, defined := b.mean(e.p, func(x node) node { return b.indicator(event(x)) })
			if e.p.table == nil && g.HasFold(built) {
				b.t.Errorf("%s has no closed form", name)
			}
			b.agree(name, built, defined)
			if name == "x <= 3/4" {
				b.agree("cdf", b.must(b.CDF(e.p, n("3/4"))), built)
			}
		}
		b.agree("cdf at inf", b.must(b.CDF(e.p, g.Inf())), b.one)
		b.agree("pdf at -inf", b.must(b.PDF(e.p, g.NegInf())), b.zero)
	})
}

func TestSamplersMatchTheMoments(t *testing.T) {
	eachExample(t, func(b bench, e example) {
		g, d := b.g, b.Draw(e.p)
		x := d.Values[0]
		for _, body := range []node{x, b.indicator(g.LessEq(x, b.num("3/4")))} {
			exact := b.enclose(b.must(b.Expect(body, d)), 64)
			program := machine.Compile(g, b.sampled(body, []variable{{x: x, Dist: e.p}}))
			certain, likely := program.Boxes(), program.Boxes()
			likely.Sampling = &machine.Sampling{Seed: 1, Samples: 1 << 13, Risk: 1e-4}
			certain.Run(nil)
			likely.Run(nil)
			wide, narrow := certain.Value(0), likely.Value(0)
			if !wide.Big().Overlaps(exact) || !narrow.Big().Overlaps(exact) || !narrow.IsBounded() || narrow.Hi()-narrow.Lo() > (wide.Hi()-wide.Lo())/4+1e-9 {
				b.t.Errorf("%s: %v and %v, want %v", g.Format(body), wide, narrow, exact)
			}
			f := floateval.Estimates(program)
			if want, _ := exact.Mid().Float64(); math.Abs(f.Value(0)[0]-want) > floateval.Doubt*f.Error(0)[0] {
				b.t.Errorf("%s: proposed as %v ± %v, want %v", g.Format(body), f.Value(0)[0], f.Error(0)[0], want)
			}
		}
	})
}

func TestPsiGivesTheMoments(t *testing.T) {
	b := newBench(t)
	g, theta, step, x := b.g, b.num("-1"), b.num("1/4"), b.g.Fresh()
	for name, f := range b.families() {
		slope := g.Diff(f.psi(x), x)
		b.agree(name+" psi'", b.at(slope, x, theta), f.GradPsi(theta))
		b.agree(name+" psi''", b.at(g.Diff(slope, x), x, theta), f.HessPsi(theta))
		_, mean := b.mean(f.At(theta), func(x node) node { return x })
		b.agree(name+" mean", mean, f.GradPsi(theta))
		_, mgf := b.mean(f.At(theta), func(x node) node { return g.Exp(g.Mul(step, x)) })
		b.agree(name+" mgf", g.Log(mgf), g.Sub(f.Psi(g.Add(theta, step)), f.Psi(theta)))

		// The same family, known only by its psi, must give the same quantities.
		bare := succeed(b.PsiFamily(name, f.lo, f.hi, f.ends, f.psi, g.Diff))
		cubic := func(x node) node { return g.Mul(g.PowInt(x, 3), g.Exp(g.Mul(step, x))) }
		d := b.Draw(bare.At(theta))
		want, _ := b.mean(f.At(theta), cubic)
		b.agree(name+" tilted moment", b.must(b.Expect(cubic(d.Values[0]), d)), want)
		for _, divergence := range []func(p, q *Dist) (node, error){b.KL, b.Hellinger2, b.Chi2} {
			b.agree(name+" by psi", b.must(divergence(bare.At(theta), bare.At(b.num("-3")))), b.must(divergence(f.At(theta), f.At(b.num("-3")))))
		}
		if _, err := b.TV(bare.At(theta), bare.At(b.num("-3"))); err == nil {
			t.Errorf("%s: tv needs a density", name)
		}
	}
}

func TestSmoothnessIsTheSupremum(t *testing.T) {
	b := newBench(t)
	g := b.g
	for name, f := range b.families() {
		for _, box := range [][]node{b.nums("-1/4", "-3"), b.nums("-2", "-2")} {
			want := g.Sup(box[1], box[0], expr.Ends{}, f.variance)
			b.agree(name+" over a box", f.SmoothnessOver(box[:1], box[1:]), want)
		}
		if peak := f.Smoothness(); g.IsInf(peak, 1) {
			end := b.num("-1e-9")
			if g.IsInf(f.hi, 1) {
				end = b.num("40")
			}
			if !bigival.Less(bigival.Point(1e15), b.enclose(f.HessPsi(end), 64)).Holds() {
				t.Errorf("%s: the variance is not large at the end of the domain", name)
			}
		} else {
			b.agree(name, peak, g.Sup(b.num("-5"), b.num("4"), expr.Ends{}, f.variance))
			b.agree(name+" across 0", peak, f.SmoothnessOver(b.nums("4"), b.nums("-5")))
		}
	}
}

func TestParametersOutOfRangeAreUndefined(t *testing.T) {
	b := newBench(t)
	g, n := b.g, b.num
	for i, p := range []*Dist{
		b.Normal(n("0"), n("0")), b.Normal(g.Inf(), n("1")), b.Normal(g.Div(b.one, b.zero), n("1")), b.Normal(n("0"), g.Inf()),
		b.Bernoulli(n("3/2")), b.Binomial(n("5/2"), n("1/2")), b.Binomial(n("-1"), n("1/2")), b.Poisson(n("-1")),
		b.Exponential(n("0")), b.Gamma(n("0"), n("1")), b.Beta(n("1"), n("0")), b.Uniform(n("1"), n("1")), b.Laplace(n("0"), n("-1")),
		succeed(b.Discrete(b.nums("0", "1"), b.nums("1/2", "1/3"))), succeed(b.Discrete(b.nums("0", "1"), b.nums("2", "-1"))),
		succeed(b.Mix(n("2"), b.Poisson(b.one), b.Poisson(b.one))), b.geometricFamily().At(n("0")), b.named("gamma_family", n("-1")).At(n("-1")),
		succeed(b.FiniteFamily(b.nums("0", "1"), b.nums("1", "-1"))).At(b.zero), b.IID(b.Poisson(n("-1")), 2),
	} {
		for _, quantity := range []node{b.must(b.Expect(b.one, b.Draw(p))), b.must(b.KL(p, p)), b.must(b.Entropy(p))} {
			if got := b.enclose(quantity, 64); !got.IsUndefined() {
				t.Errorf("case %d is %v", i, got)
			}
		}
	}
}
