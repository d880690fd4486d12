package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Compile orders the work for the roots, which become outputs 0, 1 and so on.
// Input i is the variable g.Var(i). It builds on g if a root holds a fold.
func Compile(g *expr.Graph, roots ...expr.Node) *Program {
	return newCompiler(g, nil).finish(roots)
}

const (
	// seriesWeight is a rough ratio of times, for a function of one short series.
	seriesWeight = 6
	// longSeriesWeight is for one that takes several.
	longSeriesWeight = 24
)

// weight counts a special function as the many operations that it takes.
func weight(op expr.Op) int {
	switch op {
	case expr.OpGamma, expr.OpLgamma, expr.OpPolygamma, expr.OpLambertW, expr.OpPow:
		return seriesWeight
	case expr.OpChoose, expr.OpGammaP, expr.OpBetaI:
		return longSeriesWeight
	}
	return 1
}

// scope is what the programs of one fold share.
type scope struct {
	variable expr.Node
	captured []expr.Node
	input    map[expr.Node]int
	depends  map[expr.Node]bool
}

type compiler struct {
	g        *expr.Graph
	scope    *scope
	program  *Program
	register map[expr.Node]int
	nodes    []expr.Node
	varies   []bool
}

func newCompiler(g *expr.Graph, s *scope) *compiler {
	return &compiler{g: g, scope: s, program: &Program{}, register: map[expr.Node]int{}}
}

func (c *compiler) finish(roots []expr.Node) *Program {
	for _, root := range roots {
		c.program.Outputs = append(c.program.Outputs, c.compile(root))
	}
	return c.program
}

func (c *compiler) compile(n expr.Node) int {
	if r, ok := c.register[n]; ok {
		return r
	}
	in := c.instruction(n)
	varies := in.Op == expr.OpVar
	for _, a := range in.Args {
		varies = varies || c.varies[a]
	}
	p, r := c.program, len(c.program.Code)
	if in.Op == expr.OpVar {
		p.Inputs = max(p.Inputs, in.Aux+1)
	}
	if varies {
		p.Varying, p.size = append(p.Varying, r), p.size+weight(in.Op)
	} else {
		p.Fixed = append(p.Fixed, r)
	}
	p.Code, c.nodes, c.varies, c.register[n] = append(p.Code, in), append(c.nodes, n), append(c.varies, varies), r
	return r
}

func (c *compiler) instruction(n expr.Node) Instruction {
	g, s := c.g, c.scope
	in := Instruction{Op: g.Op(n), Aux: g.Aux(n)}
	operands := g.Args(n)
	switch {
	case in.Op == expr.OpRat:
		in.Rat, _ = g.RatValue(n)
	case s != nil && n == s.variable:
		return Instruction{Op: expr.OpVar}
	case s != nil && !in.Op.IsCondition() && in.Op != expr.OpSpectral && !s.dependsOn(g, n):
		return Instruction{Op: expr.OpVar, Aux: s.capture(n)}
	case in.Op == expr.OpBound:
		panic("machine: a placeholder was left in the graph")
	case s != nil && upperTail(g, n) != expr.None:
		return c.instruction(upperTail(g, n))
	case in.Op == expr.OpMinOver && g.IsInf(operands[1], 1):
		greatest := g.Fold(expr.OpMaxOver, operands[0], operands[1], func(i expr.Node) expr.Node { return g.Neg(g.Open(n, i)) })
		in, operands = Instruction{Op: expr.OpNeg}, []expr.Node{greatest}
	case in.Op.IsFold():
		var captured []expr.Node
		in.Fold, captured = compileFold(g, n)
		operands = append([]expr.Node{operands[0], operands[1]}, captured...)
	}
	for _, a := range operands {
		in.Args = append(in.Args, c.compile(a))
	}
	return in
}

// upperTail writes 1 - erfc(u)/2, which is 1 - normcdf, as erfc(-u)/2, in which nothing cancels. It is None for any other n.
func upperTail(g *expr.Graph, n expr.Node) expr.Node {
	if g.Op(n) == expr.OpSub && g.IsInt(g.Arg(n, 0), 1) {
		for _, erfc := range g.Args(g.Arg(n, 1)) {
			if g.Op(erfc) == expr.OpErfc && g.Half(erfc) == g.Arg(n, 1) {
				return g.Half(g.Unary(expr.OpErfc, g.Neg(g.Arg(erfc, 0))))
			}
		}
	}
	return expr.None
}

func compileFold(g *expr.Graph, n expr.Node) (f *Fold, captured []expr.Node) {
	s := &scope{variable: g.Fresh(), input: map[expr.Node]int{}, depends: map[expr.Node]bool{}}
	body := g.Open(n, s.variable)
	c, endless := newCompiler(g, s), g.IsInf(g.Arg(n, 1), 1)
	f = &Fold{Body: c.finish([]expr.Node{body}), Ends: g.Ends(n), Heavy: !g.Op(n).IsLoop() || endless}
	if g.Op(n) == expr.OpSup || g.Op(n) == expr.OpMaxOver && endless {
		if slope := g.Diff(body, s.variable); slope != expr.None {
			f.Slope = newCompiler(g, s).finish([]expr.Node{slope})
		}
	}
	if g.Op(n) == expr.OpSum && endless {
		f.alternation = compileAlternation(g, s, body)
	}
	if g.Op(n) == expr.OpIntegral {
		f.Switches = compileSwitches(g, s, body)
	}
	if nodes := c.nodes; !g.Op(n).IsLoop() {
		f.valueAt = func(register, end int, point *big.Rat) expr.Node {
			x := g.Arg(n, max(end, 0))
			if point != nil {
				x = g.Rat(point)
			}
			return g.Substitute(nodes[register], map[expr.Node]expr.Node{s.variable: x})
		}
	}
	if f.Heavy || g.Op(n) == expr.OpSum && g.MayBeInfinite(g.Arg(n, 1)) {
		f.varied = slices.ContainsFunc(g.Reachable(n), func(m expr.Node) bool { return g.Op(m) == expr.OpNear })
	}
	f.squares = map[int]*big.Rat{}
	for root, i := range s.input {
		if g.Op(root) == expr.OpSqrt && g.IsPositive(g.Arg(root, 0)) {
			f.squares[i], _ = g.RatValue(g.Arg(root, 0))
		}
	}
	for i, end := range g.Args(n)[:2] {
		f.exactEnds[i].rat, _ = g.RatValue(end)
		f.exactEnds[i].input = s.input[end]
	}
	return f, s.captured
}

func (s *scope) capture(n expr.Node) int {
	if _, ok := s.input[n]; !ok {
		s.captured = append(s.captured, n)
		s.input[n] = len(s.captured)
	}
	return s.input[n]
}

func (s *scope) dependsOn(g *expr.Graph, n expr.Node) bool {
	depends, known := s.depends[n]
	if !known {
		depends = n == s.variable
		for _, a := range g.Args(n) {
			depends = depends || s.dependsOn(g, a)
		}
		s.depends[n] = depends
	}
	return depends
}
