package search

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// review counts the first n points that were run, and offers each to the rankings and samples that its class belongs in.
func (sr *searcher) review(n int, sampled bool) {
	for lane := range n {
		x, r := sr.points[lane], sr.scorer.read(lane)
		passedBefore := sr.tally.Passed
		if sr.tally.count(sr.scorer, lane, r, sampled); r.doubtful && sampled {
			sr.doubtfuls.offer(x, &sr.drawer.dice)
		} else if len(sr.distinct) < EnoughPoints && sr.tally.Passed > passedBefore && !r.doubtful {
			sr.notePass(x, r.class == tied)
		}
		if sr.suspects.size > 0 {
			sr.noteSuspect(lane)
		}
		switch r.class {
		case passed, tied:
			// No link tells more than one with two sides and the least margin.
			least := score{key: r.margin}
			if (sr.tightest.admits(least) || sr.telling.admits(least)) && (!r.doubtful || len(sr.tightest.entries) == 0) {
				sr.tightest.offer(x, least)
				sr.telling.offer(x, sr.tells(lane))
			}
			if sampled || sr.admissible.seen < sr.admissible.size {
				sr.admissible.offer(x, &sr.drawer.dice)
			}
			if r.class == tied {
				sr.ties.offer(x, &sr.drawer.dice)
				sr.plainTies.offer(x, complexity(x))
			}
			if r.class == tied && sr.scorer.strict[r.at] {
				sr.exactTies.offer(x, complexity(x))
			}
		case unclear:
			if sampled {
				sr.unclears.offer(x, &sr.drawer.dice)
				sr.plainUnclears.offer(x, complexity(x))
			}
		case undefined:
			sr.undefineds.offer(x, complexity(x))
		case failed:
			// A failure that rounding cannot have let through the hypotheses comes first.
			if sr.failures.offer(x, score{unmet: btoi(r.doubtful), key: r.margin}); slices.Equal(sr.failures.entries[0].x, x) {
				sr.violation = violation{r.at, sr.scorer.columns[r.at].gap[lane]}
			}
		case excluded:
			if r.doubtful && sampled && sr.tally.Admissible == 0 {
				sr.exactTies.offer(x, complexity(x))
			}
		}
		for k := 0; k < len(sr.targets) && sampled; k++ {
			if s := sr.scorer.score(sr.targets[k], lane); sr.bestSamples[k].admits(s) {
				sr.bestSamples[k].offer(x, s)
			}
		}
	}
	if sr.parameter == expr.None && !sr.inFloats && len(sr.failures.entries) > 0 {
		sr.confirmFailure()
	}
}
