package command

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
)

// A plainRecord is that of a command with no fields of its own.
type plainRecord struct{ report.Head }

// rewrite rewrites the terms of a statement, and keeps the rest of it.
func (p *Plan) rewrite(c *Call, st parser.Statement, restated bool) error {
	var (
		text Text
		err  error
	)
	switch {
	case st.Kind == parser.Term:
		text, err = p.Rewrite(c, st.Term)
	case p.TermsOnly && st.Kind == parser.Definition:
		return nil
	case p.TermsOnly:
		return errors.New("this output holds terms only, so it has no checks")
	case st.Kind == parser.Check:
		text, err = p.rewriteCheck(c, st)
	default:
		text, err = p.rewriteDefinition(c, st, restated)
	}
	if err != nil {
		return err
	}
	if p.TermsOnly {
		return c.Out.Result(text, "")
	}
	return c.Out.Result(text, strings.TrimSpace(text.Comment+"  "+st.Comment))
}

// rewriteCheck rewrites each side. LaTeX has a chain as an aligned derivation.
func (p *Plan) rewriteCheck(c *Call, st parser.Statement) (Text, error) {
	left, err := p.Rewrite(c, st.Term)
	if err != nil {
		return Text{}, err
	}
	aligned := p.To == parser.LaTeX && len(st.Links) > 1 && !c.Setup.Records
	parts := []Text{left}
	for i, link := range st.Links {
		right, err := p.Rewrite(c, link.Term)
		if err != nil {
			return Text{}, err
		}
		// Terms that are rewritten stay equal, but one may no longer reduce to the other.
		if left.term != leftOf(c.Statement, i) || right.term != c.Statement.Links[i].Term {
			link.Kind = parser.Equals
		}
		sign := " " + link.Kind.In(p.To) + " "
		if aligned {
			sign = alignNext(link.Kind.In(p.To))
		}
		parts = append(parts, Literal(sign), right)
		left = right
	}
	text := concat(parts...)
	if aligned {
		text = concat(Literal(alignStart), text, Literal(alignEnd))
		text.Block = true
	}
	return text, c.Limits.Fits(text.Symbols)
}

// rewriteDefinition leaves the body of a restated built-in alone, since any
// other body would take the name over.
func (p *Plan) rewriteDefinition(c *Call, st parser.Statement, restated bool) (Text, error) {
	var (
		body Text
		err  error
	)
	c.spelt = st.Term
	switch {
	case !restated:
		body, err = p.Rewrite(c, st.Term)
	case p.To == parser.Wolfram || p.To == parser.LaTeX:
		body, err = c.termText(st.Term, p.To)
	case c.Setup.Names == parser.Auto && c.Setup.From.Value == parser.Plain:
		return Literal(st.Text), nil
	default: // as typed, it may not read the same in the output
		body, err = c.termText(st.Term, parser.Plain)
	}
	// The left side must not capture a symbol that spelling out has brought in.
	written := c.spelt
	return Text{Symbols: body.Symbols, Write: func(out io.Writer) error {
		defer c.Writer.End()
		if err := c.Writer.HeadIn(out, st.Name, st.Params, written, p.To); err != nil {
			return err
		}
		return body.Write(out)
	}}, err
}

// expand spells out the defined names in t, as they stand now: in the letters
// of basis, or in any built-in combinators if that is empty.
func (c *Call) expand(t term.Term, basis string) (term.Term, error) {
	t, err := c.Env.Expand(c.Context, c.Store, t, basis, c.Setup.Abstraction, c.Limits)
	c.spelt = t
	return t, err
}

// An expansion is the value of --expand.
type expansion bool

func (e *expansion) bind(fs *pflag.FlagSet) {
	fs.BoolVar((*bool)(e), "expand", false, "spell out defined names in built-in combinators")
}

func (e expansion) apply(c *Call, t term.Term) (term.Term, error) {
	if !e {
		return t, nil
	}
	return c.expand(t, "")
}
