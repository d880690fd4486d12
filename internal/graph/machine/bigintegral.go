package machine

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/gauss"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// quadrature encloses one integral. Panels are planned with jets on float64 intervals,
// which bound the remainder of a Gauss rule; only the rules' sums need every bit.
// The accuracy that it aims at steers the work: the result is an enclosure regardless.
type quadrature struct {
	*bigFold
	bigKind
	// bits is the relative accuracy aimed at, and goal the slack that a panel may keep.
	bits, goal float64
	mostPanels int
	// rules is how many of gaussPoints are in use.
	rules     int
	boxInputs []box
	boxes     *Evaluator[box]
	boxJets   *jetEvaluator[box]
	// bigJets are of a low order and of the full one.
	bigJets [2]*jetEvaluator[bigBox]
	// singularEnds are those that the outer panels must reach for.
	singularEnds []singularEnd
}

// boxPrecision is the precision up to which float64 intervals give the values too.
const boxPrecision = 64

const (
	// baseBits makes even a low precision aim past that of float64.
	baseBits = 56
	// panelsPerBit lets halving close in on several singular points, a bit at a time.
	panelsPerBit = 16
	// boxBits leaves float64's last bits to the rounding of a sum.
	boxBits = 44
	// nestedBits is the least aim of nested integrals, whose costs multiply.
	nestedBits = 28
	// mostNestedBits is about all that float64 intervals give.
	mostNestedBits = 46
	// innerPanels bounds an inner integral.
	innerPanels = 256
	// outerSpareBits lets an outer integral aim lower than the values that it adds.
	outerSpareBits = 4
	// outerPanels is few, as each point of a panel is an inner integral.
	outerPanels = 48
	// bitsPerPoint is about what a point of a rule gains on a panel that is well inside a smooth range.
	bitsPerPoint = 6
)

func (bf *bigFold) newQuadrature() *quadrature {
	q := &quadrature{bigFold: bf, bigKind: bigKind(bf.prec), goal: math.Inf(1)}
	// Callers raise the precision by long steps, so half of it is left for cancellation.
	q.bits, q.mostPanels = max(float64(bf.prec)*3/8, baseBits+float64(bf.prec)/4), panelsPerBit*int(bf.prec)
	if bf.prec <= boxPrecision {
		q.bits = boxBits
	}
	// Each point of an outer fold costs a whole inner one.
	if outer := bf.in.Fold.Body.HasHeavyFold(); outer || bf.depth > 1 {
		q.bigKind, q.bits, q.mostPanels = boxPrecision, min(nestedBits+float64(bf.prec)/12, mostNestedBits), innerPanels
		if outer {
			q.bits, q.mostPanels = q.bits-outerSpareBits, outerPanels
			// Refusing tells the caller that more precision will not help.
			if bf.prec > 2*boxPrecision {
				bf.Refused++
			}
		}
	}
	for q.rules = 1; q.rules < len(gaussPoints) && float64(gaussPoints[q.rules-1]) < q.bits/bitsPerPoint; {
		q.rules++
	}
	for _, x := range bf.inputs {
		q.boxInputs = append(q.boxInputs, interval.FromBig(x))
	}
	q.boxes = newEvaluator(bf.in.Fold.Body, boxKind{}, bf.Meter, true)
	q.boxJets = newJetEvaluator[box](bf, boxKind{}, 2*gaussPoints[q.rules-1])
	return q
}

// integral is signed: it changes sign with the order of its ends.
func (bf *bigFold) integral(first, last quantity) bigBox {
	k, lo, hi := bigKind(bf.prec), first.bigBox, last.bigBox
	// order lists the ends from the lower.
	order, reversed := [2]int{0, 1}, bigival.Less(hi, lo).Holds()
	if reversed {
		first, last, lo, hi, order = last, first, hi, lo, [2]int{1, 0}
	}
	isEnd := func(x bigBox) bool { return x.IsBounded() || isOnly(x, 1) || isOnly(x, -1) }
	switch {
	case !isEnd(lo) || !isEnd(hi):
		return anything()
	case bigival.Equal(lo, hi).Holds():
		return bigZero
	case !bigival.Less(lo, hi).Holds():
		return bf.sliver(bigival.Hull(lo, hi), k.sub(hi, lo))
	}
	// The panels cover what is certainly inside, and slivers what the ends leave open.
	from, to := new(big.Float).SetInf(true), new(big.Float).SetInf(false)
	var ends []singularEnd
	if lo.IsBounded() {
		from = lo.Hi()
		ends = append(ends, singularEnd{first, order[0], from, bf.sliver(lo, k.sub(bigival.Exact(from), lo))})
	}
	if hi.IsBounded() {
		to = hi.Lo()
		ends = append(ends, singularEnd{last, order[1], to, bf.sliver(hi, k.sub(hi, bigival.Exact(to)))})
	}
	total, singular := bigZero, []singularEnd(nil)
	for _, end := range ends {
		if bf.sharp && !end.sliver.IsBounded() && from.Cmp(to) < 0 {
			singular = append(singular, end)
		} else {
			total = k.add(total, end.sliver)
		}
	}
	if from.Cmp(to) < 0 {
		q := bf.newQuadrature()
		q.singularEnds = singular
		total = k.add(total, q.over(from, to, widthBits(total)))
	}
	return pick(reversed, k.neg(total), total)
}

// sliver encloses an integral over a part of x whose signed length may be 0.
func (bf *bigFold) sliver(x, length bigBox) bigBox {
	if isZero(length) {
		return bigZero
	}
	return bigival.Hull(bigZero, bigKind(bf.prec).mul(length, meanOf(bf.at(x))))
}

// finerThanWorstBits lets a thousand panels together lose no more than the worst.
const finerThanWorstBits = 10

// over encloses the integral between exact ends. Slack below the given spread is not worth removing.
func (q *quadrature) over(from, to *big.Float, spread float64) bigBox {
	cuts := []*big.Float{from}
	for _, cut := range []float64{-earliestTail, 0, earliestTail} {
		if c := big.NewFloat(cut); from.Cmp(c) < 0 && c.Cmp(to) < 0 && (cut == 0 || from.IsInf() || to.IsInf()) {
			cuts = append(cuts, c)
		}
	}
	cuts = append(cuts, to)
	var panels []*panel
	for i := 1; i < len(cuts); i++ {
		panels = append(panels, q.plan(cuts[i-1], cuts[i], 0))
	}
	panels = q.refine(panels, spread)
	if len(panels) >= q.mostPanels && q.depth == 1 {
		q.Refused++
	}
	total, finite := bigZero, !slices.ContainsFunc(panels, func(p *panel) bool { return !p.crude.IsBounded() })
	if finite {
		// Where the budget ran out, no panel needs to be much finer than the worst.
		for _, p := range panels {
			q.goal = max(q.goal, p.slack-finerThanWorstBits)
		}
	}
	for _, p := range panels {
		value := p.crude
		if finite {
			value = q.value(p)
		}
		total = bigival.Add(total, value, q.prec)
	}
	return total
}

// roundBits says how near to the worst a panel must be to split in the same round.
const roundBits = 3

// refine splits the worst panels, in rounds, until all meet the goal or a budget ends.
func (q *quadrature) refine(panels []*panel, spread float64) []*panel {
	// A body that is unbounded at so many centres will not be bounded by splitting.
	const mostBlind = 12
	start := q.Work
	for blind, unbounded := 0, 0; len(panels) < q.mostPanels && blind < mostBlind && unbounded < 3*int(q.prec); {
		worst := math.Inf(-1)
		q.goal = spread - 4
		for _, p := range panels {
			if p.crude.IsUndefined() {
				return panels
			}
			q.goal, worst = max(q.goal, p.size-q.bits, p.spread-2), max(worst, p.slack)
		}
		if worst <= q.goal && !math.IsInf(worst, 1) {
			break
		}
		var next []*panel
		for i, p := range panels {
			if p.slack < worst-roundBits || p.slack <= q.goal && !math.IsInf(p.slack, 1) {
				next = append(next, p)
				continue
			}
			cut := q.cut(p)
			// The rules' sums will take about as much work as the plan has.
			if cut == nil || !q.Allows(float64(q.Work-start)) {
				return append(next, panels[i:]...)
			}
			if math.IsInf(p.slack, 1) {
				unbounded++
			}
			if p.blind {
				blind++
			}
			next = append(next, q.plan(p.lo, cut, p.depth+1), q.plan(cut, p.hi, p.depth+1))
		}
		panels = next
	}
	return panels
}

// farExponents is the difference of exponents from which halving the length is slow.
const farExponents = 3

// cut is a point inside p, or nil. It halves the exponents where those are far apart.
func (q *quadrature) cut(p *panel) *big.Float {
	if !p.lo.IsInf() && !p.hi.IsInf() && p.lo.Sign()*p.hi.Sign() > 0 {
		if a, b := p.lo.MantExp(nil), p.hi.MantExp(nil); max(a-b, b-a) > farExponents {
			return new(big.Float).SetMantExp(big.NewFloat(float64(p.lo.Sign())), (a+b)/2-1)
		}
	}
	return splitPoint(bigival.New(p.lo, p.hi), q.prec)
}

// boxSumBits is the accuracy to expect of a rule's sum on float64 intervals.
const boxSumBits = 40

// value encloses the integral over a panel, by the smallest rule that meets the goal.
func (q *quadrature) value(p *panel) bigBox {
	enough := max(q.goal, p.slack+1)
	rule := slices.IndexFunc(p.remainders, func(r bigBox) bool { return widthBits(r) <= enough })
	if widthBits(p.crude) <= enough || rule < 0 || !q.Allows(float64(gaussPoints[rule]*q.body.program.Size())) {
		return p.crude
	}
	centre, radius := q.frame(p)
	chosen, sum := gauss.Of(gaussPoints[rule], uint(q.bigKind)), anything()
	if !p.needsBig && (q.bigKind <= boxPrecision || p.size-boxSumBits < enough) {
		sum = gaussSum(boxKind{}, chosen.BoxNodes, chosen.BoxWeights, interval.FromBig(centre), interval.FromBig(radius), q.atBox).Big()
	}
	if !sum.IsBounded() || q.bigKind > boxPrecision && widthBits(sum) > enough || q.boxJets.splits && widthBits(sum) > enough+lostBits {
		sum = gaussSum(q.bigKind, chosen.Nodes, chosen.Weights, centre, radius, q.at)
	}
	return bigival.Intersect(p.crude, q.add(sum, p.remainders[rule]))
}

func (q *quadrature) atBox(x box) box {
	q.boxInputs[0] = x
	q.boxes.Run(q.boxInputs)
	return q.boxes.Value(0)
}
