package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/theory"
)

func builtIn() []*theory.Claim { return append(theory.Catalog(), theory.Library()...) }

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [GLOB...]",
		Short:   "List the papers' claims, and the library of lemmas",
		Example: "  lemmacheck list\n  lemmacheck list 'review.*'\n  lemmacheck list 'lib.*'",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			claims, err := matching(builtIn(), patterns)
			if err != nil {
				return err
			}
			var rows []report.Entry
			for _, c := range claims {
				rows = append(rows, report.Entry{Term: fmt.Sprintf("%-7s  %s", info(c).Expect, c.ID()), Text: c.Title()})
			}
			return report.Glossary(cmd.OutOrStdout(), rows)
		},
	}
}

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show ID",
		Short:   "Print a built-in claim, as a file that check can read",
		Example: "  lemmacheck show efld.lemma7\n  lemmacheck show efld.theorem1 > mine.claim",
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
			for _, c := range builtIn() {
				ids = append(ids, c.ID())
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, ids []string) error {
			claims, err := matching(builtIn(), ids)
			if err != nil {
				return err
			}
			if len(claims) != 1 {
				return errors.New("show takes the id of one claim, as in: lemmacheck show efld.lemma7; list gives the ids")
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), claims[0])
			return err
		},
	}
}

func functionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "functions",
		Short:   "List the functions, families and domains of the claim language",
		Example: "  lemmacheck functions | grep -i divergence",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var rows []report.Entry
			for _, b := range instance.Builtins() {
				rows = append(rows, report.Entry{Section: b.Area, Term: "  " + b.Usage, Text: b.Help})
			}
			return report.Glossary(cmd.OutOrStdout(), rows)
		},
	}
}
