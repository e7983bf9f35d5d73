package rewrite

import (
	"context"
	"errors"
	"io"

	"skiff/rewrite/lambda/optimize"
	"skiff/term"
	"skiff/term/choice"
	"skiff/term/limit"
)

// A Shape is a kind of value that a term can encode. The zero Shape is none.
// *Shape is a flag value.
type Shape uint8

const (
	Nat  Shape = iota + 1 // a Church numeral
	Bool                  // a choice of the first argument of two, or the second
	List                  // nested pairs, a Church fold or a Scott list
)

func shapeNames() []string { return []string{Nat: "nat", Bool: "bool", List: "list"} }

func (s Shape) String() string { return shapeNames()[s] }

// Set chooses the shape by its name.
func (s *Shape) Set(name string) error { return choice.Set(s, name, shapeNames()) }

// Type names the flag's value in help.
func (*Shape) Type() string { return "shape" }

// Decode returns the value that t encodes, as text, and the graph steps taken.
// It has show write the normal form of an element that encodes nothing.
//
// A value depends only on what t does, so a long job starts again on a term that
// the optimizer has made of t. The steps of both tries are counted.
func (r *Reducer) Decode(ctx context.Context, t term.Term, as Shape, show func(io.Writer, term.Term) error) (text string, steps uint64, err error) {
	trial := r.newDecoder(show)
	trialSteps := 1<<18 + 64*r.maxNodes(t)
	r.withSteps(trialSteps, func() { err = trial.run(ctx, t, as) })
	over, ok := errors.AsType[*limit.Error](err)
	if !ok || over.Kind != limit.Steps || over.Max == r.Limits.Steps {
		return trial.result(err)
	}
	plain := r.newDecoder(show)
	plain.spent = r.meter.Steps
	if trial.shown {
		return plain.result(plain.run(ctx, t, as))
	}
	text, plain.spent, err = r.decodeOptimized(ctx, trial.term, as, plain.spent)
	if err == errNeedsNormalForm {
		return plain.result(plain.run(ctx, t, as))
	}
	if _, diverges := err.(*Divergence); !diverges {
		return text, plain.spent, err
	}
	// That proof speaks of the optimizer's rules. One in the user's is worth a wait.
	r.withSteps(16*plain.spent, func() { err = plain.run(ctx, t, as) })
	if _, diverges := err.(*Divergence); !diverges && ctx.Err() == nil {
		err = &Divergence{Proof: "an optimised form of the term provably never gives a value"}
	}
	return plain.result(err)
}

// errNeedsNormalForm says that a list has an item that only its normal form can
// show, which the optimizer does not keep.
var errNeedsNormalForm = errors.New("an item is no value")

func (r *Reducer) decodeOptimized(ctx context.Context, t term.Term, as Shape, spent uint64) (text string, steps uint64, err error) {
	r.Release()
	program, err := optimize.Compile(r.Limits.Meter(ctx, r.store.Bytes), r.store, r.rules, t)
	if err != nil {
		return "", spent, err
	}
	fast := NewReducer(program, r.store)
	defer fast.Release()
	fast.Limits = r.Limits
	d := fast.newDecoder(nil)
	d.spent = spent
	return d.result(d.run(ctx, program.Term, as))
}
