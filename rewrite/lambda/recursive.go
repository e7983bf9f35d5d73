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
	tied := s.Replace(pairs(s, values), func(sym term.Term) term.Term {
		if i, ok := place[sym]; ok {
			return member(s, self, i, len(names))
		}
		return sym
	})
	whole := s.Apply(y, s.Lambda(self, tied))
	solutions := make([]term.Term, len(names))
	for i := range solutions {
		solutions[i] = member(s, whole, i, len(names))
	}
	return solutions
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

// pairs returns a balanced tree of pairs with values as its leaves.
func pairs(s *term.Store, values []term.Term) term.Term {
	if len(values) == 1 {
		return values[0]
	}
	pick := Unused(s, "pick", values...)
	var tree func(values []term.Term) term.Term // recurses only to the logarithm of their number
	tree = func(values []term.Term) term.Term {
		if len(values) == 1 {
			return values[0]
		}
		half := len(values) / 2
		return s.Lambda(pick, s.ApplyAll(pick, tree(values[:half]), tree(values[half:])))
	}
	return tree(values)
}

// member selects leaf i from a tree of n that pairs made.
func member(s *term.Store, tree term.Term, i, n int) term.Term {
	for n > 1 {
		a, b := Variable(s, "a"), Variable(s, "b")
		half, chosen := n/2, a
		if i < half {
			n = half
		} else {
			i, n, chosen = i-half, n-half, b
		}
		tree = s.Apply(tree, s.Lambda(a, s.Lambda(b, chosen)))
	}
	return tree
}
