package problem

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Owed is a condition about all the points of a continuum, such as a user's "all(... for y in reals)". No evaluation
// decides it, so in the steps it stands as an expr.Undecided, until a proof at one point of the problem grants it.
type Owed struct {
	Atom expr.Node
	// Means is what it says, and Enough is a statement that implies it. Either may be nil.
	Means, Enough *Statement
}

// Statement says that Holds is true for all real values of some placeholders at which Within is.
type Statement struct {
	// Points are the placeholders, name by name.
	Points        [][]Leaf
	Within, Holds expr.Node
}

// Leaf is a placeholder, with the ends between which it is worth sampling.
type Leaf struct{ Node, Lo, Hi expr.Node }

// Statements lists those whose proof would grant the condition, the easier first.
func (o Owed) Statements() []*Statement {
	return slices.DeleteFunc([]*Statement{o.Enough, o.Means}, func(s *Statement) bool { return s == nil })
}

// OwedIn numbers the conditions that a step rests on.
func (p *Problem) OwedIn(step int) (owed []int) {
	if len(p.Owed) == 0 {
		return nil
	}
	nodes := p.Graph.Reachable(p.Steps[step].Cond)
	for i, o := range p.Owed {
		if _, found := slices.BinarySearch(nodes, o.Atom); found {
			owed = append(owed, i)
		}
	}
	return owed
}

// At is a statement of p at one of its points, as a problem of its own whose variables are the placeholders.
func (s *Statement) At(p *Problem, point Point) *Problem {
	g, replace := expr.New(), map[expr.Node]expr.Node{}
	for i, value := range point.Values {
		if variable := p.Graph.FindVar(i); variable != expr.None {
			replace[variable] = g.Import(point.Graph, value)
		}
	}
	own := &Problem{Graph: g}
	used := p.Graph.Placeholders(s.Within, s.Holds)
	for _, leaves := range s.Points {
		bind := Step{Kind: Bind, Cond: g.Bool(true), Block: Block{Radius: expr.None}}
		for _, leaf := range leaves {
			if i := len(own.Vars); slices.Contains(used, leaf.Node) {
				replace[leaf.Node], bind.Block.Vars = g.Var(i), append(bind.Block.Vars, i)
				own.Vars = append(own.Vars, Var{Name: g.Format(g.Var(i)), Lo: g.NegInf(), Hi: g.Inf(), Ends: expr.Ends{LoOpen: true, HiOpen: true}})
			}
		}
		own.Steps = append(own.Steps, bind)
	}
	r := expr.NewRewriter(p.Graph, g, replace)
	own.Steps = append(own.Steps,
		Step{Kind: Assume, Cond: r.Rewrite(s.Within), Block: Block{Radius: expr.None}},
		Step{Kind: Show, Cond: r.Rewrite(s.Holds), Block: Block{Radius: expr.None}})
	return own
}

// IsDenied reports whether a hypothesis has an owed condition under "not".
func (p *Problem) IsDenied(step, owed int) bool {
	g := p.Graph
	return p.Steps[step].Kind != Show && p.Owed[owed].Means != nil && slices.ContainsFunc(g.Reachable(p.Steps[step].Cond), func(n expr.Node) bool {
		return g.Op(n) == expr.OpNot && g.Arg(n, 0) == p.Owed[owed].Atom
	})
}

// Deciding is p with some conditions of Owed, by their numbers, taken as true or as false.
func (p *Problem) Deciding(truths map[int]bool) *Problem {
	return p.Replacing(func(g *expr.Graph, i int) expr.Node {
		if truth, ok := truths[i]; ok {
			return g.Bool(truth)
		}
		return p.Owed[i].Atom
	})
}

// Replacing is a clone of p with another condition, built in the clone's graph, in place of each that is owed.
func (p *Problem) Replacing(with func(g *expr.Graph, owed int) expr.Node) *Problem {
	clone, replace := p.Clone(), map[expr.Node]expr.Node{}
	for i, o := range p.Owed {
		replace[o.Atom] = with(clone.Graph, i)
	}
	r := expr.NewRewriter(p.Graph, clone.Graph, replace)
	rewritten := func(nodes []expr.Node) (copies []expr.Node) {
		for _, n := range nodes {
			copies = append(copies, r.Rewrite(n))
		}
		return copies
	}
	for i := range clone.Steps {
		step := &clone.Steps[i]
		if step.Cond, step.Sides = r.Rewrite(step.Cond), rewritten(step.Sides); step.Block.Hint != nil {
			step.Block.Hint = &Hint{Values: rewritten(step.Block.Hint.Values), Where: r.Rewrite(step.Block.Hint.Where)}
		}
	}
	return clone
}
