package command

import (
	"context"
	"io"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/types"
	"skiff/term"
	"skiff/term/limit"
)

// A Call is all that a command has for one statement, or for one row of its
// output. The store is reset after it, so no term outlasts it.
type Call struct {
	// Context ends at --timeout or Ctrl-C.
	Context context.Context
	Limits  limit.Set
	// Meter holds the command's own loops to Context and Limits. It counts
	// the store as the memory in use.
	Meter *limit.Meter
	Setup *Setup

	Env     *rewrite.Env
	Store   *term.Store
	Reducer *rewrite.Reducer
	Writer  *parser.Writer

	// Statement is as it was typed, with its lambdas. It is zero within Job.Do.
	Statement parser.Statement
	// Ordinal is the place of a term among the terms of the job, from 1.
	Ordinal int
	// Record is of the type of Command.Record, and starts empty. It is written
	// if the call fails or has a Result.
	Record report.Record
	Out    Output
	// IsColonWord reports whether a line may start with a colon and that word.
	IsColonWord func(word string) bool

	// spelt is the term that the latest spelling out of names has made.
	spelt term.Term
	// to is the notation of the output, which is Plan.To.
	to parser.Notation
	// typed says that its terms may hold lambdas, which is Plan.Typed.
	typed bool
	// checker is made when a type is first needed.
	checker *types.Checker
}

// An Output takes what one call has to say, and keeps it in the order of the input.
type Output interface {
	// Write takes text that is not cut to fit a terminal, such as a picture.
	io.Writer
	// Line writes a line of text, with a comment unless that is empty.
	Line(text Text, comment string) error
	// Result is the call's last Line, or with Setup.Records its record's result.
	Result(text Text, comment string) error

	// Note gives the user a note on the statement, once for each subject.
	Note(subject, text string)
	// Refute says that a check said no, and why. The call still has its Result.
	Refute(why string)
	// Plot has add called with the chart of --plot.
	Plot(add func(*Plot))
	// Remember makes t the last result, which _ stands for. If later is not
	// nil, _ is what it makes of t, which is built only if _ is used.
	Remember(t term.Term, later func(*Call, term.Term) (term.Term, error))

	// Progress is what a terminal shows of long work. It is for a plan whose
	// terms run one at a time.
	Progress() *report.Progress
	// Audience says who reads the output.
	Audience() Audience
	// Ask puts a question to the person at the REPL, with the clock stopped.
	Ask(prompt string) (string, error)
}

// An Audience says who reads a command's output.
type Audience struct {
	// Person says that a person reads the results, and Colour that a
	// report.Style will show in them.
	Person, Colour bool
	// ReadsNotes says that a person reads the messages.
	ReadsNotes bool
	// Answers says that Output.Ask has someone to ask.
	Answers bool
	// Recalls says that Output.Remember has an effect.
	Recalls bool
	// InPlace says that the output will replace the input, so skiff must be able to read it.
	InPlace bool
}

// A Job is all that a command which takes no terms has for its whole run.
type Job interface {
	// Do runs work under the limits, and reports its result or its error. It
	// returns false if work failed or the job has been stopped. Every call
	// has the same Store and Meter, so an iterator over them may span calls.
	Do(work func(*Call) error) bool
	// Share does parts 0 to n-1 of the job on every core, and gives their output
	// in that order.
	Share(n int, work func(i int, part Part))
	// Progress is what a terminal shows of work that passes a second.
	Progress() *report.Progress

	// Sources returns the files that these operands name, and then the texts of -e.
	Sources(operands []string) []Source
	// Interpret reads src as a skiff file in some notation. It takes the
	// definitions, and gives each term to each. It returns false if anything failed.
	Interpret(src Source, from parser.Notation, each func(*Call, term.Term) error) bool

	// Streams hands the input and the output to a program that the user runs.
	Streams() (io.Reader, io.Writer, error)
	// Exit sets the exit code, unless a failure has a worse one.
	Exit(report.Status)
}

// A Part is one share of a job. Its methods are those of Job.
type Part interface {
	Do(work func(*Call) error) bool
	Exit(report.Status)
}

// A Source is a file or a text for a command to read.
type Source struct {
	// Name is for messages, and Extension is a file's, as in Setup.
	Name, Extension string
	IsFile          bool
	Open            func() (io.ReadCloser, error)
}

// An Answered error belongs to a statement that has its line of output all the same.
type Answered struct{ Err error }

func (a *Answered) Error() string { return a.Err.Error() }
func (a *Answered) Unwrap() error { return a.Err }

// A CutShort error is from work that was stopped, and says how far it came. If
// Ctrl-C stopped it, that takes the place of the job's own message and exit code.
type CutShort struct{ Err error }

func (c *CutShort) Error() string { return c.Err.Error() }
func (c *CutShort) Unwrap() error { return c.Err }

// ReserveNodes says whether there is room for so many new nodes, which a
// growing store holds up to three times.
func (c *Call) ReserveNodes(nodes uint64) error {
	if nodes >= 1<<31 {
		return noAnswerf("that is too big to build: a term has at most 2^31 nodes")
	}
	return c.Meter.Reserve(3 * term.NodeBytes * int64(nodes))
}

// foldBytes is the most memory that sizing, flattening or drawing takes for a node.
const foldBytes = 96

// reserveFold says whether there is room for such work on any term in the store.
func (c *Call) reserveFold() error { return c.Meter.Reserve(foldBytes * int64(c.Store.Len())) }

// paint styles text, if the output shows styles.
func (c *Call) paint(style report.Style, text string) string {
	if !c.Out.Audience().Colour {
		return text
	}
	return style.Paint(text)
}
