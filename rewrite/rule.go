package rewrite

import (
	"iter"
	"slices"
	"sync/atomic"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
)

func freezeRule(s *term.Store, params []term.Term, body term.Term) term.Rule {
	return term.Rule{Arity: len(params), Body: s.Freeze(body, params...)}
}

func thawRule(s *term.Store, rule term.Rule) (params []term.Term, body term.Term) {
	for _, sym := range rule.Body.Symbols[:rule.Arity] {
		params = append(params, s.Intern(sym))
	}
	return params, s.Thaw(rule.Body, params...)
}

// compileRule compiles the lambdas in a rule. It takes no limits, so it is for
// a library's rules, and for those that have once been compiled within limits.
func compileRule(source term.Rule, scheme lambda.Scheme) term.Rule {
	s := term.NewStore()
	params, body := thawRule(s, source)
	body, _ = lambda.NewCompiler(s, nil).Compile(body, scheme) // only a meter makes it fail
	return freezeRule(s, params, body)
}

// sameRule reports whether a and b differ at most in the names of their parameters.
func sameRule(a, b term.Rule) bool {
	return a.Arity == b.Arity && a.Body.Root == b.Body.Root && slices.Equal(a.Body.Apps, b.Body.Apps) &&
		slices.Equal(a.Body.Symbols[a.Arity:], b.Body.Symbols[b.Arity:])
}

// cached returns the rule in slot, which it first makes if the slot is empty.
func cached(slot *atomic.Pointer[term.Rule], build func() term.Rule) term.Rule {
	if rule := slot.Load(); rule != nil {
		return *rule
	}
	rule := build()
	slot.Store(&rule)
	return rule
}

// lateNames yields the plain names in a rule, which bind late.
func lateNames(rule term.Rule) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, sym := range rule.Body.Symbols {
			if sym.Home == term.User && !yield(sym.Name) {
				return
			}
		}
	}
}

// bindRule returns rule with its late names resolved in scope.
func bindRule(rule term.Rule, scope parser.Scope) term.Rule {
	return mapSymbols(rule, func(sym term.Symbol) term.Symbol {
		if sym.Home == term.User {
			sym, _ = scope.Resolve(sym.Name)
		}
		return sym
	})
}

// mapSymbols returns rule with f of each symbol in its place. Where that makes
// two of them one, as with S and @S, it merges them, as a Template must.
func mapSymbols(rule term.Rule, f func(term.Symbol) term.Symbol) term.Rule {
	old := rule.Body
	body := term.Template{Symbols: make([]term.Symbol, 0, len(old.Symbols)), Apps: old.Apps, Root: old.Root}
	places, moved := map[term.Symbol]uint32{}, make([]uint32, len(old.Symbols))
	for i, sym := range old.Symbols {
		sym = f(sym)
		if _, ok := places[sym]; !ok {
			places[sym] = uint32(len(body.Symbols))
			body.Symbols = append(body.Symbols, sym)
		}
		moved[i] = places[sym]
	}
	if merged := len(old.Symbols) - len(body.Symbols); merged > 0 {
		move := func(node uint32) uint32 {
			if int(node) < len(moved) {
				return moved[node]
			}
			return node - uint32(merged)
		}
		body.Apps, body.Root = make([][2]uint32, len(old.Apps)), move(old.Root)
		for i, app := range old.Apps {
			body.Apps[i] = [2]uint32{move(app[0]), move(app[1])}
		}
	}
	return term.Rule{Arity: rule.Arity, Body: body}
}
