package algebra

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// scene is a point, and a generator of expressions that shares sub-expressions
// often, so that things cancel.
type scene struct {
	t     *rapid.T
	g     *expr.Graph
	point []*big.Rat
	pool  []expr.Node
}

func newScene(t *rapid.T) *scene {
	s := &scene{t: t, g: expr.New()}
	for i := range 3 {
		den := rapid.SampledFrom([]int64{1, 1, 2, 4, 7}).Draw(t, "den")
		s.point = append(s.point, big.NewRat(rapid.Int64Range(-5, 9).Draw(t, "num"), den))
		s.pool = append(s.pool, s.g.Var(i))
	}
	return s
}

func (s *scene) rational() expr.Node {
	return s.g.Frac(rapid.Int64Range(-4, 9).Draw(s.t, "p"), rapid.SampledFrom([]int64{1, 1, 2, 3, 6}).Draw(s.t, "q"))
}

func (s *scene) operand() expr.Node {
	switch kind := rapid.IntRange(0, 11).Draw(s.t, "operand"); {
	case kind < 2:
		return s.rational()
	case kind < 7:
		return s.pool[len(s.pool)-1-rapid.IntRange(0, 2).Draw(s.t, "recent")]
	case kind == 11:
		return s.g.Mul(s.rational(), s.g.Pi())
	}
	return rapid.SampledFrom(s.pool).Draw(s.t, "earlier")
}

var operations = []expr.Op{
	expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpSqrt, expr.OpLog, expr.OpExp, expr.OpPow, expr.OpPowInt, expr.OpAbs,
	expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpSqrt, expr.OpLog, expr.OpNeg, expr.OpIf, expr.OpXLogY, expr.OpXLogX,
	expr.OpSign, expr.OpFloor, expr.OpExpm1, expr.OpLog1p, expr.OpSoftplus, expr.OpSin, expr.OpCos, expr.OpAtan, expr.OpAsin,
	expr.OpSinh, expr.OpCosh, expr.OpTanh, expr.OpErf, expr.OpErfc, expr.OpGamma, expr.OpLgamma, expr.OpMin, expr.OpMax,
	expr.OpChoose, expr.OpPolygamma, expr.OpSum, expr.OpProd,
}

func (s *scene) step() expr.Node {
	g, x := s.g, s.operand()
	switch op := operations[rapid.Uint32().Draw(s.t, "op")%uint32(len(operations))]; {
	case op.IsUnary():
		return g.Unary(op, x)
	case op == expr.OpPow && rapid.Bool().Draw(s.t, "shifted"):
		y := s.operand()
		return g.Sub(g.Pow(x, y), g.Pow(x, g.Add(y, s.rational())))
	case op.IsBinary():
		return g.Binary(op, x, s.operand())
	case op == expr.OpPowInt:
		return g.PowInt(x, rapid.IntRange(-3, 4).Draw(s.t, "k"))
	case op == expr.OpPolygamma:
		k := rapid.IntRange(0, 2).Draw(s.t, "k")
		return g.Sub(g.Polygamma(x, k), g.Polygamma(g.Add(x, s.rational()), k))
	case op == expr.OpIf:
		a, b := s.condition(x), s.condition(s.operand())
		cond := rapid.SampledFrom([]expr.Node{a, g.And(a, b), g.Or(a, b), g.Not(g.And(a, b))}).Draw(s.t, "connective")
		return g.If(cond, s.operand(), s.operand())
	default:
		lo, y := g.Int(rapid.Int64Range(-2, 2).Draw(s.t, "lo")), s.operand()
		return g.Fold(op, lo, g.Floor(g.Var(0)), func(i expr.Node) expr.Node { return g.Add(g.Abs(g.Mul(i, x)), y) })
	}
}

func (s *scene) condition(x expr.Node) expr.Node {
	compare := rapid.SampledFrom([]expr.Op{expr.OpLess, expr.OpLessEq, expr.OpEqual}).Draw(s.t, "compare")
	return s.g.Compare(compare, s.g.Int(0), x)
}

// at encloses n at the point. Substitution keeps rational values exact.
func (s *scene) at(n expr.Node) bigival.Interval {
	values := map[expr.Node]expr.Node{}
	for i, x := range s.point {
		values[s.g.Var(i)] = s.g.Rat(x)
	}
	evaluator := machine.Compile(s.g, s.g.Substitute(n, values)).Big(160)
	evaluator.Run(nil)
	return evaluator.Value(0)
}

// grow adds an expression that is finite at the point. What is not finite there
// may still serve as a branch that is not taken.
func (s *scene) grow() {
	n := s.step()
	value := s.at(n)
	if value.IsUndefined() {
		gate := s.g.Sub(s.g.Var(1), s.g.Rat(s.point[1]))
		if n = s.g.If(s.g.Less(s.g.Int(0), gate), n, s.operand()); rapid.Bool().Draw(s.t, "xlogy") {
			n = s.g.XLogY(gate, s.g.Arg(n, 1))
		}
		value = s.at(n)
	}
	if value.IsReal() && value.Lo().Cmp(big.NewFloat(-1e4)) > 0 && value.Hi().Cmp(big.NewFloat(1e4)) < 0 {
		s.pool = append(s.pool, n)
	}
}

// context tells a part of the truth about the point.
func (s *scene) context() *Context {
	salt := rapid.Uint32().Draw(s.t, "salt")
	candour := rapid.IntRange(0, 3).Draw(s.t, "candour")
	c := New(s.g, func(n expr.Node) Sign {
		value, sign := s.at(n), Unknown
		mask := Sign((uint32(n) + salt) * 0x9e3779b1 >> 29)
		switch {
		case value.IsUndefined():
			return mask &^ NonPositive // anything is true of no point
		case !value.IsReal() || candour == 0 || candour == 1 && s.g.Op(n) != expr.OpVar:
			return Unknown
		case value.Lo().Sign() > 0:
			sign = Positive
		case value.Hi().Sign() < 0:
			sign = Negative
		case value.IsPoint():
			sign = Zero
		}
		if candour == 3 {
			return sign
		}
		return sign & mask
	})
	c.Integer = func(leaf expr.Node) bool { return s.point[s.g.Aux(leaf)].IsInt() }
	c.Budget = 30_000
	return c
}

func TestAnswersAgreeWithEnclosures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			s := newScene(t)
			for range 10 {
				s.grow()
			}
			c := s.context()
			for _, n := range s.pool[3:] {
				s.compare(c, n)
			}
			s.compare(c, s.g.Total(s.pool...))
		}
	})
}

func (s *scene) compare(c *Context, n expr.Node) {
	want, names := s.at(n), []string{"x", "y", "z"}
	simple, _ := c.Simplify(n)
	if got := s.at(simple); got.IsUndefined() || !got.HasReal() || !got.RealPart().Overlaps(want) {
		s.t.Fatalf("at %v, %s = %v became %s = %v", s.point, s.g.Format(n, names...), want, s.g.Format(simple, names...), got)
	}
	other := rapid.SampledFrom(s.pool).Draw(s.t, "other")
	if c.IsZero(s.g.Sub(n, other)) && !want.Overlaps(s.at(other)) {
		s.t.Fatalf("at %v, %s is not %s", s.point, s.g.Format(n, names...), s.g.Format(other, names...))
	}
}

// At p = 0 the root is defined whatever the sign of x, so it must not be split.
func TestRootOfAProductWithAZeroFactor(t *testing.T) {
	c, n := setUp(t, "sqrt(p*x)")
	s := scene{g: c.g, point: []*big.Rat{minusOne, one, one, one, new(big.Rat)}}
	if simple, ok := c.Simplify(n); !ok || !s.at(simple).IsReal() {
		t.Errorf("it became %s", c.g.Format(simple, names...))
	}
}

// What holds inside a branch must not shape the form of anything outside it.
func TestBranchesKeepTheirFactsToThemselves(t *testing.T) {
	for _, text := range []string{
		"if(0 < x, log(sqrt(x) + 1), 0) + log(1 - x)",
		"if(0 < x, sin((sqrt(x) - 1)*(sqrt(x) + 1)), 0) + sin(x - 1)",
		"if(0 < x, exp(1/(x + 3)) + exp(1/(x*(x + 3))), 0) + exp(1/x)",
		"if(0 < x, log(x)*sqrt(x), 0) + sqrt(x^2)",
	} {
		c, n := setUp(t, text)
		s := scene{g: c.g, point: []*big.Rat{big.NewRat(-3, 1)}}
		simple, ok := c.Simplify(n)
		if got := s.at(simple); !ok || !got.IsReal() || !got.Overlaps(s.at(n)) {
			t.Errorf("%s became %s, which is %v at -3", text, c.g.Format(simple, names...), got)
		}
	}
}
