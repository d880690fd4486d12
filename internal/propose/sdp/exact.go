package sdp

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Square is Weight·v·v' for a Vector v. The weight is positive, but in a free block.
type Square struct {
	Weight *big.Rat
	Vector []*big.Rat
}

// Solution gives each block as a sum of squares.
type Solution [][]Square

// Value is that of a block of size 1.
func (s Solution) Value(block int) *big.Rat {
	if len(s[block]) == 0 {
		return new(big.Rat)
	}
	return s[block][0].Weight
}

// maxReductions bounds the rounds of facial reduction. The lemmas of the tests need at most six.
const maxReductions = 12

// Exact finds a rational solution, with short numbers where it can.
//
// A tight inequality has no solution inside the cone, and rounding would leave the boundary. So
// it restricts the blocks to the face on which the floats end, until they end inside that face.
func Exact(m Meter, p *Program) (Solution, error) {
	f := newFace(m, p)
	for range maxReductions {
		e, err := f.echelon()
		if err != nil {
			return nil, err
		}
		if solution := f.round(e, f.vertex(e), grids[:1]); solution != nil {
			return solution, nil
		}
		a, err := e.centre(m, p.Positive)
		if err != nil {
			return nil, err
		}
		if solution := f.round(e, a.last, grids); solution != nil {
			return solution, nil
		}
		if !f.reduce(a) {
			break
		}
	}
	return nil, ErrInexact
}

// grids lists the denominators that are tried. The first have the factors of most textbook proofs.
var grids = []int64{1, 2, 4, 12, 20, 100, 1e3, 1e4, 1e5, 1e6, 1e8, 1e10}

// vertex has 1 in the first Positive block, and 0 elsewhere. Where the equations leave no choice,
// as for a quadratic form, its pivots complete the solution with no optimisation.
func (f *face) vertex(e *echelon) Point {
	x := Point{e.layout, make([]float64, e.width)}
	x.Set(f.Positive[slices.IndexFunc(f.Positive, func(b int) bool { return f.Blocks[b].Size > 0 })], 0, 0, 1)
	return x
}

// round puts all entries but the pivots on a grid, and solves for the pivots.
func (f *face) round(e *echelon, x Point, grids []int64) Solution {
	unit := 0.0
	for _, b := range f.Positive {
		if f.Blocks[b].Size > 0 {
			unit = max(unit, x.At(b, 0, 0))
		}
	}
	// Where the floats pass and the rationals fail, the face is too large, and a finer grid will not help.
	const attempts = 2
	failures := 0
	for _, grid := range grids {
		rounded := Point{e.layout, make([]float64, e.width)}
		for i, value := range x.values {
			rounded.values[i] = math.Round(value/unit*float64(grid)) / float64(grid)
		}
		spendFlops(f.meter, (len(e.rows)+20)*e.width)
		if e.complete(rounded.values, len(e.rows)); !f.seemsSolved(rounded) {
			continue
		}
		if solution := f.solveExactly(e, rounded, grid); solution != nil {
			return solution
		}
		if failures++; failures == attempts {
			break
		}
	}
	return nil
}

// slack is how far outside the cone rounding errors may put a point of its boundary.
const slack = 1e-12

func (f *face) seemsSolved(x Point) bool {
	for b, block := range f.Blocks {
		if block.Free || block.Size == 0 {
			continue
		}
		if !(x.At(b, 0, 0) >= -slack) {
			return false
		}
		if block.Size > 1 {
			m := x.Matrix(b)
			for i := range block.Size {
				m.SetSym(i, i, m.At(i, i)+slack)
			}
			if !new(mat.Cholesky).Factorize(m) {
				return false
			}
		}
	}
	return slices.ContainsFunc(f.Positive, func(b int) bool { return f.Blocks[b].Size > 0 && x.At(b, 0, 0) > slack })
}

func (f *face) solveExactly(e *echelon, x Point, grid int64) Solution {
	values := make([]*big.Rat, e.width)
	for i, value := range x.values {
		steps := new(big.Rat).SetFloat64(math.Round(value * float64(grid)))
		if steps == nil {
			return nil
		}
		values[i] = steps.Quo(steps, big.NewRat(grid, 1))
	}
	for _, column := range e.pivots {
		values[column] = nil
	}
	if !f.fill(e, values) {
		return nil
	}
	solution := make(Solution, len(f.Blocks))
	for b := range f.Blocks {
		squares, ok := f.squares(e.layout, b, values)
		if !ok {
			return nil
		}
		for _, s := range squares {
			solution[b] = append(solution[b], Square{s.Weight, f.lift(b, s.Vector)})
		}
	}
	if !slices.ContainsFunc(f.Positive, func(b int) bool { return len(solution[b]) > 0 }) {
		return nil
	}
	return solution
}

// equation says that a constant and multiples of unknown columns add up to 0.
type equation struct {
	coefs    map[int]*big.Rat
	constant *big.Rat
}

func (f *face) equation(l layout, row []Term, values []*big.Rat) equation {
	f.meter.Poll()
	q := equation{map[int]*big.Rat{}, new(big.Rat)}
	for _, t := range row {
		if column := l.column(t.Block, t.I, t.J); values[column] == nil {
			q.coefs[column] = t.Coef
		} else if values[column].Sign() != 0 {
			f.addProduct(q.constant, t.Coef, values[column])
		}
	}
	return q
}

func (f *face) addProduct(sum, x, y *big.Rat) *big.Rat {
	spendRat(f.meter, sum.Add(sum, new(big.Rat).Mul(x, y)))
	return sum
}

// fill finds the missing values by sparse elimination, and reports whether every row then holds.
func (f *face) fill(e *echelon, values []*big.Rat) bool {
	var equations []equation
	users := make([]map[int]bool, e.width) // of each unknown column, among the equations not yet used
	for _, column := range e.pivots {
		users[column] = map[int]bool{}
	}
	for r, source := range e.sources {
		equations = append(equations, f.equation(e.layout, f.Rows[source], values))
		for column := range equations[r].coefs {
			users[column][r] = true
		}
	}
	var order [][2]int
	for left := slices.Clone(e.pivots); len(left) > 0; {
		spendFlops(f.meter, 8*len(left))
		column := slices.MinFunc(left, func(a, b int) int { return len(users[a]) - len(users[b]) })
		left = slices.DeleteFunc(left, func(c int) bool { return c == column })
		rows := slices.Sorted(maps.Keys(users[column]))
		if len(rows) == 0 {
			return false
		}
		r := slices.MinFunc(rows, func(a, b int) int { return len(equations[a].coefs) - len(equations[b].coefs) })
		for c := range equations[r].coefs {
			delete(users[c], r)
		}
		for _, other := range rows {
			if other != r {
				f.eliminate(equations[other], equations[r], column, other, users)
			}
		}
		order = append(order, [2]int{r, column})
	}
	for _, step := range slices.Backward(order) {
		q, column := equations[step[0]], step[1]
		for _, c := range slices.Sorted(maps.Keys(q.coefs)) {
			if c != column {
				f.addProduct(q.constant, q.coefs[c], values[c])
			}
		}
		values[column] = q.constant.Neg(q.constant.Quo(q.constant, q.coefs[column]))
	}
	return !slices.ContainsFunc(f.Rows, func(row []Term) bool { return f.equation(e.layout, row, values).constant.Sign() != 0 })
}

// eliminate removes a column from q, which is equation number r.
func (f *face) eliminate(q, pivot equation, column, r int, users []map[int]bool) {
	f.meter.Poll()
	factor := new(big.Rat).Quo(q.coefs[column], pivot.coefs[column])
	f.addProduct(q.constant, factor.Neg(factor), pivot.constant)
	for c, coef := range pivot.coefs {
		sum := new(big.Rat)
		if old := q.coefs[c]; old != nil {
			sum.Set(old)
		}
		if q.coefs[c], users[c][r] = f.addProduct(sum, factor, coef), true; sum.Sign() == 0 {
			delete(q.coefs, c)
			delete(users[c], r)
		}
	}
}

// squares is the LDL decomposition of a block, if it is positive semidefinite. It uses up the values.
func (f *face) squares(l layout, b int, values []*big.Rat) (squares []Square, ok bool) {
	n := l.blocks[b].Size
	for i := range n {
		row := values[l.column(b, i, i):][:n-i]
		if !slices.ContainsFunc(row, func(x *big.Rat) bool { return x.Sign() != 0 }) {
			continue
		}
		if row[0].Sign() <= 0 && !l.blocks[b].Free {
			return nil, false
		}
		vector := slices.Repeat([]*big.Rat{new(big.Rat)}, n)
		for j := i; j < n; j++ {
			f.meter.Poll()
			vector[j] = new(big.Rat).Quo(row[j-i], row[0])
			factor := new(big.Rat).Neg(vector[j])
			for k := j; k < n && j > i && factor.Sign() != 0; k++ {
				f.addProduct(values[l.column(b, j, k)], factor, row[k-i])
			}
		}
		squares = append(squares, Square{row[0], vector})
	}
	return squares, true
}
