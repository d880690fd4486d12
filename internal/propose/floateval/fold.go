package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
)

// floatFold runs a fold for one point at a time. Its body's lanes are values of the bound variable.
type floatFold struct {
	in   *machine.Instruction
	body *Evaluator
	rule *trapezoid
	// logs, if set, runs the body, and peaks are where it found an integral's body to be highest.
	logs  *logEvaluator
	peaks []float64
}

func newFloatFold(in *machine.Instruction, m *machine.Meter) *floatFold {
	m.StartPoint()
	body := newEvaluator(in.Fold.Body, m, true, true)
	if len(body.inputs) == 0 {
		body.inputs = make([]estimate, 1)
	}
	return &floatFold{in: in, body: body}
}

// at is the column of the bound variable.
func (ff *floatFold) at() *Column { return ff.body.Input(0) }

// sample runs the body on the first n values of the bound variable.
func (ff *floatFold) sample(n int) *estimate {
	if ff.logs != nil {
		return ff.logs.sample(n)
	}
	ff.body.Run(n)
	return ff.body.output(0)
}

// capture hands one point's outer values to the first n lanes of the body.
func (ff *floatFold) capture(outer *Evaluator, lane, n int) {
	for i := 1; i < len(ff.body.inputs); i++ {
		ff.body.inputs[i].broadcast(outer.registers[ff.in.Args[i+1]], lane, n)
	}
}

func (ff *floatFold) run(outer *Evaluator, lane int) (value, err float64) {
	from, to := outer.registers[ff.in.Args[0]], outer.registers[ff.in.Args[1]]
	lo, hi := from.value[lane], to.value[lane]
	if math.IsNaN(lo) || math.IsNaN(hi) {
		return math.NaN(), nanError(lo, from.err[lane], hi, to.err[lane])
	}
	if op := ff.in.Op; !op.IsLoop() || (op == expr.OpSum || op == expr.OpMaxOver) && math.IsInf(hi, 1) && to.err[lane] == 0 {
		ff.capture(outer, lane, Lanes)
		switch op {
		case expr.OpMean:
			return ff.mean()
		case expr.OpSup, expr.OpMaxOver:
			return ff.sup(lo, hi)
		case expr.OpIntegral:
			return ff.integral(lo, from.err[lane], hi, to.err[lane])
		}
		return ff.series(lo)
	}
	lo, hi = math.Round(lo), math.Round(hi)
	count := max(hi-lo+1, 0)
	if !ff.body.Allows(count*float64(1+ff.body.program.Size())) || count > 0 && max(-lo, hi) >= 0x1p53 {
		return math.NaN(), unknown
	}
	ff.capture(outer, lane, int(min(count, Lanes)))
	value, err = ff.loop(lo, int(count))
	if from.err[lane]+to.err[lane] >= 0.5 {
		err = unknown
	}
	return value, err
}

func (ff *floatFold) loop(first float64, count int) (value, err float64) {
	op := ff.in.Op
	switch op {
	case expr.OpProd, expr.OpAll:
		value = 1
	case expr.OpMinOver:
		value = math.Inf(1)
	case expr.OpMaxOver:
		value = math.Inf(-1)
	}
	lost := 0.0
	for done := 0; done < count; done += Lanes {
		n := min(count-done, Lanes)
		if done > 0 && !ff.body.Allows(float64(n)) {
			return math.NaN(), unknown
		}
		for i := range n {
			ff.at()[i] = first + float64(done+i)
		}
		ff.body.Work += int64(n)
		terms := ff.sample(n)
		for i, term := range terms.value[:n] {
			if op == expr.OpSum && isFinite(value+term) {
				lost += sumError(value, term, value+term)
				value, err = value+term, err+terms.err[i]
			} else {
				value, err = foldTerm(op, value, err, term, terms.err[i])
			}
		}
	}
	if lost != 0 && isFinite(value) {
		value, err = value+lost, err+roundoff*math.Abs(value)
	}
	return value, err
}

// foldTerm joins one more term to a loop's total.
func foldTerm(op expr.Op, total, totalErr, term, termErr float64) (value, err float64) {
	if op.IsCondition() {
		return connect(op == expr.OpAny, total, totalErr, term, termErr)
	}
	op = machine.Combiner(op)
	value, err = binaries[op](total, term), unknown
	switch op {
	case expr.OpMul:
		err = totalErr*math.Abs(term) + termErr*math.Abs(total) + productError(total, term, value)
	case expr.OpMin, expr.OpMax:
		err = rareBinaryError(op, value, total, totalErr, term, termErr)
	}
	if !isFinite(err) {
		err = binaryEdgeError(op, value, total, totalErr, term, termErr)
	}
	return value, err
}

// openEndShare keeps the grid off an end that is left out, by more than rounding.
const openEndShare = 0x1p-40

// sup looks at a grid, and then at finer ones around the best point.
func (ff *floatFold) sup(lo, hi float64) (value, err float64) {
	// Each fine grid narrows the range four times, so the rounds reach openEndShare.
	const coarse, fine, rounds = 33, 9, 20
	ends := ff.in.Fold.Ends
	if lo > hi || lo == hi && (ends.LoOpen || ends.HiOpen || !isFinite(lo)) {
		return math.Inf(-1), 0
	}
	// left and right are shares of the way along the interval.
	left, right := 0.0, 1.0
	if ends.LoOpen || !isFinite(lo) {
		left = openEndShare
	}
	if ends.HiOpen || !isFinite(hi) {
		right -= openEndShare
	}
	outermost, peak := [2]float64{left, right}, 0.0
	for round, n := 0, coarse; round < rounds; round, n = round+1, fine {
		if !ff.body.Allows(float64(n * ff.body.program.Size())) {
			return math.NaN(), unknown
		}
		step := (right - left) / float64(n-1)
		for i := range n {
			ff.at()[i] = ff.along(lo, hi, min(left+float64(i)*step, right))
		}
		heights, best := ff.sample(n), -1
		for i, h := range heights.value[:n] {
			if math.IsNaN(h) && heights.err[i] == 0 {
				return h, 0
			}
			if isFinite(heights.err[i]) && (best < 0 || h-heights.err[i] > heights.value[best]-heights.err[best]) {
				best = i
			}
		}
		if best < 0 {
			return math.NaN(), unknown
		}
		before, after := max(best-1, 0), min(best+1, n-1)
		value, err, peak = heights.value[best], heights.err[best], min(left+float64(best)*step, right)
		if math.IsInf(value, 0) {
			// A filter may admit only points between those of the grid.
			return value, max(-value, 0)
		}
		drop := 0.0
		for _, neighbour := range [...]float64{heights.value[before], heights.value[after]} {
			if isFinite(neighbour) {
				drop = max(drop, value-neighbour)
			}
		}
		if err += drop; drop <= floatAccuracy*math.Abs(value) && isFinite(heights.value[before]+heights.value[after]) {
			break
		}
		left, right = left+float64(before)*step, min(left+float64(after)*step, right)
	}
	for end, share := range outermost {
		if share != float64(end) && math.Abs(peak-share) < 4*openEndShare {
			err += ff.riseToEnd(lo, hi, float64(end), value)
		}
	}
	return value, err
}

// riseToEnd estimates what the body, whose best value lies beside an end that is left out, still gains
// on its way there. That is unknown unless the gains were dying out.
func (ff *floatFold) riseToEnd(lo, hi, end, value float64) float64 {
	// Each of the two steps back is as long, in the logarithm of the distance.
	const stepBack, dyingRatio = 0x1p13, 16
	ff.at()[0], ff.at()[1] = ff.along(lo, hi, math.Abs(end-openEndShare*stepBack)), ff.along(lo, hi, math.Abs(end-openEndShare*stepBack*stepBack))
	heights := ff.sample(2)
	last, before := value-heights.value[0], heights.value[0]-heights.value[1]
	switch {
	case last <= Doubt*heights.err[0]:
		return 0
	case last*dyingRatio < before:
		// Twice the next gain covers all those that follow it.
		return 2 * last * (last / before)
	}
	return unknown
}

// along maps a share in [0, 1] onto a range, whose ends may be infinite.
func (ff *floatFold) along(lo, hi, share float64) float64 {
	switch {
	case ff.in.Op == expr.OpMaxOver:
		return math.Round(lo + Lanes*share/((1-share)*(1-share)))
	case isFinite(lo) && isFinite(hi):
		return min(lo+share*(hi-lo), hi)
	case isFinite(lo):
		return lo + (1+math.Abs(lo))*share/((1-share)*(1-share))
	case isFinite(hi):
		return hi - (1+math.Abs(hi))*(1-share)/(share*share)
	}
	return (2*share - 1) / (share * (1 - share))
}
