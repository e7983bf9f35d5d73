package session

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/rewrite"
	"skiff/term/choice"
)

// options are the settings that all commands share, and that none sees.
type options struct {
	json, tsv           bool
	maxInput, maxOutput command.Count
	maxMemory           memory
	timeout             duration
}

const (
	defaultSymbols = 10_000_000
	defaultMemory  = 2 << 30
)

// bindShared defines the settings that all commands share, and sets them to their defaults.
func bindShared(fs *pflag.FlagSet, o *options, setup *command.Setup) {
	*o = options{maxInput: defaultSymbols, maxOutput: defaultSymbols, maxMemory: defaultMemory}
	fs.BoolVar(&o.json, "json", false, "write JSON Lines, an object for each result")
	fs.BoolVar(&o.tsv, "tsv", false, "write the JSON fields as tab-separated columns")
	fs.Var(&setup.From, "from", "read this `NOTATION`: plain, wolfram, unlambda, iota, jot, bcl, lazyk, lam, blc or blc8")
	fs.Var(&setup.Names, "names", "split words in this `WAY`: auto, words, letters or lower")
	fs.Var(&setup.Abstraction, "abstraction", "compile lambdas by this `METHOD`: eta, curry, turner or tromp")
	fs.Var(&setup.MaxSteps, "max-steps", "stop a term after `N` steps; 0 for no limit (default 1e9; trace 1e4; mark 1e6; survey 1e7; run 0)")
	fs.Var(&o.timeout, "timeout", "stop a term after this `TIME`, such as 500ms or 2m")
	fs.Var(&o.maxMemory, "max-memory", "keep the process within this `SIZE`; 0 for no limit")
	fs.Var(&o.maxOutput, "max-output", "refuse a result or trace of more than `N` symbols; 0 for no limit")
	fs.Var(&o.maxInput, "max-input", "refuse a statement of more than `N` symbols; 0 for no limit")
}

// isShared reports whether flag is a setting of all commands.
func isShared(flag string) bool { return sharedSettings().Lookup(flag) != nil }

func sharedSettings() *pflag.FlagSet {
	fs := newFlagSet()
	bindShared(fs, &options{}, &command.Setup{})
	return fs
}

func newFlagSet() *pflag.FlagSet {
	fs := pflag.NewFlagSet("skiff", pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	fs.SortFlags = false
	return fs
}

// SharedFlags returns the flags that every command has.
func SharedFlags() *pflag.FlagSet {
	fs := sharedSettings()
	fs.StringP("output", "o", "", "write to `FILE`, whole or not at all")
	fs.StringArray("use", nil, "use the library `LIB`: "+either(rewrite.Libraries()))
	fs.StringArray("load", nil, "load the definitions in `FILE`")
	return fs
}

// Flags returns the other flags that cmd has on the command line.
func Flags(cmd *command.Command) *pflag.FlagSet {
	fs := ownFlags(cmd)
	if cmd.Takes == command.Terms || cmd.Takes == command.Programs {
		fs.StringArrayP("expr", "e", nil, "read `TEXT`, after any files; may be repeated")
	}
	if cmd.SourceToSource {
		fs.BoolP("write", "w", false, "rewrite each file in place")
		fs.String("out-dir", "", "write each file under its own name in `DIR`")
	}
	return fs
}

// ownFlags returns those that it has after a colon too.
func ownFlags(cmd *command.Command) *pflag.FlagSet {
	fs := newFlagSet()
	cmd.Options(fs)
	if cmd.Plots != "" {
		fs.String("plot", "", "plot "+cmd.Plots+" in `FILE`, a .svg or .png")
	}
	return fs
}

// colonFlags returns all the flags that cmd has after a colon.
func colonFlags(cmd *command.Command) *pflag.FlagSet {
	fs := ownFlags(cmd)
	fs.AddFlagSet(SharedFlags())
	return fs
}

// A request holds the flags that say what one job reads and writes. They are
// no settings, so no other job inherits them.
type request struct {
	texts, use, load     []string
	output, plot, outDir string
	write, hasOutDir     bool
	// inLaTeX says that it is a colon line whose answer becomes part of a LaTeX text.
	inLaTeX bool
}

// take takes a flag's value, and reports whether it is one of a request's.
func (r *request) take(f *pflag.Flag) bool {
	list := func() []string { return f.Value.(pflag.SliceValue).GetSlice() }
	switch f.Name {
	case "expr":
		r.texts = list()
	case "use":
		r.use = list()
	case "load":
		r.load = list()
	case "output":
		r.output = f.Value.String()
	case "plot":
		r.plot = f.Value.String()
	case "out-dir":
		r.outDir, r.hasOutDir = f.Value.String(), true
	case "write":
		r.write = f.Value.String() == "true"
	default:
		return false
	}
	return true
}

func requestOf(fs *pflag.FlagSet) request {
	var r request
	fs.Visit(func(f *pflag.Flag) { r.take(f) })
	return r
}

func (r *request) toFile() bool        { return r.output != "" && r.output != "-" }
func (r *request) rewritesFiles() bool { return r.write || r.hasOutDir }

// ExplainFlag adds a spelling hint to an error from parsing fs.
func ExplainFlag(fs *pflag.FlagSet, err error) error {
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return fmt.Errorf("%w%s", err, choice.Hint("--"+e.GetSpecifiedName(), slices.Values(prefixed("--", flagNames(fs)))))
	}
	return err
}

// Choices returns the values of a flag whose help ends in a list, as in ": a, b or c".
func Choices(flag *pflag.Flag) []string {
	_, list, _ := strings.Cut(flag.Usage, ": ")
	if !strings.Contains(list, " or ") {
		return nil
	}
	return strings.Fields(strings.NewReplacer(",", "", " or ", " ").Replace(list))
}

// either returns names as a list, as in "a, b or c".
func either(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func flagNames(fs *pflag.FlagSet) []string {
	var names []string
	fs.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

// prefixed returns each name after the mark that users type before it.
func prefixed(mark string, names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = mark + name
	}
	return list
}
