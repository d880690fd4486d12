package multipliers

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// coordinates gives the leaves in the leading eigenvectors of their Gram matrix, turned so that
// the first leaves have zeros at the end.
func coordinates(gram *mat.SymDense, scale float64, dimension int) mat.Matrix {
	n := gram.SymmetricDim()
	leaves := mat.NewDense(n, min(n, dimension), nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return leaves
	}
	var vectors, turn, turned mat.Dense
	eigen.VectorsTo(&vectors)
	leaves.Apply(func(i, k int, _ float64) float64 {
		return vectors.At(i, n-1-k) * math.Sqrt(max(0, eigen.RawValues()[n-1-k])/scale)
	}, leaves)
	var qr mat.QR
	qr.Factorize(leaves.Slice(0, min(n, dimension), 0, min(n, dimension)).T())
	qr.QTo(&turn)
	turned.Mul(leaves, &turn)
	if turned.At(0, 0) < 0 {
		turned.Scale(-1, &turned)
	}
	return &turned
}

func rounded(x float64, places int) *big.Rat {
	if exact := new(big.Rat).SetFloat64(x); exact != nil {
		return decimal(exact, places)
	}
	return new(big.Rat)
}

// round tries ever more decimals. The free variables are rounded too, or else solved for.
func (s *system) round(x sdp.Point, dimension int) *Counterexample {
	var leaves []mat.Matrix
	for block, gram := range s.grams {
		s.Spend(500 + 50*len(gram)*len(gram))
		leaves = append(leaves, coordinates(x.Matrix(block), s.scale(x), dimension))
	}
	for places := range maxPlaces + 1 {
		c := &Counterexample{Values: Values{}, Dimension: dimension}
		for block, gram := range s.grams {
			vectors := make([][]*big.Rat, len(gram))
			for i := range gram {
				vectors[i] = slices.Repeat([]*big.Rat{new(big.Rat)}, dimension)
				for k := range min(dimension, len(gram)) {
					vectors[i][k] = rounded(leaves[block].At(i, k), places)
				}
				for j := range i + 1 {
					s.Spend(4 * dimension)
					c.Values[gram[i][j]] = dot(vectors[i], vectors[j])
				}
			}
			c.Vectors = append(c.Vectors, vectors)
		}
		for _, valuePlaces := range []int{places, places + 2} {
			values := maps.Clone(c.Values)
			for _, v := range s.free {
				values[v] = rounded(x.At(s.places[v].Block, 0, 0)/s.scale(x), valuePlaces)
			}
			if s.holds(values) {
				c.Values = values
				return c
			}
		}
		if places <= solvedPlaces && s.solveFree(c.Values) {
			return c
		}
	}
	return nil
}

// solvedPlaces is the most decimals at which a linear program is spent on the free variables.
const solvedPlaces = 4

func dot(u, v []*big.Rat) *big.Rat {
	sum := new(big.Rat)
	for k := range u {
		sum.Add(sum, new(big.Rat).Mul(u[k], v[k]))
	}
	return sum
}

func (s *system) holds(at Values) bool {
	for _, c := range slices.Backward(s.conditions) {
		if !c.Relation.holds(s.fix(c.Gap, at).Coef.Sign()) {
			return false
		}
	}
	return true
}

// solveFree adds values of the free variables, if a linear program finds some.
func (s *system) solveFree(at Values) bool {
	if len(s.free) == 0 {
		return false
	}
	conditions := slices.Clone(s.conditions)
	for i, c := range conditions {
		conditions[i].Gap = s.fix(c.Gap, at)
	}
	linear, err := s.newSystem(conditions, nil)
	if err != nil {
		return false
	}
	solution, err := sdp.Exact(s.meter, &linear.Program)
	if err != nil || solution.Value(linear.places[none].Block).Sign() == 0 {
		return false
	}
	for _, v := range s.free {
		if at[v] = new(big.Rat); slices.Contains(linear.free, v) {
			at[v].Quo(solution.Value(linear.places[v].Block), solution.Value(linear.places[none].Block))
		}
	}
	return s.holds(at)
}
