package figure

import (
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// A slice is both sides of a link along one variable, through a result's point.
// A height is NaN where a hypothesis fails, or float64 cannot give it.
type slice struct {
	variable    string
	at          float64
	left, right []point
	partial     bool // a hypothesis fails somewhere
	integer     bool
}

const (
	samples = 2 * floateval.Lanes
	// The budgets, in operations, keep a page of a hundred claims quick to build.
	pointBudget = 30_000
	claimBudget = 2_000_000
)

// sliceThrough chooses the most telling variable. There is none for a claim over vectors,
// or for a result whose source and point do not agree.
func sliceThrough(r wire.Result) (best slice, ok bool) {
	if len(r.Point) == 0 || r.Link == "" || slices.ContainsFunc(r.Point, func(a wire.Assignment) bool {
		return strings.HasPrefix(strings.TrimPrefix(a.Value.String(), "normalize("), "[")
	}) {
		return slice{}, false
	}
	claim, err := instance.LoadSaved(r.ID, r.Source)
	if err != nil {
		return slice{}, false
	}
	p, point, err := claim.At(r.Point.Texts())
	if err != nil || slices.Contains(point.Values, expr.None) {
		return slice{}, false
	}
	link := slices.IndexFunc(p.Steps, func(s problem.Step) bool { return s.Text == r.Link && len(s.Sides) == 2 })
	if link < 0 {
		return slice{}, false
	}
	err = expr.Guard(func() {
		s := newSlicer(p, link, point)
		for v := 0; v < len(p.Vars) && s.floats.Work < claimBudget; v++ {
			if candidate := s.along(v); candidate.interest() > best.interest() {
				best = candidate
			}
		}
	})
	return best, err == nil && best.interest() > 0
}

// interest prefers a real variable that moves both sides, and is 0 if there is nothing to see.
func (s slice) interest() float64 {
	moving, drawn := 0.0, s.drawn()
	for _, side := range [][]point{s.left, s.right} {
		first := slices.IndexFunc(side, func(p point) bool { return !math.IsNaN(p.y) })
		if slices.ContainsFunc(side, func(p point) bool { return !math.IsNaN(p.y) && p.y != side[first].y }) {
			moving++
		}
	}
	if moving == 0 || drawn < 2 {
		return 0
	}
	if !s.integer {
		moving += 2
	}
	return moving + min(float64(drawn)/samples, 0.5)
}

func (s slice) drawn() (n int) {
	for i := range s.left {
		if !math.IsNaN(s.left[i].y + s.right[i].y) {
			n++
		}
	}
	return n
}

type slicer struct {
	*problem.Problem
	centre []float64
	// floats gives the two sides, and then the conditions under which they are compared.
	floats  *floateval.Evaluator
	outputs int
}

func newSlicer(p *problem.Problem, link int, point problem.Point) slicer {
	roots := slices.Clone(p.Steps[link].Sides)
	for _, step := range p.Steps[:link] {
		if step.Kind != problem.Show {
			roots = append(roots, step.Cond)
		}
	}
	floats := floateval.Estimates(machine.Compile(p.Graph, roots...))
	floats.Limit = pointBudget
	return slicer{p, evaluate(point.Graph, nil, point.Values...), floats, len(roots)}
}

func evaluate(g *expr.Graph, inputs []float64, nodes ...expr.Node) []float64 {
	floats := floateval.Values(machine.Compile(g, nodes...))
	floats.Limit = pointBudget
	for i := range floats.Inputs() {
		floats.Input(i)[0] = inputs[i]
	}
	floats.Run(1)
	values := make([]float64, len(nodes))
	for k := range values {
		values[k] = floats.Value(k)[0]
	}
	return values
}

// along starts from the variable's domain, and closes in on the point until much of the window is admissible.
func (s slicer) along(v int) (result slice) {
	variable, x := s.Vars[v], s.centre[v]
	if variable.Values != nil || !(axis{}).shows(x) {
		return slice{}
	}
	ends := evaluate(s.Graph, s.centre, variable.Lo, variable.Hi)
	reach := ends[1] - ends[0]
	if math.IsInf(reach, 0) {
		reach = max(2*math.Abs(x), 3)
	}
	if variable.Integer {
		reach = min(max(reach, 20), samples/2-1)
	}
	for range 6 {
		window := span{max(ends[0], x-reach), min(ends[1], x+reach)}
		if !(window.size() > 0) {
			break
		}
		result = s.sample(v, grid(window, x, variable.Integer))
		if variable.Integer || result.drawn() >= samples/3 || s.floats.Work >= claimBudget {
			break
		}
		reach /= 4
	}
	return result
}

// grid spreads points over a window, one of which is the centre.
func grid(window span, centre float64, integer bool) (xs []float64) {
	step := window.size() / (samples - 2)
	if integer {
		step = 1
	}
	for i := 0.0; i < samples-1 && i*step <= window.size()+step/2; i++ {
		xs = append(xs, min(window.lo+i*step, window.hi))
	}
	xs = append(xs, centre)
	slices.Sort(xs)
	return slices.Compact(xs)
}

func (s slicer) sample(v int, xs []float64) slice {
	result := slice{variable: s.Vars[v].Name, at: s.centre[v], integer: s.Vars[v].Integer}
	for column := range slices.Chunk(xs, floateval.Lanes) {
		for i := range s.floats.Inputs() {
			for lane, x := range column {
				if i != v {
					x = s.centre[i]
				}
				s.floats.Input(i)[lane] = x
			}
		}
		s.floats.Run(len(column))
		for lane, x := range column {
			left, right := s.height(0, lane), s.height(1, lane)
			for k := 2; k < s.outputs; k++ {
				if s.floats.Value(k)[lane] != 1 {
					left, right = math.NaN(), math.NaN()
					result.partial = result.partial || x != xs[0] && x != xs[len(xs)-1]
				}
			}
			result.left, result.right = append(result.left, at(x, left)), append(result.right, at(x, right))
		}
	}
	return result
}

// height leaves out a value that is mostly rounding error, which would draw crossings that are not there.
func (s slicer) height(side, lane int) float64 {
	y := s.floats.Value(side)[lane]
	if !(axis{}).shows(y) || s.floats.Error(side)[lane] > math.Abs(y)/100 {
		return math.NaN()
	}
	return y
}
