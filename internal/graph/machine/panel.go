package machine

import (
	"math"
	"math/big"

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

// singularDepth is how many halvings an end outlasts before it gets the dear bound of a singularity.
const singularDepth = 8

func (q *quadrature) planFinite(p *panel) {
	// In bits: sizes near the end of float64's range, and panels so short that its rounding shows.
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
			if p.depth < singularDepth || int(end.MinPrec()) < int(centre.Lo().MinPrec())-3 || end.Sign() == 0 {
				p.crude = bigival.Intersect(p.crude, q.farTail(start, bigival.Exact(end), float64(1-2*i), -1, -2))
			}
		}
	}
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
