package rewrite_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/graph"
	"skiff/term"
	"skiff/term/limit"
)

// entries returns the help for every entry of a library, the private ones too.
func (d *desk) entries(file, home string) (entries []rewrite.Entry) {
	d.tb.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		d.tb.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`(?m)^[^#\s]+`).FindAllString(string(text), -1) {
		entry, ok := d.Describe(home + "@" + name)
		if !ok || slices.Contains(entries, entry) {
			d.tb.Fatalf("%s@%s is missing, or defined twice", home, name)
		}
		entries = append(entries, entry)
	}
	return entries
}

func (d *desk) reducer() *rewrite.Reducer {
	r := rewrite.NewReducer(d.Env, d.s)
	r.Limits.Steps = 1e7
	return r
}

// agree fails the test unless a and b are equal, at least extensionally.
func (d *desk) agree(a, b term.Term) {
	d.tb.Helper()
	answer, err := d.reducer().Compare(context.Background(), a, b)
	if answer != rewrite.Equal && answer != rewrite.ExtensionallyEqual {
		d.tb.Errorf("%s == %s: %v (%v)", d.s.Brief(a), d.s.Brief(b), answer, err)
	}
}

func (d *desk) decode(t term.Term, as rewrite.Shape) (text string, steps uint64) {
	d.tb.Helper()
	text, steps, err := d.reducer().Decode(context.Background(), t, as, (&term.Printer{Store: d.s}).Print)
	if err != nil {
		d.tb.Errorf("%s: %v", d.s.Brief(t), err)
	}
	return text, steps
}

func TestLibrariesAreClosedAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/libraries.md")
	if err != nil {
		t.Fatal(err)
	}
	d := newDesk(t, "")
	for file, home := range map[string]string{"builtin.ski": "", "lib/std.ski": "std", "lib/birds.ski": "birds", "lib/binary.ski": "binary"} {
		for _, entry := range d.entries(file, home) {
			rule, ok := d.Rule(entry.Symbol)
			if entry.Doc == "" || ok == (entry.Symbol.Name == "X") {
				t.Errorf("%v lacks its help or its rule", entry)
			}
			name := entry.Symbol.Name
			if home != "" && name[0] != '_' && !regexp.MustCompile("`"+regexp.QuoteMeta(name)+"[` ]").Match(manual) {
				t.Errorf("the manual lacks %s", name)
			}
			for _, sym := range rule.Body.Symbols[rule.Arity:] {
				if !d.Has(sym) {
					t.Errorf("%s uses %v, which does not exist", entry.Rule, sym)
				}
			}
		}
	}
}

// stdValues pairs terms with their values. One that starts with [ is a list, as
// Decode writes it.
var stdValues = [][2]string{
	{"Y (K a)", "a"}, {`Y (\f n. isZero n 0 (add n (f (pred n)))) 4`, "10"},
	{"id a", "a"}, {"const a b", "a"}, {"compose f g a", "f (g a)"}, {"flip f a b", "f b a"}, {"on f g a b", "f (g a) (g b)"},
	{"true", "K"}, {"false", "K I"}, {"if true a b", "a"}, {"if false a b", "b"},
	{"map not (list 2 true false)", "list 2 false true"},
	{"table and", "list 4 true false false false"}, {"table or", "list 4 true true true false"}, {"table xor", "list 4 false true true false"},
	{"and false (W W W)", "false"}, {"or true (W W W)", "true"},
	{"pair a b f", "f a b"}, {"fst (pair a b)", "a"}, {"snd (pair a b)", "b"}, {"swap (pair a b)", "pair b a"},
	{"curry f a b", "f (pair a b)"}, {"uncurry f (pair a b)", "f a b"},
	{"map factorial (range 0 5)", "[1, 1, 2, 6, 24, 120]"},
	{"lt 2 1000000000000", "true"},

	{"nil", "K I"}, {"cons a b f", "f a b"}, {"single a", "[a]"}, {"list 0", "[]"}, {"abc", "[a, b, c]"},
	{"isNil nil", "true"}, {"isNil abc", "false"}, {"head abc", "a"}, {"tail abc", "[b, c]"}, {"tail nil", "[]"},
	{"last abc", "c"}, {"nth 0 abc", "a"}, {"nth 2 abc", "c"}, {"length abc", "3"}, {"length nil", "0"},
	{"foldr f z abc", "f a (f b (f c z))"}, {"foldl f z abc", "f (f (f z a) b) c"}, {"foldr f z nil", "z"}, {"foldl f z nil", "z"},
	{"map f abc", "[f a, f b, f c]"}, {"take 3 (filter odd (from 0))", "[1, 3, 5]"},
	{"append abc abc", "[a, b, c, a, b, c]"}, {"concat (list 3 abc nil (single d))", "[a, b, c, d]"},
	{"concatMap (range 1) (range 0 3)", "[1, 1, 2, 1, 2, 3]"}, {"reverse abc", "[c, b, a]"},
	{"take 0 (W W W)", "[]"}, {"take 2 abc", "[a, b]"}, {"take 1000000000000 abc", "[a, b, c]"},
	{"drop 0 abc", "[a, b, c]"}, {"drop 2 abc", "[c]"}, {"drop 1000000000000 abc", "[]"},
	{"takeWhile (gt 3) (from 1)", "[1, 2]"}, {"dropWhile odd (list 4 1 3 4 5)", "[4, 5]"}, {"dropWhile odd (single 1)", "[]"},
	{"zipWith f abc (list 2 d e)", "[f a d, f b e]"}, {"zip abc (from 1)", "list 3 (pair a 1) (pair b 2) (pair c 3)"},
	{"take 3 (iterate f a)", "[a, f a, f (f a)]"}, {"take 2 (repeat a)", "[a, a]"}, {"replicate 3 a", "[a, a, a]"},
	{"range 3 5", "[3, 4, 5]"}, {"range 3 3", "[3]"}, {"range 4 2", "[]"},
	{"any even (from 1)", "true"}, {"any even (list 2 1 3)", "false"}, {"all odd (from 1)", "false"}, {"all odd (list 2 1 3)", "true"},
	{"count odd (range 1 5)", "3"}, {"elem 3 (from 0)", "true"}, {"elem 3 (list 2 2 4)", "false"}, {"nub (list 5 2 1 2 3 1)", "[2, 1, 3]"},
	{"sum (range 1 10)", "55"}, {"product (list 2 3 4)", "12"}, {"minimum (list 3 4 2 3)", "2"}, {"maximum (list 3 2 4 3)", "4"},
	{"sort nil", "[]"}, {"sort (list 7 3 1 4 1 5 9 2)", "[1, 1, 2, 3, 4, 5, 9]"},
	{"map snd (sortBy (on leq fst) (zip (list 3 2 1 2) abc))", "[b, a, c]"},
	{"tails abc", "list 4 abc (list 2 b c) (single c) nil"}, {"picks (list 2 a b)", "list 2 (pair a (single b)) (pair b (single a))"},
	{"permutations abc", "[[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]]"},
	{"subsets (list 2 a b)", "list 4 nil (single b) (single a) (list 2 a b)"},

	{"getBytes (cons 255 (repeat 256))", "[255]"}, {"take 3 (putBytes (single 7))", "[7, 256, 256]"},
	{"take 3 (interact reverse (append (list 2 1 2) (repeat 256)))", "[2, 1, 256]"},
	{"digits 0", "[0]"}, {"digits 1024", "[1, 0, 2, 4]"}, {"showNat 10", "[49, 48]"},
	{"readNat (list 4 52 50 10 49)", "42"}, {"readNat nil", "0"}, {"filter isDigit (range 46 59)", "range 48 57"},
	{"splitOn 0 (list 5 1 0 0 2 3)", "list 3 (single 1) nil (list 2 2 3)"},
	{"lines (list 4 1 10 10 2)", "list 3 (single 1) nil (single 2)"}, {"lines (list 2 1 10)", "[[1]]"}, {"lines nil", "[]"},
	{"unlines (list 2 (single 1) nil)", "[1, 10, 10]"},
}

// stdArithmetic models the operations on numerals. One that takes a single
// argument is under K, and ignores the first.
var stdArithmetic = map[string]func(m, n int) any{
	"K succ": func(_, n int) any { return n + 1 }, "K pred": func(_, n int) any { return max(n-1, 0) },
	"K isZero": func(_, n int) any { return n == 0 },
	"K even":   func(_, n int) any { return n%2 == 0 }, "K odd": func(_, n int) any { return n%2 == 1 },
	"add": func(m, n int) any { return m + n }, "sub": func(m, n int) any { return max(m-n, 0) },
	"mul": func(m, n int) any { return m * n },
	"leq": func(m, n int) any { return m <= n }, "geq": func(m, n int) any { return m >= n },
	"lt": func(m, n int) any { return m < n }, "gt": func(m, n int) any { return m > n },
	"eq": func(m, n int) any { return m == n }, "neq": func(m, n int) any { return m != n },
	"min": func(m, n int) any { return min(m, n) }, "max": func(m, n int) any { return max(m, n) },
	"div": func(m, n int) any { return min(n, 1) * m / max(n, 1) },
	"mod": func(m, n int) any { return m - m/max(n, 1)*n },
	"pow": func(m, n int) any {
		power := 1
		for range n {
			power *= m
		}
		return power
	},
	"gcd": func(m, n int) any {
		for n != 0 {
			m, n = n, m%n
		}
		return m
	},
}

const stdFixtures = `:use std
abc = cons a (cons b (cons c nil))
table op = list 4 (op true true) (op true false) (op false true) (op false false)`

func TestStdValues(t *testing.T) {
	d := newDesk(t, stdFixtures)
	for _, c := range stdValues {
		spelt, err := d.Expand(t.Context(), d.s, d.term(c[0]), "SK", rewrite.Tromp, limit.Set{})
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range []term.Term{d.term(c[0]), spelt} {
			if c[1][0] != '[' {
				d.agree(value, d.term(c[1]))
			} else if got, _ := d.decode(value, rewrite.List); got != c[1] {
				t.Errorf("%s is %s, want %s", c[0], got, c[1])
			}
		}
	}
}

func TestStdArithmetic(t *testing.T) {
	d := newDesk(t, ":use std")
	for op, model := range stdArithmetic {
		for i := range 10 * 6 {
			text, want, shape := fmt.Sprintln(op, i/6, i%6), model(i/6, i%6), rewrite.Nat
			if _, ok := want.(bool); ok {
				shape = rewrite.Bool
			}
			if got, _ := d.decode(d.term(text), shape); got != fmt.Sprint(want) {
				t.Errorf("%s is %s, want %v", text, got, want)
			}
		}
	}
}

func TestStdIsAllTested(t *testing.T) {
	d, tested := newDesk(t, ""), " "
	for _, c := range stdValues {
		tested += strings.NewReplacer("(", " ", ")", " ").Replace(c[0]) + " "
	}
	for op := range stdArithmetic {
		tested += op + " "
	}
	for _, entry := range d.entries("lib/std.ski", "std") {
		if name := entry.Symbol.Name; name[0] != '_' && !strings.Contains(tested, " "+name+" ") {
			t.Errorf("no test has %s", name)
		}
	}
}

// Ten times the numeral or the list must take about ten times the steps.
func TestStdIsLinear(t *testing.T) {
	d := newDesk(t, ":use std")
	for _, text := range []string{
		"pred N", "sub (add N N) N", "div (mul N 7) 7", "div (mul N 7) N", "mod (mul N 7) (succ N)", "gcd (mul N 21) (mul N 34)",
		"eq N N 1 0", "last (range 1 N)", "length (reverse (append (range 1 N) (range 1 N)))", "nth N (from 0)", "length (digits N)",
		"length (sort (take N (concat (repeat (list 3 3 1 2)))))",
	} {
		_, small := d.decode(d.term(strings.ReplaceAll(text, "N", "300")), rewrite.Nat)
		_, large := d.decode(d.term(strings.ReplaceAll(text, "N", "3000")), rewrite.Nat)
		if large > 15*small {
			t.Errorf("%s takes %d steps at 300, and %d at 3000", text, small, large)
		}
	}
}

func TestStdEntriesHaveNormalForms(t *testing.T) {
	d := newDesk(t, "")
	for _, entry := range d.entries("lib/std.ski", "std") {
		if _, err := d.reducer().Eval(t.Context(), d.s.Intern(entry.Symbol)); err != nil {
			t.Errorf("%s: %v", entry.Rule, err)
		}
	}
}

func TestStdRunsAsLazyK(t *testing.T) {
	d := newDesk(t, ":use std")
	program, err := d.Expand(t.Context(), d.s, d.term(`interact (\text. unlines (map showNat (sort (map readNat (lines text)))))`), "SKI", rewrite.Eta, limit.Set{})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	exit, err := graph.Run(t.Context(), d.s, d.Env, program, strings.NewReader("120\n7\n33"), &out, limit.Set{Steps: 1e8})
	if exit != 0 || err != nil || out.String() != "7\n33\n120\n" {
		t.Errorf("got %q and exit %d (%v)", out.String(), exit, err)
	}
}

// Each bird's rule is held to its spelling in simpler birds, and to that in S
// and K. So a slip in either one shows.
func TestBirds(t *testing.T) {
	d := newDesk(t, ":use birds")
	for _, entry := range d.entries("lib/birds.ski", "birds") {
		bird := d.s.Intern(entry.Symbol)
		_, spelling, isLetter := strings.Cut(entry.Doc, ": ")
		if !isLetter {
			_, letter, _ := strings.Cut(entry.Rule, " = ")
			if want, _ := d.Describe(letter); entry.Doc != want.Rule {
				t.Errorf("the help for %s is %q, and not %q", entry.Symbol.Name, entry.Doc, want.Rule)
			}
			continue
		}
		sk, err := d.Expand(t.Context(), d.s, d.term(spelling), "SK", rewrite.Eta, limit.Set{})
		if err != nil {
			t.Fatal(err)
		}
		if entry.Symbol.Name == "Y" { // comparing two fixed points never ends, so make them recurse
			countdown := d.term(`\f n. std@isZero n a (b (f (std@pred n)))`)
			for _, y := range []term.Term{bird, sk} {
				d.agree(d.s.ApplyAll(y, countdown, d.term("3")), d.term("b (b (b a))"))
			}
			continue
		}
		d.agree(bird, d.term(spelling))
		d.agree(bird, sk)
	}
}

func TestLibrariesTogether(t *testing.T) {
	for _, uses := range []string{":use std\n:use birds", ":use birds\n:use std"} {
		d := newDesk(t, uses)
		d.agree(d.term(`V (Y (\f n. isZero n 1 (mul n (f (pred n)))) 3) (R a b c)`), d.term("pair 6 (b c a)"))
	}
}

func ExampleEnv_Describe() {
	env := rewrite.NewEnv()
	if err := env.Use("std"); err != nil {
		panic(err)
	}
	entry, _ := env.Describe("fst")
	fmt.Println(entry.Rule)
	fmt.Println(entry.Doc)
	// Output:
	// fst p = p true
	// The first of a pair.
}

// BenchmarkDomino counts the odd dominoes of every set of up to 300 values.
func BenchmarkDomino(b *testing.B) {
	text, err := os.ReadFile("../docs/examples/domino.ski")
	if err != nil {
		b.Fatal(err)
	}
	d := newDesk(b, string(text))
	r, agree := rewrite.NewReducer(d.Env, d.s), d.term("agreeUpTo 300")
	for b.Loop() {
		got, steps, err := r.Decode(b.Context(), agree, rewrite.Bool, (&term.Printer{Store: d.s}).Print)
		if got != "true" {
			b.Fatal(got, err)
		}
		b.ReportMetric(float64(steps), "steps/op")
	}
}
