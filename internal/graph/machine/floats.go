package machine

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// Lanes is the number of points in a column.
const Lanes = column.Lanes

// Column holds one number for each of Lanes points.
type Column = column.Column

// estimate is a register of Floats: values, and how far off each may be.
//
// NaN is undefined or unknown. A condition is 1 or 0, and its error is 1 where rounding
// could have changed it. An infinity or NaN with error 0 is the true value; one that
// came from overflow, or from a fold that gave up, has an infinite error.
type estimate struct{ value, err Column }

// Floats runs a program on columns of float64, and allocates nothing while it does.
// Its errors are first-order estimates: they guide a search, and decide nothing.
type Floats struct {
	*Meter
	program   *Program
	registers []*estimate
	inputs    []estimate
	// state holds what an instruction keeps between runs.
	folds      []*floatFold
	spectra    []*floatSpectrum
	withErrors bool
	nested     bool
}

// Floats returns an evaluator of values alone.
func (p *Program) Floats() *Floats { return newFloats(p, &Meter{Limit: DefaultLimit}, false, false) }

// Estimates returns an evaluator of values with their rounding errors.
func (p *Program) Estimates() *Floats { return newFloats(p, &Meter{Limit: DefaultLimit}, true, false) }

func newFloats(p *Program, m *Meter, withErrors, nested bool) *Floats {
	f := &Floats{
		Meter: m, program: p, withErrors: withErrors, nested: nested,
		registers: make([]*estimate, len(p.code)), inputs: make([]estimate, p.inputs),
		folds: make([]*floatFold, len(p.code)), spectra: make([]*floatSpectrum, len(p.code)),
	}
	f.allocate()
	for i := range p.code {
		switch in := &p.code[i]; {
		case in.fold != nil:
			f.folds[i] = newFloatFold(in, m)
		case in.op == expr.OpSpectral:
			f.spectra[i] = newFloatSpectrum(in)
		}
	}
	for _, i := range p.fixed {
		f.step(i, 1)
		f.registers[i].broadcast(f.registers[i], 0, Lanes)
		if s := f.spectra[i]; s != nil {
			for k := range s.results {
				s.results[k].broadcast(&s.results[k], 0, Lanes)
			}
		}
	}
	return f
}

// allocate lets registers whose lives do not overlap share memory, so that a large
// program stays in the cache.
func (f *Floats) allocate() {
	p := f.program
	lastUse := make([]int, len(p.code))
	for _, i := range p.varying {
		for _, a := range p.code[i].args {
			lastUse[a] = i
		}
	}
	for _, i := range p.fixed {
		f.registers[i], lastUse[i] = new(estimate), -1
	}
	for _, i := range p.outputs {
		lastUse[i] = -1
	}
	var free []*estimate
	for _, i := range p.varying {
		switch in := &p.code[i]; {
		case in.op == expr.OpVar:
			f.registers[i], lastUse[i] = &f.inputs[in.aux], -1
		case len(free) > 0:
			f.registers[i], free = free[len(free)-1], free[:len(free)-1]
		default:
			f.registers[i] = new(estimate)
		}
		for _, a := range p.code[i].args {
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
func (f *Floats) Inputs() int { return len(f.inputs) }

// Input is the column to fill for input i, which is below Inputs. It is taken as exact.
func (f *Floats) Input(i int) *Column { return &f.inputs[i].value }

// Value is the column of output k.
func (f *Floats) Value(k int) *Column { return &f.output(k).value }

// Error is the column of output k's errors, for an evaluator from Estimates.
func (f *Floats) Error(k int) *Column { return &f.output(k).err }

func (f *Floats) output(k int) *estimate { return f.registers[f.program.outputs[k]] }

// Run evaluates the first n lanes.
func (f *Floats) Run(n int) {
	f.Work += int64(n * f.program.size)
	for _, i := range f.program.varying {
		f.step(i, n)
	}
}

func (f *Floats) step(i, n int) {
	in, z := &f.program.code[i], f.registers[i]
	switch op := in.op; {
	case op == expr.OpVar:
	case len(in.args) == 0:
		z.value[0], z.err[0] = floatLeaf(in)
	case op.IsUnary():
		x := f.registers[in.args[0]]
		unaryColumn(op, &z.value, &x.value, n)
		if f.withErrors {
			unaryErrors(op, z, x, n)
		}
	case op.IsBinary():
		x, y := f.registers[in.args[0]], f.registers[in.args[1]]
		binaryColumn(op, &z.value, &x.value, &y.value, n)
		if f.withErrors {
			binaryErrors(op, z, x, y, n)
		}
	case op == expr.OpPowInt:
		x := f.registers[in.args[0]]
		powerColumn(in.aux, &z.value, &x.value, n)
		if f.withErrors {
			powerErrors(in.aux, z, x, n)
		}
	case op.IsComparison():
		compareColumn(op, z, f.registers[in.args[0]], f.registers[in.args[1]], n)
	case op == expr.OpIf:
		chooseColumn(z, f.registers[in.args[0]], f.registers[in.args[1]], f.registers[in.args[2]], n)
	case op == expr.OpNot:
		negateColumn(z, f.registers[in.args[0]], n)
	case op == expr.OpAnd, op == expr.OpOr:
		x, y := f.registers[in.args[0]], f.registers[in.args[1]]
		for lane := range n {
			z.value[lane], z.err[lane] = connect(op == expr.OpOr, x.value[lane], x.err[lane], y.value[lane], y.err[lane])
		}
	case op == expr.OpPick:
		*z = f.spectra[in.args[0]].results[in.aux]
	default:
		for lane := range n {
			f.stepLane(i, lane)
		}
	}
}

// stepLane runs the operations that take one point at a time.
func (f *Floats) stepLane(i, lane int) {
	in, z := &f.program.code[i], f.registers[i]
	arg := func(k int) float64 { return f.registers[in.args[k]].value[lane] }
	switch in.op {
	case expr.OpPolygamma:
		z.value[lane] = expr.FloatPolygamma(arg(0), in.aux)
		z.err[lane] = f.roughError(in, z.value[lane], lane) + libraryError
	case expr.OpBetaI:
		z.value[lane] = expr.FloatBetaI(arg(0), arg(1), arg(2))
		z.err[lane] = f.roughError(in, z.value[lane], lane)
	case expr.OpDraw:
		z.value[lane] = f.draw(arg(0), in.aux, arg(1), arg(2))
		z.err[lane] = pick(math.IsNaN(z.value[lane]), unknown, 0)
	case expr.OpSpectral:
		f.spectra[i].run(f, in, lane)
	default:
		if !f.nested {
			f.startPoint()
		}
		z.value[lane], z.err[lane] = f.folds[i].run(f, lane)
	}
}

func (f *Floats) roughError(in *instr, value float64, lane int) float64 {
	relative := libraryError
	for _, a := range in.args {
		relative += relativeError(f.registers[a].value[lane], f.registers[a].err[lane])
	}
	return orUnknown(relative*math.Abs(value) + underflow)
}

func floatLeaf(in *instr) (value, err float64) {
	switch in.op {
	case expr.OpRat:
		value, exact := in.rat.Float64()
		// Float64 calls 0 exact for some numbers that underflow.
		if exact && (value != 0 || in.rat.Sign() == 0) {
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
