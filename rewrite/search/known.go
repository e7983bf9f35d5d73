package search

import (
	"context"
	"slices"

	"skiff/rewrite"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

const (
	knownSteps  = 100_000 // to bring the goal to a normal form
	knownOutput = 1 << 20 // symbols
	letterTries = 200_000 // to spell a built-in combinator in another basis
)

// Known returns the smallest answer to a problem from For that it can make
// without a search, by bracket abstraction, or None. That is right by its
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
		c.try(lambda.Recursive(s, s.Y(), []term.Term{problem.Unknown}, []term.Term{goal})[0])
		return c.best
	}
	c.offer(goal)
	c.try(goal)
	reducer := rewrite.NewReducer(env, s)
	reducer.Limits = limits
	if normal, err := reducer.Beta(ctx, goal, func(string) bool { return false }); err == nil {
		c.try(normal)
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

	spelt map[term.Term]term.Term // each built-in letter in the basis, or None
	best  term.Term
}

// try compiles a lambda term in several ways.
func (c *construction) try(goal term.Term) {
	var own string
	for _, t := range c.basis {
		if term.S <= t && t <= term.W {
			own += c.store.Symbol(t).Name
		}
	}
	bases := []string{own}
	if len(own) < len(c.basis) || c.expand(goal, own, rewrite.Eta) == term.None {
		bases = append(bases, "SK", "BCKW", "SKIBCW")
	}
	for _, letters := range bases {
		for _, how := range []rewrite.Abstraction{rewrite.Turner, rewrite.Tromp} {
			if t := c.expand(goal, letters, how); t != term.None {
				c.offer(c.store.Replace(t, c.spell))
			}
		}
	}
}

func (c *construction) expand(goal term.Term, letters string, how rewrite.Abstraction) term.Term {
	t, err := c.env.Expand(c.ctx, c.store, goal, letters, how, c.limits)
	if err != nil || letters == "" {
		return term.None
	}
	return t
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
		problem := Problem{Unknown: unknown, Equations: []Equation{{unknown, letter}}, Basis: c.basis, MaxTries: letterTries}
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
