package general

import (
	"maps"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// linear is a problem as the solver wants it, with every condition linear in the inner products.
//
// An inner product that the claim squares or divides by becomes a parameter, and an unknown that equals it takes
// its place in the Gram matrix. The points and slopes of a function of a number become the leaves of one more Gram
// matrix, so that they need not be parameters. What is added says nothing in the problem's own variables, so a
// certificate only has to forget it.
type linear struct {
	multipliers.Problem
	// own is the number of the problem's own hypotheses.
	own int
	// numbers has the leaves of the last Gram matrix, if that was added, and fresh is the next variable that is free.
	numbers []poly.Poly
	fresh   int
}

func (p *program) linearized(k *kernel.Kernel) *linear {
	l := &linear{Problem: p.reading.Problem, own: len(p.reading.Hypotheses), fresh: len(p.reduced.Atoms)}
	l.Hypotheses, l.Grams = slices.Clone(l.Hypotheses), slicex.Map(l.Grams, func(gram multipliers.Gram) multipliers.Gram { return slicex.Map(gram, slices.Clone) })
	k.Exactly(func(r *poly.Ring) {
		l.copyNonlinear(r)
		l.liftNumbers(r, p.numberLeaves())
	})
	return l
}

func (l *linear) conditions() []*multipliers.Condition {
	all := []*multipliers.Condition{&l.Goal}
	for i := range l.own {
		all = append(all, &l.Hypotheses[i])
	}
	return all
}

func (l *linear) equate(r *poly.Ring, a, b poly.Poly) {
	l.Hypotheses = append(l.Hypotheses, multipliers.Condition{Gap: r.Frac(r.Sub(a, b)), Relation: multipliers.Equal})
}

// degree is that of a monomial in some variables.
func degree(m poly.Monomial, among func(v int) bool) (total int) {
	for _, power := range m {
		if k, _ := power.Exp.Int(); among(power.Var) {
			total += k
		}
	}
	return total
}

func (l *linear) copyNonlinear(r *poly.Ring) {
	unknown, nonlinear := map[int]bool{}, map[int]bool{}
	for _, gram := range l.Grams {
		for _, v := range slices.Concat(gram...) {
			unknown[v] = true
		}
	}
	for _, c := range l.conditions() {
		num, den := r.Expand(c.Gap)
		for i, t := range slices.Concat(den, num) {
			for _, power := range t.Mono {
				// Of a product, all factors but one are made parameters.
				if unknown[power.Var] && (i < len(den) || degree(t.Mono, func(v int) bool { return unknown[v] }) > 1) {
					unknown[power.Var], nonlinear[power.Var] = false, true
				}
			}
		}
	}
	for _, v := range slices.Sorted(maps.Keys(nonlinear)) {
		for _, gram := range l.Grams {
			for _, row := range gram {
				if j := slices.Index(row, v); j >= 0 {
					row[j] = l.fresh
				}
			}
		}
		l.equate(r, poly.Var(l.fresh), poly.Var(v))
		l.Parameters, l.fresh = append(l.Parameters, v), l.fresh+1
	}
}

// numberLeaves lists the variables that stand for points and slopes of functions of a number, and have no range.
func (p *program) numberLeaves() (leaves []int) {
	var inPoints []node
	for _, n := range p.find(p.reduced.Atoms, reduce.Value, reduce.Gradient, reduce.Prox) {
		if args := p.Atom(n).Args; p.Sort(args[0]).Point().Shape == reduce.Number {
			inPoints = with(with(inPoints, n), p.AtomsIn(args[len(args)-1])...)
		}
	}
	for _, truth := range p.held(p.goal, reduce.Subgradient) {
		inPoints = with(inPoints, p.AtomsIn(p.Atom(truth).Args[2])...)
	}
	for v, n := range p.reduced.Atoms {
		ranged := slices.ContainsFunc(p.facts, func(c candidate) bool {
			atoms := p.AtomsIn(c.fact)
			return c.moves == nil && slices.Contains(atoms, n) && !slices.ContainsFunc(atoms, func(a node) bool { return !p.Atom(a).IsSymbol() })
		})
		if slices.Contains(inPoints, n) && !ranged && p.Atom(n).Kind != reduce.Value {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// liftNumbers does nothing unless every condition is at most quadratic in the leaves. The last leaf is 1, if that is needed.
func (l *linear) liftNumbers(r *poly.Ring, leaves []int) {
	isLeaf, size := func(v int) bool { return slices.Contains(leaves, v) }, len(leaves)
	for _, c := range l.conditions() {
		num, den := r.Expand(c.Gap)
		for _, t := range num {
			switch d := degree(t.Mono, isLeaf); {
			case d > 2 || slices.ContainsFunc(den.Vars(), isLeaf):
				return
			case d == 1:
				size = len(leaves) + 1
			}
		}
	}
	if len(leaves) == 0 {
		return
	}
	gram := make(multipliers.Gram, size)
	for i := range gram {
		gram[i] = make([]int, size)
		for j := range i + 1 {
			gram[i][j], gram[j][i], l.fresh = l.fresh, l.fresh, l.fresh+1
		}
	}
	one := poly.Const(big.NewRat(1, 1))
	if l.Grams, l.numbers = append(l.Grams, gram), slicex.Map(leaves, poly.Var); size > len(leaves) {
		l.numbers = append(l.numbers, one)
		l.equate(r, poly.Var(gram[size-1][size-1]), one)
	}
	for _, c := range l.conditions() {
		num, den := r.Expand(c.Gap)
		lifted := slicex.Map(num, func(t poly.Term) poly.Term {
			var places []int
			for i, v := range leaves {
				places = append(places, slices.Repeat([]int{i}, degree(t.Mono, func(w int) bool { return w == v }))...)
				t.Mono = t.Mono.Without(v)
			}
			if places = append(places, size-1); len(places) > 1 {
				t.Mono = t.Mono.Mul(poly.Var(gram[places[0]][places[1]])[0].Mono)
			}
			return t
		})
		c.Gap = r.Quotient(r.Frac(r.Collect(lifted)), r.Frac(den))
	}
}

// restore makes a certificate one of the problem as it was read.
func (l *linear) restore(k *kernel.Kernel, c *multipliers.Certificate) {
	for part := range c.All {
		part.Terms = slices.DeleteFunc(part.Terms, func(t multipliers.Term) bool {
			return slices.ContainsFunc(t.Hypotheses, func(h int) bool { return h >= l.own })
		})
		for i, t := range part.Terms {
			if t.Square == nil || l.numbers == nil || t.Square.Gram != len(l.Grams)-1 {
				continue
			}
			k.Exactly(func(r *poly.Ring) {
				var sum poly.Poly
				for j, coefficient := range t.Square.Combination {
					sum = r.Add(sum, r.Mul(coefficient, l.numbers[j]))
				}
				part.Terms[i].Square = &multipliers.Square{Gram: multipliers.Scalar, Combination: []poly.Poly{sum}}
			})
		}
	}
}
