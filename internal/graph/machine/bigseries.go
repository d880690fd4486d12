package machine

import (
	"math"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// longestSeries is the most terms that are added before the tail's bound takes over.
const longestSeries = 1 << 16

const (
	// nestedSeriesDivisor shortens a nested series, whose cost multiplies another's.
	nestedSeriesDivisor = 64
	// boxSeriesBits leaves float64's last bits to the rounding of the sum.
	boxSeriesBits = 48
	// floatRangeBits is near the end of float64's exponents.
	floatRangeBits = 1000
	// termsBeforeSmooth is far enough from 0 that each order of Euler and Maclaurin's formula gains 5 bits.
	termsBeforeSmooth = 512
	// mostVastTerms is about a second of terms such as choose(2n, n)/4^n, whose parts are out of float64's range.
	mostVastTerms = 2048
)

// series encloses a sum from lo to inf. A first pass on float64 intervals finds where the
// tail is negligible; the second takes again, with every bit, only the terms that need it.
func (bf *bigFold) series(lo bigBox) bigBox {
	first, last, known := firstIndex(lo)
	if !known || first != last || first < -longestSeries || first > 1<<52 {
		return anything()
	}
	k, limit := bigKind(bf.prec), max(first, earliestTail)+longestSeries
	nested := bf.depth > 1 || bf.in.Fold.Body.HasHeavyFold()
	if nested {
		limit -= longestSeries - longestSeries/nestedSeriesDivisor
	}
	remote := sync.OnceValue(func() bigBox {
		tail, _ := bf.seriesTail(remoteStart)
		return tail
	})
	tailFrom := func(start int64) bigBox {
		tail, isReal := bf.seriesTail(bigival.Point(float64(start)))
		// Finitely many real terms do not change an infinite sum.
		if bf.sharp && isReal && !tail.IsBounded() && !isSettled(tail) && (isOnly(remote(), 1) || isOnly(remote(), -1)) {
			return remote()
		}
		return tail
	}
	far, maySmooth, smoothFrom := tailFrom(limit), bf.sharp && !nested, max(first, 0)+termsBeforeSmooth
	if bf.in.Fold.alternation != nil && bf.sharp && sizeBits(far) > -float64(bf.prec) {
		if sum, ok := bf.inPairs(first); ok {
			return sum
		}
	}
	switch {
	case far.IsUndefined():
		return far
	case !far.IsBounded() && maySmooth && !isSettled(far) && remote().IsBounded():
		limit = smoothFrom
	case !far.IsBounded():
		// More terms cannot help: only their signs, and whether they are defined, count.
		limit, maySmooth = max(first, earliestTail), false
		for start := limit; !isSettled(tailFrom(limit)) && isSettled(far); limit += limit - start + earliestTail {
			if limit-start > longestSeries {
				return anything()
			}
		}
	}
	boxes, inputs := newEvaluator(bf.in.Fold.Body, boxKind{}, bf.Meter, true), make([]box, len(bf.inputs))
	for i, x := range bf.inputs {
		inputs[i] = interval.FromBig(x)
	}
	bits := min(float64(bf.prec), pick(bf.prec <= boxPrecision, boxSeriesBits, math.Inf(1)))
	var terms []bigBox
	var tail bigBox
	goal, vast := math.Inf(-1), 0
	for end := min(max(first, 0)+2*earliestTail, limit); ; end = min(end+int64(len(terms)), limit) {
		for index := first + int64(len(terms)); index < end; index++ {
			if !bf.Allows(float64(end-index) * float64(1+boxes.program.Size())) {
				return anything()
			}
			inputs[0] = interval.Point(float64(index))
			boxes.Run(inputs)
			term, size := boxes.Value(0).Big(), boxSizeBits(boxes.Value(0))
			// A term out of float64's range says nothing of its size.
			if !term.IsPoint() && size > goal && (size > floatRangeBits || size < -floatRangeBits && index&(index-1) == 0) {
				term, vast = bf.at(inputs[0].Big()), vast+1
				size = sizeBits(term)
			}
			if size-bits > goal && term.IsBounded() && (term.Lo().Sign() > 0 || term.Hi().Sign() < 0) {
				goal = size - bits
			}
			terms = append(terms, term)
		}
		tail = tailFrom(end)
		enough := goal
		if maySmooth && end >= smoothFrom && widthBits(far) > goal {
			q := bf.newQuadrature()
			// A second try, at the limit, is past any early kink.
			aim := goal + bits - q.bits
			tail, enough, smoothFrom = bigival.Intersect(tail, q.smoothTail(end, aim)), aim+lostBits, limit
		}
		if end == limit || widthBits(tail) <= enough {
			break
		}
		// Where even the longest sum would gain few bits more, nor would a higher precision.
		if bf.sharp && vast > mostVastTerms && widthBits(far) > max(goal, widthBits(tail)-2*lostBits) && tail.IsBounded() {
			bf.Refused++
			break
		}
	}
	goal = max(goal, widthBits(tail)-math.Log2(float64(len(terms)+1)))
	total := tail
	for i, term := range terms {
		coarse := bf.prec > boxPrecision || goal < -floatRangeBits && sizeBits(term) < -floatRangeBits
		if coarse && widthBits(term) > goal && bf.Allows(float64(1+boxes.program.Size())) {
			term = bf.at(bigival.Point(float64(first + int64(i))))
		}
		total = k.add(total, term)
	}
	return total
}
