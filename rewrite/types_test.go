package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite/types"
	"skiff/term/limit"
)

// A checker that follows each change gives the types that a new one does.
func TestTypesFollowChanges(t *testing.T) {
	rng, typed := rand.New(rand.NewPCG(9, 9)), 0
	words := strings.Fields("a b c F K 2 succ I B")
	word := func() string { return words[rng.IntN(len(words))] }
	for range 60 {
		d := newDesk(t, "")
		checker := types.NewChecker(d.Env, d.s)
		for range 40 {
			name := words[rng.IntN(7)]
			changes := []string{name + " = " + word(), name + " x = " + word(), name + " x = x " + word(), ":undef " + name, ":use std"}
			if _, err := d.run(changes[rng.IntN(len(changes))]); err != nil {
				continue
			}
			start := d.term(word())
			got, gotErr := checker.Infer(nil, start)
			want, wantErr := types.NewChecker(d.Env, d.s).Infer(nil, start)
			if got.Type != want.Type || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
				t.Fatalf("%s: got %v, %v; want %v, %v; after\n%s", d.s.String(start), got, gotErr, want, wantErr, d.saved())
			}
			if gotErr == nil {
				typed++
			}
		}
	}
	if typed < 500 {
		t.Errorf("only %d terms had a type", typed)
	}
}

func TestTypesOutlastOtherDefinitions(t *testing.T) {
	d := newDesk(t, "d0 x = x\nother = K\n"+lines(5000, "d+ x = d# x"))
	checker, polls := types.NewChecker(d.Env, d.s), 0
	lim := limit.Set{Watch: func(uint64, int64) error {
		polls++
		return nil
	}}
	work := func(name string) int {
		polls = 0
		if _, err := checker.Infer(lim.Meter(t.Context(), nil), d.term(name)); err != nil {
			t.Fatal(err)
		}
		return polls
	}
	first := work("d5000")
	d.must("other = S; last = d5000")
	if again := work("last"); again > first/4 {
		t.Errorf("the chain took %d polls, and one more link took %d", first, again)
	}
}
