package search

import (
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Draws returns a function that gives the search's random points of a problem, as a float for each variable.
// Equations among the hypotheses are solved where that can be done. The others are not looked at,
// and rounding may leave a point just outside its domain, or make it infinite or NaN.
func Draws(p *problem.Problem, rng *rand.Rand) (next func() []float64) {
	c := newCoordinateMap(p)
	c.solveEqualities(rng)
	d, coordinates := newDrawer(c, rng), make([]float64, len(c.axes))
	variables := floateval.Values(machine.Compile(c.g, c.values...))
	return func() []float64 {
		d.point(coordinates)
		for i := range variables.Inputs() {
			variables.Input(i)[0] = coordinates[i]
		}
		variables.Run(1)
		x := make([]float64, len(c.values))
		for i := range x {
			x[i] = variables.Value(i)[0]
		}
		return x
	}
}
