package command

import (
	"io"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/stream"
)

// trialSteps bounds the search for a beta normal form that there may well not be.
const trialSteps = 1_000_000

// beta returns the beta normal form of t, with variables that hide no known name.
func (c *Call) beta(t term.Term) (term.Term, error) {
	return c.Reducer.Beta(c.Context, t, func(name string) bool {
		_, known := c.Env.Resolve(name)
		return known
	})
}

// tryBeta is beta within trialSteps.
func (c *Call) tryBeta(t term.Term) (normal term.Term, ok bool) {
	defer func() { c.Reducer.Limits = c.Limits }()
	if c.Limits.Steps == 0 || c.Limits.Steps > trialSteps {
		c.Reducer.Limits.Steps = trialSteps
	}
	normal, err := c.beta(t)
	return normal, err == nil
}

// lambdaText returns the beta normal form of t. A definition's body that has
// none, as a recursive one does, is kept as it is.
func lambdaText(c *Call, t term.Term) (Text, error) {
	if c.Statement.Kind == parser.Definition {
		if normal, ok := c.tryBeta(t); ok {
			c.spelt = normal
		}
		if err := c.Meter.Poll(); err != nil {
			return Text{}, err
		}
		return c.termText(c.spelt, parser.Lambda)
	}
	normal, err := c.beta(t)
	if err == nil {
		err = c.Meter.Reserve(foldBytes * int64(c.Store.CountNodes(normal))) // to write it
	}
	if err != nil {
		return Text{}, err
	}
	c.Out.Remember(t, compileLater) // which is what those lambdas mean
	return c.termText(normal, parser.Lambda)
}

func compileLater(c *Call, t term.Term) (term.Term, error) {
	return c.Setup.Abstraction.Compile(c.Context, c.Store, t, c.Limits)
}

// withNormalForm adds the normal form of the lambda term that was typed to an
// error which says that its combinators diverge. Combinators never reduce
// under a lambda, so they may keep an endless part that the lambda drops.
func withNormalForm(c *Call, err error) error {
	const width = 1000
	if err == nil || !has[*rewrite.Divergence](err) || !c.Env.UsesLambdas(c.Store, c.Statement.Term) {
		return err
	}
	normal, ok := c.tryBeta(c.Statement.Term)
	if !ok {
		return err
	}
	text := stream.Brief(width, func(out io.Writer) error { return c.Writer.Term(out, normal, parser.Lambda) })
	return report.Advise(err, "that is so of the compiled term, but the lambda term has the normal form "+text)
}
