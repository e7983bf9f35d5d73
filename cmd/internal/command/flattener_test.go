package command

import (
	"testing"

	"skiff/cmd/internal/report"
	"skiff/postfix"
	"skiff/rewrite"
	"skiff/term"
)

func TestCheckCatchesABrokenFlattener(t *testing.T) {
	// It swaps two symbols, which the input hides by making them equal.
	swapping := func(s *term.Store, t term.Term) term.Flat {
		head, code := s.Spine(s.Collect(postfix.Encode(s, t)), nil)
		code[1], code[3] = code[3], code[1]
		return func(yield func(term.Term, uint64) bool) {
			for _, sym := range append([]term.Term{head}, code...) {
				if !yield(sym, 1) {
					return
				}
			}
		}
	}
	s := term.NewStore()
	c := &Call{Context: t.Context(), Store: s, Reducer: rewrite.NewReducer(rewrite.NewEnv(), s)}
	input := s.Apply(term.X, s.Apply(term.X, term.X))
	if err := verify(c, input, flattener{postfix.Length, postfix.Encode}.build); err != nil {
		t.Errorf("the right code: %v", err)
	}
	if err := verify(c, input, flattener{postfix.Length, swapping}.build); err == nil || Explain(err).Status != report.Refuted {
		t.Errorf("the wrong code: %v", err)
	}
}
