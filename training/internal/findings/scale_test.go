package findings

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func TestEveryFindingSaysHowItsRunsCompareWithThePapers(t *testing.T) {
	for want, change := range map[string]func(*wire.Experiment){
		"at least the paper's size: 30 runs of 50 epochs at n = 55,000": func(*wire.Experiment) {},
		"scaled down: 4 runs of 50 epochs at n = 55,000, where the paper has 30 runs of 50 epochs at n = 55,000 (it also gives n = 10,000)": func(e *wire.Experiment) {
			e.Runs = 4
		},
		"scaled down: 30 runs of 50 epochs at n = 200,": func(e *wire.Experiment) { e.N = 200 },
		"scaled down: 30 runs of 9 epochs":              func(e *wire.Experiment) { e.Series[len(e.Series)-1].Epoch = 9 },
		"where the paper has 30 runs of 1000 epochs":    func(e *wire.Experiment) { e.Sweep.LabelNoise = 0.3 },
		"perhaps scaled down":                           func(e *wire.Experiment) { e.Sweep.Noise = "rademacher" },
		"the model is mlp, not its mnist-cnn":           func(e *wire.Experiment) { e.Sweep.Model = "mlp" },
	} {
		e := paper.experiment()
		e.Runs, e.N, e.Sweep.Model, e.Series[len(e.Series)-1].Epoch = 30, 55_000, "mnist-cnn", 50
		change(&e)
		for _, f := range Judge([]wire.Experiment{e}, 10) {
			if !strings.Contains(f.Scale, want) {
				t.Errorf("%s: got %q, want %q", f.ID, f.Scale, want)
			}
		}
	}
}
