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
		DisableFlagParsing: true,
	}
	cmd.RunE = withExpression(stoppable(cmd, func(cmd *cobra.Command, source string) error { return evaluate(cmd, source, digits) }))
	cmd.Flags().IntVar(&digits, "digits", 20, "how many significant digits to print")
	return cmd
}

// withExpression parses the flags of a command that sets DisableFlagParsing, since its expression may start with a minus sign.
func withExpression(run func(cmd *cobra.Command, source string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		var flags, words []string
		isValue := false
		for _, arg := range args {
			name, isFlag := strings.CutPrefix(arg, "--")
			if isFlag || isValue || arg == "-h" {
				flags = append(flags, arg)
			} else {
				words = append(words, arg)
			}
			flag := cmd.Flags().Lookup(name)
			isValue = isFlag && !isValue && flag != nil && flag.NoOptDefVal == ""
		}
		if err := cmd.Flags().Parse(flags); err != nil {
			return err
		}
		if cmd.Flags().Changed("help") {
			return cmd.Help()
		}
		return run(cmd, strings.Join(words, " "))
	}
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
	told := digits
	for i, n := range nodes {
		var short *certify.ShortError
		if texts[i], err = certify.Value(cmd.Context(), g, n, digits); errors.As(err, &short) {
			texts[i], told = short.Enclosure, min(told, short.Digits)
		} else if err != nil {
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
	if _, err = fmt.Fprintln(cmd.OutOrStdout(), texts[0]); err != nil || told == digits {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "the %d digits asked for could not be told: [lo, hi] is a range that holds the value\n", digits)
	if told > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "  hint: --digits %d asks for those that are known\n", told)
	}
	return errFailed
}
