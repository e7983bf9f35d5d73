package search

import (
	"skiff/term"
	"skiff/term/limit"
)

// A ref is a term as the search holds it: the index of a node, or if negative,
// the complement of an atom.
type ref int32

// A node is an application.
type node struct{ fun, arg ref }

// An atom is a term with no parts. They are numbered in this order: the holes,
// the symbols of the program, and then the variables.
type atom int32

// MaxSize is the most symbols that a search goes to.
const MaxSize = 64

const (
	// A candidate has a hole for each of its nodes at most. The first is the
	// unknown, and node i of the program joins holes 2i+1 and 2i+2.
	unknown     atom = 0
	firstSymbol atom = 2 * MaxSize
)

// The first symbols are those that the machine has built in.
const (
	atomS = firstSymbol + iota
	atomK
	atomI
	atomB
	atomC
	atomW
)

func (a atom) ref() ref { return ^ref(a) }

// A symbol is an atom that the input names.
type symbol struct {
	name  term.Symbol
	inert bool // it has no rule, and so nothing below is set

	// The rule's body is numbered as a term.Template is: the arguments, then
	// constants, then apps.
	arity     int
	cost      int // in fuel, which is 1 unless the body is big
	constants []ref
	apps      [][2]uint32
	root      uint32
}

// A program is a problem in the machine's terms. Workers share it, and it
// changes only while they rest.
type program struct {
	symbols []symbol // from firstSymbol on
	basis   []ref
	nodes   []node // of the holes, the equations, and then the library
	goals   []pair
	needs   needs

	// model is a symbol that has the problem for its rule, or else unknown. It
	// shows how any answer must behave.
	model atom
	// modelStuck says that a part of the model comes to no head. It may then
	// matter which of the headless terms an answer holds.
	modelStuck bool
}

// firstVariable returns the atom that follows the symbols.
func (p *program) firstVariable() atom { return firstSymbol + atom(len(p.symbols)) }

// compile translates a problem, with every rule that it can reach.
func compile(rules term.Rules, s *term.Store, problem Problem, meter *limit.Meter) (*program, error) {
	p := &program{}
	atoms := map[term.Term]atom{problem.Unknown: unknown}
	intern := func(t term.Term) ref {
		a, ok := atoms[t]
		if !ok {
			a = p.firstVariable()
			atoms[t] = a
			p.symbols = append(p.symbols, symbol{name: s.Symbol(t)})
		}
		return a.ref()
	}
	apply := func(_ term.Term, fun, arg ref) ref {
		p.nodes = append(p.nodes, node{fun, arg})
		return ref(len(p.nodes) - 1)
	}
	for h := atom(1); h+1 < firstSymbol; h += 2 {
		apply(term.None, h.ref(), (h + 1).ref())
	}
	for t := term.S; t <= term.W; t++ {
		intern(t)
	}
	for _, t := range problem.Basis {
		p.basis = append(p.basis, intern(t))
	}
	for _, equation := range problem.Equations {
		both, err := term.FoldWithin(meter, s, s.Apply(equation.Left, equation.Right), intern, apply)
		if err != nil {
			return nil, err
		}
		p.goals = append(p.goals, pair{left: p.nodes[both].fun, right: p.nodes[both].arg})
	}
	model := term.Symbol{Name: "?model", Home: term.Fresh}
	params, body, isRule := problem.asRule(rules, s)
	if isRule {
		p.model = atom(^intern(s.Intern(model)))
	}
	for i := 0; i < len(p.symbols); i++ {
		name := p.symbols[i].name
		rule, ok := ruleOf(rules, name)
		if name == model {
			rule, ok = term.Rule{Arity: len(params), Body: s.Freeze(body, params...)}, true
		}
		sym := symbol{name: name, inert: !ok, arity: rule.Arity, apps: rule.Body.Apps, root: rule.Body.Root}
		for _, constant := range rule.Body.Symbols[rule.Arity:] {
			sym.constants = append(sym.constants, intern(s.Intern(constant)))
		}
		sym.cost = 1 + (len(sym.constants)+len(sym.apps))/16
		p.symbols[i] = sym
		if err := meter.Spend(1 + len(sym.constants)); err != nil {
			return nil, err
		}
	}
	for i := range p.goals {
		p.goals[i].fresh = p.firstVariable()
	}
	return p, nil
}

// ruleOf returns the rule for sym. A numeral's rule names a numeral of half its
// value or one less, so that a huge one leads to few others.
func ruleOf(rules term.Rules, sym term.Symbol) (term.Rule, bool) {
	n, ok := sym.Numeral()
	if !ok {
		return rules.Rule(sym)
	}
	const f, x, smaller = 0, 1, 2
	body := term.Template{Symbols: make([]term.Symbol, 2)}
	switch {
	case n == 0:
		body.Root = x
	case n == 1:
		body.Apps = [][2]uint32{{f, x}}
		body.Root = 2
	case n%2 == 1: // f (smaller f x)
		body.Symbols = append(body.Symbols, term.Numeral(n-1))
		body.Apps = [][2]uint32{{smaller, f}, {3, x}, {f, 4}}
		body.Root = 5
	default: // smaller f (smaller f x)
		body.Symbols = append(body.Symbols, term.Numeral(n/2))
		body.Apps = [][2]uint32{{smaller, f}, {3, x}, {3, 4}}
		body.Root = 5
	}
	return term.Rule{Arity: 2, Body: body}, true
}
