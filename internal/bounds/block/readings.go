package block

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// A block can say something else than its paper does, and then a refutation is no fault of the paper.
// The readings are the likely ways. Each is a note of the written-out claim, so that a report has it too.
const (
	readingNote = "How it was read: "

	anyLossReading = "without C, it is taken to cover a loss of any range. For a loss in [0, 1], add: assume C == 1. " +
		"If the paper scores the objective itself, these models are outside its hypotheses."
	anyNoiseReading = "without a noise line, it is taken to cover noisy sign-SGD too. For SGLD alone, add: noise gaussian."

	signModel = 2
)

var nameReadings = []struct {
	names []string
	text  string
}{
	{
		[]string{"grad_variance", "batch_incoherence"},
		"the gradients' variance is over the n training examples. That over the population is n/(n - 1) times as large on average.",
	},
	{[]string{Lipschitz}, "L bounds the objective's gradient, and is no Lipschitz constant of the loss that is scored."},
	{[]string{"p"}, "p is the number of weights, which is 1."},
	{[]string{"c2"}, "c2 is the noise's greatest variance, which is 1."},
	{meanNames, "a, s2 and variance are those of mean estimation. A constant of such a name needs a const or a let."},
}

// readings lists those that apply to a form, which is searched on the models with these numbers.
func (b *Bound) readings(f *Form, numbers []int) (readings []string) {
	if len(numbers) == 0 {
		return nil
	}
	if !f.Reads(LossRange) {
		readings = append(readings, anyLossReading)
	}
	if len(b.Noises) == 0 && slices.Contains(numbers, signModel) {
		readings = append(readings, anyNoiseReading)
	}
	for _, each := range nameReadings {
		if f.Reads(each.names...) {
			readings = append(readings, each.text)
		}
	}
	return readings
}

// Readings returns those among a claim's notes that bear on a counterexample at the point.
func Readings(notes []string, point wire.Point) (readings []string) {
	for _, note := range notes {
		if reading, found := strings.CutPrefix(note, readingNote); found && (reading != anyNoiseReading || modelAt(point) == signModel) {
			readings = append(readings, reading)
		}
	}
	return readings
}
