package parser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"strconv"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// A scope maps each known name to its home. Its one library is birds.
type scope map[string]term.Home

var builtIn = strings.Fields("S K I B C W R F X Push Begin")

// newScope knows the built-in names, and the user's definitions of names.
func newScope(names ...string) scope {
	sc := scope{}
	for _, name := range builtIn {
		sc[name] = term.Builtin
	}
	for _, name := range names {
		sc[name] = term.User
	}
	return sc
}

func isNumeral(name string) bool {
	n, err := strconv.ParseUint(name, 10, 64)
	return err == nil && n <= 1e18 && term.Numeral(n).Name == name
}

func (sc scope) Resolve(name string) (term.Symbol, bool) {
	home, ok := sc[name]
	if !ok && name < ":" && isNumeral(name) {
		home, ok = term.Builtin, true
	}
	return term.Symbol{Name: name, Home: home}, ok
}

func (sc scope) Has(sym term.Symbol) bool {
	if sym.Home == "birds" {
		return sym.Name == "F" || sym.Name == "Finch"
	}
	_, ok := newScope().Resolve(sym.Name)
	return ok && sym.Home == term.Builtin
}

func (sc scope) Names() iter.Seq[string] { return maps.Keys(sc) }
func (sc scope) Longest() int            { return 8 }

func cut(tb testing.TB, text string, from parser.Notation) (all []parser.Source) {
	tb.Helper()
	for sc := parser.NewScanner("f", strings.NewReader(text), from, 0); ; {
		src, err := sc.Next()
		if err == io.EOF {
			return all
		} else if err != nil {
			tb.Fatalf("%q: %v", text, err)
		}
		all = append(all, src)
	}
}

func newParser(names ...string) *parser.Parser {
	return &parser.Parser{Store: term.NewStore(), Scope: newScope(names...)}
}

// parse returns the last statement of text, with the definitions before it in scope.
func parse(tb testing.TB, p *parser.Parser, text string, from parser.Notation) (st parser.Statement, err error) {
	tb.Helper()
	for _, src := range cut(tb, text, from) {
		if src.Kind == parser.Blank {
			continue
		}
		if st.Name != "" {
			p.Scope.(scope)[st.Name] = term.User
		}
		st, err = p.Parse(context.Background(), src)
	}
	return st, err
}

func write(tb testing.TB, p *parser.Parser, st parser.Statement, to parser.Notation) string {
	tb.Helper()
	var text strings.Builder
	w := parser.Writer{Store: p.Store, Scope: p.Scope, Names: p.Names}
	if st.Name != "" {
		st.Kind = parser.Definition
	} else if st.Links == nil {
		st.Kind = parser.Term
	}
	if err := w.Statement(&text, st, to); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// show returns how p reads the last statement of text, or its error.
func show(tb testing.TB, p *parser.Parser, text string, from parser.Notation) string {
	tb.Helper()
	st, err := parse(tb, p, text, from)
	if err != nil {
		return err.Error()
	}
	return write(tb, p, st, parser.Lambda)
}

func TestCases(t *testing.T) {
	// The table gives lambdas as they are compiled.
	lambdas := map[string]string{
		`\acc. acc`: `λacc. acc`, `λx.x`: `λx. x`, `λab.K`: `λa b. K`, `λxy.yx`: `λx y. y x`, `\x y -> y x`: `λx y. y x`,
	}
	for _, row := range termtest.Cases(t, "read") {
		got, want := show(t, newParser(), row[0], parser.Plain), row[1]
		if strings.HasPrefix(got, "f:") {
			got = "error"
		}
		if lambda, ok := lambdas[row[0]]; ok {
			want = lambda
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", row[0], got, want)
		}
	}
}

func TestReadings(t *testing.T) {
	for _, c := range [][2]string{
		{"SKK == I", "S K K == I"},
		{"x(yz) == foo bar", "x (y z) == foo bar"},
		{"Foo", "F o o"},
		{"( foo )", "foo"},
		{"Id x", "Id x"},
		{"Ix y", "I x y"},
		{"Kc12 y", "K c12 y"},
		{"(x)abc", "x a b c"},
		{"succ(Kx)", "succ (K x)"},
		{"f Ksucc", "f Ksucc"},
		{"KIx", "K I x"},
		{"KI x", "KI x"},
		{"x’ y′ C* z₀", "x' y' C* z0"},
		{"e\u0301 é", "é é"},
		{"x(yz)(Ke\u0301)abc", "x (y z) (K é) a b c"},
		{"x(yz)(Kx) abc", "x yz (K x) abc"},
		{"Kαβ", "K α β"},
		{"日本 語", "日本 語"},
		{"2f x", "2f x"},
		{"(100)", "(100)"},
		{"1 0 1", "1 0 1"},
		{"1000000000000000000 f", "1000000000000000000 f"},
		{`"007"`, `"007"`},
		{"f F^2 x", "f F F x"},
		{"SR^2x", "S R R x"},
		{"R = K; @R^2 R^2", "@R @R R R"},
		{`@F birds@F @3 @"Push"`, "F birds@F 3 Push"},
		{"F = K I\n@F F", "@F F"},
		{"a = @S S 3 @3", "a = @S S 3 @3"},
		{"let = K", `"let" = K`},
		{`"let" x = x`, `"let" x = x`},
		{"Yf = f(Yf)", "Y f = f (Y f)"},
		{"loop = K(loop)", "loop = K loop"},
		{"Sxyz = xz(yz)", "S x y z = x z (y z)"},
		{`Pair = \a b f. f a b`, `Pair = λa b f. f a b`},
		{"Not = not", "Not = not"},
		{`"Txy" = y x`, `"Txy" = y x`},
		{`f "K" = K @K`, `f "K" = K @K`},
		{"T x y = y[x]", "T x y = y x"},
		{"p s = s[k]", "p s = s @K"},
		{"two = ``skk", "two = @S @K @K"},
		{"CombinatorS[CombinatorK][Kx] == `ki", `S K "Kx" == K I`},
		{`s [ "k" ]`, "S k"},
		{"λnfx.f(nfx)", "λn f x. f (n f x)"},
		{"λx.xy", "λx. x y"},
		{`\f. foo`, "λf. foo"},
		{`\x.foo`, "λx. foo"},
		{`\x → x`, "λx. x"},
		{`f \x. x y`, "f (λx. x y)"},
		{`(\x. x) x`, "(λx. x) x"},
		{`\K. K @K S`, "λK. K @K S"},
		{`\x x. x`, "λx x. x"},
		{`\xy. xy (yx)`, "λx y. x y (y x)"},
		{`\xy.xy`, "λx y. x y"},
		{`(λxy.xy(xy) )`, `λx y. x y (x y)`},
		{`\acc. cons acc nil`, `λacc. cons acc nil`},
		{`\x. \xs. cons x xs`, "λx xs. cons x xs"},
		{`\xs. \x. cons x xs`, "λxs x. cons x xs"},
		{`\acc. f (\ab.a) acc`, `λacc. f (λa b. a) acc`},
		{`(\ab. K) ab`, `(λa b. K) "ab"`},
		{`(\ab. K) (\cd. cd)`, `(λa b. K) (λc d. c d)`},
	} {
		if got := show(t, newParser("succ", "KI"), c[0], parser.Plain); got != c[1] {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestNamesModes(t *testing.T) {
	for text, wants := range map[string][3]string{
		"SKK(foo)":     {"SKK foo", "S K K (f o o)", "S K K (f o o)"},
		`sk "k" succ`:  {"sk k succ", "s k k succ", `S K "k" succ`},
		`\ks. ks i`:    {"λks. ks i", "λk s. k s i", "λk s. k s I"},
		"Txy = y x":    {"Txy = y x", "T x y = y x", "T x y = y x"},
		"foo ab = Kab": {"foo ab = Kab", "foo ab = K a b", "foo ab = K a b"},
	} {
		for i, names := range []parser.Names{parser.Words, parser.Letters, parser.Lower} {
			p := newParser("succ")
			p.Names = names
			st, err := parse(t, p, text, parser.Plain)
			if err != nil {
				t.Fatal(err)
			}
			if got := write(t, p, st, parser.Lambda); got != wants[i] || len(st.Notes) > 0 {
				t.Errorf("%q under %s: got %s with %d notes, want %s", text, names, got, len(st.Notes), wants[i])
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"S(K(SS)K", `1:2: this "(" is never closed`},
		{"x\n(a\n  b (c d", `3:5: this "(" is never closed`},
		{"S (K == x", `1:3: this "(" is never closed`},
		{"λx.x)", `1:5: this ")" closes nothing`},
		{"a ( )", "1:3: these parentheses hold no term"},
		{"a; b + c", `1:6: unexpected "+"`},
		{strings.Repeat("é; ", 50) + "+", `1:151: unexpected "+"`},
		{"a =", "1:4: a term is missing here"},
		{"== a", "1:1: a term is missing before this"},
		{"= a", "1:1: a term is missing before this"},
		{"f (x) = x", `1:3: unexpected "(": a definition starts with a name`},
		{"a = b == c", "1:7: a definition has only one ="},
		{"SKKx = x", "1:1: K is a combinator, so it cannot be a parameter; to compare two terms, write =="},
		{"fact 0 = 1", "1:6: 0 is a numeral"},
		{"f f = f", "1:3: f is the name being defined"},
		{"dup x x = x", "1:7: the parameter x comes twice"},
		{"Expr = S K K x", `1:1: this may define "Expr", or be a rule for E x p r`},
		{"sucx(n)", `1:1: this may be the name "sucx" or the term s u c x: write one of those; did you mean succ?`},
		{"Ksucc", "1:1: splitting Ksucc would cut through the name succ"},
		{`\acc x.Kacc`, "1:8: splitting Kacc would cut through the name acc"},
		{"@Pusj", "1:1: Pusj is not built in; did you mean Push?"},
		{"a std@F", "1:3: there is no F in a library called std"},
		{"a @", `1:3: unexpected "@"`},
		{"1000000000000000001 f", "1:1: this numeral is too big"},
		{"K 07", "1:3: a numeral does not start with 0"},
		{"11100", "1:1: this looks like bits: read it with --from jot, --from bcl or --from blc"},
		{"*i*i*ii", "1:1: this looks like Iota"},
		{"(a R)^2", `1:6: "^" follows only R or F`},
		{"f aR^2", `1:5: "^" follows only R or F`},
		{"R^0", `1:3: "^" needs a count`},
		{`\x y`, "1:5: a lambda is its variables, a dot and its body"},
		{`\. x`, "1:2: a lambda is"},
		{`(\x.) y`, "1:5: the lambda's body is missing here"},
		{`\1. x`, "1:2: 1 is a numeral"},
		{`\xyx. y`, `1:2: this binds x y x, with x twice; for one variable, write "xyx"`},
		{`"a b"`, "1:1: quotes hold one word"},
		{"“Kx” y", "1:1: unexpected curly quote “"},
		{"S\u200bK", "1:2: unexpected invisible character U+200B"},
		{"S\ufe0f K", "1:2: unexpected invisible character U+FE0F"},
		{"caf\xe9 x", "1:4: the byte 0xE9 is not UTF-8"},
		{"a \x1b[2J", "1:3: unexpected control character U+001B"},
		{"s[k", `1:2: this "[" is never closed`},
		{"s[k]]", `1:5: this "]" closes nothing`},
		{"f[x, y]", "1:4: a term in Wolfram notation holds only"},
		{"CombinatorY[f]", "1:1: CombinatorY is not built in"},
		{"f x[y]", "1:3: a term in Wolfram notation holds only"},
		{"``sk", "1:5: an argument is missing here; read a term of several lines with --from unlambda"},
		{"`skk", "1:4: the term is complete before this"},
		{"`.ai", `1:2: unexpected "."; skiff reads the pure part of Unlambda`},
		{"S K\n  K x", "2:3: this line is indented, but the statement above it is complete"},
		{"a\n# error: g:7:1: too bad", "2:1: g:7:1: too bad"},
	} {
		_, err := parse(t, newParser("succ"), c[0], parser.Plain)
		if _, ok := errors.AsType[*parser.Error](err); !ok || !strings.HasPrefix(err.Error(), "f:"+c[1]) {
			t.Errorf("%q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("a ", 100)
	for _, c := range [][2]string{
		{"S(K(SS)K", "    S(K(SS)K\n     ^"},
		{"x;\t日本 + y", "    x; 日本 + y\n            ^"},
		{"(a\n  b +\n  c)", "      b +\n        ^"},
		{"a \x1b\u202e\xff", "    a ���\n      ^"},
		{long + "+ " + long, "    …" + long[:36] + "+ " + long[:34] + "…\n" + strings.Repeat(" ", 41) + "^"},
	} {
		_, err := parse(t, newParser(), c[0], parser.Plain)
		if got := err.(*parser.Error).Excerpt(); got != c[1] {
			t.Errorf("%q: got\n%s\nwant\n%s", c[0], got, c[1])
		}
	}
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"Sxyz":                 "Sxyz ",
		"Sxy":                  "",
		"foo":                  "foo ",
		"foo bar":              "",
		"Cons ab ab rest":      "Cons ab ",
		`"Cons" "ab"`:          "",
		"ab ac ad ae af ag ah": "ab ac ad ae af ag ", // the last says that they stop
		"Vabf = fab":           "",
		"Kx == succ x":         "",
	} {
		st, err := parse(t, newParser("succ"), text, parser.Plain)
		got := ""
		for _, note := range st.Notes {
			got += note.Word + " "
		}
		if err != nil || got != want {
			t.Errorf("%q: notes on %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestSplits(t *testing.T) {
	st, err := parse(t, newParser(), "  f x = (Kx é SK\n    Kx KS)", parser.Plain)
	if got, want := fmt.Sprint(st.Splits), "[{Kx 1 10} {SK 1 15} {KS 2 8}]"; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestLast(t *testing.T) {
	p := newParser()
	p.Last = func() (term.Term, error) { return p.Store.Apply(term.S, term.K), nil }
	for text, want := range map[string]string{"_ _": "S K (S K)", `\_. _`: "λ_. _", `"_"`: `"_"`, "a = _": "a = @S @K"} {
		if got := show(t, p, text, parser.Plain); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	p.Last = func() (term.Term, error) { return term.None, errors.New("no result yet") }
	if got := show(t, p, "K _", parser.Plain); got != "f:1:3: no result yet" {
		t.Error(got)
	}
}

func TestInputLimit(t *testing.T) {
	for text, fits := range map[string]bool{
		"a b c d e": true, "a b c d e f": false, "SKKSK": true, "SKKSKK": false, "a b c == d e f": false,
		"R^4 x": true, "x R^4": true, "x R^5": false, "R^99999999999999999999999 x": false,
		"R^(2^a - 1 where a = 7) x": false, "````sssss": true, "`````ssssss": false, "s[s][s][s][s][s]": false,
		`\a b c d e f. a`: true, "Tabc = cbaab": true,
	} {
		p := newParser()
		p.Limits.Input = 5
		_, err := parse(t, p, text, parser.Plain)
		over, ok := errors.AsType[*limit.Error](err)
		if fits && err != nil || !fits && !(ok && *over == limit.Error{Kind: limit.Input, Max: 5}) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestLongWorkStops(t *testing.T) {
	cancelled, cancel := context.WithCancel(context.Background())
	cancel()
	const n = 200_000
	for _, text := range []string{
		"R^100000000 x", strings.Repeat("S", n), strings.Repeat("(", n), strings.Repeat(`\x.`, n) + "x",
		strings.Repeat("`s", n) + "k", "s" + strings.Repeat("[k]", n), "Ta = a" + strings.Repeat("S", n),
	} {
		src, p := cut(t, text, parser.Plain)[0], newParser()
		if _, err := p.Parse(cancelled, src); err != context.Canceled {
			t.Errorf("%.20s, cancelled: %v", text, err)
		}
		p.Limits.Memory = 1 << 20
		_, err := p.Parse(context.Background(), src)
		if over, ok := errors.AsType[*limit.Error](err); !ok || over.Kind != limit.Memory {
			t.Errorf("%.20s, in 1 MiB: %v", text, err)
		}
	}
}

func TestManyParametersMeetTheMemoryLimit(t *testing.T) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "x%d ", i)
	}
	for _, text := range []string{"f " + text.String() + "= x1", `\` + text.String() + ". x1"} {
		p := newParser()
		p.Limits.Memory = 4 << 20
		_, err := parse(t, p, text, parser.Plain)
		if over, ok := errors.AsType[*limit.Error](err); !ok || over.Kind != limit.Memory {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

// A countingScope counts the bytes of the names that it is asked about.
type countingScope struct {
	scope
	longest int
	bytes   *int
}

func (sc countingScope) Longest() int { return sc.longest }

func (sc countingScope) Resolve(name string) (term.Symbol, bool) {
	*sc.bytes += len(name)
	return sc.scope.Resolve(name)
}

func TestLongNameBesideLongWord(t *testing.T) {
	const n = 5000
	long := strings.Repeat("ab", n/2)
	sc := countingScope{newScope(long), n, new(int)}
	p := parser.Parser{Scope: sc}
	if _, err := p.ParseText(context.Background(), "K"+strings.Repeat("ac", n)); err != nil || *sc.bytes > 1000*n {
		t.Errorf("looked up %d bytes, %v", *sc.bytes, err)
	}
	if _, err := p.ParseText(context.Background(), "K"+long); err == nil || !strings.Contains(err.Error(), "cut through") {
		t.Errorf("got %v", err)
	}
}

func TestFlagValues(t *testing.T) {
	for n := parser.Plain; n <= parser.LaTeX; n++ {
		var got parser.Notation
		if err := got.Set(n.String()); err != nil || got != n {
			t.Errorf("%s: got %s, %v", n, got, err)
		}
	}
	if err := new(parser.Names).Set("leters"); err == nil || !strings.HasSuffix(err.Error(), "did you mean letters?") {
		t.Error(err)
	}
}
