package command

import (
	"github.com/spf13/pflag"

	"skiff/postfix"
	"skiff/term"
)

func postfixCommand() *Command {
	return &Command{
		Name:  "postfix",
		Short: "Remove all parentheses, with postfix code of linear size",
		Long: `Postfix writes a term of n symbols as stack code of 3n + 1 symbols, or at most 2n
with --compact. The operators are ordinary rules, so the code reduces to the term.`,
		Examples: []Example{{"", "a (b c)"}, {"--compact --check", "a (b c (d e)) (f g) h"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &postfixOptions{}
			fs.BoolVar(&o.compact, "compact", false, "use the shorter code")
			bindCheck(fs, &o.check)
			o.expand.bind(fs)
			return o
		},
		Record:         &plainRecord{},
		SourceToSource: true,
	}
}

type postfixOptions struct {
	compact, check bool
	expand         expansion
}

func (o *postfixOptions) Plan(Setup) (Plan, error) {
	return Plan{Rewrite: o.encode, MaxSteps: graphSteps, SpellsOut: bool(o.expand)}, nil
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
