package poly

import (
	"math/big"
	"slices"
)

// Dense is a polynomial in one variable: its coefficients from the constant up,
// the last of them not 0. The empty one is 0.
type Dense []*big.Rat

// Range is an interval that is not empty. A nil end is infinite.
type Range struct {
	Lo, Hi         *big.Rat
	LoOpen, HiOpen bool
}

// Signs says which signs a polynomial takes.
type Signs struct{ Negative, Zero, Positive bool }

func (s *Signs) add(sign int) {
	s.Negative, s.Zero, s.Positive = s.Negative || sign < 0, s.Zero || sign == 0, s.Positive || sign > 0
}

// At is the value of d at x.
func (r *Ring) At(d Dense, x *big.Rat) *big.Rat {
	value := ratZero
	for _, c := range slices.Backward(d) {
		r.Spend(2 * cost(ratBits(value)+ratBits(c)+ratBits(x)))
		value = addRat(mulRat(value, x), c)
	}
	return value
}

// SignsOn finds exactly which signs d takes on a range.
func (r *Ring) SignsOn(d Dense, on Range) Signs {
	var signs Signs
	if len(d) == 0 {
		return Signs{Zero: true}
	}
	if on.Lo != nil && !on.LoOpen {
		signs.add(r.At(d, on.Lo).Sign())
	}
	if on.Hi != nil && !on.HiOpen {
		signs.add(r.At(d, on.Hi).Sign())
	}
	if on.Lo != nil && on.Hi != nil && on.Lo.Cmp(on.Hi) >= 0 {
		return signs
	}
	first := r.signBeside(d, on.Lo, 1)
	signs.add(first)
	// A Sturm chain counts distinct roots, and ends in the gcd with the derivative,
	// in which each multiplicity is one less. The alternating sum of the counts is
	// the number of roots of odd multiplicity, which are where the sign changes.
	crossings := 0
	for parity := 1; len(d) > 1; parity = -parity {
		chain := r.sturmChain(d)
		roots := r.variations(chain, on.Lo, 1) - r.variations(chain, on.Hi, -1)
		if roots == 0 {
			break
		}
		signs.Zero = true
		crossings += parity * roots
		d = chain[len(chain)-1]
	}
	if crossings > 0 {
		signs.add(-first)
	}
	return signs
}

// signBeside is the sign of d, not 0, just to the right (side 1) or left (side -1)
// of x. A nil x is the infinity that has such a side.
func (r *Ring) signBeside(d Dense, x *big.Rat, side int) int {
	if x == nil {
		if side > 0 && len(d)%2 == 0 {
			return -d[len(d)-1].Sign()
		}
		return d[len(d)-1].Sign()
	}
	for direction := 1; ; d, direction = d.derivative(), direction*side {
		if sign := r.At(d, x).Sign(); sign != 0 {
			return sign * direction
		}
	}
}

func (r *Ring) variations(chain []Dense, x *big.Rat, side int) int {
	count, last := 0, 0
	for _, d := range chain {
		sign := r.signBeside(d, x, side)
		if sign == -last {
			count++
		}
		last = sign
	}
	return count
}

func (r *Ring) sturmChain(d Dense) []Dense {
	chain := []Dense{r.shrink(d, 1)}
	for next := r.shrink(d.derivative(), 1); len(next) > 0; {
		chain = append(chain, next)
		next = r.shrink(r.remainder(chain[len(chain)-2], next), -1)
	}
	return chain
}

func (d Dense) derivative() Dense {
	slope := make(Dense, len(d)-1)
	for i := range slope {
		slope[i] = mulRat(d[i+1], big.NewRat(int64(i+1), 1))
	}
	return slope
}

// shrink scales d to coprime integers, by a number of the given sign.
func (r *Ring) shrink(d Dense, sign int64) Dense {
	if len(d) == 0 {
		return nil
	}
	content := ratZero
	for _, c := range d {
		r.Spend(4 * cost(ratBits(c)+ratBits(content)))
		content = GCDRat(content, c)
	}
	scale := new(big.Rat).Quo(big.NewRat(sign, 1), content)
	shrunk := make(Dense, len(d))
	for i, c := range d {
		shrunk[i] = mulRat(c, scale)
	}
	return shrunk
}

// remainder is a positive multiple of the remainder of a by b.
func (r *Ring) remainder(a, b Dense) Dense {
	a = slices.Clone(a)
	lead := b[len(b)-1]
	size := new(big.Rat).Abs(lead)
	for len(a) >= len(b) {
		scale, shift := mulRat(a[len(a)-1], big.NewRat(int64(-lead.Sign()), 1)), len(a)-len(b)
		for i := range a {
			r.Spend(cost(ratBits(a[i]) + ratBits(lead)))
			if a[i] = mulRat(a[i], size); i >= shift {
				a[i] = addRat(a[i], mulRat(scale, b[i-shift]))
			}
		}
		for len(a) > 0 && a[len(a)-1].Sign() == 0 {
			a = a[:len(a)-1]
		}
	}
	return a
}
