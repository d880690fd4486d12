// Package bigival encloses real functions at any precision.
//
// An Interval is a set of possible outcomes, and f(X) holds f(x) for every x in X. The argument
// prec is the number of bits to which a result's ends are rounded. See docs/numerics.md.
package bigival

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Interval is a range of reals, perhaps empty, and any of +inf, -inf and undefined.
// It is immutable. The zero value is Empty.
type Interval struct{ s set }

type (
	number  = dyadic.Float
	set     = realset.Set[*number]
	algebra = realset.Algebra[*number, precision]
)

func at(prec uint) algebra { return algebra{Ends: precision(prec)} }

// logic serves the operations that need no particular precision.
var logic = at(64)

// New returns the reals from lo to hi. An infinite end means unbounded.
func New(lo, hi *big.Float) Interval { return NewOpen(lo, hi, false, false) }

// NewOpen is New with a choice of ends to exclude.
func NewOpen(lo, hi *big.Float, loOpen, hiOpen bool) Interval {
	return span(dyadic.FromBig(lo), dyadic.FromBig(hi), loOpen, hiOpen)
}

// span is NewOpen on our own numbers. Rounding to their own precision only brings their exponents into range.
func span(lo, hi *number, loOpen, hiOpen bool) Interval {
	x := logic.Between(lo, hi, loOpen, hiOpen)
	return Interval{x}.Round(max(lo.Prec(), hi.Prec()))
}

// Exact returns exactly v. An infinite v gives the value +inf or -inf.
func Exact(v *big.Float) Interval { return value(dyadic.FromBig(v)) }

func value(v *number) Interval {
	switch {
	case !v.IsInf():
		return span(v, v, false, false)
	case v.Sign() > 0:
		return PosInf()
	}
	return NegInf()
}

// Rat encloses r.
func Rat(r *big.Rat, prec uint) Interval {
	return Div(fromInt(r.Num()), fromInt(r.Denom()), prec)
}

// Reals returns all finite numbers.
func Reals() Interval { return Interval{logic.Between(minusInf, plusInf, true, true)} }

// Round moves the ends of x outward to prec bits.
func (x Interval) Round(prec uint) Interval {
	if !x.HasReal() {
		return x
	}
	lo, loMoved := precision(prec).round(x.s.Lo, false)
	hi, hiMoved := precision(prec).round(x.s.Hi, true)
	return Interval{set{Lo: lo, Hi: hi, Flags: x.s.Flags | realset.LoOpen.If(loMoved) | realset.HiOpen.If(hiMoved)}}
}

// Lo returns a copy of the lower end of the real part, or +Inf if there is no real part.
func (x Interval) Lo() *big.Float {
	if !x.HasReal() {
		return plusInf.Big()
	}
	return x.s.Lo.Big()
}

// Hi returns a copy of the upper end of the real part, or -Inf if there is no real part.
func (x Interval) Hi() *big.Float {
	if !x.HasReal() {
		return minusInf.Big()
	}
	return x.s.Hi.Big()
}

// Mid returns a finite number in the closure of the real part: the middle if the part is bounded,
// and otherwise its finite end or 0. With no real part it returns the infinity that x is, or 0.
func (x Interval) Mid() *big.Float { return x.mid().Big() }

func (x Interval) mid() *number {
	lo, hi := x.s.Lo, x.s.Hi
	switch {
	case !x.HasReal() && x.CanBePosInf() && !x.CanBeNegInf():
		return plusInf
	case !x.HasReal() && x.CanBeNegInf() && !x.CanBePosInf():
		return minusInf
	case !x.HasReal() || lo.IsInf() && hi.IsInf():
		return zero
	case lo.IsInf():
		return hi
	case hi.IsInf() || lo.Cmp(hi) == 0:
		return lo
	}
	p := precision(max(lo.Prec(), hi.Prec()) + 2)
	sum, _ := p.Add(lo, hi, false)
	mid, _ := p.Mul(sum, half.s.Lo, false)
	if mid.Cmp(lo) < 0 || mid.Cmp(hi) > 0 { // the sum left the range of exponents
		mid = lo
	}
	return mid
}

func (x Interval) String() string {
	return x.s.Format(func() (lo, hi string) { return x.Text(20) })
}

// PosInf returns the value +inf.
func PosInf() Interval { return Interval{set{Flags: realset.PosInf}} }

// NegInf returns the value -inf.
func NegInf() Interval { return Interval{set{Flags: realset.NegInf}} }

// Undefined returns the outcome of an operation outside its domain.
func Undefined() Interval { return Interval{set{Flags: realset.Undefined}} }

// Empty returns the set with no outcome.
func Empty() Interval { return Interval{} }

// Point returns exactly v. An infinite v gives the value +inf or -inf, and NaN gives Undefined.
func Point(v float64) Interval { return Interval{logic.Value(v)} }

// Hull returns the least Interval that holds both.
func Hull(x, y Interval) Interval { return Interval{logic.Hull(x.s, y.s)} }

// Intersect returns the outcomes that are in both.
func Intersect(x, y Interval) Interval { return Interval{logic.Intersect(x.s, y.s)} }

// Span returns every real that lies between a possible lo and a possible hi.
func Span(lo, hi Interval, loOpen, hiOpen bool) Interval {
	return Interval{logic.Span(lo.s, hi.s, loOpen, hiOpen)}
}

// Less returns the possible results of x < y.
func Less(x, y Interval) outcome.Truth { return logic.Less(x.s, y.s) }

// LessEq returns the possible results of x <= y.
func LessEq(x, y Interval) outcome.Truth { return logic.LessEq(x.s, y.s) }

// Equal returns the possible results of x == y.
func Equal(x, y Interval) outcome.Truth { return logic.Equal(x.s, y.s) }

// LoOpen reports whether Lo is excluded. An end that is infinite or was rounded is.
func (x Interval) LoOpen() bool { return x.s.Has(realset.LoOpen) }

// HiOpen reports whether Hi is excluded.
func (x Interval) HiOpen() bool { return x.s.Has(realset.HiOpen) }

// HasReal reports whether x may be a finite number.
func (x Interval) HasReal() bool { return x.s.Has(realset.Real) }

// CanBePosInf reports whether x may be the value +inf.
func (x Interval) CanBePosInf() bool { return x.s.Has(realset.PosInf) }

// CanBeNegInf reports whether x may be the value -inf.
func (x Interval) CanBeNegInf() bool { return x.s.Has(realset.NegInf) }

// CanBeUndefined reports whether x may be undefined.
func (x Interval) CanBeUndefined() bool { return x.s.Has(realset.Undefined) }

// IsUndefined reports whether x is certainly undefined.
func (x Interval) IsUndefined() bool { return x.s.Flags == realset.Undefined }

// IsReal reports whether x is certainly a finite number.
func (x Interval) IsReal() bool { return x.s.IsReal() }

// IsBounded reports whether x is certainly a number between two finite ends.
func (x Interval) IsBounded() bool { return logic.IsBounded(x.s) }

// IsPoint reports whether x is exactly one finite number.
func (x Interval) IsPoint() bool { return logic.IsPoint(x.s) }

// IsEmpty reports whether x has no outcome at all.
func (x Interval) IsEmpty() bool { return x.s.Flags == 0 }

// RealPart returns the finite numbers of x.
func (x Interval) RealPart() Interval { return Interval{x.s.Without(realset.Special)} }

// Defined returns x without the possibility of being undefined.
func (x Interval) Defined() Interval { return Interval{x.s.Without(realset.Undefined)} }

// Overlaps reports whether x and y share an outcome, which may be an infinity or undefined.
func (x Interval) Overlaps(y Interval) bool { return !Intersect(x, y).IsEmpty() }
