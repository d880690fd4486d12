package combine

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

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
	{"tight contraction up to mu = L", 3, 0, func(l *lemma) node {
		smooth := l.positive("L")
		mu := l.upTo("mu", smooth, false)
		eta := l.upTo("eta", l.Div(l.Int(2), l.Add(mu, smooth)), true)
		before, after := l.twoSteps(mu, smooth, eta)
		// At mu = L the inequalities of interpolation bound a square only, so strong monotonicity is needed.
		l.assume(l.LessEq(l.Mul(mu, before), l.dot(vector{1: l.Int(1), 2: l.Int(-1)}, vector{0: l.Int(1)})))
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
