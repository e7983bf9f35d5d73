package rewrite

import (
	"skiff/rewrite/lambda"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// Clauses returns the system whose steps are the clauses of a, for the terms of
// s. With a basis, they are the clauses that Expand would use for it.
func (a Abstraction) Clauses(s *term.Store, basis string) step.System {
	return lambda.NewClauses(s, (&speller{s: s, letters: basis}).scheme(a))
}

// BetaSystem returns the lambda calculus, for the terms of s. Its steps are the
// beta step, and the unfolding of a name, combinator or numeral into its lambda
// term. It is valid until s is reset or e changes.
func (e *Env) BetaSystem(s *term.Store) step.System { return betaSystem{env: e, s: s} }

type betaSystem struct {
	env *Env
	s   *term.Store
}

func (b betaSystem) Rule(t term.Term) (term.Symbol, bool) {
	if fun, _ := b.s.Parts(t); fun != term.None {
		_, _, ok := b.s.AsLambda(fun)
		return term.Symbol{Name: "β", Home: term.Fresh}, ok
	}
	sym := b.s.Symbol(t)
	_, isNumeral := sym.Numeral()
	_, hasRule := b.env.Rule(sym)
	return sym, isNumeral || hasRule
}

func (b betaSystem) Contract(m *limit.Meter, redex term.Term) (term.Term, error) {
	if fun, arg := b.s.Parts(redex); fun != term.None {
		v, body, _ := b.s.AsLambda(fun)
		return lambda.Substitute(m, b.s, body, v, arg)
	}
	sym := b.s.Symbol(redex)
	if n, ok := sym.Numeral(); ok {
		return b.church(m, n)
	}
	rule, _ := b.env.Source(sym)
	params, body := thawRule(b.s, rule)
	return lambda.Over(b.s, params, body), m.Spend(len(rule.Body.Apps))
}

func (b betaSystem) church(m *limit.Meter, n uint64) (term.Term, error) {
	const most = 1 << 24 // built in well under a second
	if err := m.Limits().Fits(n); err != nil {
		return term.None, err
	}
	if n > most {
		return term.None, &limit.Error{Kind: limit.Output, Max: most}
	}
	if err := m.Reserve(2 * int64(n) * term.NodeBytes); err != nil {
		return term.None, err
	}
	return lambda.Church(b.s, n), nil
}
