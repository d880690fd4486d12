package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// smoothFamily shows that a point is a natural parameter by the family's being smooth, where that is not a fact as it stands.
func (s *solver) smoothFamily(g goal, st state) (*proof, bool) {
	if s.G.Op(g.Show) == expr.OpOr {
		for _, n := range s.find([]node{g.Show}, reduce.Facing) {
			if smooth := s.IsSmooth(s.Atom(n).Args[0]); s.G.Arg(g.Show, 0) == smooth && s.isCheap(g, st, smooth) {
				return s.take(g, st, by(reduce.Have, smooth))
			}
		}
	}
	return nil, false
}

// families makes each psi that a comparison is about a function of a class: by its family's smoothness, or by that over a box.
func (s *solver) families(g goal, st state) (*proof, bool) {
	for _, n := range s.find([]node{g.Show}, reduce.Psi, reduce.PsiSum, reduce.Smoothness, reduce.Peak) {
		a, psi := s.Atom(n), n
		switch a.Kind {
		case reduce.Smoothness:
			psi = s.Make(reduce.Psi, a.Args[0])
			if all := s.find([]node{g.Show}, reduce.PsiSum); len(all) > 0 && s.Atom(all[0]).Args[0] == a.Args[0] {
				continue
			}
		case reduce.Peak:
			psi = s.Make(reduce.PsiOn, a.Args...)
		}
		if st.has(psi) || a.Kind != reduce.Peak && !s.isCheap(g, st, s.IsSmooth(a.Args[0])) {
			continue
		}
		if p, applied := s.take(g, st.after(psi), by(reduce.Meaning, psi)); applied {
			return p, true
		}
	}
	return nil, false
}

// curvatures bounds the second derivative of psi at each number or vector at which the goal has it.
func (s *solver) curvatures(g goal, st state) (*proof, bool) {
	for _, n := range s.variances(g.Show) {
		family, at := s.Atom(n).Args[0], s.Atom(n).Args[1]
		if !s.IsClosed(at) && s.Atom(at).Kind == reduce.Entry {
			at = s.Atom(at).Args[0]
		}
		if s.IsClosed(at) && s.IsClosed(family) && !st.has(n) {
			return s.take(g, st.after(n), by(reduce.Curvature, family, at))
		}
	}
	return nil, false
}

func (s *solver) variances(c node) (found []node) {
	s.Walk([]node{c}, func(n node) bool {
		if s.Atom(n).Kind == reduce.HessPsi {
			found = append(found, n)
		}
		return true
	})
	return found
}

// isAboutPsi reports whether a comparison is one for the inequalities of a function. Those need no entry of the parameters.
func (s *solver) isAboutPsi(c node) bool {
	return len(s.find([]node{c}, reduce.Psi, reduce.PsiSum, reduce.PsiOn, reduce.Smoothness, reduce.Peak)) > 0 && len(s.variances(c)) == 0
}

// boxes puts the psi of a box in place of the family's, at each point of the conclusion that lies in the box.
func (s *solver) boxes(g goal, st state) (*proof, bool) {
	for _, local := range s.find(g.Facts, reduce.PsiOn) {
		for _, n := range s.find([]node{g.Show}, reduce.Value, reduce.Gradient) {
			a := s.Atom(n)
			if st.has(n) || s.Sort(a.Args[0]) != s.Sort(local) || a.Args[0] != s.PsiFor(s.Atom(local).Args[0], a.Args[1]) {
				continue
			}
			st = st.after(n)
			with := s.Make(a.Kind, local, a.Args[1])
			ofGradients := s.Equal(s.Make(reduce.Gradient, a.Args...), s.Make(reduce.Gradient, local, a.Args[1]))
			if p, applied := s.step(g, st, by(reduce.InBox, local, a.Args[1]), func(next goal) *proof {
				p, _ := s.take(next, st.sparing(ofGradients).after(ofGradients), by(reduce.Replace, n, with))
				return p
			}); applied {
				return p, true
			}
		}
	}
	return nil, false
}

// tangentsOfPsi says that psi is convex, for each family that is not known to be smooth.
func (s *solver) tangentsOfPsi(g goal) (found []candidate) {
	for _, psi := range s.find([]node{g.Show}, reduce.Psi, reduce.PsiSum) {
		family := s.Atom(psi).Args[0]
		if s.Knows(g, s.Is(reduce.Convex, psi)) || len(s.find(g.Facts, reduce.PsiOn)) > 0 {
			continue
		}
		points := slicex.Filter(s.pointsOf(roots(g), psi), func(x node) bool { return s.Knows(g, s.Natural(family, x)) })
		for _, u := range points {
			for _, v := range slicex.Filter(points, func(v node) bool { return v != u }) {
				found = append(found, s.added(g, by(reduce.Tangent, psi, u, v), func(*printer) string { return "the convexity of psi" })...)
			}
		}
	}
	return found
}

// exponents compares the exponents of two sides that are products and maxima of exponentials, as densities are.
func (s *solver) exponents(g goal, st state) (*proof, bool) {
	if !s.isComparison(g.Show) || s.hasOnlySymbols(g.Show) || slices.ContainsFunc(s.G.Args(g.Show), func(n node) bool { return !s.isExponential(n) }) {
		return nil, false
	}
	p, applied := s.take(g, st, by(reduce.Logarithm))
	return p, p != nil || applied && len(s.find([]node{g.Show}, reduce.LogBase)) > 0
}

func (s *solver) isExponential(n node) bool {
	switch s.G.Op(n) {
	case expr.OpExp:
		return true
	case expr.OpMul, expr.OpDiv, expr.OpPowInt, expr.OpSqrt, expr.OpMin, expr.OpMax:
		return !slices.ContainsFunc(s.G.Args(n), func(arg node) bool { return !s.isExponential(arg) })
	}
	value, isNumber := s.G.RatValue(n)
	return isNumber && value.Sign() > 0
}
