package enclose

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// narrow removes from the enclosures under the hypotheses what would make one fail:
// a sweep from the hypotheses down to the variables, and one back up.
func (t *Tape) narrow() {
	for _, h := range t.hyps {
		if t.slots[h].truth&outcome.CanHold == 0 {
			t.empty = true
			return
		}
		t.slots[h].truth = outcome.CanHold
	}
	t.spend(2 * int64(t.premises))
	for i := t.premises - 1; i >= 0 && !t.empty; i-- {
		t.narrowArguments(&t.slots[i])
	}
	for i := 0; i < t.premises && !t.empty; i++ {
		s := &t.slots[i]
		if s.fixed || s.op == expr.OpVar || s.opaque != nil {
			continue
		}
		value, truth := s.value, s.truth
		t.compute(s)
		t.spend(cost(s.op))
		s.value, s.truth = interval.Intersect(s.value, value), s.truth&truth
		t.empty = s.value.IsEmpty() && s.truth == 0
	}
}

// keep intersects argument k of s with a set.
func (t *Tape) keep(s *slot, k int, set interval.Interval) {
	arg := &t.slots[s.args[k]]
	narrowed := interval.Intersect(arg.value, set)
	t.empty = t.empty || narrowed.IsEmpty()
	// A constant's enclosure outlives the box.
	if !arg.fixed {
		arg.value = narrowed
	}
}

func (t *Tape) narrowArguments(s *slot) {
	switch {
	case s.fixed:
	case s.op.IsComparison() && s.truth == outcome.CanHold:
		t.narrowComparison(s)
	case s.value.CanBeUndefined():
	case s.op.IsUnary() || s.op == expr.OpPowInt:
		t.narrowUnary(s)
	case expr.OpAdd <= s.op && s.op <= expr.OpMax:
		t.narrowArithmetic(s)
	}
}

func (t *Tape) narrowComparison(s *slot) {
	a, b := t.slots[s.args[0]].value.Defined(), t.slots[s.args[1]].value.Defined()
	if s.op == expr.OpEqual {
		t.keep(s, 0, b)
		t.keep(s, 1, a)
		return
	}
	strict := s.op == expr.OpLess
	t.keep(s, 0, atMost(b, strict))
	t.keep(s, 1, interval.Neg(atMost(interval.Neg(a), strict)))
}

// atMost holds the extended reals that are at most, or less than, some member of b.
func atMost(b interval.Interval, strict bool) interval.Interval {
	set := interval.NegInf()
	switch {
	case b.CanBePosInf() && strict:
		return interval.Hull(set, interval.Reals())
	case b.CanBePosInf():
		return interval.Hull(interval.Hull(set, interval.Reals()), interval.PosInf())
	case b.HasReal():
		return interval.Hull(set, interval.NewOpen(math.Inf(-1), b.Hi(), true, strict || b.HiOpen()))
	}
	return set
}

var nonNegative = interval.New(0, math.Inf(1))

func (t *Tape) narrowUnary(s *slot) {
	x, z := t.slots[s.args[0]].value.Defined(), s.value
	if s.op == expr.OpPowInt && t.g.Aux(s.node) == 0 {
		return
	}
	t.keep(s, 0, x)
	if !x.IsReal() || !z.IsReal() {
		return
	}
	switch s.op {
	case expr.OpNeg:
		t.keep(s, 0, interval.Neg(z))
	case expr.OpExp:
		t.keep(s, 0, interval.Log(z))
	case expr.OpLog:
		t.keep(s, 0, interval.Exp(z))
	case expr.OpLog1p:
		t.keep(s, 0, interval.Expm1(z))
	case expr.OpSqrt:
		t.keep(s, 0, interval.PowInt(z, 2))
	case expr.OpAbs:
		t.keep(s, 0, eitherSign(x, z))
	case expr.OpPowInt:
		if t.g.Aux(s.node) == 2 {
			t.keep(s, 0, eitherSign(x, interval.Sqrt(z).Defined()))
		}
	}
}

func eitherSign(x, size interval.Interval) interval.Interval {
	size = interval.Intersect(size, nonNegative)
	return interval.Hull(interval.Intersect(x, size), interval.Intersect(x, interval.Neg(size)))
}

func (t *Tape) narrowArithmetic(s *slot) {
	x, y, z := t.slots[s.args[0]].value.Defined(), t.slots[s.args[1]].value.Defined(), s.value
	t.keep(s, 0, x)
	t.keep(s, 1, y)
	if !x.IsReal() || !y.IsReal() || !z.IsReal() {
		return
	}
	// A quotient that may be undefined has a divisor that may be 0, and then says nothing.
	quotient := func(k int, num, den interval.Interval) {
		if q := interval.Div(num, den); q.IsReal() {
			t.keep(s, k, q)
		}
	}
	switch s.op {
	case expr.OpAdd:
		t.keep(s, 0, interval.Sub(z, y))
		t.keep(s, 1, interval.Sub(z, x))
	case expr.OpSub:
		t.keep(s, 0, interval.Add(z, y))
		t.keep(s, 1, interval.Sub(x, z))
	case expr.OpMul:
		quotient(0, z, y)
		quotient(1, z, x)
	case expr.OpDiv:
		t.keep(s, 0, interval.Mul(z, y))
		quotient(1, x, z)
	case expr.OpMax:
		t.keep(s, 0, atMost(z, false))
		t.keep(s, 1, atMost(z, false))
	case expr.OpMin:
		t.keep(s, 0, interval.Neg(atMost(interval.Neg(z), false)))
		t.keep(s, 1, interval.Neg(atMost(interval.Neg(z), false)))
	}
}
