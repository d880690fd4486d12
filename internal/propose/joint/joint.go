package joint

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

const (
	// enoughLaws is a good margin above the hundred points that a survivor needs.
	enoughLaws = 160
	// mostScreened is how many choices of sizes get laws of their own. The others share those.
	mostScreened = 4
	// workPerTrial makes the default of 250,000 trials take about a quarter of a second.
	workPerTrial = 100
	// numberRounds is how many values of a claim's other variables are screened too, with as much work again between them.
	numberRounds = 6
	// mostFailing is how many laws that seem to fail are worth judging.
	mostFailing = 8
)

// Shapes puts the shapes of a claim under laws for its random variables, and gives at most limit of them.
func Shapes(ctx context.Context, claim *instance.Claim, shapes []instance.Shape, limit, trials int, rng *rand.Rand) (under []instance.Shape) {
	own := min(len(shapes), mostScreened)
	var all []*instance.JointLaw
	for _, shape := range shapes[:own] {
		s := &search{ctx: ctx, rng: rng, variables: claim.RandomVariables(), seen: map[uint64]bool{}}
		// An error shows when the shape is lowered under the law of constants.
		if p, open, err := claim.LowerInformation(shape); err == nil {
			_ = expr.Guard(func() {
				s.screen = newScreen(p, open)
				s.run(trials * workPerTrial / own)
				for round := 0; round < numberRounds && len(p.Vars) > 0 && len(s.failing) < mostFailing; round++ {
					held := &search{screen: newScreen(withNumbers(p, round, rng), open), ctx: ctx, rng: rng, variables: s.variables, seen: map[uint64]bool{}}
					held.run(trials * workPerTrial / own / numberRounds)
					s.failing = append(s.failing, held.failing[:min(len(held.failing), mostFailing/2)]...)
				}
			})
		}
		for _, l := range s.picked(enoughLaws / own) {
			all = append(all, l.exact(s.variables))
			under = append(under, shape.Under(all[len(all)-1]))
		}
	}
	for i, shape := range shapes[own:] {
		under = append(under, shape.Under(all[i%len(all)]))
	}
	return under[:min(len(under), limit)]
}

type search struct {
	*screen
	ctx       context.Context
	rng       *rand.Rand
	variables int

	work int
	seen map[uint64]bool
	// failing and passing have the laws that meet the hypotheses, one for each profile, from the simplest family on.
	failing, passing []found
	// spare has more such laws, which their joint entropies tell apart.
	spare          []law
	spareEntropies []float64
}

type found struct {
	law
	reading
}

// family is a way to start a walk, with its share of the work.
type family struct {
	share int
	start func() walker
}

// families come simplest first. Their shares add up to 64.
func (s *search) families() []family {
	n, rng := s.variables, s.rng
	return []family{
		{1, func() walker { return parities(n, 1, rng) }},
		{4, func() walker { return parities(n, 2, rng) }},
		{3, func() walker { return partitions(n, 3, 1, rng) }},
		{6, func() walker { return partitions(n, 4, 1, rng) }},
		{8, func() walker { return parities(n, 3, rng) }},
		{2, func() walker { return residues(n, 3, rng) }},
		{4, func() walker { return parities(n, 4, rng) }},
		{1, func() walker { return residues(n, 5, rng) }},
		{5, func() walker { return partitions(n, 2+rng.IntN(3), 16, rng) }},
		{2, func() walker { return partitions(n, 5+rng.IntN(12), 1, rng) }},
		{2, func() walker { return parities(n, valueBits, rng) }},
		{8, func() walker { return newNetwork(n, s.vanishing, 4, rng) }},
		{8, func() walker { return partitions(n, 2+rng.IntN(7), 16<<rng.IntN(8), rng) }},
		{10, func() walker { return newNetwork(n, s.vanishing, 16<<rng.IntN(3), rng) }},
	}
}

// run walks downhill from many starts. It goes no further than the first family in which a law clearly fails.
func (s *search) run(budget int) {
	// stepsPerVariable ends a walk that has stopped gaining.
	const shares, stepsPerVariable = 64, 12
	for _, f := range s.families() {
		for until := s.work + budget/shares*f.share; s.work <= until && s.ctx.Err() == nil; {
			at := f.start()
			best := s.try(at.law())
			for idle := 0; idle < stepsPerVariable*s.variables && s.work <= until; idle++ {
				next := at.moved(s.rng)
				r := s.try(next.law())
				if r.unmet < best.unmet-tie || r.unmet == 0 && r.margin < best.margin-tie {
					idle = 0
				}
				if r.isBetter(best) {
					at, best = next, r
				}
			}
		}
		if slices.ContainsFunc(s.failing, func(f found) bool { return f.margin < -tie }) {
			return
		}
	}
}

func (s *search) try(l law) reading {
	r, work := s.read(l)
	s.work += work + 2*len(l)
	if r.unmet == 0 && !s.seen[r.profile] {
		if s.seen[r.profile] = true; r.fails() {
			s.failing = append(s.failing, found{l, r})
		} else {
			s.passing = append(s.passing, found{l, r})
		}
	} else if r.unmet == 0 && len(s.spare) < enoughLaws {
		s.keepSpare(l)
	}
	return r
}

// picked has those that seem to fail, then the simplest, then a sample of the rest, and last the law of constants.
func (s *search) picked(count int) (laws []law) {
	slices.SortStableFunc(s.failing, func(a, b found) int {
		return cmp.Compare(a.margin/float64(len(a.law)), b.margin/float64(len(b.law)))
	})
	chosen := slices.Clip(s.failing[:min(len(s.failing), mostFailing)])
	simplest := min(len(s.passing), count/2)
	rest := s.passing[simplest:]
	s.rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	for _, f := range append(chosen, s.passing...) {
		if !f.isConstant() {
			laws = append(laws, f.law)
		}
	}
	laws = append(laws, s.spare...)
	return append(laws[:min(len(laws), count-1)], law{{weight: 1}})
}

func (l law) isConstant() bool {
	return !slices.ContainsFunc(l, func(o outcome) bool { return o.values != l[0].values })
}

// keepSpare keeps a law whose profile is not new, if the law is. A claim may see the same in all that meet its hypotheses.
func (s *search) keepSpare(l law) {
	whole := s.tally.entropy(l, 1<<s.variables-1)
	if whole > tie && !slices.ContainsFunc(s.spareEntropies, func(h float64) bool { return math.Abs(h-whole) < tie }) {
		s.spare, s.spareEntropies = append(s.spare, l), append(s.spareEntropies, whole)
	}
}
