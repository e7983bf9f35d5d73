package step_test

import (
	"math/rand/v2"
	"testing"

	"skiff/rewrite/graph"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// agree checks that the graph machine finds the normal form that the stepper
// does, and none where the stepper has a proof.
func agree(t *testing.T, w *world, st *step.Stepper, m *graph.Machine, start term.Term) {
	t.Helper()
	lim := limit.Set{Steps: 3000}
	st.Start(t.Context(), start, step.Outer, lim)
	want := finish(st)
	m.Start(w.Store, lim.Meter(t.Context(), m.Bytes))
	err := m.Push(start)
	if err == nil {
		err = m.Normalize()
	}
	if isLimit(want, limit.Steps) || want != nil && err != nil {
		return
	}
	if got, _ := m.Read(); want != nil || err != nil || got != st.Term() {
		t.Fatalf("%s: the machine gives %s, %v; the stepper %s, %v", w.String(start), w.Brief(got), err, w.Brief(st.Term()), want)
	}
}

func TestGraphMachineAgrees(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(3, 3))
	st, m := step.New(w, w.Store), graph.New(w)
	for n := 1; n <= 8; n++ {
		for _, start := range termtest.All(w.Store, n, term.S, term.K) {
			agree(t, w, st, m, start)
		}
	}
	for range 10_000 {
		w.Reset()
		agree(t, w, st, m, w.randomCase(r))
	}
}
