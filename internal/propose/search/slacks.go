package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// slacks measures, and differentiates by differences, the numbers that are all positive at a counterexample:
// the gaps of the hypotheses above a conclusion, and then those of that conclusion's denial.
type slacks struct {
	floats *floateval.Evaluator
	gaps   []*floateval.Column
	// sizes has the size of the two sides, for each gap of the denial.
	sizes []*floateval.Column
	// hypotheses is the number of gaps before those of the denial.
	hypotheses int
	// margin is the share of its size that is added to each gap of the denial.
	margin float64
	// free lists the coordinates that move, and curved says of each whether its slopes were ever seen to change.
	free   []int
	curved []bool

	// The last point that was differentiated: its inputs, the steps, the slacks there and a step on, and slopes[row][k].
	inputs, steps, values []float64
	ahead, slopes         [][]float64
	work                  int64
}

// newSlacks is nil unless there are inequalities to work with.
func (sr *searcher) newSlacks(conclusionAt int) *slacks {
	c, g, s := sr.coords, sr.coords.g, &slacks{}
	var roots, sizes []expr.Node
	gapOf := func(cond expr.Node) expr.Node { return g.Sub(g.Arg(cond, 1), g.Arg(cond, 0)) }
	for _, cond := range c.conditions[:conclusionAt] {
		if cond.kind != conclusion && isInequality(g, cond.node) {
			roots = append(roots, gapOf(cond.node))
		}
	}
	roots = c.withoutIdentities(roots, sr.rng)
	if s.hypotheses = len(roots); s.hypotheses == 0 {
		return nil
	}
	for _, part := range comparisons(g, g.Not(c.conditions[conclusionAt].node)) {
		gap, size := gaps{g, map[expr.Node]expr.Node{}}.measure(part)
		if isInequality(g, part) && !g.IsInt(g.Arg(part, 0), 0) && !g.IsInt(g.Arg(part, 1), 0) {
			size = g.Add(g.Abs(g.Arg(part, 0)), g.Abs(g.Arg(part, 1)))
		}
		roots, sizes = append(roots, gap), append(sizes, size)
	}
	s.free = slices.DeleteFunc(g.Vars(roots...), func(i int) bool { return !c.isFree(i) })
	if len(s.free) == 0 || len(s.free) > mostBarrierAxes || len(sizes) == 0 {
		return nil
	}
	s.floats = floateval.Values(machine.Compile(g, slices.Concat(roots, sizes)...))
	s.floats.Done = sr.ctx.Done()
	for k := range roots {
		s.gaps, s.slopes = append(s.gaps, s.floats.Value(k)), append(s.slopes, make([]float64, len(s.free)))
	}
	for k := range sizes {
		s.sizes = append(s.sizes, s.floats.Value(len(roots)+k))
	}
	for range s.free {
		s.ahead = append(s.ahead, make([]float64, len(roots)))
	}
	s.curved, s.steps, s.values = make([]bool, len(s.free)), make([]float64, len(s.free)), make([]float64, len(roots))
	s.inputs = make([]float64, max(s.floats.Inputs(), len(c.axes)))
	for i := len(c.axes); i < len(s.inputs); i++ {
		s.inputs[i] = sr.input(nil, i)
	}
	return s
}

// withoutIdentities drops the gaps that are 0, up to rounding, at each of some random points. No point has room in those.
func (c *coordinateMap) withoutIdentities(roots []expr.Node, rng *rand.Rand) (kept []expr.Node) {
	const points = 8
	floats, d := floateval.Estimates(machine.Compile(c.g, roots...)), newValueDrawer(rng)
	for lane := range points {
		for i := range floats.Inputs() {
			if floats.Input(i)[lane] = rng.Float64(); i < len(c.axes) {
				floats.Input(i)[lane] = d.value(&c.axes[i], ordinary)
			}
		}
	}
	floats.Run(points)
	for k, root := range roots {
		for lane := range points {
			if noise := floateval.Doubt * floats.Error(k)[lane]; !(math.Abs(floats.Value(k)[lane]) <= noise) || math.IsInf(noise, 0) {
				kept = append(kept, root)
				break
			}
		}
	}
	return kept
}

func (sr *searcher) ordinaryPoint() []float64 {
	x := make([]float64, len(sr.coords.axes))
	for i := range x {
		x[i] = sr.drawer.value(&sr.coords.axes[i], ordinary)
	}
	return x
}

func (s *slacks) spent() int64 { return s.work + s.floats.Work }

// at is a slack in a lane of the last run.
func (s *slacks) at(row, lane int) float64 {
	if row < s.hypotheses || s.margin == 0 {
		return s.gaps[row][lane]
	}
	return s.gaps[row][lane] + s.margin*s.sizes[row-s.hypotheses][lane]
}

// around runs count points, each of which move takes from the inputs, and has read look at each in turn.
func (s *slacks) around(count int, move, read func(point, lane int)) {
	for first := 0; first < count; first += floateval.Lanes {
		n := min(count-first, floateval.Lanes)
		for i := range s.floats.Inputs() {
			for column, lane := s.floats.Input(i), 0; lane < n; lane++ {
				column[lane] = s.inputs[i]
			}
		}
		for lane := range n {
			move(first+lane, lane)
		}
		s.floats.Run(n)
		for lane := range n {
			read(first+lane, lane)
		}
		s.work += int64(n * (len(s.inputs) + 2*len(s.gaps)))
	}
}

func (s *slacks) shift(k, lane int, by float64) { s.floats.Input(s.free[k])[lane] += by }

// measure finds the slacks at the inputs, and reports whether they are all finite.
func (s *slacks) measure() (finite bool) {
	finite = true
	s.around(1, func(int, int) {}, func(int, int) {
		for row := range s.values {
			s.values[row] = s.at(row, 0)
			finite = finite && !math.IsNaN(s.values[row]) && !math.IsInf(s.values[row], 0)
		}
	})
	return finite
}

// slopeNoise is the relative change in a slope that rounding may explain.
const slopeNoise = 1e-6

// differentiate finds the slopes by central differences, which are exact for a quadratic.
func (s *slacks) differentiate() {
	s.around(2*len(s.free), func(point, lane int) {
		s.shift(point/2, lane, float64(1-2*(point%2))*s.steps[point/2])
	}, func(point, lane int) {
		k := point / 2
		for row, slopes := range s.slopes {
			if point%2 == 0 {
				s.ahead[k][row] = s.at(row, lane)
				continue
			}
			slope := (s.ahead[k][row] - s.at(row, lane)) / (2 * s.steps[k])
			s.curved[k] = s.curved[k] || slopes[k] != 0 && math.Abs(slope-slopes[k]) > slopeNoise*math.Abs(slope)
			slopes[k] = slope
		}
	})
}

// mostPairs, those of a hundred coordinates, keeps their second differences to some milliseconds.
const mostPairs = 5050

// curvature calls read with the second derivatives of the slacks, for k <= l, unless there are too many. It follows differentiate.
func (s *slacks) curvature(read func(k, l int, seconds []float64)) {
	var pairs [][2]int
	for k := range s.free {
		for l := k; l < len(s.free) && s.curved[k]; l++ {
			if s.curved[l] {
				pairs = append(pairs, [2]int{k, l})
			}
		}
	}
	if len(pairs) > mostPairs {
		return
	}
	seconds := make([]float64, len(s.gaps))
	s.around(len(pairs), func(point, lane int) {
		for _, k := range pairs[point] {
			s.shift(k, lane, s.steps[k])
		}
	}, func(point, lane int) {
		k, l := pairs[point][0], pairs[point][1]
		scale := 1 / (s.steps[k] * s.steps[l])
		for row := range seconds {
			seconds[row] = scale * ((s.at(row, lane) - s.ahead[k][row]) - (s.ahead[l][row] - s.values[row]))
		}
		read(k, l, seconds)
	})
}
