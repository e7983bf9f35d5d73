package census_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func basis(letters string) (symbols []term.Symbol) {
	for _, letter := range letters {
		sym := term.Symbol{Name: string(letter)}
		if letter < 'a' {
			sym.Home = term.Builtin
		}
		symbols = append(symbols, sym)
	}
	return symbols
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// texts prints the first terms of a sequence.
func texts(s *term.Store, terms iter.Seq[term.Term], most int) (list []string) {
	for t := range terms {
		if list = append(list, s.String(t)); len(list) == most {
			break
		}
	}
	return list
}

func shard(c *census.Census, i, of, most int) []string {
	s := term.NewStore()
	return texts(s, must(c.Shard(nil, s, i, of)), most)
}

func sample(c *census.Census, seed, count uint64, i, of int) []string {
	s := term.NewStore()
	return texts(s, must(c.Random(nil, s, seed, count, i, of)), -1)
}

func Example() {
	s := term.NewStore()
	c, _ := census.New(4, []term.Symbol{s.Symbol(term.X)})
	fmt.Println(must(c.Count(nil)))
	terms, _ := c.Shard(nil, s, 1, 1)
	for t := range terms {
		fmt.Println(s.String(t))
	}
	// Output:
	// 5
	// X X X X
	// X (X X) X
	// X X (X X)
	// X (X X X)
	// X (X (X X))
}

func TestListsEveryTermOnce(t *testing.T) {
	for letters, most := range map[string]int{"X": 10, "SK": 6, "Sab": 5} {
		for n := 1; n <= most; n++ {
			s, c := term.NewStore(), must(census.New(n, basis(letters)))
			var atoms []term.Term
			for _, sym := range basis(letters) {
				atoms = append(atoms, s.Intern(sym))
			}
			want, got := texts(s, slices.Values(termtest.All(s, n, atoms...)), -1), shard(c, 1, 1, -1)
			slices.Sort(want)
			slices.Sort(got)
			if !slices.Equal(got, want) || must(c.Count(nil)).Int64() != int64(len(want)) {
				t.Errorf("size %d over %s: listed %d and counted %d, want %d", n, letters, len(got), must(c.Count(nil)), len(want))
			}
		}
	}
}

func TestCount(t *testing.T) {
	for _, row := range termtest.Cases(t, "census") {
		c := must(census.New(must(strconv.Atoi(row[0])), basis("SK")))
		if listed := len(shard(c, 1, 1, -1)); must(c.Count(nil)).String() != row[1] || strconv.Itoa(listed) != row[1] {
			t.Errorf("size %s: counted %d and listed %d, want %s", row[0], must(c.Count(nil)), listed, row[1])
		}
	}
	for n := int64(1); n < 300; n++ {
		want := new(big.Int).Binomial(2*n-2, n-1)
		want.Lsh(want.Quo(want, big.NewInt(n)), uint(n))
		if got := must(must(census.New(int(n), basis("SK"))).Count(nil)); got.Cmp(want) != 0 {
			t.Errorf("size %d: counted %d, want %d", n, got, want)
		}
	}
}

func TestSharesMakeTheWhole(t *testing.T) {
	for letters, n := range map[string]int{"SKI": 4, "X": 8, "SK": 1} {
		c := must(census.New(n, basis(letters)))
		all := shard(c, 1, 1, -1)
		for _, of := range []int{2, 7, len(all), len(all) + 3} {
			var listed, drawn []string
			for i := 1; i <= of; i++ {
				part := shard(c, i, of, -1)
				if extra := len(part) - len(all)/of; extra < 0 || extra > 1 {
					t.Errorf("share %d/%d has %d of %d terms", i, of, len(part), len(all))
				}
				listed, drawn = append(listed, part...), append(drawn, sample(c, 9, 50, i, of)...)
			}
			if !slices.Equal(listed, all) || !slices.Equal(drawn, sample(c, 9, 50, 1, 1)) {
				t.Errorf("size %d over %s: %d shares differ from the whole", n, letters, of)
			}
		}
	}
}

// rank counts the terms before u, from a table of the ways to fill holes.
func rank(s *term.Store, u term.Term) *big.Int {
	n := int(s.Size(u))
	ways := make([][]big.Int, n) // by applications left, then by holes
	for apps := range ways {
		ways[apps] = make([]big.Int, n+2)
		for holes := 1; holes <= n; holes++ {
			if apps == 0 {
				ways[0][holes].SetInt64(1)
			} else {
				ways[apps][holes].Add(&ways[apps-1][holes+1], &ways[apps][holes-1])
			}
		}
	}
	shape, labels, apps, holes := new(big.Int), new(big.Int), n-1, 1
	for event, u := range s.Walk(u) {
		switch event {
		case term.Enter:
			apps, holes = apps-1, holes+1
		case term.Leaf:
			if apps > 0 {
				shape.Add(shape, &ways[apps-1][holes+1])
			}
			holes--
			labels.SetBit(labels.Lsh(labels, 1), 0, uint(u-term.S))
		}
	}
	return shape.Add(shape.Lsh(shape, uint(n)), labels)
}

func TestSharesPast64Bits(t *testing.T) {
	s, c := term.NewStore(), must(census.New(90, basis("SK")))
	for _, share := range [][2]int{{2, 3}, {500, 997}, {math.MaxInt32, math.MaxInt32}} {
		want := big.NewInt(int64(share[0] - 1))
		want.Quo(want.Mul(want, must(c.Count(nil))), big.NewInt(int64(share[1])))
		seen := 0
		for u := range must(c.Shard(nil, s, share[0], share[1])) {
			if got := rank(s, u); got.Cmp(want) != 0 {
				t.Fatalf("term %d of share %v has rank %d, want %d", seen, share, got, want)
			}
			want.Add(want, big.NewInt(1))
			if seen++; seen == 5 {
				break
			}
		}
		if seen != 5 {
			t.Errorf("share %v ended after %d terms", share, seen)
		}
	}
}

func TestRandomIsUniform(t *testing.T) {
	const each = 100
	for letters, n := range map[string]int{"X": 8, "SK": 5, "SKI": 3} {
		c := must(census.New(n, basis(letters)))
		all := shard(c, 1, 1, -1)
		tally := map[string]float64{}
		for seed := range uint64(each) { // neighbouring seeds must be independent too
			for _, text := range sample(c, seed, uint64(len(all)), 1, 1) {
				tally[text]++
			}
		}
		chi2, freedom := 0.0, float64(len(all)-1)
		for _, text := range all {
			chi2 += (tally[text] - each) * (tally[text] - each) / each
		}
		if len(tally) != len(all) || math.Abs(chi2-freedom) > 4*math.Sqrt(2*freedom) {
			t.Errorf("size %d over %s: %d terms of %d, chi-squared %.0f", n, letters, len(tally), len(all), chi2)
		}
	}
}

// People publish seeds, so these terms must never change.
func TestSeedsKeepTheirMeaning(t *testing.T) {
	got := strings.Join(sample(must(census.New(9, basis("SKI"))), 42, 3, 1, 1), "; ")
	if want := "K (S (K (I I K (S K) K))); S (S (I I I K) (K (I I))); S (K I) (I (I S) (K (S K)))"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMillionSymbols(t *testing.T) {
	const n = 1_000_000
	s, c := term.NewStore(), must(census.New(n, basis("SK")))
	for _, terms := range []iter.Seq[term.Term]{must(c.Shard(nil, s, 1, 1)), must(c.Random(nil, s, 1, math.MaxUint64, 3, 3))} {
		next, stop := iter.Pull(terms)
		if u, _ := next(); s.Size(u) != n {
			t.Errorf("got %d symbols", s.Size(u))
		}
		stop()
	}
}

func TestRefusals(t *testing.T) {
	refusal := func(n int, letters string, i, of int) error {
		c, err := census.New(n, basis(letters))
		if err == nil {
			_, err = c.Shard(nil, term.NewStore(), i, of)
		}
		return err
	}
	_, random := must(census.New(3, basis("S"))).Random(nil, term.NewStore(), 1, 1, 1, 0)
	for want, err := range map[string]error{
		"not 0":         refusal(0, "SK", 1, 1),
		"not 100000001": refusal(census.MaxSize+1, "SK", 1, 1),
		"no symbols":    refusal(3, "", 1, 1),
		"S twice":       refusal(3, "SKS", 1, 1),
		"no shard 0/2":  refusal(3, "SK", 0, 2),
		"no shard 3/2":  refusal(3, "SK", 3, 2),
		"no shard 1/0":  random,
		"cannot shard":  refusal(census.MaxShardSize+1, "SK", 1, 2),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func benchmark(b *testing.B, terms iter.Seq[term.Term]) {
	b.ReportAllocs()
	for left := b.N; left > 0; {
		for range terms {
			if left--; left == 0 {
				break
			}
		}
	}
}

func BenchmarkList(b *testing.B) {
	benchmark(b, must(must(census.New(9, basis("SK"))).Shard(nil, term.NewStore(), 1, 1)))
}

func BenchmarkRandom(b *testing.B) {
	for _, n := range []int{9, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			benchmark(b, must(must(census.New(n, basis("SK"))).Random(nil, term.NewStore(), 1, math.MaxUint64, 1, 1)))
		})
	}
}

func BenchmarkStartShare(b *testing.B) {
	c := must(census.New(census.MaxShardSize, basis("SK")))
	for b.Loop() {
		shard(c, 2, 3, 1)
	}
}

func BenchmarkCountMillion(b *testing.B) {
	c := must(census.New(1_000_000, basis("SK")))
	for b.Loop() {
		must(c.Count(nil))
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c, s, m := must(census.New(100_000, basis("SK"))), term.NewStore(), limit.Set{}.Meter(ctx, nil)
	if _, err := c.Count(m); !errors.Is(err, context.Canceled) {
		t.Errorf("Count returned %v", err)
	}
	for _, terms := range []iter.Seq[term.Term]{must(c.Shard(m, s, 1, 1)), must(c.Random(m, s, 1, 1, 1, 1))} {
		m.Restart(ctx, limit.Set{}, nil)
		if got := texts(s, terms, 1); len(got) > 0 || !errors.Is(m.Err(), context.Canceled) {
			t.Errorf("got %d terms and %v", len(got), m.Err())
		}
	}
}
