package command

import (
	"io"
	"strings"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

// shrinkPlan is the plan of convert --shrink. A shrunk term stands alone, so
// the output has no definitions.
func (o *convertOptions) shrinkPlan(setup Setup) (Plan, error) {
	if o.to.Binary() || o.to == parser.Lam || o.to == parser.Lambda {
		if o.basis != "" {
			return Plan{}, clash("--basis", "--to "+o.to.String())
		}
		return purePlan(o.to, setup, (*rewrite.Env).ShrinkLambdas)
	}
	if err := rewrite.CheckBasis(o.basis); err != nil {
		return Plan{}, usagef("%w", err)
	}
	basis, letters := o.basis, machineBasis(o.to)
	switch {
	case !o.to.Machine():
	case basis == "":
		basis = letters
	case strings.Trim(basis, letters) != "":
		return Plan{}, usagef("--shrink --to %s has only the letters %s, and --basis %s has others", o.to, letters, basis)
	}
	shrink := func(c *Call, t term.Term) (Text, error) {
		if err := oneProgram(c, o.to); err != nil {
			return Text{}, err
		}
		t, err := c.Env.Shrink(c.Context, c.Store, t, basis, o.to, c.Setup.Abstraction, c.Limits)
		if err != nil {
			return Text{}, err
		}
		c.Out.Remember(t, nil)
		text, err := c.termText(t, o.to)
		if o.to == parser.LazyK {
			text.Write = func(out io.Writer) error { return c.Writer.Mixed(out, t) }
		}
		return text, err
	}
	return Plan{Rewrite: shrink, To: o.to, TermsOnly: true, Typed: true}, nil
}
