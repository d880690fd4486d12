package general

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// information names a sum of entropies that is one information, such as I(X; Y | Z). It is "" for any other term.
func (p *printer) information(n node) string {
	if !p.random || !isEntropic(p.Terms, n) {
		return ""
	}
	gr := newGround(p.Terms, n)
	t, ok := asTerm(gr.form(n))
	if !ok {
		return ""
	}
	lists := slicex.Map(gr.operands(t), p.variables)
	text := "I(" + lists[0] + "; " + lists[1]
	if t.A == t.B {
		text = "H(" + lists[0]
	}
	if t.Given != 0 {
		text += " | " + lists[2]
	}
	return text + ")"
}

// variables lists those of a random variable in the order of the claim. The output of a channel W at X is W(X).
func (p *printer) variables(x node) string {
	return strings.Join(slicex.Map(slices.Sorted(slices.Values(p.Members(x))), func(member node) string {
		a := p.Atom(member)
		if a.Kind != reduce.Output {
			return a.Name
		}
		again, _ := p.G.IntValue(a.Args[2])
		return p.Atom(a.Args[1]).Name + strings.Repeat("'", int(again)) + "(" + p.variables(a.Args[0]) + ")"
	}), ", ")
}

// sums writes the certificate of an inequality, or the two of an equation.
func (p *printer) sums(sums [][]candidateSummand) []string {
	isSigned := func(t candidateSummand) bool { return t.fact == expr.None || p.G.Op(t.fact) != expr.OpEqual }
	switch {
	case len(sums) == 1 || !slices.ContainsFunc(sums[0], isSigned):
		return p.sum(sums[0])
	default:
		return slices.Concat([]string{"in one direction:"}, indented(p.sum(sums[0])), []string{"in the other:"}, indented(p.sum(sums[1])))
	}
}

func (p *printer) sum(sum []candidateSummand) []string {
	switch terms := slicex.Map(sum, p.summand); len(terms) {
	case 0:
		return []string{"the difference is 0, once each term is written in joint entropies"}
	case 1:
		return []string{"the difference is", "  " + terms[0]}
	default:
		return append([]string{"the difference is the sum of these terms, none of them negative:"}, indented(terms)...)
	}
}

func (p *printer) summand(t candidateSummand) string {
	if t.fact == expr.None {
		return expr.FormatRat(t.times)
	}
	g, times := p.G, t.times
	gap := g.Sub(g.Arg(t.fact, 1), g.Arg(t.fact, 0))
	if g.Op(t.fact) == expr.OpEqual && g.IsInt(g.Arg(t.fact, 1), 0) {
		gap, times = g.Arg(t.fact, 0), new(big.Rat).Neg(times)
	}
	text := p.text(gap)
	if isSum(g, gap) && p.information(gap) == "" && times.Cmp(ratio(1)) != 0 {
		text = "(" + text + ")"
	}
	if times.Cmp(ratio(-1)) == 0 {
		text = "-" + text
	} else if times.Cmp(ratio(1)) != 0 {
		text = expr.FormatRat(times) + " * " + text
	}
	switch {
	case t.moves != nil:
		return text
	case g.Op(t.fact) == expr.OpEqual:
		return text + ",  which is 0 by " + p.origin(t.fact)
	}
	return text + ",  by " + p.origin(t.fact)
}

// origin is the hypothesis that a fact is a part of.
func (p *printer) origin(fact node) string {
	for _, c := range slices.Sorted(maps.Keys(p.Texts)) {
		if slices.Contains(p.G.Conjuncts(c), fact) {
			return p.Texts[c]
		}
	}
	return "hypothesis"
}
