package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/output/progress"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/appendix"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

type checkFlags struct {
	selection
	kind    string
	options verify.Options
	format  string
	text    report.TextOptions
	watch   bool
}

var checkFormats = []string{"text", "json", "junit", "markdown", "latex", "github"}

const defaultTimeout = 5 * time.Minute

func checkCommand() *cobra.Command {
	flags := checkFlags{kind: wire.CheckKind}
	cmd := &cobra.Command{
		Use:   "check FILE|DIR|-...",
		Short: "Prove, refute or stress-test claims",
		Example: `  lemmacheck check lemmas.claim
  lemmacheck check --catalog --claim 'efld.lemma*' --explain
  lemmacheck check claims/ --format json > result.json`,
		RunE: flags.run,
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.options.Ablate, "ablate", false, "also check each claim without each of its hypotheses")
	cmd.Flags().BoolVar(&flags.watch, "watch", false, "keep running, and check the claims that change when a file is saved")
	cmd.MarkFlagsMutuallyExclusive("watch", "catalog")
	cmd.MarkFlagsMutuallyExclusive("watch", "shard")
	return cmd
}

func tightenCommand() *cobra.Command {
	flags := checkFlags{kind: wire.TightenKind}
	cmd := &cobra.Command{
		Use:   "tighten FILE|DIR|-...",
		Short: "Find the sharpest value of each claim's const",
		Example: `  lemmacheck tighten lemmas.claim
  lemmacheck tighten --catalog --claim efld.theorem1`,
		RunE: flags.run,
	}
	flags.register(cmd)
	return cmd
}

func (f *checkFlags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&f.catalog, "catalog", false, "take the built-in claims of the papers")
	set.StringArrayVar(&f.patterns, "claim", nil, "take only the claims whose id matches `GLOB`; may be repeated")
	set.StringVar(&f.shard, "shard", "0/1", "take only share `I/N` of the claims, with I from 0")
	set.Uint64Var(&f.options.Seed, "seed", 1, "the seed of every random draw")
	set.IntVar(&f.options.Trials, "trials", 0, "the most points to try for a claim (default 250000)")
	set.DurationVar(&f.timeout, "timeout", defaultTimeout, "give up on a claim after this long; 0 never does")
	set.IntVar(&f.options.Jobs, "jobs", 0, "cores to use (default: all)")
	set.StringVar(&f.format, "format", "text", strings.Join(checkFormats, ", "))
	set.BoolVar(&f.text.Explain, "explain", false, "print the outline of each proof")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"claim"}, cobra.ShellCompDirectiveFilterFileExt)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(checkFormats, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	if !slices.Contains(checkFormats, f.format) {
		return fmt.Errorf("--format %q: choose one of %s", f.format, strings.Join(checkFormats, ", "))
	}
	if f.watch {
		return f.watchFiles(cmd, paths)
	}
	claims, _, err := fault.Await(cmd.Context(), func() ([]*theory.Claim, error) { return f.claims(cmd.InOrStdin(), paths, f.kind) })
	if err != nil {
		return f.tellCI(cmd.OutOrStdout(), err)
	}
	claims, shard, err := f.share(claims)
	if err != nil {
		return f.tellCI(cmd.OutOrStdout(), err)
	}
	result, err := f.check(cmd, claims)
	if result.Shard = shard; shard != nil {
		shard.Ablate = f.options.Ablate
	}
	if err != nil && !result.Interrupted {
		return f.tellCI(cmd.OutOrStdout(), err)
	}
	return errors.Join(f.print(cmd.OutOrStdout(), result), err)
}

// tellCI gives an error that leaves no results to the formats that a CI system reads, and returns what to print.
func (f *checkFlags) tellCI(w io.Writer, failure error) error {
	switch f.format {
	case "junit":
		return errors.Join(failure, report.JUnitError(w, f.kind, failure))
	case "github":
		err := report.GitHubError(w, failure)
		if _, ours := errors.AsType[*fault.Error](failure); ours || err != nil {
			return errors.Join(failure, err)
		}
		// The runner also obeys commands on standard error, where the message would quote a line of the file.
		return errors.New("no claim was checked, because of the errors above")
	}
	return failure
}

// check returns the results so far if it is interrupted.
func (f *checkFlags) check(cmd *cobra.Command, claims []*theory.Claim) (wire.Check, error) {
	bar := progress.New(cmd.ErrOrStderr(), int64(max(len(claims), 1)), "checking")
	defer bar.Finish() //nolint:errcheck // A bar that cannot be drawn is no reason to fail.
	defer collectLessOften()()
	options := f.options
	options.Timeout = f.timeout
	options.Progress = func(verify.Result) { _ = bar.Add(1) }
	work := verify.Check
	if f.kind == wire.TightenKind {
		work = verify.Tighten
	}
	results, err := work(cmd.Context(), claims, options)
	return wire.Check{
		Format: wire.Format, Kind: f.kind, Version: version.Number, Seed: options.Seed, Trials: options.Trials,
		Catalog: f.catalog, Interrupted: errors.Is(err, context.Canceled), Results: append([]wire.Result{}, results...),
	}, err
}

// print returns errFailed if a claim did not meet its expectation.
func (f *checkFlags) print(w io.Writer, result wire.Check) (err error) {
	document := report.Document{Checks: []wire.Check{result}}
	switch f.format {
	case "json":
		err = wire.Write(w, result)
	case "junit":
		err = report.JUnit(w, result)
	case "markdown":
		err = appendix.Markdown(w, document)
	case "latex":
		err = appendix.LaTeX(w, document)
	case "github":
		err = report.GitHub(w, result)
	default:
		f.text.Colour = terminal.Colour(w)
		err = report.CheckText(w, result, f.text)
	}
	if err == nil && slices.ContainsFunc(result.Results, func(r wire.Result) bool { return !r.OK }) {
		return errFailed
	}
	return err
}
