package far

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// line is the shapes that differ from one only in some sizes, which grow together.
type line struct {
	claim  *instance.Claim
	start  instance.Shape
	moving []string
	// first is the size at the start, and last the largest in the domains and the language.
	first, last int
	// refused is the least size that could not be written out, or that a hypothesis rules out.
	refused, refusals int
	// rungs are the sizes that were written out, in rising order.
	rungs []*rung
	// summits counts the tracks that went as far as the line goes.
	summits int
}

// rung is a line at one size.
type rung struct {
	size  int
	shape instance.Shape
	// problem is dropped from a large rung once another is written out.
	problem              *problem.Problem
	work, nodes, entries int
}

// linesFrom lists, for each start, its sizes one at a time and then together. While one grows, the others are
// first one step past their least, since a single expert or a single step is often trivial. With few starts they
// are also held at firstSize: a regret of log N needs about that many steps to build up.
func linesFrom(claim *instance.Claim, starts []instance.Shape) (lines []*line) {
	const fewStarts = 2
	var alone, least, together, held []*line
	for _, start := range starts {
		var names []string
		raised := map[string]int{}
		for _, f := range start.Fixed() {
			if f.IsSize {
				names, raised[f.Name] = append(names, f.Name), f.Size+1
			}
		}
		together = append(together, newLine(claim, start, names))
		for k := 0; k < len(names) && len(names) > 1; k++ {
			others := maps.Clone(raised)
			delete(others, names[k])
			if next, ok := claim.Resized(start, others); ok {
				alone = append(alone, newLine(claim, next, names[k:k+1]))
			}
			for name := range others {
				others[name] = max(others[name], firstSize)
			}
			if next, ok := claim.Resized(start, others); ok && len(starts) <= fewStarts {
				held = append(held, newLine(claim, next, names[k:k+1]))
			}
			least = append(least, newLine(claim, start, names[k:k+1]))
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(alone, least, together, held), func(l *line) bool {
		end, _ := l.at(l.last)
		repeated := seen[end.String()]
		seen[end.String()] = true
		return repeated
	})
}

func newLine(claim *instance.Claim, start instance.Shape, moving []string) *line {
	l := &line{claim: claim, start: start, moving: moving, refused: math.MaxInt}
	l.first = l.sizeOf(start)
	end, _ := l.at(max(instance.MaxLength, l.first))
	l.last = max(l.sizeOf(end), l.first)
	return l
}

func (l *line) at(size int) (instance.Shape, bool) {
	sizes := map[string]int{}
	for _, name := range l.moving {
		sizes[name] = size
	}
	return l.claim.Resized(l.start, sizes)
}

func (l *line) sizeOf(s instance.Shape) int {
	size := 1
	for _, name := range l.moving {
		n, _ := s.Integer(name)
		size = max(size, n)
	}
	return size
}

// goesPast reports whether the domains have a larger size.
func (l *line) goesPast(size int) bool {
	next, ok := l.at(size + 1)
	return ok && l.sizeOf(next) > size
}

// name writes a size as in "m = n = 100".
func (l *line) name(size float64) string {
	return fmt.Sprintf("%s = %.0f", strings.Join(l.moving, " = "), size)
}

const (
	// mostNodes keeps one rung, with the search's copy of it, to about 150 MB.
	mostNodes = 300_000
	// keptNodes is the size up to which a rung is kept for other patterns.
	keptNodes = 20_000
)

// ceiling is the largest size that the line is expected to reach, if a look at it may cost so many steps.
func (l *line) ceiling(steps int) int {
	size := float64(min(l.last, l.refused-1))
	if len(l.rungs) < 2 {
		return int(size)
	}
	high := l.rungs[len(l.rungs)-1]
	low := l.rungs[max(slices.IndexFunc(l.rungs, func(r *rung) bool { return 2*r.size > high.size })-1, 0)]
	within := func(measure func(*rung) int, most int) {
		if a, b := float64(measure(low)), float64(measure(high)); b > a && a > 0 {
			// Fixed costs hide some of the growth at small sizes.
			power := max(math.Log(b/a)/math.Log(float64(high.size)/float64(low.size)), 1)
			size = min(size, math.Floor(float64(high.size)*math.Pow(float64(most)/b, 1/power)+1e-6))
		}
	}
	within(func(r *rung) int { return r.entries }, instance.MaxLength)
	within(func(r *rung) int { return r.nodes }, mostNodes)
	within(func(r *rung) int { return r.work }, instance.MaxWork)
	within(func(r *rung) int { return r.work + stepsPerLookedNode*r.nodes }, steps)
	return int(size)
}

// lower writes the line out at a size, or at the next if a hypothesis rules that out, as one on parity may.
// It returns nil if it cannot, and says whether the hypotheses were the cause.
func (e *explorer) lower(l *line, size int) (r *rung, ruledOut bool) {
	for n := size; n <= min(size+1, l.last); n++ {
		at, known := slices.BinarySearchFunc(l.rungs, n, func(r *rung, n int) int { return r.size - n })
		if known && l.rungs[at].problem != nil {
			return l.rungs[at], false
		}
		shape, ok := l.at(n)
		if !ok {
			continue
		}
		p, work, err := e.claim.LowerWithin(shape, e.steps)
		if e.steps -= work + stepsPerShape; err != nil {
			if !instance.IsLimit(err) && e.ctx.Err() == nil {
				e.report.Fault = err
			}
			return nil, false
		} else if IsEmpty(p) {
			continue
		}
		r = &rung{size: n, shape: shape, problem: p, work: work, nodes: p.Graph.Len(), entries: pattern.Longest(p)}
		if known {
			l.rungs[at] = r
		} else {
			l.rungs = slices.Insert(l.rungs, at, r)
		}
		if r.nodes > keptNodes {
			if e.large != nil {
				e.large.problem = nil
			}
			e.large = r
		}
		return r, false
	}
	return nil, true
}

// reach writes the line out at the largest size that it can, up to want and above from.
func (e *explorer) reach(l *line, from, want int) *rung {
	// A limit need not be placed more closely than this.
	const near = 1.03
	for want > from && e.steps > 0 && e.ctx.Err() == nil {
		if l.refusals > 1 && want >= l.refused-1 { // it was not just a length of size + 1 that passed the limit
			if want = int(math.Sqrt(float64(from) * float64(l.refused))); float64(l.refused) < near*float64(from)+2 {
				break
			}
		}
		if r, _ := e.lower(l, want); r != nil {
			return r
		}
		l.refused, l.refusals, want = want, l.refusals+1, want-1
	}
	return nil
}

// IsEmpty reports whether a hypothesis rules a whole shape out, as b <= n/2 does for some sizes.
func IsEmpty(p *problem.Problem) bool {
	g := p.Graph
	for _, step := range p.Steps {
		if step.Kind == problem.Show || !g.IsReal(step.Cond) {
			return false
		}
		if g.Op(step.Cond) == expr.OpFalse {
			return true
		}
	}
	return false
}
