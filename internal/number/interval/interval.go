// Package interval encloses real functions between float64 ends.
//
// An Interval is a set of possible outcomes, and f(X) holds f(x) for every x in X. Only the IEEE
// operations + - * / Sqrt and FMA are trusted. See docs/numerics.md.
package interval

import (
	"math"
	"math/big"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Interval is a range of reals, perhaps empty, and any of +inf, -inf and undefined.
// The zero value is Empty.
type Interval struct{ s set }

type set = realset.Set[float64]

var sets realset.Algebra[float64, rounding]

// bigPrec is the precision at which bigival stands in for float64 code.
const bigPrec = 64

// New returns the reals from lo to hi. An end that is infinite or NaN means unbounded.
func New(lo, hi float64) Interval { return NewOpen(lo, hi, false, false) }

// NewOpen is New with a choice of ends to exclude.
func NewOpen(lo, hi float64, loOpen, hiOpen bool) Interval {
	if math.IsNaN(lo) {
		lo = math.Inf(-1)
	}
	if math.IsNaN(hi) {
		hi = math.Inf(1)
	}
	return Interval{sets.Between(lo, hi, loOpen, hiOpen)}
}

// Rat encloses r.
func Rat(r *big.Rat) Interval { return FromBig(bigival.Rat(r, 53)) }

// Reals returns all finite numbers.
func Reals() Interval { return New(math.Inf(-1), math.Inf(1)) }

var pi = FromBig(bigival.Pi(bigPrec))

// Pi encloses pi.
func Pi() Interval { return pi }

// FromBig rounds x outward to float64 ends.
func FromBig(x bigival.Interval) Interval {
	special := realset.PosInf.If(x.CanBePosInf()) | realset.NegInf.If(x.CanBeNegInf()) | realset.Undefined.If(x.CanBeUndefined())
	if !x.HasReal() {
		return Interval{set{Flags: special}}
	}
	lo, loMoved := narrow(x.Lo(), false)
	hi, hiMoved := narrow(x.Hi(), true)
	return Interval{sets.Between(lo, hi, x.LoOpen() || loMoved, x.HiOpen() || hiMoved).With(special)}
}

// narrow rounds v to a float64, up or down.
func narrow(v *big.Float, up bool) (rounded float64, inexact bool) {
	f, _ := v.Float64()
	return settle(f, float64(v.Cmp(big.NewFloat(f))), up)
}

// Big returns the same set as a bigival.Interval.
func (x Interval) Big() bigival.Interval {
	var z bigival.Interval
	if x.HasReal() {
		z = bigival.NewOpen(big.NewFloat(x.s.Lo), big.NewFloat(x.s.Hi), x.LoOpen(), x.HiOpen())
	}
	if x.CanBePosInf() {
		z = bigival.Hull(z, bigival.PosInf())
	}
	if x.CanBeNegInf() {
		z = bigival.Hull(z, bigival.NegInf())
	}
	if x.CanBeUndefined() {
		z = bigival.Hull(z, bigival.Undefined())
	}
	return z
}

// Lo returns the lower end of the real part, or +Inf if there is no real part.
func (x Interval) Lo() float64 {
	if !x.HasReal() {
		return math.Inf(1)
	}
	return x.s.Lo + 0 // turns -0 into 0
}

// Hi returns the upper end of the real part, or -Inf if there is no real part.
func (x Interval) Hi() float64 {
	if !x.HasReal() {
		return math.Inf(-1)
	}
	return x.s.Hi + 0
}

// Mid returns a finite number in the closure of the real part: the middle if the part is bounded,
// and otherwise its finite end or 0. With no real part it returns the infinity that x is, or NaN.
func (x Interval) Mid() float64 {
	lo, hi := x.Lo(), x.Hi()
	switch {
	case x.s.Flags&realset.Defined == realset.PosInf:
		return math.Inf(1)
	case x.s.Flags&realset.Defined == realset.NegInf:
		return math.Inf(-1)
	case !x.HasReal():
		return math.NaN()
	case math.IsInf(lo, 0) && math.IsInf(hi, 0):
		return 0
	case math.IsInf(lo, 0):
		return hi
	case math.IsInf(hi, 0):
		return lo
	}
	return min(max(lo/2+hi/2, lo), hi)
}

// String shows each end as the shortest decimal that reads back as the same float64.
func (x Interval) String() string {
	return x.s.Format(func() (lo, hi string) { return endText(x.Lo()), endText(x.Hi()) })
}

func endText(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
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
func Point(v float64) Interval { return Interval{sets.Value(v)} }

// Hull returns the least Interval that holds both.
func Hull(x, y Interval) Interval { return Interval{sets.Hull(x.s, y.s)} }

// Intersect returns the outcomes that are in both.
func Intersect(x, y Interval) Interval { return Interval{sets.Intersect(x.s, y.s)} }

// Span returns every real that lies between a possible lo and a possible hi.
func Span(lo, hi Interval, loOpen, hiOpen bool) Interval {
	return Interval{sets.Span(lo.s, hi.s, loOpen, hiOpen)}
}

// Less returns the possible results of x < y.
func Less(x, y Interval) outcome.Truth { return sets.Less(x.s, y.s) }

// LessEq returns the possible results of x <= y.
func LessEq(x, y Interval) outcome.Truth { return sets.LessEq(x.s, y.s) }

// Equal returns the possible results of x == y.
func Equal(x, y Interval) outcome.Truth { return sets.Equal(x.s, y.s) }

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
func (x Interval) IsBounded() bool { return sets.IsBounded(x.s) }

// IsPoint reports whether x is exactly one finite number.
func (x Interval) IsPoint() bool { return sets.IsPoint(x.s) }

// IsEmpty reports whether x has no outcome at all.
func (x Interval) IsEmpty() bool { return x.s.Flags == 0 }

// RealPart returns the finite numbers of x.
func (x Interval) RealPart() Interval { return Interval{x.s.Without(realset.Special)} }

// Defined returns x without the possibility of being undefined.
func (x Interval) Defined() Interval { return Interval{x.s.Without(realset.Undefined)} }

// Overlaps reports whether x and y share an outcome, which may be an infinity or undefined.
func (x Interval) Overlaps(y Interval) bool { return !Intersect(x, y).IsEmpty() }
