package bigival

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Neg returns -x exactly.
func Neg(x Interval, _ uint) Interval { return x.neg() }

// Abs returns |x| exactly.
func Abs(x Interval, _ uint) Interval { return x.abs() }

// Near encloses x and a neighbourhood of each of its reals.
func Near(x Interval, prec uint) Interval {
	radius := powerOfTwo(-1000 - int(prec))
	return Add(x, Interval{logic.Between(logic.Ends.Neg(radius), radius, true, true)}, prec)
}

// Sign encloses the sign of x.
func Sign(x Interval, _ uint) Interval { return Interval{logic.Sign(x.s)} }

// Floor encloses the greatest integer that is at most x.
func Floor(x Interval, prec uint) Interval { return Interval{at(prec).Floor(x.s)} }

// Add encloses x + y.
func Add(x, y Interval, prec uint) Interval { return Interval{at(prec).Add(x.s, y.s)} }

// Sub encloses x - y.
func Sub(x, y Interval, prec uint) Interval {
	if !x.IsBounded() || !y.IsBounded() {
		return Interval{at(prec).Sub(x.s, y.s)}
	}
	// This spares the copies that negating y would make.
	lo, loMoved := precision(prec).sub(x.s.Lo, y.s.Hi, false)
	hi, hiMoved := precision(prec).sub(x.s.Hi, y.s.Lo, true)
	open := realset.LoOpen.If(loMoved || y.HiOpen()) | realset.HiOpen.If(hiMoved || y.LoOpen())
	return Interval{set{Lo: lo, Hi: hi, Flags: x.s.Flags | open}}
}

// Mul encloses x * y.
func Mul(x, y Interval, prec uint) Interval { return Interval{at(prec).Mul(x.s, y.s)} }

// Div encloses x / y.
func Div(x, y Interval, prec uint) Interval { return Interval{at(prec).Div(x.s, y.s)} }

// Min encloses the lesser of x and y.
func Min(x, y Interval, _ uint) Interval { return Interval{logic.Min(x.s, y.s)} }

// Max encloses the greater of x and y.
func Max(x, y Interval, _ uint) Interval { return Interval{logic.Max(x.s, y.s)} }

// guard is the number of extra bits that a short formula is evaluated with.
const guard = 24

var unit, half, two = integer(1), Point(0.5), integer(2)

// exactly wraps a finite number that will not be changed.
func exactly(v *number) Interval { return Interval{realset.Exactly(v)} }

func integer(n int) Interval { return exactly(dyadic.OfInt(int64(n))) }

func fromInt(n *big.Int) Interval { return exactly(dyadic.Scaled(n, 0)) }

func (x Interval) neg() Interval { return Interval{logic.Neg(x.s)} }
func (x Interval) abs() Interval { return Interval{logic.Abs(x.s)} }

func (x Interval) with(f realset.Flags) Interval { return Interval{x.s.With(f)} }

// withSignOf returns x, negated if v is negative.
func (x Interval) withSignOf(v *number) Interval {
	if v.Sign() < 0 {
		return x.neg()
	}
	return x
}

// size returns an e with |x| < 2^e, for x with a real part.
func (x Interval) size() int {
	e := -2 * maxExponent
	for _, v := range [...]*number{x.s.Lo, x.s.Hi} {
		if v.IsInf() {
			return 2 * maxExponent
		}
		if v.Sign() != 0 {
			e = max(e, v.Exponent())
		}
	}
	return e
}

// width returns an upper bound on the width of a bounded x, good to a few digits.
func (x Interval) width() *number {
	w, _ := precision(62).sub(x.s.Hi, x.s.Lo, true)
	return w
}

// isAccurate reports whether x is bounded, with a relative width below about 2^-bits.
func (x Interval) isAccurate(bits uint) bool {
	if !x.IsBounded() {
		return false
	}
	w := x.width()
	return w.Sign() == 0 || !w.IsInf() && w.Exponent() <= x.size()-int(bits)
}

// approx returns a float64 near v, to choose a method by.
func approx(v *number) float64 {
	f, _ := v.Big().Float64()
	return f
}

// monotone encloses a function from its shape and from a kernel that works at any precision.
func monotone(x Interval, shape *realset.Shape, kernel func(*number, uint) Interval, prec uint) Interval {
	return Interval{at(prec).Monotone(x.s, shape, func(v *number) set { return kernel(v, prec).Round(prec).s })}
}

// isTiny reports whether v is so small that v^2 is far below the last bit of v.
func isTiny(v *number, prec uint) bool { return v.Sign() != 0 && v.Exponent() < -int(prec)-8 }

// nudged encloses a number strictly between v and v + dir*|v|*2^-(prec+4).
func nudged(v *number, dir int, prec uint) Interval {
	step := logic.Between(zero, powerOfTwo(-int(prec)-4), true, true)
	if dir*v.Sign() < 0 {
		step = logic.Neg(step)
	}
	return Mul(exactly(v), Add(unit, Interval{step}, prec+8), prec)
}

// bitsBelowOne returns the number of zeros that v has after the binary point, before its first bit.
func bitsBelowOne(v *number) uint { return uint(max(0, -v.Exponent())) }

// refined evaluates f at rising precision until cancellation has left it prec good bits. It gives
// up, with a valid but wider result, once it has tried more than the bits of v can explain.
func refined(v *number, prec uint, f func(w uint) Interval) Interval {
	for extra := uint(guard + 16); ; extra *= 2 {
		if z := f(prec + extra); z.isAccurate(prec+2) || !z.IsBounded() || extra > v.MinPrec()+64 {
			return z.Round(prec)
		}
	}
}

// within returns the reals of x from lo to hi, without the ends that the flags name.
func (x Interval) within(lo, hi float64, open realset.Flags) Interval {
	return Interval{logic.Within(x.s, lo, hi, open)}
}

func (x Interval) above(v float64) Interval { return Interval{logic.Above(x.s, v)} }
func (x Interval) below(v float64) Interval { return Interval{logic.Below(x.s, v)} }

// possibly reports whether a comparison may hold.
func possibly(t outcome.Truth) bool { return t&outcome.CanHold != 0 }
