package graph_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"skiff/rewrite"
	"skiff/rewrite/graph"
	"skiff/term"
	"skiff/term/limit"
)

func ExampleMachine() {
	ctx, s := context.Background(), term.NewStore()
	m := graph.New(rewrite.NewEnv())
	m.Start(s, limit.Set{Steps: 1000}.Meter(ctx, m.Bytes))
	if err := errors.Join(m.Push(s.ApplyAll(term.S, term.K, term.K, term.X)), m.Normalize()); err != nil {
		fmt.Println(err)
		return
	}
	t, err := m.Read()
	fmt.Println(s.String(t), m.Steps(), err)
	// Output: X 2 <nil>
}

func ExampleRun() {
	s := term.NewStore()
	tail := s.ApplyAll(term.S, term.I, s.Apply(term.K, s.Apply(term.K, term.I)))
	exit, err := graph.Run(context.Background(), s, rewrite.NewEnv(), tail, strings.NewReader("skiff\n"), os.Stdout, limit.Set{})
	fmt.Println(exit, err)
	// Output:
	// kiff
	// 0 <nil>
}
