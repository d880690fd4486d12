package plain_test

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// load reads a claim whose lines are separated by semicolons.
func load(t *testing.T, lines string) *resolve.Claim {
	t.Helper()
	file, err := instance.Load("test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatalf("%s: %v", lines, err)
	}
	return file.Claims()[0].Resolved()
}

func readAt(t *testing.T, lines, x string) plain.Reading {
	t.Helper()
	return plain.Read(load(t, "for x in reals; "+lines), map[string]string{"x": x}, plain.Effort{Work: 200_000, Precise: 24})
}

func TestStatuses(t *testing.T) {
	for _, c := range []struct {
		lines, x string
		want     plain.Status
	}{
		{"show x + 1e-300 <= x", "1/3", plain.Fails},
		{"show log(x) < 1.0986122886681096913953", "3", plain.Holds},
		{"show log(2*x) <= log(2) + log(x)", "3", plain.Holds | plain.Fails},
		{"show 0*log(x) == 0", "0", plain.Undefined},
		{"show xlogy(x, 1/x) == 0, exp(log(x)) == 0, x^x == 1", "0", plain.Holds},
		{"let y = 1/x; let f(a, b) = a; show f([1, y][1], y) == 1, x != 0 implies y > 0", "0", plain.Holds},
		{"show 1/x > 0; show x > 1", "0", plain.Fails},
		{"assume 1/x > 0; show x > 1", "0", plain.Undefined},
		{"assume x > 5; show x > 6", "2", plain.Inadmissible},
		{"show x > 1; assume x > 5; show x > 6", "2", plain.Holds},
		{"show mean(k for k in 1..x) > 0", "0", plain.Undefined},
		{"show E(log(y) for y ~ Discrete([0, 1], [x, 1 - x])) == 0", "0", plain.Holds},
		{"show E(y for n ~ Bernoulli(x), y ~ Binomial(n - 1, 1/2)) >= 0", "1/2", plain.Undefined},
		{"show sum(1 for y in support(finite_family([x, 1], [1, 1]), 1)) == 1", "1", plain.Holds},
		{"show kl(Bernoulli(1/2), Bernoulli(x)) == inf", "0", plain.Holds},
		{"show diff(abs(x), x) <= 1", "0", plain.Undefined},
		{"let g(u) = diff(x*u, x); show g(x) == x", "3", plain.Holds},
		{"let y = 2*x; seq w[0] = x; seq w[t] = y*w[t - 1]; show diff(w[1], w[0]) == 4*x", "3", plain.Holds},
		{"show Pr(y > 1/x for y ~ Normal(0, 1)) <= 1", "0", plain.Undefined},
	} {
		if got := readAt(t, c.lines, c.x); got.May != c.want {
			t.Errorf("%s at x = %s: it %v, but should be that it %v; %s", c.lines, c.x, got.May, c.want, got.Abstained)
		}
	}
}

// Each value is known in closed form. The reading must allow it, and rule out one that is a hundredth off.
func TestValuesAreEnclosedTightly(t *testing.T) {
	for _, c := range [][2]string{
		{"E(y^2 for y ~ Normal(x, 3))", "13"},
		{"E(max(y, 0) for y ~ Normal(0, x))", "x/sqrt(2*pi)"},
		{"E(y^2 for y ~ Poisson(x))", "6"},
		{"E(y for y ~ Gamma(3, x))", "3/2"},
		{"E(y for y ~ geometric(-log(x)))", "1"},
		{"Var(y for y ~ Beta(x, 3))", "1/25"},
		{"cdf(Laplace(0, 1), x)", "1 - exp(-x)/2"},
		{"kl(Normal([0, 1], 1), Normal([x, 0], 1))", "5/2"},
		{"chi2(gaussian(1), gaussian(x))", "e - 1"},
		{"tv(Normal(0, 1), Normal(x, 1))", "2*normcdf(1) - 1"},
		{"entropy(Exponential(x))", "1 - log(x)"},
		{"integral(exp(-t^2) for t in reals)", "sqrt(pi)"},
		{"integral(t for t in [x, 0])", "-2"},
		{"sum(1/k^x for k in 1..inf)", "pi^2/6"},
		{"diff(diff(x^2*sin(x), x), x)", "(2 - x^2)*sin(x) + 4*x*cos(x)"},
		{"hess_psi(poisson, x)", "exp(x)"},
		{"lambertw(x*exp(x))", "2"},
		{"gamma(1/x)", "sqrt(pi)"},
		{"sqrtm([[5, x], [x, 1]])[1, 2]", "1/sqrt(2)"},
		{"opnorm(inv([[x, 1], [0, 1]]))", "sqrt(3 + sqrt(5))/2"},
	} {
		if got := readAt(t, "show "+c[0]+" == "+c[1], "2"); got.May&plain.Holds == 0 {
			t.Errorf("%s is ruled out for %s", c[1], c[0])
		}
		if got := readAt(t, "show abs(("+c[0]+")/("+c[1]+") - 1) < 1/100", "2"); got.May != plain.Holds {
			t.Errorf("%s is not known to be near %s; %s", c[0], c[1], got.Abstained)
		}
	}
}

// Each of these is true, and hides something from a rule that only takes samples.
func TestNoFalseAlarm(t *testing.T) {
	for _, c := range [][2]string{
		{"integral(t + exp(-1e12*(t - x)^2) for t in [0, 1]) > 1/2 + 1e-6", "0.3"},
		{"integral(1e9*exp(-1e12*(t - x)^2) for t in [0, 1]) > 1000", "0.3"},
		{"integral(exp(-(t - x)^2) for t in reals) > 1", "1000"},
		{"integral(exp(-(t - x)^2) for t in reals) > 1", "1e15"},
		{"integral(1/t for t in [x, inf)) > 1e9", "1"},
		{"integral(t^-0.999 for t in [0, x]) > 999", "1"},
		{"integral(sin(x*t)^2 for t in [0, 1]) > 0.49", "1e6"},
		{"integral((1 - (t - x)^2)^1e8 for t in [0, 1]) > 1e-4", "0.3"},
		{"Pr((y - x)^2 < 1e-10 for y ~ Normal(0, 1)) > 1e-6", "0.3"},
		{"Pr(y > x for y ~ Normal(0, 1)) > 0", "1e6"},
		{"E(exp(x*y) for y ~ Normal(0, 1)) > exp(x^2/3)", "3000"},
		{"E(if(y == x, 1e300, 0) for y ~ Poisson(1)) > 1", "100"},
		{"sum(if(k == x, 1, 0) for k in 1..inf) == 1", "1e12"},
		{"sum(1/k for k in 1..x) > 14", "1e6"},
		{"chi2(Normal(0, x), Normal(0, 1)) > 1e6", "1.41422"},
		{"diff(abs(x), x) == 1", "1e-300"},
		{"diff(abs(x - 1e-300) + abs(x)^2, x) == -1", "0"},
		{"diff(tanh(1e40*x), x) == 1e40", "0"},
		{"diff(abs(x)^1.0001, x) == 0", "0"},
		{"diff(sin(1e20*x), x) == 1e20", "0"},
		{"diff(if(abs(x) <= 1e-200, x^2/2, 1e-200*(abs(x) - 1e-200/2))/1e-200, x) == 0", "0"},
		{"exp(x) > 0, exp(-x) > 0, x^x > 1, floor(exp(x)) > 1", "1e300"},
		{"x + 1 > x, sqrt(x) > 1, gamma(x) > 1", "2^(10^8)"},
		{"exp(-x)*exp(x) == 1", "745"},
	} {
		if got := readAt(t, "show "+c[0], c[1]); got.May&plain.Holds == 0 {
			t.Errorf("%s at x = %s: the reading is that it %v", c[0], c[1], got.May)
		}
	}
}

func TestAMeanThatDivergesFarOutContradictsOnlyAFiniteSide(t *testing.T) {
	const link = "E(exp(x*y^4) for y ~ Normal(0, 1)) > 5"
	reading := readAt(t, "show "+link, "1e-9")
	for side, contradicted := range map[string]bool{"inf": false, "7": true} {
		found := plain.Finding{Status: plain.Holds, Link: link, Sides: []plain.Enclosure{{Lo: side, Hi: side}, {Lo: "5", Hi: "5"}}}
		if got := reading.Contradiction(found); (got != "") != contradicted {
			t.Errorf("with the side %s, the contradiction is %q", side, got)
		}
	}
}

func TestSampleMeetsTheHypothesesAndReachesTheEnds(t *testing.T) {
	claim := load(t, "for d in 1..3, p in simplex(d), x in (0, 1]; assume x != 1/2; show max(p) < d or x > 1/2")
	var points []string
	for _, reading := range plain.Sample(claim, 6, 10_000) {
		if points = append(points, reading.Point()); reading.May != plain.Holds && reading.May != plain.Fails {
			t.Errorf("at %s it %v", reading.Point(), reading.May)
		}
	}
	if len(points) != 6 || points[0] != "d = 1, p = [1], x = 1/12" || points[1] != "d = 3, p = [1/3, 1/3, 1/3], x = 1" {
		t.Errorf("the points are %q", points)
	}
}
