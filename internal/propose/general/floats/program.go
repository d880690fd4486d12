package floats

import (
	"math"
	"math/big"
	"slices"
)

// Program asks for unknowns at which each of its rows is at least 0, with the least sum of their prices times their sizes.
// It is solved by the dual simplex method, so rows can be added to a solution.
type Program struct {
	meter  Meter
	prices []float64
	// rows has a coefficient for each unknown, and then a constant.
	rows [][]float64
	vertex
}

// vertex splits each unknown into a positive and a negative part. Each edge leaves one of the constraints that are tight.
type vertex struct {
	parts, costs []float64
	edges        [][]float64
}

// NewProgram has an unknown for each price, which is positive.
func NewProgram(meter Meter, prices []float64) *Program {
	return &Program{meter: meter, prices: prices}
}

// start scales each price by the size of its column, so that a large formula is not preferred for its small coefficient.
func (p *Program) start() {
	const leastSize = 0.02
	costs := slices.Clone(p.prices)
	for j := range costs {
		size := leastSize
		for _, row := range p.rows {
			size += math.Abs(row[j]) / float64(len(p.rows))
		}
		costs[j] *= size
	}
	p.vertex = vertex{parts: make([]float64, 2*len(costs)), costs: slices.Concat(costs, costs), edges: make([][]float64, 2*len(costs))}
	for k := range p.edges {
		p.edges[k] = make([]float64, len(p.parts))
		p.edges[k][k] = 1
	}
}

// Add takes a row, which it scales, so that one tolerance serves for all.
func (p *Program) Add(row []float64) {
	if size := max(slices.Max(row), -slices.Min(row)); size > 0 {
		for i := range row {
			row[i] /= size
		}
		p.rows = append(p.rows, row)
	}
}

const (
	// slack is how far a scaled row may fail, and leastPivot the least slope that is not taken for rounding.
	slack, leastPivot = 1e-9, 1e-9
	// mostPivots ends a solve that goes round. Those of the tests take under a third as many.
	mostPivots = 400
	// flopsPerWork is how many products in a tight loop take as long as one unit of work.
	flopsPerWork = 12
)

func (v vertex) clone() vertex {
	edges := make([][]float64, len(v.edges))
	for k, edge := range v.edges {
		edges[k] = slices.Clone(edge)
	}
	return vertex{slices.Clone(v.parts), slices.Clone(v.costs), edges}
}

func (v vertex) unknown(j int) float64 { return v.parts[j] - v.parts[len(v.parts)/2+j] }

// worst gives the constraint that fails most, as its value and its slope along any direction. The slope is nil if none fails.
func (v vertex) worst(rows [][]float64) (value float64, slope func(edge []float64) float64) {
	n := len(v.parts) / 2
	var used []int
	for j := range n {
		if v.unknown(j) != 0 {
			used = append(used, j)
		}
	}
	value = -slack
	for k, x := range v.parts {
		if x < value {
			value, slope = x, func(edge []float64) float64 { return edge[k] }
		}
	}
	for _, row := range rows {
		x := row[n]
		for _, j := range used {
			x += row[j] * v.unknown(j)
		}
		if x < value {
			value, slope = x, func(edge []float64) (sum float64) {
				for j, c := range row[:n] {
					sum += c * (edge[j] - edge[n+j])
				}
				return sum
			}
		}
	}
	return value, slope
}

func (p *Program) solve(v vertex, rows [][]float64) bool {
	slopes := make([]float64, len(v.edges))
	for range mostPivots {
		p.meter.Spend(int64(len(v.parts)*len(v.parts)+8*len(rows)) / flopsPerWork)
		p.meter.Poll()
		value, slope := v.worst(rows)
		if slope == nil {
			return true
		}
		best, steepest := -1, 0.0
		for k, edge := range v.edges {
			slopes[k] = slope(edge)
			steepest = max(steepest, math.Abs(slopes[k]))
		}
		for k, rise := range slopes {
			// The slack in the ratio prefers a steep edge to a nearly flat one that costs nothing.
			if rise > leastPivot*max(steepest, 1) && (best < 0 || (v.costs[k]+slack)/rise < (v.costs[best]+slack)/slopes[best]) {
				best = k
			}
		}
		if best < 0 {
			return false
		}
		along := func(x []float64, times float64) {
			for j, step := range v.edges[best] {
				x[j] += times * step
			}
		}
		along(v.parts, -value/slopes[best])
		for k, rise := range slopes {
			if k != best && rise != 0 {
				along(v.edges[k], -rise/slopes[best])
				v.costs[k] = max(0, v.costs[k]-v.costs[best]*rise/slopes[best])
			}
		}
		for j := range v.edges[best] {
			v.edges[best][j] /= slopes[best]
		}
		v.costs[best] /= slopes[best]
	}
	return false
}

// denominators are tried in this order.
var denominators = []int64{1, 2, 3, 4, 6, 8, 12, 16, 100}

// mostSize is the greatest unknown that is believed. A greater one only hides a gap between the samples.
const mostSize = 32

// negligible is the size below which an unknown is rounding.
const negligible = 1e-6

// Simplest gives a solution in short fractions, or nil if there is none. It fixes one unknown after another, the greatest first.
// If exact is false, it could not be rounded, or it has far more than mostUsed unknowns that are not 0.
func (p *Program) Simplest(mostUsed int) (solution []*big.Rat, exact bool) {
	if p.edges == nil {
		p.start()
	}
	if !p.solve(p.vertex, p.rows) {
		return nil, false
	}
	if solution, exact = p.rounded(mostUsed, nil); !exact {
		// Where two formulas are nearly alike, the cheaper one may need a long fraction.
		if sparse, ok := p.rounded(mostUsed, []*big.Rat{new(big.Rat)}); ok {
			return sparse, true
		}
	}
	return solution, exact
}

// rounded tries some values for each unknown before those that are near it.
func (p *Program) rounded(mostUsed int, first []*big.Rat) (solution []*big.Rat, exact bool) {
	n := len(p.parts) / 2
	v, rows := p.vertex, slices.Clip(p.rows)
	used := 0
	for j := range n {
		if math.Abs(v.unknown(j)) > negligible {
			used++
		}
	}
	solution, exact = make([]*big.Rat, n), used <= 2*mostUsed
	for {
		next := -1
		for j := range n {
			if size := math.Abs(v.unknown(j)); solution[j] == nil && size > negligible && (next < 0 || size > math.Abs(v.unknown(next))) {
				next = j
			}
		}
		if next < 0 {
			break
		}
		for _, r := range slices.Concat(first, fractionsNear(v.unknown(next))) {
			if !exact {
				break
			}
			x, _ := r.Float64()
			above, below, w := make([]float64, n+1), make([]float64, n+1), v.clone()
			above[next], above[n], below[next], below[n] = 1, -x, -1, x
			if fixed := append(slices.Clip(rows), above, below); math.Abs(x) <= mostSize && p.solve(w, fixed) {
				v, rows, solution[next] = w, fixed, r
				break
			}
		}
		if solution[next] == nil {
			solution[next], exact = big.NewRat(int64(math.Round(v.unknown(next)/negligible)), 1/negligible), false
		}
	}
	for j := range solution {
		if solution[j] == nil {
			solution[j] = new(big.Rat)
		}
	}
	return solution, exact
}

func fractionsNear(x float64) (near []*big.Rat) {
	for _, d := range denominators {
		nearest := math.Round(x * float64(d))
		for _, n := range []float64{nearest, nearest + math.Copysign(1, x*float64(d)-nearest)} {
			r := big.NewRat(int64(n), d)
			if len(near) == 2 { // another unknown may do as well
				near = append(near, new(big.Rat))
			}
			if !slices.ContainsFunc(near, func(known *big.Rat) bool { return known.Cmp(r) == 0 }) {
				near = append(near, r)
			}
		}
	}
	return near
}
