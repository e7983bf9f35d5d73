package command

import (
	"fmt"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/flatten"
	"skiff/term"
)

// A flattener is a way to remove parentheses: what flatten and postfix share.
type flattener struct {
	length func(*term.Store, term.Term) uint64
	stream func(*term.Store, term.Term) term.Flat
}

func bindCheck(fs *pflag.FlagSet, check *bool) {
	fs.BoolVar(check, "check", false, "prove each result, by reducing it to the input")
}

// text returns the flat form of t, which has so many symbols, and proves it if check is set.
func (f flattener) text(c *Call, t term.Term, length uint64, check bool) (Text, error) {
	if err := c.Limits.Fits(length); err != nil {
		return Text{}, fmt.Errorf("the flat form has %d symbols, which is %w", length, err)
	}
	if check {
		if err := verify(c, t, f.build); err != nil {
			return Text{}, err
		}
	}
	f.remember(c, t)
	return c.flatText(length, f.stream(c.Store, t))
}

// verify proves that build flattens every term of the shape of t.
func verify(c *Call, t term.Term, build func(*Call, term.Term) (term.Term, error)) error {
	ok, err := c.Reducer.Verify(c.Context, t, func(t term.Term) (term.Term, error) { return build(c, t) })
	return checked(ok, err)
}

// checked returns the error of a check, given whether it found the original again.
func checked(ok bool, err error) error {
	if err == nil && !ok {
		return report.Failf(report.Refuted, "the check failed: the flat form does not reduce to the original")
	}
	return err
}

// remember makes the flat form of t the last result, without building it.
func (f flattener) remember(c *Call, t term.Term) {
	if c.Out.Audience().Recalls {
		c.Out.Remember(t, f.build)
	}
}

func (f flattener) build(c *Call, t term.Term) (term.Term, error) {
	if err := c.ReserveNodes(f.length(c.Store, t)); err != nil {
		return term.None, err
	}
	return c.Store.Collect(f.stream(c.Store, t)), nil
}

// noteAmbiguity warns if unflatten will not give t back as it is.
func noteAmbiguity(c *Call, t term.Term) error {
	ambiguous, err := flatten.Ambiguous(c.Meter, c.Store, t)
	if ambiguous {
		c.Out.Note("R or F", "this term has an R or F with all its arguments, so unflatten will give an equal term and not the same one")
	}
	return err
}
