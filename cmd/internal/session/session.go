// Package session holds the definitions and settings that outlive a statement,
// and the loop over statements and colon lines, which is job.read. It knows no
// one command, and reaches the world only through its Host, so it serves the
// command line, the REPL and the browser alike.
package session

import (
	"context"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
)

// A Host is the world that a session runs in.
type Host struct {
	// Commands is the table of commands, such as command.All().
	Commands []*command.Command
	Streams  report.Streams
	// In is standard input, and InTerminal says that a person types it.
	In         io.Reader
	InTerminal bool
	Files      files.System
	// StateDir is the folder of Files in which :learn keeps its progress. If it
	// is empty, none is kept.
	StateDir string
	// Plot writes a chart as "svg" or "png". If it is nil, --plot is refused.
	Plot func(w io.Writer, c chart.Chart, format string) error
	// Memory, if set, is the most that the process can have. The default of
	// --max-memory keeps within it.
	Memory int64

	// The rest is for a host that has more than lines of text to show.

	// Pulse, if set, is called every few milliseconds of long work, with its
	// steps so far. It may call the session's State, and no other method.
	Pulse func(steps uint64)
	// Starting, if set, is called before each colon command, since not all of
	// them have a pulse. It too may call State.
	Starting func()
	// Point, if set, is offered the place of each fault in what was typed. If
	// it shows that place, it returns true, and the message has no excerpt.
	Point func(line, column int) bool
	// ShowsLesson says that the host sets out each exercise itself, from Lesson.
	ShowsLesson bool
}

// A Session runs commands, one at a time.
type Session struct {
	// Ask, if set, puts a question to the person at the REPL.
	Ask func(prompt string) (string, error)

	host    Host
	console *report.Console
	guard   *files.Guard
	cores   int     // how many statements may run at once
	peers   int     // how many workers share the memory
	worker  *worker // runs each statement that does not go to a pool
	// place is set if the session is one of many that run at once. It is the
	// page whose turn lets this one take all the memory.
	place *batch.Page

	env      *rewrite.Env
	resident batch.Resident // the memory of env
	recent   colonCall
	noted    map[string]bool // the subjects of the notes so far

	// These belong to the REPL, or to a script that is run as if typed into it.
	conversing bool        // statements may use _
	prompt     *invocation // what a bare term gets, with the settings so far
	last       *lastResult
	learning   learning
	stated     stated
	quit       bool
}

// New returns a session that has the built-in rules alone.
func New(host Host) *Session {
	s := &Session{
		host:    host,
		console: report.NewConsole(host.Streams),
		guard:   files.NewGuard(host.Files, host.Streams.Out, host.Streams.Err),
		cores:   runtime.GOMAXPROCS(0),
		peers:   runtime.GOMAXPROCS(0),
		env:     rewrite.NewEnv(),
		noted:   map[string]bool{},
	}
	s.worker = newWorker(s)
	return s
}

// Run runs cmd as a command line gives it, and returns the exit code. The
// flags are those of Flags(cmd), parsed.
func (s *Session) Run(ctx context.Context, cmd *command.Command, flags *pflag.FlagSet, args []string) report.Status {
	req := requestOf(flags)
	inv, err := s.invoke(cmd, settings{}.withFlags(cmd, flags, byUser), req)
	if err != nil {
		return s.refuse(err)
	}
	if req.rewritesFiles() {
		return s.rewriteFiles(ctx, inv, args)
	}
	return s.do(ctx, inv, nil, func(j *job) { j.runOn(args) })
}

// RunScript reads standard input as if it were typed into the REPL. The flags
// are those of the first command.
func (s *Session) RunScript(ctx context.Context, flags *pflag.FlagSet) report.Status {
	s.conversing = true
	return s.Run(ctx, s.host.Commands[0], flags, nil)
}

// Open readies the session for Exec, with the settings, libraries and files
// that the flags of the first command name. After BadUsage it is not ready.
func (s *Session) Open(ctx context.Context, flags *pflag.FlagSet) report.Status {
	s.conversing = true
	cmd, req := s.host.Commands[0], requestOf(flags)
	if req.output != "" || req.plot != "" {
		return s.refuse(report.Failf(report.BadUsage, "-o and --plot need a file or -e to work on; in the REPL, give them to a command"))
	}
	inv, err := s.invoke(cmd, settings{}.withFlags(cmd, flags, byUser), req)
	if err != nil {
		return s.refuse(err)
	}
	s.prompt = inv
	return s.do(ctx, inv, nil, func(j *job) { j.prelude() })
}

// Exec runs what was typed into the REPL, and reports whether that ends it.
func (s *Session) Exec(ctx context.Context, text string) (quit bool) {
	if word := strings.TrimSpace(text); word == "help" || word == "quit" || word == "exit" {
		if _, known := s.env.Resolve(word); !known {
			s.console.Tell("commands start with a colon: try :help or :quit")
			return false
		}
	}
	s.do(ctx, s.prompt, nil, func(j *job) {
		j.read(&input{name: replName, origin: typed}, strings.NewReader(text))
	})
	return s.quit
}

// Incomplete reports whether what was typed into the REPL needs another line.
func (s *Session) Incomplete(text string) bool {
	return !strings.HasPrefix(text, ":help") && parser.Incomplete(text)
}

// refuse reports an error that keeps a job from starting.
func (s *Session) refuse(err error) report.Status {
	verdict := command.Explain(err)
	s.console.Tell(s.message(place{}, verdict))
	return verdict.Status
}
