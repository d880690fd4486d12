// Package sample holds the results that the renderers' tests share.
package sample

import (
	"fmt"
	"reflect"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Check has a result of each verdict. Only the refuted one was not expected.
func Check() wire.Check {
	exactly := func(text string) *wire.Enclosure { return &wire.Enclosure{Lo: text, Hi: text} }
	x := func(text string) wire.Point { return wire.Point{{Name: "x", Value: wire.Value{Text: text}}} }
	paper := func() *wire.Paper {
		return &wire.Paper{Title: "On squares", Authors: "Anonymous", Version: "v2", Notes: []string{"a scan"}}
	}
	return wire.Check{Format: wire.Format, Kind: wire.CheckKind, Version: "1.2.3", Seed: 7, Results: []wire.Result{
		{
			ID: "below", Title: "a square is below its root", Position: "my lemmas.claim:3", Expect: "holds", OK: true,
			Paper: paper(), Marks: wire.Marks{Main: true, Label: "Theorem 1", Needs: []string{"wrong"}},
			Source:  "claim below\n  for x in [0, 1]\n  const C = 2\n  show x^2 <= C*x\n",
			Verdict: wire.Proved, Method: "algebra", Outline: []string{"Factor the difference."},
			Point: x("1"), Link: "x^2 <= C*x", LHS: exactly("1"), RHS: exactly("2"),
			Constant: &wire.Constant{Name: "C", Stated: "2", Direction: wire.Smaller, Witnessed: new("1"), Proved: new("1.01")},
		},
		{
			ID: "wrong", Title: "it is so everywhere", Citation: "a draft", Notes: []string{"not beyond 1"}, Position: "my lemmas.claim:9", Expect: "holds",
			Paper: paper(), Marks: wire.Marks{Why: "it grows", Effect: "none", Repairs: []string{"below", "gone"}},
			Source:  "claim wrong\n  for x in reals\n  assume x >= 1/2\n  show x^2 <= x\n",
			Verdict: wire.Refuted, Evidence: wire.Rigorous, Method: "certified counterexample", Warnings: []string{"a warning"},
			Point: x("2"), Link: "x^2 <= x", LHS: exactly("4"), RHS: exactly("2"),
			Ablations: []wire.Ablation{{Hypothesis: "x >= 1/2", Verdict: wire.Refuted, Point: x("-1")}},
		},
		{
			ID: "norms", Position: "other.claim:1", Expect: "holds", OK: true,
			Source:  "claim norms\n  for x in vector(2)\n  show norm(x) <= norm1(x)\n",
			Verdict: wire.Survived, Trials: 2000, Admissible: 1500, Margins: []int{0, 900, 500, 100}, Detail: "no rule applies",
			Point: wire.Point{{Name: "x", Value: wire.Value{Items: []wire.Value{{Text: "1/3000000000000000000000"}, {Text: "0"}}}}}, Link: "norm(x) <= norm1(x)",
		},
		{
			ID: "empty", Position: "other.claim:5", Expect: "vacuous", OK: true,
			Source:  "claim empty\n  for x in reals\n  assume x^2 < 0\n  show x > 0\n  expect vacuous\n",
			Verdict: wire.Inconclusive, Reason: wire.Vacuous, Detail: "no point meets the hypotheses",
		},
	}}
}

// Train sweeps over two values of alpha and two of the label noise.
func Train() wire.Train {
	train := wire.Train{
		Format: wire.Format, Kind: wire.TrainKind, Version: "1.2.3", Seed: 7,
		Findings: []wire.Finding{{ID: "efld.exp.noise", Claim: "Noise helps.", Verdict: wire.Reproduced, Evidence: "it did"}},
	}
	for _, alpha := range []float64{0.5, 2} {
		for _, labelNoise := range []float64{0, 0.2} {
			train.Experiments = append(train.Experiments, experiment(alpha, labelNoise))
		}
	}
	return train
}

func experiment(alpha, labelNoise float64) wire.Experiment {
	band := func(mean float64) *wire.Band { return &wire.Band{Mean: mean, Lo: 0.9 * mean, Hi: 1.1 * mean} }
	e := wire.Experiment{
		Name: fmt.Sprintf("toy alpha=%g label_noise=%g", alpha, labelNoise), N: 100, Runs: 4, Steps: 30, Notes: []string{"a note"},
		Setting: wire.BoundSetting{Batch: 10, Noise: "gaussian", LossRange: 1},
		Sweep:   &wire.SweepPoint{Group: "toy", Data: "csv", Model: "mlp", Noise: "gaussian", Scale: wire.ScaleAlpha, Alpha: alpha, LabelNoise: labelNoise},
		Gap:     &wire.Estimate{Mean: 0.05, Lo: 0.04, Hi: 0.06, Level: 0.95},
		Bounds: []wire.Bound{
			{
				ID: "efld.theorem2", Source: "Theorem 2", Value: new(0.15 / alpha), Hypotheses: wire.Violated, Status: wire.Upheld,
				Checks: []wire.Hypothesis{{Statement: "alpha >= 3", Status: wire.Violated, Detail: "it is less"}},
			},
			{ID: "efld.unconditional", Source: "a repair", Value: new(0.3 / alpha), Hypotheses: wire.Met, Status: wire.Upheld},
			{ID: "bound.negrea", Needs: "incoherence", Hypotheses: wire.Met},
		},
	}
	for step := 10; step <= e.Steps; step += 10 {
		epoch := float64(step) / 10
		e.Series = append(e.Series, wire.EpochPoint{
			Step: step, Epoch: epoch, TrainError: band(0.3 / epoch), TestError: band(0.3/epoch + 0.05), Gap: band(0.05),
			Gradients: wire.Gradients{Discrepancy: &wire.Statistic{Band: *band(2 + labelNoise)}},
		})
		for i, b := range e.Bounds[:2] {
			value := band(*b.Value * epoch / 3)
			e.Bounds[i].Series = append(e.Bounds[i].Series, wire.BoundPoint{Step: step, Epoch: epoch, Value: value.Mean, Lo: value.Lo, Hi: value.Hi})
		}
	}
	return e
}

// Edit changes every value of one basic type in a result, as a careless or hostile editor might.
// A type that is declared from T, such as a verdict, is changed only if named is set.
func Edit[T string | int | float64, R wire.Check | wire.Train](result R, named bool, edit func(T) T) R {
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch basic := reflect.TypeFor[T](); v.Kind() {
		case basic.Kind():
			if named || v.Type() == basic {
				v.Set(reflect.ValueOf(edit(v.Convert(basic).Interface().(T))).Convert(v.Type()))
			}
		case reflect.Pointer:
			walk(v.Elem())
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		}
	}
	walk(reflect.ValueOf(&result))
	return result
}

// Tainted puts text after every string of Check and Train but their kinds.
func Tainted(text string, named bool) (wire.Check, wire.Train) {
	taint := func(s string) string {
		if s == wire.CheckKind || s == wire.TrainKind {
			return s
		}
		return s + text
	}
	return Edit(Check(), named, taint), Edit(Train(), named, taint)
}
