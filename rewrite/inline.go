package rewrite

import (
	"context"
	"slices"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// Inline returns t with each name replaced by the lambda term that was typed
// for it, unreduced: a rule is the lambda over its parameters, and recursion is
// [term.Store.Y]. S, K, I, B, C, W and the numerals stay, as do the symbols
// that have no rule. t may hold lambdas, and may be a definition's body.
//
// The result may be a small graph for a huge tree: the Output limit is left to
// the caller.
func (e *Env) Inline(ctx context.Context, s *term.Store, t term.Term, lim limit.Set) (term.Term, error) {
	return e.inline(lim.Meter(ctx, s.Bytes), s, t, s.Y(), isLetter)
}

// Pure is Inline with the combinators and numerals as lambdas too.
func (e *Env) Pure(ctx context.Context, s *term.Store, t term.Term, lim limit.Set) (term.Term, error) {
	const mostWritten = 1000 // a bigger numeral is a product or a power
	meter, basis := lim.Meter(ctx, s.Bytes), speller{s: s}
	t, err := e.inline(meter, s, t, s.Y(), isLetter)
	if err != nil {
		return term.None, err
	}
	t = s.Replace(t, func(leaf term.Term) term.Term {
		n, ok := s.Symbol(leaf).Numeral()
		switch {
		case !ok:
			return leaf
		case n <= mostWritten:
			return lambda.Church(s, n)
		}
		return basis.numeral(n)
	})
	return e.inline(meter, s, t, s.Y(), func(term.Term) bool { return false })
}

// inline replaces the names in t that do not stay, with y for recursion.
func (e *Env) inline(meter *limit.Meter, s *term.Store, t, y term.Term, stays func(term.Term) bool) (term.Term, error) {
	in := inliner{env: e, s: s, meter: meter, y: y, stays: stays}
	t = s.Replace(t, in.replace)
	if in.err != nil {
		return term.None, in.err
	}
	return t, nil
}

// An inliner walks the graph of which names use which.
type inliner struct {
	env   *Env
	s     *term.Store
	meter *limit.Meter
	y     term.Term
	stays func(symbol term.Term) bool
	names map[term.Term]*inlinedName
	err   error
}

// An inlinedName is a node of that graph.
type inlinedName struct {
	symbol     term.Term
	lambda     term.Term   // its rule as a lambda term
	recursive  bool        // whether that holds symbol
	uses       []term.Term // the symbols of that which are yet to visit
	index, low int         // as in Tarjan's algorithm
	result     term.Term
}

// replace returns what stands for a symbol.
func (in *inliner) replace(t term.Term) term.Term {
	t = in.env.bindLeaf(in.s, t)
	name := in.names[t]
	if name == nil {
		name = in.enter(t)
		if name == nil {
			return t
		}
		in.search(name)
	}
	if in.err != nil {
		return t
	}
	return name.result
}

// enter adds a symbol to the graph, unless it stays.
func (in *inliner) enter(t term.Term) *inlinedName {
	if in.stays(t) || in.err != nil {
		return nil
	}
	rule, ok := in.env.Source(in.s.Symbol(t))
	if !ok {
		return nil
	}
	in.err = in.meter.Spend(len(rule.Body.Symbols) + len(rule.Body.Apps))
	params, body := thawRule(in.s, rule)
	name := &inlinedName{symbol: t, lambda: lambda.Over(in.s, params, body), index: len(in.names), low: len(in.names)}
	for _, sym := range rule.Body.Symbols[rule.Arity:] {
		name.uses = append(name.uses, in.s.Intern(sym))
	}
	name.recursive = slices.Contains(name.uses, t)
	if in.names == nil {
		in.names = map[term.Term]*inlinedName{}
	}
	in.names[t] = name
	return name
}

// search solves root and all that it uses. It takes each group of names that
// use each other at once, after those that it needs: Tarjan's strong components.
func (in *inliner) search(root *inlinedName) {
	path, open := []*inlinedName{root}, []*inlinedName{root}
	for len(path) > 0 && in.err == nil {
		name := path[len(path)-1]
		if len(name.uses) == 0 {
			path = path[:len(path)-1]
			if name.low == name.index {
				first := len(open) - 1
				for open[first] != name {
					first--
				}
				in.solve(open[first:])
				open = open[:first]
			}
			continue
		}
		used := in.names[name.uses[0]]
		if used == nil {
			used = in.enter(name.uses[0])
			if used != nil {
				path, open = append(path, used), append(open, used)
				continue // and come back to it, for its low
			}
		} else if used.result == term.None {
			name.low = min(name.low, used.low)
		}
		name.uses = name.uses[1:]
	}
}

// solve finds the results for a group of names that use each other.
func (in *inliner) solve(group []*inlinedName) {
	s := in.s
	names, values := make([]term.Term, len(group)), make([]term.Term, len(group))
	for i, name := range group {
		names[i], values[i] = name.symbol, name.lambda
	}
	if len(group) > 1 || group[0].recursive {
		values = lambda.Recursive(s, in.y, names, values)
	}
	// Other names go in last and all at once, so that no result is walked again.
	list := s.Replace(s.ApplyAll(term.X, values...), in.replace)
	for _, name := range slices.Backward(group) {
		list, name.result = s.Parts(list)
	}
	in.err = in.meter.Spend(len(group))
}
