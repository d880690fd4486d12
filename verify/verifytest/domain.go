package verifytest

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// domain draws float64 points for the variables of a problem. They are only proposals:
// rounding can put one outside, and the hypotheses are not looked at.
type domain struct {
	problem *problem.Problem
	blocks  []problem.Block
	// limits evaluates the ends, radii and listed values, which may use earlier variables.
	limits *floateval.Evaluator
	output map[expr.Node]int
}

func newDomain(p *problem.Problem) *domain {
	d := &domain{problem: p, output: map[expr.Node]int{}}
	var roots []expr.Node
	need := func(nodes ...expr.Node) {
		for _, n := range nodes {
			if _, known := d.output[n]; !known && n != expr.None {
				d.output[n], roots = len(roots), append(roots, n)
			}
		}
	}
	for _, step := range p.Steps {
		if step.Kind == problem.Bind && len(step.Block.Vars) > 0 {
			d.blocks = append(d.blocks, step.Block)
			need(step.Block.Radius)
		}
	}
	for _, v := range p.Vars {
		if need(v.Values...); len(v.Values) == 0 {
			need(v.Lo, v.Hi)
		}
	}
	d.limits = floateval.Values(machine.Compile(p.Graph, roots...))
	return d
}

func (d *domain) limit(n expr.Node, x []float64) float64 {
	if d.problem.Graph.Op(n) == expr.OpRat {
		return nearestFloat(d.problem.Graph, n)
	}
	for i := range d.limits.Inputs() {
		d.limits.Input(i)[0] = x[i]
	}
	d.limits.Run(1)
	return d.limits.Value(d.output[n])[0]
}

func (d *domain) draw(src source) []float64 {
	x := make([]float64, len(d.problem.Vars))
	for k, block := range d.blocks {
		values := d.drawBlock(src, block, x)
		// Cancellation shows where two arguments are equal, or nearly so.
		if k > 0 && src.IntN(4) == 3 {
			if earlier := d.blocks[src.IntN(k)]; d.alike(block, earlier) {
				values = approach(src, block.Kind, pick(x, earlier.Vars), values)
			}
		}
		place(x, block.Vars, values)
	}
	return x
}

func (d *domain) drawBlock(src source, block problem.Block, x []float64) []float64 {
	switch n := len(block.Vars); block.Kind {
	case problem.Simplex:
		return drawSimplex(src, n)
	case problem.Ball:
		return drawBall(src, n, d.limit(block.Radius, x))
	case problem.PSD, problem.PD:
		return drawGram(src, n, block.Kind == problem.PD)
	}
	return drawVector(src, len(block.Vars), func(k int, f flavour) float64 {
		v := d.problem.Vars[block.Vars[k]]
		if len(v.Values) > 0 {
			return d.limit(v.Values[src.IntN(len(v.Values))], x)
		}
		s := span{lo: d.limit(v.Lo, x), hi: d.limit(v.Hi, x), loOpen: v.LoOpen, hiOpen: v.HiOpen, integer: v.Integer}
		if !(s.lo <= s.hi) {
			return math.NaN()
		}
		return s.draw(src, f, everyFloat)
	})
}

// isListed reports whether a block's values come from a listed set.
func (d *domain) isListed(block problem.Block) bool {
	return slices.ContainsFunc(block.Vars, func(i int) bool { return len(d.problem.Vars[i].Values) > 0 })
}

func (d *domain) alike(a, b problem.Block) bool {
	return a.Kind == b.Kind && len(a.Vars) == len(b.Vars) && !d.isListed(a) && !d.problem.Vars[a.Vars[0]].Integer
}

// approach is target, or a point on the way from it to other.
func approach(src source, kind problem.BlockKind, target, other []float64) []float64 {
	share := float64(min(src.IntN(4), 1)) * math.Ldexp(1, -1-src.IntN(50))
	for i := range target {
		target[i] += share*other[i] - share*target[i]
	}
	if kind == problem.Simplex {
		return toSimplex(target, simplexUnit)
	}
	return target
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
