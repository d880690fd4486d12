package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/verify"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay RESULT.json",
		Short:   "Check saved proofs and counterexamples again, with no search",
		Example: "  lemmacheck check lemmas.claim --format json > result.json\n  lemmacheck replay result.json",
	}
	cmd.RunE = stoppable(cmd, replayFile)
	return cmd
}

func replayFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("replay takes one saved result, as in: lemmacheck replay result.json")
	}
	parts, err := readSaved(cmd.InOrStdin(), args[0])
	if err != nil {
		return err
	}
	var results []wire.Result
	for _, part := range parts {
		if part.Check != nil {
			results = append(results, part.Check.Results...)
		}
	}
	if len(results) == 0 {
		return fmt.Errorf("%s:1:1: it holds no result of check or tighten, so there is nothing to replay", args[0])
	}
	return replay(cmd, results)
}

func readSaved(stdin io.Reader, path string) ([]report.Input, error) {
	if path == "-" {
		return report.Read(report.StandardInput, stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return report.Read(path, file)
}

func replay(cmd *cobra.Command, results []wire.Result) error {
	out, counts := cmd.OutOrStdout(), map[string]int{}
	for _, r := range results {
		err := verify.Replay(cmd.Context(), r)
		if bug := (*fault.Error)(nil); errors.As(err, &bug) || cmd.Context().Err() != nil {
			return errors.Join(err, cmd.Context().Err())
		}
		status := "confirmed"
		switch {
		case err != nil:
			status = "REJECTED"
		case r.Certificate == nil && (r.Constant == nil || r.Constant.Witnessed == nil):
			status = "no evidence"
		}
		counts[status]++
		fmt.Fprintf(out, "%-11s  %-12s  %s\n", status, terminal.Inert(string(r.Verdict)), terminal.Inert(r.ID))
		if err != nil {
			fmt.Fprintf(out, "      %s\n", terminal.Inert(err.Error()))
		}
	}
	fmt.Fprintf(out, "\n%d confirmed, %d rejected, %d with no evidence to replay.\n", counts["confirmed"], counts["REJECTED"], counts["no evidence"])
	if counts["REJECTED"] > 0 {
		return errFailed
	}
	return nil
}
