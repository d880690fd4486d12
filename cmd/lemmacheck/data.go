package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/input/fetch"
)

func dataCommand() *cobra.Command {
	var mirror, dir string
	get := &cobra.Command{
		Use:   "get NAME",
		Short: "Download a data set into the cache and check its digest",
		Long: "Download a data set into the cache and check its digest.\n\nNAME is one of " + strings.Join(fetch.Names(), ", ") +
			".\nFiles that are already there and intact are kept, and a download that broke off resumes.\nA file that you fetched by hand is used, if it is in the folder under its usual name.\nNo other command uses the network.",
		Example:   "  lemmacheck data get mnist",
		ValidArgs: fetch.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("data get takes one of %s", strings.Join(fetch.Names(), ", "))
			}
			set, err := fetch.Lookup(args[0])
			if err == nil && dir == "" {
				dir, err = fetch.Dir(set.Name)
			}
			if err != nil {
				return err
			}
			set.URL = cmp.Or(mirror, set.URL)
			added, err := set.Get(cmd.Context(), dir, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			state := "is already"
			if added {
				state = "is now"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s in %s, and its digests match\n", set.Name, state, terminal.Inert(dir))
			return err
		},
	}
	get.Flags().StringVar(&mirror, "mirror", "", "download from the folder at this `URL`, which holds the files under their usual names")
	get.Flags().StringVar(&dir, "data", "", "save the files in `DIR`, for train --data, rather than in the cache")
	data := &cobra.Command{
		Use: "data", Short: "Download data sets", Example: get.Example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	data.AddCommand(get)
	return data
}
