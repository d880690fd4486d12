package page

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/output/report/figure"
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

type trainView struct {
	Experiments []experimentView
	Sweeps      []figure.Sweep
	Conclusions []review.Block
}

type experimentView struct {
	wire.Experiment
	Anchor string
	Charts []figure.Chart
}

func trainViews(trains []wire.Train) []trainView {
	views, count := make([]trainView, len(trains)), 0
	for i, train := range trains {
		views[i] = trainView{Sweeps: figure.OfSweeps(train), Conclusions: review.Conclusions(train)}
		for _, e := range train.Experiments {
			count++
			views[i].Experiments = append(views[i].Experiments, experimentView{e, fmt.Sprint("experiment-", count), figure.OfExperiment(e)})
		}
	}
	return views
}

// A tone is a class of the style sheet. It only repeats what the words say.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	neutral tone = "neutral"
)

func boundTone(b wire.Bound) tone {
	switch {
	case b.Value == nil || b.Hypotheses != wire.Met:
		return neutral
	case b.Status == wire.Contradicted:
		return bad
	case b.Status == wire.Upheld && !b.Vacuous:
		return good
	}
	return neutral
}
