package lambda

import (
	"math"

	"skiff/term"
	"skiff/term/limit"
)

// Clauses is bracket abstraction as a rewriting system, in which a step applies
// one of the Compiler's clauses. A lambda that is left stands for an
// abstraction yet to be done: λx. M N becomes S (λx. M) (λx. N). It is valid
// until its store is Reset.
type Clauses struct {
	compiler *Compiler
	scheme   Scheme
	parts    []partState // by Term
}

type partState struct {
	open    bool // it holds a variable
	pending bool // it holds a redex, or is one
	redex   bool
}

// NewClauses returns the system of a scheme, for the terms of s.
func NewClauses(s *term.Store, scheme Scheme) *Clauses {
	return &Clauses{compiler: NewCompiler(s, nil), scheme: scheme, parts: []partState{{}}}
}

// Rule reports whether t is a redex, which is a lambda with none inside it. It
// names the clause by the combinator that it puts in, or else as η or Tromp.
func (cl *Clauses) Rule(t term.Term) (name term.Symbol, ok bool) {
	if !cl.state(t).redex {
		return term.Symbol{}, false
	}
	_, clause := cl.step(t)
	return term.Symbol{Name: clause, Home: term.Fresh}, true
}

// Contract applies the first clause that fits a redex.
func (cl *Clauses) Contract(m *limit.Meter, redex term.Term) (term.Term, error) {
	result, _ := cl.step(redex)
	return result, m.Spend(len(cl.compiler.cells))
}

func (cl *Clauses) state(t term.Term) partState {
	s := cl.compiler.store
	for next := term.Term(len(cl.parts)); next <= t; next++ {
		fun, arg := s.Parts(next)
		var state partState
		if fun == term.None {
			state.open = s.Symbol(next).Home == term.Bound
		} else {
			_, _, isLambda := s.AsLambda(next)
			dropsArg := cl.scheme.Tromp && cl.compiler.isSK(closed(fun)) && cl.parts[arg].open
			state.open = cl.parts[fun].open || cl.parts[arg].open
			state.redex = (isLambda || dropsArg) && !cl.parts[arg].pending
			state.pending = state.redex || cl.parts[fun].pending || cl.parts[arg].pending
		}
		cl.parts = append(cl.parts, state)
	}
	return cl.parts[t]
}

// step contracts a redex, and names the clause.
func (cl *Clauses) step(redex term.Term) (result term.Term, clause string) {
	c := cl.compiler
	v, body, isLambda := c.store.AsLambda(redex)
	if !isLambda {
		return term.I, "Tromp" // S K M
	}
	c.start(cl.scheme)
	x := code{level: math.MaxUint32}
	m, terms := c.encode(body, v, x)
	next, done := c.clause(x, m)
	switch {
	case done && m.level != x.level:
		return c.decode(next, terms), "K"
	case done && m == x:
		return c.decode(next, terms), "I"
	case done:
		return c.decode(next, terms), "η"
	case len(c.tasks) == 1: // only the note for a shared cell
		return c.store.Lambda(v, c.decode(next, terms)), "Tromp"
	}
	for len(c.tasks) > 1 {
		if !done && next == x && cl.scheme.W != term.None && c.tasks[1].kind == substitute {
			next = closed(term.I) // so that [x] M x is W ([x] M)
		} else if !done {
			next = closed(c.store.Lambda(v, c.decode(next, terms)))
		}
		next, done = c.resume(next)
	}
	result = c.decode(next, terms)
	head, _ := c.store.Spine(result, nil)
	return result, c.store.Symbol(head).Name
}

// encode returns the code for a term with no lambda, in which v is x. Each cell
// is shared, so it lasts, and terms has the term for it and for each variable.
func (c *Compiler) encode(t, v term.Term, x code) (m code, terms map[code]term.Term) {
	terms = map[code]term.Term{x: v}
	m = term.Fold(c.store, t, func(sym term.Term) code {
		switch {
		case sym == v:
			return x
		case c.store.Symbol(sym).Home != term.Bound:
			return closed(sym)
		}
		outer := code{level: uint32(sym)}
		terms[outer] = sym
		return outer
	}, func(t term.Term, fun, arg code) code {
		m := c.apply(fun, arg)
		c.share(m)
		terms[m] = t
		return m
	})
	return m, terms
}

// decode undoes encode. It recurses only through the few cells that one clause has added.
func (c *Compiler) decode(m code, terms map[code]term.Term) term.Term {
	if m.isClosed() {
		return m.term()
	}
	if t, ok := terms[m]; ok {
		return t
	}
	fun, arg := c.parts(m)
	return c.store.Apply(c.decode(fun, terms), c.decode(arg, terms))
}
