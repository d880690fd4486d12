package inputs

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Space is the inputs of a formula at one shape. An input has a float for each variable of the problem.
type Space struct {
	Problem *problem.Problem
	// Values are the entries of the formula's value, row by row. Dims is empty, [length] or [rows, columns].
	Values []expr.Node
	Dims   []int

	format Format
	blocks []problem.Block
	// guards are the domains and hypotheses, and then a conclusion that is always true.
	guards []problem.Step
	// limits evaluates the ends and the listed values, which may use earlier variables.
	limits *floateval.Evaluator
	output map[expr.Node]int
}

func newSpace(p *problem.Problem, format Format) *Space {
	s := &Space{Problem: p, format: format, output: map[expr.Node]int{}}
	for _, step := range p.Steps {
		if len(step.Block.Vars) > 0 {
			s.blocks = append(s.blocks, step.Block)
		}
		switch {
		case step.Kind == problem.Show && len(step.Sides) == 0:
			s.Dims = []int{0}
		case step.Kind == problem.Show:
			s.Values, s.Dims = append(s.Values, step.Sides[0]), entryOf(step)
		case !s.isListed(step.Block):
			// A listed 0.1 stands for the float nearest to it, so its own step is left out.
			s.guards = append(s.guards, step)
		}
	}
	s.guards = append(s.guards, Show(p.Graph.Bool(true)))
	var roots []expr.Node
	for _, v := range p.Vars {
		limits := v.Values
		if len(limits) == 0 {
			limits = []expr.Node{v.Lo, v.Hi}
		}
		for _, n := range limits {
			if _, known := s.output[n]; !known {
				s.output[n], roots = len(roots), append(roots, n)
			}
		}
	}
	s.limits = floateval.Values(machine.Compile(p.Graph, roots...))
	return s
}

// entryOf is the subscript of the entry that a step compares, if it compares vectors or matrices.
func entryOf(step problem.Step) []int {
	var row, column int
	subscript := step.Text[max(strings.LastIndex(step.Text, "["), 0):]
	if !strings.HasSuffix(step.Text, "at entry "+subscript) {
		return nil
	}
	read, _ := fmt.Sscanf(subscript, "[%d, %d]", &row, &column)
	return []int{row, column}[:read]
}

// Show is the step that concludes a condition.
func Show(cond expr.Node) problem.Step { return problem.Step{Kind: problem.Show, Cond: cond} }

// Exact is the rational that a finite float equals.
func Exact(g *expr.Graph, x float64) expr.Node { return g.Rat(new(big.Rat).SetFloat64(x)) }

// effort can tell apart any two float64 values, and leaves a costly formula undecided.
var effort = certify.Effort{Precision: 4096, Work: certify.Full.Work / 16}

// Judge decides some steps at exactly the given values. Those past the problem's variables are the caller's own.
func (s *Space) Judge(ctx context.Context, values []float64, steps ...problem.Step) certify.Judgement {
	p := *s.Problem
	p.Steps = steps
	point := problem.Point{Graph: expr.New()}
	for _, x := range values {
		point.Values = append(point.Values, Exact(point.Graph, x))
	}
	return effort.Judge(ctx, &p, point)
}

// Culprit says what is undefined, and why, for a judgement with that status.
func Culprit(j certify.Judgement) string {
	where, cause := j.Culprit()
	return fmt.Sprintf("%s is undefined: %s", where.Text, cause)
}

// Input is a point that is not known to lie outside the domains and hypotheses.
type Input struct {
	*Space
	X []float64
	// Status is Holds if it lies inside them. Otherwise it is Undecided, or Undefined with a Cause.
	Status certify.Status
	Cause  string
}

// String writes the input as "x = 0.5, p = [1, 0]".
func (in Input) String() string { return Describe(in.Problem.Bindings, in.X) }

// Describe writes the values of some names as "x = 0.5, p = [1, 0]".
func Describe(bindings []problem.Binding, x []float64) string {
	parts, texts := make([]string, len(bindings)), Decimals(x)
	for i, b := range bindings {
		parts[i] = b.Name + " = " + b.Value.Write(texts)
	}
	return strings.Join(parts, ", ")
}

// Decimals gives the Decimal of each number.
func Decimals(x []float64) []string {
	texts := make([]string, len(x))
	for i := range x {
		texts[i] = Decimal(x[i])
	}
	return texts
}

// admit reports false if x lies outside the domains and hypotheses.
func (s *Space) admit(ctx context.Context, x []float64) (Input, bool) {
	for i, v := range s.Problem.Vars {
		if !(math.Abs(x[i]) < math.Inf(1)) || len(v.Values) > 0 && x[i] != s.nearestListed(i, x) {
			return Input{}, false
		}
	}
	j := s.Judge(ctx, x, s.guards...)
	in := Input{Space: s, X: x, Status: j.Status}
	if j.Status == certify.Undefined {
		in.Cause = Culprit(j)
	}
	return in, j.Status != certify.Inadmissible
}

// isListed reports whether a block's values come from a listed set.
func (s *Space) isListed(block problem.Block) bool {
	return slices.ContainsFunc(block.Vars, func(i int) bool { return len(s.Problem.Vars[i].Values) > 0 })
}

// limitsAt gives the nearest floats to some ends or listed values.
func (s *Space) limitsAt(x []float64, nodes ...expr.Node) []float64 {
	if slices.ContainsFunc(nodes, func(n expr.Node) bool { return !s.Problem.Graph.IsConstant(n) }) {
		for i := range s.limits.Inputs() {
			s.limits.Input(i)[0] = x[i]
		}
		s.limits.Run(1)
	}
	values := make([]float64, len(nodes))
	for k, n := range nodes {
		values[k] = s.format.Round(s.limits.Value(s.output[n])[0])
	}
	return values
}

func (s *Space) nearestListed(i int, x []float64) float64 {
	nearest := math.NaN()
	for _, listed := range s.limitsAt(x, s.Problem.Vars[i].Values...) {
		if math.IsNaN(nearest) || math.Abs(listed-x[i]) < math.Abs(nearest-x[i]) {
			nearest = listed
		}
	}
	return nearest
}

// integerReach is how far an unbounded integer goes from 0 or from its end. It is short, since code may well loop up to one.
const integerReach = 1 << 20

// span is the least and the greatest value to give a variable that is not listed.
func (s *Space) span(i int, x []float64) (lo, hi float64) {
	v := s.Problem.Vars[i]
	ends := s.limitsAt(x, v.Lo, v.Hi)
	lo, hi = ends[0], ends[1]
	if !v.Integer {
		return max(lo, -s.format.largest()), min(hi, s.format.largest())
	}
	if math.IsInf(lo, -1) {
		lo = min(ends[1], 0) - integerReach
	}
	if math.IsInf(hi, 1) {
		hi = max(ends[0], 0) + integerReach
	}
	return lo, hi
}

// isWithinReach reports whether each integer of x lies in its span.
func (s *Space) isWithinReach(x []float64) bool {
	for i, v := range s.Problem.Vars {
		if v.Integer && len(v.Values) == 0 {
			if lo, hi := s.span(i, x); x[i] < lo || x[i] > hi {
				return false
			}
		}
	}
	return true
}

// rounded moves a point to floats of the format, with each simplex on multiples of unit and each listed value on its list.
func (s *Space) rounded(x []float64, unit float64) []float64 {
	y := slices.Clone(x)
	for _, block := range s.blocks {
		if block.Kind == problem.Simplex {
			place(y, block.Vars, ToSimplex(pick(y, block.Vars), unit))
		}
		for _, i := range block.Vars {
			if y[i] = s.format.Round(y[i]); len(s.Problem.Vars[i].Values) > 0 {
				y[i] = s.nearestListed(i, y)
			}
		}
	}
	return y
}

func pick(x []float64, at []int) []float64 {
	values := make([]float64, len(at))
	for k, i := range at {
		values[k] = x[i]
	}
	return values
}

func place(x []float64, at []int, values []float64) {
	for k, i := range at {
		x[i] = values[k]
	}
}
