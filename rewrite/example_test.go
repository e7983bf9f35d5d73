package rewrite_test

import (
	"context"
	"fmt"
	"log"

	"skiff/flatten"
	"skiff/rewrite"
	"skiff/term"
)

// Parse a term, evaluate it with the standard library, and flatten the result.
func Example() {
	ctx, s, env := context.Background(), term.NewStore(), rewrite.NewEnv()
	if err := env.Use("std"); err != nil {
		log.Fatal(err)
	}
	t, err := env.Read(ctx, s, `foldr (\x rest. f x rest) z (list 2 a b)`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := rewrite.NewReducer(env, s).Eval(ctx, t)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.String(result.Term))
	fmt.Println(s.String(s.Collect(flatten.Stream(s, result.Term))))
	// Output:
	// f a (f b z)
	// F F f f b a z
}

func ExampleReducer_Trace() {
	s := term.NewStore()
	r := rewrite.NewReducer(rewrite.NewEnv(), s)
	st := r.Trace(context.Background(), s.ApplyAll(term.W, term.I, s.Apply(term.W, term.I)), rewrite.Outer)
	for {
		rule, ok, err := st.Step()
		if !ok {
			fmt.Println(err)
			break
		}
		fmt.Println(rule.Name, "gives", s.String(st.Term()))
	}
	// Output:
	// W gives I (W I) (W I)
	// I gives W I (W I)
	// diverges: W I (W I) comes back every 2 steps
}

func ExampleEnv_Read() {
	s, env := term.NewStore(), rewrite.NewEnv()
	for _, text := range []string{"T x y = y x; T a", "T(KI)", "a; b", "S(K"} {
		if t, err := env.Read(context.Background(), s, text); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(s.String(t))
		}
	}
	// Output:
	// T a
	// T (K I)
	// text:1:4: only definitions, and then one term, can be read here
	// text:1:2: this "(" is never closed
}
