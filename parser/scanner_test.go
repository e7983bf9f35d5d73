package parser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"skiff/parser"
	"skiff/term/limit"
)

// outline gives each statement as its line, its kind's initial, its text and its comment.
func outline(tb testing.TB, r io.Reader, from parser.Notation, maxBytes int) string {
	tb.Helper()
	var all []string
	for sc := parser.NewScanner("f", r, from, maxBytes); ; {
		src, err := sc.Next()
		if err == io.EOF {
			return strings.Join(all, " | ")
		} else if err != nil {
			return err.Error()
		}
		all = append(all, strings.TrimSpace(fmt.Sprintf("%d%c %s%s", src.Line, "BTCD:F"[src.Kind], src.Text, src.Comment)))
	}
}

func TestCutting(t *testing.T) {
	for _, c := range [][2]string{
		{"", ""},
		{"a\n\nb = c\nd == e\n:use x", "1T a | 2B | 3D b = c | 4C d == e | 5: :use x"},
		{"a := b; c ≡ d;; e; # f", "1D a := b | 1D c ≡ d | 1T e# f"},
		{";\n; a", "1B | 2B | 2T a"},
		{"a # (b; =\nc // d\ne -- f\ng --h\n--", "1T a# (b; = | 2T c// d | 3T e-- f | 4T g --h | 5B --"},
		{"(a # one\n\n  # two\n  b\n) c # three\nd", "1T (a\n\n\n  b\n) c# one # two # three | 6T d"},
		{"f =\n  \\x.\n  \\y ->\n  x\ng", "1D f =\n  \\x.\n  \\y ->\n  x | 5T g"},
		{"(a\n\n# b\nc", "1T (a | 2B | 3B # b | 4T c"},
		{"(a\n  b); c", "1T (a\n  b) | 2T c"},
		{"(a; b", "1T (a | 1T b"},
		{"(a\n# error: x\n  b)", "1T (a | 2F # error: x | 3T b)"},
		{"a # error: x", "1T a# error: x"},
		{"  a\n  b\nc", "1T a | 2T b | 3T c"},
		{"a\n  b\n  (c\n    d)\ne", "1T a | 2F b | 3F (c\n    d) | 5T e"},
		{"a\n\n  b", "1T a | 2B | 3F b"},
		{"a\n  # b\n  c\nd", "1T a | 2B # b | 3F c | 4T d"},
		{"a;\n  b", "1T a | 2T b"},
		{"let a = K; b = S; a b", "1D let a = K | 1D b = S | 1T a b"},
		{"let a = K; b = S\na b", "1D let a = K | 1D b = S | 2T a b"},
		{"let a = K;\nlet b = S;", "1D let a = K | 2D let b = S"},
		{"let a = K; b = S in a b; c", "1T let a = K; b = S in a b | 1T c"},
		{"let a = K;\n  b = S\n\nin a\nc", "1T let a = K;\n  b = S\n\nin a | 5T c"},
		{"let a = K in\nlet b = S in\na\nc", "1T let a = K in\nlet b = S in\na | 4T c"},
		{"let f x =\n  x\nf", "1D let f x =\n  x | 3T f"},
		{"let f x = K x\n  b\nf", "1F let f x = K x\n  b | 3T f"},
		{"let f = let g = K in g\nf", "1D let f = let g = K in g | 2T f"},
		{":eval let a = K; b = S in a; c", "1: :eval let a = K; b = S in a | 1T c"},
		{"x\n  a\n= b # why\n\n→ c\nd", "1T x | 2C a\n= b\n\n→ c# why | 6T d"},
		{"a\n-> b\n-- c\n:= d", "1C a\n-> b | 3B -- c | 4: := d"},
		{"(* a *)\n(* b\n\n(* c *) *) d (*e*)\n(* f)", "1B # a | 4T d# b # (* c *) e | 5T (* f)"},
		{"a (* b\nc", "1F a# b # c"},
		{"k[a] // f\n[x] x // g\na //... h", "1T k[a] // f | 2T [x] x// g | 3T a//... h"},
		{`\lambda x.\; x; y`, `1T \lambda x.\; x | 1T y`},
		{"    (a\n\tb)", "1T (a\n\tb)"},
		{"R^(a where a = 2)", "1T R^(a where a = 2)"},
		{`:load a#b//c-- "d ;# (" --e=3 # f`, `1: :load a#b//c-- "d ;# (" --e=3# f`},
		{":eval (a\n  b); :quit", "1: :eval (a\n  b) | 2: :quit"},
		{":eval \\x.\n  x\n:load ..\n  a", "1: :eval \\x.\n  x | 3: :load .. | 4F a"},
	} {
		if got := outline(t, strings.NewReader(c[0]), parser.Plain, 0); got != c[1] {
			t.Errorf("%q:\ngot  %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "λx. (x\n  K) # é\n\nb\n"
	want := outline(t, strings.NewReader(text), parser.Plain, 0)
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
		return encoded
	}
	for name, variant := range map[string]string{
		"mark": "\uFEFF" + text, "joined": strings.Replace(text, "b", "\uFEFFb", 1),
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"no last newline": strings.TrimSpace(text), "trailing space": strings.ReplaceAll(text, "\n", "\u00a0\t\n"),
		"UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, r := range []io.Reader{strings.NewReader(variant), iotest.OneByteReader(strings.NewReader(variant))} {
			if got := outline(t, r, parser.Plain, 0); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	for _, binary := range []string{utf16(unicode.LittleEndian, unicode.IgnoreBOM), "\x7fELF\x02\x01\x01\n\x03"} {
		if _, err := parser.NewScanner("f", strings.NewReader(binary), parser.Plain, 0).Next(); !errors.Is(err, parser.ErrBinary) {
			t.Errorf("%q: %v", binary, err)
		}
	}
}

// A dialogue is an input whose other end waits for an answer.
type dialogue struct {
	t    *testing.T
	said string
}

func (d *dialogue) Read(p []byte) (int, error) {
	if d.said == "" {
		d.t.Fatal("the scanner read past a complete statement")
	}
	n := copy(p, d.said)
	d.said = d.said[n:]
	return n, nil
}

func TestNoReadingAhead(t *testing.T) {
	for from, turns := range map[parser.Notation][]string{
		parser.Plain: {"S\n", "a =\n b\n", "(a\n)\r", "\n\n", ":load .\n", "let a = b\n", "let a = b;\n", "a == b\n"},
		parser.BCL:   {"00\n", "10\n100\n"},
		parser.Jot:   {"1\n", "11100\n"},
	} {
		d := &dialogue{t: t}
		sc := parser.NewScanner("f", d, from, 0)
		for _, d.said = range turns {
			if _, err := sc.Next(); err != nil || d.said != "" || sc.Buffered() {
				t.Errorf("%s: %v, with %q unread", from, err, d.said)
			}
		}
	}
}

func TestReadErrorEndsScan(t *testing.T) {
	r := io.MultiReader(strings.NewReader("a\nb c"), iotest.ErrReader(io.ErrClosedPipe))
	sc := parser.NewScanner("f", r, parser.Plain, 0)
	first, _ := sc.Next()
	if _, err := sc.Next(); first.Text != "a" || err != io.ErrClosedPipe {
		t.Errorf("got %q, then %v", first.Text, err)
	}
}

func TestLongStatementIsSkipped(t *testing.T) {
	for _, long := range []string{strings.Repeat("x ", 5000), "(" + strings.Repeat("\n x", 5000) + ")", "(\n " + strings.Repeat("x", 5000)} {
		sc := parser.NewScanner("f", strings.NewReader(long+"\nb"), parser.Plain, 100)
		src, _ := sc.Next()
		_, err := newParser().Parse(context.Background(), src)
		if over, ok := errors.AsType[*limit.Error](err); !ok || over.Kind != limit.Memory {
			t.Errorf("%.9q: %v", long, err)
		}
		if next, _ := sc.Next(); next.Text != "b" || next.Line != strings.Count(long, "\n")+2 {
			t.Errorf("%.9q is followed by %+v", long, next)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "a": false, "(a": true, "a =": true, `\x.`: true, "(a\n  b": true, "(a\n  b)": false, "(a # )": true,
		"(a;": false, "(a\nb": false, "a\n(b\n": true, ":eval s[k": true, `:load "("`: false, ":load .": false, "a)": false,
		"let": true, "let a = b": false, "let a = b in": true, "f (let a = b": true, "let\n  a = b": true, "(* a": true, "a →": true,
	} {
		if parser.Incomplete(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestSkipKeepsPositions(t *testing.T) {
	src := cut(t, "x; :eval --steps=3 (a\n  b +) == c", parser.Plain)[1]
	check := src.Skip(len(":eval --steps=3"))
	_, err := newParser().Parse(context.Background(), check)
	if e := src.Errorf(6, "no"); check.Kind != parser.Check || e.Column != 10 || err.Error() != `f:2:5: unexpected "+"` {
		t.Errorf("kind %d, %v, %v", check.Kind, e, err)
	}
	p := newParser()
	st, err := p.Parse(context.Background(), cut(t, ":eval 11100", parser.Plain)[0].Skip(5).In(parser.Jot))
	if err != nil || p.Store.String(st.Term) != "K" {
		t.Errorf("in Jot: %v", err)
	}
}

// A line that arrives after its statement was answered is read with as much of that as it needs.
func TestLateLinesResume(t *testing.T) {
	d := &dialogue{t: t}
	sc, p := parser.NewScanner("f", d, parser.Plain, 0), newParser()
	for _, turn := range [][2]string{
		{"S K K x\n", "S K K x"},
		{"  = K x (K x)\n", "S K K x == K x (K x)"},
		{"→ x\n", "K x (K x) → x"},
		{"= y\n", "x == y"},
		{"let a = K\n", "a = K"},
		{"in a a\n", "(λa. a a) K"},
	} {
		d.said = turn[0]
		src, _ := sc.Next()
		st, err := p.Parse(context.Background(), src)
		if err != nil || st.String() != turn[1] {
			t.Errorf("%q: got %s (%v), want %s", turn[0], st, err, turn[1])
		}
	}
}

func TestLateJotIsRefused(t *testing.T) {
	d := &dialogue{t: t}
	sc, got := parser.NewScanner("f", d, parser.Plain, 0), ""
	sc.Terms = parser.Jot
	bits := strings.Repeat("10", 15) + "\n"
	for _, d.said = range []string{"a = K\n", bits, bits, "10\n", "\n", "11100\n"} {
		src, _ := sc.Next()
		got += string("BTCD:F"[src.Kind])
	}
	if got != "DTFFBT" {
		t.Errorf("got %s", got)
	}
}

// The blocks in which a file is read must not show.
func TestLookingAheadAcrossBlocks(t *testing.T) {
	text := strings.Repeat("a b\n\n# c\n= d\n= e\nlet f = g\nin f\n", 300)
	sc := parser.NewScanner("f", iotest.OneByteReader(strings.NewReader(text)), parser.Plain, 0)
	sc.AtHand = true
	for _, want := range cut(t, text, parser.Plain) {
		got, err := sc.Next()
		if err != nil || got != want || !strings.Contains(got.Text, "\n") {
			t.Fatalf("got %+v (%v), want %+v", got, err, want)
		}
	}
}

// Read a byte at a time, no line is at hand for the short way.
func TestShortWayAgrees(t *testing.T) {
	parts := strings.Split("a|b|(|)|)| |\n|\n|\n|\n|let|in|=|;|#|:|→|\\|.|[|]|`", "|")
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range 20 {
			text += parts[r.IntN(len(parts))]
		}
		slow := parser.NewScanner("f", iotest.OneByteReader(strings.NewReader(text)), parser.Plain, 0)
		slow.AtHand = true
		for _, got := range cut(t, text, parser.Plain) {
			want, _ := slow.Next()
			if got.Text != want.Text || got.Kind != want.Kind || got.Line != want.Line {
				t.Fatalf("%q: got %+v, want %+v", text, got, want)
			}
		}
	}
}

func TestBlankLinesTakeLittleMemory(t *testing.T) {
	const lines = 1 << 20
	text := "(a" + strings.Repeat("\n", lines) + " b)"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	src := cut(t, text, parser.Plain)[0]
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / lines; src.Text != text || each > 16 {
		t.Errorf("%d bytes for each blank line", each)
	}
}
