package machine

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// panel is an open part of an integral's range. Its sizes are in bits (see bitsOf).
type panel struct {
	lo, hi *big.Float
	depth  int
	// crude encloses the integral over the panel.
	crude bigBox
	// remainders[i] encloses the integral less the sum by the rule of gaussPoints[i].
	remainders []bigBox
	// slack is the width that splitting can remove, and spread the width that it cannot:
	// that of the body at one point, from rounding and from wide arguments.
	size, slack, spread float64
	// blind says that the body is not bounded even at the centre.
	blind bool
	// needsBig says that float64 intervals cannot follow the body here.
	needsBig bool
}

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
}

// boxPrecision is the precision up to which float64 intervals give the values too.
const boxPrecision = 64

func (bf *bigFold) newQuadrature() *quadrature {
	q := &quadrature{bigFold: bf, bigKind: bigKind(bf.prec), goal: math.Inf(1)}
	// Callers raise the precision by long steps, so half of it is left for cancellation.
	q.bits, q.mostPanels = max(float64(bf.prec)*3/8, 56+float64(bf.prec)/4), 16*int(bf.prec)
	if bf.prec <= boxPrecision {
		q.bits = 44
	}
	// Each point of an outer fold costs a whole inner one.
	if outer := bf.in.Fold.Body.HasHeavyFold(); outer || bf.depth > 1 {
		q.bigKind, q.bits, q.mostPanels = boxPrecision, min(28+float64(bf.prec)/12, 46), 256
		if outer {
			q.bits, q.mostPanels = q.bits-4, 48
			// Refusing tells the caller that more precision will not help.
			if bf.prec > 2*boxPrecision {
				bf.Refused++
			}
		}
	}
	for q.rules = 1; q.rules < len(gaussPoints) && float64(gaussPoints[q.rules-1]) < q.bits/6; {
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
func (bf *bigFold) integral(lo, hi bigBox) bigBox {
	k := bigKind(bf.prec)
	isEnd := func(x bigBox) bool { return x.IsBounded() || isOnly(x, 1) || isOnly(x, -1) }
	switch {
	case !isEnd(lo) || !isEnd(hi):
		return anything()
	case bigival.Equal(lo, hi).Holds():
		return bigZero
	case bigival.Less(hi, lo).Holds():
		return k.neg(bf.integral(hi, lo))
	case !bigival.Less(lo, hi).Holds():
		return bf.sliver(bigival.Hull(lo, hi), k.sub(hi, lo))
	}
	// The panels cover what is certainly inside, and slivers what the ends leave open.
	from, to, total := new(big.Float).SetInf(true), new(big.Float).SetInf(false), bigZero
	if lo.IsBounded() {
		from = lo.Hi()
		total = bf.sliver(lo, k.sub(bigival.Exact(from), lo))
	}
	if hi.IsBounded() {
		to = hi.Lo()
		total = k.add(total, bf.sliver(hi, k.sub(hi, bigival.Exact(to))))
	}
	if from.Cmp(to) < 0 {
		total = k.add(total, bf.newQuadrature().over(from, to, widthBits(total)))
	}
	return total
}

// sliver encloses an integral over a part of x whose signed length may be 0.
func (bf *bigFold) sliver(x, length bigBox) bigBox {
	if isZero(length) {
		return bigZero
	}
	return bigival.Hull(bigZero, bigKind(bf.prec).mul(length, meanOf(bf.at(x))))
}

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
			q.goal = max(q.goal, p.slack-10)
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

// refine splits the worst panels, in rounds, until all meet the goal or a budget ends.
func (q *quadrature) refine(panels []*panel, spread float64) []*panel {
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
			if p.slack < worst-3 || p.slack <= q.goal && !math.IsInf(p.slack, 1) {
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

// cut is a point inside p, or nil. It halves the exponents where those are far apart.
func (q *quadrature) cut(p *panel) *big.Float {
	if !p.lo.IsInf() && !p.hi.IsInf() && p.lo.Sign()*p.hi.Sign() > 0 {
		if a, b := p.lo.MantExp(nil), p.hi.MantExp(nil); max(a-b, b-a) > 3 {
			return new(big.Float).SetMantExp(big.NewFloat(float64(p.lo.Sign())), (a+b)/2-1)
		}
	}
	return splitPoint(bigival.New(p.lo, p.hi), q.prec)
}

func (q *quadrature) plan(lo, hi *big.Float, depth int) *panel {
	p := &panel{lo: lo, hi: hi, depth: depth, size: math.Inf(-1), spread: math.Inf(-1)}
	switch {
	case hi.IsInf():
		p.crude = q.farTail(bigival.Exact(lo), bigZero, 1, 1, 0)
	case lo.IsInf():
		p.crude = q.farTail(q.neg(bigival.Exact(hi)), bigZero, -1, 1, 0)
	default:
		q.planFinite(p)
	}
	if p.slack = p.leastWidth(); isSettled(p.crude) {
		p.size, p.slack = math.Inf(1), math.Inf(-1)
	} else if isPositive(p.crude) || isNegative(p.crude) {
		p.size = max(p.size, min(bitsOf(p.crude.Lo()), bitsOf(p.crude.Hi())))
	}
	return p
}

func (p *panel) leastWidth() float64 {
	least := widthBits(p.crude)
	for _, r := range p.remainders {
		least = min(least, widthBits(r))
	}
	return least
}

// frame gives the centre and the radius of a finite panel.
func (q *quadrature) frame(p *panel) (centre, radius bigBox) {
	k, lo, hi := bigKind(q.prec+2), bigival.Exact(p.lo), bigival.Exact(p.hi)
	return k.mul(k.add(lo, hi), bigHalf), k.mul(k.sub(hi, lo), bigHalf)
}

func (q *quadrature) planFinite(p *panel) {
	const floatRange, floatDetail = 900, 32
	centre, radius := q.frame(p)
	smooth, atCentre := q.boxJets.plan(p, centre, radius), q.atBox(interval.FromBig(centre)).Big()
	tiny := sizeBits(radius) < sizeBits(centre)-floatDetail
	p.needsBig = !atCentre.IsPoint() && math.Abs(sizeBits(atCentre)) > floatRange
	if p.needsBig && sizeBits(p.crude) < q.goal && !math.IsInf(q.goal, 1) {
		return
	}
	if p.needsBig || q.bigKind > boxPrecision {
		atCentre = q.at(centre)
	}
	if p.blind = !atCentre.IsBounded(); !p.blind {
		length := sizeBits(radius) + 1
		p.size, p.spread = sizeBits(atCentre)+length, widthBits(atCentre)+length
	}
	unmet := func() bool { return !isSettled(p.crude) && !(p.leastWidth() <= q.goal && p.crude.IsBounded()) }
	// A short panel beside a kink needs few coefficients, so those are tried first.
	if p.needsBig && !p.blind || q.bigKind > boxPrecision && (tiny || !smooth && p.depth > floatDetail) {
		for i, order := range [...]int{4, 2 * gaussPoints[q.rules-1]} {
			if !unmet() || i > 0 && !smooth {
				break
			}
			if q.bigJets[i] == nil {
				q.bigJets[i] = newJetEvaluator[bigBox](q.bigFold, bigKind(q.prec), order)
			}
			smooth = q.bigJets[i].plan(p, centre, radius)
		}
	}
	// At a singular end, x = end ± 1/t and dx = dt/t².
	if start := q.div(bigHalf, radius); !p.crude.IsBounded() && unmet() && bigival.LessEq(bigival.Point(earliestTail), start).Holds() {
		for i, end := range [...]*big.Float{p.lo, p.hi} {
			// Only an end that has outlasted some halvings is likely to be singular.
			if p.depth < 8 || int(end.MinPrec()) < int(centre.Lo().MinPrec())-3 || end.Sign() == 0 {
				p.crude = bigival.Intersect(p.crude, q.farTail(start, bigival.Exact(end), float64(1-2*i), -1, -2))
			}
		}
	}
}

// value encloses the integral over a panel, by the smallest rule that meets the goal.
func (q *quadrature) value(p *panel) bigBox {
	enough := max(q.goal, p.slack+1)
	rule := slices.IndexFunc(p.remainders, func(r bigBox) bool { return widthBits(r) <= enough })
	if widthBits(p.crude) <= enough || rule < 0 || !q.Allows(float64(gaussPoints[rule]*q.body.program.Size())) {
		return p.crude
	}
	centre, radius := q.frame(p)
	gauss, sum := gaussRuleOf(gaussPoints[rule], uint(q.bigKind)), anything()
	if !p.needsBig && (q.bigKind <= boxPrecision || p.size-40 < enough) {
		sum = gaussSum(boxKind{}, gauss.boxNodes, gauss.boxWeights, interval.FromBig(centre), interval.FromBig(radius), q.atBox).Big()
	}
	if !sum.IsBounded() || q.bigKind > boxPrecision && widthBits(sum) > enough {
		sum = gaussSum(q.bigKind, gauss.nodes, gauss.weights, centre, radius, q.at)
	}
	return bigival.Intersect(p.crude, q.add(sum, p.remainders[rule]))
}

func (q *quadrature) atBox(x box) box {
	q.boxInputs[0] = x
	q.boxes.Run(q.boxInputs)
	return q.boxes.Value(0)
}

// jetEvaluator runs a fold's body on jets.
type jetEvaluator[T any] struct {
	*taylorKind[T]
	body   *Evaluator[jet[T]]
	inputs []jet[T]
}

func newJetEvaluator[T any](bf *bigFold, base baseKind[T], order int) *jetEvaluator[T] {
	k := newTaylorKind(base, order, bf.Meter)
	e := &jetEvaluator[T]{taylorKind: k, body: newEvaluator[jet[T]](bf.in.Fold.Body, k, bf.Meter, true)}
	for _, x := range bf.inputs {
		e.inputs = append(e.inputs, k.constant(base.fromBig(x)))
	}
	return e
}

// plan sets a panel's crude value and remainders. The rules' weights are positive and add
// up to the length, so the disturbance moves both the integral and the rule by its length times noise.
func (e *jetEvaluator[T]) plan(p *panel, centre, radius bigBox) (smooth bool) {
	base, k := e.base, bigKind(max(e.precision(), boxPrecision))
	x := []T{base.fromBig(bigival.NewOpen(p.lo, p.hi, true, true)), base.fromBig(k.mul(radius, bigival.Point(stretch)))}
	e.inputs[0] = jet[T]{c: x, centre: base.fromBig(centre)}
	e.body.Run(e.inputs)
	f, length := e.body.Value(0), bigival.Add(radius, radius, radius.Hi().Prec()+1)
	values := base.toBig(f.c[0])
	p.crude, p.remainders = k.mul(length, meanOf(values)), nil
	if !values.IsBounded() {
		return false
	}
	noise := bigZero
	if f.noisy {
		noise = k.mul(length, base.toBig(base.binary(expr.OpSub, f.noise, f.noise)))
	}
	for i := 0; i < len(gaussPoints) && 2*gaussPoints[i] <= e.order; i++ {
		coefficient := base.toBig(e.coefficient(f.c, 2*gaussPoints[i]))
		p.remainders = append(p.remainders, k.add(noise, k.mul(k.mul(radius, gaussRemainder()[i]), coefficient)))
	}
	return !f.noisy
}
