package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type formKey struct {
	region *kernel.Region
	n      node
}

// form is an expression's factors, if the algebra found them.
type form struct {
	algebra.Product
	ok bool
}

// factorWork bounds one factoring. A form that costs more is too large to be of use.
const factorWork = 600_000

func (s *searcher) factor(r *kernel.Region, n node) *form {
	key := formKey{r, n}
	if s.forms[key] == nil {
		f := &form{}
		if !s.isVast(n) {
			_ = s.k.Within(factorWork, func() {
				r.Ring().Use(func(c *algebra.Context) { f.Product, f.ok = c.Factor(n) })
			})
		}
		s.k.Poll()
		s.forms[key] = f
	}
	return s.forms[key]
}

// isVast reports whether n has so high a degree, as an iterated map does, that multiplying it out is hopeless.
func (s *searcher) isVast(n node) bool {
	const most = 100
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
			degree *= min(max(s.g.Aux(m), -s.g.Aux(m)), most+1)
		}
		degrees[m] = min(degree, most+1)
	}
	return degrees[n] > most
}

func (s *searcher) simplify(r *kernel.Region, n node) node {
	if f := s.factor(r, n); f.ok {
		return f.Node(s.g)
	}
	return n
}

// summands lists the terms of a sum, each with its sign.
func (s *searcher) summands(n node) []node {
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
func (s *searcher) multiplicands(n node) []algebra.Factor {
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
func (s *searcher) collect(n node, matters func(factor node) bool) []group {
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
func (s *searcher) others(groups []group, skip int) node {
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

// atoms lists the outermost sub-expressions of n that have a variable and are not arithmetic.
func (s *searcher) atoms(n node) []node {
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
	s.k.Spend(int64(4 * len(seen)))
	return atoms
}

// weight estimates how hard the sign of n is to show. Factors whose signs are evident are free.
func (s *searcher) weight(r *kernel.Region, n node) int {
	weight, known := s.weights[formKey{r, n}]
	if known {
		return weight
	}
	f := s.factor(r, n)
	if !f.ok {
		weight = 1000 + len(s.subterms(n))
	}
	for _, factor := range s.doubtful(r, f) {
		terms, atoms, vars := len(s.summands(factor)), s.atoms(factor), len(s.g.Vars(factor))
		if weight += 1 + 3*(vars-1); len(atoms) == 0 && vars == 1 {
			terms /= 4
		}
		weight += terms
		for _, atom := range atoms {
			switch op := s.g.Op(atom); {
			case op.IsFold() || op == expr.OpPick:
				weight += 20
			case isPrimitive(op):
				weight += 8
			case op == expr.OpExp && len(s.atoms(s.g.Arg(atom, 0))) == 0:
				weight += 2
			default:
				weight += 4 + 6*len(s.atoms(s.g.Arg(atom, 0)))
			}
		}
	}
	s.weights[formKey{r, n}] = weight
	return weight
}

// doubtful lists the factors whose signs matter and are not evident.
func (s *searcher) doubtful(r *kernel.Region, f *form) []node {
	var factors []node
	for _, factor := range f.Factors {
		if v := r.Tape().Value(factor.Node); factor.Power%2 != 0 && v.Lo() < 0 && v.Hi() > 0 {
			factors = append(factors, factor.Node)
		}
	}
	return factors
}
