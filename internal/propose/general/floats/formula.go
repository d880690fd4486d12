// Package floats tests inequalities at sample points, and finds simple coefficients that meet them all. It only proposes.
//
// Each coordinate of a point is drawn given those before it, and a search moves one point at a time.
// So a formula here is run on one point, where package floateval runs columns.
package floats

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Meter counts work in the kernel's units. Poll does not return once that is spent.
type Meter interface {
	Spend(work int64)
	Poll()
}

// Point has a value for each variable of a region.
type Point []float64

// Formula is a number, or a condition with the values 1 and 0. It is NaN where it is undefined.
type Formula struct {
	meter Meter
	steps []step
	// last is the place of the last variable that it reads, or -1.
	last int
	// Overflowed says that the last run left the range in which floats can be believed.
	Overflowed bool
}

type step struct {
	op   expr.Op
	aux  int
	args [3]*step
	// size is that of the terms that the value came from, so its error is a few roundings of that.
	value, size float64
}

const (
	// noise is the share of its size below which a difference counts as 0: some hundred roundings.
	noise = 1e-13
	// mostExponent keeps a product of a few exponentials within floats.
	mostExponent = 150
	// stepsPerWork is how many operations on floats take as long as one unit of work.
	stepsPerWork = 2
)

// Compile reads a formula in the variables of the region.
func (r *Region) Compile(n expr.Node) *Formula {
	g := r.g
	nodes, at := g.Reachable(n), map[expr.Node]*step{}
	f := &Formula{meter: r.meter, steps: make([]step, len(nodes)), last: -1}
	r.meter.Spend(int64(10 * len(nodes)))
	for i, n := range nodes {
		s := &f.steps[i]
		at[n], s.op, s.aux = s, g.Op(n), g.Aux(n)
		for k, arg := range g.Args(n) {
			s.args[min(k, 2)] = at[arg]
		}
		if value, ok := g.RatValue(n); ok {
			s.value, _ = value.Float64()
			s.size = math.Abs(s.value)
		} else if s.op == expr.OpVar {
			s.aux = r.places[n]
			f.last = max(f.last, s.aux)
		}
	}
	return f
}

// At is the value at a point.
func (f *Formula) At(p Point) float64 {
	f.meter.Spend(int64(1 + len(f.steps)/stepsPerWork))
	f.Overflowed = false
	for i := range f.steps {
		switch s := &f.steps[i]; s.op {
		case expr.OpRat:
		case expr.OpVar:
			s.value, s.size = p[s.aux], math.Abs(p[s.aux])
		default:
			if s.value, s.size = s.run(); !IsFinite(s.size) {
				s.size = 0
			}
			isPower := s.op == expr.OpPow && s.args[0].value > 0 && !(math.Abs(math.Log(s.value)) < mostExponent)
			isExp := s.op == expr.OpExp || s.op == expr.OpExpm1 || s.op == expr.OpCosh || s.op == expr.OpSinh
			f.Overflowed = f.Overflowed || isPower || isExp && IsFinite(s.args[0].value) && math.Abs(s.args[0].value) > mostExponent
		}
	}
	return f.steps[len(f.steps)-1].value
}

// IsPrecise reports whether the last run kept enough digits for a row of a program.
func (f *Formula) IsPrecise() bool {
	const mostLost = 1e4
	root := f.steps[len(f.steps)-1]
	return IsFinite(root.value) && !f.Overflowed && (root.value == 0 || root.size < mostLost*math.Abs(root.value))
}

// margin is by how much a comparison held at the last run, as a share of the size of its sides.
func (f *Formula) margin() float64 {
	root := f.steps[len(f.steps)-1]
	if !root.op.IsComparison() {
		return 1
	}
	gap, size := added(root.args[1].value, -root.args[0].value, root.args[0].size+root.args[1].size)
	switch {
	case gap == 0 || !IsFinite(gap):
		return 1 // there is nothing to learn from following a tie
	case root.op == expr.OpEqual:
		return -math.Abs(gap) / size
	}
	return gap / size
}

// IsFinite is false for NaN too.
func IsFinite(x float64) bool { return x-x == 0 }

func added(x, y, size float64) (sum, _ float64) {
	if sum = x + y; math.Abs(sum) <= noise*size {
		return 0, size
	}
	return sum, size
}

func truth(holds bool) (value, size float64) {
	if holds {
		return 1, 0
	}
	return 0, 0
}

func (s *step) run() (value, size float64) {
	var x, y, sx, sy float64
	if a := s.args[0]; a != nil {
		x, sx = a.value, a.size
	}
	if b := s.args[1]; b != nil {
		y, sy = b.value, b.size
	}
	switch op := s.op; {
	case math.IsNaN(x):
		return x, 0
	case op == expr.OpAdd:
		return added(x, y, sx+sy)
	case op == expr.OpSub:
		return added(x, -y, sx+sy)
	case op == expr.OpMul:
		return x * y, math.Abs(x)*sy + math.Abs(y)*sx
	case op == expr.OpDiv && y != 0:
		return x / y, (sx + math.Abs(x/y)*sy) / math.Abs(y)
	case op == expr.OpNeg:
		return -x, sx
	case op == expr.OpAbs:
		return math.Abs(x), sx
	case op == expr.OpIf && x == 0:
		return s.args[2].value, s.args[2].size
	case op == expr.OpIf, op == expr.OpAnd && x == 1, op == expr.OpOr && x == 0:
		return y, sy
	case op == expr.OpAnd, op == expr.OpOr, (op == expr.OpXLogY || op == expr.OpXLogX) && x == 0:
		return x, 0
	case math.IsNaN(y):
		return y, 0
	case op.IsComparison():
		gap, _ := added(y, -x, sx+sy)
		return truth(op != expr.OpLess && (x == y || gap == 0) || op != expr.OpEqual && gap > 0)
	case op.IsCondition():
		return truth(op == expr.OpTrue || op == expr.OpNot && x == 0)
	}
	value = s.function(x, y)
	switch size = math.Abs(value); {
	case s.op == expr.OpExp:
		size *= 1 + sx
	case x == 0:
	case s.op == expr.OpLog:
		size += sx / math.Abs(x)
	case s.op == expr.OpXLogX:
		size = (size/math.Abs(x) + 1) * sx
	case s.op == expr.OpXLogY:
		size = size/math.Abs(x)*sx + math.Abs(x/y)*sy
	case s.op == expr.OpPow:
		size *= 1 + math.Abs(y*sx/x) + math.Abs(math.Log(math.Abs(x))*sy)
	case s.op == expr.OpMin, s.op == expr.OpMax:
		size = max(sx, sy)
	default:
		size *= sx / math.Abs(x)
	}
	return value, size
}

func (s *step) function(x, y float64) float64 {
	switch op := s.op; {
	case op == expr.OpPi:
		return math.Pi
	case op == expr.OpInf:
		return math.Inf(1)
	case op == expr.OpPowInt && s.aux == 2:
		return x * x
	case op == expr.OpPowInt && (x != 0 || s.aux >= 0):
		return math.Pow(x, float64(s.aux))
	case op == expr.OpPow && (x != 0 || y >= 0):
		return math.Pow(x, y)
	case op == expr.OpSqrt:
		return math.Sqrt(x)
	case op == expr.OpExp:
		return math.Exp(x)
	case op == expr.OpExpm1:
		return math.Expm1(x)
	case op == expr.OpLog1p:
		return math.Log1p(x)
	case op == expr.OpLog:
		return math.Log(x)
	case op == expr.OpXLogX:
		return x * math.Log(x)
	case op == expr.OpXLogY:
		return x * math.Log(y)
	case op == expr.OpFloor:
		return math.Floor(x)
	case op == expr.OpMin:
		return min(x, y)
	case op == expr.OpMax:
		return max(x, y)
	case !IsFinite(x) || !IsFinite(y):
	case op.IsUnary():
		return middle(expr.UnaryOf(op).Box(interval.Point(x)))
	case op.IsBinary():
		return middle(expr.BinaryOf(op).Box(interval.Point(x), interval.Point(y)))
	}
	return math.NaN()
}

func middle(x interval.Interval) float64 {
	if !x.IsBounded() {
		return math.NaN()
	}
	return x.Mid()
}
