package bigival

import (
	"math/big"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Sin encloses the sine.
func Sin(x Interval, prec uint) Interval {
	return Interval{at(prec).Wave(x.s, func(v *number) (value, slope set) {
		sin, cos := sinCosAt(v, prec)
		return sin.s, cos.s
	})}
}

// Cos encloses the cosine.
func Cos(x Interval, prec uint) Interval {
	return Interval{at(prec).Wave(x.s, func(v *number) (value, slope set) {
		sin, cos := sinCosAt(v, prec)
		return cos.s, sin.neg().s
	})}
}

// sinCosAt sums both series at r = v - n*pi/2, where |r| < 0.8.
//
// The argument is under 2 units off, and moves each sum by no more. A term inherits at most 0.4 of
// the last term's error and adds 2 units, so it is under 4 off, and once a term is 0 the rest is
// under 4. The error is below 4*terms + 6.
func sinCosAt(v *number, prec uint) (sin, cos Interval) {
	// Neither function is 1 or -1 at a rational number other than 0.
	inside := Interval{logic.Between(minusOne, one, true, true)}
	switch {
	case v.Sign() == 0:
		return exactly(zero), unit
	case isTiny(v, prec):
		return nudged(v, -v.Sign(), prec), nudged(one, -1, prec)
	case v.Exponent() > 4096+4*int(prec):
		return inside, inside
	}
	s := borrow()
	defer s.release()
	w := prec + guard + 8 + bitsBelowOne(v)
	r, quadrant := s.reduceAngle(v, w)
	for r.BitLen() < int(prec+guard) { // v is near a multiple of pi/2
		w += prec + guard + 8 - uint(r.BitLen())
		r, quadrant = s.reduceAngle(v, w)
	}
	// The terms go to cos, sin, -cos and -sin in turn.
	sums := [4]*big.Int{fixedOne(w), new(big.Int).Set(r), new(big.Int), new(big.Int)}
	s.term.Set(r)
	terms := int64(1)
	for s.term.Sign() != 0 {
		terms++
		sums[terms%4].Add(sums[terms%4], s.nextTerm(r, terms, w))
	}
	radius := big.NewInt(4*terms + 6)
	pick := func(i uint) Interval {
		return Intersect(inside, fromFixed(s.sum.Sub(sums[i%4], sums[(i+2)%4]), radius, int(w), prec))
	}
	return pick(5 - quadrant), pick(4 - quadrant)
}

// reduceAngle returns v - n*pi/2 at scale w, under 2 units off, and n mod 4, for the nearest n.
func (s *workspace) reduceAngle(v *number, w uint) (r *big.Int, quadrant uint) {
	extra := uint(max(0, v.Exponent())) + 4
	halfPi := piFixed(w + extra - 1)
	quarterPi := new(big.Int).Rsh(halfPi, 1)
	r = v.Truncate(&s.argument, int(w+extra))
	n, r := new(big.Int).DivMod(r.Add(r, quarterPi), halfPi, new(big.Int))
	return r.Rsh(r.Sub(r, quarterPi), extra), n.Bit(0) + 2*n.Bit(1)
}

// Atan encloses the inverse tangent.
func Atan(x Interval, prec uint) Interval { return monotone(x, realset.AtanShape, atanAt, prec) }

// atanCache holds atan(j/32).
var atanCache [33]constant

// atanAt brings |v| to u in [0, 1] by atan(v) = pi/2 - atan(1/v), takes the nearest t = j/32, and
// returns atan(t) + atan((u-t)/(1+u*t)). As u is under 2 units off, the quotient is under 3 off,
// and each constant is under 2 off.
func atanAt(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, -v.Sign(), prec)
	}
	n := dyadic.WordsFor(prec + guard + bitsBelowOne(v))
	w, size := uint(n)*bits.UintSize, v.Abs()
	inverted := size.Cmp(one) > 0
	if inverted {
		size, _ = precision(w+2).Quo(one, size, false)
	}
	var stores [3]dyadic.Scratch
	above, below, z := stores[0].Fixed(n), stores[1].Fixed(n), stores[2].Fixed(n)
	z.SetSize(size, 0)
	j := int(size.Truncate(new(big.Int), 6).Int64()+1) / 2
	above.AddMultiple(z, 32)
	above.AddFraction(-2*j, 1)
	below.AddMultiple(z, j)
	below.AddFraction(64, 1)
	sign := above.Abs()
	z.Quo(above, below)
	radius, sum, turn := z.OddSeries(-1), above, 1
	if clear(sum); inverted {
		sum.AddMultiple(piFixed(w-1).Bits(), 1)
		turn = -1
	}
	sum.AddMultiple(z, turn*sign)
	atanCache[j].addTo(sum, turn, func(w uint) *big.Int {
		total := new(big.Int)
		for i := range int64(j) { // atan((i+1)/32) - atan(i/32)
			total.Add(total, ratioSeries(32, 1024+i*(i+1), true, w))
		}
		return total
	})
	return around(sum, nil, radius+4, prec).withSignOf(v)
}

// Asin encloses the inverse sine.
func Asin(x Interval, prec uint) Interval { return monotone(x, realset.AsinShape, asinAt, prec) }

// asinAt uses asin(v) = 2*atan(v/(1 + sqrt(1 - v^2))).
func asinAt(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, v.Sign(), prec)
	}
	w, x := prec+guard, exactly(v)
	cos := Sqrt(Mul(Sub(unit, x, w), Add(unit, x, w), w), w)
	return Mul(two, Atan(Div(x, Add(unit, cos, w), w), w), prec)
}
