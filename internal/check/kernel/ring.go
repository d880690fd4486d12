package kernel

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// ringCost is the work of one unit of the algebra's own.
const ringCost = 6

// Ring does algebra on a region, with the signs that its enclosures give.
// An answer about n holds wherever n is regular.
type Ring struct {
	k       *Kernel
	context *algebra.Context
	zeros   map[expr.Node]bool
}

// Ring is the algebra of the region.
func (r *Region) Ring() *Ring {
	if r.ring == nil {
		g := r.k.G
		r.ring = &Ring{k: r.k, context: algebra.New(g, r.sign), zeros: map[expr.Node]bool{}}
		r.ring.context.Integer = func(leaf expr.Node) bool { return g.Op(leaf) == expr.OpVar && r.Range(leaf).Integer }
	}
	return r.ring
}

func (r *Region) sign(n expr.Node) algebra.Sign {
	v, zero, sign := r.Tape().Value(n).Defined(), interval.Point(0), algebra.Unknown
	if interval.LessEq(zero, v).Holds() {
		sign |= algebra.NonNegative
	}
	if interval.LessEq(v, zero).Holds() {
		sign |= algebra.NonPositive
	}
	if interval.Equal(v, zero).Fails() {
		sign |= algebra.NonZero
	}
	return sign
}

// ringCallWork is charged for a call, so that trivial ones are not free.
const ringCallWork = 100

// Use runs one call on the algebra, within the work that is left, and counts its work.
func (r *Ring) Use(call func(c *algebra.Context)) { r.use(algebra.DefaultBudget, call) }

func (r *Ring) use(budget int64, call func(c *algebra.Context)) {
	r.k.Poll()
	before := r.context.Work()
	r.context.Budget = int(min(budget, 1+r.k.Left()/ringCost))
	call(r.context)
	r.k.Spend(ringCallWork + ringCost*int64(r.context.Work()-before))
	r.k.Poll()
}

// IsZero reports whether n is certainly 0.
func (r *Ring) IsZero(n expr.Node) bool {
	zero, known := r.zeros[n]
	if !known {
		r.Use(func(c *algebra.Context) { zero = c.IsZero(n) })
		r.zeros[n] = zero
	}
	return zero
}
