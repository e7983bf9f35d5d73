package course

import (
	"iter"

	"skiff/parser"
	"skiff/term"
)

// A scope adds names to another, without saying what they mean.
type scope struct {
	outer   parser.Scope
	own     map[string]bool
	longest int
}

func (sc *scope) add(name string) {
	sc.own[name] = true
	sc.longest = max(sc.longest, len(name))
}

func (sc *scope) Resolve(name string) (term.Symbol, bool) {
	if sc.own[name] {
		return term.Symbol{Name: name}, true
	}
	return sc.outer.Resolve(name)
}

func (sc *scope) Has(sym term.Symbol) bool {
	return sym.Home == term.User && sc.own[sym.Name] || sc.outer.Has(sym)
}

func (sc *scope) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range sc.own {
			if !yield(name) {
				return
			}
		}
		for name := range sc.outer.Names() {
			if !sc.own[name] && !yield(name) {
				return
			}
		}
	}
}

func (sc *scope) Longest() int { return max(sc.longest, sc.outer.Longest()) }
