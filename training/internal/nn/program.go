package nn

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// An instruction is a node of the graph, bound to its buffers.
type instruction struct {
	run func(in [][]float32, out []float32)
	in  [][]float32
	out []float32
}

// A program is nodes in an order in which they can run. It stands in for
// Gorgonia's tape machine, which starts a goroutine and locks a thread for each
// run, costs more than the whole step of a small model, and cannot stop between
// the backward pass and the parameters' gradients, where clipping acts.
type program []instruction

func (p program) run() {
	for i := range p {
		p[i].run(p[i].in, p[i].out)
	}
}

// A compiler gives each node of a graph one buffer, and one place in one program.
type compiler struct {
	expr    *gorgonia.ExprGraph
	buffers map[*gorgonia.Node][]float32
}

// compile returns the work that the targets need beyond the programs compiled so far.
func (c *compiler) compile(targets ...*gorgonia.Node) program {
	var p program
	for _, n := range targets {
		if c.buffers[n] != nil {
			continue
		}
		if n.Op() == nil {
			c.buffers[n] = n.Value().(*tensor.Dense).Float32s()
			continue
		}
		operands := c.operands(n)
		p = append(p, c.compile(operands...)...)
		next := instruction{out: f32.Floats(n.Shape().TotalSize())}
		for _, operand := range operands {
			next.in = append(next.in, c.buffers[operand])
		}
		if custom, ok := n.Op().(*op); ok {
			next.run = custom.run
		} else {
			next.run = stockRunner(n, operands, next)
		}
		c.buffers[n] = next.out
		p = append(p, next)
	}
	return p
}

func (c *compiler) operands(n *gorgonia.Node) gorgonia.Nodes {
	var operands gorgonia.Nodes
	for it := c.expr.From(n.ID()); it.Next(); {
		operands = append(operands, it.Node().(*gorgonia.Node))
	}
	return operands
}

// stockRunner runs one of Gorgonia's own ops in place. Differentiation adds
// them to sum the gradients of a value that is used twice.
func stockRunner(n *gorgonia.Node, operands gorgonia.Nodes, bound instruction) func([][]float32, []float32) {
	stock := n.Op().(gorgonia.UsePreallocDoer)
	out := matrix(n.Shape(), bound.out)
	var in []gorgonia.Value
	for i, operand := range operands {
		in = append(in, matrix(operand.Shape(), bound.in[i]))
	}
	return func([][]float32, []float32) {
		if _, err := stock.UsePreallocDo(out, in...); err != nil {
			panic(fmt.Errorf("nn: %v: %w", n, err))
		}
	}
}
