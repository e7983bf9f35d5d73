package postfix

import (
	"math/big"

	"skiff/term"
	"skiff/term/limit"
)

// Compact returns code for t of at most twice its size: Start and the head,
// then each other symbol in reading order, after an operator that tells its
// place. The symbols that end the top level need no operator.
//
// A flat term stays as it is, unless it would pass for code: then its head and
// first argument are encoded, so that Decode gives it back unchanged.
func Compact(s *term.Store, t term.Term) term.Flat {
	start, next, open, tail := operator(s, "Start"), operator(s, "Next"), operator(s, "Open"), operator(s, "Tail")
	return func(yield func(term.Term, uint64) bool) {
		type argument struct{ op, t term.Term } // op is None outside the code
		pending := make([]argument, 0, 64)
		core, t := encoded(s, t), t
		for t != core {
			fun, arg := s.Parts(t)
			pending, t = append(pending, argument{term.None, arg}), fun
		}
		if !s.IsSymbol(core) && !yield(start, 1) {
			return
		}
		for {
			leaf, branch := term.R, tail // for the last argument, which comes off first
			for !s.IsSymbol(t) {
				fun, arg := s.Parts(t)
				op := branch
				if s.IsSymbol(arg) {
					op = leaf
				}
				pending, t = append(pending, argument{op, arg}), fun
				leaf, branch = next, open
			}
			if !yield(t, 1) || len(pending) == 0 {
				return
			}
			arg := pending[len(pending)-1]
			pending, t = pending[:len(pending)-1], arg.t
			if arg.op != term.None && !yield(arg.op, 1) {
				return
			}
		}
	}
}

// CompactLength returns the number of symbols in Compact(s, t), or term.Huge.
func CompactLength(s *term.Store, t term.Term) uint64 {
	core := encoded(s, t)
	if s.IsSymbol(core) {
		return s.Size(t)
	}
	return term.AddSizes(s.Size(t), s.Size(core))
}

// ExactCompactLength is CompactLength without its ceiling.
func ExactCompactLength(m *limit.Meter, s *term.Store, t term.Term) (*big.Int, error) {
	length, err := s.ExactSizeWithin(m, t)
	core := encoded(s, t)
	if err != nil || s.IsSymbol(core) {
		return length, err
	}
	operators, err := s.ExactSizeWithin(m, core)
	if err != nil {
		return nil, err
	}
	return length.Add(length, operators), nil
}

// encoded returns the left part of t that Compact turns into code, or the head
// of t if there is none.
func encoded(s *term.Store, t term.Term) term.Term {
	for !s.IsSymbol(t) {
		fun, arg := s.Parts(t)
		if !s.IsSymbol(arg) || opensCode(s, fun) {
			break
		}
		t = fun
	}
	return t
}
