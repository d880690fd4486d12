package far

import (
	"cmp"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// leastLinks is the fewest hypotheses that a recurrence has at the first size, if it looks up to three terms back.
const leastLinks = firstSize - 3

// chainRank puts the chains, whose points have no formula, after the twelve layouts of a vector.
const chainRank = 12

// survey tries each pattern on each line at three small sizes, the commonest patterns first.
func (e *explorer) survey(lines []*line) {
	type plan struct {
		*track
		rank, size int
	}
	var plans []plan
	until := e.budget - e.budget/surveyDivisor
	for _, l := range lines {
		if e.Largest > 0 {
			l.last = min(l.last, max(e.Largest, l.first))
		}
		if r := e.firstRung(l); r != nil && e.steps > until {
			patterns := pattern.All(r.problem)
			if count, _ := search.CountHypotheses(r.problem); count >= leastLinks && len(patterns) > 1 && !e.OnlyFormulas {
				patterns = slices.Insert(patterns, min(len(patterns), chainRank), pattern.Chains()...)
			}
			for rank, p := range patterns {
				plans = append(plans, plan{newTrack(l, p, e.Rand), rank, r.size})
			}
		}
	}
	slices.SortStableFunc(plans, func(a, b plan) int { return a.rank - b.rank })
	for k, p := range plans {
		share := (e.steps - until) / (len(plans) - k) / 3
		for n := 0; n < 3 && !p.ended && p.size > p.track.size() && e.goesOn() && e.steps > until; n++ {
			e.advance(p.track, p.size, share)
			p.size = min(2*p.track.size(), p.line.last, p.line.refused-1)
		}
		if len(p.seen) > 0 {
			e.tracks = append(e.tracks, p.track)
		}
	}
}

// firstRung is the first size of a survey, or nil if the line has nothing that a search over every entry would not find.
func (e *explorer) firstRung(l *line) *rung {
	for size := min(max(firstSize, l.first), l.last); e.goesOn(); size = min(2*size, l.last) {
		r, ruledOut := e.lower(l, size)
		switch {
		case r == nil && ruledOut && size < l.last:
			l.first = size + 1
			continue
		case r == nil, certify.Samples(r.problem), l.last <= pattern.MostListed && r.entries <= pattern.MostListed:
			return nil
		}
		return r
	}
	return nil
}

// followCrossings goes after the trends that would fail the claim within reach, the nearest first, until each has missed.
func (e *explorer) followCrossings() {
	// A point with a formula is the better one to print, so the chains have their turn last.
	e.followKind(false)
	e.followKind(true)
}

func (e *explorer) followKind(chains bool) {
	// An estimate from small sizes may be this much too far. Only so many patterns may go to the end of one line.
	const slack, mostSummits = 1.5, 2
	// rank is +Inf for a track that promises nothing. Crossings within a few percent are alike, and then the simpler pattern goes first.
	rank := func(t *track) (rank, crossing float64) {
		// A margin that fell only once has often just been searched better.
		const afterFalling, afterMargins = 500, 1000
		reach := slack * float64(t.line.ceiling(e.steps))
		crossing, byMarks := t.aim(reach)
		if t.ended || t.pattern.IsChain() != chains || !chains && t.line.summits >= mostSummits || crossing > reach {
			return math.Inf(1), crossing
		} else if rank = math.Round(8 * math.Log(crossing)); byMarks {
			rank += afterMargins
		} else if !t.falling {
			rank += afterFalling
		}
		return rank, crossing
	}
	for until := e.steps / 2; e.steps > until && e.goesOn(); {
		var next *track
		least := math.Inf(1)
		for _, t := range e.tracks {
			if r, _ := rank(t); r < least {
				next, least = t, r
			}
		}
		if next == nil {
			return
		}
		for r, crossing := rank(next); !math.IsInf(r, 1) && e.goesOn(); r, crossing = rank(next) {
			e.jump(next, next.next(crossing), e.steps)
		}
	}
}

func byMargin(a, b *track) int {
	return cmp.Or(cmp.Compare(a.margin(), b.margin()), cmp.Compare(a.crossing(), b.crossing()))
}

func byCrossing(a, b *track) int {
	return cmp.Or(cmp.Compare(a.told(), b.told()), cmp.Compare(a.crossing(), b.crossing()), cmp.Compare(a.margin(), b.margin()))
}

// heats take ever fewer tracks ever further along their lines, at about the same cost each.
var heats = []struct{ tracks, divisor int }{{24, 32}, {4, 5}, {2, 1}}

// race serves the margins that close, but not as their trends said, or too slowly to fail within reach. A pattern may
// only take the lead at a large size. The tightest tracks and those that seem nearest to failing are taken in turn.
func (e *explorer) race() {
	for k, heat := range heats {
		var taken []*track
		isOpen := func(t *track) bool {
			return !t.ended && !t.behind && (t.isClosing() || k == 0 && t.missed()) && !slices.Contains(taken, t) && t.line.summits < heat.tracks
		}
		for until := e.steps - e.steps/(len(heats)-k); len(taken) < heat.tracks && e.steps > until && e.goesOn(); {
			t := e.best(isOpen, []func(a, b *track) int{byMargin, byCrossing}[len(taken)%2])
			if t == nil {
				break
			}
			taken = append(taken, t)
			if size := t.line.ceiling(e.budget) / heat.divisor; float64(size) > leastStride*float64(t.size()) || heat.divisor == 1 {
				e.jump(t, size, e.steps)
			}
		}
		// A track that was left behind has a margin that cannot be compared with the others'.
		for _, t := range e.tracks {
			t.behind = t.behind || !slices.Contains(taken, t)
		}
		e.followCrossings()
	}
}

// lookLast takes each size that no trend has led far to its end, or as near as a small budget allows.
func (e *explorer) lookLast(lines []*line) {
	var chosen []*track
	for _, l := range lines {
		t := e.best(func(t *track) bool { return t.line == l && !t.ended }, byMargin)
		if t != nil && len(l.moving) > 0 && !slices.ContainsFunc(chosen, func(u *track) bool { return slices.Contains(l.moving, u.line.moving[0]) }) {
			chosen = append(chosen, t)
		}
	}
	for _, t := range chosen {
		share := min(e.steps, e.budget/lastLookDivisor/len(chosen))
		// The cost may grow faster than small sizes show, as that of long fractions does.
		for !t.ended && t.line.ceiling(share) > e.report.Largest[t.line.moving[0]] && e.goesOn() {
			e.jump(t, longestJump*t.size(), share)
		}
	}
}

func (e *explorer) best(keep func(*track) bool, order func(a, b *track) int) (best *track) {
	for _, t := range e.tracks {
		if keep(t) && (best == nil || order(t, best) < 0) {
			best = t
		}
	}
	return best
}
