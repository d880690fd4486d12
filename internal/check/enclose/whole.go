package enclose

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Over tells the tape, before its first Run, which variables take only whole values.
// A negative number then has a power whenever the exponent is built from those.
func (t *Tape) Over(integer func(v int) bool) *Tape {
	t.integer, t.wholes = integer, map[expr.Node]bool{}
	return t
}

// isWhole reports whether n is an integer wherever it is a real.
func (t *Tape) isWhole(n expr.Node) bool {
	if t.integer == nil {
		return false
	}
	whole, known := t.wholes[n]
	if known {
		return whole
	}
	switch args := t.g.Args(n); t.g.Op(n) {
	case expr.OpRat:
		_, whole = t.g.IntValue(n)
	case expr.OpVar:
		whole = t.integer(t.g.Aux(n))
	case expr.OpFloor:
		whole = true
	case expr.OpNeg, expr.OpAdd, expr.OpSub, expr.OpMul:
		whole = t.isWhole(args[0]) && t.isWhole(args[len(args)-1])
	}
	t.wholes[n] = whole
	return whole
}

// pow encloses the power at a slot. To a whole exponent, x^y is |x|^y or its negative.
func (t *Tape) pow(s *slot) interval.Interval {
	x, y := t.slots[s.args[0]].value, t.slots[s.args[1]].value
	if !x.IsReal() || !y.IsReal() || x.Lo() >= 0 || y.IsPoint() || !t.isWhole(t.g.Arg(s.node, 1)) {
		return interval.Pow(x, y)
	}
	size := interval.Pow(interval.Abs(x), y)
	return interval.Hull(size, interval.Neg(size))
}
