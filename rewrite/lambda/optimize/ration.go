package optimize

import (
	"context"
	"errors"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// A rationedCompiler gives up on a term whose abstraction takes too long. That
// may be far more than linear time, but then the result is too big to be of use.
type rationedCompiler struct {
	compiler *lambda.Compiler
	meter    *limit.Meter // the compiler's own, which passes each poll on
	polls    uint64       // that the term in hand may still take
}

// symbolsPerPoll is fewer than the combinators that abstraction makes between two polls.
const symbolsPerPoll = 512

type overRation struct{}

func (overRation) Error() string { return "the abstraction is too big" }

func newRationedCompiler(meter *limit.Meter, s *term.Store) *rationedCompiler {
	c := &rationedCompiler{}
	watch := func(_ uint64, bytes int64) error {
		if c.polls == 0 {
			return overRation{}
		}
		c.polls--
		return meter.Reserve(bytes)
	}
	c.meter = limit.Set{Watch: watch}.Meter(context.Background(), nil)
	c.compiler = lambda.NewCompiler(s, c.meter)
	return c
}

// compile returns the abstraction of t, or None if that needs more work than so
// many symbols would.
func (c *rationedCompiler) compile(t term.Term, scheme lambda.Scheme, symbols uint64) (term.Term, error) {
	c.polls = 2 + symbols/symbolsPerPoll
	c.meter.Restart(context.Background(), c.meter.Limits(), nil)
	code, err := c.compiler.Compile(t, scheme)
	if errors.Is(err, overRation{}) {
		return term.None, nil
	}
	return code, err
}
