package machine

import (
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
	p.Code, c.varies, c.register[n] = append(p.Code, in), append(c.varies, varies), r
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

func compileFold(g *expr.Graph, n expr.Node) (f *Fold, captured []expr.Node) {
	s := &scope{variable: g.Fresh(), input: map[expr.Node]int{}, depends: map[expr.Node]bool{}}
	body := g.Open(n, s.variable)
	f = &Fold{Body: newCompiler(g, s).finish([]expr.Node{body}), Ends: g.Ends(n)}
	if g.Op(n) == expr.OpSup {
		if slope := g.Diff(body, s.variable); slope != expr.None {
			f.Slope = newCompiler(g, s).finish([]expr.Node{slope})
		}
	}
	f.Heavy = !g.Op(n).IsLoop() || g.IsInf(g.Arg(n, 1), 1)
	if g.Op(n) == expr.OpIntegral {
		f.Switches = compileSwitches(g, s, body)
	}
	if f.Heavy || g.Op(n) == expr.OpSum && g.MayBeInfinite(g.Arg(n, 1)) {
		f.varied = slices.ContainsFunc(g.Reachable(n), func(m expr.Node) bool { return g.Op(m) == expr.OpNear })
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
