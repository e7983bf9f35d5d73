package optimize

import (
	_ "embed"
	"strings"

	"skiff/rewrite/lambda"
	"skiff/term"
)

//go:generate go run ./numerals numerals.txt

// numeralTable has a line for each numeral from 0 to 256, with the shortest
// known F such that F B is that numeral: in S and K, and then in S, K and I. So
// B is written once, however much arithmetic F does. The notation is Unlambda's.
//
//go:embed numerals.txt
var numeralTable string

// numerals returns a function that spells a Church numeral over SKIBCW, in a
// way that suits the basis.
func numerals(s *term.Store, m Measure) func(n uint64) term.Term {
	const S, K, I, B, W = term.S, term.K, term.I, term.B, term.W
	if !m.has(S) || !m.has(K) {
		a := &lambda.Arithmetic{
			Store: s,
			Given: func(n uint64) term.Term {
				return [...]term.Term{s.Apply(K, I), I, s.Apply(W, B), s.ApplyAll(S, B, s.Apply(W, B)), term.None}[min(n, 4)]
			},
			Successor: func(n term.Term) term.Term { return s.ApplyAll(S, B, n) },
			Times:     func(a, b term.Term) term.Term { return s.ApplyAll(B, a, b) },
			Power:     func(base, exponent term.Term) term.Term { return s.Apply(exponent, base) },
		}
		return a.Spell
	}
	// Here a number is the function that gives its numeral for B.
	rows, column := strings.Split(strings.TrimSpace(numeralTable), "\n"), 1
	if m.has(I) {
		column = 2
	}
	a := &lambda.Arithmetic{
		Store: s,
		Given: func(n uint64) term.Term {
			if n >= uint64(len(rows)) {
				return term.None
			}
			return readEntry(s, strings.Fields(rows[n])[column])
		},
		Successor: func(n term.Term) term.Term { return s.ApplyAll(S, S, n) },
		Times:     func(a, b term.Term) term.Term { return s.ApplyAll(S, s.ApplyAll(S, I, a), b) },
		Power:     func(base, exponent term.Term) term.Term { return s.ApplyAll(S, exponent, base) },
	}
	return func(n uint64) term.Term { return s.Apply(a.Spell(n), B) }
}

// readEntry reads a term of the table.
func readEntry(s *term.Store, text string) term.Term {
	var stack []term.Term
	for i := len(text) - 1; i >= 0; i-- {
		if top := len(stack) - 1; text[i] == '`' {
			stack = append(stack[:top-1], s.Apply(stack[top], stack[top-1]))
		} else {
			stack = append(stack, term.S+term.Term(strings.IndexByte("ski", text[i])))
		}
	}
	return stack[0]
}

// asNumeral returns n if t is λf x. f (f (… x)), with n applications.
func asNumeral(s *term.Store, t term.Term) (n uint64, ok bool) {
	if s.IsSymbol(t) {
		return 0, false
	}
	f, inner, ok := s.AsLambda(t)
	if !ok || s.IsSymbol(inner) {
		return 0, false
	}
	x, body, ok := s.AsLambda(inner)
	for fun, arg := s.Parts(body); ok && fun == f; fun, arg = s.Parts(arg) {
		n, body = n+1, arg
	}
	return n, ok && body == x && f != x
}
