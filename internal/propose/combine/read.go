// Package combine joins package multipliers to the kernel: it reads a goal as polynomials, and
// turns a certificate into a derivation that ends in the rule "combine". Nothing trusts it.
// Its functions must run inside the kernel's Within.
package combine

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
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
	vars   map[int]bool
}

func newReader(k *kernel.Kernel, region *kernel.Region, atoms []node) *reader {
	return &reader{Reading: Reading{Graph: k.G, Atoms: atoms}, k: k, region: region, forms: map[node]poly.Frac{}, vars: map[int]bool{}}
}

var relations = map[expr.Op]multipliers.Relation{
	expr.OpLessEq: multipliers.AtLeast, expr.OpLess: multipliers.Above, expr.OpEqual: multipliers.Equal,
}

func (r *reader) condition(cond node) (c multipliers.Condition, ok bool) {
	if c.Relation, ok = relations[r.Graph.Op(cond)]; ok {
		ok = r.k.Exactly(func(ring *poly.Ring) { c.Gap = r.sum(ring, r.Graph.Arg(cond, 1), r.Graph.Arg(cond, 0)) })
	}
	return c, ok
}

func (r *reader) assume(cond node) {
	if c, ok := r.condition(cond); ok {
		r.Hypotheses, r.Conds = append(r.Hypotheses, c), append(r.Conds, cond)
	}
}

// assumeAll goes on to the ranges of the variables and the atoms that it meets.
func (r *reader) assumeAll(conds []node) {
	for _, cond := range conds {
		r.assume(cond)
	}
	for atom, ranged := 0, map[int]bool{}; atom < len(r.Atoms) || len(ranged) < len(r.vars); {
		for ; atom < len(r.Atoms); atom++ {
			r.describe(atom)
		}
		for _, v := range slices.Sorted(maps.Keys(r.vars)) {
			if x, span := r.Graph.Var(v), r.region.Box[v]; !ranged[v] {
				if ranged[v] = true; span.Integer {
					r.Whole = append(r.Whole, v)
				}
				if span.Lo == span.Hi && !span.LoOpen && !span.HiOpen && r.region.Knows(r.Graph.Equal(x, span.Lo)) {
					r.assume(r.Graph.Equal(x, span.Lo))
				}
				r.assume(r.k.Below(span.Lo, x, span.LoOpen))
				r.assume(r.k.Below(x, span.Hi, span.HiOpen))
			}
		}
	}
}

// describe gives an atom the bounds of its enclosure, and a root its equation.
func (r *reader) describe(i int) {
	g, atom := r.Graph, r.Atoms[i]
	value := r.region.Tape().Value(atom)
	// Long numbers make long certificates. A constant needs some digits to be of use.
	grid := 16.0
	if g.IsConstant(atom) {
		grid = 1e6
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
					r.Hypotheses = append(r.Hypotheses, multipliers.Condition{Gap: r.sum(ring, b, a), Relation: relations[op]})
					r.Conds = append(r.Conds, g.Compare(op, a, b))
				})
				break
			}
		}
	}
	if base, num, den := r.root(atom); den > 0 {
		r.k.Exactly(func(ring *poly.Ring) {
			gap := ring.Difference(ring.Power(r.form(ring, atom), den), ring.Power(r.form(ring, base), num))
			r.Hypotheses, r.Conds = append(r.Hypotheses, multipliers.Condition{Gap: gap, Relation: multipliers.Equal}), append(r.Conds, expr.None)
		})
	}
}

// maxRoot is the highest order of a root that gets its equation.
const maxRoot = 4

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

// maxFlattened bounds the walk down one sum, whose parts may be shared many times.
const maxFlattened = 4096

// sum is plus - minus. It collects the monomials at once, which is most of a long linear form.
func (r *reader) sum(ring *poly.Ring, plus, minus node) poly.Frac {
	var terms []poly.Term
	rest, room := poly.FracOf(new(big.Rat)), maxFlattened
	var walk func(n node, negated bool)
	walk = func(n node, negated bool) {
		r.requireReal(ring, n)
		op, args := r.Graph.Op(n), r.Graph.Args(n)
		if room--; room > 0 && isSum(op) {
			for i, a := range args {
				walk(a, negated != (op != expr.OpAdd && i == len(args)-1))
			}
			return
		}
		f := r.form(ring, n)
		if negated {
			f = f.Neg()
		}
		if len(f.Factors) == 0 {
			terms = append(terms, f.Term)
		} else {
			rest = ring.Sum(rest, f)
		}
	}
	walk(plus, false)
	walk(minus, true)
	return ring.Sum(rest, ring.Frac(ring.Collect(terms)))
}

func isSum(op expr.Op) bool { return op == expr.OpAdd || op == expr.OpSub || op == expr.OpNeg }

func (r *reader) requireReal(ring *poly.Ring, n node) {
	if ring.Spend(1); !r.Graph.IsReal(n) && !r.region.Tape().Value(n).IsReal() {
		ring.GiveUp()
	}
}

func (r *reader) form(ring *poly.Ring, n node) poly.Frac {
	f, ok := r.forms[n]
	if !ok {
		r.requireReal(ring, n)
		f = r.convert(ring, n)
		r.forms[n] = f
	}
	return f
}

func (r *reader) convert(ring *poly.Ring, n node) poly.Frac {
	g := r.Graph
	switch args := g.Args(n); g.Op(n) {
	case expr.OpRat:
		value, _ := g.RatValue(n)
		return poly.FracOf(value)
	case expr.OpVar:
		r.vars[g.Aux(n)] = true
		return variable(g.Aux(n))
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return r.sum(ring, n, g.Int(0))
	case expr.OpMul:
		return ring.Product(r.form(ring, args[0]), r.form(ring, args[1]))
	case expr.OpDiv:
		return ring.Quotient(r.form(ring, args[0]), r.form(ring, args[1]))
	case expr.OpPowInt:
		return ring.Power(r.form(ring, args[0]), g.Aux(n))
	}
	// Every power of one root is the same atom.
	if base, num, den := r.root(n); g.Op(n) == expr.OpPow && den > 0 && num != 1 {
		return ring.Power(r.form(ring, g.Pow(base, g.Frac(1, int64(den)))), num)
	}
	if !slices.Contains(r.Atoms, n) {
		if !g.IsReal(n) && !r.region.Has(enclose.Regular, n) {
			ring.GiveUp()
		}
		r.Atoms = append(r.Atoms, n)
	}
	return variable(FirstAtom + slices.Index(r.Atoms, n))
}

func variable(v int) poly.Frac { return poly.Frac{Term: poly.Var(v)[0]} }
