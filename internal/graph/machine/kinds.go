package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// kind is a type of enclosure, with its arithmetic.
type kind[T any] interface {
	rat(r *big.Rat) T
	unary(op expr.Op, x T) T
	binary(op expr.Op, x, y T) T
	powInt(x T, k int) T
	polygamma(x T, k int) T
	compare(op expr.Op, x, y T) outcome.Truth
	hull(x, y T) T
	// isPoint reports whether x is one exact real number.
	isPoint(x T) bool
	// Rare and heavy operations are written once, on big intervals of this precision.
	precision() uint
	toBig(x T) bigival.Interval
	fromBig(x bigival.Interval) T
}

// Boxes returns an evaluator on float64 intervals.
func (p *Program) Boxes() *Evaluator[interval.Interval] {
	return newEvaluator(p, boxKind{}, &Meter{Limit: DefaultLimit}, false)
}

// Big returns an evaluator on intervals of prec bits.
func (p *Program) Big(prec uint) *Evaluator[bigival.Interval] {
	e, retry := newEvaluator(p, bigKind(prec), &Meter{Limit: DefaultLimit}, false), &logRetry{}
	e.afterRun = func(inputs []bigBox) { retry.after(e, inputs) }
	return e
}

// anything is the enclosure that says nothing.
func anything() bigival.Interval {
	return bigival.Hull(bigival.Hull(bigival.Reals(), bigival.Undefined()), bigival.Hull(bigival.NegInf(), bigival.PosInf()))
}

type boxKind struct{}

type box = interval.Interval

func (boxKind) rat(r *big.Rat) box              { return interval.Rat(r) }
func (boxKind) unary(op expr.Op, x box) box     { return expr.UnaryOf(op).Box(x) }
func (boxKind) binary(op expr.Op, x, y box) box { return expr.BinaryOf(op).Box(x, y) }
func (boxKind) powInt(x box, k int) box         { return interval.PowInt(x, k) }
func (boxKind) polygamma(x box, k int) box      { return interval.Polygamma(x, k) }
func (boxKind) hull(x, y box) box               { return interval.Hull(x, y) }
func (boxKind) isPoint(x box) bool              { return x.IsReal() && x.IsPoint() }
func (boxKind) precision() uint                 { return 64 }
func (boxKind) toBig(x box) bigival.Interval    { return x.Big() }
func (boxKind) fromBig(x bigival.Interval) box  { return interval.FromBig(x) }

func (boxKind) compare(op expr.Op, x, y box) outcome.Truth {
	switch op {
	case expr.OpLess:
		return interval.Less(x, y)
	case expr.OpLessEq:
		return interval.LessEq(x, y)
	}
	return interval.Equal(x, y)
}

type bigKind uint

type bigBox = bigival.Interval

func (k bigKind) rat(r *big.Rat) bigBox             { return bigival.Rat(r, uint(k)) }
func (k bigKind) unary(op expr.Op, x bigBox) bigBox { return expr.UnaryOf(op).Big(x, uint(k)) }
func (k bigKind) powInt(x bigBox, n int) bigBox     { return bigival.PowInt(x, n, uint(k)) }
func (k bigKind) polygamma(x bigBox, n int) bigBox  { return bigival.Polygamma(x, n, uint(k)) }
func (bigKind) hull(x, y bigBox) bigBox             { return bigival.Hull(x, y) }
func (bigKind) isPoint(x bigBox) bool               { return x.IsReal() && x.IsPoint() }
func (k bigKind) precision() uint                   { return uint(k) }
func (bigKind) toBig(x bigBox) bigBox               { return x }
func (bigKind) fromBig(x bigBox) bigBox             { return x }

func (k bigKind) binary(op expr.Op, x, y bigBox) bigBox { return expr.BinaryOf(op).Big(x, y, uint(k)) }

func (bigKind) compare(op expr.Op, x, y bigBox) outcome.Truth {
	switch op {
	case expr.OpLess:
		return bigival.Less(x, y)
	case expr.OpLessEq:
		return bigival.LessEq(x, y)
	}
	return bigival.Equal(x, y)
}
