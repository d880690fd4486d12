package bounds

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

func TestDefsAgreeWithTheirTwins(t *testing.T) {
	file, err := load(filepath.Join(resolve.BuiltIn, "bounds.claim"))
	check(t, err)
	for name, twin := range twins {
		def, err := formula.Of(file).Func(name)
		check(t, err)
		r, args := montecarlo.Stream(1, name), make([]float64, def.Arity())
		for range 500 {
			for i := range args {
				args[i] = math.Exp(2 * r.NormFloat64())
			}
			if got, want := def.Eval(args...), twin(args...); !(math.Abs(got-want) <= 1e-10*math.Abs(want)) {
				t.Fatalf("%s%g = %g, want %g", name, args, got, want)
			}
		}
	}
}

func twinUnconditional(c2, n, b, alpha, discrepancy, swap float64) float64 {
	x := c2 * swap / (b * b * alpha * alpha)
	share := 1 / b
	if b < n {
		share = min(share, (1+x)*math.Exp(x)/(n-b))
	}
	return share * c2 * discrepancy / (2 * n * alpha * alpha)
}

// twins are the defs of bounds.claim in plain Go.
var twins = map[string]func(...float64) float64{
	"half_batch_ratio":              func(x ...float64) float64 { return x[0] / 2 / x[1] },
	"full_batch_ratio":              func(x ...float64) float64 { return x[1] / x[0] },
	"single_batch_ratio":            func(x ...float64) float64 { return 1 / x[0] },
	"theorem2_term":                 func(x ...float64) float64 { return x[0] / x[1] / x[1] },
	"theorem2_bounded_loss":         func(x ...float64) float64 { return 2 * x[0] * math.Sqrt(5*x[1]*x[3]) / x[2] },
	"theorem2_ratio":                func(x ...float64) float64 { return x[1] * x[1] / (8 * x[0] * x[2] * x[2]) },
	"pinsker_bound":                 func(x ...float64) float64 { return x[0] * math.Sqrt(x[1]/2) },
	"fallback_term":                 func(x ...float64) float64 { return x[0] * x[4] / (2 * x[1] * x[2] * x[3] * x[3]) },
	"unconditional_term":            func(x ...float64) float64 { return twinUnconditional(x[0], x[1], x[2], x[3], x[4], x[5]) },
	"unconditional_term_from_delta": func(x ...float64) float64 { return twinUnconditional(x[0], x[1], x[2], x[3], x[4], x[5]*x[5]) },
	"li_term":                       func(x ...float64) float64 { return x[0] / x[1] / x[1] },
	"li_full_bound":                 func(x ...float64) float64 { return 2 * x[0] / x[1] * math.Sqrt(x[2]) },
	"li_bound":                      func(x ...float64) float64 { return 8.12 * x[0] / x[1] * math.Sqrt(x[2]/2) },
	"li_ratio":                      func(x ...float64) float64 { return x[0] * x[0] / (200 * x[1] * x[1]) },
	"negrea_term":                   func(x ...float64) float64 { return x[0] / x[1] / x[1] },
	"negrea_bound":                  func(x ...float64) float64 { return x[0] / 2 * math.Sqrt(x[3]/x[1]/x[2]) },
	"haghifam_term":                 func(x ...float64) float64 { return x[0] * x[0] * x[1] / x[2] / x[2] },
	"haghifam_blind_term":           func(x ...float64) float64 { return x[0] / 4 / x[1] / x[1] },
	"haghifam_bound":                func(x ...float64) float64 { return x[0] / x[1] * math.Sqrt(x[2]) },
	"rodriguez_bound":               func(x ...float64) float64 { return x[0] * math.Sqrt(x[3]/x[1]/x[2]) },
	"inverse_noise_term":            func(x ...float64) float64 { return 1 / x[0] / x[0] },
	"mou_bound":                     func(x ...float64) float64 { return 2 * math.Sqrt2 * x[2] * x[0] / x[1] * math.Sqrt(x[3]) },
	"mou_ratio":                     func(x ...float64) float64 { return math.Ln2 * x[0] * x[0] / (2 * x[1] * x[1]) },
	"pensia_term":                   func(x ...float64) float64 { return x[0] / 2 * math.Log1p(x[1]*x[1]/(x[0]*x[2]*x[2])) },
	"pensia_bound":                  func(x ...float64) float64 { return x[0] * math.Sqrt(x[2]/2/x[1]) },
	"pensia_limit_bound":            func(x ...float64) float64 { return x[0] * x[2] / 2 * math.Sqrt(x[3]/x[1]) },
	"mean_weight_step":              func(x ...float64) float64 { return (1-2*x[1])*x[0] + 2*x[1]/x[2] },
	"mean_noise_step":               func(x ...float64) float64 { return (1-2*x[1])*(1-2*x[1])*x[0] + x[1]*x[1]*x[2]*x[2] },
	"mean_bound":                    func(x ...float64) float64 { return x[0] / 2 * math.Sqrt(math.Log1p(x[1]*x[1]*x[3]/x[2])) },
}
