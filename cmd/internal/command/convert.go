package command

import (
	"errors"

	"github.com/spf13/pflag"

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
blc8 give what was typed, with every name spelt out as its lambda.
With --shrink it writes the smallest equal term that it can find, and nothing else.`,
		Examples: []Example{
			{"", `\x y. y x`},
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
			fs.Var(&o.to, "to", "write this `NOTATION`: plain, tight, wolfram, unlambda, iota, jot, bcl, lazyk, lambda, lam, blc or blc8")
			fs.StringVar(&o.basis, "basis", "", "compile for these `LETTERS`, such as SK, BCKW or BCI")
			o.expand.bind(fs)
			fs.BoolVar(&o.shrink, "shrink", false, "search for the smallest equal term, by the size in its notation")
			return o
		},
		Record:         &plainRecord{},
		SourceToSource: true,
	}
}

type convertOptions struct {
	to     parser.Notation
	basis  string
	expand expansion
	shrink bool
}

func (o *convertOptions) Plan(setup Setup) (Plan, error) {
	if o.shrink {
		return o.shrinkPlan(setup)
	}
	if o.to.Binary() || o.to == parser.Lam {
		if o.basis != "" {
			return Plan{}, clash("--basis", "--to "+o.to.String())
		}
		return purePlan(o.to, setup, (*rewrite.Env).Pure)
	}
	plan := Plan{Rewrite: o.convert, MaxSteps: graphSteps, To: o.to, TermsOnly: o.to.Machine(), Lossy: o.to == parser.Wolfram}
	plan.SpellsOut = bool(o.expand) || o.basis != "" || o.to == parser.Lambda
	if o.to == parser.Lambda {
		plan.Rewrite = lambdaText
	}
	if o.basis == "" {
		return plan, nil
	}
	if o.to == parser.Lambda {
		return Plan{}, clash("--basis", "--to lambda")
	}
	if err := rewrite.CheckBasis(o.basis); err != nil {
		return Plan{}, usagef("%w", err)
	}
	return plan, nil
}

func (o *convertOptions) convert(c *Call, t term.Term) (Text, error) {
	t, err := o.spell(c, t)
	if err != nil {
		return Text{}, err
	}
	if err := oneProgram(c, o.to); err != nil {
		return Text{}, err
	}
	c.Out.Remember(t, nil)
	return c.termText(t, o.to)
}

// oneProgram objects to a second Lazy K program, which would read as the argument of the first.
func oneProgram(c *Call, to parser.Notation) error {
	const one = "a Lazy K file holds one program, and this is another; put each in a file to run it"
	switch {
	case c.Ordinal > 1 && c.Setup.Extension == "lazy":
		return errors.New(one)
	case c.Ordinal == 2 && to == parser.LazyK && !c.Setup.Records:
		c.Out.Note("programs", one)
	}
	return nil
}

// spell returns t in the symbols that the flags and the notation allow.
func (o *convertOptions) spell(c *Call, t term.Term) (term.Term, error) {
	var err error
	switch {
	case o.basis != "":
		t, err = c.expand(t, o.basis)
	case !o.to.Machine():
		t, err = o.expand.apply(c, t)
	}
	if err != nil || !o.to.Machine() {
		return t, err
	}
	return c.expand(t, machineBasis(o.to))
}

// machineBasis returns the letters that a machine notation has.
func machineBasis(to parser.Notation) string {
	if to == parser.Jot || to == parser.BCL {
		return "SK"
	}
	return "SKI"
}
