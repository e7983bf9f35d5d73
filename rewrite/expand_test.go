package rewrite_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// completeBases returns the subsets of SKIBCW that can spell every term.
func completeBases() (bases []string) {
	for set := range 1 << 6 {
		basis := ""
		for i, letter := range "SKIBCW" {
			if set>>i&1 == 1 {
				basis += string(letter)
			}
		}
		if strings.HasPrefix(basis, "SK") || strings.HasPrefix(basis, "K") && strings.HasSuffix(basis, "BCW") {
			bases = append(bases, basis)
		}
	}
	return bases
}

// expand fails the test if the result has a rule's name that basis lacks.
func (d *desk) expand(t term.Term, basis string, a rewrite.Abstraction) term.Term {
	d.tb.Helper()
	got, err := d.Expand(context.Background(), d.s, t, basis, a, limit.Set{})
	if err != nil {
		d.tb.Fatal(err)
	}
	for part := range d.s.Nodes(got) {
		if !d.s.IsSymbol(part) || part == term.X {
			continue
		}
		sym := d.s.Symbol(part)
		if d.Has(sym) && (sym.Home != term.Builtin || basis != "" && !strings.Contains(basis, sym.Name)) {
			d.tb.Fatalf("%s in %q leaves %s", d.s.Brief(t), basis, sym.Qualified())
		}
	}
	return got
}

func TestExpandCompilesForItsBasis(t *testing.T) {
	d := newDesk(t, `compose = \f g x. f (g x); T x y = y x; loop x = loop x`)
	for _, c := range [][3]string{
		{`\x y z. x (y z)`, "BCKW", "B"},
		{`\x y z. x z (y z)`, "BCKW", "B (B W) (B B C)"},
		{`\x. x x`, "BCKW", "W (W K)"},
		{`\x y. x y y`, "SKIW", "W"},
		{`\x y z. z y x`, "BCI", "C (B C (C I))"},
		{"compose T", "BCI", "B (C I)"},
		{"T", "BCK", "C (C K K)"},
		{"W", "SBCI", "C S I"},
		{"S K K", "I", "I"},
		{"R", "BC", "C B"},
		{`\x y. x`, "BCI", "this term needs K to drop an argument, and the basis BCI has no way to spell that"},
		{"2", "BCKI", "this term needs W to copy an argument, and the basis BCKI has no way to spell that"},
		{`\x. x x`, "BCI", "this term needs W to copy an argument, and the basis BCI has no way to spell that"},
		{"loop", "BCI", "this term needs W to copy an argument, and the basis BCI has no way to spell that"},
		{"K", "SXK", `the basis "SXK" has letters other than S, K, I, B, C and W`},
	} {
		got, err := d.Expand(t.Context(), d.s, d.typed(c[0]), c[1], rewrite.Eta, limit.Set{})
		if err == nil {
			d.agree(got, d.term(c[0]))
			err = errors.New(d.s.String(got))
		}
		if err.Error() != c[2] {
			t.Errorf("%s in %s: got %v, want %s", c[0], c[1], err, c[2])
		}
	}
}

func TestInline(t *testing.T) {
	d := newDesk(t, `one = \f x. f x; T x y = y (one x); loop x = x (loop x); g = x`)
	for _, c := range [][3]string{
		{"T K 2 a", "(λx y. y ((λf x. f x) x)) K 2 a", "(λx y. y ((λf x. f x) x)) (λx y. x) (λf x. f (f x)) a"},
		{"R X", "(λf g x. g (f x)) X", "(λf g x. g (f x)) X"},
	} {
		inlined, err1 := d.Inline(t.Context(), d.s, d.typed(c[0]), limit.Set{})
		pure, err2 := d.Pure(t.Context(), d.s, d.typed(c[0]), limit.Set{})
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		if d.text(inlined) != c[1] || d.text(pure) != c[2] {
			t.Errorf("%s is %s, and purely %s", c[0], d.text(inlined), d.text(pure))
		}
	}
	got, err := d.Inline(t.Context(), d.s, d.typed("loop"), limit.Set{})
	if want := d.s.Apply(d.s.Y(), d.typed(`\loop x. x (loop x)`)); err != nil || got != want {
		t.Errorf("loop is %s, %v", d.text(got), err)
	}
	got, err = d.Pure(t.Context(), d.s, d.typed("5000"), limit.Set{})
	if n, _ := d.decode(mustCompile(t, rewrite.Eta, d.s, got), rewrite.Nat); err != nil || n != "5000" || d.s.Size(got) > 500 {
		t.Errorf("5000 is %s in %d symbols, %v", n, d.s.Size(got), err)
	}
}

func TestExpandSpellings(t *testing.T) {
	d := newDesk(t, "two = S B I; T x y = y x; late = F 3; F = K I")
	for _, c := range [][3]string{
		{"two two f", "", "S B I (S B I) f"},
		{"T (R 7)", "", "S (K (S I)) K (R 7)"},
		{"late", "", "K I 3"},
		{"I B X a", "SK", "S K K (S (K S) K) X a"},
		{"S I", "BCKW", "B (B W) (B B C) (W K)"},
		{"R", "SKIBC", "C B"},
		{"256", "SKIBCW", "W B (W B (W B (W B)))"},
	} {
		if got := d.s.String(d.expand(d.term(c[0]), c[1], rewrite.Eta)); got != c[2] {
			t.Errorf("%s in %q is %s, want %s", c[0], c[1], got, c[2])
		}
	}
	body := d.must("late")[0].Term
	body = d.s.ApplyAll(boundSymbol(d.s, "two"), d.s.Intern(term.Symbol{Name: "I"}), body)
	if got := d.s.String(d.expand(body, "SKI", rewrite.Eta)); !strings.HasPrefix(got, "two I (K I (") {
		t.Errorf("a definition's body is %s", got)
	}
}

func TestExpandInEveryBasis(t *testing.T) {
	d := newDesk(t, `:use std
ping n = isZero n a (b (pong (pred n)))
pong n = isZero n c (d (pang n))
pang n = e (ping (pred n))
ones = cons 1 ones`)
	texts := []string{"ping 5", "pong 4", "take 2 ones", "0", "1", "2", "3", "27", "123"}
	for _, entry := range d.entries("builtin.ski", "") {
		texts = append(texts, entry.Symbol.Name)
	}
	for _, basis := range append(completeBases(), "") {
		for i, text := range texts {
			d.agree(d.expand(d.term(text), basis, allAbstractions[(i+len(basis))%4]), d.term(text))
		}
	}
}

// Random rules call each other freely, under a free head that guards each call.
func TestExpandRandomRecursion(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 150 {
		n, text := 1+r.IntN(7), ":use std\n"
		for i := range n {
			text += fmt.Sprintf("f%d n x = isZero n x (g%d (f%d (pred n) (h x)) (f%d 0 a))\n", i, i, r.IntN(n), r.IntN(n))
		}
		d := newDesk(t, text)
		call := d.term(fmt.Sprintf("c (f%d 5 b) (f0 3 b)", r.IntN(n)))
		d.agree(d.expand(call, []string{"", "SK", "BCKW"}[r.IntN(3)], allAbstractions[1+r.IntN(3)]), call)
	}
}

// numeralValue works out a numeral that is spelt in SKIBCW by its arithmetic,
// since the big ones cannot be counted out.
func numeralValue(s *term.Store, t term.Term) *big.Int {
	fun, arg := s.Parts(t)
	head, first := s.Parts(fun)
	switch {
	case t == term.I:
		return big.NewInt(1)
	case t == s.Apply(term.W, term.B):
		return big.NewInt(2)
	case fun == s.Apply(term.S, term.B):
		return new(big.Int).Add(numeralValue(s, arg), big.NewInt(1))
	case head == term.B:
		return new(big.Int).Mul(numeralValue(s, first), numeralValue(s, arg))
	}
	return new(big.Int).Exp(numeralValue(s, arg), numeralValue(s, fun), nil)
}

func TestExpandNumerals(t *testing.T) {
	d, r := newDesk(t, ""), rand.New(rand.NewPCG(8, 8))
	for n := range uint64(300) {
		if got, _ := d.decode(d.expand(d.s.Intern(term.Numeral(n)), "SK", rewrite.Eta), rewrite.Nat); got != fmt.Sprint(n) {
			t.Errorf("%d is spelt as %s", n, got)
		}
	}
	large := []uint64{1e18, 1e18 - 1, 1 << 59, 1<<59 + 4, 1<<59 - 1, 999999999 * 999999999}
	for range 30 {
		large = append(large, 1+r.Uint64N(1e18)>>r.IntN(50))
	}
	for _, n := range large {
		numeral := d.s.Intern(term.Numeral(n))
		if got := numeralValue(d.s, d.expand(numeral, "SKIBCW", rewrite.Eta)); got.String() != fmt.Sprint(n) {
			t.Errorf("%d is spelt as %v", n, got)
		}
		if size := d.s.Size(d.expand(numeral, "SK", rewrite.Eta)); size > 15*uint64(bits.Len64(n)) {
			t.Errorf("%d takes %d symbols", n, size)
		}
	}
}

// ringOf returns n definitions, each of which uses the next. The last uses the
// first if closed.
func ringOf(n int, closed bool) string {
	var text strings.Builder
	for i := range n {
		next := i + 1
		if closed {
			next %= n
		}
		fmt.Fprintf(&text, "d%d x = x d%d\n", i, next)
	}
	return text.String()
}

func TestExpandManyDefinitions(t *testing.T) {
	const n = 10_000
	for closed, most := range map[bool]uint64{false: 4 * n, true: 100 * n} {
		d := newDesk(t, ringOf(n, closed))
		if size := d.s.Size(d.expand(d.term("d0"), "", rewrite.Eta)); size < n || size > most {
			t.Errorf("closed: %v; %d symbols", closed, size)
		}
	}
}

func TestExpandLimits(t *testing.T) {
	text := "d0 = K\n"
	for i := range 100 {
		text += fmt.Sprintf("d%d = d%d d%d\n", i+1, i, i)
	}
	d := newDesk(t, text+"wide a b c d e f = f e d c b a")
	for _, name := range []string{"d100", "K wide"} {
		var over *limit.Error
		if _, err := d.Expand(t.Context(), d.s, d.term(name), "SK", rewrite.Curry, limit.Set{Output: 50}); !errors.As(err, &over) || over.Kind != limit.Output {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkExpand(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("ring/", n), func(b *testing.B) {
			d := newDesk(b, ringOf(n, true))
			for b.Loop() {
				d.s.Reset()
				d.expand(d.term("d0"), "SK", rewrite.Eta)
			}
		})
	}
	b.Run("tiny", func(b *testing.B) {
		env, s, r := rewrite.NewEnv(), term.NewStore(), rand.New(rand.NewPCG(9, 9))
		for b.Loop() {
			s.Reset()
			if _, err := env.Expand(b.Context(), s, termtest.Random(s, r, 10, term.S, term.K, term.I, term.B), "SK", rewrite.Eta, limit.Set{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
