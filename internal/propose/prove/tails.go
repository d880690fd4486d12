package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// tails guesses what the terms after the n-th could still take from the gap, if they fall like a
// power or geometrically. A gap that falls with n needs that margin to pass from n to n + 1.
func (s *inductor) tails(g goal, n node) []node {
	gap, op, ok := s.k.Gap(g)
	folds := s.series(g.Show)
	if !ok || op == expr.OpEqual || len(folds) != 1 || s.g.Op(folds[0]) != expr.OpSum || s.g.Arg(folds[0], 1) != n {
		return nil
	}
	q, one, total := sequence{s.inspector, s.forms, g.Region, n}, s.g.Int(1), g.Next()
	plain := s.k.Replace(gap, folds[0], total)
	weight, term := s.g.Diff(plain, total), s.g.Open(folds[0], n)
	if weight == expr.None || s.g.DependsOn(weight, total) || s.g.HasFold(term) {
		return nil
	}
	next := q.shifted(term, 1)
	if s.g.DependsOn(plain, n) {
		return s.powerTails(n, s.g.Sub(s.k.At(plain, total, s.g.Int(0)), s.k.At(q.shifted(plain, 1), total, next)))
	}
	tails := []node{s.g.Div(next, s.g.Sub(one, s.g.Div(q.shifted(term, 2), next)))}
	if slope := s.g.Diff(term, n); slope != expr.None {
		power := s.g.Neg(s.g.Div(s.g.Mul(n, slope), term))
		tails = append(tails, s.g.Div(s.g.Mul(n, term), s.g.Sub(power, one)))
	}
	for i, tail := range tails {
		tails[i] = s.forms.simplify(g.Region, s.g.Mul(s.g.Neg(weight), tail))
	}
	return tails
}

const (
	// leastTailSize and greatestTailSize reject a fit whose constant is not of a usual size.
	leastTailSize = 1e-3
	// greatestTailSize is the other end of that range.
	greatestTailSize = 1e3
	// tailSlack gives a second guess room for the terms of lower order.
	tailSlack = 1.1
)

// powerTails fits c/n^p to a gap's fall from n to n + 1. The falls to come then add up to about its integral.
func (s *inductor) powerTails(n, fall node) (tails []node) {
	// At far the leading power dominates. Twelfths include halves, thirds and quarters.
	const far, parts = 1024, 12
	if !slices.Equal(s.g.Vars(fall), s.g.Vars(n)) {
		return nil
	}
	at := func(value int64) float64 { return s.k.Constant(s.k.At(fall, n, s.g.Int(value))).Mid() }
	power := math.Round(parts*math.Log2(at(far)/at(2*far))) / parts
	size := at(far) * math.Pow(far, power) / (power - 1)
	if !(power > 1 && size > leastTailSize && size < greatestTailSize) {
		return nil
	}
	scale := s.g.Pow(n, s.g.Frac(int64(math.Round(parts*(1-power))), parts))
	for _, numerator := range []float64{math.Round(parts * size), math.Ceil(parts*size*tailSlack + 0.5)} {
		tails = append(tails, s.g.Mul(s.g.Frac(int64(numerator), parts), scale))
	}
	return tails
}
