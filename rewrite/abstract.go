package rewrite

import (
	"context"
	"errors"
	"fmt"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/choice"
	"skiff/term/limit"
)

// An Abstraction is a way to compile lambdas to combinators. All four agree
// extensionally, and differ in the size of what they make.
type Abstraction uint8

const (
	Eta    Abstraction = iota // Curry's rules, and [x] M x = M
	Curry                     // [x] x = I, [x] M = K M if M lacks x, [x] M N = S ([x] M) ([x] N)
	Turner                    // Eta, with B or C for S where one side lacks x
	Tromp                     // Eta, with the five rules by which Tromp saves bits in S and K
)

func abstractions() []string { return []string{"eta", "curry", "turner", "tromp"} }

// String, Set and Type make an Abstraction a flag's value.
func (a Abstraction) String() string { return abstractions()[a] }

// Type names the kind of value in a flag's help.
func (*Abstraction) Type() string { return "abstraction" }

// Set picks the abstraction of that name.
func (a *Abstraction) Set(name string) error { return choice.Set(a, name, abstractions()) }

// Scheme returns the clauses of a.
func (a Abstraction) Scheme() lambda.Scheme {
	switch a {
	case Curry:
		return lambda.Scheme{}
	case Turner:
		return lambda.Scheme{Eta: true, B: term.B, C: term.C}
	}
	return lambda.Scheme{Eta: true, Tromp: a == Tromp}
}

// Compile returns t with each Lambda node replaced by combinators, in time
// linear in t and the result. A Bound symbol that no lambda binds stays.
func (a Abstraction) Compile(ctx context.Context, s *term.Store, t term.Term, lim limit.Set) (term.Term, error) {
	t, err := lambda.NewCompiler(s, lim.Meter(ctx, s.Bytes)).Compile(t, a.Scheme())
	return t, a.advise(err)
}

// advise adds the name of a smaller abstraction to the error for a big result.
func (a Abstraction) advise(err error) error {
	over, ok := errors.AsType[*limit.Error](err)
	if !ok || over.Kind != limit.Output {
		return err
	}
	advice := "turner makes smaller terms"
	if a == Turner {
		advice = "tromp may make a smaller term, and named rules need no abstraction"
	}
	return fmt.Errorf("the %s abstraction is too big (%s): %w", a, advice, err)
}
