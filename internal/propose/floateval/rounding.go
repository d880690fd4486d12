package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

const (
	// Doubt is how many estimated errors apart two floats must be before we believe their order.
	Doubt = 4

	roundoff = 0x1p-53
	// libraryError allows a special function to lose nine bits.
	libraryError = 0x1p-44
	// underflow stands for what a result loses near 0. It is a normal number, as
	// arithmetic on subnormals is slow.
	underflow = 0x1p-1000
)

var unknown = math.Inf(1)

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func orUnknown(err float64) float64 {
	if math.IsNaN(err) {
		return unknown
	}
	return err
}

func relativeError(x, err float64) float64 {
	if err == 0 {
		return 0
	}
	return orUnknown(err / math.Abs(x))
}

// nanError is the error of a NaN that came from an argument: 0 if one is surely undefined.
func nanError(x, xErr, y, yErr float64) float64 {
	if math.IsNaN(x) && xErr == 0 || math.IsNaN(y) && yErr == 0 {
		return 0
	}
	return unknown
}

// isSure reports whether x is exact, or finite and of a certain sign.
func isSure(x, err float64) bool { return err == 0 || Doubt*err < math.Abs(x) }

func unaryErrors(op expr.Op, z, x *estimate, lanes column.Set) {
	switch op {
	case expr.OpNeg, expr.OpAbs, expr.OpNear:
		for i := range column.Each(lanes) {
			z.err[i] = x.err[i]
		}
		return
	case expr.OpSign, expr.OpFloor:
		jumpErrors(op, z, x, lanes)
		return
	}
	slope, floor := unaries[op].slope, 0.0
	if op == expr.OpLgamma || op == expr.OpSin || op == expr.OpCos {
		floor = roundoff
	}
	for i := range column.Each(lanes) {
		a, aErr, value := x.value[i], x.err[i], z.value[i]
		err := 4*roundoff*math.Abs(value) + floor + underflow
		switch {
		case !isFinite(value) || !isFinite(a):
			err = edgeError(op, value, a, aErr)
		case aErr != 0 && op == expr.OpSqrt && !isSure(a, aErr):
			err += math.Sqrt(aErr)
		case aErr != 0:
			err = orUnknown(err + math.Abs(slope(a, value))*aErr)
		case a == 0 && op != expr.OpSoftplus, a == 1 && value == 0:
			err = 0
		}
		z.err[i] = err
	}
}

// edgeError is the error of a function of one number where its argument or value is not finite.
func edgeError(op expr.Op, value, x, xErr float64) float64 {
	isLog := op == expr.OpLog || op == expr.OpLog1p
	switch {
	case isFinite(value) && (xErr != 0 || value != 0):
		return roundoff*math.Abs(value) + underflow
	case !isFinite(x):
		return xErr
	case math.IsInf(value, 0) && isLog && xErr == 0, math.IsNaN(value) && isSure(x, xErr):
		return 0
	}
	return unknown
}

func jumpErrors(op expr.Op, z, x *estimate, lanes column.Set) {
	f := unaries[op].value
	for i := range column.Each(lanes) {
		z.err[i] = 0
		if reach := Doubt * x.err[i]; reach != 0 {
			z.err[i] = orUnknown(f(x.value[i]+reach) - f(x.value[i]-reach))
		}
	}
}

func powerErrors(k int, z, x *estimate, lanes column.Set) {
	if k == 2 {
		binaryErrors(expr.OpMul, z, x, x, lanes)
		return
	}
	power := math.Abs(float64(k))
	for i := range column.Each(lanes) {
		a, aErr, value := x.value[i], x.err[i], z.value[i]
		switch {
		case !isFinite(value) || !isFinite(a):
			z.err[i] = edgeError(expr.OpPowInt, value, a, aErr)
		case aErr == 0 && (a == 0 || a == 1):
			z.err[i] = 0
		case k > 0 && !isSure(a, aErr):
			z.err[i] = floatPowInt(math.Abs(a)+aErr, k) + underflow
		default:
			z.err[i] = orUnknown(power*(roundoff+relativeError(a, aErr))*math.Abs(value) + underflow)
		}
	}
}

// sumError is the exact rounding error of sum = x + y.
func sumError(x, y, sum float64) float64 {
	part := sum - x
	return (x - (sum - part)) + (y - part)
}

// nearUnderflow is the size below which a rounding error may itself underflow.
const nearUnderflow = 0x1p-900

func productError(x, y, product float64) float64 {
	err := math.Abs(math.FMA(x, y, -product))
	if math.Abs(product) < nearUnderflow && x != 0 && y != 0 {
		return err + underflow
	}
	return err
}

func binaryErrors(op expr.Op, z, x, y *estimate, lanes column.Set) {
	switch op {
	case expr.OpAdd, expr.OpSub:
		sign := 1.0
		if op == expr.OpSub {
			sign = -1
		}
		for i := range column.Each(lanes) {
			z.err[i] = x.err[i] + y.err[i] + math.Abs(sumError(x.value[i], sign*y.value[i], z.value[i]))
		}
	case expr.OpMul:
		for i := range column.Each(lanes) {
			a, b := x.value[i], y.value[i]
			err := x.err[i]*(math.Abs(b)+y.err[i]) + y.err[i]*math.Abs(a) + productError(a, b, z.value[i])
			if err == 0 && z.value[i] == 0 && (a != 0 || x.err[i] != 0) && (b != 0 || y.err[i] != 0) {
				err = underflow
			}
			z.err[i] = err
		}
	case expr.OpDiv:
		for i := range column.Each(lanes) {
			a, b, value := x.value[i], y.value[i], z.value[i]
			err := (x.err[i] + math.Abs(value)*y.err[i] + math.Abs(math.FMA(value, b, -a))) / max(math.Abs(b)-y.err[i], 0)
			if math.Abs(value) < nearUnderflow && (a != 0 || x.err[i] != 0) {
				err += underflow
			}
			z.err[i] = err
		}
	default:
		for i := range column.Each(lanes) {
			z.err[i] = rareBinaryError(op, z.value[i], x.value[i], x.err[i], y.value[i], y.err[i])
		}
	}
	for i := range column.Each(lanes) {
		if !isFinite(z.err[i]) {
			z.err[i] = binaryEdgeError(op, z.value[i], x.value[i], x.err[i], y.value[i], y.err[i])
		}
	}
}

func rareBinaryError(op expr.Op, value, x, xErr, y, yErr float64) float64 {
	size := math.Abs(value)
	switch op {
	case expr.OpMin, expr.OpMax:
		switch {
		case !(math.Abs(x-y) > xErr+yErr):
			return max(xErr, yErr)
		case value == x:
			return xErr
		}
		return yErr
	case expr.OpXLogY:
		fromX := xErr*math.Abs(floatLog(y)) + underflow
		switch {
		case x != 0:
			return 4*roundoff*size + fromX + math.Abs(x)*relativeError(y, yErr)
		case xErr != 0:
			return fromX
		}
		return 0
	case expr.OpPow:
		if y == 0 && yErr == 0 {
			return 0
		} else if x == 0 {
			return math.Pow(xErr, y)
		}
		// The exponent of x stands in for its logarithm.
		_, bits := math.Frexp(x)
		return size*((4+math.Abs(y))*(2*roundoff+relativeError(x, xErr))+yErr*(1+math.Abs(float64(bits)))) + underflow
	}
	if value == 0 && xErr+yErr == 0 && op == expr.OpChoose {
		return 0
	}
	return size*(libraryError+16*roundoff*math.Abs(x)+xErr+yErr) + underflow
}

// binaryEdgeError is for the lanes where the first-order formula gave no finite error.
func binaryEdgeError(op expr.Op, value, x, xErr, y, yErr float64) float64 {
	sure := isSure(x, xErr) && isSure(y, yErr)
	additive := op == expr.OpAdd || op == expr.OpSub || op == expr.OpMin || op == expr.OpMax
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return nanError(x, xErr, y, yErr)
	case isFinite(value):
		// Dividing by an overflow, or the smaller of a number and an overflow.
		if op == expr.OpDiv && math.IsInf(y, 0) && isFinite(xErr) {
			return (math.Abs(x) + xErr) * min(yErr, underflow)
		}
		if additive && value == x && math.IsInf(y, 0) {
			return xErr
		}
		if additive && value == y && math.IsInf(x, 0) {
			return yErr
		}
		if sure && !(isFinite(x) && isFinite(y)) {
			return 0
		}
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		if sure || additive && isFinite(xErr+yErr) {
			return 0
		}
	case sure && (math.IsNaN(value) && op != expr.OpGammaP && op != expr.OpChoose || op == expr.OpXLogY && y == 0):
		return 0
	}
	return unknown
}

func pick(first bool, x, y float64) float64 {
	if first {
		return x
	}
	return y
}
