package rewrite_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

func (d *desk) saved() string {
	d.tb.Helper()
	var text strings.Builder
	if err := d.Save(&text); err != nil {
		d.tb.Fatal(err)
	}
	return text.String()
}

// state describes all that a user can see of names.
func (d *desk) state(names []string) string {
	text := fmt.Sprintln(d.Used(), d.Defined())
	for _, name := range names {
		entry, _ := d.Describe(name)
		source, _ := d.Source(entry.Symbol)
		text += strings.ReplaceAll(fmt.Sprintln(d.meaning(name), source.Body.Apps, entry.Doc), "'", "") // a variable may gain primes
	}
	return text
}

var savedNames = []string{"S", "K", "I", "F", "T", "Y", "X", "M", "Begin", "Push", "Cell", "KI", "TM", "Kp", "Txy", "0", "100", "succ", "map", "a", "x", "let", "_"}

func randomStatement(r *rand.Rand) string {
	name := func() string { return savedNames[r.IntN(len(savedNames))] }
	switch r.IntN(14) {
	case 3:
		return ":set abstraction " + allAbstractions[r.IntN(4)].String()
	case 0:
		return ":use " + rewrite.Libraries()[r.IntN(2)]
	case 1:
		return ":undef " + name()
	case 2:
		return []string{"Begin k = k I", "Push s c k = k (Cell c s)", "K x y = x", "F f g x y = f x (g y)", "I = I", "I = @I"}[r.IntN(6)]
	}
	text := `"` + name() + `"` + []string{"", "", " x", " x y", " T", ` "KI" "0"`}[r.IntN(6)] + " ="
	for range 1 + r.IntN(3) {
		text += " " + []string{name(), name(), `"` + name() + `"`, `"` + name() + `"`, "@F", "@100", "birds@F", "std@succ", `(\y. y ` + name() + ")",
			`(\uv.v(` + name() + " K u)u)", `(\acc. \n. S K n acc)`}[r.IntN(11)]
	}
	return text + []string{"", "", " # a note", " -- error: # -- no"}[r.IntN(4)]
}

func TestSaveReplaysExactly(t *testing.T) {
	r, pins, decoys := rand.New(rand.NewPCG(6, 6)), 0, 0
	for range 250 {
		d, history := newDesk(t, ""), ""
		for range 1 + r.IntN(40) {
			text := randomStatement(r)
			d.names = []parser.Names{parser.Auto, parser.Auto, parser.Words, parser.Letters, parser.Lower}[r.IntN(5)]
			if _, err := d.run(text); err == nil {
				history += text + "\n"
			}
		}
		saved := d.saved()
		pins, decoys = pins+len(d.notes), decoys+strings.Count(saved, ":undef")
		replay := newDesk(t, "")
		replay.names, replay.how = d.names, allAbstractions[r.IntN(4)]
		replay.must(saved)
		if len(replay.notes) > 0 || replay.saved() != saved {
			t.Fatalf("history:\n%s\nsaved:\n%s\nsaved again:\n%s\nnotes: %q", history, saved, replay.saved(), replay.notes)
		}
		// What binds late must still do so, so the two must also change alike.
		for range 3 {
			if got, want := replay.state(savedNames), d.state(savedNames); got != want {
				t.Fatalf("history:\n%s\nsaved:\n%s\ngot:\n%s\nwant:\n%s", history, saved, got, want)
			}
			text := ":undef " + savedNames[r.IntN(len(savedNames))]
			_, got := replay.run(text)
			if _, want := d.run(text); (got == nil) != (want == nil) {
				t.Fatalf("%s gives %v, and not %v", text, got, want)
			}
		}
	}
	if pins < 50 || decoys == 0 {
		t.Errorf("the histories are too tame: %d pins, %d would-be restatements", pins, decoys)
	}
}

func TestSaveLoadsBackIntoItsSession(t *testing.T) {
	d := newDesk(t, "a = f TM Tp Q1M\nb T = T\nB = S (K S) K\nS = B B\n:use birds")
	names := d.Defined()
	want := d.state(names)
	if d.must(d.saved()); d.state(names) != want {
		t.Errorf("got:\n%s\nwant:\n%s", d.state(names), want)
	}
}

// Users keep files like this one. Never change it: add another.
const savedByFirstRelease = `# A skiff session, written by :save. A later :save may replace this file.
inc = succ  # Binds late.
:use std
B = @S (K @S) K
S = B (B W) (B B C)
a = "KI" std@add
I = @X @X
Begin k = k I
:undef I
loop x = loop (@S @I (@K x))
0 = K I
:use birds
`

func TestSaveOfFirstReleaseOpens(t *testing.T) {
	d := newDesk(t, savedByFirstRelease)
	var got []string
	for _, name := range d.Defined() {
		got = append(got, d.meaning(name))
	}
	const want = "[std birds] inc = std@succ; B = @S (@K @S) @K; S = B (B @W) (B B @C); a = KI std@add; " +
		"Begin k = k @I; loop x = loop (@S @I (@K x)); 0 = @K @I"
	if got := fmt.Sprint(d.Used(), " ", strings.Join(got, "; ")); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !rewrite.IsSaved(strings.NewReader(savedByFirstRelease)) {
		t.Error("it is not recognised")
	}
}

func TestSaveKeepsWhatWasTyped(t *testing.T) {
	d := newDesk(t, `twice = \f x. f (f x)  # Two.
:set abstraction turner
swap = \xy.yx
pair a b =
  \f. f a b
early = \x. S x
S = early`)
	want := rewrite.SaveMark + `
:set names auto
:set abstraction eta
twice = \f x. f (f x)  # Two.
:set abstraction turner
swap = λx y. y x
pair a b =
  \f. f a b
early = λx. @S x
S = early
`
	if got := d.saved(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// Users keep files like these. Never change one: add another.
func TestSavedFilesOpen(t *testing.T) {
	for _, name := range []string{"session1.ski", "session2.ski"} {
		d := newDesk(t, "")
		if err := d.Load(t.Context(), os.DirFS("testdata"), name); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, name := range d.Defined() {
			got = append(got, d.meaning(name))
		}
		const want = "[std] swap = @S (@K (@S @I)) @K; flop = @C @I; inc n = std@succ n; B = @S (@K @S) @K; S = B (B @W) (B B @C)"
		if got := fmt.Sprint(d.Used(), " ", strings.Join(got, "; ")); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
}

func TestSaveMark(t *testing.T) {
	for text, want := range map[string]bool{newDesk(t, "").saved(): true, "": false, strings.Repeat("# Mine.\n", 20): false} {
		if rewrite.IsSaved(strings.NewReader(text)) != want {
			t.Errorf("IsSaved(%q) is not %v", text, want)
		}
	}
}

func TestSaveAndDescribeOfAHugeTree(t *testing.T) {
	d, huge := newDesk(t, ""), term.X
	for range 60 {
		huge = d.s.Apply(huge, huge)
	}
	if _, err := d.Define(t.Context(), d.s, parser.Statement{Name: "big", Term: huge}, rewrite.Eta, limit.Set{}); err != nil {
		t.Fatal(err)
	}
	if err := d.Save(io.Discard); err == nil || !strings.Contains(err.Error(), "big has more than") {
		t.Errorf("got %v", err)
	}
	if entry, _ := d.Describe("big"); !strings.HasPrefix(entry.Rule, "big = @X @X (") || !strings.HasSuffix(entry.Rule, "…") {
		t.Errorf("the rule is %.40s", entry.Rule)
	}
}

func TestSaveReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := newDesk(t, "a = K").Save(w); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
