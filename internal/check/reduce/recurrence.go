package reduce

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// A seq at an index that varies is a Row of a symbol, with the facts that each term Follows from its line.
// Some sequence meets those facts whatever the claim's variables are, since a rule reads only earlier terms.
// It is the seq itself up to any index below which the needs of the rules hold, so each use needs just that.

// recurrence is a seq that has starting terms, read at every index.
type recurrence struct {
	*term.Definition
	symbol Node
	// first and last are the indices of the starting terms, and startNeeds their needs.
	first, last int64
	startNeeds  []Node
	// ruleNeeds says that the rule is defined, as a function of its own variable.
	ruleNeeds Node
	// reads lists the terms of its group that the rule uses.
	reads []reading
}

// reading is a term of a seq that lies some places before the one being made.
type reading struct {
	of  *recurrence
	lag int64
}

// ruleAt is the rule that is being read, at a variable.
type ruleAt struct {
	*recurrence
	variable Node
}

func reaches(from, to *resolve.Symbol) bool {
	return slices.ContainsFunc(from.Seq, func(line *syntax.Seq) bool { return resolve.Reach(resolve.NamesIn(line.Body))[to] })
}

// termAt is a term of a seq. Where it has no rule for every index, the refusal names a variable to take one by one.
func (e *evaluator) termAt(d *term.Definition, i Node, at syntax.Node) Node {
	if e.G.IsConstant(i) || d.Seq.Rule == nil {
		return e.term(d, e.known(i, at))
	}
	defer func() {
		if r := recover(); r != nil {
			if err, ok := r.(*RefusedError); ok {
				err.Variable = cmp.Or(err.Variable, e.variableIn(i))
			}
			panic(r)
		}
	}()
	g := e.G
	e.needFinite(i)
	if e.restOnAnyTerm(d); len(d.Seq.Given) == 0 {
		return e.formulaAt(d, i)
	}
	r := e.recurrence(d)
	e.need(g.IsInteger(i), g.LessEq(g.Int(r.first), i))
	if e.making.recurrence != nil && reaches(d.Symbol, e.making.Symbol) {
		lag, ok := g.IntValue(e.Simplify(g.Sub(g.Add(e.making.variable, g.Int(e.making.Seq.Offset)), i)))
		if !ok || lag < 0 || lag > mostCases {
			panic(refuse("the rule of %s uses %s, which is not a fixed number of steps back", e.making.Symbol.Name, syntax.Quote(at)))
		}
		e.making.reads = append(e.making.reads, reading{r, lag})
	} else {
		e.needUpTo(r, i)
	}
	return e.Make(Row, r.symbol, i)
}

// formulaAt writes out a term of a seq that has only a rule, and so starts at 0.
func (e *evaluator) formulaAt(d *term.Definition, i Node) Node {
	g := e.G
	if slices.Contains(e.writing, d) {
		panic(refuse("%s uses itself, and has no line for a starting term", d.Symbol.Name))
	}
	e.need(g.IsInteger(i), g.LessEq(g.Int(0), i))
	inner := *e
	inner.writing = append(slices.Clip(e.writing), d)
	return inner.node(d.Seq.Rule, (*env)(nil).with(d.Seq.Index, g.Sub(i, g.Int(d.Seq.Offset))))
}

// needUpTo needs every term that term i of a seq may rest on to be defined.
func (e *evaluator) needUpTo(r *recurrence, i Node) {
	g := e.G
	group, lags := []*recurrence{r}, map[*recurrence]int64{r: 0}
	for next := 0; next < len(group); next++ {
		from := group[next]
		e.readRule(from)
		for _, read := range from.reads {
			lag := lags[from] + read.lag
			if known, ok := lags[read.of]; !ok || lag < known {
				group, lags[read.of] = append(group, read.of), lag
			}
		}
	}
	for _, s := range group {
		if s.waitsFor(s, len(group)) {
			panic(refuse("a term of %s is defined from itself", s.Symbol.Name))
		}
		e.need(s.startNeeds...)
		e.within(Between(g.Int(s.last+1-s.Seq.Offset), g.Sub(i, g.Int(lags[s]+s.Seq.Offset))), func(t Node) { e.need(e.Open(s.ruleNeeds, t)) })
	}
}

// waitsFor reports whether a term reads that of a seq at its own index, through at most so many others.
func (r *recurrence) waitsFor(other *recurrence, steps int) bool {
	reached := map[*recurrence]bool{r: true}
	for range steps {
		for from := range maps.Clone(reached) {
			for _, read := range from.reads {
				if read.lag == 0 && read.of == other {
					return true
				} else if read.lag == 0 {
					reached[read.of] = true
				}
			}
		}
	}
	return false
}

// apart runs f on an evaluator of its own. Of the seqs that may lead back to d, f may ask only for starting terms at a constant index.
func (e *evaluator) apart(d *term.Definition, f func(inner *evaluator)) {
	inner := *e
	inner.terms, inner.pending, inner.rests = map[termKey]fixedTerm{}, map[*resolve.Symbol]int64{}, nil
	inner.making, inner.writing = ruleAt{}, nil
	inner.fixed = func(other *term.Definition, given bool) {
		if !given && reaches(other.Symbol, d.Symbol) {
			panic(refuse("a line of %s uses a fixed term of %s that is no starting term", d.Symbol.Name, other.Symbol.Name))
		}
	}
	f(&inner)
}

// recurrence reads the starting terms of a seq.
func (e *evaluator) recurrence(d *term.Definition) *recurrence {
	if r, ok := e.seqs.read[d.Symbol]; ok && r.symbol == expr.None {
		panic(refuse("a starting term of %s uses the seq at an index that varies", d.Symbol.Name))
	} else if ok {
		return r
	}
	r := &recurrence{Definition: d, symbol: expr.None, ruleNeeds: expr.None}
	e.seqs.read[d.Symbol] = r
	var indices []int64
	var starts []Node
	r.startNeeds = e.collect(func() {
		e.apart(d, func(inner *evaluator) {
			indices = slicex.Map(d.Seq.Given, func(given term.Given) int64 { return inner.known(inner.node(given.Index, nil), given) })
			slices.Sort(indices)
			starts = slicex.Map(indices, func(k int64) Node { return inner.term(d, k) })
			e.needFinite(starts...)
		})
	})
	e.reserve(d.Symbol)
	r.first, r.last, r.symbol = indices[0], indices[len(indices)-1], e.Symbol(d.Symbol.Name, Sort{List, e.Sort(starts[0]).Length})
	for i, k := range indices {
		if k != r.first+int64(i) {
			panic(refuse("the starting terms of %s are not in a row", d.Symbol.Name))
		}
		e.seqs.facts = append(e.seqs.facts, e.Is(Follows, r.symbol, e.G.Int(k), starts[i]))
	}
	return r
}

func (t *Terms) reserve(s *resolve.Symbol) {
	if other := t.seqNames[s.Name]; other != nil && other != s && (other.Kind == resolve.Seq || s.Kind == resolve.Seq) {
		panic(refuse("%s is the name of a seq, and of something else", s.Name))
	}
	t.seqNames[s.Name] = s
}

func (e *evaluator) readRule(r *recurrence) {
	if r.ruleNeeds != expr.None {
		return
	}
	g := e.G
	r.ruleNeeds = e.Bind(All, Scope{Sort: number}, func(t Node) Node {
		var body Node
		needs := e.collect(func() {
			e.apart(r.Definition, func(inner *evaluator) {
				inner.making = ruleAt{r, t}
				body = inner.node(r.Seq.Rule, (*env)(nil).with(r.Seq.Index, t))
			})
			e.needFinite(body)
		})
		follows := g.Implies(g.And(g.IsInteger(t), g.LessEq(g.Int(r.last+1-r.Seq.Offset), t)), e.Is(Follows, r.symbol, g.Add(t, g.Int(r.Seq.Offset)), body))
		e.seqs.facts = append(e.seqs.facts, e.Holds(e.close(All, Scope{Sort: number}, t, follows)))
		return g.And(needs...)
	})
}

// seqs is what the evaluators of one list of lines share.
type seqs struct {
	read  map[*resolve.Symbol]*recurrence
	facts []Node
	// samples has a term of each seq that has been written out, whose size the others must have.
	samples map[*resolve.Symbol]Node
}
