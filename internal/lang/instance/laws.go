package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// composition is what lowering knows of a distribution that is made from vectors or from other distributions.
type composition struct {
	components int // nested mixtures can double them at each step
	// valid is the condition that its probabilities have values, and that none is negative.
	// Package dist trusts them, and need not read them all, so each result is guarded with this.
	valid []expr.Node
	// flattened says that its coordinates are those of several vectors, end to end.
	flattened bool
}

// asLaw reports whether the entries sum to 1, and gives the conditions for them to be probabilities.
func (l *lowering) asLaw(entries []expr.Node) (valid []expr.Node, ok bool) {
	if !l.isKnownLaw(entries) {
		if !l.sumsToOne(entries) {
			return nil, false
		}
		l.laws[string(appendNodes(nil, entries))] = true
	}
	for _, p := range entries {
		if !l.g.IsReal(p) || !l.isNonNegative(p) {
			valid = append(valid, l.g.LessEq(l.g.Int(0), p))
		}
	}
	return valid, true
}

// withSumOf returns b, whose entries have the sum of those of a. What is known of that needs no algebra, which gives up on large arrays.
func (l *lowering) withSumOf(a, b array) array {
	if l.isKnownLaw(a.entries) || a.isMatrix() && l.isKnownLaw(transposed(a).entries) {
		l.laws[string(appendNodes(nil, b.entries))] = true
		if b.isMatrix() {
			l.laws[string(appendNodes(nil, transposed(b).entries))] = true
		}
	}
	return b
}

// notePushedLaws records that a channel b keeps the sum of a, and of each of its rows.
func (l *lowering) notePushedLaws(a, b, product array) {
	for i := range b.rows() {
		if !l.isKnownLaw(b.row(i)) {
			return
		}
	}
	l.withSumOf(a, product)
	for i := range a.rows() {
		l.withSumOf(vector(a.row(i)), vector(product.row(i)))
	}
}

// guarded is x where the conditions on probabilities hold, and undefined elsewhere.
func (l *lowering) guarded(valid []expr.Node, x expr.Node) expr.Node {
	l.spend(len(valid))
	return l.g.Require(l.g.And(valid...), x, "a probability is negative")
}

// lawAsVector gives the probabilities of a mixture on 1..k, which are undefined where the mixture is.
func (l *lowering) lawAsVector(p *dist.Dist, probs []expr.Node) array {
	certain, err := l.dist.Probability(l.g.Bool(true), l.dist.Draw(p))
	if err != nil {
		panic(syntax.Errorf(l.statement, "%v", err))
	}
	valid := append(slices.Clip(l.compositions[p].valid), l.isDefined([]expr.Node{certain}))
	return l.knownLaw(vector(probs).each(func(x expr.Node) expr.Node { return l.guarded(valid, x) }))
}

// sumsToOne decides by algebra. It uses that known distributions sum to 1,
// so it sees that p @ W and the marginals of a joint law do too.
func (l *lowering) sumsToOne(entries []expr.Node) bool {
	g, done := l.g, map[expr.Node]expr.Node{}
	var eliminate func(n expr.Node) expr.Node
	eliminate = func(n expr.Node) expr.Node {
		if _, ok := done[n]; ok {
			return done[n]
		}
		l.spend(1)
		switch op := g.Op(n); {
		case l.rest[n] != nil:
			done[n] = g.Sub(g.Int(1), g.Total(slicex.Map(l.rest[n], eliminate)...))
		case op == expr.OpAdd || op == expr.OpSub || op == expr.OpMul || op == expr.OpDiv || op == expr.OpNeg || op == expr.OpPowInt:
			done[n] = g.With(n, slicex.Map(g.Args(n), eliminate)...)
		default:
			done[n] = n
		}
		return done[n]
	}
	excess := g.Sub(g.Total(entries...), g.Int(1))
	if g.Op(excess) == expr.OpRat {
		return g.IsInt(excess, 0)
	}
	forms := algebra.New(g, nil)
	zero := forms.IsZero(l.withoutJumps(eliminate(excess))) || forms.IsZero(l.withoutJumps(excess))
	l.spend(forms.Work())
	return zero
}

// withoutJumps puts a placeholder for each operation that jumps, unless all below it is finite. Algebra takes every
// part to be finite, and so would read exp(if(c, -inf, 0)) as 1. Its other identities pass to the limit.
func (l *lowering) withoutJumps(root expr.Node) expr.Node {
	g, done := l.g, map[expr.Node]expr.Node{}
	var hide func(n expr.Node) expr.Node
	hide = func(n expr.Node) expr.Node {
		if _, ok := done[n]; ok {
			return done[n]
		}
		l.spend(1)
		switch op := g.Op(n); {
		case g.IsReal(n) || op.IsFold():
			done[n] = n
		case op == expr.OpIf && g.Op(g.Arg(n, 2)) == expr.OpUndefined:
			done[n] = hide(g.Arg(n, 1))
		case op == expr.OpIf || op == expr.OpSign || op == expr.OpFloor || op == expr.OpChoose:
			done[n] = g.Fresh()
		default:
			done[n] = g.With(n, slicex.Map(g.Args(n), hide)...)
		}
		return done[n]
	}
	return hide(root)
}
