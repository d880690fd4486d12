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
			q.approachEnd(p, unnamed(bigival.Exact(end)), -1, i == 0)
		}
	}
	piece := bigival.New(p.lo, p.hi)
	if !q.sharp || widthBits(piece) > shortBits {
		return
	}
	for _, c := range q.landmarks(piece) {
		if isInside(c.bigBox, p.lo, p.hi) && p.isLoose() {
			p.crude = bigival.Intersect(p.crude, q.add(q.beside(toPoint(c, -1), p.lo), q.beside(toPoint(c, 1), p.hi)))
		}
	}
	if !p.isLoose() {
		return
	}
	for _, u := range q.crossings(piece) {
		if root, ok := q.rootOf(u, piece); ok && p.isLoose() {
			c := atomic(root, q.spareAtom(0))
			p.crude = bigival.Intersect(p.crude, q.add(q.beside(q.toRoot(c, u, -1), p.lo), q.beside(q.toRoot(c, u, 1), p.hi)))
		}
	}
}

// shortBits is the width of the longest piece from whose far end a growth can start.
const shortBits = -4

func (p *panel) isLoose() bool { return !p.crude.IsBounded() && !isSettled(p.crude) }

func isInside(x bigBox, lo, hi *big.Float) bool {
	return bigival.Less(bigival.Exact(lo), x).Holds() && bigival.Less(x, bigival.Exact(hi)).Holds()
}

// landmarks guesses where in x the body is singular: at one of its constants, at the negative of one, or at a plain fraction.
func (q *quadrature) landmarks(x bigBox) []quantity {
	var found []quantity
	for i := 1; i < len(q.inputs); i++ {
		found = append(found, atomic(q.inputs[i], i))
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
	// index says which of the integral's two ends it is.
	index int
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
	if len(reached) != 1 {
		return
	}
	end := reached[0]
	q.approachEnd(p, end.at, end.index, end.inner.Cmp(p.lo) == 0)
}

// approachEnd narrows a panel by the body's growth toward c, at which its lower or its upper end lies. See toKnownRoots for index.
func (q *quadrature) approachEnd(p *panel, c quantity, index int, isLower bool) {
	side, far := pick(isLower, 1.0, -1), pick(isLower, p.hi, p.lo)
	if p.crude = bigival.Intersect(p.crude, q.beside(toPoint(c, side), far)); p.isLoose() && !far.IsInf() {
		for _, a := range q.toKnownRoots(c, index, side, far) {
			p.crude = bigival.Intersect(p.crude, q.beside(a, far))
		}
	}
}
