package search

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// BenchmarkPinskerSearch times the search's own program, with its comparison, margin and errors, on
// its own draws; and then whole searches in floats, which also draw, climb and rank their points.
func BenchmarkPinskerSearch(b *testing.B) {
	p := problemOf(b, "for p, q in (0, 1); show p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2")
	start := func() *searcher {
		return newSearcher(b.Context(), p, newCoordinateMap(p), montecarlo.Stream(1, "bench"), BudgetFor(250_000))
	}
	b.Run("scoring", func(b *testing.B) {
		sr := start()
		var draws [256][2]floateval.Column
		for k := range draws {
			for lane, x := range sr.points {
				sr.drawer.point(x)
				draws[k][0][lane], draws[k][1][lane] = x[0], x[1]
			}
		}
		f := sr.scorer.floats
		for k := 0; b.Loop(); k = (k + 1) % len(draws) {
			*f.Input(0), *f.Input(1) = draws[k][0], draws[k][1]
			sr.scorer.rescuer.Run(floateval.Lanes)
		}
		b.ReportMetric(float64(b.N*floateval.Lanes)/b.Elapsed().Seconds(), "evals/s")
	})
	b.Run("whole", func(b *testing.B) {
		trials := 0
		for b.Loop() {
			sr := start()
			sr.sample(sampleUntil)
			sr.climb(1)
			trials += sr.tally.Trials
		}
		b.ReportMetric(float64(trials)/b.Elapsed().Seconds(), "evals/s")
	})
}
