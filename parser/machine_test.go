package parser_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
	"skiff/term/termtest"
)

var machineNotations = []parser.Notation{parser.Unlambda, parser.Iota, parser.Jot, parser.BCL, parser.LazyK}

func TestSpellings(t *testing.T) {
	p := newParser()
	st, _ := parse(t, p, "S (K I) K", parser.Plain)
	for to, want := range map[parser.Notation]string{
		parser.Tight:    "S(KI)K",
		parser.Wolfram:  "s[k[i]][k]",
		parser.Unlambda: "``s`kik",
		parser.LazyK:    "S(KI)K",
		parser.Iota:     "** *i*i*i*ii * *i*i*ii *ii *i*i*ii",
		parser.BCL:      "11 01 1 00 11010000 00",
		parser.Jot:      "11 11111000 1 11100 11111110001110011100 11100",
	} {
		if got := write(t, p, st, to); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%s: got %s, want %s", to, got, want)
		}
	}
}

func TestMachineReadings(t *testing.T) {
	const iota = "S (S I (K S)) (K K)"
	for _, c := range []struct {
		from       parser.Notation
		text, want string
	}{
		{parser.Unlambda, "``s # one\n\nK\n   i", "S K I"},
		{parser.Unlambda, "`s\n:quit", ""},
		{parser.Unlambda, "`sv", `f:1:3: unexpected "v"; skiff reads the pure part of Unlambda: ` + "`, s, k and i"},
		{parser.Iota, "i", iota},
		{parser.Iota, "*ι\n*ιι", "S K"},
		{parser.Iota, "0101011", "K"},
		{parser.Iota, "**iii", "I (" + iota + ")"},
		{parser.Iota, "*i*i*i*i*ii", "S S K"},
		{parser.Jot, "0", "I S K"},
		{parser.Jot, "11\n10", "S (K I) S K"},
		{parser.Jot, "111 00", "K"},
		{parser.Jot, "1 1 11111000 11111111100000 1111111\n1100000", "S I I"},
		{parser.BCL, "1 0\n1 00", "S K"},
		{parser.BCL, "1010", "f:1:5: an argument is missing here"},
		{parser.BCL, "0001", "f:1:3: the term is complete before this; each term starts on its own line"},
		{parser.BCL, "1020\n01", "S"},
		{parser.LazyK, "SII``sii", "S I I (S I I)"},
		{parser.LazyK, "S # one\n\n( )\n i", "S I I"},
		{parser.LazyK, "# error: none\nS\n# error: here\nK\n# b", "S K"},
		{parser.LazyK, "*Ii", "I (" + iota + ")"},
		{parser.LazyK, "*(i)K", "I K"},
		{parser.LazyK, "`K11 # one\n100 S", "K K S"},
		{parser.LazyK, "S(`K)", "f:1:5: an argument is missing here"},
		{parser.LazyK, "S\n(K", `f:2:1: this "(" is never closed`},
		{parser.Wolfram, "s", "S"},
	} {
		p, got := newParser(), ""
		if st, err := parse(t, p, c.text, c.from); err != nil {
			got = err.Error()
		} else if st.Kind == parser.Term {
			got = p.Store.String(st.Term)
		}
		if got != c.want {
			t.Errorf("%s %q: got %s, want %s", c.from, c.text, got, c.want)
		}
	}
}

func TestMachineNotationNamesWhatItLacks(t *testing.T) {
	p := newParser()
	for i := range 3 * len(machineNotations) {
		to, size := machineNotations[i/3], []int{1, 3100, 70_000}[i%3]
		st, _ := parse(t, p, strings.Repeat("I ", size)+"foo", parser.Plain)
		var text strings.Builder
		err := (&parser.Writer{Store: p.Store, Scope: p.Scope}).Term(&text, st.Term, to)
		if err == nil || !strings.Contains(err.Error(), "foo") || text.Len() > 0 {
			t.Errorf("%s: wrote %d bytes, %v", to, text.Len(), err)
		}
	}
}

func TestWrappedJot(t *testing.T) {
	standard, other := "111111"+strings.Repeat("111100", 5)+"\n", strings.Repeat("10", 18)+"\n"
	for text, want := range map[string]string{
		standard + other + other + "10\n11100": "TT",
		other + other + "10\n11100":            "FT",
		other + "\n" + other:                   "TBT",
		other + "# next\n" + other:             "F",
		"11111110\n11111111\n10101010\n":       "TTT",
		"11111110\n00111001\n1100\n1":          "TT",
	} {
		got := ""
		for _, src := range cut(t, text, parser.Jot) {
			got += string("BTCD:F"[src.Kind])
		}
		if got != want {
			t.Errorf("got %s, want %s, in\n%s", got, want, text)
		}
	}
}

// A file of several terms reads back, whether its lines are wrapped or not.
func TestMachineRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		p, to, width := newParser(), machineNotations[r.IntN(len(machineNotations))], 8+r.IntN(60)
		s, file := p.Store, ""
		var want []term.Term
		for len(want) == 0 || len(want) < 3 && to != parser.LazyK {
			tree := termtest.Random(s, r, 1+r.IntN(30), term.S, term.K, term.I)
			text := write(t, p, parser.Statement{Term: tree}, to)
			for ; len(text) > width; text = text[width:] {
				file += text[:width] + "\n"
			}
			file += text + "\n"
			want = append(want, s.Replace(tree, func(sym term.Term) term.Term {
				if sym == term.I && (to == parser.Jot || to == parser.BCL) {
					return s.ApplyAll(term.S, term.K, term.K)
				}
				return sym
			}))
		}
		all := cut(t, file, to)
		if len(all) != len(want) {
			t.Fatalf("%s: %d terms in\n%s", to, len(all), file)
		}
		for i, src := range all {
			if st, err := p.Parse(context.Background(), src); err != nil || st.Term != want[i] {
				t.Fatalf("%s: term %d (%v) of\n%s", to, i, err, file)
			}
		}
	}
}

func TestBLC(t *testing.T) {
	for text, want := range map[string]string{
		"0010":                "λa. a",
		"00 00\n110 # K":      "λa b. a",
		"01 0010 00000110110": "(λa. a) (λa b. b a)",
		"00 01 0010 10":       "λa. (λb. b) a",
		"00001110":            "f:1:5: this is the variable of lambda number 3 outwards, and it is inside 2",
		"000110":              "f:1:7: the bits end here, and the term is not complete",
		"00100":               "f:1:5: the term is complete before this; each term starts on its own line",
		"0020":                `f:1:3: unexpected "2"; BLC is made of 0 and 1`,
	} {
		if got := show(t, newParser(), text, parser.BLC); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		" ": "λa. a", "*\n": "λa. a", "\x0c": "λa b. a", " ab": "f:1:9: the term ends at byte 1, and 2 more follow",
	} {
		if got := show(t, newParser(), text, parser.BLC8); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestBLCRoundTrip(t *testing.T) {
	r, p := rand.New(rand.NewPCG(7, 8)), newParser()
	for i := range 1000 {
		to := []parser.Notation{parser.BLC, parser.BLC8}[i%2]
		want := randomLambda(r, 1+r.IntN(12), shortNames, nil, nil).build(p.Store, nil)
		got, err := parse(t, p, write(t, p, parser.Statement{Term: want}, to), to)
		if err != nil || !alike(p.Store, got.Term, want, nil, nil) {
			t.Fatalf("%s in %s: got %s, %v", parser.Statement{Store: p.Store, Term: want}, to, got, err)
		}
	}
	open, _ := parse(t, p, `\x. x foo`, parser.Plain)
	var text strings.Builder
	if err := (&parser.Writer{Store: p.Store}).Term(&text, open.Term, parser.BLC); err == nil || !strings.Contains(err.Error(), "foo") || text.Len() > 0 {
		t.Errorf("wrote %q, %v", &text, err)
	}
}
