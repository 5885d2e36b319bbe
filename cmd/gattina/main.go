// Command gattina scores, checks, generates and compares Italian news headlines.
// Run "gattina --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"gattina/benchmark"
)

func commands() []*cobra.Command {
	return []*cobra.Command{
		scoreCommand(),
		checkCommand(),

		generateCommand(),
		compareCommand(),
		suggestCommand(),
		rankCommand(),

		trainCommand(),
		evalCommand(),
		pullCommand(),
	}
}

func main() {
	cobra.EnableCommandSorting = false
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// A later Ctrl-C kills. Not one at once: timeout(1) sends its signal twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error, and we clean up
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// errFound ends a command with status 1 and no message: it has printed what it found.
var errFound = errors.New("a row has a finding, or was not checked")

// run executes a command line and returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := newConsole(stdout)
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if out.err != nil {
		err = out.err
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, benchmark.ErrGate):
		for line := range strings.SplitSeq(err.Error(), "\n") {
			warn(root, "%s", line)
		}
		return 1
	case errors.Is(out.err, syscall.EPIPE): // the reader has left, as head does
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		warn(root, "interrupted")
	default:
		warn(root, "%v", err)
	}
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gattina",
		Short: "Judge Italian news headlines",
		Long: `Gattina scores, checks, generates and compares Italian news headlines.

The exit status is 1 when a gate fails, or when check has a fact finding or a row
that it could not check. It is 2 for any error.`,
		Example: `  gattina score examples/news.jsonl
  gattina check --headline "Riapre il museo con 650 reperti" --article examples/article.txt`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commands()...)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	return root
}

// version is the module's tag, or the commit that the program was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// warn prints one line on standard error.
func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "gattina:", plain(fmt.Sprintf(format, args...)))
}
