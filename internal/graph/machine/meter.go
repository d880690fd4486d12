package machine

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// DefaultLimit is the number of operations that the folds of one point may take.
// It lets a sum of a million short terms through.
const DefaultLimit = 20_000_000

// Meter counts an evaluator's work, and limits what one point may take. A fold
// that would pass the limit has an unknown value.
type Meter struct {
	// Work counts operations, over all runs.
	Work int64
	// Limit bounds the operations of one point's folds.
	Limit int64
	// Done, once closed, makes every fold give up.
	Done <-chan struct{}
	// Refused counts the folds that gave up.
	Refused int

	// Sampling, if set, narrows sampled means at a risk.
	Sampling *Sampling
	// IsZero, if set, may show that a node of the program's graph is exactly 0. A run then builds on that graph.
	IsZero func(expr.Node) bool

	deadline int64
	// depth counts the integrals, series, suprema and means under way.
	depth  int
	drawer *drawer
	// jumps counts the branches, signs and floors that an enclosure could not settle.
	jumps int
}

func (m *Meter) StartPoint() { m.deadline = m.Work + m.Limit }

// Allows reports whether the point may take so many more operations.
func (m *Meter) Allows(operations float64) bool {
	if !m.isDone() && operations <= float64(m.deadline-m.Work) {
		return true
	}
	m.Refused++
	return false
}

func (m *Meter) isDone() bool {
	select {
	case <-m.Done:
		return true
	default:
		return false
	}
}
