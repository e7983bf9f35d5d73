package cli

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/term"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/plot"
	"skiff/cmd/internal/repl"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
)

// newHost returns the operating system as a session's host.
func newHost(stdin, stdout, stderr *os.File) session.Host {
	streams := report.Streams{Out: stdout, Err: stderr, OutTerminal: isTerminal(stdout), ErrTerminal: isTerminal(stderr)}
	streams.Escapes = streams.OutTerminal && repl.Escapes(stdout) || streams.ErrTerminal && repl.Escapes(stderr)
	streams.Colour = streams.Escapes && os.Getenv("NO_COLOR") == ""
	return session.Host{
		Commands:   command.All(),
		Streams:    streams,
		In:         stdin,
		InTerminal: isTerminal(stdin),
		Files:      files.OS{},
		Plot:       plot.Write,
		Memory:     availableMemory(),
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// availableMemory returns the least of GOMEMLIMIT, a container's limit and
// what ulimit allows.
func availableMemory() int64 {
	most := min(debug.SetMemoryLimit(-1), addressSpace())
	if container, err := memlimit.FromCgroup(); err == nil && container < math.MaxInt64 {
		most = min(most, int64(container))
	}
	return most
}
