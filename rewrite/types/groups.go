package types

import (
	"slices"

	"skiff/term"
)

// A definition is a name whose scheme is yet to be found.
type definition struct {
	name   term.Term
	lambda term.Term // its rule, as a lambda over its parameters
}

// eachGroup calls define on the definitions that t needs and that have no
// scheme. Those that use each other come as one group, after the groups that
// they use. These are strong components, by Gabow's path-based method.
func (c *Checker) eachGroup(t term.Term, define func([]definition) error) error {
	type visit struct {
		index int         // in pending
		uses  []term.Term // the symbols of its rule that are yet to be looked at
	}
	var pending []definition // met, but not yet in a finished group
	var starts []int         // where in pending each group on the path starts
	indexes := map[term.Term]int{}
	path := []visit{{index: -1, uses: c.symbols(t)}}
	for {
		if err := c.graph.meter.Tick(); err != nil {
			return err
		}
		top := &path[len(path)-1]
		if len(top.uses) == 0 {
			if top.index < 0 {
				return nil
			}
			if starts[len(starts)-1] == top.index {
				if err := define(pending[top.index:]); err != nil {
					return err
				}
				pending, starts = pending[:top.index], starts[:len(starts)-1]
			}
			path = path[:len(path)-1]
			continue
		}
		name := top.uses[0]
		top.uses = top.uses[1:]
		if c.hasScheme(name) {
			continue
		}
		index, met := indexes[name]
		if met {
			for starts[len(starts)-1] > index {
				starts = starts[:len(starts)-1]
			}
		} else if rule, ok := c.rules.Rule(c.store.Symbol(name)); ok {
			d := definition{name, c.asLambda(rule)}
			indexes[name] = len(pending)
			starts = append(starts, len(pending))
			path = append(path, visit{len(pending), c.symbols(d.lambda)})
			pending = append(pending, d)
		}
	}
}

// hasScheme reports whether name has a scheme, and if so puts it in c.schemes.
func (c *Checker) hasScheme(name term.Term) bool {
	if _, ok := c.schemes[name]; ok {
		return true
	}
	s, ok := c.closed[c.store.Symbol(name)]
	if ok {
		c.schemes[name] = s
	}
	return ok
}

// symbols returns the distinct symbols of t, from left to right.
func (c *Checker) symbols(t term.Term) (symbols []term.Term) {
	for part := range c.store.Nodes(t) {
		if c.store.IsSymbol(part) {
			symbols = append(symbols, part)
		}
	}
	return symbols
}

func (c *Checker) asLambda(rule term.Rule) term.Term {
	t := c.store.Thaw(rule.Body)
	for _, param := range slices.Backward(rule.Body.Symbols[:rule.Arity]) {
		t = c.store.Lambda(c.store.Intern(param), t)
	}
	return t
}
