package realset

import "github.com/lemmacheck/lemmacheck/internal/number/outcome"

// canBeLess reports whether some member of x is less than some member of y.
func (g Algebra[N, A]) canBeLess(x, y Set[N]) bool {
	return x.Has(NegInf) && y.Has(Real|PosInf) || x.Has(Real) && y.Has(PosInf) ||
		x.Has(Real) && y.Has(Real) && g.Ends.Cmp(x.Lo, y.Hi) < 0
}

// canBeAtMost reports whether some member of x is at most some member of y.
func (g Algebra[N, A]) canBeAtMost(x, y Set[N]) bool {
	return x.Has(NegInf) && y.Has(Defined) || x.Has(Defined) && y.Has(PosInf) ||
		x.Has(Real) && y.Has(Real) && g.reaches(x.lower(), y.upper())
}

func truth(canHold, canFail bool, undefined Flags) outcome.Truth {
	var t outcome.Truth
	if canHold {
		t |= outcome.CanHold
	}
	if canFail {
		t |= outcome.CanFail
	}
	if undefined != 0 {
		t |= outcome.CanBeUndefined
	}
	return t
}

// Less returns the possible results of x < y.
func (g Algebra[N, A]) Less(x, y Set[N]) outcome.Truth {
	return truth(g.canBeLess(x, y), g.canBeAtMost(y, x), Inherited(x, y))
}

// LessEq returns the possible results of x <= y.
func (g Algebra[N, A]) LessEq(x, y Set[N]) outcome.Truth {
	return truth(g.canBeAtMost(x, y), g.canBeLess(y, x), Inherited(x, y))
}

// Equal returns the possible results of x == y.
func (g Algebra[N, A]) Equal(x, y Set[N]) outcome.Truth {
	return truth(g.Intersect(x, y).Has(Defined), g.canBeLess(x, y) || g.canBeLess(y, x), Inherited(x, y))
}

// Min encloses the lesser of x and y.
func (g Algebra[N, A]) Min(x, y Set[N]) Set[N] { return g.extreme(x, y, -1, NegInf, PosInf) }

// Max encloses the greater of x and y.
func (g Algebra[N, A]) Max(x, y Set[N]) Set[N] { return g.extreme(x, y, 1, PosInf, NegInf) }

func (g Algebra[N, A]) extreme(x, y Set[N], dir int, wins, loses Flags) Set[N] {
	var z Set[N]
	switch {
	case !x.Has(Real) || !y.Has(Real):
	case dir > 0:
		z = join(g.inner(x.lower(), y.lower(), -1), g.outer(x.upper(), y.upper(), 1))
	default:
		z = join(g.outer(x.lower(), y.lower(), -1), g.inner(x.upper(), y.upper(), 1))
	}
	if x.Has(loses) {
		z = g.Hull(z, y.Without(Undefined))
	}
	if y.Has(loses) {
		z = g.Hull(z, x.Without(Undefined))
	}
	return z.With(wins.If(x.Has(wins) && y.Has(Defined) || y.Has(wins) && x.Has(Defined)) | Inherited(x, y))
}

// Sign encloses the sign of x: -1, 0 or 1.
func (g Algebra[N, A]) Sign(x Set[N]) Set[N] {
	z, s := Only[N](x.Flags&Undefined), g.signs(x)
	for i, possible := range [...]bool{s.negative, s.zero, s.positive} {
		if possible {
			z = g.Hull(z, g.Value(float64(i-1)))
		}
	}
	return z
}

// Floor encloses the greatest integer that is at most x. An infinity is its own floor.
func (g Algebra[N, A]) Floor(x Set[N]) Set[N] {
	if !x.Has(Real) {
		return x
	}
	return g.Between(g.Ends.Floor(x.Lo), g.lastInteger(x.upper()), false, false).With(x.Flags & Special)
}

// Integers returns a real interval with integer ends that holds all the integers of x.
func (g Algebra[N, A]) Integers(x Set[N]) Set[N] {
	if !x.Has(Real) {
		return Set[N]{}
	}
	first := g.Ends.Neg(g.lastInteger(end[N]{g.Ends.Neg(x.Lo), x.Has(LoOpen)}))
	return g.Between(first, g.lastInteger(x.upper()), false, false)
}

// IsInteger reports whether x is exactly one integer.
func (g Algebra[N, A]) IsInteger(x Set[N]) bool {
	return g.IsPoint(x) && g.Ends.Cmp(g.Ends.Floor(x.Lo), x.Lo) == 0
}

// lastInteger returns an integer that no integer within the upper end exceeds.
func (g Algebra[N, A]) lastInteger(upper end[N]) N {
	n := g.Ends.Floor(upper.at)
	if upper.open && !g.Ends.IsInf(n) && g.Ends.Cmp(n, upper.at) == 0 {
		if previous, inexact := g.Ends.Add(n, g.Ends.Of(-1), true); !inexact {
			return previous
		}
	}
	return n
}
