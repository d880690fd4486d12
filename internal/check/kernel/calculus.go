package kernel

import (
	"errors"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/limit"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Each rule here fixes the other variables, and follows the gap of an inequality along a
// segment in x. The segment must stay where the subgoals speak, so a rule keeps only the
// hypotheses that hold all along it.
func init() {
	define("monotone", rule{terms: "v", apply: monotone})
	define("concave", rule{terms: "v", apply: concave})
	define("valley", rule{terms: "vn", apply: valley})
	define("ramp", rule{terms: "vn", apply: ramp})
	define("descend", rule{terms: "v", apply: descend})
	define("tangent", rule{terms: "vn", apply: tangent})
}

// Strictly, at the end of a step's Data, asks for a strict sign of the derivative in place
// of one at the ends, which x must then not reach.
const Strictly = "!"

// line is a goal 0 <= f or 0 < f, with f smooth in x inside its range and continuous on it.
type line struct {
	x, f, slope expr.Node
	strict      bool
	// closed has the hypotheses that hold along the segment, and inner is that without the ends of x.
	closed, inner *Region
}

// Along is the region with the hypotheses that stay true wherever x moves in its range.
func (r *Region) Along(x expr.Node) *Region {
	return r.Keeping(func(h Hyp) bool { return h.Derived || !r.k.G.DependsOn(h.Cond, x) })
}

// Toward is the region with the hypotheses that stay true as x moves toward one end.
func (r *Region) Toward(x expr.Node, upper bool) *Region {
	k := r.k
	var kept []Hyp
	return r.Keeping(func(h Hyp) bool {
		// The hypotheses kept so far hold along the segment, so their enclosures do.
		keep := h.Derived || !k.G.DependsOn(h.Cond, x) || k.region(r.Box, kept).eases(h.Cond, x, upper)
		if keep {
			kept = append(kept, h)
		}
		return keep
	})
}

// eases reports whether the gap of an inequality certainly never falls as x moves toward one end.
func (r *Region) eases(cond, x expr.Node, upper bool) bool {
	k := r.k
	gap, _, err := k.inequality(r.Shows(cond))
	if err != nil || !r.Has(enclose.Smooth, gap, x) {
		return false
	}
	slope := k.G.Diff(gap, x)
	if slope == expr.None {
		return false
	}
	if !upper {
		slope = k.G.Neg(slope)
	}
	return r.Tape().Truth(k.Positive(slope, false)).Holds()
}

// Interior is the region without the ends of x.
func (r *Region) Interior(x expr.Node) *Region {
	span := r.Range(x)
	span.LoOpen, span.HiOpen = true, true
	return r.WithRange(x, span)
}

func (k *Kernel) line(goal Goal, x expr.Node, closed *Region) (line, error) {
	f, strict, err := k.inequality(goal)
	if err != nil {
		return line{}, err
	}
	if span := goal.Range(x); span.Integer || !k.Ordered(span.Lo, span.Hi) {
		return line{}, errors.New("the variable does not range over an interval")
	}
	l := line{x: x, f: f, slope: k.G.Diff(f, x), strict: strict, closed: closed, inner: closed.Interior(x)}
	if l.slope == expr.None || !closed.Has(enclose.Continuous, f, x) || !l.inner.Has(enclose.Smooth, f, x) {
		return line{}, errors.New("the gap may not be smooth")
	}
	return l, nil
}

// atEnd is the goal that the value or the limit of the gap at an end has its sign.
func (k *Kernel) atEnd(l line, upper, strict bool) (Goal, error) {
	end, open := l.closed.Range(l.x).End(upper)
	if !open {
		return k.face(l.closed.Shows(k.Positive(l.f, strict)), l.x, end), nil
	}
	others := l.closed.Without(l.x)
	value := k.Limit(others, l.f, l.x, end, !upper)
	if value == expr.None {
		return Goal{}, errors.New("the limit is unknown")
	}
	return others.Shows(k.Positive(value, strict)), nil
}

// Without is the region of the other variables, with the hypotheses that are free of x.
func (r *Region) Without(x expr.Node) *Region {
	free := r.Keeping(func(h Hyp) bool { return !r.k.G.DependsOn(h.Cond, x) })
	// A hypothesis may have been derived from the range of x.
	return free.WithRange(x, r.k.reals()).rebuilt(func(c expr.Node) expr.Node { return c })
}

// Limit is that of f as x tends to end, at each point of a region of the other variables,
// or expr.None. Near the end, every sub-expression of f must be a finite real.
func (k *Kernel) Limit(others *Region, f, x, end expr.Node, fromAbove bool) expr.Node {
	g := k.G
	return limit.Of(g, f, x, end, fromAbove, limit.Facts{
		Sign:   others.StrictSign,
		IsZero: func(n expr.Node) bool { return others.Ring().IsZero(n) },
		Analytic: func(op expr.Op, c expr.Node) bool {
			if op == expr.OpPolygamma {
				return others.StrictSign(c) > 0
			}
			return others.Tape().Analytic(op, c)
		},
		Spend: func(work int64) {
			k.Spend(work)
			k.Poll()
		},
	})
}

// StrictSign is 1 or -1 if n is certainly a real of that sign all over the region, and otherwise 0.
func (r *Region) StrictSign(n expr.Node) int {
	switch v := r.Tape().Value(n); {
	case !v.IsReal():
	case v.Lo() > 0 || v.Lo() == 0 && v.LoOpen():
		return 1
	case v.Hi() < 0 || v.Hi() == 0 && v.HiOpen():
		return -1
	}
	return 0
}

// monotone: the gap grows away from one end, and has its sign there.
func monotone(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x := s.Terms[0]
	side, strictly := strings.CutSuffix(s.Data, Strictly)
	upper, err := parseEnd(side)
	if err != nil {
		return nil, err
	}
	if _, open := goal.Range(x).End(upper); strictly && !open {
		return nil, errors.New("the end is not open")
	}
	l, err := k.line(goal, x, goal.Toward(x, upper))
	if err != nil {
		return nil, err
	}
	end, err := k.atEnd(l, upper, l.strict && !strictly)
	if upper {
		l.slope = k.G.Neg(l.slope)
	}
	return []Goal{end, l.inner.Shows(k.Positive(l.slope, strictly))}, err
}

// concave: the gap is concave, and has its sign at both ends.
func concave(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, strictly := s.Terms[0], s.Data == Strictly
	l, err := k.line(goal, x, goal.Along(x))
	if err != nil {
		return nil, err
	}
	curve := k.G.Diff(l.slope, x)
	if curve == expr.None || strictly && l.inner != l.closed {
		return nil, errors.New("there is no second derivative, or an end is not open")
	}
	lo, loErr := k.atEnd(l, false, l.strict && !strictly)
	hi, hiErr := k.atEnd(l, true, l.strict && !strictly)
	return []Goal{lo, hi, l.inner.Shows(k.Positive(k.G.Neg(curve), strictly))}, errors.Join(loErr, hiErr)
}

// anchored prepares a rule about the point x = a. It returns the subgoals that a is in the
// range of x and that the gap has its sign there, and the region in which those are stated.
func (k *Kernel) anchored(goal Goal, s Step) (line, *Region, []Goal, error) {
	x, a := s.Terms[0], s.Terms[1]
	if k.G.DependsOn(a, x) {
		return line{}, nil, nil, errors.New("the point depends on the variable")
	}
	l, err := k.line(goal, x, goal.Along(x))
	if err != nil {
		return l, nil, nil, err
	}
	others := l.closed.Without(x)
	return l, others, []Goal{others.Shows(k.Inside(a, goal.Range(x))), others.Shows(k.Positive(k.At(l.f, x, a), l.strict))}, nil
}

// valley: the gap falls until x = a and rises after it, and has its sign there.
func valley(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	l, _, subgoals, err := k.anchored(goal, s)
	if err != nil {
		return nil, err
	}
	return append(subgoals, l.inner.Shows(k.Positive(k.G.Mul(k.G.Sub(l.x, s.Terms[1]), l.slope), false))), nil
}

// ramp: x stays on one side of a, and the gap grows away from x = a and has its sign there.
func ramp(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, a := s.Terms[0], s.Terms[1]
	side, strictly := strings.CutSuffix(s.Data, Strictly)
	upper, err := parseEnd(side)
	if err != nil || k.G.DependsOn(a, x) {
		return nil, errors.New("the step names no side, or its point depends on the variable")
	}
	l, err := k.line(goal, x, goal.Toward(x, upper))
	if err != nil {
		return nil, err
	}
	low, high := a, x
	if upper {
		low, high, l.slope = x, a, k.G.Neg(l.slope)
	}
	inRange := k.Inside(a, goal.Range(x))
	return []Goal{
		goal.Shows(k.Below(low, high, strictly)),
		goal.Shows(inRange),
		k.substitute(l.closed.Shows(k.Positive(l.f, l.strict && !strictly)), x, a),
		l.inner.Assume(k.G.Less(low, high)).Shows(k.Positive(l.slope, strictly)),
	}, nil
}

// tangent: the gap is convex, and at x = a it is level and has its sign.
func tangent(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	l, others, subgoals, err := k.anchored(goal, s)
	if err != nil {
		return nil, err
	}
	curve := k.G.Diff(l.slope, l.x)
	if curve == expr.None || !l.closed.Has(enclose.Smooth, l.f, l.x) {
		return nil, errors.New("the gap may not be smooth at an end")
	}
	level := k.G.Equal(k.G.Int(0), k.At(l.slope, l.x, s.Terms[1]))
	return append(subgoals, others.Shows(level), l.inner.Shows(k.Positive(curve, false))), nil
}

// descend: the gap falls with each step from x to x + 1, and its limit at infinity has its sign.
func descend(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	x, strictly := s.Terms[0], s.Data == Strictly
	l, err := k.line(goal, x, goal.Along(x))
	if err != nil {
		return nil, err
	}
	if !k.G.IsInf(goal.Range(x).Hi, 1) {
		return nil, errors.New("the range has an upper end")
	}
	end, err := k.atEnd(l, true, l.strict && !strictly)
	fall := k.G.Sub(l.f, k.At(l.f, x, k.G.Add(x, k.G.Int(1))))
	return []Goal{end, l.closed.Shows(k.Positive(fall, strictly))}, err
}
