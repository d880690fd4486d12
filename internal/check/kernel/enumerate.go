package kernel

import (
	"errors"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// Enumeration is the only record of a proof that visits every point of a finite domain.
var Enumeration = Record{Rule: "enumerate"}

// MaxPoints is the most points that Enumerate visits: 2,000 units of EnumerationBudget for each.
const MaxPoints = 200_000

// ErrNotFinite says that a domain is not finite, or has more than MaxPoints points.
var ErrNotFinite = errors.New("the domain is not a small finite set")

// PointError names a point at which Enumerate could not show the claim.
type PointError struct{ Point problem.Point }

func (*PointError) Error() string { return "the claim is not shown at a point" }

type enumerator struct {
	k      *Kernel
	p      *problem.Problem
	tape   *enclose.Tape
	box    enclose.Box
	values []expr.Node
	whole  []int64 // the value of a variable whose entry in values is None
	points int
	judge  bool // false while it only counts
}

// Enumerate decides the claim at each point of a finite domain.
// It must run inside Within.
func (k *Kernel) Enumerate(p *problem.Problem) error {
	n := len(p.Vars)
	e := enumerator{k: k, p: p, tape: enclose.NewTape(k.G, nil, k.Spend), box: make(enclose.Box, n), values: make([]expr.Node, n), whole: make([]int64, n)}
	if slices.ContainsFunc(p.Vars, func(v problem.Var) bool { return !v.Integer && v.Values == nil }) {
		return ErrNotFinite
	}
	if err := e.visit(0); err != nil {
		return err
	}
	e.points, e.judge = 0, true
	return e.visit(0)
}

// visit gives variable i each value of a set that holds its domain, and is never empty:
// the steps before an empty domain must be defined too.
func (e *enumerator) visit(i int) error {
	e.k.Poll()
	if i == len(e.p.Vars) {
		if e.points++; e.points > MaxPoints {
			return ErrNotFinite
		}
		return e.decide()
	}
	v := e.p.Vars[i]
	for j := i; j < len(e.box); j++ {
		e.box[j] = interval.Reals()
	}
	e.tape.Run(e.box)
	if v.Values != nil {
		return e.visitListed(i)
	}
	lo, hi := e.tape.Value(v.Lo), e.tape.Value(v.Hi)
	first, last := math.Ceil(lo.Lo()), math.Floor(hi.Hi())
	switch {
	case lo.IsBounded() && hi.IsBounded() && last-first < MaxPoints && math.Abs(first) < 1<<52:
	case e.passes():
		return nil
	default:
		return ErrNotFinite
	}
	for whole := first; whole <= max(first, last); whole++ {
		e.box[i], e.values[i], e.whole[i] = interval.Point(whole), expr.None, int64(whole)
		if err := e.visit(i + 1); err != nil {
			return err
		}
	}
	return nil
}

func (e *enumerator) visitListed(i int) error {
	g := e.k.G
	for _, value := range e.p.Vars[i].Values {
		earlier := map[expr.Node]expr.Node{}
		for _, j := range g.Vars(value) {
			earlier[g.Var(j)] = e.value(g, j)
		}
		e.values[i] = g.Substitute(value, earlier)
		if !e.k.isRealConstant(e.values[i]) {
			return ErrNotFinite
		}
		e.box[i] = e.k.Constant(e.values[i])
		if err := e.visit(i + 1); err != nil {
			return err
		}
	}
	return nil
}

func (e *enumerator) value(to *expr.Graph, i int) expr.Node {
	if e.values[i] == expr.None {
		return to.Int(e.whole[i])
	}
	return to.Import(e.k.G, e.values[i])
}

// passes reports whether float64 enclosures show that the steps go through on the current box.
func (e *enumerator) passes() bool {
	for _, step := range e.p.Steps {
		switch t := e.tape.Truth(step.Cond); {
		case t&outcome.CanBeUndefined != 0, step.Kind == problem.Show && !t.Holds():
			return false
		case t.Fails():
			return true
		}
	}
	return true
}

const (
	// judgementWork is for the new graph of each exact judgement.
	judgementWork = 1000
	// bigOperationWork is the price of an operation on short big numbers.
	bigOperationWork = 4
)

func (e *enumerator) decide() error {
	if e.tape.Run(e.box); !e.judge || e.passes() {
		return nil
	}
	point := problem.Point{Graph: expr.New()}
	for i := range e.values {
		point.Values = append(point.Values, e.value(point.Graph, i))
	}
	j := certify.Judge(e.k.ctx, e.p, point)
	e.k.Spend(judgementWork + bigOperationWork*j.Work)
	if j.Status != certify.Holds && j.Status != certify.Inadmissible {
		return &PointError{point}
	}
	return nil
}
