package step_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func TestProofs(t *testing.T) {
	w := newWorld("x=x", "Yf=f(Yf)", "M=CK(Ma)", "g=ga", "p=K(pq)", "P=f(Pa)", "Jx=x")
	st := step.New(w, w.Store)
	for _, c := range []struct {
		term     string
		strategy step.Strategy
		want     string
	}{
		{"WWW", step.Outer, "diverges: W W W comes back every step"},
		{"WWWab", step.Head, "diverges: W W W comes back every step"},
		{"WI(WI)", step.Outer, "diverges: W I (W I) comes back every 2 steps"},
		{"fa(SKKx)", step.Outer, "diverges: x comes back every step"},
		{"SII(SII)", step.Outer, "diverges: S I I (S I I) comes back every 2 steps, up to I and K redexes"},
		{"SJJ(SJJ)", step.Outer, "diverges: S J J (S J J) comes back every 2 steps, up to I and K redexes"},
		{"S(SKK)(SKK)(S(SKK)(SKK))", step.Outer, "diverges: S (S K K) (S K K) (S (S K K) (S K K)) comes back every 9 steps, up to I and K redexes"},
		{"gb", step.Outer, "diverges: g comes back at its own head, with more arguments, every step"},
		{"pq", step.Outer, "diverges: K (p q) q comes back every 2 steps"},
		{"Yf", step.Outer, "diverges: Y f comes back inside itself every step"},
		{"P", step.Outer, "diverges: P a comes back inside itself every step"},
		{"Yf", step.Head, ""},
		{"f(WWW)", step.Head, ""},
		{"M", step.Outer, ""},
		{"KI(SII(SII))", step.Outer, ""},
		{"I(I(I(Ia)))", step.Outer, ""},
		{"f(Wfa)(Wfa)(Wfa)", step.Outer, ""},
		{"f(Wfa)(Wfa)(Wfa)", step.Inner, ""},
		{"KI(SII(SII))", step.Inner, "loops under this strategy: S I I (S I I) comes back every 3 steps"},
		{"Y(KI)", step.Inner, "loops under this strategy: Y (K I) comes back inside itself every step"},
		{"KI(SII(SII))", step.RightInner, "loops under this strategy: S I I (S I I) comes back every 3 steps"},
		{"K(Ka)b(WWW)", step.RightOuter, "loops under this strategy: W W W comes back every step"},
		{"gb", step.RightOuter, "loops under this strategy: g comes back at its own head, with more arguments, every step"},
		{"Yf", step.RightOuter, "loops under this strategy: Y f comes back inside itself every step"},
		{"M", step.RightOuter, ""},
		{"K(Ka)b(WWW)", step.Parallel, ""},
		{"f(Ia)(WWW)", step.Parallel, "diverges: W W W comes back every step"},
	} {
		st.Start(t.Context(), w.read(c.term), c.strategy, limit.Set{Steps: 50})
		got := ""
		if err := finish(st); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s, %v:\n got %q\nwant %q", c.term, c.strategy, got, c.want)
		}
	}
}

// proves reports whether start gets a proof, and fails if it then ends anyway.
func proves(t *testing.T, w *world, st *step.Stepper, start term.Term, strategy step.Strategy) bool {
	t.Helper()
	st.Start(t.Context(), start, strategy, limit.Set{Steps: 150, Memory: w.Bytes() + 4<<20}) // a parallel step can double the DAG
	proof := finish(st)
	if proof == nil || isLimit(proof, limit.Steps) || isLimit(proof, limit.Memory) {
		return false
	}
	if _, loop := errors.AsType[*step.Loop](proof); loop == (strategy == step.Outer || strategy == step.Head || strategy == step.Parallel) {
		t.Fatalf("%s, %v: %v", w.String(start), strategy, proof)
	}
	st.DisableProofs()
	if err := finish(st); !isLimit(err, limit.Steps) && !isLimit(err, limit.Memory) {
		t.Fatalf("%s, %v: %v, yet it ends at %s: %v", w.String(start), strategy, proof, w.Brief(st.Term()), err)
	}
	return true
}

func TestProofsAreSound(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(2, 2))
	st := step.New(w, w.Store)
	for _, start := range termtest.All(w.Store, 8, term.S, term.K) {
		proves(t, w, st, start, step.Outer)
	}
	proofs := map[step.Strategy]int{}
	for range 8000 {
		w.Reset()
		start := w.randomCase(r)
		for _, strategy := range strategies() {
			if proves(t, w, st, start, strategy) {
				proofs[strategy]++
			}
		}
	}
	for _, strategy := range strategies() {
		if proofs[strategy] < 100 {
			t.Errorf("too few proofs to tell: %v", proofs)
		}
	}
}

func TestConsult(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	proof := &step.Divergence{Proof: "it is known"}
	var asked []uint64
	st.Start(t.Context(), w.read("SSS(SS)SS"), step.Outer, limit.Set{Steps: 200})
	st.Consult(func() error {
		asked = append(asked, st.Steps())
		if st.Steps() < 200 {
			return nil
		}
		return proof
	})
	if err := finish(st); err != proof || !slices.Equal(asked, []uint64{16, 32, 64, 128, 200}) {
		t.Errorf("asked at %v, and got %v", asked, err)
	}
	st.DisableProofs()
	if err := finish(st); !isLimit(err, limit.Steps) || len(asked) != 5 {
		t.Errorf("with proofs disabled, asked at %v, and got %v", asked, err)
	}
}
