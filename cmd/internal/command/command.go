// Package command holds skiff's commands: for each, its help, its options, its
// record, and what it does with a term. A command knows nothing of workers,
// order, terminals or paths. The session deals with those, and gives it a Call.
package command

import (
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
)

// All returns the table of commands. The first is the one that a bare term gets.
func All() []*Command {
	return []*Command{
		evalCommand(),
		traceCommand(),
		typeCommand(),
		flattenCommand(),
		postfixCommand(),
		unflattenCommand(),
		sizeCommand(),
		convertCommand(),
		drawCommand(),
		findCommand(),
		biggestCommand(),
		termsCommand(),
		surveyCommand(),
		runCommand(),
		markCommand(),
		stepCommand(),
	}
}

// A Command is what is known of a command before it has flags.
type Command struct {
	Name string
	// Alias, if set, also calls it after a colon, though other names start so too.
	Alias string
	Takes Operands
	// Args names the operands in help, unless they are terms.
	Args        string
	Short, Long string
	Examples    []Example

	// Options returns the command's own options at their defaults, with their
	// flags defined in fs. Each value must be one that Set(String()) restores.
	Options func(fs *pflag.FlagSet) Options
	// Record is of the type that --json and --tsv write. If it is nil, the
	// command refuses those flags.
	Record report.Record
	// Plots says what --plot shows. If it is empty, there is no such flag.
	Plots string
	// SourceToSource says that its plans have Rewrite, and gives it -w and --out-dir.
	SourceToSource bool
	// REPLOnly keeps it off the command line.
	REPLOnly bool
}

// Options are the values of a command's own flags.
type Options interface {
	// Plan says what the command will do, or why its flags do not go together.
	// The session asks again whenever a setting changes.
	Plan(Setup) (Plan, error)
}

// Operands says what a command's arguments are.
type Operands uint8

const (
	Terms    Operands = iota // statements, from files, -e or standard input
	Programs                 // files or -e, which the command reads itself
	Files                    // files, which the command reads itself
	Words                    // anything else, such as a number
)

// An Example is a use of a command, which help shows as a shell's line or the REPL's.
type Example struct {
	Flags, Operand string
}

// Shell returns an example as a command line.
func (c *Command) Shell(e Example) string {
	if c.Takes == Terms {
		e.Operand = "-e " + ShellQuote(e.Operand)
	}
	return joinWords("skiff", c.Name, e.Flags, e.Operand)
}

// Line returns an example as a line for the REPL.
func (c *Command) Line(e Example) string { return joinWords(":"+c.Name, e.Flags, e.Operand) }

// ShellQuote returns text as one word for a POSIX shell.
func ShellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func joinWords(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
