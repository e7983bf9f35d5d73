package lambda

import (
	"iter"
	"slices"

	"skiff/term"
)

// Variable returns the Bound symbol of that name.
func Variable(s *term.Store, name string) term.Term {
	return s.Intern(term.Symbol{Name: name, Home: term.Bound})
}

// Unused returns a variable whose name no symbol of terms has: the given name,
// with primes if need be.
func Unused(s *term.Store, name string, terms ...term.Term) term.Term {
	taken := map[string]bool{}
	for sym := range symbols(s, s.ApplyAll(term.X, terms...)) {
		taken[s.Symbol(sym).Name] = true
	}
	for taken[name] {
		name += "'"
	}
	return Variable(s, name)
}

// symbols yields the distinct symbols of t.
func symbols(s *term.Store, t term.Term) iter.Seq[term.Term] {
	return func(yield func(term.Term) bool) {
		for part := range s.Nodes(t) {
			if s.IsSymbol(part) && !yield(part) {
				return
			}
		}
	}
}

// Over returns λv1 … vn. body, for the given variables.
func Over(s *term.Store, variables []term.Term, body term.Term) term.Term {
	for _, v := range slices.Backward(variables) {
		body = s.Lambda(v, body)
	}
	return body
}

// In reports whether there is a lambda in t.
func In(s *term.Store, t term.Term) bool {
	for part := range s.Nodes(t) {
		if _, _, ok := s.AsLambda(part); ok {
			return true
		}
	}
	return false
}

// Church returns the numeral n as λf x. f (f (… x)).
func Church(s *term.Store, n uint64) term.Term {
	f, x := Variable(s, "f"), Variable(s, "x")
	body := x
	for range n {
		body = s.Apply(f, body)
	}
	return s.Lambda(f, s.Lambda(x, body))
}
