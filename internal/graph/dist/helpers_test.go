package dist

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// bench is a builder with the means to compare what it builds.
type bench struct {
	*Builder
	t *testing.T
}

func newBench(t *testing.T) bench { return bench{New(expr.New()), t} }

func (b bench) num(text string) node {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		b.t.Fatalf("%q is not a number", text)
	}
	return b.g.Rat(r)
}

func (b bench) nums(texts ...string) []node { return slicex.Map(texts, b.num) }

func (b bench) named(name string, args ...node) *Family {
	kind := FamilyKinds[slices.IndexFunc(FamilyKinds, func(k FamilyKind) bool { return k.Name == name })]
	return succeed(kind.New(b.Builder, slicex.Map(args, func(x node) []node { return []node{x} })...))
}

func (b bench) must(n node, err error) node {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
	return n
}

func succeed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (b bench) enclose(n node, prec uint) bigival.Interval {
	e := machine.Compile(b.g, n).Big(prec)
	e.Run(nil)
	return e.Value(0)
}

// agree requires that two formulas have the same value. Their enclosures must overlap,
// and be so narrow that a wrong formula could not. Floats must propose that value, or give up.
func (b bench) agree(what string, x, y node) {
	b.t.Helper()
	first, second := b.enclose(x, 64), b.enclose(y, 64)
	both := bigival.Hull(first, second)
	if !both.IsBounded() {
		if first.String() != second.String() || both.HasReal() {
			b.t.Errorf("%s: %v against %v", what, first, second)
		}
		return
	}
	lo, _ := both.Lo().Float64()
	hi, _ := both.Hi().Float64()
	if !first.Overlaps(second) || hi-lo > 1e-8*(1+math.Abs(hi)) {
		b.t.Errorf("%s: %v against %v", what, first, second)
	}
	f := floateval.Estimates(machine.Compile(b.g, x, y))
	for k := range 2 {
		if value, reach := f.Value(k)[0], floateval.Doubt*f.Error(k)[0]; isFinite(reach) && !(lo <= value+reach && value-reach <= hi) {
			b.t.Errorf("%s: side %d is proposed as %v ± %v, but it is in %v", what, k, value, f.Error(k)[0], both)
		}
	}
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// example is a law, a second of its kind, and a tilt at which the first has moments.
type example struct {
	name string
	p, q *Dist
	tilt string
}

func (b bench) families() map[string]*Family {
	return map[string]*Family{
		"gaussian": b.gaussianFamily(), "bernoulli": b.bernoulliFamily(), "sign": b.rademacherFamily(),
		"binomial5": b.named("binomial", b.num("5")), "binomial70": b.named("binomial", b.num("70")),
		"poisson": b.poissonFamily(), "geometric": b.geometricFamily(),
		"exponential": b.named("exponential"), "gamma3": b.named("gamma_family", b.num("3")), "gamma1.5": b.named("gamma_family", b.num("3/2")),
		"two atoms": succeed(b.FiniteFamily(b.nums("2", "-1/2"), b.nums("3", "1/5"))),
		"repeated":  succeed(b.FiniteFamily(b.nums("3", "-1", "0", "-1", "7"), b.nums("1/2", "1", "2", "1/3", "0"))),
		"unsorted":  succeed(b.FiniteFamily([]node{b.g.Pi(), b.num("-1"), b.one}, b.nums("1", "2", "3"))),
	}
}

func (b bench) examples() []example {
	n := b.num
	examples := []example{
		{"normal", b.Normal(n("1/2"), n("3/2")), b.Normal(n("-1"), n("2")), "1/3"},
		{"wider normal", b.Normal(n("0"), n("2")), b.Normal(n("1"), n("1")), "-1"},
		{"bernoulli", b.Bernoulli(n("1/3")), b.Bernoulli(n("3/4")), "2"},
		{"binomial", b.Binomial(n("6"), n("1/3")), b.Binomial(n("6"), n("3/5")), "1/2"},
		{"sure binomial", b.Binomial(n("3"), n("1")), b.Binomial(n("3"), n("3/5")), "1/2"},
		{"poisson", b.Poisson(n("5/2")), b.Poisson(n("3")), "1/2"},
		{"poisson at 0", b.Poisson(n("0")), b.Poisson(n("2")), "1/2"},
		{"exponential", b.Exponential(n("3")), b.Exponential(n("1")), "1"},
		{"gamma", b.Gamma(n("5/2"), n("2")), b.Gamma(n("2"), n("1")), "1/2"},
		{"beta", b.Beta(n("5/2"), n("4")), b.Beta(n("2"), n("1")), "0"},
		{"uniform inside", b.Uniform(n("0"), n("1")), b.Uniform(n("-1"), n("3")), "2"},
		{"uniform across", b.Uniform(n("-1"), n("1")), b.Uniform(n("1/2"), n("2")), "-1"},
		{"uniform apart", b.Uniform(n("1"), n("2")), b.Uniform(n("3"), n("4")), "1"},
		{"laplace", b.Laplace(n("1"), n("1/2")), b.Laplace(n("-1/2"), n("1/2")), "1"},
		{"narrower laplace", b.Laplace(n("0"), n("1")), b.Laplace(n("1"), n("2")), "-1/2"},
		{"discrete", succeed(b.Discrete(b.nums("2", "0", "2"), b.nums("1/4", "1/2", "1/4"))), b.Simplex(b.nums("1/3", "2/3", "0")), "1"},
		{"mixture", succeed(b.Mix(n("1/4"), b.Normal(n("2"), n("1")), b.Uniform(n("0"), n("1")))), b.Laplace(n("0"), n("1")), "1"},
	}
	for name, f := range b.families() {
		examples = append(examples, example{name + " family", f.At(n("-1")), f.At(n("-3/4")), "1/4"})
	}
	return examples
}

// eachExample runs a test on every example, with its failures under the example's name.
func eachExample(t *testing.T, test func(b bench, e example)) {
	b := newBench(t)
	for _, e := range b.examples() {
		t.Run(e.name, func(t *testing.T) { test(bench{b.Builder, t}, e) })
	}
}

// mean gives E f(X) as Expect builds it, and from its definition.
func (b bench) mean(p *Dist, f func(x node) node) (built, defined node) {
	d := b.Draw(p)
	body := f(d.Values[0])
	return b.must(b.Expect(body, d)), b.definedMean(body, variable{x: d.Values[0], Dist: p})
}
