package optimize

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

const namedRules = letterText + `; pair a b f = f a b; fix f = f (fix f); ones = pair 1 ones; loop = loop
	; even n = n K odd; odd n = n (K I) even; walk f l = l (step f) l; step f h t = pair (f h) (walk f t)`

// randomLambda returns a term of n leaves, over the variables in scope and the given constants.
func randomLambda(s *term.Store, r *rand.Rand, n int, scope, constants []term.Term) term.Term {
	switch {
	case r.IntN(3) == 0 || len(scope) == 0 && r.IntN(2) == 0:
		v := lambda.Variable(s, "v"+strconv.Itoa(r.IntN(len(scope)+1)))
		return s.Lambda(v, randomLambda(s, r, n, append(scope[:len(scope):len(scope)], v), constants))
	case n > 1:
		k := 1 + r.IntN(n-1)
		return s.Apply(randomLambda(s, r, k, scope, constants), randomLambda(s, r, n-k, scope, constants))
	case len(scope) > 0 && r.IntN(5) > 0:
		return scope[r.IntN(len(scope))]
	}
	return constants[r.IntN(len(constants))]
}

func terms(tb testing.TB, s *term.Store, text string) []term.Term {
	_, parts := s.Spine(parse(tb, s, "all "+text), nil)
	return parts
}

func abstracted(tb testing.TB, s *term.Store, t term.Term, scheme lambda.Scheme) term.Term {
	t, err := lambda.NewCompiler(s, nil).Compile(t, scheme)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func compiled(tb testing.TB, s *term.Store, rules term.Rules, t term.Term) *Program {
	p, err := Compile(nil, s, rules, t)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func TestCompileKeepsBehaviour(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(t, namedRules), rand.New(rand.NewPCG(3, 3))
	basis := terms(t, s, "S S S K K I (S (K S)) (S (K K)) (S I I) (S I) (K I) B C W 2 a b pair fix ones loop even walk")
	basis = append(basis, shortestY(s), abstracted(t, s, s.Y(), lambda.Scheme{Eta: true}))
	basis = append(basis, abstracted(t, s, parse(t, s, `\n f x. n (\g h. h (g f)) (K x) I`), lambda.Scheme{Eta: true}))
	schemes := []lambda.Scheme{{Eta: true}, {Eta: true, Tromp: true}, {Eta: true, B: term.B, C: term.C, W: term.W}}
	const cases = 1500
	compared := 0
	for i := range cases {
		input := termtest.Random(s, r, 2+i%14, basis...)
		if i%2 == 0 {
			input = abstracted(t, s, randomLambda(s, r, 2+i%60, nil, basis), schemes[i%3])
		}
		p := compiled(t, s, rules, input)
		want, ok := behaviour(s, rules, input, 5000)
		if !ok {
			continue
		}
		compared++
		if got, _ := behaviour(s, p, p.Term, 100000); got != want {
			t.Fatalf("%s is\n%s, but compiled it is\n%s", s.String(input), want, got)
		}
	}
	if compared < cases/3 {
		t.Errorf("only %d terms were compared", compared)
	}
}

// listing shows the rules that a program's term reaches, numbered in that order.
func listing(s *term.Store, p *Program) string {
	var lines []string
	var reached []term.Term
	rename := func(t term.Term) term.Term {
		if sym := s.Symbol(t); sym.Home != Home || sym == Pred() {
			return t
		}
		if !slices.Contains(reached, t) {
			reached = append(reached, t)
		}
		return termtest.Free(s, "r"+strconv.Itoa(slices.Index(reached, t)))[0]
	}
	root := rename(p.Term)
	for i := 0; i < len(reached); i++ {
		r, _ := p.Rule(s.Symbol(reached[i]))
		params := termtest.Free(s, "x y z u v w")[:r.Arity]
		head, body := s.ApplyAll(rename(reached[i]), params...), s.Replace(s.Thaw(r.Body, params...), rename)
		lines = append(lines, s.String(head)+" = "+s.String(body))
	}
	return cmp.Or(strings.Join(lines, "; "), s.String(root))
}

func TestCompile(t *testing.T) {
	s, rules := term.NewStore(), newTable(t, namedRules)
	for _, c := range []struct{ about, input, want string }{
		{"a lambda is one rule", `\a b c. c b a`, "r0 x y z = z y x"},
		{"what is unused goes", `(\unused used. used f) (loop g) g`, "r0 = g f"},
		{"small functions are inlined", `(\first p. first (first p)) (\p. p a)`, "r0 x = x a a"},
		{"a constructor is not", `(\next a. next (next (next a))) (\n zero more. more n)`, "r0 x = r1 (r1 (r1 x)); r1 x y z = z x"},
		{"work on a variable is shared by the lambda within", `\a b. b (a f a)`, "r0 x = r1 (x f x); r1 x y = y x"},
		{"an argument that is used twice is built once", `\a. (\x. f x x) (a g)`, "r0 x = f (x g) (x g)"},
		{"closed recursion goes by name", `fix2 (\self n. n self a n)`, "r0 x = x r0 a x"},
		{"open recursion uses Y", `\a. fix2 (\self n. n a self)`, "r0 = r1 r2 r3; r1 x y z = x (y z); r2 x = x (r2 x); r3 x y z = z x y"},
		{"Y makes no cycle through an unknown function", `\a. fix2 (\self. a self self)`, "r0 = r1 r2 r3; r1 x y z = x (y z); r2 x = x (r4 x); r3 x y = x y y; r4 = r2"},
		{"a tiny rule is a combinator and its constants", `\x. x a b`, "r0 = r1 a b; r1 x y z = z x y"},
		{"closed arithmetic is folded", `f ((\two. two two two) (\f x. f (f x)))`, "r0 = f 16"},
		{"the predecessor is known", `\m. g (\f x. m a (\g h. h (g f)) (K x) I)`, "r0 x = g (pred (x a))"},
	} {
		input := s.Replace(parse(t, s, c.input), func(t term.Term) term.Term {
			if s.Symbol(t).Name == "fix2" {
				return s.Y()
			}
			return t
		})
		p := compiled(t, s, rules, abstracted(t, s, input, lambda.Scheme{Eta: true}))
		if got := listing(s, p); got != c.want {
			t.Errorf("%s: %s gives %s, want %s", c.about, c.input, got, c.want)
		}
	}
}

// bigTerms returns terms that are deep or wide, or are small graphs for vast trees.
func bigTerms(s *term.Store, n int) map[string]term.Term {
	const S, K, I = term.S, term.K, term.I
	f := termtest.Free(s, "f")[0]
	big := map[string]term.Term{"composed": I, "constant": I, "wide": I, "arguments": f, "doubled": I, "vast": I}
	for i := range n {
		numeral := s.Intern(term.Numeral(uint64(i)))
		big["composed"] = s.ApplyAll(S, s.Apply(K, numeral), big["composed"])
		big["constant"] = s.Apply(K, big["constant"])
		big["wide"] = s.ApplyAll(S, big["wide"], I)
		big["arguments"] = s.Apply(f, big["arguments"])
		big["doubled"] = s.ApplyAll(S, I, I, big["doubled"])
		big["vast"] = s.ApplyAll(S, s.ApplyAll(S, big["vast"], numeral), big["vast"])
	}
	return big
}

func TestCompileIsLinear(t *testing.T) {
	const n = 20000
	s, rules := term.NewStore(), newTable(t, letterText)
	for name, input := range bigTerms(s, n) {
		o := newSimplifier(nil, s, rules, steps)
		if _, err := o.simplify(input); err != nil || len(o.values) > 200*n {
			t.Errorf("%s: %d values, %v", name, len(o.values), err)
		}
	}
}

func TestCompileObeysTheMeter(t *testing.T) {
	s, rules := term.NewStore(), newTable(t, letterText)
	input := bigTerms(s, 20000)["composed"]
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compile(limit.Set{}.Meter(ctx, nil), s, rules, input); err != context.Canceled {
		t.Errorf("cancelled: %v", err)
	}
	var over *limit.Error
	if _, err := Compile(limit.Set{Memory: 1 << 16}.Meter(t.Context(), nil), s, rules, input); !errors.As(err, &over) {
		t.Errorf("with little memory: %v", err)
	}
}
