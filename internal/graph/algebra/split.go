package algebra

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// part is a factor of a form: an atom or a sum, to a power.
type part struct {
	base poly.Frac
	exp  poly.Exponent
	sign Sign // of the base
}

// size is the absolute value of a part's base, whose sign is one-sided.
func (p part) size() poly.Frac { return p.base.Times(p.sign.unit()) }

// parts lists the factors of f other than its coefficient, over the session's
// common bases. The argument nonZero is NonZero if f is known not to be 0.
func (s *session) parts(f poly.Frac, nonZero Sign) []part {
	var parts []part
	add := func(base poly.Frac, e poly.Exponent, sign Sign) {
		if e.Sign() < 0 {
			sign |= NonZero
		}
		if !e.IsWhole() {
			sign |= NonNegative
		}
		parts = append(parts, part{base, e, sign | nonZero})
	}
	for _, p := range f.Mono {
		add(atomForm(p.Var), p.Exp, s.signOfAtom(p.Var))
	}
	for _, factor := range f.Factors {
		for _, piece := range s.pieces(factor.Poly) {
			add(s.Frac(piece.Poly), poly.Whole(s.SmallInt(big.NewInt(int64(piece.Power*factor.Power)))), s.signOfPoly(piece.Poly))
		}
	}
	return parts
}

// pieces factors p, unless that would lose what is known of its sign.
func (s *session) pieces(p poly.Poly) []poly.Factor {
	var pieces []poly.Factor
	for _, factor := range s.Factorise(s.Frac(p)).Factors {
		for _, base := range s.overBases(factor.Poly) {
			pieces = append(pieces, poly.Factor{Poly: base, Power: factor.Power})
		}
	}
	unsure := func(f poly.Factor) bool { return f.Power%2 != 0 && !s.signOfPoly(f.Poly).isOneSided() }
	if len(pieces) > 1 && slices.ContainsFunc(pieces, unsure) && s.signOfPoly(p).isOneSided() {
		return []poly.Factor{{Poly: p, Power: 1}}
	}
	return pieces
}

// overBases writes p as a product of the session's bases, which it keeps coprime.
// So log(exp(2x) - 1) is split once log(exp(x) + 1) has been seen.
func (s *session) overBases(p poly.Poly) []poly.Poly {
	if slices.ContainsFunc(s.bases, func(base poly.Poly) bool { return base.Cmp(p) == 0 }) {
		return []poly.Poly{p}
	}
	for i, base := range s.bases {
		common, pRest, baseRest := s.GCD(p, base)
		if len(common) < 2 || !s.isRealWith(p, common, pRest) {
			continue
		}
		if len(baseRest) > 1 {
			s.bases[i], s.stale = common, true
			s.overBases(baseRest)
		}
		if len(pRest) < 2 {
			return []poly.Poly{p}
		}
		return append(s.overBases(common), s.overBases(pRest)...)
	}
	s.bases = append(s.bases, p)
	return []poly.Poly{p}
}

// isRealWith reports whether the pieces are real wherever p is.
func (s *session) isRealWith(p poly.Poly, pieces ...poly.Poly) bool {
	for _, t := range slices.Concat(pieces...) {
		for _, power := range t.Mono {
			rooted := func(t poly.Term) bool { return !t.Mono.Degree(power.Var).IsWhole() }
			if !power.Exp.IsWhole() && !slices.ContainsFunc(p, rooted) && !s.signOfAtom(power.Var).Is(NonNegative) {
				return false
			}
		}
	}
	return true
}

// sizes writes f, which is >= 0, as a product of powers of bases that are >= 0.
// The factors whose signs are tied only to each other stay together in one base.
func (s *session) sizes(f poly.Frac, nonZero Sign) []part {
	parts := s.parts(f, nonZero)
	unsure := func(p part) bool { return isOdd(p.exp) && !p.sign.isOneSided() }
	anyUnsure := slices.ContainsFunc(parts, unsure)
	sizes, sign := s.integerParts(f.Coef), signOfRat(f.Coef)
	var tied []part
	for _, p := range parts {
		switch {
		// Where one factor is 0, f >= 0 says nothing of the others.
		case unsure(p), anyUnsure && !p.sign.Is(NonZero):
			tied = append(tied, p)
		case p.sign.isOneSided():
			if isOdd(p.exp) && !p.sign.Is(NonNegative) {
				sign = sign.Times(Negative)
			}
			sizes = append(sizes, part{p.size(), p.exp, NonNegative})
		default:
			sizes = append(sizes, part{s.absAtom(p.base), p.exp, NonNegative})
		}
	}
	if len(tied) == 0 {
		return sizes
	}
	if len(tied) == 1 {
		return append(sizes, part{tied[0].base.Times(sign.unit()), tied[0].exp, NonNegative})
	}
	rest := poly.FracOf(sign.unit())
	for _, p := range tied {
		rest = s.Product(rest, s.raise(p.base, p.exp))
	}
	return append(sizes, part{rest, poly.Whole(1), NonNegative})
}

// integerParts writes |x|, not 0, over the session's coprime integers.
func (s *session) integerParts(x *big.Rat) []part {
	var parts []part
	for i, n := range []*big.Int{new(big.Int).Abs(x.Num()), new(big.Int).Set(x.Denom())} {
		s.overIntegers(n, 1-2*i, func(base *big.Int, k int) {
			parts = append(parts, part{poly.FracOf(new(big.Rat).SetInt(base)), poly.Whole(k), Positive})
		})
	}
	return parts
}

var smallPrimes = []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}

// overIntegers yields powers whose product is n^k. It overwrites n.
func (s *session) overIntegers(n *big.Int, k int, yield func(base *big.Int, k int)) {
	for _, p := range smallPrimes {
		if n.BitLen() > 1 {
			s.divideOut(n, big.NewInt(p), k, yield)
		}
	}
	for i := 0; n.BitLen() > 1; {
		if i == len(s.integers) {
			s.integers = append(s.integers, s.leastRoot(n))
		}
		base := s.integers[i]
		s.divideOut(n, base, k, yield)
		s.Spend(1 + min(n.BitLen(), base.BitLen())/64)
		common := new(big.Int).GCD(nil, nil, n, base)
		if common.BitLen() <= 1 {
			i++
			continue
		}
		s.integers, s.stale, i = slices.Delete(s.integers, i, i+1), true, 0
		for _, piece := range []*big.Int{new(big.Int).Quo(base, common), common} {
			s.overIntegers(piece, 1, func(*big.Int, int) {})
		}
	}
}

func (s *session) divideOut(n, base *big.Int, k int, yield func(base *big.Int, k int)) {
	count := 0
	for quotient, rest := new(big.Int), new(big.Int); ; count++ {
		s.Spend(n.BitLen() / 1024)
		if quotient.QuoRem(n, base, rest); rest.Sign() != 0 {
			break
		}
		n.Set(quotient)
	}
	if count > 0 {
		yield(base, count*k)
	}
}

// leastRoot is n, or its root if it is a square, a cube or a fifth power.
func (s *session) leastRoot(n *big.Int) *big.Int {
	for _, k := range []int64{2, 3, 5} {
		s.Spend(1 + n.BitLen()/16)
		if root := expr.BinaryOf(expr.OpPow).Exact(new(big.Rat).SetInt(n), big.NewRat(1, k)); root != nil {
			return s.leastRoot(root.Num())
		}
	}
	return new(big.Int).Set(n)
}
