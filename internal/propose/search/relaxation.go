package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// relaxation is Shor's semidefinite relaxation of slacks that are quadratic, as interpolation inequalities are. Each product
// of two coordinates becomes an unknown of its own. That has no local optimum, and where a worst case lies
// on a line, the matrix of the products has rank one and gives it.
type relaxation struct {
	*slacks
	// curvedOnes lists the free coordinates that occur in products. They are the rows of the matrix, after one for 1.
	curvedOnes []int
	// columns has the place of each free coordinate in a row, which starts with the matrix and ends with the least slack of the denial.
	columns []int
	width   int
	rows    [][]float64
}

const (
	// workPerUnit is how many operations of an interior-point path take as long as a unit of the solver's.
	workPerUnit = 8
	// meanSquare bounds the coordinates, whose worst case often grows without end. Their scale then does not matter.
	meanSquare = 4
	// modelError is the relative error above which a slack is no quadratic.
	modelError = 1e-9
)

// relaxedStart is the point that the relaxation suggests, or nil if the slacks are no quadratics or it would take more work than so much.
func (sr *searcher) relaxedStart(s *slacks, mostWork int64) (x []float64) {
	r := &relaxation{slacks: s}
	for k := range s.steps {
		s.steps[k] = 1
	}
	for range 2 {
		x = sr.ordinaryPoint()
		copy(s.inputs, x)
		s.differentiate()
	}
	r.layOut()
	work := workPerUnit * sdp.MomentWork(len(r.curvedOnes)+1, r.width, len(s.gaps)+2*len(s.free))
	if len(r.curvedOnes) == 0 || work > mostWork || !r.fit() {
		return nil
	}
	r.bound(sr.coords.axes)
	s.work += work
	if !r.round(sdp.Moments(sr.ctx, len(r.curvedOnes)+1, r.rows), x) {
		return nil
	}
	return x
}

func (r *relaxation) layOut() {
	r.columns = make([]int, len(r.free))
	for k := range r.free {
		if r.curved[k] {
			r.curvedOnes = append(r.curvedOnes, k)
			r.columns[k] = len(r.curvedOnes)
		}
	}
	r.width = (len(r.curvedOnes) + 1) * (len(r.curvedOnes) + 2) / 2
	for k := range r.free {
		if !r.curved[k] {
			r.columns[k], r.width = r.width, r.width+1
		}
	}
	r.width++
}

// product is the place of the product of the curved coordinates k <= l.
func (r *relaxation) product(k, l int) int {
	i, j, side := r.columns[k], r.columns[l], len(r.curvedOnes)+1
	return i*side - i*(i-1)/2 + j - i
}

// fit reads the coefficients of the slacks from their differences at 0, and reports whether those give the slacks at the present inputs.
func (r *relaxation) fit() bool {
	if !r.measure() {
		return false
	}
	values, monomials := slices.Clone(r.values), make([]float64, r.width)
	monomials[0] = 1
	for k, i := range r.free {
		monomials[r.columns[k]], r.inputs[i] = r.inputs[i], 0
	}
	// A slope that changes only here, as at a kink or a pole, is not that of a quadratic.
	curved := slices.Clone(r.curved)
	if r.differentiate(); !r.measure() || !slices.Equal(curved, r.curved) {
		return false
	}
	for row, slopes := range r.slopes {
		r.rows = append(r.rows, make([]float64, r.width))
		r.rows[row][0], r.rows[row][r.width-1] = r.values[row], -float64(btoi(row >= r.hypotheses))
		for k, slope := range slopes {
			r.rows[row][r.columns[k]] = slope
		}
	}
	r.curvature(func(k, l int, seconds []float64) {
		monomials[r.product(k, l)] = monomials[r.columns[k]] * monomials[r.columns[l]]
		for row, second := range seconds {
			r.rows[row][r.product(k, l)] = second / float64(1+btoi(k == l))
		}
	})
	for row, value := range values {
		if !(math.Abs(floats.Dot(r.rows[row], monomials)-value) <= modelError*floats.Norm(r.rows[row], 2)*floats.Norm(monomials, 2)) {
			return false
		}
	}
	return true
}

// bound adds the ends of the coordinates, and a limit on their size.
func (r *relaxation) bound(axes []axis) {
	add := func(constant float64, k int, slope float64) []float64 {
		row := make([]float64, r.width)
		row[0], row[r.columns[k]] = constant, slope
		r.rows = append(r.rows, row)
		return row
	}
	limit := meanSquare * float64(len(r.free))
	squares := add(limit, 0, 0)
	for k, i := range r.free {
		a := &axes[i]
		if r.curved[k] {
			squares[r.product(k, k)] = -1
		}
		if r.curved[k] && a.isBounded() {
			add(-a.from*a.to, k, a.from+a.to)[r.product(k, k)] = -1
			continue
		}
		if !r.curved[k] || a.from > -limit {
			add(-max(a.from, -limit), k, 1)
		}
		if !r.curved[k] || a.to < limit {
			add(min(a.to, limit), k, -1)
		}
	}
}

// round sets the free coordinates of x from a solution: the curved ones along the leading eigenvector of their products.
// It has the whole trace, which the relaxation spreads over all the directions in which a worst case could lie.
func (r *relaxation) round(y, x []float64) bool {
	n := len(r.curvedOnes)
	products := mat.NewSymDense(n, nil)
	for i, k := range r.curvedOnes {
		for j, l := range r.curvedOnes[i:] {
			products.SetSym(i, i+j, y[r.product(k, l)])
		}
	}
	var eigen mat.EigenSym
	if total := floats.Sum(y); math.IsNaN(total) || math.IsInf(total, 0) || !(mat.Trace(products) > 0) || !eigen.Factorize(products, true) {
		return false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	leading := mat.Col(nil, n-1, &vectors)
	floats.Scale(math.Copysign(math.Sqrt(mat.Trace(products)), floats.Dot(leading, y[1:n+1])), leading)
	for k, i := range r.free {
		if x[i] = y[r.columns[k]]; r.curved[k] {
			x[i] = leading[r.columns[k]-1]
		}
	}
	return true
}
