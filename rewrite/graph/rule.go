package graph

import (
	"strings"

	"skiff/rewrite/lambda/optimize"
	"skiff/term"
)

// A rule is a term.Rule made ready for the machine.
type rule struct {
	source term.Rule
	symbol term.Symbol
	index  uint32  // in library.table and library.templates
	op     ref     // the combinator of the same shape, or 0
	bare   bool    // whether that opcode stands for it, with no box
	uses   []*rule // for each symbol of the body past the parameters; nil if it has no rule
	code   []application
	places []ref // in code, of each application of the body

	// These hold since Start, for as long as the graph can reach the rule.
	self      ref   // the symbol's one box, or 0; a definition's box becomes its value
	constants []ref // the graph for each of uses, while the rule is ready
	reached   bool  // whether the collector has come to it; false between collections
}

// A library holds the rules that have been met under one version of the table.
type library struct {
	rules     term.Rules
	version   uint64
	bySymbol  map[term.Symbol]*rule
	table     []*rule
	templates []template
	letters   [term.X + 1]*rule // for the predefined terms
	owners    [firstCell]*rule  // the rule that a bare opcode reads as

	linked []*rule // those that have a box
	recent []*rule // those that may hold young cells; one may be here twice
}

// reset unlinks every rule, and forgets them all if the table has changed.
func (l *library) reset() {
	for _, r := range l.linked {
		r.self = 0
		l.unready(r)
	}
	l.linked, l.recent = l.linked[:0], l.recent[:0]
	if version := l.rules.Version(); l.bySymbol == nil || version != l.version {
		*l = library{rules: l.rules, version: version, bySymbol: map[term.Symbol]*rule{}}
	}
}

// find returns the rule for sym, or nil.
func (l *library) find(sym term.Symbol) *rule {
	if r := l.bySymbol[sym]; r != nil {
		return r
	}
	found, ok := l.rules.Rule(sym)
	if !ok {
		return nil
	}
	nameless := sym.Home == optimize.Home // no one minds what name such a rule is read by
	if !nameless {
		sym = term.Symbol{Name: strings.Clone(sym.Name), Home: term.Home(strings.Clone(string(sym.Home)))}
	}
	r := &rule{source: found, symbol: sym, index: uint32(len(l.table)), op: opcodeFor(sym, found)}
	l.bySymbol[sym] = r
	l.table = append(l.table, r)
	l.templates = append(l.templates, template{arity: int32(found.Arity), cells: notReady, op: r.op})
	if r.op == 0 {
		return r
	}
	// The opcodes up to F are kept for the built-ins, which are used most.
	if l.owners[r.op] == nil && (r.op > opF || sym.Home == term.Builtin || nameless) {
		l.owners[r.op] = r
	}
	r.bare = l.owners[r.op] == r || nameless
	return r
}

// usesOf returns r.uses, which it works out when they are first needed.
func (l *library) usesOf(r *rule) []*rule {
	if r.uses != nil {
		return r.uses
	}
	symbols := r.source.Body.Symbols[r.source.Arity:]
	r.uses = make([]*rule, len(symbols))
	for i, sym := range symbols {
		if _, ok := sym.Numeral(); !ok {
			r.uses[i] = l.find(sym)
		}
	}
	return r.uses
}

// load returns the graph for the symbol t. It takes up to two cells.
func (m *Machine) load(t term.Term) ref {
	l := &m.library
	if t <= term.X && l.letters[t] != nil {
		return m.graphOf(l.letters[t])
	}
	early := int(t) < len(m.inert)
	if early && m.inert[t] {
		return m.alloc(opInert, number(uint32(t)))
	}
	sym := m.store.Symbol(t)
	if n, ok := sym.Numeral(); ok {
		return m.numeral(n)
	}
	r := l.find(sym)
	if r == nil {
		if early {
			m.inert[t] = true
		}
		return m.alloc(opInert, number(uint32(t)))
	}
	if t <= term.X {
		l.letters[t] = r
	}
	return m.graphOf(r)
}

func (m *Machine) numeral(n uint64) ref {
	c := halves(n)
	return m.alloc(opNumeral, m.alloc(c.fun, c.arg))
}

func (m *Machine) graphOf(r *rule) ref {
	if r.bare {
		return r.op
	}
	if r.self == 0 {
		l := &m.library
		r.self = m.alloc(r.tag(), number(r.index))
		l.linked, l.recent = append(l.linked, r), append(l.recent, r)
	}
	return r.self
}

// tag returns the opcode of r's box.
func (r *rule) tag() ref {
	switch {
	case r.op != 0:
		return opAlias
	case r.symbol == optimize.Pred():
		return opPred
	}
	return opRule
}

// name returns the symbol that an opcode or a box stands for.
func (m *Machine) name(r ref) term.Term {
	c := m.at(r)
	switch c.fun {
	case opInert:
		return term.Term(c.arg.number())
	case opRule, opAlias, opPred:
		return m.store.Intern(m.library.table[c.arg.number()].symbol)
	case opNumeral, opMore:
		return m.store.Intern(term.Numeral(m.at(c.arg).whole()))
	case opBig:
		return m.store.Intern(term.Symbol{Name: "many", Home: term.Fresh})
	}
	if owner := m.library.owners[r]; owner != nil {
		return m.store.Intern(owner.symbol)
	}
	return term.I // Count makes that opcode, whether the term has it or not
}
