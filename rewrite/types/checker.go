package types

import (
	"slices"
	"strings"

	"skiff/term"
	"skiff/term/limit"
)

// A Checker finds the types of the terms of one store. It serves one goroutine,
// and outlasts resets of the store and changes to the rules.
type Checker struct {
	// Brief writes the application at fault, cut to a line. NewChecker sets
	// it to Store.Brief, which does not know lambdas.
	Brief func(term.Term) string

	rules   term.Rules
	store   *term.Store
	graph   graph
	parents []uint8 // scratch space for inference

	// closed has the schemes that hold in every term, at that version of the rules.
	closed      map[term.Symbol]scheme
	closedNames map[string]bool // the names of those symbols
	closedBytes int64
	version     uint64

	// The rest is about the current term.
	schemes map[term.Term]scheme // of the definitions that it needs
	free    map[term.Term]ref    // the types of its free symbols
	order   []term.Term          // those symbols, as they were met
}

// NewChecker returns a checker for the terms of s. The terms, and the bodies of
// the rules, may hold lambdas.
func NewChecker(rules term.Rules, s *term.Store) *Checker {
	return &Checker{Brief: s.Brief, rules: rules, store: s, schemes: map[term.Term]scheme{}, free: map[term.Term]ref{}}
}

// Infer returns the principal typing of t, or an *Error if it has none, or the
// meter's error. The time is near linear in the DAG of t and in the types of
// its shared parts. The result may be vast as text: see Type.Size.
func (c *Checker) Infer(m *limit.Meter, t term.Term) (Typing, error) {
	c.start(m, false)
	root, err := c.solve(t)
	if err == errCycle {
		return Typing{}, c.explain(m, t)
	}
	if err != nil {
		return Typing{}, err
	}
	roots := []ref{root}
	for _, sym := range c.order {
		roots = append(roots, c.free[sym])
	}
	types, err := c.export(roots...)
	if err != nil {
		return Typing{}, err
	}
	typing := Typing{Type: types[0]}
	for i, sym := range c.order {
		typing.Context = append(typing.Context, Assumption{c.store.Symbol(sym), types[i+1]})
	}
	return typing, nil
}

func (c *Checker) start(m *limit.Meter, recording bool) {
	const small = 1 << 10 // the memory of a bigger term is given back
	memory := m.Limits().Memory
	if c.closed == nil || !c.closedHolds() || memory != 0 && c.closedBytes > memory/4 {
		c.closed, c.closedNames, c.closedBytes = map[term.Symbol]scheme{}, map[string]bool{}, 0
	}
	c.version = c.rules.Version()
	if cap(c.graph.nodes) > small {
		c.graph, c.parents, c.order = graph{}, nil, nil
		c.schemes, c.free = map[term.Term]scheme{}, map[term.Term]ref{}
	}
	clear(c.schemes)
	clear(c.free)
	c.order = c.order[:0]
	g := &c.graph
	g.meter, g.kept, g.level, g.epoch = m, c.closedBytes, 0, 0
	g.nodes = append(g.nodes[:0], node{})
	g.equations, g.recording = g.equations[:0], recording
}

// A History tells which names have had one meaning and then another since a
// version, if it can. With rules that have one, as a rewrite.Env does, a Checker
// keeps the types of definitions while other names change.
type History interface {
	Redefined(since uint64) (names []string, ok bool)
}

// closedHolds reports whether the closed schemes are still right. Each name
// that one of them rests on has a closed scheme too, or else is a numeral.
func (c *Checker) closedHolds() bool {
	if c.version == c.rules.Version() {
		return true
	}
	history, ok := c.rules.(History)
	if !ok {
		return false
	}
	names, ok := history.Redefined(c.version)
	return ok && !slices.ContainsFunc(names, func(name string) bool {
		_, isNumeral := term.Symbol{Name: name, Home: term.Builtin}.Numeral()
		return isNumeral || c.closedNames[name]
	})
}

// solve types the definitions that t needs, and then t.
func (c *Checker) solve(t term.Term) (ref, error) {
	if err := c.eachGroup(t, c.define); err != nil {
		return 0, err
	}
	in := inference{checker: c}
	root, err := in.infer(t)
	if err != nil {
		return 0, err
	}
	return root, c.graph.occursCheck(1)
}

// define finds the schemes of a group of definitions that use each other.
func (c *Checker) define(group []definition) error {
	g := &c.graph
	firstNode, firstEquation := len(g.nodes), len(g.equations)
	if err := g.reserve(len(group)); err != nil {
		return err
	}
	g.level = 1
	in := inference{checker: c, bound: map[term.Term]ref{}}
	for _, d := range group {
		in.bound[d.name] = g.variable()
	}
	for _, d := range group {
		in.definition = d.name
		body, err := in.infer(d.lambda)
		if err == nil {
			err = g.equate(equation{left: in.bound[d.name], right: body, definition: d.name})
		}
		if err != nil {
			return err
		}
	}
	g.level = 0

	open := in.freeUses > 0
	if !open {
		if err := g.occursCheck(ref(firstNode)); err != nil {
			return err
		}
	}
	for _, d := range group {
		s, err := g.generalize(in.bound[d.name], 1)
		if err != nil {
			return err
		}
		s.open = open
		if err := c.remember(d.name, s); err != nil {
			return err
		}
	}
	if !open { // nothing refers to its nodes any more
		g.nodes, g.equations = g.nodes[:firstNode], g.equations[:firstEquation]
	}
	return nil
}

func (c *Checker) remember(name term.Term, s scheme) error {
	c.schemes[name] = s
	if !s.open {
		sym := c.store.Symbol(name)
		sym.Name = strings.Clone(sym.Name) // a name may pin the text that it was cut from
		c.closed[sym] = s
		c.closedNames[sym.Name] = true
		c.closedBytes += s.bytes()
	}
	return c.graph.keep(s.bytes())
}

// explain returns the *Error for a term that has no type. It goes through the
// term again, this time with a record of each equation.
func (c *Checker) explain(m *limit.Meter, t term.Term) error {
	c.start(m, true)
	if _, err := c.solve(t); err != errCycle {
		return err
	}
	fault, err := c.graph.firstFault()
	if err != nil {
		return err
	}
	e := &Error{Application: fault.application}
	if fault.definition != term.None {
		e.Definition = c.store.Symbol(fault.definition)
	}
	if fault.application != term.None {
		e.Text = c.Brief(fault.application)
		fault.right = c.graph.nodes[fault.right].from
	}
	types, err := c.export(fault.left, fault.right)
	if err != nil {
		return err
	}
	e.Function, e.Argument = types[0], types[1]
	return e
}

// export copies types into the store, and names their variables.
func (c *Checker) export(roots ...ref) ([]Type, error) {
	g, s := &c.graph, c.store
	variables := 0
	convert := func(_ ref, n *node) int32 {
		if n.from != 0 {
			return int32(s.Apply(term.Term(g.valueOf(n.from)), term.Term(g.valueOf(n.to))))
		}
		variables++
		return int32(s.Intern(term.Symbol{Name: variableName(variables - 1), Home: term.Fresh}))
	}
	g.startWalk()
	types := make([]Type, 0, len(roots))
	for _, root := range roots {
		t, err := g.walk(root, 0, convert)
		if err != nil {
			return nil, err
		}
		types = append(types, Type{s, term.Term(t)})
	}
	return types, nil
}
