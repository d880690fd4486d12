package general

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func (s *solver) isLaw(scope reduce.Scope) bool {
	return strings.HasSuffix(s.Atom(scope.Range[1]).Name, reduce.CountOfLaw)
}

// doubled writes a total as a sum of sums whose inner range is the given one, or is expr.None. With lifting false, it only
// takes the factors of its term inside a total among them. Otherwise it also spreads a term over a row that sums to 1.
func (v *view) doubled(total node, scope reduce.Scope, lifting bool) node {
	g, own := v.G, v.ScopeOf(v.Atom(total))
	inner, j := v.inside(own)
	term := inner.z.Normal(v.Open(total, j))
	spread := func(row, factor node) node {
		return v.totalOver(own, j, v.Bind(reduce.Total, scope, func(i node) node { return g.Mul(v.Open(row, i), factor) }))
	}
	isRow := func(n node) bool { return v.isOver(n, scope) && v.occurs(j, n) }
	rows := slicex.Filter(v.AtomsIn(term), isRow)
	for _, row := range rows {
		if isMultiple(v.G, term, row) {
			return spread(row, g.Substitute(term, map[node]node{row: g.Int(1)}))
		}
	}
	for _, deep := range slicex.Filter(v.AtomsIn(term), func(n node) bool { return v.Atom(n).Kind == reduce.Total && v.occurs(j, n) && isMultiple(g, term, n) }) {
		if double := inner.doubled(deep, scope, false); double != expr.None {
			return spread(v.Swapped(double), g.Substitute(term, map[node]node{deep: g.Int(1)}))
		}
	}
	switch {
	case !lifting:
	case len(rows) == 1 && (term == g.XLogY(rows[0], rows[0]) || term == g.Neg(g.XLogY(rows[0], rows[0]))):
		share := g.Log(rows[0])
		if g.Op(term) == expr.OpNeg {
			share = g.Neg(share)
		}
		return spread(rows[0], g.If(g.Less(g.Int(0), rows[0]), share, g.Int(0)))
	case len(rows) == 0:
		for _, c := range inner.facts {
			if g.Op(c.fact) == expr.OpEqual && isRow(g.Arg(c.fact, 0)) && g.IsInt(g.Arg(c.fact, 1), 1) {
				return spread(g.Arg(c.fact, 0), term)
			}
		}
	}
	return expr.None
}

// axis is the range of one index of a double sum. Where the other index has the same range, it says which of a matrix's it is.
type axis struct {
	reduce.Scope
	square, columns bool
}

func (v *view) axes() (axes []axis) {
	totals := v.totalsOf(v.AtomsIn(v.z.Normal(v.goal.Show)))
	for _, scope := range v.scopes(true) {
		square := slices.ContainsFunc(totals, func(n node) bool {
			return v.isOver(n, scope) && !v.isLaw(scope) && slices.ContainsFunc(v.AtomsIn(v.Atom(n).Body()), func(inner node) bool { return v.isOver(inner, scope) && !v.IsClosed(inner) })
		})
		if axes = append(axes, axis{Scope: scope, square: square}); square {
			axes = append(axes, axis{scope, true, true})
		}
	}
	return axes
}

func (s *solver) isAlong(total node, a axis) bool {
	columns := false
	s.Walk([]node{total}, func(n node) bool {
		entry := s.Atom(n)
		columns = columns || entry.Kind == reduce.Entry && s.Atom(entry.Args[0]).Kind == reduce.Row && entry.Args[1] == s.Atom(total).Variable()
		return a.square
	})
	return s.isOver(total, a.Scope) && columns == a.columns
}

// turned gives a total as one along an axis, and the moves that show the two to be equal. It is expr.None if there is no other such form.
func (v *view) turned(total node, a axis, lifting bool) (_ node, moves []move) {
	value := v.z.Normal(total)
	if v.isAlong(total, a) {
		return expr.None, nil
	}
	double := v.doubled(total, a.Scope, lifting && !v.G.IsConstant(value))
	if double == expr.None || isReplaced(v.goal, v.Swapped(double)) || v.z.Normal(v.Swapped(double)) == value {
		return expr.None, nil
	}
	if v.z.Normal(double) != value {
		moves = append(moves, by(reduce.AddUp, v.G.Equal(double, total)))
	}
	return v.Swapped(double), append(moves, by(reduce.Swap, double))
}

// turning gives the moves after which each total that can be is also known as one along an axis.
func (v *view) turning(a axis, lifting bool) (moves []move) {
	for _, total := range v.totalsOf(v.AtomsIn(v.z.Normal(v.goal.Show))) {
		if other, own := v.turned(total, a, lifting); other != expr.None {
			if value := v.z.Normal(total); !v.G.IsConstant(value) {
				v.reasons[own[len(own)-1].terms[0]] = ""
			}
			moves = slices.Concat(moves, own, v.replacement(v.goal, other, v.z.Normal(total)))
		}
	}
	return moves
}

// along is the summation of just the totals along an axis.
func (v *view) along(a axis) *summation {
	u := v.summation(a.Scope)
	u.moments = slicex.Filter(u.moments, func(m moment) bool { return u.isCount(m) || v.isAlong(m.total, a) })
	return u
}

// fubini brings the double sums of an equation into one order.
func (s *solver) fubini(g goal, st state) (*proof, bool) {
	v := s.viewOf(g)
	for _, a := range v.axes() {
		if moves := v.turning(a, false); len(moves) > 0 {
			if p := s.steps(g, st, moves, func(next goal) *proof {
				if v := s.viewOf(next); v.scalar(nil, 0) != nil {
					return v.conclude(st, nil, 0)
				}
				return nil
			}); p != nil {
				return p, true
			}
		}
	}
	return nil, false
}

// nested takes each range of a double sum in turn as the outer one. What is left at one of its indices is a goal with totals of its own.
func (v *view) nested(st state) *proof {
	show := v.z.Normal(v.goal.Show)
	if !slices.ContainsFunc(v.totalsOf(v.AtomsIn(show)), func(n node) bool { return v.isNested(n) && !v.G.IsConstant(v.z.Normal(n)) }) {
		return nil
	}
	scopes := v.axes()
	// The range of a total that cannot be turned has to be the outer one.
	slices.SortStableFunc(scopes, func(a, b axis) int {
		return cmp.Or(v.stuck(a, true)-v.stuck(b, true), v.stuck(a, false)-v.stuck(b, false))
	})
	scopes = slicex.Filter(scopes, func(scope axis) bool { return v.stuck(scope, true) == v.stuck(scopes[0], true) })
	var blind []func() *proof
	for _, scope := range scopes {
		moves := v.turning(scope, true)
		following := func(found guess) *proof {
			return v.steps(v.goal, st, moves, func(next goal) *proof { return v.viewOf(next).along(scope).follow(st, found) })
		}
		u := v.viewOf(v.after(v.goal, moves)).along(scope)
		for found := range u.guesses(unaided) {
			if p := following(found); p != nil {
				return p
			}
		}
		blind = append(blind, func() *proof { return following(u.tangent(u.gaps()[0])) })
	}
	for _, attempt := range blind {
		if p := attempt(); p != nil {
			return p
		}
	}
	return nil
}

// after is the goal that some moves leave, whatever they owe.
func (s *solver) after(g goal, moves []move) goal {
	for _, m := range moves {
		if _, left := s.Apply(g, m.rule, m.terms...); len(left) > 0 {
			g = left[0]
		}
	}
	return g
}

// stuck counts the totals of the conclusion that are no sums over a range, in any order.
func (v *view) stuck(scope axis, lifting bool) int {
	gap := v.gapOf(v.z.Normal(v.goal.Show))
	return len(slicex.Filter(v.totalsOf(v.AtomsIn(v.Simplify(gap))), func(total node) bool {
		return !v.G.IsConstant(v.z.Normal(total)) && !v.isAlong(total, scope) && v.doubled(total, scope.Scope, lifting) == expr.None
	}))
}

// tangent is the tangent plane of the gap at the totals, with its constant on the first weight.
func (u *summation) tangent(gap node) guess {
	v, g := u.outer, u.outer.G
	found, rest := guess{op: expr.OpLessEq}, gap
	for k, m := range u.moments {
		slope := u.slope(gap, m)
		if u.isCount(m) || slices.ContainsFunc(u.moments[:k], func(other moment) bool { return other.variable == m.variable }) {
			slope = g.Int(0)
		}
		found.coefficients, rest = append(found.coefficients, slope), g.Sub(rest, g.Mul(slope, m.value))
	}
	if weights := u.weights(); len(weights) > 0 {
		found.coefficients[slices.Index(u.moments, weights[0])] = v.Simplify(g.Div(rest, weights[0].value))
	}
	region := v.withSigns(false, u.show).region(u.show)
	for _, n := range v.singular(found.coefficients...) {
		if positive := g.Less(g.Int(0), n); !region.Seems(positive) {
			found.conds = append(found.conds, positive)
		}
	}
	return found
}
