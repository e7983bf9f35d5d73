package memo_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/memo"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func TestAgainstTheStepper(t *testing.T) {
	r, s, rules := rand.New(rand.NewPCG(13, 2)), term.NewStore(), rewrite.NewEnv()
	counter, stepper := memo.New(rules, s), step.New(rules, s)
	halted := 0
	for range 5000 {
		s.Reset()
		numeral := s.Intern(term.Numeral(r.Uint64N(4)))
		subject := termtest.Random(s, r, 1+r.IntN(20), term.S, term.S, term.K, term.I, term.B, term.C, term.W, term.F, term.X, numeral)
		stepper.Start(t.Context(), subject, step.Outer, limit.Set{Steps: 1000})
		_, more, err := stepper.Step()
		for more {
			_, more, err = stepper.Step()
		}
		got, ok, _ := counter.Count(subject, 20_000, nil)
		switch {
		case err == nil && (!ok || got.Steps.Uint64() != stepper.Steps() || got.Size.Cmp(stepper.Size()) != 0):
			t.Fatalf("%s: %v, and not %d steps to %v symbols", s.String(subject), got, stepper.Steps(), stepper.Size())
		case err != nil && ok && got.Steps.Cmp(big.NewInt(1000)) <= 0:
			t.Fatalf("%s: %v, but the stepper says %v", s.String(subject), got, err)
		case ok:
			halted++
		}
	}
	if halted < 4000 {
		t.Errorf("only %d terms halted", halted)
	}
}

// n (W X) a takes a step for n, and one for each inner node of a full tree of depth n.
func TestCountsPastAWord(t *testing.T) {
	s := term.NewStore()
	counter := memo.New(rewrite.NewEnv(), s)
	for _, n := range []uint{1, 61, 62, 63, 64, 500} {
		got, ok, _ := counter.Count(s.ApplyAll(s.Intern(term.Numeral(uint64(n))), s.Apply(term.W, term.X), term.K), 100_000, nil)
		steps := new(big.Int).Lsh(big.NewInt(1), n)
		size := new(big.Int).Sub(new(big.Int).Lsh(steps, 1), big.NewInt(1))
		if !ok || got.Steps.Cmp(steps) != 0 || got.Size.Cmp(size) != 0 {
			t.Errorf("%d: %v", n, got)
		}
	}
}

func TestGivesUp(t *testing.T) {
	s := term.NewStore()
	counter := memo.New(rewrite.NewEnv(), s)
	for _, subject := range []term.Term{s.ApplyAll(term.W, term.W, term.W), s.ApplyAll(s.Intern(term.Numeral(1<<60)), term.I, term.X)} {
		if got, ok, err := counter.Count(subject, 1000, nil); ok || err != nil {
			t.Errorf("%s: %v, %v", s.String(subject), got, err)
		}
	}
}

func TestChampions(t *testing.T) {
	s, env := term.NewStore(), rewrite.NewEnv()
	counter := memo.New(env, s)
	count := func(text string) memo.Result {
		subject, err := env.Read(t.Context(), s, text)
		if err != nil {
			t.Fatal(err)
		}
		result, _, _ := counter.Count(subject, 10_000, nil)
		return result
	}
	for _, row := range termtest.Cases(t, "survey") {
		if got := count(row[4]).Steps.String(); got != row[3] {
			t.Errorf("%s takes %s steps, and not %s", row[4], got, row[3])
		}
		if got := count(row[6]).Size.String(); got != row[5] {
			t.Errorf("%s comes to %s symbols, and not %s", row[6], got, row[5])
		}
	}
}
