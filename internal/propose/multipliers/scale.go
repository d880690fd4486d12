package multipliers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// scaling is a change of units under which every form is homogeneous, as when L, the gradients and
// the values all double. The u of one parameter can then be 1, and comes back afterwards.
type scaling struct {
	unit int
	// weights gives the power of the unit in each u and each unknown, and leaves that in each leaf.
	weights map[int]int
	leaves  [][]int
}

// scalings solves the linear equations which say that the terms of each form have one weight.
func (s *session) scalings(forms []poly.Poly) (found []scaling) {
	if !slices.ContainsFunc(s.parameters, func(x *parameter) bool { return x.anyEnd() != nil }) {
		return nil
	}
	// A variable's weight is the sum of some columns. Late columns are solved for first, so the
	// weights of the parameters stay free where they can.
	columns, width := map[int][]int{}, len(s.parameters)
	for i, x := range s.parameters {
		columns[x.v] = []int{i}
	}
	var firstLeaves []int
	for _, gram := range s.problem.Grams {
		for i, row := range gram {
			for j, v := range row {
				columns[v] = []int{width + i, width + j}
			}
		}
		firstLeaves, width = append(firstLeaves, width), width+len(gram)
	}
	for _, v := range s.unknowns {
		if columns[v] == nil {
			columns[v], width = []int{width}, width+1
		}
	}
	solved, row := make([][]float64, width), make([]float64, width)
	weigh := func(m poly.Monomial, sign int) {
		for _, p := range m {
			for _, column := range columns[p.Var] {
				row[column] += float64(sign * whole(p.Exp))
			}
		}
	}
	for _, p := range forms {
		s.Spend(len(p) * (1 + width/64))
		for _, t := range p {
			clear(row)
			weigh(t.Mono, 1)
			weigh(p[0].Mono, -1)
			eliminate(solved, row)
		}
	}
	for i, x := range s.parameters {
		if solved[i] != nil || x.anyEnd() == nil {
			continue
		}
		weights, integral := make([]int, width), true
		for column, row := range solved {
			if row != nil {
				weights[column] = int(math.Round(-row[i]))
				integral = integral && math.Abs(row[i]+float64(weights[column])) < roundoff
			}
		}
		if weights[i] = 1; !integral {
			continue
		}
		g := scaling{unit: x.v, weights: map[int]int{}}
		for v, list := range columns {
			for _, column := range list {
				g.weights[v] += weights[column]
			}
		}
		for _, first := range firstLeaves {
			g.leaves = append(g.leaves, weights[first:])
		}
		found = append(found, g)
	}
	return found
}

// roundoff is far above the errors of eliminating small integers, and far below their ratios.
const roundoff = 1e-7

// eliminate adds a row to a reduced echelon form, which is listed by pivot.
func eliminate(solved [][]float64, row []float64) {
	for column, other := range solved {
		if other != nil && row[column] != 0 {
			floats.AddScaled(row, -row[column], other)
		}
	}
	for column, entry := range slices.Backward(row) {
		if math.Abs(entry) > roundoff {
			row = floats.ScaleTo(make([]float64, len(row)), 1/entry, row)
			for _, other := range solved {
				if other != nil {
					floats.AddScaled(other, -other[column], row)
				}
			}
			solved[column] = row
			return
		}
	}
}

// units is the product of powers of the units that brings a monomial, times a leaf if gram is
// not Scalar, to weight 0.
func (s *session) units(m poly.Monomial, gram, leaf int) (units poly.Monomial) {
	for _, g := range s.scales {
		weight := 0
		for _, p := range m {
			weight += g.weights[p.Var] * whole(p.Exp)
		}
		if gram != Scalar {
			weight += g.leaves[gram][leaf]
		}
		units = units.Mul(poly.Var(g.unit)[0].Mono.Pow(-weight))
	}
	return units
}
