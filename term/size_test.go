package term_test

import (
	"context"
	"errors"
	"testing"

	"skiff/term"
	"skiff/term/limit"
)

// doubled returns a term of 2^times symbols.
func doubled(s *term.Store, times int) term.Term {
	t := term.X
	for range times {
		t = s.Apply(t, t)
	}
	return t
}

func TestBriefSize(t *testing.T) {
	s := term.NewStore()
	for times, want := range map[int]string{
		3:         "8",
		70:        "1180591620717411303424",
		333:       "about 1.74e100",
		1_000_000: "about 9.90e301029",
	} {
		if got, err := s.BriefSize(nil, doubled(s, times)); got != want || err != nil {
			t.Errorf("2^%d: got %s, %v; want %s", times, got, err, want)
		}
	}
}

func TestExactSizeStopsWhenCancelled(t *testing.T) {
	s := term.NewStore()
	ctx, cancel := context.WithCancel(t.Context())
	polls := 0
	limits := limit.Set{Watch: func(uint64, int64) error {
		polls++
		if polls == 100 { // by then it is adding long numbers
			cancel()
		}
		return nil
	}}
	if _, err := s.ExactSizeWithin(limits.Meter(ctx, nil), doubled(s, 100_000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyASymbolHasASymbol(t *testing.T) {
	s := term.NewStore()
	for _, in := range []term.Term{term.None, s.Apply(term.K, term.S)} {
		func() {
			defer func() { _ = recover() }()
			t.Errorf("term %d passed for the symbol %v", in, s.Symbol(in))
		}()
	}
}
