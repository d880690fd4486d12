package search

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// coordinateMap covers a problem's domain with a box of coordinates, so that every draw,
// step and shrink stays on a simplex, in a ball or among the semidefinite matrices.
// Coordinate i is g.Var(i).
type coordinateMap struct {
	g    *expr.Graph
	axes []axis
	// blocks group the coordinates of each vector, and simplices those that are weights.
	blocks, simplices [][]int
	// values are the problem's variables, and conditions its steps, in coordinates.
	values     []expr.Node
	conditions []condition
	// parameter stands for a const left open. It is the input after the last coordinate.
	parameter expr.Node
	// hasObjects says that some coordinates are the parameters of a function or a set.
	hasObjects bool
	// isTied says that variables may share a coordinate.
	isTied bool
	roots  []root
	// chained is set if the coordinates are the shares of a chain. The values are then the coordinates of that map.
	chained *coordinateMap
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

// newCoordinateMap only reads the problem. Variables that no Bind brings in are its open const.
func newCoordinateMap(p *problem.Problem) *coordinateMap { return newTiedMap(p, nil) }

// newTiedMap gives one coordinate to each class of tied variables. ties is nil, or has one for each variable.
func newTiedMap(p *problem.Problem, ties []pattern.Tie) *coordinateMap {
	p = searchable(p)
	c := &coordinateMap{g: expr.New(), values: make([]expr.Node, len(p.Vars)), parameter: expr.None, hasObjects: p.Rereads, isTied: ties != nil}
	b := newCoordinateBuilder(c, p, ties)
	bound := 0
	for _, step := range p.Steps {
		bound += len(step.Block.Vars)
	}
	if bound < len(p.Vars) {
		c.parameter = c.g.Fresh()
		b.assign(len(p.Vars)-1, c.parameter)
	}
	for i := 0; i < len(p.Steps); i++ {
		switch step := p.Steps[i]; step.Kind {
		case problem.Bind:
			b.bind(step)
		case problem.Assume:
			c.require(hypothesis, b.translate(step.Cond))
		case problem.Show:
			i += b.conclude(p.Steps[i:]) - 1
		}
	}
	if c.parameter != expr.None {
		last := c.g.Var(len(c.axes))
		c.substitute(c.parameter, last)
		c.parameter = last
	}
	return c
}

// mostParts is the most that a condition is split into. Each part is a target of its own, and they share the budget.
const mostParts = 32

func (c *coordinateMap) require(kind conditionKind, cond expr.Node) {
	parts := c.g.Conjuncts(cond)
	if len(parts) > mostParts || len(parts) == 0 && kind == conclusion {
		parts = []expr.Node{cond}
	}
	for _, part := range parts {
		c.conditions = append(c.conditions, condition{kind, part})
	}
}

func (c *coordinateMap) substitute(leaf, value expr.Node) {
	r := expr.NewRewriter(c.g, c.g, map[expr.Node]expr.Node{leaf: value})
	for i := range c.values {
		c.values[i] = r.Rewrite(c.values[i])
	}
	for i := range c.conditions {
		c.conditions[i].node = r.Rewrite(c.conditions[i].node)
	}
}

// variant is a copy that can be changed. It shares the graph.
func (c *coordinateMap) variant() *coordinateMap {
	v := *c
	v.axes, v.values, v.conditions = slices.Clone(c.axes), slices.Clone(c.values), slices.Clone(c.conditions)
	return &v
}

// point is the problem's point at exact coordinates, which may include the parameter.
func (c *coordinateMap) point(coordinates []expr.Node) problem.Point {
	if c.chained != nil {
		return c.chained.point(c.unchained(coordinates))
	}
	point := problem.Point{Graph: expr.New(), Values: make([]expr.Node, len(c.values))}
	imports, replace := expr.NewRewriter(c.g, point.Graph, nil), map[expr.Node]expr.Node{}
	for i, x := range coordinates {
		replace[c.g.Var(i)] = imports.Rewrite(x)
	}
	c.pinRoots(point.Graph, replace)
	r := expr.NewRewriter(c.g, point.Graph, replace)
	for i, v := range c.values {
		point.Values[i] = r.Rewrite(v)
	}
	if c.isTied {
		collector := newCollector(point.Graph)
		for i, v := range point.Values {
			point.Values[i] = collector.collected(v)
		}
	}
	return point
}

func (c *coordinateMap) addAxis(lo, hi expr.Node, ends expr.Ends, integer bool) expr.Node {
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

func (c *coordinateMap) float(constant expr.Node) float64 {
	if r, ok := c.g.RatValue(constant); ok {
		f, _ := r.Float64()
		return f
	}
	return floateval.Values(machine.Compile(c.g, constant)).Value(0)[0]
}
