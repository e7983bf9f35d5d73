package rewrite

import (
	"context"

	"skiff/term"
	"skiff/term/limit"
)

// Equal reports whether a and b are soon found to be extensionally equal. It
// makes e a parser.EqualScope, so that KI may be defined as λx y. y.
func (e *Env) Equal(ctx context.Context, s *term.Store, a, b term.Term) bool {
	soon := limit.Set{Steps: 100_000, Output: 1_000_000}
	sides := [...]term.Term{a, b}
	for i, side := range sides {
		compiled, err := Eta.Compile(ctx, s, e.Bind(s, side), soon)
		if err != nil {
			return false
		}
		sides[i] = compiled
	}
	reducer := NewReducer(e, s)
	reducer.Limits = soon
	answer, _ := reducer.Compare(ctx, sides[0], sides[1]) // an error comes with Unknown
	return answer == Equal || answer == ExtensionallyEqual
}
