package flatten_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/term"
	"skiff/term/termtest"
)

func TestCases(t *testing.T) {
	s := term.NewStore()
	for _, row := range termtest.Cases(t, "flatten") {
		in := read(s, row[0])
		if got := flatten.Size(s, in).String(); got != row[1] {
			t.Errorf("Size(%s) = %s, want %s", row[0], got, row[1])
		}
		if got := runsText(s, in); got != row[2] {
			t.Errorf("Runs(%s) = %s, want %s", row[0], got, row[2])
		}
	}
}

// checkAgainstModel holds every shortcut to the literal rules.
func checkAgainstModel(t *testing.T, s *term.Store, in term.Term) {
	t.Helper()
	want := model(s, in)
	if got := flatten.Length(s, in); got != uint64(len(want)) {
		t.Fatalf("Length(%s) = %d, want %d", s.String(in), got, len(want))
	}
	streamed := make([]term.Term, 0, len(want))
	for sym, count := range flatten.Stream(s, in) {
		for range count {
			streamed = append(streamed, sym)
		}
	}
	if !slices.Equal(streamed, want) {
		t.Fatalf("Stream(%s) differs from the rules", s.String(in))
	}
	runs := uint64(0)
	for sym, count := range flatten.Runs(nil, s, in) {
		n := 1
		for n < len(want) && want[n] == want[0] && (sym == term.R || sym == term.F) {
			n++
		}
		if sym != want[0] || !count.Is(uint32(n)) {
			t.Fatalf("run %d of %s is %s^%v, want %s^%d", runs, s.String(in), s.String(sym), count, s.String(want[0]), n)
		}
		want, runs = want[n:], runs+1
	}
	if got := must(flatten.CountRuns(nil, s, in)); got != runs || len(want) > 0 {
		t.Fatalf("CountRuns(%s) = %d, but %d runs leave %d symbols", s.String(in), got, runs, len(want))
	}
}

func TestEveryTreeAgainstTheRules(t *testing.T) {
	s, records := term.NewStore(), biggest(t, 9)
	for n := 1; n <= 9; n++ {
		most := uint64(0)
		for _, in := range termtest.All(s, n, term.X) {
			length := flatten.Length(s, in)
			if most = max(most, length); length < 1e6 {
				checkAgainstModel(t, s, distinct(s, in))
			}
		}
		if want, _ := records.At(n).Size.Uint64(); most != want {
			t.Errorf("the most over all trees of %d symbols is %d, but Biggest is %d", n, most, want)
		}
	}
}

func TestOwnRAndFMergeIntoRuns(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 5; n++ {
		for _, in := range termtest.All(s, n, term.R, term.F, term.X) {
			checkAgainstModel(t, s, in)
		}
	}
	for range 10000 {
		if in := termtest.Random(s, r, 6+r.IntN(10), term.R, term.F, term.X); flatten.Length(s, in) < 1000 {
			checkAgainstModel(t, s, in)
		}
	}
}

// sumRuns checks that the runs of a form too long to spell add up to its size.
func sumRuns(t *testing.T, s *term.Store, in term.Term) {
	t.Helper()
	sum, runs := new(big.Int), uint64(0)
	for _, count := range flatten.Runs(nil, s, in) {
		z, _ := count.Big(1 << 20)
		sum.Add(sum, z)
		runs++
	}
	if want, _ := flatten.Size(s, in).Big(1 << 20); sum.Cmp(want) != 0 {
		t.Errorf("the runs of %s do not add up to its size", s.Brief(in))
	}
	if got := must(flatten.CountRuns(nil, s, in)); got != runs {
		t.Errorf("CountRuns(%s) = %d, want %d", s.Brief(in), got, runs)
	}
}

func TestRunsAddUp(t *testing.T) {
	s, r, records := term.NewStore(), rand.New(rand.NewPCG(2, 2)), biggest(t, 13)
	for n := 1; n <= 11; n++ {
		sumRuns(t, s, records.Witness(s, n))
	}
	// The argument has 2^32 + 65 symbols, and nearly each gets an F.
	if got := must(flatten.CountRuns(nil, s, records.Witness(s, 12))); got < 1<<33 || got > 1<<33+200 {
		t.Errorf("the witness for 12 has %d runs, want just over 2^33", got)
	}
	if got := must(flatten.CountRuns(nil, s, records.Witness(s, 13))); got != term.Huge {
		t.Errorf("the witness for 13 has %d runs, want Huge", got)
	}
	for range 3000 {
		in := termtest.Random(s, r, 10+r.IntN(10), term.R, term.F, term.X)
		if must(flatten.CountRuns(nil, s, in)) < 2000 {
			sumRuns(t, s, in)
		}
	}
	for _, before := range []string{"a (", "R (", "a b (", "F F ("} {
		sumRuns(t, s, nest(s, before, ")", 300))
	}
}

func TestRunOfTowerLength(t *testing.T) {
	s := term.NewStore()
	arg := nest(s, "F F (", ")", 100) // over 2^100 of F, then z
	in := s.Apply(read(s, "x y z"), arg)
	var symbols []string
	for sym, count := range flatten.Runs(nil, s, in) {
		symbols = append(symbols, s.String(sym))
		if want := tower.New(1).Lsh(flatten.Size(s, arg).Sub(1)).Sub(1); sym == term.R && count.String() != want.String() {
			t.Errorf("R^(%v), want R^(%v)", count, want)
		}
	}
	if got := strings.Join(symbols, " "); got != "R x F y F z z" || must(flatten.CountRuns(nil, s, in)) != 7 {
		t.Errorf("got %s, counted as %d runs", got, must(flatten.CountRuns(nil, s, in)))
	}
}

func TestPublishedTrace(t *testing.T) {
	want := []string{
		"c1 c2 c3 (d1 d2 d3)",
		"F (c1 c2) (d1 d2) c3 d3",
		"R c1 F c2 (d1 d2) c3 d3",
		"F (R c1 F) d1 c2 d2 c3 d3",
		"R (R c1) F F d1 c2 d2 c3 d3",
		"R R R c1 F F d1 c2 d2 c3 d3",
	}
	s := term.NewStore()
	var got []string
	for line := range flatten.Trace(nil, s, read(s, want[0])) {
		got = append(got, s.String(line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestTraceAddsOneSymbolALineUntilFlat(t *testing.T) {
	s := term.NewStore()
	for n := 1; n <= 7; n++ {
		for _, in := range termtest.All(s, n, term.X) {
			in = distinct(s, in)
			lines := slices.Collect(flatten.Trace(nil, s, in))
			for i, line := range lines {
				if s.Size(line) != uint64(n+i) {
					t.Fatalf("line %d for %s is %s", i, s.String(in), s.String(line))
				}
			}
			if lines[0] != in || lines[len(lines)-1] != s.Collect(flatten.Stream(s, in)) {
				t.Fatalf("the trace of %s ends at %s", s.String(in), s.String(lines[len(lines)-1]))
			}
		}
	}
}

func TestMillionDeep(t *testing.T) {
	const n = 1_000_000
	s := term.NewStore()
	left := s.ApplyAll(read(s, "a (b c)"), slices.Repeat([]term.Term{term.X}, n)...)
	if got := s.Size(s.Collect(flatten.Stream(s, left))); got != n+4 {
		t.Errorf("left: streamed %d symbols, want %d", got, n+4)
	}
	if got := len(slices.Collect(flatten.Trace(nil, s, left))); got != 2 {
		t.Errorf("left: traced %d lines, want 2", got)
	}

	s.Reset()
	right := termtest.Shape(s, "right", n)
	if got := flatten.Size(s, right).String(); got != "2^999999" {
		t.Errorf("right: size %.40s, want 2^999999", got)
	}
	runs := uint64(0)
	for range flatten.Runs(nil, s, right) {
		runs++
	}
	if got := must(flatten.CountRuns(nil, s, right)); got != runs || runs != 2*n-2 {
		t.Errorf("right: counted %d runs and got %d, want %d", got, runs, 2*n-2)
	}
	want := uint64(n)
	for line := range flatten.Trace(nil, s, right) {
		if s.Size(line) != want {
			t.Errorf("right: a line has %d symbols, want %d", s.Size(line), want)
		}
		if want++; want == n+2 {
			break
		}
	}
}

func TestSharedTerm(t *testing.T) {
	s, in := term.NewStore(), term.X
	for range 1000 {
		in = s.Apply(in, in)
	}
	if flatten.Length(s, in) != term.Huge || must(flatten.CountRuns(nil, s, in)) != term.Huge {
		t.Error("2^1000 symbols should be Huge")
	}
	if got := len(flatten.Size(s, in).String()); got > 60*1000 {
		t.Errorf("the size of 1000 nodes takes %d bytes", got)
	}
}

// Size goes one way in a store that holds little else, and another in a full one.
func TestSizeInAnyStore(t *testing.T) {
	full, r := term.NewStore(), rand.New(rand.NewPCG(5, 5))
	termtest.Shape(full, "left", 10_000)
	for range 300 {
		s := term.NewStore()
		in := termtest.Random(s, r, 1+r.IntN(300), term.S, term.K)
		if got, want := flatten.Size(s, in), flatten.Size(full, full.Thaw(s.Freeze(in))); got.String() != want.String() {
			t.Fatalf("%s has the sizes %v and %v", s.Brief(in), got, want)
		}
	}
}

func TestLengthNearTheWord(t *testing.T) {
	s := term.NewStore()
	for depth, want := range map[int]uint64{61: 1 << 61, 62: 1 << 62, 63: 1 << 63, 64: term.Huge} {
		in := nest(s, "a (", ")", depth)
		if got := flatten.Length(s, in); got != want {
			t.Errorf("depth %d: Length = %d, want %d", depth, got, want)
		}
		if want == term.Huge {
			continue
		}
		for _, count := range flatten.Stream(s, in) {
			want -= count
		}
		if want != 0 {
			t.Errorf("depth %d: Stream is %d short", depth, want)
		}
	}
}

// A yield after the loop has ended would panic.
func TestStopsAnywhere(t *testing.T) {
	s := term.NewStore()
	in := read(s, "a b c (d (e f) g)")
	for stop := range must(flatten.CountRuns(nil, s, in)) {
		seen := uint64(0)
		for range flatten.Runs(nil, s, in) {
			if seen++; seen > stop {
				break
			}
		}
		if seen != stop+1 {
			t.Errorf("saw %d runs, want %d", seen, stop+1)
		}
	}
}

func TestAmbiguous(t *testing.T) {
	s := term.NewStore()
	for text, want := range map[string]bool{
		"R": false, "R a b": false, "R a b c": true, "R a b c d": true, "F a b c": false, "F a b c d": true,
		"x (y (R a b c))": true, "x R a b c": false, "x (R a) b c": false, "R (F a b c) (R a b)": false,
	} {
		if got := must(flatten.Ambiguous(nil, s, read(s, text))); got != want {
			t.Errorf("Ambiguous(%s) = %v", text, got)
		}
	}
	if own := termtest.Free(s, "R a b c"); must(flatten.Ambiguous(nil, s, s.ApplyAll(own[0], own[1:]...))) {
		t.Error("the user's own R is not Okasaki's")
	}
}
