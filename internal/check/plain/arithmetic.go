package plain

import (
	"math/big"
	"slices"
)

// spoiled is the result of an operation that needs all of xs, if one of them is undefined or unknown. Otherwise it is nil.
func spoiled(xs ...*num) *num {
	switch {
	case slices.Contains(xs, undefined):
		return undefined
	case slices.Contains(xs, unknown):
		return unknown
	}
	return nil
}

func neg(x *num) *num {
	switch {
	case spoiled(x) != nil:
		return x
	case x == posInf:
		return negInf
	case x == negInf:
		return posInf
	case x.rat != nil:
		return &num{rat: new(big.Rat).Neg(x.rat)}
	}
	return between(new(big.Float).Neg(x.hi), new(big.Float).Neg(x.lo), x.jagged)
}

func add(x, y *num) *num {
	switch {
	case spoiled(x, y) != nil:
		return spoiled(x, y)
	case x.isInfinite() && y.isInfinite() && x != y:
		return undefined
	case x.isInfinite() || y.isZero():
		return x
	case y.isInfinite() || x.isZero():
		return y
	case x.rat != nil && y.rat != nil:
		return exact(new(big.Rat).Add(x.rat, y.rat))
	}
	a, b := x.ends()
	c, d := y.ends()
	return between(plus(down(), a, c), plus(up(), b, d), x.jagged || y.jagged)
}

func sub(x, y *num) *num {
	if x == y && x.isFinite() {
		return zero
	}
	return add(x, neg(y))
}

func mul(x, y *num) *num {
	switch {
	case spoiled(x, y) != nil:
		return spoiled(x, y)
	case x.isInfinite():
		return bySign(y, neg(x), undefined, x)
	case y.isInfinite():
		return mul(y, x)
	case x.isZero() || y == one:
		return x
	case y.isZero() || x == one:
		return y
	case x.rat != nil && y.rat != nil:
		return exact(new(big.Rat).Mul(x.rat, y.rat))
	}
	a, b := x.ends()
	c, d := y.ends()
	jagged := x.jagged || y.jagged
	if a.Sign() >= 0 && c.Sign() >= 0 {
		return between(down().Mul(a, c), up().Mul(b, d), jagged)
	}
	lo := lesser(lesser(down().Mul(a, c), down().Mul(a, d)), lesser(down().Mul(b, c), down().Mul(b, d)))
	hi := greater(greater(up().Mul(a, c), up().Mul(a, d)), greater(up().Mul(b, c), up().Mul(b, d)))
	if x == y { // a square
		lo = down().Mul(b, b)
		if b.Sign() > 0 {
			lo = zero.lo
		}
	}
	return between(lo, hi, jagged)
}

func div(x, y *num) *num {
	switch {
	case spoiled(y) != nil:
		return spoiled(x, y)
	case y.isZero():
		return undefined
	case y.isInfinite():
		return mul(x, zero)
	case y.rat != nil:
		return mul(x, &num{rat: new(big.Rat).Inv(y.rat)})
	case y.lo.Sign()*y.hi.Sign() <= 0:
		return spoiled(x, unknown)
	}
	return mul(x, between(down().Quo(one.lo, y.hi), up().Quo(one.lo, y.lo), y.jagged || y.nearsZero()))
}

func square(x *num) *num { return mul(x, x) }

func sum(xs []*num) *num     { return fold(xs, zero, add) }
func product(xs []*num) *num { return fold(xs, one, mul) }

func fold(xs []*num, total *num, with func(x, y *num) *num) *num {
	for _, x := range xs {
		total = with(total, x)
	}
	return total
}

// relation is a set of the ways in which two numbers can stand.
type relation uint8

const (
	below relation = 1 << iota
	level
	above
)

// order gives the ways in which x may stand to y. Neither is spoiled.
func order(x, y *num) (may relation) {
	switch {
	case x == y:
		return level
	case x.rat != nil && y.rat != nil:
		return below << (1 + x.rat.Cmp(y.rat))
	}
	a, b := x.ends()
	c, d := y.ends()
	if a.Cmp(d) < 0 {
		may |= below
	}
	if b.Cmp(c) > 0 {
		may |= above
	}
	if a.Cmp(d) <= 0 && b.Cmp(c) >= 0 {
		may |= level
	}
	return may
}

// is compares two numbers. Within their errors it gives a condition that is neither yes nor no.
func is(x *num, wanted relation, y *num) *num {
	if s := spoiled(x, y); s != nil {
		return s
	}
	switch may := order(x, y); may & wanted {
	case may:
		return yes
	case 0:
		return no
	}
	return unsure()
}

func unsure() *num { return between(zero.lo, one.lo, true) }

// hull is one of two numbers, we cannot tell which.
func hull(x, y *num) *num {
	switch {
	case x == y || x.rat != nil && y.rat != nil && order(x, y) == level:
		return x
	case !x.isFinite() || !y.isFinite():
		return unknown
	}
	a, b := x.ends()
	c, d := y.ends()
	return between(lesser(a, c), greater(b, d), true)
}

// pick is if(cond, x, y).
func pick(cond, x, y *num) *num {
	switch cond {
	case yes:
		return x
	case no:
		return y
	case undefined, unknown:
		return cond
	}
	return hull(x, y)
}

func and(a, b *num) *num { return pick(a, b, no) }
func or(a, b *num) *num  { return pick(a, yes, b) }
func not(a *num) *num    { return pick(a, no, yes) }

// both is a conjunction that needs both its parts.
func both(a, b *num) *num {
	if s := spoiled(a, b); s != nil {
		return s
	}
	return and(a, b)
}

// provided is x where the condition holds, and undefined elsewhere.
func provided(cond, x *num) *num { return pick(cond, x, undefined) }

func bySign(x, negative, nought, positive *num) *num {
	return pick(is(x, below, zero), negative, pick(is(x, above, zero), positive, nought))
}

func greatest(x, y *num) *num {
	switch {
	case spoiled(x, y) != nil:
		return spoiled(x, y)
	case order(x, y)&below == 0:
		return x
	case order(x, y)&above == 0:
		return y
	}
	a, b := x.ends()
	c, d := y.ends()
	return between(greater(a, c), greater(b, d), true)
}

func least(x, y *num) *num { return neg(greatest(neg(x), neg(y))) }

func abs(x *num) *num {
	return greatest(greatest(x, neg(x)), zero)
}

func floor(x *num) *num {
	of := func(r *big.Rat) *num { return exact(new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom()))) }
	end := func(f *big.Float) *num {
		switch e := f.MantExp(nil); {
		case e > precision:
			return unknown
		case e < 0:
			return whole(min(f.Sign(), 0))
		}
		r, _ := f.Rat(nil)
		return of(r)
	}
	switch {
	case x.rat != nil:
		return of(x.rat)
	case !x.isFinite():
		return x
	}
	return hull(end(x.lo), end(x.hi))
}

func ceil(x *num) *num { return neg(floor(neg(x))) }

func isWhole(x *num) *num {
	return and(isReal(x), is(floor(x), level, x))
}

func isReal(x *num) *num { return and(is(negInf, below, x), is(x, below, posInf)) }

// widened is x, give or take the size of err.
func widened(x, err *num) *num {
	if !err.isFinite() {
		return unknown
	} else if err.isZero() {
		return x
	}
	return add(x, between(new(big.Float).Neg(err.size()), err.size(), false))
}
