// Command lemmacheck proves, refutes and stress-tests inequalities, and checks
// generalization bounds on real training runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
)

const (
	exitOK       = 0
	exitFailed   = 1
	exitBadInput = 2
	exitOurFault = 3
)

// errFailed ends a command whose printed results did not meet what was expected.
var errFailed = errors.New("a check failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	out := &checkedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)

	err := fault.Catch(func() error { return root.ExecuteContext(ctx) })
	if out.err != nil && (err == nil || errors.Is(err, errFailed)) {
		err = out.err
	}
	var bug *fault.Error
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "interrupted")
		return exitFailed
	case errors.Is(err, errTimedOut):
		fmt.Fprintln(stderr, err)
		return exitFailed
	case errors.As(err, &bug):
		fmt.Fprintf(stderr, "%v\n%s", err, bug.Stack)
		return exitOurFault
	default:
		fmt.Fprintln(stderr, err)
		return exitBadInput
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "lemmacheck",
		Short:         "Check the mathematics of learning theory",
		Example:       "  lemmacheck reproduce\n  lemmacheck check lemmas.claim",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 80 "))
	root.AddCommand(
		reproduceCommand(), checkCommand(), tightenCommand(), evalCommand(), casesCommand(), replayCommand(),
		listCommand(), showCommand(), functionsCommand(),
		trainCommand(), boundCommand(), reportCommand(), dataCommand(),
	)
	return root
}
