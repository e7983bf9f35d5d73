package optimize

import (
	"strings"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
)

// A Measure says what Shrink is to make, and what size it is to make small.
type Measure struct {
	// Basis is the letters that the result may have, such as "SK": some of
	// SKIBCW. If it is empty, the result is a lambda
	// term, and its size is its bits in binary lambda calculus.
	Basis string
	// Notation counts the size of a result over a basis: see parser.Length.
	Notation parser.Notation
	// Numerals lets a numeral stay, as one symbol.
	Numerals bool
}

// letters are the combinators that a basis may have.
func letters() []term.Term { return []term.Term{term.S, term.K, term.I, term.B, term.C, term.W} }

func isLetter(t term.Term) bool { return term.S <= t && t <= term.W }

func (m Measure) has(letter term.Term) bool {
	return strings.IndexByte(m.Basis, "SKIBCW"[letter-term.S]) >= 0
}

// symbolLength measures a symbol. A letter outside the basis is so long that
// any term without one is better.
func (m Measure) symbolLength(symbol term.Term) parser.Length {
	if isLetter(symbol) && !m.has(symbol) {
		return parser.Length{Total: parser.MaxLength}
	}
	return m.Notation.SymbolLength(symbol)
}

// scheme returns the bracket abstraction that suits the basis. It may also
// use I, and other letters if the basis cannot spell every term.
func (m Measure) scheme() lambda.Scheme {
	allowed := func(letter term.Term) term.Term {
		if m.has(letter) || !m.has(term.S) {
			return letter
		}
		return term.None
	}
	return lambda.Scheme{
		Eta: true, Tromp: m.has(term.S) && m.has(term.K), NoS: !m.has(term.S),
		B: allowed(term.B), C: allowed(term.C), W: allowed(term.W),
	}
}

// identity spells I in the basis.
func (m Measure) identity(s *term.Store) term.Term {
	switch {
	case m.has(term.I) || !m.has(term.K):
		return term.I
	case m.has(term.W):
		return s.Apply(term.W, term.K)
	case m.has(term.S):
		return s.ApplyAll(term.S, term.K, term.K)
	}
	return s.ApplyAll(term.C, term.K, term.K)
}

// definition returns a letter as a lambda term.
func definition(letter term.Term) []token {
	const λ, app = lambdaToken, applyToken
	switch letter {
	case term.S:
		return []token{λ, λ, λ, app, app, 2, 0, app, 1, 0}
	case term.K:
		return []token{λ, λ, 1}
	case term.I:
		return []token{λ, 0}
	case term.B:
		return []token{λ, λ, λ, app, 2, app, 1, 0}
	case term.C:
		return []token{λ, λ, λ, app, app, 2, 0, 1}
	}
	return []token{λ, λ, app, app, 1, 0, 0}
}

// definitionOfY returns λf. (λx. x x) (λx. f (x x)).
func definitionOfY() []token {
	const λ, app = lambdaToken, applyToken
	return []token{λ, app, λ, app, 0, 0, λ, app, 1, app, 0, 0}
}

// bits returns the length of a lambda term in binary lambda calculus. A free
// symbol counts as the nearest variable.
func bits(tokens []token) int32 {
	n := int32(0)
	for _, t := range tokens {
		n += 2 + int32(max(t, 0))
	}
	return n
}

// fixedPoint returns the shortest known Y in the basis.
func (m Measure) fixedPoint(s *term.Store) term.Term {
	const B, C, W = term.B, term.C, term.W
	if !m.has(term.S) || m.has(B) && m.has(C) && m.has(W) {
		mock := s.Apply(W, m.identity(s))
		return s.ApplyAll(B, mock, s.ApplyAll(C, B, mock))
	}
	return shortestY(s)
}

// unit returns about what one symbol adds to a size.
func (m Measure) unit() float64 {
	if m.Basis == "" {
		return 3
	}
	s, k := m.Notation.SymbolLength(term.S), m.Notation.SymbolLength(term.K)
	sk := m.Notation.ApplyLength(&k, &s)
	return float64(m.Notation.ApplyLength(&s, &sk).Total - sk.Total)
}
