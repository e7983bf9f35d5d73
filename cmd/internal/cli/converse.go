package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"syscall"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/repl"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
)

// converse runs the REPL on a terminal, and else runs standard input as a script.
func (a *app) converse(flags *pflag.FlagSet) {
	if !a.host.InTerminal || !a.host.Streams.OutTerminal {
		a.run(func(ctx context.Context, s *session.Session) report.Status { return s.RunScript(ctx, flags) })
		return
	}
	ctx, stop := notify(syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	history, err := repl.HistoryPath()
	if err != nil {
		a.warn(err)
	} else {
		a.host.StateDir = filepath.Dir(history)
	}
	s := session.New(a.host)
	if s.Open(ctx, flags) == report.BadUsage {
		a.status = report.BadUsage
		return
	}
	err = a.repl(ctx, s, history)
	switch {
	case ctx.Err() != nil:
		a.status = report.Interrupted
	case err != nil:
		a.warn(err)
		a.status = report.BadInput
	}
}

func (a *app) repl(ctx context.Context, s *session.Session, history string) error {
	terminal, err := repl.Open(a.stdin, a.stdout, history, a.warn)
	if err != nil {
		return err
	}
	defer terminal.Close()
	s.Ask = terminal.Ask
	fmt.Fprintln(a.console, session.Banner)
	return terminal.Run(ctx, s)
}
