package search

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// boundParameters turns each hypothesis such as "curvature <= L" into an end of that parameter's range. Every draw then
// meets it, and draws and climbs land exactly on the end, where the worst functions of a class are.
func boundParameters(p *problem.Problem) {
	g := p.Graph
	// late are the variables whose domains depend on a parameter, and which so cannot bound one.
	late := map[int]bool{}
	isLate := func(v int) bool { return late[v] }
	for i, step := range p.Steps {
		switch step.Kind {
		case problem.Show:
			return
		case problem.Bind:
			depends := slices.ContainsFunc(needs(p, step), func(v int) bool { return late[v] || p.Vars[v].Parameter })
			for _, v := range step.Block.Vars {
				late[v] = depends
			}
		case problem.Assume:
			p.Steps[i].Cond = g.And(slices.DeleteFunc(g.Conjuncts(step.Cond), func(part expr.Node) bool {
				return g.Op(part) == expr.OpLessEq && !slices.ContainsFunc(g.Vars(part), isLate) && bound(p, part)
			})...)
		}
	}
}

// bound narrows the range of the last parameter in an inequality, if that is linear in it with a constant slope.
func bound(p *problem.Problem, inequality expr.Node) bool {
	g, gap := p.Graph, p.Graph.Sub(p.Graph.Arg(inequality, 1), p.Graph.Arg(inequality, 0))
	parameters := slices.DeleteFunc(g.Vars(gap), func(v int) bool { return !p.Vars[v].Parameter })
	if len(parameters) == 0 || len(p.Vars[slices.Max(parameters)].Values) > 0 {
		return false
	}
	v, x := &p.Vars[slices.Max(parameters)], g.Var(slices.Max(parameters))
	slope := g.Diff(gap, x)
	if slope == expr.None || g.Op(slope) != expr.OpRat || g.IsInt(slope, 0) {
		return false
	}
	end := g.Mul(g.Div(g.Int(-1), slope), g.Substitute(gap, map[expr.Node]expr.Node{x: g.Int(0)}))
	switch rising := g.IsPositive(slope); {
	case rising && g.IsInf(v.Lo, -1):
		v.Lo, v.LoOpen = end, false
	case rising:
		v.Lo = g.Max(v.Lo, end)
	case g.IsInf(v.Hi, 1):
		v.Hi, v.HiOpen = end, false
	default:
		v.Hi = g.Min(v.Hi, end)
	}
	return true
}

// needs lists the variables that a step uses and does not bring in.
func needs(p *problem.Problem, step problem.Step) []int {
	roots := []expr.Node{step.Cond}
	for _, v := range step.Block.Vars {
		roots = append(append(roots, p.Vars[v].Lo, p.Vars[v].Hi), p.Vars[v].Values...)
	}
	if hint := step.Block.Hint; hint != nil {
		roots = append(append(roots, hint.Where), hint.Values...)
	}
	own := slices.Sorted(slices.Values(step.Block.Vars))
	return slices.DeleteFunc(p.Graph.Vars(roots...), func(v int) bool {
		_, found := slices.BinarySearch(own, v)
		return found
	})
}

// inOrderOfNeed moves the Bind of each variable above the first step that uses it.
func inOrderOfNeed(p *problem.Problem) (steps []problem.Step) {
	bindOf, placed := map[int]int{}, make([]bool, len(p.Steps))
	for i, step := range p.Steps {
		for _, v := range step.Block.Vars {
			bindOf[v] = i
		}
	}
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, v := range needs(p, p.Steps[i]) {
			if bind, ok := bindOf[v]; ok {
				place(bind)
			}
		}
		steps = append(steps, p.Steps[i])
	}
	for i := range p.Steps {
		place(i)
	}
	return steps
}
