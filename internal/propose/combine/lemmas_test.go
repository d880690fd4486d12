package combine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// vector is a combination of leaves.
type vector map[int]node

// point is a place with the gradient and the value of a function there.
type point struct {
	name string
	x, g vector
	f    node
}

// lemma builds a claim about all functions of a class as scalars, the way that a reduction does.
type lemma struct {
	*expr.Graph
	p      *problem.Problem
	leaves []string
	gram   multipliers.Gram
	labels map[node]string
	// tight is 1 in the true claim, and a little less in its false twin.
	tight node
}

func newLemma(tooStrong bool) *lemma {
	g := expr.New()
	l := &lemma{Graph: g, p: &problem.Problem{Graph: g}, labels: map[node]string{}, tight: g.Int(1)}
	if tooStrong {
		l.tight = g.Frac(999, 1000)
	}
	return l
}

func (l *lemma) scalar(name string) node {
	l.p.Vars = append(l.p.Vars, problem.Var{Name: name, Lo: l.NegInf(), Hi: l.Inf()})
	return l.Var(len(l.p.Vars) - 1)
}

func (l *lemma) assume(conds ...node) {
	for _, c := range conds {
		l.p.Steps = append(l.p.Steps, problem.Step{Kind: problem.Assume, Cond: c})
	}
}

func (l *lemma) positive(name string) node {
	x := l.scalar(name)
	l.assume(l.Less(l.Int(0), x))
	return x
}

// upTo is a parameter in (0, hi], or in [0, hi].
func (l *lemma) upTo(name string, hi node, closed bool) node {
	x, op := l.scalar(name), expr.OpLess
	if closed {
		op = expr.OpLessEq
	}
	l.assume(l.Compare(op, l.Int(0), x), l.LessEq(x, hi))
	return x
}

func (l *lemma) leaf(name string) vector {
	l.leaves, l.gram = append(l.leaves, name), append(l.gram, nil)
	last := len(l.gram) - 1
	for i, other := range l.leaves {
		v := l.Aux(l.scalar("dot(" + other + ", " + name + ")"))
		if l.gram[last] = append(l.gram[last], v); i < last {
			l.gram[i] = append(l.gram[i], v)
		}
	}
	return vector{last: l.Int(1)}
}

// minus is u - c*v.
func (l *lemma) minus(u vector, c node, v vector) vector {
	w := vector{}
	maps.Copy(w, u)
	for _, i := range slices.Sorted(maps.Keys(v)) {
		if old, ok := w[i]; !ok {
			w[i] = l.Neg(l.Mul(c, v[i]))
		} else if w[i] = l.Sub(old, l.Mul(c, v[i])); old == l.Mul(c, v[i]) || l.IsInt(w[i], 0) {
			delete(w, i)
		}
	}
	return w
}

func (l *lemma) diff(u, v vector) vector { return l.minus(u, l.Int(1), v) }

func (l *lemma) dot(u, v vector) node {
	var terms []node
	for _, i := range slices.Sorted(maps.Keys(u)) {
		for _, j := range slices.Sorted(maps.Keys(v)) {
			terms = append(terms, l.Mul(l.Mul(u[i], v[j]), l.Var(l.gram[i][j])))
		}
	}
	return l.Total(terms...)
}

func (l *lemma) norm2(u vector) node { return l.dot(u, u) }

func (l *lemma) at(name string, x vector) point {
	return point{name, x, l.leaf("g_" + name), l.scalar("f_" + name)}
}

func (l *lemma) minimiser() point { return point{"best", nil, nil, l.Int(0)} }

func (l *lemma) step(p point, eta node) vector { return l.minus(p.x, eta, p.g) }

// interpolate assumes the inequalities of a function with curvature from mu to L, which may be expr.None.
func (l *lemma) interpolate(mu, smooth node, points ...point) {
	for _, a := range points {
		for _, b := range points {
			if a.name == b.name {
				continue
			}
			apart := l.diff(a.x, b.x)
			excess := l.Sub(l.Sub(l.Sub(a.f, b.f), l.dot(b.g, apart)), l.Mul(l.Half(mu), l.norm2(apart)))
			cond := l.LessEq(l.Int(0), excess)
			if smooth != expr.None {
				rest := l.diff(a.g, b.g)
				if !l.IsInt(mu, 0) {
					rest = l.minus(rest, mu, apart)
				}
				cond = l.LessEq(l.norm2(rest), l.Mul(l.Mul(l.Int(2), l.Sub(smooth, mu)), excess))
			}
			l.assume(cond)
			l.labels[l.Arg(cond, 1)] = fmt.Sprintf("[%s, %s]", a.name, b.name)
		}
	}
}

// assumeSquare adds the fact that a combination has a square norm of at least 0.
func (l *lemma) assumeSquare(r Reading, s *multipliers.Square) {
	v, words := vector{}, []string(nil)
	for i, p := range s.Combination {
		if len(p) > 0 {
			v[i] = l.Import(r.Graph, r.Node(p))
			words = append(words, "("+l.Format(v[i], l.p.Names()...)+")*"+l.leaves[i])
		}
	}
	l.assume(l.LessEq(l.Int(0), l.norm2(v)))
	l.labels[l.norm2(v)] = "norm(" + strings.Join(words, " + ") + ")^2"
}

// gradientSteps is the worst case of n steps of length 1/L, with a given constant.
func (l *lemma) gradientSteps(n int, constant node) node {
	smooth, start := l.positive("L"), l.leaf("x0")
	points := []point{l.minimiser(), l.at("0", start)}
	for t := range n {
		points = append(points, l.at(fmt.Sprint(t+1), l.step(points[t+1], l.Div(l.Int(1), smooth))))
	}
	l.interpolate(l.Int(0), smooth, points...)
	return l.LessEq(points[n+1].f, l.Product(constant, smooth, l.norm2(start)))
}

func gradientSteps(n int) func(*lemma) node {
	return func(l *lemma) node { return l.gradientSteps(n, l.Div(l.tight, l.Int(int64(4*n+2)))) }
}

// twoSteps gives the squared distance of two points, and that after a step from each.
func (l *lemma) twoSteps(mu, smooth, eta node) (before, after node) {
	x, y := l.at("x", l.leaf("x")), l.at("y", nil)
	l.interpolate(mu, smooth, x, y)
	return l.norm2(x.x), l.norm2(l.diff(l.step(x, eta), l.step(y, eta)))
}

// strong is a modulus in (0, L).
func (l *lemma) strong(smooth node) node {
	mu := l.positive("mu")
	l.assume(l.Less(mu, smooth))
	return mu
}

// potential is the step from t to t + 1 of gradient descent, for any function of t, the value and the squared distance.
func (l *lemma) potential(of func(t, smooth, f, distance node) node) node {
	smooth, t := l.positive("L"), l.scalar("t")
	l.assume(l.LessEq(l.Int(0), t), l.IsInteger(t))
	x := l.at("x", l.leaf("x"))
	y := l.at("y", l.step(x, l.Div(l.Int(1), smooth)))
	l.interpolate(l.Int(0), smooth, l.minimiser(), x, y)
	return l.LessEq(of(l.Add(t, l.Int(1)), smooth, y.f, l.norm2(y.x)), l.Mul(l.tight, of(t, smooth, x.f, l.norm2(x.x))))
}

// lemmas are all tight. Each comes with the most hypotheses and squares that its proof may have.
var lemmas = []struct {
	name                string
	hypotheses, squares int
	build               func(l *lemma) node
}{
	{"descent", 1, 1, func(l *lemma) node {
		smooth, eta, x := l.positive("L"), l.positive("eta"), l.at("x", nil)
		y := l.at("y", l.step(x, eta))
		l.interpolate(l.Neg(smooth), smooth, x, y)
		return l.LessEq(y.f, l.Sub(x.f, l.Product(eta, l.Sub(l.Int(1), l.Half(l.Product(l.tight, smooth, eta))), l.norm2(x.g))))
	}},
	{"cocoercive", 2, 0, func(l *lemma) node {
		smooth, x, y := l.positive("L"), l.at("x", l.leaf("x")), l.at("y", nil)
		l.interpolate(l.Int(0), smooth, x, y)
		return l.LessEq(l.norm2(l.diff(x.g, y.g)), l.Product(l.tight, smooth, l.dot(l.diff(x.g, y.g), x.x)))
	}},
	{"non-expansive", 2, 1, func(l *lemma) node {
		smooth := l.positive("L")
		before, after := l.twoSteps(l.Int(0), smooth, l.upTo("eta", l.Div(l.Int(2), l.Mul(l.tight, smooth)), true))
		return l.LessEq(after, before)
	}},
	{"non-expansive under a side condition", 2, 1, func(l *lemma) node {
		eta, smooth := l.positive("eta"), l.positive("L")
		l.assume(l.LessEq(l.Product(l.tight, eta, smooth), l.Int(2)))
		before, after := l.twoSteps(l.Int(0), smooth, eta)
		return l.LessEq(after, before)
	}},
	{"contraction", 2, 3, func(l *lemma) node {
		smooth := l.positive("L")
		mu := l.strong(smooth)
		eta := l.upTo("eta", l.Div(l.Int(2), l.Add(mu, smooth)), true)
		before, after := l.twoSteps(mu, smooth, eta)
		return l.LessEq(after, l.Mul(l.Square(l.Sub(l.Int(1), l.Div(l.Product(eta, mu, smooth), l.Mul(l.tight, l.Add(mu, smooth))))), before))
	}},
	{"tight contraction", 2, 1, func(l *lemma) node {
		smooth := l.positive("L")
		mu := l.strong(smooth)
		eta := l.upTo("eta", l.Div(l.Int(2), l.Add(mu, smooth)), true)
		before, after := l.twoSteps(mu, smooth, eta)
		return l.LessEq(after, l.Product(l.tight, l.Square(l.Sub(l.Int(1), l.Mul(eta, mu))), before))
	}},
	{"gradient dominance", 1, 1, func(l *lemma) node {
		mu, x := l.positive("mu"), l.at("x", l.leaf("x"))
		l.interpolate(mu, expr.None, l.minimiser(), x)
		return l.LessEq(x.f, l.Div(l.Mul(l.tight, l.norm2(x.g)), l.Mul(l.Int(2), mu)))
	}},
	{"chord", 2, 2, func(l *lemma) node {
		smooth, s := l.positive("L"), l.upTo("s", l.Int(1), true)
		x, y := l.at("x", l.leaf("x")), l.at("y", nil)
		z := l.at("z", l.minus(nil, l.Neg(s), x.x))
		l.interpolate(l.Int(0), smooth, x, y, z)
		rest := l.Sub(l.Int(1), s)
		return l.LessEq(l.Add(l.Mul(s, x.f), l.Mul(rest, y.f)), l.Add(z.f, l.Half(l.Product(l.tight, smooth, s, rest, l.norm2(x.x)))))
	}},
	{"second difference", 2, 2, func(l *lemma) node {
		smooth, x, z := l.positive("L"), l.at("x", l.leaf("x")), l.at("z", nil)
		y := l.at("y", l.diff(nil, x.x))
		l.interpolate(l.Int(0), smooth, x, y, z)
		return l.LessEq(l.Add(x.f, y.f), l.Add(l.Mul(l.Int(2), z.f), l.Product(l.tight, smooth, l.norm2(x.x))))
	}},
	{"descent potential", 3, 2, func(l *lemma) node {
		return l.potential(func(t, smooth, f, distance node) node { return l.Add(l.Mul(t, f), l.Half(l.Mul(smooth, distance))) })
	}},
	{"Nesterov potential", 3, 4, func(l *lemma) node {
		smooth, t := l.positive("L"), l.scalar("t")
		l.assume(l.LessEq(l.Int(0), t))
		y, z, t1, t2 := l.at("y", l.leaf("y")), l.leaf("z"), l.Add(t, l.Int(1)), l.Add(t, l.Int(2))
		x := l.at("x", l.minus(l.minus(nil, l.Neg(l.Div(t, t2)), y.x), l.Div(l.Int(-2), t2), z))
		next, twice := l.at("next", l.step(x, l.Div(l.Int(1), smooth))), l.Mul(l.Int(2), smooth)
		l.interpolate(l.Int(0), smooth, l.minimiser(), x, y, next)
		return l.LessEq(l.Add(l.Product(t1, t2, next.f), l.Mul(twice, l.norm2(l.minus(z, l.Div(t1, twice), x.g)))),
			l.Mul(l.tight, l.Add(l.Product(t, t1, y.f), l.Mul(twice, l.norm2(z)))))
	}},
	{"Young", 0, 1, func(l *lemma) node {
		c, u, v := l.positive("c"), l.leaf("u"), l.leaf("v")
		return l.LessEq(l.Mul(l.Int(2), l.dot(u, v)), l.Add(l.Product(l.tight, c, l.norm2(u)), l.Div(l.norm2(v), c)))
	}},
	{"Young with a root", 1, 1, func(l *lemma) node {
		a, u, v := l.positive("a"), l.leaf("u"), l.leaf("v")
		s := l.positive("s")
		l.assume(l.Equal(l.Square(s), a))
		return l.LessEq(l.Product(l.Int(2), s, l.dot(u, v)), l.Add(l.Product(l.tight, a, l.norm2(u)), l.norm2(v)))
	}},
	{"Cauchy-Schwarz with bounds", 2, 1, func(l *lemma) node {
		a, b, u, v := l.upTo("a", l.Int(5), true), l.positive("b"), l.leaf("u"), l.leaf("v")
		l.assume(l.LessEq(l.norm2(u), l.Square(a)), l.LessEq(l.norm2(v), l.Square(b)))
		l.assume(l.Less(l.Int(0), a))
		return l.LessEq(l.dot(u, v), l.Product(l.tight, a, b))
	}},
	{"subgradient", 2, 0, func(l *lemma) node {
		bound, eta, x, y := l.positive("G"), l.positive("eta"), l.at("x", l.leaf("x")), l.at("y", nil)
		l.interpolate(l.Int(0), expr.None, x, y)
		l.assume(l.LessEq(l.norm2(x.g), l.Square(bound)), l.LessEq(l.norm2(y.g), l.Square(bound)))
		return l.LessEq(l.norm2(l.step(x, eta)), l.Add(l.Sub(l.norm2(x.x), l.Product(l.Int(2), eta, l.Sub(x.f, y.f))), l.Mul(l.tight, l.Square(l.Mul(eta, bound)))))
	}},
	{"proximal gradient", 3, 3, func(l *lemma) node {
		smooth := l.positive("L")
		eta := l.upTo("eta", l.Div(l.Int(1), smooth), false)
		x, s := l.at("x", l.leaf("x")), l.leaf("s")
		y, z := l.at("y", l.minus(l.step(x, eta), eta, s)), l.at("z", nil)
		hy, hz := point{"hy", y.x, s, l.scalar("h_y")}, l.at("hz", nil)
		l.interpolate(l.Int(0), smooth, x, y, z)
		l.interpolate(l.Int(0), expr.None, hy, hz)
		return l.LessEq(l.Product(l.Int(2), eta, l.Sub(l.Add(y.f, hy.f), l.Add(z.f, hz.f))), l.Sub(l.Mul(l.tight, l.norm2(x.x)), l.norm2(y.x)))
	}},
	{"a strict chain", 2, 0, func(l *lemma) node {
		r := l.upTo("r", l.Int(1), false)
		a, b, c := l.scalar("a"), l.scalar("b"), l.scalar("c")
		l.assume(l.Less(b, l.Mul(r, a)), l.LessEq(c, l.Mul(r, b)))
		return l.Less(c, l.Product(l.tight, r, r, a))
	}},
	{"an equation", 4, 0, func(l *lemma) node {
		r, a, b, c := l.positive("r"), l.scalar("a"), l.scalar("b"), l.scalar("c")
		l.assume(l.Equal(b, l.Mul(r, a)), l.LessEq(c, b), l.LessEq(b, c))
		return l.Equal(c, l.Product(l.tight, r, a))
	}},
	{"1 step", 3, 2, gradientSteps(1)},
	{"3 steps", 9, 5, gradientSteps(3)},
	{"6 steps", 24, 8, gradientSteps(6)},
}
