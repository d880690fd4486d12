package search

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// preciseSearcher measures a coordinate map's conditions in high precision, where floats tie or overflow.
type preciseSearcher struct {
	*searcher
	evaluators map[uint]*machine.Evaluator[bigival.Interval]
	// latest is the evaluator of the last look.
	latest *machine.Evaluator[bigival.Interval]
	folds  foldLooks
}

func (sr *searcher) precisely() *preciseSearcher {
	return &preciseSearcher{searcher: sr, evaluators: map[uint]*machine.Evaluator[bigival.Interval]{}}
}

const (
	// Precision rises four times at a step, from about twice that of float64.
	leastPrecision = 128
	mostPrecision  = 2048
	// leastFoldWork is the work in folds that one look may always take.
	leastFoldWork = 1000
	// wideBits is the length of a coordinate that floats cannot hold.
	wideBits = 1 << 13
)

// suspectPrecision is well below a verdict's, as most such points are ties that no precision parts.
const suspectPrecision = 1024

// suspectEffort is the effort for points that are only suspicious.
func (sr *searcher) suspectEffort() certify.Effort {
	return certify.Effort{Precision: suspectPrecision, Work: max(sr.budget.Careful, 4*leastFoldWork)}
}

func (sr *searcher) hasCarefulWork(until float64) bool {
	return float64(sr.carefulWork) < until*float64(sr.budget.Careful) && !sr.isOver()
}

func (sr *searcher) toBig(x []float64) []*big.Float {
	wide := make([]*big.Float, len(x))
	for i := range x {
		wide[i] = big.NewFloat(x[i])
	}
	return wide
}

func (ps *preciseSearcher) coordinates(x []*big.Float) []expr.Node {
	nodes := make([]expr.Node, len(x))
	for i := range x {
		if nodes[i] = ps.endAt(i, x[i]); nodes[i] == expr.None {
			r, _ := x[i].Rat(nil)
			nodes[i] = ps.coords.g.Rat(r)
		}
	}
	return nodes
}

func (ps *preciseSearcher) endAt(i int, x *big.Float) expr.Node {
	if f, accuracy := x.Float64(); accuracy == big.Exact {
		return ps.coords.axes[i].endAt(f)
	}
	return expr.None
}

func (ps *preciseSearcher) run(x []*big.Float, prec uint) {
	if ps.evaluators[prec] == nil {
		ps.evaluators[prec] = ps.scorer.program.Big(prec)
	}
	e, inputs := ps.evaluators[prec], make([]bigival.Interval, len(x), len(x)+1)
	for i := range x {
		inputs[i] = bigival.Exact(x[i])
	}
	if r, ok := ps.openValue(); ok {
		inputs = append(inputs, bigival.Rat(r, prec))
	}
	before := e.Work
	e.Limit, e.Done = max(ps.budget.Careful/4, leastFoldWork)/certify.Cost(1, prec), ps.ctx.Done()
	e.Run(inputs)
	ps.carefulWork += certify.Cost(e.Work-before+int64(len(x))+8, prec)
	ps.latest = e
}

func (sr *searcher) openValue() (*big.Rat, bool) {
	if sr.parameter == expr.None {
		return nil, false
	}
	return sr.coords.g.RatValue(sr.parameter)
}

func (ps *preciseSearcher) classify() (c class, at int) {
	for i, cond := range ps.scorer.conditions {
		truth, found := ps.latest.Truth(i*outputsPerCondition+outTruth), passed
		switch {
		case truth.Holds() && cond.kind != conclusion:
			continue
		case truth.Holds():
		case cond.kind == guard && truth&outcome.CanHold == 0, truth.Fails() && cond.kind == hypothesis:
			return c, at
		case truth.Fails():
			found = failed
		case truth.Undefined():
			found = undefined
		case cond.kind == conclusion && ps.latest.Value(i*outputsPerCondition+outGap).IsBounded():
			found = tied
		default:
			found = unclear
		}
		if found > c {
			c, at = found, i
		}
		if cond.kind != conclusion {
			break
		}
	}
	return c, at
}

// classifyPrecisely classifies a point at rising precision, until enough says that the answer will do.
func (ps *preciseSearcher) classifyPrecisely(x []*big.Float, highest uint, enough func(class) bool) (c class, at int) {
	for prec := uint(leastPrecision); ; prec *= 4 {
		ps.run(x, prec)
		refused := ps.latest.Refused
		ps.latest.Refused = 0
		if c, at = ps.classify(); enough(c) || prec*4 > highest || refused > 0 || !ps.hasCarefulWork(largeOverdraft) {
			return c, at
		}
	}
}

func isSettled(c class) bool { return c != tied && c != unclear }

// inspect looks at a point that floats could not judge, and certifies what it finds.
func (ps *preciseSearcher) inspect(x []*big.Float, highest uint) class {
	c, at := ps.classifyPrecisely(x, highest, isSettled)
	if c == failed || c == undefined && ps.undefinedAt == nil || c == tied && ps.scorer.strict[at] {
		effort := ps.suspectEffort()
		if c == failed {
			effort = certify.Full
		}
		ps.examine(ps.coordinates(x), effort)
	}
	return c
}
