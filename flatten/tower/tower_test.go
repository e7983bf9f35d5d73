package tower_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"skiff/flatten/tower"
)

func pow2(e uint64) tower.Number { return tower.New(1).Lsh(tower.New(e)) }

// A pair is one number, made both ways.
type pair struct {
	n tower.Number
	z *big.Int
}

// randomPairs returns numbers that are built on one another, from words on
// either side of each wordLimit of the representation.
func randomPairs(r *rand.Rand, count int) []pair {
	word := func(k uint64) pair { return pair{tower.New(k), new(big.Int).SetUint64(k)} }
	pairs := []pair{word(0), word(1), word(2), word(r.Uint64()), word(r.Uint64() >> r.IntN(64)), word(1<<62 - 2 + r.Uint64N(4)), word(math.MaxUint64)}
	for len(pairs) < count {
		a, c := pairs[r.IntN(len(pairs))], pairs[r.IntN(len(pairs))]
		e := word(r.Uint64N([]uint64{3, 70, 5000}[r.IntN(3)]))
		z := new(big.Int)
		switch r.IntN(4) {
		case 0:
			pairs = append(pairs, pair{a.n.Add(c.n), z.Add(a.z, c.z)})
		case 1:
			k := []uint32{1, 2, r.Uint32(), math.MaxUint32}[r.IntN(4)]
			if z.Sub(a.z, big.NewInt(int64(k))).Sign() < 0 {
				z.SetInt64(0)
			}
			pairs = append(pairs, pair{a.n.Sub(k), z})
		case 2:
			pairs = append(pairs, pair{a.n.Lsh(e.n), z.Lsh(a.z, uint(e.z.Uint64()))})
		case 3:
			pairs = append(pairs, pair{a.n.LshAdd(e.n, c.n), z.Add(z.Lsh(a.z, uint(e.z.Uint64())), c.z)})
		}
	}
	return pairs
}

func TestAgainstBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 120 {
		pairs := randomPairs(r, 60)
		for _, p := range pairs {
			check := func(what string, got, want any) {
				t.Helper()
				if got != want {
					t.Fatalf("%s of %v is %v, want %v", what, p.n, got, want)
				}
			}
			text := p.z.String()
			full, _ := p.n.Decimal(len(text))
			check("Decimal", full, text)
			_, ok := p.n.Decimal(len(text) - 1)
			check("fitting one digit less", ok, false)
			k, ok := p.n.Uint64()
			check("fitting a word", ok, p.z.IsUint64())
			check("Uint64", !ok || k == p.z.Uint64(), true)
			check("being in decimal", p.n.String() == text, len(text) <= tower.MaxDigits)
			check("the text's value", evaluateText(t, p.n.String()), reduce(p.z).String())
			check("Last", must(p.n.Last(nil)), text[max(len(text)-20, 0):])
			digits := must(p.n.Digits(nil))
			check("Digits", digits, strconv.Itoa(len(text)))
			if len(text) > 20 {
				check("Approx", must(p.n.Approx(nil)), fmt.Sprintf("%s.%se%d", text[:1], text[1:20], len(text)-1))
			}
			other := pairs[r.IntN(len(pairs))]
			sign, certain := p.n.Compare(other.n)
			check("a certain comparison", certain, true)
			check("the comparison", sign, p.z.Cmp(other.z))
		}
	}
}

// powerOfTen returns 10^k, as a sum that is never simplified.
func powerOfTen(k int) tower.Number {
	n := tower.New(1)
	for range k {
		n = n.LshAdd(tower.New(3), n.Lsh(tower.New(1)))
	}
	return n
}

func TestNearPowersOfTen(t *testing.T) {
	if got := powerOfTen(1000).Sub(1).String(); got != strings.Repeat("9", 1000) {
		t.Errorf("10^1000 - 1 is %.40s…", got)
	}
	if got := powerOfTen(1000).String(); !strings.Contains(got, "where") {
		t.Errorf("10^1000 is %.40s…", got)
	}
	// No first digit is certain here, so none may be guessed.
	for _, n := range []tower.Number{powerOfTen(2000), powerOfTen(2000).Sub(1)} {
		if digits := must(n.Digits(nil)); digits != "" {
			t.Errorf("claimed %s digits", digits)
		}
		if got := must(n.Approx(nil)); !strings.HasPrefix(got, "10^[1999.99") {
			t.Errorf("about %s", got)
		}
	}
}

func TestLongestDigitCount(t *testing.T) {
	// 2^(2^3323) has 6.3e999 digits, and 2^(2^3324) has twice as many.
	one := tower.New(1)
	if digits := must(one.Lsh(pow2(3323)).Digits(nil)); len(digits) != 1000 || !strings.HasPrefix(digits, "63") {
		t.Errorf("got %d digits: %.20s…", len(digits), digits)
	}
	if got := must(one.Lsh(pow2(3324)).Approx(nil)); got != "10^10^1.00e3" {
		t.Errorf("about %.40s", got)
	}
}

func TestCompareTowers(t *testing.T) {
	one := tower.New(1)
	tall := func(top uint64, height int) tower.Number {
		n := tower.New(top)
		for range height {
			n = one.Lsh(n)
		}
		return n
	}
	huge := tall(100, 50)
	for i, c := range []struct {
		a, b    tower.Number
		sign    int
		certain bool
	}{
		{huge, tall(101, 50), -1, true},
		{huge, tall(99, 50), +1, true},
		{huge, tall(7, 51), -1, true}, // 2^7 is 128
		{huge, tall(6, 51), +1, true},
		{tall(999, 9), tall(1000, 9), -1, true},
		{tall(1000, 9), tall(1001, 9), -1, true},
		{huge, huge, 0, true},
		{huge, huge.Add(one), -1, true},
		{huge, tower.Number{}, +1, true},
		{huge, tall(100, 50), 0, false},
		{huge, huge.Add(huge), 0, false},
	} {
		if sign, certain := c.a.Compare(c.b); sign != c.sign || certain != c.certain {
			t.Errorf("case %d: got %d, %v", i, sign, certain)
		}
	}
}

func TestIterated(t *testing.T) {
	log2 := math.Log10(2)
	for _, c := range []struct {
		n      tower.Number
		height int
		top    float64
	}{
		{tower.New(0), 0, 0},
		{tower.New(273), 0, 273},
		{pow2(273), 0, 0x1p273},
		{pow2(65569), 1, 65569 * log2},
		{tower.New(1).Lsh(pow2(65569)), 2, 65569*log2 + math.Log10(log2)},
	} {
		if height, top := c.n.Iterated(); height != c.height || math.Abs(top-c.top) > c.top*1e-9 {
			t.Errorf("%v is about %d tens and %g, want %d and %g", c.n, height, top, c.height, c.top)
		}
	}
}

func BenchmarkDecimal(b *testing.B) {
	n := pow2(33_219_000) // just under ten million digits
	for b.Loop() {
		n.Decimal(1e7)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
