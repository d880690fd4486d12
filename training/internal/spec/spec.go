// Package spec reads and checks an experiment file, and expands its sweeps.
package spec

import (
	"math"
	"strconv"
	"strings"
)

// The data sets.
const (
	FashionPair  = "fashion-pair"
	MNIST        = "mnist"
	FashionMNIST = "fashion-mnist"
	CIFAR10      = "cifar10"
	CIFAR100     = "cifar100"
	CSV          = "csv"
	Coin         = "coin"
)

// The models.
const (
	Logistic = "logistic"
	MLP      = "mlp"
	NetA     = "mnist-cnn"
	NetB     = "cifar-cnn"
	ResNet18 = "resnet18"
	Mean     = "mean"
)

// Experiment is a checked experiment file with its defaults filled in.
// Where n, batch, eta or clip is swept, the plural field has the list and the other its greatest; see At.
// Its JSON form, which run folders keep, has the file's keys.
type Experiment struct {
	Name      string    `json:"name"`
	Data      Data      `json:"data"`
	Model     Model     `json:"model"`
	Optimizer Optimizer `json:"optimizer"`
	Run       Run       `json:"run"`

	places places
}

// Data is the [data] table.
type Data struct {
	Name       string    `json:"name"`
	N          int       `json:"n"` // 0 until Fit gives it the data set's default
	Ns         []int     `json:"-"`
	Test       int       `json:"test,omitempty"` // 0 is every test example
	LabelNoise []float64 `json:"label_noise"`
	Balanced   bool      `json:"balanced,omitempty"`
	Augment    bool      `json:"augment"`
	Path       string    `json:"path,omitempty"`
	Label      string    `json:"label,omitempty"`
	Ignore     []string  `json:"ignore,omitempty"`
	Keep       []string  `json:"keep,omitempty"`
	Bias       float64   `json:"bias,omitempty"`
}

// Model is the [model] table.
type Model struct {
	Name   string `json:"name"`
	Hidden []int  `json:"hidden,omitempty"`
}

// Optimizer is the [optimizer] table. At most one of Alpha, Beta and Sigma is set.
type Optimizer struct {
	Noise  []Noise   `json:"noise"`
	Family Family    `json:"family,omitzero"`
	Batch  int       `json:"batch"`
	Eta    float64   `json:"eta"`
	Decay  Decay     `json:"decay,omitzero"`
	Alpha  []float64 `json:"alpha,omitempty"`
	Beta   []float64 `json:"beta,omitempty"`
	Sigma  []float64 `json:"sigma,omitempty"`
	Clip   float64   `json:"clip,omitempty"`

	Batches []int     `json:"-"`
	Etas    []float64 `json:"-"`
	Clips   []float64 `json:"-"`
}

// Family is the base measure of the noise "finite".
type Family struct {
	Atoms   []float64 `json:"atoms"`
	Weights []float64 `json:"weights"`
}

// Decay multiplies the step size by Rate after each Every epochs, or divides it by step^Power.
type Decay struct {
	Rate  float64 `json:"rate,omitempty"`
	Every int     `json:"every,omitempty"`
	Power float64 `json:"power,omitempty"`
}

// Run is the [run] table. Exactly one of Epochs and Steps is set.
type Run struct {
	Epochs        int `json:"epochs,omitempty"`
	Steps         int `json:"steps,omitempty"`
	Runs          int `json:"runs"`
	EvaluateEvery int `json:"evaluate_every,omitempty"` // in epochs
	FixedPairs    int `json:"fixed_pairs,omitempty"`
}

// maxEvaluations limits how often a run is evaluated when the file does not say.
const maxEvaluations = 50

// StepsPerEpoch is the number of batches that add up to at least n examples.
func (e *Experiment) StepsPerEpoch() int {
	return (e.Data.N + e.Optimizer.Batch - 1) / e.Optimizer.Batch
}

// Steps is the length of a run.
func (e *Experiment) Steps() int {
	if e.Run.Steps > 0 {
		return e.Run.Steps
	}
	return e.Run.Epochs * e.StepsPerEpoch()
}

// Evaluates reports whether the errors are measured after this step, counted from 1.
func (e *Experiment) Evaluates(step int) bool {
	return step%e.evaluationPeriod() == 0 || step == e.Steps()
}

// Evaluations counts the steps of a run at which Evaluates holds.
func (e *Experiment) Evaluations() int {
	return (e.Steps() + e.evaluationPeriod() - 1) / e.evaluationPeriod()
}

func (e *Experiment) evaluationPeriod() int {
	epoch := e.StepsPerEpoch()
	if e.Run.EvaluateEvery > 0 {
		return e.Run.EvaluateEvery * epoch
	}
	return (e.Steps() + maxEvaluations*epoch - 1) / (maxEvaluations * epoch) * epoch
}

// Eta is the size of a step, counted from 1.
func (e *Experiment) Eta(step int) float64 {
	switch d := e.Optimizer.Decay; {
	case d.Power > 0:
		return e.Optimizer.Eta / math.Pow(float64(step), d.Power)
	case d.Every > 0:
		return e.Optimizer.Eta * math.Pow(d.Rate, float64((step-1)/e.StepsPerEpoch()/d.Every))
	}
	return e.Optimizer.Eta
}

// Noise names an exponential family or a noise-free baseline.
type Noise string

// The noises, beside "binomial(n)".
const (
	Gaussian   Noise = "gaussian"
	Rademacher Noise = "rademacher"
	Bernoulli  Noise = "bernoulli"
	Finite     Noise = "finite"
	SGD        Noise = "sgd"
	Sign       Noise = "sign"
)

// Baseline reports whether the optimizer adds no noise.
func (n Noise) Baseline() bool { return n == SGD || n == Sign }

// Trials returns the n of "binomial(n)".
func (n Noise) Trials() (int, bool) {
	inside, opens := strings.CutPrefix(string(n), "binomial(")
	inside, closes := strings.CutSuffix(inside, ")")
	trials, err := strconv.Atoi(strings.TrimSpace(inside))
	return trials, opens && closes && err == nil
}
