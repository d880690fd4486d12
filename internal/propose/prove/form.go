package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// forms finds and keeps normal forms, and estimates from them how hard a sign is to show.
type forms struct {
	inspector
	factored map[formKey]*form
	weights  map[formKey]int
}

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

func (s *forms) factor(r *kernel.Region, n node) *form {
	key := formKey{r, n}
	if s.factored[key] == nil {
		f := &form{}
		if !s.isVast(n) {
			_ = s.k.Within(factorWork, func() {
				r.Ring().Use(func(c *algebra.Context) { f.Product, f.ok = c.Factor(n) })
			})
		}
		s.k.Poll()
		s.factored[key] = f
	}
	return s.factored[key]
}

func (s *forms) simplify(r *kernel.Region, n node) node {
	if f := s.factor(r, n); f.ok {
		return f.Node(s.g)
	}
	return n
}

const (
	// unfactoredWeight puts a move after all those whose normal forms are known.
	unfactoredWeight = 1000
	// extraVariableWeight is for each variable past the first, which may need a step of its own.
	extraVariableWeight = 3
	// sturmDiscount is for a polynomial in one variable, which Sturm's theorem decides.
	sturmDiscount = 4
	// opaqueWeight is for an atom that algebra and calculus cannot see into.
	opaqueWeight = 20
	// primitiveWeight is for a logarithm or the like, which takes a derivative to remove.
	primitiveWeight = 8
	// exponentialWeight is low, as the derivatives of a plain exponential bring in nothing new.
	exponentialWeight = 2
	// otherAtomWeight lies between those two.
	otherAtomWeight = 4
	// nestedAtomWeight is for each atom inside another, which the chain rule brings out.
	nestedAtomWeight = 6
)

// weight estimates how hard the sign of n is to show. Factors whose signs are evident are free.
func (s *forms) weight(r *kernel.Region, n node) int {
	weight, known := s.weights[formKey{r, n}]
	if known {
		return weight
	}
	f := s.factor(r, n)
	if !f.ok {
		weight = unfactoredWeight + len(s.subterms(n))
	}
	for _, factor := range s.doubtful(r, f) {
		terms, atoms, vars := len(s.summands(factor)), s.atoms(factor), len(s.g.Vars(factor))
		if weight += 1 + extraVariableWeight*(vars-1); len(atoms) == 0 && vars == 1 {
			terms /= sturmDiscount
		}
		weight += terms
		for _, atom := range atoms {
			switch op := s.g.Op(atom); {
			case op.IsFold() || op == expr.OpPick:
				weight += opaqueWeight
			case isPrimitive(op):
				weight += primitiveWeight
			case op == expr.OpExp && len(s.atoms(s.g.Arg(atom, 0))) == 0:
				weight += exponentialWeight
			default:
				weight += otherAtomWeight + nestedAtomWeight*len(s.atoms(s.g.Arg(atom, 0)))
			}
		}
	}
	s.weights[formKey{r, n}] = weight
	return weight
}

// doubtful lists the factors whose signs matter and are not evident.
func (s *forms) doubtful(r *kernel.Region, f *form) []node {
	var factors []node
	for _, factor := range f.Factors {
		if v := r.Tape().Value(factor.Node); factor.Power%2 != 0 && v.Lo() < 0 && v.Hi() > 0 {
			factors = append(factors, factor.Node)
		}
	}
	return factors
}

// hardCore is the one doubtful factor of the gap's numerator, if it is not algebraic, and otherwise
// expr.None. With such a factor the gap may be easier as it is written, so factoring is a gamble.
func (s *forms) hardCore(g goal) node {
	gap, _, _ := s.k.Gap(g)
	f := s.factor(g.Region, gap)
	var cores []node
	for _, factor := range f.Factors {
		if factor.Power == 1 && slices.Contains(s.doubtful(g.Region, f), factor.Node) && !s.isAlgebraic(factor.Node) {
			cores = append(cores, factor.Node)
		}
	}
	if len(cores) != 1 {
		return expr.None
	}
	return cores[0]
}

// cancels reports whether the gap has gamma functions, and its normal form has none.
func (s *forms) cancels(g goal) bool {
	gap, _, _ := s.k.Gap(g)
	return s.hasGamma(gap) && !s.hasGamma(s.simplify(g.Region, gap))
}

// squaredPrimitiveWeight is high, as no derivative removes a product of logarithms.
const squaredPrimitiveWeight = 30

// squaredPrimitives is the extra weight of squaring n, if that makes products of logarithms or the like.
func (s *forms) squaredPrimitives(n node) int {
	return squaredPrimitiveWeight * boolIndex(slices.ContainsFunc(s.atoms(n), func(atom node) bool { return isPrimitive(s.g.Op(atom)) }))
}
