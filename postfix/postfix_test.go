package postfix_test

import (
	"io"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/postfix"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/termtest"
)

var encodings = []struct {
	name   string
	encode func(*term.Store, term.Term) term.Flat
	length func(*term.Store, term.Term) uint64
}{
	{"Encode", postfix.Encode, postfix.Length},
	{"Compact", postfix.Compact, postfix.CompactLength},
}

func read(t *testing.T, s *term.Store, text string) term.Term {
	t.Helper()
	src, err := parser.NewScanner("test", strings.NewReader(text), parser.Plain, 0).Next()
	if err != nil {
		t.Fatal(err)
	}
	st, err := (&parser.Parser{Store: s, Scope: rewrite.NewEnv()}).Parse(t.Context(), src)
	if err != nil {
		t.Fatal(err)
	}
	return st.Term
}

func TestCases(t *testing.T) {
	s := term.NewStore()
	for _, row := range termtest.Cases(t, "flatten") {
		for i, e := range encodings {
			if got := s.String(s.Collect(e.encode(s, read(t, s, row[0])))); got != row[3+i] {
				t.Errorf("%s(%s) = %s, want %s", e.name, row[0], got, row[3+i])
			}
		}
	}
}

func roundTrip(t *testing.T, s *term.Store, in term.Term) {
	t.Helper()
	for _, e := range encodings {
		code := s.Collect(e.encode(s, in))
		if got := e.length(s, in); got != s.Size(code) {
			t.Fatalf("%s(%s) has %d symbols, measured as %d", e.name, s.Brief(in), s.Size(code), got)
		}
		if out, err := postfix.Decode(s, code); out != in {
			t.Fatalf("%s(%s) = %s, which does not decode to it: %v", e.name, s.Brief(in), s.Brief(code), err)
		}
	}
	if n := s.Size(in); postfix.Length(s, in) != 3*n+1 || postfix.CompactLength(s, in) > 2*n || must(postfix.ExactCompactLength(nil, s, in)).Uint64() != postfix.CompactLength(s, in) {
		t.Fatalf("the code for %s has the wrong length", s.Brief(in))
	}
}

func TestDecodeInvertsBoth(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 2))
	head, operators := s.Spine(read(t, s, "Begin Push Apply End Start Next Open Tail R"), nil)
	basis := append(append(operators, head), termtest.Free(s, "x Begin Push")...)
	for n := 1; n <= 3; n++ {
		for _, in := range termtest.All(s, n, basis...) {
			roundTrip(t, s, in)
		}
	}
	for range 3000 {
		roundTrip(t, s, termtest.Random(s, r, 4+r.IntN(30), basis...))
	}
}

func TestMillionDeep(t *testing.T) {
	for _, shape := range []string{"left", "right"} {
		s := term.NewStore()
		roundTrip(t, s, termtest.Shape(s, shape, 1_000_000))
	}
}

func TestCompactEncodesAFlatTermThatLooksLikeCode(t *testing.T) {
	s := term.NewStore()
	for in, want := range map[string]string{
		"Begin":            "Begin",
		"Begin Push a End": "Start Begin R Push a End",
		"Start a R b":      "Start Start R a R b",
		"a Start b":        "a Start b",
	} {
		if got := s.String(s.Collect(postfix.Compact(s, read(t, s, in)))); got != want {
			t.Errorf("Compact(%s) = %s, want %s", in, got, want)
		}
	}
}

func TestLengthsOfHugeTrees(t *testing.T) {
	s, in := term.NewStore(), term.X
	for depth := 1; depth <= 100; depth++ {
		in = s.Apply(in, in)
		want := new(big.Int).Lsh(big.NewInt(2), uint(depth))
		if got := must(postfix.ExactCompactLength(nil, s, in)); depth > 1 && got.Cmp(want) != 0 {
			t.Errorf("depth %d: exactly %v, want %v", depth, got, want)
		}
		long, short := uint64(term.Huge), uint64(term.Huge)
		if depth <= 62 {
			long, short = 3*(1<<depth+1)+1, 2<<depth+1
		}
		if applied := s.Apply(in, term.X); depth > 1 && (postfix.Length(s, applied) != long || postfix.CompactLength(s, applied) != short) {
			t.Errorf("depth %d: got %d and %d", depth, postfix.Length(s, applied), postfix.CompactLength(s, applied))
		}
	}
}

func TestDecode(t *testing.T) {
	s := term.NewStore()
	for code, want := range map[string]string{
		"Begin Push f End x (y z)": "f x (y z)",
		"Begin Push (a b) End":     "a b",
		"Start (a b) R (c d)":      "a b (c d)",
		"x (Begin Push f End)":     "x (Begin Push f End)",
		"Begin Push":               "malformed Begin code at symbol 3: it ends before the operand of Push",
		"Begin Push a":             "malformed Begin code at symbol 4: it ends before Push, Apply or End",
		"Begin Push a Apply End":   "malformed Begin code at symbol 4: the stack holds 1, and Apply needs 2 terms",
		"Begin End":                "malformed Begin code at symbol 2: the stack holds 0, and End needs 1 term",
		"Begin Push a Push b End":  "malformed Begin code at symbol 6: the stack holds 2, and End needs 1 term",
		"Begin Next a":             "malformed Begin code at symbol 2: expected Push, Apply or End, found Next",
		"Start a":                  "malformed Start code at symbol 3: it ends before Next, Open, Tail or R",
		"Start a Open b R c":       "malformed Start code at symbol 7: it ends before Next, Open, Tail or R",
		"Start a Tail":             "malformed Start code at symbol 4: it ends before the operand of Tail",
		"Start a b c":              "malformed Start code at symbol 3: expected Next, Open, Tail or R, found b, which is not built in",
	} {
		out, err := postfix.Decode(s, read(t, s, code))
		if err != nil && err.Error() != want || err == nil && s.String(out) != want {
			t.Errorf("Decode(%s) gives %v, %v; want %s", code, out, err, want)
		}
	}
}

// A yield after the loop has ended would panic.
func TestStopsAnywhere(t *testing.T) {
	s := term.NewStore()
	in := read(t, s, "a (b c (d e)) (f g) h")
	for _, e := range encodings {
		for stop := range e.length(s, in) {
			seen := uint64(0)
			for range e.encode(s, in) {
				if seen++; seen > stop {
					break
				}
			}
			if seen != stop+1 {
				t.Errorf("%s: saw %d symbols, want %d", e.name, seen, stop+1)
			}
		}
	}
}

func eachEncodingAndShape(b *testing.B, run func(b *testing.B, s *term.Store, code term.Flat)) {
	const n = 1_000_000
	for _, e := range encodings {
		for _, shape := range termtest.Shapes() {
			b.Run(strings.ToLower(e.name)+"/"+shape, func(b *testing.B) {
				s := term.NewStore()
				run(b, s, e.encode(s, termtest.Shape(s, shape, n)))
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/symbol")
			})
		}
	}
}

func BenchmarkPrint(b *testing.B) {
	eachEncodingAndShape(b, func(b *testing.B, s *term.Store, code term.Flat) {
		for printer := (term.Printer{Store: s}); b.Loop(); {
			if err := printer.PrintFlat(io.Discard, code); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	eachEncodingAndShape(b, func(b *testing.B, s *term.Store, code term.Flat) {
		t := s.Collect(code)
		for b.Loop() {
			if _, err := postfix.Decode(s, t); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
