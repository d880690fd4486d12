package instance

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

const logOfMatrix = "for the matrix logarithm, write logm(%s)"

var scalarBuiltins = []builtin{
	row(sig("e", givesNumber), "the base of the natural logarithm", func(c *call) value { return scalar(c.g.E()) }),
	row(sig("pi", givesNumber), "the circle constant; also written π", func(c *call) value { return scalar(c.g.Pi()) }),
	{help: "a where COND holds and b elsewhere; only the chosen one counts", Signature: term.Signature{
		Name: "if", Form: term.ChoiceForm, Params: []term.Param{term.ACondition.Named("COND"), term.AnArray.Named("a"), term.AnArray.Named("b")},
	}},
	primitive("abs", "the absolute value", expr.OpAbs),
	primitive("sign", "-1, 0 or 1", expr.OpSign),
	primitive("sqrt", "the square root", expr.OpSqrt).ofMatrix("for the matrix square root, write sqrtm(%s)"),
	primitive("exp", "the exponential", expr.OpExp).ofMatrix("for the matrix exponential, write expm(%s)"),
	primitive("expm1", "exp(x) - 1", expr.OpExpm1),
	primitive("log", "the natural logarithm; log(0) is -inf", expr.OpLog).ofMatrix(logOfMatrix),
	primitive("ln", "the same as log", expr.OpLog).ofMatrix(logOfMatrix),
	primitive("log1p", "log(1 + x)", expr.OpLog1p),
	formula("log2", "the logarithm to base 2", logarithm(2)),
	formula("log10", "the logarithm to base 10", logarithm(10)),
	primitive("sin", "the sine", expr.OpSin),
	primitive("cos", "the cosine", expr.OpCos),
	formula("tan", "the tangent", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Div(g.Unary(expr.OpSin, x), g.Unary(expr.OpCos, x))
	}),
	primitive("asin", "the inverse sine", expr.OpAsin),
	formula("acos", "the inverse cosine", func(g *expr.Graph, x expr.Node) expr.Node {
		// Unlike pi/2 - asin(x), this is exact at 1 and does not cancel near it.
		return g.Mul(g.Int(2), g.Unary(expr.OpAsin, g.Sqrt(g.Half(g.Sub(g.Int(1), x)))))
	}),
	primitive("atan", "the inverse tangent", expr.OpAtan),
	primitive("sinh", "the hyperbolic sine", expr.OpSinh),
	primitive("cosh", "the hyperbolic cosine", expr.OpCosh),
	primitive("tanh", "the hyperbolic tangent", expr.OpTanh),
	formula("asinh", "the inverse hyperbolic sine", asinh),
	formula("acosh", "the inverse hyperbolic cosine, for x >= 1", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Log(g.Add(x, g.Mul(g.Sqrt(g.Sub(x, g.Int(1))), g.Sqrt(g.Add(x, g.Int(1))))))
	}),
	formula("atanh", "the inverse hyperbolic tangent; infinite at -1 and 1", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Half(g.Sub(g.Unary(expr.OpLog1p, x), g.Unary(expr.OpLog1p, g.Neg(x))))
	}),
	primitive("erf", "the error function", expr.OpErf),
	primitive("erfc", "1 - erf(x)", expr.OpErfc),
	formula("normcdf", "the standard normal distribution function", (*expr.Graph).NormalCDF),
	formula("normpdf", "the standard normal density", (*expr.Graph).NormalPDF),
	row(sig("gamma", term.Entrywise, term.Entries.Named("x")), "the gamma function", shiftedGamma(0)),
	primitive("lgamma", "the logarithm of the gamma function", expr.OpLgamma),
	formula("digamma", "the derivative of lgamma", func(g *expr.Graph, x expr.Node) expr.Node { return g.Polygamma(x, 0) }),
	primitive("lambertw", "the principal branch of Lambert's W, for x >= -1/e", expr.OpLambertW),
	row(sig("factorial", term.Entrywise, term.Entries.Named("n")), "gamma(n + 1)", shiftedGamma(1)),
	ofTwo("choose", "n", "k", "the binomial coefficient; 0 unless 0 <= k <= n", expr.OpChoose),
	primitive("floor", "the greatest integer at most x", expr.OpFloor),
	formula("ceil", "the least integer at least x", (*expr.Graph).Ceil),
	formula("sigmoid", "1/(1 + exp(-x))", (*expr.Graph).Sigmoid),
	primitive("softplus", "log(1 + exp(x))", expr.OpSoftplus),
	ofTwo("xlogy", "x", "y", "x*log(y), and 0 where x is 0 whatever y is", expr.OpXLogY),
}

// formula is a function of one number, which applies to a vector entry by entry.
func formula(name, help string, f func(g *expr.Graph, x expr.Node) expr.Node) builtin {
	return row(sig(name, term.Entrywise, term.Entries.Named("x")), help, func(c *call) value {
		return c.arrayAt(0).each(func(x expr.Node) expr.Node { return f(c.g, x) })
	})
}

func primitive(name, help string, op expr.Op) builtin {
	return formula(name, help, func(g *expr.Graph, x expr.Node) expr.Node { return g.Unary(op, x) })
}

func ofTwo(name, first, second, help string, op expr.Op) builtin {
	return row(sig(name, term.Entrywise, term.Entries.Named(first), term.Entries.Named(second)), help, func(c *call) value {
		return c.broadcast(c.arrayAt(0), c.arrayAt(1), func(x, y expr.Node) expr.Node { return c.g.Binary(op, x, y) })
	})
}

// logarithm is exact at the powers of its base, where enclosures could never show that it is whole.
func logarithm(base int64) func(g *expr.Graph, x expr.Node) expr.Node {
	return func(g *expr.Graph, x expr.Node) expr.Node {
		if r, ok := g.RatValue(x); ok && r.Sign() > 0 {
			near := int(math.Round(log2Of(r) / math.Log2(float64(base))))
			for k := near - 1; k <= near+1; k++ {
				if g.PowInt(g.Int(base), k) == x {
					return g.Int(int64(k))
				}
			}
		}
		return g.Div(g.Log(x), g.Log(g.Int(base)))
	}
}

func asinh(g *expr.Graph, x expr.Node) expr.Node {
	plain := g.Log(g.Add(x, g.Sqrt(g.Add(g.Square(x), g.Int(1)))))
	if g.IsReal(x) {
		return plain
	}
	return g.If(g.Equal(x, g.NegInf()), x, plain)
}

func shiftedGamma(shift int64) func(c *call) value {
	return func(c *call) value {
		return c.arrayAt(0).each(func(x expr.Node) expr.Node {
			if r, ok := c.g.RatValue(x); ok && r.Sign() > 0 {
				n, _ := r.Float64()
				checkMagnitude(c.at, n*math.Log2(n+1))
			}
			c.spend(1)
			return c.g.Unary(expr.OpGamma, c.g.Add(x, c.g.Int(shift)))
		})
	}
}
