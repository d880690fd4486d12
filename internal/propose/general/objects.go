package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

var weaker = map[reduce.Kind]reduce.Kind{reduce.Smooth: reduce.Differentiable, reduce.StronglyConvex: reduce.Convex}

func (s *solver) weakerProperties(g goal, st state) (*proof, bool) {
	for _, truth := range s.held(g, reduce.Smooth, reduce.StronglyConvex) {
		if a := s.Atom(truth); !st.has(truth) && !s.Knows(g, s.Is(weaker[a.Kind], a.Args[0])) {
			return s.take(g, st.after(truth), by(reduce.Meaning, truth))
		}
	}
	return nil, false
}

func (s *solver) signsOfNorms(g goal, st state) (*proof, bool) {
	for _, n := range s.AtomsIn(g.Show) {
		if s.Atom(n).Kind == reduce.Norm && !st.has(n) {
			return s.take(g, st.after(n), by(reduce.Meaning, n))
		}
	}
	return nil, false
}

// operators brings in what defines each proximal point and projection.
func (s *solver) operators(g goal, st state) (*proof, bool) {
	for _, n := range s.find(roots(g), reduce.Prox, reduce.Project) {
		if !st.has(n) {
			st = st.after(n)
			if p, applied := s.take(g, st, by(reduce.Meaning, n)); applied {
				return p, true
			}
		}
	}
	return nil, false
}

// property shows one by its definition, or a point's place in a set by two points that it lies between.
func (s *solver) property(g goal, st state) (*proof, bool) {
	truth := s.TruthIn(g.Show)
	if truth == expr.None {
		return nil, false
	}
	switch a := s.Atom(truth); {
	case a.Kind == reduce.Member:
		return s.between(g, st, a.Args[0], a.Args[1]), true
	case a.Kind == reduce.Differentiable && s.Atom(a.Args[0]).Kind != reduce.Formula:
		return nil, true
	}
	p, _ := s.take(g, st, by(reduce.Unfold))
	return p, true
}

func (s *solver) between(g goal, st state, set, point node) *proof {
	members := s.members(g, set)
	for _, weight := range s.find([]node{point}, reduce.NumberSymbol) {
		for _, x := range members {
			for _, y := range members {
				if s.Mixed(weight, x, y) == point {
					p, _ := s.take(g, st, by(reduce.Segment, set, x, y, weight))
					return p
				}
			}
		}
	}
	return nil
}

func (s *solver) members(g goal, set node) (points []node) {
	for _, truth := range s.held(g, reduce.Member) {
		if a := s.Atom(truth); a.Args[0] == set {
			points = append(points, a.Args[1])
		}
	}
	return points
}

// optimality turns a subgradient of a differentiable function into an equation, and one of a sum into one of its part with kinks.
// Of a sum with several such parts it shows the convexity.
func (s *solver) optimality(g goal, st state) (*proof, bool) {
	for _, truth := range s.held(g, reduce.Subgradient) {
		if st.has(truth) || st.aside > 0 {
			continue
		}
		st = st.after(truth)
		args := s.Atom(truth).Args
		m := by(reduce.Stationary, args...)
		switch kinked := s.kinkedParts(g, args[0]); {
		case len(kinked) == 1 && kinked[0] != args[0]:
			m = by(reduce.SplitOff, slices.Concat(args, s.splitAt(g, args[0], kinked[0]))...)
		case len(kinked) > 1:
			m = by(reduce.Have, s.Is(reduce.StronglyConvex, args[0], s.curvature(g, kinked)))
		case len(kinked) > 0:
			continue
		}
		if p, applied := s.take(g, st, m); applied {
			return p, true
		}
	}
	return nil, false
}

// kinkedParts lists the function symbols of f that are not known to be differentiable.
func (s *solver) kinkedParts(g goal, f node) []node {
	return slicex.Filter(s.find([]node{f}, reduce.FunctionSymbol), func(part node) bool { return !s.Knows(g, s.Is(reduce.Differentiable, part)) })
}

// curvature is the constant of strong convexity that the plain sum of some functions would have.
func (s *solver) curvature(g goal, parts []node) node {
	sum := s.G.Int(0)
	for _, truth := range s.held(g, reduce.StronglyConvex) {
		if args := s.Atom(truth).Args; slices.Contains(parts, args[0]) {
			sum = s.G.Add(sum, args[1])
		}
	}
	return sum
}

// splitAt guesses c and the rest for which a formula is c*part + rest.
func (s *solver) splitAt(g goal, formula, part node) []node {
	space := s.Sort(formula).Point()
	if s.Sort(part) != s.Sort(formula) {
		panic(&reduce.RefusedError{Reason: "the claim minimises a formula in a function of another space"})
	}
	valued := func(y node, value int64) node {
		return s.G.Substitute(s.Open(formula, y), map[node]node{s.Make(reduce.Value, part, y): s.G.Int(value)})
	}
	y := s.fresh(g, space)
	rest := s.Bind(reduce.Formula, reduce.Scope{Sort: space}, func(y node) node { return valued(y, 0) })
	return []node{s.Simplify(s.G.Sub(valued(y, 1), valued(y, 0))), part, rest}
}

// equations eliminates a leaf by each equation between vectors, and likewise a gradient at a number.
func (s *solver) equations(g goal, st state) (*proof, bool) {
	if st.aside > 0 {
		return nil, false
	}
	for _, fact := range g.Facts {
		zero := expr.None
		switch args := s.G.Args(fact); {
		case st.has(fact):
		case s.G.Op(fact) == expr.OpEqual && s.mentions(fact, reduce.Gradient):
			zero = s.G.Sub(args[0], args[1])
		case s.G.Op(fact) == expr.OpLessEq && s.G.IsInt(args[1], 0), s.G.Op(fact) == expr.OpEqual && s.G.IsInt(args[1], 0):
			zero = s.VectorIn(args[0])
		}
		if zero != expr.None {
			if p, applied := s.eliminate(g, st, zero); applied {
				return p, true
			}
		}
	}
	return nil, false
}

// eliminate solves "zero is 0" for its newest leaf that it can, and puts the solution in that leaf's place.
func (s *solver) eliminate(g goal, st state, zero node) (*proof, bool) {
	return s.eliminateThen(g, st, zero, func(next goal, _ node) *proof { return s.prove(next, st) })
}

func (s *solver) eliminateThen(g goal, st state, zero node, then func(next goal, leaf node) *proof) (*proof, bool) {
	z := s.Normalizer(g)
	zero = z.Normal(zero)
	var coefficients, leaves []node
	if s.Sort(zero).Shape == reduce.Vector {
		coefficients, leaves = z.Combination(zero)
	} else {
		for _, leaf := range s.AtomsIn(zero) {
			if parts, ok := algebra.New(s.G, nil).Polynomial(zero, leaf); ok && len(parts) == 2 {
				coefficients, leaves = append(coefficients, parts[1]), append(leaves, leaf)
			}
		}
	}
	order := slices.Sorted(slices.Values(leaves))
	slices.Reverse(order)
	for _, leaf := range order {
		solution := s.Minus(leaf, s.Apply2(expr.OpDiv, zero, coefficients[slices.Index(leaves, leaf)]))
		if solution = z.Normal(solution); s.Sort(leaf).Shape == reduce.Number {
			solution = s.Simplify(solution)
		}
		if kind := s.Atom(leaf).Kind; kind == reduce.Entries || s.occurs(leaf, solution) {
			continue
		}
		if p, applied := s.step(g, st, by(reduce.Replace, leaf, solution), func(next goal) *proof { return then(next, leaf) }); applied {
			return p, true
		}
	}
	return nil, false
}

// quadratics gives the gradients of a function whose least and greatest curvatures are equal. Its inequalities
// imply those equations, but no multipliers show it.
func (s *solver) quadratics(g goal, st state) (*proof, bool) {
	if st.aside > 0 {
		return nil, false
	}
	for _, f := range s.functions(g) {
		class, z := s.ClassOf(f.node, f.properties...), s.Normalizer(g)
		least := class.Mu
		if least == expr.None {
			least = s.G.Int(0)
		}
		if class.L == expr.None || !s.G.IsInt(s.Simplify(z.Normal(s.G.Sub(class.L, least))), 0) {
			continue
		}
		rows := s.rows(g, z, f.node, s.pointsOf(roots(g), f.node))
		for i := 1; i < len(rows); i++ {
			straight := s.Apply2(expr.OpMul, class.L, s.Minus(rows[i].point, rows[0].point))
			if p, applied := s.eliminate(g, st, s.Minus(s.Minus(rows[i].slope, rows[0].slope), straight)); applied {
				return p, true
			}
		}
	}
	return nil, false
}
