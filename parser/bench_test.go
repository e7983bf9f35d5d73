package parser_test

import (
	"context"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
	"skiff/term/termtest"
)

// batch returns about a megabyte of random terms of up to size symbols, one on a line.
func batch(b *testing.B, size int, to parser.Notation) string {
	p, r := newParser(), rand.New(rand.NewPCG(1, 2))
	basis := []term.Term{term.S, term.K, term.I}
	if to == parser.Plain {
		basis = append(basis, termtest.Free(p.Store, "x y c12 foo")...)
	}
	var text strings.Builder
	for text.Len() < 1<<20 {
		text.WriteString(write(b, p, parser.Statement{Term: termtest.Random(p.Store, r, 2+r.IntN(size-1), basis...)}, to) + "\n")
	}
	return text.String()
}

// convert reads text, and writes each term in the same notation if echo is set.
func convert(b *testing.B, text string, from parser.Notation, echo bool) {
	p, statements := newParser(), 0
	w := parser.Writer{Store: p.Store, Scope: p.Scope}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		sc := parser.NewScanner("f", strings.NewReader(text), from, 0)
		for src, err := sc.Next(); err == nil; src, err = sc.Next() {
			p.Store.Reset()
			st, err := p.Parse(context.Background(), src)
			if statements++; err == nil && echo {
				err = w.Term(io.Discard, st.Term, from)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(statements), "ns/statement")
}

func BenchmarkCut(b *testing.B) {
	for name, size := range map[string]int{"mixed": 200, "tiny": 3} {
		text := batch(b, size, parser.Plain)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				sc := parser.NewScanner("f", strings.NewReader(text), parser.Plain, 0)
				for _, err := sc.Next(); err == nil; _, err = sc.Next() {
				}
			}
		})
	}
}

func BenchmarkTiny(b *testing.B) { convert(b, batch(b, 3, parser.Plain), parser.Plain, false) }

func BenchmarkBatch(b *testing.B) {
	for n := parser.Plain; n < parser.Lambda; n++ {
		text := batch(b, 200, n)
		b.Run(n.String()+"/read", func(b *testing.B) { convert(b, text, n, false) })
		b.Run(n.String()+"/echo", func(b *testing.B) { convert(b, text, n, true) })
	}
}

func BenchmarkLoad3M(b *testing.B) {
	for _, shape := range termtest.Shapes() {
		b.Run(shape, func(b *testing.B) {
			s := term.NewStore()
			convert(b, s.String(termtest.Shape(s, shape, 3_000_000)), parser.Plain, false)
		})
	}
}

func BenchmarkNestedLambdas(b *testing.B) {
	convert(b, strings.Repeat(`\acc. acc (λxy.y `, 500_000)+strings.Repeat(")", 500_000), parser.Plain, false)
}

func BenchmarkPhrases(b *testing.B) {
	for name, line := range map[string]string{
		"lambdas":     `(\f x. f (f x)) (λx.λy.y) (\acc -> acc i) a`,
		"lets":        `let twice f x = f (f x); id = \i. i in twice id (let k = K in k)`,
		"definitions": `pair a b f = f a b`,
		"checks":      `S K K x == I x → x`,
	} {
		b.Run(name, func(b *testing.B) { convert(b, strings.Repeat(line+"\n", 10_000), parser.Plain, false) })
	}
}
