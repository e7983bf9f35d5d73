package rewrite_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

var allAbstractions = []rewrite.Abstraction{rewrite.Curry, rewrite.Eta, rewrite.Turner, rewrite.Tromp}

// A bruijn is a term of the literal model: a lambda (body), an application
// (fun, arg), an inert symbol (name), or else a de Bruijn index.
type bruijn struct {
	body, fun, arg *bruijn
	name           string
	index          int
}

// toBruijn translates t, with each name that has a rule as its lambda term.
// The rules must not be recursive.
func toBruijn(s *term.Store, rules term.Rules, t term.Term, scope ...term.Term) *bruijn {
	if v, body, ok := s.AsLambda(t); ok {
		return &bruijn{body: toBruijn(s, rules, body, append([]term.Term{v}, scope...)...)}
	}
	if fun, arg := s.Parts(t); fun != term.None {
		return &bruijn{fun: toBruijn(s, rules, fun, scope...), arg: toBruijn(s, rules, arg, scope...)}
	}
	for i, v := range scope {
		if v == t {
			return &bruijn{index: i}
		}
	}
	rule, ok := rules.Rule(s.Symbol(t))
	if !ok {
		return &bruijn{name: string(s.Symbol(t).Home) + s.Symbol(t).Name}
	}
	t = s.Thaw(rule.Body)
	for i := rule.Arity - 1; i >= 0; i-- {
		t = s.Lambda(s.Intern(rule.Body.Symbols[i]), t)
	}
	return toBruijn(s, rules, t)
}

// A betaModel reduces in normal order, by substitution, until it runs out of fuel.
type betaModel struct{ fuel int }

// rename replaces each variable that is free in b by f of it and its depth.
func (m *betaModel) rename(b *bruijn, depth int, f func(index, depth int) *bruijn) *bruijn {
	switch m.fuel--; {
	case m.fuel < 0:
	case b.body != nil:
		return &bruijn{body: m.rename(b.body, depth+1, f)}
	case b.fun != nil:
		return &bruijn{fun: m.rename(b.fun, depth, f), arg: m.rename(b.arg, depth, f)}
	case b.name == "" && b.index >= depth:
		return f(b.index, depth)
	}
	return b
}

func (m *betaModel) substitute(body, arg *bruijn) *bruijn {
	return m.rename(body, 0, func(index, depth int) *bruijn {
		if index > depth {
			return &bruijn{index: index - 1}
		}
		return m.rename(arg, 0, func(index, _ int) *bruijn { return &bruijn{index: index + depth} })
	})
}

func (m *betaModel) head(b *bruijn) *bruijn {
	for b.fun != nil && m.fuel > 0 {
		fun := m.head(b.fun)
		if fun.body == nil {
			return &bruijn{fun: fun, arg: b.arg}
		}
		b = m.substitute(fun.body, b.arg)
	}
	return b
}

// normal returns the beta-eta normal form.
func (m *betaModel) normal(b *bruijn) *bruijn {
	switch b = m.head(b); {
	case m.fuel <= 0:
	case b.fun != nil:
		return &bruijn{fun: m.normal(b.fun), arg: m.normal(b.arg)}
	case b.body != nil:
		body := m.normal(b.body)
		if body.fun != nil && *body.arg == (bruijn{}) {
			if fun := m.substitute(body.fun, &bruijn{name: "!"}); m.fuel > 0 && !strings.Contains(fun.String(), "!") {
				return fun
			}
		}
		return &bruijn{body: body}
	}
	return b
}

func (b *bruijn) String() string {
	switch {
	case b.body != nil:
		return "λ" + b.body.String()
	case b.fun != nil:
		return "(" + b.fun.String() + " " + b.arg.String() + ")"
	case b.name != "":
		return b.name
	}
	return strconv.Itoa(b.index)
}

// betaEta returns the normal form of t as text, or "" if it takes too long.
func betaEta(s *term.Store, rules term.Rules, t term.Term, fuel int) string {
	m := betaModel{fuel}
	if b := m.normal(toBruijn(s, rules, t)); m.fuel > 0 {
		return b.String()
	}
	return ""
}

func boundSymbol(s *term.Store, name string) term.Term {
	return s.Intern(term.Symbol{Name: name, Home: term.Bound})
}

// randomLambda draws variables from few names, so that they shadow each other,
// occur unbound, and are named like the combinators and free symbols beside them.
func randomLambda(s *term.Store, r *rand.Rand, size int) term.Term {
	variable := boundSymbol(s, []string{"x", "y", "S", "K"}[r.IntN(4)])
	switch {
	case size == 1 && r.IntN(3) == 0:
		return []term.Term{term.S, term.K, term.I, s.Apply(term.S, term.K), s.Intern(term.Symbol{Name: "x"})}[r.IntN(5)]
	case size == 1:
		return variable
	case r.IntN(3) == 0:
		return s.Lambda(variable, randomLambda(s, r, size-1))
	case size > 4 && r.IntN(6) == 0: // the shape of Tromp's last rule
		shared := randomLambda(s, r, size/2)
		return s.Apply(s.Apply(randomLambda(s, r, 1), shared), s.Apply(randomLambda(s, r, 1), shared))
	}
	k := 1 + r.IntN(size-1)
	return s.Apply(randomLambda(s, r, k), randomLambda(s, r, size-k))
}

func mustCompile(tb testing.TB, a rewrite.Abstraction, s *term.Store, t term.Term) term.Term {
	tb.Helper()
	t, err := a.Compile(context.Background(), s, t, limit.Set{})
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func TestAbstractionAgreesWithBeta(t *testing.T) {
	r, s, env, compared := rand.New(rand.NewPCG(5, 5)), term.NewStore(), rewrite.NewEnv(), 0
	for range 2000 {
		s.Reset()
		lambda := s.Lambda(boundSymbol(s, "x"), s.Lambda(boundSymbol(s, "K"), randomLambda(s, r, 1+r.IntN(12))))
		want := betaEta(s, env, lambda, 2000)
		if want == "" {
			continue
		}
		compared++
		for _, a := range allAbstractions {
			compiled := mustCompile(t, a, s, lambda)
			for part := range s.Nodes(compiled) {
				if _, _, ok := s.AsLambda(part); ok {
					t.Fatalf("%v leaves a lambda in %s", a, s.String(compiled))
				}
			}
			if got := betaEta(s, env, compiled, 1e8); got != want {
				t.Fatalf("%v of %s is %s, which means %s and not %s", a, s.String(lambda), s.String(compiled), got, want)
			}
		}
	}
	if compared < 1800 {
		t.Errorf("only %d terms had a normal form", compared)
	}
}

// spineLambda returns λv1 … vn. body(v1 … vn).
func spineLambda(s *term.Store, n int, body func(vars []term.Term) term.Term) term.Term {
	vars := make([]term.Term, n)
	for i := range vars {
		vars[i] = boundSymbol(s, "v"+strconv.Itoa(i))
	}
	t := body(vars)
	for i := range vars {
		t = s.Lambda(vars[n-1-i], t)
	}
	return t
}

func turnersTest(s *term.Store, n int) term.Term {
	return spineLambda(s, n, func(vars []term.Term) term.Term {
		half := s.ApplyAll(vars[0], vars[1:]...)
		return s.Apply(half, half)
	})
}

func TestAbstractionPublished(t *testing.T) {
	s := term.NewStore()
	thrush := spineLambda(s, 2, func(v []term.Term) term.Term { return s.Apply(v[1], v[0]) })
	for a, want := range map[rewrite.Abstraction]string{
		rewrite.Curry: "S (K (S I)) (S (K K) I)", rewrite.Eta: "S (K (S I)) K", rewrite.Turner: "C I",
	} {
		if got := s.String(mustCompile(t, a, s, thrush)); got != want {
			t.Errorf("%v: got %s, want %s", a, got, want)
		}
	}
	for a, want := range map[rewrite.Abstraction]uint64{rewrite.Eta: 2030, rewrite.Tromp: 374} {
		sk, err := rewrite.NewEnv().Expand(t.Context(), s, mustCompile(t, a, s, turnersTest(s, 26)), "SK", a, limit.Set{})
		if bits := 3*s.Size(sk) - 1; err != nil || bits != want {
			t.Errorf("%v: Turner's test takes %d bits (%v), want %d", a, bits, err, want)
		}
	}
}

// deepLambdas are terms of n nodes, each with a result of linear size.
var deepLambdas = map[string]func(s *term.Store, n int) term.Term{
	"nested": func(s *term.Store, n int) term.Term {
		return spineLambda(s, n, func(v []term.Term) term.Term { return v[0] })
	},
	"shadowed": func(s *term.Store, n int) term.Term {
		x := boundSymbol(s, "x")
		t := x
		for range n {
			t = s.Lambda(x, s.Apply(x, t))
		}
		return t
	},
	"left":  func(s *term.Store, n int) term.Term { return deepBody(s, n, false) },
	"right": func(s *term.Store, n int) term.Term { return deepBody(s, n, true) },
}

func deepBody(s *term.Store, n int, right bool) term.Term {
	return spineLambda(s, 2, func(v []term.Term) term.Term {
		t := v[1]
		for range n {
			if right {
				t = s.Apply(v[0], t)
			} else {
				t = s.Apply(t, v[0])
			}
		}
		return t
	})
}

func TestAbstractionIsLinear(t *testing.T) {
	const n = 100_000
	for shape, build := range deepLambdas {
		s := term.NewStore()
		lambda := build(s, n)
		for _, a := range allAbstractions {
			checks := 0 // one for each 4,096 units of work
			lim := limit.Set{Watch: func(uint64, int64) error { checks++; return nil }}
			got, err := a.Compile(t.Context(), s, lambda, lim)
			if err != nil || checks > 800 || s.Size(got) < n || s.Size(got) > 20*n {
				t.Errorf("%v, %s: %d symbols after %d checks (%v)", a, shape, s.Size(got), checks, err)
			}
		}
	}
}

func TestAbstractionSkipsSharedParts(t *testing.T) {
	s, huge := term.NewStore(), term.X
	for range 100 {
		huge = s.Apply(huge, huge)
	}
	if got := mustCompile(t, rewrite.Eta, s, s.Lambda(boundSymbol(s, "x"), huge)); got != s.Apply(term.K, huge) {
		t.Errorf("got %s", s.Brief(got))
	}
}

func TestAbstractionLimits(t *testing.T) {
	s := term.NewStore()
	small, big := turnersTest(s, 30), turnersTest(s, 3000)
	size := s.Size(mustCompile(t, rewrite.Curry, s, small))
	if _, err := rewrite.Curry.Compile(t.Context(), s, small, limit.Set{Output: size}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for _, lambda := range []term.Term{small, big} {
		var over *limit.Error
		_, err := rewrite.Curry.Compile(t.Context(), s, lambda, limit.Set{Output: size - 1})
		if !errors.As(err, &over) || over.Kind != limit.Output || !strings.Contains(err.Error(), "turner") {
			t.Errorf("over the limit: %v", err)
		}
	}
	var over *limit.Error
	if _, err := rewrite.Curry.Compile(t.Context(), s, big, limit.Set{Memory: 8 << 20}); !errors.As(err, &over) || over.Kind != limit.Memory {
		t.Errorf("out of memory: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rewrite.Curry.Compile(ctx, s, big, limit.Set{}); err != context.Canceled {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAbstractionFlag(t *testing.T) {
	for _, want := range allAbstractions {
		var got rewrite.Abstraction
		if err := got.Set(want.String()); err != nil || got != want {
			t.Errorf("%v reads back as %v (%v)", want, got, err)
		}
	}
	if new(rewrite.Abstraction).Set("church") == nil {
		t.Error("an unknown name is accepted")
	}
}

func ExampleAbstraction_Compile() {
	s := term.NewStore()
	x, y := s.Intern(term.Symbol{Name: "x", Home: term.Bound}), s.Intern(term.Symbol{Name: "y", Home: term.Bound})
	for _, a := range []rewrite.Abstraction{rewrite.Eta, rewrite.Turner} {
		t, _ := a.Compile(context.Background(), s, s.Lambda(x, s.Lambda(y, s.Apply(y, x))), limit.Set{})
		fmt.Println(a, s.String(t))
	}
	// Output:
	// eta S (K (S I)) K
	// turner C I
}

func BenchmarkAbstraction(b *testing.B) {
	for shape, build := range deepLambdas {
		for _, n := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					s := term.NewStore()
					lambda := build(s, n)
					b.StartTimer()
					mustCompile(b, rewrite.Eta, s, lambda)
				}
			})
		}
	}
}

func BenchmarkAbstractionOverLimit(b *testing.B) {
	for b.Loop() {
		s := term.NewStore()
		if _, err := rewrite.Curry.Compile(b.Context(), s, turnersTest(s, 1000), limit.Set{Output: 1e7}); err == nil {
			b.Fatal("it fits")
		}
	}
}
