package kernel

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() {
	define("split", rule{terms: "vn", anyGoal: true, apply: split})
	define("peel", rule{terms: "v", anyGoal: true, apply: peel})
	define("each", rule{terms: "v", anyGoal: true, apply: each})
	define("widen", rule{terms: "vnn", anyGoal: true, apply: widen})
	define("period", rule{terms: "vnn", apply: period})
	define("replace", rule{terms: "vn", anyGoal: true, apply: replace})
	define("between", rule{terms: "vnn", anyGoal: true, apply: between})
	define("change", rule{terms: "vnnnn", anyGoal: true, introduces: true, apply: change})
	define("generalize", rule{terms: "nnn", anyGoal: true, apply: generalize})
}

// The Data of a step that names one end of a range.
const (
	Lower = "lower"
	Upper = "upper"
)

func parseEnd(data string) (upper bool, err error) {
	if data != Lower && data != Upper {
		return false, errors.New("the step names no end")
	}
	return data == Upper, nil
}

var brackets = []string{"[]", "(]", "[)", "()"}

// Brackets is the Data of a step that gives a range.
func Brackets(ends expr.Ends) string {
	i := 0
	if ends.LoOpen {
		i++
	}
	if ends.HiOpen {
		i += 2
	}
	return brackets[i]
}

// ParseRange reads the range that a step's Data and last two terms give.
func (k *Kernel) ParseRange(s Step) (Range, error) {
	i, ends := slices.Index(brackets, s.Data), s.Terms[len(s.Terms)-2:]
	if i < 0 {
		return Range{}, errors.New("the step has no brackets")
	}
	open := expr.Ends{LoOpen: i&1 != 0 || k.G.IsInf(ends[0], -1), HiOpen: i&2 != 0 || k.G.IsInf(ends[1], 1)}
	return Range{Lo: ends[0], Hi: ends[1], Ends: open}, nil
}

func (k *Kernel) isRealConstant(n expr.Node) bool {
	return k.G.IsConstant(n) && k.Constant(n).IsReal()
}

func (k *Kernel) parseConstantRange(s Step) (Range, error) {
	r, err := k.ParseRange(s)
	if err == nil && (!k.G.IsInf(r.Lo, -1) && !k.isRealConstant(r.Lo) || !k.G.IsInf(r.Hi, 1) && !k.isRealConstant(r.Hi)) {
		err = errors.New("the ends are not constants")
	}
	return r, err
}

// split cuts a range at a constant, which both parts keep unless x is an integer.
func split(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, at := s.Terms[0], s.Terms[1]
	if !k.isRealConstant(at) {
		return nil, errors.New("the cut is not a constant")
	}
	below, above := goal.Assume(k.G.LessEq(x, at)), goal.Assume(k.Below(at, x, goal.Range(x).Integer))
	return []Goal{goal.On(below), goal.On(above)}, nil
}

// peel treats a closed end of a range by itself.
func peel(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x := s.Terms[0]
	upper, err := parseEnd(s.Data)
	end, open := goal.Range(x).End(upper)
	if err != nil || open {
		return nil, errors.New("the step names no closed end")
	}
	rest := k.wholeEnds(goal.Range(x).WithEnd(upper, end, true))
	return []Goal{k.face(goal, x, end), goal.On(goal.WithRange(x, rest))}, nil
}

// MaxCases is the most values that "each" lists, as each needs a proof in the certificate.
const MaxCases = 256

// each treats every value of an integer by itself.
func each(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, span := s.Terms[0], goal.Range(s.Terms[0])
	first, ok := k.G.IntValue(span.Lo)
	last, small := k.G.IntValue(span.Hi)
	if !span.Integer || !ok || !small || last < first || uint64(last-first) >= MaxCases {
		return nil, errors.New("the variable is not one of a few integers")
	}
	var subgoals []Goal
	for i := range last - first + 1 {
		subgoals = append(subgoals, k.face(goal, x, k.G.Int(first+i)))
	}
	return subgoals, nil
}

// widen lets x take all the reals of a range that holds its values.
// A fold needs whole ends, so an integer in one stays an integer.
func widen(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x := s.Terms[0]
	span, err := k.parseConstantRange(s)
	if err != nil {
		return nil, err
	}
	if goal.Range(x).Integer && k.inFold(goal, x) {
		return nil, errors.New("the integer occurs in a fold")
	}
	wider := goal.WithRange(x, span).rebuilt(func(c expr.Node) expr.Node { return c })
	return []Goal{goal.Shows(k.Inside(x, span)), goal.On(wider)}, nil
}

// period reduces a gap that repeats all along the reals to one closed period.
func period(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, x, lo, hi := k.G, s.Terms[0], s.Terms[1], s.Terms[2]
	gap, op, ok := k.Gap(goal)
	if !ok || !k.isRealConstant(lo) || !k.isRealConstant(hi) || !k.Ordered(lo, hi) || k.inFold(goal, x) {
		return nil, errors.New("the goal is not a comparison, the period is not an interval, or the variable occurs in a fold")
	}
	line := goal.Without(x)
	return []Goal{
		line.Shows(g.Equal(k.At(gap, x, g.Add(x, g.Sub(hi, lo))), gap)),
		line.WithRange(x, Range{Lo: lo, Hi: hi}).Shows(g.Compare(op, g.Int(0), gap)),
	}, nil
}

func (k *Kernel) inFold(goal Goal, x expr.Node) bool {
	return slices.ContainsFunc(k.G.Reachable(append(goal.Conds(), goal.Show)...), func(n expr.Node) bool {
		return k.G.Op(n).IsFold() && k.G.DependsOn(n, x)
	})
}

// replace puts for x what it equals.
func replace(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, value := s.Terms[0], s.Terms[1]
	return []Goal{goal.Shows(k.G.Equal(x, value)), k.substitute(goal, x, value)}, nil
}

// Next is the variable that a step on this region brings in.
func (r *Region) Next() expr.Node { return r.k.G.Var(len(r.Box)) }

// Interpolate writes a number between two ends, one of which may be infinite, with a
// new variable t, and gives the range of t.
func (k *Kernel) Interpolate(span Range, t expr.Node) (value expr.Node, unit Range) {
	g := k.G
	switch {
	case g.IsInf(span.Hi, 1):
		return g.Add(span.Lo, t), Range{Lo: g.Int(0), Hi: g.Inf(), Ends: span.Ends}
	case g.IsInf(span.Lo, -1):
		return g.Sub(span.Hi, t), Range{Lo: g.Int(0), Hi: g.Inf(), Ends: expr.Ends{LoOpen: span.HiOpen, HiOpen: true}}
	}
	return g.Add(span.Lo, g.Mul(t, g.Sub(span.Hi, span.Lo))), Range{Lo: g.Int(0), Hi: g.Int(1), Ends: span.Ends}
}

// between turns ends that depend on other variables into constant ones.
func between(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, t := s.Terms[0], goal.Next()
	span, err := k.ParseRange(s)
	if err != nil {
		return nil, err
	}
	hasLo, hasHi := goal.Has(enclose.Regular, span.Lo), goal.Has(enclose.Regular, span.Hi)
	anchored := hasLo && (hasHi || k.G.IsInf(span.Hi, 1)) || hasHi && k.G.IsInf(span.Lo, -1)
	if !anchored || k.inFold(goal, x) {
		return nil, errors.New("the ends are not finite reals, or the variable occurs in a fold")
	}
	value, unit := k.Interpolate(span, t)
	ordered := goal.WithRange(t, unit).Assume(k.Below(span.Lo, span.Hi, span.LoOpen || span.HiOpen))
	return []Goal{goal.Shows(k.Inside(x, span)), k.substitute(goal.On(ordered), x, value)}, nil
}

// change puts x = forward(t), where t = back(x) lies in a given range.
func change(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, forward, back, t := s.Terms[0], s.Terms[1], s.Terms[2], goal.Next()
	span, err := k.parseConstantRange(s)
	if err != nil {
		return nil, err
	}
	if k.G.DependsOn(back, t) || k.inFold(goal, x) {
		return nil, errors.New("the new variable is given by itself, or the old one occurs in a fold")
	}
	return []Goal{
		goal.Shows(k.Inside(back, span)),
		goal.Shows(k.G.Equal(k.At(forward, t, back), x)),
		k.substitute(goal.On(goal.WithRange(t, span)), x, forward),
	}, nil
}

// generalize puts a new variable for an expression that lies in a given range.
func generalize(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	n, t := s.Terms[0], goal.Next()
	span, err := k.parseConstantRange(s)
	if err != nil {
		return nil, err
	}
	to := func(c expr.Node) expr.Node { return k.Replace(c, n, t) }
	general := Goal{goal.WithRange(t, span).rebuilt(to), k.pushNot(to(goal.Show)), goal.OnlyDefined}
	return []Goal{goal.Shows(k.Inside(n, span)), general}, nil
}
