package search_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// A puzzle is a problem with all that it needs.
type puzzle struct {
	env     *rewrite.Env
	store   *term.Store
	problem search.Problem
}

// pose reads definitions and then a rule or a term, with the birds in use.
func pose(tb testing.TB, basis, text string) puzzle {
	tb.Helper()
	ctx := context.Background()
	p := puzzle{env: rewrite.NewEnv(), store: term.NewStore()}
	must(tb, p.env.Use("birds"))
	scanner := parser.NewScanner("test", strings.NewReader(text), parser.Plain, 0)
	var last parser.Statement
	for {
		src, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(tb, err)
		if last.Kind == parser.Definition {
			_, err = p.env.Define(ctx, p.store, last, rewrite.Eta, limit.Set{})
			must(tb, err)
		}
		last, err = (&parser.Parser{Store: p.store, Scope: p.env}).Parse(ctx, src)
		must(tb, err)
	}
	p.problem = search.For(p.env, p.store, last)
	for name := range strings.SplitSeq(basis, ",") {
		sym, _ := p.env.Resolve(name)
		p.problem.Basis = append(p.problem.Basis, p.store.Intern(sym))
	}
	return p
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (p puzzle) find() (search.Result, error) {
	return search.Find(context.Background(), p.env, p.store, p.problem, limit.Set{Steps: 100_000})
}

func (p puzzle) show(terms []term.Term) (texts []string) {
	for _, t := range terms {
		texts = append(texts, p.store.String(t))
	}
	return texts
}

// passes reports whether t for the unknown passes ==, within so many steps.
func (p puzzle) passes(t term.Term, steps uint64) bool {
	reducer := rewrite.NewReducer(p.env, p.store)
	reducer.Limits.Steps = steps
	solved := func(side term.Term) term.Term {
		return p.store.Replace(side, func(symbol term.Term) term.Term {
			if symbol == p.problem.Unknown {
				return t
			}
			return symbol
		})
	}
	for _, e := range p.problem.Equations {
		answer, _ := reducer.Compare(context.Background(), solved(e.Left), solved(e.Right))
		if answer != rewrite.Equal && answer != rewrite.ExtensionallyEqual {
			return false
		}
	}
	return true
}

func TestShortest(t *testing.T) {
	for _, row := range termtest.Cases(t, "shortest") {
		basis, wanted, size, one := row[0], row[1], row[2], row[3]
		p := pose(t, basis, wanted)
		p.problem.Care = search.Hasty
		r, err := p.find()
		must(t, err)
		if !slices.Contains(p.show(r.Answers), one) || strconv.Itoa(r.Searched+1) != size {
			t.Errorf("%s: got %q after %d symbols, want %s among them", wanted, p.show(r.Answers), r.Searched, one)
		}
		for _, answer := range r.Answers {
			if !p.passes(answer, 1e6) {
				t.Errorf("%s: %s does not pass ==", wanted, p.store.String(answer))
			}
		}
	}
}

func TestFirstAnswer(t *testing.T) {
	for _, c := range [][3]string{
		{"S,K", "K", "K"},
		{"S,K", "I", "S K K"},
		{"K,S", "i x = x", "S K K"},
		{"B,C,W", "S x y z = x z (y z)", "B (B W) (B B C)"},
		{"iota", "iota f = f S K; K", "iota (iota (iota iota))"},
		{"L,B,M", "y f = f (y f)", "B M L"},
		{"S,K,a", "f x = x a", "S (S (S K)) (K a)"},
		{"2,3", "9", "2 3"},
		{"B,10", "(1000000000000000000)", ""},
		{"M,K", "u x = u", ""},
	} {
		p := pose(t, c[0], c[1])
		p.problem.MaxSize, p.problem.OneAnswer = 6, true
		r, _ := p.find()
		if got := strings.Join(p.show(r.Answers[:min(1, len(r.Answers))]), ""); got != c[2] {
			t.Errorf("%s over %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestSeveralEquations(t *testing.T) {
	p := pose(t, "C,K,I,T", "I")
	s, not := p.store, p.problem.Unknown
	yes, no := term.K, s.Apply(term.K, term.I)
	p.problem.Equations = []search.Equation{{Left: s.Apply(not, yes), Right: no}, {Left: s.Apply(not, no), Right: yes}}
	r, err := p.find()
	must(t, err)
	want := p.literally(r.Searched + 1)
	if !sameTerms(r.Answers, want) {
		t.Errorf("got %q, want %q", p.show(r.Answers), p.show(want))
	}
}

func TestImpossible(t *testing.T) {
	for _, c := range [][3]string{
		{"B,C,K", "m x = x x", "has to copy arguments"},
		{"B,C", "y f = f (y f)", "has to copy arguments"},
		{"S,I", "K", "has to drop arguments"},
		{"B,K,I", "t x y = y x", "has to reorder arguments"},
		{"C,K,W", "B", "has to group arguments"},
		{"B", "f x y z = z z", "has to drop and copy arguments"},
		{"S,K", "f x = x a", "needs the free symbol a"},
		{"Z", "Z x y = y; K", "behaves as one of"},
	} {
		r, err := pose(t, c[0], c[1]).find()
		var impossible *search.Impossible
		if !errors.As(err, &impossible) || !strings.Contains(impossible.Reason, c[2]) {
			t.Errorf("%s over %s: got %v after %d symbols, want %q", c[1], c[0], err, r.Searched, c[2])
		}
	}
}

func TestKnown(t *testing.T) {
	for _, c := range []struct {
		basis, text string
		most        uint64 // symbols, or 0 for no answer
	}{
		{"S,K", "v x y z = z x y", 26},
		{"S,K", "(100)", 30},
		{"B,C,K,W", "f a b c d = d c b b", 20},
		{"B,T", "f a b c d = d c b a", 60},
		{"iota", "iota f = f S K; t x y = y x", 50},
		{"S,K,a", "f x y z = z a y x", 40},
		{"B,C", "m x = x x", 0},
	} {
		p := pose(t, c.basis, c.text)
		known := search.Known(context.Background(), p.env, p.store, p.problem, limit.Set{})
		switch {
		case known == term.None && c.most == 0:
		case known == term.None:
			t.Errorf("%s over %s: none is known", c.text, c.basis)
		case p.store.Size(known) > c.most || !p.passes(known, 1e6):
			t.Errorf("%s over %s: got %s", c.text, c.basis, p.store.String(known))
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	for _, c := range []struct {
		basis, text string
		size        int
		care        search.Care
	}{
		{"S,K", "c x y z = x z y", 10, search.Hasty},
		{"S,K", "y f = f (y f)", 10, search.Hasty},
		{"S,K", "y f = f (y f)", 8, search.Thorough},
		{"B,M,T", "W", 7, search.Usual}, // which gives up on the proofs
	} {
		var first string
		for _, workers := range []int{1, 2, 7} {
			p := pose(t, c.basis, c.text)
			p.problem.MaxSize, p.problem.Care, p.problem.Workers = c.size, c.care, workers
			r, _ := p.find()
			got := fmt.Sprint(p.show(r.Answers), r.Searched, r.RuledOut, r.Undecided, r.Rivals, r.Tried)
			if workers == 1 {
				first = got
			} else if got != first {
				t.Errorf("%s: %d workers give %s, but one gives %s", c.text, workers, got, first)
			}
		}
	}
}

func TestCare(t *testing.T) {
	for _, c := range []struct {
		basis, text string
		size        int
		care        search.Care
		ruledOut    int
	}{
		{"S,K", "V", 9, search.Hasty, 7},
		{"S,K", "V", 10, search.Usual, 10},
	} {
		p := pose(t, c.basis, c.text)
		p.problem.MaxSize, p.problem.Care = c.size, c.care
		if r, _ := p.find(); r.RuledOut != c.ruledOut {
			t.Errorf("care %d: got %+v, want all ruled out to %d", c.care, r, c.ruledOut)
		}
	}
}

// With so few steps, small terms stay undecided, and Usual then passes over most
// of the bigger ones that have no head.
func TestThoroughGoesOnPastUndecidedTerms(t *testing.T) {
	undecided := func(care search.Care) uint64 {
		p := pose(t, "S,K", "V")
		p.problem.MaxSize, p.problem.Care = 8, care
		r, _ := search.Find(context.Background(), p.env, p.store, p.problem, limit.Set{Steps: 12})
		return r.Undecided
	}
	if usual, thorough := undecided(search.Usual), undecided(search.Thorough); thorough == 0 || thorough >= usual {
		t.Errorf("undecided: %d as usual, and %d when thorough", usual, thorough)
	}
}

// Both sides of e == e e may lack a head, and then it matters which of the
// headless terms a candidate is.
func TestAnswerWithNoHead(t *testing.T) {
	for _, c := range [][3]string{
		{"L,M", "e = e e", "L M (L M)"},
		{"y", "y = L (L L); e = e e", "y y (y y)"}, // reduction never comes to the last part
		{"M,T,W", "f x = x (W W W)", "T (W W W)"},
	} {
		p := pose(t, c[0], c[1])
		p.problem.MaxSize, p.problem.Care = 4, search.Hasty
		if r, err := p.find(); !slices.Contains(p.show(r.Answers), c[2]) {
			t.Errorf("%s: got %q, %v; want %s", c[1], p.show(r.Answers), err, c[2])
		}
	}
}

// An answer that takes more steps than the limit allows is not found, and so
// has to be counted.
func TestSlowAnswerIsUndecided(t *testing.T) {
	p := pose(t, "S,K", "m x = x x")
	p.problem.MaxSize = 6
	r, err := search.Find(context.Background(), p.env, p.store, p.problem, limit.Set{Steps: 2})
	if !errors.Is(err, search.ErrMaxSize) || r.Undecided == 0 || r.RuledOut >= 6 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestStops(t *testing.T) {
	p := pose(t, "S,K", "f a b c d e = e d c b a")
	p.problem.Workers = 3
	enough := errors.New("enough")
	ctx, cancel := context.WithCancelCause(context.Background())
	p.problem.Progress = func(size int, _, _ uint64) {
		if size == 10 {
			cancel(enough)
		}
	}
	r, err := search.Find(ctx, p.env, p.store, p.problem, limit.Set{})
	if err != enough || r.Searched != 9 {
		t.Errorf("cancelled: got %+v, %v", r, err)
	}

	p.problem.Progress = nil
	ctx, stop := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer stop()
	_, err = search.Find(ctx, p.env, p.store, p.problem, limit.Set{})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("timed out: got %v", err)
	}
}

func TestStopKeepsAnswers(t *testing.T) {
	p := pose(t, "S,K", "c x y z = x z y")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var most uint64
	p.problem.Progress = func(size int, tried, _ uint64) {
		if size == 10 && tried < most { // the proofs have begun
			cancel()
		}
		if size == 10 {
			most = tried
		}
	}
	r, err := search.Find(ctx, p.env, p.store, p.problem, limit.Set{})
	if !errors.Is(err, context.Canceled) || r.Searched != 9 || len(r.Answers) == 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

// Short of memory, the search keeps a smaller library and finds the same.
func TestLittleMemory(t *testing.T) {
	p := pose(t, "S,K", "c x y z = x z y")
	p.problem.Care = search.Hasty
	want, err := p.find()
	must(t, err)
	var most int64
	limits := limit.Set{Memory: 3 << 20, Watch: func(_ uint64, bytes int64) error { most = max(most, bytes); return nil }}
	got, err := search.Find(context.Background(), p.env, p.store, p.problem, limits)
	must(t, err)
	if !slices.Equal(got.Answers, want.Answers) || got.Tried <= want.Tried {
		t.Errorf("got %+v in %d bytes, want %+v after more tries", got, most, want)
	}
}

func TestDeepGoal(t *testing.T) {
	p := pose(t, "S,K", "K")
	deep := term.K
	for range 1_000_000 {
		deep = p.store.Apply(term.K, deep)
	}
	p.problem.Equations[0].Right = deep
	p.problem.MaxSize, p.problem.Care = 4, search.Hasty
	if _, err := p.find(); !errors.Is(err, search.ErrMaxSize) {
		t.Error(err)
	}
}

func BenchmarkNoAnswer(b *testing.B) {
	p := pose(b, "S,K", "v x y z = z x y")
	p.problem.MaxSize = 13
	for b.Loop() {
		if _, err := p.find(); !errors.Is(err, search.ErrMaxSize) {
			b.Fatal(err)
		}
	}
}
