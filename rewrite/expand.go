package rewrite

import (
	"context"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// Expand returns t with names replaced by what they mean: a rule by its
// abstraction under a, and recursion by a fixed point. The result is
// extensionally equal to t. Plain names are resolved first, so t may be a
// definition's body.
//
// With no basis, the built-ins and numerals stay. With one, such as "SK" or
// "BCKW", only its letters stay, and the symbols that have no rule.
func (e *Env) Expand(ctx context.Context, s *term.Store, t term.Term, basis string, a Abstraction, lim limit.Set) (term.Term, error) {
	if basis != "" {
		if err := CheckBasis(basis); err != nil {
			return term.None, err
		}
	}
	meter := lim.Meter(ctx, s.Bytes)
	x := expander{
		env: e, s: s, how: a,
		basis:    speller{s: s, letters: basis},
		meter:    meter,
		compiler: lambda.NewCompiler(s, meter),
	}
	t = s.Replace(t, x.spell)
	if x.err != nil {
		return term.None, x.err
	}
	if err := lim.Fits(s.Size(t)); err != nil {
		return term.None, err
	}
	return t, nil
}

// An expander keeps its first error.
type expander struct {
	env      *Env
	s        *term.Store
	how      Abstraction
	basis    speller
	meter    *limit.Meter
	compiler *lambda.Compiler
	err      error
	names    map[term.Term]*expansion
}

// An expansion is a name with a rule, as a node of the graph of what uses what.
type expansion struct {
	symbol     term.Term
	lambda     term.Term   // its rule as a lambda term
	uses       []term.Term // the symbols of that which are yet to visit
	index, low int         // as in Tarjan's algorithm
	result     term.Term
}

// spell returns the expansion of a symbol.
func (x *expander) spell(t term.Term) term.Term {
	sym := x.s.Symbol(t)
	if sym.Home == term.User {
		sym, _ = x.env.Resolve(sym.Name)
		t = x.s.Intern(sym)
	}
	if n, ok := sym.Numeral(); ok && x.basis.letters != "" {
		return x.basis.numeral(n)
	}
	if term.S <= t && t <= term.W {
		return x.basis.letter(t)
	}
	name := x.names[t]
	if name == nil {
		if name = x.enter(t); name == nil {
			return t
		}
		x.search(name)
	}
	if x.err != nil {
		return t
	}
	return name.result
}

// enter adds a symbol to the graph, unless it needs no abstraction.
func (x *expander) enter(t term.Term) *expansion {
	sym := x.s.Symbol(t)
	if sym.Home == term.Builtin && (x.basis.letters == "" || t <= term.W) {
		return nil
	}
	rule, ok := x.env.Rule(sym)
	if !ok {
		return nil
	}
	if sym.Home != term.User {
		rule = libraryRule(sym).source
	}
	body, params := thawRule(x.s, rule)
	name := &expansion{symbol: t, lambda: body, index: len(x.names), low: len(x.names)}
	for i := range params {
		name.lambda = x.s.Lambda(params[len(params)-1-i], name.lambda)
	}
	for _, sym := range rule.Body.Symbols[rule.Arity:] {
		name.uses = append(name.uses, x.s.Intern(sym))
	}
	if x.names == nil {
		x.names = map[term.Term]*expansion{}
	}
	x.names[t] = name
	return name
}

// search expands root and all that it uses, each group of names that use each
// other at once, and after those that it needs: Tarjan's strong components.
func (x *expander) search(root *expansion) {
	path, open := []*expansion{root}, []*expansion{root}
	for len(path) > 0 && x.err == nil {
		x.err = x.meter.Tick()
		name := path[len(path)-1]
		if len(name.uses) == 0 {
			if path = path[:len(path)-1]; name.low == name.index {
				first := len(open) - 1
				for open[first] != name {
					first--
				}
				x.solve(open[first:])
				open = open[:first]
			}
			continue
		}
		used := x.names[name.uses[0]]
		if used == nil {
			if used = x.enter(name.uses[0]); used != nil {
				path, open = append(path, used), append(open, used)
				continue // and come back to it, for its low
			}
		} else if used.result == term.None {
			name.low = min(name.low, used.low)
		}
		name.uses = name.uses[1:]
	}
}

// solve expands a group of names that use each other.
func (x *expander) solve(group []*expansion) {
	s := x.s
	names, values := make([]term.Term, len(group)), make([]term.Term, len(group))
	for i, name := range group {
		names[i], values[i] = name.symbol, name.lambda
	}
	recursive := len(group) > 1
	for part := range s.Nodes(values[0]) {
		recursive = recursive || part == names[0]
	}
	if recursive {
		values = lambda.Recursive(s, x.basis.fixedPoint(), names, values)
	}
	how := x.how
	if s.Symbol(group[0].symbol).Home == term.Builtin {
		how = x.basis.best()
	}
	// Other names go in last, so that no expansion is walked again.
	list, err := x.compiler.Compile(s.ApplyAll(term.X, values...), how.Scheme())
	if err != nil {
		x.err = how.advise(err)
		return
	}
	list = s.Replace(list, x.spell)
	for i := len(group) - 1; i >= 0; i-- {
		list, group[i].result = s.Parts(list)
	}
}
