package machine

import "github.com/lemmacheck/lemmacheck/internal/number/bigival"

const (
	// crowd is the number of pieces that shows a body whose terms cancel: one plain peak leaves two pieces a bit.
	crowd = 2
	// expansionOrder needs a dozen pieces for each unit of x - log(cosh(x)), which the mean value theorem cuts into millions.
	expansionOrder = 12
	// mostIdle ends the expansions, each of which costs a hundred plain runs, where they do not help.
	mostIdle = 16
	// mostExpansions ends a search that they do help, after about a second.
	mostExpansions = 1024
)

// expand lowers a ceiling by Taylor's formula at the middle of x, with the last coefficient taken over all of x.
func (s *supSearch) expand(x, height, middle bigBox) bigBox {
	if !s.sharp || s.depth > 1 || len(s.open) < crowd*int(s.prec) || s.idle > mostIdle+s.helped || !x.IsBounded() || !s.attained.IsBounded() || bigival.LessEq(height, s.attained).Holds() {
		return height
	}
	k := bigKind(s.prec)
	if s.jets == nil {
		s.jets = newJetEvaluator[bigBox](s.bigFold, k, expansionOrder)
	}
	offset := k.sub(x, middle)
	unit := k.mul(bigival.Exact(bigival.Abs(offset, 0).Hi()), bigival.Point(stretch))
	over, at := s.jets.over(x, middle, unit), s.jets.over(bigival.Near(middle, s.prec), middle, unit)
	sum, t := s.jets.term(over, expansionOrder), k.div(offset, unit)
	for j := expansionOrder - 1; j >= 0; j-- {
		sum = k.add(k.mul(sum, t), s.jets.term(at, j))
	}
	if over.isSmooth() && at.isSmooth() && sum.IsBounded() && k.sub(k.add(sum, sum), s.attained).Hi().Cmp(height.Hi()) < 0 {
		s.helped++
		return sum
	}
	s.idle++
	return height
}
