package flatten_test

import (
	"io"
	"math/rand/v2"
	"strconv"
	"testing"

	"skiff/flatten"
	"skiff/term"
	"skiff/term/termtest"
)

func perSymbol(b *testing.B, symbols uint64) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(symbols), "ns/symbol")
}

// eachShape runs a benchmark on each kind of term of about a million symbols.
func eachShape(b *testing.B, work func(*term.Store, term.Term)) {
	const n = 1_000_000
	nests := map[string]func(*term.Store) term.Term{
		"random": func(s *term.Store) term.Term {
			return termtest.Random(s, rand.New(rand.NewPCG(1, 2)), n, termtest.Free(s, "a b c d e f g h")...)
		},
		"zigzag": func(s *term.Store) term.Term { return nest(s, "a (", ") b", n/2) },
		"tower":  func(s *term.Store) term.Term { return nest(s, "a b c (", ")", n/3) },
	}
	for _, shape := range append(termtest.Shapes(), "random", "zigzag", "tower") {
		b.Run(shape, func(b *testing.B) {
			s, t := term.NewStore(), term.None
			if build := nests[shape]; build != nil {
				t = build(s)
			} else {
				t = termtest.Shape(s, shape, n)
			}
			for b.Loop() {
				work(s, t)
			}
			perSymbol(b, s.Size(t))
		})
	}
}

func BenchmarkSize(b *testing.B) {
	var buf []byte
	eachShape(b, func(s *term.Store, t term.Term) { buf = must(flatten.Size(s, t).Append(nil, buf[:0])) })
}

func BenchmarkMagnitude(b *testing.B) {
	eachShape(b, func(s *term.Store, t term.Term) {
		size := flatten.Size(s, t)
		must(size.Approx(nil))
		must(size.Digits(nil))
		must(size.Last(nil))
	})
}

func BenchmarkSizeBatch(b *testing.B) {
	for _, n := range []int{10, 20, 50, 200} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			stores, terms := make([]*term.Store, 200), make([]term.Term, 200)
			for i := range terms {
				stores[i] = term.NewStore()
				terms[i] = termtest.Random(stores[i], r, n, term.S, term.K, term.I, term.B, term.C, term.W)
			}
			var buf []byte
			for b.Loop() {
				for i, t := range terms {
					buf = must(flatten.Size(stores[i], t).Append(nil, buf[:0]))
				}
			}
			perSymbol(b, uint64(n*len(terms)))
		})
	}
}

func BenchmarkStream(b *testing.B) {
	s := term.NewStore()
	for _, c := range []struct {
		name string
		t    term.Term
	}{
		{"witness9", biggest(b, 9).Witness(s, 9)},
		{"flat", termtest.Shape(s, "left", 1e6)},
		{"padded", s.Apply(term.X, termtest.Shape(s, "left", 1e6))},
		{"alternating", nest(s, "a (b c (", "))", 11)},
	} {
		b.Run(c.name, func(b *testing.B) {
			printer := term.Printer{Store: s}
			for b.Loop() {
				if err := printer.PrintFlat(io.Discard, flatten.Stream(s, c.t)); err != nil {
					b.Fatal(err)
				}
			}
			perSymbol(b, flatten.Length(s, c.t))
		})
	}
}

func BenchmarkBiggest(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run("1.."+strconv.Itoa(n), func(b *testing.B) {
			var buf []byte
			for b.Loop() {
				records := biggest(b, n)
				for i := range n {
					buf = must(records.At(i+1).Size.Append(nil, buf[:0]))
				}
			}
		})
	}
	b.Run("most", func(b *testing.B) {
		for b.Loop() {
			biggest(b, flatten.MaxBiggest)
		}
	})
}
