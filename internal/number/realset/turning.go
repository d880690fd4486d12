package realset

// XLogY encloses x*log(y), which is 0 where x is 0 whatever y is. It is given log(y).
func (g Algebra[N, A]) XLogY(x, logY Set[N]) Set[N] {
	if logY.IsReal() || !g.Contains(x, 0) || logY.Flags == 0 {
		return g.Mul(x, logY)
	}
	z := g.Hull(g.Mul(g.Above(x, 0).With(x.Flags&Special), logY), g.Mul(g.Below(x, 0), logY))
	return g.Hull(z, g.Value(0))
}

// XLogX encloses x*log(x), which falls from 0 to -1/e at 1/e and then rises.
func (g Algebra[N, A]) XLogX(x Set[N], log, exp func(Set[N]) Set[N]) Set[N] {
	s := g.signs(x)
	z := Only[N](x.Flags&(PosInf|Undefined) | Undefined.If(s.negative))
	if s.zero {
		z = g.Hull(z, g.Value(0))
	}
	x = g.Above(x, 0)
	if !x.Has(Real) {
		return z
	}
	minusOne := g.Value(-1)
	// at returns the value or limit at an end, and the logarithm there.
	at := func(v N) (value, logV Set[N]) {
		switch {
		case g.Ends.Sign(v) == 0:
			return g.Value(0), Only[N](NegInf)
		case g.Ends.IsInf(v):
			return Only[N](PosInf), Only[N](PosInf)
		}
		logV = log(Exactly(v))
		return g.Mul(Exactly(v), logV), logV
	}
	first, logLo := at(x.Lo)
	if g.IsPoint(x) {
		return g.Hull(z, first)
	}
	last, logHi := at(x.Hi)
	loOpen, hiOpen := x.Has(LoOpen), x.Has(HiOpen)
	switch {
	case !g.canBeLess(logLo, minusOne):
		return g.Hull(z, g.Span(first, last, loOpen, hiOpen))
	case !g.canBeLess(minusOne, logHi):
		return g.Hull(z, g.Span(last, first, hiOpen, loOpen))
	}
	least := g.Neg(exp(minusOne))
	return g.Hull(z, g.Hull(g.Span(least, first, false, loOpen), g.Span(least, last, false, hiOpen)))
}

// Wave encloses sin or cos over x. The kernel encloses the value and the derivative at a number.
func (g Algebra[N, A]) Wave(x Set[N], kernel func(N) (value, slope Set[N])) Set[N] {
	undefined := Undefined.If(x.Has(Special))
	if !x.Has(Real) {
		return Only[N](undefined)
	}
	return g.wave(x.Without(Special), kernel).With(undefined)
}

func (g Algebra[N, A]) wave(x Set[N], kernel func(N) (value, slope Set[N])) Set[N] {
	whole := g.Between(g.Ends.Of(-1), g.Ends.Of(1), false, false)
	if !g.IsBounded(x) {
		return whole
	}
	width, _ := g.Ends.Add(x.Hi, g.Ends.Neg(x.Lo), true)
	if g.Ends.Cmp(width, g.Ends.Of(7)) >= 0 {
		return whole
	}
	if g.Ends.Cmp(width, g.Ends.Of(3)) > 0 {
		cut, _ := g.Ends.Add(x.Lo, g.Ends.Of(2.5), false)
		if g.Ends.Cmp(cut, x.Lo) <= 0 {
			return whole
		}
		return g.Hull(g.wave(join(x.lower(), end[N]{at: cut}), kernel), g.wave(join(end[N]{at: cut}, x.upper()), kernel))
	}
	first, firstSlope := kernel(x.Lo)
	if g.Ends.Sign(width) == 0 {
		return g.Intersect(first, whole)
	}
	// The width is below pi, so the slope has at most one zero, and changes sign there.
	last, lastSlope := kernel(x.Hi)
	before, after := g.signs(firstSlope), g.signs(lastSlope)
	loOpen, hiOpen := x.Has(LoOpen), x.Has(HiOpen)
	z := g.Hull(g.Span(first, last, loOpen, hiOpen), g.Span(last, first, hiOpen, loOpen))
	if before.positive && after.negative {
		z = g.Hull(z, g.Hull(g.Span(first, g.Value(1), loOpen, false), g.Span(last, g.Value(1), hiOpen, false)))
	}
	if before.negative && after.positive {
		z = g.Hull(z, g.Hull(g.Span(g.Value(-1), first, false, loOpen), g.Span(g.Value(-1), last, false, hiOpen)))
	}
	return g.Intersect(z, whole)
}
