package postfix_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"skiff/postfix"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/termtest"
)

func TestBinaryReducesAndDecodesToTheTerm(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 2))
	reducer := rewrite.NewReducer(postfix.Inert(rewrite.NewEnv()), s)
	deep := s.Replace(termtest.Shape(s, "right", 50_000), func(term.Term) term.Term { return term.S })
	terms := []term.Term{term.S, term.K, deep}
	for range 300 {
		terms = append(terms, termtest.Random(s, r, 1+r.IntN(60), term.S, term.K))
	}
	for _, in := range terms {
		code := s.Collect(must(postfix.Binary(nil, s, in)))
		if s.Size(code) != 3*s.Size(in)+1 {
			t.Fatalf("%s takes %d symbols", s.Brief(in), s.Size(code))
		}
		if got := must(postfix.Decode(s, s.Apply(code, term.X))); got != s.Apply(in, term.X) {
			t.Fatalf("%s decodes to %s", s.Brief(in), s.Brief(got))
		}
		if got := must(reducer.Eval(t.Context(), code)).Term; got != postfix.MakeInert(s, in) {
			t.Fatalf("%s reduces to %s", s.Brief(in), s.Brief(got))
		}
	}
}

func TestBinaryBehavesAsTheTerm(t *testing.T) {
	s := term.NewStore()
	fgx := termtest.Free(s, "f g x")
	compose := s.ApplyAll(term.S, s.Apply(term.K, term.S), term.K)
	code := s.Collect(must(postfix.Binary(nil, s, compose)))
	result := must(rewrite.NewReducer(rewrite.NewEnv(), s).Eval(t.Context(), s.ApplyAll(code, fgx...)))
	if got := s.String(result.Term); got != "f (g x)" {
		t.Errorf("got %s", got)
	}
}

func TestBinaryRefusesOtherSymbols(t *testing.T) {
	s := term.NewStore()
	_, err := postfix.Binary(nil, s, s.Apply(term.S, term.I))
	if bad, ok := errors.AsType[*postfix.SymbolError](err); !ok || bad.Symbol.Name != "I" {
		t.Errorf("got %v", err)
	}
}
