package rewrite

import (
	"context"
	"errors"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// A Verdict is the answer to one link of a check.
type Verdict struct {
	Answer     Answer
	Difference *Difference // why, if the answer is Different
}

// CheckEqual is Compare, and says why two terms are different. The arguments
// that show it have names that mean nothing in env, whose rules r must have.
func (r *Reducer) CheckEqual(ctx context.Context, a, b term.Term, env *Env) (Verdict, error) {
	answer, difference, err := r.compare(ctx, a, b)
	if difference == nil {
		return Verdict{Answer: answer}, err
	}
	if difference.Depth > 0 {
		r.tellValues(ctx, difference, a, b)
	}
	r.nameArguments(difference, a, b, env)
	return Verdict{answer, difference}, nil
}

// CheckReduces says whether a reduces to b, by any steps in any order, or none.
// A name without parameters is the same as its definition. If either holds a
// lambda, the steps are beta steps and unfoldings. The answer is Equal if it
// does reduce, and otherwise Different, Irreducible or, with an error, Unknown.
func (r *Reducer) CheckReduces(ctx context.Context, a, b term.Term, env *Env) (Verdict, error) {
	const fewSteps = 1 << 12
	if a == term.None || b == term.None {
		return Verdict{}, term.ErrNone
	}
	z := standardizer{store: r.store, system: step.Combinators(r.rules, r.store)}
	beta := r.hasLambda(r.store.Apply(a, b))
	if beta {
		z.system = env.BetaSystem(r.store)
	}
	reduces, doubt := r.reducesWithin(ctx, fewSteps, &z, a, b)
	if reduces {
		return Verdict{Answer: Equal}, nil
	}
	// The machine is far quicker than a search, where it can tell.
	verdict, err := r.CheckEqual(ctx, a, b, env)
	switch {
	case verdict.Answer == Different:
		return verdict, nil
	case doubt == nil:
		return Verdict{Answer: Irreducible}, nil
	case ctx.Err() != nil:
		return Verdict{}, err
	case verdict.Answer == Equal && !beta && r.isNormal(ctx, b):
		return verdict, nil
	}
	reduces, err = r.reducesWithin(ctx, r.treeSteps(), &z, a, b)
	if over, ok := errors.AsType[*limit.Error](err); ok && over.Kind == limit.Steps {
		err = &limit.Error{Kind: limit.Steps, Max: r.Limits.Steps}
	}
	switch {
	case err != nil:
		return Verdict{}, err
	case reduces:
		return Verdict{Answer: Equal}, nil
	}
	return Verdict{Answer: Irreducible}, nil
}

// treeSteps returns the steps of a search that take as long as the limit's graph steps.
func (r *Reducer) treeSteps() uint64 {
	const cost, least = 128, 1 << 16
	return max(r.Limits.Steps/cost, min(r.Limits.Steps, least))
}

// isNormal reports whether t is in normal form, but for its names.
func (r *Reducer) isNormal(ctx context.Context, t term.Term) bool {
	result, err := r.Eval(ctx, t)
	return err == nil && r.soonReduces(result.Term, t)
}

// withSteps runs do with a step limit of at most so many.
func (r *Reducer) withSteps(steps uint64, do func()) {
	before := r.Limits.Steps
	if before == 0 || steps < before {
		r.Limits.Steps = steps
	}
	do()
	r.Limits.Steps = before
}

// reducesWithin searches for a reduction from a to b, for so many steps.
func (r *Reducer) reducesWithin(ctx context.Context, steps uint64, z *standardizer, a, b term.Term) (bool, error) {
	lim := r.Limits
	lim.Steps = steps
	z.meter = lim.Meter(ctx, z.bytes)
	return z.reduces(a, b)
}

func (r *Reducer) hasLambda(t term.Term) bool {
	for part := range r.store.Nodes(t) {
		if _, _, ok := r.store.AsLambda(part); ok {
			return true
		}
	}
	return false
}
