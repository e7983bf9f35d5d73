package search

import (
	"context"
	"slices"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

const (
	knownSteps  = 100_000 // for any one reduction
	knownOutput = 1 << 20 // symbols
	letterTries = 200_000 // to spell a built-in combinator in another basis
)

// Known returns the smallest answer to a problem from For that it can make
// without a search, by bracket abstraction and the optimiser, or None. That is right by its
// making, though == may be unable to confirm a recursive one.
func Known(ctx context.Context, env *rewrite.Env, s *term.Store, problem Problem, limits limit.Set) term.Term {
	params, body, ok := problem.asRule(env, s)
	if !ok {
		return term.None
	}
	limits.Steps, limits.Output = knownSteps, knownOutput
	c := construction{ctx: ctx, env: env, store: s, limits: limits, basis: problem.Basis, spelt: map[term.Term]term.Term{}}
	goal := lambda.Over(s, params, body)
	if slices.Contains(slices.Collect(s.Nodes(goal)), problem.Unknown) {
		goal = lambda.Recursive(s, s.Y(), []term.Term{problem.Unknown}, []term.Term{goal})[0]
	}
	c.offer(goal)
	var own string
	for _, t := range problem.Basis {
		if term.S <= t && t <= term.W {
			own += s.Symbol(t).Name
		}
	}
	if own != "" {
		c.try(goal, own)
	}
	if len(own) < len(problem.Basis) || c.best == term.None {
		for _, letters := range []string{"SK", "BCKW", "SKIBCW"} {
			c.try(goal, letters)
		}
	}
	return c.best
}

// A construction is one call of Known. Any way that fails is only passed over.
type construction struct {
	ctx    context.Context
	env    *rewrite.Env
	store  *term.Store
	limits limit.Set
	basis  []term.Term

	spelt map[term.Term]term.Term // each built-in letter in the basis, or else itself
	best  term.Term
}

// try shrinks a lambda term over some built-in letters, and spells those in the basis.
func (c *construction) try(goal term.Term, letters string) {
	t, err := c.env.Shrink(c.ctx, c.store, goal, letters, parser.Plain, rewrite.Tromp, c.limits)
	if err == nil {
		c.offer(c.store.Replace(t, c.spell))
	}
}

// spell returns a built-in letter in the basis, if a short search finds a way.
// It leaves any other symbol as it is.
func (c *construction) spell(letter term.Term) term.Term {
	if letter > term.W || slices.Contains(c.basis, letter) {
		return letter
	}
	if c.spelt[letter] == term.None {
		c.spelt[letter] = letter
		unknown := newUnknown(c.store)
		problem := Problem{Unknown: unknown, Equations: []Equation{{unknown, letter}}, Basis: c.basis, MaxTries: letterTries, Care: Hasty}
		if found, err := Find(c.ctx, c.env, c.store, problem, c.limits); err == nil {
			c.spelt[letter] = found.Answers[0]
		}
	}
	return c.spelt[letter]
}

// offer keeps t if it is over the basis, and the smallest so far.
func (c *construction) offer(t term.Term) {
	s := c.store
	for part := range s.Nodes(t) {
		if s.IsSymbol(part) && !slices.Contains(c.basis, part) {
			return
		}
	}
	if c.best == term.None || s.Size(t) < s.Size(c.best) {
		c.best = t
	}
}
