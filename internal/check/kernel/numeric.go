package kernel

import (
	"errors"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

func init() {
	define("evident", rule{anyGoal: true, apply: evident})
	define("digits", rule{anyGoal: true, apply: digits})
	define("bisect", rule{anyGoal: true, apply: bisect})
}

func (goal Goal) metBy(t outcome.Truth) bool {
	return t.Holds() || goal.OnlyDefined && t&outcome.CanBeUndefined == 0
}

// evident closes a goal by one enclosure, or because it is a hypothesis or an end of a range.
func evident(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	g := k.G
	if goal.OnlyDefined && (g.IsReal(goal.Show) || goal.definedOnBox()) || goal.Assume(goal.Show) == goal.Region ||
		goal.IsEmpty() || goal.metBy(goal.Tape().Truth(goal.Show)) {
		return nil, nil
	}
	return nil, errNotEvident
}

// manyHypotheses is the number from which a region's own enclosures are dear.
const manyHypotheses = 8

// definedOnBox spares each of a long list of hypotheses the enclosures of all those before it.
func (goal Goal) definedOnBox() bool {
	if len(goal.Hyps) < manyHypotheses {
		return false
	}
	box := goal.k.region(goal.Box, nil)
	return !box.IsEmpty() && goal.metBy(box.Tape().Truth(goal.Show))
}

var errNotEvident = errors.New("the enclosures do not show it")

const (
	// leastDigitsPrecision is the first precision well past that of float64, which has failed.
	leastDigitsPrecision = 128
	// mostDigitsPrecision is where a goal that is still open is likely a tie.
	mostDigitsPrecision = 2048
)

// digits closes a goal without variables by enclosures of rising precision.
func digits(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	if !k.G.IsConstant(goal.Show) {
		return nil, errors.New("the goal has variables")
	}
	program := machine.Compile(k.G, goal.Show)
	for prec := uint(leastDigitsPrecision); prec <= mostDigitsPrecision; prec *= 4 {
		e := program.Big(prec)
		e.Done, e.Limit = k.ctx.Done(), 1+k.Left()/int64(prec)
		e.Run(nil)
		k.Spend(e.Work * int64(prec))
		if goal.metBy(e.Truth(0)) {
			return nil, nil
		}
		if k.Poll(); e.Truth(0)&outcome.CanHold == 0 {
			break
		}
	}
	return nil, errNotEvident
}

// A bisection tree is written in prefix order. A letter cuts the box across the variable
// of that rank among the goal's, and the lower half comes first. A Leaf ends a branch.
const (
	Leaf    = '.'
	Letters = "abcdefghijklmnopqrstuvwxyz"
)

// bisect closes a goal by enclosures on each leaf of a tree of boxes.
func bisect(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	b := k.NewBoxes(goal)
	pending := []enclose.Box{goal.Hull()}
	for _, symbol := range []byte(s.Data) {
		k.Poll()
		if len(pending) == 0 {
			return nil, errors.New("the tree goes on past its last leaf")
		}
		box := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch rank := int(symbol) - int(Letters[0]); {
		case symbol == Leaf && b.Closes(box):
		case symbol == Leaf:
			return nil, errNotEvident
		case rank < 0 || rank >= len(b.Vars):
			return nil, errors.New("the tree cuts an unknown variable")
		default:
			lower, upper := b.Cut(box, rank)
			pending = append(pending, upper, lower)
		}
	}
	if len(pending) > 0 {
		return nil, errors.New("the tree leaves a box out")
	}
	return nil, nil
}

// Boxes tests a goal on parts of its box.
type Boxes struct {
	// Vars are the numbers of the goal's variables, ascending.
	Vars []int
	k    *Kernel
	goal Goal
	tape *enclose.Tape
	// If one of the ways holds on a box, the goal does there: its own inequality, or the
	// opposite of a hypothesis.
	ways []way
}

type way struct {
	gap    expr.Node
	strict bool
	taylor *enclose.Taylor
}

// NewBoxes prepares the tests of a goal.
func (k *Kernel) NewBoxes(goal Goal) *Boxes {
	conds := goal.Conds()
	b := &Boxes{Vars: k.G.Vars(append(conds, goal.Show)...), k: k, goal: goal, tape: enclose.NewTape(k.G, conds, k.Spend)}
	add := func(sufficient Goal) {
		if gap, strict, err := k.inequality(sufficient); err == nil {
			b.ways = append(b.ways, way{gap: gap, strict: strict})
		}
	}
	add(goal)
	for _, h := range goal.Hyps {
		if !h.Derived && k.G.Op(h.Cond) != expr.OpEqual {
			add(goal.Shows(k.G.Not(h.Cond)))
		}
	}
	return b
}

// Closes reports whether enclosures show the goal on a box.
func (b *Boxes) Closes(box enclose.Box) bool {
	b.k.Spend(int64(10 + len(box)))
	if slices.ContainsFunc(box, interval.Interval.IsEmpty) || !b.tape.Run(box) || b.goal.metBy(b.tape.Truth(b.goal.Show)) {
		return true
	}
	if len(b.goal.Hyps) > 0 {
		box = slices.Clone(box)
		for _, i := range b.Vars {
			box[i] = b.tape.Value(b.k.G.Var(i))
		}
	}
	for i := range b.ways {
		w := &b.ways[i]
		if w.taylor == nil {
			w.taylor = enclose.NewTaylor(b.k.G, w.gap, b.k.Spend)
		}
		if w.taylor.Positive(box, w.strict) {
			return true
		}
	}
	return false
}

// Cut divides a box across one variable, at a point that the format of certificates fixes.
func (b *Boxes) Cut(box enclose.Box, rank int) (lower, upper enclose.Box) {
	i := b.Vars[rank]
	at, next := CutPoint(box[i].Lo(), box[i].Hi()), 0.0
	if b.goal.Box[i].Integer && math.Abs(at) < 1<<52 {
		at, next = math.Floor(at), 1
	}
	lower, upper = slices.Clone(box), slices.Clone(box)
	lower[i] = interval.Intersect(box[i], interval.New(math.Inf(-1), at))
	upper[i] = interval.Intersect(box[i], interval.New(at+next, math.Inf(1)))
	return lower, upper
}

// CutPoint is a finite number from lo to hi: 0 if that is inside, the middle if the ends are
// of like size, and otherwise a power of 2 that halves their ratio's logarithm.
func CutPoint(lo, hi float64) float64 {
	// Ends with a greater ratio are not of like size. Saved trees depend on this.
	const wide = 64
	switch {
	case lo < 0 && hi > 0, lo > hi:
		return 0
	case lo < 0:
		return -CutPoint(-hi, -lo)
	case math.IsInf(hi, 1):
		return min(max(1, 2*lo, lo*lo/wide), math.MaxFloat64)
	case lo == 0 && hi > wide:
		return 1
	case lo == 0:
		return hi * min(0.5, hi*wide)
	case hi > wide*lo:
		_, low := math.Frexp(lo)
		_, high := math.Frexp(hi)
		return math.Ldexp(1, (low+high)/2-1)
	}
	return float64(lo/2) + float64(hi/2)
}
