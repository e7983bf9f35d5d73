package term

import (
	"slices"
	"strings"
)

// A Template is a DAG that lives outside any store. Its nodes are numbered:
// first Symbols, then Apps. It is never changed once made, so goroutines may
// share it.
type Template struct {
	Symbols []Symbol    // distinct; a rule's parameters come first, in order
	Apps    [][2]uint32 // the function and argument of each application, both earlier nodes
	Root    uint32
}

// A Rule rewrites a symbol that has Arity arguments to Body, in which the
// first Arity symbols stand for those arguments.
type Rule struct {
	Arity int
	Body  Template
}

// Rules is a table of rules, which every engine reads. It is safe to read
// from many goroutines while nothing changes it.
type Rules interface {
	// Rule returns the rule for sym, with every name in its body resolved.
	// Numerals are not in the table: see Symbol.Numeral.
	Rule(sym Symbol) (Rule, bool)
	// Version changes whenever a rule may have, so that engines can cache.
	Version() uint64
}

// Freeze copies t out of the store. The distinct symbols in params become the
// template's first symbols, whether t uses them or not.
func (s *Store) Freeze(t Term, params ...Term) Template {
	var tpl Template
	add := func(t Term) uint32 {
		sym := s.Symbol(t)
		if t >= predefined { // its name may pin the text that it was cut from
			sym = Symbol{strings.Clone(sym.Name), Home(strings.Clone(string(sym.Home)))}
		}
		tpl.Symbols = append(tpl.Symbols, sym)
		return uint32(len(tpl.Symbols) - 1)
	}
	place := make(map[Term]uint32, len(params))
	for _, param := range params {
		place[param] = add(param)
	}
	order := s.postorder(t)
	s.order = order
	number := make([]uint32, len(order))
	for i, v := range order {
		if n, ok := place[v.t]; ok {
			number[i] = n
		} else if s.IsSymbol(v.t) {
			number[i] = add(v.t)
		}
	}
	tpl.Apps = slices.Grow(tpl.Apps, len(order)-len(tpl.Symbols)+len(params))
	for i, v := range order {
		if !s.IsSymbol(v.t) {
			number[i] = uint32(len(tpl.Symbols) + len(tpl.Apps))
			tpl.Apps = append(tpl.Apps, [2]uint32{number[v.fun], number[v.arg]})
		}
	}
	tpl.Root = number[len(order)-1]
	return tpl
}

// Thaw builds tpl in the store, with args in place of its first symbols. For
// a rule's body and its arguments, that contracts the redex.
func (s *Store) Thaw(tpl Template, args ...Term) Term {
	terms := append(make([]Term, 0, 32), args...)
	for _, sym := range tpl.Symbols[len(args):] {
		terms = append(terms, s.Intern(sym))
	}
	for _, app := range tpl.Apps {
		terms = append(terms, s.Apply(terms[app[0]], terms[app[1]]))
	}
	return terms[tpl.Root]
}
