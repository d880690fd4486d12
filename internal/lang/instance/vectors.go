package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var aVector = term.Entries.Named("v")

var vectorBuiltins = []builtin{
	{help: "the number of entries, or of rows", apply: func(c *call) value { return scalar(c.g.Int(int64(c.arrayAt(0).rows()))) },
		Signature: term.Signature{Name: "len", Form: term.SizeForm, Params: []term.Param{term.AList.Named("v")}, Result: func(t *term.Typing) term.Sort {
			return term.Sort{Kinds: term.Number, Whole: true, Value: t.Args[0].Rows}
		}}},
	row(sig("mean", givesNumber, aVector), "the average of the entries; also a binder", func(c *call) value {
		v := c.vectorAt(0)
		return scalar(c.g.Div(c.g.Total(v...), c.g.Int(int64(len(v)))))
	}).binding(term.Binds{Body: term.AnArray}, meanOver),
	row(sig("cumsum", term.EntryForEntry, aVector), "the running totals", func(c *call) value {
		total := c.g.Int(0)
		return vector(c.vectorAt(0)).each(func(x expr.Node) expr.Node {
			total = c.g.Add(total, x)
			c.spend(1)
			return total
		})
	}),
	row(sig("sort", term.EntryForEntry, aVector), "the entries in ascending order", func(c *call) value { return vector(c.sorted(c.vectorAt(0))) }),
	row(sig("dot", term.Paired(term.Number), term.Entries.Named("u"), aVector), "the inner product", func(c *call) value {
		u, v := c.vectorAt(0), c.vectorAt(1)
		return scalar(c.g.Total(generate(len(u), func(i int) expr.Node { return c.g.Mul(u[i], v[i]) })...))
	}),
	row(sig("norm", givesNumber, aVector, term.ANumber.Optional("p")), "the Euclidean norm, or the p-norm for p > 0, which may be inf", func(c *call) value {
		if len(c.args) == 1 {
			return scalar(c.norm(c.vectorAt(0), c.g.Int(2)))
		}
		return scalar(c.norm(c.vectorAt(0), c.numberAt(1)))
	}).ofMatrix("say which norm: opnorm(%s) or frobenius(%[1]s)"),
	row(sig("norm1", givesNumber, aVector), "the sum of the absolute values", func(c *call) value { return scalar(c.norm(c.vectorAt(0), c.g.Int(1))) }),
	row(sig("norminf", givesNumber, aVector), "the greatest absolute value", func(c *call) value { return scalar(c.norm(c.vectorAt(0), c.g.Inf())) }),
	row(sig("logsumexp", givesNumber, aVector), "log(sum(exp(v)))", func(c *call) value {
		return scalar(c.g.Log(c.g.Total(slicex.Map(c.vectorAt(0), c.g.Exp)...)))
	}),
	row(sig("softmax", term.EntryForEntry, aVector), "the distribution exp(v)/sum(exp(v))", func(c *call) value {
		return c.normalized(vector(c.vectorAt(0)).each(c.g.Exp))
	}),
	row(sig("normalize", normalizedSort, term.AnArray.Named("v")), "v/sum(v), a distribution where no entry of it is negative", func(c *call) value {
		x := c.arrayAt(0)
		if x.isNumber() {
			return c.normalized(vector(x.entries))
		}
		return c.normalized(x)
	}),
}

func normalizedSort(t *term.Typing) term.Sort {
	if t.Args[0].Is(term.Matrix) {
		return t.Args[0].Sort
	}
	return term.EntryForEntry(t)
}

func (l *lowering) normalized(a array) array {
	total := l.g.Total(a.entries...)
	return l.knownLaw(a.each(func(x expr.Node) expr.Node { return l.g.Div(x, total) }))
}

func (l *lowering) squaredNorm(v []expr.Node) expr.Node {
	return l.g.Total(slicex.Map(v, l.g.Square)...)
}

func (l *lowering) norm(v []expr.Node, p expr.Node) expr.Node {
	g := l.g
	if g.IsInt(p, 2) {
		return g.Sqrt(l.squaredNorm(v))
	}
	sizes, greatest := slicex.Map(v, g.Abs), g.Int(0)
	if len(v) > 0 && !g.IsReal(p) {
		greatest = g.Combine(expr.OpMaxOver, sizes)
	}
	if g.IsInf(p, 1) {
		return greatest
	}
	powers := slicex.Map(sizes, func(x expr.Node) expr.Node { return g.Pow(x, p) })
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
