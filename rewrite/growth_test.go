package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"skiff/rewrite"
)

// lines joins the format for each i below n, which gets i and i+1.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", fmt.Sprint(i), fmt.Sprint(i+1))
	}
	return text.String()
}

// Each of these files should take time linear in n.
var growingFiles = map[string]func(n int) string{
	"redefined and folded": func(n int) string {
		return lines(n, "d%[1]s = f a%[1]s") + lines(n, "d%[1]s = g a%[1]s\nK d%[1]s b")
	},
	"aliases redefined": func(n int) string {
		return lines(n, "d%[1]s = K I") + lines(n, "d%[1]s = K S\nK I")
	},
	"big rule only named": func(n int) string {
		return "big x = x " + strings.ReplaceAll(lines(n, "a%[1]s"), "\n", " ") + "\n" + lines(n, "d%[1]s = K\nf big")
	},
	"F redefined over a chain": func(n int) string {
		return "other = F\nd0 x = K\n" + lines(n, "d%[2]s x = d%[1]s") + lines(n, fmt.Sprint("F = d", n))
	},
	"F redefined between chains": func(n int) string {
		return "d0 x = K\n" + lines(n, "d%[2]s x = d%[1]s\nu%[1]s x = F x") + lines(n, fmt.Sprint("F = d", n))
	},
	"chain of numerals": func(n int) string {
		return lines(n, "u%[1]s x = %[2]s") + lines(n, "%[2]s x = %[1]s")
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
