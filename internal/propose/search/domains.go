package search

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

type coordinateBuilder struct {
	*coordinateMap
	p        *problem.Problem
	replace  map[expr.Node]expr.Node
	rewriter *expr.Rewriter
	// translated outlasts the rewriter, and asked keeps a condition from being listed twice. The entries of a long vector
	// share the ends of their domain, and would otherwise cost the square of their number.
	translated map[expr.Node]expr.Node
	asked      map[condition]bool

	ties    []pattern.Tie
	classes map[tiedClass]expr.Node
}

func newCoordinateBuilder(c *coordinateMap, p *problem.Problem, ties []pattern.Tie) *coordinateBuilder {
	return &coordinateBuilder{
		coordinateMap: c, p: p, replace: map[expr.Node]expr.Node{}, translated: map[expr.Node]expr.Node{},
		asked: map[condition]bool{}, ties: ties, classes: map[tiedClass]expr.Node{},
	}
}

func (b *coordinateBuilder) require(kind conditionKind, cond expr.Node) {
	if !b.asked[condition{kind, cond}] {
		b.asked[condition{kind, cond}] = true
		b.coordinateMap.require(kind, cond)
	}
}

// conclude takes the first of some steps, which is a Show, and says how many it took. The entries of a long equation
// between vectors are one conclusion. With ties no conclusion is split, so that they are the same at each size.
func (b *coordinateBuilder) conclude(steps []problem.Step) (taken int) {
	var conds []expr.Node
	for _, step := range steps {
		if step.Kind != problem.Show || step.Position != steps[0].Position {
			break
		}
		conds = append(conds, b.conclusion(step))
	}
	if b.ties != nil || len(conds) > mostParts {
		b.conditions = append(b.conditions, condition{conclusion, b.g.And(conds...)})
		return len(conds)
	}
	for _, cond := range conds {
		b.coordinateMap.require(conclusion, cond)
	}
	return len(conds)
}

// conclusion is the condition of a Show. Where the shape alone settles it, as for a[T] <= 8/T with a rational seq,
// it is put back as a comparison of the sides, whose margin shows a trend in the size.
func (b *coordinateBuilder) conclusion(step problem.Step) expr.Node {
	g, cond := b.g, b.translate(step.Cond)
	if len(g.Args(cond)) > 0 || len(step.Sides) != 2 || b.ties == nil && len(b.p.Vars) > 0 {
		return cond
	}
	lesser, greater := b.translate(step.Sides[0]), b.translate(step.Sides[1])
	if g.Op(lesser) != expr.OpRat || g.Op(greater) != expr.OpRat || !b.resolves(g.Min(lesser, greater), g.Max(lesser, greater), false) {
		return cond
	}
	if g.LessEq(lesser, greater) != cond {
		lesser, greater = greater, lesser
	}
	// A factor that is no fraction keeps the graph from settling it again.
	return g.LessEq(g.Mul(g.Pi(), lesser), g.Mul(g.Pi(), greater))
}

func (b *coordinateBuilder) assign(variable int, value expr.Node) {
	b.values[variable], b.rewriter = value, nil
	if leaf := b.p.Graph.FindVar(variable); leaf != expr.None {
		b.replace[leaf] = value
	}
}

func (b *coordinateBuilder) translate(n expr.Node) expr.Node {
	if op := b.p.Graph.Op(n); op == expr.OpRat || b.p.Graph.IsInf(n, 1) || b.p.Graph.IsInf(n, -1) {
		return b.g.Import(b.p.Graph, n)
	}
	if known, ok := b.translated[n]; ok {
		return known
	}
	if b.rewriter == nil {
		b.rewriter = expr.NewRewriter(b.p.Graph, b.g, b.replace)
	}
	b.translated[n] = b.rewriter.Rewrite(n)
	return b.translated[n]
}

func (b *coordinateBuilder) bind(step problem.Step) {
	first, vars := len(b.axes), step.Block.Vars
	var values []expr.Node
	switch step.Block.Kind {
	case problem.Simplex:
		values = b.simplex(vars)
	case problem.Ball:
		values = b.ball(vars, b.translate(step.Block.Radius))
	case problem.PSD, problem.PD:
		if b.isTied(vars[0]) {
			values = b.diagonalPlusConstant(vars, step.Block.Kind == problem.PD)
		} else {
			values = b.gram(len(vars), step.Block.Kind == problem.PD)
		}
	case problem.Free:
		for _, i := range vars {
			b.assign(i, b.free(i))
		}
		if len(vars) == 0 {
			b.require(hypothesis, b.translate(step.Cond))
		} else if hint := step.Block.Hint; hint != nil {
			b.require(hypothesis, b.translate(hint.Where))
			for _, value := range hint.Values {
				values = append(values, b.translate(value))
			}
			clear(b.translated) // the variables change their meaning
		}
	}
	for k, value := range values {
		b.assign(vars[k], value)
	}
	if first < len(b.axes) {
		block := make([]int, len(b.axes)-first)
		for k := range block {
			block[k] = first + k
		}
		if b.blocks = append(b.blocks, block); step.Block.Kind == problem.Simplex && !b.isTied(vars[0]) {
			b.simplices = append(b.simplices, block)
		}
	}
}

const (
	// farthestEnd leaves room for arithmetic before overflow.
	farthestEnd = 1e300
	// leastRelativeWidth leaves some millions of floats between two ends.
	leastRelativeWidth = 1e-9
)

// resolves reports whether float64 can tell apart the points between two ends.
func (c *coordinateMap) resolves(lo, hi expr.Node, integer bool) bool {
	g := c.g
	if !g.IsConstant(lo) || !g.IsConstant(hi) {
		return false
	}
	from, to := c.float(lo), c.float(hi)
	farthest := farthestEnd
	if integer {
		farthest = largestInteger / 2
	}
	if !(math.Abs(from) < farthest || g.IsInf(lo, -1)) || !(math.Abs(to) < farthest || g.IsInf(hi, 1)) {
		return false
	}
	if integer {
		return from <= to
	}
	return to-from > leastRelativeWidth*min(math.Abs(from), math.Abs(to), farthest)+1e-300
}

func (b *coordinateBuilder) scalar(v problem.Var) expr.Node {
	g := b.g
	if len(v.Values) > 0 {
		index := b.addAxis(g.Int(0), g.Int(int64(len(v.Values)-1)), expr.Ends{}, true)
		value := b.translate(v.Values[0])
		for i, listed := range v.Values[1:] {
			value = g.If(g.LessEq(index, g.Int(int64(i))), value, b.translate(listed))
		}
		return value
	}
	lo, hi := b.translate(v.Lo), b.translate(v.Hi)
	if b.resolves(lo, hi, v.Integer) {
		return b.addAxis(lo, hi, v.Ends, v.Integer)
	}
	// Otherwise the coordinate is a distance from one end, or a share of the way between them.
	distance := func(open bool, end expr.Node) expr.Node {
		d := b.addAxis(g.Int(0), g.Inf(), expr.Ends{LoOpen: open}, v.Integer)
		if g.IsConstant(end) && !v.Integer {
			return g.Mul(d, g.Abs(end))
		}
		return d
	}
	switch {
	case g.IsInf(hi, 1):
		b.require(hypothesis, g.Less(lo, hi))
		return g.Add(lo, distance(v.LoOpen, lo))
	case g.IsInf(lo, -1):
		b.require(hypothesis, g.Less(lo, hi))
		return g.Sub(hi, distance(v.HiOpen, hi))
	case v.Integer:
		b.require(hypothesis, g.LessEq(lo, hi))
		share := b.addAxis(g.Int(0), g.Int(1), expr.Ends{}, false)
		return g.Min(hi, g.Add(lo, g.Floor(g.Mul(share, g.Add(g.Sub(hi, lo), g.Int(1))))))
	case v.LoOpen || v.HiOpen:
		b.require(hypothesis, g.Less(lo, hi))
	default:
		b.require(hypothesis, g.LessEq(lo, hi))
	}
	share := b.addAxis(g.Int(0), g.Int(1), v.Ends, false)
	rest := g.Sub(g.Int(1), share)
	between := g.Add(g.Mul(rest, lo), g.Mul(share, hi))
	// An end that depends on other variables may be infinite for some of their values.
	between = g.If(g.Less(g.NegInf(), lo), between, g.Sub(hi, g.Div(rest, share)))
	return g.If(g.Less(hi, g.Inf()), between, g.Add(lo, g.Div(share, rest)))
}

// simplex normalises weights, which reaches exact zeros and tiny entries alike.
func (b *coordinateBuilder) simplex(vars []int) []expr.Node {
	g := b.g
	weights := b.shares(vars, g.Int(0), func(count int) int { return count })
	total := g.Total(weights...)
	b.require(guard, g.Less(g.Int(0), total))
	for i := range weights {
		weights[i] = g.Div(weights[i], total)
	}
	return weights
}

// ball uses v -> 2rv/(1 + |v|^2), which is rational, and takes |v| = 1 to the sphere.
func (b *coordinateBuilder) ball(vars []int, radius expr.Node) []expr.Node {
	g, squares := b.g, make([]expr.Node, len(vars))
	b.require(hypothesis, g.LessEq(g.Int(0), radius))
	v := b.shares(vars, g.Int(-1), func(count int) int { return int(math.Sqrt(float64(count))) })
	for i := range v {
		squares[i] = g.Square(v[i])
	}
	scale := g.Div(g.Mul(g.Int(2), radius), g.Add(g.Int(1), g.Total(squares...)))
	for i := range v {
		v[i] = g.Mul(scale, v[i])
	}
	return v
}

// gram is the lower triangle of L D L', for a unit triangular L. Zeros in D make it
// singular, and tiny entries ill-conditioned.
func (c *coordinateMap) gram(entries int, definite bool) (triangle []expr.Node) {
	g := c.g
	var factor [][]expr.Node
	var pivots []expr.Node
	for i := 0; len(triangle) < entries; i++ {
		row := make([]expr.Node, i+1)
		for j := range i {
			row[j] = c.addAxis(g.NegInf(), g.Inf(), expr.Ends{}, false)
		}
		row[i] = g.Int(1)
		factor, pivots = append(factor, row), append(pivots, c.addAxis(g.Int(0), g.Inf(), expr.Ends{LoOpen: definite}, false))
		for j := range i + 1 {
			terms := make([]expr.Node, j+1)
			for k := range terms {
				terms[k] = g.Mul(g.Mul(row[k], factor[j][k]), pivots[k])
			}
			triangle = append(triangle, g.Total(terms...))
		}
	}
	return triangle
}
