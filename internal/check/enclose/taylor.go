package enclose

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// maxSlopeVars is the most variables for which derivatives repay their cost.
const maxSlopeVars = 8

// Taylor bounds a function from below by its derivatives, which converges faster than a
// plain enclosure as boxes shrink.
type Taylor struct {
	g     *expr.Graph
	f     expr.Node
	vars  []expr.Node
	slope []expr.Node
	// curve is the lower triangle of the Hessian. With one variable it is the derivatives of orders 2 to 4.
	curve        []expr.Node
	whole, point *Tape
}

const (
	// maxQuarticSize is the most nodes for four derivatives, each longer than the last.
	maxQuarticSize = 80
	// maxHessianVars keeps the Hessian to six entries.
	maxHessianVars = 3
	// maxHessianSize is the most nodes for two derivatives.
	maxHessianSize = 200
)

// NewTaylor prepares the bounds of f.
func NewTaylor(g *expr.Graph, f expr.Node, spend func(work int64)) *Taylor {
	t := &Taylor{g: g, f: f, whole: NewTape(g, nil, spend), point: NewTape(g, nil, spend)}
	vars := g.Vars(f)
	if len(vars) > maxSlopeVars || g.HasFold(f) {
		return t
	}
	for _, i := range vars {
		slope := g.Diff(f, g.Var(i))
		if slope == expr.None {
			t.vars = nil
			return t
		}
		t.vars, t.slope = append(t.vars, g.Var(i)), append(t.slope, slope)
	}
	size := len(g.Reachable(f))
	spend(int64(20 * size * len(vars)))
	switch {
	case len(vars) == 1 && size <= maxQuarticSize:
		for d := t.slope[0]; len(t.curve) < 3 && d != expr.None; {
			d = g.Diff(d, t.vars[0])
			t.curve = append(t.curve, d)
		}
	case len(vars) <= maxHessianVars && size <= maxHessianSize:
		for i := range t.vars {
			for j := range i + 1 {
				t.curve = append(t.curve, g.Diff(t.slope[i], t.vars[j]))
			}
		}
	}
	if slices.Contains(t.curve, expr.None) {
		t.curve = nil
	}
	return t
}

// Positive reports whether f is certainly a real > 0 all over the box, or >= 0 if not strict.
func (t *Taylor) Positive(box Box, strict bool) bool {
	if t.vars == nil {
		return false
	}
	enough := func(bound interval.Interval) bool {
		return bound.IsReal() && (bound.Lo() > 0 || bound.Lo() == 0 && (!strict || bound.LoOpen()))
	}
	// Work on the closed box, which holds its faces and its centre.
	box = slices.Clone(box)
	for _, v := range t.vars {
		x := &box[t.g.Aux(v)]
		*x = interval.New(x.Lo(), x.Hi())
	}
	t.whole.Run(box)
	if t.whole.Flaw(t.f, Smooth, t.vars...) != expr.None {
		return false
	}
	if face := t.lowestFace(box); face != nil {
		box = face
		t.whole.Run(box)
		if enough(t.whole.Value(t.f)) {
			return true
		}
	}
	centre, offsets := slices.Clone(box), make([]interval.Interval, len(t.vars))
	for k, v := range t.vars {
		i := t.g.Aux(v)
		centre[i] = interval.Point(box[i].Mid())
		offsets[k] = interval.Sub(box[i], centre[i])
	}
	t.point.Run(centre)
	value := t.point.Value(t.f)
	if !enough(value) {
		return false
	}
	return enough(t.linear(value, t.whole, offsets)) ||
		t.curve != nil && enough(t.higher(t.linear(value, t.point, offsets), offsets))
}

// lowestFace fixes each variable in which f is monotone at the end where f is least.
// It is nil if there is none.
func (t *Taylor) lowestFace(box Box) Box {
	var face Box
	for k, v := range t.vars {
		i, slope := t.g.Aux(v), t.whole.Value(t.slope[k])
		end := math.Inf(1)
		switch {
		case !slope.IsReal() || box[i].IsPoint():
		case slope.Lo() >= 0:
			end = box[i].Lo()
		case slope.Hi() <= 0:
			end = box[i].Hi()
		}
		if !math.IsInf(end, 0) {
			if face == nil {
				face = slices.Clone(box)
			}
			face[i] = interval.Point(end)
		}
	}
	return face
}

// linear adds the first-order terms, with the slopes that a tape gives.
func (t *Taylor) linear(sum interval.Interval, slopes *Tape, offsets []interval.Interval) interval.Interval {
	for k, d := range offsets {
		sum = interval.Add(sum, interval.Mul(slopes.Value(t.slope[k]), d))
	}
	return sum
}

// higher adds the terms past the first order, the last in Lagrange's form.
func (t *Taylor) higher(sum interval.Interval, offsets []interval.Interval) interval.Interval {
	power := func(derivative, d interval.Interval, order int) interval.Interval {
		factorial := [...]float64{2: 2, 3: 6, 4: 24}[order]
		return interval.Div(interval.Mul(derivative, interval.PowInt(d, order)), interval.Point(factorial))
	}
	if len(offsets) == 1 {
		for k, derivative := range t.curve {
			tape := t.point
			if k == len(t.curve)-1 {
				tape = t.whole
			}
			sum = interval.Add(sum, power(tape.Value(derivative), offsets[0], k+2))
		}
		return sum
	}
	next := t.curve
	for i, d := range offsets {
		for j := range i {
			sum = interval.Add(sum, interval.Mul(t.whole.Value(next[j]), interval.Mul(d, offsets[j])))
		}
		sum, next = interval.Add(sum, power(t.whole.Value(next[i]), d, 2)), next[i+1:]
	}
	return sum
}
