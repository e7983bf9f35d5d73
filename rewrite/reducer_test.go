package rewrite_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// reducerFor runs the definitions in text, and returns its last term.
func reducerFor(tb testing.TB, text string) (*rewrite.Reducer, *term.Store, term.Term) {
	tb.Helper()
	d := newDesk(tb, "")
	statements := d.must(text)
	r := rewrite.NewReducer(d.Env, d.s)
	r.Limits = limit.Set{Steps: 50_000_000, Output: 100_000, Memory: 512 << 20}
	return r, d.s, statements[len(statements)-1].Term
}

func overLimit(err error, kind limit.Kind) bool {
	e, ok := errors.AsType[*limit.Error](err)
	return ok && e.Kind == kind
}

// textOrError is what a table of cases expects of a call.
func textOrError(text string, err error) string {
	if err != nil {
		return err.Error()
	}
	return text
}

func TestReduceCases(t *testing.T) {
	for _, row := range termtest.Cases(t, "reduce") {
		r, s, start := reducerFor(t, row[0])
		st := r.Trace(t.Context(), start, rewrite.Outer)
		for _, ok, err := st.Step(); ok || err != nil; _, ok, err = st.Step() {
			if err != nil {
				t.Fatalf("%s: %v", row[0], err)
			}
		}
		if strconv.FormatUint(st.Steps(), 10) != row[1] || st.Size().String() != row[2] || s.String(st.Term()) != row[3] {
			t.Errorf("%v: traced to %s, of size %v, in %d steps", row, s.String(st.Term()), st.Size(), st.Steps())
		}
		if got, err := r.Eval(t.Context(), start); err != nil || s.String(got.Term) != row[3] {
			t.Errorf("%v: evaluated to %s: %v", row, s.String(got.Term), err)
		}
	}
}

func TestEvalProofs(t *testing.T) {
	const skY = "S (K (S I I)) (S (S (K S) K) (K (S I I)))"
	for _, c := range []struct{ text, full, head string }{
		{"W W W", "diverges: W W W comes back every step", "="},
		{"S I I (S I I)", "diverges: S I I (S I I) comes back every 2 steps, up to I and K redexes", "="},
		{"x = x; x", "diverges: x comes back every step", "="},
		{"g = g a; g", "diverges: g comes back at its own head, with more arguments, every step", "="},
		{"Y f = f (Y f); Y f", "diverges: Y f comes back inside itself every step", "f"},
		{skY + " f", "diverges: ", "f"},
		{"f (W W W)", "diverges: W W W comes back every step", "f (W W W)"},
		{"100000 I (W W W)", "diverges: W W W comes back every step", "="},
		{"x = x; 5000 I x", "diverges: a part of the term needs its own value", "="},
		{"K I (S I I (S I I))", "I", "="},
		{"M = C K (M a); M", "C K a", "C K (M a)"},
		{"7 7 I a", "a", "="},
	} {
		r, s, start := reducerFor(t, c.text)
		if c.head == "=" {
			c.head = c.full
		}
		for want, eval := range map[*string]func(context.Context, term.Term) (rewrite.Result, error){&c.full: r.Eval, &c.head: r.EvalHead} {
			result, err := eval(t.Context(), start)
			got := ""
			if err == nil {
				got = s.String(result.Term)
			} else if _, ok := errors.AsType[*rewrite.Divergence](err); !ok {
				t.Errorf("%s: %v", c.text, err)
			}
			if got = textOrError(got, err); !strings.HasPrefix(got, *want) {
				t.Errorf("%s: got %q, want %q", c.text, got, *want)
			}
		}
	}
}

func TestEvalProvesUnderASmallLimit(t *testing.T) {
	r, _, start := reducerFor(t, "W I (W I)")
	r.Limits.Steps = 10
	if result, err := r.Eval(t.Context(), start); !errors.As(err, new(*rewrite.Divergence)) || result.Steps != 10 {
		t.Errorf("after %d steps: %v", result.Steps, err)
	}
}

// The machine is paused many times on the way, and must lose nothing.
func TestEvalSurvivesItsPauses(t *testing.T) {
	r, s, start := reducerFor(t, "g rest = f (7 5 I (K a rest)) rest; 300 g z")
	r.Limits.Steps = 0
	want := termtest.Free(s, "z")[0]
	for range 300 {
		want = s.Apply(s.Apply(termtest.Free(s, "f")[0], termtest.Free(s, "a")[0]), want)
	}
	if got, err := r.Eval(t.Context(), start); err != nil || got.Term != want {
		t.Errorf("after %d steps: %v", got.Steps, err)
	}
}

func TestEvalKeepsTheCallersWatch(t *testing.T) {
	r, _, start := reducerFor(t, "9 9 9 f x")
	enough := errors.New("enough")
	r.Limits.Watch = func(steps uint64, bytes int64) error {
		if steps > 100_000 && bytes > 0 {
			return enough
		}
		return nil
	}
	if result, err := r.Eval(t.Context(), start); err != enough || result.Steps <= 100_000 {
		t.Errorf("after %d steps: %v", result.Steps, err)
	}
}

func TestEvalLimits(t *testing.T) {
	r, _, start := reducerFor(t, "9 9 9 f x")
	r.Limits = limit.Set{Steps: 1000}
	if result, err := r.Eval(t.Context(), start); !overLimit(err, limit.Steps) || result.Steps != 1000 {
		t.Errorf("after %d steps: %v", result.Steps, err)
	}
	r.Limits = limit.Set{Memory: 16 << 20}
	if _, err := r.Eval(t.Context(), start); !overLimit(err, limit.Memory) {
		t.Error(err)
	}
}

func BenchmarkEvalSurvey(b *testing.B) {
	s := term.NewStore()
	r := rewrite.NewReducer(rewrite.NewEnv(), s)
	r.Limits.Steps = 10_000
	var templates []term.Template
	for _, t := range termtest.All(s, 9, term.S, term.K) {
		templates = append(templates, s.Freeze(t))
	}
	for name, reduce := range map[string]func(term.Term){
		"eval": func(t term.Term) { _, _ = r.Eval(b.Context(), t) }, // some terms meet the limit
		"trace": func(t term.Term) {
			for st, ok := r.Trace(b.Context(), t, rewrite.Outer), true; ok; {
				_, ok, _ = st.Step()
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, template := range templates {
					s.Reset()
					reduce(s.Thaw(template))
				}
			}
		})
	}
}

func BenchmarkEval(b *testing.B) {
	for _, text := range []string{"SKKx", "W W W", "S I I (S I I)", "x = x; x", "Y f = f (Y f); Y f", "8 8 (S K K) a"} {
		b.Run(fmt.Sprintf("%q", text), func(b *testing.B) {
			r, _, start := reducerFor(b, text)
			r.Limits = limit.Set{}
			for b.Loop() {
				if _, err := r.Eval(b.Context(), start); err != nil && !errors.As(err, new(*rewrite.Divergence)) {
					b.Fatal(err)
				}
			}
		})
	}
}
