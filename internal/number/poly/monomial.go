package poly

import (
	"cmp"
	"math/big"
	"strconv"
)

// Exponent is a rational power. The zero value is 0.
//
// The common ones are a count of ticks. Any other is held in rare, so each value
// has one representation.
type Exponent struct {
	ticks int64
	rare  *big.Rat
}

const (
	ticksPerUnit = 64 * 9 * 25 * 7
	tickBits     = 60
)

// Whole is the exponent k, for |k| < 2^40.
func Whole(k int) Exponent { return Exponent{ticks: int64(k) * ticksPerUnit} }

// NewExponent is the exponent x.
func NewExponent(x *big.Rat) Exponent {
	if den := x.Denom(); den.IsInt64() && ticksPerUnit%den.Int64() == 0 {
		ticks := big.NewInt(ticksPerUnit / den.Int64())
		if ticks.Mul(ticks, x.Num()).BitLen() <= tickBits {
			return Exponent{ticks: ticks.Int64()}
		}
	}
	return Exponent{rare: x}
}

// Rat is the value of e, which the caller must not change.
func (e Exponent) Rat() *big.Rat {
	if e.rare != nil {
		return e.rare
	}
	return big.NewRat(e.ticks, ticksPerUnit)
}

// Int is the value of e, if that is an integer of moderate size.
func (e Exponent) Int() (int, bool) {
	k := e.ticks / ticksPerUnit
	return int(k), e.rare == nil && e.ticks%ticksPerUnit == 0 && max(k, -k) < maxPower
}

// IsWhole reports whether e is an integer.
func (e Exponent) IsWhole() bool {
	if e.rare != nil {
		return e.rare.IsInt()
	}
	return e.ticks%ticksPerUnit == 0
}

// Sign is -1, 0 or 1.
func (e Exponent) Sign() int {
	if e.rare != nil {
		return e.rare.Sign()
	}
	return cmp.Compare(e.ticks, 0)
}

// Cmp is the sign of e - f.
func (e Exponent) Cmp(f Exponent) int {
	if e.rare == nil && f.rare == nil {
		return cmp.Compare(e.ticks, f.ticks)
	}
	return e.Rat().Cmp(f.Rat())
}

// Add is e + f.
func (e Exponent) Add(f Exponent) Exponent {
	if sum := e.ticks + f.ticks; e.rare == nil && f.rare == nil && max(sum, -sum) < 1<<tickBits {
		return Exponent{ticks: sum}
	}
	return NewExponent(addRat(e.Rat(), f.Rat()))
}

// Times is k*e.
func (e Exponent) Times(k int) Exponent {
	if e.rare == nil && max(e.ticks, -e.ticks) < 1<<(tickBits-20) && max(k, -k) < 1<<20 {
		return Exponent{ticks: e.ticks * int64(k)}
	}
	return NewExponent(mulRat(e.Rat(), big.NewRat(int64(k), 1)))
}

// Power is a variable, numbered from 0, to an exponent that is not 0.
type Power struct {
	Var int
	Exp Exponent
}

// Monomial is a product of powers, by ascending variable. The empty one is 1.
type Monomial []Power

// Degree is the exponent of v.
func (m Monomial) Degree(v int) Exponent {
	for _, p := range m {
		if p.Var == v {
			return p.Exp
		}
	}
	return Exponent{}
}

// Without is m with v set to 1.
func (m Monomial) Without(v int) Monomial {
	for i, p := range m {
		if p.Var == v {
			return append(m[:i:i], m[i+1:]...)
		}
	}
	return m
}

// Mul is m*n.
func (m Monomial) Mul(n Monomial) Monomial {
	switch {
	case len(m) == 0:
		return n
	case len(n) == 0:
		return m
	}
	return m.combine(n, Exponent.Add)
}

// Pow is m^k.
func (m Monomial) Pow(k int) Monomial {
	return m.combine(nil, func(e, _ Exponent) Exponent { return e.Times(k) })
}

// Meet has the lesser exponent of each variable.
func (m Monomial) Meet(n Monomial) Monomial {
	return m.combine(n, func(e, f Exponent) Exponent {
		if e.Cmp(f) < 0 {
			return e
		}
		return f
	})
}

func (m Monomial) combine(n Monomial, op func(e, f Exponent) Exponent) Monomial {
	result := make(Monomial, 0, len(m)+len(n))
	for len(m)+len(n) > 0 {
		var p Power
		switch {
		case len(n) == 0 || len(m) > 0 && m[0].Var < n[0].Var:
			p, m = Power{m[0].Var, op(m[0].Exp, Exponent{})}, m[1:]
		case len(m) == 0 || n[0].Var < m[0].Var:
			p, n = Power{n[0].Var, op(Exponent{}, n[0].Exp)}, n[1:]
		default:
			p, m, n = Power{m[0].Var, op(m[0].Exp, n[0].Exp)}, m[1:], n[1:]
		}
		if p.Exp.Sign() != 0 {
			result = append(result, p)
		}
	}
	return result
}

// Cmp is the lexicographic order, which multiplication preserves.
func (m Monomial) Cmp(n Monomial) int {
	for i := range max(len(m), len(n)) {
		switch {
		case i == len(n) || i < len(m) && m[i].Var < n[i].Var:
			return m[i].Exp.Sign()
		case i == len(m) || n[i].Var < m[i].Var:
			return -n[i].Exp.Sign()
		}
		if order := m[i].Exp.Cmp(n[i].Exp); order != 0 {
			return order
		}
	}
	return 0
}

// Over is m/n, and whether that has no negative exponent.
func (m Monomial) Over(n Monomial) (Monomial, bool) {
	quotient := m.combine(n, func(e, f Exponent) Exponent { return e.Add(f.Times(-1)) })
	for _, p := range quotient {
		if p.Exp.Sign() < 0 {
			return quotient, false
		}
	}
	return quotient, true
}

// AppendKey adds text that only equal monomials share.
func (m Monomial) AppendKey(key []byte) []byte {
	for _, p := range m {
		key = strconv.AppendInt(append(key, 'x'), int64(p.Var), 10)
		if p.Exp.rare != nil {
			key = appendRat(append(key, '^'), p.Exp.rare)
		} else {
			key = strconv.AppendInt(append(key, '#'), p.Exp.ticks, 16)
		}
	}
	return key
}

func appendRat(key []byte, x *big.Rat) []byte {
	key = x.Num().Append(key, 16)
	if x.IsInt() {
		return key
	}
	return x.Denom().Append(append(key, '/'), 16)
}
