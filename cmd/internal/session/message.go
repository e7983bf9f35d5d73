package session

import (
	"errors"
	"fmt"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/parser"
)

// A place is where a statement starts. The zero place is nowhere.
type place struct {
	file         string
	line, column int
}

func placeOf(e *parser.Error) place { return place{e.File, e.Line, e.Column} }

// prefix returns how a message about that place starts.
func (p place) prefix() string {
	switch {
	case p == place{}:
		return "skiff: "
	case p.file == replName && p.line == 1:
		return "" // it is on the line above
	}
	return fmt.Sprintf("%s:%d:%d: ", p.file, p.line, p.column)
}

// locate returns a verdict's message after its position, which is at unless
// the error has its own.
func locate(at place, verdict command.Verdict) string {
	if e, ok := verdict.Cause.(*parser.Error); ok {
		return placeOf(e).prefix() + e.Message + verdict.Remedy
	}
	return at.prefix() + verdict.Message()
}

// message returns all that is said of an error: where, what, and the text above a caret.
func (s *Session) message(at place, verdict command.Verdict) string {
	text := report.Alarm.Paint(locate(at, verdict))
	e, ok := errors.AsType[*parser.Error](verdict.Cause)
	if !ok || e.File == replName && s.host.Point != nil && s.host.Point(e.Line, e.Column) {
		return text
	}
	return text + "\n" + e.Excerpt()
}

// Interrupted starts a fresh line after the ^C that the REPL's terminal has echoed.
func (s *Session) Interrupted() { s.console.FreshLine() }
