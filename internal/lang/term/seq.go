package term

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Seq is a recurrence.
type Seq struct {
	// Given are the terms that have a line of their own.
	Given []Given
	// Rule, unless it is nil, gives the term Index + Offset of the others.
	Rule   Expr
	Index  *resolve.Symbol
	Offset int64
	// Err is set if it has two rules.
	Err *syntax.Error
}

// Given is the line of one term.
type Given struct {
	syntax.Node
	Index, Body Expr
}

// seqs types a seq with those that it depends on, which may depend on it. The sorts of their terms
// start empty, and grow until they hold what every line gives. They can grow only a few times.
func (c *checker) seqs(first *resolve.Symbol) *Definition {
	var group []*Definition
	for s := range resolve.Reach([]*syntax.Name{first.Decl}) {
		if s.Kind == resolve.Seq && c.definitions[s] == nil {
			group = append(group, &Definition{Symbol: s, sort: Sort{Kinds: Sequence, Terms: new(missingTerm(s))}})
		}
	}
	slices.SortFunc(group, func(a, b *Definition) int { return a.Symbol.Place - b.Symbol.Place })
	// An earlier block of seq lines is finished first, since a let between the two is typed only once.
	if earliest := group[0].Symbol; earliest.Block != first.Block {
		c.seqs(earliest)
		return c.seqs(first)
	}
	for _, d := range group {
		c.definitions[d.Symbol] = d
	}
	for grew := true; grew; {
		grew = false
		for _, d := range group {
			terms := *d.sort.Terms
			d.Seq = c.seq(d.Symbol)
			for _, body := range d.Seq.bodies() {
				s := body.Sort()
				terms = Join(terms, Sort{Kinds: s.Kinds, Rows: s.Rows, Cols: s.Cols})
			}
			grew = grew || terms.key() != d.sort.Terms.key()
			d.sort.Terms = &terms
		}
	}
	return c.definitions[first]
}

// missingTerm is the sort that a term which no line gives adds to the others. Such a term is undefined, with the
// dimensions of the start, or else a number: if there is no start, or that may be what asks for the term.
func missingTerm(s *resolve.Symbol) Sort {
	hasStart := false
	for _, line := range s.Seq {
		if _, _, general := resolve.SeqRule(line); general {
			continue
		}
		if hasStart = true; resolve.Reach(resolve.NamesIn(line.Body))[s] {
			return Of(Number)
		}
	}
	if hasStart {
		return Sort{}
	}
	return Of(Number)
}

func (s *Seq) bodies() (bodies []Expr) {
	for _, given := range s.Given {
		bodies = append(bodies, given.Body)
	}
	if s.Rule != nil {
		bodies = append(bodies, s.Rule)
	}
	return bodies
}

func (c *checker) seq(s *resolve.Symbol) *Seq {
	const rule = "a seq holds numbers, vectors or matrices"
	seq := &Seq{}
	for _, line := range s.Seq {
		switch index, offset, general := resolve.SeqRule(line); {
		case !general:
			at := c.needing(line.Index, nil, Number, "the index of a starting term is a number")
			seq.Given = append(seq.Given, Given{line, at, c.needing(line.Body, nil, arrays, rule)})
		case seq.Rule == nil:
			seq.Index, seq.Offset = resolve.SymbolOf(index), offset
			seq.Rule = c.needing(line.Body, (*env)(nil).with(seq.Index, Sort{Kinds: Number, Whole: true}), arrays, rule)
		case seq.Err == nil:
			seq.Err = syntax.Errorf(line.Pos(), "%s already has a general term, on line %d", s.Name, seq.Rule.Pos().Line()).
				WithHint("choose between two rules with if(condition, a, b)")
		}
	}
	return seq
}
