package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/page"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/training"
)

// reproduction is one run of reproduce.
type reproduction struct {
	checkFlags
	folder string
	// overrides let a test shorten the experiment.
	overrides []string
}

// quickTightenTrials is enough for the few digits of a sharpest constant that a reader wants.
const quickTightenTrials = 30_000

// propertyTests says what verify/properties covers. A test holds it to that package.
const propertyTests = "Not run here: go test ./verify/properties checks EFLD's Proposition 2, Lemmas 2, 3, 4, 6, 7 and 8 and Theorem 1 at random points, " +
	"and Proposition 2, Lemma 4 and Theorem 1 by Monte Carlo."

func reproduceCommand() *cobra.Command {
	r := reproduction{checkFlags: checkFlags{
		kind: wire.CheckKind, selection: selection{catalog: true}, format: "text", text: report.TextOptions{Brief: true},
	}}
	cmd := &cobra.Command{
		Use:     "reproduce",
		Short:   "Check the papers' claims, and validate their bound on real data",
		Example: "  lemmacheck reproduce\n  lemmacheck reproduce --out results",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return r.run(cmd, theory.Catalog()) },
	}
	set := cmd.Flags()
	set.StringVar(&r.folder, "out", "lemmacheck-out", "write report.html and the results behind it in `DIR`")
	set.Uint64Var(&r.options.Seed, "seed", 1, "the seed of every random draw")
	set.IntVar(&r.options.Jobs, "jobs", 0, "cores to use (default: all)")
	return cmd
}

func (r *reproduction) run(cmd *cobra.Command, claims []*theory.Claim) error {
	if training.IsRunFolder(r.folder) {
		return fmt.Errorf("%s: is a run folder of train, and its train.json would be overwritten; choose another folder", r.folder)
	}
	// A folder that cannot be made is found before the work, not after it.
	if err := os.MkdirAll(r.folder, 0o777); err != nil {
		return err
	}
	checks, err := r.checkClaims(cmd, claims)
	if err != nil {
		return err
	}
	trained, err := r.train(cmd)
	if err != nil {
		return err
	}
	document, path := report.Document{Checks: checks, Trains: []wire.Train{trained}}, filepath.Join(r.folder, "report.html")
	if err := saveReport(path, page.Write, document); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "\nThe report is %s, and the results are beside it.\n", path)
	if document.Failed() {
		return errFailed
	}
	return nil
}

func (r *reproduction) checkClaims(cmd *cobra.Command, claims []*theory.Claim) ([]wire.Check, error) {
	r.options.TightenTrials = quickTightenTrials
	checked, err := r.check(cmd, claims)
	if err != nil && !checked.Interrupted {
		return nil, err
	}
	tightened := takeConstants(checked)
	fmt.Fprint(cmd.OutOrStdout(), "The papers' claims (one that is false as printed is expected to be refuted)\n\n")
	if err := errors.Join(err, unlessFailed(r.print(cmd.OutOrStdout(), checked))); err != nil {
		return nil, err
	}
	fmt.Fprintln(cmd.OutOrStdout(), propertyTests)
	if err := saveResult(r.folder, wire.CheckKind, checked); err != nil {
		return []wire.Check{checked}, err
	}
	return []wire.Check{checked, tightened}, saveResult(r.folder, wire.TightenKind, tightened)
}

// takeConstants moves the brackets of the constants out of a check, into a result of tighten.
func takeConstants(checked wire.Check) wire.Check {
	tightened := checked
	tightened.Kind, tightened.Trials, tightened.Results = wire.TightenKind, quickTightenTrials, []wire.Result{}
	for i, result := range checked.Results {
		if result.Constant != nil {
			tightened.Results = append(tightened.Results, result)
			checked.Results[i].Constant = nil
		}
	}
	return tightened
}

func (r *reproduction) train(cmd *cobra.Command) (wire.Train, error) {
	experiment, err := training.Load("quick", r.overrides...)
	if err != nil {
		return wire.Train{}, err
	}
	trained, err := experiment.Run(cmd.Context(), training.Options{Seed: r.options.Seed, Jobs: r.options.Jobs, Log: cmd.ErrOrStderr()})
	if err != nil {
		return wire.Train{}, err
	}
	fmt.Fprint(cmd.OutOrStdout(), "\nThe bounds, on real data\n\n")
	return trained, errors.Join(unlessFailed(printTrain(cmd.OutOrStdout(), trained, "text")), saveResult(r.folder, wire.TrainKind, trained))
}

// unlessFailed lets the work go on after a failed check, which the report will show.
func unlessFailed(err error) error {
	if errors.Is(err, errFailed) {
		return nil
	}
	return err
}

func saveResult[T wire.Check | wire.Train](folder, kind string, result T) error {
	return saveFile(resultFile(folder, kind), func(w io.Writer) error { return wire.Write(w, result) })
}
