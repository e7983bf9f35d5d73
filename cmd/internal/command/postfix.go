package command

import (
	"fmt"

	"github.com/spf13/pflag"

	"skiff/postfix"
	"skiff/rewrite"
	"skiff/term"
)

func postfixCommand() *Command {
	return &Command{
		Name:  "postfix",
		Short: "Remove all parentheses, with postfix code of linear size",
		Long: `Postfix writes a term of n symbols as stack code of 3n + 1 symbols, or at most 2n
with --compact. The operators are ordinary rules, so the code reduces to the term.
With --binary, a closed term is spelt in S and K, and then in Zero and One alone.`,
		Examples: []Example{{"", "a (b c)"}, {"--compact --check", "a (b c (d e)) (f g) h"}, {"--binary --use binary", "S K K"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &postfixOptions{}
			fs.BoolVar(&o.compact, "compact", false, "use the shorter code")
			fs.BoolVar(&o.binary, "binary", false, "use two combinators alone, for a closed term")
			bindCheck(fs, &o.check)
			o.expand.bind(fs)
			o.to.bindFlat(fs)
			return o
		},
		Record:         &plainRecord{},
		SourceToSource: true,
	}
}

type postfixOptions struct {
	compact, binary, check bool
	expand                 expansion
	to                     target
}

func (o *postfixOptions) Plan(setup Setup) (Plan, error) {
	if o.binary && o.compact {
		return Plan{}, clash("--binary", "--compact")
	}
	if o.binary {
		return o.to.flatPlan(Plan{Rewrite: o.encodeBinary, MaxSteps: graphSteps, SpellsOut: true, TermsOnly: true}, setup)
	}
	return o.to.flatPlan(Plan{Rewrite: o.encode, MaxSteps: graphSteps, SpellsOut: bool(o.expand)}, setup)
}

func (o *postfixOptions) encode(c *Call, t term.Term) (Text, error) {
	t, err := o.expand.apply(c, t)
	if err != nil {
		return Text{}, err
	}
	code := flattener{postfix.Length, postfix.Encode}
	if o.compact {
		code = flattener{postfix.CompactLength, postfix.Compact}
	}
	length := code.length(c.Store, t)
	if length == c.Store.Size(t) { // it is flat, and stays as it is
		if err := noteAmbiguity(c, t); err != nil {
			return Text{}, err
		}
	}
	return code.text(c, t, length, o.check)
}

func (o *postfixOptions) encodeBinary(c *Call, t term.Term) (Text, error) {
	t, err := c.expand(t, "SK")
	if err != nil {
		return Text{}, err
	}
	code, err := postfix.Binary(c.Meter, c.Store, t)
	if err != nil {
		return Text{}, err
	}
	length := postfix.Length(c.Store, t)
	if err := c.Limits.Fits(length); err != nil {
		return Text{}, fmt.Errorf("the flat form has %d symbols, which is %w", length, err)
	}
	if o.check {
		if err := verifyBinary(c, t); err != nil {
			return Text{}, err
		}
	}
	if c.Out.Audience().Recalls {
		c.Out.Remember(t, buildBinary)
	}
	return c.flatText(length, code)
}

func buildBinary(c *Call, t term.Term) (term.Term, error) {
	if err := c.ReserveNodes(postfix.Length(c.Store, t)); err != nil {
		return term.None, err
	}
	code, err := postfix.Binary(c.Meter, c.Store, t)
	if err != nil {
		return term.None, err
	}
	return c.Store.Collect(code), nil
}

// verifyBinary runs the code for t on the engine, which stops when it has built t.
func verifyBinary(c *Call, t term.Term) error {
	code, err := buildBinary(c, t)
	if err != nil {
		return err
	}
	reducer := rewrite.NewReducer(postfix.Inert(c.Env), c.Store)
	defer reducer.Release()
	reducer.Limits = c.Limits
	result, err := reducer.Eval(c.Context, code)
	return checked(result.Term == postfix.MakeInert(c.Store, t), err)
}
