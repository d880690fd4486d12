package general

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// outline puts into words the steps that carry the argument. What a step owes is left out.
func (s *solver) outline(p *proof) (lines []string) {
	text := func(n node) string { return s.printer(p.goal).text(n) }
	if p.summary != nil {
		return p.summary
	}
	if lines, ok := s.outlineSums(p); ok {
		return lines
	}
	switch p.rule {
	case reduce.Scalar:
		return p.lines
	case reduce.Cases:
		return s.outlineCases(p)
	case reduce.Induct:
		return s.outlineInduction(p)
	case reduce.Have:
		lines = s.outlineLemma(p)
	case reduce.Forget:
		lines = slices.Clone(p.lines)
	case reduce.Replace:
		if s.Atom(p.terms[0]).Kind == "" { // a number that has just been named
			break
		}
		lines = []string{"substitute " + text(p.terms[0]) + " = " + text(p.terms[1])}
		if s.Sort(p.terms[1]).Shape == reduce.Vector {
			lines[0] = "substitute " + text(p.terms[0]) + " = " + text(s.printer(p.goal).collected(p.terms[1]))
		}
	case reduce.Name:
		lines = []string{"write " + text(p.terms[0]) + " for " + text(p.terms[1])}
	case reduce.Fix:
		lines = []string{"take any " + text(p.terms[0])}
	case reduce.Logarithm:
		lines = []string{"take logarithms"}
	case reduce.Unfold:
		lines = []string{"use the definition of " + text(p.goal.Show)}
	case reduce.SplitOff:
		lines = []string{"the condition for a minimum of " + text(p.terms[0]) + " gives a subgradient of " + text(p.terms[4]) + " at " + text(p.terms[1])}
	case reduce.Square:
		if p.terms[0] == p.goal.Show {
			lines = []string{"square both sides"}
		}
	}
	if len(p.left) == 0 && len(p.lines) == 0 {
		return append(lines, "this is "+cmp.Or(immediate[p.rule], "then a hypothesis"))
	}
	for _, part := range p.left {
		lines = append(lines, s.outline(part)...)
	}
	return lines
}

// immediate says what a conclusion is, if a step gives it just as it stands.
var immediate = map[reduce.Rule]string{
	reduce.Meaning: "so by definition", reduce.Unfold: "so by the chain rule", reduce.Instance: "an instance of a hypothesis",
	reduce.Interpolate: "an inequality of the function's class", reduce.Constrained: "the condition for a minimum on a set",
	reduce.Stationary: "the condition for a minimum", reduce.Segment: "so because the set is convex", reduce.Sum: "a square",
	reduce.Cauchy: "the Cauchy-Schwarz inequality", reduce.Have: "so by the ranges of the numbers",
	reduce.Rewrite: "plain once the terms are written out",
	reduce.Shannon: "one of Shannon's inequalities", reduce.Noise: "so because the noise of a channel is new",
	reduce.Alphabet: "the greatest entropy on so many values", reduce.Curvature: "a bound on the second derivative of psi",
}

func (s *solver) outlineCases(p *proof) (lines []string) {
	if len(p.left) == 1 && s.G.Op(p.goal.Show) == expr.OpOr {
		return s.outline(p.left[0])
	}
	for _, part := range p.left {
		cond := p.terms[0]
		if !s.Knows(part.goal, cond) {
			cond = s.G.Not(cond)
		}
		// Beside a hypothesis that says the opposite, "at most" is "equal".
		if args := s.G.Args(cond); s.G.Op(cond) == expr.OpLessEq &&
			(s.Knows(p.goal, s.G.LessEq(args[1], args[0])) || s.G.IsInt(args[1], 0) && s.VectorIn(args[0]) != expr.None) {
			cond = s.G.Equal(args[0], args[1])
		}
		lines = append(append(lines, "if "+s.printer(p.goal).text(cond)+":"), indented(s.outline(part))...)
	}
	return lines
}

// explainer writes the derivation of a last step, with each fact as it was before its normal form.
type explainer struct {
	*printer
	graph *expr.Graph
	names []string
	// facts has each by its condition in the graph.
	facts map[node]candidate
}

func (p *program) explainer(g goal, used []candidate, r reduce.Reduced) *explainer {
	e := &explainer{printer: p.printer(g), graph: r.Problem.Graph, names: make([]string, len(r.Atoms)), facts: map[node]candidate{}}
	for i, c := range used {
		e.facts[r.Problem.Steps[i].Cond] = c
	}
	for i, atom := range r.Atoms {
		e.names[i] = e.text(atom)
	}
	return e
}

func (e *explainer) lines(d *kernel.Derivation) []string {
	switch d.Step.Rule {
	case "combine":
		return e.combination(d.Step)
	case "have":
		return e.lines(d.Parts[len(d.Parts)-1])
	case "parts":
		return slices.Concat([]string{"in one direction:"}, indented(e.lines(d.Parts[0])), []string{"in the other:"}, indented(e.lines(d.Parts[1])))
	case "cases":
		inside, sides := d.Step.Terms[0], e.graph.Args(d.Step.Terms[0])
		return slices.Concat([]string{"if " + e.format(inside) + ":"}, indented(e.lines(d.Parts[1])),
			[]string{"if " + e.format(e.graph.Equal(sides[1], sides[0])) + ":"}, indented(e.lines(d.Parts[2])))
	}
	return []string{"this follows from the ranges of the numbers"}
}

func (e *explainer) format(n node) string { return e.graph.Format(n, e.names...) }

func isSum(g *expr.Graph, n node) bool {
	return g.Op(n) == expr.OpAdd || g.Op(n) == expr.OpSub || g.Op(n) == expr.OpNeg
}

// times writes a product, with brackets where they are needed.
func (e *explainer) times(multiplier node, text string) string {
	switch {
	case e.graph.IsInt(multiplier, 1):
		return text
	case text == "1":
		return e.format(multiplier)
	case isSum(e.graph, multiplier):
		return "(" + e.format(multiplier) + ") * " + text
	}
	return e.format(multiplier) + " * " + text
}

func (e *explainer) combination(step kernel.Step) []string {
	weight, summands, _ := kernel.ParseCombination(step)
	var terms []string
	for _, s := range summands {
		if text := e.summand(s); text != "" {
			terms = append(terms, text)
		}
	}
	heading := e.times(weight, "the difference")
	switch len(terms) {
	case 0:
		return []string{heading + " is 0"}
	case 1:
		return []string{heading + " is", "  " + terms[0]}
	}
	return append([]string{heading + " is the sum of these terms, none of them negative:"}, indented(terms)...)
}

// summand is empty for the definition of a norm, which a reader applies unasked.
func (e *explainer) summand(s kernel.Summand) string {
	var c candidate
	known := false
	for _, op := range []expr.Op{expr.OpLessEq, expr.OpLess, expr.OpEqual} {
		if !known {
			c, known = e.facts[e.graph.Compare(op, s.Lesser, s.Greater)]
		}
	}
	g, gap := e.graph, e.graph.Sub(s.Greater, s.Lesser)
	text := e.format(gap)
	if known {
		g, gap = e.G, e.G.Sub(e.G.Arg(c.fact, 1), e.G.Arg(c.fact, 0))
		text = e.text(gap)
		if e.G.Op(c.fact) == expr.OpEqual && e.G.Op(e.G.Arg(c.fact, 0)) == expr.OpPowInt && e.Atom(e.G.Arg(e.G.Arg(c.fact, 0), 0)).Kind == reduce.Norm {
			return ""
		}
	}
	if slices.ContainsFunc(c.moves, func(m move) bool { return m.rule == reduce.Swap }) { // a reader changes the order of a sum unasked
		return ""
	}
	if isSum(g, gap) && !e.graph.IsInt(s.Multiplier, 1) {
		text = "(" + text + ")"
	}
	switch text = e.times(s.Multiplier, text); {
	case c.why != nil:
		return text + ",  by " + c.why(e.printer)
	case known && c.moves == nil:
		return text + ",  by hypothesis"
	}
	return text
}
