package command

import (
	"io"
	"strings"

	"skiff/parser"
	"skiff/term"
)

// shrinkPlan is the plan of convert --shrink. A shrunk term stands alone, so
// the output has no definitions.
func (o *convertOptions) shrinkPlan(to parser.Notation, setup Setup) (Plan, error) {
	if isLambdas(to) {
		return Plan{Rewrite: shrinkLambdas, TermsOnly: true, Typed: true}.in(to, setup)
	}
	basis, letters := o.basis, machineBasis(to)
	switch {
	case !to.Machine():
	case basis == "":
		basis = letters
	case strings.Trim(basis, letters) != "":
		return Plan{}, usagef("--shrink --to %s has only the letters %s, and --basis %s has others", to, letters, basis)
	}
	shrink := func(c *Call, t term.Term) (Text, error) {
		t, err := c.Env.Shrink(c.Context, c.Store, t, basis, to, c.Setup.Abstraction, c.Limits)
		if err != nil {
			return Text{}, err
		}
		c.Out.Remember(t, nil)
		text, err := c.speltText(t)
		if to == parser.LazyK {
			text.Write = func(out io.Writer) error { return c.Writer.Mixed(out, t) }
		}
		return text, err
	}
	return Plan{Rewrite: shrink, TermsOnly: true, Typed: true}.in(to, setup)
}

func shrinkLambdas(c *Call, t term.Term) (Text, error) {
	t, err := c.Env.ShrinkLambdas(c.Context, c.Store, t, c.Limits)
	if err != nil {
		return Text{}, err
	}
	return c.speltText(t)
}
