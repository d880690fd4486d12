package algebra

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

const (
	maxAngleTerms    = 4  // a sum of n angles expands to 2^(n-1) terms
	maxAngleMultiple = 12 // of the unit that a direction's angles share
)

// rotation is the cosine and sine of an angle.
type rotation struct{ cos, sin poly.Frac }

// angleUnit is the gcd and the greatest of the multiples of one direction.
type angleUnit struct{ unit, greatest *big.Rat }

func (s *session) turn(angle poly.Frac) rotation {
	terms := s.linear(angle)
	if len(terms) > maxAngleTerms {
		size, sign := oriented(angle)
		return s.repeat(s.turnAtoms(size), sign.Sign())
	}
	total := rotation{integer(1), integer(0)}
	for _, t := range terms {
		total = s.compose(total, s.turnBy(t))
	}
	return total
}

func (s *session) compose(a, b rotation) rotation {
	return rotation{
		cos: s.Difference(s.Product(a.cos, b.cos), s.Product(a.sin, b.sin)),
		sin: s.Sum(s.Product(a.sin, b.cos), s.Product(a.cos, b.sin)),
	}
}

func (s *session) repeat(r rotation, k int) rotation {
	if k < 0 {
		r.sin, k = r.sin.Neg(), -k
	}
	total := rotation{integer(1), integer(0)}
	for range k {
		total = s.compose(total, r)
	}
	return total
}

func (s *session) turnAtoms(angle poly.Frac) rotation {
	r := rotation{s.apply(expr.OpCos, angle, Unknown), s.apply(expr.OpSin, angle, Unknown)}
	s.relate(r.sin, poly.Relation{Period: 2, Value: s.Difference(integer(1), s.Power(r.cos, 2)), Lazy: true})
	return r
}

func (s *session) turnBy(t multiple) rotation {
	if v, ok := loneAtom(t.direction); ok {
		a := s.atoms[v]
		k, whole := poly.NewExponent(t.coef).Int()
		few := whole && max(k, -k) <= maxAngleMultiple
		switch {
		case s.g.Op(a.node) == expr.OpPi:
			return s.turnByPi(t.coef)
		case few && a.op == expr.OpAtan:
			cos := s.power(s.Sum(integer(1), s.Power(a.arg, 2)), big.NewRat(-1, 2), NonZero)
			return s.repeat(rotation{cos, s.Product(a.arg, cos)}, k)
		case few && a.op == expr.OpAsin:
			return s.repeat(rotation{s.power(s.Difference(integer(1), s.Power(a.arg, 2)), half, Unknown), a.arg}, k)
		}
	}
	return s.turnByUnits(t)
}

// turnByUnits writes an angle as a multiple of a unit that divides the others in its direction.
func (s *session) turnByUnits(t multiple) rotation {
	key, size := s.key(t.direction), new(big.Rat).Abs(t.coef)
	if size.Sign() == 0 {
		return rotation{integer(1), integer(0)}
	}
	old, seen := s.angles[key]
	next := angleUnit{size, size}
	if seen {
		if next.unit = poly.GCDRat(old.unit, size); old.greatest.Cmp(size) > 0 {
			next.greatest = old.greatest
		}
	}
	if new(big.Rat).Quo(next.greatest, next.unit).Cmp(big.NewRat(maxAngleMultiple, 1)) > 0 {
		return s.repeat(s.turnAtoms(t.direction.Times(size)), t.coef.Sign())
	}
	s.angles[key], s.stale = next, s.stale || seen && next.unit.Cmp(old.unit) != 0
	return s.repeat(s.turnAtoms(t.direction.Times(next.unit)), s.SmallInt(new(big.Rat).Quo(t.coef, next.unit).Num()))
}

// turnByPi is the rotation by c*pi. It is exact at multiples of pi/12.
func (s *session) turnByPi(c *big.Rat) rotation {
	root := func(k int) poly.Frac { return s.power(integer(k), half, NonZero).Times(half) }
	if twelfths := new(big.Rat).Mul(c, big.NewRat(12, 1)); twelfths.IsInt() {
		// k/12 = k/4 - k/6.
		k := int(new(big.Int).Mod(twelfths.Num(), big.NewInt(24)).Int64())
		return s.compose(s.repeat(rotation{root(2), root(2)}, k%8), s.repeat(rotation{root(3), poly.FracOf(half)}, -(k%12)))
	}
	quarters := poly.Floor(new(big.Rat).Add(new(big.Rat).Add(c, c), half))
	rest := new(big.Rat).Sub(c, new(big.Rat).SetFrac(quarters, big.NewInt(2)))
	square := s.repeat(rotation{integer(0), integer(1)}, int(quarters.Mod(quarters, big.NewInt(4)).Int64()))
	return s.compose(square, s.turnByUnits(multiple{rest, s.form(s.g.Pi())}))
}

// exactArcs gives, by the square of a positive argument, atan or asin over pi.
var exactArcs = map[expr.Op]map[string]*big.Rat{
	expr.OpAtan: {"1/3": big.NewRat(1, 6), "1": big.NewRat(1, 4), "3": big.NewRat(1, 3)},
	expr.OpAsin: {"1/4": big.NewRat(1, 6), "1/2": big.NewRat(1, 4), "3/4": big.NewRat(1, 3), "1": half},
}

// arc is atan or asin.
func (s *session) arc(op expr.Op, x poly.Frac) poly.Frac {
	if x.IsZero() {
		return x
	}
	x, unit := oriented(x)
	sign := s.signOfTerm(x.Term)
	if len(x.Factors) > 0 {
		sign = Unknown
	}
	if square, ok := s.Power(x, 2).Constant(); ok && sign.Is(Positive) {
		if c, ok := exactArcs[op][square.RatString()]; ok {
			return s.form(s.g.Pi()).Times(c).Times(unit)
		}
	}
	return s.apply(op, x, sign).Times(unit)
}
