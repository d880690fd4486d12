package verifytest

import (
	"math"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// shrink moves a failing point toward zeros and short decimals, for as long as it fails.
func (d *domain) shrink(x []float64, fails func([]float64) bool) []float64 {
	const mostTries = 3000
	tries, moved := 0, true
	try := func(vars []int, values ...float64) bool {
		if tries == mostTries || length(values) >= length(pick(x, vars)) {
			return false
		}
		tries++
		y := slices.Clone(x)
		if place(y, vars, values); !fails(y) {
			return false
		}
		x, moved = y, true
		return true
	}
	for moved {
		moved = false
		for _, block := range d.blocks {
			switch {
			case d.isListed(block):
			case block.Kind == problem.Simplex:
				_ = slices.ContainsFunc(simplerLaws(pick(x, block.Vars)), func(p []float64) bool { return try(block.Vars, p...) })
			default:
				for _, i := range block.Vars {
					_ = slices.ContainsFunc(simpler(x[i]), func(y float64) bool { return try([]int{i}, y) })
				}
			}
		}
	}
	return x
}

// length orders values by their digits first, then by how far they are from 1, then by sign.
func length(values []float64) (total float64) {
	for _, x := range values {
		if x != 0 {
			_, exponent := math.Frexp(x)
			digits := slices.Index([]byte(strconv.FormatFloat(math.Abs(x), 'e', -1, 64)), 'e')
			total += 1e4*float64(digits) + math.Abs(float64(exponent-1))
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
	return append(values, power(decade), power(decade+1), -x)
}

// simplerLaws lists stand-ins for a point on a simplex: vertices, coarser grids, and one entry less.
func simplerLaws(p []float64) (laws [][]float64) {
	for i := range p {
		vertex := make([]float64, len(p))
		vertex[i] = 1
		laws = append(laws, vertex)
	}
	for unit := 0.5; unit > simplexUnit; unit /= 2 {
		lifted := slices.Clone(p)
		for i := range lifted {
			if p[i] > 0 {
				lifted[i] += 2 * unit
			}
		}
		laws = append(laws, toSimplex(p, unit), toSimplex(lifted, unit))
	}
	for i := range p {
		fewer := slices.Clone(p)
		fewer[i] = 0
		laws = append(laws, toSimplex(fewer, simplexUnit))
	}
	return laws
}
