package step_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func finish(st step.Reduction) error {
	for {
		if _, ok, err := st.Step(); !ok {
			return err
		}
	}
}

func isLimit(err error, kind limit.Kind) bool {
	e, ok := errors.AsType[*limit.Error](err)
	return ok && e.Kind == kind
}

// followModel checks everything that r shows, at each of the first steps.
func followModel(t *testing.T, w *world, r step.Reduction, strategy step.Strategy) {
	t.Helper()
	r.DisableProofs()
	start := r.Term()
	now, peak, counts := start, uint64(0), map[term.Symbol]uint64{}
	for steps := uint64(0); steps < 30 && w.Size(now) < 150; steps++ {
		peak = max(peak, w.Size(now))
		next, want := w.step(now, strategy)
		got := slices.Collect(r.Redexes())
		if r.Term() != now || !slices.Equal(got, want) || r.Steps() != steps || r.Size().Uint64() != w.Size(now) || r.Peak().Uint64() != peak {
			t.Fatalf("%s, %v step %d: got %s at %v, size %v, peak %v; want %s at %v, peak %d",
				w.String(start), strategy, steps, w.String(r.Term()), got, r.Size(), r.Peak(), w.String(now), want, peak)
		}
		rule, ok, err := r.Step()
		if err != nil || ok != (len(want) > 0) {
			t.Fatalf("%s, %v step %d: ok %v, error %v", w.String(start), strategy, steps, ok, err)
		}
		if !ok {
			break
		}
		var used []term.Symbol
		for _, redex := range want {
			if !slices.Contains(used, redex.Rule) {
				used = append(used, redex.Rule)
				counts[redex.Rule]++
			}
		}
		if rule != used[0] || !slices.Equal(r.Used(), used) {
			t.Fatalf("%s, %v step %d: rules %v and %v, want %v", w.String(start), strategy, steps, rule, r.Used(), used)
		}
		now = next
	}
	if got := maps.Collect(r.Counts()); !maps.Equal(got, counts) {
		t.Fatalf("%s, %v: counts %v, want %v", w.String(start), strategy, got, counts)
	}
}

func TestEverySmallTermFollowsTheModel(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	for n := 1; n <= 7; n++ {
		for _, start := range termtest.All(w.Store, n, term.S, term.K) {
			st.Start(t.Context(), start, step.Outer, limit.Set{})
			followModel(t, w, st, step.Outer)
		}
	}
}

func TestRandomTermsFollowTheModel(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(1, 1))
	st := step.New(w, w.Store)
	for range 1000 {
		w.Reset()
		start := w.randomCase(r)
		for _, strategy := range strategies() {
			st.Start(t.Context(), start, strategy, limit.Set{})
			followModel(t, w, st, strategy)
			followModel(t, w, w.trace(t, start, strategy, limit.Set{}), strategy)
		}
	}
}

func TestGrowth(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	for _, row := range termtest.Cases(t, "growth") {
		steps, _ := strconv.ParseUint(row[1], 10, 64)
		st.Start(t.Context(), w.read(row[0]), step.Outer, limit.Set{Steps: steps})
		if err := finish(st); !isLimit(err, limit.Steps) || st.Steps() != steps || st.Size().String() != row[2] {
			t.Errorf("%v: size %v after %d steps: %v", row, st.Size(), st.Steps(), err)
		}
	}
}

func TestCensus(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	for _, row := range termtest.Cases(t, "census") {
		n, _ := strconv.Atoi(row[0])
		terms := termtest.All(w.Store, n, term.S, term.K)
		normal, endless, largest := 0, 0, uint64(0)
		for _, start := range terms {
			st.Start(t.Context(), start, step.Outer, limit.Set{Steps: 10_000})
			if finish(st) != nil {
				endless++
				continue
			}
			if st.Steps() == 0 {
				normal++
			}
			largest = max(largest, st.Size().Uint64())
		}
		if got, want := fmt.Sprint(n, len(terms), normal, endless, largest), fmt.Sprint(row[0], " ", row[1], " ", row[2], " ", row[3], " ", row[4]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Long runs collect garbage, and their sizes outgrow a word.
func TestExactSizes(t *testing.T) {
	w := newWorld("dx=d(xx)")
	st := step.New(w, w.Store)
	for _, text := range []string{"SSS(SS)SS", "S(SS)S(SS)SK", "da", "K(Ka)a(da)", "9(9(9(Wf)))x"} {
		for _, strategy := range []step.Strategy{step.Outer, step.Inner} {
			st.Start(t.Context(), w.read(text), strategy, limit.Set{Steps: 12_000})
			st.DisableProofs()
			peak := new(big.Int)
			for ok := true; ok; _, ok, _ = st.Step() {
				if st.Size().Cmp(peak) > 0 {
					peak.Set(st.Size())
				}
				if st.Steps()%1500 != 0 {
					continue
				}
				if want := w.ExactSize(st.Term()); st.Size().Cmp(want) != 0 || st.Peak().Cmp(peak) != 0 {
					t.Fatalf("%s, %v step %d: size %v, peak %v; want %v, %v", text, strategy, st.Steps(), st.Size(), st.Peak(), want, peak)
				}
			}
		}
	}
}

func TestSizeComesBackFromWide(t *testing.T) {
	w := newWorld()
	st, huge := step.New(w, w.Store), term.X
	for range 100 {
		huge = w.Apply(huge, huge)
	}
	st.Start(t.Context(), w.ApplyAll(term.K, term.S, huge), step.Outer, limit.Set{})
	if err := finish(st); err != nil || st.Size().String() != "1" || st.Peak().String() != "1267650600228229401496703205378" {
		t.Errorf("size %v, peak %v: %v", st.Size(), st.Peak(), err)
	}
}

func TestStepLimitIsExact(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	st.Start(t.Context(), w.read("SKKx"), step.Outer, limit.Set{Steps: 2})
	if err := finish(st); err != nil {
		t.Errorf("two steps in two: %v", err)
	}
	st.Start(t.Context(), w.read("SKKx"), step.Outer, limit.Set{Steps: 1})
	if err := finish(st); !isLimit(err, limit.Steps) || st.Term() != w.read("Kx(Kx)") {
		t.Errorf("two steps in one: %s, %v", w.String(st.Term()), err)
	}
}

func TestMemoryLimit(t *testing.T) {
	w := newWorld("dx=d(fx)")
	st, lim := step.New(w, w.Store), limit.Set{Memory: 8 << 20}
	numeral := w.ApplyAll(w.Intern(term.Numeral(1e18)), termtest.Free(w.Store, "f x")...)
	for name, start := range map[string]term.Term{"growth": w.read("da"), "numeral": numeral, "input": termtest.Shape(w.Store, "left", 120_000)} {
		st.Start(t.Context(), start, step.Outer, lim)
		if err := finish(st); !isLimit(err, limit.Memory) || st.Bytes() > lim.Memory {
			t.Errorf("%s: %d bytes: %v", name, st.Bytes(), err)
		}
		if st.Size().Uint64() != w.Size(st.Term()) {
			t.Errorf("%s: size %v, want %d", name, st.Size(), w.Size(st.Term()))
		}
	}
	st.Start(t.Context(), numeral, step.Outer, limit.Set{})
	if err := finish(st); !isLimit(err, limit.Memory) || st.Term() != numeral {
		t.Errorf("a numeral that no memory holds: %v", err)
	}
}

func TestLoopsRunInConstantMemory(t *testing.T) {
	w := newWorld()
	st := step.New(w, w.Store)
	st.Start(t.Context(), w.read("f(WI(WI))"), step.Outer, limit.Set{Steps: 500_000, Memory: 4 << 20})
	st.DisableProofs()
	if err := finish(st); !isLimit(err, limit.Steps) || st.Term() != w.read("f(WI(WI))") {
		t.Errorf("%s: %v", w.Brief(st.Term()), err)
	}
}

func TestCancel(t *testing.T) {
	w := newWorld()
	ctx, cancel := context.WithCancel(t.Context())
	st := step.New(w, w.Store)
	st.Start(ctx, w.read("SSS(SS)SS"), step.Outer, limit.Set{})
	cancel()
	if err := finish(st); err != context.Canceled {
		t.Error(err)
	}
}

// busy returns a deep term or a long spine of n redexes, and its normal form.
func busy(w *world, shape string, n int) (start, want term.Term) {
	f := w.read("f")
	start, want = f, f
	for range n {
		switch shape {
		case "deep":
			start, want = w.Apply(w.Apply(term.I, f), start), w.Apply(f, want)
		case "arguments":
			start, want = w.Apply(start, w.Apply(term.I, f)), w.Apply(want, f)
		case "head":
			start, want = w.Apply(start, term.I), term.I
			if fun, _ := w.Parts(start); fun == f {
				start = w.Apply(term.I, term.I)
			}
		}
	}
	return start, want
}

// A walk from the root at each step would make this take hours.
func TestBigTerms(t *testing.T) {
	const n = 100_000
	w := newWorld()
	st := step.New(w, w.Store)
	for _, shape := range []string{"deep", "arguments", "head"} {
		start, want := busy(w, shape, n)
		for _, strategy := range []step.Strategy{step.Outer, step.Inner, step.RightOuter, step.RightInner, step.Parallel} {
			st.Start(t.Context(), start, strategy, limit.Set{})
			if err := finish(st); err != nil || st.Steps() != n && strategy != step.Parallel || st.Term() != want {
				t.Errorf("%s, %v: %s after %d steps: %v", shape, strategy, w.Brief(st.Term()), st.Steps(), err)
			}
		}
	}
}

func TestParallelStepIsLinearInTheDAG(t *testing.T) {
	w := newWorld()
	f := w.read("f")
	start, want := w.read("Ia"), w.read("a")
	for range 60 {
		start, want = w.ApplyAll(f, start, start), w.ApplyAll(f, want, want)
	}
	st := step.New(w, w.Store)
	st.Start(t.Context(), start, step.Parallel, limit.Set{})
	for _, r := range []step.Reduction{st, w.trace(t, start, step.Parallel, limit.Set{})} {
		if err := finish(r); err != nil || r.Steps() != 1 || r.Term() != want {
			t.Errorf("%T: %s after %d steps: %v", r, w.Brief(r.Term()), r.Steps(), err)
		}
	}
}

// countedRules counts the rules that it hands out.
type countedRules struct {
	*world
	count int
}

func (c *countedRules) Rule(sym term.Symbol) (term.Rule, bool) {
	rule, ok := c.world.Rule(sym)
	if ok {
		c.count++
	}
	return rule, ok
}

func TestRulesAreFetchedOnceUntilTheyChange(t *testing.T) {
	w := newWorld("d=ab")
	rules := &countedRules{world: w}
	st := step.New(rules, w.Store)
	for _, want := range []string{"ab", "ab", "ab", "ba"} {
		w.Reset()
		if want == "ba" {
			w.define(w.read("d"), nil, w.read("ba"))
		}
		st.Start(t.Context(), w.read("d"), step.Outer, limit.Set{})
		if err := finish(st); err != nil || st.Term() != w.read(want) {
			t.Errorf("got %s, %v; want %s", w.String(st.Term()), err, want)
		}
	}
	if rules.count != 2 {
		t.Errorf("two versions of a rule were fetched %d times", rules.count)
	}
}

func TestStrategyFlag(t *testing.T) {
	var s step.Strategy
	for _, name := range slices.Backward([]string{"outer", "inner", "head", "right-inner", "right-outer", "parallel"}) {
		if err := s.Set(name); err != nil || s.String() != name {
			t.Errorf("%s: got %v, %v", name, s, err)
		}
	}
	if s.Set("lazy") == nil {
		t.Error("lazy is no strategy")
	}
}

func BenchmarkSizes(b *testing.B) {
	w := newWorld()
	st, start := step.New(w, w.Store), w.read("SSS(SS)SS")
	var line []byte
	for b.Loop() {
		st.Start(b.Context(), start, step.Outer, limit.Set{Steps: 10_000})
		for ok := true; ok; _, ok, _ = st.Step() {
			line = st.Size().Append(line[:0], 10)
		}
	}
}

func BenchmarkSurvey(b *testing.B) {
	w := newWorld()
	st, terms := step.New(w, w.Store), termtest.All(w.Store, 8, term.S, term.K)
	for b.Loop() {
		for _, start := range terms {
			st.Start(b.Context(), start, step.Outer, limit.Set{Steps: 10_000})
			_ = finish(st) // some terms meet the limit
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(terms)), "ns/term")
}

func BenchmarkBigTerms(b *testing.B) {
	for _, shape := range []string{"deep", "arguments", "head"} {
		for _, n := range []int{1e5, 1e6} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				w := newWorld()
				st := step.New(w, w.Store)
				start, _ := busy(w, shape, n)
				for b.Loop() {
					st.Start(b.Context(), start, step.Outer, limit.Set{})
					if err := finish(st); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestARationBoundsBigStepsToo(t *testing.T) {
	s := term.NewStore()
	st := step.New(nil, s) // numerals need no table
	one := s.Intern(term.Numeral(1))
	for n, want := range map[uint64]error{10: nil, 100: step.ErrRation, 1 << 40: step.ErrRation} {
		st.Start(t.Context(), s.ApplyAll(s.Intern(term.Numeral(n)), one, one), step.Head, limit.Set{})
		st.Ration(80)
		_, more, err := st.Step()
		for more {
			_, more, err = st.Step()
		}
		if err != want {
			t.Errorf("%d 1 1: got %v, want %v", n, err, want)
		}
	}
}
