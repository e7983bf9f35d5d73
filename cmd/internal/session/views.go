package session

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
)

// WithTerm reads text as one term, with its lambdas left in, and calls work
// under the limits of an open session. It reports any error as Exec does, and
// returns whether there was none. It serves a host that has views of its own.
func (s *Session) WithTerm(ctx context.Context, text string, work func(*command.Call, term.Term) error) (ok bool) {
	s.do(ctx, s.prompt, nil, func(j *job) {
		ok = s.worker.attempt(j, j.page, statement{}, func(c *command.Call) error {
			src, err := onlyTerm(text, c.Setup.From.Value)
			if err != nil {
				return err
			}
			c.Statement, err = s.worker.parser.Parse(c.Context, src)
			if err != nil {
				return err
			}
			return work(c, c.Statement.Term)
		})
	})
	return ok
}

func onlyTerm(text string, from parser.Notation) (only parser.Source, err error) {
	scanner := parser.NewScanner(replName, strings.NewReader(text), parser.Plain, 0)
	for {
		src, err := scanner.Next()
		switch {
		case err == io.EOF && only.Kind == parser.Blank:
			return only, errors.New("a term should be here")
		case err == io.EOF:
			return only.In(from), nil
		case err != nil:
			return only, err
		case src.Kind == parser.Blank:
		case src.Kind == parser.Fault:
			return src, nil // which Parse explains
		case src.Kind != parser.Term || only.Kind != parser.Blank:
			return src, src.Errorf(0, "one term should be here, and nothing else")
		default:
			only = src
		}
	}
}

// RunLine is Run for a host that has no shell. The line is what follows the
// word skiff, with "quotes" round any word that has a space.
func (s *Session) RunLine(ctx context.Context, line string) report.Status {
	words := splitWords(line)
	cmd := s.host.Commands[0]
	if len(words) > 0 {
		named, _ := s.targetNamed(words[0])
		if named.command != nil && !named.command.REPLOnly {
			cmd, words = named.command, words[1:]
		}
	}
	flags := Flags(cmd)
	flags.AddFlagSet(SharedFlags())
	err := flags.Parse(words)
	if errors.Is(err, pflag.ErrHelp) {
		s.console.Tell(target{command: cmd}.help())
		return report.OK
	}
	if err != nil {
		return s.refuse(report.Failf(report.BadUsage, "%w", ExplainFlag(flags, err)))
	}
	return s.Run(ctx, cmd, flags, flags.Args())
}
