package block_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

var builtIn = flag.Bool("built-in", false, "search every built-in bound on the exact models")

func results(t *testing.T, claims []*theory.Claim, err error) []verify.Result {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	all, err := verify.Check(t.Context(), claims, verify.Options{Seed: 1, Trials: 20_000})
	if err != nil || len(all) == 0 {
		t.Fatal(len(all), err)
	}
	for _, r := range all {
		if !r.OK || len(r.Warnings) > 0 {
			t.Errorf("%s is %s, at %v: %s %q", r.ID, r.Verdict, r.Point, r.Detail, r.Warnings)
		}
		if err := verify.Replay(t.Context(), r); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
	return all
}

func parse(lines string) ([]*theory.Claim, error) {
	return theory.Parse("b.claim", []byte("\nbound mine\n"+strings.ReplaceAll(lines, "; ", "\n")))
}

func TestWrongTwinsAreRefuted(t *testing.T) {
	claims, err := theory.Load("testdata")
	for _, r := range results(t, claims, err) {
		if (r.Verdict == verify.Refuted) != (r.Model != nil) || r.Model != nil && strings.Contains(r.Model.Algorithm+r.Model.Data+r.Model.Loss, "{") {
			t.Errorf("%s is %s, with the model %+v", r.ID, r.Verdict, r.Model)
		}
		if r.ID == "column_of_our_own" && r.Detail != "no exact model has the column hessian_trace" {
			t.Errorf("%s: %s", r.ID, r.Detail)
		}
	}
}

func TestABoundIsNeverProved(t *testing.T) {
	claims, err := parse("noise rademacher; value 1000*C; assume n == 2, T == 1")
	if r := results(t, claims, err)[0]; r.Verdict != verify.Survived || r.Position != "b.claim:2" {
		t.Errorf("%s, at %s", r.Verdict, r.Position)
	}
}

// The first three blocks are true as a paper would mean them, and false as they are written.
func TestARefutationSaysHowTheBlockWasRead(t *testing.T) {
	for lines, want := range map[string]string{
		"noise gaussian; term grad_variance/alpha^2; value C*sqrt(total/(n*b))/2": "over the n training examples",
		"noise gaussian; term discrepancy/alpha^2; value sqrt(total/(n*b))/2":     "assume C == 1",
		"term discrepancy/alpha^2; value a*C*sqrt(total/(n*b))/2":                 "mean estimation",
		"value C/1000; " + witnessOn(2):                                           "noise gaussian",
		"value C/1000; " + witnessOn(1):                                           "",
	} {
		claims, err := parse(lines + "; expect refuted")
		got := results(t, claims, err)[0].Model.Readings
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func witnessOn(model int) string {
	return fmt.Sprintf("witness model = %d, n = 2, b = 1, T = 1, q = 1/2, w0 = 0, eta = 1, alpha = 1, growth = 1, Delta = 1, C = 1", model)
}

func TestBuiltInBoundsSurvive(t *testing.T) {
	if !*builtIn {
		t.Skip("it takes -built-in")
	}
	text, err := fs.ReadFile(theory.Files(), "bounds.claim")
	if err != nil {
		t.Fatal(err)
	}
	claims, err := theory.Parse("bounds.claim", text)
	results(t, claims, err)
}

func TestFaultsOfABlock(t *testing.T) {
	for lines, want := range map[string]string{
		"term discrepancy":                          "2:1: bound mine has no value",
		"term discrepancy; value totl":              "4:7: totl is not defined\n    value totl\n          ^\n    hint: did you mean total?",
		"term variance/alpha^2; value total":        "3:6: variance is that of the data",
		"value eta":                                 "3:7: eta changes from step to step",
		"term 1/T; value total":                     "3:8: T is known only after the last step",
		"term 1; term 2; value total":               "4:1: total already has a meaning",
		"term 1; value 2":                           "3:1: the sum of this term is never used",
		"value 1; value 2":                          "4:1: the bound already has a value",
		"const C = 2; value C":                      "3:7: in a bound, C is the range of the loss",
		"const K = n; value K":                      "3:11: a const is a number",
		"value n < 1":                               "3:7: a value must be a number",
		"value [n, b]":                              "3:7: value must give a number",
		"value 1; assume n":                         "4:8: a hypothesis must be a condition",
		"value 1; assume eta <= 1/T":                "4:17: T is known only after the last step",
		"value 1; when alpha > 1":                   "4:6: a when line may use only",
		"value root(n)":                             "3:7: root is not defined",
		"value 1; noise poisson":                    "4:7: poisson is no noise that training has",
		"value 1; show 1 < 2":                       "4:1: a bound has no show line",
		"valeu 1":                                   "did you mean value?",
		"value x; let x = 1":                        "3:7: x is used before it is defined",
		"let x = n; value sum(x for n in 1..2)":     "4:11: x uses n, which is also a binder's variable",
		"term 1; value mean(total + mean(total))":   "a mean over runs cannot hold another",
		"value 1; bound mine; value 2":              "4:7: duplicate id",
		"value 1; claim other; term 1; show 1 <= 1": "5:1: this term line is outside any bound",
	} {
		if _, err := parse(lines); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", lines, err, want)
		}
	}
}

func TestADefIsNotHiddenByANameOfTheModels(t *testing.T) {
	for _, name := range []string{"a", "p", "L", "c2", "T", "eta"} {
		_, err := theory.Parse("b.claim", fmt.Appendf(nil, "def %s = 2\nbound mine\nterm %[1]s\nvalue C*total", name))
		if err == nil || !strings.Contains(err.Error(), "3:6: "+name+" is a def, and also a name that every bound has") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// The run that the models are compared with.
const (
	n, steps                         = 4, 2
	q, w0, eta, alpha, growth, delta = 0.25, 0.75, 0.25, 0.5, 1.5, 2.0
	term                             = "step*grad_variance + incoherence + beta*discrepancy/16 + swap_discrepancy + sigma*delta_max + batch_incoherence"
)

// simulate is the plain twin of a model. It returns one run's gap and its sum of the term, and that of grad_norm2.
func simulate(r *rand.Rand, model, b int) (gap, total, norms float64) {
	coin := func() float64 { return math.Floor(r.Float64() + q) }
	sample, w := [n]float64{coin(), coin(), coin(), coin()}, w0
	ones := sample[0] + sample[1] + sample[2] + sample[3]
	for t := 1.0; t <= steps; t++ {
		g := func(z float64) float64 { return delta * (map[bool]float64{true: w0, false: w}[model == 1] - z) }
		square := func(x float64) float64 { return x * x }
		scale, probed, fresh := alpha*math.Pow(growth, t-1), r.Perm(n), g(coin())
		z, y, variance, batch := g(sample[probed[0]]), g(sample[probed[1]]), 0.0, 0.0
		for k, i := range r.Perm(n) {
			if variance += square(g(sample[i])-g(ones/n)) / n; k < b {
				batch += g(sample[i]) / float64(b)
			}
		}
		total += t*variance + square(z-(n*g(ones/n)-z)/(n-1)) + square(z-fresh)/(8*eta*scale*scale) + max(square(z-y), square(fresh-y)) +
			eta*scale*(max(z, y, fresh)-min(z, y, fresh)) + square(batch-g(ones/n))
		if norms += z * z; model == 2 {
			w -= eta * math.Copysign(1, 1/(1+math.Exp(-2*batch/scale))-r.Float64())
		} else {
			w -= eta * (batch + scale*r.NormFloat64())
		}
	}
	loss := func(z float64) float64 {
		scaled := (w - z) / (w0 + steps*eta)
		return []float64{math.Abs(z - (1+math.Copysign(1, w-w0))/2), scaled * scaled, math.Pow(max(0, min(w, 1))-z, 2)}[model-1]
	}
	return (q - ones/n) * (loss(1) - loss(0)), total, norms
}

func TestTheModelsAgreeWithASimulation(t *testing.T) {
	for model, b := range map[int]int{1: 2, 2: 3, 3: 4} {
		var gaps, totals, roots, norms montecarlo.Moments
		r := montecarlo.Stream(1, "models", uint64(model))
		for range 100_000 {
			gap, total, norm := simulate(r, model, b)
			gaps.Add(gap)
			totals.Add(total)
			norms.Add(norm)
			// A batch's own distance has the mean of batch_incoherence, and not its law, so a full batch is needed here.
			roots.Add(math.Sqrt(total))
		}
		cases := map[string]*montecarlo.Moments{"term " + term + "; value -total": &totals, "term grad_norm2; value -total": &norms}
		if model == 3 {
			delete(cases, "term grad_norm2; value -total")
			cases["term "+term+"; value -mean(sqrt(total))"] = &roots
		}
		for lines, want := range cases {
			claims, err := parse(fmt.Sprintf("%s; expect refuted; witness model = %d, n = %d, b = %d, T = %d, q = %v, w0 = %v, eta = %v, alpha = %v, growth = %v, Delta = %v, C = 1",
				lines, model, n, b, steps, q, w0, eta, alpha, growth, delta))
			result := results(t, claims, err)[0]
			gap, _ := strconv.ParseFloat(result.LHS.Lo, 64)
			value, _ := strconv.ParseFloat(result.RHS.Lo, 64)
			if !gaps.Student(1e-6).Contains(gap) || !want.Student(1e-6).Contains(-value) {
				t.Errorf("model %d, %s: the gap is %g and the mean %g, but the runs give %v and %v", model, lines, gap, -value, gaps.Student(1e-6), want.Student(1e-6))
			}
		}
	}
}
