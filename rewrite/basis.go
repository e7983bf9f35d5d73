package rewrite

import (
	"fmt"
	"strings"

	"skiff/rewrite/lambda"
	"skiff/term"
)

// CheckBasis returns an error unless basis is some of the letters SKIBCW.
func CheckBasis(basis string) error {
	if strings.Trim(basis, "SKIBCW") != "" {
		return fmt.Errorf("the basis %q has letters other than S, K, I, B, C and W", basis)
	}
	return nil
}

// A BasisError says that a term needs a combinator which its basis cannot spell.
type BasisError struct {
	Basis  string
	Letter string
}

func (e *BasisError) Error() string {
	job := map[string]string{
		"S": "to share an argument", "K": "to drop an argument", "I": "to return an argument as it is",
		"B": "to compose functions", "C": "to swap arguments", "W": "to copy an argument",
	}[e.Letter]
	return fmt.Sprintf("this term needs %s %s, and the basis %s has no way to spell that", e.Letter, job, e.Basis)
}

// A speller writes the built-ins in a basis, or with no letters, in all of
// SKIBCW. A letter that the basis cannot spell is left as it is.
type speller struct {
	s        *term.Store
	letters  string
	spelt    [term.W + 1]term.Term
	numerals *lambda.Arithmetic
}

// has reports whether the basis has all of the letters.
func (b *speller) has(letters ...term.Term) bool {
	for _, letter := range letters {
		if b.letters != "" && !strings.Contains(b.letters, b.s.Symbol(letter).Name) {
			return false
		}
	}
	return true
}

// check returns a *BasisError if t has a letter that the basis lacks.
func (b *speller) check(t term.Term) error {
	if b.has(term.S, term.K) || b.has(term.B, term.C, term.K, term.W) {
		return nil
	}
	for part := range b.s.Nodes(t) {
		if isLetter(part) && !b.has(part) {
			return &BasisError{Basis: b.letters, Letter: b.s.Symbol(part).Name}
		}
	}
	return nil
}

// isLetter reports whether t is one of S, K, I, B, C and W.
func isLetter(t term.Term) bool { return term.S <= t && t <= term.W }

// scheme returns the clauses of a, and those that the basis calls for. Curry's
// and Tromp's are methods for S and K, and are left as they are.
func (b *speller) scheme(a Abstraction) lambda.Scheme {
	scheme := a.Scheme()
	if b.letters == "" || a == Curry || a == Tromp {
		return scheme
	}
	scheme.NoS = !b.has(term.S)
	if scheme.NoS || b.has(term.B) {
		scheme.B = term.B
	}
	if scheme.NoS || b.has(term.C) {
		scheme.C = term.C
	}
	if scheme.NoS || b.has(term.W) {
		scheme.W = term.W
	}
	return scheme
}

// best returns the abstraction that suits the basis.
func (b *speller) best() Abstraction {
	if b.has(term.B, term.C) || !b.has(term.S, term.K) {
		return Turner
	}
	return Tromp
}

// letter spells one of S, K, I, B, C and W.
func (b *speller) letter(t term.Term) term.Term {
	if b.spelt[t] == term.None {
		b.spelt[t] = b.derive(t)
	}
	return b.spelt[t]
}

func (b *speller) derive(t term.Term) term.Term {
	const S, K, I, B, C, W = term.S, term.K, term.I, term.B, term.C, term.W
	ap := b.s.ApplyAll
	switch {
	case b.has(t):
		return t
	case t == S && b.has(B, C, W):
		return ap(B, ap(B, W), ap(B, B, C))
	case t == I && b.has(W, K):
		return ap(W, K)
	case t == I && b.has(S, K):
		return ap(S, K, K)
	case t == I && b.has(C, K):
		return ap(C, K, K)
	case t == B && b.has(S, K):
		return ap(S, ap(K, S), K)
	case t == C && b.has(S, K, B):
		return ap(S, ap(B, B, S), ap(K, K))
	case t == C && b.has(S, K):
		return ap(S, b.compose(b.letter(B), S), ap(K, K))
	case t == W && b.has(S, K):
		return ap(S, S, ap(S, K))
	case t == W && b.has(C, S, I):
		return ap(C, S, I)
	}
	return t
}

// compose returns B f g.
func (b *speller) compose(f, g term.Term) term.Term {
	if b.has(term.B) || !b.has(term.S, term.K) {
		return b.s.ApplyAll(term.B, f, g)
	}
	return b.s.ApplyAll(term.S, b.s.Apply(term.K, f), g)
}

// fixedPoint returns a Y.
func (b *speller) fixedPoint() term.Term {
	const S, K, B, C, W = term.S, term.K, term.B, term.C, term.W
	ap := b.s.ApplyAll
	if !b.has(S, K) {
		mock := ap(b.letter(W), b.letter(term.I))
		return ap(B, mock, ap(C, B, mock))
	}
	ssk := ap(S, S, K)
	return ap(ssk, b.compose(ap(S, S, ap(S, ssk)), K)) // Tromp's, the shortest in S and K
}

// numeral spells n in a size logarithmic in it.
func (b *speller) numeral(n uint64) term.Term {
	if b.numerals == nil {
		power := func(base, exponent term.Term) term.Term { return b.s.Apply(exponent, base) }
		b.numerals = &lambda.Arithmetic{Store: b.s, Given: b.smallNumeral, Successor: b.successor, Times: b.compose, Power: power}
	}
	return b.numerals.Spell(n)
}

// smallNumeral spells the numerals up to 3, and returns None for the rest.
func (b *speller) smallNumeral(n uint64) term.Term {
	switch {
	case n == 0 && (b.has(term.I) || !b.has(term.K)):
		return b.s.Apply(term.K, term.I)
	case n == 0 && b.has(term.S):
		return b.s.Apply(term.S, term.K)
	case n == 0:
		return b.s.Apply(term.C, term.K)
	case n == 1:
		return b.letter(term.I)
	case n == 2 && b.has(term.W):
		return b.s.Apply(term.W, b.letter(term.B))
	case n <= 3:
		return b.successor(b.smallNumeral(n - 1))
	}
	return term.None
}

// successor returns S B n.
func (b *speller) successor(n term.Term) term.Term {
	return b.s.ApplyAll(b.letter(term.S), b.letter(term.B), n)
}
