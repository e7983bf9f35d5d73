package rewrite

import (
	"context"
	"errors"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// Expand returns t with names replaced by what they mean: a rule by its
// abstraction under a, and recursion by a fixed point. The result is
// extensionally equal to t, which may hold lambdas, and may be a definition's body.
//
// With no basis, the built-ins and numerals stay. With one, such as "SK" or
// "BCKW", only its letters stay, and the symbols that have no rule. Lambdas are
// then compiled for that basis. If it is one that cannot spell every term, such
// as "BCI", the error for a term that does not fit is a *BasisError.
func (e *Env) Expand(ctx context.Context, s *term.Store, t term.Term, basis string, a Abstraction, lim limit.Set) (term.Term, error) {
	if err := CheckBasis(basis); err != nil {
		return term.None, err
	}
	x := expander{env: e, s: s, meter: lim.Meter(ctx, s.Bytes), basis: speller{s: s, letters: basis}}
	result, err := x.expand(t, a)
	if _, misfit := errors.AsType[*BasisError](err); misfit {
		// The letter may be needed only on the way, as K is in S K K.
		if normal, ok := e.quickBeta(ctx, s, t, lim); ok {
			result, err = x.expand(normal, a)
		}
	}
	if err == nil {
		err = lim.Fits(s.Size(result))
	}
	if err != nil {
		return term.None, err
	}
	return result, nil
}

// quickBeta returns the beta normal form of t, if few steps reach it.
func (e *Env) quickBeta(ctx context.Context, s *term.Store, t term.Term, lim limit.Set) (term.Term, bool) {
	r := NewReducer(e, s)
	r.Limits = lim
	r.Limits.Steps = 100_000
	normal, err := r.Beta(ctx, t, nil)
	return normal, err == nil
}

// An expander spells terms in one basis.
type expander struct {
	env   *Env
	s     *term.Store
	meter *limit.Meter
	basis speller
}

func (x *expander) expand(t term.Term, a Abstraction) (term.Term, error) {
	spelt, whole, err := x.spell(t)
	if err == nil && !whole {
		t, err = x.compile(t, a, func(t term.Term) bool { return x.s.Symbol(t).Home == term.Builtin })
		if err == nil {
			spelt, _, err = x.spell(t)
		}
	}
	if err != nil {
		return term.None, err
	}
	return spelt, x.basis.check(spelt)
}

// spell writes the built-ins of t in the basis, and reports whether that was all of t.
func (x *expander) spell(t term.Term) (spelt term.Term, whole bool, err error) {
	whole = true
	spelt = x.s.Replace(t, func(leaf term.Term) term.Term {
		switch {
		case isLetter(leaf):
			return x.basis.letter(leaf)
		case x.s.Symbol(leaf).Home != term.Builtin:
			whole = false
		case x.basis.letters != "" && err == nil:
			leaf, err = x.builtin(leaf)
		}
		return leaf
	})
	return spelt, whole, err
}

// compile turns the names in t that do not stay, and its lambdas, into combinators.
func (x *expander) compile(t term.Term, a Abstraction, stays func(term.Term) bool) (term.Term, error) {
	t, err := x.env.inline(x.meter, x.s, t, x.basis.fixedPoint(), stays)
	if err != nil || !lambda.In(x.s, t) {
		return t, err
	}
	t, err = lambda.NewCompiler(x.s, x.meter).Compile(t, x.basis.scheme(a))
	return t, a.advise(err)
}

// builtin spells a numeral, or a built-in such as R, as briefly as it can.
func (x *expander) builtin(t term.Term) (term.Term, error) {
	if n, ok := x.s.Symbol(t).Numeral(); ok {
		return x.basis.numeral(n), nil
	}
	compiled, err := x.compile(t, x.basis.best(), isLetter)
	if err != nil {
		return t, err
	}
	return x.s.Replace(compiled, func(leaf term.Term) term.Term {
		if isLetter(leaf) {
			return x.basis.letter(leaf)
		}
		return leaf
	}), nil
}
