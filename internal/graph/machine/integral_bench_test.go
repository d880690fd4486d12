package machine_test

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// BenchmarkFolds times one value of each formula at a = 1/2: proposed, and then enclosed.
func BenchmarkFolds(b *testing.B) {
	for _, c := range [][2]string{
		{"smooth", "integral(exp(a*x) for x in [0, 1])"},
		{"normal", "E(tanh(x) for x ~ Normal(a, 1))"},
		{"clipped", "E(max(0, min(x, 1)) for x ~ Normal(a, 1/3))"},
		{"mixture", "entropy(mix(1/4, Normal(a, 1/3), mix(1/2, Normal(1, 1/3), Normal(0, 1/3))))"},
		{"series", "E(sqrt(k) for k ~ Poisson(a))"},
	} {
		file, err := instance.Load("bench", []byte("def f(a) = "+c[1]), nil)
		if err != nil {
			b.Fatal(err)
		}
		g, n, _, err := file.Func("f")
		if err != nil {
			b.Fatal(err)
		}
		b.Run(c[0]+"/float", func(b *testing.B) {
			f := floateval.Estimates(machine.Compile(g, n))
			f.Input(0)[0] = 0.5
			for b.Loop() {
				f.Run(1)
			}
			b.ReportMetric(float64(f.Work)/float64(b.N), "work/op")
		})
		fixed := machine.Compile(g, g.Substitute(n, map[expr.Node]expr.Node{g.Var(0): g.Frac(1, 2)}))
		for name, prec := range map[string]uint{"/64": 64, "/256": 256} {
			b.Run(c[0]+name, func(b *testing.B) {
				for b.Loop() {
					fixed.Big(prec).Run(nil)
				}
			})
		}
	}
}
