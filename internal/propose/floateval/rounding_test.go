package floateval

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

func drawEstimate(rng *rand.Rand) *estimate {
	special := []float64{0, 1, -1, 2, 5e-324, 1e-280, 1e-160, 1e160, 800, -800, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	e := new(estimate)
	for i := range Lanes {
		if e.value[i] = rng.NormFloat64() * math.Pow(10, float64(rng.IntN(5)-2)); rng.IntN(3) == 0 {
			e.value[i] = special[rng.IntN(len(special))]
		}
		e.err[i] = orUnknown([...]float64{0, 0, 0, 1e-16 * math.Abs(e.value[i]), underflow, 1e-9, 0.3, unknown}[rng.IntN(8)])
	}
	return e
}

func TestFastPathsForErrorsAgreeWithTheFormulas(t *testing.T) {
	defer func(r *column.Routines) { column.Fastest = r }(column.Fastest)
	rng := rand.New(rand.NewPCG(1, 2))
	// A square is a product in the fast path, whose terms round in another order.
	agree := func(a, b float64) bool {
		return a == b || math.IsNaN(a) && math.IsNaN(b) || isFinite(b) && math.Abs(a-b) <= 8*roundoff*b+0x1p-1070
	}
	for _, op := range []expr.Op{
		expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpMin, expr.OpMax, expr.OpXLogY, expr.OpExp, expr.OpLog, expr.OpPowInt, expr.OpLess, expr.OpLessEq,
	} {
		for range 300 {
			x, y, n := drawEstimate(rng), drawEstimate(rng), 1+rng.IntN(Lanes)
			var want estimate
			for k, routines := range column.Available {
				got := want
				got.err, column.Fastest = Column{}, routines
				switch {
				case op.IsComparison():
					got.value = Column{}
					compareColumn(op, &got, x, y, n)
				case op == expr.OpPowInt:
					powerColumn(2, &got.value, &x.value, n)
					powerErrors(2, &got, x, n)
				case op.IsUnary():
					unaryColumn(op, &got.value, &x.value, n)
					unaryErrors(op, &got, x, n)
				default:
					binaryColumn(op, &got.value, &x.value, &y.value, n)
					binaryErrors(op, &got, x, y, n)
				}
				if k == 0 {
					want = got
				}
				for i := range n {
					if !agree(got.err[i], want.err[i]) || op.IsComparison() && !agree(got.value[i], want.value[i]) {
						t.Fatalf("routines %d, operation %d on %v ± %v and %v ± %v: got %v ± %v, want %v ± %v",
							k, op, x.value[i], x.err[i], y.value[i], y.err[i], got.value[i], got.err[i], want.value[i], want.err[i])
					}
				}
			}
		}
	}
}
