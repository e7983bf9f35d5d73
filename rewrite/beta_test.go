package rewrite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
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
		`\f x. f x`:             "λx y. x y",
		`\x. f x`:               "λx. f x",
		"one":                   "λx y. x y",
		"late":                  "λx y. x y",
		"h (wrap a)":            "h (λx. a x)",
		`\x. (\u. x) omega`:     "λx. x",
		`\a. a (\a. I a) a`:     "λx. x (λy. y) x",
		`\a. f (K a) (\b. K b)`: "λx. f (λy. x) (λy z. y)",
		`\a. 1 (\b. b a)`:       "λx y. y x",
		"std@getBytes (K 256)":  "λx y. y",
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
	for range 6000 {
		s.Reset()
		lambda := s.Lambda(boundSymbol(s, "x"), randomLambda(s, rng, 1+rng.IntN(12)))
		want := betaEta(s, env, lambda, 2000)
		if want == "" {
			continue
		}
		start := lambda
		if rng.IntN(2) == 0 {
			start = mustCompile(t, rewrite.Curry, s, lambda)
		}
		got, err := r.Beta(t.Context(), start, nil)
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

// reversal returns λx1 … xn. xn … x1, whose abstraction takes cubic time.
func reversal(s *term.Store, head term.Term, n int) term.Term {
	variables := make([]term.Term, n)
	for i := range variables {
		variables[i] = boundSymbol(s, fmt.Sprint("x", i))
	}
	for _, v := range slices.Backward(variables) {
		head = s.Apply(head, v)
	}
	return lambda.Over(s, variables, head)
}

func TestBetaAbstractsOnlyWhatMoves(t *testing.T) {
	s := term.NewStore()
	r := rewrite.NewReducer(rewrite.NewEnv(), s)
	r.Limits = limit.Set{Steps: 1, Output: 10_000}
	start := reversal(s, term.I, 3000)
	got, err := r.Beta(t.Context(), start, nil)
	if err != nil || s.Size(got) != s.Size(start)-1 {
		t.Errorf("got %d symbols, %v; want %d", s.Size(got), err, s.Size(start)-1)
	}
	_, err = r.Beta(t.Context(), s.Apply(term.I, start), nil)
	if over, ok := errors.AsType[*limit.Error](err); !ok || over.Kind != limit.Output {
		t.Errorf("as an argument: got %v; want the output limit", err)
	}
}

func BenchmarkBetaReversal(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := term.NewStore()
			r, start := rewrite.NewReducer(rewrite.NewEnv(), s), reversal(s, term.I, n)
			for b.Loop() {
				if _, err := r.Beta(b.Context(), start, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
