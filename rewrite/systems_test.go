package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/step"
	"skiff/term"
)

// derive takes up to so many outermost steps.
func (d *desk) derive(system step.System, t term.Term, steps int) []step.Line {
	d.tb.Helper()
	derivation, err := step.NewDerivation(nil, d.s, system, t)
	for more := true; more && err == nil && derivation.Steps() < steps; {
		more, err = derivation.Step(nil, step.Outer)
	}
	if err != nil {
		d.tb.Fatal(err)
	}
	return derivation.Lines()
}

func TestSystems(t *testing.T) {
	d := newDesk(t, `two = \f x. f (f x)`)
	for _, c := range []struct {
		system     step.System
		text, want string
	}{
		{d.BetaSystem(d.s), `\y. (\x y. x y) y`, "β: λy y'. y y'"},
		{d.BetaSystem(d.s), `K a b`, "K: (λx y. x) a b; β: (λy. a) b; β: a"},
		{d.BetaSystem(d.s), `two g`, "two: (λf x. f (f x)) g; β: λx. g (g x)"},
		{d.BetaSystem(d.s), `X 1`, "1: X (λf x. f x)"},
		{rewrite.Eta.Clauses(d.s, ""), `\x y. y x`, "S: λx. S (λy. y) (λy. x); I: λx. S I (λy. x); K: λx. S I (K x); " +
			"S: S (λx. S I) (λx. K x); K: S (K (S I)) (λx. K x); η: S (K (S I)) K"},
		{rewrite.Eta.Clauses(d.s, "BCKW"), `\x. f x x`, "W: W (λx. f x); η: W f"},
		{rewrite.Turner.Clauses(d.s, ""), `\x. f (g x)`, "B: B f (λx. g x); η: B f g"},
	} {
		var got []string
		for _, line := range d.derive(c.system, d.typed(c.text), 10)[1:] {
			got = append(got, fmt.Sprint(line.Rules[0].Name, ": ", d.text(line.Term)))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

// The steps end at the normal form that the graph machine finds.
func TestBetaSystemEndsAtTheBetaNormalForm(t *testing.T) {
	rng, d, compared := rand.New(rand.NewPCG(9, 9)), newDesk(t, ""), 0
	r := rewrite.NewReducer(d.Env, d.s)
	for range 1500 {
		d.s.Reset()
		start := d.s.Lambda(boundSymbol(d.s, "x"), randomLambda(d.s, rng, 1+rng.IntN(12)))
		lines := d.derive(d.BetaSystem(d.s), start, 50)
		if len(lines) > 50 {
			continue
		}
		compared++
		want, err := r.Beta(t.Context(), start, nil)
		got := lines[len(lines)-1].Term
		if err != nil || toBruijn(d.s, d.Env, got).String() != toBruijn(d.s, d.Env, want).String() {
			t.Fatalf("%s ends at %s, and not at %s (%v)", d.text(start), d.text(got), d.text(want), err)
		}
	}
	if compared < 1400 {
		t.Errorf("only %d terms had a normal form", compared)
	}
}
