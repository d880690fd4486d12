package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/trace"
)

func boundCommand() *cobra.Command {
	var setting trace.Setting
	var format string
	cmd := &cobra.Command{
		Use:   "bound TRACE.csv... --n N --batch B",
		Short: "Compute generalization bounds from any framework's training log",
		Long: `Compute generalization bounds, their hypotheses and the gap from a training log.

A trace is a CSV file with a row for every step, and the columns
  step          from 0 or 1
  alpha         the noise scale, sigma/eta; or give eta with sigma or beta
  discrepancy   |g(z) - g(z')|^2, for a random training point z and held-out z'
It may also have run, grad_norm2, incoherence, delta_max, swap_discrepancy,
train_error and test_error.
Several files hold further runs; - is standard input.`,
		Example: "  lemmacheck bound trace.csv --n 1000 --batch 50 --lipschitz 1",
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("bound needs a trace, as in: lemmacheck bound trace.csv --n 1000 --batch 50")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("unknown --format %q: use text or json", format)
			}
			// The library reads 0 as unknown, which is not what a typed 0 means.
			for name, value := range map[string]float64{"loss-range": setting.LossRange, "delta": setting.Delta, "lipschitz": setting.Lipschitz, "smoothness": setting.Smoothness} {
				if cmd.Flags().Changed(name) && value == 0 {
					return fmt.Errorf("--%s must be positive", name)
				}
			}
			experiment, err := summariseTraces(cmd, setting, paths)
			if err != nil {
				return err
			}
			return printTrain(cmd.OutOrStdout(), wire.Train{
				Format: wire.Format, Kind: wire.TrainKind, Version: version.Number, Experiments: []wire.Experiment{experiment},
			}, format)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&setting.N, "n", 0, "the number of training examples")
	flags.IntVar(&setting.Batch, "batch", 0, "the batch size")
	flags.StringVar(&setting.Noise, "noise", "gaussian", "the noise `family`: gaussian, rademacher, bernoulli or binomial(k); sgd or sign for none")
	flags.Float64Var(&setting.Smoothness, "smoothness", 0, "c2, the greatest variance of any other noise family")
	flags.Float64Var(&setting.LossRange, "loss-range", 1, "the evaluated loss lies in [0, `C`]")
	flags.Float64Var(&setting.Delta, "delta", 0, "a bound, known in advance, on the distance between two examples' gradients")
	flags.Float64Var(&setting.Lipschitz, "lipschitz", 0, "a bound, known in advance, on an example's gradient norm, such as the clipping norm")
	flags.IntVar(&setting.Parameters, "parameters", 0, "the number of weights, for bound.pensia")
	flags.IntVar(&setting.SharedTest, "shared-test", 0, "the size of the test set, if all runs share one")
	flags.Float64Var(&setting.MeanVariance, "mean-variance", 0, "the data's variance, if the model estimates a mean by descent on (w - z)^2")
	flags.BoolVar(&setting.BatchNorm, "batch-norm", false, "the model couples the examples of a batch")
	flags.BoolVar(&setting.DependentSample, "dependent-sample", false, "the training examples are not independent draws")
	flags.BoolVar(&setting.Interpolate, "interpolate", false, "accept a trace that skips steps, and mark the bounds as estimates")
	flags.StringVar(&format, "format", "text", "text or json")
	cobra.CheckErr(cmd.MarkFlagRequired("n"))
	cobra.CheckErr(cmd.MarkFlagRequired("batch"))
	return cmd
}

func summariseTraces(cmd *cobra.Command, setting trace.Setting, paths []string) (trace.Result, error) {
	start := time.Now()
	summary, err := trace.NewSummary(setting)
	if err != nil {
		return trace.Result{}, err
	}
	var seen []os.FileInfo
	read := func(path string) error {
		if path == "-" {
			return summary.Read(cmd.Context(), "<stdin>", cmd.InOrStdin())
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return fmt.Errorf("%s: the file is given twice, so its runs would count twice", path)
		}
		seen = append(seen, info)
		return summary.Read(cmd.Context(), path, file)
	}
	for _, path := range paths {
		if err := read(path); err != nil {
			return trace.Result{}, err
		}
	}
	result, err := summary.Result()
	result.Name, result.Timing.Seconds = paths[0], time.Since(start).Seconds()
	if len(paths) > 1 {
		result.Name += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	return result, err
}
