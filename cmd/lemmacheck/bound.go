package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training"
	"github.com/lemmacheck/lemmacheck/training/trace"
)

func boundCommand() *cobra.Command {
	var setting trace.Setting
	var format string
	var boundFiles []string
	cmd := &cobra.Command{
		Use:   "bound TRACE.csv... --n N --batch B",
		Short: "Compute generalization bounds from any framework's training log",
		Long: `Compute generalization bounds, their hypotheses and the gap from a training log.

A trace is a CSV file with a row for every step, and the columns
  step          from 0 or 1
  alpha         the noise scale, sigma/eta; or give eta with sigma or beta
  discrepancy   |g(z) - g(z')|^2, for a random training point z and held-out z'
It may also have run, grad_norm2, grad_variance, incoherence, delta_max,
swap_discrepancy, train_error and test_error, and any column that a bound of
your own reads. Several files hold further runs; - is standard input.

A run folder of train may stand for the traces. It knows its own setting.`,
		Example: `  lemmacheck bound trace.csv --n 1000 --batch 50 --lipschitz 1
  lemmacheck bound runs/mnist --bounds mine.claim`,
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
			if slices.ContainsFunc(paths, isFolder) {
				return boundOfFolders(cmd, paths, boundFiles, format)
			}
			for _, name := range []string{"n", "batch"} {
				if !cmd.Flags().Changed(name) {
					return fmt.Errorf("--%s is required with a trace, as in: lemmacheck bound trace.csv --n 1000 --batch 50", name)
				}
			}
			// The library reads 0 as unknown, which is not what a typed 0 means.
			for name, value := range map[string]float64{"loss-range": setting.LossRange, "delta": setting.Delta, "lipschitz": setting.Lipschitz, "smoothness": setting.Smoothness} {
				if cmd.Flags().Changed(name) && value == 0 {
					return fmt.Errorf("--%s must be positive", name)
				}
			}
			experiment, err := summariseTraces(cmd, setting, paths, boundFiles)
			if err != nil {
				return err
			}
			for _, note := range experiment.Notes {
				// The text has them, but nobody reads JSON for warnings.
				if format == "json" && strings.HasPrefix(note, bounds.Warning) {
					fmt.Fprintln(cmd.ErrOrStderr(), terminal.Inert(note))
				}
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
	boundsFlag(cmd, &boundFiles)
	flags.StringVar(&setting.Noise, "noise", "gaussian", "the noise `family`: gaussian, rademacher, bernoulli or binomial(k); sgd or sign for none")
	flags.Float64Var(&setting.Smoothness, "smoothness", 0, "c2, the greatest variance of any other noise family")
	flags.Float64Var(&setting.LossRange, "loss-range", 1, "the evaluated loss lies in [0, `C`]")
	flags.Float64Var(&setting.Delta, "delta", 0, "a bound, known in advance, on the distance between two examples' gradients")
	flags.Float64Var(&setting.Lipschitz, "lipschitz", 0, "a bound, known in advance, on an example's gradient norm, such as the clipping norm")
	flags.IntVar(&setting.Parameters, "parameters", 0, "the number of weights, for bound.pensia")
	flags.IntVar(&setting.SharedTest, "shared-test", 0, "the size of the test set, if all runs share one")
	flags.Float64Var(&setting.MeanVariance, "mean-variance", 0, "the data's variance, if the model estimates a mean by descent on (w - z)^2")
	flags.BoolVar(&setting.BatchNorm, "batch-norm", false, "the model couples the examples of a batch")
	flags.BoolVar(&setting.Shuffled, "shuffled", false, "the loop shuffles once an epoch, and does not draw each batch afresh")
	flags.BoolVar(&setting.DependentSample, "dependent-sample", false, "the training examples are not independent draws")
	flags.BoolVar(&setting.Interpolate, "interpolate", false, "accept a trace that skips steps, and mark the bounds as estimates")
	flags.StringVar(&format, "format", "text", "text or json")
	return cmd
}

func boundsFlag(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVar(paths, "bounds", nil, "also show the bound blocks of a claim `FILE`; may be repeated")
	cobra.CheckErr(cmd.MarkFlagFilename("bounds", "claim"))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

func mergeWithBounds(boundFiles, folders []string) ([]training.Result, error) {
	if len(boundFiles) > 0 && len(folders) == 0 {
		return nil, errors.New("--bounds needs a run folder, since a saved result has no trace; for a trace, give the flag to lemmacheck bound")
	}
	own, err := trace.LoadBounds(boundFiles...)
	if err != nil {
		return nil, err
	}
	return training.MergeWith(own, folders...)
}

func boundOfFolders(cmd *cobra.Command, folders, boundFiles []string, format string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "bounds" && flag.Name != "format" {
			err = fmt.Errorf("--%s: a run folder knows its own setting; leave the flag out, or name the folder's trace files", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	results, err := mergeWithBounds(boundFiles, folders)
	if err != nil {
		return err
	} else if len(results) > 1 {
		return fmt.Errorf("the folders hold %d experiments; give those of one, or use lemmacheck report, which also takes --bounds", len(results))
	}
	return printTrain(cmd.OutOrStdout(), results[0], format)
}

func summariseTraces(cmd *cobra.Command, setting trace.Setting, paths, boundFiles []string) (trace.Result, error) {
	start := time.Now()
	summary, err := trace.NewSummary(setting)
	if err != nil {
		return trace.Result{}, err
	}
	own, err := trace.LoadBounds(boundFiles...)
	if err := errors.Join(err, summary.SetBounds(own)); err != nil {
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
