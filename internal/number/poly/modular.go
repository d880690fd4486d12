package poly

import "math/big"

// Images modulo a prime show cheaply that two polynomials are coprime, which is
// the usual case. An unlucky image can only cost time or hide a common factor.

const prime = 1<<31 - 1

var bigPrime = big.NewInt(prime)

func powMod(x uint64, k int) uint64 {
	power := uint64(1)
	for ; k > 0; k, x = k/2, x*x%prime {
		if k%2 == 1 {
			power = power * x % prime
		}
	}
	return power
}

func residue(x *big.Int) uint64 { return new(big.Int).Mod(x, bigPrime).Uint64() }

// pointOf is a fixed value for the variable v, with no simple relation to the others.
func pointOf(v int) uint64 {
	x := uint64(v+1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	return 1 + (x^x>>27)%(prime-1)
}

// varsOfGCD lists the variables that seem to occur in the gcd of p and q, whose
// coefficients and exponents are integers.
func (r *Ring) varsOfGCD(vars []int, p, q Poly) []int {
	var live []int
	pValues, qValues := r.termValues(p), r.termValues(q)
	for _, v := range vars {
		a, b := image(p, pValues, v), image(q, qValues, v)
		r.Spend(1 + (len(p)+len(q))/8 + len(a)*len(b)/64)
		for len(b) > 0 {
			a, b = b, remainderMod(a, b)
		}
		if len(a) != 1 {
			live = append(live, v)
		}
	}
	return live
}

func (r *Ring) termValues(p Poly) []uint64 {
	r.Spend(len(p))
	values := make([]uint64, len(p))
	for i, t := range p {
		values[i] = residue(t.Coef.Num())
		for _, power := range t.Mono {
			k, _ := power.Exp.Int()
			values[i] = values[i] * powMod(pointOf(power.Var), k) % prime
		}
	}
	return values
}

// image is p as a polynomial in t, with v at t times its point and every other variable at its point.
func image(p Poly, values []uint64, v int) []uint64 {
	degree, _ := p.Degree(v).Int()
	coefs := make([]uint64, degree+1)
	for i, t := range p {
		k, _ := t.Mono.Degree(v).Int()
		coefs[k] = (coefs[k] + values[i]) % prime
	}
	return trimMod(coefs)
}

func trimMod(a []uint64) []uint64 {
	for len(a) > 0 && a[len(a)-1] == 0 {
		a = a[:len(a)-1]
	}
	return a
}

// remainderMod overwrites a with its remainder by b.
func remainderMod(a, b []uint64) []uint64 {
	inverse := powMod(b[len(b)-1], prime-2)
	for len(a) >= len(b) {
		scale, shift := prime-a[len(a)-1]*inverse%prime, len(a)-len(b)
		for i, c := range b {
			a[shift+i] = (a[shift+i] + scale*c) % prime
		}
		a = trimMod(a)
	}
	return a
}
