package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// logNumber is sign·exp(log), and err is the error of log. With the sign 0 it is some number no larger than exp(log).
type logNumber struct{ sign, log, err float64 }

// vastLog is the size of logarithm past which a float is near enough to overflow or underflow to lose digits.
const vastLog = 600

var noLogNumber = logNumber{log: math.NaN()}

func logNumberOf(value, err float64) logNumber {
	if value == 0 || !isSure(value, err) {
		return logNumber{0, floatLog(math.Abs(value) + Doubt*err), 1}
	}
	return logNumber{floatSign(value), floatLog(math.Abs(value)), err / math.Abs(value)}.rounded()
}

func (x logNumber) rounded() logNumber {
	x.err += roundoff * (1 + min(math.Abs(x.log), math.MaxFloat64))
	return x
}

func (x logNumber) isVast() bool { return math.Abs(x.log) > vastLog && isFinite(x.log+x.err) }

// over is x/exp(shift) as a float.
func (x logNumber) over(shift float64) (value, err float64) {
	size := math.Exp(x.log - shift)
	if err = size * math.Expm1(x.err); x.err > 1 {
		err = math.Exp(x.log - shift + x.err)
	}
	if x.sign == 0 {
		size = 0
	}
	return x.sign * size, orUnknown(err + underflow)
}

func (x logNumber) signed(sign float64) logNumber { return logNumber{sign, x.log, x.err} }

func (x logNumber) times(y logNumber) logNumber {
	return logNumber{x.sign * y.sign, x.log + y.log, x.err + y.err}.rounded()
}

func (x logNumber) plus(y logNumber) logNumber {
	if x.log < y.log {
		x, y = y, x
	}
	share := math.Exp(y.log - x.log)
	switch doubt := Doubt * (x.err + y.err); {
	case math.IsInf(y.log, -1), math.IsInf(x.log, 1) && x.sign != 0 && isFinite(y.log):
		return x
	case math.IsNaN(share):
		return noLogNumber
	case x.sign == 0, x.sign != y.sign && x.log-y.log <= doubt:
		return logNumber{0, x.log + math.Log(min(doubt, 2)), 1}
	}
	sum := 1 + x.sign*y.sign*share
	return logNumber{x.sign, x.log + math.Log(sum), (x.err + y.err*share) / sum}.rounded()
}

func (x logNumber) raised(power, err float64) logNumber {
	if x.sign == 0 && power <= 0 || x.sign < 0 && (err != 0 || power != math.Floor(power)) {
		return noLogNumber
	}
	return logNumber{math.Pow(x.sign, power), power * x.log, math.Abs(power)*x.err + err*math.Abs(x.log)}.rounded()
}

func (x logNumber) logarithm() logNumber {
	if x.sign <= 0 {
		return noLogNumber
	}
	return logNumberOf(x.log, x.err)
}

// operand is an argument, both as a float, which may have left its range, and by its logarithm.
type operand struct {
	logNumber
	value, valueErr float64
}

// byLogarithms applies an operation whose first and last arguments are x and y, where one of them or the result is vast.
func byLogarithms(op expr.Op, aux int, x, y operand) logNumber {
	a, one := x.value, logNumber{sign: 1}
	exp := func(log, err float64) logNumber { return logNumber{1, log, err}.rounded() }
	switch op {
	case expr.OpAdd:
		return x.plus(y.logNumber)
	case expr.OpSub:
		return x.plus(y.signed(-y.sign))
	case expr.OpMul:
		return x.times(y.logNumber)
	case expr.OpDiv:
		return x.times(y.raised(-1, 0))
	case expr.OpNeg:
		return x.signed(-x.sign)
	case expr.OpAbs:
		return x.signed(math.Abs(x.sign))
	case expr.OpMin, expr.OpMax:
		if gap := x.plus(y.signed(-y.sign)); math.IsNaN(gap.log) {
			return gap
		} else if (gap.sign > 0) == (op == expr.OpMax) {
			return x.logNumber
		}
		return y.logNumber
	case expr.OpSqrt:
		return x.raised(0.5, 0)
	case expr.OpPowInt:
		return x.raised(float64(aux), 0)
	case expr.OpPow:
		return x.raised(y.value, y.valueErr)
	case expr.OpExp:
		return exp(a, x.valueErr)
	case expr.OpLog:
		return x.logarithm()
	case expr.OpXLogX, expr.OpXLogY:
		return x.times(y.logarithm())
	}
	switch tiny := x.log < -vastLog; {
	case tiny && (op == expr.OpLog1p || op == expr.OpExpm1 || op == expr.OpSin || op == expr.OpSinh || op == expr.OpTanh):
		return x.logNumber
	case tiny:
	case op == expr.OpLog1p:
		return x.plus(one).logarithm()
	case op == expr.OpExpm1 && a > 0, op == expr.OpSoftplus && a < 0:
		return exp(a, x.valueErr)
	case op == expr.OpCosh, op == expr.OpSinh:
		return exp(math.Abs(a)-math.Ln2, x.valueErr).signed(pick(op == expr.OpSinh, x.sign, 1))
	case op == expr.OpErfc && a > 0:
		// The next term of the asymptotic series is the error.
		w := 1 / (2 * a * a)
		return exp(math.Log((1-w+3*w*w)/(a*math.SqrtPi))-a*a, 2*a*x.valueErr+15*w*w*w)
	case op == expr.OpGamma && a > 0, op == expr.OpChoose && 0 < y.value && y.value < a:
		log := floatLgamma(a)
		err := libraryError*log + (x.valueErr+y.valueErr)*x.log
		if op == expr.OpChoose {
			log = floatLgamma(a+1) - floatLgamma(y.value+1) - floatLgamma(a-y.value+1)
		}
		return exp(log, err)
	}
	return noLogNumber
}
