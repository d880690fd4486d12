package floateval

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// logEvaluator is an evaluator that also keeps the logarithm of each number that leaves float64's range.
type logEvaluator struct {
	*Evaluator
	// vast holds those for each instruction, and captured for each input of a fold's body. Other entries are zero.
	vast     [][Lanes]logNumber
	captured []logNumber
	// A fold sees its body over exp(shift). top is the greatest logarithm that the body has surely had.
	shift, top float64
	shifted    estimate
}

func withLogs(f *Evaluator) *logEvaluator {
	e := &logEvaluator{Evaluator: f, vast: make([][Lanes]logNumber, len(f.program.Code)), captured: make([]logNumber, len(f.inputs))}
	for _, ff := range f.folds {
		if ff != nil {
			ff.logs = withLogs(ff.body)
		}
	}
	for _, i := range f.program.Fixed {
		if in := &f.program.Code[i]; len(in.Args) > 0 && f.spectra[i] == nil {
			e.runInstruction(i, 1)
			f.registers[i].broadcast(f.registers[i], 0, Lanes)
			copy(e.vast[i][:], slices.Repeat(e.vast[i][:1], Lanes))
		}
	}
	return e
}

// logWork is about what an operation costs here, in plain ones.
const logWork = 3

func (e *logEvaluator) run(n int) {
	e.Work += int64(logWork * n * e.program.Size())
	for _, i := range e.program.Varying {
		e.runInstruction(i, n)
	}
}

func (e *logEvaluator) operand(i, lane int) operand {
	x := operand{e.vast[i][lane], e.registers[i].value[lane], e.registers[i].err[lane]}
	if !x.isVast() {
		x.logNumber = logNumberOf(x.value, x.valueErr)
	}
	return x
}

func (e *logEvaluator) runInstruction(i, n int) {
	in := &e.program.Code[i]
	clear(e.vast[i][:n])
	if in.Op != expr.OpVar && in.Fold == nil {
		e.runPlainly(i, column.First(n))
	}
	for lane := range n {
		switch size := math.Abs(e.registers[i].value[lane]); {
		case in.Op == expr.OpVar:
			e.vast[i][lane] = e.captured[in.Aux]
		case in.Fold != nil:
			e.runFold(i, lane)
		case e.vast[in.Args[0]][lane].isVast() || e.vast[in.Args[len(in.Args)-1]][lane].isVast() || in.Op == expr.OpIf:
			e.mend(i, lane)
		case !(0x1p-870 < size && size < 0x1p870) && e.registers[i].err[lane] != 0 && !in.Op.IsCondition(): // just past exp(vastLog)
			e.mend(i, lane)
		}
	}
}

// mend replaces a result, if logarithms give a better one.
func (e *logEvaluator) mend(i, lane int) {
	in, z := &e.program.Code[i], e.registers[i]
	if in.Op == expr.OpIf {
		if cond := e.registers[in.Args[0]]; cond.err[lane] == 0 && !math.IsNaN(cond.value[lane]) {
			e.vast[i][lane] = e.vast[in.Args[2-int(cond.value[lane])]][lane]
		}
		return
	}
	x, y := e.operand(in.Args[0], lane), e.operand(in.Args[len(in.Args)-1], lane)
	if in.Op.IsComparison() {
		if gap := byLogarithms(expr.OpSub, 0, x, y); gap.sign != 0 {
			z.value[lane], z.err[lane] = pick(gap.sign < 0 && in.Op != expr.OpEqual, 1, 0), 0
		}
		return
	}
	w := byLogarithms(in.Op, in.Aux, x, y)
	if value, err := w.over(0); w.isVast() || err < z.err[lane] {
		z.value[lane], z.err[lane], e.vast[i][lane] = value, err, w
	}
}

// mostShifts lets a series, which stops at its first overflow, climb a few times.
const mostShifts = 4

// runFold takes the largest factor out of a sum or an integral.
func (e *logEvaluator) runFold(i, lane int) {
	ff, z := e.folds[i], e.registers[i]
	body, op := ff.logs, ff.in.Op
	for k := 1; k < len(body.captured); k++ {
		body.captured[k] = e.vast[ff.in.Args[k+1]][lane]
	}
	body.shift, body.top = 0, math.Inf(-1)
	if op == expr.OpIntegral {
		ff.capture(e.Evaluator, lane, Lanes)
		ff.findPeaks(e.registers[ff.in.Args[0]].value[lane], e.registers[ff.in.Args[1]].value[lane])
	}
	for try := range mostShifts {
		if isFinite(body.top) && math.Abs(body.top-body.shift) > vastLog/2 && (op == expr.OpSum || op == expr.OpIntegral) {
			body.shift = body.top
		} else if try > 0 {
			break
		}
		e.stepLane(i, lane)
	}
	if w := logNumberOf(z.value[lane], z.err[lane]); body.shift != 0 && isFinite(w.log) {
		w.log += body.shift
		e.vast[i][lane] = w.rounded()
		z.value[lane], z.err[lane] = e.vast[i][lane].over(0)
	}
}

// height is the logarithm that the size of a fold's body surely reaches in a lane.
func (e *logEvaluator) height(lane int) float64 {
	if x := e.operand(e.program.Outputs[0], lane); x.sign != 0 && isFinite(x.log+x.err) {
		return x.log - Doubt*x.err
	}
	return math.Inf(-1)
}

// sample runs a fold's body.
func (e *logEvaluator) sample(n int) *estimate {
	e.run(n)
	out := e.output(0)
	for lane := range n {
		e.top = max(e.top, e.height(lane))
		e.shifted.value[lane], e.shifted.err[lane] = out.value[lane], out.err[lane]
		if x := e.operand(e.program.Outputs[0], lane); e.shift != 0 && isFinite(x.log) {
			e.shifted.value[lane], e.shifted.err[lane] = x.over(e.shift)
		}
	}
	return &e.shifted
}

// findPeaks lists the places at which an integral is to be cut. A body that spans so many orders of magnitude has
// narrow peaks, which the rule would miss, but its logarithm shows them from afar.
func (ff *floatFold) findPeaks(lo, hi float64) {
	// The scan covers t from -4 to 4. Near 256, its points on a half line are 1.4 times apart.
	const scan, stride, mostPeaks = 2 * Lanes, gridSteps / 16, 3
	var xs, heights [scan]float64
	for i := range xs {
		xs[i], _ = gridPoint(min(lo, hi), max(lo, hi), gridSize/2+(i-scan/2)*stride)
	}
	ff.heightsAt(xs[:Lanes], heights[:Lanes])
	ff.heightsAt(xs[Lanes:], heights[Lanes:])
	ff.peaks = ff.peaks[:0]
	for i := 1; i < scan-1 && len(ff.peaks) < mostPeaks; i++ {
		if heights[i] >= max(heights[i-1], heights[i+1]) && heights[i] > min(heights[i-1], heights[i+1])+1 {
			ff.peaks = append(ff.peaks, ff.peakBetween(xs[i-1], xs[i+1]))
		}
	}
}

// peakBetween narrows a range until the body is within a factor of e all over it.
func (ff *floatFold) peakBetween(left, right float64) float64 {
	// Each round narrows it four times.
	const points, rounds = 9, 16
	var xs, heights [points]float64
	for range rounds {
		for i := range xs {
			xs[i] = left + (right-left)*float64(i)/(points-1)
		}
		ff.heightsAt(xs[:], heights[:])
		best := slices.Index(heights[:], slices.Max(heights[:]))
		before, after := max(best-1, 0), min(best+1, points-1)
		if left, right = xs[before], xs[after]; !(heights[best] > min(heights[before], heights[after])+1) {
			break
		}
	}
	return (left + right) / 2
}

func (ff *floatFold) heightsAt(xs, heights []float64) {
	copy(ff.at()[:], xs)
	clear(ff.body.inputs[0].err[:len(xs)])
	ff.sample(len(xs))
	for lane := range xs {
		heights[lane] = ff.logs.height(lane)
	}
}
