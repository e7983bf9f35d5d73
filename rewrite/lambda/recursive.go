package lambda

import "skiff/term"

// Recursive solves the equations names[i] = values[i], where each name is a
// symbol that any of the values may hold. It returns a lambda term for each
// name, with no name left in it. The term y is the fixed-point combinator to
// use, such as [term.Store.Y].
//
// A lone equation f = M gives y (λf. M). Several give one fixed point, of a
// balanced tree of pairs, so that each name is a short path of selectors.
func Recursive(s *term.Store, y term.Term, names, values []term.Term) []term.Term {
	self := selfFor(s, names, values)
	place := make(map[term.Term]int, len(names))
	for i, name := range names {
		place[name] = i
	}
	whole := values[0]
	if len(values) > 1 {
		whole = pairs(s, Unused(s, "pick", values...), values)
	}
	inner := leaves(s, self, len(names), nil)
	tied := s.Replace(whole, func(sym term.Term) term.Term {
		if i, ok := place[sym]; ok {
			return inner[i]
		}
		return sym
	})
	return leaves(s, s.Apply(y, s.Lambda(self, tied)), len(names), nil)
}

// selfFor returns the variable for the fixed point. A lone equation's has its name, if it can.
func selfFor(s *term.Store, names, values []term.Term) term.Term {
	if len(names) > 1 {
		return Unused(s, "group", values...)
	}
	name := s.Symbol(names[0]).Name
	self := Variable(s, name)
	for sym := range symbols(s, values[0]) {
		if sym == self && self != names[0] {
			return Unused(s, name, values[0])
		}
	}
	return self
}

// pairs returns a balanced tree of pairs, λv. v left right, with values as its
// leaves. It recurses only to the logarithm of their number.
func pairs(s *term.Store, v term.Term, values []term.Term) term.Term {
	if len(values) == 1 {
		return values[0]
	}
	half := len(values) / 2
	return s.Lambda(v, s.ApplyAll(v, pairs(s, v, values[:half]), pairs(s, v, values[half:])))
}

// leaves appends the terms that select each of the n leaves of such a tree.
func leaves(s *term.Store, tree term.Term, n int, list []term.Term) []term.Term {
	if n == 1 {
		return append(list, tree)
	}
	a, b := Variable(s, "a"), Variable(s, "b")
	list = leaves(s, s.Apply(tree, s.Lambda(a, s.Lambda(b, a))), n/2, list)
	return leaves(s, s.Apply(tree, s.Lambda(a, s.Lambda(b, b))), n-n/2, list)
}
