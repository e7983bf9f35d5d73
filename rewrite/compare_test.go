package rewrite_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// lastCheck returns the answer to the last statement of text, both ways round.
func lastCheck(tb testing.TB, text string, steps uint64) (rewrite.Answer, error) {
	tb.Helper()
	d := newDesk(tb, "")
	statements := d.must(text)
	check, r := statements[len(statements)-1], rewrite.NewReducer(d.Env, d.s)
	r.Limits = limit.Set{Steps: steps, Memory: 512 << 20}
	answer, err := r.Compare(tb.Context(), check.Term, check.Links[0].Term)
	if (answer == rewrite.Unknown) != (err != nil) {
		tb.Errorf("%s: %v with error %v", text, answer, err)
	}
	if mirror, _ := r.Compare(tb.Context(), check.Links[0].Term, check.Term); mirror != answer {
		tb.Errorf("%s: %v, but %v the other way round", text, answer, mirror)
	}
	return answer, err
}

func TestCheckCases(t *testing.T) {
	for _, row := range termtest.Cases(t, "check") {
		if got, err := lastCheck(t, row[0], 1e6); got.String() != row[1] {
			t.Errorf("%v: %v, %v", row, got, err)
		}
	}
}

// None of these may need the step limit, which is lifted.
func TestCompareAnswersSoon(t *testing.T) {
	const setup = ":use std\nomega = S I I (S I I)\nslow n = slow (succ n)\n"
	for text, want := range map[string]string{
		"f (W W W) == I f (W W W)":                                  "equal",
		"f omega == f (S I I (S I I))":                              "equal",
		"W I (W I) == I (W I) (W I)":                                "equal",
		"S I I (S I I) == I (S I I) (I (I (S I I)))":                "equal",
		"SSS(SS)SS == S (S S) (S (S S)) S S":                        "equal",
		"w = S I I; omega == w w":                                   "equal",
		"L x y = x (y y); e = L(LL)(L(LL))(L(LL)(L(LL))); e == e e": "equal",
		"pow 2 100 f x == pow 4 50 f x":                             "equal",
		"pow 2 100 == pow 4 50":                                     "extensionally equal",
		"factorial 30 == mul 30 (factorial 29)":                     "extensionally equal",
		"pow 2 100 == succ (pow 4 50)":                              "different",
		"pow 2 100 f x == pow 2 100 f y":                            "different",
		"100 K a == 100 K (I a)":                                    "equal",
		"100 (B K) K == 101 K":                                      "extensionally equal",
		"100 K a == 101 K a":                                        "different",
		"50000 (W f) x == 50000 (W f) y":                            "different",
		"Y K == K":                                                  "different",
		"f (Y (B K K)) == f a":                                      "different",
		"Y K == Y (B K K)":                                          "diverges: both sides take arguments for ever",
		"Y f == f (f (Y f))":                                        "equal",
		"from 0 == cons 0 (from (succ 0))":                          "equal",
		"K (slow 0) == I K (slow 0)":                                "equal",
		"S (K (W I)) (K (W I)) == I S (K (W I)) (K (W I))":          "equal",
		"200 (W f) x == 200 (W f) (I x)":                            "equal",
		"100000 f x == 1000 (100 f) x":                              "equal",
		"200 (W f) (S K) == 200 (W f) (K I)":                        "extensionally equal",
		"60 (W pair) (S K) == 60 (W pair) (K I)":                    "extensionally equal",
		"S K omega == S K (W W W)":                                  "extensionally equal",
		"S K (slow 0) == S K K":                                     "extensionally equal",
		"f omega (S K) == f omega (K I)":                            "extensionally equal",
		"factorial 7 == 5040":                                       "extensionally equal",
		"1 == I":                                                    "extensionally equal",
		"f == \\x y. f x (I y)":                                     "extensionally equal",
		"factorial 7 == 5041":                                       "different",
		"1000000000000 == 1000000000001":                            "different",
		"200 (W f) x == 200 (W f) y":                                "different",
		"from 0 == from 1":                                          "different",
		"repeat 1 == append (replicate 500 1) (from 0)":             "different",
		"f omega a == f (W W W) b":                                  "different",
		"f (slow 0) (Y g) (1000 h a) == f b (Y g) (1000 h b)":       "different",
		"W W W == I":                                                "diverges: W W W comes back every step",
		"x = x; f x == f a":                                         "diverges: x comes back every step",
		"a = f a; b = f (f b); a == b":                              "diverges: both sides unfold alike for ever",
	} {
		t.Run(text, func(t *testing.T) {
			if answer, err := lastCheck(t, setup+text, 0); textOrError(answer.String(), err) != want {
				t.Errorf("got %v, %v; want %s", answer, err, want)
			}
		})
	}
}

func TestCompareLimits(t *testing.T) {
	const setup = ":use std\nslow n = slow (succ n)\n"
	for _, text := range []string{"slow 0 == a", "from 0 == map I (from 0)", "g n x = g (succ n); g 0 == K"} {
		if _, err := lastCheck(t, setup+text, 50); !overLimit(err, limit.Steps) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if got, err := lastCheck(t, setup+"1000 K a == 1001 K a", 20_000); got != rewrite.Different {
		t.Errorf("a function of many arguments: %v, %v", got, err)
	}
	if got, err := lastCheck(t, setup+"f (slow 0) a == f (slow 1) b", 50); got != rewrite.Different {
		t.Errorf("a mismatch past a spent limit: %v, %v", got, err)
	}
	r, s, start := reducerFor(t, setup+"slow 0")
	ctx, cancel := context.WithCancel(t.Context())
	r.Limits.Watch = func(uint64, int64) error { cancel(); return nil }
	if _, err := r.Compare(ctx, start, s.Apply(start, start)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestCompareAbstractionsOfOneTerm(t *testing.T) {
	rng, s, env := rand.New(rand.NewPCG(3, 3)), term.NewStore(), rewrite.NewEnv()
	r := rewrite.NewReducer(env, s)
	r.Limits.Steps = 20_000
	for range 1500 {
		s.Reset()
		lambda := s.Lambda(boundSymbol(s, "x"), randomLambda(s, rng, 1+rng.IntN(14)))
		normal := betaEta(s, env, lambda, 2000) != ""
		for i, a := range allAbstractions {
			b := allAbstractions[(i+1)%len(allAbstractions)]
			got, err := r.Compare(t.Context(), mustCompile(t, a, s, lambda), mustCompile(t, b, s, lambda))
			if got == rewrite.Different || got == rewrite.Unknown && normal {
				t.Fatalf("%v and %v of %s: %v, %v", a, b, s.String(lambda), got, err)
			}
		}
	}
}

// Recursion makes graphs cyclic, and terms endless in every way.
func TestCompareATermWithItsReduct(t *testing.T) {
	d := newDesk(t, ":use std\nones = cons 1 ones; hole = hole; up n = f (up (succ n)); slow n = slow (succ n)")
	s, r, rng, equal := d.s, rewrite.NewReducer(d.Env, d.s), rand.New(rand.NewPCG(9, 9)), 0
	r.Limits.Steps = 5000
	_, basis := s.Spine(d.term("X S S K K I W C Y ones hole up slow 2 a"), nil)
	const cases = 1000
	for range cases {
		start := termtest.Random(s, rng, 2+rng.IntN(9), basis...)
		st := r.Trace(t.Context(), start, rewrite.Strategy(rng.IntN(3)))
		st.DisableProofs()
		for range 1 + rng.IntN(12) {
			_, _, _ = st.Step() // it may be over already
		}
		reduct := st.Term()
		switch got, _ := r.Compare(t.Context(), start, reduct); got {
		case rewrite.Different:
			t.Fatalf("%s is different from its reduct %s", s.String(start), s.String(reduct))
		case rewrite.Equal:
			equal++
		}
	}
	if equal < cases*9/10 {
		t.Errorf("only %d of %d are seen to be equal", equal, cases)
	}
}

func TestCompareAgreesWithNormalForms(t *testing.T) {
	rng, s, env := rand.New(rand.NewPCG(4, 4)), term.NewStore(), rewrite.NewEnv()
	r, answers := rewrite.NewReducer(env, s), map[rewrite.Answer]int{}
	r.Limits.Steps = 20_000
	for range 10_000 {
		s.Reset()
		basis := []term.Term{term.S, term.K, term.K, term.I, term.W, term.X}
		a, b := termtest.Random(s, rng, 1+rng.IntN(7), basis...), termtest.Random(s, rng, 1+rng.IntN(7), basis...)
		betaA, betaB := betaEta(s, env, a, 1000), betaEta(s, env, b, 1000)
		weakA, errA := r.Eval(t.Context(), a)
		weakB, errB := r.Eval(t.Context(), b)
		if betaA == "" || betaB == "" || errA != nil || errB != nil {
			continue
		}
		want := rewrite.Different
		if weakA.Term == weakB.Term {
			want = rewrite.Equal
		} else if betaA == betaB {
			want = rewrite.ExtensionallyEqual
		}
		if got, err := r.Compare(t.Context(), a, b); got != want {
			t.Fatalf("%s == %s: got %v, %v; want %v", s.String(a), s.String(b), got, err, want)
		}
		answers[want]++
	}
	if len(answers) != 3 {
		t.Errorf("some answer never came up: %v", answers)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, text := range []string{"S K K == I", "factorial 8 == 40320", "factorial 9 == 362880", "range 1 300 == take 300 (from 1)", "10000 (W f) x == 10000 (W f) y"} {
		b.Run(text, func(b *testing.B) {
			d := newDesk(b, ":use std")
			check, r := d.must(text)[0], rewrite.NewReducer(d.Env, d.s)
			for b.Loop() {
				if _, err := r.Compare(b.Context(), check.Term, check.Links[0].Term); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
