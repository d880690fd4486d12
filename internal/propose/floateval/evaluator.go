// Package floateval runs a program on columns of float64. Its results propose, and never decide.
package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// Lanes is the number of points in a column.
const Lanes = column.Lanes

// Column holds one number for each of Lanes points.
type Column = column.Column

// estimate is a register of Evaluator: values, and how far off each may be.
//
// NaN is undefined or unknown. A condition is 1 or 0, and its error is 1 where rounding
// could have changed it. An infinity or NaN with error 0 is the true value; one that
// came from overflow, or from a fold that gave up, has an infinite error.
type estimate struct{ value, err Column }

// Evaluator runs a program on columns of float64, and allocates nothing while it does.
// Its errors are first-order estimates: they guide a search, and decide nothing.
type Evaluator struct {
	*machine.Meter
	program   *machine.Program
	registers []*estimate
	inputs    []estimate
	steps     []step
	// state holds what an instruction keeps between runs.
	folds      []*floatFold
	spectra    []*floatSpectrum
	withErrors bool
	nested     bool
}

// step is an instruction that every run takes, with its fast path if it has one.
type step struct {
	instruction int
	fast        column.Routine
	operands    column.Operands
}

// Values returns an evaluator of values alone.
func Values(p *machine.Program) *Evaluator {
	return newEvaluator(p, &machine.Meter{Limit: machine.DefaultLimit}, false, false)
}

// Estimates returns an evaluator of values with their rounding errors.
func Estimates(p *machine.Program) *Evaluator {
	return newEvaluator(p, &machine.Meter{Limit: machine.DefaultLimit}, true, false)
}

func newEvaluator(p *machine.Program, m *machine.Meter, withErrors, nested bool) *Evaluator {
	f := &Evaluator{
		Meter: m, program: p, withErrors: withErrors, nested: nested,
		registers: make([]*estimate, len(p.Code)), inputs: make([]estimate, p.Inputs),
		folds: make([]*floatFold, len(p.Code)), spectra: make([]*floatSpectrum, len(p.Code)),
	}
	f.allocate()
	for i := range p.Code {
		switch in := &p.Code[i]; {
		case in.Fold != nil:
			f.folds[i] = newFloatFold(in, m)
		case in.Op == expr.OpSpectral:
			f.spectra[i] = newFloatSpectrum(in)
		}
	}
	for _, i := range p.Fixed {
		f.runPlainly(i, column.First(1))
		f.registers[i].broadcast(f.registers[i], 0, Lanes)
		if s := f.spectra[i]; s != nil {
			for k := range s.results {
				s.results[k].broadcast(&s.results[k], 0, Lanes)
			}
		}
	}
	f.steps = make([]step, 0, len(p.Varying))
	for _, i := range p.Varying {
		if p.Code[i].Op != expr.OpVar {
			f.steps = append(f.steps, f.prepare(i))
		}
	}
	return f
}

func (f *Evaluator) prepare(i int) step {
	in := &f.program.Code[i]
	routines := column.For(in.Op)
	if in.Op == expr.OpPowInt && in.Aux == 2 {
		routines = column.For(expr.OpMul)
	}
	// A number that is compared with itself is in no doubt, which the fast path cannot see.
	if routines.Value == nil || in.Op.IsComparison() && in.Args[0] == in.Args[1] {
		return step{instruction: i}
	}
	z, x, y := f.registers[i], f.registers[in.Args[0]], f.registers[in.Args[len(in.Args)-1]]
	s := step{i, routines.Value, column.Operands{&z.value, &z.err, &x.value, &x.err, &y.value, &y.err}}
	if f.withErrors || in.Op.IsComparison() {
		s.fast = routines.Estimate
	}
	return s
}

// allocate lets registers whose lives do not overlap share memory, so that a large
// program stays in the cache.
func (f *Evaluator) allocate() {
	p := f.program
	lastUse := make([]int, len(p.Code))
	for _, i := range p.Varying {
		for _, a := range p.Code[i].Args {
			lastUse[a] = i
		}
	}
	for _, i := range p.Fixed {
		f.registers[i], lastUse[i] = new(estimate), -1
	}
	for _, i := range p.Outputs {
		lastUse[i] = -1
	}
	var free []*estimate
	for _, i := range p.Varying {
		switch in := &p.Code[i]; {
		case in.Op == expr.OpVar:
			f.registers[i], lastUse[i] = &f.inputs[in.Aux], -1
		case len(free) > 0:
			f.registers[i], free = free[len(free)-1], free[:len(free)-1]
		default:
			f.registers[i] = new(estimate)
		}
		for _, a := range p.Code[i].Args {
			if lastUse[a] == i {
				free, lastUse[a] = append(free, f.registers[a]), -1
			}
		}
	}
}

func (e *estimate) broadcast(from *estimate, lane, n int) {
	value, err := from.value[lane], from.err[lane]
	for i := range e.value[:n] {
		e.value[i], e.err[i] = value, err
	}
}

// Inputs is the number of inputs that the program reads.
func (f *Evaluator) Inputs() int { return len(f.inputs) }

// Input is the column to fill for input i, which is below Inputs. It is taken as exact.
func (f *Evaluator) Input(i int) *Column { return &f.inputs[i].value }

// Value is the column of output k.
func (f *Evaluator) Value(k int) *Column { return &f.output(k).value }

// Error is the column of output k's errors, for an evaluator from Estimates.
func (f *Evaluator) Error(k int) *Column { return &f.output(k).err }

func (f *Evaluator) output(k int) *estimate { return f.registers[f.program.Outputs[k]] }

// Run evaluates the first n lanes.
func (f *Evaluator) Run(n int) {
	f.Work += int64(n * f.program.Size())
	for k := range f.steps {
		s, lanes := &f.steps[k], column.First(n)
		if s.fast != nil {
			lanes &= s.fast(&s.operands, n)
		}
		if lanes != 0 {
			f.runPlainly(s.instruction, lanes)
		}
	}
}

func (f *Evaluator) runPlainly(i int, lanes column.Set) {
	in, z := &f.program.Code[i], f.registers[i]
	switch op := in.Op; {
	case len(in.Args) == 0:
		z.value[0], z.err[0] = floatLeaf(in)
	case op.IsUnary():
		x := f.registers[in.Args[0]]
		unaryColumn(op, &z.value, &x.value, lanes)
		if f.withErrors {
			unaryErrors(op, z, x, lanes)
		}
	case op.IsBinary():
		x, y := f.registers[in.Args[0]], f.registers[in.Args[1]]
		binaryColumn(op, &z.value, &x.value, &y.value, lanes)
		if f.withErrors {
			binaryErrors(op, z, x, y, lanes)
		}
	case op == expr.OpPowInt:
		x := f.registers[in.Args[0]]
		powerColumn(in.Aux, &z.value, &x.value, lanes)
		if f.withErrors {
			powerErrors(in.Aux, z, x, lanes)
		}
	case op.IsComparison():
		compareColumn(op, z, f.registers[in.Args[0]], f.registers[in.Args[1]], lanes)
	case op == expr.OpIf:
		chooseColumn(z, f.registers[in.Args[0]], f.registers[in.Args[1]], f.registers[in.Args[2]], lanes)
	case op == expr.OpNot:
		negateColumn(z, f.registers[in.Args[0]], lanes)
	case op == expr.OpAnd, op == expr.OpOr:
		x, y := f.registers[in.Args[0]], f.registers[in.Args[1]]
		for lane := range column.Each(lanes) {
			z.value[lane], z.err[lane] = connect(op == expr.OpOr, x.value[lane], x.err[lane], y.value[lane], y.err[lane])
		}
	case op == expr.OpPick:
		*z = f.spectra[in.Args[0]].results[in.Aux]
	default:
		for lane := range column.Each(lanes) {
			f.stepLane(i, lane)
		}
	}
}

// stepLane runs the operations that take one point at a time.
func (f *Evaluator) stepLane(i, lane int) {
	in, z := &f.program.Code[i], f.registers[i]
	arg := func(k int) float64 { return f.registers[in.Args[k]].value[lane] }
	switch in.Op {
	case expr.OpPolygamma:
		z.value[lane] = floatPolygamma(arg(0), in.Aux)
		z.err[lane] = f.roughError(in, z.value[lane], lane) + libraryError
	case expr.OpBetaI:
		z.value[lane] = floatBetaI(arg(0), arg(1), arg(2))
		z.err[lane] = f.roughError(in, z.value[lane], lane)
	case expr.OpDraw:
		z.value[lane] = f.Draw(arg(0), in.Aux, arg(1), arg(2))
		z.err[lane] = pick(math.IsNaN(z.value[lane]), unknown, 0)
	case expr.OpSpectral:
		f.spectra[i].run(f, in, lane)
	default:
		if !f.nested {
			f.StartPoint()
		}
		z.value[lane], z.err[lane] = f.folds[i].run(f, lane)
	}
}

func (f *Evaluator) roughError(in *machine.Instruction, value float64, lane int) float64 {
	relative := libraryError
	for _, a := range in.Args {
		relative += relativeError(f.registers[a].value[lane], f.registers[a].err[lane])
	}
	return orUnknown(relative*math.Abs(value) + underflow)
}

func floatLeaf(in *machine.Instruction) (value, err float64) {
	switch in.Op {
	case expr.OpRat:
		value, exact := in.Rat.Float64()
		// Float64 calls 0 exact for some numbers that underflow.
		if exact && (value != 0 || in.Rat.Sign() == 0) {
			return value, 0
		}
		return value, roundoff*math.Abs(value) + underflow
	case expr.OpPi:
		return math.Pi, roundoff * math.Pi
	case expr.OpInf:
		return math.Inf(1), 0
	case expr.OpTrue:
		return 1, 0
	case expr.OpFalse:
		return 0, 0
	}
	return math.NaN(), 0
}
