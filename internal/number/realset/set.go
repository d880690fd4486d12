// Package realset is the logic of sets of extended reals, whatever number type their ends have.
// It decides domains, limits, signs and open ends; interval and bigival supply the rounding.
package realset

import (
	"math"
	"strings"
)

// Flags says what a Set holds, and which ends of its real part are excluded.
type Flags uint8

// The members of Flags.
const (
	Real Flags = 1 << iota
	LoOpen
	HiOpen
	PosInf
	NegInf
	Undefined

	Open     = LoOpen | HiOpen
	Infinite = PosInf | NegInf
	Special  = Infinite | Undefined
	Defined  = Real | Infinite
	Kinds    = Real | Special
)

// If returns f when the condition holds, and no flags otherwise.
func (f Flags) If(condition bool) Flags {
	if condition {
		return f
	}
	return 0
}

// Set is a set of possible outcomes. Lo and Hi mean something only under the flag Real, and then
// there is a real between them. An infinite end is open. The zero value is the empty set.
type Set[N any] struct {
	Lo, Hi N
	Flags  Flags
}

// Has reports whether any of the flags is set.
func (x Set[N]) Has(f Flags) bool { return x.Flags&f != 0 }

// IsReal reports whether x is certainly a finite number.
func (x Set[N]) IsReal() bool { return x.Flags&Kinds == Real }

// With adds special values to x.
func (x Set[N]) With(f Flags) Set[N] {
	x.Flags |= f
	return x
}

// Without removes special values from x.
func (x Set[N]) Without(f Flags) Set[N] {
	x.Flags &^= f
	return x
}

// Format writes x, given the text of its two ends.
func (x Set[N]) Format(ends func() (lo, hi string)) string {
	var parts []string
	if x.Has(Real) {
		lo, hi := ends()
		left, right := "[", "]"
		if x.Has(LoOpen) {
			left = "("
		}
		if x.Has(HiOpen) {
			right = ")"
		}
		parts = append(parts, left+lo+", "+hi+right)
	}
	for i, name := range []string{"+inf", "-inf", "undefined"} {
		if x.Has(PosInf << i) {
			parts = append(parts, name)
		}
	}
	if len(parts) == 0 {
		return "empty"
	}
	return strings.Join(parts, " or ")
}

// Arithmetic is what the ends of a Set must offer. The rounding operations take finite numbers,
// round up or down as told, and report whether the result differs from the true one. They may
// overflow to an infinity only in the direction of the rounding.
type Arithmetic[N any] interface {
	Of(v float64) N
	Cmp(a, b N) int
	Sign(a N) int
	IsInf(a N) bool
	Neg(a N) N
	Floor(a N) N
	IsOdd(integer N) bool
	Add(a, b N, up bool) (sum N, inexact bool)
	Mul(a, b N, up bool) (product N, inexact bool)
	Quo(a, b N, up bool) (quotient N, inexact bool) // b != 0
	Pow(a, b N, up bool) (power N, inexact bool)    // a > 0, a != 1, b != 0
}

// Algebra operates on sets whose ends are of type N.
type Algebra[N any, A Arithmetic[N]] struct{ Ends A }

// end is one end of a real part.
type end[N any] struct {
	at   N
	open bool
}

func (x Set[N]) lower() end[N] { return end[N]{x.Lo, x.Has(LoOpen)} }
func (x Set[N]) upper() end[N] { return end[N]{x.Hi, x.Has(HiOpen)} }

// join makes a set of two ends that are known to have a real between them.
func join[N any](lo, hi end[N]) Set[N] {
	return Set[N]{lo.at, hi.at, Real | LoOpen.If(lo.open) | HiOpen.If(hi.open)}
}

// Only returns the set of the given special values.
func Only[N any](f Flags) Set[N] { return Set[N]{Flags: f} }

// Exactly returns the set of one finite number.
func Exactly[N any](v N) Set[N] { return Set[N]{v, v, Real} }

// Between returns the reals from lo to hi, which may be none.
func (g Algebra[N, A]) Between(lo, hi N, loOpen, hiOpen bool) Set[N] {
	loOpen, hiOpen = loOpen || g.Ends.IsInf(lo), hiOpen || g.Ends.IsInf(hi)
	if order := g.Ends.Cmp(lo, hi); order > 0 || order == 0 && (loOpen || hiOpen) {
		return Set[N]{}
	}
	return join(end[N]{lo, loOpen}, end[N]{hi, hiOpen})
}

// Value returns the set of one extended real. NaN stands for undefined.
func (g Algebra[N, A]) Value(v float64) Set[N] {
	switch {
	case math.IsNaN(v):
		return Only[N](Undefined)
	case math.IsInf(v, 1):
		return Only[N](PosInf)
	case math.IsInf(v, -1):
		return Only[N](NegInf)
	}
	return Exactly(g.Ends.Of(v))
}

// IsPoint reports whether x is exactly one finite number.
func (g Algebra[N, A]) IsPoint(x Set[N]) bool {
	return x.Flags == Real && g.Ends.Cmp(x.Lo, x.Hi) == 0
}

// IsBounded reports whether x is certainly a number between two finite ends.
func (g Algebra[N, A]) IsBounded(x Set[N]) bool {
	return x.IsReal() && !g.Ends.IsInf(x.Lo) && !g.Ends.IsInf(x.Hi)
}

// outer returns the end that lies further in the direction dir, which is 1 or -1.
func (g Algebra[N, A]) outer(a, b end[N], dir int) end[N] {
	if order := g.Ends.Cmp(a.at, b.at) * dir; order > 0 || order == 0 && !a.open {
		return a
	}
	return b
}

// inner returns the end that lies less far in the direction dir.
func (g Algebra[N, A]) inner(a, b end[N], dir int) end[N] {
	if order := g.Ends.Cmp(a.at, b.at) * dir; order < 0 || order == 0 && a.open {
		return a
	}
	return b
}

// Hull returns the least set that holds both.
func (g Algebra[N, A]) Hull(x, y Set[N]) Set[N] {
	switch {
	case !x.Has(Real):
		return y.With(x.Flags)
	case !y.Has(Real):
		return x.With(y.Flags)
	}
	reals := join(g.outer(x.lower(), y.lower(), -1), g.outer(x.upper(), y.upper(), 1))
	return reals.With((x.Flags | y.Flags) & Special)
}

// Intersect returns the outcomes that are in both.
func (g Algebra[N, A]) Intersect(x, y Set[N]) Set[N] {
	both := x.Flags & y.Flags
	if both&Real == 0 {
		return Only[N](both & Special)
	}
	lo, hi := g.inner(x.lower(), y.lower(), -1), g.inner(x.upper(), y.upper(), 1)
	return g.Between(lo.at, hi.at, lo.open, hi.open).With(both & Special)
}

// Within returns the reals of x from lo to hi. The flags say which of the two are excluded.
func (g Algebra[N, A]) Within(x Set[N], lo, hi float64, open Flags) Set[N] {
	open |= LoOpen.If(math.IsInf(lo, 0)) | HiOpen.If(math.IsInf(hi, 0))
	return g.Intersect(x, Set[N]{g.Ends.Of(lo), g.Ends.Of(hi), Real | open})
}

// Above returns the reals of x that exceed v.
func (g Algebra[N, A]) Above(x Set[N], v float64) Set[N] { return g.Within(x, v, math.Inf(1), Open) }

// Below returns the reals of x that are less than v.
func (g Algebra[N, A]) Below(x Set[N], v float64) Set[N] { return g.Within(x, math.Inf(-1), v, Open) }

// Contains reports whether the finite number v is in x.
func (g Algebra[N, A]) Contains(x Set[N], v float64) bool {
	if !x.Has(Real) {
		return false
	}
	at := end[N]{at: g.Ends.Of(v)}
	return g.reaches(x.lower(), at) && g.reaches(at, x.upper())
}

// reaches reports whether some real at or above the lower end is at or below the upper end.
func (g Algebra[N, A]) reaches(lower, upper end[N]) bool {
	order := g.Ends.Cmp(lower.at, upper.at)
	return order < 0 || order == 0 && !lower.open && !upper.open
}

// Span returns every real that lies between a possible lo and a possible hi.
func (g Algebra[N, A]) Span(lo, hi Set[N], loOpen, hiOpen bool) Set[N] {
	if !lo.Has(Real|NegInf) || !hi.Has(Real|PosInf) {
		return Set[N]{}
	}
	from, to := lo.lower(), hi.upper()
	if lo.Has(NegInf) {
		from = g.infinity(-1)
	}
	if hi.Has(PosInf) {
		to = g.infinity(1)
	}
	return g.Between(from.at, to.at, from.open || loOpen, to.open || hiOpen)
}

func (g Algebra[N, A]) infinity(sign int) end[N] { return end[N]{g.Ends.Of(math.Inf(sign)), true} }

// signs says which signs the members of a set may have. An infinity has a sign too.
type signs struct{ negative, zero, positive bool }

func (g Algebra[N, A]) signs(x Set[N]) signs {
	s := signs{negative: x.Has(NegInf), positive: x.Has(PosInf)}
	if x.Has(Real) {
		lo, hi := g.Ends.Sign(x.Lo), g.Ends.Sign(x.Hi)
		s.negative = s.negative || lo < 0
		s.positive = s.positive || hi > 0
		s.zero = (lo < 0 || lo == 0 && !x.Has(LoOpen)) && (hi > 0 || hi == 0 && !x.Has(HiOpen))
	}
	return s
}

// Inherited returns Undefined if an operation on x and y may receive an undefined argument.
func Inherited[N any](x, y Set[N]) Flags {
	return ((x.Flags | y.Flags) & Undefined).If(x.Flags != 0 && y.Flags != 0)
}
