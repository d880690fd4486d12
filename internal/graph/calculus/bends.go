package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// measure is a number u that depends on the point: one affine form or, if radial, the norm of several.
type measure struct {
	forms  []node
	rows   [][]node // the gradients of the forms
	radial bool
	// size is the squared length of each row if the rows are even: orthogonal, and of one length.
	// Otherwise it is the total of their squared lengths.
	size node
	even bool
}

// bend is a function of a measure u.
type bend struct {
	measure
	// curvatures and slopes hold the extremes of its second and first derivatives in u, away from its kinks.
	// The slopes count only if the tails, which are its curvatures far out, are 0.
	curvatures, slopes, tails []node
	// A bend has a derivative, which is a formula in the leaves, or else it is made of arcs.
	derivative node
	*arcs
}

// arcs is a continuous function of u that is quadratic on each side of a knot.
type arcs struct {
	start        node // the slope of the first arc at u = 0, which is a kink if the measure is radial
	inner, outer node // the second derivatives
	knot, jump   node // knot is None if there is one arc; jump is that of the slope
}

// wavy gives the least and greatest second and first derivatives of some functions, in quarters.
var wavy = map[expr.Op]struct{ curvatures, slopes []int64 }{
	expr.OpSoftplus: {[]int64{0, 1}, []int64{0, 4}},
	expr.OpSin:      {[]int64{-4, 4}, []int64{-4, 4}},
	expr.OpCos:      {[]int64{-4, 4}, []int64{-4, 4}},
}

func (f *Function) addBend(weight, n node) bool {
	g, op, args := f.g, f.g.Op(n), f.g.Args(n)
	if ranges, ok := wavy[op]; ok && f.degrees.of(args[0]) == 1 {
		quarters := func(k int64) node { return g.Mul(g.Frac(k, 4), weight) }
		f.bends = append(f.bends, bend{
			measure: f.measureOf(args, false), curvatures: each(ranges.curvatures, quarters), slopes: each(ranges.slopes, quarters),
			derivative: g.Mul(weight, expr.UnaryOf(op).Deriv(g, args[0])),
		})
		return true
	}
	if forms, _ := f.normOf(n); forms != nil {
		zero := g.Int(0)
		f.addArcs(f.measureOf(forms, true), arcs{start: weight, inner: zero, outer: zero, knot: expr.None, jump: zero})
		return true
	}
	if (op == expr.OpMax || op == expr.OpMin) && f.degrees.of(args[0]) == 1 && f.degrees.of(args[1]) == 1 {
		f.add(weight, g.Add(args[1], g.Binary(op, g.Sub(args[0], args[1]), g.Int(0))))
		return true
	}
	return f.addBranches(weight, n)
}

// normOf gives the affine forms whose norm n is, and the node of the sum of their squares, or nil.
func (f *Function) normOf(n node) (forms []node, square node) {
	g := f.g
	switch op := g.Op(n); {
	case op == expr.OpAbs && f.degrees.of(g.Arg(n, 0)) == 1:
		return g.Args(n), g.Square(g.Arg(n, 0))
	case op == expr.OpAbs:
		return f.normOf(g.Arg(n, 0))
	case op != expr.OpSqrt:
		return nil, expr.None
	}
	for terms := slices.Clone(g.Args(n)); len(terms) > 0; terms = terms[1:] {
		switch term := terms[0]; {
		case g.Op(term) == expr.OpAdd:
			terms = append(terms, g.Args(term)...)
		case g.Op(term) == expr.OpPowInt && g.Aux(term) == 2 && f.degrees.of(g.Arg(term, 0)) == 1:
			forms = append(forms, g.Arg(term, 0))
		default:
			return nil, expr.None
		}
		f.spend(1)
	}
	return forms, g.Arg(n, 0)
}

func (f *Function) measureOf(forms []node, radial bool) measure {
	m := measure{forms: forms, rows: each(forms, f.coefficients), radial: radial}
	sizes := each(m.rows, func(row []node) node { return f.g.Dot(row, row) })
	m.size, m.even = sizes[0], len(slices.Compact(slices.Clone(sizes))) == 1 && f.areOrthogonal(m.rows)
	if !m.even {
		m.size = f.g.Total(sizes...)
	}
	return m
}

func (f *Function) areOrthogonal(rows [][]node) bool {
	for i, row := range rows {
		f.spend(i * len(row))
		if slices.ContainsFunc(rows[:i], func(other []node) bool { return !f.isZero(f.g.Dot(row, other)) }) {
			return false
		}
	}
	return true
}

// branching is a node that is below where u is less than the knot, and above where it is greater.
type branching struct{ node, u, knot, below, above node }

// branchingIn finds the outermost if, min or max in n, provided that it compares something with a constant.
func (f *Function) branchingIn(n node) (b branching, ok bool) {
	g := f.g
	for _, m := range slices.Backward(g.Reachable(n)) {
		f.spend(1)
		switch op, args := g.Op(m), g.Args(m); {
		case f.isConstant(m):
			continue
		case op == expr.OpMax:
			b = branching{m, args[0], args[1], args[1], args[0]}
		case op == expr.OpMin:
			b = branching{m, args[0], args[1], args[0], args[1]}
		case op == expr.OpIf && (g.Op(args[0]) == expr.OpLess || g.Op(args[0]) == expr.OpLessEq):
			b = branching{m, g.Arg(args[0], 0), g.Arg(args[0], 1), args[1], args[2]}
		default:
			continue
		}
		if f.isConstant(b.u) {
			b.u, b.knot, b.below, b.above = b.knot, b.u, b.above, b.below
		}
		return b, !f.isConstant(b.u) && f.isConstant(b.knot)
	}
	return b, false
}

// addBranches takes a formula with one branching, whose two cases are quadratics in a measure that meet at the knot.
func (f *Function) addBranches(weight, n node) bool {
	g := f.g
	b, ok := f.branchingIn(n)
	if !ok || g.HasFold(n) {
		return false
	}
	t := g.Fresh()
	inT := map[node]node{b.u: t}
	forms, square := f.normOf(b.u)
	radial := forms != nil
	if radial {
		inT[square] = g.Square(t)
	} else if forms = []node{b.u}; f.degrees.of(b.u) != 1 {
		return false
	}
	below, above := f.replaced(f.replaced(n, map[node]node{b.node: b.below}), inT), f.replaced(f.replaced(n, map[node]node{b.node: b.above}), inT)
	m, degrees := f.measureOf(forms, radial), degreesIn(g, t)
	if !m.even || !f.isConstant(below) || !f.isConstant(above) || max(degrees.of(below), degrees.of(above)) > 2 {
		return false
	}
	at := func(p, u node) node { return g.Substitute(p, map[node]node{t: u}) }
	gap, normal := g.Sub(above, below), algebra.New(g, nil)
	defer func() { f.spend(normal.Work()) }()
	if !normal.IsZero(at(gap, b.knot)) {
		return false
	}
	jump := at(g.Diff(gap, t), b.knot)
	if normal.IsZero(jump) {
		jump = g.Int(0)
	}
	if radial {
		f.assumed = append(f.assumed, g.Less(g.Int(0), b.knot))
	}
	weighted := func(p node) node {
		if p = at(p, g.Int(0)); f.isZero(p) {
			return p
		}
		return g.Mul(weight, p)
	}
	f.addArcs(m, arcs{
		start: weighted(g.Diff(below, t)), inner: weighted(g.Diff(g.Diff(below, t), t)), outer: weighted(g.Diff(g.Diff(above, t), t)),
		knot: b.knot, jump: weighted(jump),
	})
	return true
}

// replaced is n, which has no fold, with other nodes in place of some of its parts.
func (f *Function) replaced(n node, with map[node]node) node {
	done := map[node]node{}
	for _, m := range f.g.Reachable(n) {
		var given bool
		if done[m], given = with[m]; !given {
			done[m] = f.g.With(m, each(f.g.Args(m), func(arg node) node { return done[arg] })...)
		}
	}
	f.spend(len(done))
	return done[n]
}

// addArcs relies on this for a radial measure: across the radius the curvature is slope/u. With no kinks that is an average
// of the two second derivatives, and a kink moves it only in the direction in which the kink is itself unbounded.
func (f *Function) addArcs(m measure, a arcs) {
	g := f.g
	b := bend{measure: m, arcs: &a, derivative: expr.None, curvatures: []node{a.inner, a.outer}, slopes: []node{a.start}, tails: []node{a.outer}}
	if a.knot != expr.None {
		b.slopes = append(b.slopes, a.before(g), g.Add(a.before(g), a.jump))
	}
	if !m.radial {
		b.tails = append(b.tails, a.inner)
	}
	f.bends = append(f.bends, b)
}

// before is the slope just before the knot.
func (a *arcs) before(g *expr.Graph) node { return g.Add(a.start, g.Mul(a.inner, a.knot)) }

// peak is a multiple of the maximum of three or more affine forms.
type peak struct {
	weight node
	forms  []node
	rows   [][]node
}

func (f *Function) addPeak(weight, n node) bool {
	g := f.g
	var forms []node
	for open := []node{n}; len(open) > 0; open = open[1:] {
		f.spend(1)
		switch m := open[0]; {
		case f.degrees.of(m) <= 1:
			forms = append(forms, m)
		case g.Op(m) == expr.OpMax:
			open = append(open, g.Args(m)...)
		case g.Op(m) == expr.OpAbs && f.degrees.of(g.Arg(m, 0)) == 1:
			forms = append(forms, g.Arg(m, 0), g.Neg(g.Arg(m, 0)))
		default:
			return false
		}
	}
	if len(forms) > 2 {
		f.peaks = append(f.peaks, peak{weight, forms, each(forms, f.coefficients)})
	}
	return len(forms) > 2
}

// kink is a jump in the slope, unless its jump or its size is 0. It is convex if the jump is positive.
type kink struct {
	jump, size node
	// here is the condition, in the leaves, that the point lies on it.
	here node
}

// kinks lists those of each part that has any.
func (f *Function) kinks() (byPart [][]kink) {
	g := f.g
	for _, b := range f.bends {
		var own []kink
		if b.radial && !f.isZero(b.start) {
			own = append(own, kink{b.start, b.size, g.Same(b.forms, slices.Repeat([]node{g.Int(0)}, len(b.forms)))})
		}
		if b.arcs != nil && !f.isZero(b.jump) {
			own = append(own, kink{b.jump, b.size, g.Equal(b.u(g), b.knot)})
		}
		if own != nil {
			byPart = append(byPart, own)
		}
	}
	for _, p := range f.peaks {
		// The pieces at the top all have one slope exactly if each has that of the first among them.
		first, top := p.firstSlope(g), g.Combine(expr.OpMaxOver, p.forms)
		var sizes, ridges []node
		for i, row := range p.rows {
			apart := g.Difference(row, p.rows[0])
			sizes, ridges = append(sizes, g.Dot(apart, apart)), append(ridges, g.And(g.LessEq(top, p.forms[i]), g.Not(g.Same(row, first))))
		}
		byPart = append(byPart, []kink{{p.weight, g.Total(sizes...), g.Or(ridges...)}})
	}
	return byPart
}

// firstSlope is the gradient of the first of the greatest pieces.
func (p peak) firstSlope(g *expr.Graph) []node {
	slope, top := p.rows[0], p.forms[0]
	for i, form := range p.forms[1:] {
		slope, top = g.Either(g.LessEq(form, top), slope, p.rows[i+1]), g.Max(top, form)
	}
	return slope
}

// u is the measure as a formula in the leaves.
func (m measure) u(g *expr.Graph) node {
	if m.radial {
		return g.Sqrt(g.Dot(m.forms, m.forms))
	}
	return m.forms[0]
}

// back is the combination of the rows with these weights.
func (m measure) back(g *expr.Graph, weights []node) []node {
	total := g.Scaled(weights[0], m.rows[0])
	for i, row := range m.rows[1:] {
		total = g.Sum(total, g.Scaled(weights[i+1], row))
	}
	return total
}

// everyKink is the condition that each kink is absent or has a jump that passes the test.
func (f *Function) everyKink(test func(jump node) node) node {
	return f.g.And(each(slices.Concat(f.kinks()...), func(k kink) node { return f.g.Or(f.g.LessEq(k.size, f.g.Int(0)), test(k.jump)) })...)
}

func (f *Function) kinksAreConvex() node {
	return f.everyKink(func(jump node) node { return f.g.LessEq(f.g.Int(0), jump) })
}

func (f *Function) hasNoKinks() node {
	return f.everyKink(func(jump node) node { return f.g.Equal(jump, f.g.Int(0)) })
}
