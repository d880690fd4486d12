package general

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// gaps lists numbers that are not negative just where the conclusion holds: its own gap, and that solved for each total.
// One of them may be concave though the others are not. For a strict conclusion the last is -1, which asks for a contradiction.
func (u *summation) gaps() (gaps []node) {
	v, g := u.outer, u.outer.G
	gap := v.gapOf(u.show)
	// An infinite divergence may leave a finite number, as in exp(-inf).
	for _, n := range slices.Backward(g.Reachable(gap)) {
		if g.IsConstant(n) && !g.Op(n).IsCondition() && slices.Contains(g.Reachable(n), g.Inf()) {
			if value := v.Meter.Constant(n); value.IsBounded() && value.Lo() == value.Hi() {
				gap = v.Meter.Replace(gap, n, g.Rat(new(big.Rat).SetFloat64(value.Lo())))
			}
		}
	}
	if u.absurd || !g.Op(u.show).IsComparison() || slices.Contains(g.Reachable(gap), g.Inf()) {
		return []node{g.Int(-1)}
	}
	gaps = []node{gap}
	region := v.region(u.show)
	for _, m := range u.moments {
		if m.variable == expr.None || u.isCount(m) || !g.DependsOn(gap, m.variable) {
			continue
		}
		bound := v.solved(g.Arg(u.show, 0), g.Arg(u.show, 1), m.variable)
		if bound == expr.None {
			continue
		}
		solved := g.Sub(g.Substitute(m.value, map[node]node{m.variable: bound}), m.value)
		for _, signed := range []node{solved, g.Sub(m.value, g.Substitute(m.value, map[node]node{m.variable: bound}))} {
			if agreement(region, signed, gap) > 0 && !slices.ContainsFunc(gaps, func(known node) bool { return isProportional(region, known, signed) }) {
				gaps = append(gaps, signed)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b node) int { return u.roughness(a) - u.roughness(b) })
	return gaps
}

// roughness counts what makes the slopes of a gap hard on the scalar prover: roots, and the cases in which they have no value.
func (u *summation) roughness(gap node) int {
	v, g := u.outer, u.outer.G
	slopes := append(slicex.Map(u.moments, func(m moment) node { return u.slope(gap, m) }), gap)
	region := v.region(u.show)
	return len(slicex.Filter(v.singular(slopes...), func(n node) bool { return !region.Seems(g.Less(g.Int(0), n)) })) +
		len(slicex.Filter(g.Reachable(slopes...), func(n node) bool { return (g.Op(n) == expr.OpSqrt || g.Op(n) == expr.OpPow) && !g.IsConstant(n) }))
}

// solved is the x at which two sides are equal, if x occurs once under operations that can be undone. Otherwise it is expr.None.
func (s *solver) solved(side, other, x node) node {
	g := s.G
	if !g.DependsOn(side, x) {
		side, other = other, side
	}
	for side != x {
		args := g.Args(side)
		holding := slicex.Filter(args, func(n node) bool { return g.DependsOn(n, x) })
		if len(holding) != 1 || g.DependsOn(other, x) {
			return expr.None
		}
		first := holding[0] == args[0]
		rest := args[0]
		if first {
			rest = args[len(args)-1]
		}
		switch op := g.Op(side); {
		case op == expr.OpAdd:
			other = g.Sub(other, rest)
		case op == expr.OpMul:
			other = g.Div(other, rest)
		case op == expr.OpSub && first:
			other = g.Add(other, rest)
		case op == expr.OpDiv && first:
			other = g.Mul(other, rest)
		case op == expr.OpSub, op == expr.OpDiv:
			other = g.Binary(op, rest, other)
		case op == expr.OpNeg:
			other = g.Neg(other)
		case op == expr.OpExp:
			other = g.Log(other)
		case op == expr.OpLog:
			other = g.Exp(other)
		case op == expr.OpExpm1:
			other = g.Log(g.Add(g.Int(1), other))
		case op == expr.OpLog1p:
			other = g.Sub(g.Exp(other), g.Int(1))
		case op == expr.OpSqrt:
			other = g.Square(other)
		case op == expr.OpPowInt:
			other = g.Pow(other, g.Frac(1, int64(g.Aux(side))))
		case op == expr.OpPow && first:
			other = g.Pow(other, g.Div(g.Int(1), rest))
		default:
			return expr.None
		}
		side = holding[0]
	}
	if g.DependsOn(other, x) {
		return expr.None
	}
	return other
}

// fewSamples is enough to tell two formulas apart.
const fewSamples = 30

// ratios lists a/b at the samples where that is a number other than 0.
func ratios(r *floats.Region, a, b node) (found []float64) {
	top, bottom := r.Compile(a), r.Compile(b)
	for _, p := range r.Samples(fewSamples) {
		if ratio := top.At(p) / bottom.At(p); floats.IsFinite(ratio) && ratio != 0 {
			found = append(found, ratio)
		}
	}
	return found
}

// agreement is positive if two formulas mostly have one sign.
func agreement(r *floats.Region, a, b node) (votes float64) {
	for _, ratio := range ratios(r, a, b) {
		votes += math.Copysign(1, ratio)
	}
	return votes
}

func isProportional(r *floats.Region, a, b node) bool {
	found := ratios(r, a, b)
	return len(found) > 0 && slices.Max(found)-slices.Min(found) <= 1e-9*math.Abs(found[0])
}
