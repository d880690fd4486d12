package sdp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// finalGap ends a solve. Gaps from 1e-8 to 1e-12 serve equally, and 1e-6 loses a third of the lemmas.
	finalGap = 1e-10
	// lookBack is the ratio of gaps between the two iterates that are compared. What must be 0 falls
	// about as the gap does, or as a root of it, so it shrinks by fast or at least by slow.
	lookBack, fast, slow = 1000, 100, 4
	// feasible is the distance from the equations that a solve must come within.
	feasible = 1e-6
)

// approach is the end of the central path, and an earlier point on it.
type approach struct{ last, earlier Point }

func (a approach) shrank(block, i int, factor float64) bool {
	return a.last.At(block, i, i)*factor < a.earlier.At(block, i, i)
}

// centre minimises t >= 0 with A(X) = t·A(I) and trace(X) = trace(I). That program and its dual
// have interior points, and where t reaches 0 the path ends at a solution of the greatest rank.
func (e *echelon) centre(m Meter, positive []int) (approach, error) {
	if err := afford(m, len(e.rows)-e.free, e.width, usualIterations); err != nil {
		return approach{}, err
	}
	cones := e.cones()
	trace, cost := make([]float64, e.width+1), make([]float64, e.width+1)
	for _, c := range cones {
		c.entries(func(at, i, j int) {
			if i == j {
				trace[at] = 1
			}
		})
	}
	rows := e.constraints(cones, 1)
	for _, row := range rows {
		row[e.width] = -floats.Dot(row, trace)
	}
	right := append(make([]float64, len(rows)), floats.Sum(trace))
	cost[e.width] = 1
	p := newPath(m, append(cones, newCone(e.width, 1)), append(rows, trace), right, cost)
	p.dual[len(rows)] = -1
	var gaps []float64
	var points [][]float64
	p.follow(func() bool {
		gaps, points = append(gaps, p.gap), append(points, p.primal())
		// The dual value is a lower bound on t.
		return p.gap < finalGap || p.value > feasible
	})
	last := len(points) - 1
	if last < 0 || !(points[last][e.width] < feasible) {
		return approach{}, ErrInfeasible
	}
	earlier := last
	for earlier > 0 && gaps[earlier] < lookBack*gaps[last] {
		earlier--
	}
	a := approach{e.point(points[last]), e.point(points[earlier])}
	if !slices.ContainsFunc(positive, func(b int) bool { return e.blocks[b].Size > 0 && !a.shrank(b, 0, fast) }) {
		return a, ErrInfeasible
	}
	return a, nil
}

// Centre is a solution in floats that is as far inside the cone as any.
func Centre(m Meter, p *Program) (Point, error) {
	f := newFace(m, p)
	e, err := f.echelon()
	if err != nil {
		return Point{}, err
	}
	a, err := e.centre(m, p.Positive)
	if err != nil {
		return Point{}, err
	}
	return f.liftPoint(a.last), nil
}

// roughly is the error of an optimum at which Minimise still returns it. Without an interior
// point, the square root of the precision of floats is all that can be had.
const roughly = 1e-4

// Minimise finds in floats the solution of least cost among those whose Positive blocks add up to 1.
// The cost is the sum of the products of all entries with those of a point.
func Minimise(m Meter, p *Program, cost Point) (Point, error) {
	f := newFace(m, p)
	e, err := f.echelon()
	if err != nil {
		return Point{}, err
	}
	if err := afford(m, len(e.rows)-e.free, e.width, usualIterations); err != nil {
		return Point{}, err
	}
	prices, unit := make([]float64, e.width), make([]float64, e.width)
	f.eachEntry(func(b, i, j, oldI, oldJ int) {
		prices[e.column(b, i, j)] = cost.At(b, oldI, oldJ) * stretch(i, j) * stretch(i, j)
	})
	for _, b := range p.Positive {
		copy(e.part(unit, b), []float64{1})
	}
	for r, row := range e.rows[:e.free] {
		floats.AddScaled(prices, -prices[e.pivots[r]], row)
	}
	cones := e.cones()
	rows := e.constraints(cones, 0)
	right := append(make([]float64, len(rows)), 1)
	path := newPath(m, cones, append(rows, unit), right, functional(cones, prices, 0))
	var best []float64
	least := roughly
	path.follow(func() bool {
		off := max(path.primalOff, max(path.gap, path.dualOff*math.Sqrt(path.gap/path.order))/(1+math.Abs(path.value)))
		if off < least {
			least, best = off, path.primal()
		}
		return off < 10*finalGap || best != nil && off > lookBack*least
	})
	if best == nil {
		return Point{}, ErrInexact
	}
	return f.liftPoint(e.point(best)), nil
}

const (
	// reweightings is the number of solves of Sparse. A fourth changed no proof in the tests.
	reweightings = 3
	// negligible is the share of the largest number below which Sparse takes one for 0.
	negligible = 1e-5
	// idlePrice keeps bounded the blocks that cost nothing.
	idlePrice = 1e-3
)

// Sparse chooses few of the blocks of size 1 that have a price, such that the program seems to
// have a solution with the others at 0. It minimises their sum, weighted by the prices and by
// the reciprocals of the solution before (Candès, Wakin and Boyd).
func Sparse(m Meter, p *Program, prices map[int]float64) (needed map[int]bool, err error) {
	cost := NewPoint(p)
	for b, block := range p.Blocks {
		for i := range block.Size {
			if !block.Free {
				cost.Set(b, i, i, idlePrice)
			}
		}
	}
	for b, price := range prices {
		// Unequal prices break the ties between solutions that a symmetry exchanges.
		_, jitter := math.Modf(float64(b) * math.Phi)
		cost.Set(b, 0, 0, price*(1+jitter/8))
	}
	for range reweightings {
		x, err := Minimise(m, p, cost)
		if err != nil && needed == nil {
			return nil, err
		}
		if err != nil {
			return needed, nil //nolint:nilerr // a later round only prunes, so the last answer stands
		}
		largest, before := negligible, len(needed)
		for b := range prices {
			largest = max(largest, x.At(b, 0, 0))
		}
		needed = map[int]bool{}
		for b, price := range prices {
			share := x.At(b, 0, 0) / largest
			if cost.Set(b, 0, 0, price/(1+30*share)); share > negligible {
				needed[b] = true
			}
		}
		if len(needed) == before || len(needed) <= 1 {
			break
		}
	}
	return needed, nil
}
