package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

func evalCommand() *cobra.Command {
	var digits int
	cmd := &cobra.Command{
		Use:   "eval EXPR",
		Short: "Print the value of an expression, with every digit correct",
		Example: `  lemmacheck eval '9/8*exp(1/8)'
  lemmacheck eval 'kl(poisson(1/2), poisson(1/5))' --digits 50`,
		// An expression may start with a minus sign, which is no flag.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			var flags, words []string
			for i, arg := range args {
				if strings.HasPrefix(arg, "--") || arg == "-h" || i > 0 && args[i-1] == "--digits" {
					flags = append(flags, arg)
				} else {
					words = append(words, arg)
				}
			}
			if err := cmd.Flags().Parse(flags); err != nil {
				return err
			}
			if cmd.Flags().Changed("help") {
				return cmd.Help()
			}
			return evaluate(cmd, strings.Join(words, " "), digits)
		},
	}
	cmd.Flags().IntVar(&digits, "digits", 20, "how many significant digits to print")
	return cmd
}

func evaluate(cmd *cobra.Command, source string, digits int) error {
	if strings.TrimSpace(source) == "" {
		return errors.New("eval needs an expression, as in: lemmacheck eval 'log(2)'")
	}
	if digits < 1 || digits > certify.MaxDigits {
		return fmt.Errorf("--digits %d: the limit is from 1 to %d digits", digits, certify.MaxDigits)
	}
	g, nodes, dims, err := instance.Expression(source)
	if err != nil {
		return err
	}
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		if texts[i], err = certify.Value(cmd.Context(), g, n, digits); err != nil {
			return fmt.Errorf("expression:1:1: %w", err)
		}
	}
	for _, length := range slices.Backward(dims) {
		lists := []string{"[]"}
		if length > 0 {
			lists = nil
			for items := range slices.Chunk(texts, length) {
				lists = append(lists, "["+strings.Join(items, ", ")+"]")
			}
		}
		texts = lists
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), texts[0])
	return err
}
