package shannon

import (
	"math"
	"math/big"
	"slices"
)

const (
	// noise is taken for 0. The entries of a basis's inverse are short fractions, far above it.
	noise = 1e-9
	// leastPivot keeps rounding errors from being divided by.
	leastPivot = 1e-7
	// operationsPerUnit makes a unit of work take about as long as one of the kernel's.
	operationsPerUnit = 16
	// fractionWork is the price of a product and a sum of fractions.
	fractionWork = 20
)

// simplex is the dual method on: least total weight of columns that add up to the target. It starts from a basis
// of artificial columns, which must end at 0, and so touches only the sets near those of the target.
type simplex struct {
	*Cone
	inverse [][]float64
	// For each row: its basic column, or -1; that column's weight; and the squared norm of the row of the inverse.
	basic          []int
	weights, norms []float64
	// For each column: its reduced cost, and its entry in the pivot row.
	costs, slopes []float64
}

// solve gives the columns of a sum, or else a direction that separates the target from the cone.
func (c *Cone) solve(target []entry, spend func(int64)) (support []int, counter []float64) {
	m := c.quantities
	spend(int64(m * m / operationsPerUnit))
	s := simplex{
		Cone: c, inverse: make([][]float64, m), basic: slices.Repeat([]int{-1}, m), weights: make([]float64, m),
		norms: slices.Repeat([]float64{1}, m), costs: make([]float64, len(c.columns)), slopes: make([]float64, len(c.columns)),
	}
	for i := range m {
		s.inverse[i] = make([]float64, m)
		s.inverse[i][i] = 1
	}
	scale := 0.0
	for _, e := range target {
		scale = max(scale, math.Abs(e.value))
	}
	for _, e := range target {
		s.weights[e.row] = e.value / scale
	}
	for j := range s.costs {
		// Costs that all differ keep the method from circling among ties.
		_, spread := math.Modf(float64(j*j) * math.Phi)
		s.costs[j] = 1 + spread/4
	}
	for row := s.leaving(); row >= 0; row = s.leaving() {
		sign := math.Copysign(1, s.weights[row])
		column := s.entering(row, sign)
		if column < 0 {
			for _, value := range s.inverse[row] {
				counter = append(counter, -sign*value)
			}
			return nil, counter
		}
		spend(int64(s.pivot(row, column)+8*len(c.columns)+8*m) / operationsPerUnit)
	}
	for row, column := range s.basic {
		if column >= 0 && s.weights[row] > noise/1000 {
			support = append(support, column)
		}
	}
	slices.Sort(support)
	return support, nil
}

// leaving is the row whose weight is furthest out of bounds along the steepest edge, or -1.
func (s *simplex) leaving() int {
	row, best := -1, 0.0
	for i, w := range s.weights {
		if (w < -noise || w > noise && s.basic[i] < 0) && w*w/s.norms[i] > best {
			row, best = i, w*w/s.norms[i]
		}
	}
	return row
}

// entering makes the ratio test, and moves the costs by its step. It is -1 if no column can mend the row.
func (s *simplex) entering(row int, sign float64) int {
	column, step, inverse := -1, math.Inf(1), s.inverse[row]
	for j := range s.columns {
		slope := 0.0
		for _, e := range s.columns[j].entries {
			slope += e.value * inverse[e.row]
		}
		if s.slopes[j] = sign * slope; s.slopes[j] > leastPivot && (max(s.costs[j], 0)+noise)/s.slopes[j] < step {
			column, step = j, (max(s.costs[j], 0)+noise)/s.slopes[j]
		}
	}
	if column >= 0 {
		step = max(s.costs[column], 0) / s.slopes[column]
		for j, slope := range s.slopes {
			s.costs[j] -= step * slope
		}
	}
	return column
}

// pivot brings a column into the basis, and counts its operations.
func (s *simplex) pivot(row, column int) (operations int) {
	along := func(i int) (sum float64) {
		for _, e := range s.columns[column].entries {
			sum += e.value * s.inverse[i][e.row]
		}
		return sum
	}
	var nonzero []entry
	pivot := along(row)
	s.basic[row], s.weights[row], s.norms[row] = column, s.weights[row]/pivot, 0
	for k, value := range s.inverse[row] {
		if s.inverse[row][k] = 0; math.Abs(value) > noise/1000 {
			s.inverse[row][k] = value / pivot
			nonzero, s.norms[row] = append(nonzero, entry{k, value / pivot}), s.norms[row]+value*value/pivot/pivot
		}
	}
	for i, inverse := range s.inverse {
		factor := along(i)
		if i == row || math.Abs(factor) < noise/1000 {
			continue
		}
		overlap := 0.0
		for _, e := range nonzero {
			overlap += inverse[e.row] * e.value
			inverse[e.row] -= factor * e.value
		}
		s.weights[i], operations = s.weights[i]-factor*s.weights[row], operations+len(nonzero)
		s.norms[i] = max(s.norms[i]-2*factor*overlap+factor*factor*s.norms[row], leastPivot)
	}
	return operations
}

// exactly solves for the weights of some independent columns by elimination in fractions. It is nil if they do not add up to the target.
func (c *Cone) exactly(support []int, target Form, spend func(int64)) []*big.Rat {
	const rightSide = -1
	equations := make([]Form, c.quantities)
	for row := range equations {
		equations[row] = Form{}
	}
	for i, column := range support {
		for row, value := range c.columns[column].Form {
			equations[row][i] = value
		}
	}
	for row, value := range target {
		equations[row][rightSide] = value
	}
	var solved []Form
	var order []int
	for {
		if equations = slices.DeleteFunc(equations, func(f Form) bool { return len(f) == 0 }); len(equations) == 0 {
			break
		}
		shortest, unknown := slices.MinFunc(equations, func(a, b Form) int { return len(a) - len(b) }), rightSide
		for i := range shortest {
			unknown = max(unknown, i)
		}
		if unknown == rightSide {
			return nil
		}
		pivot := Form{}.Plus(new(big.Rat).Inv(shortest[unknown]), shortest)
		for k, f := range equations {
			if f[unknown] != nil {
				spend(int64(fractionWork * len(pivot)))
				equations[k] = f.Plus(new(big.Rat).Neg(f[unknown]), pivot)
			}
		}
		solved, order = append(solved, pivot), append(order, unknown)
	}
	weights := make([]*big.Rat, len(support))
	for i := range weights {
		weights[i] = new(big.Rat)
	}
	for k, unknown := range slices.Backward(order) {
		for i, value := range solved[k] {
			if i == rightSide {
				weights[unknown].Add(weights[unknown], value)
			} else if i != unknown {
				weights[unknown].Sub(weights[unknown], new(big.Rat).Mul(value, weights[i]))
			}
		}
	}
	return weights
}
