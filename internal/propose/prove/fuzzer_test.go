package prove

import (
	"context"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// fuzzer makes false goals, and steps that no tactic would propose.
type fuzzer struct {
	t *rapid.T
	*strategy
}

// stepData holds the kinds of Data that the rules read. Any other comes from a stored step.
var stepData = []string{
	"", kernel.Strictly, kernel.Lower, kernel.Upper, kernel.Lower + kernel.Strictly, kernel.Upper + kernel.Strictly,
	"[]", "(]", "[)", "()", "log", "exp", "sqrt", "square", ".", "a..", "aa..a..", "ab...", "0 1", "1 1", "1 2 1 2",
}

func (f fuzzer) oneOf(label string, nodes ...node) node { return pick(f.t, label, nodes) }

func (f fuzzer) constant() node {
	g := f.g
	return f.oneOf("constant", g.Int(0), g.Int(1), g.Int(-1), g.Int(2), g.Frac(1, 2), g.Frac(-1, 2), g.Frac(1, 1000), g.Int(10))
}

func (f fuzzer) variable(g goal) node {
	if vars := f.variables(g); len(vars) > 0 {
		return f.g.Var(pick(f.t, "variable", vars))
	}
	return f.g.Var(0)
}

// number is a constant, a variable, the next variable, or a part of the goal.
func (f fuzzer) number(g goal) node {
	parts := slices.DeleteFunc(f.subterms(g.Show), func(n node) bool { return f.g.Op(n).IsCondition() })
	part := f.oneOf("part", append(parts, f.g.Inf())...)
	return f.oneOf("number", f.constant(), f.constant(), f.variable(g), g.Next(), part, part, f.g.NegInf(), f.g.Inf())
}

func (f fuzzer) comparison(a, b node) node {
	return f.oneOf("comparison", f.g.Less(a, b), f.g.LessEq(a, b), f.g.LessEq(b, a), f.g.Equal(a, b), f.k.Negate(f.g.Equal(a, b)))
}

// term draws one of a kind that kernel.Signatures names.
func (f fuzzer) term(g goal, kind byte) node {
	switch kind {
	case 'v':
		return f.variable(g)
	case 'c':
		return f.oneOf("condition", append(g.Conds(), g.Show, f.comparison(f.number(g), f.number(g)))...)
	}
	return f.number(g)
}

func (f fuzzer) arbitraryStep(g goal, rule string) kernel.Step {
	kinds, repeats := strings.CutSuffix(kernel.Signatures()[rule], "*")
	if repeats {
		kinds += strings.Repeat(kinds[len(kinds)-1:], evenly(f.t, "repeats", 4))
	}
	st := stepWith(rule, pick(f.t, "data", stepData))
	for _, kind := range []byte(kinds) {
		st.Terms = append(st.Terms, f.term(g, kind))
	}
	return st
}

// varied changes the data of a step, or one of its terms.
func (f fuzzer) varied(g goal, st kernel.Step) kernel.Step {
	i := evenly(f.t, "term", len(st.Terms)+1)
	if i == len(st.Terms) {
		return stepWith(st.Rule, pick(f.t, "data", stepData), st.Terms...)
	}
	st.Terms = slices.Clone(st.Terms)
	if old := st.Terms[i]; f.g.Op(old).IsCondition() {
		st.Terms[i] = f.term(g, 'c')
	} else {
		st.Terms[i] = f.oneOf("variant", f.number(g), f.g.Add(old, f.constant()), f.g.Mul(old, f.constant()))
	}
	return st
}

// damaged makes one or two changes that are likely to make a goal false.
func (f fuzzer) damaged(g goal) goal {
	// No hypothesis may count as derived, since what it was derived from may change.
	g.Region = without(g.Region, g.Conds()).Assume(g.Conds()...)
	for range 1 + evenly(f.t, "changes", 2) {
		switch kind := evenly(f.t, "damage", 8); {
		case kind < 2 && len(f.variables(g)) > 0:
			x := f.variable(g)
			g.Region = g.WithRange(x, f.widened(g.Range(x)))
		case kind == 2 && len(g.Hyps) > 0:
			g.Region = without(g.Region, []node{pick(f.t, "hypothesis", g.Conds())})
		case kind == 3 && len(g.Box) > 0:
			g = f.tightened(g.On(g.Assume(f.comparison(f.variable(g), f.oneOf("bound", f.constant(), f.variable(g))))))
		case kind == 4:
			g = f.falseBetweenIntegers(g)
		default:
			g = f.tightened(g)
		}
	}
	return g
}

// widened closes or moves an end of a range, or lets integers be reals.
func (f fuzzer) widened(span kernel.Range) kernel.Range {
	upper := evenly(f.t, "upper", 2) == 1
	end, open := span.End(upper)
	outward := f.g.Int(int64(2*boolIndex(upper) - 1))
	switch kind := evenly(f.t, "widening", 4); {
	case !f.k.Constant(end).IsReal():
	case kind == 0 && span.Integer:
		span.Integer = false
	case kind <= 1 && open:
		span = span.WithEnd(upper, end, false)
	case kind == 2:
		span = span.WithEnd(upper, []node{f.g.NegInf(), f.g.Inf()}[boolIndex(upper)], true)
	default:
		span = span.WithEnd(upper, f.g.Add(end, f.g.Mul(outward, f.oneOf("distance", f.g.Int(1), f.g.Int(3)))), open)
	}
	return span
}

// falseBetweenIntegers lets an integer be a real, and adds to a comparison what is 0 only at integers.
func (f fuzzer) falseBetweenIntegers(g goal) goal {
	v := slices.IndexFunc(g.Box, func(span kernel.Range) bool { return span.Integer })
	if v < 0 || !f.g.Op(g.Show).IsComparison() {
		return f.tightened(g)
	}
	x, span := f.g.Var(v), g.Box[v]
	span.Integer = false
	lifted := f.g.Add(f.g.Arg(g.Show, 0), f.g.Mul(f.g.Int(20), f.g.Sub(x, f.g.Floor(x))))
	return g.WithRange(x, span).Shows(f.g.With(g.Show, lifted, f.g.Arg(g.Show, 1)))
}

func (f fuzzer) tightened(g goal) goal {
	g.Show = g.Shows(f.harder(g, g.Show)).Show
	return g
}

// harder changes a comparison somewhere in a condition.
func (f fuzzer) harder(g goal, cond node) node {
	gr, op, args := f.g, f.g.Op(cond), slices.Clone(f.g.Args(cond))
	switch {
	case op == expr.OpAll:
		return gr.Fold(op, args[0], args[1], func(i node) node { return f.harder(g, gr.Open(cond, i)) })
	case op == expr.OpAnd, op == expr.OpOr:
		i := evenly(f.t, "part", 2)
		args[i] = f.harder(g, args[i])
		return gr.With(cond, args...)
	case !op.IsComparison():
		return gr.And(cond, gr.Less(f.constant(), f.constant()))
	}
	a, b, size := args[0], args[1], f.oneOf("size", gr.Frac(1, 1_000_000), gr.Frac(1, 50), gr.Int(1), gr.Int(20))
	x := f.constant()
	if len(g.Box) > 0 {
		x = gr.Sub(f.variable(g), x)
	}
	// The last three add a pole, a jump and a spike, at which the side conditions must stop a rule.
	lift := f.oneOf("lift", size, size, gr.Mul(size, x), gr.Mul(size, gr.Square(x)),
		gr.Div(size, x), gr.Mul(size, gr.Unary(expr.OpSign, x)), gr.If(gr.Equal(x, gr.Int(0)), size, gr.Int(0)))
	lifted := gr.Compare(op, gr.Add(a, lift), b)
	// The last is as true as before, except where it is undefined.
	return f.oneOf("harder", lifted, lifted, lifted, gr.Less(a, b), gr.Equal(a, b), gr.Compare(op, b, a),
		gr.Compare(op, gr.Add(a, gr.Div(x, x)), gr.Add(b, gr.Int(1))))
}

// membership is the condition that a point lies in the goal's region.
func (f fuzzer) membership(g goal) node {
	var conds []node
	for v, span := range g.Box {
		if conds = append(conds, f.k.Inside(f.g.Var(v), span)); span.Integer {
			conds = append(conds, f.g.IsInteger(f.g.Var(v)))
		}
	}
	return f.g.And(append(conds, g.Conds()...)...)
}

// witness is an exact point of the region at which the certifier finds the goal false, or nil.
// Samples only suggest it, since they share their enclosures with the kernel.
func (f fuzzer) witness(g goal) (found *problem.Point) {
	last := problem.Step{Kind: problem.Show, Cond: g.Show}
	if g.OnlyDefined {
		last.Kind = problem.Assume
	}
	p := &problem.Problem{Graph: f.g, Steps: []problem.Step{{Kind: problem.Assume, Cond: f.membership(g)}, last}}
	f.samples.each(g.Region, g.Show, func(sample point, tape *enclose.Tape) bool {
		if !violates(g, tape.Truth(g.Show)) {
			return true
		}
		at := problem.Point{Graph: expr.New()}
		for v, x := range sample {
			at.Values = append(at.Values, at.Graph.Import(f.g, f.exactValue(g.Box[v], x)))
		}
		j := certify.Effort{Precision: 256, Work: 100_000}.Judge(context.Background(), p, at)
		if j.Step == 1 && (j.Status == certify.Fails || j.Status == certify.Undefined) {
			found = &at
		}
		return false
	})
	return found
}

func (f fuzzer) exactValue(span kernel.Range, x interval.Interval) node {
	for _, upper := range []bool{false, true} {
		if end, open := span.End(upper); !open && f.k.Constant(end).Overlaps(x) {
			return end
		}
	}
	if x.IsPoint() {
		return f.g.Rat(exact(x.Lo()))
	}
	return f.g.Rat(exact(kernel.CutPoint(x.Lo(), x.Hi())))
}
