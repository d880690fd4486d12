package machine_test

import (
	"math"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

func compileText(t testing.TB, text string) *machine.Program {
	t.Helper()
	g, nodes, _, err := instance.Expression(text)
	if err != nil {
		t.Fatal(err)
	}
	return machine.Compile(g, nodes[0])
}

func encloseText(t testing.TB, text string, prec uint) bigival.Interval {
	t.Helper()
	e := compileText(t, text).Big(prec)
	e.Run(nil)
	return e.Value(0)
}

// goodDigits is about how many significant digits an enclosure pins down.
func goodDigits(x bigival.Interval) float64 {
	if !x.IsBounded() {
		return 0
	}
	width := bigival.Sub(bigival.Exact(x.Hi()), bigival.Exact(x.Lo()), 64)
	share := bigival.Log(bigival.Div(width, bigival.Abs(bigival.Exact(x.Mid()), 64), 64), 64)
	if share.CanBeNegInf() {
		return math.Inf(1)
	}
	log, _ := share.Hi().Float64()
	return -log / math.Ln10
}

// known lists integrals and series with closed forms. digits is what 128 bits must
// give; floatDigits is what the proposal must give, or 0 if it may give up.
var known = []struct {
	text, value         string
	digits, floatDigits float64
}{
	{"integral(x^3 for x in [0, 2])", "4", 23, 8},
	{"integral(exp(x) for x in [1/3, pi])", "exp(pi) - exp(1/3)", 23, 8},
	{"integral(sin(x)^2 for x in [0, 20*pi])", "10*pi", 23, 7},
	{"integral(x*cos(x) + tanh(x) + sinh(x) - cosh(x) for x in [0, 1])", "sin(1) + cos(1) - 2 + log(cosh(1)) + exp(-1)", 23, 8},
	{"integral(atan(x) + asin(x/2) + erf(x) for x in [0, 1])", "pi/4 - log(2)/2 + pi/6 + sqrt(3) - 2 + erf(1) + (exp(-1) - 1)/sqrt(pi)", 23, 8},
	{"integral(lambertw(x) for x in [0, e])", "e - 1", 23, 8},
	{"integral(lgamma(x) for x in [1, 2])", "log(2*pi)/2 - 1", 23, 8},
	{"integral(gamma(x)*digamma(x) for x in [2, 4])", "5", 23, 8},
	{"integral(2^x + x^x*(log(x) + 1) for x in [1, 2])", "2/log(2) + 3", 23, 8},
	{"integral(2*cdf(Gamma(3/2, 1), x)*pdf(Gamma(3/2, 1), x) for x in [1, 2])", "cdf(Gamma(3/2, 1), 2)^2 - cdf(Gamma(3/2, 1), 1)^2", 23, 8},
	{"integral(cdf(Beta(3/2, 3/2), x) for x in [1/4, 3/4])", "1/4", 23, 8},

	// Infinite ranges.
	{"integral(exp(-x^2) for x in reals)", "sqrt(pi)", 23, 8},
	{"integral(exp(-x^4) for x in reals)", "2*gamma(5/4)", 23, 8},
	{"integral(1/(1 + x^2) for x in reals)", "pi", 23, 8},
	{"integral(x^(-11/10) for x in [1, inf))", "10", 23, 8},
	{"integral(exp(-sqrt(x)) for x in [0, inf))", "2", 23, 8},
	{"integral(exp(x - exp(x)) for x in reals)", "1", 23, 8},
	{"integral(exp(-x)*sin(x) for x in [0, inf))", "1/2", 23, 8},
	{"integral(softplus(-x) for x in [0, inf))", "pi^2/12", 23, 8},
	{"integral(1/cosh(x) for x in reals)", "pi", 23, 8},
	{"integral(1 - tanh(x) for x in [0, inf))", "log(2)", 23, 6},
	{"integral(erfc(x) for x in [0, inf))", "1/sqrt(pi)", 23, 8},
	{"integral(x/expm1(x) for x in [0, inf))", "pi^2/6", 23, 8},
	{"integral(exp(x^2)*exp(-2*x^2) for x in reals)", "sqrt(pi)", 23, 8},
	{"integral(normpdf(x - 1000) for x in reals)", "1", 23, 0},
	{"integral(normpdf(x*1e6) for x in reals)", "1e-6", 23, 0},
	{"integral(normpdf(x) for x in [50, inf))", "normcdf(-50)", 23, 0},
	{"integral(normpdf(x) for x in [-1000, inf))", "normcdf(1000)", 23, 8},
	{"integral(exp(x) for x in [0, 1000])", "expm1(1000)", 23, 0},

	// Singular ends.
	{"integral(1/sqrt(x) for x in [0, 1])", "2", 23, 8},
	{"integral(x^(-9/10)*exp(-x) for x in [0, inf))", "gamma(1/10)", 23, 8},
	{"integral(log(x) for x in [0, 1])", "-1", 23, 8},
	{"integral(log(x)*log(1 - x) for x in [0, 1])", "2 - pi^2/6", 23, 8},
	{"integral(1/sqrt(1 - x^2) for x in [-1, 1])", "pi", 23, 5},
	{"integral(sqrt(1 - x^2) for x in [-1, 1])", "pi/2", 23, 8},
	{"integral((1 - cos(x))/x^2 - sin(x)/x for x in [-1, 1])", "2*(cos(1) - 1)", 23, 3},
	{"integral(xlogy(x, x) for x in [0, 1])", "-1/4", 23, 8},

	// Kinks and jumps.
	{"integral(abs(x - 1/3) for x in [0, 1])", "5/18", 23, 8},
	{"integral(abs(sin(x)) for x in [0, 10])", "7 + cos(10)", 23, 8},
	{"integral(if(x < 1/3, 1, x) for x in [0, 1])", "7/9", 23, 8},
	{"integral(if(1/3 < x and x < 0.3334, 1, 0) for x in [0, 1])", "0.3334 - 1/3", 23, 8},
	{"integral(max(x - 1/10, 0)*normpdf(x) for x in reals)", "normpdf(1/10) - normcdf(-1/10)/10", 23, 8},
	{"integral(floor(3*x) for x in [0, 1])", "1", 23, 1},
	{"integral(abs(normpdf(x - 1/1000) - normpdf(x)) for x in reals)", "2*erf(1/(2000*sqrt(2)))", 23, 8},

	// Folds within folds.
	{"integral(sum(x^k for k in 0..70) for x in [0, 1/2])", "sum(1/(k*2^k) for k in 1..71)", 23, 8},
	{"integral(integral(exp(x*y)*x for y in [0, 1]) for x in [0, 1])", "e - 2", 8, 8},
	{"integral(integral(exp(-x*y)*x for y in [0, x]) for x in [0, 1])", "1 - sqrt(pi)*erf(1)/2", 8, 8},
	{"E(cos(x*y) for x ~ Normal(0, 1), y ~ Normal(0, 1))", "1/sqrt(2)", 7, 5},
	{"E(abs(x - y) for x ~ Uniform(0, 1), y ~ Uniform(0, 1))", "1/3", 2.5, 8},
	{"E(max(x, y) for x ~ Normal(0, 1), y ~ Normal(0, 1))", "1/sqrt(pi)", 2, 8},

	// Series.
	{"sum(1/2^k for k in 0..inf)", "2", 33, 12},
	{"sum(k^2/3^k for k in 1..inf)", "3/2", 33, 12},
	{"sum((-2)^k/factorial(k) for k in 0..inf)", "exp(-2)", 33, 11},
	{"sum(choose(k + 3, k)/2^k for k in 0..inf)", "16", 33, 11},
	{"sum(1/k^2 for k in 1..inf)", "pi^2/6", 23, 3},
	{"sum(1/(2*k - 1) - 1/(2*k) for k in 1..inf)", "log(2)", 23, 3},
	{"sum(pdf(Poisson(1000), k) for k in 0..inf)", "1", 33, 9},
	{"sum(pdf(mix(1/2, Poisson(1), Poisson(300)), k) for k in 0..inf)", "1", 33, 9},
	{"E(1/(1 + k) for k ~ Poisson(3))", "-expm1(-3)/3", 33, 12},
	{"E(abs(k - 1) for k ~ Poisson(1))", "2/e", 33, 12},
}

func TestKnownIntegralsAndSeries(t *testing.T) {
	for _, c := range known {
		t.Run(c.text, func(t *testing.T) {
			want := encloseText(t, c.value, 512)
			for _, prec := range []uint{64, 128} {
				least := c.digits
				if prec == 64 {
					least = min(c.digits*2/3, 9)
				}
				if got := encloseText(t, c.text, prec); !got.Overlaps(want) || goodDigits(got) < least {
					t.Errorf("at %d bits: %v has %.1f digits, want %v to %v", prec, got, goodDigits(got), want, least)
				}
			}
			f := floateval.Estimates(compileText(t, c.text))
			got, err := f.Value(0)[0], f.Error(0)[0]
			exact, _ := want.Mid().Float64()
			if gaveUp := math.IsInf(err, 1); gaveUp && c.floatDigits == 0 {
				return
			}
			if !(math.Abs(got-exact) <= floateval.Doubt*err) || c.floatDigits > 0 && err > math.Abs(exact)*math.Pow(10, -c.floatDigits) {
				t.Errorf("in float64: %v ± %v, want %v to %v digits", got, err, exact, c.floatDigits)
			}
		})
	}
}

func TestDivergentAndUndefined(t *testing.T) {
	cases := map[string]bigival.Interval{
		"integral(1/(1 + x) for x in [0, inf))":         bigival.PosInf(),
		"integral(-1/x for x in [0, 1])":                bigival.NegInf(),
		"integral(exp(x)*x for x in [0, inf))":          bigival.PosInf(),
		"integral(1 for x in reals)":                    bigival.PosInf(),
		"integral(if(x < 1/3, inf, 1) for x in [0, 1])": bigival.PosInf(),
		"sum(1/k for k in 1..inf)":                      bigival.PosInf(),
		"integral(1/x for x in [-1, 1])":                bigival.Undefined(),
		"integral(x for x in reals)":                    bigival.Undefined(),
		"integral(sqrt(x - 1/3) for x in [0, 1])":       bigival.Undefined(),
		"sum(1/(k - 3)^2 for k in 0..inf)":              bigival.Undefined(),
	}
	for text, want := range cases {
		if got := encloseText(t, text, 64); got.String() != want.String() {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
		f := floateval.Estimates(compileText(t, text))
		if value, err := f.Value(0)[0], f.Error(0)[0]; !math.IsInf(err, 1) && !bigival.Point(value).Overlaps(want) {
			t.Errorf("%s is proposed as %v ± %v", text, value, err)
		}
	}
}

// Where the method cannot tell, the enclosure must still hold the truth.
func TestHardCasesStayEnclosed(t *testing.T) {
	for text, value := range map[string]string{
		"integral(sin(x)/x for x in [0, inf))":             "pi/2",
		"integral(1/(x*log(x)^2) for x in [e, inf))":       "1",
		"integral(1/(x*log(x)) for x in [e, inf))":         "inf",
		"integral(1/sqrt(abs(x - 1/3)) for x in [0, 1])":   "2*(sqrt(1/3) + sqrt(2/3))",
		"integral(1/(x - 1/3)^2 for x in [0, 1])":          "inf",
		"integral(exp(-1e12*(x - 0.7)^2) for x in [0, 1])": "sqrt(pi)/1e6",
		"sum((-1)^k/k for k in 1..inf)":                    "-log(2)",
		"sum(pdf(Poisson(1e9), k) for k in 0..inf)":        "1",
	} {
		if got := encloseText(t, text, 64); !got.Overlaps(encloseText(t, value, 128)) {
			t.Errorf("%s = %v misses %s", text, got, value)
		}
	}
}
