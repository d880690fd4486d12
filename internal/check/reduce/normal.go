package reduce

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Normalizer rewrites terms to equal ones under the facts of a goal. A vector becomes a combination
// of leaves, a total a combination of totals of monomials, and points that algebra shows to be equal
// become one term. So linearity needs no rule.
type Normalizer struct {
	*Terms
	goal     Goal
	replaced map[Node]Node
	done     map[Node]Node
	expanded map[[2]Node][]addend
	// levels counts the calls of Normal that are open. Replacements can make them more than any one term has.
	levels int
}

// Normalizer takes the goal's replacements in order, each under those before it. It notes needs.
func (t *Terms) Normalizer(goal Goal) *Normalizer {
	z := &Normalizer{Terms: t, goal: goal, replaced: map[Node]Node{}, done: map[Node]Node{}, expanded: map[[2]Node][]addend{}}
	for _, r := range goal.Replacements {
		// One whose new side holds its old one is passed over, so rewriting ends.
		old, with, circular := z.Normal(r.Old), z.Normal(r.New), false
		t.Walk([]Node{with}, func(n Node) bool { circular = circular || n == old; return true })
		if !circular && !t.G.IsConstant(old) {
			z.replaced[old], z.replaced[r.Old], z.done = with, with, map[Node]Node{}
		}
	}
	return z
}

// Normal equals n wherever the goal's facts and the needs that it notes hold.
func (z *Normalizer) Normal(n Node) Node {
	if normal, ok := z.done[n]; ok {
		return normal
	}
	z.spend()
	if z.levels++; z.levels > mostLevels {
		panic(tooDeep())
	}
	defer func() { z.levels-- }()
	z.done[n] = n // in case replacements lead back to it
	normal := n
	if _, ok := z.replaced[n]; !ok {
		normal = z.rebuilt(n)
	}
	if with, ok := z.replaced[normal]; ok {
		normal = z.Normal(with)
	}
	z.done[n] = normal
	return normal
}

func (z *Normalizer) rebuilt(n Node) Node {
	g, a := z.G, z.Atom(n)
	switch {
	case a.Kind == "":
		if cond, yes, no := z.Pieces(n); cond != expr.None && z.Knows(z.goal, cond) {
			return z.Normal(yes)
		} else if cond != expr.None && z.Knows(z.goal, g.Not(cond)) {
			return z.Normal(no)
		}
		return g.With(n, slicex.Map(a.Args, z.Normal)...)
	case a.Kind == Total:
		return z.total(n)
	case a.Kind == Entries:
		return z.vector(n)
	case a.Kind.Binds(), a.Kind.IsTruth(), a.Name != "", a.IsSymbol():
		return n
	case a.Kind == Gradient && z.Atom(a.Args[0]).Kind == Formula:
		return z.Normal(z.chainRule(a.Args[0], a.Args[1]))
	}
	args := slicex.Map(a.Args, z.Normal)
	for i, arg := range args {
		if z.Sort(arg) == number {
			z.needFinite(arg)
			args[i] = z.Simplify(arg)
		}
	}
	if a.Kind == Norm {
		return z.norm(args[0])
	}
	return z.Make(a.Kind, args...)
}

// norm is the same for a vector in normal form and its negative.
func (z *Normalizer) norm(v Node) Node {
	origin := z.Origin(z.Sort(v))
	if v == origin {
		return z.G.Int(0)
	}
	if z.Atom(v).Kind == Entries {
		if other := z.Normal(z.Minus(origin, v)); z.Atom(other).Kind != Entries || z.byDigest(other, v) < 0 {
			v = other
		}
	}
	return z.Make(Norm, v)
}

// Pieces reads an if, abs, min or max as yes where cond holds, and no where it fails. Otherwise cond is expr.None.
func (t *Terms) Pieces(n Node) (cond, yes, no Node) {
	switch g, args := t.G, t.G.Args(n); g.Op(n) {
	case expr.OpIf:
		return args[0], args[1], args[2]
	case expr.OpAbs:
		return g.LessEq(g.Int(0), args[0]), args[0], g.Neg(args[0])
	case expr.OpMin:
		return g.LessEq(args[0], args[1]), args[0], args[1]
	case expr.OpMax:
		return g.LessEq(args[0], args[1]), args[1], args[0]
	}
	return expr.None, n, n
}

// addend is a coefficient that lacks some index, times factors that hold it.
type addend struct {
	coefficient Node
	factors     []Node
}

// addends multiplies out the body of a binder at its index.
func (z *Normalizer) addends(binder, i Node) []addend {
	body := z.Normal(z.Open(binder, i))
	z.needFinite(body)
	return z.expand(body, i)
}

func (z *Normalizer) total(n Node) Node {
	g, s := z.G, z.ScopeOf(z.Atom(n))
	lo, hi := s.Range[0], s.Range[1]
	z.needFinite(lo, hi)
	var parts []Node
	z.within(s, func(i Node) {
		for _, a := range z.addends(n, i) {
			var sum Node
			if len(a.factors) == 0 {
				sum = g.Add(g.Sub(hi, lo), g.Int(1))
				z.need(g.IsInteger(lo), g.IsInteger(hi), g.LessEq(g.Int(0), sum))
				sum = z.Normal(z.Simplify(sum))
			} else {
				sum = z.close(Total, s, i, g.Product(a.factors...))
			}
			if with, ok := z.replaced[sum]; ok {
				sum = z.Normal(with)
			}
			parts = append(parts, g.Mul(a.coefficient, sum))
		}
	})
	return g.Total(parts...)
}

func (z *Normalizer) vector(n Node) (v Node) {
	g, s := z.G, z.ScopeOf(z.Atom(n))
	z.within(s, func(i Node) {
		body := g.Total(slicex.Map(z.addends(n, i), func(a addend) Node { return g.Mul(a.coefficient, g.Product(a.factors...)) })...)
		if a := z.Atom(body); a.Kind == Entry && a.Args[1] == i && !z.mentions(a.Args[0], i) && z.Sort(a.Args[0]) == z.Sort(n) {
			v = a.Args[0]
		} else {
			v = z.close(Entries, s, i, body)
		}
	})
	return v
}

// Combination writes a vector as the sum of coefficients times leaves. It notes needs.
func (z *Normalizer) Combination(v Node) (coefficients, leaves []Node) {
	if v = z.Normal(v); z.Atom(v).Kind != Entries {
		return []Node{z.G.Int(1)}, []Node{v}
	}
	s := z.ScopeOf(z.Atom(v))
	z.within(s, func(i Node) {
		for _, a := range z.addends(v, i) {
			coefficients, leaves = append(coefficients, a.coefficient), append(leaves, z.close(Entries, s, i, z.G.Product(a.factors...)))
		}
	})
	return coefficients, slicex.Map(leaves, z.Normal)
}

// mostPower is the highest power of a sum that is multiplied out. Saved plans depend on it.
const mostPower = 4

// expand writes a regular n as addends with distinct factors, each of them regular.
func (z *Normalizer) expand(n, i Node) (addends []addend) {
	if known, ok := z.expanded[[2]Node{n, i}]; ok {
		return known
	}
	g, args := z.G, z.G.Args(n)
	one := g.Int(1)
	negated := func(n Node) []addend { return z.times([]addend{{coefficient: g.Int(-1)}}, z.expand(n, i)) }
	switch op := g.Op(n); {
	case !z.mentions(n, i):
		addends = []addend{{coefficient: n}}
	case op == expr.OpAdd:
		addends = slices.Concat(z.expand(args[0], i), z.expand(args[1], i))
	case op == expr.OpSub:
		addends = slices.Concat(z.expand(args[0], i), negated(args[1]))
	case op == expr.OpNeg:
		addends = negated(args[0])
	case op == expr.OpMul:
		addends = z.times(z.expand(args[0], i), z.expand(args[1], i))
	case op == expr.OpDiv && args[0] != one:
		addends = z.times(z.expand(args[0], i), z.expand(g.Div(one, args[1]), i))
	case op == expr.OpPowInt && 0 < g.Aux(n) && g.Aux(n) <= mostPower:
		addends = z.times(z.expand(args[0], i), z.expand(g.PowInt(args[0], g.Aux(n)-1), i))
	default:
		addends = []addend{{one, []Node{n}}}
	}
	addends = z.collected(addends)
	z.expanded[[2]Node{n, i}] = addends
	return addends
}

func (z *Normalizer) times(xs, ys []addend) (products []addend) {
	for _, x := range xs {
		for _, y := range ys {
			z.Meter.Spend(visitWork * int64(len(x.factors)+len(y.factors)))
			z.spend()
			factors := slices.Concat(x.factors, y.factors)
			slices.SortStableFunc(factors, z.byDigest)
			products = append(products, addend{z.G.Mul(x.coefficient, y.coefficient), factors})
		}
	}
	return products
}

func (t *Terms) byDigest(a, b Node) int { return cmp.Compare(t.Digest(a), t.Digest(b)) }

func (z *Normalizer) collected(addends []addend) (sums []addend) {
	slices.SortStableFunc(addends, func(a, b addend) int { return slices.CompareFunc(a.factors, b.factors, z.byDigest) })
	for _, a := range addends {
		if last := len(sums) - 1; last >= 0 && slices.Equal(sums[last].factors, a.factors) {
			sums[last].coefficient = z.G.Add(sums[last].coefficient, a.coefficient)
		} else {
			sums = append(sums, a)
		}
	}
	for i := range sums {
		sums[i].coefficient = z.Simplify(sums[i].coefficient)
	}
	return slices.DeleteFunc(sums, func(a addend) bool { return z.G.IsInt(a.coefficient, 0) })
}

// algebraWork is the price of a unit of the algebra's work, as in the kernel.
const algebraWork = 6

// Simplify is the algebra's form of a regular number. That depends on how the variables are numbered,
// so it is found in a graph where their order is that of their digests.
func (t *Terms) Simplify(n Node) Node {
	if len(t.G.Args(n)) == 0 {
		return n
	}
	if simple, ok := t.simplified[n]; ok {
		return simple
	}
	atoms := t.AtomsIn(n)
	slices.SortStableFunc(atoms, t.byDigest)
	apart, back := expr.New(), map[Node]Node{}
	there := t.numbered(apart, atoms).Rewrite(n)
	for i, atom := range atoms {
		back[apart.Var(i)] = atom
	}
	ring := algebra.New(apart, nil)
	there, _ = ring.Simplify(there)
	t.Meter.Spend(algebraWork * int64(ring.Work()))
	t.simplified[n] = expr.NewRewriter(apart, t.G, back).Rewrite(there)
	return t.simplified[n]
}

// numbered copies terms to a graph whose variables are the given atoms.
func (t *Terms) numbered(to *expr.Graph, atoms []Node) *expr.Rewriter {
	vars := map[Node]Node{}
	for i, atom := range atoms {
		vars[atom] = to.Var(i)
	}
	return expr.NewRewriter(t.G, to, vars)
}
