package command

import (
	"context"
	"errors"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

// A purifier turns a term into lambdas alone, as rewrite.Env.Pure does.
type purifier func(*rewrite.Env, context.Context, *term.Store, term.Term, limit.Set) (term.Term, error)

// purePlan is the plan for a notation that holds lambdas and nothing else: lam, blc or blc8.
func purePlan(to parser.Notation, setup Setup, purify purifier) (Plan, error) {
	if to == parser.BLC && setup.Extension == "blc8" {
		to = parser.BLC8
	}
	text := func(c *Call, t term.Term) (Text, error) { return pureText(c, t, to, purify) }
	if to != parser.BLC8 {
		return Plan{Rewrite: text, To: to, TermsOnly: true, Typed: true}, nil
	}
	if setup.Records {
		return Plan{}, usagef("a record cannot hold the bytes of blc8: use --to blc")
	}
	write := func(c *Call, t term.Term) error {
		if c.Out.Audience().Person {
			return errors.New("blc8 is bytes, which a terminal cannot show: give -o FILE.blc8, or use --to blc")
		}
		packed, err := text(c, t)
		if err != nil {
			return err
		}
		return packed.Write(c.Out)
	}
	return Plan{Each: write, To: to, Document: true, Typed: true}, nil
}

// pureText returns t as lambdas alone.
func pureText(c *Call, t term.Term, to parser.Notation, purify purifier) (Text, error) {
	if c.Ordinal > 1 && (to == parser.Lam || to == parser.BLC8) && !c.Setup.Records {
		return Text{}, errors.New("a file in " + to.String() + " holds one term, and this is another; put each in a file of its own")
	}
	pure, err := purify(c.Env, c.Context, c.Store, t, c.Limits)
	if err != nil {
		return Text{}, err
	}
	return c.termText(pure, to)
}
