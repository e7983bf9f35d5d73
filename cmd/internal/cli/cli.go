// Package cli is skiff's command line: its flags, terminals and signals.
package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
	"skiff/term/choice"
)

// Run runs skiff with these arguments and streams, and returns its exit code.
func Run(version string, args []string, stdin, stdout, stderr *os.File) int {
	cobra.MousetrapHelpText = "" // on Windows, a double click should open the REPL
	a := &app{stdin: stdin, stdout: stdout, host: newHost(stdin, stdout, stderr)}
	a.console = report.NewConsole(a.host.Streams)
	root := a.command()
	root.Version = version
	if version == "" {
		info, _ := debug.ReadBuildInfo()
		root.Version = info.Main.Version
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	var help bytes.Buffer                     // cobra would drop a failed write
	root.SetOut(&help)
	root.SetErr(stderr)
	if cmd, err := root.ExecuteC(); err != nil {
		a.console.Tell(fmt.Sprintf("skiff: %v\nRun '%s --help' for usage.", err, cmd.CommandPath()))
		return int(report.BadUsage)
	}
	if _, err := help.WriteTo(a.console); err != nil && !files.IsClosedPipe(err) {
		a.warn(err)
		return int(report.BadInput)
	}
	return int(a.status)
}

// Command returns the tree of commands, for the manual page.
func Command() *cobra.Command { return (&app{host: session.Host{Commands: command.All()}}).command() }

type app struct {
	stdin, stdout *os.File
	host          session.Host
	console       *report.Console
	status        report.Status
}

func (a *app) warn(err error) { a.console.Tell("skiff: " + err.Error()) }

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "skiff [FILE...]",
		Short: "Reduce, flatten, count and draw combinator terms",
		Long: `Skiff is a rewriting engine and REPL for combinators.

Alone, it starts the REPL, or runs its standard input as a script. Given files
or -e, it evaluates them, as "skiff eval" does. In the REPL, :help explains the
language, and :learn starts a course.

Exit codes: 0 all went well; 1 bad input, or a file could not be read or written;
2 wrong usage; 3 a limit was reached, or there is no normal form or no answer;
4 a check said no, a term has no type, or an exercise failed; 130 interrupted.`,
		Example: `  skiff
  skiff -e 'S K K x'
  skiff flatten terms.ski -o flat.ski
  skiff biggest 1..13`,
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return session.ExplainFlag(cmd.Flags(), err) })
	root.PersistentFlags().AddFlagSet(session.SharedFlags())
	for _, c := range a.host.Commands {
		if !c.REPLOnly {
			root.AddCommand(a.subcommand(c))
		}
	}
	first := a.host.Commands[0]
	addFlags(root, first)
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && !cmd.Flags().Changed("expr") {
			a.converse(cmd.Flags())
			return nil
		}
		if hint := commandHint(args, cmd.Commands()); hint != "" {
			return fmt.Errorf("there is no command or file %s%s", args[0], hint)
		}
		a.run(func(ctx context.Context, s *session.Session) report.Status {
			return s.Run(ctx, first, cmd.Flags(), args)
		})
		return nil
	}
	return root
}

func (a *app) subcommand(c *command.Command) *cobra.Command {
	cmd := &cobra.Command{Use: c.Name + " " + c.Args, Short: c.Short, Long: c.Long}
	if c.Takes == command.Terms {
		cmd.Use += "[FILE...]"
	}
	var examples []string
	for _, e := range c.Examples {
		examples = append(examples, "  "+c.Shell(e))
	}
	cmd.Example = strings.Join(examples, "\n")
	cmd.Run = func(_ *cobra.Command, args []string) {
		a.run(func(ctx context.Context, s *session.Session) report.Status { return s.Run(ctx, c, cmd.Flags(), args) })
	}
	addFlags(cmd, c)
	return cmd
}

// addFlags gives cmd the flags of c, and has the shell complete their values.
func addFlags(cmd *cobra.Command, c *command.Command) {
	cmd.Flags().AddFlagSet(session.Flags(c))
	complete := func(flag *pflag.Flag) {
		if choices := session.Choices(flag); choices != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
	cmd.Flags().VisitAll(complete)
	cmd.PersistentFlags().VisitAll(complete)
}

// commandHint names the command that the first argument may be a slip for.
func commandHint(args []string, commands []*cobra.Command) string {
	if len(args) == 0 || strings.ContainsAny(args[0], "./") {
		return ""
	}
	if _, err := os.Stat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	var names []string
	for _, c := range commands {
		names = append(names, c.Name())
	}
	return choice.Hint(args[0], slices.Values(names))
}

// run does work that a signal stops, in time for it to clear up.
func (a *app) run(work func(context.Context, *session.Session) report.Status) {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is a failed write, which ends a job quietly
	ctx, stop := notify(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a.status = work(ctx, session.New(a.host))
}

// notify returns a context that the first of these signals cancels. A second
// kills the process, in case it is blocked on a write.
func notify(signals ...os.Signal) (context.Context, context.CancelFunc) {
	var wanted []os.Signal
	for _, s := range signals {
		if !signal.Ignored(s) { // as under nohup
			wanted = append(wanted, s)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), wanted...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
