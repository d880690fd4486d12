package general

import (
	"cmp"
	"slices"
	"strings"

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
		lines = []string{"let " + text(greatest[len(greatest)-1]) + " be reached at the index " + text(p.terms[1])}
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
	return append(lines, how+":", "  "+printer.text(p.terms[0]))
}

// withoutWeight marks an inequality that stands for its multiple by a probability.
const withoutWeight = "without its weight"

func (p *printer) span(scope reduce.Scope) string {
	return p.text(scope.Range[0]) + ".." + p.text(scope.Range[1])
}

// lawOver names the law whose atoms a range counts, and a draw from it. Both are empty for any other range.
func (p *printer) lawOver(scope reduce.Scope) (law, draw string) {
	law, ok := strings.CutSuffix(p.Atom(scope.Range[1]).Name, reduce.CountOfLaw)
	if !ok {
		return "", ""
	}
	return law, cmp.Or(p.Draws[p.weightsOf(law, scope)], "x")
}

func (p *printer) weightsOf(law string, scope reduce.Scope) node {
	return p.Symbol(law+reduce.WeightsOfLaw, reduce.Sort{Shape: reduce.Vector, Length: scope.Range[1]})
}

// ofSums writes the atoms that come from entries, laws and divergences. It is empty for any other.
func (p *printer) ofSums(n node) string {
	a := p.Atom(n)
	if call, ok := p.Calls[n]; ok && !slices.ContainsFunc(call.Args, func(arg node) bool { return p.Sort(arg).Shape != reduce.Vector }) {
		return p.call(call.Builtin, call.Args...)
	}
	switch {
	case a.Kind == reduce.Entry || a.Kind == reduce.Row:
		return p.entry(a)
	case a.Kind == reduce.Every:
		return p.binding("all", n)
	case a.Kind == reduce.Total && p.G.IsInt(a.Body(), 1):
		return p.text(p.Simplify(p.G.Add(p.G.Sub(a.Args[1], a.Args[0]), p.G.Int(1))))
	case a.Kind != reduce.Total && a.Kind != reduce.Greatest:
		return ""
	}
	if law, draw := p.lawOver(p.ScopeOf(a)); law != "" && a.Kind == reduce.Total {
		return p.expectation(n, law, draw)
	}
	word := map[reduce.Kind]string{reduce.Total: "sum", reduce.Greatest: "max"}[a.Kind]
	switch {
	case !p.isPlain(a):
		return p.binding(word, n)
	case a.Kind == reduce.Total && p.G.Op(a.Body()) == expr.OpMul && !p.isLinear(a.Body()):
		return p.call(word, a.Body())
	}
	return ""
}

// isLinear reports whether both factors of a product vary with the index, and are at most sums of multiples of entries.
func (p *printer) isLinear(product node) bool {
	return !slices.ContainsFunc(p.G.Args(product), p.IsClosed) && !slices.ContainsFunc(p.G.Reachable(product), func(n node) bool {
		return !p.IsClosed(n) && !slices.Contains([]expr.Op{expr.OpVar, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpNeg}, p.G.Op(n))
	})
}

// isPlain reports whether a binder reads its index only as that of vectors, so that it can be written without one.
func (p *printer) isPlain(binder reduce.Atom) bool {
	var plain func(n node) bool
	plain = func(n node) bool {
		switch a := p.Atom(n); {
		case p.IsClosed(n), a.Kind == reduce.Entry && a.Args[1] == binder.Variable() && p.IsClosed(a.Args[0]):
			return true
		case a.Kind == reduce.Total: // a mean of vectors
			law, _ := p.lawOver(p.ScopeOf(a))
			return law != ""
		default:
			return a.Kind == "" && !slices.ContainsFunc(a.Args, func(arg node) bool { return !plain(arg) })
		}
	}
	return p.G.IsInt(binder.Args[0], 1) && plain(binder.Body())
}

// entry writes a draw for an atom of a law, and the law's name for its probabilities.
func (p *printer) entry(a reduce.Atom) string {
	of, index := p.Atom(a.Args[0]), p.Atom(a.Args[1])
	if law, ok := strings.CutSuffix(of.Name, reduce.AtomsOfLaw); ok {
		if draw, isDraw := strings.CutPrefix(index.Name, "~"); isDraw {
			return draw
		}
		_, draw := p.lawOver(p.Indices(p.Symbol(law+reduce.CountOfLaw, numberSort)))
		return draw + "[" + p.text(a.Args[1]) + "]"
	}
	if law, ok := strings.CutSuffix(of.Name, reduce.WeightsOfLaw); ok {
		return law + "[" + p.text(a.Args[1]) + "]"
	}
	if of.Kind == reduce.Row && index.Kind != reduce.Bound && !strings.HasSuffix(p.Atom(of.Args[0]).Name, reduce.AtomsOfLaw) {
		return p.text(of.Args[0]) + "[" + p.text(of.Args[1]) + ", " + p.text(a.Args[1]) + "]"
	}
	return ""
}

// unused is a symbol for a binder's variable, with the first of some names that the binder and those around it lack.
func (p *printer) unused(binder node, names ...string) node {
	taken := slices.Clone(p.bound)
	p.Walk([]node{binder}, func(n node) bool { taken = append(taken, p.Atom(n).Name); return true })
	for primes := ""; ; primes += "'" {
		for _, name := range names {
			if !slices.Contains(taken, name+primes) && !slices.Contains(taken, strings.TrimPrefix(name, "~")+primes) {
				return p.Symbol(name+primes, numberSort)
			}
		}
	}
}

func (p *printer) within(variable, body node) string {
	p.bound = append(p.bound, p.Atom(variable).Name)
	defer func() { p.bound = p.bound[:len(p.bound)-1] }()
	return p.text(body)
}

func (p *printer) binding(word string, n node) string {
	i := p.unused(n, "i", "j", "l")
	return word + "(" + p.within(i, p.Open(n, i)) + " for " + p.text(i) + " in " + p.span(p.ScopeOf(p.Atom(n))) + ")"
}

func (p *printer) expectation(n node, law, draw string) string {
	g, scope := p.G, p.ScopeOf(p.Atom(n))
	i := p.unused(n, "~"+draw)
	term, weight := p.Open(n, i), p.Make(reduce.Entry, p.weightsOf(law, scope), i)
	if !isMultiple(g, term, weight) {
		return p.binding("sum", n)
	}
	word, body := "E", g.Substitute(term, map[node]node{weight: g.Int(1)})
	switch {
	case g.IsConstant(body):
		return p.text(body)
	case g.Op(body) == expr.OpIf && g.IsInt(g.Arg(body, 1), 1) && g.IsInt(g.Arg(body, 2), 0):
		word, body = "Pr", g.Arg(body, 0)
	}
	return word + "(" + p.within(i, body) + " for " + p.Atom(i).Name[1:] + " ~ " + law + ")"
}
