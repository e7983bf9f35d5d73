package graph

import (
	"slices"
	"strings"

	"skiff/term"
)

// shapes gives the rule that each combinator's case in Machine.spin carries out.
// The parameters are a, b, c and d, and @ is the combinator itself.
var shapes = [firstCell]string{
	opS:  "abc=ac(bc)",
	opK:  "ab=a",
	opI:  "a=a",
	opB:  "abc=a(bc)",
	opC:  "abc=acb",
	opW:  "ab=abb",
	opR:  "abc=b(ac)",
	opF:  "abcd=ac(bd)",
	opT:  "ab=ba",
	opM:  "a=aa",
	opV:  "abc=cab",
	opY:  "a=a(@a)",
	opKI: "ab=b",
	opS1: "abcd=a(bd)(cd)",
	opB1: "abcd=a(b(cd))",
	opC1: "abcd=a(bd)c",
}

// opcodeFor returns the combinator that has the shape of sym's rule, or 0.
func opcodeFor(sym term.Symbol, r term.Rule) ref {
	const params, maxApps = "abcd", 4
	if r.Arity > len(params) || len(r.Body.Apps) > maxApps {
		return 0
	}
	var text []string
	for i, s := range r.Body.Symbols {
		switch {
		case i < r.Arity:
			text = append(text, params[i:i+1])
		case s == sym:
			text = append(text, "@")
		default:
			return 0
		}
	}
	for _, app := range r.Body.Apps {
		arg := text[app[1]]
		if len(arg) > 1 {
			arg = "(" + arg + ")"
		}
		text = append(text, text[app[0]]+arg)
	}
	return ref(max(0, slices.Index(shapes[:], params[:r.Arity]+"="+text[r.Body.Root])))
}

// A rule is a term.Rule made ready for the machine.
type rule struct {
	term.Rule
	symbol term.Symbol
	index  uint32  // in library.table
	op     ref     // the combinator of the same shape, or 0
	uses   []*rule // for each symbol of the body past the parameters; nil if it has no rule

	// These hold since Start.
	self   [1]ref // the symbol's one box, or 0; a definition's box becomes its value
	slots  []ref  // the graph for each node of the body
	filled bool   // whether the slots of the symbols are
}

// constants returns the slots that are the same at each use of r.
func (r *rule) constants() []ref {
	if !r.filled {
		return nil
	}
	return r.slots[r.Arity:len(r.Body.Symbols)]
}

// A library holds the rules that have been met under one version of the table.
type library struct {
	rules    term.Rules
	version  uint64
	bySymbol map[term.Symbol]*rule
	table    []*rule
	letters  [term.X + 1]*rule // for the predefined terms
	owners   [firstCell]*rule  // the rule that a bare opcode stands for
	linked   []*rule           // those that have a box
}

func (l *library) reset() {
	for _, r := range l.linked {
		r.self[0], r.filled = 0, false
	}
	l.linked = l.linked[:0]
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
	sym = term.Symbol{Name: strings.Clone(sym.Name), Home: term.Home(strings.Clone(string(sym.Home)))}
	r := &rule{Rule: found, symbol: sym, index: uint32(len(l.table)), op: opcodeFor(sym, found)}
	l.bySymbol[sym], l.table = r, append(l.table, r)
	// The opcodes up to F are kept for the built-ins, which are used most.
	if r.op != 0 && l.owners[r.op] == nil && (r.op > opF || sym.Home == term.Builtin) {
		l.owners[r.op] = r
	}
	return r
}

// load returns the graph for the symbol t. It takes up to two cells.
func (m *Machine) load(t term.Term) ref {
	if t <= term.X && m.library.letters[t] != nil {
		return m.graphOf(m.library.letters[t])
	}
	sym := m.store.Symbol(t)
	if n, ok := sym.Numeral(); ok {
		return m.numeral(n)
	}
	if sym.Home == native {
		return ref(sym.Name[0])
	}
	r := m.library.find(sym)
	if r == nil {
		return m.alloc(opInert, number(uint32(t)))
	}
	if t <= term.X {
		m.library.letters[t] = r
	}
	return m.graphOf(r)
}

func (m *Machine) numeral(n uint64) ref {
	c := halves(n)
	return m.alloc(opNumeral, m.alloc(c.fun, c.arg))
}

func (m *Machine) graphOf(r *rule) ref {
	if m.library.owners[r.op] == r {
		return r.op
	}
	if r.self[0] == 0 {
		r.self[0], m.library.linked = m.alloc(opRule, number(r.index)), append(m.library.linked, r)
	}
	return r.self[0]
}

// name returns the symbol that an opcode or a box stands for.
func (m *Machine) name(r ref) term.Term {
	switch c := m.at(r); c.fun {
	case opInert:
		return term.Term(c.arg.number())
	case opRule:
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

// prepare makes room to use r, and loads the symbols of its body. That waits
// for its first use, so that a term pays only for the rules that it fires.
func (m *Machine) prepare(r *rule) error {
	symbols := r.Body.Symbols[r.Arity:]
	if err := m.reserve(2*len(symbols) + len(r.Body.Apps) + maxAlloc); err != nil || r.filled {
		return err
	}
	if r.slots == nil {
		r.slots = make([]ref, len(r.Body.Symbols)+len(r.Body.Apps))
		r.uses = make([]*rule, len(symbols))
		for i, sym := range symbols {
			if _, ok := sym.Numeral(); !ok {
				r.uses[i] = m.library.find(sym)
			}
		}
	}
	r.filled = true
	for i, used := range r.uses {
		if used != nil {
			r.slots[r.Arity+i] = m.graphOf(used)
		} else {
			r.slots[r.Arity+i] = m.load(m.store.Intern(symbols[i]))
		}
	}
	return nil
}

// native is the home of the symbols that stand for opcodes, whatever the rules.
const native term.Home = "\x00"
