package sdp

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Matrix is one block.
func (x Point) Matrix(block int) *mat.SymDense {
	n := x.blocks[block].Size
	m := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			m.SetSym(i, j, x.At(block, i, j))
		}
	}
	return m
}

// vanishing lists the eigenvectors of a block whose eigenvalues shrank.
func (a approach) vanishing(block int, factor float64) (kernel [][]float64) {
	var last, earlier mat.EigenSym
	if !last.Factorize(a.last.Matrix(block), true) || !earlier.Factorize(a.earlier.Matrix(block), false) {
		return nil
	}
	var vectors mat.Dense
	last.VectorsTo(&vectors)
	for i, value := range last.RawValues() {
		if value*factor >= earlier.RawValues()[i] {
			break
		}
		kernel = append(kernel, mat.Col(nil, i, &vectors))
	}
	return kernel
}

// complement is the subspace orthogonal to some vectors, or nil if their echelon form is not
// close to one of simple fractions.
func complement(kernel [][]float64) restriction {
	if len(kernel) == 0 {
		return nil
	}
	pivots := make([]int, len(kernel))
	for k, row := range kernel {
		for j, entry := range row {
			if math.Abs(entry) > math.Abs(row[pivots[k]]) {
				pivots[k] = j
			}
		}
		floats.Scale(1/row[pivots[k]], row)
		for i, other := range kernel {
			if i != k {
				floats.AddScaled(other, -other[pivots[k]], row)
			}
		}
	}
	for tolerance := 1e-9; tolerance < 2e-3; tolerance *= 10 {
		if r := roundComplement(kernel, pivots, tolerance); r != nil {
			return r
		}
	}
	return nil
}

// coincidence bounds denominator²·tolerance, which is about the chance that an arbitrary number
// lies that close to so simple a fraction.
const coincidence = 0.03

func roundComplement(kernel [][]float64, pivots []int, tolerance float64) restriction {
	r, kept := make(restriction, len(kernel[0])), 0
	for j := range r {
		if slices.Contains(pivots, j) {
			continue
		}
		for k, row := range kernel {
			coef, ok := Fraction(-row[j], tolerance)
			if !ok {
				return nil
			}
			if coef.Sign() != 0 {
				r[pivots[k]] = append(r[pivots[k]], share{kept, coef})
			}
		}
		r[j], kept = []share{{kept, one}}, kept+1
	}
	return r
}

// Fraction is the first convergent of x within the tolerance, unless that is too long to be more than chance.
func Fraction(x, tolerance float64) (*big.Rat, bool) {
	num, den, lastNum, lastDen := 1.0, 0.0, 0.0, 1.0
	for rest := x; math.Abs(x) < 1<<30; {
		whole := math.Round(rest)
		num, den, lastNum, lastDen = whole*num+lastNum, whole*den+lastDen, num, den
		if !(den*den*tolerance < coincidence) {
			break
		}
		if math.Abs(x-num/den) <= tolerance {
			return big.NewRat(int64(num), int64(den)), true
		}
		rest = 1 / (rest - whole)
	}
	return nil, false
}
