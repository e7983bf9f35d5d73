package command

import (
	"github.com/spf13/pflag"

	"skiff/postfix"
	"skiff/term"
)

func unflattenCommand() *Command {
	return &Command{
		Name:  "unflatten",
		Short: "Give back the term that a flat form stands for",
		Long: `Unflatten decodes postfix code, which starts with Begin, Start or binary@One. It
reduces any other term by the rules of R and F alone.`,
		Examples: []Example{{"", "R y x z"}, {"", "Start S Next K Tail K R x"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &unflattenOptions{}
			o.to.bindFlat(fs)
			return o
		},
		Record:         &plainRecord{},
		SourceToSource: true,
	}
}

type unflattenOptions struct{ to target }

func (o *unflattenOptions) Plan(setup Setup) (Plan, error) {
	return o.to.flatPlan(Plan{Rewrite: unflatten, MaxSteps: graphSteps}, setup)
}

func unflatten(c *Call, t term.Term) (Text, error) {
	var err error
	if postfix.IsCode(c.Store, t) {
		t, err = postfix.Decode(c.Store, t)
	} else {
		t, err = c.Reducer.Unflatten(c.Context, t)
	}
	if err != nil {
		return Text{}, err
	}
	c.Out.Remember(t, nil)
	return c.resultText(t)
}
