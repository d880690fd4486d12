package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

var vectorBuiltins = []builtin{
	{usage: "len(v)", help: "the number of entries, or of rows", apply: func(c *call) value {
		x := c.operandAt(0, "len takes a vector or a matrix")
		if x.isNumber() {
			panic(mismatch(x.array, x.at, "len takes a vector or a matrix"))
		}
		return scalar(c.g.Int(int64(x.rows())))
	}},
	{usage: "mean(v)", help: "the average of the entries; also a binder", binder: meanOver, apply: func(c *call) value {
		v := c.vectorAt(0)
		return scalar(c.g.Div(c.g.Total(v...), c.g.Int(int64(len(v)))))
	}},
	{usage: "cumsum(v)", help: "the running totals", apply: func(c *call) value {
		total := c.g.Int(0)
		return vector(c.vectorAt(0)).each(func(x expr.Node) expr.Node {
			total = c.g.Add(total, x)
			c.spend(1)
			return total
		})
	}},
	{usage: "sort(v)", help: "the entries in ascending order", apply: func(c *call) value { return vector(c.sorted(c.vectorAt(0))) }},
	{usage: "dot(u, v)", help: "the inner product", apply: func(c *call) value {
		u, v := c.vectorsAt(0, 1)
		return scalar(c.g.Total(generate(len(u), func(i int) expr.Node { return c.g.Mul(u[i], v[i]) })...))
	}},
	{usage: "norm(v, p)", least: 1, help: "the Euclidean norm, or the p-norm for p > 0, which may be inf", apply: func(c *call) value {
		if len(c.e.Args) == 1 {
			return scalar(c.norm(c.vectorAt(0), c.g.Int(2)))
		}
		return scalar(c.norm(c.vectorAt(0), c.numberAt(1)))
	}},
	{usage: "norm1(v)", help: "the sum of the absolute values", apply: func(c *call) value { return scalar(c.norm(c.vectorAt(0), c.g.Int(1))) }},
	{usage: "norminf(v)", help: "the greatest absolute value", apply: func(c *call) value { return scalar(c.norm(c.vectorAt(0), c.g.Inf())) }},
	{usage: "logsumexp(v)", help: "log(sum(exp(v)))", apply: func(c *call) value {
		return scalar(c.g.Log(c.g.Total(mapped(c.vectorAt(0), c.g.Exp)...)))
	}},
	{usage: "softmax(v)", help: "the distribution exp(v)/sum(exp(v))", apply: func(c *call) value {
		return c.normalized(vector(c.vectorAt(0)).each(c.g.Exp))
	}},
	{usage: "normalize(v)", help: "v/sum(v), a distribution where no entry of it is negative", apply: func(c *call) value {
		x := c.operandAt(0, "normalize takes a vector or a matrix")
		if x.isNumber() {
			return c.normalized(vector(x.entries))
		}
		return c.normalized(x.array)
	}},
}

func (l *lowering) normalized(a array) array {
	total := l.g.Total(a.entries...)
	return l.knownLaw(a.each(func(x expr.Node) expr.Node { return l.g.Div(x, total) }))
}

func (l *lowering) squaredNorm(v []expr.Node) expr.Node { return l.g.Total(mapped(v, l.g.Square)...) }

func (l *lowering) norm(v []expr.Node, p expr.Node) expr.Node {
	g := l.g
	if g.IsInt(p, 2) {
		return g.Sqrt(l.squaredNorm(v))
	}
	sizes, greatest := mapped(v, g.Abs), g.Int(0)
	if len(v) > 0 && !g.IsReal(p) {
		greatest = g.Combine(expr.OpMaxOver, sizes)
	}
	if g.IsInf(p, 1) {
		return greatest
	}
	powers := mapped(sizes, func(x expr.Node) expr.Node { return g.Pow(x, p) })
	finite := g.Require(g.Less(g.Int(0), p), g.Pow(g.Total(powers...), g.Div(g.Int(1), p)), "the order of a norm must be positive")
	return g.If(g.Equal(p, g.Inf()), greatest, finite)
}

// sorted is Batcher's odd-even merge sort, a sorting network of about n log2(n)^2/4 comparisons.
func (l *lowering) sorted(v []expr.Node) []expr.Node {
	v = slices.Clone(v)
	for width := 1; width < len(v); width *= 2 {
		for gap := width; gap >= 1; gap /= 2 {
			l.spend(len(v))
			for start := gap % width; start+gap < len(v); start += 2 * gap {
				for i := start; i < start+gap && i+gap < len(v); i++ {
					if i/(2*width) == (i+gap)/(2*width) {
						v[i], v[i+gap] = l.g.Min(v[i], v[i+gap]), l.g.Max(v[i], v[i+gap])
					}
				}
			}
		}
	}
	return v
}
