package general

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// candidate is a fact that some moves would add.
type candidate struct {
	fact  node
	moves []move
	// why names the fact for a reader.
	why func(p *printer) string
	// style tells the two forms of the inequalities of a smooth function apart.
	style style
}

// style is a way to state that a function is smooth. A proof reads best if it keeps to one.
type style int

const (
	anyStyle      style = iota
	parabolas           // the bounds from above and below by a parabola at a tangent
	interpolating       // the one inequality that implies them
)

// reach is how far from the claim's own points the candidates are sought.
type reach int

const (
	ownPoints     reach = iota // each function at the points where the claim uses it
	allPoints                  // at every point that the claim names
	helpfulPoints              // and one gradient step from each of those
)

// function is one with its strongest property of each kind, or true in its place.
type function struct {
	node       node
	properties []node
}

func (s *solver) functions(g goal) (found []function) {
	var named []node
	for _, truth := range s.held(g, reduce.Convex, reduce.Smooth, reduce.Lipschitz, reduce.Subgradient) {
		named = with(named, s.Atom(truth).Args[0])
	}
	for _, f := range named {
		of := func(kinds ...reduce.Kind) node {
			for _, kind := range kinds {
				for _, truth := range s.held(g, kind) {
					if s.Atom(truth).Args[0] == f {
						return s.Holds(truth)
					}
				}
			}
			return s.G.Bool(true)
		}
		found = append(found, function{f, []node{of(reduce.StronglyConvex, reduce.Convex), of(reduce.Smooth), of(reduce.Lipschitz)}})
	}
	return found
}

// pointsOf lists the points at which some terms use f, or any function of its space if it is a formula.
func (s *solver) pointsOf(roots []node, f node) (points []node) {
	for _, n := range s.find(roots, reduce.Value, reduce.Gradient, reduce.Subgradient) {
		if args := s.Atom(n).Args; args[0] == f || s.Atom(f).Kind == reduce.Formula && s.Sort(args[0]) == s.Sort(f) {
			points = with(points, args[1])
		}
	}
	return points
}

// uncancelled leaves out the points whose values cancel wherever they stand. They would only make the program degenerate.
func (s *solver) uncancelled(z *reduce.Normalizer, conds []node, f node, points []node) []node {
	if s.Atom(f).Kind == reduce.Formula {
		return points
	}
	left := s.pointsOf(slicex.Map(conds, func(c node) node {
		if c = z.Normal(c); s.isComparison(c) && s.G.IsReal(c) && s.mentions(c, reduce.Value) {
			return s.Simplify(s.G.Sub(s.G.Arg(c, 0), s.G.Arg(c, 1)))
		}
		return c
	}), f)
	if len(left) >= len(points) {
		return points
	}
	return slicex.Filter(points, func(x node) bool { return slices.Contains(left, x) || slices.Contains(left, z.Normal(x)) })
}

// pool lists the points of a sort at which something that holds everywhere may be worth stating.
func (s *solver) pool(g goal, sort reduce.Sort, r reach) (points []node) {
	for _, n := range s.find(roots(g), reduce.Value, reduce.Gradient, reduce.Subgradient, reduce.Member) {
		points = with(points, s.Atom(n).Args[1])
	}
	ofSort := func(n node) bool { return s.Sort(n) == sort }
	if points = slicex.Filter(points, ofSort); r > ownPoints && sort.Shape == reduce.Vector || len(points) == 0 {
		points = with(points, slicex.Filter(s.find([]node{g.Show}, reduce.VectorSymbol, reduce.NumberSymbol), ofSort)...)
	}
	for _, f := range s.functions(g) {
		if class := s.ClassOf(f.node, f.properties...); r == helpfulPoints && class.L != expr.None && s.Sort(f.node).Point() == sort {
			for _, x := range s.pointsOf(roots(g), f.node) {
				points = with(points, s.Minus(x, s.Apply2(expr.OpDiv, s.Make(reduce.Gradient, f.node, x), class.L)))
			}
		}
	}
	return points
}

// row is a point with a gradient or a subgradient there.
type row struct{ point, slope node }

// rows has the subgradients that are known, and the gradients at the other points.
func (s *solver) rows(g goal, z *reduce.Normalizer, f node, points []node) (rows []row) {
	var seen []node
	for _, truth := range s.held(g, reduce.Subgradient) {
		if args := s.Atom(truth).Args; args[0] == f {
			rows, seen = append(rows, row{args[1], args[2]}), append(seen, z.Normal(args[1]))
		}
	}
	for _, x := range points {
		if normal := z.Normal(x); !slices.Contains(seen, normal) {
			rows, seen = append(rows, row{x, s.Make(reduce.Gradient, f, x)}), append(seen, normal)
		}
	}
	return rows
}

const (
	// mostRows is the most points of one function. Twenty-four gradient steps have as many, and a few more would pass the limit of work.
	mostRows = 26
	// fewRows is the most for which the simpler inequalities stand beside the one that implies them.
	fewRows = 5
	// mostInstances bounds those of the user's hypotheses.
	mostInstances = 200
)

func (s *solver) candidates(g goal, st state, z *reduce.Normalizer, r reach) (found []candidate) {
	for _, truth := range s.held(g, reduce.All, reduce.Every) {
		found = s.instances(g, st, candidate{fact: s.Holds(truth), why: s.hypothesis(truth)}, nil, r, found)
	}
	found = slices.Concat(found, s.constrainedMinima(g), s.tangentsOfPsi(g))
	mentioned := append(roots(g), slicex.Map(found, func(c candidate) node { return c.fact })...)
	for _, f := range s.functions(g) {
		points := s.pointsOf(mentioned, f.node)
		if r > ownPoints {
			points = with(points, s.pool(g, s.Sort(f.node).Point(), r)...)
		} else {
			points = s.uncancelled(z, mentioned, f.node, points)
		}
		found = append(found, s.inequalities(g, f, s.rows(g, z, f.node, points))...)
		if lipschitz := f.properties[2]; s.G.Op(lipschitz) != expr.OpTrue && s.G.Op(f.properties[0]) == expr.OpTrue && s.mentions(g.Show, reduce.Value) {
			found = s.lipschitzValues(g, st, s.TruthIn(lipschitz), r, found)
		}
	}
	return found
}

// added lists the facts that a move would add.
func (s *solver) added(g goal, m move, why func(*printer) string) (found []candidate) {
	_, left := s.Apply(g.Showing(s.G.Bool(false)), m.rule, m.terms...)
	for _, next := range left {
		for _, fact := range next.Facts[len(g.Facts):] {
			found = append(found, candidate{fact: fact, moves: []move{m}, why: why})
		}
	}
	return found
}

func (s *solver) lipschitzValues(g goal, st state, truth node, r reach, found []candidate) []candidate {
	for _, c := range s.added(g, by(reduce.Meaning, truth), func(p *printer) string { return p.text(truth) }) {
		if s.isQuantified(s.TruthIn(c.fact)) {
			found = s.instances(g, st, c, nil, r, found)
		}
	}
	return found
}

// constrainedMinima gives the first-order conditions at each point where a hypothesis says that a function is least on a set.
func (s *solver) constrainedMinima(g goal) (found []candidate) {
	for _, member := range s.held(g, reduce.Member) {
		set, x := s.Atom(member).Args[0], s.Atom(member).Args[1]
		for _, property := range s.held(g, reduce.Differentiable, reduce.StronglyConvex) {
			if f := s.Atom(property).Args[0]; s.Sort(f).Point() != s.Sort(x) || !s.Knows(g, s.LeastOn(set, f, x)) {
				continue
			}
			for _, y := range s.members(g, set) {
				found = append(found, s.added(g, by(reduce.Constrained, set, s.Holds(property), x, y), func(p *printer) string {
					return "the condition for a minimum on " + p.text(set)
				})...)
			}
		}
	}
	return slicex.Filter(found, func(c candidate) bool { return s.isComparison(c.fact) })
}

func (s *solver) inequalities(g goal, f function, rows []row) (found []candidate) {
	if len(rows) > mostRows {
		panic(&reduce.RefusedError{Reason: "no general proof was sought: the claim uses one function at more than 26 points"})
	}
	smooth := s.G.Op(f.properties[1]) != expr.OpTrue
	// The gradient of a formula is found by the chain rule, which a kink does not allow.
	opaque := s.Atom(f.node).Kind == reduce.Formula && len(s.kinkedParts(g, f.node)) > 0
	for _, x := range rows {
		for _, y := range rows {
			terms := slices.Concat([]node{f.node}, f.properties, []node{x.point, x.slope, y.point, y.slope})
			for _, fact := range s.Inequalities(terms) {
				c, atOne := s.G.LessEq(s.G.Int(0), fact.Gap), !s.mentions(fact.Gap, reduce.Value)
				if atOne != (x == y) || styleOf(fact.Name, smooth) == parabolas && len(rows) > fewRows ||
					opaque && slices.ContainsFunc(s.find([]node{c}, reduce.Gradient), func(n node) bool { return s.Atom(n).Args[0] == f.node }) {
					continue
				}
				if styleOf(fact.Name, smooth) == interpolating && s.G.Op(fact.Gap) == expr.OpSub && len(rows) <= fewRows {
					s.foldTurn(s.G.Arg(fact.Gap, 1), f, x, y)
				}
				found = append(found, candidate{c, []move{by(reduce.Interpolate, terms...)}, func(p *printer) string {
					if atOne {
						return fact.Name + " of " + p.text(f.node)
					}
					return p.source(fact.Name, f)
				}, styleOf(fact.Name, smooth)})
			}
		}
	}
	return found
}

// foldTurn notes that the last term of an interpolation inequality is norm(gx - gy - mu*(x - y))^2, where mu is -L without convexity.
func (s *solver) foldTurn(turn node, f function, x, y row) {
	class := s.ClassOf(f.node, f.properties...)
	if class.Mu == expr.None {
		class.Mu = s.G.Neg(class.L)
	}
	if !s.G.IsInt(class.Mu, 0) {
		s.folded[turn] = s.Squared(s.Minus(s.Minus(x.slope, y.slope), s.Apply2(expr.OpMul, class.Mu, s.Minus(x.point, y.point))))
	}
}

// cauchySchwarz bounds the inner product of each two vectors whose norms the conclusion has.
func (s *solver) cauchySchwarz(g goal) (found []candidate) {
	norms := slicex.Filter(s.AtomsIn(g.Show), func(n node) bool { return s.Atom(n).Kind == reduce.Norm })
	for i, m := range norms {
		for _, n := range norms[i+1:] {
			if u, v := s.Atom(m).Args[0], s.Atom(n).Args[0]; s.Sort(u) == s.Sort(v) {
				for _, dot := range []node{s.Dot(u, v), s.G.Neg(s.Dot(u, v))} {
					found = append(found, candidate{
						fact: s.G.LessEq(dot, s.G.Mul(m, n)), moves: []move{by(reduce.Cauchy, u, v)}, why: func(*printer) string { return "Cauchy-Schwarz" },
					})
				}
			}
		}
	}
	return found
}

func styleOf(name string, smooth bool) style {
	switch {
	case smooth && (strings.HasSuffix(name, "tangent") || strings.HasSuffix(name, "descent lemma")):
		return parabolas
	case strings.HasSuffix(name, "inequality"):
		return interpolating
	}
	return anyStyle
}
