package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/types"
	"skiff/term"
)

// lines repeats a line for each i below n, with i for each # and i+1 for each +.
func lines(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(line) + "\n")
	}
	return text.String()
}

// Each of these files should take time linear in n.
var growingFiles = map[string]func(n int) string{
	"redefined and folded": func(n int) string {
		return lines(n, "d# = f a#") + lines(n, "d# = g a#\nK d# b")
	},
	"aliases redefined": func(n int) string {
		return lines(n, "d# = K I") + lines(n, "d# = K S\nK I")
	},
	"big rule only named": func(n int) string {
		return "big x = x " + strings.ReplaceAll(lines(n, "a#"), "\n", " ") + "\n" + lines(n, "d# = K\nf big")
	},
	"F redefined over a chain": func(n int) string {
		return "other = F\nd0 x = K\n" + lines(n, "d+ x = d#") + lines(n, fmt.Sprint("F = d", n))
	},
	"F redefined between chains": func(n int) string {
		return "d0 x = K\n" + lines(n, "d+ x = d#\nu# x = F x") + lines(n, fmt.Sprint("F = d", n))
	},
	"terms that name a big definition": func(n int) string {
		return "big = f " + strings.ReplaceAll(lines(n, "a#"), "\n", " ") + "\n" + lines(n, "K a# big")
	},
	"a term after each link": func(n int) string {
		return "d0 x = x\n" + lines(n, "d+ x = d# x\nK a d+")
	},
	"chain of numerals": func(n int) string {
		return lines(n, "u# x = +") + lines(n, "+ x = #")
	},
}

// growth times some work on each term of a file as it comes, at two sizes.
func growth(b *testing.B, name string, start func(d *desk) (work func(term.Term) error)) {
	for _, n := range []int{4000, 40_000} {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
			text := growingFiles[name](n)
			for b.Loop() {
				d := newDesk(b, "")
				work := start(d)
				for line := range strings.Lines(text) {
					for _, st := range d.must(line) {
						if err := work(st.Term); err != nil {
							b.Fatal(err)
						}
					}
					d.s.Reset()
				}
			}
		})
	}
}

// BenchmarkGrowth evaluates and folds each term.
func BenchmarkGrowth(b *testing.B) {
	for name := range growingFiles {
		growth(b, name, func(d *desk) func(term.Term) error {
			r := rewrite.NewReducer(d.Env, d.s)
			return func(t term.Term) error {
				result, err := r.Eval(b.Context(), t)
				if err == nil {
					_, err = r.Fold(b.Context(), result.Term, d.Env)
				}
				return err
			}
		})
	}
}

func BenchmarkGrowthOfTraces(b *testing.B) {
	growth(b, "terms that name a big definition", func(d *desk) func(term.Term) error {
		r := rewrite.NewReducer(d.Env, d.s)
		return func(t term.Term) error {
			stepper := r.Trace(b.Context(), t, rewrite.Outer)
			for {
				_, more, err := stepper.Step()
				if !more {
					return err
				}
			}
		}
	})
}

func BenchmarkGrowthOfTypes(b *testing.B) {
	growth(b, "a term after each link", func(d *desk) func(term.Term) error {
		checker := types.NewChecker(d.Env, d.s)
		return func(t term.Term) error {
			_, err := checker.Infer(nil, t)
			return err
		}
	})
}
