package dist

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/testkit/reference"
)

func TestClosedDivergencesMatchTheirDefinitions(t *testing.T) {
	eachExample(t, func(b bench, e example) {
		b.agree("tv", b.must(b.TV(e.p, e.q)), b.definedTV(e.p, e.q))
		b.agree("hellinger2", b.must(b.Hellinger2(e.p, e.q)), b.definedHellinger2(e.p, e.q))
		for _, pair := range [][2]*Dist{{e.p, e.q}, {e.q, e.p}} {
			p, q := pair[0], pair[1]
			if b.closedForms(p, q).kl == nil {
				continue
			}
			b.agree("kl", b.must(b.KL(p, q)), b.definedKL(p, q))
			b.agree("chi2", b.must(b.Chi2(p, q)), b.definedLSD(p, q, q))
			b.agree("lsd", b.must(b.LSD(q, p, q)), b.definedLSD(p, q, q))
			for _, order := range b.nums("0", "1/3", "3/2") {
				b.agree("renyi "+b.g.Format(order), b.must(b.Renyi(order, p, q)), b.definedRenyi(order, p, q))
			}
		}
	})
}

// Rényi's divergence rises with the order, to that of order inf.
func TestOrderInfinityIsTheLimit(t *testing.T) {
	eachExample(t, func(b bench, e example) {
		for _, pair := range [][2]*Dist{{e.p, e.q}, {e.q, e.p}, {e.p, e.p}} {
			p, q := pair[0], pair[1]
			if b.closedForms(p, q).renyi == nil && p.table == nil {
				continue
			}
			limit, high := b.enclose(b.must(b.Renyi(b.g.Inf(), p, q)), 128), b.enclose(b.must(b.Renyi(b.num("100000"), p, q)), 128)
			near := bigival.Less(bigival.Abs(bigival.Sub(limit, high, 64), 64), bigival.Point(0.01)).Holds()
			if far := !limit.HasReal() && limit.CanBePosInf() && bigival.Less(bigival.Point(100), high).Holds(); !near && !far {
				b.t.Errorf("order inf gives %v, and order 100000 gives %v", limit, high)
			}
		}
	})
}

func TestVectorsMatchTheirDefinitions(t *testing.T) {
	b := newBench(t)
	for _, name := range []string{"sign", "repeated"} {
		f := b.families()[name]
		at := func(thetas ...string) *Dist { return b.Product(slicex.Map(b.nums(thetas...), f.At)...) }
		p, q, r := at("1/2", "-1", "0"), at("1/3", "-1", "1"), at("0", "1/4", "1/2")
		b.agree("kl", b.must(b.KL(p, q)), b.definedKL(p, q))
		b.agree("hellinger2", b.must(b.Hellinger2(p, q)), b.definedHellinger2(p, q))
		b.agree("chi2", b.must(b.Chi2(p, q)), b.definedLSD(p, q, q))
		b.agree("lsd", b.must(b.LSD(p, q, r)), b.definedLSD(p, q, r))
		b.agree("renyi inf", b.must(b.Renyi(b.g.Inf(), p, q)), b.definedGreatestLogRatio(p, q))
		mix := succeed(b.Mix(b.num("1/3"), p, r))
		gap := functional{op: expr.OpSum, term: func(m []mass) node { return b.g.Half(b.g.Abs(b.g.Sub(m[0].value, m[1].value))) }}
		b.agree("tv of a mix", b.must(b.TV(mix, q)), b.totalByExpectation(gap, []*Dist{mix, q}))
		b.agree("lecam", b.g.Mul(b.num("4"), b.must(b.LeCam(p, q))), b.must(b.LSD(p, q, succeed(b.Mix(b.num("1/2"), p, q)))))
	}
}

func TestDifferentSupports(t *testing.T) {
	b := newBench(t)
	g, n, half := b.g, b.num, b.num("1/2")
	coin, unit, bell := b.Bernoulli(half), b.Uniform(b.zero, b.one), b.Normal(b.zero, b.one)
	both := succeed(b.Mix(n("1/4"), coin, unit))
	exponential := b.named("exponential").At
	for name, c := range map[string][2]node{
		"kl of atoms from a density":   {b.must(b.KL(coin, bell)), g.Inf()},
		"kl of a density from atoms":   {b.must(b.KL(bell, coin)), g.Inf()},
		"tv of atoms and a density":    {b.must(b.TV(b.Poisson(b.one), unit)), b.one},
		"hellinger2 of those":          {b.must(b.Hellinger2(coin, bell)), b.one},
		"lecam of those":               {b.must(b.LeCam(coin, unit)), b.one},
		"renyi of those":               {b.must(b.Renyi(half, coin, unit)), g.Inf()},
		"kl from a mix of both":        {b.must(b.KL(coin, both)), g.Log(n("4"))},
		"tv from a mix of both":        {b.must(b.TV(unit, both)), n("1/4")},
		"kl of a half line":            {b.must(b.KL(b.Exponential(b.one), b.Laplace(b.zero, b.one))), g.Log(n("2"))},
		"kl from a half line":          {b.must(b.KL(bell, b.Exponential(b.one))), g.Inf()},
		"kl of a coin from counts":     {b.must(b.KL(coin, b.Poisson(b.one))), g.Sub(b.one, g.Log(n("2")))},
		"kl of counts from fewer":      {b.must(b.KL(b.Poisson(b.one), b.Binomial(n("3"), half))), g.Inf()},
		"tv of atoms off the integers": {b.must(b.TV(succeed(b.Discrete(b.nums("1/2", "1"), b.nums("1/2", "1/2"))), b.Binomial(n("2"), half))), half},
		"lsd where r is 0 and p == q":  {b.must(b.LSD(b.Simplex(b.nums("1/2", "1/2", "0")), b.Simplex(b.nums("1/2", "0", "1/2")), b.Simplex(b.nums("0", "1/2", "1/2")))), b.one},
		"lsd past the domain":          {b.must(b.LSD(exponential(n("-1")), exponential(n("-2")), exponential(n("-2")))), g.Inf()},
		"lsd of equals past it":        {b.must(b.LSD(exponential(n("-1")), exponential(n("-1")), exponential(n("-5")))), b.zero},
		"greatest ratio to counts":     {b.must(b.Renyi(g.Inf(), b.Binomial(n("3"), half), b.Poisson(b.one))), g.Add(b.one, g.Log(n("3/4")))},
		"mutual information":           {b.MutualInfo([][]node{b.nums("1/2", "0"), b.nums("0", "1/2")}), g.Log(n("2"))},
	} {
		b.agree(name, c[0], c[1])
	}
	if _, err := b.PDF(both, b.zero); err == nil {
		t.Error("a mix of atoms and a density has no pdf")
	}
	if _, err := b.KL(b.IID(coin, 2), coin); err == nil {
		t.Error("kl took laws of different dimensions")
	}
}

func TestReferenceValuesOfFamilies(t *testing.T) {
	b := newBench(t)
	values := reference.WithPrefix("family.")
	if len(values) != 30 {
		t.Fatalf("there are %d values", len(values))
	}
	for _, v := range values {
		f := b.families()[v.Inputs["family"]]
		at := func(name string) *Dist { return f.At(b.num(v.Inputs[name])) }
		p, q := at("theta_p"), at("theta_q")
		n, err := map[string]func() (node, error){
			"psi":  func() (node, error) { return f.Psi(p.theta), nil },
			"kl":   func() (node, error) { return b.KL(p, q) },
			"h2":   func() (node, error) { return b.Hellinger2(p, q) },
			"tv":   func() (node, error) { return b.TV(p, q) },
			"chi2": func() (node, error) { return b.Chi2(p, q) },
			"lsd":  func() (node, error) { return b.LSD(p, q, at("theta_r")) },
		}[v.ID[strings.LastIndex(v.ID, ".")+1:]]()
		if got := b.enclose(b.must(n, err), 160); !v.Matches(got, 35) {
			t.Errorf("%s = %v, want %s", v.ID, got, v.Value)
		}
	}
}

// In Model G, W is 7K/32 plus normal noise of variance 21/256, where K is Binomial(4, 1/4).
func TestReferenceValuesByQuadrature(t *testing.T) {
	b := newBench(t)
	g, count := b.g, binomial{b.Builder, b.num("4"), b.num("1/4"), b.num("3/4"), true}
	given := func(k node) *Dist { return b.Normal(g.Mul(b.num("7/32"), k), g.Sqrt(b.num("21/256"))) }
	mixture := &Dist{}
	for k := range 5 {
		mixture.parts = append(mixture.parts, part{count.mass(b.whole(k)).value, given(b.whole(k))})
	}
	k := b.Draw(&Dist{law: count})
	w := b.Draw(given(k.Values[0]))
	clipped := g.Max(b.zero, g.Min(w.Values[0], b.one))
	for id, n := range map[string]node{
		"model_g.mi":  g.Sub(b.must(b.Entropy(mixture)), b.must(b.Entropy(given(b.zero)))),
		"model_g.gen": b.must(b.Expect(g.Mul(clipped, g.Half(g.Sub(k.Values[0], b.one))), k, w)),
	} {
		if got := b.enclose(n, 256); !reference.Get(id).Matches(got, 30) {
			t.Errorf("%s = %v, want %s", id, got, reference.Get(id).Value)
		}
	}
}
