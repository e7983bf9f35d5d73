package optimize

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/termtest"
)

// randomProgram returns a list of n/100 lambda terms of 100 variables each.
func randomProgram(s *term.Store, n int) term.Term {
	r, program := rand.New(rand.NewPCG(1, 1)), termtest.Free(s, "list")[0]
	for range n / 100 {
		program = s.Apply(program, randomLambda(s, r, 100, nil, termtest.Free(s, "a b c")))
	}
	return program
}

func BenchmarkCompile(b *testing.B) {
	for _, n := range []int{1e4, 1e5} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			s, rules := term.NewStore(), newTable(b, letterText)
			program := abstracted(b, s, randomProgram(s, n), lambda.Scheme{Eta: true})
			for b.Loop() {
				compiled(b, s, rules, program)
			}
			b.ReportMetric(float64(s.Size(program)), "symbols")
		})
	}
}

func BenchmarkShrink(b *testing.B) {
	for _, n := range []int{1e2, 1e4, 1e5} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				s := term.NewStore()
				program := abstracted(b, s, randomProgram(s, n), lambda.Scheme{Eta: true})
				result := shrunk(b, s, Measure{Basis: "SKI", Notation: parser.LazyK}, program)
				b.ReportMetric(float64(s.Size(program)), "symbols")
				b.ReportMetric(float64(s.Size(result)), "shrunk")
			}
		})
	}
}
