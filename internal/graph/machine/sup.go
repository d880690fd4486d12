package machine

import (
	"container/heap"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// piece is a part of a supremum's interval, with an enclosure of the body's supremum over it.
type piece struct {
	x, height bigival.Interval
	ceiling   *big.Float
}

type pieces []piece

func (p pieces) Len() int           { return len(p) }
func (p pieces) Less(i, j int) bool { return p[i].ceiling.Cmp(p[j].ceiling) > 0 }
func (p pieces) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (p *pieces) Push(x any)        { *p = append(*p, x.(piece)) }

func (p *pieces) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}

// supSearch is best-first branch and bound. The pieces always cover the interval, so
// the highest ceiling is an upper bound; the body at any point inside is a lower one.
type supSearch struct {
	*bigFold
	lo, hi    bigival.Interval
	open      pieces
	attained  bigival.Interval
	undefined bool
	// whole says that the variable takes only whole values. So do the ends of the pieces.
	whole bool
	// jets serve Taylor's formula. The counts say how often that halved the gap to what is attained, and how often not.
	jets         *jetEvaluator[bigBox]
	helped, idle int
	// openEnds are the ends that the body may only approach.
	openEnds []*openEnd
}

const (
	// splitsPerBit lets halving close in on several peaks, a bit at a time.
	splitsPerBit = 16
	// runsPerSplit covers the runs of the body and its slope on two halves.
	runsPerSplit = 8
)

func (bf *bigFold) sup(first, last quantity) bigival.Interval {
	lo, hi, ends := first.bigBox, last.bigBox, bf.in.Fold.Ends
	if bigival.Less(hi, lo).Holds() {
		return bigival.NegInf()
	}
	if !lo.IsBounded() && !isOnly(lo, -1) || !hi.IsBounded() && !isOnly(hi, 1) {
		return anything()
	}
	s := &supSearch{bigFold: bf, lo: lo, hi: hi, attained: bigival.NegInf(), whole: bf.in.Op == expr.OpMaxOver}
	if bigival.Less(lo, hi).Holds() || bigival.LessEq(lo, hi).Holds() && !ends.LoOpen && !ends.HiOpen {
		if !ends.LoOpen && lo.IsReal() {
			s.attain(s.at(lo))
		}
		if !ends.HiOpen && hi.IsReal() {
			s.attain(s.at(hi))
		}
	}
	whole := bigival.Span(lo, hi, ends.LoOpen, ends.HiOpen).RealPart()
	if !whole.HasReal() {
		return bigival.NegInf()
	}
	if bf.sharp && bigival.Less(lo, hi).Holds() {
		if ends.LoOpen || !lo.IsBounded() {
			s.openEnds = append(s.openEnds, &openEnd{at: first, outer: whole.Lo(), outward: -1})
		}
		if ends.HiOpen || !hi.IsBounded() {
			s.openEnds = append(s.openEnds, &openEnd{at: last, outer: whole.Hi(), outward: 1})
		}
	}
	s.add(whole)
	for splits := splitsPerBit * int(bf.prec); splits > 0 && !s.undefined && !s.isTight() && s.helped < mostExpansions; splits-- {
		top := s.open[0].x
		cut := s.middle(top)
		if cut == nil || !bf.Allows(float64(runsPerSplit*bf.body.program.Size())) {
			break
		}
		heap.Pop(&s.open)
		s.add(bigival.NewOpen(top.Lo(), cut, top.LoOpen(), false))
		if s.whole {
			next, _ := cut.Int(nil)
			cut = new(big.Float).SetInt(next.Add(next, big.NewInt(1)))
		}
		s.add(bigival.NewOpen(cut, top.Hi(), false, top.HiOpen()))
	}
	return s.result()
}

// middle is a value of the variable in x, below its upper end, or nil.
func (s *supSearch) middle(x bigBox) *big.Float {
	cut := splitPoint(x, s.prec)
	if cut == nil || !s.whole {
		return cut
	}
	floor, accuracy := cut.Int(nil)
	if accuracy == big.Above {
		floor.Sub(floor, big.NewInt(1))
	}
	return new(big.Float).SetInt(floor)
}

func (s *supSearch) result() bigival.Interval {
	if s.undefined {
		return bigival.Undefined()
	}
	result := s.attained
	if top := s.open[0].ceiling; !top.IsInf() {
		result = bigival.Hull(result, bigival.Max(result, bigival.Exact(top), s.prec))
	} else if top.Sign() > 0 {
		result = bigival.Hull(result, bigival.Max(result, anything().Defined(), s.prec))
	}
	if result.CanBeNegInf() && result.HasReal() {
		result = bigival.Hull(result, bigival.New(new(big.Float).SetInf(true), result.Hi()))
	}
	for _, p := range s.open {
		if p.height.CanBeUndefined() {
			return bigival.Hull(result, bigival.Undefined())
		}
	}
	return result
}

// attain notes the body's value at a point that is certainly in the interval.
func (s *supSearch) attain(value bigival.Interval) {
	switch {
	case value.IsUndefined():
		s.undefined = true
	case s.sharp && value.IsBounded() && s.attained.IsBounded() && value.Lo().Cmp(s.attained.Lo()) < 0 && widthBits(value) > sizeBits(s.attained):
		// It lost every bit, and would only make the search look finished.
	case !value.IsEmpty():
		s.attained = bigival.Max(s.attained, value.Defined(), s.prec)
	}
}

func (s *supSearch) add(x bigival.Interval) {
	height := s.at(x)
	continuous := !s.body.Jumped() && height.IsReal()
	if s.whole && x.IsPoint() {
		s.attain(height)
	}
	if cut := s.middle(x); cut != nil {
		middle := bigival.Exact(cut)
		atMiddle := s.at(middle)
		if bigival.Less(s.lo, middle).Holds() && bigival.Less(middle, s.hi).Holds() {
			s.attain(atMiddle)
		}
		if continuous && s.slope != nil {
			height = s.expand(x, s.sharpen(x, height, middle, atMiddle), middle)
		}
	}
	for _, end := range s.openEnds {
		height = s.towardEnd(end, x, height)
	}
	// Once the supremum is infinite, all that counts is where the body is defined.
	infinite := isOnly(s.attained, 1)
	ceiling := new(big.Float).SetInf((infinite || !height.CanBePosInf()) && !height.CanBeUndefined())
	if height.HasReal() && ceiling.Sign() < 0 && !infinite {
		ceiling = height.Hi()
	}
	heap.Push(&s.open, piece{x: x, height: height, ceiling: ceiling})
}

// sharpen lowers the ceiling of a body that is continuous on x, by the mean value
// theorem: f(x) lies in f(m) + f'(x)(x - m), and a monotone f peaks at an end.
func (s *supSearch) sharpen(x, height, middle, atMiddle bigival.Interval) bigival.Interval {
	s.inputs[0] = x
	s.slope.Run(s.inputs)
	slope := s.slope.Value(0)
	if !slope.IsReal() {
		return height
	}
	var sharper bigival.Interval
	switch {
	case slope.Lo().Sign() >= 0 && !x.HiOpen() && !x.Hi().IsInf():
		sharper = s.at(bigival.Exact(x.Hi()))
	case slope.Hi().Sign() <= 0 && !x.LoOpen() && !x.Lo().IsInf():
		sharper = s.at(bigival.Exact(x.Lo()))
	default:
		sharper = bigival.Add(atMiddle, bigival.Mul(slope, bigival.Sub(x, middle, s.prec), s.prec), s.prec)
	}
	if sharper.IsReal() && sharper.Hi().Cmp(height.Hi()) < 0 {
		return sharper
	}
	return height
}

// isTight reports whether more splitting is not worth its cost. It affects only the width of the result.
func (s *supSearch) isTight() bool {
	top := s.open[0].ceiling
	if top.IsInf() || !s.attained.IsBounded() {
		return top.IsInf() && top.Sign() < 0
	}
	bracket := bigival.Hull(s.attained, bigival.Exact(top))
	return top.Cmp(s.attained.Hi()) <= 0 || bracket.GoodBits() >= int(s.prec)*5/8 ||
		bracket.Width().Cmp(new(big.Float).SetMantExp(s.attained.Width(), 1)) <= 0
}

// splitPoint is a point strictly inside x, or nil if prec bits hold none. Far from 0
// it halves the exponents rather than the length, so that a tail is crossed quickly.
func splitPoint(x bigival.Interval, prec uint) *big.Float {
	// In bits of exponent: a tail that is still open there stays open.
	const farthest = 1 << 12
	lo, hi := x.Lo(), x.Hi()
	cut := new(big.Float).SetPrec(prec)
	outward := func(from *big.Float, sign float64) {
		if cut.SetFloat64(sign); from.Sign() != 0 {
			cut.SetMantExp(cut, max(1, from.MantExp(nil)*5/4+1))
		}
	}
	switch {
	case lo.Sign() < 0 && hi.Sign() > 0 && (lo.IsInf() || hi.IsInf()):
	case hi.IsInf():
		outward(lo, 1)
	case lo.IsInf():
		outward(hi, -1)
	default:
		cut.SetMantExp(cut.Add(lo, hi), -1)
	}
	if exponent := cut.MantExp(nil); cut.Cmp(lo) <= 0 || cut.Cmp(hi) >= 0 || max(exponent, -exponent) > farthest {
		return nil
	}
	return cut
}
