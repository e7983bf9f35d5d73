package optimize

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func measures() []Measure {
	return []Measure{
		{Basis: "SK", Notation: parser.BCL}, {Basis: "SKI"}, {Basis: "SKI", Notation: parser.LazyK},
		{Basis: "SKI", Notation: parser.Iota}, {Basis: "BCKW"}, {Basis: "SKIBCW", Numerals: true}, {},
	}
}

func shrunk(tb testing.TB, s *term.Store, m Measure, t term.Term) term.Term {
	tb.Helper()
	t, err := Shrink(nil, s, m, t)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func sizeIn(s *term.Store, m Measure, t term.Term) uint64 {
	h := shrinker{store: s, measure: m, scale: newScale(nil, s, m)}
	return h.sizeOf(t)
}

// hurried is Shrink with a small budget, whatever the size of t.
func hurried(tb testing.TB, s *term.Store, m Measure, t term.Term) term.Term {
	tb.Helper()
	t, err := shrinkWithin(40_000, nil, s, m, []term.Term{t})
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func TestShrinkKeepsBehaviourAndNeverGrows(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(t, letterText), rand.New(rand.NewPCG(4, 4))
	constants := append(terms(t, s, "S K I B C W 2 5 a b (S I I)"), s.Y())
	const cases = 350
	compared, smaller := 0, 0
	for i := range cases {
		m := measures()[i%len(measures())]
		input := randomLambda(s, r, 2+i%30, nil, constants)
		if i%3 == 0 {
			input = termtest.Random(s, r, 2+i%40, constants...)
		}
		// Once it is spelt, the input is fit to be the result.
		h := shrinker{store: s, measure: m, numeral: numerals(s, m)}
		plain := h.spell(input)
		if m.Basis != "" {
			plain, _ = h.abstract(plain, m.scheme(), term.Huge)
		}
		if i%2 == 0 {
			input = plain
		}
		result := hurried(t, s, m, input)
		before, after := sizeIn(s, m, plain), sizeIn(s, m, result)
		if after > before || after >= parser.MaxLength || m.Basis != "" && lambda.In(s, result) {
			t.Fatalf("%v: %s became %s", m, s.String(plain), s.String(result))
		}
		if after < before {
			smaller++
		}
		want, ok := behaviour(s, rules, input, 5000)
		if !ok {
			continue
		}
		compared++
		if got, _ := behaviour(s, rules, result, 1000000); got != want {
			t.Fatalf("%v: %s is\n%s, but %s is\n%s", m, s.String(input), want, s.String(result), got)
		}
	}
	if compared < cases/3 || smaller < cases/2 {
		t.Errorf("only %d terms were compared, and %d became smaller", compared, smaller)
	}
}

// The search keeps few of its moves, so each is also tested alone.
func TestMovesKeepBehaviour(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(t, letterText), rand.New(rand.NewPCG(5, 5))
	constants := append(terms(t, s, `S K I B C W a b ((\x. x x) (\x y. y (x x)))`), shortestY(s))
	sc := newScale(nil, s, Measure{Basis: "SKIBCW"})
	sc.leafOf[shortestY(s)] = yToken
	a := annealer{scale: sc, random: r}
	leaf := func(t token) term.Term { return sc.leaves[t.leaf()].t }
	for i := range 300 {
		input := randomLambda(s, r, 2+i%20, nil, constants)
		want, ok := behaviour(s, rules, input, 5000)
		a.current.set(sc.read(input, maxTokens))
		for range 30 {
			if a.propose(200) {
				a.current, a.next = a.next, a.current
			}
		}
		moved := a.current.term(s, leaf)
		if !ok {
			continue
		}
		if got, _ := behaviour(s, rules, moved, 1000000); got != want {
			t.Fatalf("%s is\n%s, but %s is\n%s", s.String(input), want, s.String(moved), got)
		}
	}
}

func TestShrink(t *testing.T) {
	s := term.NewStore()
	for _, c := range []struct {
		basis, input string
		symbols      uint64
	}{
		{"SKI", "(10)", 14},
		{"SKI", "(100)", 18},
		{"SKI", "256", 11},
		{"SKI", `\f x. f (f (f (f (f (f (f (f (f (f x)))))))))`, 14},
		{"SK", "W", 4},
		{"SK", `\x y. x y x`, 3},
		{"SK", "S K (S (K S) (S I I))", 3},
		{"SKI", `(\unused x. x) (S I I (S I I))`, 1},
		{"BCI", `\x y. y x`, 2},
		{"SKIBCW", `\f x. f (f x)`, 2},
	} {
		if got := shrunk(t, s, Measure{Basis: c.basis}, parse(t, s, c.input)); s.Size(got) != c.symbols {
			t.Errorf("%s in %s is %s, want %d symbols", c.input, c.basis, s.String(got), c.symbols)
		}
	}
}

// count returns the value of a numeral, by the model.
func count(s *term.Store, rules term.Rules, t term.Term) int {
	free := termtest.Free(s, "f x")
	m, c := model{s, rules, 1 << 24}, closure{t: s.ApplyAll(t, free...)}
	for n := 0; ; n++ {
		switch head, args := m.head(c, nil); {
		case head == free[1] && len(args) == 0:
			return n
		case head == free[0] && len(args) == 1:
			c = args[0]
		default:
			return -1
		}
	}
}

func TestNumerals(t *testing.T) {
	s, rules := term.NewStore(), newTable(t, letterText)
	if rows := strings.Count(numeralTable, "\n"); rows != 257 {
		t.Errorf("the table has %d rows", rows)
	}
	for _, basis := range []string{"SK", "SKI", "BCKW"} {
		spell := numerals(s, Measure{Basis: basis})
		for n := 0; n < 1100; n += 1 + n/257*40 {
			if got := count(s, rules, spell(uint64(n))); got != n {
				t.Errorf("%d in %s is %d", n, basis, got)
			}
		}
	}
}

func TestShrinkSharesAVastTree(t *testing.T) {
	s := term.NewStore()
	vast := parse(t, s, "f a")
	for i := range 100 {
		vast = s.ApplyAll(termtest.Free(s, "g"+strconv.Itoa(i))[0], vast, vast)
	}
	for _, m := range []Measure{{Basis: "SK"}, {}} {
		if got := hurried(t, s, m, vast); s.Size(got) > 2000 {
			t.Errorf("%v: %d symbols", m, s.Size(got))
		}
	}
}

func TestShrinkTakesBigTerms(t *testing.T) {
	s := term.NewStore()
	for name, input := range bigTerms(s, 1000) {
		if got := hurried(t, s, Measure{Basis: "SKI", Numerals: true}, input); s.Size(got) > s.Size(input) {
			t.Errorf("%s grew to %d symbols", name, s.Size(got))
		}
	}
}

func TestShrinkObeysTheMeter(t *testing.T) {
	s := term.NewStore()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Shrink(limit.Set{}.Meter(ctx, nil), s, Measure{Basis: "SK"}, parse(t, s, "123456")); err != context.Canceled {
		t.Errorf("cancelled: %v", err)
	}
}
