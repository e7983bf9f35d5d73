// Package postfix flattens a term in linear space, by turning it into code for
// a small machine whose operators are ordinary combinators. The code reduces
// to the term, and Decode recovers the term without reducing anything.
package postfix

import "skiff/term"

// Encode returns the stack code for t: Begin, then Push c for each symbol and
// Apply for each application in postfix order, then End.
func Encode(s *term.Store, t term.Term) term.Flat {
	begin, push, apply, end := operator(s, "Begin"), operator(s, "Push"), operator(s, "Apply"), operator(s, "End")
	return func(yield func(term.Term, uint64) bool) {
		if !yield(begin, 1) {
			return
		}
		for event, t := range s.Walk(t) {
			switch event {
			case term.Leaf:
				if !yield(push, 1) || !yield(t, 1) {
					return
				}
			case term.Leave:
				if !yield(apply, 1) {
					return
				}
			}
		}
		yield(end, 1)
	}
}

// Length returns the number of symbols in Encode(s, t), or term.Huge.
func Length(s *term.Store, t term.Term) uint64 {
	n := s.Size(t)
	return term.AddSizes(term.AddSizes(n, n), term.AddSizes(n, 1))
}

func operator(s *term.Store, name string) term.Term {
	return s.Intern(term.Symbol{Name: name, Home: term.Builtin})
}

// opensCode reports whether t is Begin, Start or the binary library's One.
func opensCode(s *term.Store, t term.Term) bool {
	if !s.IsSymbol(t) {
		return false
	}
	sym := s.Symbol(t)
	if sym.Home == term.Builtin {
		return sym.Name == "Begin" || sym.Name == "Start"
	}
	return sym == term.Symbol{Name: "One", Home: binaryHome}
}
