package parser

import (
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/term"
	"skiff/term/termtest"
)

func mixedText(t *testing.T, s *term.Store, program term.Term) string {
	var text strings.Builder
	w := Writer{Store: s}
	if err := w.Mixed(&text, program); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// spellOut reads Lazy K literally, with Jot by its general rule.
func spellOut(s *term.Store, text string) term.Term {
	var operand, sequence func() term.Term
	operand = func() term.Term {
		c := text[0]
		if c == '0' || c == '1' {
			t := term.I
			for ; text != "" && (text[0] == '0' || text[0] == '1'); text = text[1:] {
				if text[0] == '0' {
					t = s.ApplyAll(t, term.S, term.K)
				} else {
					t = s.Apply(term.S, s.Apply(term.K, t))
				}
			}
			return t
		}
		text = text[1:]
		switch c {
		case '`':
			return s.Apply(operand(), operand())
		case '(':
			t := sequence()
			text = text[1:]
			return t
		}
		return term.S + term.Term(strings.IndexByte("SKI", c))
	}
	sequence = func() term.Term {
		t := operand()
		for text != "" && text[0] != ')' {
			t = s.Apply(t, operand())
		}
		return t
	}
	return sequence()
}

// jotSteps takes the steps by which Jot's 0, 00 and 000 become S K, K and S.
func jotSteps(s *term.Store, t term.Term) term.Term {
	const S, K = term.S, term.K
	return term.Fold(s, t, func(t term.Term) term.Term { return t }, func(_, fun, arg term.Term) term.Term {
		switch t := s.Apply(fun, arg); t {
		case s.ApplyAll(term.I, S, K):
			return s.Apply(S, K)
		case s.ApplyAll(S, K, S, K):
			return K
		case s.ApplyAll(K, S, K):
			return S
		default:
			return t
		}
	})
}

func TestMixedReadsBackAtItsLength(t *testing.T) {
	const S, K, I = term.S, term.K, term.I
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 1))
	parts := []term.Term{S, S, K, K, I, s.Apply(S, K), s.Apply(K, S), s.Apply(S, s.Apply(K, K))}
	for i := range 5000 {
		program := termtest.Random(s, r, 1+i%25, parts...)
		text := mixedText(t, s, program)
		if jotSteps(s, spellOut(s, text)) != jotSteps(s, program) {
			t.Fatalf("%s is written %s", s.String(program), text)
		}
		length := term.Fold(s, program, LazyK.SymbolLength, func(_ term.Term, fun, arg Length) Length {
			return LazyK.ApplyLength(&fun, &arg)
		})
		if int(length.Total) != len(text) {
			t.Fatalf("%s has the length %d", text, length.Total)
		}
	}
}

func TestMixed(t *testing.T) {
	s := term.NewStore()
	for input, want := range map[string]string{
		"S(KK)": "001", "S(K(S(KS)))": "00011", "S(SK)(SK)": "S0`SK", "K(SII)": "K(SII)", "I(KI)": "I`KI", "I": "I",
	} {
		program, err := (&Parser{Store: s}).ParseText(t.Context(), input)
		if err != nil {
			t.Fatal(err)
		}
		if got := mixedText(t, s, program.Term); len(got) != len(want) {
			t.Errorf("%s is written %s, want as short as %s", input, got, want)
		}
	}
}
