package inputs

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// mostShrinks limits the wait for a message to that for a few times the default number of inputs.
const mostShrinks = 3000

// Shrink moves a failing float64 input toward zeros and short decimals, for as long as it fails.
func (in Input) Shrink(ctx context.Context, fails func(Input) bool) Input {
	tries, moved := 0, true
	try := func(vars []int, values ...float64) bool {
		if tries == mostShrinks || length(values) >= length(pick(in.X, vars)) {
			return false
		}
		tries++
		x := slices.Clone(in.X)
		place(x, vars, values)
		smaller, ok := in.admit(ctx, x)
		if ok = ok && fails(smaller); ok {
			in, moved = smaller, true
		}
		return ok
	}
	for moved {
		moved = false
		for _, block := range in.blocks {
			switch {
			case in.isListed(block):
			case block.Kind == problem.Simplex:
				_ = slices.ContainsFunc(simplerLaws(pick(in.X, block.Vars)), func(p []float64) bool { return try(block.Vars, p...) })
			default:
				for _, i := range block.Vars {
					_ = slices.ContainsFunc(simpler(in.X[i]), func(y float64) bool {
						vars, values := movedAlike(in.X, i, y)
						return try([]int{i}, y) || len(vars) > 1 && try(vars, values...)
					})
				}
			}
		}
	}
	return in
}

// movedAlike moves x[i] to y with every variable of its size, since a failure at a tie needs them to stay tied.
func movedAlike(x []float64, i int, y float64) (vars []int, values []float64) {
	for j := range x {
		if math.Abs(x[j]) == math.Abs(x[i]) && x[i] != 0 {
			vars, values = append(vars, j), append(values, x[j]/x[i]*y+0)
		}
	}
	return vars, values
}

// length orders values by their digits first, then by how far they are from 1, then by sign, then by how late their nonzero entries come.
func length(values []float64) (total float64) {
	for i, x := range values {
		if x != 0 {
			_, exponent := math.Frexp(x)
			digits := slices.Index([]byte(strconv.FormatFloat(math.Abs(x), 'e', -1, 64)), 'e')
			total += 1e4*float64(digits) + math.Abs(float64(exponent-1)) + 1e-5*float64(i)
		}
		if x < 0 {
			total += 0.5
		}
	}
	return total
}

// simpler lists stand-ins for x, the boldest first.
func simpler(x float64) []float64 {
	values := []float64{0, 1, -1, 0.5}
	for digits := range 16 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits, 64), 64)
		values = append(values, rounded)
	}
	if x == 0 {
		return values
	}
	decade := int(math.Floor(float64(math.Ilogb(x)) * math.Ln2 / math.Ln10))
	power := func(exponent int) float64 {
		y, _ := strconv.ParseFloat("1e"+strconv.Itoa(exponent), 64)
		return math.Copysign(y, x)
	}
	for step := decade; step != 0; step /= 2 {
		values = append(values, power(decade-step))
	}
	return append(values, power(decade), power(decade+1), power(decade+2), -x)
}

// simplerLaws lists stand-ins for a point on a simplex: vertices, coarser grids, and one entry less.
func simplerLaws(p []float64) (laws [][]float64) {
	for i := range p {
		vertex := make([]float64, len(p))
		vertex[i] = 1
		laws = append(laws, vertex)
	}
	for unit := 0.5; unit > Float64.SimplexUnit(); unit /= 2 {
		lifted := slices.Clone(p)
		for i := range lifted {
			if p[i] > 0 {
				lifted[i] += 2 * unit
			}
		}
		laws = append(laws, ToSimplex(p, unit), ToSimplex(lifted, unit))
	}
	for i := range p {
		fewer := slices.Clone(p)
		fewer[i] = 0
		laws = append(laws, ToSimplex(fewer, Float64.SimplexUnit()))
	}
	return laws
}
