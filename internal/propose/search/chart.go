package search

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// chart covers a problem's domain with a box of coordinates, so that every draw,
// step and shrink stays on a simplex, in a ball or among the semidefinite matrices.
// Coordinate i is g.Var(i).
type chart struct {
	g    *expr.Graph
	axes []axis
	// blocks group the coordinates of each vector, and simplices those that are weights.
	blocks, simplices [][]int
	// values are the problem's variables, and conditions its steps, in coordinates.
	values     []expr.Node
	conditions []condition
	// parameter stands for a const left open. It is the input after the last coordinate.
	parameter expr.Node
}

// axis is the range of one coordinate. lo and hi are floats inside it, or the nearest
// floats to its closed ends, for which they stand.
type axis struct {
	lo, hi         float64
	loEnd, hiEnd   expr.Node // None at an infinite end
	loOpen, hiOpen bool
	// from and to are the ends themselves, which may be infinite.
	from, to float64
	integer  bool
}

type conditionKind int

const (
	// A guard keeps the search inside the domain. A point where it is undefined is no fault of the claim's.
	guard conditionKind = iota
	hypothesis
	conclusion
)

type condition struct {
	kind conditionKind
	node expr.Node
}

// largestInteger keeps whole coordinates exact, with room for arithmetic.
const largestInteger = 1 << 50

// newChart only reads the problem. Variables that no Bind brings in are its open const.
func newChart(p *problem.Problem) *chart {
	c := &chart{g: expr.New(), values: make([]expr.Node, len(p.Vars)), parameter: expr.None}
	b := chartBuilder{chart: c, p: p, replace: map[expr.Node]expr.Node{}}
	bound := 0
	for _, step := range p.Steps {
		bound += len(step.Block.Vars)
	}
	if bound < len(p.Vars) {
		c.parameter = c.g.Fresh()
		b.assign(len(p.Vars)-1, c.parameter)
	}
	for _, step := range p.Steps {
		switch step.Kind {
		case problem.Bind:
			b.bind(step)
		case problem.Assume:
			c.require(hypothesis, b.translate(step.Cond))
		case problem.Show:
			c.require(conclusion, b.translate(step.Cond))
		}
	}
	if c.parameter != expr.None {
		last := c.g.Var(len(c.axes))
		c.substitute(c.parameter, last)
		c.parameter = last
	}
	return c
}

func (c *chart) require(kind conditionKind, cond expr.Node) {
	const mostParts = 32
	parts := c.g.Conjuncts(cond)
	if len(parts) > mostParts || len(parts) == 0 && kind == conclusion {
		parts = []expr.Node{cond}
	}
	for _, part := range parts {
		c.conditions = append(c.conditions, condition{kind, part})
	}
}

func (c *chart) substitute(leaf, value expr.Node) {
	r := expr.NewRewriter(c.g, c.g, map[expr.Node]expr.Node{leaf: value})
	for i := range c.values {
		c.values[i] = r.Rewrite(c.values[i])
	}
	for i := range c.conditions {
		c.conditions[i].node = r.Rewrite(c.conditions[i].node)
	}
}

// variant is a copy that can be changed. It shares the graph.
func (c *chart) variant() *chart {
	v := *c
	v.axes, v.values, v.conditions = slices.Clone(c.axes), slices.Clone(c.values), slices.Clone(c.conditions)
	return &v
}

// point is the problem's point at exact coordinates, which may include the parameter.
func (c *chart) point(coordinates []expr.Node) problem.Point {
	point := problem.Point{Graph: expr.New(), Values: make([]expr.Node, len(c.values))}
	imports, replace := expr.NewRewriter(c.g, point.Graph, nil), map[expr.Node]expr.Node{}
	for i, x := range coordinates {
		replace[c.g.Var(i)] = imports.Rewrite(x)
	}
	r := expr.NewRewriter(c.g, point.Graph, replace)
	for i, v := range c.values {
		point.Values[i] = r.Rewrite(v)
	}
	return point
}

type chartBuilder struct {
	*chart
	p        *problem.Problem
	replace  map[expr.Node]expr.Node
	rewriter *expr.Rewriter
}

func (b *chartBuilder) assign(variable int, value expr.Node) {
	b.values[variable], b.rewriter = value, nil
	if leaf := b.p.Graph.FindVar(variable); leaf != expr.None {
		b.replace[leaf] = value
	}
}

func (b *chartBuilder) translate(n expr.Node) expr.Node {
	if op := b.p.Graph.Op(n); op == expr.OpRat || b.p.Graph.IsInf(n, 1) || b.p.Graph.IsInf(n, -1) {
		return b.g.Import(b.p.Graph, n)
	}
	if b.rewriter == nil {
		b.rewriter = expr.NewRewriter(b.p.Graph, b.g, b.replace)
	}
	return b.rewriter.Rewrite(n)
}

func (b *chartBuilder) bind(step problem.Step) {
	first, vars := len(b.axes), step.Block.Vars
	var values []expr.Node
	switch step.Block.Kind {
	case problem.Simplex:
		values = b.simplex(len(vars))
	case problem.Ball:
		values = b.ball(len(vars), b.translate(step.Block.Radius))
	case problem.PSD, problem.PD:
		values = b.gram(len(vars), step.Block.Kind == problem.PD)
	case problem.Free:
		for _, i := range vars {
			b.assign(i, b.scalar(b.p.Vars[i]))
		}
		if len(vars) == 0 {
			b.require(hypothesis, b.translate(step.Cond))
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
		if b.blocks = append(b.blocks, block); step.Block.Kind == problem.Simplex {
			b.simplices = append(b.simplices, block)
		}
	}
}

func (c *chart) addAxis(lo, hi expr.Node, ends expr.Ends, integer bool) expr.Node {
	a := axis{from: c.float(lo), to: c.float(hi), loEnd: lo, hiEnd: hi, loOpen: ends.LoOpen, hiOpen: ends.HiOpen, integer: integer}
	a.lo, a.hi = a.from, a.to
	farthest := math.MaxFloat64
	if integer {
		farthest = largestInteger
	}
	if math.IsInf(a.from, 0) {
		a.lo, a.loEnd = -farthest, expr.None
	} else if a.loOpen {
		a.lo = math.Nextafter(a.from, a.to)
	}
	if math.IsInf(a.to, 0) {
		a.hi, a.hiEnd = farthest, expr.None
	} else if a.hiOpen {
		a.hi = math.Nextafter(a.to, a.from)
	}
	c.axes = append(c.axes, a)
	return c.g.Var(len(c.axes) - 1)
}

func (c *chart) float(constant expr.Node) float64 {
	if r, ok := c.g.RatValue(constant); ok {
		f, _ := r.Float64()
		return f
	}
	return floateval.Values(machine.Compile(c.g, constant)).Value(0)[0]
}

// resolves reports whether float64 can tell apart the points between two ends.
func (c *chart) resolves(lo, hi expr.Node, integer bool) bool {
	g := c.g
	if !g.IsConstant(lo) || !g.IsConstant(hi) {
		return false
	}
	from, to := c.float(lo), c.float(hi)
	farthest := 1e300
	if integer {
		farthest = largestInteger / 2
	}
	if !(math.Abs(from) < farthest || g.IsInf(lo, -1)) || !(math.Abs(to) < farthest || g.IsInf(hi, 1)) {
		return false
	}
	if integer {
		return from <= to
	}
	return to-from > 1e-9*min(math.Abs(from), math.Abs(to), farthest)+1e-300
}

func (b *chartBuilder) scalar(v problem.Var) expr.Node {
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
func (c *chart) simplex(size int) []expr.Node {
	g, weights := c.g, make([]expr.Node, size)
	for i := range weights {
		weights[i] = c.addAxis(g.Int(0), g.Int(1), expr.Ends{}, false)
	}
	total := g.Total(weights...)
	c.require(guard, g.Less(g.Int(0), total))
	for i := range weights {
		weights[i] = g.Div(weights[i], total)
	}
	return weights
}

// ball uses v -> 2rv/(1 + |v|^2), which is rational, and takes |v| = 1 to the sphere.
func (c *chart) ball(size int, radius expr.Node) []expr.Node {
	g, v, squares := c.g, make([]expr.Node, size), make([]expr.Node, size)
	c.require(hypothesis, g.LessEq(g.Int(0), radius))
	for i := range v {
		v[i] = c.addAxis(g.Int(-1), g.Int(1), expr.Ends{}, false)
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
func (c *chart) gram(entries int, definite bool) (triangle []expr.Node) {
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
