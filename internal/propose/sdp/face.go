package sdp

import (
	"math/big"
	"slices"
)

// share is a multiple of a coordinate.
type share struct {
	index int
	coef  *big.Rat
}

// restriction gives each coordinate of a block in terms of fewer. The block becomes R·X·R'.
type restriction [][]share

var one = big.NewRat(1, 1)

// face is a program whose blocks are confined to subspaces that seem to hold every solution.
type face struct {
	meter    Meter
	original *Program
	Program
	// history lists the restrictions of each block, the first first.
	history [][]restriction
}

func newFace(m Meter, p *Program) *face {
	return &face{meter: m, original: p, Program: Program{slices.Clone(p.Blocks), p.Rows, p.Positive}, history: make([][]restriction, len(p.Blocks))}
}

// echelon first removes what the signs alone force to 0.
func (f *face) echelon() (*echelon, error) {
	f.presolve()
	if !slices.ContainsFunc(f.Positive, func(b int) bool { return f.Blocks[b].Size > 0 }) {
		return nil, ErrInfeasible
	}
	return newEchelon(f.meter, &f.Program)
}

// presolve uses that a row of diagonal entries with one sign makes them all 0, and with them
// their rows and columns. For a polynomial that leaves about half its Newton polytope.
func (f *face) presolve() {
	gone := make([][]bool, len(f.Blocks))
	for b, block := range f.Blocks {
		gone[b] = make([]bool, block.Size)
	}
	for changed := true; changed; {
		changed = false
		for _, row := range f.Rows {
			spendFlops(f.meter, 4*len(row))
			sign, forced := 0, true
			for _, t := range row {
				if gone[t.Block][t.I] || gone[t.Block][t.J] {
					continue
				}
				if forced = t.I == t.J && !f.Blocks[t.Block].Free && sign != -t.Coef.Sign(); !forced {
					break
				}
				sign = t.Coef.Sign()
			}
			if !forced || sign == 0 {
				continue
			}
			for _, t := range row {
				if t.I == t.J {
					gone[t.Block][t.I], changed = true, true
				}
			}
		}
	}
	f.remove(func(b, i int) bool { return gone[b][i] })
}

// remove drops coordinates, and reports whether there were any.
func (f *face) remove(drops func(block, i int) bool) bool {
	changes := map[int]restriction{}
	for b, block := range f.Blocks {
		r, kept := make(restriction, block.Size), 0
		for i := range r {
			if !drops(b, i) {
				r[i], kept = []share{{kept, one}}, kept+1
			}
		}
		if kept < block.Size {
			changes[b] = r
		}
	}
	return f.restrict(changes)
}

func (f *face) restrict(changes map[int]restriction) bool {
	if len(changes) == 0 {
		return false
	}
	for b, r := range changes {
		f.history[b], f.Blocks[b].Size = append(f.history[b], r), 0
		for _, s := range slices.Concat(r...) {
			f.Blocks[b].Size = max(f.Blocks[b].Size, s.index+1)
		}
	}
	var rows [][]Term
	for _, row := range f.Rows {
		if row = f.restrictRow(row, changes); len(row) > 0 {
			rows = append(rows, row)
		}
	}
	f.Rows = rows
	return true
}

func (f *face) restrictRow(row []Term, changes map[int]restriction) (result []Term) {
	f.meter.Poll()
	places := map[[3]int]int{}
	for _, t := range row {
		f.meter.Spend(2)
		r, ok := changes[t.Block]
		if !ok {
			result = append(result, t)
			continue
		}
		for _, a := range r[t.I] {
			for _, b := range r[t.J] {
				coef, entry := t.Coef, [3]int{t.Block, min(a.index, b.index), max(a.index, b.index)}
				if a.coef != one || b.coef != one {
					coef = new(big.Rat).Mul(a.coef, b.coef)
					spendRat(f.meter, coef.Mul(coef, t.Coef))
				}
				if at, ok := places[entry]; ok {
					result[at].Coef = new(big.Rat).Add(result[at].Coef, coef)
				} else {
					places[entry], result = len(result), append(result, Term{entry[0], entry[1], entry[2], coef})
				}
			}
		}
	}
	return slices.DeleteFunc(result, func(t Term) bool { return t.Coef.Sign() == 0 })
}

// eachEntry visits the entries of a face that has only dropped coordinates, with where they were at first.
func (f *face) eachEntry(visit func(block, i, j, oldI, oldJ int)) {
	for b, block := range f.original.Blocks {
		var kept []int
		for i := range block.Size {
			if len(f.history[b]) == 0 || f.history[b][0][i] != nil {
				kept = append(kept, i)
			}
		}
		for i, oldI := range kept {
			for j := i; j < len(kept); j++ {
				visit(b, i, j, oldI, kept[j])
			}
		}
	}
}

// liftPoint undoes the presolve.
func (f *face) liftPoint(x Point) Point {
	lifted := NewPoint(f.original)
	f.eachEntry(func(b, i, j, oldI, oldJ int) { lifted.Set(b, oldI, oldJ, x.At(b, i, j)) })
	return lifted
}

// lift writes a vector of a block in its first coordinates.
func (f *face) lift(block int, v []*big.Rat) []*big.Rat {
	for _, r := range slices.Backward(f.history[block]) {
		longer := make([]*big.Rat, len(r))
		for i, shares := range r {
			longer[i] = new(big.Rat)
			for _, s := range shares {
				spendRat(f.meter, longer[i].Add(longer[i], new(big.Rat).Mul(s.coef, v[s.index])))
			}
		}
		v = longer
	}
	return v
}

// reduce moves to a smaller face, if the path shows one: without the diagonal entries that
// vanish, or else without the eigenvectors that do.
func (f *face) reduce(a approach) bool {
	for _, factor := range []float64{fast, slow} {
		if f.remove(func(b, i int) bool { return !f.Blocks[b].Free && a.shrank(b, i, factor) }) {
			return true
		}
	}
	for _, factor := range []float64{fast, slow} {
		changes := map[int]restriction{}
		for b, block := range f.Blocks {
			if block.Size < 2 {
				continue
			}
			spendFlops(f.meter, newCone(0, block.Size).stepFlops())
			if r := complement(a.vanishing(b, factor)); r != nil {
				changes[b] = r
			}
		}
		if f.restrict(changes) {
			return true
		}
	}
	return false
}
