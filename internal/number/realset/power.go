package realset

// Pow encloses x^y. A negative base needs an integer exponent; x^0 and 1^y are 1 even at infinity.
func (g Algebra[N, A]) Pow(x, y Set[N]) Set[N] {
	if x.IsReal() && y.IsReal() && g.Ends.Sign(x.Lo) > 0 {
		return g.powPositive(x, y)
	}
	z := g.powPositive(g.Above(x, 0).With(x.Flags&PosInf), y)
	base := g.signs(x)
	if base.zero {
		z = g.Hull(z, g.bySign(g.signs(y), Only[N](Undefined), g.Value(0)))
	}
	if base.negative {
		z = g.Hull(z, g.powNegative(g.Neg(g.Below(x, 0).With(x.Flags&NegInf)), y))
	}
	return z.With(Inherited(x, y))
}

// bySign joins the powers that the signs of an exponent allow; the exponent 0 gives 1.
func (g Algebra[N, A]) bySign(s signs, ifNegative, ifPositive Set[N]) Set[N] {
	var z Set[N]
	if s.negative {
		z = ifNegative
	}
	if s.zero {
		z = g.Hull(z, g.Value(1))
	}
	if s.positive {
		z = g.Hull(z, ifPositive)
	}
	return z
}

// powNegative encloses (-size)^y.
func (g Algebra[N, A]) powNegative(size, y Set[N]) Set[N] {
	n := g.Integers(y)
	z := g.powPositive(size, n)
	switch {
	case !g.IsPoint(n):
		z = g.Hull(z, g.Neg(z))
	case g.Ends.IsOdd(n.Lo):
		z = g.Neg(z)
	}
	return z.With(Undefined.If(y.Has(Defined) && !g.IsInteger(y.Without(Undefined))))
}

// powPositive encloses x^y for x in (0, +inf].
func (g Algebra[N, A]) powPositive(x, y Set[N]) Set[N] {
	var z Set[N]
	if x.Has(Real) && y.Has(Real) {
		one := g.Ends.Of(1)
		z = g.corners(x, y, g.Ends.Cmp(x.Lo, one) >= 0, g.Ends.Cmp(x.Hi, one) <= 0, g.powEnds)
	}
	if x.Has(PosInf) {
		z = g.Hull(z, g.bySign(g.signs(y), g.Value(0), Only[N](PosInf)))
	}
	if y.Has(Infinite) {
		logSigns := signs{g.Below(x, 1).Has(Real), g.Contains(x, 1), g.Above(x, 1).Has(Real)}
		if y.Has(PosInf) {
			z = g.Hull(z, g.bySign(logSigns, g.Value(0), Only[N](PosInf)))
		}
		if y.Has(NegInf) {
			z = g.Hull(z, g.bySign(logSigns, Only[N](PosInf), g.Value(0)))
		}
	}
	return z
}

func (g Algebra[N, A]) powEnds(a, b end[N], up bool) end[N] {
	one := g.Ends.Of(1)
	sa, sb := g.Ends.Cmp(a.at, one), g.Ends.Sign(b.at)
	switch {
	case sa == 0 || sb == 0:
		return end[N]{one, (sa != 0 || a.open) && (sb != 0 || b.open)}
	case g.Ends.Sign(a.at) == 0 || g.Ends.IsInf(a.at) || g.Ends.IsInf(b.at):
		if sa == sb {
			return g.infinity(1)
		}
		return end[N]{g.Ends.Of(0), true}
	}
	power, inexact := g.Ends.Pow(a.at, b.at, up)
	if g.Ends.Cmp(power, one) == -sa*sb { // rounding crossed 1, and the true power does not
		power = one
	}
	return end[N]{power, inexact || a.open || b.open}
}
