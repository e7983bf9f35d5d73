package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

const encodings = `:use std
church h t c n = c h (t c n)
scott h t n c = c h t
scott' h t c n = c h t
`

func TestDecode(t *testing.T) {
	const wrong = "the result is not "
	for _, c := range []struct {
		as         rewrite.Shape
		text, want string
	}{
		{rewrite.Nat, "K I", "0"},
		{rewrite.Nat, "I", "1"},
		{rewrite.Nat, "S B (S B I)", "3"},
		{rewrite.Nat, "I 1000000000000000000", "1000000000000000000"},
		{rewrite.Nat, "factorial 8", "40320"},
		{rewrite.Nat, "K 1", "0"},
		{rewrite.Nat, "isZero (sub 100000 100000) (W W W) 0", "diverges: W W W comes back every step"},
		{rewrite.Nat, "add (length (replicate 100000 a)) (pow 2 70)", "1180591620717411403424"},
		{rewrite.Nat, `\f x y. f (1 x) (\z. 1 y z)`, "1"},
		{rewrite.Nat, `\f x. f (1 (f (1 (f x))))`, "3"},
		{rewrite.Nat, "factorial 30", "265252859812191058636308480000000"},
		{rewrite.Nat, "3 3 3", "7625597484987"},
		{rewrite.Nat, "mul (pow 2 100) 0", "0"},
		{rewrite.Nat, "mul 1000000000000000000 1000000000000000000", "1" + strings.Repeat("0", 36)},
		{rewrite.Nat, `fst (100 (\p. p (\a b. pair b (add a b))) (pair 0 1))`, "354224848179261915075"},
		{rewrite.Nat, "add (pow 2 70) K", wrong + "a numeral: given two arguments, it counts to 1180591620717411303424 and then comes to the first"},
		{rewrite.Nat, `\f x. (\g. g (g (g x x))) (pow 2 70 f)`, wrong + "a numeral: given two arguments, it counts to 2361183241434822606848 and then comes to the first applied to 2 terms"},
		{rewrite.Bool, `\a b c. a c`, "true"},
		{rewrite.List, "list 3 (factorial 21) (S K K a) (K 1)", "[51090942171709440000, a, 0]"},
		{rewrite.List, "list 3 (div 700000 7) (S (K a) (S (K b) I)) (S K K)", "[100000, S (K a) (S (K b) I), 1]"},
		{rewrite.Nat, "K", wrong + "a numeral: given two arguments, it comes to the first"},
		{rewrite.Nat, "a", wrong + "a numeral: given two arguments, it comes to a applied to 2 terms"},
		{rewrite.Nat, `\f x. f (f (x x))`, wrong + "a numeral: given two arguments, it counts to 2 and then comes to the second applied to 1 term"},
		{rewrite.Nat, "succ (W W W)", "diverges: W W W comes back every step"},
		{rewrite.Nat, `\f x. Y f`, "diverges: Y ?0 comes back inside itself every step"},
		{rewrite.Bool, "K", "true"},
		{rewrite.Bool, "S K", "false"},
		{rewrite.Bool, "lt 2 3", "true"},
		{rewrite.Bool, "2", wrong + "a boolean: given two arguments, it comes to the first applied to 1 term"},
		{rewrite.Bool, "S", wrong + "a boolean: given two arguments, it comes to S applied to 2 terms"},
		{rewrite.List, "nil", "[]"},
		{rewrite.List, "K", "[]"},
		{rewrite.List, "range 1 3", "[1, 2, 3]"},
		{rewrite.List, "church 1 (church 2 (K I))", "[1, 2]"},
		{rewrite.List, "scott 1 (scott 2 K)", "[1, 2]"},
		{rewrite.List, "scott' 1 (scott' 2 (K I))", "[1, 2]"},
		{rewrite.List, "list 5 true false a (f (I b)) S", "[true, 0, a, f b, S]"},
		{rewrite.List, "list 3 (range 1 2) (scott (church a nil) K) 3", "[[1, 2], [[a]], 3]"},
		{rewrite.List, "zip (range 1 2) (list 2 a 5)", "[(1, a), (2, 5)]"},
		{rewrite.List, "single (pair (pair 1 2) (pair 3 true))", "[((1, 2), (3, true))]"},
		{rewrite.List, "single (church 1 a)", "[church 1 a]"},
		{rewrite.List, "single (S (K (W I)) (K (W I)))", "[S (K (W I)) (K (W I))]"},
		{rewrite.List, "3", wrong + "a list: given two arguments, it comes to the first applied to 1 term"},
		{rewrite.List, "pair 1 2", wrong + "a list: what follows item 1 is no list"},
		{rewrite.List, "cons 1 (scott 2 K)", wrong + "a list: what follows item 1 is no list"},
		{rewrite.List, `\c n. c 1 nil a`, wrong + "a list: given two arguments, it comes to the first applied to 3 terms"},
		{rewrite.List, `\c n. c (K (K n)) n`, wrong + "a list: an item depends on the list's own arguments"},
		{rewrite.List, "list 2 1 (W W W)", "diverges: W W W comes back every step"},
		{rewrite.List, "cons 1 (W W W)", "diverges: W W W comes back every step"},
		{rewrite.List, "from 0", "over the limit of 100000 symbols of output"},
		{rewrite.List, "ones = cons 1 ones; ones", "over the limit of 100000 symbols of output"},
		{rewrite.List, "nest = single nest; nest", "over the limit of 100000 symbols of output"},
		{rewrite.List, "single (100 (W f) x)", "over the limit of 100000 symbols of output"},
	} {
		r, s, start := reducerFor(t, encodings+c.text)
		text, _, err := r.Decode(t.Context(), start, c.as, (&term.Printer{Store: s}).Print)
		if got := textOrError(text, err); got != c.want {
			t.Errorf("%s as %v:\n got %s\nwant %s", c.text, c.as, got, c.want)
		}
	}
}

// Whatever a term does with its arguments, what is decoded from it equals it.
func TestDecodeRandomTerms(t *testing.T) {
	d, rng, decoded := newDesk(t, ":use std"), rand.New(rand.NewPCG(8, 8)), 0
	s, r := d.s, rewrite.NewReducer(d.Env, d.s)
	r.Limits = limit.Set{Steps: 2000, Output: 200}
	_, basis := s.Spine(d.term("X cons cons cons nil nil single single Y S K W succ 2 a"), nil)
	for range 3000 {
		start := termtest.Random(s, rng, 1+rng.IntN(9), basis...)
		for as, value := range map[rewrite.Shape]term.Term{rewrite.Nat: start, rewrite.Bool: start, rewrite.List: s.Apply(d.term("single"), start)} {
			text, _, err := r.Decode(t.Context(), value, as, (&term.Printer{Store: s}).Print)
			if text = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"); err != nil || strings.ContainsAny(text, "[,") {
				continue // a nested list does not say what encoding it had
			}
			decoded++
			if got, err := r.Compare(t.Context(), start, d.term("I ("+text+")")); got != rewrite.Equal && got != rewrite.ExtensionallyEqual {
				t.Fatalf("%s as %v: %s is %v, %v", s.String(start), as, text, got, err)
			}
		}
	}
	if decoded < 1000 {
		t.Errorf("only %d values to check", decoded)
	}
}

func TestDecodeCountsInConstantMemory(t *testing.T) {
	r, s, start := reducerFor(t, ":use std\nmul 2000 2000")
	r.Limits = limit.Set{Memory: 8 << 20}
	if got, _, err := r.Decode(t.Context(), start, rewrite.Nat, (&term.Printer{Store: s}).Print); got != "4000000" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDecodeDeepList(t *testing.T) {
	const n = 50_000
	r, s, start := reducerFor(t, fmt.Sprintf(":use std\n%d single a", n))
	if got, _, err := r.Decode(t.Context(), start, rewrite.List, (&term.Printer{Store: s}).Print); got != strings.Repeat("[", n)+"a"+strings.Repeat("]", n) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestShapeFlag(t *testing.T) {
	var shape rewrite.Shape
	for _, name := range []string{"nat", "bool", "list"} {
		if err := shape.Set(name); err != nil || shape.String() != name {
			t.Errorf("%q: got %v, %v", name, shape, err)
		}
	}
	if shape.Set("tree") == nil {
		t.Error("tree is no shape")
	}
}

func BenchmarkDecode(b *testing.B) {
	for as, format := range map[rewrite.Shape]string{rewrite.Nat: "mul %d 10", rewrite.List: "replicate %d 2"} {
		for _, n := range []int{1e5, 1e6} {
			text := fmt.Sprintf(format, n)
			b.Run(text, func(b *testing.B) {
				r, s, start := reducerFor(b, ":use std\n"+text)
				r.Limits = limit.Set{}
				for b.Loop() {
					if _, _, err := r.Decode(b.Context(), start, as, (&term.Printer{Store: s}).Print); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
