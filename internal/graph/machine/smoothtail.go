package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

const (
	// bitsPerOrder is what each order of the formula gains, from termsBeforeSmooth on.
	bitsPerOrder = 5
	// doublingsPerTail spaces the dear bounds on what is left of the series.
	doublingsPerTail = 12
	// mostDoublings stays within float64's range.
	mostDoublings = 900
)

// smoothTail encloses a series from a positive index on, aiming at a width in bits. It is Euler and
// Maclaurin's formula: with c_n = f⁽ⁿ⁾/n!, the Bernoulli numbers B_n, and an even m,
//
//	f(a) + ... + f(b-1) = ∫ f + [Σ B_n·c_{n-1}/n over n = 1..m] + R,  |R| <= |B_m|·∫|c_m|,
//
// where the integrals and the bracket go from a to b. It needs f to be smooth on [a, b], and b is as far
// as that is shown, or as is needed. The body's growth bounds the sum from b on.
func (q *quadrature) smoothTail(first int64, aim float64) bigBox {
	order := 2 * (int(q.bits)/(2*bitsPerOrder) + 1)
	a := bigival.Point(float64(first))
	b, roughness, jets := a, bigZero, newJetEvaluator[box](q.bigFold, boxKind{}, order)
	for doublings := 1; doublings <= mostDoublings && q.Allows(float64(order*q.body.program.Size())); doublings++ {
		// The pieces overlap, so that no kink lies between two of them.
		centre, radius := q.mul(b, bigival.Point(1.5)), q.mul(b, bigival.Point(0.5625))
		unit := q.mul(radius, bigival.Point(stretch))
		f := jets.over(bigival.Hull(q.sub(centre, radius), q.add(centre, radius)), centre, unit)
		if !f.isSmooth() {
			break
		}
		roughness = q.add(roughness, q.div(q.mul(b, bigival.Abs(jets.term(f, order), 0)), q.powInt(unit, order)))
		if b = q.add(b, b); doublings%doublingsPerTail == 0 {
			if rest, _ := q.seriesTail(b); widthBits(rest) <= aim {
				break
			}
		}
	}
	remainder := q.mul(q.mul(bigival.Bernoulli(order/2, boxPrecision), roughness), q.sub(bigUnit, bigUnit))
	rest, _ := q.seriesTail(b)
	total := q.add(remainder, rest)
	if !b.IsPoint() || !bigival.Less(a, b).Holds() || !total.IsBounded() {
		return anything()
	}
	total = q.add(total, q.sub(q.correction(b, order), q.correction(a, order)))
	return q.add(total, q.over(a.Lo(), b.Lo(), max(aim, widthBits(total))))
}

// correction is the bracket of Euler and Maclaurin's formula at x.
func (q *quadrature) correction(x bigBox, order int) bigBox {
	jets := newJetEvaluator[bigBox](q.bigFold, q.bigKind, order)
	f := jets.over(bigival.Near(x, q.prec), x, bigOne)
	if !f.isSmooth() {
		return anything()
	}
	sum := q.neg(q.mul(f.values, bigHalf))
	for n := 2; n <= order; n += 2 {
		sum = q.add(sum, q.div(q.mul(bigival.Bernoulli(n/2, q.prec), jets.term(f, n-1)), bigival.Point(float64(n))))
	}
	return sum
}
