package interval

import "github.com/lemmacheck/lemmacheck/internal/number/bigival"

// These are rare in a proof, and are computed by bigival.

// LambertW encloses the principal branch of the inverse of w*exp(w), for x >= -1/e.
func LambertW(x Interval) Interval { return bigFunc(bigival.LambertW).over(x) }

// Near encloses x and a neighbourhood of each of its reals.
func Near(x Interval) Interval { return FromBig(bigival.Near(x.Big(), bigPrec)) }

// Choose encloses gamma(n+1)/(gamma(k+1)*gamma(n-k+1)), or 0 where k < 0 or k > n.
func Choose(n, k Interval) Interval { return FromBig(bigival.Choose(n.Big(), k.Big(), bigPrec)) }

// GammaP encloses the regularised lower incomplete gamma function, for a > 0 and x >= 0.
func GammaP(a, x Interval) Interval { return FromBig(bigival.GammaP(a.Big(), x.Big(), bigPrec)) }

// BetaI encloses the regularised incomplete beta function, for a > 0, b > 0 and x in [0, 1].
func BetaI(a, b, x Interval) Interval {
	return FromBig(bigival.BetaI(a.Big(), b.Big(), x.Big(), bigPrec))
}
