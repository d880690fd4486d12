package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// The scales of growth, fastest first: t², t·log t, t, log t, log log t and log log log t.
const (
	scaleSquare = iota
	scaleTLogT
	scaleLinear
	scaleLog
	scaleLogLog
	scaleLogLogLog
	scales
)

// earliestTail is a t from which every scale is positive and rising, and the ratio
// of each but the last to a faster one falls to 0.
const earliestTail = 16

// exponents stands for the envelope exp(Σ e[i]·scale_i(t)).
type exponents [scales]quantity

// growthTerm is a coefficient times an envelope. At each t, the coefficient and the
// exponents are some members of their enclosures, which may change with t.
type growthTerm struct {
	coef quantity
	exponents
}

// horizon is arithmetic on sums of such terms, for all t from some start on.
type horizon struct {
	namer
	// atStart holds each scale at the start, and ratio[i][j] the range of scale_i/scale_j.
	atStart [scales]bigBox
	ratio   [scales][scales]bigBox
}

func newHorizon(start bigBox, prec uint) *horizon {
	h := &horizon{namer: namer{bigKind: bigKind(prec)}}
	log := h.log(start)
	logLog := h.log(log)
	h.atStart = [scales]bigBox{h.mul(start, start), h.mul(start, log), start, log, logLog, h.log(logLog)}
	// log(y)/y is below 3/8, and falls from y = 3 on. So the last scale is below y = log log t times this.
	lastShare := bigival.Point(0.375)
	if bigival.Less(bigival.Point(3), logLog).Holds() {
		lastShare = h.div(h.atStart[scaleLogLogLog], logLog)
	}
	for i := range scales {
		h.ratio[i][i] = bigOne
		for j := range i {
			var most bigBox
			if i == scaleLogLogLog {
				most = h.mul(lastShare, h.ratio[scaleLogLog][j])
			} else {
				most = h.div(h.atStart[i], h.atStart[j])
			}
			h.ratio[i][j] = bigival.NewOpen(new(big.Float), most.Hi(), true, false)
			h.ratio[j][i] = h.div(bigOne, h.ratio[i][j])
		}
	}
	return h
}

// powerOfT is the envelope t^power·(log t)^logs.
func powerOfT(power, logs float64) exponents {
	return exponents{zeroQuantity, zeroQuantity, zeroQuantity, unnamed(bigival.Point(power)), unnamed(bigival.Point(logs)), zeroQuantity}
}

var (
	flatEnvelope = powerOfT(0, 0)
	// scaleEnvelopes are the scales themselves, but for the last, which is no envelope.
	scaleEnvelopes = [...]exponents{
		powerOfT(2, 0), powerOfT(1, 1), powerOfT(1, 0), powerOfT(0, 1),
		{zeroQuantity, zeroQuantity, zeroQuantity, zeroQuantity, zeroQuantity, oneQuantity},
	}
)

// leading is the fastest scale that e may have, or scales if e is flat.
func (e exponents) leading() int {
	for i := range scales {
		if !isZero(e[i].bigBox) {
			return i
		}
	}
	return scales
}

func (e exponents) zip(other exponents, f func(x, y quantity) quantity) exponents {
	for i := range e {
		e[i] = f(e[i], other[i])
	}
	return e
}

func (e exponents) equals(other exponents) bool {
	return slices.EqualFunc(e[:], other[:], quantity.is)
}

// rate encloses the log of an envelope over its leading scale.
func (h *horizon) rate(e exponents, leading int) bigBox {
	rate := e[leading].bigBox
	for i := leading + 1; i < scales; i++ {
		if !isZero(e[i].bigBox) {
			rate = h.add(rate, h.mul(e[i].bigBox, h.ratio[i][leading]))
		}
	}
	return rate
}

// valuesOf encloses the values of a term.
func (h *horizon) valuesOf(x growthTerm) bigBox {
	i := x.leading()
	if i == scales {
		return x.coef.bigBox
	}
	scale := bigival.New(h.atStart[i].Lo(), new(big.Float).SetInf(false))
	// A bound on a tail needs few bits.
	return h.mul(x.coef.bigBox, bigKind(64).exp(h.mul(h.rate(x.exponents, i), scale)))
}

// over encloses a term divided by an envelope.
func (h *horizon) over(x growthTerm, e exponents) bigBox {
	return h.valuesOf(growthTerm{x.coef, x.zip(e, h.minus)})
}

// collapse writes a sum that is not empty, fastest term first, as one term.
func (h *horizon) collapse(terms []growthTerm) growthTerm {
	sum := terms[0]
	for _, x := range terms[1:] {
		if share := h.over(x, sum.exponents); share.IsBounded() {
			sum.coef = unnamed(h.add(sum.coef.bigBox, share))
			continue
		}
		// Between two envelopes lies one whose exponents are between theirs.
		hull := sum.zip(x.exponents, func(a, b quantity) quantity { return pick(a.is(b), a, unnamed(bigival.Hull(a.bigBox, b.bigBox))) })
		a, b := sum.coef.bigBox, x.coef.bigBox
		if !bigival.LessEq(bigZero, h.mul(a, b)).Holds() {
			// With opposite signs, each is a share of the one that is larger at that t.
			a, b = h.mul(a, bigUnit), h.mul(b, bigUnit)
		}
		sum = growthTerm{unnamed(h.add(a, b)), hull}
	}
	return sum
}

// apart gives the flat part of a sum, and its other terms.
func (h *horizon) apart(terms []growthTerm) (flat quantity, rest []growthTerm) {
	flat = zeroQuantity
	for _, x := range terms {
		if x.leading() == scales {
			flat = h.plus(flat, x.coef)
		} else {
			rest = append(rest, x)
		}
	}
	return flat, rest
}

// mostGrowthTerms is how many terms are kept apart, so that they can still cancel.
const mostGrowthTerms = 5

// gathered orders terms from the fastest, adds like ones, and collapses the slowest.
func (h *horizon) gathered(terms []growthTerm) []growthTerm {
	sum := []growthTerm{}
	for _, x := range terms {
		if i := slices.IndexFunc(sum, func(y growthTerm) bool { return y.equals(x.exponents) }); i >= 0 {
			sum[i].coef = h.plus(sum[i].coef, x.coef)
		} else {
			sum = append(sum, x)
		}
	}
	sum = slices.DeleteFunc(sum, func(x growthTerm) bool { return isZero(x.coef.bigBox) })
	slices.SortStableFunc(sum, func(x, y growthTerm) int {
		return slices.CompareFunc(y.exponents[:], x.exponents[:], func(a, b quantity) int { return a.Hi().Cmp(b.Hi()) })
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
			terms = append(terms, growthTerm{h.times(x.coef, y.coef), x.zip(y.exponents, h.plus)})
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

// termTail uses that the envelope is u^s·du/dt, where u is t, or log t for an envelope that starts
// with 1/t, or log log t for one that starts with 1/(t·log t). For s < -1 the integral of u^s
// from U is U^(s+1)/(-s-1), which rises with s. The series exceeds it by at most its first
// term, which is at most U^s, and U^s/T where u is not t. For s >= -1 both diverge.
func (h *horizon) termTail(x growthTerm, series bool) bigBox {
	// The scale of the level is log u, and that before it is u.
	s, leading, level := bigZero, x.leading(), scaleLog
	for minusOne := unnamed(bigival.Point(-1)); leading == level && level < scaleLogLogLog && x.exponents[level].is(minusOne); {
		leading, level = leading+1, level+1
	}
	if leading < scales {
		s = h.mul(h.rate(x.exponents, leading), h.ratio[leading][level])
	}
	at := func(end *big.Float) bigBox {
		if end.Cmp(big.NewFloat(-1)) >= 0 {
			return bigival.PosInf()
		}
		if end.IsInf() {
			return bigZero
		}
		power := bigival.Exact(end)
		first := h.exp(h.mul(power, h.atStart[level]))
		integral := h.div(h.mul(first, h.atStart[level-1]), h.neg(h.add(power, bigOne)))
		if level > scaleLog {
			first = h.div(first, h.atStart[scaleLinear])
		}
		if series {
			return h.add(integral, h.mul(first, bigUnit))
		}
		return integral
	}
	coef, least, most := x.coef.bigBox, at(s.Lo()), at(s.Hi())
	switch lo, hi := coef.Lo().Sign(), coef.Hi().Sign(); {
	case isOnly(least, 1) && lo*hi > 0:
		return h.mul(coef, least)
	case most.IsBounded():
		return h.mul(meanOf(coef), pick(coef.IsBounded(), bigival.Hull(least, most), positives))
	}
	return meanOf(h.mul(coef, positives))
}

var positives = bigival.NewOpen(new(big.Float), new(big.Float).SetInf(false), true, true)
