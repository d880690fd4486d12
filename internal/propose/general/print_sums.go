package general

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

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
		if p.Atom(of.Args[1]).Kind == reduce.Bound { // a whole column
			return p.text(of.Args[0]) + "[:, " + p.text(a.Args[1]) + "]"
		}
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
