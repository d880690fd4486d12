package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/cases"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

const (
	// defaultCases makes a file of some 20 kB for a formula of one number, which is small enough to commit.
	defaultCases = 200
	// mostCases takes minutes, and makes a file of over 100 MB.
	mostCases = 1_000_000
)

type casesFlags struct {
	over                    []string
	options                 inputs.Options
	float32, allowUndecided bool
}

func casesCommand() *cobra.Command {
	var f casesFlags
	cmd := &cobra.Command{
		Use:   "cases EXPR --over LINE",
		Short: "Print hard inputs of a formula with certified values, to test code",
		Long: `Print hard inputs of a formula with certified values, to test code in any
language. Each is a line of JSON. The true value at that input lies between
the floats lo and hi, or the line has "undefined": true.`,
		Example: `  lemmacheck cases 'softplus(x)' --over 'for x in [-1000, 1000]' > cases.jsonl
  lemmacheck cases 'softmax(v)' --over 'for v in vector(3, [-90, 90])' --float32`,
		DisableFlagParsing: true,
	}
	cmd.RunE = withExpression(stoppable(cmd, f.run))
	flags := cmd.Flags()
	flags.StringArrayVar(&f.over, "over", nil, "a `LINE` of a claim: for, assume, witness, let, seq, def or import; may be repeated")
	flags.IntVar(&f.options.Count, "count", defaultCases, "how many inputs to print")
	flags.Uint64Var(&f.options.Seed, "seed", 1, "picks the inputs")
	flags.BoolVar(&f.float32, "float32", false, "make every number a float32")
	flags.BoolVar(&f.allowUndecided, "allow-undecided", false, "succeed even if inputs are left out because their values cannot be computed")
	return cmd
}

func (f *casesFlags) run(cmd *cobra.Command, expression string) error {
	if strings.TrimSpace(expression) == "" || len(f.over) == 0 {
		return errors.New("cases needs an expression and its domain, as in: lemmacheck cases 'log1p(x)' --over 'for x in (-1, 1]'")
	}
	if f.options.Count < 1 || f.options.Count > mostCases {
		return fmt.Errorf("--count %d: the limit is from 1 to %d inputs", f.options.Count, mostCases)
	}
	if f.float32 {
		f.options.Format = inputs.Float32
	}
	formula, err := inputs.Parse(
		inputs.Text{Name: "--over", Source: strings.Join(f.over, "\n")}, inputs.Text{Name: "expression", Source: expression}, claimfile.Read)
	if err != nil {
		return err
	}
	s, err := cases.Write(cmd.Context(), cmd.OutOrStdout(), formula, f.options)
	if err != nil {
		return err
	}
	if found := s.Written + s.Undecided; found < f.options.Count {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: --count is %d, but the domains and hypotheses gave only %s\n", f.options.Count, syntax.Count(found, "input"))
	}
	if s.Undecided == 0 {
		return nil
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "left out %s, where the value passes the limits on precision or work\n    first at %s\n", syntax.Count(s.Undecided, "input"), s.FirstUndecided)
	if f.allowUndecided && s.Written > 0 {
		return nil
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "    hint: narrow the domain, or add --allow-undecided to keep the other inputs")
	return errFailed
}
