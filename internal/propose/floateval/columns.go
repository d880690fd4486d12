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
		column.Fastest.Exp(z, x, n)
	case expr.OpLog:
		column.Fastest.Log(z, x, n)
	case expr.OpNeg:
		for i := range z[:n] {
			z[i] = -x[i]
		}
	case expr.OpAbs:
		column.Fastest.Abs(z, x, n)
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
		column.Fastest.Add(z, x, y, n)
	case expr.OpSub:
		column.Fastest.Sub(z, x, y, n)
	case expr.OpMul:
		column.Fastest.Mul(z, x, y, n)
	case expr.OpDiv:
		column.Fastest.Div(z, x, y, n)
	case expr.OpMin:
		column.Fastest.Min(z, x, y, n)
	case expr.OpMax:
		column.Fastest.Max(z, x, y, n)
	case expr.OpXLogY:
		column.Fastest.Log(z, y, n)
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
		column.Fastest.Mul(z, x, x, n)
		return
	}
	for i := range z[:n] {
		z[i] = floatPowInt(x[i], k)
	}
}

// quickErrors runs an operation's fast path for errors, and gives the lanes that it leaves.
func quickErrors(op expr.Op, z, x, y *estimate, n int) column.Set {
	r, quick := column.Fastest, column.Estimator(column.LeaveAll)
	switch op {
	case expr.OpAdd:
		quick = r.SumError
	case expr.OpSub:
		quick = r.DifferenceError
	case expr.OpMul:
		quick = r.ProductError
	case expr.OpDiv:
		quick = r.QuotientError
	case expr.OpMin, expr.OpMax:
		quick = r.ExtremeError
	case expr.OpXLogY:
		quick = r.XLogYError
	case expr.OpExp:
		quick = r.ExpError
	case expr.OpLog:
		quick = r.LogError
	case expr.OpLess:
		quick = r.Less
	case expr.OpLessEq:
		quick = r.LessEq
	}
	return quick(&z.value, &z.err, &x.value, &x.err, &y.value, &y.err, n) & column.First(n)
}

func compareColumn(op expr.Op, z, x, y *estimate, n int) {
	lanes := column.First(n)
	if x != y {
		lanes = quickErrors(op, z, x, y, n)
	}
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
