// Package machine runs a graph on columns of float64, which propose, or on
// enclosures, which decide.
package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Program is a graph in running order. It is immutable, so goroutines may share
// it; each needs an evaluator of its own.
type Program struct {
	code    []instr
	outputs []int
	inputs  int
	// fixed and varying split the code into what no input reaches, and the rest.
	fixed, varying []int
	size           int
}

// instr computes the register of its own index. An OpVar reads input aux.
type instr struct {
	op   expr.Op
	aux  int
	args []int
	rat  *big.Rat
	fold *fold
}

// fold is the body of a sum, an integral or a supremum. Its instruction has the
// arguments lo, hi and then the values that the body takes from outside. The body's
// input 0 is the bound variable, and the rest are those values.
type fold struct {
	body *Program
	// slope is the derivative of a supremum's body on the same inputs, if we have one.
	slope *Program
	// heavy says that it is no finite loop.
	heavy bool
	// switches are the functions at whose zeros an integral's body is not smooth, if it has any.
	switches *Program
	ends     expr.Ends
}

// Compile orders the work for the roots, which become outputs 0, 1 and so on.
// Input i is the variable g.Var(i). It builds on g if a root holds a fold.
func Compile(g *expr.Graph, roots ...expr.Node) *Program {
	return newCompiler(g, nil).finish(roots)
}

// Size is the number of operations in one run, not counting the bodies of folds.
func (p *Program) Size() int { return p.size }

// weight counts a special function as the many operations that it takes.
func weight(op expr.Op) int {
	switch op {
	case expr.OpGamma, expr.OpLgamma, expr.OpPolygamma, expr.OpLambertW, expr.OpPow:
		return 6
	case expr.OpChoose, expr.OpGammaP, expr.OpBetaI:
		return 24
	}
	return 1
}

// IsDear reports whether a run samples a mean, or nests integrals, series or suprema.
func (p *Program) IsDear() bool {
	return slices.ContainsFunc(p.code, func(in instr) bool {
		return in.fold != nil && (in.op == expr.OpMean || in.fold.heavy && in.fold.body.HasHeavyFold() || in.fold.body.IsDear())
	})
}

// HasHeavyFold reports whether a run meets an integral, a series, a supremum or a mean.
func (p *Program) HasHeavyFold() bool {
	return slices.ContainsFunc(p.code, func(in instr) bool {
		return in.fold != nil && (in.fold.heavy || in.fold.body.HasHeavyFold())
	})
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
		c.program.outputs = append(c.program.outputs, c.compile(root))
	}
	return c.program
}

func (c *compiler) compile(n expr.Node) int {
	if r, ok := c.register[n]; ok {
		return r
	}
	in := c.instruction(n)
	varies := in.op == expr.OpVar
	for _, a := range in.args {
		varies = varies || c.varies[a]
	}
	p, r := c.program, len(c.program.code)
	if in.op == expr.OpVar {
		p.inputs = max(p.inputs, in.aux+1)
	}
	if varies {
		p.varying, p.size = append(p.varying, r), p.size+weight(in.op)
	} else {
		p.fixed = append(p.fixed, r)
	}
	p.code, c.varies, c.register[n] = append(p.code, in), append(c.varies, varies), r
	return r
}

func (c *compiler) instruction(n expr.Node) instr {
	g, s := c.g, c.scope
	in := instr{op: g.Op(n), aux: g.Aux(n)}
	operands := g.Args(n)
	switch {
	case in.op == expr.OpRat:
		in.rat, _ = g.RatValue(n)
	case s != nil && n == s.variable:
		return instr{op: expr.OpVar}
	case s != nil && !in.op.IsCondition() && in.op != expr.OpSpectral && !s.dependsOn(g, n):
		return instr{op: expr.OpVar, aux: s.capture(n)}
	case in.op == expr.OpBound:
		panic("machine: a placeholder was left in the graph")
	case in.op.IsFold():
		var captured []expr.Node
		in.fold, captured = compileFold(g, n)
		operands = append([]expr.Node{operands[0], operands[1]}, captured...)
	}
	for _, a := range operands {
		in.args = append(in.args, c.compile(a))
	}
	return in
}

func compileFold(g *expr.Graph, n expr.Node) (f *fold, captured []expr.Node) {
	s := &scope{variable: g.Fresh(), input: map[expr.Node]int{}, depends: map[expr.Node]bool{}}
	body := g.Open(n, s.variable)
	f = &fold{body: newCompiler(g, s).finish([]expr.Node{body}), ends: g.Ends(n)}
	if g.Op(n) == expr.OpSup {
		if slope := g.Diff(body, s.variable); slope != expr.None {
			f.slope = newCompiler(g, s).finish([]expr.Node{slope})
		}
	}
	f.heavy = !g.Op(n).IsLoop() || g.IsInf(g.Arg(n, 1), 1)
	if g.Op(n) == expr.OpIntegral {
		f.switches = compileSwitches(g, s, body)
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

// tupleSize is the order of an OpSpectral instruction's matrix, and its number of results.
func (in *instr) tupleSize() (order, results int) {
	for order*order < len(in.args) {
		order++
	}
	if expr.SpectralFunction(in.aux) == expr.Eigenvalues {
		return order, order
	}
	return order, order * order
}
