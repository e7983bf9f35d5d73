package command

import (
	"fmt"
	"io"
	"slices"

	"skiff/cmd/internal/report"
	"skiff/flatten"
	"skiff/parser"
	"skiff/term"
)

// shrunk returns the flat form of t under --shrink.
func (o *flattenOptions) shrunk(c *Call, t term.Term) (Text, error) {
	plan, err := flatten.Shrink(c.Meter, c.Store, t)
	if err != nil {
		return Text{}, err
	}
	if plan.Length == term.Huge {
		return Text{}, report.Advise(noAnswerf("this term is too big to search: the shortest flat form found has over 10^18 symbols"), "postfix is linear")
	}
	if err := c.Limits.Fits(plan.Length); err != nil {
		return Text{}, report.Advise(fmt.Errorf("the shortest flat form found has %d symbols, which is %w", plan.Length, err), "postfix is linear")
	}
	flat, err := plan.Flat(c.Meter, c.Store, t)
	if err != nil {
		return Text{}, err
	}

	build := func(c *Call, t term.Term) (term.Term, error) {
		if err := c.ReserveNodes(plan.Length); err != nil {
			return term.None, err
		}
		flat, err := plan.Flat(c.Meter, c.Store, t)
		if err != nil {
			return term.None, err
		}
		return c.Store.Collect(flat), nil
	}
	if o.check {
		if err := verify(c, t, build); err != nil {
			return Text{}, err
		}
	}
	if c.Statement.Kind == parser.Term {
		if err := o.explain(c, t, plan); err != nil {
			return Text{}, err
		}
	}
	if c.Out.Audience().Recalls {
		c.Out.Remember(t, build)
	}
	return Text{plan.Length, func(out io.Writer) error { return c.Writer.Flat(out, flat) }}, nil
}

// explain says if no form is shorter, and shows the derivation if it is wanted.
func (o *flattenOptions) explain(c *Call, t term.Term, plan flatten.Plan) error {
	size := c.Store.Size(t)
	c.Record.(*flattenRecord).Shortest = plan.Shortest
	if plan.Shortest && plan.Length > size && !c.Setup.Records {
		c.Out.Note("shortest "+c.Statement.Text, fmt.Sprintf("%d symbols is the shortest possible", plan.Length))
	}
	if !o.trace {
		return nil
	}
	// The lines are all made before the first is shown, so they are counted
	// first. Each has one symbol more than the last.
	symbols := float64(plan.Length-size+1) * float64(plan.Length+size) / 2
	if err := c.Limits.Fits(uint64(min(symbols, 1<<63))); err != nil {
		return fmt.Errorf("the trace is %w", err)
	}
	lines, err := plan.Trace(c.Meter, c.Store, t)
	if err != nil {
		return err
	}
	return derive(c, slices.Values(lines))
}
