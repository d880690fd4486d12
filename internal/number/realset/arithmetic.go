package realset

// Neg returns -x.
func (g Algebra[N, A]) Neg(x Set[N]) Set[N] {
	special := x.Flags&Undefined | PosInf.If(x.Has(NegInf)) | NegInf.If(x.Has(PosInf))
	if !x.Has(Real) {
		return Only[N](special)
	}
	return Set[N]{g.Ends.Neg(x.Hi), g.Ends.Neg(x.Lo), Real | special | LoOpen.If(x.Has(HiOpen)) | HiOpen.If(x.Has(LoOpen))}
}

// Abs returns |x|.
func (g Algebra[N, A]) Abs(x Set[N]) Set[N] {
	z := x.Without(Special)
	switch {
	case !x.Has(Real) || g.Ends.Sign(x.Lo) >= 0:
	case g.Ends.Sign(x.Hi) <= 0:
		z = g.Neg(z)
	default:
		z = join(end[N]{at: g.Ends.Of(0)}, g.outer(end[N]{g.Ends.Neg(x.Lo), x.Has(LoOpen)}, x.upper(), 1))
	}
	return z.With(x.Flags&Undefined | PosInf.If(x.Has(Infinite)))
}

// Add encloses x + y.
func (g Algebra[N, A]) Add(x, y Set[N]) Set[N] {
	var z Set[N]
	if x.Has(Real) && y.Has(Real) {
		z = join(g.addEnds(x.lower(), y.lower(), false), g.addEnds(x.upper(), y.upper(), true))
	}
	if !x.Has(Special) && !y.Has(Special) {
		return z
	}
	meet := func(a, b Flags) bool { return x.Has(a) && y.Has(b) || x.Has(b) && y.Has(a) }
	return z.With(Inherited(x, y) | Undefined.If(meet(PosInf, NegInf)) |
		PosInf.If(meet(PosInf, Real|PosInf)) | NegInf.If(meet(NegInf, Real|NegInf)))
}

func (g Algebra[N, A]) addEnds(a, b end[N], up bool) end[N] {
	switch {
	case g.Ends.IsInf(a.at):
		return a
	case g.Ends.IsInf(b.at):
		return b
	}
	sum, inexact := g.Ends.Add(a.at, b.at, up)
	return end[N]{sum, inexact || a.open || b.open}
}

// Sub encloses x - y.
func (g Algebra[N, A]) Sub(x, y Set[N]) Set[N] { return g.Add(x, g.Neg(y)) }

// Mul encloses x * y.
func (g Algebra[N, A]) Mul(x, y Set[N]) Set[N] {
	var z Set[N]
	if x.Has(Real) && y.Has(Real) {
		z = g.corners(x, y, g.Ends.Sign(x.Lo) >= 0, g.Ends.Sign(x.Hi) <= 0, g.mulEnds)
	}
	if x.Has(Infinite) || y.Has(Infinite) {
		sx, sy := g.signs(x), g.signs(y)
		z.Flags |= scaled(x.Flags, sy) | scaled(y.Flags, sx)
	}
	return z.With(Inherited(x, y))
}

// scaled returns what becomes of the infinities in f under a factor with the given signs.
func scaled(f Flags, by signs) Flags {
	pos, neg := f&PosInf != 0, f&NegInf != 0
	return PosInf.If(pos && by.positive || neg && by.negative) |
		NegInf.If(pos && by.negative || neg && by.positive) |
		Undefined.If((pos || neg) && by.zero)
}

// corners bounds a rising function of u(x)*y, where u rises too, by its values at the corners that
// the signs select. The two booleans say that u is never negative on x, and never positive.
func (g Algebra[N, A]) corners(x, y Set[N], xPos, xNeg bool, at func(a, b end[N], up bool) end[N]) Set[N] {
	a, b, c, d := x.lower(), x.upper(), y.lower(), y.upper()
	yPos, yNeg := g.Ends.Sign(y.Lo) >= 0, g.Ends.Sign(y.Hi) <= 0
	switch {
	case xPos && yPos:
		return join(at(a, c, false), at(b, d, true))
	case xPos && yNeg:
		return join(at(b, c, false), at(a, d, true))
	case xPos:
		return join(at(b, c, false), at(b, d, true))
	case xNeg && yPos:
		return join(at(a, d, false), at(b, c, true))
	case xNeg && yNeg:
		return join(at(b, d, false), at(a, c, true))
	case xNeg:
		return join(at(a, d, false), at(a, c, true))
	case yPos:
		return join(at(a, d, false), at(b, d, true))
	case yNeg:
		return join(at(b, c, false), at(a, c, true))
	}
	return join(g.outer(at(a, d, false), at(b, c, false), -1), g.outer(at(a, c, true), at(b, d, true), 1))
}

func (g Algebra[N, A]) mulEnds(a, b end[N], up bool) end[N] {
	sa, sb := g.Ends.Sign(a.at), g.Ends.Sign(b.at)
	switch {
	case sa == 0 || sb == 0:
		return end[N]{g.Ends.Of(0), (sa != 0 || a.open) && (sb != 0 || b.open)}
	case g.Ends.IsInf(a.at) || g.Ends.IsInf(b.at):
		return g.infinity(sa * sb)
	}
	product, inexact := g.Ends.Mul(a.at, b.at, up)
	return end[N]{product, inexact || a.open || b.open}
}

// Div encloses x / y.
func (g Algebra[N, A]) Div(x, y Set[N]) Set[N] {
	if x.IsReal() && y.IsReal() && g.Ends.Sign(y.Lo) > 0 {
		return g.divPositive(x, y)
	}
	var z Set[N]
	divisor := g.signs(y.Without(Special))
	if x.Has(Real) {
		if divisor.positive {
			z = g.divPositive(x, g.Above(y, 0))
		}
		if divisor.negative {
			z = g.Hull(z, g.divPositive(g.Neg(x), g.Neg(g.Below(y, 0))))
		}
		if y.Has(Infinite) {
			z = g.Hull(z, g.Value(0))
		}
	}
	undefined := divisor.zero && x.Has(Defined) || x.Has(Infinite) && y.Has(Infinite)
	return z.With(scaled(x.Flags, divisor) | Undefined.If(undefined) | Inherited(x, y))
}

// divPositive divides the reals of x by positive reals.
func (g Algebra[N, A]) divPositive(x, y Set[N]) Set[N] {
	forLo, forHi := y.lower(), y.lower()
	if g.Ends.Sign(x.Lo) >= 0 {
		forLo = y.upper()
	}
	if g.Ends.Sign(x.Hi) <= 0 {
		forHi = y.upper()
	}
	return join(g.quoEnds(x.lower(), forLo, false), g.quoEnds(x.upper(), forHi, true))
}

func (g Algebra[N, A]) quoEnds(a, b end[N], up bool) end[N] {
	sign := g.Ends.Sign(a.at)
	switch {
	case sign == 0:
		return a
	case g.Ends.IsInf(a.at) || g.Ends.Sign(b.at) == 0:
		return g.infinity(sign)
	case g.Ends.IsInf(b.at):
		return end[N]{g.Ends.Of(0), true}
	}
	quotient, inexact := g.Ends.Quo(a.at, b.at, up)
	return end[N]{quotient, inexact || a.open || b.open}
}
