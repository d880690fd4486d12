package search

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// lens measures a chart's conditions in high precision, where floats tie or overflow.
type lens struct {
	*hunt
	evaluators map[uint]*machine.Evaluator[bigival.Interval]
	// latest is the evaluator of the last look.
	latest *machine.Evaluator[bigival.Interval]
}

func (h *hunt) newLens() *lens {
	return &lens{hunt: h, evaluators: map[uint]*machine.Evaluator[bigival.Interval]{}}
}

const (
	lowestLook  = 128
	highestLook = 2048
	// leastLook is the work in folds that one look may always take.
	leastLook = 1000
	// wideBits is the length of a coordinate that floats cannot hold.
	wideBits = 1 << 13
)

// glance is the effort for points that are only suspicious.
func (h *hunt) glance() certify.Effort {
	return certify.Effort{Precision: 1024, Work: max(h.budget.Careful, 4*leastLook)}
}

func (h *hunt) hasCare(until float64) bool {
	return float64(h.carefulWork) < until*float64(h.budget.Careful) && !h.isOver()
}

func (h *hunt) widen(x []float64) []*big.Float {
	wide := make([]*big.Float, len(x))
	for i := range x {
		wide[i] = big.NewFloat(x[i])
	}
	return wide
}

func (l *lens) coordinates(x []*big.Float) []expr.Node {
	nodes := make([]expr.Node, len(x))
	for i := range x {
		if nodes[i] = l.endAt(i, x[i]); nodes[i] == expr.None {
			r, _ := x[i].Rat(nil)
			nodes[i] = l.chart.g.Rat(r)
		}
	}
	return nodes
}

func (l *lens) endAt(i int, x *big.Float) expr.Node {
	if f, accuracy := x.Float64(); accuracy == big.Exact {
		return l.chart.axes[i].endAt(f)
	}
	return expr.None
}

func (l *lens) run(x []*big.Float, prec uint) {
	if l.evaluators[prec] == nil {
		l.evaluators[prec] = l.gauge.program.Big(prec)
	}
	e, inputs := l.evaluators[prec], make([]bigival.Interval, len(x), len(x)+1)
	for i := range x {
		inputs[i] = bigival.Exact(x[i])
	}
	if r, ok := l.openValue(); ok {
		inputs = append(inputs, bigival.Rat(r, prec))
	}
	before := e.Work
	e.Limit, e.Done = max(l.budget.Careful/4, leastLook)/certify.Cost(1, prec), l.ctx.Done()
	e.Run(inputs)
	l.carefulWork += certify.Cost(e.Work-before+int64(len(x))+8, prec)
	l.latest = e
}

func (h *hunt) openValue() (*big.Rat, bool) {
	if h.parameter == expr.None {
		return nil, false
	}
	return h.chart.g.RatValue(h.parameter)
}

func (l *lens) classify() (c class, at int) {
	for i, cond := range l.gauge.conditions {
		truth, found := l.latest.Truth(i*outputsPerCondition+outTruth), passed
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
		case cond.kind == conclusion && l.latest.Value(i*outputsPerCondition+outGap).IsBounded():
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

// look classifies a point at rising precision, until enough says that the answer will do.
func (l *lens) look(x []*big.Float, highest uint, enough func(class) bool) (c class, at int) {
	for prec := uint(lowestLook); ; prec *= 4 {
		l.run(x, prec)
		refused := l.latest.Refused
		l.latest.Refused = 0
		if c, at = l.classify(); enough(c) || prec*4 > highest || refused > 0 || !l.hasCare(4) {
			return c, at
		}
	}
}

func isSettled(c class) bool { return c != tied && c != unclear }

// inspect looks at a point that floats could not judge, and certifies what it finds.
func (l *lens) inspect(x []*big.Float, highest uint) class {
	c, at := l.look(x, highest, isSettled)
	if c == failed || c == undefined && l.undefinedAt == nil || c == tied && l.gauge.strict[at] {
		effort := l.glance()
		if c == failed {
			effort = certify.Full
		}
		l.examine(l.coordinates(x), effort)
	}
	return c
}
