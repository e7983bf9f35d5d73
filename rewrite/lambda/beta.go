package lambda

import (
	"skiff/term"
	"skiff/term/limit"
)

// Substitute returns body with arg in place of each free v, which is the beta
// step for (λv. body) arg. A lambda keeps the name of its variable unless it
// would capture a symbol of that name in arg, and then the name gains primes.
func Substitute(m *limit.Meter, s *term.Store, body, v, arg term.Term) (term.Term, error) {
	sub := substitution{meter: m, s: s, v: v}
	for _, w := range sub.clashes(body, arg) {
		if sub.err != nil {
			break
		}
		body = sub.rename(body, w, Unused(s, s.Symbol(w).Name, body, arg))
	}
	result := fold(&sub, body, func(leaf term.Term) term.Term {
		if leaf == v {
			return arg
		}
		return leaf
	}, func(original, w, body term.Term) term.Term {
		if w == v {
			return original
		}
		return s.Lambda(w, body)
	}, s.Apply)
	if sub.err != nil {
		return term.None, sub.err
	}
	return result, nil
}

// A substitution is the state of one call to Substitute.
type substitution struct {
	meter *limit.Meter
	s     *term.Store
	v     term.Term
	err   error
}

// clashes returns the variables that are bound round a free v in body, and
// whose names are free in arg.
func (sub *substitution) clashes(body, arg term.Term) (clashes []term.Term) {
	var around []term.Term
	seen := map[term.Term]bool{}
	sub.isFree(sub.v, body, func(w term.Term) {
		if !seen[w] {
			seen[w] = true
			around = append(around, w)
		}
	})
	if len(around) == 0 {
		return nil
	}
	variables, others := map[term.Term]bool{}, map[string]bool{}
	for sym := range symbols(sub.s, arg) {
		if sub.s.Symbol(sym).Home == term.Bound {
			variables[sym] = true
		} else {
			others[sub.s.Symbol(sym).Name] = true
		}
	}
	for _, w := range around {
		if others[sub.s.Symbol(w).Name] || variables[w] && sub.isFree(w, arg, func(term.Term) {}) {
			clashes = append(clashes, w)
		}
	}
	return clashes
}

// isFree reports whether v is free in t. It calls around with the variable of
// each lambda in which v is free.
func (sub *substitution) isFree(v, t term.Term, around func(w term.Term)) bool {
	return fold(sub, t, func(leaf term.Term) bool { return leaf == v }, func(_, w term.Term, free bool) bool {
		if free && w != v {
			around(w)
		}
		return free && w != v
	}, func(fun, arg bool) bool { return fun || arg })
}

// rename gives the variable fresh to each lambda over w that has a free v of t in it.
func (sub *substitution) rename(t, w, fresh term.Term) term.Term {
	// A part is made in each way that a lambda further out may need.
	type part struct {
		lambdas   term.Term // with those lambdas renamed
		variables term.Term // with each free w renamed
		both      term.Term
		holdsV    bool
	}
	s := sub.s
	result := fold(sub, t, func(leaf term.Term) part {
		if leaf == w {
			return part{leaf, fresh, fresh, false}
		}
		return part{leaf, leaf, leaf, leaf == sub.v}
	}, func(original, u term.Term, body part) part {
		switch {
		case u == w && body.holdsV:
			renamed := s.Lambda(fresh, body.both)
			return part{renamed, original, renamed, true}
		case u == w:
			return part{original, original, original, false}
		case u == sub.v:
			variables := s.Lambda(u, body.variables)
			return part{original, variables, variables, false}
		}
		return part{s.Lambda(u, body.lambdas), s.Lambda(u, body.variables), s.Lambda(u, body.both), body.holdsV}
	}, func(fun, arg part) part {
		return part{s.Apply(fun.lambdas, arg.lambdas), s.Apply(fun.variables, arg.variables), s.Apply(fun.both, arg.both), fun.holdsV || arg.holdsV}
	})
	if sub.err != nil {
		return t
	}
	return result.lambdas
}

// fold is term.Fold with a case for a lambda, which gets the lambda itself, its
// variable, and the value of its body. After an error it returns the zero value.
func fold[T any](sub *substitution, t term.Term, leaf func(term.Term) T, lambda func(t, v term.Term, body T) T, apply func(fun, arg T) T) (value T) {
	if sub.err != nil {
		return value
	}
	value, sub.err = term.FoldWithin(sub.meter, sub.s, t, leaf, func(t term.Term, fun, arg T) T {
		if v, _, ok := sub.s.AsLambda(t); ok {
			return lambda(t, v, arg)
		}
		return apply(fun, arg)
	})
	return value
}
