package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// support is the set of the values that a draw from f can take. It is undefined where f is.
func (c *call) support(f family) numbers {
	g := c.g
	support, err := f.Support()
	c.check(err)
	valid := c.settle(f.Valid())
	if c.knows(valid) {
		valid = g.Bool(true)
	}
	guarded := func(x expr.Node) expr.Node { return g.Require(valid, x, "a parameter of this family is out of range") }
	if len(support.Values) == 0 {
		d := c.interval(support.Lo, support.Hi, support.Ends)
		d.lo, d.integer = guarded(d.lo), support.Integer
		return d
	}
	d := c.listed(nil)
	var atoms, irrational []expr.Node
	for _, atom := range slices.Compact(slices.Sorted(slices.Values(support.Values))) {
		rivals := atoms
		if g.Op(atom) == expr.OpRat { // equal rationals are one node
			rivals = irrational
		}
		c.spend(len(rivals))
		isNew := g.And(slicex.Map(rivals, func(earlier expr.Node) expr.Node { return c.differs(earlier, atom) })...)
		if g.Op(isNew) == expr.OpFalse {
			continue
		}
		if atoms = append(atoms, atom); g.Op(atom) != expr.OpRat {
			irrational = append(irrational, atom)
		}
		d.values, d.counts = append(d.values, guarded(atom)), append(d.counts, g.And(c.isDefined([]expr.Node{guarded(g.Int(0))}), isNew))
	}
	return d
}

// differs is the condition x != y, settled if the lines above settle it.
func (l *lowering) differs(x, y expr.Node) expr.Node {
	g := l.g
	cond := l.settle(g.Not(g.Equal(x, y)))
	exceeds := func(a, b expr.Node) bool { return l.knows(g.Less(b, a)) || l.knows(g.Less(g.Int(0), g.Sub(a, b))) }
	if exceeds(y, x) || exceeds(x, y) || l.knows(cond) || l.knows(g.Not(g.Equal(y, x))) {
		return g.Bool(true)
	}
	return cond
}

// needAllToCount is for a list over d, whose length is fixed. Where two of its values
// coincide the list would be shorter. That may matter or not, so we cannot tell the rest of the claim there.
func (l *lowering) needAllToCount(d numbers, at syntax.Node) {
	g := l.g
	all := g.And(d.counts...)
	switch {
	case g.Op(all) == expr.OpTrue:
		return
	case l.claim == nil:
		panic(syntax.Errorf(at.Pos(), "the length of a list must be known, but the atoms of %s may coincide", syntax.Quote(at)).
			WithHint("use a binder such as sum, which counts equal atoms once"))
	case l.hasPlaceholder(all):
		all = g.Bool(false) // a step cannot speak of a binder's variable
	}
	what := "the length of a list over " + syntax.Quote(at)
	if cond := l.isDefined([]expr.Node{g.If(all, g.Int(0), g.Unknown(what))}); !l.knows(cond) {
		l.addStep(problem.Bind, cond, origin(what, at.Pos()), nil)
	}
}
