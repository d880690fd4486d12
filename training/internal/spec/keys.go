package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
)

// The limits of an experiment.
const (
	maxExamples = 10_000_000
	maxSteps    = 1_000_000_000
	maxRuns     = 1_000_000
	maxList     = 256
	maxSettings = 1000
	maxWidth    = 16384
	maxLayers   = 16
	// Parameters are float32, whose range must hold a step size or scale times a gradient.
	smallest, largest = 1e-20, 1e20
)

var (
	dataSets = []string{FashionPair, MNIST, FashionMNIST, CIFAR10, CIFAR100, CSV, Coin}
	models   = []string{Logistic, MLP, NetA, NetB, ResNet18, Mean}
	tables   = []string{"data", "model", "optimizer", "optimizer.decay", "optimizer.family", "run"}

	scaleKeys  = []string{"optimizer.alpha", "optimizer.beta", "optimizer.sigma"}
	lengthKeys = []string{"run.epochs", "run.steps"}
	// exclusive lists the groups of keys of which a file may give only one.
	exclusive = [][]string{
		scaleKeys, lengthKeys,
		{"optimizer.decay.power", "optimizer.decay.rate"},
		{"optimizer.decay.power", "optimizer.decay.every"},
	}
)

// keys holds every key of an experiment file, with the function that checks and stores its value.
var keys = map[string]func(*Experiment, any) error{
	"data.name":        into(oneOf(dataSets), func(e *Experiment) *string { return &e.Data.Name }),
	"data.n":           intoSweep(whole(2, maxExamples), func(e *Experiment) (*int, *[]int) { return &e.Data.N, &e.Data.Ns }),
	"data.test":        into(whole(1, maxExamples), func(e *Experiment) *int { return &e.Data.Test }),
	"data.label_noise": into(sweep(between(0, 1)), func(e *Experiment) *[]float64 { return &e.Data.LabelNoise }),
	"data.balanced":    into(boolean, func(e *Experiment) *bool { return &e.Data.Balanced }),
	"data.augment":     into(boolean, func(e *Experiment) *bool { return &e.Data.Augment }),
	"data.path":        into(text, func(e *Experiment) *string { return &e.Data.Path }),
	"data.label":       into(text, func(e *Experiment) *string { return &e.Data.Label }),
	"data.ignore":      into(list(text), func(e *Experiment) *[]string { return &e.Data.Ignore }),
	"data.keep":        into(list(text), func(e *Experiment) *[]string { return &e.Data.Keep }),
	"data.bias":        into(between(1e-6, 1-1e-6), func(e *Experiment) *float64 { return &e.Data.Bias }),

	"model.name":   into(oneOf(models), func(e *Experiment) *string { return &e.Model.Name }),
	"model.hidden": into(list(whole(1, maxWidth)), func(e *Experiment) *[]int { return &e.Model.Hidden }),

	"optimizer.noise":          into(sweep(noise), func(e *Experiment) *[]Noise { return &e.Optimizer.Noise }),
	"optimizer.family.atoms":   into(list(between(-1e6, 1e6)), func(e *Experiment) *[]float64 { return &e.Optimizer.Family.Atoms }),
	"optimizer.family.weights": into(list(positive), func(e *Experiment) *[]float64 { return &e.Optimizer.Family.Weights }),
	"optimizer.batch":          intoSweep(whole(1, maxExamples), func(e *Experiment) (*int, *[]int) { return &e.Optimizer.Batch, &e.Optimizer.Batches }),
	"optimizer.eta":            intoSweep(positive, func(e *Experiment) (*float64, *[]float64) { return &e.Optimizer.Eta, &e.Optimizer.Etas }),
	"optimizer.decay.rate":     into(between(smallest, 1), func(e *Experiment) *float64 { return &e.Optimizer.Decay.Rate }),
	"optimizer.decay.every":    into(whole(1, maxSteps), func(e *Experiment) *int { return &e.Optimizer.Decay.Every }),
	"optimizer.decay.power":    into(between(0, 2), func(e *Experiment) *float64 { return &e.Optimizer.Decay.Power }),
	"optimizer.alpha":          into(sweep(positive), func(e *Experiment) *[]float64 { return &e.Optimizer.Alpha }),
	"optimizer.beta":           into(sweep(positive), func(e *Experiment) *[]float64 { return &e.Optimizer.Beta }),
	"optimizer.sigma":          into(sweep(positive), func(e *Experiment) *[]float64 { return &e.Optimizer.Sigma }),
	"optimizer.clip":           intoSweep(positive, func(e *Experiment) (*float64, *[]float64) { return &e.Optimizer.Clip, &e.Optimizer.Clips }),

	"run.epochs":         into(whole(1, maxSteps), func(e *Experiment) *int { return &e.Run.Epochs }),
	"run.steps":          into(whole(1, maxSteps), func(e *Experiment) *int { return &e.Run.Steps }),
	"run.runs":           into(whole(1, maxRuns), func(e *Experiment) *int { return &e.Run.Runs }),
	"run.evaluate_every": into(whole(1, maxSteps), func(e *Experiment) *int { return &e.Run.EvaluateEvery }),
	"run.fixed_pairs":    into(whole(0, maxExamples), func(e *Experiment) *int { return &e.Run.FixedPairs }),
}

// A reader checks a decoded TOML value. Its error continues a sentence that starts with the key.
type reader[T any] func(any) (T, error)

func into[T any](read reader[T], field func(*Experiment) *T) func(*Experiment, any) error {
	return func(e *Experiment, value any) (err error) {
		*field(e), err = read(value)
		return err
	}
}

func mustBe(want string, got any) error {
	switch got := got.(type) {
	case []any:
		return fmt.Errorf("must be %s, not a list", want)
	case map[string]any:
		return fmt.Errorf("must be %s, not a table", want)
	case string:
		return fmt.Errorf("must be %s, not %.60q", want, got)
	}
	return fmt.Errorf("must be %s, not %s", want, terminal.Inert(fmt.Sprint(got)))
}

func number(value any) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	x, ok := value.(float64)
	return x, ok
}

func between(lo, hi float64) reader[float64] {
	return func(value any) (float64, error) {
		if x, ok := number(value); ok && lo <= x && x <= hi {
			return x, nil
		}
		return 0, mustBe(fmt.Sprintf("a number from %g to %g", lo, hi), value)
	}
}

func positive(value any) (float64, error) {
	if x, ok := number(value); !ok || x <= 0 {
		return 0, mustBe("a positive number", value)
	}
	return between(smallest, largest)(value)
}

func whole(lo, hi int) reader[int] {
	return func(value any) (int, error) {
		if x, err := between(float64(lo), float64(hi))(value); err == nil && x == float64(int(x)) {
			return int(x), nil
		}
		return 0, mustBe(fmt.Sprintf("a whole number from %d to %d", lo, hi), value)
	}
}

func boolean(value any) (bool, error) {
	if b, ok := value.(bool); ok {
		return b, nil
	}
	return false, mustBe("true or false", value)
}

func text(value any) (string, error) {
	if s, ok := value.(string); ok && s != "" {
		return s, nil
	}
	return "", mustBe("a name in quotes", value)
}

func oneOf(choices []string) reader[string] {
	return func(value any) (string, error) {
		name, err := text(value)
		if folded := strings.ToLower(strings.TrimSpace(name)); err != nil || slices.Contains(choices, folded) {
			return folded, err
		}
		return "", fmt.Errorf("%.60q is unknown; did you mean %q? The choices are %s", name, Nearest(name, choices), strings.Join(choices, ", "))
	}
}

func noise(value any) (Noise, error) {
	name, _ := value.(string)
	name = strings.ToLower(strings.TrimSpace(name))
	if trials, ok := Noise(name).Trials(); ok && 1 <= trials && trials < maxList {
		return Noise(fmt.Sprintf("binomial(%d)", trials)), nil
	}
	family, _, _ := strings.Cut(name, "(")
	if kind, found := bounds.FamilyNamed(family); found && !kind.Smooth {
		return "", fmt.Errorf("%s is not a smooth family: its variance has no upper limit, so no bound covers it", family)
	} else if family == "binomial" {
		return "", mustBe(fmt.Sprintf("binomial(n) with a whole n from 1 to %d", maxList-1), value)
	}
	name, err := oneOf([]string{string(Gaussian), string(Rademacher), string(Bernoulli), "binomial(n)", string(Finite), string(SGD), string(Sign)})(value)
	return Noise(name), err
}

// list reads a list, or a single value as a list of one.
func list[T any](read reader[T]) reader[[]T] {
	return func(value any) ([]T, error) {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		if len(items) == 0 {
			return nil, errors.New("is an empty list")
		}
		if len(items) > maxList {
			return nil, fmt.Errorf("has %d values; the limit is %d", len(items), maxList)
		}
		all := make([]T, len(items))
		for i, item := range items {
			var err error
			if all[i], err = read(item); err != nil {
				return nil, err
			}
		}
		return all, nil
	}
}

func sweep[T comparable](read reader[T]) reader[[]T] {
	return func(value any) ([]T, error) {
		all, err := list(read)(value)
		if err != nil {
			return nil, err
		}
		return all, distinct(all)
	}
}

func distinct[T comparable](all []T) error {
	for i, item := range all {
		if slices.Contains(all[:i], item) {
			return fmt.Errorf("lists %v twice", item)
		}
	}
	return nil
}
