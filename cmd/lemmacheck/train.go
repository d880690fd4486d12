package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training"
	"github.com/lemmacheck/lemmacheck/training/trace"
)

type trainFlags struct {
	options   training.Options
	overrides []string
	bounds    []string
	shard     string
	format    string
	slurm     bool
	tasks     int
}

func trainCommand() *cobra.Command {
	var flags trainFlags
	cmd := &cobra.Command{
		Use:   "train PRESET|FILE.toml",
		Short: "Train a model many times, and compare its gap with the bounds",
		Long: "Train a model many times, and compare its generalization gap with the bounds.\n\nPresets:\n  " +
			strings.Join(training.Presets(), "\n  "),
		Example: `  lemmacheck train quick
  lemmacheck train paper-mnist-small --set run.runs=5 --out runs/mnist
  lemmacheck train paper-mnist --out runs/full --slurm > job.sh`,
		ValidArgsFunction: cobra.FixedCompletions(training.Presets(), cobra.ShellCompDirectiveDefault),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("train takes one preset or experiment file, as in: lemmacheck train quick")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	set := cmd.Flags()
	set.StringVar(&flags.options.OutDir, "out", "", "keep the traces and checkpoints in `DIR`; the same command resumes from it")
	set.StringVar(&flags.options.DataDir, "data", "", "read the data set from `DIR` (default: the cache of data get)")
	set.StringArrayVar(&flags.overrides, "set", nil, "override a key of the experiment, as `table.key=value`; may be repeated")
	boundsFlag(cmd, &flags.bounds)
	set.StringVar(&flags.shard, "shard", "0/1", "train only share `I/N` of the runs, with I from 0")
	set.Uint64Var(&flags.options.Seed, "seed", 1, "the seed of every random draw")
	set.IntVar(&flags.options.Jobs, "jobs", 0, "runs that train at once (default: one for each core)")
	set.StringVar(&flags.format, "format", "text", "text or json")
	set.DurationVar(&flags.options.CheckpointEvery, "checkpoint-every", 30*time.Second, "the time between a run's checkpoints")
	set.BoolVar(&flags.slurm, "slurm", false, "print a Slurm script that trains the shards and merges them, and train nothing")
	set.IntVar(&flags.tasks, "tasks", 0, fmt.Sprintf("with --slurm, the size of the job array (default: a task for each run, up to %d)", defaultMaxTasks))
	cmd.MarkFlagsMutuallyExclusive("slurm", "shard")
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command, source string) (err error) {
	if f.format != "text" && f.format != "json" {
		return fmt.Errorf("--format %q: train prints text or json", f.format)
	}
	if cmd.Flags().Changed("tasks") && !f.slurm {
		return errors.New("--tasks needs --slurm; on one machine, use --jobs")
	}
	if f.options.Shard, f.options.Shards, err = parseShard(f.shard); err != nil {
		return err
	}
	experiment, err := training.Load(source, f.overrides...)
	if err != nil {
		return err
	}
	if f.options.Bounds, err = trace.LoadBounds(f.bounds...); err != nil {
		return err
	}
	if f.slurm {
		return f.printSlurmScript(cmd.OutOrStdout(), source, experiment)
	}
	if f.options.Shards > 1 && f.options.OutDir == "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "Without --out DIR this shard is not saved, so report cannot merge it.")
	}

	defer collectBeforeFull()()
	f.options.Log = cmd.ErrOrStderr()
	result, err := experiment.Run(cmd.Context(), f.options)
	if err != nil {
		return err
	}
	return printTrain(cmd.OutOrStdout(), result, f.format)
}

func parseShard(text string) (index, count int, err error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return 0, 0, fmt.Errorf("--shard %q: write I/N with I from 0 to N-1, as in 0/4", text)
	}
	return index, count, nil
}

// printTrain writes a result as text or JSON. It returns errFailed if a bound was contradicted.
func printTrain(w io.Writer, result training.Result, format string) (err error) {
	if format == "json" {
		err = wire.Write(w, result)
	} else {
		err = report.TrainText(w, result, terminal.Colour(w))
	}
	if err == nil && result.Contradicted() {
		return errFailed
	}
	return err
}
