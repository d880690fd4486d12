package instance

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// The limits on what a claim may ask for. Passing one is a positioned error that names it.
// Package syntax has those on the text, and expr.MaxNodes bounds the graph.
const (
	MaxLength     = 10_000     // entries of a vector or a matrix
	MaxSide       = 32         // rows of a matrix whose determinant, inverse or spectrum is taken
	MaxTerms      = 10_000     // terms of a seq, or of a binder that has to be written out
	MaxSumLength  = 10_000_000 // terms of a nest of binders with constant, finite ends
	MaxPowerBits  = 1e9        // the size of log2 of a constant power or factorial
	MaxDepth      = 50_000     // expressions being lowered inside one another; a call or a binder counts several times
	MaxFixed      = 64         // variables of one shape
	MaxComponents = 10_000     // of a mixture
	MaxRandom     = 10         // random variables of one claim
	MaxWork       = 5_000_000  // steps to lower one shape; a step is about one scalar operation
)

// Where a shape's range has no end, or holds more than MaxLength values, only this many are listed. Resized goes further.
const (
	triedLengths = 256
	triedSides   = 12
)

// A binder with constant ends is written out if it has at most this many terms,
// counting those of the binders around it.
const unrolledTerms = 256

// callCost is the steps and the levels that a call or a clause of a binder counts for.
const callCost = 4

// overLimit is the panic that ends a lowering. Unlike a *syntax.Error, no statement recovers from it.
type overLimit struct{ err *syntax.Error }

func (o overLimit) Error() string { return o.err.Error() }

// IsLimit reports whether all that is wrong is that a limit was passed, so that a smaller shape may still lower.
func IsLimit(err error) bool {
	list, ok := errors.AsType[syntax.ErrorList](err)
	return ok && !slices.ContainsFunc(list, func(e *syntax.Error) bool { return !e.Limit })
}

func refuse(at syntax.Node, format string, args ...any) overLimit {
	return overLimit{syntax.Errorf(at.Pos(), format, args...)}
}

// spend counts work, and refuses to go past MaxWork.
func (l *lowering) spend(steps int) {
	for ; l.charged < l.g.Len(); l.charged++ {
		steps += 1 + l.bulk(expr.Node(l.charged))
	}
	if l.work += steps; l.work > l.mostWork {
		panic(overLimit{syntax.Errorf(l.statement, "writing this out as one formula passes the limit of %d steps", l.mostWork)})
	}
}

// descend goes deeper by some levels, which the caller takes off again. It keeps the stack far below Go's limit.
func (l *lowering) descend(levels int) {
	if l.depth += levels; l.depth > MaxDepth {
		panic(overLimit{syntax.Errorf(l.statement, "writing this out nests more deeply than the limit of %d levels", MaxDepth)})
	}
}

// exhausted reports whether a limit was met only after long work.
func (l *lowering) exhausted() bool {
	return l.refused && (l.work > MaxWork/50 || l.g.Len() > expr.MaxNodes/10)
}

// bulk is the extra cost of arithmetic on a long rational, whose gcd takes quadratic time.
func (l *lowering) bulk(n expr.Node) int {
	r, ok := l.g.RatValue(n)
	if !ok {
		return 0
	}
	num, den := r.Num().BitLen()/64, r.Denom().BitLen()/64
	return num + den + num*den/32
}

// constantLength is the length of a range of integers, or 1 if that varies or is infinite.
func (l *lowering) constantLength(lo, hi expr.Node) float64 {
	span, ok := l.g.RatValue(l.g.Sub(hi, lo))
	if !ok {
		return 1
	}
	length, _ := span.Float64()
	return max(length+1, 1)
}

// innerTerms counts the terms of the longest nest of loops in body that each value of index runs again.
func (l *lowering) innerTerms(body, index expr.Node) float64 {
	g, terms := l.g, map[expr.Node]float64{index: 1}
	if !g.HasFold(body) {
		return 1
	}
	for _, n := range g.Reachable(body) {
		for _, a := range g.Args(n) {
			terms[n] = max(terms[n], terms[a])
		}
		if op := g.Op(n); op.IsLoop() && !op.IsCondition() {
			terms[n] *= l.constantLength(g.Arg(n, 0), g.Arg(n, 1))
		}
	}
	return terms[body]
}

func checkLength(at syntax.Node, entries int64) {
	if entries > MaxLength {
		panic(refuse(at, "%s has %d entries, which passes the limit of %d", syntax.Quote(at), entries, MaxLength))
	}
}

func checkMagnitude(at syntax.Node, log2 float64) {
	if math.Abs(log2) > MaxPowerBits {
		limit := refuse(at, "the size of %s passes the limit of 2^%d on a constant and on its reciprocal", syntax.Quote(at), int64(MaxPowerBits))
		limit.err.Hint = "compare logarithms instead, with log or lgamma"
		panic(limit)
	}
}

// log2Of estimates log2|r| for r != 0, closely enough near 1 for a limit.
func log2Of(r *big.Rat) float64 {
	if gap := r.Num().BitLen() - r.Denom().BitLen(); gap < -2 || gap > 2 {
		return float64(gap)
	}
	size := new(big.Rat).Abs(r)
	offset, _ := size.Sub(size, big.NewRat(1, 1)).Float64()
	return math.Log1p(offset) / math.Ln2
}
