package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/term/termtest"
)

func TestFold(t *testing.T) {
	d := newDesk(t, "alias = pair; T = K; yes = K; no = K I; succ = S B; two = succ I; loop = W W W; grow = SSS(SS)SS; pair x y f = f x y")
	r := rewrite.NewReducer(d.Env, d.s)
	check := func(text, want string) {
		t.Helper()
		if got, err := r.Fold(t.Context(), d.term(text), d.Env); err != nil || d.s.String(got) != want {
			t.Errorf("%s: got %s, %v; want %s", text, d.s.String(got), err, want)
		}
	}
	for text, want := range map[string]string{
		"K":               "T",
		"K I":             "no",
		"S K K":           "S K K",
		"K a":             "K a",
		"S (K I) S":       "S no S",
		"pair K (K I)":    "pair T no",
		"pair":            "pair",
		"f K (S B I)":     "f T two",
		"S B (S B I)":     "succ two",
		"g (S B a) (K S)": "g (succ a) (K S)",
	} {
		check(text, want)
	}
	d.must("no = K S")
	check("f (K I) (K S)", "f (K I) no")
	d.must("early = K late; fresh = K B")
	check("f (K late) (K B) (K C)", "f early fresh (K C)")
	d.must("late = C")
	check("f (K B) (K C)", "f fresh early")

	// The user's names beat a library's, whenever they were made.
	d.must(":use birds")
	check("M a (K B)", "M a fresh")
	check("f birds@V", "f V")
	d.must("later = K W; too = later")
	check("f (K W)", "f later")
}

func TestFoldFindsTheBird(t *testing.T) {
	d := newDesk(t, ":use birds\nthrice f x = f (f (f x))")
	r := rewrite.NewReducer(d.Env, d.s)
	for text, want := range map[string]string{
		"C I":                   "T",
		"S (K (S I)) K":         "T",
		"B B T":                 "R",
		"S B (S B I)":           "thrice",
		"f (S I I) (B (C I) a)": "f M (B T a)",
		"C I a":                 "C I a",
		"S (K M) (K M)":         "S (K M) (K M)",
		"C (C (C (B S)))":       "C (C (C (B S)))",
	} {
		if got, err := r.Fold(t.Context(), d.term(text), d.Env); err != nil || d.s.String(got) != want {
			t.Errorf("%s: got %s, %v; want %s", text, d.s.String(got), err, want)
		}
	}
}

// A reducer that follows each change folds as a new one does.
func TestFoldFollowsChanges(t *testing.T) {
	rng, folded := rand.New(rand.NewPCG(8, 8)), 0
	words := strings.Fields("a b c d F K I S (K~I) (S~K) (C~I)")
	word := func() string { return strings.ReplaceAll(words[rng.IntN(len(words))], "~", " ") }
	for range 15 {
		d := newDesk(t, "")
		r := rewrite.NewReducer(d.Env, d.s)
		for range 30 {
			name := words[rng.IntN(5)]
			change := []string{name + " = " + word(), name + " = K " + word(), name + " x = x " + word(), ":undef " + name}[rng.IntN(4)]
			if _, err := d.run(change); err != nil {
				continue
			}
			start := d.term(fmt.Sprintf("g %s (K %s) (C I %s)", word(), word(), word()))
			got, _ := r.Fold(t.Context(), start, d.Env)
			want, _ := rewrite.NewReducer(d.Env, d.s).Fold(t.Context(), start, d.Env)
			if got != want {
				t.Fatalf("%s folds to %s and not %s, after\n%s", d.s.String(start), d.s.String(got), d.s.String(want), d.saved())
			}
			if got != start {
				folded++
			}
		}
	}
	if folded < 50 {
		t.Errorf("only %d terms were folded", folded)
	}
}

func BenchmarkFold(b *testing.B) {
	d := newDesk(b, "T = K; no = K I; succ = S B; two = succ I; loop = W W W")
	r, start := rewrite.NewReducer(d.Env, d.s), d.term("f K (S B (S B I))")
	for b.Loop() {
		if _, err := r.Fold(b.Context(), start, d.Env); err != nil {
			b.Fatal(err)
		}
	}
}

func TestFoldBesideBigTerms(t *testing.T) {
	var text strings.Builder
	for i := range 15000 {
		fmt.Fprintf(&text, "d%d = f a%[1]d (g b%[1]d)\n", i)
	}
	d := newDesk(t, text.String())
	termtest.Shape(d.s, "right", 500_000)
	got, err := rewrite.NewReducer(d.Env, d.s).Fold(t.Context(), d.term("h (f a0 (g b0)) (f a14999 (g b14999))"), d.Env)
	if err != nil || d.s.String(got) != "h d0 d14999" {
		t.Errorf("got %s, %v", d.s.String(got), err)
	}
}
