package lambda

import (
	"slices"

	"skiff/term"
)

// Variable returns the Bound symbol of that name.
func Variable(s *term.Store, name string) term.Term {
	return s.Intern(term.Symbol{Name: name, Home: term.Bound})
}

// Unused returns a variable that none of terms holds: the one of that name, or
// else one with primes.
func Unused(s *term.Store, name string, terms ...term.Term) term.Term {
	taken := map[term.Term]bool{}
	for part := range s.Nodes(s.ApplyAll(term.X, terms...)) {
		if s.IsSymbol(part) {
			taken[part] = true
		}
	}
	for taken[Variable(s, name)] {
		name += "'"
	}
	return Variable(s, name)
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
