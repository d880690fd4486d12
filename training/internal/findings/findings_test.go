package findings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// made describes a setting's results. Each interval is 2% to either side.
type made struct {
	noise                     string
	alpha, labelNoise         float64
	train, test               float64
	fitted                    float64 // the epoch, of 10, at which the training error falls to train
	bound, others             float64
	discrepancy, norm, median float64
	incoherence, lastDelta    float64
	runs                      int
}

// paper is a setting that agrees with every claim about a single setting.
var paper = made{
	noise: "gaussian", alpha: 1, train: 0.01, test: 0.05, fitted: 2, bound: 0.2, others: 0.5,
	discrepancy: 1, norm: 1000, median: 1000, incoherence: 0.05, lastDelta: 0.5, runs: 5,
}

func with(base made, change func(*made)) made {
	change(&base)
	return base
}

func band(x float64) *wire.Band { return &wire.Band{Mean: x, Lo: 0.98 * x, Hi: 1.02 * x} }

func (m made) experiment() wire.Experiment {
	statistic := func(mean, median float64) *wire.Statistic { return &wire.Statistic{Band: *band(mean), Median: median} }
	e := wire.Experiment{
		Name: fmt.Sprint("x ", m.noise, m.alpha, m.labelNoise), Runs: m.runs,
		Sweep:      &wire.SweepPoint{Group: "x", Data: "mnist", Noise: m.noise, Alpha: m.alpha, LabelNoise: m.labelNoise},
		TrainError: &wire.Estimate{Mean: m.train}, TestError: &wire.Estimate{Mean: m.test},
		Gradients: wire.Gradients{
			Discrepancy: statistic(m.discrepancy, m.discrepancy), GradNorm2: statistic(m.norm, m.median), Incoherence: statistic(m.incoherence, 0),
		},
	}
	e.Series = []wire.EpochPoint{{Epoch: 0.5, Gradients: wire.Gradients{DeltaMax: statistic(1, 1)}}}
	for epoch := 1.0; epoch <= 10; epoch++ {
		p := wire.EpochPoint{Epoch: epoch, TrainError: band(0.5), TestError: band(m.test), Gap: band(m.test - m.train)}
		if p.Gradients.DeltaMax = statistic(m.lastDelta, 0); epoch >= m.fitted {
			p.TrainError = band(m.train)
		}
		e.Series = append(e.Series, p)
	}
	if m.noise == "sign" {
		return e
	}
	for id, value := range map[string]float64{theorem2: m.bound, "bound.li": 1, "bound.negrea": m.others, "bound.rodriguez": 1} {
		e.Bounds = append(e.Bounds, wire.Bound{ID: id, Value: &value, Hypotheses: wire.Violated, Interval: &wire.Estimate{Lo: 0.98 * value, Hi: 1.02 * value}})
	}
	return e
}

func judge(t *testing.T, id string, experiments ...wire.Experiment) wire.Finding {
	t.Helper()
	for _, f := range Judge(experiments, 10) {
		if f.ID == "efld.exp."+id {
			return f
		}
	}
	t.Fatalf("no finding %s", id)
	return wire.Finding{}
}

func TestEachClaimCanComeOutEachWay(t *testing.T) {
	const yes, no, unsure = wire.Reproduced, wire.NotReproduced, wire.FindingUnresolved
	noisier := with(paper, func(m *made) { m.alpha, m.bound = 2, 0.1 })
	relabelled := with(paper, func(m *made) { m.labelNoise, m.test, m.discrepancy, m.bound, m.fitted = 0.5, 0.6, 2, 0.4, 6 })
	coin := with(paper, func(m *made) { m.noise = "rademacher" })
	noisyCoin := with(coin, func(m *made) { m.alpha, m.bound, m.discrepancy, m.test = 2, 0.1, 1.2, 0.3 })
	sign := with(paper, func(m *made) { m.noise, m.alpha = "sign", 0 })

	for i, c := range []struct {
		id       string
		want     wire.FindingVerdict
		settings []made
	}{
		{"nonvacuous", yes, []made{paper}},
		{"nonvacuous", no, []made{paper, with(noisier, func(m *made) { m.bound = 1.5 })}},
		{"nonvacuous", no, []made{with(paper, func(m *made) { m.bound = 0.01 })}},
		{"nonvacuous", unsure, []made{with(paper, func(m *made) { m.bound = 0.99 })}},
		{"nonvacuous", unsure, []made{with(paper, func(m *made) { m.runs = 1 })}},
		{"nonvacuous", unsure, []made{sign}},
		{"tightest", yes, []made{paper}},
		{"tightest", no, []made{with(paper, func(m *made) { m.others = 0.1 })}},
		{"tightest", unsure, []made{with(paper, func(m *made) { m.others = 0.201 })}},
		{"discrepancy", yes, []made{paper}},
		{"discrepancy", no, []made{with(paper, func(m *made) { m.norm, m.median = 0.5, 0.5 })}},
		{"discrepancy", unsure, []made{with(paper, func(m *made) { m.norm = 0.5 })}},
		{"incoherence", yes, []made{paper}},
		{"incoherence", no, []made{with(paper, func(m *made) { m.incoherence = 0.5 })}},
		{"incoherence", unsure, []made{coin}},
		{"noise", yes, []made{noisier, paper}},
		{"noise", yes, []made{coin, noisyCoin}},
		{"noise", no, []made{coin, with(noisyCoin, func(m *made) { m.discrepancy = 0.5 })}},
		{"noise", no, []made{paper, with(noisier, func(m *made) { m.alpha, m.bound = 1.5, 0.3 }), noisier}},
		{"noise", unsure, []made{paper, noisyCoin}},
		{"random_labels", yes, []made{paper, relabelled}},
		// The error rose on the noisy labels, but on the true ones it fell.
		{"random_labels", no, []made{paper, with(relabelled, func(m *made) { m.test = 0.455 })}},
		{"random_labels", no, []made{paper, with(relabelled, func(m *made) { m.fitted = 1 })}},
		{"random_labels", unsure, []made{paper, with(relabelled, func(m *made) { m.train = 0.3 })}},
		{"sign_limit", yes, []made{coin, noisyCoin, sign}},
		{"sign_limit", no, []made{with(coin, func(m *made) { m.test = 0.2 }), noisyCoin, sign}},
		{"sign_limit", unsure, []made{coin, noisyCoin}},
		{"delta_decay", yes, []made{paper}},
		{"delta_decay", no, []made{with(paper, func(m *made) { m.lastDelta = 2 })}},
		{"delta_decay", unsure, []made{with(paper, func(m *made) { m.lastDelta = 1 })}},
	} {
		var experiments []wire.Experiment
		for _, m := range c.settings {
			experiments = append(experiments, m.experiment())
		}
		if got := judge(t, c.id, experiments...); got.Verdict != c.want {
			t.Errorf("case %d: %s is %s, want %s: %s", i, c.id, got.Verdict, c.want, got.Evidence)
		}
	}
}

func TestFindingSaysThatTheFormulaIsNoGuarantee(t *testing.T) {
	if got := judge(t, "nonvacuous", paper.experiment()); !strings.Contains(got.Evidence, "no guarantee") || len(got.Figures) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestDivergedRunsKeepAClaimFromBeingReproduced(t *testing.T) {
	diverged := wire.Experiment{Runs: 1, Diverged: []wire.DivergedRun{{}}}
	if got := judge(t, "nonvacuous", paper.experiment(), diverged); got.Verdict != wire.FindingUnresolved {
		t.Errorf("got %+v", got)
	}
}
