package plain

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// index reads v[indices], where v is a vector, a matrix or a seq.
func (r *reader) index(v value, indices []syntax.Expr, in env) value {
	if len(indices) == 0 {
		return v
	}
	item := func(i *num) value { return r.index(r.item(v, i), indices[1:], in) }
	at := r.eval(indices[0], in)
	slice, isSlice := at.(*domain)
	if !isSlice {
		return item(number(at))
	}
	if slice.ends == nil || isWhole(slice.ends.givenLo) != yes || isWhole(slice.ends.givenHi) != yes {
		panic(abstain("a slice whose ends are not whole"))
	}
	return listOf(mapped(r.members(slice), func(i value) value { return item(number(i)) }))
}

func (r *reader) item(v value, i *num) value {
	n, isInteger := i.integer()
	if s, ok := v.(*sequence); ok {
		if !isInteger {
			panic(abstain("a term of a seq whose index is not whole"))
		}
		return r.term(s, n)
	}
	items := as[list](v)
	if isInteger && 1 <= n && n <= len(items) {
		return items[n-1]
	}
	missing := provided(integers(one, whole(len(items))).contains(i), unknown)
	if len(items) == 0 {
		return unsized{missing}
	}
	return r.filled(items[0], missing)
}

// sequence is a seq, with the terms that have been read.
type sequence struct {
	top   env
	start int
	given map[int]syntax.Expr
	rule  *syntax.Seq // or nil
	terms map[int]value
	// reading is the index of the term that is being read, or else math.MaxInt.
	reading int
}

func (r *reader) sequence(s *resolve.Symbol, top env) *sequence {
	seq := &sequence{top: top, start: math.MaxInt, reading: math.MaxInt, given: map[int]syntax.Expr{}, terms: map[int]value{}}
	for _, line := range s.Seq {
		if _, _, ok := resolve.SeqRule(line); ok {
			seq.rule = line
			continue
		}
		n, ok := r.number(line.Index, top).integer()
		if !ok || seq.given[n] != nil {
			panic(abstain("a line of a seq that gives no one term"))
		}
		seq.given[n], seq.start = line.Body, min(seq.start, n)
	}
	if len(seq.given) == 0 {
		seq.start = 0
	}
	return seq
}

func (r *reader) term(s *sequence, n int) value {
	if n >= s.reading {
		panic(abstain("a term that needs itself or a later one"))
	} else if v, begun := s.terms[n]; v != nil {
		return v
	} else if begun {
		panic(abstain("a term that we could not read"))
	}
	body, in := s.given[n], s.top
	if body == nil {
		if n < s.start || s.rule == nil {
			return unsized{undefined}
		}
		index, offset, _ := resolve.SeqRule(s.rule)
		body, in = s.rule.Body, in.with(resolve.SymbolOf(index), ready(whole(n-int(offset))))
	}
	defer func(outer int) { s.reading = outer }(s.reading)
	s.reading, s.terms[n] = n, nil
	s.terms[n] = r.eval(body, in)
	return s.terms[n]
}
