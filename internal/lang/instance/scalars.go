package instance

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

var scalarBuiltins = []builtin{
	{usage: "e", help: "the base of the natural logarithm", constant: func(l *lowering) value { return scalar(l.g.E()) }},
	{usage: "pi", help: "the circle constant; also written π", constant: func(l *lowering) value { return scalar(l.g.Pi()) }},
	{usage: "if(COND, a, b)", help: "a where COND holds and b elsewhere; only the chosen one counts", apply: choose},
	primitive("abs(x)", "the absolute value", expr.OpAbs),
	primitive("sign(x)", "-1, 0 or 1", expr.OpSign),
	primitive("sqrt(x)", "the square root", expr.OpSqrt),
	primitive("exp(x)", "the exponential", expr.OpExp),
	primitive("expm1(x)", "exp(x) - 1", expr.OpExpm1),
	primitive("log(x)", "the natural logarithm; log(0) is -inf", expr.OpLog),
	primitive("ln(x)", "the same as log", expr.OpLog),
	primitive("log1p(x)", "log(1 + x)", expr.OpLog1p),
	formula("log2(x)", "the logarithm to base 2", logarithm(2)),
	formula("log10(x)", "the logarithm to base 10", logarithm(10)),
	primitive("sin(x)", "the sine", expr.OpSin),
	primitive("cos(x)", "the cosine", expr.OpCos),
	formula("tan(x)", "the tangent", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Div(g.Unary(expr.OpSin, x), g.Unary(expr.OpCos, x))
	}),
	primitive("asin(x)", "the inverse sine", expr.OpAsin),
	formula("acos(x)", "the inverse cosine", func(g *expr.Graph, x expr.Node) expr.Node {
		// Unlike pi/2 - asin(x), this is exact at 1 and does not cancel near it.
		return g.Mul(g.Int(2), g.Unary(expr.OpAsin, g.Sqrt(g.Half(g.Sub(g.Int(1), x)))))
	}),
	primitive("atan(x)", "the inverse tangent", expr.OpAtan),
	primitive("sinh(x)", "the hyperbolic sine", expr.OpSinh),
	primitive("cosh(x)", "the hyperbolic cosine", expr.OpCosh),
	primitive("tanh(x)", "the hyperbolic tangent", expr.OpTanh),
	formula("asinh(x)", "the inverse hyperbolic sine", asinh),
	formula("acosh(x)", "the inverse hyperbolic cosine, for x >= 1", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Log(g.Add(x, g.Mul(g.Sqrt(g.Sub(x, g.Int(1))), g.Sqrt(g.Add(x, g.Int(1))))))
	}),
	formula("atanh(x)", "the inverse hyperbolic tangent; infinite at -1 and 1", func(g *expr.Graph, x expr.Node) expr.Node {
		return g.Half(g.Sub(g.Unary(expr.OpLog1p, x), g.Unary(expr.OpLog1p, g.Neg(x))))
	}),
	primitive("erf(x)", "the error function", expr.OpErf),
	primitive("erfc(x)", "1 - erf(x)", expr.OpErfc),
	formula("normcdf(x)", "the standard normal distribution function", (*expr.Graph).NormalCDF),
	formula("normpdf(x)", "the standard normal density", (*expr.Graph).NormalPDF),
	{usage: "gamma(x)", help: "the gamma function", apply: shiftedGamma(0)},
	primitive("lgamma(x)", "the logarithm of the gamma function", expr.OpLgamma),
	formula("digamma(x)", "the derivative of lgamma", func(g *expr.Graph, x expr.Node) expr.Node { return g.Polygamma(x, 0) }),
	primitive("lambertw(x)", "the principal branch of Lambert's W, for x >= -1/e", expr.OpLambertW),
	{usage: "factorial(n)", help: "gamma(n + 1)", apply: shiftedGamma(1)},
	ofTwo("choose(n, k)", "the binomial coefficient; 0 unless 0 <= k <= n", expr.OpChoose),
	primitive("floor(x)", "the greatest integer at most x", expr.OpFloor),
	formula("ceil(x)", "the least integer at least x", (*expr.Graph).Ceil),
	formula("sigmoid(x)", "1/(1 + exp(-x))", (*expr.Graph).Sigmoid),
	primitive("softplus(x)", "log(1 + exp(x))", expr.OpSoftplus),
	ofTwo("xlogy(x, y)", "x*log(y), and 0 where x is 0 whatever y is", expr.OpXLogY),
}

// formula is a function of one number, which applies to a vector entry by entry.
func formula(usage, help string, f func(g *expr.Graph, x expr.Node) expr.Node) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		return c.pointwiseAt(0).each(func(x expr.Node) expr.Node { return f(c.g, x) })
	}}
}

func primitive(usage, help string, op expr.Op) builtin {
	return formula(usage, help, func(g *expr.Graph, x expr.Node) expr.Node { return g.Unary(op, x) })
}

func ofTwo(usage, help string, op expr.Op) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		return c.broadcast(c.e.Pos(), c.name, c.pointwiseAt(0), c.pointwiseAt(1), func(x, y expr.Node) expr.Node { return c.g.Binary(op, x, y) })
	}}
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
		return c.pointwiseAt(0).each(func(x expr.Node) expr.Node {
			if r, ok := c.g.RatValue(x); ok && r.Sign() > 0 {
				n, _ := r.Float64()
				checkMagnitude(c.e, n*math.Log2(n+1))
			}
			c.spend(1)
			return c.g.Unary(expr.OpGamma, c.g.Add(x, c.g.Int(shift)))
		})
	}
}
