package findings

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// size is how much training an experiment has. A zero n and epochs are not given.
type size struct {
	runs, n int
	epochs  float64
	model   string
}

func (s size) String() string {
	p := message.NewPrinter(language.English)
	text := p.Sprintf("%d runs", s.runs)
	if s.runs == 1 {
		text = "1 run"
	}
	if s.n == 0 {
		return text + ", and our copy gives neither their length nor n"
	}
	epochs := fmt.Sprintf("%.4g epochs", s.epochs)
	if s.epochs == 1 {
		epochs = "1 epoch"
	}
	return text + p.Sprintf(" of %s at n = %d", epochs, s.n)
}

// sizeInPaper is that of the paper's experiment which the settings are nearest to.
func sizeInPaper(settings []setting) (paper size, remark string) {
	cifar := settings[0].Sweep.Data == spec.CIFAR10 || settings[0].Sweep.Data == spec.CIFAR100
	gaussian := slices.ContainsFunc(settings, func(s setting) bool { return s.noise() == spec.Gaussian })
	switch {
	case cifar && gaussian:
		return size{20, 50_000, 1000, spec.NetB}, ""
	case cifar:
		return size{runs: 5, model: spec.ResNet18}, ""
	case slices.ContainsFunc(settings, func(s setting) bool { return s.Sweep.LabelNoise > 0 }):
		return size{30, 10_000, 1000, spec.NetA}, ""
	case !gaussian:
		return size{runs: 30, model: spec.NetA}, ""
	case settings[0].Sweep.Data == spec.MNIST:
		remark = " (it also gives n = 10,000)"
	}
	return size{30, 55_000, 50, spec.NetA}, remark
}

// scale sets the least of the settings against the paper's experiment, since smaller runs do not settle its claims.
func scale(settings []setting) string {
	if len(settings) == 0 {
		return ""
	}
	ours := size{math.MaxInt, math.MaxInt, math.Inf(1), settings[0].Sweep.Model}
	for _, s := range settings {
		ours.runs, ours.n, ours.epochs = min(ours.runs, s.Runs), min(ours.n, s.N), min(ours.epochs, s.last().Epoch)
	}
	paper, remark := sizeInPaper(settings)
	sizes := fmt.Sprintf("%v, where the paper has %v%s", ours, paper, remark)
	if ours.model != paper.model {
		sizes += fmt.Sprintf("; the model is %s, not its %s", ours.model, paper.model)
	}
	switch {
	case ours.runs < paper.runs || ours.n < paper.n || ours.epochs < paper.epochs:
		return "scaled down: " + sizes
	case ours.model != paper.model:
		return "of another model: " + sizes
	case paper.n == 0:
		return "perhaps scaled down: " + sizes
	}
	return fmt.Sprint("at least the paper's size: ", ours)
}
