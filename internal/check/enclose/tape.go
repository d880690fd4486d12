// Package enclose bounds expressions over the part of a box where some hypotheses hold.
// The proof checker trusts it.
package enclose

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// foldLimit bounds the operations of one enclosure of a sum, integral or supremum.
// It is small, as a bisection asks on every box.
const foldLimit = 20_000

// Box holds a set of reals for each variable.
type Box = []interval.Interval

// Tape encloses every node that it is asked about, at all points of the current box
// where its hypotheses are defined and hold. Unlike a machine.Program it keeps the
// enclosure of each inner node, which hypotheses narrow and side conditions read.
type Tape struct {
	g     *expr.Graph
	spend func(work int64)
	slots []slot
	index map[expr.Node]int32
	hyps  []int32
	// premises is the number of slots that the hypotheses use.
	premises int
	// below[{a, b}] is there if a hypothesis says a <= b, and true if it says a < b.
	below map[[2]expr.Node]bool
	box   Box
	empty bool
	fresh int // slots from here on have no value for the current box
	// integer and wholes are set by Over.
	integer func(v int) bool
	wholes  map[expr.Node]bool
}

type slot struct {
	node  expr.Node
	op    expr.Op
	args  [3]int32
	value interval.Interval
	truth outcome.Truth
	fixed bool // a constant, computed once
	// order holds the signs that hypotheses leave for the first argument minus the second.
	order  interval.Interval
	opaque *machine.Evaluator[interval.Interval]
	// weight is the work of one operation of opaque, and surcharge that of a run beyond those that it counts.
	weight, surcharge int64
}

// NewTape returns a tape that reports its work to spend.
func NewTape(g *expr.Graph, hyps []expr.Node, spend func(work int64)) *Tape {
	t := &Tape{g: g, spend: spend, slots: make([]slot, 0, 32), index: make(map[expr.Node]int32, 32), below: map[[2]expr.Node]bool{}}
	for _, h := range hyps {
		if op := g.Op(h); op.IsComparison() {
			pair := [2]expr.Node{g.Arg(h, 0), g.Arg(h, 1)}
			t.below[pair] = t.below[pair] || op == expr.OpLess
			if reverse := [2]expr.Node{pair[1], pair[0]}; op == expr.OpEqual && !t.below[reverse] {
				t.below[reverse] = false
			}
		}
	}
	for _, h := range hyps {
		t.hyps = append(t.hyps, t.add(h))
	}
	t.premises = len(t.slots)
	return t
}

// narrowingPasses lets what one hypothesis narrows reach the others. More would seldom gain.
const narrowingPasses = 2

// Run moves to a box, and reports false if no point of it meets the hypotheses.
// The tape keeps box, so the caller must not change it before the next Run.
func (t *Tape) Run(box Box) bool {
	t.box, t.fresh, t.empty = box, 0, false
	t.advance(t.premises)
	for pass := 0; pass < narrowingPasses && len(t.hyps) > 0 && !t.empty; pass++ {
		t.narrow()
	}
	return !t.empty
}

// Value encloses a number.
func (t *Tape) Value(n expr.Node) interval.Interval { return t.at(n).value }

// Truth gives the possible results of a condition.
func (t *Tape) Truth(n expr.Node) outcome.Truth { return t.at(n).truth }

func (t *Tape) at(n expr.Node) *slot {
	i := t.add(n)
	t.advance(int(i) + 1)
	return &t.slots[i]
}

func isOpaque(op expr.Op) bool { return op.IsFold() || op == expr.OpPick || op == expr.OpSpectral }

func (t *Tape) add(n expr.Node) int32 {
	if i, ok := t.index[n]; ok {
		return i
	}
	t.spend(6)
	s := slot{node: n, op: t.g.Op(n), order: interval.Reals()}
	if isOpaque(s.op) {
		program := machine.Compile(t.g, n)
		t.spend(int64(4 * program.Size()))
		s.opaque = program.Boxes()
		// An evaluator counts each operation as one, however dear.
		s.weight = 2
		for _, inner := range t.g.Reachable(n) {
			s.weight, s.surcharge = max(s.weight, cost(t.g.Op(inner))/8), s.surcharge+surcharges[t.g.Op(inner)]
		}
		s.opaque.Limit = 2 * foldLimit / s.weight
		s.fixed = t.g.IsConstant(n)
	} else {
		s.fixed = s.op != expr.OpVar
		for k, a := range t.g.Args(n) {
			s.args[k] = t.add(a)
			s.fixed = s.fixed && t.slots[s.args[k]].fixed
		}
		if s.op == expr.OpSub || s.op.IsComparison() {
			s.order = t.knownOrder(t.g.Arg(n, 0), t.g.Arg(n, 1))
		}
	}
	if s.fixed {
		t.compute(&s)
	}
	t.slots = append(t.slots, s)
	t.index[n] = int32(len(t.slots) - 1)
	return t.index[n]
}

func (t *Tape) knownOrder(a, b expr.Node) interval.Interval {
	order := interval.Reals()
	if strict, ok := t.below[[2]expr.Node{a, b}]; ok {
		order = interval.NewOpen(math.Inf(-1), 0, true, strict)
	}
	if strict, ok := t.below[[2]expr.Node{b, a}]; ok {
		order = interval.Intersect(order, interval.NewOpen(0, math.Inf(1), strict, true))
	}
	return order
}

func (t *Tape) advance(end int) {
	if t.fresh >= end {
		return
	}
	work := int64(0)
	for ; t.fresh < end; t.fresh++ {
		if s := &t.slots[t.fresh]; !s.fixed {
			t.compute(s)
			work += cost(s.op)
		}
	}
	t.spend(work)
}

// surcharges price the planning and the big arithmetic that an evaluator does not count.
var surcharges = map[expr.Op]int64{expr.OpIntegral: 200_000, expr.OpSup: 200_000, expr.OpSpectral: 2_000}

const (
	// gammaCost is for the functions that are enclosed by a long series.
	gammaCost = 600
	// incompleteCost is for the incomplete gamma and beta functions, which are dearer still.
	incompleteCost = 10_000
	// errorFunctionCost is for what takes about two or three elementary functions.
	errorFunctionCost = 16
	// elementaryCost is for a short polynomial. All four are rough ratios of times.
	elementaryCost = 6
)

// cost is the work of an operation, in units of one interval product.
func cost(op expr.Op) int64 {
	switch op {
	case expr.OpGamma, expr.OpLgamma, expr.OpPolygamma, expr.OpLambertW, expr.OpChoose:
		return gammaCost
	case expr.OpGammaP, expr.OpBetaI:
		return incompleteCost
	case expr.OpErf, expr.OpErfc, expr.OpPow:
		return errorFunctionCost
	}
	if op.IsUnary() && op > expr.OpSqrt || op == expr.OpXLogY {
		return elementaryCost
	}
	return 1
}

func (t *Tape) compute(s *slot) {
	arg := func(k int) *slot { return &t.slots[s.args[k]] }
	switch op := s.op; {
	case op == expr.OpVar:
		s.value = t.box[t.g.Aux(s.node)]
	case op == expr.OpPow:
		s.value = t.pow(s)
	case op.IsBinary():
		s.value = expr.BinaryOf(op).Box(arg(0).value, arg(1).value)
		if op == expr.OpSub && s.value.IsReal() {
			s.value = interval.Intersect(s.value, s.order)
		}
	case op.IsUnary():
		s.value = expr.UnaryOf(op).Box(arg(0).value)
	case op == expr.OpPowInt:
		s.value = interval.PowInt(arg(0).value, t.g.Aux(s.node))
	case s.opaque != nil:
		t.runOpaque(s)
	case op.IsComparison():
		s.truth = compare(op, arg(0).value, arg(1).value)
		if s.order != interval.Reals() {
			s.truth &= compare(op, s.order, interval.Point(0))
		}
	case op.IsCondition():
		s.truth = t.connect(s)
	case op == expr.OpIf:
		s.value = choose(arg(0).truth, arg(1).value, arg(2).value)
	case op == expr.OpPolygamma:
		s.value = interval.Polygamma(arg(0).value, t.g.Aux(s.node))
	case op == expr.OpBetaI:
		s.value = interval.BetaI(arg(0).value, arg(1).value, arg(2).value)
	default:
		s.value = t.leaf(s.node)
	}
}

func (t *Tape) runOpaque(s *slot) {
	before := s.opaque.Work
	s.opaque.Run(t.box)
	if s.op.IsCondition() {
		s.truth = s.opaque.Truth(0)
	} else {
		s.value = s.opaque.Value(0)
	}
	t.spend(s.weight*(s.opaque.Work-before) + s.surcharge)
}

func (t *Tape) leaf(n expr.Node) interval.Interval {
	switch t.g.Op(n) {
	case expr.OpRat:
		r, _ := t.g.RatValue(n)
		// Rat.Float64 will not do: it calls 0 the exact value of 2^-1600.
		if k, ok := t.g.IntValue(n); ok && k == int64(int32(k)) {
			return interval.Point(float64(k))
		}
		return interval.Rat(r)
	case expr.OpPi:
		return interval.Pi()
	case expr.OpInf:
		return interval.PosInf()
	case expr.OpBound:
		return interval.Reals()
	}
	return interval.Undefined()
}

func compare(op expr.Op, a, b interval.Interval) outcome.Truth {
	switch op {
	case expr.OpLess:
		return interval.Less(a, b)
	case expr.OpLessEq:
		return interval.LessEq(a, b)
	}
	return interval.Equal(a, b)
}

func (t *Tape) connect(s *slot) outcome.Truth {
	switch s.op {
	case expr.OpTrue:
		return outcome.CanHold
	case expr.OpFalse:
		return outcome.CanFail
	}
	first := t.slots[s.args[0]].truth
	if s.op == expr.OpNot {
		return first&outcome.CanBeUndefined | first&outcome.CanHold<<1 | first&outcome.CanFail>>1
	}
	goesOn := outcome.CanHold
	if s.op == expr.OpOr {
		goesOn = outcome.CanFail
	}
	if first&goesOn == 0 {
		return first
	}
	return first&^goesOn | t.slots[s.args[1]].truth
}

func choose(cond outcome.Truth, then, otherwise interval.Interval) interval.Interval {
	value := interval.Empty()
	if cond&outcome.CanHold != 0 {
		value = then
	}
	if cond&outcome.CanFail != 0 {
		value = interval.Hull(value, otherwise)
	}
	if cond&outcome.CanBeUndefined != 0 {
		value = interval.Hull(value, interval.Undefined())
	}
	return value
}
