// Package combine joins package multipliers to the kernel: it reads a goal as polynomials, and
// turns a certificate into a derivation that ends in the rule "combine". Nothing trusts it.
// Its functions must run inside the kernel's Within.
package combine

import (
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

type node = expr.Node

// FirstAtom is the number in a Problem of the first term that is not a rational function,
// such as exp(x). The variables of the graph keep their own numbers.
const FirstAtom = 1 << 20

// Reading is a goal as a problem. One that was not read from a goal needs only its Problem.
type Reading struct {
	multipliers.Problem
	// Graph holds the Atoms and the Conds.
	Graph *expr.Graph
	Atoms []node
	// Conds has the condition of each hypothesis: one of the goal's, an end of a range, or a bound
	// on an atom. It is expr.None for the equation of a root, which the kernel knows by itself.
	Conds []node
}

// Read takes a comparison with those of its hypotheses that are comparisons of finite reals.
func Read(k *kernel.Kernel, goal kernel.Goal) (Reading, bool) {
	r := newReader(k, goal.Region, nil)
	var ok bool
	if r.Goal, ok = r.condition(goal.Show); !ok || goal.OnlyDefined {
		return Reading{}, false
	}
	r.assumeAll(goal.Conds())
	return r.Reading, true
}

type reader struct {
	Reading
	k      *kernel.Kernel
	region *kernel.Region
	forms  map[node]poly.Frac
}

func newReader(k *kernel.Kernel, region *kernel.Region, atoms []node) *reader {
	return &reader{Reading: Reading{Graph: k.G, Atoms: atoms}, k: k, region: region, forms: map[node]poly.Frac{}}
}

var relations = map[expr.Op]multipliers.Relation{
	expr.OpLessEq: multipliers.AtLeast, expr.OpLess: multipliers.Above, expr.OpEqual: multipliers.Equal,
}

func (r *reader) condition(cond node) (c multipliers.Condition, ok bool) {
	if c.Relation, ok = relations[r.Graph.Op(cond)]; ok {
		c.Gap, ok = r.gap(r.Graph.Arg(cond, 0), r.Graph.Arg(cond, 1))
	}
	return c, ok
}

// gap is greater - lesser. Where it has a power of a root, the normal form lowers that.
func (r *reader) gap(lesser, greater node) (gap poly.Frac, ok bool) {
	ok = r.k.Exactly(func(ring *poly.Ring) {
		gap = r.sum(ring, greater, lesser)
		for p := range gap.Powers {
			if p.Var >= FirstAtom && p.Exp.Cmp(poly.Whole(1)) > 0 {
				if lowered, ok := r.normalForm(ring, r.Graph.Sub(greater, lesser)); ok {
					gap = lowered
				}
				break
			}
		}
	})
	return gap, ok
}

func (r *reader) assume(cond node) {
	if c, ok := r.condition(cond); ok {
		r.Hypotheses, r.Conds = append(r.Hypotheses, c), append(r.Conds, cond)
	}
}

// assumeAll goes on to what is known of each variable and atom that it meets.
func (r *reader) assumeAll(conds []node) {
	for _, cond := range conds {
		r.assume(cond)
	}
	met := map[int]bool{}
	meet := func(c multipliers.Condition) {
		for _, v := range multipliers.Variables(c.Gap) {
			switch {
			case met[v]:
			case v >= FirstAtom:
				r.describe(v - FirstAtom)
			default:
				r.confine(v)
			}
			met[v] = true
		}
	}
	if r.Goal.Gap.Coef != nil {
		meet(r.Goal)
	}
	for i := 0; i < len(r.Hypotheses); i++ {
		meet(r.Hypotheses[i])
	}
}

// confine gives a variable the ends of its range.
func (r *reader) confine(v int) {
	x, span := r.Graph.Var(v), r.region.Box[v]
	if span.Integer {
		r.Whole = append(r.Whole, v)
	}
	if span.Lo == span.Hi && r.region.Knows(r.Graph.Equal(x, span.Lo)) {
		r.assume(r.Graph.Equal(x, span.Lo))
	}
	r.assume(r.k.Below(span.Lo, x, span.LoOpen))
	r.assume(r.k.Below(x, span.Hi, span.HiOpen))
}

// describe gives an atom the bounds of its enclosure, and a root its equation.
func (r *reader) describe(i int) {
	g, atom := r.Graph, r.Atoms[i]
	value := r.region.Tape().Value(atom)
	side := func(ring *poly.Ring, n node) poly.Frac {
		if n == atom {
			return r.atom(n)
		}
		return r.form(ring, n)
	}
	// Long numbers make long certificates. A constant needs some digits, unless it has an equation.
	base, num, den := r.root(atom)
	grid := 16.0
	if g.IsConstant(atom) {
		grid = 1e4
	}
	if den > 0 {
		grid = 1
	}
	for _, upper := range []bool{false, true} {
		end, round := value.Lo(), math.Floor
		if upper {
			end, round = value.Hi(), math.Ceil
		}
		if !(math.Abs(end) < 1e6) {
			continue
		}
		a, b := g.Frac(int64(round(end*grid)), int64(grid)), atom
		if upper {
			a, b = b, a
		}
		// The graph folds a comparison that the form of the atom settles.
		for _, op := range []expr.Op{expr.OpLess, expr.OpLessEq} {
			if r.region.Knows(g.Compare(op, a, b)) {
				r.k.Exactly(func(ring *poly.Ring) {
					r.Hypotheses = append(r.Hypotheses, multipliers.Condition{Gap: ring.Difference(side(ring, b), side(ring, a)), Relation: relations[op]})
					r.Conds = append(r.Conds, g.Compare(op, a, b))
				})
				break
			}
		}
	}
	if den > 0 {
		r.k.Exactly(func(ring *poly.Ring) {
			gap := ring.Difference(ring.Power(r.atom(atom), den), ring.Power(r.form(ring, base), num))
			r.Hypotheses, r.Conds = append(r.Hypotheses, multipliers.Condition{Gap: gap, Relation: multipliers.Equal}), append(r.Conds, expr.None)
		})
	}
}

// maxRoot is the highest order of a root that gets its equation.
const maxRoot = 6

// root reads n as a number whose power den is the power num of a base. Otherwise den is 0.
func (r *reader) root(n node) (base node, num, den int) {
	switch g := r.Graph; g.Op(n) {
	case expr.OpSqrt:
		return g.Arg(n, 0), 1, 2
	case expr.OpAbs:
		return g.Arg(n, 0), 2, 2
	case expr.OpPow:
		if e, ok := g.RatValue(g.Arg(n, 1)); ok && e.Num().BitLen() < 8 && e.Denom().Cmp(big.NewInt(maxRoot)) <= 0 {
			return g.Arg(n, 0), int(e.Num().Int64()), int(e.Denom().Int64())
		}
	}
	return n, 0, 0
}
