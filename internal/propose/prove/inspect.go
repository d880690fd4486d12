package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// inspector reads the structure of expressions. It keeps nothing, but counts its work.
type inspector struct {
	k *kernel.Kernel
	g *expr.Graph
}

// isVast reports whether n has so high a degree, as an iterated map does, that multiplying it out is hopeless.
func (s *inspector) isVast(n node) bool {
	// No polynomial that a user writes out has a higher degree than this.
	const most = 100
	return s.degree(n, most+1) > most
}

// degree is that of n as it is written, or the limit if that is less.
func (s *inspector) degree(n node, limit int) int {
	degrees := map[node]int{}
	for _, m := range s.subterms(n) {
		args, degree := s.g.Args(m), boolIndex(s.g.Op(m) == expr.OpVar)
		for _, a := range args {
			degree = max(degree, degrees[a])
		}
		switch op := s.g.Op(m); {
		case op == expr.OpMul, op == expr.OpDiv:
			degree = degrees[args[0]] + degrees[args[1]]
		case op == expr.OpPowInt && s.g.Op(args[0]) != expr.OpVar:
			degree *= min(max(s.g.Aux(m), -s.g.Aux(m)), limit)
		}
		degrees[m] = min(degree, limit)
	}
	return degrees[n]
}

// summands lists the terms of a sum, each with its sign.
func (s *inspector) summands(n node) []node {
	// Shared subterms could make the list exponentially long.
	const most = 400
	var terms []node
	var walk func(n node, negative bool)
	walk = func(n node, negative bool) {
		switch op, args := s.g.Op(n), s.g.Args(n); {
		case len(terms) < most && (op == expr.OpAdd || op == expr.OpSub):
			walk(args[0], negative)
			walk(args[1], negative != (op == expr.OpSub))
		case op == expr.OpNeg:
			walk(args[0], !negative)
		case negative:
			terms = append(terms, s.g.Neg(n))
		default:
			terms = append(terms, n)
		}
	}
	walk(n, false)
	return terms
}

// multiplicands lists the factors of a product as it is written.
func (s *inspector) multiplicands(n node) []algebra.Factor {
	// Shared subterms and nested powers could make the list or a power exponentially large.
	const most = 64
	var factors []algebra.Factor
	var walk func(n node, power int)
	walk = func(n node, power int) {
		switch op, args := s.g.Op(n), s.g.Args(n); {
		case len(factors) > most || power > most || power < -most:
			factors = append(factors, algebra.Factor{Node: n, Power: power})
		case op == expr.OpMul:
			walk(args[0], power)
			walk(args[1], power)
		case op == expr.OpDiv:
			walk(args[0], power)
			walk(args[1], -power)
		case op == expr.OpPowInt:
			walk(args[0], power*s.g.Aux(n))
		case op == expr.OpNeg:
			walk(s.g.Int(-1), power)
			walk(args[0], power)
		default:
			factors = append(factors, algebra.Factor{Node: n, Power: power})
		}
	}
	walk(n, 1)
	return factors
}

// group is the sum of the terms that share one part: coef * part.
type group struct{ part, coef node }

// collect groups the terms of a sum by the product of their factors that matter.
func (s *inspector) collect(n node, matters func(factor node) bool) []group {
	g := s.g
	var groups []group
	for _, term := range s.summands(n) {
		part, coef := g.Int(1), g.Int(1)
		for _, f := range s.multiplicands(term) {
			if matters(f.Node) {
				part = g.Mul(part, g.PowInt(f.Node, f.Power))
			} else {
				coef = g.Mul(coef, g.PowInt(f.Node, f.Power))
			}
		}
		if i := slices.IndexFunc(groups, func(other group) bool { return other.part == part }); i >= 0 {
			groups[i].coef = g.Add(groups[i].coef, coef)
		} else {
			groups = append(groups, group{part, coef})
		}
	}
	return groups
}

// others is the sum of all groups but one.
func (s *inspector) others(groups []group, skip int) node {
	var terms []node
	for i, other := range groups {
		if i != skip {
			terms = append(terms, s.g.Mul(other.coef, other.part))
		}
	}
	return s.g.Total(terms...)
}

func isArithmetic(op expr.Op) bool {
	return op <= expr.OpNeg || expr.OpAdd <= op && op <= expr.OpDiv || op == expr.OpPowInt
}

// atomWork is the work of visiting a node, on the scale of kernel.Kernel.
const atomWork = 4

// atoms lists the outermost sub-expressions of n that have a variable and are not arithmetic.
func (s *inspector) atoms(n node) []node {
	var atoms []node
	seen := map[node]bool{}
	var walk func(n node)
	walk = func(n node) {
		if seen[n] {
			return
		}
		if seen[n] = true; isArithmetic(s.g.Op(n)) {
			for _, a := range s.g.Args(n) {
				walk(a)
			}
		} else if !s.g.IsConstant(n) {
			atoms = append(atoms, n)
		}
	}
	walk(n)
	s.k.Spend(int64(atomWork * len(seen)))
	return atoms
}

// variables lists those of a goal's conclusion and hypotheses.
func (s *inspector) variables(g goal) []int { return s.g.Vars(append(g.Conds(), g.Show)...) }

// negated is -n, written without a sign where it can be.
func (s *inspector) negated(n node) node {
	if s.g.Op(n) == expr.OpSub {
		return s.g.Sub(s.g.Arg(n, 1), s.g.Arg(n, 0))
	}
	return s.g.Neg(n)
}

// leading splits a sum as coef*part + rest, where part is the highest power of the atom.
func (s *inspector) leading(sum, atom node) (coef, part, rest node) {
	groups := s.collect(sum, func(factor node) bool { return factor == atom })
	degree := func(a group) int {
		if s.g.Op(a.part) == expr.OpPowInt {
			return s.g.Aux(a.part)
		}
		return boolIndex(a.part == atom)
	}
	top := slices.Index(groups, slices.MaxFunc(groups, func(a, b group) int { return degree(a) - degree(b) }))
	return groups[top].coef, groups[top].part, s.others(groups, top)
}

// subtermWork is the work of listing a node, on the scale of kernel.Kernel.
const subtermWork = 3

// subterms lists the nodes of n outside folds, arguments first.
func (s *inspector) subterms(n node) []node {
	var found []node
	seen := map[node]bool{}
	var visit func(n node)
	visit = func(n node) {
		if seen[n] {
			return
		}
		if seen[n] = true; !s.g.Op(n).IsFold() {
			for _, a := range s.g.Args(n) {
				visit(a)
			}
		}
		found = append(found, n)
	}
	visit(n)
	s.k.Spend(int64(subtermWork * len(found)))
	return found
}
