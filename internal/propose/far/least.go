package far

import (
	"context"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// failure is a size at which floats say that the claim fails.
type failure struct {
	size    int
	problem *problem.Problem
	search.Sighting
}

// comeBack finds a small size at which the track still fails, and has the point there decided, or else the first one.
func (e *explorer) comeBack(t *track, first failure) {
	if e.Onward {
		if e.refuted = e.stands(first); e.refuted {
			e.report.Lead = e.lead(t, first.size)
		}
		return
	}
	// A counterexample is what the user reads, so it has a budget of its own.
	left := e.steps
	e.steps = e.budget / 2
	least := e.leastFailure(t, first)
	simplest := e.asConstant(t, least)
	e.steps = left
	e.refuted = simplest.Status == certify.Fails && e.stands(simplest) || e.stands(least) || least.size < first.size && e.stands(first)
}

// lead writes out ever larger sizes, to learn how far a share of the budget reaches.
func (e *explorer) lead(t *track, failed int) *Lead {
	l, size := t.line, failed
	for e.steps = e.budget; e.steps > 0; {
		r := e.reach(l, size, min(longestJump*size, l.ceiling(e.budget/leadDivisor)))
		if r == nil {
			break
		}
		size = r.size
	}
	lead := &Lead{Pattern: t.pattern}
	for _, n := range slices.Compact([]int{size, failed}) {
		shape, _ := l.at(n)
		lead.Shapes = append(lead.Shapes, shape)
	}
	if l.goesPast(size) {
		lead.Stop = l.name(float64(size))
	}
	return lead
}

// asConstant looks at the size of a failure with constant arrays, which are the easiest to read.
func (e *explorer) asConstant(t *track, f failure) failure {
	constant := e.best(func(u *track) bool { return u.line == t.line }, func(_, _ *track) int { return 0 })
	if constant == nil || constant == t || constant.ended {
		return failure{}
	}
	f.Sighting, _ = e.look(constant, &rung{size: f.size, problem: f.problem}, 0)
	return f
}

func (e *explorer) stands(f failure) bool {
	for _, point := range f.Against(e.ctx) {
		if e.Decide(f.problem, point, certify.Fails) {
			return true
		}
	}
	return false
}

// leastFailure closes in from the last size that held. While one point keeps failing, its gap is smooth in the size, and a secant
// through its last two values needs far fewer looks than halving does.
func (e *explorer) leastFailure(t *track, least failure) failure {
	// After so many secants in a row that do not halve the range, it is halved.
	const patience = 3
	held, slow := t.size(), 0
	sizes, gaps := []float64{float64(least.size)}, []float64{least.Carried}
	for least.size-held > 1 && e.goesOn() {
		width := least.size - held
		size := held + width/2
		if n := len(gaps); n >= 2 && slow < patience {
			if root := sizes[n-1] - gaps[n-1]*(sizes[n-1]-sizes[n-2])/(gaps[n-1]-gaps[n-2]); root >= float64(held)-1 && root <= float64(least.size)+1 {
				size = min(max(int(math.Floor(root))+1, held+1), least.size-1)
			}
		}
		r, _ := e.lower(t.line, size)
		if r == nil || r.size >= least.size {
			held = size
			continue
		}
		s, ok := e.look(t, r, 0)
		if sizes, gaps = append(sizes, float64(r.size)), append(gaps, s.Carried); s.Moved {
			sizes, gaps = sizes[len(sizes)-1:], gaps[len(gaps)-1:]
		}
		if ok && s.Status == certify.Fails {
			least = failure{r.size, r.problem, s}
		} else {
			held = r.size
		}
		if slow++; 2*(least.size-held) <= width+1 {
			slow = 0
		}
	}
	return least
}

// Allowed finds a small shape that the hypotheses do not rule out, for a claim with one such as d >= 1000.
// The Place has no point.
func Allowed(ctx context.Context, claim *instance.Claim, start instance.Shape) (p Place, ok bool) {
	e := &explorer{ctx: ctx, claim: claim, steps: instance.MaxWork}
	for _, l := range linesFrom(claim, []instance.Shape{start}) {
		var least *rung
		for ruledOut, size := l.first, min(2*l.first, l.last); size > ruledOut && e.goesOn(); {
			if r, _ := e.lower(l, size); r != nil && (least == nil || r.size < least.size) {
				least, p = r, Place{Shape: r.shape, Problem: r.problem}
			} else {
				ruledOut = size
			}
			if size = min(2*size, l.last); least != nil {
				size = (ruledOut + least.size) / 2
			}
		}
		if least != nil {
			return p, true
		}
	}
	return p, false
}
