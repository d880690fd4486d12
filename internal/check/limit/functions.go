package limit

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// function expands a function of one number that the series have no operation for.
func (e *expander) function(n expr.Node) series {
	g, op, u := e.g, e.g.Op(n), e.g.Arg(n, 0)
	s := e.expand(u)
	if sign := e.diverges(s); sign != 0 {
		return e.atInfinity(n, sign)
	}
	_, c, small := e.parts(s)
	one := g.Int(1)
	switch {
	case e.Analytic(op, c):
		return e.taylor(func(v expr.Node) expr.Node { return g.With(n, v) }, c, small)
	case op == expr.OpAsin:
		// asin u = 2 atan(u / (1 + sqrt(1 - u^2))) on [-1, 1].
		return e.expand(g.Mul(g.Int(2), g.Unary(expr.OpAtan, g.Div(u, g.Add(one, g.Sqrt(g.Sub(one, g.Square(u))))))))
	case !e.isZero(c):
	case op == expr.OpGamma:
		return e.expand(g.Div(g.With(n, g.Add(u, one)), u))
	case op == expr.OpLgamma:
		return e.add(e.expand(g.With(n, g.Add(u, one))), e.mul(e.constant(g.Int(-1)), e.log(s)))
	}
	giveUp()
	return series{}
}

// mostStirlingDerivatives bounds the derivatives of Stirling's series, each longer than the last.
const mostStirlingDerivatives = 8

// atInfinity expands n = f(u), where u tends to the infinity of the given sign.
func (e *expander) atInfinity(n expr.Node, sign int) series {
	g, op, u := e.g, e.g.Op(n), e.g.Arg(n, 0)
	one, up, down := g.Int(1), g.Exp(u), g.Exp(g.Neg(u))
	switch {
	case op == expr.OpExpm1:
		return e.expand(g.Sub(up, one))
	case op == expr.OpSoftplus:
		return e.expand(g.Log(g.Add(one, up)))
	case op == expr.OpSinh:
		return e.expand(g.Half(g.Sub(up, down)))
	case op == expr.OpCosh:
		return e.expand(g.Half(g.Add(up, down)))
	case op == expr.OpTanh:
		decay := g.Exp(g.Mul(g.Int(int64(-2*sign)), u))
		return e.expand(g.Mul(g.Int(int64(sign)), g.Div(g.Sub(one, decay), g.Add(one, decay))))
	case op == expr.OpSin, op == expr.OpCos:
		return series{rest: &e.unit}
	case op == expr.OpAtan:
		return e.expand(g.Sub(g.Mul(g.Frac(int64(sign), 2), g.Pi()), g.With(n, g.Div(one, u))))
	case op == expr.OpErf:
		return e.expand(g.Sub(one, g.Unary(expr.OpErfc, u)))
	case op == expr.OpErfc && sign < 0:
		return e.expand(g.Sub(g.Int(2), g.With(n, g.Neg(u))))
	case sign < 0:
	case op == expr.OpErfc:
		// erfc u = exp(-u^2)/sqrt(pi) * (1/u - 1/(2u^3) + 3/(4u^5) + O(u^-7)).
		sum := g.Total(g.PowInt(u, -1), g.Mul(g.Frac(-1, 2), g.PowInt(u, -3)), g.Mul(g.Frac(3, 4), g.PowInt(u, -5)))
		return e.mul(e.expand(g.Div(g.Exp(g.Neg(g.Square(u))), g.Sqrt(g.Pi()))), e.upTo(sum, u, -7))
	case op == expr.OpGamma:
		return e.exp(e.stirling(u, 0))
	case op == expr.OpLgamma:
		return e.stirling(u, 0)
	case op == expr.OpPolygamma && g.Aux(n) < mostStirlingDerivatives:
		return e.stirling(u, g.Aux(n)+1)
	}
	giveUp()
	return series{}
}

// stirling expands a derivative of lgamma at a large u. Stirling's series,
// (u - 1/2) log u - u + log(2 pi)/2 + 1/(12u) + O(u^-3), may be differentiated term by term.
func (e *expander) stirling(u expr.Node, derivatives int) series {
	g, v := e.g, e.g.Fresh()
	sum := g.Total(g.Mul(g.Sub(v, g.Frac(1, 2)), g.Log(v)), g.Neg(v), g.Half(g.Log(g.Mul(g.Int(2), g.Pi()))), g.Div(g.Frac(1, 12), v))
	for range derivatives {
		sum = g.Diff(sum, v)
	}
	return e.upTo(g.Substitute(sum, map[expr.Node]expr.Node{v: u}), u, -3-derivatives)
}

// upTo is the series of sum + O(u^k).
func (e *expander) upTo(sum, u expr.Node, k int) series {
	return e.add(e.expand(sum), series{rest: e.expand(e.g.PowInt(u, k)).size()})
}
