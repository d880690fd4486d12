package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// singularDepth is how many halvings an end outlasts before it gets the dear bound of a singularity.
const singularDepth = 8

// planSingular bounds a short panel on which the body is unbounded, by its growth toward a point of the panel.
// Any point gives a valid bound, and only the singular one a finite bound.
func (q *quadrature) planSingular(p *panel, centre bigBox) {
	for i, end := range [...]*big.Float{p.lo, p.hi} {
		// Only an end that has outlasted some halvings is likely to be singular.
		if p.depth < singularDepth || int(end.MinPrec()) < int(centre.Lo().MinPrec())-3 || end.Sign() == 0 {
			p.crude = bigival.Intersect(p.crude, q.beside(unnamed(bigival.Exact(end)), float64(1-2*i), pick(i == 0, p.hi, p.lo)))
		}
	}
	inside := bigival.NewOpen(p.lo, p.hi, true, true)
	if !q.sharp || widthBits(inside) > -4 {
		return
	}
	for _, c := range q.landmarks(inside) {
		isInside := bigival.Less(bigival.Exact(p.lo), c.bigBox).Holds() && bigival.Less(c.bigBox, bigival.Exact(p.hi)).Holds()
		if isInside && !p.crude.IsBounded() && !isSettled(p.crude) {
			p.crude = bigival.Intersect(p.crude, q.add(q.beside(c, -1, p.lo), q.beside(c, 1, p.hi)))
		}
	}
}

// landmarks guesses where in x the body is singular: at one of its constants, at the negative of one, or at a plain fraction.
func (q *quadrature) landmarks(x bigBox) []quantity {
	var found []quantity
	for i := 1; i < len(q.inputs); i++ {
		found = append(found, inputQuantity(q.inputs[i], i))
	}
	for _, in := range q.in.Fold.Body.Code {
		if in.Rat != nil {
			found = append(found, rationalQuantity(in.Rat, q.prec))
		}
	}
	for _, c := range found {
		found = append(found, c.negated())
	}
	if r := plainFraction(exactRat(x.Lo()), exactRat(x.Hi())); r != nil {
		found = append(found, rationalQuantity(r, q.prec))
	}
	return found
}

// plainFraction is a p/q between lo and hi with 4·q²·(hi - lo) < 1, or nil. Such a
// fraction is a convergent of the continued fraction of lo.
func plainFraction(lo, hi *big.Rat) *big.Rat {
	if lo == nil || hi == nil {
		return nil
	}
	most := new(big.Rat).Sub(hi, lo)
	most.Quo(big.NewRat(1, 4), most)
	num, den := new(big.Int).Set(lo.Num()), new(big.Int).Set(lo.Denom())
	p, q, lastP, lastQ := big.NewInt(1), new(big.Int), new(big.Int), big.NewInt(1)
	for den.Sign() != 0 {
		whole, rest := new(big.Int).DivMod(num, den, new(big.Int))
		num, den = den, rest
		p, lastP = lastP.Add(lastP, new(big.Int).Mul(whole, p)), p
		q, lastQ = lastQ.Add(lastQ, new(big.Int).Mul(whole, q)), q
		if new(big.Rat).SetInt(new(big.Int).Mul(q, q)).Cmp(most) >= 0 {
			break
		}
		if r := new(big.Rat).SetFrac(p, q); lo.Cmp(r) < 0 && r.Cmp(hi) < 0 {
			return r
		}
	}
	return nil
}

// singularEnd is an end of an integral that is no binary fraction, and at which the body may be unbounded or undefined.
type singularEnd struct {
	at quantity
	// inner is where the panels stop, and sliver encloses the integral between there and the end.
	inner  *big.Float
	sliver bigBox
}

// reachEnds stretches an outer panel to its singular end.
func (q *quadrature) reachEnds(p *panel) {
	var reached []singularEnd
	for _, end := range q.singularEnds {
		if end.inner.Cmp(p.lo) == 0 || end.inner.Cmp(p.hi) == 0 {
			p.crude, p.remainders, reached = q.add(p.crude, end.sliver), nil, append(reached, end)
		}
	}
	if len(reached) == 1 {
		isLower := reached[0].inner.Cmp(p.lo) == 0
		p.crude = bigival.Intersect(p.crude, q.beside(reached[0].at, pick(isLower, 1.0, -1), pick(isLower, p.hi, p.lo)))
	}
}
