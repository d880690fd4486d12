package expr

import (
	"errors"
	"math/big"
	"strings"
	"testing"
)

func TestSimplifyingKeepsWhatMayBeUndefined(t *testing.T) {
	g := New()
	x, zero := g.Var(0), g.Int(0)
	risky := g.Log(x)
	for _, n := range []Node{g.Div(x, x), g.Sub(risky, risky), g.Mul(zero, risky), g.Div(zero, x), g.PowInt(risky, 0), g.LessEq(risky, risky), g.Exp(risky), g.Square(g.Sqrt(x))} {
		if len(g.Args(n)) == 0 {
			t.Errorf("an expression that can be undefined became %s", g.Format(n))
		}
	}
	safe := g.Exp(x)
	for got, want := range map[Node]Node{g.Div(safe, safe): g.Int(1), g.Sub(safe, safe): zero, g.Less(zero, safe): g.Bool(true), g.XLogY(zero, risky): zero} {
		if got != want {
			t.Errorf("got %s, want %s", g.Format(got), g.Format(want))
		}
	}
}

func TestConstantsFoldExactly(t *testing.T) {
	g := New()
	for _, c := range []struct {
		got  Node
		want string
	}{
		{g.Pow(g.Frac(8, 27), g.Frac(-2, 3)), "9/4"},
		{g.Pow(g.Int(-8), g.Frac(1, 3)), "(-8)^(1/3)"},
		{g.Sqrt(g.Int(2)), "sqrt(2)"},
		{g.Floor(g.Frac(-7, 2)), "-4"},
		{g.Unary(OpGamma, g.Int(6)), "120"},
		{g.Binary(OpChoose, g.Int(1_000_000), g.Int(999_998)), "499999500000"},
		{g.Binary(OpChoose, g.Frac(5, 2), g.Int(2)), "15/8"},
		{g.Binary(OpChoose, g.Int(3), g.Int(4)), "0"},
		{g.PowInt(g.Int(0), -1), "0^-1"},
		{g.Pow(g.Int(10), g.Int(10_000_000_000)), "10^1e10"},
		{g.Mul(g.Frac(1, 2), g.Pi()), "pi/2"},
	} {
		if got := g.Format(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestDerivativesOfAHugePowerKeepTheirExponent(t *testing.T) {
	g := New()
	x := g.Var(0)
	n := g.Pow(x, g.Int(-2147483646))
	for range 3 {
		n = g.Diff(n, x)
	}
	if got := g.Format(n, "x"); !strings.Contains(got, "-2147483649") {
		t.Errorf("the third derivative of x^-2147483646 is %s", got)
	}
}

func TestFoldsDoNotCaptureVariables(t *testing.T) {
	g := New()
	one, n := g.Int(1), g.Var(0)
	harmonic := func(last Node) Node { return g.Fold(OpSum, one, last, func(i Node) Node { return g.Div(one, i) }) }
	if first := harmonic(n); first != harmonic(n) {
		t.Error("equal sums are different nodes")
	}
	nested := g.Fold(OpSum, one, n, func(i Node) Node {
		return g.Fold(OpSum, one, i, func(j Node) Node { return g.Add(g.Mul(g.Int(10), i), g.Mul(j, harmonic(j))) })
	})
	at := New()
	r := NewRewriter(g, at, map[Node]Node{n: at.Int(2)})
	r.Unroll = 100
	if got := at.Format(r.Rewrite(nested)); got != "55" {
		t.Errorf("(10 + 1) + (20 + 1) + (20 + 3) is %s", got)
	}
	if g.IsConstant(nested) || !g.IsConstant(harmonic(g.Int(3))) || g.IsConstant(g.Arg(harmonic(n), 2)) {
		t.Error("IsConstant mistakes a bound variable")
	}
}

func TestNumbersPrintShortAndExact(t *testing.T) {
	for value, want := range map[string]string{
		"1/2": "1/2", "1/3": "1/3", "9/5": "1.8", "-1/4": "-1/4", "0.001": "0.001", "1e-30": "1e-30", "-2.5e40": "-2.5e40",
		"1000": "1000", "123456": "123456", "0.500000705": "0.500000705", "0.99999999999999999999": "1 - 1e-20", "-2.000000000000003": "-2 - 3e-15",
	} {
		r, _ := new(big.Rat).SetString(value)
		if got := FormatNumber(r); got != want {
			t.Errorf("%s prints as %s, want %s", value, got, want)
		}
	}
}

func TestAGraphStopsAtItsLimit(t *testing.T) {
	g := New()
	err := Guard(func() {
		for n := g.Var(0); ; {
			n = g.Unary(OpSin, n)
		}
	})
	if limit := (*LimitError)(nil); !errors.As(err, &limit) || g.Len() != MaxNodes {
		t.Errorf("got %v at %d nodes", err, g.Len())
	}
}
