package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// These are the plain twins of package column's routines, and do the lanes that those leave.

func unaryColumn(op expr.Op, z, x *Column, lanes column.Set) {
	f := unaries[op].value
	for i := range column.Each(lanes) {
		z[i] = f(x[i])
	}
}

func binaryColumn(op expr.Op, z, x, y *Column, lanes column.Set) {
	f := binaries[op]
	for i := range column.Each(lanes) {
		// The commonest operations are spared the call.
		switch op {
		case expr.OpAdd:
			z[i] = x[i] + y[i]
		case expr.OpMul:
			z[i] = x[i] * y[i]
		default:
			z[i] = f(x[i], y[i])
		}
	}
}

func powerColumn(k int, z, x *Column, lanes column.Set) {
	for i := range column.Each(lanes) {
		z[i] = floatPowInt(x[i], k)
	}
}

func compareColumn(op expr.Op, z, x, y *estimate, lanes column.Set) {
	for i := range column.Each(lanes) {
		a, b, err := x.value[i], y.value[i], x.err[i]+y.err[i]
		switch {
		case math.IsNaN(a) || math.IsNaN(b):
			z.value[i], z.err[i] = math.NaN(), nanError(a, x.err[i], b, y.err[i])
			continue
		case a < b && op != expr.OpEqual, a == b && op != expr.OpLess:
			z.value[i] = 1
		default:
			z.value[i] = 0
		}
		z.err[i] = 0
		if err > 0 && x != y && !(math.Abs(a-b) > Doubt*err) {
			z.err[i] = 1
		}
	}
}

func negateColumn(z, x *estimate, lanes column.Set) {
	for i := range column.Each(lanes) {
		z.value[i], z.err[i] = 1-x.value[i], x.err[i]
	}
}

// connect is "x or y", or else "x and y".
func connect(or bool, x, xErr, y, yErr float64) (value, err float64) {
	if math.IsNaN(x) || (x == 1) == or {
		if xErr == 1 && y == x {
			return x, yErr
		}
		return x, xErr
	}
	if yErr == 0 && !math.IsNaN(y) && (y == 1) == or {
		return y, 0
	}
	return y, max(xErr, yErr)
}

func chooseColumn(z, cond, then, otherwise *estimate, lanes column.Set) {
	for i := range column.Each(lanes) {
		taken, other := then, otherwise
		switch cond.value[i] {
		case 0:
			taken, other = otherwise, then
		case 1:
		default:
			taken = cond
		}
		z.value[i], z.err[i] = taken.value[i], taken.err[i]
		if cond.err[i] != 0 {
			z.err[i] = orUnknown(z.err[i] + math.Abs(taken.value[i]-other.value[i]))
		}
	}
}
