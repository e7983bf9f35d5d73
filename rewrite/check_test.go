package rewrite_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/termtest"
)

func TestDifferenceSaysWhy(t *testing.T) {
	d := newDesk(t, ":use std\nu = K; hidesX f = f x")
	for _, c := range [][3]string{
		{"K", "K I", "given x y, the left is x and the right is y"},
		{"K I", "K", "given x y, the left is y and the right is x"},
		{"f a", "f a b", "the left is f a and the right is f a b"},
		{"f (g (I a))", "f (g b)", "the left is f (g a) and the right is f (g b)"},
		{"S B I", "3", "given x y, the left is x (x y) and the right is x (x (x y))"},
		{"B x", "S y", "given z v, the left is x (z v) and the right is y v (z v)"},
		{"hidesX", "K", "given y z, the left is y x z and the right is y"},
		{"f a (S K)", "f a K", "in argument 2 of f, given x y, the left is y and the right is x"},
		{"g (f K)", "g (f I)", "in argument 1 of f, 2 levels down, given x y, the left is x and the right is x y"},
		{"100 f a", "100 f b", "the left is 100 f a and the right is 100 f b"},
		{"100 (W f) a", "100 (W f) b", "in argument 1 of f, 100 levels down, the left is a and the right is b"},
		{"factorial 7", "5041", "the left is 5040 and the right is 5041"},
		{"factorial 4", "25", "the left is 24 and the right is 25"},
		{"range 1 3", "range 1 4", "the left is [1, 2, 3] and the right is [1, 2, 3, 4]"},
		{"Y K", "K", "the left is a function that takes arguments for ever and the right is a term that stops taking them"},
	} {
		got, err := d.reducer().CheckEqual(t.Context(), d.term(c[0]), d.term(c[1]), d.Env)
		if got.Answer != rewrite.Different {
			t.Errorf("%s == %s: %v, %v", c[0], c[1], got.Answer, err)
		} else if why := got.Difference.Explain(d.s.Brief); why != c[2] {
			t.Errorf("%s == %s:\n got %s\nwant %s", c[0], c[1], why, c[2])
		}
	}
}

func TestCheckReduces(t *testing.T) {
	d := newDesk(t, ":use std\nw = S I I; omega = w w; ones = cons 1 ones; slow n = slow (succ n)")
	for _, c := range [][3]string{
		{"a", "a", "equal"},
		{"S K K x", "K x (K x)", "equal"},
		{"K (I a) (I b)", "K (I a) b", "equal"},
		{"W f (I a)", "f (I a) a", "equal"},
		{"omega", "I w (I w)", "equal"},
		{"I (S I I)", "w", "equal"},
		{"ones", "cons 1 (cons 1 ones)", "equal"},
		{"K (K (slow 0) b) (slow 1)", "K (slow (succ 0)) b", "equal"},
		{"K (K a (I b)) (slow 0)", "K a b", "equal"},
		{"factorial 7 f x", "5040 f x", "does not reduce"},
		{"eq 3000 3000 a b", "a", "equal"},
		{"x", "S K K x", "does not reduce"},
		{"K a b", "K a c", "does not reduce"},
		{"S K K", "I", "does not reduce"},
		{"W W W", "I (W W W)", "does not reduce"},
		{"K a b", "b", "different"},
		{"slow 0", "I (slow 0)", "over the limit of 10000000 steps"},
	} {
		got, err := d.reducer().CheckReduces(t.Context(), d.term(c[0]), d.term(c[1]), d.Env)
		if textOrError(got.Answer.String(), err) != c[2] {
			t.Errorf("%s → %s: %v, %v; want %s", c[0], c[1], got.Answer, err, c[2])
		}
	}
}

func TestCheckReducesByBeta(t *testing.T) {
	d := newDesk(t, `:use std
id' = \x. x`)
	for text, want := range map[string]string{
		`(\x. x x) a == a a`:         "equal",
		`\x. (\y. y) x x == \z. z z`: "equal",
		`\z. z z == \x. (\y. y) x x`: "does not reduce",
		`(\x y. x) y == \z. y`:       "equal",
		`(\x y. x) y == \y. y`:       "different",
		`(\x y. x y) (\x. x) == id'`: "equal",
		`(\x y. x) I == K I`:         "equal",
		`(\x. x) (\x y. x) == K`:     "equal",
		`succ 1 == \f x. f (f x)`:    "equal",
		`(\n f x. f (n f x)) 1 == 2`: "equal",
		`\x. f x == f`:               "does not reduce",
	} {
		from, to, _ := strings.Cut(text, "==")
		got, err := d.reducer().CheckReduces(t.Context(), d.typed(from), d.typed(to), d.Env)
		if textOrError(got.Answer.String(), err) != want {
			t.Errorf("%s: %v, %v; want %s", text, got.Answer, err, want)
		}
	}
}

// Where the whole reduction graph is known, it says which term reduces to which.
func TestCheckReducesAgreesWithEveryPath(t *testing.T) {
	d, rng, answers := newDesk(t, ""), rand.New(rand.NewPCG(6, 6)), map[bool]int{}
	const most = 40
	s, r := d.s, d.reducer()
	_, basis := s.Spine(d.term("X S K I W C 2 a"), nil)
	explore := func(from term.Term) step.Graph {
		graph, err := step.Explore(nil, s, step.Combinators(d.Env, s), from, most, most)
		if err != nil {
			t.Fatal(err)
		}
		return graph
	}
	for range 1500 {
		all := explore(termtest.Random(s, rng, 3+rng.IntN(7), basis...))
		if len(all) == most {
			continue
		}
		from, to := all[rng.IntN(len(all))].Term, all[rng.IntN(len(all))].Term
		want := false
		for _, reduct := range explore(from) {
			want = want || reduct.Term == to
		}
		if got, err := r.CheckReduces(t.Context(), from, to, d.Env); err != nil || (got.Answer == rewrite.Equal) != want {
			t.Fatalf("%s → %s: %v, %v", s.String(from), s.String(to), got.Answer, err)
		}
		answers[want]++
	}
	if answers[true] < 200 || answers[false] < 200 {
		t.Errorf("too few of one answer: %v", answers)
	}
}

func TestRecognize(t *testing.T) {
	d := newDesk(t, ":use std\nT = K; no = K I; twice f x = f (f x); slow n = slow (succ n)")
	show := func(w io.Writer, t term.Term) error { return (&term.Printer{Store: d.s}).Print(w, t) }
	for text, want := range map[string]string{
		"add 2 3":                          "5",
		"pow 2 100":                        "1267650600228229401496703205376",
		"S B I":                            "2, twice",
		"K I":                              "0, no",
		"K":                                "T",
		"S (K S) K":                        "B",
		"cons 1 (cons a nil)":              "[1, a]",
		"7":                                "",
		"true":                             "T",
		"f a":                              "",
		"S S":                              "",
		"K (slow 0)":                       "",
		"from 0":                           "",
		"K (1000000000000000000 f a)":      "",
		"single (1000000000000000000 f a)": "",
	} {
		if got := d.reducer().Recognize(t.Context(), d.term(text), term.None, d.Env, show); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestReducerTakesLambdas(t *testing.T) {
	d := newDesk(t, "")
	s, r := d.s, d.reducer()
	x := s.Intern(term.Symbol{Name: "x", Home: term.Bound})
	identity := s.Lambda(x, x)
	if got, err := r.Eval(t.Context(), s.Apply(identity, term.K)); got.Term != term.K {
		t.Errorf("Eval: term %d, %v", got.Term, err)
	}
	if got, err := r.Compare(t.Context(), identity, term.I); got != rewrite.Equal {
		t.Errorf("Compare: %v, %v", got, err)
	}
	if got, _, err := r.Decode(t.Context(), identity, rewrite.Nat, nil); got != "1" {
		t.Errorf("Decode: %q, %v", got, err)
	}
	if got, err := r.Unflatten(t.Context(), identity); got != term.I {
		t.Errorf("Unflatten: term %d, %v", got, err)
	}
	if got := r.Trace(t.Context(), identity, rewrite.Outer).Term(); got != term.I {
		t.Errorf("Trace: term %d", got)
	}
	if _, _, err := r.Trace(t.Context(), term.None, rewrite.Outer).Step(); err != term.ErrNone {
		t.Errorf("Trace of no term: %v", err)
	}
	_, evalErr := r.Eval(t.Context(), term.None)
	_, compareErr := r.Compare(t.Context(), term.None, term.None)
	_, unflattenErr := r.Unflatten(t.Context(), term.None)
	if evalErr == nil || compareErr == nil || unflattenErr == nil {
		t.Errorf("no term gave %v, %v and %v", evalErr, compareErr, unflattenErr)
	}
}
