package search

import (
	"context"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// searchable is a problem with the same variables that floats can steer through. It is only about the same claim:
// a condition on all points is tested at a few, and bounds on a function's parameters become their ranges.
func searchable(p *problem.Problem) *problem.Problem {
	if !p.Rereads {
		return p
	}
	shown := p
	p = p.Replacing(func(g *expr.Graph, i int) expr.Node { return sampled(g, shown, shown.Owed[i]) })
	boundParameters(p)
	p.Steps = inOrderOfNeed(p)
	return p
}

// sampleValues are in thousandths. They have both signs at each scale, since a condition often fails only far out or close in.
var sampleValues = []int64{0, 1000, -1000, 1, -1, 100_000, -100_000, 300, -300, 3000, -3000}

// sampled is the condition that the easier statement holds at its samples. It fails only where the meaning does, and is otherwise undecided.
func sampled(g *expr.Graph, p *problem.Problem, o problem.Owed) expr.Node {
	switch {
	case o.Enough == nil && o.Means == nil:
		return o.Atom
	case o.Enough == nil:
		return atSamples(g, p, o.Means)
	case o.Means == nil:
		return g.Or(atSamples(g, p, o.Enough), o.Atom)
	}
	return g.Or(atSamples(g, p, o.Enough), g.And(atSamples(g, p, o.Means), o.Atom))
}

// atSamples is the condition that a statement holds at some fixed points, and at the claim's own.
func atSamples(g *expr.Graph, p *problem.Problem, s *problem.Statement) expr.Node {
	// More of the claim's points would slow every trial for little.
	const mostOwn = 4
	own := ownPoints(g, p, len(s.Points[0]))
	var instances []expr.Node
	for k := range len(sampleValues) + min(len(own), mostOwn) {
		at, turn := map[expr.Node]expr.Node{}, k
		for name, leaves := range s.Points {
			for i, leaf := range leaves {
				if name == 0 && k >= len(sampleValues) {
					at[leaf.Node] = own[k-len(sampleValues)][i]
					continue
				}
				x := g.Frac(sampleValues[turn%len(sampleValues)], 1000)
				at[leaf.Node] = between(g, g.Substitute(leaf.Lo, at), g.Substitute(leaf.Hi, at), x, turn)
				turn += 1 + k%3
			}
		}
		instances = append(instances, g.Substitute(g.Implies(s.Within, s.Holds), at))
	}
	return g.And(instances...)
}

// between moves a sample into a range. In a bounded one it takes evenly spaced points in turn.
func between(g *expr.Graph, lo, hi, x expr.Node, turn int) expr.Node {
	switch below, above := g.IsInf(lo, -1), g.IsInf(hi, 1); {
	case below && above:
		return x
	case above:
		return g.Add(lo, g.Abs(x))
	case below:
		return g.Sub(hi, g.Abs(x))
	}
	last := int64(len(sampleValues) - 1)
	share := g.Frac(int64(turn)%(last+1), last)
	return g.Add(g.Mul(g.Sub(g.Int(1), share), lo), g.Mul(share, hi))
}

// ownPoints lists the blocks of a length that range over all reals, as the claim's points and the centres of its functions do.
func ownPoints(g *expr.Graph, p *problem.Problem, length int) (points [][]expr.Node) {
	for _, step := range p.Steps {
		var point []expr.Node
		for _, i := range step.Block.Vars {
			if v := p.Vars[i]; !v.Parameter && g.IsInf(v.Lo, -1) && g.IsInf(v.Hi, 1) {
				point = append(point, g.Var(i))
			}
		}
		if len(point) == length && length > 0 {
			points = append(points, point)
		}
	}
	return points
}

// doubtingTrials finds a plain failure of a condition in a few variables, at the cost of about one exact judgement.
const doubtingTrials = 600

// Doubts reports whether a brief search finds that a statement fails somewhere, or that floats can seldom see it hold.
func Doubts(ctx context.Context, statement *problem.Problem, trials int) bool {
	found := false
	err := expr.Guard(func() {
		rng := rand.New(rand.NewPCG(0, 0))
		sr := newSearcher(ctx, statement, newCoordinateMap(statement), rng, BudgetFor(trials))
		if !sr.sweep(sweepUntil) {
			sr.sample(sampleUntil)
			sr.climb(1)
		}
		found = sr.counterexample != nil || len(sr.undefineds.entries) > 0 && sr.tally.Passed == 0 || sr.tally.Unclear > sr.tally.Passed
	})
	return found || err != nil
}

// judgeHopefully goes on from a judgement that an owed condition has left undecided, if no doubt is found of that.
// One that is in doubt is taken as false, which a hypothesis "not all(...)" asks for.
func (sr *searcher) judgeHopefully(point problem.Point, effort certify.Effort, j certify.Judgement) certify.Judgement {
	truths := map[int]bool{}
	for j.Status == certify.Undecided {
		before := len(truths)
		for _, i := range sr.problem.OwedIn(j.Step) {
			sr.carefulWork += doubtingTrials
			owed := sr.problem.Owed[i]
			if _, decided := truths[i]; decided || len(owed.Statements()) == 0 {
				continue
			}
			if !Doubts(sr.ctx, owed.Statements()[0].At(sr.problem, point), doubtingTrials) {
				truths[i] = true
			} else if sr.problem.IsDenied(j.Step, i) {
				truths[i] = false
			}
		}
		if len(truths) == before {
			break
		}
		j = effort.Judge(sr.ctx, sr.problem.Deciding(truths), point)
		sr.carefulWork += j.Work
	}
	return j
}
