package instance

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// sequence is a recurrence, whose terms are lowered when they are asked for.
type sequence struct {
	*term.Seq
	name    string
	home    *env
	given   map[int64]term.Expr // the terms that have a line of their own
	first   int64
	reached int64 // how far past first workUpTo has gone
	made    map[int64]array
	sample  *operand // the first term that was made, whose dimensions all must have
	pending int64    // the least index among the terms being made
}

func (*sequence) sort() term.Sort { return term.Of(term.Sequence) }

func (l *lowering) sequence(d *term.Definition, home *env) *sequence {
	if d.Seq.Err != nil {
		panic(new(*d.Seq.Err))
	}
	seq := &sequence{Seq: d.Seq, name: d.Symbol.Name, home: home, given: map[int64]term.Expr{}, made: map[int64]array{}, pending: math.MaxInt64}
	for _, line := range seq.Given {
		k := l.known(line.Index, home, "the index of a starting term")
		if seq.given[k] != nil {
			panic(syntax.Errorf(line.Pos(), "%s[%d] is given twice", seq.name, k))
		}
		if len(seq.given) == 0 || k < seq.first {
			seq.first = k
		}
		seq.given[k] = line.Body
	}
	return seq
}

// terms lowers w[t], or the slice w[a..b].
func (l *lowering) terms(seq *sequence, e *term.Index, in *env) value {
	indices, dims := l.positions(e.Positions[0], in)
	terms := slicex.Map(indices, func(index expr.Node) operand {
		return operand{l.term(seq, e, l.asKnown(index, e.Positions[0], "the index of a seq")), e}
	})
	if dims == nil {
		return terms[0].array
	}
	return l.stack(e, terms)
}

func (l *lowering) term(seq *sequence, e *term.Index, k int64) array {
	if made, ok := seq.made[k]; ok && k < seq.pending {
		return made
	}
	body, in := l.lineFor(seq, k)
	switch {
	case k < seq.first || body == nil:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s is %s[%d], which no seq line gives", syntax.Quote(e), seq.name, k).
			WithHint("%s starts at %s[%d]; give each starting term a line, as in: seq %[1]s[0] = 1", seq.name, seq.name, seq.first))
	case k >= seq.pending:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s[%d] is defined from %s, which is not an earlier term", seq.name, seq.pending, syntax.Quote(e)))
	case k-seq.first > MaxTerms:
		panic(refuse(e, "%s is term %d, which passes the limit of %d terms of a seq", syntax.Quote(e), k, MaxTerms))
	case l.probing:
		return l.missingTerm(seq, syntax.Errorf(e.Pos(), "%s is in an empty sum", syntax.Quote(e)))
	}
	l.workUpTo(seq, e, k)
	made := l.makeTerm(seq, k, body, in)
	if seq.sample == nil {
		seq.sample = &made
	}
	sameShape(body.Pos(), "the seq "+seq.name, *seq.sample, made)
	seq.made[k] = made.array
	return made.array
}

// lineFor is the expression that gives term k, or nil, and the names in its scope.
func (l *lowering) lineFor(seq *sequence, k int64) (body term.Expr, in *env) {
	if body = seq.given[k]; body != nil || seq.Rule == nil {
		return body, seq.home
	}
	return seq.Rule, seq.home.with(seq.Index, scalar(l.g.Int(k-seq.Offset)))
}

// workUpTo makes every so many of the terms before k, in order, which keeps the recursion shallow.
// They may not be needed, so an error in one waits until it is.
func (l *lowering) workUpTo(seq *sequence, e *term.Index, k int64) {
	const stride = 64
	for seq.reached+stride < k-seq.first {
		seq.reached += stride
		l.descend(stride)
		l.quietly(func() { l.term(seq, e, seq.first+seq.reached) })
		l.depth -= stride
	}
}

func (l *lowering) makeTerm(seq *sequence, k int64, body term.Expr, in *env) operand {
	defer func(outer int64) { seq.pending = outer }(seq.pending)
	seq.pending = k
	return l.operand(body, in)
}

// missingTerm is undefined, with the dimensions of the other terms.
func (l *lowering) missingTerm(seq *sequence, err *syntax.Error) array {
	like := scalar(expr.None)
	switch start := seq.given[seq.first]; {
	case seq.sample != nil:
		like = seq.sample.array
	case seq.pending <= seq.first:
	case start != nil:
		sample := l.makeTerm(seq, seq.first, start, seq.home)
		seq.sample, like = &sample, sample.array
	case l.probing:
		// The rule may read terms that a probe does not make, so what it gives is not kept.
		body, in := l.lineFor(seq, seq.first)
		like = l.makeTerm(seq, seq.first, body, in).array
	}
	undefined := l.missing(err)
	return like.each(func(expr.Node) expr.Node { return undefined })
}
