package session

import (
	"github.com/spf13/pflag"

	"skiff/flatten"
	"skiff/parser"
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
		Bind: func(o *Options, fs *pflag.FlagSet) {
			fs.BoolVar(&o.Compact, "compact", o.Compact, "use the shorter code")
			o.bindCheck(fs)
			o.bindExpand(fs)
		},
		form:     (*worker).postfix,
		columns:  statementColumns(""),
		maxSteps: evalSteps,
	}
}

func (w *worker) postfix(t term.Term, kind parser.Kind) (form, error) {
	t, err := w.expandIfAsked(t)
	if err != nil {
		return form{}, err
	}
	if w.opt.Compact {
		length := postfix.CompactLength(w.store, t)
		if length == w.store.Size(t) { // it is flat, and stays as it is
			if ambiguous, _ := flatten.Ambiguous(nil, w.store, t); ambiguous {
				w.noteRedex()
			}
		}
		return w.flatForm(t, flattener{postfix.CompactLength, postfix.Compact}, length)
	}
	return w.flatForm(t, flattener{postfix.Length, postfix.Encode}, postfix.Length(w.store, t))
}
