package poly

import (
	"math/big"
	"slices"
)

// Factorise returns f with factors that are square-free and coprime to each other.
// It also splits off the factors that lack one of the variables, and the linear
// factors of a polynomial in one variable, or of a homogeneous one in two. A step
// that costs too much is left out, so the value is always that of f.
func (r *Ring) Factorise(f Frac) Frac {
	var factors []Factor
	always := func(j, k int) bool { return j != 0 && k != 0 }
	for _, factor := range f.Factors {
		for _, piece := range r.pieces(factor.Poly) {
			merged := r.share(factors, []Factor{{piece, factor.Power}}, always)
			factors = nil
			for _, s := range merged {
				factors = r.appendFactor(factors, s.poly, s.left+s.right)
			}
		}
	}
	f.Factors = factors
	return f
}

// pieces lists primitive polynomials, with repeats, whose product is p.
func (r *Ring) pieces(p Poly) []Poly {
	var divisor, rest Poly
	r.attempt(func() {
		if d := r.guessDivisor(p); len(d) > 1 {
			if quotient, ok := r.Div(p, d); ok {
				divisor, rest = d, quotient
			}
		}
	})
	if len(rest) < 2 {
		return []Poly{p}
	}
	return append(r.pieces(divisor), r.pieces(rest)...)
}

// guessDivisor proposes a proper primitive divisor of p.
func (r *Ring) guessDivisor(p Poly) Poly {
	vars := p.Vars()
	for i := range vars {
		if content := r.gcdWithin(slices.Delete(slices.Clone(vars), i, i+1), p); len(content) > 1 {
			return content
		}
	}
	// Every factor now has every variable, so a repeated one divides v*dp/dv.
	var slope Poly
	for _, t := range p {
		if e := t.Mono.Degree(vars[0]); e.Sign() != 0 {
			slope = append(slope, Term{mulRat(t.Coef, e.Rat()), t.Mono})
		}
	}
	_, slope = r.Primitive(slope)
	if repeated := r.guessGCD(p, slope); len(repeated) > 1 {
		return repeated
	}
	return r.guessLinear(p, vars)
}

// guessLinear proposes a divisor with two terms, where p is a polynomial in one
// ratio of monomials.
func (r *Ring) guessLinear(p Poly, vars []int) Poly {
	units, ok := r.unitsOf(vars, p)
	if !ok {
		return nil
	}
	v := vars[0]
	unit := units[v]
	if len(vars) == 1 && unit.IsWhole() {
		unit = Whole(1)
	}
	steps := func(t Term) *big.Rat { return new(big.Rat).Quo(t.Mono.Degree(v).Rat(), unit.Rat()) }
	degree := r.SmallInt(steps(p[0]).Num())
	span, _ := p[0].Mono.Over(p[len(p)-1].Mono)
	// A square in each variable splits too: x^2 - y^2 has the ratio x/y.
	if len(vars) > 1 && !slices.ContainsFunc(span, func(s Power) bool { k, ok := s.Exp.Int(); return !ok || k%(2*degree) != 0 }) {
		unit, degree = NewExponent(new(big.Rat).Quo(unit.Rat(), big.NewRat(2, 1))), 2*degree
	}
	if degree < 2 || degree > maxRootDegree {
		return nil
	}
	ratio := slices.Clone(span)
	for i, s := range span {
		ratio[i].Exp = NewExponent(new(big.Rat).Quo(s.Exp.Rat(), big.NewRat(int64(degree), 1)))
		// A finer root of a variable than p has might not be real.
		if !ratio[i].Exp.IsWhole() && !new(big.Rat).Quo(ratio[i].Exp.Rat(), units[s.Var].Rat()).IsInt() {
			return nil
		}
	}
	dense := make(Dense, degree+1)
	for i := range dense {
		dense[i] = ratZero
	}
	for _, t := range p {
		k := r.SmallInt(steps(t).Num())
		if p[len(p)-1].Mono.Mul(ratio.Pow(k)).Cmp(t.Mono) != 0 {
			return nil
		}
		dense[k] = t.Coef
	}
	root, ok := r.rationalRoot(dense)
	if !ok {
		return nil
	}
	_, divisor := r.Primitive(r.Sub(Poly{{ratOne, ratio}}, Const(root)))
	return divisor
}

const maxRootDegree = 40

// rationalRoot looks for a root of d, which has integer coefficients and no root
// at 0, among the fractions whose two parts are small or are d's outer coefficients.
func (r *Ring) rationalRoot(d Dense) (*big.Rat, bool) {
	residues := make([]uint64, len(d))
	for i, c := range d {
		residues[i] = residue(c.Num())
	}
	nums := smallDivisors(d[0].Num())
	for _, den := range smallDivisors(d[len(d)-1].Num()) {
		inverse := powMod(residue(den), prime-2)
		r.Spend(1 + len(nums)*len(d)/16)
		for _, size := range nums {
			for _, num := range []*big.Int{size, new(big.Int).Neg(size)} {
				x, value := residue(num)*inverse%prime, uint64(0)
				for _, c := range slices.Backward(residues) {
					value = (value*x + c) % prime
				}
				if value != 0 {
					continue
				}
				if root := new(big.Rat).SetFrac(num, den); r.At(d, root).Sign() == 0 {
					return root, true
				}
			}
		}
	}
	return nil, false
}

func smallDivisors(n *big.Int) []*big.Int {
	divisors := []*big.Int{new(big.Int).Abs(n)}
	var k, rest big.Int
	for i := int64(1); i <= 100 && k.SetInt64(i).CmpAbs(n) < 0; i++ {
		if rest.Rem(n, &k).Sign() == 0 {
			divisors = append(divisors, big.NewInt(i))
		}
	}
	return divisors
}
