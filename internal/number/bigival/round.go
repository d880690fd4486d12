package bigival

import (
	"math"
	"math/big"
)

// maxExponent bounds the binary exponent of every end. Twice it still fits a big.Float, so no
// single operation overflows there.
const maxExponent = 1_000_000_000

// These are shared and, like every end, never changed.
var (
	zero, one, minusOne = big.NewFloat(0), big.NewFloat(1), big.NewFloat(-1)
	plusInf, minusInf   = big.NewFloat(math.Inf(1)), big.NewFloat(math.Inf(-1))
)

// precision rounds ends to a number of bits. It implements realset.Arithmetic.
type precision uint

func exponent(a *big.Float) int { return a.MantExp(nil) }

func powerOfTwo(e int) *big.Float { return new(big.Float).SetMantExp(one, e) }

func (p precision) receiver(up bool) *big.Float {
	mode := big.ToNegativeInf
	if up {
		mode = big.ToPositiveInf
	}
	return new(big.Float).SetPrec(max(uint(p), 2)).SetMode(mode)
}

// receivers are those of a lower and an upper end, from one allocation.
func (p precision) receivers() (lo, hi *big.Float) {
	ends, prec := new([2]big.Float), max(uint(p), 2)
	return ends[0].SetPrec(prec).SetMode(big.ToNegativeInf), ends[1].SetPrec(prec).SetMode(big.ToPositiveInf)
}

// clamp brings a number that was just rounded into the range of exponents, in the same direction.
func clamp(z *big.Float, up bool) (clamped *big.Float, inexact bool) {
	sign, e := z.Sign(), exponent(z)
	outward := up == (sign > 0)
	switch {
	case sign == 0:
		return zero, false
	case -maxExponent <= e && e <= maxExponent:
		return z, z.Acc() != big.Exact
	case e > 0 && outward:
		return new(big.Float).SetInf(sign < 0), true
	case e > 0:
		return new(big.Float).SetMantExp(big.NewFloat(float64(sign)), maxExponent-1), true
	case outward:
		return new(big.Float).SetMantExp(big.NewFloat(float64(sign)), -maxExponent), true
	}
	return zero, true
}

func (p precision) round(a *big.Float, up bool) (*big.Float, bool) {
	return clamp(p.receiver(up).Set(a), up)
}

func (precision) Of(v float64) *big.Float {
	switch v {
	case 0:
		return zero
	case 1:
		return one
	case -1:
		return minusOne
	case math.Inf(1):
		return plusInf
	case math.Inf(-1):
		return minusInf
	}
	return big.NewFloat(v)
}

func (precision) Cmp(a, b *big.Float) int { return a.Cmp(b) }
func (precision) Sign(a *big.Float) int   { return a.Sign() }
func (precision) IsInf(a *big.Float) bool { return a.IsInf() }
func (precision) IsOdd(n *big.Float) bool { return n.Sign() != 0 && exponent(n) == int(n.MinPrec()) }

func (precision) Neg(a *big.Float) *big.Float {
	if a.Sign() == 0 {
		return zero
	}
	return new(big.Float).Neg(a)
}

func (precision) Floor(a *big.Float) *big.Float {
	switch e := exponent(a); {
	case a.IsInf() || a.IsInt():
		return a
	case e > 0:
		return new(big.Float).SetPrec(uint(e)).SetMode(big.ToNegativeInf).Set(a)
	case a.Sign() > 0:
		return zero
	}
	return minusOne
}

// nearer replaces a b far below the last bit of both a and the result. Every such b of one sign
// rounds alike in a sum, and a nearer one spares big.Float a shift across the whole gap.
func (p precision) nearer(b, a *big.Float) *big.Float {
	far := exponent(a) - int(max(uint(p), a.Prec())) - 8
	if exponent(b) < far-256 && a.Sign() != 0 && b.Sign() != 0 {
		return new(big.Float).SetMantExp(p.Of(float64(b.Sign())), far)
	}
	return b
}

func (p precision) Add(a, b *big.Float, up bool) (*big.Float, bool) {
	return clamp(p.receiver(up).Add(p.nearer(a, b), p.nearer(b, a)), up)
}

func (p precision) sub(a, b *big.Float, up bool) (*big.Float, bool) {
	if a.Sign() == 0 { // big.Float would round b before it negates it
		return p.round(p.Neg(b), up)
	}
	return clamp(p.receiver(up).Sub(p.nearer(a, b), p.nearer(b, a)), up)
}

func (p precision) Mul(a, b *big.Float, up bool) (*big.Float, bool) {
	return clamp(p.receiver(up).Mul(a, b), up)
}

func (p precision) Quo(a, b *big.Float, up bool) (*big.Float, bool) {
	return clamp(p.receiver(up).Quo(a, b), up)
}
