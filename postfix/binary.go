package postfix

import (
	"fmt"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// binaryHome is the library that has the two combinators of binary code.
const binaryHome term.Home = "binary"

func bits(s *term.Store) (zero, one term.Term) {
	return s.Intern(term.Symbol{Name: "Zero", Home: binaryHome}), s.Intern(term.Symbol{Name: "One", Home: binaryHome})
}

// A SymbolError says that a term has a symbol which binary code cannot hold.
type SymbolError struct{ Symbol term.Symbol }

func (e *SymbolError) Error() string {
	return fmt.Sprintf("binary code holds closed terms of S and K alone, and this has %s", e.Symbol.Name)
}

// Binary returns code for t over just two combinators: One Zero, and then t in
// binary combinatory logic. It is as long as Encode's, so Length counts it. If
// t has any symbol but S and K, the error is a *SymbolError.
func Binary(m *limit.Meter, s *term.Store, t term.Term) (term.Flat, error) {
	for part := range s.Nodes(t) {
		if s.IsSymbol(part) && part != term.S && part != term.K {
			return nil, &SymbolError{s.Symbol(part)}
		}
		if err := m.Tick(); err != nil {
			return nil, err
		}
	}
	zero, one := bits(s)
	return func(yield func(term.Term, uint64) bool) {
		if !yield(one, 1) || !yield(zero, 1) {
			return
		}
		for event, part := range s.Walk(t) {
			more := true
			switch {
			case event == term.Enter:
				more = yield(one, 1)
			case part == term.K:
				more = yield(zero, 2)
			case part == term.S:
				more = yield(zero, 1) && yield(one, 1)
			}
			if !more {
				return
			}
		}
	}, nil
}

// Inert returns rules under which Binary's code for t reduces to MakeInert of
// t, and no further. That checks the code even if t has no normal form.
func Inert(rules term.Rules) term.Rules { return inertRules{rules} }

// MakeInert returns t with symbols that have no rule in place of S and K.
func MakeInert(s *term.Store, t term.Term) term.Term {
	return s.Replace(t, func(sym term.Term) term.Term { return s.Intern(inert(s.Symbol(sym))) })
}

func inert(sym term.Symbol) term.Symbol {
	if sym.Home == term.Builtin && (sym.Name == "S" || sym.Name == "K") {
		sym.Home = term.Fresh
	}
	return sym
}

type inertRules struct{ rules term.Rules }

func (r inertRules) Version() uint64 { return r.rules.Version() }

// Rule changes _Leaf alone, from which every symbol of the result comes.
func (r inertRules) Rule(sym term.Symbol) (term.Rule, bool) {
	rule, ok := r.rules.Rule(sym)
	if sym == (term.Symbol{Name: "_Leaf", Home: binaryHome}) {
		rule.Body.Symbols = slices.Clone(rule.Body.Symbols)
		for i, sym := range rule.Body.Symbols {
			rule.Body.Symbols[i] = inert(sym)
		}
	}
	return rule, ok
}
