package prove

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// prospect is how likely multipliers are to prove a goal.
type prospect int

const (
	remote   prospect = iota // it has no last attempt
	possible                 // it has one after the other tactics
	likely                   // it has one after their first round
)

const (
	// manyVariables is the number from which calculus and bisection seldom succeed.
	manyVariables = maxOrdered + 1
	// fewRoots and fewOpaque bound the roots, and the other functions, of a goal with any prospect.
	// Each is a parameter of the program. Goals with more took seconds and were never proved.
	fewRoots, fewOpaque = 4, 8
)

// prospect is likely for a rational inequality in two or more variables, and for one in many with
// roots at worst. It is possible with few roots, and where hypotheses join many variables.
func (s *polynomials) prospect(g goal) prospect {
	if g.OnlyDefined || s.g.HasFold(g.Show) || s.isVast(g.Show) {
		return remote
	}
	roots, pieces, opaque := 0, 0, 0
	for _, n := range s.subterms(g.Show) {
		switch op := s.g.Op(n); {
		case isArithmetic(op) || op.IsCondition() || s.g.IsConstant(n):
		case op == expr.OpSqrt, op == expr.OpPow && s.g.Op(s.g.Arg(n, 1)) == expr.OpRat:
			roots++
		case op == expr.OpAbs, op == expr.OpMin, op == expr.OpMax, op == expr.OpIf:
			pieces++
		default:
			opaque++
		}
	}
	switch vars := len(s.variables(g)); {
	case vars >= manyVariables && len(assumed(g.Region)) > 1 && roots+opaque <= fewOpaque && s.isShallow(g):
		return likely
	case opaque > 0 || roots > fewRoots || vars < 2:
		return remote
	case s.g.Op(g.Show) != expr.OpEqual && (roots+pieces == 0 || vars >= manyVariables):
		return likely
	}
	return possible
}

// isShallow reports whether the functions of a goal have arguments of low degree, unlike the log of a determinant.
func (s *polynomials) isShallow(g goal) bool {
	const most = 4
	return !slices.ContainsFunc(s.subterms(g.Show), func(n node) bool {
		return !isArithmetic(s.g.Op(n)) && !s.g.Op(n).IsCondition() && s.degree(n, most+1) > most
	})
}

const (
	// independentSamples is enough to reject nearly every gap that needs calculus.
	independentSamples = 24
	// longGap is the most terms of a gap with opaque functions that is tried under few hypotheses.
	longGap = 24
)

// needsCalculus reports whether the polynomial has opaque functions, and seems not to keep its sign
// when they vary freely. That is far cheaper to see than to learn from a search for multipliers.
func (e expansion) needsCalculus() bool {
	vars := e.p.Vars()
	if !slices.ContainsFunc(vars, func(v int) bool { return !isArithmetic(e.g.Op(e.atoms[v])) && e.g.Op(e.atoms[v]) != expr.OpAbs }) {
		return false
	}
	if len(assumed(e.region)) > 0 {
		return !e.thorough && len(e.p) > longGap
	}
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, len(e.atoms))
	for range independentSamples {
		for _, v := range vars {
			values[v] = anywhereIn(rng, e.region.Tape().Value(e.atoms[v]))
		}
		sum, size := 0.0, 0.0
		for _, t := range e.p {
			term, _ := t.Coef.Float64()
			for _, p := range t.Mono {
				exponent, _ := p.Exp.Rat().Float64()
				term *= math.Pow(values[p.Var], exponent)
			}
			sum, size = sum+term, size+math.Abs(term)
		}
		if e.k.Spend(int64(10 * len(e.p))); sum < -size*roundingError {
			return true
		}
	}
	return false
}

// hasManyRoots reports whether there are three or more, one of them of a sum. Their equations make
// a program that a brief attempt would build and could not solve.
func (e expansion) hasManyRoots() bool {
	roots, ofSum := map[int]bool{}, false
	for _, t := range e.p {
		for _, p := range t.Mono {
			if !p.Exp.IsWhole() && !e.g.IsConstant(e.atoms[p.Var]) {
				roots[p.Var], ofSum = true, ofSum || e.g.Op(e.atoms[p.Var]) != expr.OpVar
			}
		}
	}
	return ofSum && len(roots) > 2
}

// roundingError is far more than floats lose of the size of a sum's terms.
const roundingError = 1e-9

// anywhereIn draws a number, at a distance of any order from an end.
func anywhereIn(rng *rand.Rand, set interval.Interval) float64 {
	u, lo, hi := math.Exp(3*rng.NormFloat64()), set.Lo(), set.Hi()
	switch {
	case set.IsBounded():
		return lo/(1+u) + hi*(u/(1+u))
	case !math.IsInf(lo, 0):
		return lo + u
	case !math.IsInf(hi, 0):
		return hi - u
	}
	return math.Copysign(u, rng.NormFloat64())
}
