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
blc8 give what was typed, with every name spelt out as its lambda.`,
		Examples: []Example{
			{"", `\x y. y x`},
			{"--to wolfram", "S K K x"},
			{"--basis SK", "B C"},
			{"--basis BCI", `\x y z. z y x`},
			{"--to lambda", "S (K S) K"},
			{"--to blc", `\x y. y x`},
			{"--from bcl", "11010000"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &convertOptions{}
			fs.Var(&o.to, "to", "write this `NOTATION`: plain, tight, wolfram, unlambda, iota, jot, bcl, lazyk, lambda, lam, blc or blc8")
			fs.StringVar(&o.basis, "basis", "", "compile for these `LETTERS`, such as SK, BCKW or BCI")
			o.expand.bind(fs)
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
}

func (o *convertOptions) Plan(setup Setup) (Plan, error) {
	if o.to.Binary() || o.to == parser.Lam {
		if o.basis != "" {
			return Plan{}, clash("--basis", "--to "+o.to.String())
		}
		return purePlan(o.to, setup)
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
	// A second Lazy K program would read as the argument of the first.
	const one = "a Lazy K file holds one program, and this is another; put each in a file to run it"
	switch {
	case c.Ordinal > 1 && c.Setup.Extension == "lazy":
		return Text{}, errors.New(one)
	case c.Ordinal == 2 && o.to == parser.LazyK && !c.Setup.Records:
		c.Out.Note("programs", one)
	}
	c.Out.Remember(t, nil)
	return c.termText(t, o.to)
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
	switch {
	case err != nil || !o.to.Machine():
		return t, err
	case o.to == parser.Jot || o.to == parser.BCL:
		return c.expand(t, "SK")
	}
	return c.expand(t, "SKI")
}
