package enclose

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// Grade is how well an expression behaves. Each grade includes those before it.
type Grade int

const (
	// Regular: every sub-expression is a finite real, so the laws of algebra apply.
	Regular Grade = iota
	// Continuous: each operation that depends on the variables is continuous where it is applied.
	Continuous
	// Smooth: each is also analytic there, so Graph.Diff gives true derivatives of every order.
	Smooth
)

// Flaw returns an innermost node of n that the enclosures cannot show to have the
// grade as a function of the variables, or expr.None if n has it.
func (t *Tape) Flaw(n expr.Node, grade Grade, vars ...expr.Node) expr.Node {
	top := t.add(n)
	t.advance(int(top) + 1)
	t.spend(int64(top) / 4)
	const (
		used = 1 << iota
		moves
	)
	marks := make([]uint8, top+1)
	marks[top] = used
	for i := top; i >= 0; i-- {
		if marks[i] != 0 {
			for _, a := range t.arguments(&t.slots[i]) {
				marks[a] = used
			}
		}
	}
	for i := range marks {
		if marks[i] == 0 {
			continue
		}
		s := &t.slots[i]
		for _, v := range vars {
			if s.node == v || s.opaque != nil && t.g.DependsOn(s.node, v) {
				marks[i] |= moves
			}
		}
		for _, a := range t.arguments(s) {
			marks[i] |= marks[a]
		}
		if !s.isRegular() || marks[i]&moves != 0 && grade > t.grade(s) {
			return s.node
		}
	}
	return expr.None
}

func (t *Tape) arguments(s *slot) []int32 {
	if s.opaque != nil {
		return nil
	}
	return s.args[:len(t.g.Args(s.node))]
}

func (s *slot) isRegular() bool {
	if s.op.IsCondition() {
		return s.truth&outcome.CanBeUndefined == 0
	}
	return s.value.IsReal()
}

// grade is that of one operation, whose arguments and value are finite reals.
func (t *Tape) grade(s *slot) Grade {
	arg := func(k int) interval.Interval { return t.slots[s.args[k]].value }
	exceeds := func(x interval.Interval, bound float64) bool { return interval.Less(interval.Point(bound), x).Holds() }
	var smooth, continuous bool
	switch s.op {
	case expr.OpVar, expr.OpNeg, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpPowInt,
		expr.OpExp, expr.OpExpm1, expr.OpLog, expr.OpLog1p, expr.OpSoftplus, expr.OpSin, expr.OpCos, expr.OpAtan,
		expr.OpSinh, expr.OpCosh, expr.OpTanh, expr.OpErf, expr.OpErfc:
		smooth = true
	case expr.OpSqrt, expr.OpXLogX:
		smooth, continuous = exceeds(arg(0), 0), true
	case expr.OpGamma, expr.OpLgamma, expr.OpPolygamma:
		smooth = exceeds(arg(0), 0)
	case expr.OpAbs:
		smooth, continuous = exceeds(s.value, 0), true
	case expr.OpMin, expr.OpMax:
		smooth, continuous = interval.Equal(arg(0), arg(1)).Fails(), true
	case expr.OpAsin:
		smooth, continuous = exceeds(interval.Neg(interval.Abs(arg(0))), -1), true
	case expr.OpLambertW:
		smooth, continuous = exceeds(s.value, -1), true
	case expr.OpPow:
		smooth, continuous = exceeds(arg(0), 0), exceeds(arg(1), 0) && interval.LessEq(interval.Point(0), arg(0)).Holds()
	case expr.OpXLogY:
		smooth = exceeds(arg(1), 0)
	}
	switch {
	case smooth:
		return Smooth
	case continuous:
		return Continuous
	}
	return Regular
}

// Analytic reports whether a function of one number is certainly analytic at the value of c.
func (t *Tape) Analytic(op expr.Op, c expr.Node) bool {
	s := slot{op: op, args: [3]int32{t.add(c)}}
	x := t.Value(c)
	s.value = expr.UnaryOf(op).Box(x)
	return x.IsReal() && s.value.IsReal() && t.grade(&s) == Smooth
}
