package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"skiff/rewrite"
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
	"chain of numerals": func(n int) string {
		return lines(n, "u# x = +") + lines(n, "+ x = #")
	},
}

// BenchmarkGrowth evaluates and folds each term as it comes.
func BenchmarkGrowth(b *testing.B) {
	for name, file := range growingFiles {
		for _, n := range []int{4000, 40_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				text := file(n)
				for b.Loop() {
					d := newDesk(b, "")
					r := rewrite.NewReducer(d.Env, d.s)
					for line := range strings.Lines(text) {
						for _, st := range d.must(line) {
							result, err := r.Eval(b.Context(), st.Term)
							if err == nil {
								_, err = r.Fold(b.Context(), result.Term, d.Env)
							}
							if err != nil {
								b.Fatal(err)
							}
						}
						d.s.Reset()
					}
				}
			})
		}
	}
}
