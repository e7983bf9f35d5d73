package flatten_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/term"
	"skiff/term/termtest"
)

func biggest(tb testing.TB, n int) flatten.Records {
	tb.Helper()
	records, err := flatten.Biggest(context.Background(), n)
	if err != nil {
		tb.Fatal(err)
	}
	return records
}

func TestBiggestCases(t *testing.T) {
	s, records := term.NewStore(), biggest(t, 100)
	for _, row := range termtest.Cases(t, "biggest") {
		n, _ := strconv.Atoi(row[0])
		size := records.At(n).Size
		digits := must(size.Digits(nil))
		first, _, _ := strings.Cut(strings.Replace(must(size.Approx(nil)), ".", "", 1), "e")
		for i, got := range []string{size.String(), digits, first, must(size.Last(nil)), s.String(records.Witness(s, n))} {
			if want := row[i+1]; want != "" && got != want {
				t.Errorf("N = %d: got %s, want %s", n, got, want)
			}
		}
	}
}

func TestBiggestEqualsTheClosedForm(t *testing.T) {
	const most = 100
	s, records, one := term.NewStore(), biggest(t, most), tower.New(1)
	closed := make([]tower.Number, most+1)
	for n := 1; n <= most; n++ {
		if closed[n] = one.Lsh(tower.New(uint64(n - 1))); n > 6 {
			closed[n] = one.LshAdd(closed[n-3], closed[n-3].Lsh(one).Add(one))
		}
		if got := records.At(n); got.N != n || got.Size.String() != closed[n].String() {
			t.Errorf("record %d is %v, want %v", n, got, closed[n])
		}
		if w := records.Witness(s, n); s.Size(w) != uint64(n) || flatten.Size(s, w).String() != closed[n].String() {
			t.Errorf("%s is no witness for %d", s.String(w), n)
		}
	}
}

// Biggest dismisses most splits by a bound. Here each is measured.
func TestNoSplitBeatsTheRecord(t *testing.T) {
	s, records := term.NewStore(), biggest(t, 60)
	for n := 2; n <= 60; n++ {
		best := records.At(n)
		for k := 1; k < n; k++ {
			rival := flatten.Size(s, s.Apply(records.Witness(s, k), records.Witness(s, n-k)))
			if sign, certain := rival.Compare(best.Size); k != best.Split && (!certain || sign >= 0) {
				t.Errorf("N = %d: split %d against %d: sign %d, certain %v", n, k, best.Split, sign, certain)
			}
		}
	}
}

func TestBiggestMagnitudes(t *testing.T) {
	records := biggest(t, 1000)
	for n, want := range map[int]string{
		9:    "4294967361",
		10:   "1.5177100720513508366e82",
		12:   "1.1449084396313645571e1292914006",
		14:   "10^10^1.97e4",
		15:   "10^10^1.29e9",
		16:   "10^10^4.56e81",
		17:   "10^10^10^1.97e4",
		1000: "(10^)^330 4.56e81",
	} {
		if got := must(records.At(n).Size.Approx(nil)); got != want {
			t.Errorf("N = %d: about %s, want %s", n, got, want)
		}
	}
	if text, ok := records.At(11).Size.Decimal(1e7); !ok || len(text) != 19739 {
		t.Errorf("N = 11 has %d digits in full", len(text))
	}
	if _, ok := records.At(12).Size.Decimal(1e7); ok {
		t.Error("N = 12 should be refused in full")
	}
	if digits := must(records.At(14).Size.Digits(nil)); digits != "" {
		t.Errorf("N = 14 has a digit count too long to give, not %s", digits)
	}
}

func TestBiggestRefuses(t *testing.T) {
	for _, n := range []int{-1, 0, flatten.MaxBiggest + 1} {
		if _, err := flatten.Biggest(context.Background(), n); err == nil {
			t.Errorf("Biggest(%d) should fail", n)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := flatten.Biggest(ctx, flatten.MaxBiggest); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}
