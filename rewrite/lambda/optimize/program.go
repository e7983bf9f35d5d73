package optimize

import (
	"slices"
	"strconv"

	"skiff/term"
	"skiff/term/limit"
)

// Home is the home of the rules that Compile makes.
const Home term.Home = "$"

// A Program is a term with the rules that it needs.
type Program struct {
	Term term.Term

	given term.Rules
	rules []term.Rule // each is named by its index
	pred  term.Rule
}

// Compile returns a program that behaves as t does under the given rules, and
// takes fewer steps. It repeats no work that t shares. Numerals and symbols
// that have no rule stay as they are, and t must hold no lambdas.
func Compile(meter *limit.Meter, s *term.Store, rules term.Rules, t term.Term) (*Program, error) {
	o := newSimplifier(meter, s, rules, steps)
	root, err := o.simplify(t)
	if err != nil {
		return nil, err
	}
	w := ruleWriter{graph: &o.graph, lifter: &o.lifter, store: s, symbols: map[ref]term.Symbol{}}
	p := &Program{Term: s.Intern(w.symbol(root)), given: rules}
	if o.pred != 0 {
		p.pred = w.rule(o.pred)
	}
	for len(p.rules) < len(w.named) {
		r := w.rule(w.named[len(p.rules)])
		if err := meter.Spend(1 + len(r.Body.Apps)); err != nil {
			return nil, err
		}
		p.rules = append(p.rules, r)
	}
	return p, nil
}

// Rule returns one of the program's own rules, or else one that it was given.
func (p *Program) Rule(sym term.Symbol) (term.Rule, bool) {
	if sym.Home != Home {
		return p.given.Rule(sym)
	}
	if sym == Pred() {
		return p.pred, p.pred.Arity > 0
	}
	i, err := strconv.Atoi(sym.Name)
	if err != nil || i < 0 || i >= len(p.rules) {
		return term.Rule{}, false
	}
	return p.rules[i], true
}

// Version is that of the given rules, since the program's own never change.
func (p *Program) Version() uint64 { return p.given.Version() }

// A ruleWriter gives each closed value that a program shares a symbol and a rule.
type ruleWriter struct {
	graph   *graph
	lifter  *lifter
	store   *term.Store
	symbols map[ref]term.Symbol
	named   []ref // by the number in the symbol
	params  []term.Symbol
}

func (w *ruleWriter) symbol(r ref) term.Symbol {
	g := w.graph
	if v := g.at(r); v.kind == recursion && g.at(v.fun).kind != recursion {
		r = v.fun
	}
	if g.at(r).kind == atom {
		return w.store.Symbol(g.at(r).fun.term())
	}
	sym, ok := w.symbols[r]
	if !ok {
		sym = term.Symbol{Name: strconv.Itoa(len(w.named)), Home: Home}
		w.symbols[r], w.named = sym, append(w.named, r)
	}
	return sym
}

func (w *ruleWriter) rule(r ref) term.Rule {
	g := w.graph
	switch v := g.at(r); v.kind {
	case function:
		return w.export(w.withLeadingConstants(g.rules[v.rule]))
	case recursion:
		return w.export(&rule{constants: []ref{v.fun}})
	}
	// A closed application is a rule with no parameters, as far as its shared parts.
	var closed rule
	var apps []ref
	for todo := []ref{r}; len(todo) > 0; {
		part := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		v := g.at(part)
		switch {
		case v.kind == application && (part == r || !v.shared):
			apps, todo = append(apps, part), append(todo, v.fun, v.arg)
		case int(v.slot) >= len(closed.constants) || closed.constants[v.slot] != part:
			v.slot = uint32(len(closed.constants))
			closed.constants = append(closed.constants, part)
		}
	}
	for i := len(apps) - 1; i >= 0; i-- {
		v := g.at(apps[i])
		closed.root = uint32(len(closed.constants) + len(closed.apps))
		closed.apps = append(closed.apps, [2]uint32{g.at(v.fun).slot, g.at(v.arg).slot})
		v.slot = closed.root
	}
	return w.export(&closed)
}

// withLeadingConstants returns a tiny rule as a combinator applied to its
// constants, as λx. x C is T C. The graph machine has code of its own for such
// combinators, which is faster than that for a rule in general.
func (w *ruleWriter) withLeadingConstants(r rule) *rule {
	const maxLeaves = 3
	arity, constants := uint32(r.arity), uint32(len(r.constants))
	if constants == 0 || arity+constants > maxLeaves || slices.Contains(r.copied, true) {
		return &r
	}
	renumber := func(slot uint32) uint32 {
		if slot < arity+constants {
			return (slot + constants) % (arity + constants)
		}
		return slot
	}
	combinator := rule{arity: int(arity + constants), root: renumber(r.root)}
	for _, app := range r.apps {
		combinator.apps = append(combinator.apps, [2]uint32{renumber(app[0]), renumber(app[1])})
	}
	applied := rule{constants: append([]ref{w.lifter.intern(combinator)}, r.constants...)}
	for i := range constants {
		applied.apps = append(applied.apps, [2]uint32{applied.root, 1 + i})
		applied.root = 1 + constants + i
	}
	return &applied
}

func (w *ruleWriter) export(r *rule) term.Rule {
	for len(w.params) < r.arity {
		w.params = append(w.params, term.Symbol{Name: "x" + strconv.Itoa(len(w.params)), Home: term.Bound})
	}
	symbols := append(make([]term.Symbol, 0, r.arity+len(r.constants)), w.params[:r.arity]...)
	for _, c := range r.constants {
		symbols = append(symbols, w.symbol(c))
	}
	return term.Rule{Arity: r.arity, Body: term.Template{Symbols: symbols, Apps: r.apps, Root: r.root}}
}
