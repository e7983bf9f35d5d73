package rewrite_test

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
	"skiff/term"
	"skiff/term/limit"
)

// A desk runs definitions, :use, :set and :undef against an Env.
type desk struct {
	*rewrite.Env
	tb    testing.TB
	s     *term.Store
	notes []string
	names parser.Names
	how   rewrite.Abstraction
}

func newDesk(tb testing.TB, text string) *desk {
	tb.Helper()
	d := &desk{Env: rewrite.NewEnv(), tb: tb, s: term.NewStore()}
	d.must(text)
	return d
}

// run returns the statements that are not its to run.
func (d *desk) run(text string) (others []parser.Statement, err error) {
	ctx, p := context.Background(), parser.Parser{Store: d.s, Scope: d.Env, Names: d.names}
	for sc := parser.NewScanner("test.ski", strings.NewReader(text), parser.Plain, 0); ; {
		src, err := sc.Next()
		if err == io.EOF {
			return others, nil
		} else if err != nil {
			return nil, err
		}
		st, err := p.Parse(ctx, src)
		sides := []*term.Term{&st.Term}
		for i := range st.Links {
			sides = append(sides, &st.Links[i].Term)
		}
		for _, t := range sides {
			if err == nil && st.Lambdas && st.Kind != parser.Definition && *t != term.None {
				*t, err = rewrite.Eta.Compile(ctx, d.s, *t, limit.Set{})
			}
		}
		switch command, arg, _ := strings.Cut(src.Text, " "); {
		case err != nil, src.Kind == parser.Blank:
		case command == ":use":
			err = d.Use(arg)
		case command == ":set":
			setting, value, _ := strings.Cut(arg, " ")
			if setting == "names" {
				err = p.Names.Set(value)
			} else {
				err = d.how.Set(value)
			}
		case command == ":undef":
			err = d.Undefine(arg)
		case src.Kind == parser.Definition:
			var done rewrite.Defined
			done, err = d.Define(ctx, d.s, st, d.how, limit.Set{})
			d.notes = append(d.notes, done.Notes...)
		default:
			others = append(others, st)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (d *desk) must(text string) []parser.Statement {
	d.tb.Helper()
	others, err := d.run(text)
	if err != nil {
		d.tb.Fatalf("%v\nin:\n%s", err, text)
	}
	return others
}

func (d *desk) term(text string) term.Term {
	d.tb.Helper()
	return d.must(text)[0].Term
}

// typed returns a term with its lambdas left in.
func (d *desk) typed(text string) term.Term {
	d.tb.Helper()
	src, _ := parser.NewScanner("test.ski", strings.NewReader(text), parser.Plain, 0).Next()
	st, err := (&parser.Parser{Store: d.s, Scope: d.Env}).Parse(context.Background(), src)
	if err != nil {
		d.tb.Fatal(err)
	}
	return st.Term
}

// text writes a term that may hold lambdas.
func (d *desk) text(t term.Term) string {
	var text strings.Builder
	err := (&parser.Writer{Store: d.s, Scope: d.Env}).Term(&text, t, parser.Lambda)
	return textOrError(text.String(), err)
}

// meaning returns the rule of a plain name, with the home of every symbol.
func (d *desk) meaning(name string) string {
	sym, _ := d.Resolve(name)
	rule, ok := d.Rule(sym)
	if !ok {
		return sym.Qualified()
	}
	var text strings.Builder
	text.WriteString(sym.Qualified())
	for _, param := range rule.Body.Symbols[:rule.Arity] {
		text.WriteString(" " + param.Name)
	}
	text.WriteString(" = ")
	p := term.Printer{Store: d.s, Spell: func(sym term.Symbol, _ bool) string { return sym.Qualified() }}
	if err := p.Print(&text, d.s.Thaw(rule.Body)); err != nil {
		d.tb.Fatal(err)
	}
	return text.String()
}

func TestEnvNames(t *testing.T) {
	for _, c := range []struct{ text, name, want, notes string }{
		{"", "S", "@S x y z = x z (y z)", ""},
		{"", "Tail", "@Tail f k c op = op c (@R f k)", ""},
		{"", "X", "@X", ""},
		{"", "12", "@12", ""},
		{"", "succ", "succ", ""},
		{"a = b S 3 @S", "a", "a = b @S @3 @S", ""},

		// Late binding.
		{"not p = p F T; T = K; F = K I", "not", "not p = p F T", ""},
		{"inc = succ; :use std", "inc", "inc = std@succ", ""},
		{"a = 0; 0 = K I", "a", "a = 0", ""},
		{"a = F; F = K I; :undef F", "a", "a = @F", ""},
		{"a = @F; F = K I", "a", "a = @F", ""},
		{`a = \x y. x; K = S`, "a", "a = @K", ""},
		{"R = K", "Tail", "@Tail f k c op = op c (@R f k)", ""},
		{":use std\ntrue = S", "fst", "std@fst p = p std@true", ""},
		{":use std\nmap f = map f", "map", "map f = map f", ""},

		// Restating.
		{"S a b c = a c (b c)", "S", "@S x y z = x z (y z)", ""},
		{"K = K", "K", "@K x y = x", ""},
		{`K = \a b. a`, "K", "@K x y = x", ""},
		{"X = X", "X", "@X", ""},
		{"3 = 3", "3", "@3", ""},
		{"Push a b k = k (Cell b a)", "Push", "@Push s c k = k (@Cell c s)", ""},
		{"Cell = K; Push a b k = k (Cell b a)", "Push", "Push a b k = k (Cell b a)", ""},
		{"K x y = y", "K", "K x y = y", ""},
		{"I x y = x y", "I", "I x y = x y", ""},
		{"x = x", "x", "x = x", ""},
		{"F = K I; F = F", "F", "F = @K @I", ""},
		{"F = K I; F f g x y = f x (g y)", "F", "@F f g x y = f x (g y)", "F is the built-in one again"},
		{":use birds\nR f g x = g (f x)", "R", "R f g x = g (f x)", ""},

		// Pinning.
		{"B = S (K S) K; S = B (B W) (B B C)", "B", "B = @S (@K @S) @K", "B keeps the built-in S, since the new S needs B"},
		{"a = S; b = S; c = a; S = c", "a", "a = @S", "a keeps the built-in S, since the new S needs a"},
		{"a = S; b = S; c = a; S = c", "b", "b = S", "a keeps the built-in S, since the new S needs a"},
		{"a = 2 2; 2 = a", "a", "a = @2 @2", "a keeps the numeral 2, since the new 2 needs a"},
		{":use std\na = add; add = a", "a", "a = std@add", "a keeps the add of std, since the new add needs a"},
		{"I = K; Begin k = k I; I = Begin", "Begin", "@Begin k = k @I", "Begin keeps the built-in I, since the new I needs Begin"},
		{"a = b; b = a", "a", "a = b", ""},

		// Libraries.
		{":use birds", "F", "birds@F x y z = z y x", ""},
		{":use birds", "S", "@S x y z = x z (y z)", ""},
		{"F = K; :use birds", "F", "F = @K", ""},
		{":use std\n:use birds", "Y", "birds@Y x = x (birds@Y x)", ""},
		{":use std\n:use birds\n:use std", "Y", "std@Y f = f (std@Y f)", ""},
		{":use std", "_map", "_map", ""},
		{"a = birds@F std@_map", "a", "a = birds@F std@_map", ""},
	} {
		d := newDesk(t, c.text)
		if got, notes := d.meaning(c.name), strings.Join(d.notes, "; "); got != c.want || notes != c.notes {
			t.Errorf("after %q: got %q with notes %q, want %q with %q", c.text, got, notes, c.want, c.notes)
		}
	}
}

func TestEnvLoadingTwiceMakesNoCycle(t *testing.T) {
	d := newDesk(t, strings.Repeat("B = S (K S) K\nS = B (B W) (B B C)\n", 2))
	if got, want := d.meaning("B"), "B = @S (@K @S) @K"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The model keeps bodies as lists of words, and pins by a plain search.
func TestEnvPinsAgreeWithTheModel(t *testing.T) {
	r, pins := rand.New(rand.NewPCG(4, 4)), 0
	for range 15 {
		d, bodies := newDesk(t, ""), map[string][]string{}
		word := func(combinators int) string {
			if r.IntN(100) < combinators {
				return []string{"F", "F", "F", "R"}[r.IntN(4)]
			}
			return fmt.Sprint("d", r.IntN(60))
		}
		for range 300 {
			name, body := word(40), []string{word(8), word(0)}[:1+r.IntN(2)]
			d.must(name + " x = " + strings.Join(body, " "))
			delete(bodies, name)
			seen := map[string]bool{}
			for todo := slices.Clone(body); len(todo) > 0 && name[0] != 'd'; todo = todo[1:] {
				if needed := bodies[todo[0]]; !seen[todo[0]] {
					seen[todo[0]], todo = true, append(todo, needed...)
					if i := slices.Index(needed, name); i >= 0 {
						needed[i] = "@" + name
						pins++
					}
				}
			}
			bodies[name] = body
		}
		for name, body := range bodies {
			if got, _ := d.Describe(name); got.Rule != name+" x = "+strings.Join(body, " ") {
				t.Fatalf("got %s, want the body %s", got.Rule, body)
			}
		}
	}
	if pins < 100 {
		t.Errorf("only %d pins", pins)
	}
}

func TestEnvRuleSymbolsAreDistinct(t *testing.T) {
	rule, _ := newDesk(t, "a x = S @S (x S)").Rule(term.Symbol{Name: "a"})
	if len(rule.Body.Symbols) != 2 {
		t.Errorf("the symbols are %v", rule.Body.Symbols)
	}
}

func TestEnvDefiningASplitWord(t *testing.T) {
	d := newDesk(t, "a = I\nb = f KI\nc = KI")
	_, err := d.run("\n\nlet KI = K I")
	var at *parser.Error
	if !errors.As(err, &at) || at.Line != 3 || at.Column != 5 || !strings.Contains(at.Message, "of b split that word at test.ski:2:7") {
		t.Fatalf("got %v", err)
	}
	if _, known := d.Resolve("KI"); known {
		t.Error("the failed definition took effect")
	}
	d.must("b = K I\n:undef c\nKI = K I")
}

func TestEnvErrors(t *testing.T) {
	for text, want := range map[string]string{
		":use bird":                     `no library "bird": there are std, birds, binary`,
		":use @":                        `no library "@"`,
		":undef a":                      "a is not defined",
		"twice = W B; :undef twise":     "did you mean twice?",
		":undef S":                      "S is the built-in S, and not one of your definitions",
		":use std\n:undef map":          "map is the map of std",
		"a = K\n:undef a\n:undef a":     "a is not defined",
		"a = std@nothing":               "nothing",
		"a = std@S":                     "no S in",
		"S x y z = x z (y z); :undef S": "built-in",
	} {
		if _, err := newDesk(t, "").run(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEnvVersion(t *testing.T) {
	d := newDesk(t, "")
	seen := []uint64{d.Version()}
	for _, text := range []string{"a = K", "a = S", ":use std", ":undef a", "K = S", "K x y = x"} {
		if d.must(text); slices.Contains(seen, d.Version()) {
			t.Errorf("%q reused version %d", text, d.Version())
		}
		seen = append(seen, d.Version())
	}
}

func TestEnvLists(t *testing.T) {
	d := newDesk(t, ":use birds\nb = K; a = K")
	d.must("T = K; b = S\n:use std")
	if got := fmt.Sprint(d.Defined(), d.Used()); got != "[a T b] [birds std]" {
		t.Errorf("got %s", got)
	}
	names := slices.Sorted(d.Names())
	if len(slices.Compact(slices.Clone(names))) != len(names) || !slices.Contains(names, "a") || !slices.Contains(names, "Push") {
		t.Errorf("Names is %v", names)
	}
}

func TestEnvDescribe(t *testing.T) {
	d := newDesk(t, ":use birds\nF = K I  # False.\nswap = \\x y. y x\nTxy = yx // -1 is no marker")
	for name, want := range map[string]string{
		"F":         "F: F = K I: False.",
		"T":         "T: Txy = yx: -1 is no marker",
		"swap":      `swap: swap = \x y. y x: `,
		"@K":        "@K: K x y = x: Constant: keeps its first argument and drops the second.",
		"birds@F":   "birds@F: F x y z = z y x: The finch: E T T E T",
		"std@fst":   "std@fst: fst p = p true: The first of a pair.",
		"X":         "@X: X: An inert symbol with no rule, for terms where only the shape matters.",
		"2":         "@2: 2 f x = f (f x): The Church numeral 2: it applies f to x that many times.",
		"@100":      "@100: 100 f x = f (99 f x): The Church numeral 100: it applies f to x that many times.",
		"fst":       "",
		"@T":        "",
		"std@K":     "",
		"nowhere@K": "",
	} {
		got := ""
		if entry, ok := d.Describe(name); ok {
			got = entry.Symbol.Qualified() + ": " + entry.Rule + ": " + entry.Doc
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func BenchmarkEnvNew(b *testing.B) {
	for b.Loop() {
		rewrite.NewEnv()
	}
}

func BenchmarkEnvResolve(b *testing.B) {
	d := newDesk(b, "")
	for b.Loop() {
		d.Resolve("S")
		d.Resolve("x")
	}
}

// Each definition uses the one before, and a term follows it.
func BenchmarkEnvDefinitions(b *testing.B) {
	for _, prefix := range []string{"d", ""} {
		for _, n := range []int{10_000, 100_000} {
			var text strings.Builder
			for i := 2; i < n+2; i++ {
				fmt.Fprintf(&text, "%s%d x = S %s%d x\nK %s%d\n", prefix, i, prefix, i-1, prefix, i)
			}
			b.Run(fmt.Sprintf("%s1..%d", prefix, n), func(b *testing.B) {
				for b.Loop() {
					newDesk(b, text.String())
				}
			})
		}
	}
}
