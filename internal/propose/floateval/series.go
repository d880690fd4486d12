package floateval

import "math"

// longestFloatSeries is the most terms of a series that a proposal adds.
const longestFloatSeries = 4096

const (
	// droppedShare covers the negligible terms that were not added.
	droppedShare = 0x1p-48
	// leastTailPower keeps clear of 1, where a fitted power cannot tell convergence from divergence.
	leastTailPower = 1.05
	// tailFitError is the relative error that is assumed of a fitted power.
	tailFitError = 0.05
)

// series adds blocks of terms until they are negligible, and probes far ahead, so that
// it does not stop between two peaks. A slowly falling series gets the tail of a power law.
func (ff *floatFold) series(lo float64) (value, err float64) {
	// Small, so that a series that dies quickly costs little.
	const block = 32
	if !(math.Abs(lo) < 0x1p52) {
		return math.NaN(), unknown
	}
	size, peak, done, needed := 0.0, 0.0, 0, block
	var lastTerm, halfwayTerm float64
	for done < longestFloatSeries {
		terms := ff.termsAt(block, func(i int) float64 { return lo + float64(done+i) })
		if terms == nil {
			return math.NaN(), unknown
		}
		latest := 0.0
		for i, term := range terms.value[:block] {
			switch {
			case !isFinite(term) && terms.err[i] == 0:
				return term, 0
			case !isFinite(term + terms.err[i]):
				// Overflow is harmless where the terms had already died out.
				if math.Abs(lastTerm) < negligible*peak {
					return value, err + negligible*peak
				}
				return math.NaN(), unknown
			}
			value, size, peak = value+term, size+math.Abs(term), max(peak, math.Abs(term))
			err += terms.err[i] + roundoff*math.Abs(value)
			if lastTerm = term; i >= block-4 {
				latest = max(latest, math.Abs(term))
			}
		}
		if done += block; done == longestFloatSeries/2 {
			halfwayTerm = lastTerm
		}
		if done == termsBeforeAverage && latest*float64(done) > negligible*size {
			if sum, change, ok := ff.alternating(value, terms.value[:block]); ok {
				return sum, err + change + leastError*size
			}
		}
		if done < needed || latest*float64(done) > negligible*size {
			continue
		}
		if needed = ff.lastThatCounts(lo, done, size); needed <= done {
			return value, pick(size == 0 && err > 0, unknown, err+droppedShare*size)
		}
		if needed > longestFloatSeries {
			return math.NaN(), unknown
		}
	}
	end := lo + longestFloatSeries
	power := math.Log(halfwayTerm/lastTerm) / math.Log((end-1)/(end-1-longestFloatSeries/2))
	if !(power > leastTailPower) || !isFinite(power) || ff.slowsDown(end) {
		return math.NaN(), unknown
	}
	tail := lastTerm * end / (power - 1)
	return value + tail, err + math.Abs(tail)*min(1, tailFitError*power*power/(power-1))
}

// termsBeforeAverage is far enough out for each round of averaging to gain some bits.
const termsBeforeAverage = 128

// alternating sums a series whose latest terms fall and alternate in sign, by averaging neighbouring partial
// sums over and over, as Euler's transform does. change is what the last round moved.
func (ff *floatFold) alternating(total float64, latest []float64) (sum, change float64, ok bool) {
	var sums Column
	n, last := len(latest), math.Abs(latest[len(latest)-1])
	for i := n - 1; i >= 0; i-- {
		if i > 0 && !(latest[i]/latest[i-1] < 0 && latest[i]/latest[i-1] > -1) {
			return 0, 0, false
		}
		sums[i], total = total, total-latest[i]
	}
	for ; n > 1; n-- {
		change = math.Abs(sums[1] - sums[0])
		for i := range n - 1 {
			sums[i] = (sums[i] + sums[i+1]) / 2
		}
	}
	// The terms must go on falling, toward 0.
	far := ff.termsAt(1, func(int) float64 { return 0x1p50 })
	return sums[0], change, far != nil && !(math.Abs(far.value[0]) > last/2)
}

// slowsDown reports whether the terms, far beyond the end, are seen to fall too slowly for a fitted
// power to mean anything, as those of 1/(k·log k) do.
func (ff *floatFold) slowsDown(end float64) bool {
	// Far enough for a logarithm's share of the power to be below that of leastTailPower.
	const far, stride = 0x1p60, 0x1p20
	terms := ff.termsAt(2, func(i int) float64 { return (far + math.Abs(end)) * math.Pow(stride, float64(i)) })
	if terms == nil {
		return true
	}
	near, beyond := terms.value[0], terms.value[1]
	return isSure(near, terms.err[0]) && isSure(beyond, terms.err[1]) && math.Log(near/beyond) < leastTailPower*math.Log(stride)
}

// lastThatCounts probes ever farther past the terms that are done, and gives the count
// of terms up to the farthest probe that is not negligible beside size.
func (ff *floatFold) lastThatCounts(lo float64, done int, size float64) int {
	// Together they reach some 3,000 times as far as the terms that are done.
	const probes, spacing = 24, 1.4
	var counts [probes]int
	for i, count := 0, float64(done); i < probes; i++ {
		count *= spacing
		counts[i] = int(count)
	}
	terms := ff.termsAt(probes, func(i int) float64 { return lo + float64(counts[i]) })
	if terms == nil {
		return math.MaxInt
	}
	for i := probes - 1; i >= 0; i-- {
		if term := math.Abs(terms.value[i]); term*float64(counts[i]) > negligible*size && (isFinite(term) || terms.err[i] == 0) {
			return counts[i] + 1
		}
	}
	return done
}

// termsAt runs the body at n values of the bound variable, or gives nil past the budget.
func (ff *floatFold) termsAt(n int, index func(i int) float64) *estimate {
	if !ff.body.Allows(float64(n * (1 + ff.body.program.Size()))) {
		return nil
	}
	for i := range n {
		ff.at()[i] = index(i)
	}
	ff.body.Work += int64(n)
	return ff.sample(n)
}
