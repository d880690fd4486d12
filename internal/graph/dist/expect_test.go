package dist_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

func evaluate(t *testing.T, text string) (value bigival.Interval, integrates bool) {
	t.Helper()
	g, nodes, _, err := instance.Expression(text)
	if err != nil {
		t.Fatal(err)
	}
	e := machine.Compile(g, nodes[0]).Big(64)
	e.Run(nil)
	return e.Value(0), slices.ContainsFunc(g.Reachable(nodes[0]), func(n expr.Node) bool { return g.Op(n) == expr.OpIntegral || g.Op(n) == expr.OpMean })
}

// Each line is an expectation and its value. With "==" it must need no integral; with "~=" it may.
const expectations = `
E(exp(x^2/4 + x) for x ~ Normal(1, 1))                          == sqrt(2)*exp(7/2)
E(x^2*exp(-x^2) for x ~ Normal(0, 1))                           == 3^(-3/2)
E(exp(x^2/2) for x ~ Normal(0, 1))                              == inf
E(1 - exp(2*x) for x ~ Exponential(2))                          == -inf
E(cosh(x) + sinh(2*x) + expm1(x) for x ~ Normal(0, 1))          == 2*sqrt(e) - 1
E((1/2)^k for k ~ Poisson(2))                                   == 1/e
E(0^k for k ~ Poisson(2))                                       == exp(-2)
E(x + inf for x ~ Normal(0, 1))                                 ~= inf
E(log(x) for x ~ Discrete([0, 2], [0, 1]))                      == log(2)
E(log(x) for x ~ Bernoulli(1/2))                                == -inf
E(1/x for x ~ Poisson(1))                                       == 1/0
E(1/x for x ~ Binomial(3, 1))                                   == 1/3
E(1/x for x ~ mix(0, Bernoulli(1/2), Uniform(1, 2)))            ~= log(2)
E(1/x for x ~ Exponential(1))                                   ~= inf
E(log(x) for x ~ Beta(1/2, 1/2))                                ~= -2*log(2)
E(sqrt(x) for x ~ Gamma(1/4, 4))                                ~= gamma(3/4)/gamma(1/4)/2
E(abs(x - 1e3) for x ~ Normal(1e3, 1e-3))                       ~= sqrt(2/pi)/1000
Var(abs(x) for x ~ Normal(0, 1))                                ~= 1 - 2/pi
Var(x^2 for x ~ Normal(0, 2))                                   == 32
Var(3*x - y + 1 for x ~ Poisson(2), y ~ Uniform(0, 6))          == 21
Var(x*y for x ~ Normal(1, 1), y ~ Bernoulli(1/2))               == 3/4
Var(y for x ~ Normal(0, 2), y ~ Normal(x, 3))                   == 13
E(z^2 for x ~ Normal(0, 1), y ~ Normal(x, 1), z ~ Normal(y, 1)) == 3
E(y for x ~ Uniform(1, 2), y ~ Exponential(x))                  ~= log(2)
E(y for x ~ Uniform(-1, 2), y ~ Exponential(x))                 ~= 1/0
E(k for p ~ Beta(2, 3), k ~ Binomial(10, p))                    ~= 4
E(k for n ~ Poisson(3), k ~ Binomial(n, 1/3))                   == 1
E(abs(j - k) for j ~ geometric(-1), k ~ geometric(-1))          == 1/sinh(1)
E((w - z)^2 for k ~ Binomial(4, 1/2), w ~ Normal(k, 1), z ~ Bernoulli(1/2)) == 9/2
E(w^2 for s ~ iid(Bernoulli(1/2), 8), w ~ Normal(sum(s), 1))    == 19
E(w*E(w + z for z ~ Bernoulli(1/pi)) for w ~ Normal(0, 1))      == 1
E(exp(x*y/2) for x ~ Normal(0, 1), y ~ Normal(0, 1))            == 2/sqrt(3)
E(norm(x)^4 for x ~ iid(Normal(0, 1), 10))                      == 120
E(norm(x) for x ~ iid(Normal(0, 2), 3))                         ~= 4*sqrt(2/pi)
E(sum(x^2)^2 for x ~ iid(Uniform(-1, 1), 12))                   == 12/5 + 132/9
E(exp(dot([1, 2, 3], x)/4) for x ~ iid(Exponential(1), 3))      == 32/3
E(exp(dot([1, 2, 4], x)/4) for x ~ iid(Exponential(1), 3))      == inf
E(norm1(x) for x ~ iid(Laplace(0, 2), 6))                       ~= 12
E(abs(sum(x)) for x ~ iid(rademacher(0), 100))                  == 100*choose(100, 50)/2^100
E(abs(dot([1, 2, 4], x)) for x ~ iid(rademacher(0), 3))         == 4
E(max(x) for x ~ iid(Discrete([1, 2, 3], [1/3, 1/3, 1/3]), 8))  == 3 - (2/3)^8 - (1/3)^8
E(x[1]*x[2] for x ~ mix(1/4, gaussian([1, 2]), gaussian([0, 3]))) == 1/2
Pr(mean(x) >= 1/2 for x ~ iid(Normal(0, 1), 16))                == normcdf(-2)
Pr(sum(x) <= 1 for x ~ iid(Poisson(1/2), 6))                    == 4*exp(-3)
Pr(sum(x) > 2 for x ~ iid(Exponential(1), 3))                   == 5*exp(-2)
Pr(sum(x) == 20 for x ~ iid(Bernoulli(1/3), 20))                == 3^-20
Pr(sum(x) == 4 for x ~ iid([1/2, 1/4, 1/4], 3))                 == 3/16
Pr(norm(x)^2 > 2 for x ~ iid(Normal(0, 1), 4))                  == 2/e
Pr(x < y for x ~ Normal(0, 3), y ~ Normal(5, 4))                == normcdf(1)
Pr(x < y for x ~ Exponential(1), y ~ Exponential(2))            ~= 1/3
Pr(any(x[i] > 1/2 for i in 1..5) for x ~ iid(Uniform(0, 1), 5)) == 31/32
Pr(x < inf for x ~ Normal(0, 1))                                == 1
Pr(0*x < 1 for x ~ Normal(0, 1))                                == 1
Pr(exp(x) > 2 for x ~ Normal(0, 1))                             ~= normcdf(-log(2))
`

func TestExpectations(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(expectations)) {
		at := max(strings.LastIndex(line, " == "), strings.LastIndex(line, " ~= "))
		text := strings.TrimSpace(line[:at])
		got, integrates := evaluate(t, text)
		want, _ := evaluate(t, line[at+4:])
		same := got.String() == want.String()
		if want.IsBounded() {
			miss := bigival.Abs(bigival.Sub(bigival.Div(got, want, 64), bigival.Point(1), 64), 64)
			same = got.Overlaps(want) && bigival.Less(miss, bigival.Point(1e-8)).Holds()
		}
		if !same {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
		if integrates && line[at+1] == '=' {
			t.Errorf("%s has no closed form", text)
		}
	}
}
