package floateval_test

import (
	"math"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Each formula overflows or underflows on the way to an ordinary value.
func TestRescuedEstimatesMeetEnclosures(t *testing.T) {
	for formula, x := range map[string]float64{
		"logsumexp([x, x + 1, -x]) - log(cosh(x)) + softmax([x, x + 2])[1]":                5000,
		"log(softplus(-x)) + log(expm1(x)) - xlogy(2, sqrt(exp(-x))) + log1p(exp(x))":      3000,
		"log(normcdf(-x)) + log(choose(20*x, 7*x)/gamma(3*x)) + log(0.001^x*exp(x)^9)":     200,
		"if(exp(x) < exp(x + 1), max(exp(x), 3*exp(x - 1)), 0)/sinh(-x)":                   2000,
		"renyi(x, mix(0.01, Normal(1, 1), Normal(0, 1)), Normal(0, 1))":                    200.5,
		"renyi(x, mix(0.001, Normal(1, 4), Normal(0, 4)), Normal(0, 4))":                   222.5,
		"log(sum(choose(x, k)*0.99^(x - k)*0.01^k*exp((k^2 - k)/2) for k in 0..floor(x)))": 256,
	} {
		file, err := instance.Load("test", []byte("def f(x) = "+formula), nil)
		if err != nil {
			t.Fatal(err)
		}
		g, n, _, err := file.Func("f")
		if err != nil {
			t.Fatal(err)
		}
		program := machine.Compile(g, n)
		floats, exact := floateval.Estimates(program), program.Big(64)
		floats.Input(0)[0] = x
		floateval.NewRescuer(floats).Run(1)
		exact.Run([]bigival.Interval{bigival.Point(x)})
		got, reach := floats.Value(0)[0], floateval.Doubt*floats.Error(0)[0]
		if !(reach < 1e-6*math.Abs(got)) || !exact.Value(0).Overlaps(bigival.Hull(bigival.Point(got-reach), bigival.Point(got+reach))) {
			t.Errorf("%s at %v is %v ± %v, want %v", formula, x, got, reach, exact.Value(0))
		}
	}
}
