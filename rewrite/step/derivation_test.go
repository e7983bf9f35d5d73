package step_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

func (w *world) system() step.System { return step.Combinators(w, w.Store) }

func (w *world) trace(t *testing.T, start term.Term, strategy step.Strategy, lim limit.Set) *step.Trace {
	t.Helper()
	tr, err := step.NewTrace(lim.Meter(t.Context(), w.Bytes), w.Store, w.system(), start, strategy)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func (w *world) derivation(t *testing.T, start term.Term) *step.Derivation {
	t.Helper()
	d, err := step.NewDerivation(nil, w.Store, w.system(), start)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRandomMovesFollowTheModel(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(4, 4))
	for range 1000 {
		w.Reset()
		want := []term.Term{w.randomCase(r)}
		d := w.derivation(t, want[0])
		for move := 0; move < 20 && w.Size(d.Term()) < 150; move++ {
			now := want[len(want)-1]
			spots := w.spots(now, "", 0)
			sameRedex := func(redex step.Redex, s spot) bool { return redex == s.redex }
			if d.Term() != now || d.Steps() != len(want)-1 || !slices.EqualFunc(slices.Collect(d.Redexes()), spots, sameRedex) {
				t.Fatalf("%s, move %d: at %s, want %s", w.String(want[0]), move, w.String(d.Term()), w.String(now))
			}
			switch r.IntN(4) {
			case 0:
				if d.Back() != (len(want) > 1) {
					t.Fatalf("%s: cannot tell whether there is a step to take back", w.String(now))
				}
				want = want[:max(len(want)-1, 1)]
			case 1:
				strategy := strategies()[r.IntN(len(strategies()))]
				next, redexes := w.step(now, strategy)
				announced := slices.Collect(d.Next(strategy))
				ok, err := d.Step(nil, strategy)
				if err != nil || ok != (len(redexes) > 0) || !slices.Equal(announced, redexes) {
					t.Fatalf("%s, %v: got %v, %v at %v", w.String(now), strategy, ok, err, announced)
				}
				if ok {
					want = append(want, next)
				}
			default:
				i := r.IntN(len(spots) + 1)
				err := d.Contract(nil, i)
				missing, isMissing := errors.AsType[*step.NoRedexError](err)
				if i < len(spots) && err == nil {
					want = append(want, w.rewrite(now, spots[i].path))
				} else if i < len(spots) || !isMissing || missing.Count != len(spots) {
					t.Fatalf("%s, redex %d: %v", w.String(now), i, err)
				}
			}
		}
	}
}

func TestStrategiesGoUnderALambda(t *testing.T) {
	w := newWorld()
	v := w.Intern(term.Symbol{Name: "v", Home: term.Bound})
	for strategy, want := range map[step.Strategy]string{
		step.Head: "f(Ia)", step.Outer: "fa", step.RightInner: "fa", step.Parallel: "fa",
	} {
		tr := w.trace(t, w.Lambda(v, w.read("If(Ia)")), strategy, limit.Set{})
		if err := finish(tr); err != nil || tr.Term() != w.Lambda(v, w.read(want)) {
			t.Errorf("%v: got %s, %v", strategy, w.String(tr.Term()), err)
		}
	}
}

func TestTraceProvesThatATermComesBack(t *testing.T) {
	w := newWorld()
	for strategy, want := range map[step.Strategy]string{
		step.Outer:      "diverges: the term comes back every 2 steps",
		step.RightInner: "loops under this strategy: the term comes back every 2 steps",
	} {
		err := finish(w.trace(t, w.read("I(I(I(WI)))(WI)"), strategy, limit.Set{Steps: 20}))
		if err == nil || err.Error() != want {
			t.Errorf("%v: got %v", strategy, err)
		}
	}
}

func TestAFailedMoveChangesNothing(t *testing.T) {
	w := newWorld()
	start := w.ApplyAll(w.Intern(term.Numeral(1e9)), w.read("f"), w.read("x"))
	d := w.derivation(t, start)
	m := limit.Set{Memory: 8 << 20}.Meter(t.Context(), w.Bytes)
	if err := d.Contract(m, 0); !isLimit(err, limit.Memory) || d.Term() != start {
		t.Errorf("at %s: %v", w.Brief(d.Term()), err)
	}
	if err := finish(w.trace(t, w.read("9(9(Wf))x"), step.RightInner, limit.Set{})); !isLimit(err, limit.Output) {
		t.Errorf("a term of over 2^64 symbols: %v", err)
	}
}

func TestDerivationOfADeepTerm(t *testing.T) {
	const n = 200_000
	w := newWorld()
	for _, shape := range []string{"deep", "arguments"} {
		start, want := busy(w, shape, n)
		d := w.derivation(t, start)
		if err := d.Contract(nil, n-1); err != nil {
			t.Fatal(err)
		}
		if _, err := d.Step(nil, step.Parallel); err != nil || d.Term() != want {
			t.Errorf("%s: got %s, %v", shape, w.Brief(d.Term()), err)
		}
	}
}

func TestGraphsFollowTheModel(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(5, 5))
	for range 1000 {
		w.Reset()
		start, maxTerms, maxSteps := w.randomCase(r), 1+r.IntN(12), 1+r.IntN(5)
		graph, err := step.Explore(nil, w.Store, w.system(), start, maxTerms, maxSteps)
		if err != nil || len(graph) > maxTerms || graph[0].Term != start {
			t.Fatalf("%s: %d terms, %v", w.String(start), len(graph), err)
		}
		distance := map[term.Term]int{start: 0}
		for _, v := range graph {
			want := step.Vertex{Term: v.Term}
			for i, s := range w.spots(v.Term, "", 0) {
				next := w.rewrite(v.Term, s.path)
				to := slices.IndexFunc(graph, func(v step.Vertex) bool { return v.Term == next })
				if to < 0 {
					want.Cut = true
					continue
				}
				if _, seen := distance[next]; !seen {
					distance[next] = distance[v.Term] + 1
				}
				if !slices.ContainsFunc(want.Edges, func(e step.Edge) bool { return e.To == to }) {
					want.Edges = append(want.Edges, step.Edge{To: to, Rules: []term.Symbol{s.redex.Rule}, Outer: i == 0})
				}
			}
			sameEdge := func(a, b step.Edge) bool { return a.To == b.To && a.Outer == b.Outer && a.Rules[0] == b.Rules[0] }
			needlessCut := v.Cut && len(graph) < maxTerms && distance[v.Term] < maxSteps
			if v.Cut != want.Cut || needlessCut || distance[v.Term] > maxSteps || !slices.EqualFunc(v.Edges, want.Edges, sameEdge) {
				t.Fatalf("%s: got %+v, want %+v", w.String(start), v, want)
			}
		}
		if len(distance) != len(graph) {
			t.Fatalf("%s: %d vertices for %d terms", w.String(start), len(graph), len(distance))
		}
	}
}

func TestGraphOfATermWithCountlessRedexes(t *testing.T) {
	w := newWorld()
	start := w.read("Ia")
	for range 50 {
		start = w.ApplyAll(w.read("f"), start, start)
	}
	graph, err := step.Explore(nil, w.Store, w.system(), start, 5, math.MaxInt)
	if err != nil || len(graph) != 5 || !graph[0].Cut {
		t.Errorf("%d terms, %v", len(graph), err)
	}
}
