package optimize

import (
	"math"

	"skiff/term"
)

// noRule is the rule of a recursive function, which is never inlined.
const noRule = math.MaxUint32

// defineY makes the fixed-point combinator. The graph machine runs it by making
// a cycle, which saves building a function's body again at each call. It also
// makes one that calls itself by another name, and so makes no cycle.
func (o *simplifier) defineY() {
	if o.cost == size {
		return
	}
	define := func(y, callee ref) {
		fun := o.addRule(function, rule{arity: 1, constants: []ref{callee}, apps: [][2]uint32{{1, 0}, {0, 2}}, root: 3})
		o.at(y).fun = fun
	}
	y := o.add(value{kind: recursion, lacks: 1, rule: noRule})
	define(y, y)
	o.source.y, o.source.unfoldingY = y, o.add(*o.at(y))
	define(o.source.unfoldingY, o.add(value{kind: recursion, fun: o.source.unfoldingY}))
	if o.source.s != 0 && o.source.k != 0 {
		*o.note(shortestY(o.store)) = note{whole: true, shared: y}
	}
}

// chooseY returns the function to apply to g, which is fun unless that is Y and
// g hands its result straight to an unknown function. That may build a structure
// of any size around it, and a cycle would keep all of that alive.
func (o *simplifier) chooseY(fun, g ref) ref {
	v := o.at(g)
	if fun != o.source.y || v.lacks != 1 || v.rule == noRule {
		return fun
	}
	r := &o.rules[v.rule]
	self := uint32(r.arity - 1)
	for _, app := range r.apps {
		if app[0] < self && app[1] == self {
			return o.source.unfoldingY
		}
	}
	return fun
}

// mayBeY reports whether t is small, and is S A A or S (K (S I I)) A, which is
// what abstraction makes of Curry's fixed-point combinator.
func mayBeY(s *term.Store, t term.Term) bool {
	const maxSize = 64
	fun, half := s.Parts(t)
	head, first := s.Parts(fun)
	if head != term.S || s.Size(t) > maxSize || s.IsSymbol(half) {
		return false
	}
	k, mock := s.Parts(first)
	si, i := s.Parts(mock)
	fun, arg := s.Parts(si)
	return first == half || k == term.K && fun == term.S && arg == term.I && i == term.I
}

// shortestY returns John Tromp's fixed-point combinator, the shortest in S and K.
func shortestY(s *term.Store) term.Term {
	const S, K = term.S, term.K
	ssk := s.ApplyAll(S, S, K)
	return s.Apply(ssk, s.ApplyAll(S, s.Apply(K, s.ApplyAll(S, S, s.Apply(S, ssk))), K))
}

// startRecursion notes that a thunk is used within itself.
func (o *simplifier) startRecursion(r ref) {
	v := o.at(r)
	v.kind, v.rule = recursion, noRule
	if v.fun.tag() == inValues { // a named rule, which does no work before it has its arguments
		v.lacks = o.at(v.fun).lacks
	}
}

// fixedPoint recognises recursion, and returns the next head, or 0 if there is none.
func (o *simplifier) fixedPoint(head ref) ref {
	if head == o.source.y && o.level(*o.arg(0)) == 0 {
		// A closed function can call itself by name.
		self := o.add(value{kind: thunk})
		body := o.newCall(o.pop(), self, o.depth)
		o.at(self).fun = body
		return self
	}
	v := o.at(head)
	if v.lacks != 1 || v.rule == noRule || o.known(*o.arg(0)) != head || o.ration <= 0 {
		return 0
	}
	o.ration -= len(o.rules[v.rule].apps)
	// (λx. g (x x)) (λx. g (x x)) is Y g.
	g, ok := undouble(o.rules[v.rule])
	if !ok {
		return 0
	}
	o.pop()
	base := len(o.args)
	o.spread(head)
	fun := o.addRule(primitive, g)
	for len(o.args) > base {
		fun = o.newCall(fun, o.pop(), o.depth+1)
	}
	return o.newCall(o.source.y, fun, o.depth)
}

// undouble returns r with x in place of each x x, where x is its last
// parameter. It fails if r has no x x, or any other x.
func undouble(r rule) (rule, bool) {
	x := uint32(r.arity - 1)
	first := r.arity + len(r.constants)
	slots := make([]uint32, first, first+len(r.apps)) // the new number of each
	for i := range slots {
		slots[i] = uint32(i)
	}
	var apps [][2]uint32
	for _, app := range r.apps {
		switch {
		case app == [2]uint32{x, x}:
			slots = append(slots, x)
		case app[0] == x || app[1] == x:
			return rule{}, false
		default:
			slots = append(slots, uint32(first+len(apps)))
			apps = append(apps, [2]uint32{slots[app[0]], slots[app[1]]})
		}
	}
	return rule{arity: r.arity, constants: r.constants, apps: apps, root: slots[r.root]}, len(apps) < len(r.apps)
}
