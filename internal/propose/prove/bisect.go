package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// bisector proves a goal by enclosures on a tree of boxes.
type bisector struct {
	*engine
	learnt map[goal]*bisection
}

const (
	// quickWork is small beside any budget, as a quick bisection is tried on most goals.
	quickWork = 60_000
	maxCuts   = 64 // of one variable, on one branch: more than float64 has bits
	// The boxes multiply with each variable, so more are hopeless.
	maxBisectVars = 6
	// maxTree bounds the leaves, and so the size of a certificate.
	maxTree = 1 << 20
)

// bisection is what branch and bound has learnt of a goal.
type bisection struct {
	// spent is the greatest budget that ran out.
	spent int64
	// stuck says that more work would not help: the two sides meet, or seem to.
	stuck bool
	// trouble is the centre of the last box that stayed open.
	trouble point
}

func (s *bisector) of(g goal) *bisection {
	if s.learnt[g] == nil {
		s.learnt[g] = &bisection{}
	}
	return s.learnt[g]
}

func (s *bisector) quickBisection(g goal) *derivation { return s.bisect(g, min(quickWork, s.patience)) }

// patientQuarters of the work that is left may go to one bisection, and the rest to other moves.
const patientQuarters = 3

func (s *bisector) patientBisection(g goal) *derivation {
	return s.bisect(g, min(s.patience, s.k.Left()/4*patientQuarters))
}

const (
	// retryFactor makes a new attempt wait for a much larger budget, as it repeats the last one's work.
	retryFactor = 2
	// gammaTailDivisor cuts the budget of a goal whose bisection is dear and seldom succeeds.
	gammaTailDivisor = 8
)

func (s *bisector) bisect(g goal, budget int64) *derivation {
	st := s.of(g)
	vars := s.variables(g)
	if st.stuck || budget < retryFactor*st.spent || len(vars) == 0 || len(vars) > maxBisectVars {
		return nil
	}
	if s.g.HasFold(g.Show) && slices.ContainsFunc(vars, func(v int) bool { return g.Box[v].Integer && s.g.IsInf(g.Box[v].Hi, 1) }) {
		return nil
	}
	if s.hasGamma(g.Show) && slices.ContainsFunc(vars, func(v int) bool { return s.g.IsInf(g.Box[v].Hi, 1) }) {
		// Enclosures of gamma are dear, and seldom close a tail.
		if budget /= gammaTailDivisor; budget < retryFactor*st.spent {
			return nil
		}
	}
	return s.limited(budget, g, func(g goal) *derivation {
		st.spent = min(budget, s.k.Left())
		b := brancher{s: s, g: g, learnt: st, boxes: s.k.NewBoxes(g), tape: enclose.NewTape(s.g, nil, s.k.Spend), cuts: make([]int, len(vars))}
		b.gap, _, _ = s.k.Gap(g)
		tree := b.branch(g.Hull())
		if st.stuck = tree == nil; tree == nil {
			s.samples.suspect(g, st.trouble)
			return nil
		}
		// Each leaf has passed the kernel's own test, and Prove replays the whole proof.
		return &derivation{Goal: g, Step: stepWith("bisect", string(tree))}
	})
}

type brancher struct {
	s      *bisector
	g      goal
	learnt *bisection
	boxes  *kernel.Boxes
	tape   *enclose.Tape
	gap    node // expr.None if the goal is not a comparison
	cuts   []int
	leaves int
}

// nearTailCuts is how many cuts of an infinite range come before its tail counts as far.
const nearTailCuts = 3

// branch returns a tree that closes the box. It takes first the tighter half, or a far
// tail, so that it soon meets a point of equality if there is one.
func (b *brancher) branch(box enclose.Box) []byte {
	b.s.k.Poll()
	if b.boxes.Closes(box) {
		b.leaves++
		return []byte{kernel.Leaf}
	}
	b.learnt.trouble = b.centre(box)
	if b.leaves > maxTree || b.meets(b.learnt.trouble) {
		return nil
	}
	rank := b.choose(box)
	if rank < 0 {
		return nil
	}
	var halves [2]enclose.Box
	halves[0], halves[1] = b.boxes.Cut(box, rank)
	tighter := 0
	if v := b.boxes.Vars[rank]; halves[0][v].IsBounded() != halves[1][v].IsBounded() && b.cuts[rank] > nearTailCuts {
		tighter = boolIndex(halves[0][v].IsBounded())
	} else if b.margin(b.centre(halves[1])) < b.margin(b.centre(halves[0])) {
		tighter = 1
	}
	b.cuts[rank]++
	var trees [2][]byte
	for _, i := range []int{tighter, 1 - tighter} {
		if trees[i] = b.branch(halves[i]); trees[i] == nil {
			return nil
		}
	}
	b.cuts[rank]--
	return slices.Concat([]byte{kernel.Letters[rank]}, trees[0], trees[1])
}

func (b *brancher) middle(box enclose.Box, v int) interval.Interval {
	x := kernel.CutPoint(box[v].Lo(), box[v].Hi())
	if b.g.Box[v].Integer {
		x = math.Floor(x)
	}
	return interval.Point(x)
}

func (b *brancher) centre(box enclose.Box) point {
	p := slices.Clone(box)
	for _, v := range b.boxes.Vars {
		p[v] = b.middle(box, v)
	}
	return p
}

// admits moves the tape to a point, and reports whether the hypotheses hold there.
func (b *brancher) admits(p point) bool {
	b.tape.Run(p)
	return !slices.ContainsFunc(b.g.Hyps, func(h kernel.Hyp) bool { return !b.tape.Truth(h.Cond).Holds() })
}

// meets reports whether the goal is false at a point, or too close to call.
func (b *brancher) meets(p point) bool {
	if !b.admits(p) {
		return false
	}
	t := b.tape.Truth(b.g.Show)
	inside := !slices.ContainsFunc(b.boxes.Vars, func(v int) bool { return !b.s.isInterior(b.g.Box[v], p[v].Mid()) })
	b.s.samples.refuted[b.g] = inside && !b.s.samples.credulous && violates(b.g, t)
	return b.s.samples.refuted[b.g] || inside && !b.g.OnlyDefined && !t.Holds()
}

func (b *brancher) margin(p point) float64 {
	if b.gap == expr.None || !b.admits(p) {
		return math.Inf(1)
	}
	return b.tape.Value(b.gap).Lo()
}

const (
	// farthestCut and nearestCut keep cuts clear of overflow and underflow.
	farthestCut = 1e300
	// nearestCut is the least size of a cut other than 0.
	nearestCut = 1e-300
)

// choose picks the variable whose width costs the enclosure most, or -1 if it can cut none.
func (b *brancher) choose(box enclose.Box) int {
	// No variable falls more than lag cuts behind, in case its score misleads.
	const lag = 8
	best, bestScore, most := -1, 0.0, slices.Max(b.cuts)
	if most >= maxCuts {
		return -1
	}
	for rank, v := range b.boxes.Vars {
		x := b.middle(box, v).Mid()
		if x >= box[v].Hi() || x <= box[v].Lo() && !b.g.Box[v].Integer || math.Abs(x) > farthestCut || x != 0 && math.Abs(x) < nearestCut {
			if box[v].IsPoint() {
				continue
			}
			return -1
		}
		score := math.Inf(-1)
		switch {
		case most-b.cuts[rank] > lag:
			score = math.Inf(1)
		case b.gap != expr.None && len(b.cuts) > 1 && len(b.g.Hyps) == 0:
			thin := slices.Clone(box)
			thin[v] = interval.Point(x)
			b.tape.Run(thin)
			if value := b.tape.Value(b.gap); value.IsReal() {
				score = value.Lo() - value.Hi()
			}
		}
		if best < 0 || score > bestScore || score == bestScore && b.cuts[rank] < b.cuts[best] {
			best, bestScore = rank, score
		}
	}
	return best
}
