// Package machine compiles a graph to a program, and runs that on enclosures.
//
// One Evaluator runs on every kind of number: intervals, jets and growths. It hands an integral,
// a series, a supremum or a mean to a bigFold, which runs the body in an Evaluator again.
package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Program is a graph in running order. It is immutable, so goroutines may share
// it; each needs an evaluator of its own.
type Program struct {
	Code    []Instruction
	Outputs []int
	Inputs  int
	// Fixed and Varying split the code into what no input reaches, and the rest.
	Fixed, Varying []int
	size           int
}

// Instruction computes the register of its own index. An OpVar reads input Aux.
type Instruction struct {
	Op   expr.Op
	Aux  int
	Args []int
	Rat  *big.Rat
	Fold *Fold
}

// Fold is the body of a sum, an integral or a supremum. Its instruction has the
// arguments lo, hi and then the values that the body takes from outside. The body's
// input 0 is the bound variable, and the rest are those values.
type Fold struct {
	Body *Program
	// Slope is the derivative of a supremum's body on the same inputs, if we have one.
	Slope *Program
	// Heavy says that it is no finite loop.
	Heavy bool
	// Switches are the functions at whose zeros an integral's body is not smooth, if it has any.
	Switches *Program
	Ends     expr.Ends
	// exactEnds names the two ends, where they are rationals or inputs of the body.
	exactEnds [2]exactEnd
	// squares holds those of the body's inputs that are square roots of positive rationals, as the one in normcdf is.
	squares map[int]*big.Rat
	// valueAt builds the value of a register of an integral's or a supremum's body: at the point, or else at end 0 or 1.
	valueAt func(register, end int, point *big.Rat) expr.Node
	// alternation is set for a series whose signs alternate.
	alternation *alternation
	// varied says that the body holds an OpNear, so that a finite enclosure must mean that one
	// integrable function bounds the body at all the nearby values.
	varied bool
}

// exactEnd is a rational, or else the body's input of that number, or else neither.
type exactEnd struct {
	rat   *big.Rat
	input int
}

// Size is the number of operations in one run, not counting the bodies of folds.
func (p *Program) Size() int { return p.size }

// IsDear reports whether a run samples a mean, or nests integrals, series or suprema.
func (p *Program) IsDear() bool {
	return slices.ContainsFunc(p.Code, func(in Instruction) bool {
		return in.Fold != nil && (in.Op == expr.OpMean || in.Fold.Heavy && in.Fold.Body.HasHeavyFold() || in.Fold.Body.IsDear())
	})
}

// HasHeavyFold reports whether a run meets an integral, a series, a supremum or a mean.
func (p *Program) HasHeavyFold() bool {
	return slices.ContainsFunc(p.Code, func(in Instruction) bool {
		return in.Fold != nil && (in.Fold.Heavy || in.Fold.Body.HasHeavyFold())
	})
}

// TupleSize is the order of an OpSpectral instruction's matrix, and its number of results.
func (in *Instruction) TupleSize() (order, results int) {
	for order*order < len(in.Args) {
		order++
	}
	if expr.SpectralFunction(in.Aux) == expr.Eigenvalues {
		return order, order
	}
	return order, order * order
}

// Combiner is the operation that joins the terms of a loop over numbers.
func Combiner(op expr.Op) expr.Op {
	switch op {
	case expr.OpSum:
		return expr.OpAdd
	case expr.OpProd:
		return expr.OpMul
	case expr.OpMinOver:
		return expr.OpMin
	}
	return expr.OpMax
}
