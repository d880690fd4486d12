package verifytest_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/verify/verifytest"
)

type (
	formula = verifytest.Formula
	input   = verifytest.Input
	check   = func(testing.TB, formula, func(input) float64)
)

func ofX(f func(float64) float64) func(input) float64 {
	return func(in input) float64 { return f(in.Float("x")) }
}

func always(y float64) func(input) float64 { return func(input) float64 { return y } }

func kl(p, q []float64) (sum float64) {
	for i := range p {
		if p[i] > 0 {
			sum += p[i] * math.Log(p[i]/q[i])
		}
	}
	return sum
}

// wrongAt is 0 for every x but one.
func wrongAt(at float64) func(input) float64 {
	return ofX(func(x float64) float64 {
		if x == at {
			return 1
		}
		return 0
	})
}

const (
	laws = "for k in 2..8, p, q in simplex(k)"
	// longSum is 0, but at the last of these lengths it is too long to add up.
	lengths = "for n in {1, 2, 9000000}"
	longSum = "sum(floor(1/(k + 1)) for k in 1..n)"
)

func TestComparisons(t *testing.T) {
	agrees, atLeast, atMost := verifytest.Agrees, verifytest.AtLeast, verifytest.AtMost
	const unit = "for x in [0, 1]"
	inf := math.Inf(1)
	for name, test := range map[string]struct {
		check   check
		formula formula
		f       func(input) float64
		want    string // parts of the message, between bars
	}{
		"exact":              {agrees, formula{Over: "for x in reals", Value: "abs(x)"}, ofX(math.Abs), "PASS"},
		"input is not 1/10":  {agrees, formula{Over: "for x in {0.1, 1/3}", Value: "x"}, ofX(math.Abs), "PASS"},
		"one rounding":       {agrees, formula{Over: unit, Value: "sqrt(x)"}, ofX(math.Sqrt), "the function is|Abs = 0, Rel = 0"},
		"rounding allowed":   {agrees, formula{Over: "for x in [0, inf)", Value: "sqrt(x)", Rel: 0x1p-53}, ofX(math.Sqrt), "PASS"},
		"over and underflow": {agrees, formula{Over: "for x in reals", Value: "x^3", Rel: 1e-15}, ofX(func(x float64) float64 { return x * x * x }), "PASS"},
		"early overflow": {agrees, formula{Over: "for x in reals", Value: "softplus(x)", Abs: 1e-15, Rel: 1e-15},
			ofX(func(x float64) float64 { return math.Log1p(math.Exp(x)) }), "above softplus(x)|x = 1000\n|function  +Inf"},
		"cancellation": {agrees, formula{Over: unit, Value: "expm1(x)", Rel: 1e-6}, ofX(func(x float64) float64 { return math.Exp(x) - 1 }), "the function is|x = 1e-1"},
		"narrow fault": {agrees, formula{Over: unit, Value: "0"}, ofX(func(x float64) float64 { return max(0, (x-0.71)*(0.79-x)) }), "above 0|x = 0.7"},
		"kl":           {agrees, formula{Over: laws, Value: "kl(p, q)", Abs: 1e-14, Rel: 1e-14}, func(in input) float64 { return kl(in.Vector("p"), in.Vector("q")) }, "PASS"},
		"kl reversed": {agrees, formula{Over: laws, Value: "kl(p, q)", Abs: 1e-12}, func(in input) float64 { return kl(in.Vector("q"), in.Vector("p")) },
			"k = 2, p = [|[1, 0]"},
		"pinsker": {atLeast, formula{Over: laws, Value: "2*tv(p, q)^2", Abs: 1e-14}, func(in input) float64 { return kl(in.Vector("p"), in.Vector("q")) }, "PASS"},

		"undecided":         {agrees, formula{Over: lengths, Value: longSum}, always(0), "could not be compared|1 undecided|first at  n = 9000000|AllowUndecided"},
		"undecided allowed": {agrees, formula{Over: lengths, Value: longSum, AllowUndecided: true}, always(0), "PASS"},
		"mostly undecided":  {agrees, formula{Over: "for n in {9000000}", Value: longSum, AllowUndecided: true}, always(0), "too few"},
		"wrong only if huge": {agrees, formula{Over: "for v in vector(2)", Value: "logsumexp(v)", Abs: 1e-12, Rel: 1e-12}, func(in input) float64 {
			v := in.Vector("v")
			if most := slices.Max(v); most > 1e12 {
				return most / 2
			}
			return slices.Max(v) + math.Log1p(math.Exp(-math.Abs(v[0]-v[1])))
		}, "logsumexp(v)"},
		"only known huge": {agrees, formula{Over: "for x in [1e200, 1e300]", Value: "exp(x)", Rel: 1e-15}, always(1), "below exp(x)"},

		"witness":            {agrees, formula{Over: unit + "\nwitness x = 0.123456", Value: "0"}, wrongAt(0.123456), "x = 0.123456\n"},
		"witness at an end":  {agrees, formula{Over: "for x in [0, 0.1]\nwitness x = 0.1", Value: "0", Trials: 1}, wrongAt(math.Nextafter(0.1, 0)), "x = 0.09999999999999999\n"},
		"partial witness":    {agrees, formula{Over: "for x, y in [0, 1]\nassume y > x\nwitness x = 0.654321", Value: "0"}, wrongAt(0.654321), "x = 0.654321, y = 1\n"},
		"witness outside":    {agrees, formula{Over: unit + "\nwitness x = 2", Value: "0"}, always(0), "no float64 input at the witness x = 2"},
		"witness not listed": {agrees, formula{Over: "for x in {1, 3}\nwitness x = 2", Value: "0"}, always(0), "witness x = 2"},
		"witness not a law":  {agrees, formula{Over: laws + "\nwitness p = [0.5, 0.6]", Value: "0"}, always(0), "witness p = [0.5, 0.6]"},
		"witness law": {agrees, formula{Over: "for k in 2..99, p in simplex(k)\nwitness p = [1/7, 2/7, 4/7]", Value: "0", Trials: 1},
			always(1), "k = 3"},

		"at least":         {atLeast, formula{Over: unit, Value: "x"}, always(1), "PASS"},
		"not at least":     {atLeast, formula{Over: unit, Value: "x"}, always(0.99), "below x|x = 1\n"},
		"at most":          {atMost, formula{Over: unit, Value: "x"}, always(0), "PASS"},
		"not at most":      {atMost, formula{Over: unit, Value: "x"}, always(1e-300), "above x|x = 0\n"},
		"inf is above all": {atLeast, formula{Over: unit, Value: "-log(x)"}, always(inf), "PASS"},
		"inf is not small": {atMost, formula{Over: unit, Value: "x", Rel: 1}, always(inf), "above x"},
		"max is not inf":   {agrees, formula{Value: "inf", Rel: 2}, always(math.MaxFloat64), "below inf"},
		"wrong inf":        {agrees, formula{Value: "-inf"}, always(inf), "above -inf"},
		"right inf":        {agrees, formula{Value: "log(0)"}, always(-inf), "PASS"},
		"NaN":              {atLeast, formula{Over: unit, Value: "xlogy(x, x)", Abs: 1}, ofX(func(x float64) float64 { return x * math.Log(x) }), "gives NaN|x = 0\n"},
		"NaN for no value": {agrees, formula{Over: "for x in [-1, 1]", Value: "sqrt(x)", Rel: 1e-15}, ofX(math.Sqrt), "PASS"},
		"no value":         {agrees, formula{Over: unit, Value: "x/x"}, always(1), "no value|x = 0\n|x/x is undefined: division by zero"},
		"never a value":    {agrees, formula{Over: unit, Value: "sqrt(-1 - x)"}, always(math.NaN()), "too few"},
		"seldom a value":   {agrees, formula{Over: unit, Value: "sqrt(-x)"}, ofX(func(x float64) float64 { return math.Sqrt(-x) }), "too few|1 passed"},
		"bad hypothesis":   {agrees, formula{Over: unit + "\nassume 1/x > 0", Value: "1"}, always(1), "1/x is undefined"},
		"vacuous":          {agrees, formula{Over: unit + "\nassume x > 2", Value: "x"}, always(1), "too few|0 passed"},
		"empty domain":     {agrees, formula{Over: "for d in 2..1, v in vector(d)", Value: "sum(v)"}, always(1), "too few"},
		"panic": {agrees, formula{Over: "for d in 1..5, v in vector(d)", Value: "0"}, func(in input) float64 { return 0 * []float64{0, 0, 0}[len(in.Vector("v"))] },
			"panics|d = 3, v = [0, 0, 0]|index out of range|formula_test.go"},
		"unknown name":   {agrees, formula{Over: "for y in reals", Value: "y"}, ofX(math.Abs), "no for line binds x; the names are: y"},
		"wrong kind":     {agrees, formula{Over: "for x in vector(2)", Value: "sum(x)"}, ofX(math.Abs), "x is not a number"},
		"not whole":      {agrees, formula{Over: unit, Value: "x"}, func(in input) float64 { return float64(in.Int("x")) }, "x is not a whole number"},
		"not a family":   {agrees, formula{Over: unit, Value: "x"}, func(in input) float64 { return in.Family("x").K }, "x is not a family"},
		"bad value":      {agrees, formula{Over: unit, Value: "2x"}, always(1), "Value:1:2|2*x"},
		"vector value":   {agrees, formula{Over: "for v in vector(2)", Value: "softmax(v)"}, always(1), "in the Formula|vector"},
		"bad domain":     {agrees, formula{Over: "for x in simplx(2)", Value: "1"}, always(1), "in the Formula|simplex"},
		"show in Over":   {agrees, formula{Over: unit + "\nshow x > 0", Value: "x"}, always(1), "cannot have a claim or a show"},
		"place in Over":  {agrees, formula{Over: unit + "\nassume y > 0", Value: "x"}, always(1), "Over:2:8"},
		"bad tolerance":  {agrees, formula{Value: "1", Abs: math.NaN()}, always(1), "must be finite"},
		"import and def": {agrees, formula{Over: "import \"testdata/defs.claim\"\ndef f(x) = twice(x)\n" + unit, Value: "f(x)"}, ofX(func(x float64) float64 { return 2 * x }), "PASS"},
	} {
		t.Run(name, func(t *testing.T) {
			var r recorder
			test.formula.Trials = cmp.Or(test.formula.Trials, 300)
			test.check(&r, test.formula, test.f)
			expect(t, r.String(), strings.Split(test.want, "|")...)
		})
	}
}

// Each function here is 0 only if its input is in the domain, and is what the formula saw.
func TestInputsLieInTheirDomains(t *testing.T) {
	zeroIf := func(ok bool) float64 {
		if ok {
			return 0
		}
		return 1
	}
	for over, test := range map[string]struct {
		value string
		f     func(input) float64
	}{
		"for a in (0, 1), b in (a, 2]":                 {"0", func(in input) float64 { return zeroIf(0 < in.Float("a") && in.Float("a") < in.Float("b")) }},
		"for n in 1..inf, k in 0..n":                   {"n - k", func(in input) float64 { return float64(in.Int("n") - in.Int("k")) }},
		"for x in [0, pi]\nassume x > 3":               {"0", func(in input) float64 { return zeroIf(in.Float("x") > 3) }},
		"for d in 1..3, v in ball(d, 2)":               {"max(v)", func(in input) float64 { return slices.Max(in.Vector("v")) }},
		"for A in matrix(2, 3)":                        {"A[2, 1]", func(in input) float64 { return in.Matrix("A")[1][0] }},
		"for A in psd(3)":                              {"A[3, 1]", func(in input) float64 { return in.Matrix("A")[0][2] }},
		"for A in pd(2)":                               {"sign(det(A))", always(1)},
		"for W in channel(2, 2)":                       {"1", func(in input) float64 { return in.Matrix("W")[1][0] + in.Matrix("W")[1][1] }},
		"for v in {[1, 2], [3, 4]}":                    {"v[2]", func(in input) float64 { return in.Vector("v")[1] }},
		"for F in {binomial(4), binomial(8)}":          {"4*smoothness(F)", func(in input) float64 { return float64(in.Family("F").N) }},
		"for F in families, theta in natural(F, 1)":    {"theta[1]", func(in input) float64 { return in.Vector("theta")[0] + zeroIf(isWellFormed(in.Family("F"))) }},
		"for F in {poisson}, counts in support(F, 2) ": {"counts[1]", func(in input) float64 { return float64(int(in.Vector("counts")[0])) }},
	} {
		t.Run(over, func(t *testing.T) { verifytest.Agrees(t, formula{Over: over, Value: test.value, Trials: 200}, test.f) })
	}
}

func TestASeedFixesTheInputs(t *testing.T) {
	inputs := func(seed uint64) (seen []string) {
		verifytest.Agrees(t, formula{Over: laws, Value: "0", Trials: 30, Seed: seed}, func(in input) float64 {
			seen = append(seen, in.String())
			return 0
		})
		return seen
	}
	if first := inputs(1); len(first) != 30 || !slices.Equal(first, inputs(1)) || slices.Equal(first, inputs(2)) {
		t.Errorf("seed 1 gave %d inputs, which are not 30, or not its own: %q", len(first), first)
	}
}

// The faulty Huber loss has two strict tests, and so no branch at its threshold.
func TestAFaultExactlyAtAThresholdIsFound(t *testing.T) {
	huber := func(r, delta float64, faulty bool) float64 {
		switch r = math.Abs(r); {
		case r < delta:
			return r * r / 2
		case r > delta || !faulty:
			return delta * (r - delta/2)
		}
		return 0
	}
	const def = "def huber(r, delta) = if(abs(r) <= delta, r^2/2, delta*(abs(r) - delta/2))\n"
	for over, arguments := range map[string]func(input) (r, delta float64){
		"for r in [-10, 10]\nlet delta = 1.345":                                    func(in input) (float64, float64) { return in.Float("r"), 1.345 },
		"for r in [-10, 10], delta in [0.1, 5]":                                    func(in input) (float64, float64) { return in.Float("r"), in.Float("delta") },
		"for x, y in [-10, 10], s in [0.1, 5]\nlet r = x - y\nlet delta = 1.375*s": func(in input) (float64, float64) { return in.Float("x") - in.Float("y"), 1.375 * in.Float("s") },
	} {
		for seed := range uint64(3) {
			for _, faulty := range []bool{false, true} {
				var r recorder
				verifytest.Agrees(&r, formula{Over: def + over, Value: "huber(r, delta)", Abs: 1e-12, Trials: 200, Seed: seed}, func(in input) float64 {
					residual, delta := arguments(in)
					return huber(residual, delta, faulty)
				})
				expect(t, r.String(), map[bool]string{false: "PASS", true: "below huber(r, delta)"}[faulty])
			}
		}
	}
}
