package optimize

import (
	"slices"

	"skiff/term"
)

// sourceTerms is what the simplifier knows of the terms in the store.
type sourceTerms struct {
	rules      term.Rules
	notes      []note // by term
	vast       bool   // whether the source is too big to simplify as a tree
	s, k       ref    // the primitives S and K, if those have their usual rules
	y          ref    // the function Y f = f (Y f)
	unfoldingY ref    // the same, without a cycle
}

type note struct {
	parents uint8 // counted up to 2
	whole   bool  // it is simplified before it is called
	meaning ref   // of a symbol
	shared  ref   // the thunk that its owners share
}

const (
	// The source is best simplified as a tree, since much of what recurs in it is
	// mere plumbing. But if the tree is this many times the size of the graph,
	// a part of this size is simplified once, however many times it is called.
	maxUnfolding = 64
	// A rule this small, whose body has only its parameters, is a primitive.
	maxPrimitive = 4
)

// survey readies the simplifier for t.
func (o *simplifier) survey(t term.Term) {
	o.source.notes = make([]note, o.store.Len())
	nodes := 0
	for t := range o.store.Nodes(t) {
		nodes++
		o.source.notes[t].whole = o.cost == steps && mayBeY(o.store, t)
		fun, arg := o.store.Parts(t)
		for _, part := range [...]term.Term{fun, arg} {
			n := &o.source.notes[part]
			n.parents = min(n.parents+1, 2)
		}
	}
	o.ration, o.counting = 2000+4*nodes, 100_000+4*nodes
	o.source.vast = o.store.Size(t) > maxUnfolding*uint64(nodes)
	if s := o.meaning(term.S); o.hasShape(s, 3, [][2]uint32{{0, 2}, {1, 2}, {3, 4}}) {
		o.source.s = s
	}
	if k := o.meaning(term.K); o.hasShape(k, 2, nil) && o.rules[o.at(k).rule].root == 0 {
		o.source.k = k
	}
	o.defineY()
}

func (o *simplifier) note(t term.Term) *note {
	if missing := o.store.Len() - len(o.source.notes); missing > 0 {
		o.source.notes = append(o.source.notes, make([]note, missing)...)
	}
	return &o.source.notes[t]
}

// unwindTerm pushes the arguments of t, and returns its head.
func (o *simplifier) unwindTerm(t term.Term) ref {
	for {
		fun, arg := o.store.Parts(t)
		if fun == term.None {
			return o.meaning(t)
		}
		n := &o.source.notes[t]
		if n.whole || o.source.vast && n.parents > 1 && o.store.Size(t) >= maxUnfolding {
			return o.sharedTerm(t)
		}
		o.args = append(o.args, source(arg))
		if fun == arg && o.cost == steps {
			return o.sharedTerm(fun) // for fixedPoint
		}
		t = fun
	}
}

// sharedTerm returns the one value for all who share t.
func (o *simplifier) sharedTerm(t term.Term) ref {
	n := o.note(t)
	if n.shared != 0 {
		return n.shared
	}
	var shared ref
	switch fun, arg := o.store.Parts(t); {
	case fun != term.None:
		shared = o.add(value{kind: thunk, fun: o.newCall(source(fun), source(arg), 0)})
	case o.at(o.meaning(t)).kind == primitive:
		shared = o.add(value{kind: thunk, fun: o.meaning(t)})
	default:
		shared = o.meaning(t)
	}
	o.note(t).shared = shared
	return shared
}

// meaning returns the value of a symbol.
func (o *simplifier) meaning(t term.Term) ref {
	if known := o.note(t).meaning; known != 0 {
		return known
	}
	var meaning ref
	given, ok := o.source.rules.Rule(o.store.Symbol(t))
	switch {
	case !ok:
		meaning = o.add(value{kind: atom, fun: source(t)})
	case given.Arity == len(given.Body.Symbols) && len(given.Body.Apps) <= maxPrimitive:
		meaning = o.primitive(given)
	default:
		meaning = o.add(value{kind: thunk, fun: o.primitive(given)})
	}
	o.note(t).meaning = meaning
	return meaning
}

func (o *simplifier) primitive(given term.Rule) ref {
	r := rule{arity: given.Arity, apps: given.Body.Apps, root: given.Body.Root}
	for _, sym := range given.Body.Symbols[given.Arity:] {
		r.constants = append(r.constants, source(o.store.Intern(sym)))
	}
	o.ration += 4 * len(r.apps)
	return o.addRule(primitive, r)
}

func (o *simplifier) hasShape(r ref, arity int, apps [][2]uint32) bool {
	if o.at(r).kind != primitive {
		return false
	}
	rule := &o.rules[o.at(r).rule]
	return rule.arity == arity && slices.Equal(rule.apps, apps)
}

// known returns the value of r if that has been worked out, and otherwise r.
func (o *simplifier) known(r ref) ref {
	if r.tag() == inStore && o.note(r.term()).shared != 0 {
		r = o.note(r.term()).shared
	}
	if r.tag() == inValues && o.at(r).kind == link {
		return o.at(r).fun
	}
	return r
}
