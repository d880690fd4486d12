package machine

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// moments bounds the moments of the registers of a mean's body, from their ranges and
// from the inequalities of Minkowski and Hölder. Every bound is rounded up, and is +Inf
// where there is none. A register that is not certainly real has none.
type moments struct {
	code   []Instruction
	ranges []box
	known  map[momentKey]float64
}

type momentKey struct {
	bound    int
	register int
	order    float64
}

const (
	// Hölder's inequality doubles the order at each product, so these two bound the work.
	highestMoment = 256
	mostMoments   = 200_000
)

// newMoments takes a body that has been run on every value of its draws.
func newMoments(body *Evaluator[box]) *moments {
	return &moments{body.program.Code, body.values, map[momentKey]float64{}}
}

func upper(x box) float64 {
	if !x.IsReal() {
		return math.Inf(1)
	}
	return x.Hi()
}

func upward(op expr.Op, x, y float64) float64 {
	return upper(expr.BinaryOf(op).Box(interval.Point(x), interval.Point(y)))
}

func (m *moments) remember(key momentKey, fromRange float64, rule func() float64) float64 {
	bound, ok := m.known[key]
	if !ok {
		if bound = math.Inf(1); m.ranges[key.register].IsReal() && len(m.known) < mostMoments {
			bound = min(fromRange, rule())
		}
		m.known[key] = bound
	}
	return bound
}

// either bounds the p-norm of a variable that is always one of two, from theirs.
func either(x, y float64, p int) float64 {
	powers := interval.Add(interval.PowInt(interval.Point(x), p), interval.PowInt(interval.Point(y), p))
	return min(upward(expr.OpAdd, x, y), root(powers, p))
}

func root(x box, p int) float64 {
	return upper(interval.Pow(x, interval.Div(interval.Point(1), interval.Point(float64(p)))))
}

func (m *moments) size(i int) float64 { return upper(interval.Abs(m.ranges[i])) }

// norm bounds (E|X|^p)^(1/p), for an even p.
func (m *moments) norm(i, p int) float64 {
	if m.ranges[i].IsBounded() && m.code[i].Op == expr.OpVar || p > highestMoment {
		return m.size(i)
	}
	return m.remember(momentKey{0, i, float64(p)}, m.size(i), func() float64 { return m.normRule(&m.code[i], p) })
}

func (m *moments) normRule(in *Instruction, p int) float64 {
	of := func(k, p int) float64 { return m.norm(in.Args[k], p) }
	switch in.Op {
	case expr.OpDraw:
		return drawNorm(expr.SamplerOf(in.Aux), m.size(in.Args[1]), p)
	case expr.OpNeg, expr.OpAbs, expr.OpTanh, expr.OpSin, expr.OpAtan:
		return of(0, p)
	case expr.OpFloor, expr.OpSoftplus:
		return upward(expr.OpAdd, of(0, p), 1)
	case expr.OpAdd, expr.OpSub:
		return upward(expr.OpAdd, of(0, p), of(1, p))
	case expr.OpMin, expr.OpMax:
		return either(of(0, p), of(1, p), p)
	case expr.OpIf:
		return either(of(1, p), of(2, p), p)
	case expr.OpMul:
		bound := min(upward(expr.OpMul, m.size(in.Args[0]), of(1, p)), upward(expr.OpMul, of(0, p), m.size(in.Args[1])))
		if isFinite(bound) {
			return bound
		}
		return upward(expr.OpMul, of(0, 2*p), of(1, 2*p))
	case expr.OpDiv:
		return upward(expr.OpMul, of(0, p), upper(interval.Abs(interval.PowInt(m.ranges[in.Args[1]], -1))))
	case expr.OpSqrt:
		return root(interval.Point(of(0, p)), 2)
	case expr.OpPowInt:
		if 0 < in.Aux && in.Aux < highestMoment {
			return upper(interval.PowInt(interval.Point(of(0, p*in.Aux)), in.Aux))
		}
	case expr.OpPow:
		// For 0 <= y <= k, |x|^y is at most the greater of 1 and |x|^k.
		if y := m.ranges[in.Args[1]]; y.Lo() >= 0 && y.Hi() < highestMoment {
			k := int(y.Hi()) + 1
			return either(1, upper(interval.PowInt(interval.Point(of(0, p*k)), k)), p)
		}
	case expr.OpExp:
		return root(interval.Point(m.mgf(in.Args[0], float64(p))), p)
	case expr.OpExpm1:
		return either(1, root(interval.Point(m.mgf(in.Args[0], float64(p))), p), p)
	case expr.OpSinh, expr.OpCosh:
		return root(interval.Point(upward(expr.OpAdd, m.mgf(in.Args[0], float64(p)), m.mgf(in.Args[0], -float64(p)))), p)
	case expr.OpLog:
		return m.logNorm(in.Args[0], p)
	case expr.OpLog1p:
		return either(of(0, p), upper(interval.Abs(interval.Log1p(interval.Min(m.ranges[in.Args[0]], interval.Point(0))))), p)
	}
	return math.Inf(1)
}

// drawNorm takes the greatest value of the first parameter, with which the law rises.
func drawNorm(from expr.Sampler, parameter float64, p int) float64 {
	switch from {
	case expr.DrawNormal:
		moment := interval.Point(1)
		for odd := 3; odd < p; odd += 2 {
			moment = interval.Mul(moment, interval.Point(float64(odd)))
		}
		return root(moment, p)
	case expr.DrawGamma, expr.DrawPoisson:
		// Both moments are at most a·(a+1)...(a+p-1).
		return upward(expr.OpAdd, parameter, float64(p-1))
	}
	return math.Inf(1)
}

// aboveLog2 is log 2, rounded up.
const aboveLog2 = 0.7

// logNorm bounds the p-norm of log X.
func (m *moments) logNorm(i, p int) float64 {
	in, x := &m.code[i], m.ranges[i]
	if !interval.Less(interval.Point(0), x).Holds() {
		return math.Inf(1)
	}
	return m.remember(momentKey{1, i, float64(p)}, upper(interval.Abs(interval.Log(x))), func() float64 {
		bound := either(m.norm(i, p), upper(interval.Abs(interval.Log(interval.Min(x, interval.Point(1))))), p)
		switch in.Op {
		case expr.OpExp:
			return m.norm(in.Args[0], p)
		case expr.OpMul, expr.OpDiv:
			return min(bound, upward(expr.OpAdd, m.logNorm(in.Args[0], p), m.logNorm(in.Args[1], p)))
		case expr.OpAdd:
			// A sum of positive numbers is within a factor 2 of the greater.
			return min(bound, upward(expr.OpAdd, either(m.logNorm(in.Args[0], p), m.logNorm(in.Args[1], p), p), aboveLog2))
		}
		return bound
	})
}

// mgf bounds E exp(s·X).
func (m *moments) mgf(i int, s float64) float64 {
	fromRange := upper(interval.Exp(interval.Mul(interval.Point(s), m.ranges[i])))
	return m.remember(momentKey{2, i, s}, fromRange, func() float64 { return m.mgfRule(&m.code[i], s) })
}

// mgfOver bounds the mgf for every s of an interval: being convex, it is greatest at an end.
func (m *moments) mgfOver(i int, s box) float64 {
	if !s.IsBounded() {
		return math.Inf(1)
	}
	return max(m.mgf(i, s.Lo()), m.mgf(i, s.Hi()))
}

func (m *moments) mgfRule(in *Instruction, s float64) float64 {
	of := func(k int, s float64) float64 { return m.mgf(in.Args[k], s) }
	tilt := interval.Point(s)
	// A factor that is random too gives exp(s·X·Y) <= exp(s·X·lo) + exp(s·X·hi).
	scaled := func(k, other int, factor box) float64 {
		bound := m.mgfOver(in.Args[k], interval.Mul(tilt, factor))
		if op := m.code[in.Args[other]].Op; op == expr.OpVar || op == expr.OpRat {
			return bound
		}
		return upward(expr.OpMul, 2, bound)
	}
	switch in.Op {
	case expr.OpDraw:
		parameter := interval.Point(m.size(in.Args[1]))
		switch from := expr.SamplerOf(in.Aux); {
		case from == expr.DrawNormal:
			return upper(interval.Exp(interval.Div(interval.PowInt(tilt, 2), interval.Point(2))))
		case from == expr.DrawGamma && 0 < s && s < 1:
			return upper(interval.Pow(interval.Sub(interval.Point(1), tilt), interval.Neg(parameter)))
		case from == expr.DrawPoisson && 0 < s:
			return upper(interval.Exp(interval.Mul(parameter, interval.Expm1(tilt))))
		}
	case expr.OpNeg:
		return of(0, -s)
	case expr.OpAbs:
		return upward(expr.OpAdd, of(0, s), of(0, -s))
	case expr.OpMin, expr.OpMax:
		return upward(expr.OpAdd, of(0, s), of(1, s))
	case expr.OpIf:
		return upward(expr.OpAdd, of(1, s), of(2, s))
	case expr.OpAdd, expr.OpSub:
		second := pick(in.Op == expr.OpAdd, s, -s)
		for k, own := range [...]float64{s, second} {
			if shift := interval.Mul(interval.Point(own), m.ranges[in.Args[k]]); shift.IsBounded() {
				return upward(expr.OpMul, upper(interval.Exp(shift)), of(1-k, pick(k == 0, second, s)))
			}
		}
		return root(interval.Point(upward(expr.OpMul, of(0, 2*s), of(1, 2*second))), 2)
	case expr.OpMul:
		return min(scaled(0, 1, m.ranges[in.Args[1]]), scaled(1, 0, m.ranges[in.Args[0]]))
	case expr.OpDiv:
		return scaled(0, 1, interval.PowInt(m.ranges[in.Args[1]], -1))
	}
	return math.Inf(1)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
