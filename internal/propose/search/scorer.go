package search

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Each condition has these outputs in a scorer's program, in this order.
const (
	outTruth = iota
	outGap   // by how much the condition holds; negative where it fails
	outScale // the size to measure the gap against
	outputsPerCondition
)

// scorer measures a coordinate map's conditions on columns of points.
type scorer struct {
	conditions []condition
	// strict marks the conditions that a tie fails.
	strict      []bool
	conclusions []int
	program     *machine.Program
	floats      *floateval.Evaluator
	rescuer     *floateval.Rescuer
	columns     []conditionColumns
}

type conditionColumns struct{ truth, doubt, gap, gapError, scale *floateval.Column }

func newScorer(c *coordinateMap) *scorer {
	sc := &scorer{conditions: c.conditions}
	var roots []expr.Node
	for i, cond := range c.conditions {
		gap, scale := gaps{c.g, map[expr.Node]expr.Node{}}.measure(cond.node)
		if cond.kind == conclusion {
			sc.conclusions = append(sc.conclusions, i)
			// Against its slope in an open const, a gap is the distance to the const that closes it.
			if c.parameter != expr.None {
				if slope := c.g.Diff(gap, c.parameter); slope != expr.None && !c.g.IsInt(slope, 0) {
					scale = c.g.Abs(slope)
				}
			}
		}
		op := c.g.Op(cond.node)
		sc.strict = append(sc.strict, op != expr.OpLessEq && op != expr.OpEqual && hasStrict(c.g, cond.node))
		roots = append(roots, cond.node, gap, scale)
	}
	sc.program = machine.Compile(c.g, roots...)
	sc.floats = floateval.Estimates(sc.program)
	sc.rescuer = floateval.NewRescuer(sc.floats)
	for i := range c.conditions {
		f, k := sc.floats, i*outputsPerCondition
		sc.columns = append(sc.columns, conditionColumns{
			f.Value(k + outTruth), f.Error(k + outTruth), f.Value(k + outGap), f.Error(k + outGap), f.Value(k + outScale),
		})
	}
	return sc
}

func hasStrict(g *expr.Graph, cond expr.Node) bool {
	switch g.Op(cond) {
	case expr.OpAnd, expr.OpOr:
		return hasStrict(g, g.Arg(cond, 1))
	case expr.OpAll, expr.OpAny:
		return hasStrict(g, g.Arg(cond, 2))
	}
	return g.Op(cond) == expr.OpLess || g.Op(cond) == expr.OpNot
}

// gaps remembers the relative gap of each condition, since the parts of one may be shared.
type gaps struct {
	g    *expr.Graph
	done map[expr.Node]expr.Node
}

// measure turns a condition into a number that moves smoothly as it nears failing.
func (m gaps) measure(cond expr.Node) (gap, scale expr.Node) {
	g := m.g
	op, args, one := g.Op(cond), g.Args(cond), g.Int(1)
	switch op {
	case expr.OpLess, expr.OpLessEq:
		if g.IsInf(args[0], -1) || g.IsInf(args[1], 1) {
			// Finiteness is nearer to failing as the other side grows.
			return g.Div(one, g.Add(one, g.Min(g.Abs(args[0]), g.Abs(args[1])))), one
		}
		return g.Sub(args[1], args[0]), sizeOf(g, args[0], args[1])
	case expr.OpEqual:
		return g.Neg(g.Abs(g.Sub(args[0], args[1]))), sizeOf(g, args[0], args[1])
	case expr.OpNot:
		gap, scale = m.measure(args[0])
		return g.Neg(gap), scale
	case expr.OpAnd:
		return g.Min(m.relative(args[0]), m.relative(args[1])), one
	case expr.OpOr:
		return g.Max(m.relative(args[0]), m.relative(args[1])), one
	case expr.OpAll, expr.OpAny:
		over := map[expr.Op]expr.Op{expr.OpAll: expr.OpMinOver, expr.OpAny: expr.OpMaxOver}[op]
		return g.Fold(over, args[0], args[1], func(i expr.Node) expr.Node { return m.relative(g.Open(cond, i)) }), one
	case expr.OpFalse:
		return g.Int(-1), one
	}
	return one, one
}

// tinyExponent gives a number that keeps a divisor from 0, and is still a normal float.
const tinyExponent = -900

func (m gaps) relative(cond expr.Node) expr.Node {
	if gap, ok := m.done[cond]; ok {
		return gap
	}
	g := m.g
	gap, scale := m.measure(cond)
	if !g.IsInt(scale, 1) {
		gap = g.Div(gap, g.Add(g.Add(scale, g.Abs(gap)), g.PowInt(g.Int(2), tinyExponent)))
	}
	m.done[cond] = gap
	return gap
}

// sizeOf is the smaller of two sides, so that gap/size orders points as the sides' ratio
// does. Against 0 the other side's two parts are compared instead.
func sizeOf(g *expr.Graph, a, b expr.Node) expr.Node {
	if g.IsInt(a, 0) {
		a, b = b, a
	}
	if !g.IsInt(b, 0) {
		return g.Min(g.Abs(a), g.Abs(b))
	}
	if op := g.Op(a); op == expr.OpAdd || op == expr.OpSub {
		return g.Add(g.Abs(g.Arg(a, 0)), g.Abs(g.Arg(a, 1)))
	}
	return g.Int(1)
}

// class is what the floats say of a point.
type class int

const (
	excluded  class = iota // a hypothesis fails
	passed                 // every conclusion holds, beyond rounding
	tied                   // a conclusion's sides are within rounding of each other
	unclear                // overflow, or a fold that gave up, hides the answer
	undefined              // a step seems to have no value
	failed                 // a conclusion fails, beyond rounding
)

// isAdmissible reports whether a point met the hypotheses, and floats could read its conclusions.
func (c class) isAdmissible() bool { return c == passed || c == tied || c == failed }

// reading has at most four fields, so that the compiler keeps it in registers.
type reading struct {
	class class
	// at is the condition that gave the class, or for passed the tightest conclusion.
	at int
	// doubtful says that rounding could have changed a hypothesis.
	doubtful bool
	// margin is the least relative gap of a conclusion, plus its rounding error.
	margin float64
}

func (sc *scorer) read(lane int) reading {
	r := reading{class: excluded, margin: math.Inf(1)}
	for i, cond := range sc.conditions {
		col := &sc.columns[i]
		truth, sure := col.truth[lane], col.doubt[lane] == 0
		found := passed
		switch {
		case math.IsNaN(truth) && cond.kind == guard, truth == 0 && cond.kind != conclusion:
			if r.class == excluded {
				r.at, r.doubtful = i, !sure
			}
			return r
		case math.IsNaN(truth) && sure:
			found = undefined
		case math.IsNaN(truth):
			found = unclear
		case cond.kind != conclusion:
			r.doubtful = r.doubtful || !sure
			continue
		case sure && truth == 0:
			found = failed
		case !sure && math.IsInf(col.gapError[lane], 0):
			found = unclear
		case !sure:
			found = tied
		}
		margin := sc.relative(i, lane)
		if found > r.class || found == r.class && margin < r.margin {
			r.class, r.at = found, i
		}
		if cond.kind != conclusion {
			return r
		}
		r.margin = min(r.margin, margin)
	}
	return r
}

// absolute is a condition's gap, moved by its rounding error toward holding, so that
// a descent gains nothing from noise.
func (sc *scorer) absolute(i, lane int) float64 {
	col := &sc.columns[i]
	return orFarthest(col.gap[lane] + floateval.Doubt*col.gapError[lane])
}

func (sc *scorer) relative(i, lane int) float64 {
	col := &sc.columns[i]
	return orFarthest((col.gap[lane] + floateval.Doubt*col.gapError[lane]) / col.scale[lane])
}

func orFarthest(gap float64) float64 {
	if math.IsNaN(gap) {
		return math.Inf(1)
	}
	return gap
}

// criterion is a way to rank points. Each is blind somewhere, so the search uses them all.
type criterion int

const (
	byRatio      criterion = iota // the sides' ratio, among admissible points
	byDifference                  // their difference, among admissible points
	// byBalance takes the worse of the conclusion's holding and a hypothesis's failing,
	// which has no wall at the edge of the admissible set.
	byBalance
	criterionCount
)

// target is a conclusion to break, and how to rank points for it.
type target struct {
	condition int
	criterion criterion
}

// score ranks a point: first by the hypotheses that it has yet to meet, then by its key. Lower is better.
type score struct {
	unmet int
	key   float64
}

var worstScore = score{math.MaxInt, math.Inf(1)}

func (s score) beats(t score) bool { return s.unmet < t.unmet || s.unmet == t.unmet && s.key < t.key }

func (sc *scorer) score(t target, lane int) score {
	balance := math.Inf(-1)
	for i, cond := range sc.conditions[:t.condition] {
		col := &sc.columns[i]
		if cond.kind == conclusion {
			continue
		}
		shortfall := -col.gap[lane]
		if t.criterion != byDifference && col.scale[lane] != 0 {
			shortfall /= col.scale[lane]
		}
		switch {
		case math.IsNaN(col.truth[lane]) || math.IsNaN(shortfall) && col.truth[lane] == 0:
			return score{t.condition - i, math.Inf(1)}
		case t.criterion == byBalance && cond.kind == hypothesis && !math.IsNaN(shortfall):
			balance = max(balance, shortfall)
		case col.truth[lane] == 0:
			return score{t.condition - i, shortfall}
		}
	}
	return score{key: max(balance, sc.key(t, lane))}
}

// key ranks a point by the conclusion alone.
func (sc *scorer) key(t target, lane int) float64 {
	if t.criterion == byDifference {
		return sc.absolute(t.condition, lane)
	}
	return sc.relative(t.condition, lane)
}
