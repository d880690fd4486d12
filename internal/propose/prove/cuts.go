package prove

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const (
	// blindCutWeight puts last a cut at which the two sides do not meet.
	blindCutWeight = 40
	// contactCutWeight is low, as a cut where the sides meet leaves the contact at an end.
	contactCutWeight = 4
)

// cutAtContact parts the region where the gap's derivative is 0, so that contact is made at an end.
func (s *calculus) cutAtContact(d direction) (options []option) {
	if d.multiplier != expr.None {
		return nil
	}
	for _, a := range s.criticalPoints(d) {
		weight := blindCutWeight + s.forms.weight(d.inner(), d.slope)
		if s.samples.vanishes(d.Without(d.x), s.k.At(d.gap, d.x, a)) {
			weight = contactCutWeight + s.forms.weight(d.inner(), d.slope)
		}
		options = append(options, option{weight, func(g goal) *derivation {
			return s.splitter.byCases(g, s.g.LessEq(d.x, a), s.prove, s.prove)
		}})
	}
	return options
}

// parabolaWeight is for the further comparison, with the parabola.
const parabolaWeight = 4

// interpolated bounds a gap that has one value at both ends by the parabola through them
// that touches 0. What lies above the parabola must be concave.
func (s *calculus) interpolated(d direction) []option {
	g, span := s.g, d.Range(d.x)
	if span.LoOpen || span.HiOpen || d.strict {
		return nil
	}
	height := s.k.At(d.gap, d.x, span.Lo)
	if others := d.Without(d.x); s.samples.vanishes(others, height) || !s.samples.vanishes(others, g.Sub(height, s.k.At(d.gap, d.x, span.Hi))) {
		return nil
	}
	offset := g.Div(g.Sub(g.Mul(g.Int(2), d.x), g.Add(span.Lo, span.Hi)), g.Sub(span.Hi, span.Lo))
	parabola := g.Mul(s.forms.simplify(d.Region, height), g.Square(offset))
	above := direction{goal: d.goal, x: d.x, view: view{gap: g.Sub(d.gap, parabola)}}
	curve := g.Diff(g.Diff(above.gap, d.x), d.x)
	if positive, _ := s.samples.signs(d.inner(), curve); positive {
		return nil
	}
	through := s.rule(step("through", parabola), s.smoothly(above, enclose.Continuous, step("concave", d.x)))
	return []option{{parabolaWeight + s.forms.weight(d.inner(), curve), s.rewriter.rewriting(g.Int(0), d.gap, g.Int(1), through)}}
}

const (
	// nearEndShare is the part of a range, after squash, that counts as near an end.
	nearEndShare = 0.2
	// endCutWeight puts the cut after the moves that keep the range whole.
	endCutWeight = 6
	// endDistanceWeight prefers the variable in which bisection stopped nearest to an end.
	endDistanceWeight = 100
)

// nearAnEnd cuts off a piece on which the gap is monotone, at the end where bisection is stuck.
func (s *calculus) nearAnEnd(d direction) []option {
	boxes, v := s.bisector.of(d.goal), s.g.Aux(d.x)
	if boxes.trouble == nil {
		return nil
	}
	hull := d.Hull()[v]
	upper := squash(hull.Hi())-squash(boxes.trouble[v].Mid()) < squash(boxes.trouble[v].Mid())-squash(hull.Lo())
	end, side := hull.Lo(), 1.0
	if upper {
		end, side = hull.Hi(), -1
	}
	distance := math.Abs(squash(end)-squash(boxes.trouble[v].Mid())) / (squash(hull.Hi()) - squash(hull.Lo()))
	turn, sign := s.firstTurn(d, side)
	if sign == 0 || distance > nearEndShare {
		return nil
	}
	cut := s.g.Rat(between(end, turn))
	if !s.k.Ordered(d.Range(d.x).Lo, cut) || !s.k.Ordered(cut, d.Range(d.x).Hi) {
		return nil
	}
	near := func(g goal) *derivation {
		piece := d
		piece.goal = g
		for _, o := range s.monotone(piece) {
			if proof := o.tactic(g); proof != nil {
				return proof
			}
		}
		return nil
	}
	// In a tail, the terms that die out may be given away.
	pieces := []tactic{first(s.evident, near, when(math.IsInf(end, 0), s.isolator.discarding)), s.prove}
	if upper {
		slices.Reverse(pieces)
	}
	return []option{{endCutWeight + s.forms.weight(d.inner(), d.slope) + int(endDistanceWeight*distance), s.rule(step("split", d.x, cut), pieces...)}}
}

// tailCutWeight puts this fixed cut after one that bisection suggests.
const tailCutWeight = 12

// offTheTail cuts an infinite range in one variable where exponentials have taken over, so
// that bisection can have the middle.
func (s *calculus) offTheTail(d direction) []option {
	// By here an exponential has outgrown the low powers.
	const far = 8
	if d.multiplier != expr.None || len(s.variables(d.goal)) > 1 {
		return nil
	}
	for _, side := range []int64{1, -1} {
		span := d.Range(d.x)
		if end, _ := span.End(side > 0); s.g.IsInf(end, int(side)) && s.isInterior(span, float64(side*far/2)) {
			return []option{{tailCutWeight + s.forms.weight(d.inner(), d.slope), s.rule(step("split", d.x, s.g.Int(side*far)))}}
		}
	}
	return nil
}

// squash maps the extended reals, in order, onto a bounded interval.
func squash(x float64) float64 { return math.Atan(math.Asinh(x)) }

// firstTurn walks the samples from one end, and gives the first x at which the slope has
// changed its sign, and the sign before that. The sign is 0 if there is no change.
func (s *calculus) firstTurn(d direction, side float64) (x float64, sign int) {
	type reading struct {
		x    float64
		sign int
	}
	var readings []reading
	s.samples.each(d.inner(), s.g.Add(d.slope, d.x), func(p point, tape *enclose.Tape) bool {
		if sign := signAt(tape.Value(d.slope)); sign != 0 {
			readings = append(readings, reading{side * p[s.g.Aux(d.x)].Mid(), sign})
		}
		return true
	})
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(a.x, b.x) })
	for _, r := range readings {
		if r.sign != readings[0].sign {
			return side * r.x, readings[0].sign
		}
	}
	return 0, 0
}

const (
	// cutShare keeps a cut short of halfway to x, which the samples place only roughly.
	cutShare = 0.4
	// cutSlackDivisor leaves room to round the cut to a short number.
	cutSlackDivisor = 8
)

// between is a short number well inside the interval from an end to x.
func between(end, x float64) *big.Rat {
	target, slack := end+(x-end)*cutShare, math.Abs(x-end)/cutSlackDivisor
	if math.IsInf(end, 0) {
		slack = max(math.Abs(x), 1) / 4
		target = x + math.Copysign(4*slack, end)
	}
	unit := math.Exp2(math.Floor(math.Log2(slack)) + 1)
	if r := new(big.Rat).SetFloat64(math.Round(target/unit) * unit); r != nil {
		return r
	}
	return new(big.Rat)
}
