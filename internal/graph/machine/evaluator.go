package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

const anyTruth = outcome.CanHold | outcome.CanFail | outcome.CanBeUndefined

// Evaluator runs a program on enclosures. Each output holds every value that the
// graph takes as the inputs range over their enclosures.
type Evaluator[T any] struct {
	*Meter
	program *Program
	kind    kind[T]
	values  []T
	truths  []outcome.Truth
	tuples  map[int][]T
	loops   map[int]*Evaluator[T]
	heavy   map[int]*bigFold
	primed  bool
	nested  bool
	jumped  bool
	// afterRun, if set, may narrow the outputs of each run.
	afterRun func(inputs []T)
}

func newEvaluator[T any](p *Program, k kind[T], m *Meter, nested bool) *Evaluator[T] {
	return &Evaluator[T]{
		Meter: m, program: p, kind: k, nested: nested,
		values: make([]T, len(p.Code)), truths: make([]outcome.Truth, len(p.Code)),
		tuples: map[int][]T{}, loops: map[int]*Evaluator[T]{}, heavy: map[int]*bigFold{},
	}
}

// Run evaluates the program. inputs[i] encloses variable i.
func (e *Evaluator[T]) Run(inputs []T) {
	if !e.nested {
		e.StartPoint()
	}
	if !e.primed {
		for k, i := range e.program.Fixed {
			if k%stepsPerLook == stepsPerLook-1 && e.isDone() {
				e.giveUpAll()
				return
			}
			e.step(i)
		}
		e.Work += int64(len(e.program.Fixed))
		e.primed = true
	}
	jumps := e.jumps
	e.Work += int64(e.program.size)
	for _, i := range e.program.Varying {
		if in := &e.program.Code[i]; in.Op == expr.OpVar {
			e.values[i] = inputs[in.Aux]
		} else {
			e.step(i)
		}
	}
	e.jumped = e.jumps != jumps
	if e.afterRun != nil {
		e.afterRun(inputs)
	}
}

// stepsPerLook is how often a constant program looks whether it is to stop. At 16,384 bits that is a fraction of a second.
const stepsPerLook = 16

func (e *Evaluator[T]) giveUpAll() {
	for _, i := range e.program.Outputs {
		e.giveUp(i)
	}
	e.jumped = true
}

// Value is output k, a number.
func (e *Evaluator[T]) Value(k int) T { return e.values[e.program.Outputs[k]] }

// Truth is output k, a condition.
func (e *Evaluator[T]) Truth(k int) outcome.Truth { return e.truths[e.program.Outputs[k]] }

// Jumped reports whether the last run met a branch, sign, floor or range of a loop that
// changes over the inputs, or a fold that is not a finite loop.
func (e *Evaluator[T]) Jumped() bool { return e.jumped }

func (e *Evaluator[T]) step(i int) {
	in, k, v := &e.program.Code[i], e.kind, e.values
	switch op := in.Op; {
	case op.IsBinary():
		v[i] = k.binary(op, v[in.Args[0]], v[in.Args[1]])
	case op.IsUnary():
		v[i] = k.unary(op, v[in.Args[0]])
		if (op == expr.OpSign || op == expr.OpFloor) && !k.isPoint(v[i]) {
			e.jumps++
		}
	case op == expr.OpPowInt:
		v[i] = k.powInt(v[in.Args[0]], in.Aux)
	case op.IsComparison():
		e.truths[i] = e.compare(op, in.Args[0], in.Args[1])
	case op.IsFold():
		e.runFold(i)
	default:
		e.stepRare(i)
	}
}

func (e *Evaluator[T]) stepRare(i int) {
	in, k, v, t := &e.program.Code[i], e.kind, e.values, e.truths
	switch in.Op {
	case expr.OpRat:
		v[i] = k.rat(in.Rat)
	case expr.OpPi:
		v[i] = k.fromBig(bigival.Pi(k.precision()))
	case expr.OpInf:
		v[i] = k.fromBig(bigival.PosInf())
	case expr.OpUndefined:
		v[i] = k.fromBig(bigival.Undefined())
	case expr.OpTrue:
		t[i] = outcome.CanHold
	case expr.OpFalse:
		t[i] = outcome.CanFail
	case expr.OpNot:
		t[i] = negate(t[in.Args[0]])
	case expr.OpAnd:
		t[i] = proceed(t[in.Args[0]], outcome.CanHold, t[in.Args[1]])
	case expr.OpOr:
		t[i] = proceed(t[in.Args[0]], outcome.CanFail, t[in.Args[1]])
	case expr.OpIf:
		v[i] = e.choose(t[in.Args[0]], v[in.Args[1]], v[in.Args[2]])
	case expr.OpPolygamma:
		v[i] = k.polygamma(v[in.Args[0]], in.Aux)
	case expr.OpBetaI:
		x := e.bigArguments(in)
		e.setEnclosed(i, bigival.BetaI(x[0], x[1], x[2], k.precision()))
	case expr.OpDraw:
		e.stepDraw(i)
	case expr.OpSpectral:
		order, _ := in.TupleSize()
		e.Work += SpectralWork(order)
		e.tuples[i] = e.tuples[i][:0]
		for _, x := range bigSpectrum(in, e.bigArguments(in), k.precision()) {
			e.tuples[i] = append(e.tuples[i], k.fromBig(x))
		}
	case expr.OpPick:
		v[i] = e.tuples[in.Args[0]][in.Aux]
	default:
		panic("machine: no rule for an operation")
	}
}

// deriver is a kind that can say more of an operation than the range of its values.
type deriver[T any] interface {
	derived(in *Instruction, args []T, enclosed T) T
}

// setEnclosed sets a register from an enclosure of its values.
func (e *Evaluator[T]) setEnclosed(i int, values bigival.Interval) {
	e.values[i] = e.kind.fromBig(values)
	if k, ok := e.kind.(deriver[T]); ok {
		in := &e.program.Code[i]
		args := make([]T, len(in.Args))
		for j, a := range in.Args {
			args[j] = e.values[a]
		}
		e.values[i] = k.derived(in, args, e.values[i])
	}
}

func (e *Evaluator[T]) bigArguments(in *Instruction) []bigival.Interval {
	args := make([]bigival.Interval, len(in.Args))
	for i, a := range in.Args {
		args[i] = e.kind.toBig(e.values[a])
	}
	return args
}

func (e *Evaluator[T]) compare(op expr.Op, x, y int) outcome.Truth {
	truth := e.kind.compare(op, e.values[x], e.values[y])
	switch {
	case x != y:
		return truth
	case op == expr.OpLess:
		return truth &^ outcome.CanHold
	}
	return truth &^ outcome.CanFail
}

func negate(t outcome.Truth) outcome.Truth {
	if decided := t &^ outcome.CanBeUndefined; decided == outcome.CanHold || decided == outcome.CanFail {
		return t ^ (outcome.CanHold | outcome.CanFail)
	}
	return t
}

// proceed is a connective that looks at second only where first has the outcome on.
func proceed(first, on, second outcome.Truth) outcome.Truth {
	if first&on == 0 {
		return first
	}
	return first&^on | second
}

func (e *Evaluator[T]) choose(cond outcome.Truth, then, otherwise T) T {
	switch {
	case cond.Holds():
		return then
	case cond.Fails():
		return otherwise
	}
	e.jumps++
	result := e.kind.fromBig(bigival.Empty())
	if cond&outcome.CanBeUndefined != 0 {
		result = e.kind.fromBig(bigival.Undefined())
	}
	if cond&outcome.CanHold != 0 {
		result = e.kind.hull(result, then)
	}
	if cond&outcome.CanFail != 0 {
		result = e.kind.hull(result, otherwise)
	}
	return result
}

func (e *Evaluator[T]) runFold(i int) {
	in, k := &e.program.Code[i], e.kind
	lo, hi := k.toBig(e.values[in.Args[0]]), k.toBig(e.values[in.Args[1]])
	switch {
	case lo.IsUndefined() || hi.IsUndefined():
		e.values[i], e.truths[i] = k.fromBig(bigival.Undefined()), outcome.CanBeUndefined
	case lo.CanBeUndefined() || hi.CanBeUndefined():
		e.giveUp(i)
	case !in.Op.IsLoop() || (in.Op == expr.OpSum || in.Op == expr.OpMaxOver && in.Fold.Heavy) && isOnly(hi, 1):
		if e.heavy[i] == nil {
			e.heavy[i] = newBigFold(in, k.precision(), e.Meter)
		}
		values := e.heavy[i].run(e.bigArguments(in))
		// Bounds may contradict each other where a law's parameters are out of range.
		if values.IsEmpty() {
			values = anything()
		}
		e.setEnclosed(i, values)
		e.jumps++
	default:
		e.loop(i, lo, hi)
	}
}

// isOnly reports whether x is certainly +inf (sign > 0) or -inf.
func isOnly(x bigival.Interval, sign int) bool {
	return !x.HasReal() && !x.CanBeUndefined() && x.CanBePosInf() == (sign > 0) && x.CanBeNegInf() == (sign < 0)
}

func (e *Evaluator[T]) giveUp(i int) {
	e.jumps++
	e.values[i], e.truths[i] = e.kind.fromBig(anything()), anyTruth
}
