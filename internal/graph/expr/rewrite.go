package expr

import "slices"

// leafBit is a leaf's bit in the filter that lets a walk skip a sub-graph.
// Variables share the low half, and bound variables the high half.
func leafBit(op Op, aux int32) uint64 {
	switch op {
	case OpVar:
		return 1 << (uint32(aux) % 32)
	case OpBound:
		return 1 << (32 + uint32(aux)%32)
	}
	return 0
}

const (
	varBits   uint64 = 1<<32 - 1
	boundBits        = ^varBits
)

// Rewriter copies expressions into a graph, replacing some leaves, and simplifies
// again on the way. It remembers its work, so one Rewriter should serve related roots.
type Rewriter struct {
	from, to *Graph
	filter   uint64
	done     map[Node]Node
	outer    *Rewriter
	// Unroll is how many terms of folds with constant ends may still be written out.
	Unroll int
}

// NewRewriter copies from one graph to another, or to the same one. The keys of
// replace are nodes of from that hold a variable or a placeholder, or any of its nodes if to is another graph. Its values are nodes of to, and
// must be finite reals wherever the result is used.
func NewRewriter(from, to *Graph, replace map[Node]Node) *Rewriter {
	r := &Rewriter{from: from, to: to, done: make(map[Node]Node, len(replace))}
	for leaf, value := range replace {
		r.done[leaf] = value
		r.filter |= from.nodes[leaf].uses
	}
	return r
}

// Substitute replaces variables or placeholders in n, all at once.
func (g *Graph) Substitute(n Node, replace map[Node]Node) Node {
	return NewRewriter(g, g, replace).Rewrite(n)
}

// Import copies n from another graph.
func (g *Graph) Import(from *Graph, n Node) Node { return NewRewriter(from, g, nil).Rewrite(n) }

// Rewrite returns the copy of n.
func (r *Rewriter) Rewrite(n Node) Node {
	if m, ok := r.done[n]; ok {
		return m
	}
	old := r.from.nodes[n]
	if old.uses&r.filter == 0 {
		if r.outer != nil {
			return r.outer.Rewrite(n)
		}
		if r.from == r.to && (r.Unroll == 0 || old.depth == 0) {
			return n
		}
	}
	r.done[n] = r.copy(n, old)
	return r.done[n]
}

func (r *Rewriter) copy(n Node, old node) Node {
	switch {
	case old.op == OpRat:
		return r.to.Rat(r.from.rats[old.aux])
	case old.op == OpUndefined:
		return r.to.Undefined(r.from.reasons[old.aux])
	case old.op == OpBound && r.outer != nil:
		return r.outer.Rewrite(n)
	case old.op == OpBound && old.aux < 0 && r.from != r.to:
		return r.to.Fresh()
	case old.op.IsFold():
		return r.copyFold(old)
	}
	args := make([]Node, len(old.args))
	for i, a := range old.args {
		args[i] = r.Rewrite(a)
		// A settled condition spares the work on what it leaves out.
		if i == 0 && r.to.isBool(args[0]) {
			switch holds := r.to.Op(args[0]) == OpTrue; {
			case old.op == OpIf && holds:
				return r.Rewrite(old.args[1])
			case old.op == OpIf:
				return r.Rewrite(old.args[2])
			case old.op == OpAnd && !holds, old.op == OpOr && holds:
				return args[0]
			}
		}
	}
	return r.to.build(old.op, old.aux, args)
}

func (r *Rewriter) copyFold(old node) Node {
	lo, hi := r.Rewrite(old.args[0]), r.Rewrite(old.args[1])
	variable, used := r.from.index[key{op: OpBound, aux: old.aux}]
	body := func(index Node) Node {
		inner := &Rewriter{from: r.from, to: r.to, outer: r, done: map[Node]Node{}}
		inner.filter = leafBit(OpBound, old.aux)
		if used {
			inner.done[variable] = index
		}
		return inner.Rewrite(old.args[2])
	}
	root := r
	for root.outer != nil {
		root = root.outer
	}
	first, loConstant := r.to.IntValue(lo)
	last, hiConstant := r.to.IntValue(hi)
	if old.op.IsLoop() && loConstant && hiConstant && first <= last && uint64(last-first) < uint64(root.Unroll) {
		terms := make([]Node, last-first+1)
		root.Unroll -= len(terms)
		for i := range terms {
			terms[i] = body(r.to.Int(first + int64(i)))
		}
		return r.to.Combine(old.op, terms)
	}
	return r.to.fold(old.op, old.ends, lo, hi, body)
}

// With is the operation of n, which must not be a fold, on other arguments.
func (g *Graph) With(n Node, args ...Node) Node {
	if len(args) == 0 {
		return n
	}
	return g.build(g.Op(n), g.nodes[n].aux, args)
}

// Like is With for a node of another graph, which is no variable.
func (g *Graph) Like(from *Graph, n Node, args ...Node) Node {
	if len(args) == 0 {
		return g.Import(from, n)
	}
	return g.build(from.Op(n), from.nodes[n].aux, args)
}

func (g *Graph) build(op Op, aux int32, args []Node) Node {
	switch {
	case op.IsUnary():
		return g.Unary(op, args[0])
	case op.IsBinary():
		return g.Binary(op, args[0], args[1])
	case op.IsComparison():
		return g.Compare(op, args[0], args[1])
	}
	switch op {
	case OpPowInt:
		return g.PowInt(args[0], int(aux))
	case OpBetaI:
		return g.BetaI(args[0], args[1], args[2])
	case OpIf:
		return g.If(args[0], args[1], args[2])
	case OpNot:
		return g.Not(args[0])
	case OpAnd:
		return g.And(args...)
	case OpOr:
		return g.Or(args...)
	}
	return g.intern(op, aux, Ends{}, args...)
}

// Reachable lists the nodes at and below the roots, arguments first. It looks
// inside the bodies of folds, whose nodes may hold a bound variable.
func (g *Graph) Reachable(roots ...Node) []Node {
	return g.reachable(roots, func(Node) bool { return true })
}

func (g *Graph) reachable(roots []Node, enter func(Node) bool) []Node {
	seen := map[Node]bool{}
	var found []Node
	for stack := slices.Clone(roots); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[n] && enter(n) {
			seen[n] = true
			found = append(found, n)
			stack = append(stack, g.Args(n)...)
		}
	}
	slices.Sort(found)
	return found
}

// DependsOn reports whether a variable or placeholder occurs in n.
func (g *Graph) DependsOn(n, leaf Node) bool {
	bit := g.nodes[leaf].uses
	return slices.Contains(g.reachable([]Node{n}, func(m Node) bool { return g.nodes[m].uses&bit != 0 }), leaf)
}

// Vars lists the numbers of the variables in the roots, ascending.
func (g *Graph) Vars(roots ...Node) []int {
	var vars []int
	for _, n := range g.reachable(roots, func(m Node) bool { return g.nodes[m].uses&varBits != 0 }) {
		if g.Op(n) == OpVar {
			vars = append(vars, g.Aux(n))
		}
	}
	slices.Sort(vars)
	return vars
}

// IsConstant reports whether n holds no variable and no placeholder.
func (g *Graph) IsConstant(n Node) bool {
	if g.nodes[n].uses&varBits != 0 {
		return false
	}
	bound := g.reachable([]Node{n}, func(m Node) bool { return g.nodes[m].uses&boundBits != 0 })
	return !slices.ContainsFunc(bound, func(m Node) bool {
		return g.Op(m) == OpBound && (g.nodes[m].aux < 0 || g.nodes[m].aux > g.nodes[n].depth)
	})
}

// HasFold reports whether a fold occurs in n.
func (g *Graph) HasFold(n Node) bool { return g.nodes[n].depth > 0 }
