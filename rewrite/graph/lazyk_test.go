package graph

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"skiff/term"
	"skiff/term/limit"
)

// programs are compiled to S, K and I by compile, in order. Recursion goes through fix.
const programs = `
	yes a b = a; no a b = b; cons a b f = f a b; succ n f x = f (n f x); double f x = f (f x)
	half f x = f (x x); fix f = S I I (half f)
	pred n f x = n (B (C I) (C I f)) (K x) I; eof = S I I (S I I double)
	flags = eof (cons no) (fix (cons yes)); isEnd n = n (C I no) flags yes
	mapping g self list = cons (isEnd (list yes) eof (g (list yes))) (self (list no))
	shift = fix (mapping succ)
	reversing self done list = isEnd (list yes) done (self (cons (list yes) done) (list no))
	reverse = fix reversing (K eof)
	stutter1 self list = cons (list yes) (cons (list yes) (self (list no))); stutter = fix stutter1
	prompt list = cons 62 (cons (list yes) (K eof))
	factorial1 self n = n (K (B n (self (pred n)))) I; factorial = fix factorial1;`

// compile returns text in S, K and I alone, but for its numerals and free symbols.
func compile(s *term.Store, text string) term.Term {
	meaning := map[term.Term]term.Term{}
	var abstract func(v, t term.Term) term.Term
	abstract = func(v, t term.Term) term.Term {
		switch f, x := s.Parts(t); {
		case t == v:
			return term.I
		case s.Replace(t, func(leaf term.Term) term.Term { return map[bool]term.Term{true: term.X, false: leaf}[leaf == v] }) == t:
			return s.Apply(term.K, t)
		default:
			return s.ApplyAll(term.S, abstract(v, f), abstract(v, x))
		}
	}
	var last term.Term
	for line := range strings.FieldsFuncSeq("B f g x = f (g x); C f x y = f y x;"+programs+"main = "+text, func(r rune) bool { return r == ';' || r == '\n' }) {
		left, right, _ := strings.Cut(line, "=")
		name, params := s.Spine(parse(s, left), nil)
		last = s.Replace(parse(s, right), func(leaf term.Term) term.Term { return cmp.Or(meaning[leaf], leaf) })
		for _, v := range slices.Backward(params) {
			last = abstract(v, last)
		}
		meaning[name] = last
	}
	return last
}

func TestRun(t *testing.T) {
	rules := newTable(builtins + birds + loops + "greet input = V 104 (V 105 input)")
	for _, c := range []struct {
		program, input, want string
		exit                 int
		err                  string
	}{
		{program: "I", input: "a\x00\xff\n", want: "a\x00\xff\n"},
		{program: "I"},
		{program: "shift", input: "HAL", want: "IBM"},
		{program: "reverse", input: "stressed", want: "desserts"},
		{program: "B stutter reverse", input: "ab", want: "bbaa"},
		{program: "greet", input: "!", want: "hi!"},
		{program: "K (K eof)", input: "unread"},
		{program: "K (K (7 succ eof))", exit: 7},
		{program: "K (K 300)", exit: 44},
		{program: "K (K (1000 pred 1300))", exit: 44},
		{program: "K (cons (9 pred 5) (cons (pred (succ 65)) (K eof)))", want: "\x00A"},
		{program: "K (K (Y pred))", err: ErrBlackHole.Error()},
		{program: "K (cons (factorial 5) (K eof))", want: "x"},
		{program: "5 (B (C I no)) I", input: "ab"}, // past the end there is only more end
		{program: "K (cons 65 (cons K I))", want: "A", err: "item 2 of the program's output is not a Church numeral"},
		{program: "K (K free)", err: "not a Church numeral"},
		{program: "K (K (S I I))", err: "not a Church numeral"},
		{program: "K (K (C I))", err: "not a Church numeral"},
		{program: "K (K (B K Y))", err: "limit of 1000000 steps"}, // the numeral infinity
		{program: "K (cons 65 (S (K (S I I)) I (W W W)))", want: "A", err: "limit of 1000000 steps"},
		{program: "K hole", err: ErrBlackHole.Error()},
	} {
		for _, m := range []*Machine{New(rules), tiny(rules)} {
			s, out := term.NewStore(), new(strings.Builder)
			exit, err := m.run(t.Context(), s, compile(s, c.program), strings.NewReader(c.input), out, limit.Set{Steps: 1e6})
			if out.String() != c.want || exit != c.exit || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("%s: %q, exit %d, %v; want %q, exit %d, %s", c.program, out, exit, err, c.want, c.exit, c.err)
			}
		}
	}
}

func TestOptimizeIsBounded(t *testing.T) {
	s := term.NewStore()
	deep, shared, end := term.I, term.I, s.Apply(term.K, s.Intern(term.Numeral(256)))
	for range 300000 {
		deep = s.ApplyAll(term.S, s.Apply(term.K, term.I), deep)
	}
	for i := range uint64(200) {
		shared = s.ApplyAll(term.S, s.ApplyAll(term.S, shared, s.Intern(term.Numeral(i))), shared)
	}
	for _, program := range []term.Term{deep, s.ApplyAll(term.S, s.ApplyAll(term.B, term.K, term.I), s.Apply(shared, end))} {
		var out strings.Builder
		if _, err := Run(t.Context(), s, newTable(builtins), program, strings.NewReader("ok"), &out, limit.Set{}); err != nil || out.String() != "ok" {
			t.Errorf("%q, %v", out.String(), err)
		}
	}
}

// converse runs a program on pipes, until the test ends.
func converse(t *testing.T, program string) (io.Writer, *bufio.Reader) {
	ctx, cancel := context.WithCancel(t.Context())
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	ended := make(chan error)
	go func() {
		s := term.NewStore()
		_, err := Run(ctx, s, newTable(builtins), compile(s, program), inR, outW, limit.Set{})
		outW.Close()
		ended <- err
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != context.Canceled {
			t.Errorf("%s ended with %v", program, err)
		}
		inW.Close()
	})
	return inW, bufio.NewReader(outR)
}

func TestRunAnswersBeforeInputEnds(t *testing.T) {
	in, out := converse(t, "B (cons 62) shift")
	for i, want := range []byte(">bcd") {
		if i > 0 {
			must(in.Write([]byte{want - 1}))
		}
		if got := must(out.ReadByte()); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestRunWritesWhileItThinks(t *testing.T) {
	if _, out := converse(t, "K (cons 65 (W W W))"); must(out.ReadByte()) != 'A' {
		t.Error("wrong byte")
	}
}

func TestRunStopsAtFailedIO(t *testing.T) {
	s, rules, broken := term.NewStore(), newTable(builtins), errors.New("broken")
	r, w := io.Pipe()
	r.CloseWithError(broken)
	for _, program := range []string{"K (fix (cons 65))", "K (cons 65 (W W W))", "prompt", "K (cons 65 (K eof))"} {
		if _, err := Run(t.Context(), s, rules, compile(s, program), strings.NewReader("x"), w, limit.Set{}); err != broken {
			t.Errorf("%s: %v", program, err)
		}
	}
	if _, err := Run(t.Context(), s, rules, term.I, iotest.ErrReader(broken), io.Discard, limit.Set{}); err != broken {
		t.Error(err)
	}
}

func TestFilterRunsInConstantMemory(t *testing.T) {
	for program, size := range map[string]int{"I": 2 << 20, "stutter": 1 << 18, "shift": 1 << 18} {
		s, out := term.NewStore(), new(bytes.Buffer)
		_, err := Run(t.Context(), s, newTable(builtins), compile(s, program), bytes.NewReader(make([]byte, size)), out, limit.Set{Memory: 2 << 20})
		if err != nil || out.Len() < size {
			t.Errorf("%s: %d bytes, %v", program, out.Len(), err)
		}
	}
}

func TestRunFollowsTheTable(t *testing.T) {
	s, out := term.NewStore(), new(strings.Builder)
	// Under the usual rules this would drop a byte.
	_, err := Run(t.Context(), s, newTable(builtins+"S x y z = z"), parse(s, "S I (K (K I))"), strings.NewReader("ab"), out, limit.Set{})
	if out.String() != "ab" || err != nil {
		t.Errorf("%q, %v", out, err)
	}
}
