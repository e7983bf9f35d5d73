package command

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/graph"
	"skiff/term"
)

func runCommand() *Command {
	return &Command{
		Name:  "run",
		Takes: Programs,
		Args:  "FILE...",
		Short: "Run a Lazy K program on standard input",
		Long: `Run reads all four Lazy K syntaxes, in any mixture. Input and output are lazy, and
the exit code is the program's. Several programs make a pipeline, in their order.
A .ski file is run from its source, and so is any text under --from, --use, --load
or --names.`,
		Examples: []Example{{"", "program.lazy"}},
		Options:  func(*pflag.FlagSet) Options { return runOptions{} },
	}
}

type runOptions struct{}

func (runOptions) Plan(setup Setup) (Plan, error) {
	return Plan{Document: true, AnyFile: true, Run: func(j Job, args []string) error {
		sources := j.Sources(args)
		if len(sources) == 0 {
			return usagef("run needs a program: a file, or -e TEXT")
		}
		p := pipeline{job: j}
		for _, src := range sources {
			if ok, err := p.read(src, programNotation(src, setup)); !ok {
				return err
			}
		}
		j.Do(p.run)
		return nil
	}}, nil
}

// programNotation returns the notation of a program: Lazy K, unless the flags
// or the file's name say otherwise.
func programNotation(src Source, setup Setup) parser.Notation {
	implied, isImplied := parser.NotationOf("." + src.Extension)
	switch {
	case setup.From.Given:
		return setup.From.Value
	case isImplied:
		return implied
	case src.Extension == "ski" || setup.Prelude || setup.Names != parser.Auto:
		return parser.Plain
	}
	return parser.LazyK
}

// A pipeline is programs of which each reads what the one before it writes.
type pipeline struct {
	job      Job
	programs []term.Template
}

// read adds the one term in src, and reports whether it could.
func (p *pipeline) read(src Source, from parser.Notation) (ok bool, err error) {
	before := len(p.programs)
	ok = p.job.Interpret(src, from, func(c *Call, t term.Term) error {
		if len(p.programs) > before {
			return errors.New("a program is one term, and this is another")
		}
		var err error
		if !from.Machine() { // the next program may give its names other meanings
			t, err = c.expand(t, "")
		}
		if err == nil {
			p.programs = append(p.programs, c.Store.Freeze(t))
		}
		return err
	})
	switch {
	case !ok || len(p.programs) > before:
		return ok, nil
	case from == parser.LazyK: // the empty program is I
		return true, nil
	}
	return false, fmt.Errorf("%s holds no term to run", src.Name)
}

func (p *pipeline) run(c *Call) error {
	whole := term.I
	for i, program := range p.programs {
		if i == 0 {
			whole = c.Store.Thaw(program)
		} else {
			whole = c.Store.ApplyAll(term.B, c.Store.Thaw(program), whole)
		}
	}
	p.programs = nil // a big one need not be held twice
	in, out, err := p.job.Streams()
	if err != nil {
		return err
	}
	exit, err := graph.Run(c.Context, c.Store, c.Env, whole, in, out, c.Limits)
	p.job.Exit(report.Status(exit))
	if errors.Is(err, graph.ErrBlackHole) {
		return &rewrite.Divergence{Proof: err.Error()}
	}
	return err
}
