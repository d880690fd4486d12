package kernel

import (
	"encoding/binary"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Range is the reals, or the integers, between two constants. An infinite end is open.
type Range struct {
	Lo, Hi expr.Node
	expr.Ends
	Integer bool
}

// End returns the upper or the lower end, and whether it is left out.
func (r Range) End(upper bool) (end expr.Node, open bool) {
	if upper {
		return r.Hi, r.HiOpen
	}
	return r.Lo, r.LoOpen
}

// WithEnd is the range with another upper or lower end.
func (r Range) WithEnd(upper bool, end expr.Node, open bool) Range {
	if upper {
		r.Hi, r.HiOpen = end, open
	} else {
		r.Lo, r.LoOpen = end, open
	}
	return r
}

// Hyp is a hypothesis. It is Derived if the box and the hypotheses before it imply it.
type Hyp struct {
	Cond    expr.Node
	Derived bool
}

// Region is the points of a box at which every hypothesis is defined and holds.
// It is immutable, and a kernel has one Region for equal boxes and hypotheses.
type Region struct {
	Box  []Range // Box[i] is the range of variable i
	Hyps []Hyp

	k     *Kernel
	tape  *enclose.Tape
	empty bool
	ring  *Ring
}

func (k *Kernel) reals() Range {
	return Range{Lo: k.G.NegInf(), Hi: k.G.Inf(), Ends: expr.Ends{LoOpen: true, HiOpen: true}}
}

func (k *Kernel) region(box []Range, hyps []Hyp) *Region {
	k.Spend(int64(10 + 2*len(box) + len(hyps)))
	key := binary.AppendUvarint(nil, uint64(len(box)))
	put := func(n expr.Node, flag bool) {
		if key = binary.AppendUvarint(key, uint64(n)<<1); flag {
			key = append(key, 1)
		}
	}
	for _, r := range box {
		put(r.Lo, r.LoOpen)
		put(r.Hi, r.HiOpen)
		put(0, r.Integer)
	}
	for _, h := range hyps {
		put(h.Cond, h.Derived)
	}
	if k.regions[string(key)] == nil {
		k.regions[string(key)] = &Region{Box: box, Hyps: hyps, k: k}
	}
	return k.regions[string(key)]
}

// Shows is the goal that a condition holds all over the region.
func (r *Region) Shows(cond expr.Node) Goal { return Goal{Region: r, Show: r.k.pushNot(cond)} }

// Defines is the goal that a condition is defined all over the region.
func (r *Region) Defines(cond expr.Node) Goal {
	return Goal{Region: r, Show: r.k.pushNot(cond), OnlyDefined: true}
}

// On is the same goal on another region.
func (goal Goal) On(r *Region) Goal {
	goal.Region = r
	return goal
}

// Range is that of a variable.
func (r *Region) Range(x expr.Node) Range { return r.Box[r.k.G.Aux(x)] }

// WithRange is the region with another range for x, which may be one variable past the last.
// If the range grows, the caller must see to the hypotheses that are Derived.
func (r *Region) WithRange(x expr.Node, span Range) *Region {
	box := slices.Clone(r.Box)
	if i := r.k.G.Aux(x); i < len(box) {
		box[i] = span
	} else {
		box = append(box, span)
	}
	return r.k.region(box, r.Hyps)
}

// Keeping is the region with only the hypotheses that keep chooses.
func (r *Region) Keeping(keep func(h Hyp) bool) *Region {
	var kept []Hyp
	for i, h := range r.Hyps {
		// What follows a lost hypothesis may have rested on it.
		if h.Derived = h.Derived && len(kept) == i; keep(h) {
			kept = append(kept, h)
		}
	}
	return r.k.region(r.Box, kept)
}

// Assume is the part of the region where the conditions are defined and hold.
func (r *Region) Assume(conds ...expr.Node) *Region { return r.assume(false, conds...) }

func (r *Region) assume(derived bool, conds ...expr.Node) *Region {
	g := r.k.G
	box, hyps := slices.Clone(r.Box), slices.Clone(r.Hyps)
	for pending := slices.Clone(conds); len(pending) > 0; {
		r.k.Spend(int64(10 + len(hyps)/8))
		r.k.Poll()
		c := r.k.pushNot(pending[0])
		pending = pending[1:]
		switch {
		case g.Op(c) == expr.OpAnd:
			pending = slices.Concat(g.Args(c), pending)
		case g.Op(c) == expr.OpTrue, r.k.absorb(box, c):
		case !slices.ContainsFunc(hyps, func(h Hyp) bool { return h.Cond == c }):
			hyps = append(hyps, Hyp{c, derived})
		}
	}
	return r.k.region(box, hyps)
}

// absorb narrows the box to where c holds, if that is a box too.
func (k *Kernel) absorb(box []Range, c expr.Node) bool {
	g, op := k.G, k.G.Op(c)
	if !op.IsComparison() {
		return false
	}
	x, end, upper := g.Arg(c, 0), g.Arg(c, 1), true
	if g.Op(x) != expr.OpVar {
		x, end, upper = end, x, false
	}
	if g.Op(x) != expr.OpVar {
		return false
	}
	span := box[g.Aux(x)]
	switch old, open := span.End(upper); {
	case op == expr.OpEqual && end == g.Floor(x):
		span.Integer = true
	case op == expr.OpEqual || !g.IsConstant(end) || !k.Constant(end).IsReal():
		return false
	case end == old:
		span = span.WithEnd(upper, end, open || op == expr.OpLess)
	case k.Ordered(end, old) == k.Ordered(old, end):
		return false
	case k.Ordered(end, old) == upper:
		span = span.WithEnd(upper, end, op == expr.OpLess)
	}
	box[g.Aux(x)] = k.wholeEnds(span)
	return true
}

// wholeEnds moves the rational ends of a range of integers in to its first and last members.
func (k *Kernel) wholeEnds(r Range) Range {
	g := k.G
	if r.Integer && g.Op(r.Lo) == expr.OpRat {
		lo := g.Ceil(r.Lo)
		if r.LoOpen && lo == r.Lo {
			lo = g.Add(lo, g.Int(1))
		}
		r = r.WithEnd(false, lo, false)
	}
	if r.Integer && g.Op(r.Hi) == expr.OpRat {
		hi := g.Floor(r.Hi)
		if r.HiOpen && hi == r.Hi {
			hi = g.Sub(hi, g.Int(1))
		}
		r = r.WithEnd(true, hi, false)
	}
	return r
}

// Constant encloses an expression that has no variables.
func (k *Kernel) Constant(n expr.Node) interval.Interval {
	if k.nowhere == nil {
		k.nowhere = k.region(nil, nil)
	}
	return k.nowhere.Tape().Value(n)
}

// Ordered reports whether one constant is certainly less than another.
func (k *Kernel) Ordered(a, b expr.Node) bool {
	if x, ok := k.G.RatValue(a); ok {
		if y, ok := k.G.RatValue(b); ok {
			return x.Cmp(y) < 0
		}
	}
	return interval.Less(k.Constant(a), k.Constant(b)).Holds()
}

// Inside is the condition that a number lies between the ends of a range.
func (k *Kernel) Inside(n expr.Node, r Range) expr.Node {
	return k.G.And(k.Below(r.Lo, n, r.LoOpen), k.Below(n, r.Hi, r.HiOpen))
}

// Conds lists the hypotheses.
func (r *Region) Conds() []expr.Node {
	conds := make([]expr.Node, len(r.Hyps))
	for i, h := range r.Hyps {
		conds[i] = h.Cond
	}
	return conds
}

// Hull encloses the box in float64 intervals.
func (r *Region) Hull() enclose.Box {
	box := make(enclose.Box, len(r.Box))
	for i, span := range r.Box {
		if span.Lo != span.Hi || !span.LoOpen && !span.HiOpen {
			box[i] = interval.Span(r.k.Constant(span.Lo), r.k.Constant(span.Hi), span.LoOpen, span.HiOpen)
		}
	}
	return box
}

// Tape encloses expressions over the region. The caller must not Run it.
func (r *Region) Tape() *enclose.Tape {
	if r.tape == nil {
		box := r.Hull()
		r.tape = enclose.NewTape(r.k.G, r.Conds(), r.k.Spend).Over(func(v int) bool { return r.Box[v].Integer })
		r.empty = !r.tape.Run(box) || slices.ContainsFunc(box, interval.Interval.IsEmpty)
	}
	return r.tape
}

// IsEmpty reports whether the enclosures show that the region has no point.
func (r *Region) IsEmpty() bool {
	r.Tape()
	return r.empty
}

// Has reports whether the enclosures show that n has the grade all over the region.
func (r *Region) Has(grade enclose.Grade, n expr.Node, vars ...expr.Node) bool {
	return r.Tape().Flaw(n, grade, vars...) == expr.None
}

// rebuilt maps each hypothesis to another condition, none of them Derived, after those given first.
func (r *Region) rebuilt(to func(expr.Node) expr.Node, first ...expr.Node) *Region {
	conds := slices.Concat(first, r.Conds())
	for i, c := range conds {
		conds[i] = to(c)
	}
	return r.k.region(r.Box, nil).Assume(conds...)
}

// substitute puts a value for x in the goal, in its hypotheses and in the ends of its range.
// The result implies the goal at each point where the value is a real that equals x.
func (k *Kernel) substitute(goal Goal, x, value expr.Node) Goal {
	k.Spend(substitutionWork)
	to := k.substitution(x, value).Rewrite
	goal.Region = goal.WithRange(x, k.reals()).rebuilt(to, k.Inside(x, goal.Range(x)))
	goal.Show = k.pushNot(to(goal.Show))
	return goal
}

// face is the goal where x is a constant, whether or not that is in its range.
func (k *Kernel) face(goal Goal, x, value expr.Node) Goal {
	return k.substitute(goal.On(goal.WithRange(x, k.reals())), x, value)
}
