package flatten_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/flatten"
	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// expansions returns every term that becomes t by one step of R or F.
func expansions(s *term.Store, t term.Term) (all []term.Term) {
	if s.IsSymbol(t) {
		return nil
	}
	fun, arg := s.Parts(t)
	if g, y := s.Parts(arg); g != term.None {
		all = append(all, s.ApplyAll(term.R, g, fun, y))
		if f, x := s.Parts(fun); f != term.None {
			all = append(all, s.ApplyAll(term.F, f, g, x, y))
		}
	}
	for _, before := range expansions(s, fun) {
		all = append(all, s.Apply(before, arg))
	}
	for _, before := range expansions(s, arg) {
		all = append(all, s.Apply(fun, before))
	}
	return all
}

// shortestFlat tries every derivation, the shorter ones first.
func shortestFlat(s *term.Store, t term.Term) uint64 {
	for level := []term.Term{t}; ; {
		var next []term.Term
		for _, t := range level {
			before := expansions(s, t)
			if len(before) == 0 {
				return s.Size(t)
			}
			for _, t := range before {
				next = append(next, s.Replace(t, func(term.Term) term.Term { return term.X }))
			}
		}
		slices.Sort(next)
		level = slices.Compact(next)
	}
}

// shrink returns the plan for in, once it has checked each step of it.
func shrink(t *testing.T, s *term.Store, in term.Term) flatten.Plan {
	t.Helper()
	plan := must(flatten.Shrink(nil, s, in))
	lines := must(plan.Trace(nil, s, in))
	flat := s.Collect(must(plan.Flat(nil, s, in)))
	if lines[0] != in || lines[len(lines)-1] != flat || s.Size(flat) != plan.Length || len(expansions(s, flat)) > 0 {
		t.Fatalf("%s: planned %d symbols, and went from %s to %s", s.String(in), plan.Length, s.String(lines[0]), s.String(flat))
	}
	for i, line := range lines[1:] {
		if !slices.Contains(expansions(s, lines[i]), line) {
			t.Fatalf("%s does not reduce to %s", s.String(line), s.String(lines[i]))
		}
	}
	if bound := must(flatten.ShrinkBound(nil, s, in)); plan.Length > bound {
		t.Errorf("%s: %d symbols is over the bound of %d", s.String(in), plan.Length, bound)
	}
	return plan
}

func eachShapeOf(n int, s *term.Store) func(func(term.Term) bool) {
	return must(must(census.New(n, []term.Symbol{s.Symbol(term.X)})).Shard(nil, s, 1, 1))
}

func TestShrinkEqualsAnExhaustiveSearch(t *testing.T) {
	s := term.NewStore()
	for n := 1; n <= 5; n++ {
		for in := range eachShapeOf(n, s) {
			if plan, want := shrink(t, s, in), shortestFlat(s, in); plan.Length != want || !plan.Shortest {
				t.Errorf("%s: got %d symbols, proved %v; want %d", s.String(in), plan.Length, plan.Shortest, want)
			}
		}
	}
}

// The search's lower bound rests on this count, which docs/flattening.md calls k + q − e.
func TestAStepLowersThePotentialByOneAtMost(t *testing.T) {
	s := term.NewStore()
	potential := func(in term.Term) int {
		sum, early := strings.Count(s.String(in), "("), 0
		_, args := s.Spine(in, nil)
		for i, arg := range args {
			sum += int(s.Size(arg)) - 1
			if i < 2 && !s.IsSymbol(arg) {
				early = 1
			}
		}
		return sum - early
	}
	for in := range eachShapeOf(9, s) {
		for _, next := range expansions(s, in) {
			if potential(next) < potential(in)-1 {
				t.Errorf("%s has %d, and %s has %d", s.String(in), potential(in), s.String(next), potential(next))
			}
		}
	}
}

func TestAShrinkerGivesEachShapeItsOwnPlan(t *testing.T) {
	s := term.NewStore()
	var batch flatten.Shrinker
	for range 2 {
		for n := 1; n <= 6; n++ {
			for in := range eachShapeOf(n, s) {
				if got, want := must(batch.Shrink(nil, s, in)), must(flatten.Shrink(nil, s, in)); !reflect.DeepEqual(got, want) {
					t.Errorf("%s: got %v, want %v", s.String(in), got, want)
				}
			}
		}
	}
}

func TestShrinkWitnesses(t *testing.T) {
	s, records := term.NewStore(), biggest(t, 12)
	for n, want := range map[int]uint64{5: 12, 6: 21, 7: 25, 8: 46, 9: 82, 10: 98, 12: 362} {
		if plan := shrink(t, s, records.Witness(s, n)); plan.Length != want || plan.Shortest != (n <= 7) {
			t.Errorf("witness %d: got %d symbols, proved %v; want %d", n, plan.Length, plan.Shortest, want)
		}
	}
}

func TestShrinkRandomTerms(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 2))
	basis := append(termtest.Free(s, "a b c d e f"), term.R, term.F)
	for range 12 {
		shrink(t, s, termtest.Random(s, r, 4+r.IntN(7), basis...))
	}
	for _, text := range []string{"a b c d e (f g h i j k l m n)", "a b c d e f g h (i j k l)", "a b (c d e f g h) (i j k)"} {
		shrink(t, s, read(s, text))
	}
}

func TestShrinkBoundIsBelowTheRulesAndTheTheorem(t *testing.T) {
	s := term.NewStore()
	for n := 3; n <= 10; n++ {
		worst := uint64(0)
		for in := range eachShapeOf(n, s) {
			bound := must(flatten.ShrinkBound(nil, s, in))
			if bound > flatten.Length(s, in) {
				t.Fatalf("%s: %d symbols is more than the rules give", s.String(in), bound)
			}
			worst = max(worst, bound)
		}
		if want := uint64(3<<(n-3) + 1); worst != want {
			t.Errorf("the worst for %d symbols is %d, want %d", n, worst, want)
		}
	}
}

func TestShrinkBigTerms(t *testing.T) {
	const n = 100_000
	s := term.NewStore()
	long := s.Apply(term.K, termtest.Shape(s, "left", n))
	plan := must(flatten.Shrink(nil, s, long))
	if flat := s.Collect(must(plan.Flat(nil, s, long))); s.Size(flat) != 2*n {
		t.Errorf("got %d symbols, want %d", s.Size(flat), 2*n)
	}
	deep := termtest.Shape(s, "right", n)
	plan = must(flatten.Shrink(nil, s, deep))
	if _, err := plan.Flat(nil, s, deep); plan.Length != term.Huge || err == nil {
		t.Errorf("got %d symbols and %v", plan.Length, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := flatten.Shrink(limit.Set{}.Meter(ctx, nil), s, termtest.Shape(s, "right", 20)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search returned %v", err)
	}
}

func BenchmarkShrink(b *testing.B) {
	s, records := term.NewStore(), biggest(b, 50)
	for _, n := range []int{7, 10, 12, 20, 50} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				must(flatten.Shrink(nil, s, records.Witness(s, n)))
			}
		})
	}
}
