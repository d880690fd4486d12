package block

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// model is one of the exact models of models.claim, whose number there is its index plus 1.
// In the descriptions, {x} stands for the value of the variable x.
type model struct {
	name, noise string
	// lacks lists the names that have no value in it.
	lacks          []string
	update, scored string
}

var meanNames = []string{"a", "s2", dataVariance}

var models = []model{
	{
		name: "Model L", noise: "gaussian", lacks: meanNames,
		update: "SGLD on a linear objective, with the gradient {Delta}*({w0} - z)",
		scored: "{C} for a wrong guess of z, and else 0; the guess is 1 if w > {w0}",
	},
	{
		name: "Model M", noise: "rademacher", lacks: meanNames,
		update: "noisy sign-SGD, with the gradient {Delta}*(w - z)",
		scored: "(w - z)^2, scaled so that its greatest value where w can end is {C}",
	},
	{
		name: "Model G", noise: "gaussian", lacks: []string{Lipschitz},
		update: "full-batch SGLD, with the gradient 2*(w - z)",
		scored: "{C}*(w - z)^2, with w clipped to [0, 1]",
	},
}

// columnValues has each column's exact value at step t, in a sample with k ones, at the weight w.
// The coins z and y are from the sample, and z' is fresh.
var columnValues = map[string]string{
	"step":              "t",
	"alpha":             "scale(t)",
	"eta":               "eta",
	"sigma":             "eta*scale(t)",
	"beta":              "2/(eta*scale(t)^2)",
	"discrepancy":       "Delta^2*(z - z')^2",
	"swap_discrepancy":  "Delta^2*max((z - y)^2, (z' - y)^2)",
	"grad_norm2":        "Delta^2*(w - z)^2",
	"incoherence":       "Delta^2*(z - (k - z)/(n - 1))^2",
	"delta_max":         "Delta*(max(z, y, z') - min(z, y, z'))",
	"membership_error":  "1/2",
	"grad_variance":     "Delta^2*(k*(n - k)/n^2)",
	"batch_incoherence": "Delta^2*(k*(n - k)*(n - b)/(n^2*b*(n - 1)))",
}

// constantValues has the lines that define the names which are no variables of the claim.
var constantValues = [][2]string{
	{"c2", "1"},
	{"p", "1"},
	{Lipschitz, "exact_lipschitz(model, T, w0, eta, Delta)"},
	{dataVariance, "q*(1 - q)"},
	{"a", "exact_weight(n, T, eta)"},
	{"s2", "exact_noise(T, eta, scale)"},
}

// usable returns the numbers of the models that have a form's noise and names. If there are none, it says why.
func (b *Bound) usable(f *Form) (numbers []int, obstacle string) {
	for _, each := range f.Formulas() {
		for _, name := range each.Inputs {
			scope, known := scopes[name]
			if f.Averages(name) || columnValues[name] != "" || known && scope != EachStep && name != TrainError && name != TestError {
				continue
			}
			obstacle = "no exact model has the column " + name
			if near := syntax.Nearest(name, Columns()); near != "" && !known {
				obstacle += "; did you mean " + near + "?"
			}
			return nil, obstacle
		}
	}
	for i, m := range models {
		if !f.Reads(m.lacks...) && (len(b.Noises) == 0 || slices.Contains(b.Noises, m.noise)) {
			numbers = append(numbers, i+1)
		}
	}
	if numbers == nil {
		obstacle = "no exact model has both the bound's noise and the names that it uses"
	}
	return numbers, obstacle
}

const (
	// searchedNote marks a claim that was written out from a bound.
	searchedNote = "This is a bound block, written out on exact models. It can be refuted there, and never proved."
	obstacleNote = "It cannot be searched: "
)

var braces = strings.NewReplacer("{", "", "}", "")

func (m model) note(number int) string {
	return braces.Replace(fmt.Sprintf("With model = %d it is %s: %s. The loss is %s.", number, m.name, m.update, m.scored))
}

// IsBound reports whether a claim with these notes was written out from a bound.
func IsBound(notes []string) bool { return slices.Contains(notes, searchedNote) }

// Obstacle says why no point meets the hypotheses of such a claim.
func Obstacle(notes []string) string {
	for _, note := range notes {
		if obstacle, found := strings.CutPrefix(note, obstacleNote); found {
			return obstacle
		}
	}
	return "no exact model was found that meets the hypotheses"
}

// modelAt is the number of the point's model, or 0.
func modelAt(point wire.Point) int {
	return 1 + slices.Index([]string{"1", "2", "3"}, point.Texts()["model"])
}

// Describe puts a point of such a claim into words. It is nil if the point names no model.
func Describe(point wire.Point) *wire.ExactModel {
	values, at := point.Texts(), modelAt(point)-1
	if at < 0 {
		return nil
	}
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "{"+name+"}", value)
	}
	fill, m := strings.NewReplacer(pairs...), models[at]
	steps := "one step"
	if values["T"] != "1" {
		steps = "{T} steps"
	}
	schedule := fmt.Sprintf("; %s from w = {w0}, with b = {b}, eta = {eta} and alpha = {alpha}", steps)
	if values["T"] != "1" && values["growth"] != "1" {
		schedule += ", which each step multiplies by {growth}"
	}
	return &wire.ExactModel{
		Algorithm: fill.Replace(m.update + schedule + " (" + m.name + ")"),
		Data:      fill.Replace("n = {n} independent coins z, each 1 with chance {q} and else 0"),
		Loss:      fill.Replace(m.scored),
	}
}
