package prove

import (
	"context"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func TestLimits(t *testing.T) {
	const none = "12345"
	for _, test := range []struct{ f, end, want string }{
		{"x*log(x)", "0", "0"},
		{"x^x", "0", "1"},
		{"(1 + a*x)^(1/x)", "0", "exp(a)"},
		{"(x^a - 1)/a", "0", "-1/a"},
		{"(tan(x) - sin(x))/x^3", "0", "1/2"},
		{"(exp(x) - 1 - x)/x^2", "0", "1/2"},
		{"log(x)/(x - 1)", "1", "1"},
		{"x*gamma(x) + lgamma(x) + log(x)", "0", "1"},
		{"(asin(1 - x) - pi/2)/sqrt(x)", "0", "-sqrt(2)"},
		{"1/x + log(x)", "0", "inf"},
		{"sin(1/x)", "0", none},
		{"x^(a - 3/2)", "0", none},
		{"x^9*exp(-sqrt(x))", "inf", "0"},
		{"softplus(x) - x + tanh(a*x)", "inf", "1"},
		{"x*(atan(x) - pi/2)", "inf", "-1"},
		{"sqrt(x^2 + a*x) - x", "inf", "a/2"},
		{"x^2*(x*exp(x^2)*erfc(x)*sqrt(pi) - 1)", "inf", "-1/2"},
		{"x*(lgamma(x + 1) - (x + 1/2)*log(x) + x - log(2*pi)/2)", "inf", "1/12"},
		{"x*(digamma(x) - log(x))", "inf", "-1/2"},
		{"log(x) - x^(a/9)", "inf", "-inf"},
		{"(x + sin(x))/x", "inf", "1"},
		{"cos(x)", "inf", none},
	} {
		p := oneProblem(t, "for x in (0, inf); for a in [1, 2]; show "+test.f+" <= x; show "+test.end+" <= "+test.want)
		g, k := p.Graph, kernel.New(context.Background(), p.Graph)
		f, end, want := p.Steps[2].Sides[0], p.Steps[3].Sides[0], p.Steps[3].Sides[1]
		err := k.Within(maxBudget, func() {
			others := k.Goals(p)[2].Without(g.Var(0))
			switch got := k.Limit(others, f, g.Var(0), end, test.end != "inf"); {
			case (got == expr.None) != (test.want == none):
				t.Errorf("%s at %s: the limit is known: %v", test.f, test.end, got != expr.None)
			case got != expr.None && got != want && !others.Ring().IsZero(g.Sub(got, want)):
				t.Errorf("%s at %s: got %s, want %s", test.f, test.end, g.Format(got), test.want)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
}
