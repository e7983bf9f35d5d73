package rewrite_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/halt/check"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

const (
	grower    = "S S S (S S) S S"    // has a head, and no normal form
	headless  = "g n = g (s n); g z" // never repeats
	byShapes  = "diverges: its reduction keeps to"
	bySStates = "diverges: it is made of S alone"
)

// traceOut follows a trace to its end.
func traceOut(st *rewrite.Stepper) error {
	for {
		if _, more, err := st.Step(); !more {
			return err
		}
	}
}

// wantOutcome checks how a call ended, and that a divergence has a good certificate.
func wantOutcome(t *testing.T, r *rewrite.Reducer, call string, err error, want string) {
	t.Helper()
	if got := textOrError("halts", err); !strings.HasPrefix(got, want) {
		t.Errorf("%s: got %q, want %q", call, got, want)
	}
	d, ok := errors.AsType[*rewrite.Divergence](err)
	if !ok || d.Term == term.None && strings.Contains(call, "trace") { // a trace's own loop names no term
		return
	}
	text, err := r.Certificate(t.Context(), d)
	if err = errors.Join(err, check.Verify(text)); err != nil {
		t.Errorf("%s: %v, in:\n%s", call, err, text)
	}
}

func TestProofsSuitTheGoal(t *testing.T) {
	for _, c := range []struct{ text, full, head string }{
		{grower, bySStates, "halts"},
		{"f (" + grower + ")", byShapes, "halts"},
		{"A = S S S; A (S S) S S", byShapes, "halts"},
		{headless, byShapes, byShapes},
		{"from n = cons n (from (s n)); from z", byShapes, "halts"},
		{"W W W", "diverges: W W W comes back", "diverges: W W W comes back"},
	} {
		r, _, start := reducerFor(t, c.text)
		r.Limits.Steps = 200_000
		_, err := r.Eval(t.Context(), start)
		wantOutcome(t, r, "eval "+c.text, err, c.full)
		_, err = r.EvalHead(t.Context(), start)
		wantOutcome(t, r, "eval --head "+c.text, err, c.head)
		r.Limits.Steps = 10_000
		wantOutcome(t, r, "trace "+c.text, traceOut(r.Trace(t.Context(), start, rewrite.Outer)), c.full)
		wantOutcome(t, r, "head trace "+c.text, traceOut(r.Trace(t.Context(), start, rewrite.Head)), c.head)
	}
}

// Innermost steps never end here, but the term has a normal form.
func TestAnEndlessArgumentIsNoDivergence(t *testing.T) {
	r, _, start := reducerFor(t, "K a ("+grower+")")
	r.Limits.Steps = 10_000
	wantOutcome(t, r, "inner", traceOut(r.Trace(t.Context(), start, rewrite.Inner)), "over the limit")
}

// Each of these works long enough, on a term with no normal form, for the prover to be asked.
func TestLazyCallsOutlastAnEndlessPart(t *testing.T) {
	const slow = "8 7 I"
	r, s, start := reducerFor(t, "pair ("+slow+" f ("+grower+") a) ("+slow+" f ("+grower+") b)")
	left, right := s.Parts(start)
	_, left = s.Parts(left)
	if answer, err := r.Compare(t.Context(), left, right); answer != rewrite.Different {
		t.Errorf("%v: %v", answer, err)
	}
	_, err := r.EvalHead(t.Context(), left)
	wantOutcome(t, r, "eval --head", err, "halts")

	r, s, start = reducerFor(t, "item = "+slow+" a; cons h t p q = p h t q; nil p q = q; cons item (K nil ("+grower+"))")
	list, _, err := r.Decode(t.Context(), start, rewrite.List, func(w io.Writer, t term.Term) error {
		_, err := io.WriteString(w, s.String(t))
		return err
	})
	if list != "[a]" {
		t.Errorf("%q: %v", list, err)
	}
}

// Each item is a normal form that loops once it has arguments, and so needs a proof of its own.
func TestAListOfManyLoops(t *testing.T) {
	const items = 20
	list := "nil"
	for i := range items {
		list = fmt.Sprintf("cons (S (K (S (S (K I) I) (S K a%d))) (K (S I (S K a%[1]d)))) (%s)", i, list)
	}
	r, _, start := reducerFor(t, "cons h t p q = p h t q; nil p q = q; "+list)
	r.Limits.Steps = items << 21
	shown := 0
	_, _, err := r.Decode(t.Context(), start, rewrite.List, func(io.Writer, term.Term) error {
		shown++
		return nil
	})
	if shown != items || err != nil {
		t.Errorf("after %d items: %v", shown, err)
	}
}

func TestPrintingPaysForAProof(t *testing.T) {
	r, _, start := reducerFor(t, headless)
	r.Limits.Output = 0
	r.Trace(t.Context(), start, rewrite.Outer)
	wantOutcome(t, r, "a short line", r.Printed(100), "halts")
	wantOutcome(t, r, "a long line", r.Printed(1_000_000), byShapes)
}

func TestAMillionSymbolsOfS(t *testing.T) {
	s := term.NewStore()
	start := termtest.Random(s, rand.New(rand.NewPCG(1, 2)), 1_000_000, term.S)
	r := rewrite.NewReducer(rewrite.NewEnv(), s)
	result, err := r.Eval(t.Context(), start)
	if !strings.HasPrefix(textOrError("", err), bySStates) || result.Steps > 4_000_000 {
		t.Errorf("after %d steps: %v", result.Steps, err)
	}
}
func TestLazyCallsStopWhereThereIsNoHead(t *testing.T) {
	r, s, start := reducerFor(t, headless)
	answer, err := r.Compare(t.Context(), start, s.Apply(term.K, term.S))
	if answer != rewrite.Unknown {
		t.Error(answer)
	}
	wantOutcome(t, r, "check", err, byShapes)
	_, _, err = r.Decode(t.Context(), start, rewrite.Nat, nil)
	wantOutcome(t, r, "--as nat", err, byShapes)
}

// A profile of this shows the share that Reducer.look and Reducer.consult take of terms that halt.
func BenchmarkShareOfProofs(b *testing.B) {
	for name, text := range map[string]string{
		"small":  "6 6 I a",
		"medium": "7 8 I a",
		"large":  "8 8 (S K K) a",
		"std":    ":use std\neven (factorial 9) a b",
	} {
		r, _, start := reducerFor(b, text)
		r.Limits.Steps = 0
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				result, err := r.Eval(b.Context(), start)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(result.Steps), "steps")
			}
		})
	}
	b.Run("trace", func(b *testing.B) {
		r, _, start := reducerFor(b, "7 7 I a")
		for b.Loop() {
			if err := traceOut(r.Trace(b.Context(), start, rewrite.Outer)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestALimitOnATermOfSThatHalts(t *testing.T) {
	r, _, start := reducerFor(t, strings.Repeat("S", 1000))
	r.Limits.Steps = 100
	_, err := r.Eval(t.Context(), start)
	wantOutcome(t, r, "eval", err, "the automaton for S alone says that this halts, but it is over the limit of 100 steps")
	if !overLimit(err, limit.Steps) {
		t.Error(err)
	}
}
