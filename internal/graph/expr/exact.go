package expr

import (
	"math"
	"math/big"
)

// maxExactBits bounds the rationals that constant folding makes. Past it the
// operation stays in the graph, and enclosures evaluate it.
const maxExactBits = 1 << 16

// shortBits is that bound for a graph from NewShort. Up to it, exact arithmetic costs about what an enclosure does.
const shortBits = 1 << 10

// folds reports whether the graph does arithmetic on so many copies of a rational.
func (g *Graph) folds(r *big.Rat, copies int) bool {
	return !g.short || float64(ratBits(r)-2)*math.Abs(float64(copies)) <= shortBits
}

func (g *Graph) foldsPower(base, exponent *big.Rat) bool {
	return !g.short || exponent.Num().BitLen() < 32 && g.folds(base, int(exponent.Num().Int64()))
}

// Each function here returns the exact result, or nil if that is irrational,
// undefined or too large.

func ratBits(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }

func exactArithmetic(op func(z, x, y *big.Rat) *big.Rat) func(x, y *big.Rat) *big.Rat {
	return func(x, y *big.Rat) *big.Rat {
		if ratBits(x)+ratBits(y) > maxExactBits {
			return nil
		}
		return op(new(big.Rat), x, y)
	}
}

func exactDiv(x, y *big.Rat) *big.Rat {
	if y.Sign() == 0 {
		return nil
	}
	return exactArithmetic((*big.Rat).Quo)(x, y)
}

func exactExtreme(sign int) func(x, y *big.Rat) *big.Rat {
	return func(x, y *big.Rat) *big.Rat {
		if x.Cmp(y) == sign {
			return x
		}
		return y
	}
}

// exactOnlyAt is for a function that is rational at one rational point alone.
func exactOnlyAt(at, value int64) func(*big.Rat) *big.Rat {
	return func(x *big.Rat) *big.Rat {
		if !isInt(x, at) {
			return nil
		}
		return big.NewRat(value, 1)
	}
}

func exactZeroAt(a, b int64) func(*big.Rat) *big.Rat {
	return func(x *big.Rat) *big.Rat {
		if !isInt(x, a) && !isInt(x, b) {
			return nil
		}
		return new(big.Rat)
	}
}

func isInt(x *big.Rat, k int64) bool {
	v, ok := smallInt(x)
	return ok && v == k
}

func smallInt(x *big.Rat) (int64, bool) { return x.Num().Int64(), x.IsInt() && x.Num().IsInt64() }

func exactFloor(x *big.Rat) *big.Rat {
	// Div is Euclidean, and a denominator is positive.
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

func exactPowInt(x *big.Rat, k int64) *big.Rat {
	size := float64(ratBits(x)-2) * math.Abs(float64(k))
	if size > maxExactBits || x.Sign() == 0 && k < 0 {
		return nil
	}
	power := new(big.Int).Abs(big.NewInt(k))
	num, den := new(big.Int).Exp(x.Num(), power, nil), new(big.Int).Exp(x.Denom(), power, nil)
	if k < 0 {
		num, den = den, num
	}
	return new(big.Rat).SetFrac(num, den)
}

func exactPow(x, y *big.Rat) *big.Rat {
	switch {
	case isInt(x, 1), x.Sign() == 0 && y.Sign() > 0:
		return x
	case !y.Num().IsInt64() || !y.Denom().IsInt64():
		return nil
	}
	if !y.IsInt() {
		if x = exactRoot(x, y.Denom().Int64()); x == nil {
			return nil
		}
	}
	return exactPowInt(x, y.Num().Int64())
}

func exactRoot(x *big.Rat, k int64) *big.Rat {
	if x.Sign() < 0 {
		return nil
	}
	num := integerRoot(x.Num(), k)
	if num == nil {
		return nil
	}
	den := integerRoot(x.Denom(), k)
	if den == nil {
		return nil
	}
	return new(big.Rat).SetFrac(num, den)
}

func integerRoot(x *big.Int, k int64) *big.Int {
	bits := int64(x.BitLen())
	if bits <= 1 {
		return x
	}
	if k >= bits {
		return nil
	}
	// Newton's iteration falls to the floor of the root from any start above it.
	root := new(big.Int).Lsh(big.NewInt(1), uint(bits/k+1))
	degree, lower := big.NewInt(k), big.NewInt(k-1)
	for {
		next := new(big.Int).Quo(x, new(big.Int).Exp(root, lower, nil))
		next.Add(next, new(big.Int).Mul(root, lower)).Quo(next, degree)
		if next.Cmp(root) >= 0 {
			break
		}
		root = next
	}
	if new(big.Int).Exp(root, degree, nil).Cmp(x) != 0 {
		return nil
	}
	return root
}

func exactGamma(x *big.Rat) *big.Rat {
	n, ok := smallInt(x)
	if !ok || n < 1 || float64(n)*math.Log2(float64(n)) > maxExactBits {
		return nil
	}
	return new(big.Rat).SetInt(new(big.Int).MulRange(1, n-1))
}

func exactChoose(n, k *big.Rat) *big.Rat {
	if k.Sign() < 0 || k.Cmp(n) > 0 {
		return new(big.Rat)
	}
	if rest := new(big.Rat).Sub(n, k); rest.IsInt() && (!k.IsInt() || rest.Cmp(k) < 0) {
		k = rest
	}
	count, ok := smallInt(k)
	if !ok || float64(count)*float64(ratBits(n)) > maxExactBits {
		return nil
	}
	num, factor := big.NewInt(1), new(big.Int).Set(n.Num())
	for range count {
		num.Mul(num, factor)
		factor.Sub(factor, n.Denom())
	}
	den := new(big.Int).Exp(n.Denom(), big.NewInt(count), nil)
	return new(big.Rat).SetFrac(num, den.Mul(den, new(big.Int).MulRange(1, count)))
}
