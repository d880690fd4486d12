package kernel

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// In the extended reals, neither the value of a sum or a product nor whether it is
// defined depends on the order of its terms. The rules here rely on that.
func init() {
	define("induct", rule{terms: "vn", apply: induct})
	define("telescope", rule{terms: "nn", anyGoal: true, introduces: true, apply: telescope})
	define("unfold", rule{terms: "nnn", anyGoal: true, apply: unfold})
	define("total", rule{terms: "nnn", anyGoal: true, apply: total})
	define("termwise", rule{terms: "nn", introduces: true, apply: termwise})
	define("margin", rule{terms: "n", apply: margin})
	define("every", rule{apply: every})
}

func (k *Kernel) integers() Range {
	span := k.reals()
	span.Integer = true
	return span
}

// IsWhole reports whether algebra shows that n is an integer all over the region.
func (r *Region) IsWhole(n expr.Node) bool {
	return r.requireZero(r.k.G.Sub(r.k.G.Floor(n), n), n) == nil
}

// Terms gives the term of a fold over integers at the next variable, and the region on which
// that variable is one of the fold's indices.
func (r *Region) Terms(fold expr.Node) (indices *Region, term expr.Node, err error) {
	g, t := r.k.G, r.Next()
	if !g.Op(fold).IsLoop() || !r.IsWhole(g.Arg(fold, 0)) || !r.IsWhole(g.Arg(fold, 1)) {
		return nil, expr.None, errors.New("that is not a fold between two integers")
	}
	indices = r.WithRange(t, r.k.integers()).Assume(g.LessEq(g.Arg(fold, 0), t), g.LessEq(t, g.Arg(fold, 1)))
	return indices, g.Open(fold, t), nil
}

// IsSeries reports whether n is a sum or a product.
func (k *Kernel) IsSeries(n expr.Node) bool {
	return k.G.Op(n) == expr.OpSum || k.G.Op(n) == expr.OpProd
}

func (r *Region) seriesTerms(fold expr.Node) (*Region, expr.Node, error) {
	if !r.k.IsSeries(fold) {
		return nil, expr.None, errors.New("that is not a sum or a product")
	}
	return r.Terms(fold)
}

// replaced is the goal with a value in place of n, in its hypotheses too.
func (k *Kernel) replaced(goal Goal, n, value expr.Node) Goal {
	to := func(c expr.Node) expr.Node { return k.Replace(c, n, value) }
	return Goal{goal.rebuilt(to), k.pushNot(to(goal.Show)), goal.OnlyDefined}
}

// induct proves the goal where the integer n is a given start, and at n + 1 from n. Of the
// hypotheses on n it keeps the upper bounds, which hold all the way from the start.
func induct(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, n, start := k.G, s.Terms[0], s.Terms[1]
	span, others := goal.Range(n), goal.Without(n)
	if !span.Integer || g.DependsOn(start, n) || !others.IsWhole(start) {
		return nil, errors.New("the variable or the start is not an integer")
	}
	bounds := []expr.Node{k.Below(n, span.Hi, span.HiOpen)}
	for _, c := range goal.Conds() {
		if op := g.Op(c); (op == expr.OpLess || op == expr.OpLessEq) && g.Arg(c, 0) == n && !g.DependsOn(g.Arg(c, 1), n) {
			bounds = append(bounds, c)
		}
	}
	bounded, next := g.And(bounds...), g.Add(n, g.Int(1))
	base := others.Assume(k.At(bounded, n, start))
	step := others.WithRange(n, k.integers()).Assume(g.LessEq(start, n), bounded, k.At(bounded, n, next), goal.Show)
	return []Goal{goal.Shows(g.LessEq(start, n)), base.Shows(k.At(goal.Show, n, start)), step.Shows(k.At(goal.Show, n, next))}, nil
}

// margin puts a number between 0 and the gap, as an induction needs to strengthen its claim
// or to use its hypothesis.
func margin(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	gap, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	return []Goal{goal.Shows(k.Positive(s.Terms[0], strict)), goal.Shows(k.G.LessEq(s.Terms[0], gap))}, nil
}

// telescope replaces a sum or a product by its closed form. The second term, a function of the
// next variable t, is the fold from its Lower end up to t, or from t to its Upper end.
func telescope(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, fold, partial, t := k.G, s.Terms[0], s.Terms[1], goal.Next()
	upper, endErr := parseEnd(s.Data)
	indices, term, err := goal.seriesTerms(fold)
	if err = errors.Join(err, endErr); err != nil {
		return nil, err
	}
	op, from, to, back := g.Op(fold), g.Arg(fold, 0), g.Arg(fold, 1), g.Int(-1)
	ordered := g.LessEq(from, g.Add(to, g.Int(1)))
	if upper {
		from, to, back = to, from, g.Int(1)
	}
	return []Goal{
		goal.Shows(ordered),
		goal.Shows(g.Equal(k.At(partial, t, g.Add(from, back)), g.Combine(op, nil))),
		indices.Shows(g.Equal(partial, g.Combine(op, []expr.Node{k.At(partial, t, g.Add(t, back)), term}))),
		k.replaced(goal, fold, k.At(partial, t, to)),
	}, nil
}

// termwise compares each term of a sum, which is the Lower (left) or Upper side of the goal, with
// a scale times a function of the next variable. The scale times the sum of those takes that side.
func termwise(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, scale, other, t := k.G, s.Terms[0], s.Terms[1], goal.Next()
	upper, err := parseEnd(s.Data)
	_, op, ok := k.Gap(goal)
	if err != nil || !ok {
		return nil, errors.New("the step names no side of a comparison")
	}
	sides, side := slices.Clone(g.Args(goal.Show)), 0
	if upper {
		side = 1
	}
	fold := sides[side]
	indices, term, err := goal.Terms(fold)
	if err != nil || g.Op(fold) != expr.OpSum || g.DependsOn(scale, t) || !goal.Has(enclose.Regular, scale) || !indices.Has(enclose.Regular, other) {
		return nil, errors.New("the side is not a sum, or the new terms may not be finite reals")
	}
	pair := [2]expr.Node{g.Mul(scale, other), g.Mul(scale, other)}
	pair[side] = term
	each := g.LessEq(pair[0], pair[1])
	if op == expr.OpEqual {
		each = g.Equal(pair[0], pair[1])
	}
	sides[side] = g.Mul(scale, g.Fold(expr.OpSum, g.Arg(fold, 0), g.Arg(fold, 1), func(i expr.Node) expr.Node { return k.At(other, t, i) }))
	return []Goal{indices.Shows(each), goal.Shows(g.Compare(op, sides[0], sides[1]))}, nil
}

// maxUnfolded is the most terms that "unfold" takes from one end. An induction needs only a few.
const maxUnfolded = 16

// Offset is b - a, if that is one small integer all over the region.
func (r *Region) Offset(a, b expr.Node) (offset int64, ok bool) {
	g := r.k.G
	if r.Has(enclose.Regular, a) && r.Has(enclose.Regular, b) {
		r.Ring().Use(func(c *algebra.Context) {
			difference, _ := c.Simplify(g.Sub(b, a))
			offset, ok = g.IntValue(difference)
		})
	}
	return offset, ok && -maxUnfolded <= offset && offset <= maxUnfolded
}

// unfold writes out the first and last few terms of a sum or a product, and leaves any between two new ends.
func unfold(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, fold, lo, hi := k.G, s.Terms[0], s.Terms[1], s.Terms[2]
	if _, _, err := goal.seriesTerms(fold); err != nil {
		return nil, err
	}
	before, loOK := goal.Offset(g.Arg(fold, 0), lo)
	after, hiOK := goal.Offset(hi, g.Arg(fold, 1))
	if !loOK || !hiOK || before < 0 || after < 0 {
		return nil, errors.New("the new ends are not a few steps inside the old ones")
	}
	at := func(i expr.Node) expr.Node { return g.Open(fold, i) }
	var parts []expr.Node
	if length, known := goal.Offset(lo, hi); !known || length >= 0 {
		parts = append(parts, g.Fold(g.Op(fold), lo, hi, at))
	}
	for i := range before {
		parts = append(parts, at(g.Add(g.Arg(fold, 0), g.Int(i))))
	}
	for i := range after {
		parts = append(parts, at(g.Add(hi, g.Int(i+1))))
	}
	return []Goal{goal.Shows(g.LessEq(lo, g.Add(hi, g.Int(1)))), k.replaced(goal, fold, g.Combine(g.Op(fold), parts))}, nil
}

// Closed lists, narrowest first, ranges that hold every sum or every product of their members, even an empty one.
func (k *Kernel) Closed(op expr.Op) []Range {
	zero, one, all := k.G.Int(0), k.G.Int(1), k.reals()
	if op == expr.OpSum {
		return []Range{all.WithEnd(false, zero, false), all.WithEnd(true, zero, false), all}
	}
	return []Range{
		all.WithEnd(false, one, false), {Lo: zero, Hi: one, Ends: expr.Ends{LoOpen: true}}, {Lo: zero, Hi: one},
		all.WithEnd(false, zero, true), all.WithEnd(false, zero, false), all,
	}
}

// total puts a new variable for a sum or a product, all of whose terms lie in a Closed range.
func total(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	fold, t := s.Terms[0], goal.Next()
	span, rangeErr := k.ParseRange(s)
	indices, term, err := goal.seriesTerms(fold)
	if err = errors.Join(err, rangeErr); err != nil {
		return nil, err
	}
	if !slices.Contains(k.Closed(k.G.Op(fold)), span) {
		return nil, errors.New("the fold may leave the range of its terms")
	}
	return []Goal{indices.Shows(k.Inside(term, span)), k.replaced(goal.On(goal.WithRange(t, span)), fold, t)}, nil
}

// every proves all(...) at any one index.
func every(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	if k.G.Op(goal.Show) != expr.OpAll {
		return nil, errors.New("the goal is not about all indices")
	}
	indices, term, err := goal.Terms(goal.Show)
	if err != nil {
		return nil, err
	}
	return []Goal{indices.Shows(term)}, nil
}
