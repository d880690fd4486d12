package general

import (
	"fmt"
	"testing"
)

// descent is the exact rate of n gradient steps, of Drori and Teboulle, with its denominator moved by some slack.
func descent(n int, slack string) string {
	return fmt.Sprintf(`claim descent
  for d in 1..inf, f in functions(d), L in (0, inf)
  assume convex(f), smooth(f, L)
  for best in minimizers(f), start in vector(d)
  seq x[0] = start
  seq x[t + 1] = x[t] - grad(f, x[t])/L
  show f(x[%d]) - f(best) <= L*norm(start - best)^2/(4*%[1]d + 2 + %s)`, n, slack)
}

func BenchmarkGradientSteps(b *testing.B) {
	for _, n := range []int{1, 3, 10, 20} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			claim := load(b, descent(n, "0"))[0].Typed()
			for b.Loop() {
				out := Prove(b.Context(), claim, Options{})
				if out.Plan == nil {
					b.Fatal(out.Left)
				}
				b.ReportMetric(float64(out.Work), "work")
			}
		})
	}
}
