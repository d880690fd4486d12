// Package column does arithmetic on short columns of float64 with vector instructions, where the processor
// has them. Its results only propose points to the search. Their plain twins are in floateval.
package column

//go:generate go run -C generate . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg column

import (
	"iter"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Lanes is the number of points in a column.
const Lanes = 64

// Column holds one number for each of Lanes points.
type Column = [Lanes]float64

// Set holds a bit for each of some lanes.
type Set = uint64

// First is the set of the first n lanes.
func First(n int) Set { return 1<<n - 1 }

// Each gives the lanes of a set.
func Each(set Set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)%Lanes); set &= set - 1 {
		}
	}
}

// Operands are the columns of z = x op y, in the order z, z's errors, x, x's errors, y, y's errors.
// Those of z are none of the others.
type Operands = [6]*Column

// Routine is a fast path for ordinary numbers. It sets the first n lanes of z, for n of at least 1, and may overwrite
// up to seven more. It returns the lanes in which it set nonsense and leaves the work to its caller. They may go past n.
type Routine func(o *Operands, n int) (left Set)

// Routines are those of one operation. Estimate also sets the rounding errors, as floateval defines them.
type Routines struct{ Value, Estimate Routine }

// For returns the routines that this processor has for an operation, which are nil if it has none.
func For(op expr.Op) Routines { return routines[op] }

var routines = vectorRoutines()
