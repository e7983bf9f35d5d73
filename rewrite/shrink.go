package rewrite

import (
	"context"
	"errors"

	"skiff/parser"
	"skiff/rewrite/lambda/optimize"
	"skiff/term"
	"skiff/term/limit"
)

// Shrink is Expand with the smallest result that a bounded search finds, as the
// notation counts size: see parser.Length. That is never bigger than what Expand
// gives under a. The same input always gives the same result.
func (e *Env) Shrink(ctx context.Context, s *term.Store, t term.Term, basis string, to parser.Notation, a Abstraction, lim limit.Set) (term.Term, error) {
	m := optimize.Measure{Basis: basis, Notation: to}
	stays := isLetter
	if basis == "" {
		m.Basis, m.Numerals = "SKIBCW", true
		stays = func(t term.Term) bool { return s.Symbol(t).Home == term.Builtin }
	}
	// What is too big as it stands may shrink to fit.
	plain, err := e.Expand(ctx, s, t, basis, a, lim)
	if over, ok := errors.AsType[*limit.Error](err); err != nil && (!ok || over.Kind != limit.Output) {
		return term.None, err
	}
	result, err := e.shrink(ctx, s, t, plain, stays, m, lim)
	if err != nil {
		return term.None, err
	}
	letters := speller{s: s, letters: basis}
	return result, letters.check(result)
}

// ShrinkLambdas is Pure with the smallest result that a bounded search finds,
// in bits of binary lambda calculus. That is never bigger than what Pure gives.
func (e *Env) ShrinkLambdas(ctx context.Context, s *term.Store, t term.Term, lim limit.Set) (term.Term, error) {
	plain, err := e.Pure(ctx, s, t, lim)
	if err != nil {
		return term.None, err
	}
	return e.shrink(ctx, s, t, plain, isLetter, optimize.Measure{}, lim)
}

// shrink starts the search from t as typed, from its normal form if that is
// near, and from plain unless that is None.
func (e *Env) shrink(ctx context.Context, s *term.Store, t, plain term.Term, stays func(term.Term) bool, m optimize.Measure, lim limit.Set) (term.Term, error) {
	meter := lim.Meter(ctx, s.Bytes)
	typed, err := e.inline(meter, s, t, s.Y(), stays)
	if err != nil {
		return term.None, err
	}
	forms := []term.Term{typed}
	if plain != term.None {
		forms = append(forms, plain)
	}
	const maxNormalized = 2000 // symbols: the abstraction that Beta starts with may take cubic time
	if s.Size(typed) <= maxNormalized {
		if normal, ok := e.quickBeta(ctx, s, t, lim); ok {
			forms = append(forms, normal)
		}
	}
	return optimize.Shrink(meter, s, m, forms...)
}
