package inputs

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// line is the inputs that differ from a base in one variable. On a simplex a second entry takes up the change.
// Its points are numbered in order by their ranks, so that a bisection ends at two neighbours.
type line struct {
	*Space
	base            []float64
	moving, partner int // partner is -1 off a simplex
	// unit is the distance between neighbours, or 0 if every float is on the line.
	unit        float64
	first, last int64
}

// lineThrough reports false if the variable has no room to move.
func (s *Space) lineThrough(base []float64, moving int, rng *rand.Rand) (line, bool) {
	l := line{Space: s, base: base, moving: moving, partner: -1}
	if slices.ContainsFunc(base, func(x float64) bool { return !(math.Abs(x) < math.Inf(1)) }) {
		return l, false
	}
	lo, hi := s.span(moving, base)
	if s.Problem.Vars[moving].Integer {
		l.unit = 1
	}
	for _, block := range s.blocks {
		if k, n := slices.Index(block.Vars, moving), len(block.Vars); block.Kind == problem.Simplex && k >= 0 && n > 1 {
			l.partner, l.unit = block.Vars[(k+1+rng.IntN(n-1))%n], s.format.SimplexUnit()
			hi = base[moving] + base[l.partner]
		}
	}
	if !(lo < hi) {
		return l, false
	}
	l.first, l.last = l.rank(lo), l.rank(hi)
	return l, true
}

func (l line) rank(t float64) int64 {
	if l.unit == 0 {
		return l.format.Rank(t)
	}
	// Beyond this, not every multiple of the unit is a float.
	most := 1 / l.format.SimplexUnit()
	return int64(min(max(t/l.unit, -most), most))
}

func (l line) value(rank int64) float64 {
	if l.unit == 0 {
		return l.format.At(rank)
	}
	return float64(rank) * l.unit
}

func (l line) lacks(rank int64) bool { return rank < l.first || rank > l.last }

// points gives the inputs at those of the ranks that are on the line.
func (l line) points(ranks ...int64) (points [][]float64) {
	for _, rank := range ranks {
		if l.lacks(rank) {
			continue
		}
		x := slices.Clone(l.base)
		if x[l.moving] = l.value(rank); l.partner >= 0 {
			x[l.partner] += l.base[l.moving] - x[l.moving]
		}
		points = append(points, x)
	}
	return points
}

// landmarks are the ranks of 0, 1, the ends, and the floats at which underflow begins and ends.
func (l line) landmarks() []int64 {
	ranks := []int64{0, l.first, l.last, l.first + 1, l.last - 1, l.rank(1), l.rank(-1), 1, -1}
	v, g := l.Problem.Vars[l.moving], l.Problem.Graph
	if v.Integer {
		// The reach of an unbounded integer is no end, and costs the most to try.
		return slices.DeleteFunc(ranks, func(r int64) bool {
			return l.lacks(r) || g.IsInf(v.Lo, -1) && r <= l.first+1 || g.IsInf(v.Hi, 1) && r >= l.last-1
		})
	}
	normal := l.rank(l.format.leastNormal())
	return slices.DeleteFunc(append(ranks, normal, -normal), l.lacks)
}

// unrolledTerms is how many terms of sums are written out, to find the branches in them. More would each get too few inputs.
const unrolledTerms = 64

// restrict writes formulas as functions of the moving variable alone, which is Var(0) of a new graph.
// That drops the branches that the base does not take.
func (l line) restrict(formulas []expr.Node) (*expr.Graph, []expr.Node) {
	from, g, values := l.Problem.Graph, expr.New(), map[expr.Node]expr.Node{}
	for i, x := range l.base {
		switch variable := from.FindVar(i); {
		case variable == expr.None:
		case i == l.moving:
			values[variable] = g.Var(0)
		case i == l.partner:
			values[variable] = g.Sub(Exact(g, x+l.base[l.moving]), g.Var(0))
		default:
			values[variable] = Exact(g, x)
		}
	}
	r := expr.NewRewriter(from, g, values)
	r.Unroll = unrolledTerms
	restricted := make([]expr.Node, len(formulas))
	for i, n := range formulas {
		restricted[i] = r.Rewrite(n)
	}
	return g, restricted
}
