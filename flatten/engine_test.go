package flatten_test

import (
	"math/rand/v2"
	"testing"

	"skiff/flatten"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/termtest"
)

func TestFlatFormsReduceToTheirOriginals(t *testing.T) {
	s := term.NewStore()
	reducer := rewrite.NewReducer(rewrite.NewEnv(), s)
	for n := 1; n <= 9; n++ {
		for _, in := range termtest.All(s, n, term.X) {
			if flatten.Length(s, in) > 100_000 {
				continue
			}
			in = distinct(s, in)
			if got, err := reducer.Eval(t.Context(), s.Collect(flatten.Stream(s, in))); err != nil || got.Term != in {
				t.Fatalf("the flat form of %s does not reduce to it: %v", s.String(in), err)
			}
		}
	}
}

// These terms need not have a normal form.
func TestUnflattenIsExactUnlessAmbiguous(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(7, 7))
	reducer := rewrite.NewReducer(rewrite.NewEnv(), s)
	for range 3000 {
		in := termtest.Random(s, r, 1+r.IntN(14), term.S, term.I, term.W, term.R, term.F)
		if flatten.Length(s, in) > 500 {
			continue
		}
		got, err := reducer.Unflatten(t.Context(), s.Collect(flatten.Stream(s, in)))
		if ambiguous := must(flatten.Ambiguous(nil, s, in)); err != nil || (got != in) != ambiguous {
			t.Fatalf("%s: ambiguous %v, identical %v, error %v", s.String(in), ambiguous, got == in, err)
		}
	}
}
