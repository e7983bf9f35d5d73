package types_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/types"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// A table is the built-in rules, and others whose bodies may hold lambdas.
type table struct {
	builtin *rewrite.Env
	rules   map[term.Symbol]term.Rule
	version uint64
}

func newTable() *table { return &table{builtin: rewrite.NewEnv(), rules: map[term.Symbol]term.Rule{}} }

func (t *table) Version() uint64 { return t.version }

func (t *table) Rule(sym term.Symbol) (term.Rule, bool) {
	if rule, ok := t.rules[sym]; ok {
		return rule, true
	}
	return t.builtin.Rule(sym)
}

func (t *table) define(s *term.Store, name string, body term.Term, params ...term.Term) {
	t.rules[term.Symbol{Name: name}] = term.Rule{Arity: len(params), Body: s.Freeze(body, params...)}
	t.version++
}

// read takes the definitions in text, and returns its last term.
func (t *table) read(tb testing.TB, s *term.Store, text string) (last term.Term) {
	tb.Helper()
	scanner := parser.NewScanner("test", strings.NewReader(text), parser.Plain, 0)
	p := parser.Parser{Store: s, Scope: t.builtin}
	for {
		src, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return last
		}
		st, err := p.Parse(tb.Context(), src)
		if err != nil {
			tb.Fatal(err)
		}
		last = st.Term
		if st.Kind == parser.Definition {
			last = s.Replace(last, func(sym term.Term) term.Term { // a body's names bind late
				if s.Symbol(sym).Home != term.User {
					return sym
				}
				meaning, _ := t.builtin.Resolve(s.Symbol(sym).Name)
				return s.Intern(meaning)
			})
			t.define(s, st.Name, last, st.Params...)
		}
	}
}

func written(typing types.Typing) string {
	var text strings.Builder
	_ = typing.Type.Write(&text) // a Builder never fails
	for _, a := range typing.Context {
		text.WriteString("; " + a.Symbol.Name + " : ")
		_ = a.Type.Write(&text)
	}
	return text.String()
}

func TestKnownTypes(t *testing.T) {
	const itself = "; a type would contain itself"
	for text, want := range map[string]string{
		"S":                             "(a -> b -> c) -> (a -> b) -> a -> c",
		"K":                             "a -> b -> a",
		"B":                             "(a -> b) -> (c -> a) -> c -> b",
		"W":                             "(a -> a -> b) -> a -> b",
		"S K K":                         "a -> a",
		"S K":                           "(a -> b) -> a -> a",
		"0":                             "a -> b -> b",
		"1":                             "(a -> b) -> a -> b",
		"2000000000000":                 "(a -> a) -> a -> a",
		`\x y. x y`:                     "(a -> b) -> a -> b",
		`\x. \x. x`:                     "a -> b -> b",
		"f (f x)":                       "a; f : a -> a; x : a",
		"id x = x; id id":               "a -> a",
		"g = f x; K g (f y)":            "a; f : b -> a; x : b; y : b",
		"Y f = f (Y f); Y":              "(a -> a) -> a",
		"Y f = f (Y f); Y (K Y)":        "(a -> a) -> a",
		"p x = q x x; q x = p; p":       "a -> b",
		"p x = q x; q x = K x (p x); p": "a -> a",
		"f x = f; f":                    "no simple type: f is used as a within its own definition, which gives it b -> a" + itself,
		"K a (x x)":                     "no simple type: x x applies a function of type a to an argument of type a" + itself,
		"M x = x x; K I M":              "no simple type: x x, in the definition of M, applies a function of type a to an argument of type a" + itself,
		"S I I (S I I)":                 "no simple type: S I I applies a function of type ((a -> b) -> a) -> (a -> b) -> b to an argument of type c -> c" + itself,
	} {
		s, rules := term.NewStore(), newTable()
		typing, err := types.NewChecker(rules, s).Infer(nil, rules.read(t, s, text))
		got := fmt.Sprint(err)
		if err == nil {
			got = written(typing)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

// randomTerm returns a term with lambdas, which often repeats its own parts.
func randomTerm(s *term.Store, r *rand.Rand, size int, leaves []term.Term) term.Term {
	switch {
	case size == 1:
		return leaves[len(leaves)-1-r.IntN(1+r.IntN(len(leaves)))]
	case r.IntN(3) == 0:
		v := variable(s, string("xyz"[r.IntN(3)]))
		return s.Lambda(v, randomTerm(s, r, size-1, append(slices.Clip(leaves), v)))
	}
	left := 1 + r.IntN(size-1)
	fun := randomTerm(s, r, left, leaves)
	if r.IntN(2) == 0 {
		leaves = append(slices.Clip(leaves), fun)
	}
	arg := randomTerm(s, r, size-left, leaves)
	if r.IntN(3) == 0 {
		return s.ApplyAll(term.K, fun, arg) // which keeps many terms typable
	}
	return s.Apply(fun, arg)
}

func TestAgainstTheModel(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(), rand.New(rand.NewPCG(1, 1))
	checker := types.NewChecker(rules, s)
	typed, refused := 0, 0
	for i := range 30_000 {
		s.Reset()
		leaves := append(termtest.Free(s, "f g"), term.S, term.K, term.I, term.B, term.C, term.W, s.Intern(term.Numeral(r.Uint64N(4))))
		for _, name := range []string{"p", "q"}[:i/4%3] {
			if i%4 == 0 { // the other rounds meet the schemes that the checker has kept
				v := variable(s, "v")
				rules.define(s, name, randomTerm(s, r, 1+r.IntN(5), append(slices.Clip(leaves), v)), v)
			}
			leaves = append(leaves, termtest.Free(s, name)...)
		}
		r.Shuffle(len(leaves), func(i, j int) { leaves[i], leaves[j] = leaves[j], leaves[i] })
		subject := randomTerm(s, r, 1+r.IntN(12), leaves)

		m := model{store: s, rules: rules, solution: map[int]*tree{}, free: map[term.Term]*tree{}}
		want := m.infer(subject, unbound)
		typing, err := checker.Infer(nil, subject)
		if want == nil {
			refused++
			// Definitions are typed first, so they may move the fault.
			fault, ok := errors.AsType[*types.Error](err)
			if !ok || i/4%3 == 0 && fault.Application != m.fault {
				t.Fatalf("%s: got %v, want a fault at %s", s.String(subject), err, s.String(m.fault))
			}
			continue
		}
		typed++
		if err != nil || len(typing.Context) != len(m.free) {
			t.Fatalf("%s: %d free symbols, want %d: %v", s.String(subject), len(typing.Context), len(m.free), err)
		}
		names := map[int]string{}
		text := m.write(want, names)
		for _, a := range typing.Context {
			text += "; " + a.Symbol.Name + " : " + m.write(m.free[s.Intern(a.Symbol)], names)
		}
		if written(typing) != text {
			t.Fatalf("%s:\n got %s\nwant %s", s.String(subject), written(typing), text)
		}
	}
	if min(typed, refused) < 5000 {
		t.Errorf("%d typed and %d refused are too few to tell", typed, refused)
	}
}

// bigTerms returns terms whose DAGs have about n nodes, by name.
func bigTerms(s *term.Store, n int) map[string]term.Term {
	f, x := termtest.Free(s, "f")[0], termtest.Free(s, "x")[0]
	deep, spine, doubled, many, lambdas, faulty := term.I, term.I, x, x, x, s.Apply(x, x)
	for i := range n {
		name := "v" + fmt.Sprint(i)
		deep = s.Apply(term.K, deep)
		spine = s.Apply(spine, term.I)
		doubled = s.ApplyAll(f, doubled, doubled)
		many = s.ApplyAll(termtest.Free(s, name)[0], many, many)
		lambdas = s.Lambda(variable(s, name), s.Apply(variable(s, name), lambdas))
		faulty = s.Apply(term.K, faulty)
	}
	return map[string]term.Term{"deep": deep, "spine": spine, "doubled": doubled, "many": many, "lambdas": lambdas, "faulty": faulty}
}

// Quadratic time would make this take hours, and a walk over the tree for ever.
func TestBigTerms(t *testing.T) {
	const n = 100_000
	s := term.NewStore()
	sizes := map[string]uint64{"deep": 2*n + 3, "spine": 3, "doubled": 1, "many": 1, "lambdas": 4*n + 1}
	for name, subject := range bigTerms(s, n) {
		typing, err := types.NewChecker(newTable(), s).Infer(nil, subject)
		if name == "faulty" {
			fault, ok := errors.AsType[*types.Error](err)
			if !ok || fault.Text != "x x" {
				t.Errorf("faulty: %v", err)
			}
		} else if err != nil || typing.Type.Size() != sizes[name] {
			t.Errorf("%s: %v, %v", name, typing.Type, err)
		}
	}
}

func TestLongChainsOfDefinitions(t *testing.T) {
	const n = 50_000
	for last, want := range map[string]string{"I": "a -> a", "d0": "a"} {
		s, rules := term.NewStore(), newTable()
		name := func(i int) string { return "d" + fmt.Sprint(i) }
		for i := range n {
			rules.define(s, name(i), s.Apply(term.I, termtest.Free(s, name(i+1))[0]))
		}
		rules.define(s, name(n), rules.read(t, s, last))
		typing, err := types.NewChecker(rules, s).Infer(nil, rules.read(t, s, "d0"))
		if err != nil || written(typing) != want {
			t.Errorf("ending in %s: %v, %v", last, typing.Type, err)
		}
	}
}

func TestVastTypes(t *testing.T) {
	s, rules := term.NewStore(), newTable()
	checker := types.NewChecker(rules, s)
	twice := rules.read(t, s, `\x f. f x x`)
	long, wide := term.I, term.I
	for range 100 {
		long = s.Apply(twice, long)
		wide = s.ApplyAll(term.C, s.ApplyAll(term.C, term.I, wide), wide)
	}
	typing, err := checker.Infer(nil, long)
	if err != nil || typing.Type.Size() != term.Huge || !strings.HasSuffix(typing.Type.String(), "…") {
		t.Errorf("a small graph for a vast type: %v, %v", typing.Type, err)
	}
	for kind, lim := range map[limit.Kind]limit.Set{limit.Output: {Output: 10_000}, limit.Memory: {Memory: 8 << 20}} {
		_, err := checker.Infer(lim.Meter(t.Context(), nil), wide)
		over, ok := errors.AsType[*limit.Error](err)
		if !ok || over.Kind != kind {
			t.Errorf("a vast graph under %+v: %v", lim, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checker.Infer(limit.Set{}.Meter(ctx, nil), wide); err != context.Canceled {
		t.Errorf("cancelled: %v", err)
	}
}

func BenchmarkBigTerms(b *testing.B) {
	for _, n := range []int{1e5, 1e6} {
		s := term.NewStore()
		for name, subject := range bigTerms(s, n) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					_, err := types.NewChecker(newTable(), s).Infer(nil, subject)
					if (err != nil) != (name == "faulty") {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkSmallTerms(b *testing.B) {
	s := term.NewStore()
	checker, terms := types.NewChecker(newTable(), s), termtest.All(s, 7, term.S, term.K)
	for b.Loop() {
		for _, subject := range terms {
			_, _ = checker.Infer(nil, subject) // many have no type
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(terms)), "ns/term")
}
