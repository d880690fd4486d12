// Package poly is exact arithmetic on sparse polynomials and rational functions
// over the rationals, and exact signs of polynomials in one variable.
//
// Exponents are rationals, so that sqrt(x) and exp(x/3) need no variable of their
// own. Values are never changed once built. Every operation that can be slow is a
// method of Ring, which counts its work and gives up at a limit.
package poly

import "math/big"

// Ring does arithmetic within a budget, modulo the relations given to Relate.
// Its methods must run inside Try.
type Ring struct {
	used, limit int
	relations   []Relation // by variable; a Period of 0 is no relation
}

// NewRing returns a ring that may do the given units of work. A unit is about
// one operation on a term with a small coefficient.
func NewRing(budget int) *Ring { return &Ring{limit: budget} }

// Used is the work done so far.
func (r *Ring) Used() int { return r.used }

type surrender struct{}

// Try runs compute, and reports whether it finished without giving up.
func (r *Ring) Try(compute func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (surrender{}) {
			panic(cause)
		}
	}()
	compute()
	return true
}

// GiveUp ends the innermost Try.
func (r *Ring) GiveUp() { panic(surrender{}) }

// Spend counts work, and gives up past the budget.
func (r *Ring) Spend(units int) {
	if units > r.limit-r.used {
		r.used = r.limit
		r.GiveUp()
	}
	r.used += units
}

// attempt runs an optional step on at most a quarter of what is left.
func (r *Ring) attempt(step func()) bool {
	limit := r.limit
	defer func() { r.limit = limit }()
	r.limit = r.used + (limit-r.used)/4
	return r.Try(step)
}

// cost is the work of one product or gcd of numbers with the given bits.
func cost(bits int) int {
	blocks := bits / 512
	return 1 + blocks + blocks*blocks/4
}

func ratBits(x *big.Rat) int {
	if x.IsInt() {
		return x.Num().BitLen()
	}
	return x.Num().BitLen() + x.Denom().BitLen()
}

var (
	ratZero     = new(big.Rat)
	ratOne      = big.NewRat(1, 1)
	ratMinusOne = big.NewRat(-1, 1)
)

// mulRat and addRat spare integers the gcd that big.Rat would take.
func mulRat(x, y *big.Rat) *big.Rat {
	z := new(big.Rat)
	switch {
	case x == ratOne:
		return y
	case y == ratOne:
		return x
	case x.IsInt() && y.IsInt():
		z.Num().Mul(x.Num(), y.Num())
		return z
	}
	return z.Mul(x, y)
}

func addRat(x, y *big.Rat) *big.Rat {
	z := new(big.Rat)
	if x.IsInt() && y.IsInt() {
		z.Num().Add(x.Num(), y.Num())
		return z
	}
	return z.Add(x, y)
}

// GCDRat is the greatest rational of which x and y are both whole multiples.
func GCDRat(x, y *big.Rat) *big.Rat {
	num := new(big.Int).GCD(nil, nil, x.Num(), y.Num())
	if x.IsInt() && y.IsInt() {
		return new(big.Rat).SetInt(num)
	}
	den := new(big.Int).GCD(nil, nil, x.Denom(), y.Denom())
	return new(big.Rat).SetFrac(num, den.Mul(den.Quo(x.Denom(), den), y.Denom()))
}

// Floor is the greatest integer that is at most x.
func Floor(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

// maxPower keeps sums and products of two powers within an int64.
const maxPower = 1 << 30

// SmallInt converts a power, and gives up if it is too large to be one.
func (r *Ring) SmallInt(k *big.Int) int {
	if k.BitLen() > 30 {
		r.GiveUp()
	}
	return int(k.Int64())
}

func (r *Ring) powRat(x *big.Rat, k int) *big.Rat {
	if k == 1 || x == ratOne {
		return x
	}
	size := max(k, -k)
	r.Spend(cost(min(size*max(ratBits(x)-1, 0), maxPower)))
	power := big.NewInt(int64(size))
	num, den := new(big.Int).Exp(x.Num(), power, nil), new(big.Int).Exp(x.Denom(), power, nil)
	if k < 0 {
		num, den = den, num
	}
	return new(big.Rat).SetFrac(num, den)
}
