package sdp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// dependent is the size below which a row, at first of size 1, is taken for a combination of others.
	dependent = 1e-9
	// pivotShare is how much smaller than its row's largest entry a pivot may be, for the sake of sparsity.
	pivotShare = 0.1
)

// echelon is the independent rows of a program in floats, each solved for its pivot.
// The first rows give the free blocks, which are then absent from the others.
type echelon struct {
	layout
	rows    [][]float64
	pivots  []int // the column of each row's pivot
	sources []int // the row of the program that each came from
	free    int
}

func newEchelon(m Meter, p *Program) (*echelon, error) {
	e := &echelon{layout: newLayout(p.Blocks)}
	if err := afford(m, len(p.Rows), e.width, sparseShare); err != nil {
		return nil, err
	}
	rows, reluctance := e.dense(p)
	taken := make([]bool, len(rows))
	pivot := func(r, column int) {
		floats.Scale(1/rows[r][column], rows[r])
		for i, other := range rows {
			if factor := other[column]; i != r && factor != 0 {
				spendFlops(m, e.width)
				floats.AddScaled(other, -factor, rows[r])
				other[column] = 0
			}
		}
		taken[r], e.rows, e.pivots, e.sources = true, append(e.rows, rows[r]), append(e.pivots, column), append(e.sources, r)
	}
	for b, block := range p.Blocks {
		if !block.Free || block.Size == 0 {
			continue
		}
		best, size := -1, dependent
		for r, row := range rows {
			if entry := math.Abs(row[e.starts[b]]); !taken[r] && entry > size {
				best, size = r, entry
			}
		}
		if best >= 0 {
			pivot(best, e.starts[b])
		}
	}
	e.free = len(e.rows)
	for r, row := range rows {
		spendFlops(m, 8*e.width)
		if size := floats.Norm(row, math.Inf(1)); !taken[r] && size > dependent {
			best := -1
			for column, entry := range row {
				if math.Abs(entry) >= pivotShare*size && (best < 0 || reluctance[column] < reluctance[best]) {
					best = column
				}
			}
			pivot(r, best)
		}
	}
	return e, nil
}

// dense writes out the rows, and ranks the columns as pivots. One in few rows keeps the exact
// solution sparse. The numbers come last, since what is not a pivot is rounded, and reads well.
func (e *echelon) dense(p *Program) (rows [][]float64, reluctance []int) {
	reluctance = make([]int, e.width)
	for _, terms := range p.Rows {
		row := make([]float64, e.width)
		for _, t := range terms {
			column := e.column(t.Block, t.I, t.J)
			row[column], _ = t.Coef.Float64()
			reluctance[column]++
		}
		if size := floats.Norm(row, math.Inf(1)); size > 0 && !math.IsInf(size, 0) {
			floats.Scale(1/size, row)
		} else {
			clear(row)
		}
		rows = append(rows, row)
	}
	for b, block := range p.Blocks {
		if block.Size == 1 {
			reluctance[e.starts[b]] += len(rows)
		}
	}
	for _, b := range p.Positive {
		if p.Blocks[b].Size == 1 {
			reluctance[e.starts[b]] += len(rows)
		}
	}
	return rows, reluctance
}

// complete sets the pivots of the first rows from the other entries.
func (e *echelon) complete(x []float64, rows int) {
	for r, row := range e.rows[:rows] {
		x[e.pivots[r]] -= floats.Dot(row, x)
	}
}

// cones has one for each block that is neither free nor empty. Free blocks keep their columns, unused.
func (e *echelon) cones() (cones []*cone) {
	for b, block := range e.blocks {
		if !block.Free && block.Size > 0 {
			cones = append(cones, newCone(e.starts[b], block.Size))
		}
	}
	return cones
}

// functional writes a row as a vector of the cones, with room for more columns.
func functional(cones []*cone, row []float64, room int) []float64 {
	v := make([]float64, len(row)+room)
	for _, c := range cones {
		c.entries(func(at, i, j int) { v[at] = row[at] / stretch(i, j) })
	}
	return v
}

// constraints is the rows that bind the cones.
func (e *echelon) constraints(cones []*cone, room int) (rows [][]float64) {
	for _, row := range e.rows[e.free:] {
		rows = append(rows, functional(cones, row, room))
	}
	return rows
}

// point is the solution that goes with the entries of the cones.
func (e *echelon) point(x []float64) Point {
	x = slices.Clone(x[:e.width])
	e.complete(x, e.free)
	return Point{e.layout, x}
}
