// Package sdp solves semidefinite programs in floats, and finds exact rational solutions,
// also where these lie only on the boundary of the cone. Nothing trusts it. See docs/proofs.md.
package sdp

import (
	"errors"
	"fmt"
	"math/big"
)

// Meter counts work, in units of about one product of intervals. Poll does not return once the
// work is spent or the caller has cancelled. A *kernel.Kernel is one, inside its Within.
type Meter interface {
	Spend(work int64)
	Left() int64
	Poll()
}

// Block is a symmetric positive semidefinite matrix of unknowns, so one of size 1 is a number
// that is not negative. A Free block has size 1 and either sign.
type Block struct {
	Size int
	Free bool
}

// Term is a multiple of the entry in row I and column J of a block, with I <= J.
type Term struct {
	Block, I, J int
	Coef        *big.Rat
}

// Program asks for blocks at which the terms of each row add up to 0.
type Program struct {
	Blocks []Block
	// Rows name no entry twice.
	Rows [][]Term
	// Positive lists blocks of size 1, of which at least one must not be 0.
	Positive []int
}

// Add appends a block, and gives its number.
func (p *Program) Add(b Block) int {
	p.Blocks = append(p.Blocks, b)
	return len(p.Blocks) - 1
}

var (
	// ErrInfeasible says that the program seems to have no solution.
	ErrInfeasible = errors.New("the semidefinite program has no solution")
	// ErrInexact says that the floats did not lead to an answer.
	ErrInexact = errors.New("the solution of the semidefinite program could not be made exact")
)

// TooLargeError says that a program was refused before any of it was solved.
type TooLargeError struct{ Equations, Unknowns int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a semidefinite program with %d equations in %d unknowns is too large", e.Equations, e.Unknowns)
}

const (
	// flopsPerUnit is how many multiply-adds of a dense loop take as long as a unit of work.
	flopsPerUnit = 48
	// usualIterations is what one solve takes on the lemmas of the tests.
	usualIterations = 16
	// sparseShare is the most of a dense factorisation that an echelon form takes, as the rows are sparse.
	sparseShare = 0.05
	// maxEntries bounds the dense matrix of equations, which is held three times: 100 MB in all.
	maxEntries = 4 << 20
)

// afford refuses a program of a size at which some dense factorisations would pass the work that is left.
func afford(m Meter, equations, unknowns int, factorisations float64) error {
	rank, width := float64(min(equations, unknowns)), float64(unknowns)
	if float64(equations)*width > maxEntries || factorisations*rank*rank*width/flopsPerUnit > float64(m.Left()) {
		return &TooLargeError{equations, unknowns}
	}
	return nil
}

func spendFlops(m Meter, flops int) {
	m.Spend(int64(1 + flops/flopsPerUnit))
	m.Poll()
}

// spendRat counts one product and sum of rationals like x. Their gcd takes quadratic time.
func spendRat(m Meter, x *big.Rat) {
	words := int64(x.Num().BitLen()+x.Denom().BitLen()) / 64
	m.Spend(16 + 24*words + words*words/4)
}

// layout places the upper triangles of blocks in one vector, row by row.
type layout struct {
	blocks []Block
	starts []int
	width  int
}

func newLayout(blocks []Block) layout {
	l := layout{blocks: blocks, starts: make([]int, len(blocks))}
	for b, block := range blocks {
		l.starts[b] = l.width
		l.width += triangle(block.Size)
	}
	return l
}

func triangle(n int) int { return n * (n + 1) / 2 }

func (l layout) column(b, i, j int) int {
	i, j = min(i, j), max(i, j)
	return l.starts[b] + triangle(l.blocks[b].Size) - triangle(l.blocks[b].Size-i) + j - i
}

func (l layout) part(x []float64, b int) []float64 {
	return x[l.starts[b] : l.starts[b]+triangle(l.blocks[b].Size)]
}

// Point is a value for each entry of each block.
type Point struct {
	layout
	values []float64
}

// NewPoint is 0 in every block of a program.
func NewPoint(p *Program) Point {
	l := newLayout(p.Blocks)
	return Point{l, make([]float64, l.width)}
}

// At is an entry of a block.
func (x Point) At(block, i, j int) float64 { return x.values[x.column(block, i, j)] }

// Set changes an entry of a block, and its mirror image.
func (x Point) Set(block, i, j int, value float64) { x.values[x.column(block, i, j)] = value }
