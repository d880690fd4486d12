package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mayBeInfinite is false only if n is finite wherever it is defined.
func (b *Builder) mayBeInfinite(n node) bool {
	g := b.g
	seen := map[node]bool{}
	var visit func(n node) bool
	visit = func(n node) bool {
		if g.IsReal(n) || g.Op(n).IsCondition() || seen[n] {
			return false
		}
		seen[n] = true
		switch g.Op(n) {
		case expr.OpInf, expr.OpLog, expr.OpLog1p, expr.OpXLogY, expr.OpLgamma,
			expr.OpIntegral, expr.OpMean, expr.OpSup, expr.OpMinOver, expr.OpMaxOver:
			return true
		}
		return slices.ContainsFunc(g.Args(n), visit)
	}
	return visit(n)
}

// belowInf is the condition x < inf, at points where x is defined.
func (b *Builder) belowInf(x node) node {
	if !b.mayBeInfinite(x) {
		return b.g.Bool(true)
	}
	return b.g.Less(x, b.g.Inf())
}

func (b *Builder) finite(x node, name string) check {
	holds := b.g.Bool(true)
	if !b.g.IsReal(x) {
		holds = b.g.Less(b.g.Abs(x), b.g.Inf())
	}
	return check{holds, name + " must be finite"}
}

func (b *Builder) positive(x node, name string) check {
	return check{b.g.And(b.g.Less(b.zero, x), b.belowInf(x)), name + " must be positive and finite"}
}

func (b *Builder) nonNegative(x node, name string) check {
	return check{b.g.And(b.g.LessEq(b.zero, x), b.belowInf(x)), name + " must be finite and not negative"}
}

func (b *Builder) probability(p node, name string) check {
	return check{b.g.And(b.g.LessEq(b.zero, p), b.g.LessEq(p, b.one)), name + " must be in [0, 1]"}
}

func (b *Builder) count(n node, name string) check {
	return check{b.g.And(b.nonNegative(n, name).holds, b.g.IsInteger(n)), name + " must be a whole number, 0 or more"}
}

// same is the condition x == y for numbers that the checks have shown to be defined.
func (b *Builder) same(x, y node) node {
	if x == y {
		return b.g.Bool(true)
	}
	return b.g.Equal(x, y)
}

// minus is x - y for numbers that the checks have shown to be finite.
func (b *Builder) minus(x, y node) node {
	if x == y {
		return b.zero
	}
	return b.g.Sub(x, y)
}

// scaled is weight·value, where a weight of 0 hides a value that is infinite or undefined.
func (b *Builder) scaled(weight, value node) node {
	if b.g.IsReal(value) {
		return b.g.Mul(weight, value)
	}
	return b.g.If(b.g.Equal(weight, b.zero), b.zero, b.g.Mul(weight, value))
}

func mapped[T, U any](xs []T, f func(T) U) []U {
	ys := make([]U, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}
