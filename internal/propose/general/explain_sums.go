package general

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// byNumbers is the last line of a proof that the scalar prover ends.
const byNumbers = "the rest is an inequality between numbers"

// conclusion names the facts of a last step that go beyond signs, and that no line above has just given.
func (v *view) conclusion(g goal, used []candidate) []string {
	p := v.printer(g)
	var given []string
	for _, c := range used {
		if _, told := v.reasons[c.fact]; !told && v.size(v.normal(c)) > 2 && !v.isBound(c) && v.isComparison(c.fact) && !v.G.IsInt(v.G.Arg(c.fact, 0), 0) {
			given = append(given, p.text(c.fact))
		}
	}
	if len(given) == 0 {
		return []string{byNumbers}
	}
	return []string{byNumbers + ", given " + strings.Join(given, " and ")}
}

// outlineSums puts a step about totals into words. It reports false for any other step.
func (s *solver) outlineSums(p *proof) (lines []string, ok bool) {
	text := func(n node) string { return s.printer(p.goal).text(n) }
	switch p.rule {
	case reduce.AddUp:
		if reason, told := s.reasons[p.terms[0]]; told || len(p.left) == 0 {
			lines = s.outlineAddUp(p, reason)
		}
	case reduce.Summand:
		lines = []string{"no term of " + text(p.terms[0]) + " exceeds it, as none is negative"}
	case reduce.Swap:
		if _, told := s.reasons[p.terms[0]]; told {
			lines = []string{"change the order of summation in " + text(p.terms[0])}
		}
	case reduce.Pick:
		greatest := s.find(p.terms[:1], reduce.Greatest)
		if len(greatest) == 0 {
			return nil, false
		}
		if slices.ContainsFunc(p.left, func(part *proof) bool { return s.usesIndex(part, p.terms[1]) }) {
			lines = []string{"let " + text(greatest[len(greatest)-1]) + " be reached at the index " + text(p.terms[1])}
		}
	case reduce.Cases:
		return s.outlineFinite(p)
	case reduce.Name, reduce.Replace:
		// A name that reads as its term, or the total of some probabilities, is no news.
		if s.standsFor[p.terms[0]] == 0 && s.standsFor[p.terms[1]] == 0 && (s.Atom(p.terms[0]).Kind != reduce.Total || s.G.IsInt(p.terms[1], 0)) {
			return nil, false
		}
	default:
		return nil, false
	}
	for _, part := range p.left[max(0, len(p.left)-1):] {
		lines = append(lines, s.outline(part)...)
	}
	return lines, true
}

func (s *solver) usesIndex(p *proof, i node) bool {
	return slices.ContainsFunc(p.facts, func(k int) bool { return s.occurs(i, p.goal.Facts[k]) }) ||
		slices.ContainsFunc(p.left, func(part *proof) bool { return s.usesIndex(part, i) })
}

// outlineFinite names the two cases of a total that may be infinite. It reports false for any other cases.
func (s *solver) outlineFinite(p *proof) (lines []string, ok bool) {
	total := expr.None
	s.Walk(roots(p.goal), func(n node) bool {
		if args := s.G.Args(n); total == expr.None && s.G.Op(n) == expr.OpIf && args[0] == p.terms[0] && s.G.IsInf(args[2], 1) && s.TruthIn(args[0]) != expr.None {
			total = args[1]
		}
		return true
	})
	if total == expr.None {
		return nil, false
	}
	for _, part := range p.left {
		inner, is := s.outline(part), " is infinite"
		if s.Knows(part.goal, p.terms[0]) {
			is = " is finite"
		}
		if heading := "if " + s.printer(p.goal).text(total) + is; is == " is infinite" && slices.Equal(inner, []string{byNumbers}) {
			lines = append(lines, heading+", this is plain")
		} else {
			lines = append(append(lines, heading+":"), indented(inner)...)
		}
	}
	return lines, true
}

// isMean reports whether a term is a total over the atoms of a law.
func (s *solver) isMean(n node) bool {
	return s.Atom(n).Kind == reduce.Total && s.isLaw(s.ScopeOf(s.Atom(n)))
}

// valued is a comparison with the totals that have a plain value put in.
func (s *solver) valued(g goal, c node) node {
	z, values := s.Normalizer(g), map[node]node{}
	for _, n := range s.AtomsIn(c) {
		if value := z.Normal(n); s.Atom(n).Kind == reduce.Total && !s.mentions(value, reduce.Total) {
			values[n] = value
		}
	}
	return s.G.With(c, slicex.Map(s.G.Args(c), func(side node) node { return s.shortest(s.G.Substitute(side, values)) })...)
}

// outlineAddUp gives the inequality at one index, what is left to say of its proof, and its sum.
func (s *solver) outlineAddUp(p *proof, reason string) []string {
	printer := s.printer(p.goal)
	at := slices.IndexFunc(p.owed, func(part *proof) bool { return part.rule == reduce.Fix && part.goal.Show == s.Termwise(p.terms[0]) })
	if at < 0 || len(p.owed[at].left) == 0 {
		return []string{"sum the hypothesis over its index: " + printer.text(p.terms[0])}
	}
	i, inner := p.owed[at].terms[0], p.owed[at].left[0]
	scope := s.ScopeOf(s.Atom(s.TruthIn(p.owed[at].goal.Show)))
	where, how := "at each index "+printer.text(i)+" in "+printer.span(scope), "summed over "+printer.text(i)
	if law, draw := printer.lawOver(scope); law != "" {
		where = "at each atom " + draw + "[" + printer.text(i) + "] of " + law
	}
	for inner.rule == reduce.Have && len(inner.owed) == 1 && s.reasons[inner.terms[0]] == withoutWeight {
		inner, how = inner.owed[0], "times its weight, and "+how
	}
	lines := []string{where + reason + ":", "  " + s.printer(inner.goal).text(inner.goal.Show)}
	if rest := s.outline(inner); len(rest) > 1 || len(rest) == 1 && strings.HasPrefix(rest[0], byNumbers+",") {
		lines = append(lines, indented(indented(rest))...)
	}
	sum := s.valued(p.goal, p.terms[0])
	if s.G.IsConstant(sum) {
		sum = p.terms[0]
	}
	return append(lines, how+":", "  "+printer.text(sum))
}

// withoutWeight marks an inequality that stands for its multiple by a probability.
const withoutWeight = "without its weight"
