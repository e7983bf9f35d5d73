package command

import (
	"fmt"
	"io"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/stream"
)

// check answers a statement such as S K K == I, or a chain of such links, which
// gets the weakest of their answers. It takes st with its lambdas compiled.
func check(c *Call, st parser.Statement) error {
	c.Reducer.Limits.Steps = c.Setup.MaxSteps.Or(graphSteps) // under any command, a check runs on the graph machine
	answer := rewrite.Equal
	var doubt error
	for i := range st.Links {
		verdict, err := checkLink(c, st, i)
		switch {
		case err != nil && Explain(err).Status != report.NoAnswer:
			return err
		case err != nil && doubt == nil:
			doubt = fmt.Errorf("%sthe check is unknown: %w", linkName(st, i), err)
		case verdict.Answer == rewrite.Different, verdict.Answer == rewrite.Irreducible:
			return refute(c, verdict, linkName(st, i))
		case verdict.Answer == rewrite.ExtensionallyEqual:
			answer = verdict.Answer
		}
	}
	if doubt != nil {
		answer = rewrite.Unknown
	}
	if err := c.Out.Result(Literal(answer.String()), ""); err != nil || doubt == nil {
		return err
	}
	return &Answered{doubt}
}

func checkLink(c *Call, st parser.Statement, i int) (rewrite.Verdict, error) {
	if st.Links[i].Kind == parser.Reduces {
		typed := c.Statement // to compile a lambda would take steps inside it, and hide others
		return c.Reducer.CheckReduces(c.Context, leftOf(typed, i), typed.Links[i].Term, c.Env)
	}
	return c.Reducer.CheckEqual(c.Context, leftOf(st, i), st.Links[i].Term, c.Env)
}

// leftOf returns the term before a check's i-th link.
func leftOf(st parser.Statement, i int) term.Term {
	if i == 0 {
		return st.Term
	}
	return st.Links[i-1].Term
}

// linkName returns how a message about a check's i-th link starts.
func linkName(st parser.Statement, i int) string {
	if len(st.Links) == 1 {
		return ""
	}
	name := fmt.Sprintf("link %d of %d", i+1, len(st.Links))
	if line := st.Errorf(st.Links[i].Offset, "").Line; line != st.Line {
		name += fmt.Sprintf(", on line %d", line)
	}
	return name + ": "
}

// refute reports a link that is false.
func refute(c *Call, verdict rewrite.Verdict, link string) error {
	why := link + "the left does not reduce to the right"
	if verdict.Difference != nil {
		why = link + "the two sides are different: " + verdict.Difference.Explain(c.brief)
	}
	if c.Setup.Records {
		c.Record.Common().Message = why
	}
	if err := c.Out.Result(Literal(verdict.Answer.String()), ""); err != nil {
		return err
	}
	c.Out.Refute(why)
	return nil
}

// brief returns t with any lambdas, for a message, cut to a line.
func (c *Call) brief(t term.Term) string {
	const width = 72
	return stream.Brief(width, func(out io.Writer) error { return c.writePlain(out, t) })
}

func (c *Call) writePlain(out io.Writer, t term.Term) error {
	return c.Writer.Term(out, t, parser.Plain)
}
