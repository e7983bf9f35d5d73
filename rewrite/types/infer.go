package types

import (
	"slices"
	"unsafe"

	"skiff/term"
)

// An inference types a term, or a group of definitions, whose other
// definitions have their schemes. A part that the DAG shares is typed once, as
// if a let had named it, and each use copies that scheme.
type inference struct {
	checker    *Checker
	definition term.Term         // the name whose rule is being typed, or None
	bound      map[term.Term]ref // the variables in scope, and the group's own names
	shared     map[term.Term]sharedPart

	scope  int32 // numbers the innermost lambda that is being typed
	scopes int32 // how many have been numbered
	// These count the uses of bound and of free symbols. A part has none if
	// the count is the same after it as before.
	boundUses, freeUses uint32

	tasks []task
	types []ref // of the parts that are done
}

// A sharedPart is what is known of a part with several parents.
type sharedPart struct {
	scheme scheme
	// scope is the only one in which the scheme holds, since elsewhere the
	// part's variables may have other binders. It is anyScope if there are none.
	scope int32
}

const anyScope = -1

// A task is work on a term, with what the work will need from before its parts.
type task struct {
	do   action
	term term.Term

	shadowed            ref    // for endLambda: the outer type of the variable, if any
	scope               int32  // for endLambda: the outer scope
	boundUses, freeUses uint32 // for endShared
}

type action uint8

const (
	begin action = iota
	endApplication
	endLambda
	endShared
)

// infer returns the type of t.
func (in *inference) infer(t term.Term) (ref, error) {
	in.countParents(t)
	in.shared = nil
	in.tasks = append(in.tasks, task{do: begin, term: t})
	for len(in.tasks) > 0 {
		next := in.tasks[len(in.tasks)-1]
		in.tasks = in.tasks[:len(in.tasks)-1]
		err := in.reserve()
		if err != nil {
			return 0, err
		}
		switch next.do {
		case begin:
			err = in.begin(next.term)
		case endApplication:
			err = in.endApplication(next.term)
		case endLambda:
			in.endLambda(next)
		case endShared:
			err = in.endShared(next)
		}
		if err != nil {
			return 0, err
		}
	}
	return in.pop(), nil
}

// reserve makes room for what one task adds, apart from copies of schemes.
func (in *inference) reserve() error {
	const mostNodes, mostTasks = 4, 4
	g := &in.checker.graph
	if len(in.tasks)+mostTasks > cap(in.tasks) {
		more := cap(in.tasks) + 4*mostTasks
		if err := g.keep(2 * int64(more) * int64(unsafe.Sizeof(task{}))); err != nil {
			return err
		}
		in.tasks = slices.Grow(in.tasks, more)
	}
	return g.reserve(mostNodes)
}

// countParents notes which parts of t have none, one, or more.
func (in *inference) countParents(t term.Term) {
	s := in.checker.store
	parents := in.checker.parents
	parents = append(parents, make([]uint8, max(s.Len()-len(parents), 0))...)
	for part := range s.Nodes(t) {
		fun, arg := s.Parts(part)
		parents[part] = 0
		parents[fun] = min(parents[fun]+1, 2)
		parents[arg] = min(parents[arg]+1, 2)
	}
	in.checker.parents = parents
}

func (in *inference) push(r ref) { in.types = append(in.types, r) }

func (in *inference) pop() ref {
	r := in.types[len(in.types)-1]
	in.types = in.types[:len(in.types)-1]
	return r
}

func (in *inference) begin(t term.Term) error {
	s, g := in.checker.store, &in.checker.graph
	if s.IsSymbol(t) {
		return in.symbol(t)
	}
	if in.checker.parents[t] > 1 {
		known, ok := in.shared[t]
		if ok && known.scope == in.scope {
			in.boundUses++
		}
		if ok && (known.scope == in.scope || known.scope == anyScope) {
			return in.use(known.scheme)
		}
		in.tasks = append(in.tasks, task{do: endShared, term: t, boundUses: in.boundUses, freeUses: in.freeUses})
		g.level++
	}
	v, body, isLambda := s.AsLambda(t)
	if !isLambda {
		fun, arg := s.Parts(t)
		in.tasks = append(in.tasks, task{do: endApplication, term: t}, task{do: begin, term: arg}, task{do: begin, term: fun})
		return nil
	}
	in.tasks = append(in.tasks, task{do: endLambda, term: v, shadowed: in.bound[v], scope: in.scope}, task{do: begin, term: body})
	if in.bound == nil {
		in.bound = map[term.Term]ref{}
	}
	in.bound[v] = g.variable()
	in.scopes++
	in.scope = in.scopes
	return nil
}

func (in *inference) symbol(t term.Term) error {
	c, g := in.checker, &in.checker.graph
	if in.bound[t] != 0 {
		in.boundUses++
		in.push(in.bound[t])
		return nil
	}
	if s, ok := c.schemes[t]; ok {
		return in.use(s)
	}
	if n, ok := c.store.Symbol(t).Numeral(); ok {
		in.push(g.numeral(n))
		return nil
	}
	if c.free[t] == 0 {
		r := g.variable()
		g.nodes[r].level = 0 // every use shares it
		c.free[t] = r
		c.order = append(c.order, t)
	}
	in.freeUses++
	in.push(c.free[t])
	return nil
}

// use pushes a fresh copy of s.
func (in *inference) use(s scheme) error {
	if s.open {
		in.freeUses++
	}
	r, err := in.checker.graph.instantiate(s)
	in.push(r)
	return err
}

func (in *inference) endApplication(t term.Term) error {
	g := &in.checker.graph
	arg := in.pop()
	fun := in.pop()
	if known := g.nodes[g.find(fun)]; known.from != 0 && !g.recording { // which saves two nodes
		in.push(known.to)
		return g.unify(known.from, arg)
	}
	result := g.variable()
	in.push(result)
	return g.equate(equation{left: fun, right: g.arrow(arg, result), application: t, definition: in.definition})
}

func (in *inference) endLambda(end task) {
	body := in.pop()
	in.push(in.checker.graph.arrow(in.bound[end.term], body))
	in.bound[end.term], in.scope = end.shadowed, end.scope
}

func (in *inference) endShared(end task) error {
	g := &in.checker.graph
	s, err := g.generalize(in.pop(), g.level)
	if err != nil {
		return err
	}
	g.level--
	if err := g.keep(s.bytes()); err != nil {
		return err
	}
	s.open = in.freeUses != end.freeUses
	known := sharedPart{scheme: s, scope: in.scope}
	if in.boundUses == end.boundUses {
		known.scope = anyScope
	}
	if in.shared == nil {
		in.shared = map[term.Term]sharedPart{}
	}
	in.shared[end.term] = known
	return in.use(s)
}
