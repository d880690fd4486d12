package plain

import (
	"fmt"
	"math"
	"math/big"
)

// num is an extended real, a rational if it can be, and else somewhere between two floats.
// A condition is the num 1 or 0. Two uses of one *num are one number, however wide it is.
type num struct {
	rat    *big.Rat
	lo, hi *big.Float // of a rational, set when they are first needed
	// jagged says that the value may have a kink, a jump or a spike as what it was computed from
	// moves between its own ends. Quadrature and differences trust only what is not jagged.
	jagged bool
}

const (
	precision = 128
	// A longer rational is rounded: at this length an operation takes about 10 µs.
	longestRational = 2048
	// A product of two numbers with this exponent still fits a big.Float.
	largestExponent = 1 << 29
)

var (
	undefined = &num{} // it has no value
	unknown   = &num{} // we cannot tell, not even whether it has a value
	posInf    = &num{lo: big.NewFloat(math.Inf(1)), hi: big.NewFloat(math.Inf(1))}
	negInf    = &num{lo: big.NewFloat(math.Inf(-1)), hi: big.NewFloat(math.Inf(-1))}

	zero, one, two, half = shared(0, 1), shared(1, 1), shared(2, 1), shared(1, 2)
	yes, no              = one, zero
)

// shared is a constant that goroutines only read.
func shared(a, b int64) *num {
	x := &num{rat: big.NewRat(a, b)}
	x.ends()
	return x
}

func down() *big.Float { return new(big.Float).SetPrec(precision).SetMode(big.ToNegativeInf) }
func up() *big.Float   { return new(big.Float).SetPrec(precision).SetMode(big.ToPositiveInf) }

func exact(r *big.Rat) *num {
	if r.Num().BitLen()+r.Denom().BitLen() > longestRational {
		return between(down().SetRat(r), up().SetRat(r), false)
	}
	return &num{rat: r}
}

func whole(n int) *num { return &num{rat: new(big.Rat).SetInt64(int64(n))} }

func twoTo(n int) *num {
	r := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(n, -n))))
	if n < 0 {
		r.Inv(r)
	}
	return &num{rat: r}
}

func between(lo, hi *big.Float, jagged bool) *num {
	if lo.IsInf() || hi.IsInf() || max(lo.MantExp(nil), hi.MantExp(nil)) > largestExponent {
		return unknown
	}
	if lo.Sign() == 0 && hi.Sign() == 0 { // so that isZero and order agree
		return zero
	}
	if lo.MantExp(nil) < -largestExponent {
		lo = new(big.Float).SetMantExp(big.NewFloat(float64(min(lo.Sign(), 0))), -largestExponent)
	}
	if hi.MantExp(nil) < -largestExponent {
		hi = new(big.Float).SetMantExp(big.NewFloat(float64(max(hi.Sign(), 0))), -largestExponent)
	}
	return &num{lo: lo, hi: hi, jagged: jagged}
}

// about is x, give or take an error.
func about(x, err float64) *num {
	if sum := x + err; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return unknown
	}
	mid := big.NewFloat(x)
	return between(plus(down(), mid, big.NewFloat(-err)), plus(up(), mid, big.NewFloat(err)), false)
}

func (x *num) ends() (lo, hi *big.Float) {
	if x.lo == nil {
		x.lo, x.hi = down().SetRat(x.rat), up().SetRat(x.rat)
	}
	return x.lo, x.hi
}

func (x *num) isInfinite() bool { return x == posInf || x == negInf }
func (x *num) isFinite() bool   { return x != undefined && x != unknown && !x.isInfinite() }
func (x *num) isZero() bool     { return x.rat != nil && x.rat.Sign() == 0 }

// integer is x, if it is a whole number of a size that can be counted to.
func (x *num) integer() (n int, ok bool) {
	if x.rat == nil || !x.rat.IsInt() || x.rat.Num().BitLen() > 30 {
		return 0, false
	}
	return int(x.rat.Num().Int64()), true
}

// floats gives the ends of a finite number, rounded outward.
func (x *num) floats() (lo, hi float64) {
	l, h := x.ends()
	lo, _ = l.Float64()
	hi, _ = h.Float64()
	return math.Nextafter(lo, math.Inf(-1)), math.Nextafter(hi, math.Inf(1))
}

// width is the distance between the ends of a finite number, and size the larger of their absolute values.
func (x *num) width() *big.Float {
	if x.rat != nil {
		return new(big.Float)
	}
	return plus(up(), x.hi, new(big.Float).Neg(x.lo))
}

func (x *num) size() *big.Float {
	lo, hi := x.ends()
	return greater(new(big.Float).Neg(lo), hi)
}

func (x *num) widerThan(w float64) bool { return x.width().Cmp(big.NewFloat(w)) > 0 }

// nearsZero reports whether x is wider than it is far from 0, where a quotient, a root or a logarithm is singular.
func (x *num) nearsZero() bool {
	return x.rat == nil && up().Mul(x.width(), two.lo).Cmp(x.size()) > 0
}

func (x *num) jaggedIf(jagged bool) *num {
	if !jagged || x.rat != nil || !x.isFinite() {
		return x
	}
	return &num{lo: x.lo, hi: x.hi, jagged: true}
}

// steady is x as a constant, which has no kink in the variable of an integral.
func steady(x *num) *num {
	if !x.jagged {
		return x
	}
	return &num{lo: x.lo, hi: x.hi}
}

func (x *num) String() string {
	switch {
	case x == undefined:
		return "undefined"
	case x == unknown:
		return "unknown"
	case x == posInf:
		return "inf"
	case x == negInf:
		return "-inf"
	case x.rat != nil:
		return x.rat.RatString()
	}
	return fmt.Sprintf("between %s and %s", decimal(x.lo), decimal(x.hi))
}

// decimal leaves a vast exponent in binary, where it is quick to print.
func decimal(x *big.Float) string {
	mantissa := new(big.Float)
	if e := x.MantExp(mantissa); max(e, -e) > longestRational {
		return fmt.Sprintf("%.20g*2^%d", mantissa, e)
	}
	return x.Text('g', 20)
}

func lesser(x, y *big.Float) *big.Float {
	if x.Cmp(y) < 0 {
		return x
	}
	return y
}

func greater(x, y *big.Float) *big.Float {
	if x.Cmp(y) > 0 {
		return x
	}
	return y
}

// plus sets z to x + y. A term far below the last place is raised first, which rounds alike and saves a vast shift.
func plus(z, x, y *big.Float) *big.Float {
	if x.MantExp(nil) < y.MantExp(nil) {
		x, y = y, x
	}
	if floor := x.MantExp(nil) - 4*precision; x.Sign() != 0 && y.MantExp(nil) < floor {
		y = new(big.Float).SetMantExp(big.NewFloat(float64(y.Sign())), floor)
	}
	return z.Add(x, y)
}
