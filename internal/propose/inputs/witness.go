package inputs

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// witnessAttempts finds values for the names that a witness leaves out, if one draw in a hundred fits.
const witnessAttempts = 1000

// witness is the input that a witness line stands for: its nearest floats, or those beside them if only these
// meet the hypotheses. What the line leaves out is drawn.
func (f *Formula) witness(ctx context.Context, texts map[string]string, format Format, rng *rand.Rand) (Input, error) {
	p, point, err := f.Claim.At(texts)
	if err != nil {
		return Input{}, f.placed(err)
	}
	src := newSource(newSpace(p, format), rng)
	nearest, beyond := make([]float64, len(p.Vars)), make([]float64, len(p.Vars))
	for i, n := range point.Values {
		if n != expr.None {
			nearest[i], beyond[i] = format.around(point.Graph, n)
		}
	}
	for attempt := range 2 * witnessAttempts {
		x := slices.Clone(src.random())
		for i, n := range point.Values {
			if n == expr.None {
				continue
			}
			if x[i] = nearest[i]; attempt >= witnessAttempts && rng.IntN(2) == 0 {
				x[i] = beyond[i]
			}
		}
		src.onSimplices(x)
		if hash := fingerprint(x); !src.seen[hash] {
			src.seen[hash] = true
			if in, ok := src.admit(ctx, x); ok {
				return in, nil
			}
		}
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		parts = append(parts, name+" = "+texts[name])
	}
	return Input{}, fmt.Errorf("%s: no %v input at the witness %s lies in the domains and meets the hypotheses\n    hint: change the witness, or widen the domain",
		f.over.Name, format, strings.Join(parts, ", "))
}

// around gives the float nearest to a constant, and the next one on the constant's other side. They are equal if it is a float.
func (f Format) around(g *expr.Graph, constant expr.Node) (nearest, beyond float64) {
	nearest = f.Round(NearestFloat(g, constant))
	if !(math.Abs(nearest) < math.Inf(1)) {
		return nearest, nearest
	}
	isBelow := func(x, y expr.Node) bool {
		p := problem.Problem{Graph: g, Steps: []problem.Step{Show(g.Less(x, y))}}
		return certify.Brief.Judge(context.Background(), &p, problem.Point{Graph: g}).Status == certify.Holds
	}
	switch exact := Exact(g, nearest); {
	case isBelow(exact, constant):
		return nearest, f.At(f.Rank(nearest) + 1)
	case isBelow(constant, exact):
		return nearest, f.At(f.Rank(nearest) - 1)
	}
	return nearest, nearest
}

// NearestFloat is the float64 nearest to a constant, unless that holds cancellation beyond some sixty digits.
func NearestFloat(g *expr.Graph, constant expr.Node) float64 {
	if r, ok := g.RatValue(constant); ok {
		x, _ := r.Float64()
		return x
	}
	program := machine.Compile(g, constant)
	if !g.HasFold(constant) {
		enclosures := program.Big(levelPrecision)
		if enclosures.Run(nil); enclosures.Value(0).IsBounded() {
			x, _ := enclosures.Value(0).Mid().Float64()
			return x
		}
	}
	return floateval.Values(program).Value(0)[0]
}

// onSimplices mends what rounding did to the simplices of x. One that is further off stays so, and is refused.
func (s *Space) onSimplices(x []float64) {
	unit := s.format.SimplexUnit()
	for _, block := range s.blocks {
		if p := pick(x, block.Vars); block.Kind == problem.Simplex && slices.Min(p) >= 0 && math.Abs(sum(p)-1) <= 2*unit*float64(len(p)) {
			place(x, block.Vars, ToSimplex(p, unit))
		}
	}
}
