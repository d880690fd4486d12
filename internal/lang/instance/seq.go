package instance

import (
	"math"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// sequence is a recurrence, whose terms are lowered when they are asked for.
type sequence struct {
	name    string
	given   map[int64]syntax.Expr // the terms that have a line of their own
	rule    *syntax.Seq           // for the others; or nil
	first   int64
	reached int64 // how far past first workUpTo has gone
	made    map[int64]array
	sample  *operand // the first term that was made, whose dimensions all must have
	pending int64    // the least index among the terms being made
}

func (*sequence) kind() string { return "a seq" }

// seqRule reports whether a line gives a general term, w[t] or w[t + offset], and names its variable.
func seqRule(line *syntax.Seq) (index *syntax.Name, offset int64, ok bool) {
	sum, isSum := line.Index.(*syntax.Binary)
	if !isSum {
		index, ok = line.Index.(*syntax.Name)
		return index, 0, ok
	}
	index, isName := sum.X.(*syntax.Name)
	step, isNumber := sum.Y.(*syntax.Number)
	if !isName || !isNumber || sum.Op != syntax.Add {
		return nil, 0, false
	}
	offset, err := strconv.ParseInt(step.Text, 10, 32)
	return index, offset, err == nil
}

func (l *lowering) sequence(s *symbol) *sequence {
	seq := &sequence{name: s.name, given: map[int64]syntax.Expr{}, made: map[int64]array{}, pending: math.MaxInt64}
	for _, line := range s.seq {
		if _, _, general := seqRule(line); general {
			if seq.rule != nil {
				panic(syntax.Errorf(line.Pos(), "%s already has a general term, on line %d", s.name, seq.rule.Pos().Line()).
					WithHint("choose between two rules with if(condition, a, b)"))
			}
			seq.rule = line
			continue
		}
		k := l.known(line.Index, nil, "the index of a starting term")
		if seq.given[k] != nil {
			panic(syntax.Errorf(line.Pos(), "%s[%d] is given twice", s.name, k))
		}
		if len(seq.given) == 0 || k < seq.first {
			seq.first = k
		}
		seq.given[k] = line.Body
	}
	return seq
}

// terms lowers w[t], or the slice w[a..b].
func (l *lowering) terms(seq *sequence, e *syntax.Index, in *env) value {
	if len(e.Indices) > 1 {
		panic(syntax.Errorf(e.Indices[1].Pos(), "a seq has one index").WithHint("for an entry of a term, write %s[t][i]", seq.name))
	}
	indices, dims := l.positions(e.Indices[0], in)
	terms := mapped(indices, func(index expr.Node) operand {
		return operand{l.term(seq, e, l.asKnown(index, e.Indices[0], "the index of a seq")), e}
	})
	if dims == nil {
		return terms[0].array
	}
	return l.stack(e, terms)
}

func (l *lowering) term(seq *sequence, e *syntax.Index, k int64) array {
	if term, ok := seq.made[k]; ok && k < seq.pending {
		return term
	}
	body, in := l.lineFor(seq, k)
	switch {
	case k < seq.first || body == nil:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s is %s[%d], which no seq line gives", quote(e), seq.name, k).
			WithHint("%s starts at %s[%d]; give each starting term a line, as in: seq %[1]s[0] = 1", seq.name, seq.name, seq.first))
	case k >= seq.pending:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s[%d] is defined from %s, which is not an earlier term", seq.name, seq.pending, quote(e)))
	case k-seq.first > MaxTerms:
		panic(refuse(e, "%s is term %d, which passes the limit of %d terms of a seq", quote(e), k, MaxTerms))
	case l.probing:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s is in an empty sum", quote(e)))
	}
	l.workUpTo(seq, e, k)
	term := l.makeTerm(seq, k, body, in)
	if seq.sample == nil {
		seq.sample = &term
	}
	sameShape(body.Pos(), "the seq "+seq.name, *seq.sample, term)
	seq.made[k] = term.array
	return term.array
}

// lineFor is the expression that gives term k, or nil, and the names in its scope.
func (l *lowering) lineFor(seq *sequence, k int64) (body syntax.Expr, in *env) {
	if body = seq.given[k]; body != nil || seq.rule == nil {
		return body, nil
	}
	index, offset, _ := seqRule(seq.rule)
	return seq.rule.Body, in.with(symbolOf(index), scalar(l.g.Int(k-offset)))
}

// workUpTo makes every so many of the terms before k, in order, which keeps the recursion shallow.
// They may not be needed, so an error in one waits until it is.
func (l *lowering) workUpTo(seq *sequence, e *syntax.Index, k int64) {
	const stride = 64
	for seq.reached+stride < k-seq.first {
		seq.reached += stride
		l.descend(stride)
		l.quietly(func() { l.term(seq, e, seq.first+seq.reached) })
		l.depth -= stride
	}
}

func (l *lowering) makeTerm(seq *sequence, k int64, body syntax.Expr, in *env) operand {
	defer func(outer int64) { seq.pending = outer }(seq.pending)
	seq.pending = k
	return l.operand(body, in, "a seq holds numbers, vectors or matrices")
}

// missingTerm is undefined, with the dimensions of the other terms.
func (l *lowering) missingTerm(seq *sequence, err *syntax.Error) array {
	like := scalar(expr.None)
	switch start := seq.given[seq.first]; {
	case seq.sample != nil:
		like = seq.sample.array
	case seq.pending <= seq.first:
	case start != nil:
		sample := l.makeTerm(seq, seq.first, start, nil)
		seq.sample, like = &sample, sample.array
	case l.probing:
		// The rule may read terms that a probe does not make, so what it gives is not kept.
		body, in := l.lineFor(seq, seq.first)
		like = l.makeTerm(seq, seq.first, body, in).array
	}
	undefined := l.missing(err)
	return like.each(func(expr.Node) expr.Node { return undefined })
}
