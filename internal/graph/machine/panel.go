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

func (q *quadrature) plan(lo, hi *big.Float, depth int) *panel {
	p := &panel{lo: lo, hi: hi, depth: depth, size: math.Inf(-1), spread: math.Inf(-1)}
	switch {
	case hi.IsInf():
		p.crude = q.farTail(bigival.Exact(lo), 1)
	case lo.IsInf():
		p.crude = q.farTail(q.neg(bigival.Exact(hi)), -1)
	default:
		q.planFinite(p)
	}
	q.reachEnds(p)
	if p.slack = p.leastWidth(); isSettled(p.crude) {
		p.size, p.slack = math.Inf(1), math.Inf(-1)
	} else if hasSign(p.crude) {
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

const (
	// floatRange is a size in bits near the end of float64's range.
	floatRange = 900
	// floatDetail is how many bits shorter than its centre a panel is when float64's rounding shows.
	floatDetail = 32
	// lostBits is more than two ways to compute one value differ by, unless one of them left float64's range.
	lostBits = 8
)

func (q *quadrature) planFinite(p *panel) {
	centre, radius := q.frame(p)
	f, atCentre := q.boxJets.plan(p, centre, radius), q.atBox(interval.FromBig(centre)).Big()
	smooth, tiny := f.isSmooth(), sizeBits(radius) < sizeBits(centre)-floatDetail
	p.needsBig = !atCentre.IsPoint() && math.Abs(sizeBits(atCentre)) > floatRange
	if q.boxJets.splits {
		// Over a long panel the plain range may be the narrower.
		values := q.atBox(interval.FromBig(bigival.NewOpen(p.lo, p.hi, true, true))).Big()
		p.crude = bigival.Intersect(p.crude, q.mul(q.add(radius, radius), meanOf(values)))
	}
	jetsFollow := q.boxJets.splits && min(math.Abs(boxSizeBits(f.c[0])), math.Abs(boxSizeBits(f.centre))) < floatRange
	if jetsFollow && widthBits(atCentre) > widthBits(q.mul(f.centre.Big(), f.scale))+lostBits {
		p.needsBig = true
	}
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
	if p.needsBig && !p.blind && !jetsFollow || q.bigKind > boxPrecision && (tiny || !smooth && p.depth > floatDetail) {
		for i, order := range [...]int{4, 2 * gaussPoints[q.rules-1]} {
			if !unmet() || i > 0 && !smooth {
				break
			}
			if q.bigJets[i] == nil {
				q.bigJets[i] = newJetEvaluator[bigBox](q.bigFold, bigKind(q.prec), order)
			}
			smooth = q.bigJets[i].plan(p, centre, radius).isSmooth()
		}
	}
	if !p.crude.IsBounded() && unmet() {
		q.planSingular(p, centre)
	}
}

// jetEvaluator runs a fold's body on jets.
type jetEvaluator[T any] struct {
	*taylorKind[T]
	logs *logKind[jet[T]]
	// splits says that values may be held by their logarithms.
	splits bool
	body   *Evaluator[logged[jet[T]]]
	inputs []logged[jet[T]]
}

func newJetEvaluator[T any](bf *bigFold, base baseKind[T], order int) *jetEvaluator[T] {
	k := newTaylorKind(base, order, bf.Meter)
	// An inner integral is taken so often that only a logarithm or a power of its exponentials repays the cost.
	k.tilts = bf.sharp && (bf.depth <= 1 || slices.ContainsFunc(bf.in.Fold.Body.Code, takesLogarithm))
	e := &jetEvaluator[T]{taylorKind: k, splits: k.tilts && !bf.in.Fold.Body.HasHeavyFold()}
	e.logs = &logKind[jet[T]]{base: k, splits: e.splits, rangeBits: base.rangeBits()}
	e.body = newEvaluator[logged[jet[T]]](bf.in.Fold.Body, e.logs, bf.Meter, true)
	for _, x := range bf.inputs {
		e.inputs = append(e.inputs, plainly(k.constant(base.fromBig(x))))
	}
	return e
}

func takesLogarithm(in Instruction) bool {
	return in.Op == expr.OpLog || in.Op == expr.OpLog1p || in.Op == expr.OpXLogX || in.Op == expr.OpXLogY || in.Op == expr.OpPow
}

// scaledJet is a jet times a positive constant, which may be far outside the range of the jet's numbers.
type scaledJet[T any] struct {
	jet[T]
	scale  bigBox
	values bigBox
}

func (f scaledJet[T]) isSmooth() bool { return f.values.IsBounded() && !f.noisy }

// over is the body at centre + unit·t, on a piece that lies around the centre and within |t| < 1/stretch.
func (e *jetEvaluator[T]) over(piece, centre, unit bigBox) scaledJet[T] {
	base, k := e.base, bigKind(max(e.precision(), boxPrecision))
	e.inputs[0] = plainly(jet[T]{c: []T{base.fromBig(piece), base.fromBig(unit)}, centre: base.fromBig(centre)})
	e.body.Run(e.inputs)
	f, scale := e.body.Value(0), bigOne
	if f.split && e.toBig(f.power).IsBounded() {
		shift := base.fromBig(bigival.Exact(e.toBig(f.power).Hi()))
		f.power, scale = e.binary(expr.OpSub, f.power, e.constant(shift)), k.exp(base.toBig(shift))
	}
	z := e.logs.plain(f)
	return scaledJet[T]{z, scale, k.mul(e.toBig(z), scale)}
}

// term encloses the coefficient of order n of f, over its piece.
func (e *jetEvaluator[T]) term(f scaledJet[T], n int) bigBox {
	return bigival.Mul(e.base.toBig(e.coefficient(f.c, n)), f.scale, e.precision())
}

// plan sets a panel's crude value and remainders. The rules' weights are positive and add
// up to the length, so the disturbance moves both the integral and the rule by its length times noise.
func (e *jetEvaluator[T]) plan(p *panel, centre, radius bigBox) scaledJet[T] {
	base, k := e.base, bigKind(max(e.precision(), boxPrecision))
	f := e.over(bigival.NewOpen(p.lo, p.hi, true, true), centre, k.mul(radius, bigival.Point(stretch)))
	length := bigival.Add(radius, radius, radius.Hi().Prec()+1)
	p.crude, p.remainders = k.mul(length, meanOf(f.values)), nil
	if !f.values.IsBounded() {
		return f
	}
	noise := bigZero
	if f.noisy {
		noise = k.mul(k.mul(length, f.scale), base.toBig(base.binary(expr.OpSub, f.noise, f.noise)))
	}
	for i := 0; i < len(gaussPoints) && 2*gaussPoints[i] <= e.order; i++ {
		p.remainders = append(p.remainders, k.add(noise, k.mul(k.mul(radius, gaussRemainder()[i]), e.term(f, 2*gaussPoints[i]))))
	}
	return f
}
