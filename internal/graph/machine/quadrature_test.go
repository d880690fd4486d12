package machine

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/gauss"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// drawFunction draws a formula in the leaves, which is continuous where it is defined.
func drawFunction(t *rapid.T, g *expr.Graph, depth int, leaves ...expr.Node) expr.Node {
	sub := func() expr.Node { return drawFunction(t, g, depth-1, leaves...) }
	kind := rapid.Uint64().Draw(t, "kind")
	kind = scramble(kind)
	if depth == 0 {
		if kind%4 == 0 {
			return g.Frac(int64(kind/4%13)-6, int64(kind/64%3)+1)
		}
		return leaves[kind/4%uint64(len(leaves))]
	}
	unaries := []expr.Op{
		expr.OpNeg, expr.OpAbs, expr.OpSqrt, expr.OpExp, expr.OpExpm1, expr.OpLog, expr.OpLog1p, expr.OpSoftplus, expr.OpSin,
		expr.OpCos, expr.OpAtan, expr.OpSinh, expr.OpCosh, expr.OpTanh, expr.OpErf, expr.OpErfc, expr.OpLgamma, expr.OpXLogX,
	}
	binaries := []expr.Op{expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpMul, expr.OpDiv, expr.OpMin, expr.OpMax, expr.OpPow, expr.OpXLogY}
	switch choice := kind / 8; kind % 8 {
	case 0:
		return g.PowInt(sub(), []int{-2, -1, 2, 3, 5}[choice%5])
	case 1, 2, 3:
		return g.Unary(unaries[choice%uint64(len(unaries))], sub())
	case 4:
		return drawFunction(t, g, 0, leaves...)
	default:
		return g.Binary(binaries[choice%uint64(len(binaries))], sub(), sub())
	}
}

func encloseNode(g *expr.Graph, n expr.Node, prec uint) bigBox {
	e := Compile(g, n).Big(prec)
	e.Limit = 20_000
	e.Run(nil)
	return e.Value(0)
}

func TestIntegralOfDerivativeIsTheDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 4 {
			g := expr.New()
			x := g.Fresh()
			f := drawFunction(t, g, 3, x)
			at := func(n, value expr.Node) expr.Node { return g.Substitute(n, map[expr.Node]expr.Node{x: value}) }
			lo := g.Frac(rapid.Int64Range(-6, 6).Draw(t, "lo"), 3)
			hi := g.Add(lo, g.Frac(rapid.Int64Range(1, 9).Draw(t, "length"), 4))
			whole := Compile(g, at(f, g.Var(0))).Big(64)
			whole.Run([]bigBox{bigival.Hull(encloseNode(g, lo, 64), encloseNode(g, hi, 64))})
			slope := g.Diff(f, x)
			if !whole.Value(0).IsBounded() || slope == expr.None {
				continue
			}
			got := encloseNode(g, g.Fold(expr.OpIntegral, lo, hi, func(v expr.Node) expr.Node { return at(slope, v) }), 64)
			if want := encloseNode(g, g.Sub(at(f, hi), at(f, lo)), 128); !got.CanBeUndefined() && !got.Overlaps(want) {
				t.Fatalf("%s changes by %v from %s to %s, but its slope integrates to %v", g.Format(f), want, g.Format(lo), g.Format(hi), got)
			}
		}
	})
}

func TestNestedIntegralsCommute(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := expr.New()
		x, y := g.Fresh(), g.Fresh()
		f := drawFunction(t, g, 2, x, y, g.Mul(x, y))
		over := func(v, lo, hi, body expr.Node) expr.Node {
			return g.Fold(expr.OpIntegral, lo, hi, func(u expr.Node) expr.Node { return g.Substitute(body, map[expr.Node]expr.Node{v: u}) })
		}
		one, two := g.Int(1), g.Int(2)
		rows, columns := encloseNode(g, over(x, one, two, over(y, one, x, f)), 64), encloseNode(g, over(y, one, two, over(x, y, two, f)), 64)
		if !rows.Overlaps(columns) {
			t.Fatalf("%s over a triangle gives %v and %v", g.Format(f), rows, columns)
		}
	})
}

func TestGrowthHoldsItsPoints(t *testing.T) {
	const prec = 96
	rapid.Check(t, func(t *rapid.T) {
		for range 6 {
			g := expr.New()
			f := drawFunction(t, g, 4, g.Var(0), g.PowInt(g.Var(0), -1))
			program, start := Compile(g, f), float64(rapid.IntRange(earliestTail, 100).Draw(t, "start"))
			k := newGrowthKind(bigival.Point(start), prec, &Meter{}, rapid.Bool().Draw(t, "sharp"))
			far := newEvaluator[growth](program, k, k.meter, true)
			far.Run([]growth{k.of(growthTerm{oneQuantity, powerOfT(1, 0)})})
			bound := far.Value(0)
			for _, factor := range []float64{1, 1.37, 30, 1e9} {
				point := bigival.Point(start * factor)
				near := program.Big(2 * prec)
				near.Run([]bigBox{point})
				want, h, sum := near.Value(0), newHorizon(point, prec), bigZero
				for _, term := range bound.terms {
					log := bigZero
					for i, e := range term.exponents {
						log = h.add(log, h.mul(e.bigBox, h.atStart[i]))
					}
					sum = h.add(sum, h.mul(term.coef.bigBox, h.exp(log)))
				}
				if !bound.values.Overlaps(want) || bound.terms != nil && !sum.Overlaps(want) {
					t.Fatalf("%s is %v at %v, but from %v on it is in %v and its terms give %v", g.Format(f), want, point, start, bound.values, sum)
				}
			}
		}
	})
}

func TestBoxDotHoldsTheExactOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 12).Draw(t, "n")
		var boxes [2][]box
		var exact [2][]bigBox
		for side := range boxes {
			for range n + 1 {
				lo := math.Ldexp(rapid.Float64Range(-1, 1).Draw(t, "mantissa"), rapid.IntRange(-600, 600).Draw(t, "exponent"))
				x := interval.New(lo, lo+math.Abs(lo)*rapid.Float64Range(0, 3).Draw(t, "width"))
				boxes[side], exact[side] = append(boxes[side], x), append(exact[side], x.Big())
			}
		}
		got, want := boxKind{}.dot(boxes[0], boxes[1], n, 0, n).Big(), bigKind(8000).dot(exact[0], exact[1], n, 0, n)
		if got.Lo().Cmp(want.Lo()) > 0 || got.Hi().Cmp(want.Hi()) < 0 {
			t.Fatalf("%v misses some of %v", got, want)
		}
	})
}

// The rule of m points misses the integral of x^(2m) by exactly its remainder.
func TestGaussRemainders(t *testing.T) {
	const prec = 320
	k := bigKind(prec)
	for i, m := range gaussPoints[:8] {
		rule := gauss.Of(m, prec)
		sum := gaussSum(k, rule.Nodes, rule.Weights, bigZero, bigOne, func(x bigBox) bigBox { return k.powInt(x, 2*m) })
		missed := k.sub(k.div(bigival.Point(2), bigival.Point(float64(2*m+1))), sum)
		if want := k.mul(gaussRemainder()[i], k.powInt(bigival.Point(stretch), 2*m)); !missed.Overlaps(want) || widthBits(missed) > -300 {
			t.Errorf("%d points miss %v, want %v", m, missed, want)
		}
	}
}

func TestMomentBoundsHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := expr.New()
		zero := g.Int(0)
		key := g.Var(0)
		f := drawFunction(t, g, 3, g.Draw(key, 0, expr.DrawNormal, zero, zero), g.Draw(key, 1, expr.DrawUniform, zero, zero),
			g.Div(g.Draw(key, 2, expr.DrawGamma, g.Int(2), zero), g.Int(9)), g.Draw(key, 3, expr.DrawPoisson, g.Frac(1, 2), zero))
		body := Compile(g, f).Boxes()
		body.Run([]box{interval.Reals()})
		bound := newMoments(body).norm(body.program.Outputs[0], 4)
		if !isFinite(bound) {
			return
		}
		// Clipping can only lower the fourth moment, and leaves a mean that samples pin down.
		const samples = 1024
		total := 0.0
		for i := range samples {
			body.Run([]box{interval.Point(SampleKey(1, i))})
			total += min(8, math.Pow(body.Value(0).Mid()/(bound+1e-9), 4))
		}
		if total/samples > 1.4 {
			t.Fatalf("the 4-norm of %s is above %v", g.Format(f), bound)
		}
	})
}
