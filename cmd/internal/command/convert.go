package command

import (
	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

func convertCommand() *Command {
	return &Command{
		Name:  "convert",
		Short: "Write each term in another notation or basis",
		Long: `Convert compiles lambdas and keeps definitions and comments. The machine notations
(unlambda, iota, jot, bcl, lazyk) hold terms only, so defined names are spelt out.
The lambda notation gives the beta normal form of what was typed, and lam, blc and
blc8 give what was typed, with every name spelt out as its lambda. LaTeX gives what
was typed, unless --expand, --basis or --abstraction asks for combinators.
With --shrink it writes the smallest equal term that it can find, and nothing else.`,
		Examples: []Example{
			{"", `\x y. y x`},
			{"--trace", `\x y. y x`},
			{"--to wolfram", "S K K x"},
			{"--basis SK", "B C"},
			{"--basis BCI", `\x y z. z y x`},
			{"--to lambda", "S (K S) K"},
			{"--to blc", `\x y. y x`},
			{"--shrink --basis SKI", `\f x. f (f (f (f x)))`},
			{"--from bcl", "11010000"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &convertOptions{}
			o.to.bind(fs)
			fs.BoolVar(&o.trace, "trace", false, "show each clause of bracket abstraction")
			fs.StringVar(&o.basis, "basis", "", "compile for these `LETTERS`, such as SK, BCKW or BCI")
			o.expand.bind(fs)
			fs.BoolVar(&o.shrink, "shrink", false, "search for the smallest equal term, by the size in its notation")
			return o
		},
		Record:         &convertRecord{},
		SourceToSource: true,
	}
}

type convertOptions struct {
	to            target
	basis         string
	expand        expansion
	shrink, trace bool
}

type convertRecord struct {
	report.Head
	Trace   []string  `json:"trace,omitzero" tsv:"-"`
	Redexes [][]place `json:"redexes,omitzero" tsv:"-"`
}

func (o *convertOptions) Plan(setup Setup) (Plan, error) {
	to := o.to.notation(setup)
	if o.basis != "" && isLambdas(to) {
		return Plan{}, clash("--basis", "--to "+to.String())
	}
	if o.basis != "" {
		if err := rewrite.CheckBasis(o.basis); err != nil {
			return Plan{}, usagef("%w", err)
		}
	}
	plan := Plan{Rewrite: o.convert, MaxSteps: graphSteps, SpellsOut: bool(o.expand) || o.basis != ""}
	switch {
	case o.trace && o.shrink:
		return Plan{}, clash("--trace", "--shrink")
	case o.trace && to != parser.Plain && to != parser.LaTeX:
		return Plan{}, usagef("--trace mixes lambdas and combinators, so it writes plain or latex")
	case o.trace:
		plan.Rewrite, plan.Typed, plan.Lossy = o.derive, true, true
	case o.shrink:
		return o.shrinkPlan(to, setup)
	case to == parser.Lambda:
		plan.Rewrite, plan.SpellsOut = lambdaText, true
	case isLambdas(to), to == parser.LaTeX && !plan.SpellsOut && setup.Abstraction == rewrite.Eta:
		plan = Plan{Rewrite: (*Call).resultText, Typed: true}
	}
	return plan.in(to, setup)
}

func (o *convertOptions) convert(c *Call, t term.Term) (Text, error) {
	t, err := o.spell(c, t)
	if err == nil {
		t, err = c.spell(t)
	}
	if err != nil {
		return Text{}, err
	}
	c.Out.Remember(t, nil)
	return c.speltText(t)
}

// spell returns t in the symbols that the flags allow.
func (o *convertOptions) spell(c *Call, t term.Term) (term.Term, error) {
	switch {
	case o.basis != "":
		return c.expand(t, o.basis)
	case c.to.Machine():
		return t, nil // the notation spells out every name
	}
	return o.expand.apply(c, t)
}
