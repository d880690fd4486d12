package combine

import (
	"maps"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// An amendment changes the certificate of a simpler reading into one of the goal, and gives its reading.
type amendment func(simpler Reading, c *multipliers.Certificate) Reading

// homogenised uses equations such as a + b + c == 3 or a*b*c == 1 to give all terms of the goal
// one degree. The goal then needs neither them nor the ends that they imply, and its degree stays
// low, where solving for a variable would multiply it. With no such equation the amendment is nil.
func (r Reading) homogenised(k *kernel.Kernel) (even Reading, amend amendment) {
	gap, scaled := r.Goal.Gap, []int(nil)
	// The goal's gap is the new one plus these multiples of equations.
	var equations []int
	var multiples []poly.Frac
	for i, h := range r.Hypotheses {
		vars := multipliers.Variables(h.Gap)
		if h.Relation != multipliers.Equal || r.Conds[i] == expr.None || len(vars) < 2 || r.Goal.Relation == multipliers.Equal {
			continue
		}
		k.Exactly(func(ring *poly.Ring) {
			level := levelled(ring, gap, h.Gap, r.degrees(ring, vars))
			multiple := ring.Quotient(ring.Difference(gap, level), h.Gap)
			gap, scaled, equations, multiples = level, append(scaled, vars...), append(equations, i), append(multiples, multiple)
		})
	}
	if equations == nil {
		return r, nil
	}
	even = r.keeping(func(i int) bool {
		vars := multipliers.Variables(r.Hypotheses[i].Gap)
		return r.isSign(i) || !slices.Contains(equations, i) && (len(vars) > 1 || !slices.ContainsFunc(vars, func(v int) bool { return v >= FirstAtom || slices.Contains(scaled, v) }))
	})
	even.Goal.Gap, even.Parameters = gap, append(slices.Clip(r.Parameters), scaled...)
	return even, func(simpler Reading, c *multipliers.Certificate) Reading {
		for j, i := range equations {
			for part := range c.All {
				k.Exactly(func(ring *poly.Ring) {
					if multiplier := ring.Product(part.Weight, multiples[j]); !multiplier.IsZero() {
						part.Terms = append(part.Terms, multipliers.Term{Multiplier: multiplier, Hypotheses: []int{len(simpler.Hypotheses)}})
					}
				})
			}
			simpler.Hypotheses, simpler.Conds = append(simpler.Hypotheses, r.Hypotheses[i]), append(simpler.Conds, r.Conds[i])
		}
		return simpler
	}
}

// degreeUnit is the degree of a variable, so that the roots that get equations have whole degrees.
const degreeUnit = 60

// degrees gives some variables one degree, and the roots of homogeneous polynomials in them theirs.
func (r Reading) degrees(ring *poly.Ring, vars []int) map[int]int {
	degrees := map[int]int{}
	for _, v := range vars {
		degrees[v] = degreeUnit
	}
	for i, h := range r.Hypotheses {
		if r.Conds[i] != expr.None {
			continue
		}
		// The root is the last variable of its equation, and the first term is one of its base.
		num, _ := ring.Expand(h.Gap)
		root := slices.Max(num.Vars())
		if order, _ := num.Degree(root).Int(); order > 0 && degrees[root] == 0 {
			degrees[root] = degree(num[0].Mono, degrees) / order
		}
	}
	return degrees
}

func degree(m poly.Monomial, degrees map[int]int) (sum int) {
	for _, p := range m {
		k, _ := p.Exp.Int()
		sum += k * degrees[p.Var]
	}
	return sum
}

// layers splits a polynomial by degree, and lists the degrees in ascending order.
func layers(p poly.Poly, degrees map[int]int) (parts map[int]poly.Poly, levels []int) {
	parts = map[int]poly.Poly{}
	for _, t := range p {
		parts[degree(t.Mono, degrees)] = append(parts[degree(t.Mono, degrees)], t)
	}
	return parts, slices.Sorted(maps.Keys(parts))
}

// levelled multiplies each term of a gap by a power of what an equation with two degrees says is 1.
// It gives up if that cannot bring them to one degree.
func levelled(ring *poly.Ring, gap, equation poly.Frac, degrees map[int]int) poly.Frac {
	num, _ := ring.Expand(equation)
	sides, ends := layers(num, degrees)
	num, _ = ring.Expand(gap)
	parts, levels := layers(num, degrees)
	if len(ends) != 2 || len(levels) == 0 {
		ring.GiveUp()
	}
	unit, sum := ring.Quotient(ring.Frac(sides[ends[1]]), ring.Frac(sides[ends[0]])).Neg(), poly.FracOf(new(big.Rat))
	for _, level := range levels {
		missing := levels[len(levels)-1] - level
		if missing%(ends[1]-ends[0]) != 0 {
			ring.GiveUp()
		}
		sum = ring.Sum(sum, ring.Product(ring.Frac(parts[level]), ring.Power(unit, missing/(ends[1]-ends[0]))))
	}
	return ring.Quotient(sum, gap.Denominator())
}
