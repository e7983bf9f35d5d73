package rewrite_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

func TestBeta(t *testing.T) {
	for text, want := range map[string]string{
		"S":                    "λx y z. x z (y z)",
		"S K K":                "λx. x",
		"2":                    "λx y. x (x y)",
		"f a":                  "f a",
		"S (K f) I":            "λx. f x",
		"K x":                  "λa. x",
		"F a":                  "λx y z. a y (x z)",
		"K (F c)":              "λa d e f. c e (d f)",
		"f K I":                "f (λx y. x) (λx. x)",
		"S K (W W W)":          "λx. x",
		"S (K (W W)) (K W)":    "diverges: W W W comes back every step",
		"Y f = f (Y f); Y":     "diverges: Y ?0 comes back inside itself every step",
		"100 (W f) a":          "over the limit of 100000 symbols of output",
		"Y f = f (Y f); Y K":   "over the limit of 100000 symbols of output",
		"100000 I (S K (Y f))": "λx. x",
	} {
		r, s, start := reducerFor(t, text)
		var out strings.Builder
		got, err := r.Beta(t.Context(), start, func(name string) bool { return name == "b" })
		if err == nil {
			err = (&parser.Writer{Store: s, Scope: rewrite.NewEnv()}).Term(&out, got, parser.Lambda)
		}
		if got := textOrError(out.String(), err); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestBetaTakesNoEtaStep(t *testing.T) {
	d := newDesk(t, `one = \f x. f x; wrap g = \x. g x; late = \x. one x; omega = W W W`)
	r := rewrite.NewReducer(d.Env, d.s)
	for text, want := range map[string]string{
		`\f x. f x`:            "λx y. x y",
		`\x. f x`:              "λx. f x",
		"one":                  "λx y. x y",
		"late":                 "λx y. x y",
		"h (wrap a)":           "h (λx. a x)",
		`\x. (\u. x) omega`:    "λx. x",
		"std@getBytes (K 256)": "λx y. y",
	} {
		got, err := r.Beta(t.Context(), d.typed(text), nil)
		if err != nil || d.text(got) != want {
			t.Errorf("%s: got %s, %v; want %s", text, d.s.String(got), err, want)
		}
	}
}

func TestBetaAgreesWithTheModel(t *testing.T) {
	rng, s, env := rand.New(rand.NewPCG(6, 6)), term.NewStore(), rewrite.NewEnv()
	r := rewrite.NewReducer(env, s)
	for range 3000 {
		s.Reset()
		lambda := s.Lambda(boundSymbol(s, "x"), randomLambda(s, rng, 1+rng.IntN(12)))
		want := betaEta(s, env, lambda, 2000)
		if want == "" {
			continue
		}
		got, err := r.Beta(t.Context(), mustCompile(t, rewrite.Curry, s, lambda), nil)
		if err != nil || betaEta(s, env, got, 1e6) != want {
			t.Fatalf("%s: got %s, %v; want %s", s.String(lambda), s.String(got), err, want)
		}
		for part := range s.Nodes(got) {
			if fun, _ := s.Parts(part); fun != term.None {
				if _, _, redex := s.AsLambda(fun); redex {
					t.Fatalf("%s: %s has a redex", s.String(lambda), s.String(got))
				}
			}
		}
	}
}
