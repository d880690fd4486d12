package reduce

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

type termKey struct {
	seq   *resolve.Symbol
	index int64
}

// fixedTerm is a term of a seq at a constant index, written out.
type fixedTerm struct {
	lazy
	rests latest
}

// latest bounds the indices of each seq on which a term rests.
type latest map[*resolve.Symbol]int64

const anyIndex = math.MaxInt64

// inOrder lists the seqs of a map as they are declared, so that the work and the reason of a refusal are the same in each run.
func inOrder[T any](symbols map[*resolve.Symbol]T) []*resolve.Symbol {
	seqs := slices.DeleteFunc(slices.Collect(maps.Keys(symbols)), func(s *resolve.Symbol) bool { return s.Kind != resolve.Seq })
	slices.SortFunc(seqs, func(a, b *resolve.Symbol) int { return a.Place - b.Place })
	return seqs
}

// known is the value of a number that must be a constant integer.
func (e *evaluator) known(n Node, at syntax.Node) int64 {
	k, ok := e.G.IntValue(n)
	if ok && k == int64(int32(k)) {
		return k
	}
	err := refuse("the claim uses %s, for which there is no rule at every index", syntax.Quote(at))
	err.Variable = e.variableIn(n)
	panic(err)
}

// variableIn names a variable of the claim on which an index depends, if there is one.
func (e *evaluator) variableIn(n Node) (name string) {
	e.Walk([]Node{n}, func(n Node) bool {
		if a := e.Atom(n); a.Kind == NumberSymbol {
			name = a.Name
		} else if a.Kind == opened && len(a.Args) == 2 {
			return true
		}
		return e.Atom(n).Kind == ""
	})
	return name
}

// restOn notes that the terms being made use a term of a seq. For one of the same seq, that must be an earlier term.
func (e *evaluator) restOn(seq *resolve.Symbol, k int64) {
	e.spend()
	if least, ok := e.pending[seq]; ok && k >= least {
		panic(refuse("no line gives %s[%d] from earlier terms", seq.Name, least))
	}
	if known, ok := e.rests[seq]; e.rests != nil && (!ok || known < k) {
		e.rests[seq] = k
	}
}

// restOnAnyTerm is restOn for an index that varies, which may lead to any term of the seqs that the lines name.
func (e *evaluator) restOnAnyTerm(d *term.Definition) {
	if e.rests == nil {
		return
	}
	for _, s := range inOrder(resolve.Reach([]*syntax.Name{d.Symbol.Decl})) {
		e.restOn(s, anyIndex)
	}
}

// lineFor is the expression that gives term k.
func (e *evaluator) lineFor(d *term.Definition, k int64) term.Expr {
	body, first, seen := d.Seq.Rule, int64(0), map[int64]bool{}
	for i, given := range d.Seq.Given {
		at := e.known(e.node(given.Index, nil), given)
		if seen[at] {
			panic(refuse("%s[%d] is given twice", d.Symbol.Name, at))
		}
		if seen[at] = true; i == 0 || at < first {
			first = at
		}
		if at == k {
			body = given.Body
		}
	}
	if k < first || body == nil {
		panic(refuse("no line gives %s[%d] from earlier terms", d.Symbol.Name, k))
	}
	return body
}

func (e *evaluator) term(d *term.Definition, k int64) Node {
	key, body := termKey{d.Symbol, k}, e.lineFor(d, k)
	if e.restOn(d.Symbol, k); e.fixed != nil {
		e.fixed(d, body != d.Seq.Rule)
	}
	made, ok := e.terms[key]
	if !ok {
		made = e.makeTerm(d, k, body)
		e.terms[key] = made
		e.name(fmt.Sprintf("%s[%d]", d.Symbol.Name, k), made.value)
	}
	for _, seq := range inOrder(made.rests) {
		e.restOn(seq, made.rests[seq])
	}
	return e.force(made.lazy).node
}

func (e *evaluator) makeTerm(d *term.Definition, k int64, body term.Expr) fixedTerm {
	inner, made := *e, fixedTerm{rests: latest{}}
	inner.pending, inner.rests = maps.Clone(e.pending), made.rests
	inner.pending[d.Symbol] = k
	made.needs = e.collect(func() { made.node = inner.node(body, (*env)(nil).with(d.Seq.Index, e.G.Int(k-d.Seq.Offset))) })
	if other, ok := e.seqs.samples[d.Symbol]; ok && (e.Sort(other) != e.Sort(made.node) || e.isMatrix(other) && e.count(other) != e.count(made.node)) {
		panic(refuse("the terms of %s do not have sizes that are written alike", d.Symbol.Name))
	}
	e.seqs.samples[d.Symbol] = made.node
	return made
}
