package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// openEnd is an end of a supremum's interval that is left out, or infinite.
type openEnd struct {
	at quantity
	// outer is where the pieces stop, and outward the side on which the end lies.
	outer   *big.Float
	outward float64
	// limitTaken says that the body's limit at the end has been attained.
	limitTaken bool
}

// towardEnd lowers the height of a piece that reaches an open end, by the body's growth toward it.
func (s *supSearch) towardEnd(end *openEnd, x, height bigBox) bigBox {
	outer, inner := pick(end.outward > 0, x.Hi(), x.Lo()), pick(end.outward > 0, x.Lo(), x.Hi())
	if outer.Cmp(end.outer) != 0 || bigival.LessEq(height, s.attained).Holds() {
		return height
	}
	a := pick(outer.IsInf(), toInfinity(end.outward), toPoint(end.at, -end.outward))
	a.whole = s.whole
	start, ok := s.startAt(a, inner)
	if !ok {
		return height
	}
	f, h := s.growthFrom(start, a)
	if f.terms == nil && !outer.IsInf() {
		if roots := s.toKnownRoots(end.at, pick(end.outward > 0, 1, 0), -end.outward, inner); roots != nil {
			a = roots[0]
			f, h = s.growthFrom(start, a)
		}
	}
	if !end.limitTaken {
		// The interval is not empty, so it holds every point that is near enough to its end.
		remote, h := s.growthFrom(remoteStart, a)
		s.attain(h.belowLimit(remote))
		end.limitTaken = remote.terms != nil || outer.IsInf()
	}
	values := f.values
	// Beside a flat term, the sign of the rest says on which side of its limit the body lies.
	if flat, rest := h.apart(f.terms); len(rest) > 0 {
		values = bigival.Intersect(values, h.add(flat.bigBox, h.valuesOf(h.collapse(rest))))
	}
	return pick(values.IsReal() && (!height.IsReal() || values.Hi().Cmp(height.Hi()) < 0), values, height)
}

// belowLimit is a number or an infinity that is at most the lower limit of f, as t goes to infinity.
// An envelope goes to 0 if its rate is below a negative number, and to inf if that is above a positive one.
func (h *horizon) belowLimit(f growth) bigBox {
	if f.terms == nil {
		return bigival.NegInf()
	}
	flat, rest := h.apart(f.terms)
	if len(rest) > 0 && flat.IsBounded() {
		x := h.collapse(rest)
		if i := x.leading(); i < scales {
			switch rate := h.rate(x.exponents, i); {
			case rate.Hi().Sign() < 0 && x.coef.IsBounded():
				return bigival.Exact(flat.Lo())
			case rate.Lo().Sign() > 0 && x.coef.Lo().Sign() > 0:
				return bigival.PosInf()
			}
		}
	}
	return bigival.Exact(f.values.Lo())
}
