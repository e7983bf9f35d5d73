package term_test

import (
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/term"
	"skiff/term/termtest"
)

// literal prints t by the textbook recursion.
func literal(s *term.Store, t term.Term) string {
	fun, arg := s.Parts(t)
	switch {
	case fun == term.None:
		return s.Symbol(t).Name
	case s.IsSymbol(arg):
		return literal(s, fun) + " " + literal(s, arg)
	}
	return literal(s, fun) + " (" + literal(s, arg) + ")"
}

func TestEqualTextIsEqualHandle(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 1))
	for range 3 {
		s.Reset()
		basis := append(termtest.Free(s, "a long"), term.S)
		byText := map[string]term.Term{}
		for range 20000 {
			x := termtest.Random(s, r, 1+r.IntN(9), basis...)
			text := literal(s, x)
			if got := s.String(x); got != text {
				t.Fatalf("printed %s as %s", text, got)
			}
			if seen, ok := byText[text]; ok && seen != x {
				t.Fatalf("%s has two handles", text)
			}
			byText[text] = x
			if got := s.Size(x); got != uint64(len(strings.Fields(text))) {
				t.Fatalf("%s has size %d", text, got)
			}
		}
	}
}

func TestHomesDiffer(t *testing.T) {
	s := term.NewStore()
	for want, home := range map[string]term.Home{"F": term.User, "@F": term.Builtin, "birds@F": "birds"} {
		f := s.Intern(term.Symbol{Name: "F", Home: home})
		if got := s.Symbol(f).Qualified(); got != want || (f == term.F) != (home == term.Builtin) {
			t.Errorf("%s is %s, handle %d", want, got, f)
		}
	}
}

func TestMillionDeep(t *testing.T) {
	const n = 1_000_000
	for _, shape := range termtest.Shapes() {
		s, other := term.NewStore(), term.NewStore()
		x := termtest.Shape(s, shape, n)
		text := s.String(x)
		if got := strings.Count(text, " ") + 1; got != n {
			t.Errorf("%s: printed %d symbols", shape, got)
		}
		if got := term.Fold(s, x, func(term.Term) int { return 1 }, func(_ term.Term, f, a int) int { return f + a }); got != n {
			t.Errorf("%s: folded to %d", shape, got)
		}
		if other.String(other.Thaw(s.Freeze(x))) != text {
			t.Errorf("%s: changed on its way through a template", shape)
		}
	}
}

func TestSharingPast64Bits(t *testing.T) {
	s := term.NewStore()
	x, previous := term.S, term.K
	want, before := big.NewInt(1), big.NewInt(1)
	for range 300 {
		x, previous = s.Apply(x, previous), x
		want, before = new(big.Int).Add(want, before), want
	}
	if got := s.ExactSize(x); s.Size(x) != term.Huge || got.Cmp(want) != 0 {
		t.Errorf("size %d, exactly %v, want %v", s.Size(x), got, want)
	}
	if got := s.CountNodes(x); got != 302 {
		t.Errorf("%d nodes, want 302", got)
	}
	if got := s.Brief(x); !strings.HasPrefix(got, "S K S (S K)") || len([]rune(got)) != 73 {
		t.Errorf("in brief: %s", got)
	}
}

func TestPrintFlatEqualsPrint(t *testing.T) {
	s := term.NewStore()
	p := term.Printer{Store: s, Spell: func(sym term.Symbol, alone bool) string { return fmt.Sprint(sym.Name, alone) }}
	for _, counts := range [][]uint64{{1}, {2}, {1, 1}, {9362, 9363, 1}, {3, 200_000, 70_000}} {
		flat := func(yield func(term.Term, uint64) bool) {
			for i, count := range counts {
				if !yield(term.S+term.Term(i), count) {
					return
				}
			}
		}
		var got, want strings.Builder
		if p.PrintFlat(&got, flat) != nil || p.Print(&want, s.Collect(flat)) != nil || got.String() != want.String() {
			t.Errorf("runs of %v: %d bytes, want %d", counts, got.Len(), want.Len())
		}
	}
}

func TestPrintMarked(t *testing.T) {
	s := term.NewStore()
	ik := s.Apply(term.I, term.K)
	x := s.ApplyAll(term.X, ik, s.Apply(ik, ik))
	for want, place := range map[string]term.Place{
		"X ([I K]) (I K (I K))": {Term: ik, Offset: 1},
		"X (I K) ([I K] (I K))": {Term: ik, Offset: 3},
		"X (I K) (I K (I [K]))": {Term: term.K, Offset: 6},
		"[X (I K) (I K (I K))]": {Term: x},
	} {
		var got strings.Builder
		if err := (&term.Printer{Store: s}).PrintMarked(&got, x, place, "[", "]"); err != nil || got.String() != want {
			t.Errorf("got %s, %v; want %s", &got, err, want)
		}
	}
}

func ExampleStore_Thaw() {
	s := term.NewStore()
	x, y := s.Intern(term.Symbol{Name: "x", Home: term.Bound}), s.Intern(term.Symbol{Name: "y", Home: term.Bound})
	thrush := term.Rule{Arity: 2, Body: s.Freeze(s.Apply(y, x), x, y)}
	fmt.Println(s.String(s.Thaw(thrush.Body, s.Apply(term.K, term.I), term.S)))
	// Output: S (K I)
}

func BenchmarkPrint(b *testing.B) {
	for _, shape := range termtest.Shapes() {
		s := term.NewStore()
		x, p := termtest.Shape(s, shape, 1_000_000), term.Printer{Store: s}
		b.Run(shape, func(b *testing.B) {
			for b.Loop() {
				if err := p.Print(io.Discard, x); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestNoneDoesNotPrintAsATerm(t *testing.T) {
	if got := term.NewStore().String(term.None); got != "<none>" {
		t.Errorf("got %q", got)
	}
}
