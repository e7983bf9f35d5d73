package session

import (
	"time"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/picture"
	"skiff/parser"
	"skiff/rewrite"
)

// Options holds the value of every flag. A flag is bound with its present
// value as the default, so that a command in the REPL inherits the settings.
type Options struct {
	// These say what one run reads and writes, and are never inherited.
	Texts, Use, Load []string
	Output, Plot     string

	JSON, TSV   bool
	From        parser.Notation
	Names       parser.Names
	Abstraction rewrite.Abstraction

	MaxSteps            optional
	MaxInput, MaxOutput count
	MaxMemory           memory
	Timeout             duration
	given               []string // the flags of the limits that the user has set

	Head, Fold, Stats bool
	As                rewrite.Shape

	Steps          optional
	Strategy       rewrite.Strategy
	Sizes, Summary bool

	Runs, Trace, Check, Compact, Expand bool
	To                                  parser.Notation
	Basis                               string

	DAG    bool
	Format picture.Format
	Depth  uint

	Witness, BFile, Full bool

	Random optional
	Seed   uint64
	Shard  shard
}

const (
	defaultSymbols = 10_000_000
	evalSteps      = 1_000_000_000
	traceSteps     = 10_000
)

// Defaults returns the options of a command that is given no flags.
func Defaults() Options {
	return Options{MaxInput: defaultSymbols, MaxOutput: defaultSymbols, MaxMemory: 2 << 30, Seed: 1, Shard: shard{1, 1}}
}

// inherited returns the options that a command within a run starts from.
func (o Options) inherited() Options {
	o.Texts, o.Use, o.Load, o.Output, o.Plot = nil, nil, nil, "", ""
	return o
}

// structured reports whether results are records and not lines of text.
func (o *Options) structured() bool { return o.JSON || o.TSV }

func (o *Options) timeout() time.Duration { return time.Duration(o.Timeout) }

// BindShared defines the flags that every command has.
func (o *Options) BindShared(fs *pflag.FlagSet) {
	fs.StringVarP(&o.Output, "output", "o", o.Output, "write to `FILE`, whole or not at all; it may be an input")
	fs.StringArrayVar(&o.Use, "use", o.Use, "use the library `LIB`: std or birds")
	fs.StringArrayVar(&o.Load, "load", o.Load, "load the definitions in `FILE`")
	o.bindSettings(fs)
}

// bindSettings defines the shared flags that :set can change.
func (o *Options) bindSettings(fs *pflag.FlagSet) {
	fs.BoolVar(&o.JSON, "json", o.JSON, "write JSON Lines, an object for each result")
	fs.BoolVar(&o.TSV, "tsv", o.TSV, "write the JSON fields as tab-separated columns")
	fs.Var(&o.From, "from", "read this `NOTATION`: plain, wolfram, unlambda, iota, jot, bcl or lazyk")
	fs.Var(&o.Names, "names", "split words in this `WAY`: auto, words, letters or lower")
	fs.Var(&o.Abstraction, "abstraction", "compile lambdas by this `METHOD`: eta, curry, turner or tromp")
	fs.Var(&o.MaxSteps, "max-steps", "stop a term after `N` steps; 0 for no limit (default 1e9; trace 1e4; run 0)")
	fs.Var(&o.Timeout, "timeout", "stop a term after this `TIME`, such as 500ms or 2m")
	fs.Var(&o.MaxMemory, "max-memory", "keep the process within this `SIZE`; 0 for no limit")
	fs.Var(&o.MaxOutput, "max-output", "refuse a result or trace of more than `N` symbols; 0 for no limit")
	fs.Var(&o.MaxInput, "max-input", "refuse a statement of more than `N` symbols; 0 for no limit")
}

// BindText defines -e, for the commands that read statements.
func (o *Options) BindText(fs *pflag.FlagSet) {
	fs.StringArrayVarP(&o.Texts, "expr", "e", o.Texts, "read `TEXT`, after any files; may be repeated")
}

func (o *Options) bindPlot(fs *pflag.FlagSet, what string) {
	fs.StringVar(&o.Plot, "plot", o.Plot, "plot "+what+" in `FILE`, a .svg or .png")
}

func (o *Options) bindExpand(fs *pflag.FlagSet) {
	fs.BoolVar(&o.Expand, "expand", o.Expand, "spell out defined names in built-in combinators")
}

func (o *Options) bindCheck(fs *pflag.FlagSet) {
	fs.BoolVar(&o.Check, "check", o.Check, "prove each result, by reducing it to the input")
}
