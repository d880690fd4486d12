package machine

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// drawWithExponentials draws a formula in x whose leaves are often exponentials.
func drawWithExponentials(t *rapid.T, g *expr.Graph, x expr.Node) expr.Node {
	return drawFunction(t, g, 3, x, g.Exp(x), g.Exp(g.Neg(g.Square(x))), g.Exp(g.Div(x, g.Int(-3))))
}

func TestLogarithmicArithmeticMeetsThePlainOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			g := expr.New()
			f := drawWithExponentials(t, g, g.Var(0))
			if op := rapid.SampledFrom([]expr.Op{expr.OpNear, expr.OpGamma, expr.OpSign, expr.OpChoose}).Draw(t, "last"); op.IsUnary() {
				f = g.Unary(op, f)
			} else {
				f = g.Binary(op, g.Abs(f), g.Frac(7, 2))
			}
			x := bigival.Point(rapid.SampledFrom([]float64{0, 1, -1, 0.3, -2.5, 7, 40, -50, 3000}).Draw(t, "x"))
			// In this range nearly every function is written by exponentials, and in the other hardly any.
			k := &logKind[bigBox]{base: bigKind(80), splits: true, rangeBits: rapid.SampledFrom([]float64{2, floatRange + 1}).Draw(t, "range")}
			program := Compile(g, f)
			logs, plain := newEvaluator[logged[bigBox]](program, k, &Meter{}, true), newEvaluator(program, bigKind(160), &Meter{}, true)
			logs.Run([]logged[bigBox]{plainly(x)})
			plain.Run([]bigBox{x})
			if got := k.toBig(logs.Value(0)); !got.Overlaps(plain.Value(0)) {
				t.Fatalf("%s at %v is %v, but %v by logarithms", g.Format(f), x, plain.Value(0), got)
			}
		}
	})
}

func TestSharpJetsHoldTheirValuesAndSlopes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 6 {
			g := expr.New()
			x := g.Var(0)
			f, k := drawWithExponentials(t, g, x), bigKind(128)
			centre := bigival.Point(float64(rapid.IntRange(-200, 200).Draw(t, "centre")) / 8)
			radius := bigival.Point(rapid.SampledFrom([]float64{2, 0.25, 0x1p-6}).Draw(t, "radius"))
			bf := &bigFold{Meter: &Meter{}, in: &Instruction{Fold: &Fold{Body: Compile(g, f)}}, inputs: []bigBox{bigZero}, sharp: true}
			jets, unit := newJetEvaluator[box](bf, boxKind{}, 4), k.mul(radius, bigival.Point(stretch))
			jet := jets.over(bigival.Hull(k.sub(centre, radius), k.add(centre, radius)), centre, unit)
			for _, share := range []float64{-0.99, 0.01, 0.6, 0.99} {
				at := Compile(g, f, g.Diff(f, x)).Big(128)
				at.Run([]bigBox{k.add(centre, k.mul(radius, bigival.Point(share)))})
				slope := k.mul(at.Value(1), unit)
				if !jet.values.Overlaps(at.Value(0)) || jet.isSmooth() && slope.IsBounded() && !jets.term(jet, 1).Overlaps(slope) {
					t.Fatalf("%s on %v ± %v has the jet %v, %v, but at the share %v it has %v, %v",
						g.Format(f), centre, radius, jet.values, jets.term(jet, 1), share, at.Value(0), slope)
				}
			}
		}
	})
}

// bothWays encloses a fold by the sharp methods, and by the plain ones.
func bothWays(g *expr.Graph, fold expr.Node) (sharp, plain bigBox) {
	sharp = encloseNode(g, fold, 64)
	program := Compile(g, fold)
	if last := program.Code[len(program.Code)-1]; last.Fold != nil {
		last.Fold.varied = true
	}
	e := program.Big(64)
	e.Limit = 5000
	e.Run(nil)
	return sharp, e.Value(0)
}

func TestSharpFoldsMeetThePlainOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := expr.New()
		x, third := g.Fresh(), g.Frac(1, 3)
		offset := g.Sub(x, third)
		f := drawFunction(t, g, 2, offset, g.PowInt(offset, -1), g.Exp(g.Neg(x)), g.Pi())
		body := func(v expr.Node) expr.Node { return g.Substitute(f, map[expr.Node]expr.Node{x: v}) }
		lo, hi := pick(rapid.Bool().Draw(t, "at the pole"), third, g.Int(0)), pick(rapid.Bool().Draw(t, "far"), g.Inf(), g.Int(1))
		fold := pick(rapid.Bool().Draw(t, "sup"), g.Sup(lo, hi, expr.Ends{LoOpen: true, HiOpen: true}, body), g.Fold(expr.OpIntegral, lo, hi, body))
		if sharp, plain := bothWays(g, fold); !sharp.Overlaps(plain) {
			t.Fatalf("%s is %v, but %v by the plain methods", g.Format(fold), sharp, plain)
		}
	})
}

// The differences of f add up to f's first value less its limit, which a supremum and an infimum far out enclose.
func TestDifferencesTelescope(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, k := expr.New(), bigKind(128)
		n := g.Fresh()
		f := drawFunction(t, g, 2, g.PowInt(n, -1), g.Div(n, g.Add(g.Mul(g.Int(3), n), g.Pi())), g.Pow(n, g.Frac(-1, 3)))
		at := func(v expr.Node) expr.Node { return g.Substitute(f, map[expr.Node]expr.Node{n: v}) }
		far := g.PowInt(g.Int(2), 200)
		limit := bigival.Hull(
			encloseNode(g, g.Sup(far, g.Inf(), expr.Ends{HiOpen: true}, at), 64),
			k.neg(encloseNode(g, g.Sup(far, g.Inf(), expr.Ends{HiOpen: true}, func(v expr.Node) expr.Node { return g.Neg(at(v)) }), 64)))
		if !limit.IsBounded() {
			return
		}
		sum := Compile(g, g.Fold(expr.OpSum, g.Int(2), g.Inf(), func(i expr.Node) expr.Node { return g.Sub(at(i), at(g.Add(i, g.Int(1)))) })).Big(64)
		sum.Limit = 200_000
		sum.Run(nil)
		if got, want := sum.Value(0), k.sub(encloseNode(g, at(g.Int(2)), 128), limit); !got.CanBeUndefined() && !got.Overlaps(want) {
			t.Fatalf("the differences of %s add up to %v, want %v", g.Format(f), got, want)
		}
	})
}

func TestOnlyEqualNamesCancel(t *testing.T) {
	n := namer{bigKind: 64}
	third, pi := rationalQuantity(big.NewRat(1, 3), 64), atomic(bigival.Pi(64), 1)
	if x := n.times(pi, third); !isZero(n.minus(n.plus(x, n.plus(x, x)), pi).bigBox) {
		t.Error("three thirds of pi are not pi")
	}
	for name, pair := range map[string][2]quantity{
		"two inputs with one enclosure":                {pi, atomic(bigival.Pi(64), 2)},
		"the logarithms of a fraction and its inverse": {n.applied(expr.OpLog, third), n.applied(expr.OpLog, unnamed(bigival.Point(3)))},
		"numbers with no name":                         {unnamed(pi.bigBox), unnamed(pi.bigBox)},
		"two orders of one function":                   {n.coefficientAt(expr.OpLog, 1, pi, pi.bigBox), n.coefficientAt(expr.OpLog, 2, pi, pi.bigBox)},
		"a difference and its reverse":                 {n.minus(pi, third), n.minus(third, pi)},
		"a quotient and its inverse":                   {n.combine(expr.OpDiv, pi, n.applied(expr.OpExp, pi)), n.combine(expr.OpDiv, n.applied(expr.OpExp, pi), pi)},
	} {
		if pair[0].is(pair[1]) || isZero(n.minus(pair[0], pair[1]).bigBox) {
			t.Errorf("%s cancel", name)
		}
	}
}

// Names replace an enclosure by an exact rational, so a wrong one shows beside plain arithmetic on more bits.
func TestNamesMeetPlainArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, plain := namer{bigKind: 64, squares: map[int]*big.Rat{2: big.NewRat(2, 1)}}, bigKind(256)
		values := []bigBox{bigival.Pi(256), plain.unary(expr.OpSqrt, bigival.Point(2)), bigival.Point(2), bigival.Point(-1), plain.rat(big.NewRat(4, 3))}
		named := []quantity{atomic(values[0], 1), atomic(values[1], 2), unnamed(values[2]), unnamed(values[3]), rationalQuantity(big.NewRat(4, 3), 64)}
		for range 60 {
			i, j := rapid.IntRange(0, len(values)-1).Draw(t, "i"), rapid.IntRange(0, len(values)-1).Draw(t, "j")
			op := rapid.SampledFrom([]expr.Op{expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpPow, expr.OpLog}).Draw(t, "op")
			got, want := n.applied(expr.OpLog, named[i]), plain.log(values[i])
			if op != expr.OpLog {
				got, want = n.combine(op, named[i], named[j]), plain.binary(op, values[i], values[j])
			}
			if !got.IsBounded() || sizeBits(got.bigBox) > 8 {
				continue
			}
			for k, other := range named {
				if !got.Overlaps(want) || got.is(other) && !want.Overlaps(values[k]) {
					t.Fatalf("%v of %v and %v is %v, named %v, want %v", op, values[i], values[j], got.bigBox, got.name, want)
				}
			}
			named, values = append(named, got), append(values, want)
		}
	})
}

func TestRoughPolygammasHoldTheExactOnes(t *testing.T) {
	k := newTaylorKind[bigBox](bigKind(64), 24, &Meter{})
	for _, x := range []float64{0x1p-10, 1, 7.5, 0x1p50} {
		for order := -1; order < 2; order++ {
			piece := bigival.Hull(bigival.Point(x), bigival.Point(x*(1+0x1p-8)+0x1p-30))
			rough, exact := k.polygammaSeries([]bigBox{piece, bigOne, bigHalf}, order), k.polygammaSeries([]bigBox{bigival.Point(x), bigOne, bigHalf}, order)
			for j := 1; j < len(exact); j++ {
				if !rough[j].IsBounded() || !rough[j].Overlaps(exact[j]) {
					t.Errorf("order %d at %v: coefficient %d is %v, want %v", order, x, j, rough[j], exact[j])
				}
			}
		}
	}
}
