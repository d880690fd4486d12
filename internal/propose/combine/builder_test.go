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
