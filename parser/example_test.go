package parser_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"skiff/parser"
	"skiff/term"
)

func ExampleParse() {
	st, err := parser.Parse(`let twice = λfx.f(fx) in twice(KI)`)
	fmt.Println(st, err)
	// Output: (λtwice. twice (K I)) (λf x. f (f x)) <nil>
}

func Example() {
	store := term.NewStore()
	p := parser.Parser{Store: store} // for names and libraries, give both a *rewrite.Env as their Scope
	w := parser.Writer{Store: store}
	sc := parser.NewScanner("terms.ski", strings.NewReader("S(KS)K; ``skk\nS(K(SS)K"), parser.Plain, 0)
	for src, err := sc.Next(); err == nil; src, err = sc.Next() {
		st, err := p.Parse(context.Background(), src)
		if e, ok := err.(*parser.Error); ok {
			fmt.Printf("%v\n%s\n", e, e.Excerpt())
		} else if w.Term(os.Stdout, st.Term, parser.Wolfram) == nil {
			fmt.Println()
		}
	}
	// Output:
	// s[k[s]][k]
	// s[k][k]
	// terms.ski:2:2: this "(" is never closed
	//     S(K(SS)K
	//      ^
}
