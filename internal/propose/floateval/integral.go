package floateval

import (
	"math"
	"slices"
	"sync"
)

// Integrals are proposed by the trapezoid rule in t, after a double-exponential change
// of variable x(t). That takes infinite ranges and singular ends alike. The range is
// first cut at the body's kinks and jumps, which the rule could not cross quickly.
const (
	// The finest grid has gridSteps points for each unit of t, out to gridReach either way.
	gridSteps = 128
	gridReach = 6
	gridSize  = 2*gridReach*gridSteps + 1
	// gridShift keeps the points off the centre, where a body such as sin(x)/x is undefined.
	gridShift = 0.00314

	// floatAccuracy is about nine digits: a closer call goes to the enclosures anyway.
	floatAccuracy = 0x1p-30
	// leastError covers two sums that agree by luck.
	leastError = 0x1p-39
	// negligible is a relative size of a few roundings.
	negligible = 0x1p-50
	// mostCuts bounds the segments, each of which costs a whole rule.
	mostCuts = 24
)

// grid holds x(t) and its derivative. On a finite range x is the share of it that
// lies towards the nearer end.
type grid struct{ x, weight [gridSize]float64 }

type gridsByRange struct{ finite, half, line grid }

var grids = sync.OnceValue(func() *gridsByRange {
	g := new(gridsByRange)
	for i := range gridSize {
		t := float64(i-gridSize/2)/gridSteps + gridShift
		sinh, cosh := math.Sinh(t), math.Cosh(t)
		near := 1 / (1 + math.Exp(math.Pi*math.Abs(sinh)))
		g.finite.x[i], g.finite.weight[i] = near, math.Pi*cosh*near*(1-near)
		g.half.x[i], g.half.weight[i] = math.Exp(1.5*sinh), 1.5*cosh*math.Exp(1.5*sinh)
		g.line.x[i], g.line.weight[i] = 3*math.Sinh(sinh), 3*cosh*math.Cosh(sinh)
	}
	return g
})

// gridPoint is point i of the grid on (lo, hi). The points ascend.
func gridPoint(lo, hi float64, i int) (x, weight float64) {
	g := grids()
	switch {
	case isFinite(lo) && isFinite(hi):
		if weight = (hi - lo) * g.finite.weight[i]; i < gridSize/2 {
			return lo + (hi-lo)*g.finite.x[i], weight
		}
		return hi - (hi-lo)*g.finite.x[i], weight
	case isFinite(lo):
		return lo + g.half.x[i], g.half.weight[i]
	case isFinite(hi):
		return hi - g.half.x[gridSize-1-i], g.half.weight[gridSize-1-i]
	}
	return g.line.x[i], g.line.weight[i]
}

// trapezoid is the scratch space of one integral: each grid point's term and its error.
type trapezoid struct {
	term, err [gridSize]float64
	cuts      []float64
	// switches evaluates the functions at whose zeros the body has a kink or a jump.
	switches *Evaluator
}

func (ff *floatFold) integral(lo, loErr, hi, hiErr float64) (value, err float64) {
	switch {
	case !isFinite(loErr + hiErr):
		return math.NaN(), unknown
	case lo > hi:
		value, err = ff.integral(hi, hiErr, lo, loErr)
		return -value, err
	}
	if ff.rule == nil {
		ff.rule = &trapezoid{cuts: make([]float64, 0, mostCuts+3)}
		if p := ff.in.Fold.Switches; p != nil {
			ff.rule.switches = newEvaluator(p, ff.body.Meter, false, true)
		}
	}
	size, cuts := 0.0, ff.findCuts(lo, hi)
	for i := 1; i < len(cuts); i++ {
		part, partErr, partSize := ff.segment(cuts[i-1], cuts[i], size)
		if !isFinite(part) && partErr == 0 && (math.IsNaN(part) || isFinite(value)) {
			return part, 0
		}
		value, err, size = value+part, err+partErr, size+partSize
	}
	// A body that underflowed at every point may have a peak between them.
	if !isFinite(value) || size == 0 && err > 0 && !isFinite(hi-lo) {
		return math.NaN(), unknown
	}
	if loErr+hiErr > 0 {
		ff.at()[0], ff.at()[1] = lo, hi
		ends := ff.sample(2)
		for i, endErr := range [...]float64{loErr, hiErr} {
			if height := math.Abs(ends.value[i]); endErr > 0 {
				err += pick(isFinite(height), endErr*height, size*math.Sqrt(endErr/(hi-lo)))
			}
		}
	}
	return value, orUnknown(err)
}

// bulkRadius is how near to 0 a cut must be to serve as one at 0.
const bulkRadius = 2

// findCuts lists the ends, and between them the zeros of the switches that a scan brackets.
func (ff *floatFold) findCuts(lo, hi float64) []float64 {
	// The scan covers t from -4 to 4, which is nearly all of the range.
	const scan, stride = 32, gridSteps / 4
	cuts, switches := ff.rule.cuts[:0], ff.rule.switches
	cuts = append(append(cuts, lo, hi), ff.peaks...)
	if switches != nil && len(switches.inputs) > 0 {
		for i := 1; i < len(switches.inputs) && i < len(ff.body.inputs); i++ {
			switches.inputs[i].value = ff.body.inputs[i].value
		}
		var xs [scan]float64
		for i := range xs {
			xs[i], _ = gridPoint(lo, hi, gridSize/2+(i-scan/2)*stride)
		}
		copy(switches.Input(0)[:], xs[:])
		switches.Run(scan)
		var brackets [mostCuts]bracket
		found := 0
		for k := range switches.program.Outputs {
			last := -1
			for i, y := range switches.Value(k)[:scan] {
				if y == 0 || !isFinite(y) {
					continue
				}
				if last >= 0 && (y > 0) != (switches.Value(k)[last] > 0) && found < mostCuts {
					brackets[found] = bracket{k, xs[last], switches.Value(k)[last], xs[i], y}
					found++
				}
				last = i
			}
		}
		for _, b := range brackets[:found] {
			cuts = append(cuts, b.zero(switches))
		}
	}
	// The bulk of a long range is likely near 0, and the grid is finest at the ends.
	if lo < 0 && hi > 0 && (len(cuts) > 2 || isFinite(lo) || isFinite(hi)) {
		nearest := math.Inf(1)
		for _, cut := range cuts {
			nearest = min(nearest, math.Abs(cut))
		}
		if nearest > bulkRadius {
			cuts = append(cuts, 0)
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// bracket is two points at which a switch has opposite signs.
type bracket struct {
	output         int
	a, atA, b, atB float64
}

// mostRootSteps includes 20 halvings, for where false position stalls.
const mostRootSteps = 80

// zero closes in by false position, with the Illinois rule and now and then a halving.
func (b bracket) zero(switches *Evaluator) float64 {
	for step := range mostRootSteps {
		x := b.a + (b.b-b.a)*(b.atA/(b.atA-b.atB))
		if math.Abs(b.atB) < math.Abs(b.atA) {
			x = b.b + (b.a-b.b)*(b.atB/(b.atB-b.atA))
		}
		if step > 0 && math.Abs(x-b.b) <= 4*roundoff*math.Abs(x) && math.Abs(b.atB) > 0x1p-900 {
			return x
		}
		if step%4 == 3 || x == b.a || x == b.b {
			x = b.a + (b.b-b.a)/2
		}
		switches.Input(0)[0] = x
		switches.Run(1)
		y := switches.Value(b.output)[0]
		if y == 0 || math.IsNaN(y) {
			return x
		}
		if (y > 0) == (b.atB > 0) {
			b.atA /= 2
		} else {
			b.a, b.atA = b.b, b.atB
		}
		b.b, b.atB = x, y
	}
	return b.b
}

const (
	// convergenceSafety allows for the error falling more slowly than it last did.
	convergenceSafety = 8
	// uselessDivisor says when an error is too large a share to be estimated at all.
	uselessDivisor = 16
	// lostShare is the share lost at the sides above which a finer grid is tried.
	lostShare = 0x1p-24
)

// segment halves the step until two sums agree. size is the integral of |body|, and
// beside is that of the other segments.
func (ff *floatFold) segment(lo, hi, beside float64) (value, err, size float64) {
	rule, first, last := ff.rule, 0, gridSize-1
	change := math.NaN()
	for stride := gridSteps / 2; ; stride /= 2 {
		from, step := first+stride, 2*stride
		if stride == gridSteps/2 {
			from, step = first, stride
		}
		if settled, ok := ff.fill(lo, hi, from, last, step); !ok {
			return settled, pick(settled == 0, unknown, 0), 0
		}
		var lost float64
		first, last, lost = rule.window(first, last, stride)
		sum, h := 0.0, float64(stride)/gridSteps
		err, size = lost, 0
		for i := first; i <= last; i += stride {
			if isFinite(rule.err[i]) || i != first && i != last {
				sum, err, size = sum+h*rule.term[i], err+h*rule.err[i], size+h*math.Abs(rule.term[i])
			}
		}
		// The error falls at least as fast as it did in the last halving.
		before := change
		value, change = sum, math.Abs(sum-value)
		if stride > gridSteps/8 {
			continue
		}
		truncation := change
		if change < before {
			truncation *= min(1, convergenceSafety*change/before)
		}
		if stride == 1 {
			if truncation = max(change, before/2); truncation > (size+beside)/uselessDivisor {
				truncation = unknown
			}
		}
		enough := truncation <= max(floatAccuracy*(size+beside), err-lost) && (size > 0 || stride <= gridSteps/16)
		if enough && (lost <= lostShare*(size+beside) || stride <= gridSteps/16) || stride == 1 {
			return value, orUnknown(err + max(truncation, leastError*size)), size
		}
	}
}

// fill computes terms. If it stops early, settled is the body's certain NaN or infinity, or 0 for the budget.
func (ff *floatFold) fill(lo, hi float64, from, last, step int) (settled float64, ok bool) {
	rule := ff.rule
	for from <= last {
		var places [Lanes]int
		var weights Column
		n := 0
		for ; n < Lanes && from <= last; from += step {
			x, weight := gridPoint(lo, hi, from)
			if rule.term[from], rule.err[from] = 0, unknown; lo < x && x < hi {
				places[n], weights[n], ff.at()[n] = from, weight, x
				ff.body.inputs[0].err[n] = roundoff * math.Abs(x)
				n++
			}
		}
		if !ff.body.Allows(float64(n * (1 + ff.body.program.Size()))) {
			return 0, false
		}
		ff.body.Work += int64(n)
		heights := ff.sample(n)
		for i, place := range places[:n] {
			switch height := heights.value[i]; {
			case isFinite(height * weights[i]):
				rule.term[place], rule.err[place] = height*weights[i], orUnknown(heights.err[i]*weights[i])
			case !isFinite(height) && heights.err[i] == 0:
				return height, false
			}
		}
	}
	return 0, true
}

const (
	// noisyShare is the error, beside the peak, above which a term is noise.
	noisyShare = 0x1p-20
	// flatTailShare is the size, beside the peak, below which a tail need not be falling.
	flatTailShare = 0x1p-40
)

// window narrows the range of t to the terms that count, with one more at each side.
// Terms at the sides that float64 cannot compute are dropped. lost estimates what lies
// beyond, and is unknown unless the terms were falling.
func (rule *trapezoid) window(first, last, stride int) (newFirst, newLast int, lost float64) {
	peak := 0.0
	for i := first; i <= last; i += stride {
		if size := math.Abs(rule.term[i]); Doubt*rule.err[i] < size {
			peak = max(peak, size)
		}
	}
	usable := func(i int) bool {
		return isFinite(rule.err[i]) && (peak == 0 || rule.err[i] < noisyShare*peak+math.Abs(rule.term[i])/Doubt)
	}
	trim := func(edge, limit, step int) int {
		i := edge
		for ; i != limit && (!usable(i) || math.Abs(rule.term[i]) < negligible*peak); i += step {
		}
		size := math.Abs(rule.term[i])
		if i != edge && usable(i-step) {
			return i - step
		}
		// Beyond i the terms are taken to fall at least as fast as they do into it.
		if size > 0 {
			inner := size
			if i != limit {
				inner = math.Abs(rule.term[i+step])
			}
			lost += pick(size < inner, size*float64(stride)/gridSteps*size/(inner-size), pick(size < flatTailShare*peak, size, unknown))
		}
		if i == edge {
			return i
		}
		rule.term[i-step], rule.err[i-step] = 0, unknown
		return i - step
	}
	newFirst = trim(first, last, stride)
	newLast = trim(last, newFirst, -stride)
	return newFirst, newLast, lost
}
