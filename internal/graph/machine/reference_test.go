package machine_test

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// Each value is a closed form, or a decimal from mpmath's sums and quadrature at 40 digits.
var references = []struct{ text, value string }{
	// The subsampled Gaussian. A whole order has a finite sum, by the binomial theorem.
	{"renyi(8, mix(0.01, Normal(1, 1), Normal(0, 1)), Normal(0, 1))", "0.0008936439076060318473451404807"},
	{"renyi(256, mix(0.01, Normal(1, 1), Normal(0, 1)), Normal(0, 1))", "123.3767703230864651364030917"},
	{
		"renyi(64, mix(0.001, Normal(1, 0.6), Normal(0, 0.6)), Normal(0, 0.6))",
		"log(sum(choose(64, k)*0.999^(64 - k)*0.001^k*exp((k^2 - k)/0.72) for k in 0..64))/63",
	},
	{"renyi(31.5, mix(0.02, Normal(1, 2), Normal(0, 2)), Normal(0, 2))", "0.005187926523158655379254115094"},
	{"renyi(200.5, mix(0.01, Normal(1, 0.8), Normal(0, 0.8)), Normal(0, 0.8))", "152.0123712541823943895177214"},
	{"renyi(0.5, mix(0.1, Normal(1, 1), Normal(0, 1)), Normal(0, 1))", "0.003393290956735066705873625865"},

	// Past the range of exponents.
	{"logsumexp([1e9, 1e9 + 1])", "1e9 + log(1 + e)"},
	{"logsumexp([-1e10, -1e10])", "log(2) - 1e10"},
	{"softmax([1e9, 1e9 + 1])[2]", "sigmoid(1)"},
	{"log(cosh(1e10)) + log(sigmoid(-3e10)) + log1p(exp(1e10))", "-1e10 - log(2)"},
	{"log(sum(exp(k*1e8) for k in 1..99) + exp(99e8))", "99e8 + log(2)"},
	{"log(normcdf(-1e6))", "-5e11 - log(1e6*sqrt(2*pi)) - 1e-12"},
	{"log(softplus(-5e11)) - log(expm1(exp(-2e10)))", "-4.8e11"},

	// Series whose terms cancel, or fall slowly.
	{"sum(1/n - 5/(5*n + 3) for n in 1..inf)", "digamma(8/5) - digamma(1)"},
	{"sum(pi/(3*n + 1) - pi/(3*n + 2) for n in 0..inf)", "pi^2/sqrt(27)"},
	{"sum(1/n - log(1 + 1/n) for n in 1..inf)", "-digamma(1)"},
	{"sum(1/n - 1/(n + 1e5) for n in 1..inf)", "digamma(100001) - digamma(1)"},
	{"sum(n^(-1/3) - (n + 1)^(-1/3) for n in 1..inf)", "1"},
	{"sum((n + 1/2)*log(1 + 1/n) - 1 for n in 1..inf)", "1 - log(2*pi)/2"},
	{"sum(1/log(n) - 1/log(n + 1) for n in 2..inf)", "1/log(2)"},
	{"sum(1/max(k, 2048)^2 for k in 1..inf)", "1/2048 + pi^2/6 - sum(1/k^2 for k in 1..2048)"},
	{"sum(digamma(n + 1) - log(n) - 1/(2*n) for n in 1..inf)", "(1 - digamma(1) - log(2*pi))/2"},
	{"sum((-1)^(n + 1)/n for n in 1..inf)", "log(2)"},
	{"sum((-1)^(n^2)/(n + (-1)^n) for n in 2..inf)", "log(2) - 1"},
	{"sum((-1)^n/(1 + n^2) for n in -3..inf)", "pi/sinh(pi)/2 + 1/10"},

	// Singular points that are no binary fractions.
	{"integral(1/sqrt(abs(7*x - 2)) for x in [0, 5])", "2*(sqrt(2) + sqrt(33))/7"},
	{"integral(log(abs(x - pi)) for x in [0, 5])", "pi*log(pi) + (5 - pi)*log(5 - pi) - 5"},
	{"integral(sqrt(x - 1/3) for x in [1/3, 4/3])", "2/3"},
	{"integral(1/sqrt(sqrt(2) - x) for x in [sqrt(2), 0])", "-2^(5/4)"},
	{"integral(1/(x*log(x)^2) for x in [e, inf))", "1"},
	{"integral(log(abs(x^2 - 2)) for x in [0, 3])", "(3 + sqrt(2))*log(3 + sqrt(2)) + (3 - sqrt(2))*log(3 - sqrt(2)) - 6"},
	{"integral(sin(x - 1/3)/(x - 1/3) for x in [0, 1])", "integral(sin(x)/x for x in [-1/3, 2/3])"},

	// Suprema that are limits.
	{"sup((1 + 1/x)^x for x in (0, inf))", "e"},
	{"sup(x*exp(-x) for x in [0, inf))", "1/e"},
	{"inf(x/(3*x + 1) for x in (-inf, -1])", "1/3"},
	{"sup(x - log(cosh(x)) for x in (0, inf))", "log(2)"},
	{"inf(kl(Bernoulli(p), Bernoulli(1/3))/(p - 1/3)^2 for p in (1/3, 1))", "log(8)"},
	{"sup(log(n)/n for n in 1..inf)", "log(3)/3"},
	{"inf((n + 1000.4)^2 for n in -5000..inf)", "0.4^2"},
}

func TestReferenceValues(t *testing.T) {
	for _, c := range references {
		want := encloseText(t, c.value, 256)
		if strings.Trim(c.value, "0123456789") == "." || strings.Contains(c.text, "normcdf") {
			// It is cut off after some 27 digits.
			want = bigival.Mul(want, bigival.Add(bigival.Point(1), bigival.Hull(bigival.Point(-1e-25), bigival.Point(1e-25)), 256), 256)
		}
		least := map[uint]float64{64: 7, 128: 19}
		if strings.HasPrefix(c.text, "sum(") {
			// Terms that cancel lose bits all the way out to their tail.
			least = map[uint]float64{64: 4}
		}
		for prec, digits := range least {
			if got := encloseText(t, c.text, prec); !got.Overlaps(want) || goodDigits(got) < digits {
				t.Errorf("%s at %d bits: %v has %.1f digits, want %v to %v", c.text, prec, got, goodDigits(got), want, digits)
			}
		}
	}
}

func TestExactLimitsAndDivergence(t *testing.T) {
	for text, want := range map[string]bigival.Interval{
		"inf(1.5/x for x in (1, inf))":                         bigival.Point(0),
		"sup(x/(x + 1) for x in [0, inf))":                     bigival.Point(1),
		"sup(sin(x)/x for x in (0, 10))":                       bigival.Point(1),
		"sup(log(log(x)) for x in [3, inf))":                   bigival.PosInf(),
		"inf(log(x - 1/3) for x in (1/3, 1))":                  bigival.NegInf(),
		"sup(x + sqrt(abs(x - 2) - 1/2) for x in [0, inf))":    bigival.Undefined(),
		"sum(1/(k*log(k)) for k in 2..inf)":                    bigival.PosInf(),
		"sum(-1/(k*log(k + 1)*log(log(k))) for k in 3..inf)":   bigival.NegInf(),
		"sum(1/k^0.99/log(k)^3 for k in 2..inf)":               bigival.PosInf(),
		"sum(1/n - 1/((1 + 1e-30)*n + 1) for n in 1..inf)":     bigival.PosInf(),
		"chi2(geometric(-10), Poisson(1))":                     bigival.PosInf(),
		"integral(1/(3*x - 1)^2 for x in [0, 5])":              bigival.PosInf(),
		"integral(1/(3*x - 1) for x in [0, 5])":                bigival.Undefined(),
		"integral(1/(x^2 - 2)^2 for x in [0, 3])":              bigival.PosInf(),
		"integral(1/(exp(x) - 2) for x in [0, 1])":             bigival.Undefined(),
		"inf(1/n for n in 1..inf)":                             bigival.Point(0),
		"sup(1/(n - 40) for n in 1..inf)":                      bigival.Undefined(),
		"sum((-1)^n/(sqrt(n) + (-1)^n) for n in 2..inf)":       bigival.NegInf(),
		"integral(1/(x*log(x)) for x in [e, inf))":             bigival.PosInf(),
		"integral(1/abs(x - 0.123456789012) for x in [-1, 1])": bigival.PosInf(),
	} {
		if got := encloseText(t, text, 64); got.String() != want.String() {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

// Each is close to a case that is decided, and has another value.
func TestNearMissesStayEnclosed(t *testing.T) {
	for text, value := range map[string]string{
		"sum(1/n - 1/(n*(1 + pi*1e-40) + 1) for n in 1..inf)":                               "inf",
		"sum(1/k^(1 + 1e-30) - 1/(k + 1)^(1 + 1e-30) for k in 1..inf)":                      "1",
		"sum(if(k == 1e6, 1, 0) + 1/k^2 for k in 1..inf)":                                   "1 + pi^2/6",
		"sum(cos(2*pi*k)/k^2 for k in 1..inf)":                                              "pi^2/6",
		"integral(1/((3*x - 1)^2 + 1e-60) for x in reals)":                                  "pi/3*1e30",
		"integral(2*x/((x^2 - 2)^2 + 1e-60) for x in [0, inf))":                             "pi*1e30 - 1/2",
		"integral(2*x/sqrt(abs(x^2 - 2)) + 2*x/sqrt(abs(x^2 - 2 - 1e-12)) for x in [0, 2])": "4*sqrt(2) + 2*sqrt(2 + 1e-12) + 2*sqrt(2 - 1e-12)",
		"sup(sin(pi*n)^2*n + 1/n for n in 1..inf)":                                          "1",
		"sum((-1)^n/n + if(n == 1e6 + 1, 1, 0) for n in 1..inf)":                            "1 - log(2)",
		"sum(choose(2*n, n)/(4 - 1e-30)^n/(n + 1) for n in 0..inf)":                         "inf",
		"sup(min(log(x), 1e6) for x in [1, inf))":                                           "1e6",
		"sup(log(x) - x/exp(1e5) for x in [1, inf))":                                        "1e5 - 1",
		"inf(1/x + x/exp(1e6) for x in [1, inf))":                                           "2*exp(-5e5)",
	} {
		e := compileText(t, text).Big(64)
		e.Limit = 1_000_000
		if e.Run(nil); !e.Value(0).Overlaps(encloseText(t, value, 128)) {
			t.Errorf("%s = %v misses %s", text, e.Value(0), value)
		}
	}
}

// Their pairs converge. But the terms of the first two do not go to 0, and a mean must converge absolutely.
func TestPairsAloneGiveNoValue(t *testing.T) {
	for _, text := range []string{
		"sum((-1)^n for n in 0..inf)",
		"sum((-1)^n*(1e-30 + 1/n) for n in 1..inf)",
		"E((-1)^k*exp(k)/(k + 1) for k ~ geometric(-1))",
	} {
		if got := encloseText(t, text, 64); !got.CanBeUndefined() {
			t.Errorf("%s = %v", text, got)
		}
	}
}
