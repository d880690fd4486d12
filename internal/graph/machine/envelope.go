package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// The scales of growth, fastest first: t², t·log t, t, log t and log log t.
const (
	scaleSquare = iota
	scaleTLogT
	scaleLinear
	scaleLog
	scaleLogLog
	scales
)

// earliestTail is a t from which every scale is positive and rising, and the ratio
// of each to a faster one falls to 0.
const earliestTail = 16

// exponents stands for the envelope exp(Σ e[i]·scale_i(t)).
type exponents [scales]bigBox

// growthTerm is a coefficient times an envelope. At each t, the coefficient and the
// exponents are some members of their enclosures, which may change with t.
type growthTerm struct {
	coef bigBox
	exponents
}

// horizon is arithmetic on sums of such terms, for all t from some start on.
type horizon struct {
	bigKind
	// atStart holds each scale at the start, and ratio[i][j] the range of scale_i/scale_j.
	atStart [scales]bigBox
	ratio   [scales][scales]bigBox
}

func newHorizon(start bigBox, prec uint) *horizon {
	h := &horizon{bigKind: bigKind(prec)}
	log := h.log(start)
	h.atStart = [scales]bigBox{h.mul(start, start), h.mul(start, log), start, log, h.log(log)}
	for i := range scales {
		h.ratio[i][i] = bigOne
		for j := range i {
			h.ratio[i][j] = bigival.NewOpen(new(big.Float), h.div(h.atStart[i], h.atStart[j]).Hi(), true, false)
			h.ratio[j][i] = h.div(bigOne, h.ratio[i][j])
		}
	}
	return h
}

// powerOfT is the envelope t^power·(log t)^logs.
func powerOfT(power, logs float64) exponents {
	return exponents{bigZero, bigZero, bigZero, bigival.Point(power), bigival.Point(logs)}
}

var (
	flatEnvelope = powerOfT(0, 0)
	// scaleEnvelopes are the scales themselves, but for the last, which is no envelope.
	scaleEnvelopes = [...]exponents{powerOfT(2, 0), powerOfT(1, 1), powerOfT(1, 0), powerOfT(0, 1)}
)

// leading is the fastest scale that e may have, or scales if e is flat.
func (e exponents) leading() int {
	for i := range scales {
		if !isZero(e[i]) {
			return i
		}
	}
	return scales
}

func (e exponents) zip(other exponents, f func(x, y bigBox) bigBox) exponents {
	for i := range e {
		e[i] = f(e[i], other[i])
	}
	return e
}

func (e exponents) equals(other exponents) bool {
	return slices.EqualFunc(e[:], other[:], func(x, y bigBox) bool { return bigival.Equal(x, y).Holds() })
}

// rate encloses the log of an envelope over its leading scale.
func (h *horizon) rate(e exponents, leading int) bigBox {
	rate := e[leading]
	for i := leading + 1; i < scales; i++ {
		if !isZero(e[i]) {
			rate = h.add(rate, h.mul(e[i], h.ratio[i][leading]))
		}
	}
	return rate
}

// valuesOf encloses the values of a term.
func (h *horizon) valuesOf(x growthTerm) bigBox {
	i := x.leading()
	if i == scales {
		return x.coef
	}
	scale := bigival.New(h.atStart[i].Lo(), new(big.Float).SetInf(false))
	// A bound on a tail needs few bits.
	return h.mul(x.coef, bigKind(64).exp(h.mul(h.rate(x.exponents, i), scale)))
}

// over encloses a term divided by an envelope.
func (h *horizon) over(x growthTerm, e exponents) bigBox {
	return h.valuesOf(growthTerm{x.coef, x.zip(e, h.sub)})
}

// collapse writes a sum that is not empty, fastest term first, as one term.
func (h *horizon) collapse(terms []growthTerm) growthTerm {
	sum := terms[0]
	for _, x := range terms[1:] {
		if share := h.over(x, sum.exponents); share.IsBounded() {
			sum.coef = h.add(sum.coef, share)
			continue
		}
		// Between two envelopes lies one whose exponents are between theirs.
		hull := sum.zip(x.exponents, bigival.Hull)
		if bigival.LessEq(bigZero, h.mul(sum.coef, x.coef)).Holds() {
			sum = growthTerm{h.add(sum.coef, x.coef), hull}
			continue
		}
		// With opposite signs, each is a share of the one that is larger at that t.
		sum = growthTerm{h.add(h.mul(sum.coef, bigUnit), h.mul(x.coef, bigUnit)), hull}
	}
	return sum
}

// mostGrowthTerms is how many terms are kept apart, so that they can still cancel.
const mostGrowthTerms = 5

// gathered orders terms from the fastest, adds like ones, and collapses the slowest.
func (h *horizon) gathered(terms []growthTerm) []growthTerm {
	sum := []growthTerm{}
	for _, x := range terms {
		if i := slices.IndexFunc(sum, func(y growthTerm) bool { return y.equals(x.exponents) }); i >= 0 {
			sum[i].coef = h.add(sum[i].coef, x.coef)
		} else {
			sum = append(sum, x)
		}
	}
	sum = slices.DeleteFunc(sum, func(x growthTerm) bool { return isZero(x.coef) })
	slices.SortStableFunc(sum, func(x, y growthTerm) int {
		return slices.CompareFunc(y.exponents[:], x.exponents[:], func(a, b bigBox) int { return a.Hi().Cmp(b.Hi()) })
	})
	if last := mostGrowthTerms - 1; len(sum) > mostGrowthTerms {
		sum = append(sum[:last], h.collapse(sum[last:]))
	}
	return sum
}

func (h *horizon) product(xs, ys []growthTerm) []growthTerm {
	var terms []growthTerm
	for _, x := range xs {
		for _, y := range ys {
			terms = append(terms, growthTerm{h.mul(x.coef, y.coef), x.zip(y.exponents, h.add)})
		}
	}
	return h.gathered(terms)
}

// tail encloses the integral of a sum of terms from the start on, or, for a series,
// its sum over the whole numbers from the start on.
func (h *horizon) tail(terms []growthTerm, series bool) bigBox {
	total := bigZero
	for _, x := range terms {
		total = h.add(total, h.termTail(x, series))
	}
	if !total.IsBounded() && len(terms) > 1 {
		return h.termTail(h.collapse(terms), series)
	}
	return total
}

// termTail uses that the envelope is t^s, where s is its log over log t. For s < -1 the
// integral of t^s from T is T^(s+1)/(-s-1), which rises with s, and the series
// exceeds it by at most T^s. For s >= -1 both diverge.
func (h *horizon) termTail(x growthTerm, series bool) bigBox {
	s := bigZero
	if i := x.leading(); i < scales {
		s = h.mul(h.rate(x.exponents, i), h.ratio[i][scaleLog])
	}
	at := func(end *big.Float) bigBox {
		if end.Cmp(big.NewFloat(-1)) >= 0 {
			return bigival.PosInf()
		}
		if end.IsInf() {
			return bigZero
		}
		power := bigival.Exact(end)
		first := h.exp(h.mul(power, h.atStart[scaleLog]))
		integral := h.div(h.mul(first, h.atStart[scaleLinear]), h.neg(h.add(power, bigOne)))
		if series {
			return h.add(integral, h.mul(first, bigUnit))
		}
		return integral
	}
	least, most := at(s.Lo()), at(s.Hi())
	switch lo, hi := x.coef.Lo().Sign(), x.coef.Hi().Sign(); {
	case isOnly(least, 1) && lo*hi > 0:
		return h.mul(x.coef, least)
	case most.IsBounded():
		return h.mul(meanOf(x.coef), pick(x.coef.IsBounded(), bigival.Hull(least, most), positives))
	}
	return meanOf(h.mul(x.coef, positives))
}

var positives = bigival.NewOpen(new(big.Float), new(big.Float).SetInf(false), true, true)
