package command

import (
	"fmt"
	"slices"

	"skiff/cmd/internal/report"
	"skiff/flatten"
	"skiff/parser"
	"skiff/term"
)

// shrunk returns the flat form of t under --shrink.
func (o *flattenOptions) shrunk(c *Call, t term.Term) (Text, error) {
	plan, err := o.shrinker.Shrink(c.Meter, c.Store, t)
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
	if c.Out.Audience().Recalls {
		c.Out.Remember(t, build)
	}
	if c.Statement.Kind != parser.Term {
		return c.flatText(plan.Length, flat)
	}
	comment := sayShortest(c, t, plan)
	var text Text
	if o.trace {
		text, err = deriveShrunk(c, t, plan)
	} else {
		text, err = c.flatText(plan.Length, flat)
	}
	text.Comment = comment
	return text, err
}

// sayShortest says if no form is shorter. A person gets that as a comment on
// the result, which it returns. Output that is kept stays clear of it.
func sayShortest(c *Call, t term.Term, plan flatten.Plan) (comment string) {
	c.Record.(*flattenRecord).Shortest = plan.Shortest
	if !plan.Shortest || plan.Length == c.Store.Size(t) || c.Setup.Records {
		return ""
	}
	words := fmt.Sprintf("%d symbols is the shortest possible", plan.Length)
	if c.Out.Audience().Person && c.to == parser.Plain {
		return "# " + words
	}
	c.Out.Note("shortest "+c.Store.String(t), words)
	return ""
}

func deriveShrunk(c *Call, t term.Term, plan flatten.Plan) (Text, error) {
	size := c.Store.Size(t)
	// The lines are all made before the first is shown, so they are counted
	// first. Each has one symbol more than the last.
	symbols := float64(plan.Length-size+1) * float64(plan.Length+size) / 2
	if err := c.Limits.Fits(uint64(min(symbols, 1<<63))); err != nil {
		return Text{}, fmt.Errorf("the trace is %w", err)
	}
	lines, err := plan.Trace(c.Meter, c.Store, t)
	if err != nil {
		return Text{}, err
	}
	return derive(c, slices.Values(lines))
}
