package command

import (
	"fmt"

	"skiff/parser"
	"skiff/rewrite/step"
	"skiff/term"
)

// derive is convert --trace. It compiles t, which is as it was typed, and shows
// each clause of bracket abstraction on the way.
func (o *convertOptions) derive(c *Call, t term.Term) (Text, error) {
	spellsOut := bool(o.expand) || o.basis != ""
	compile := compileLater
	if spellsOut {
		compile = o.spell
	}
	result, err := compile(c, t)
	if err != nil {
		return Text{}, err
	}
	c.spelt = result
	c.Out.Remember(result, nil)
	if c.Statement.Kind == parser.Check {
		return c.resultText(result)
	}

	start := c.Env.Bind(c.Store, t)
	if spellsOut {
		start, err = c.Env.Inline(c.Context, c.Store, t, c.Limits)
		if err != nil {
			return Text{}, err
		}
	}
	end := c.Env.Bind(c.Store, result)
	if c.Statement.Kind == parser.Definition && start == end {
		return c.resultText(result)
	}
	record := c.Record.(*convertRecord)
	lines := listing{call: c, relation: "=", lines: &record.Trace, places: &record.Redexes}
	last, err := o.clauses(&lines, start, end)
	if err != nil {
		return Text{}, fmt.Errorf("in the trace: %w", err)
	}
	if c.Statement.Kind == parser.Term {
		return lines.end(last)
	}
	// A definition follows the derivation of its body.
	if err := lines.add(last); err != nil {
		return Text{}, err
	}
	if err := lines.flush(); err != nil {
		return Text{}, err
	}
	return c.resultText(result)
}

// clauses adds the lines that lead from start to result, and returns the last, which it leaves out.
func (o *convertOptions) clauses(lines *listing, start, result term.Term) (row, error) {
	c := lines.call
	trace, err := step.NewTrace(c.Meter, c.Store, c.Setup.Abstraction.Clauses(c.Store, o.basis), start, step.Outer)
	if err != nil {
		return row{}, err
	}
	for {
		text, err := lines.termText(trace.Term(), trace.Redexes())
		if err != nil {
			return row{}, err
		}
		line := row{text, trace.Steps(), trace.Used()}
		_, stepped, err := trace.Step()
		if err != nil || !stepped && trace.Term() == result {
			return line, err
		}
		if err := lines.add(line); err != nil {
			return row{}, err
		}
		if !stepped { // what is left is to spell combinators in the basis
			text, err := lines.termText(result, nil)
			return row{text: text}, err
		}
	}
}
