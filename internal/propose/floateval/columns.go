package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// The cases of these functions are fast paths for the entries of the tables.

func unaryColumn(op expr.Op, z, x *Column, n int) {
	switch op {
	case expr.OpExp:
		column.Exp(z, x, n)
	case expr.OpLog:
		column.Log(z, x, n)
	case expr.OpNeg:
		for i := range z[:n] {
			z[i] = -x[i]
		}
	case expr.OpAbs:
		for i := range z[:n] {
			z[i] = math.Abs(x[i])
		}
	default:
		f := unaries[op].value
		for i := range z[:n] {
			z[i] = f(x[i])
		}
	}
}

func binaryColumn(op expr.Op, z, x, y *Column, n int) {
	switch op {
	case expr.OpAdd:
		column.Add(z, x, y, n)
	case expr.OpSub:
		column.Sub(z, x, y, n)
	case expr.OpMul:
		column.Mul(z, x, y, n)
	case expr.OpDiv:
		column.Div(z, x, y, n)
	case expr.OpXLogY:
		column.Log(z, y, n)
		for i := range z[:n] {
			if z[i] *= x[i]; x[i] == 0 {
				z[i] = 0
			}
		}
	default:
		f := binaries[op]
		for i := range z[:n] {
			z[i] = f(x[i], y[i])
		}
	}
}

func powerColumn(k int, z, x *Column, n int) {
	if k == 2 {
		column.Mul(z, x, x, n)
		return
	}
	for i := range z[:n] {
		z[i] = floatPowInt(x[i], k)
	}
}

func compareColumn(op expr.Op, z, x, y *estimate, n int) {
	for i := range n {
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

func negateColumn(z, x *estimate, n int) {
	for i := range n {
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

func chooseColumn(z, cond, then, otherwise *estimate, n int) {
	for i := range n {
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
