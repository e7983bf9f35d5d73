package types_test

import (
	"fmt"

	"skiff/term"
)

// A tree is a type of the model: a variable, or else an arrow.
type tree struct {
	variable int
	from, to *tree
}

// A model types a term as a textbook does. It walks the tree, writes out each
// definition where it is used, and unifies by Robinson's substitutions.
type model struct {
	store     *term.Store
	rules     term.Rules
	variables int
	solution  map[int]*tree
	free      map[term.Term]*tree
	fault     term.Term // the first application that failed
}

func (m *model) fresh() *tree {
	m.variables++
	return &tree{variable: m.variables}
}

func (m *model) substitute(t *tree) *tree {
	if t.from != nil {
		return &tree{from: m.substitute(t.from), to: m.substitute(t.to)}
	}
	if m.solution[t.variable] != nil {
		return m.substitute(m.solution[t.variable])
	}
	return t
}

func occurs(variable int, t *tree) bool {
	return t.variable == variable || t.from != nil && (occurs(variable, t.from) || occurs(variable, t.to))
}

func (m *model) unify(a, b *tree) bool {
	a, b = m.substitute(a), m.substitute(b)
	switch {
	case a.from != nil && b.from != nil:
		return m.unify(a.from, b.from) && m.unify(a.to, b.to)
	case a.from != nil:
		return m.unify(b, a)
	case a.variable == b.variable:
		return true
	case occurs(a.variable, b):
		return false
	}
	m.solution[a.variable] = b
	return true
}

// infer returns the type of t, or nil.
func (m *model) infer(t term.Term, bound func(term.Term) *tree) *tree {
	s := m.store
	if s.IsSymbol(t) {
		return m.symbol(t, bound)
	}
	if v, body, ok := s.AsLambda(t); ok {
		from := m.fresh()
		to := m.infer(body, func(t term.Term) *tree {
			if t == v {
				return from
			}
			return bound(t)
		})
		if to == nil {
			return nil
		}
		return &tree{from: from, to: to}
	}
	fun, arg := s.Parts(t)
	f := m.infer(fun, bound)
	if f == nil {
		return nil
	}
	x := m.infer(arg, bound)
	if x == nil {
		return nil
	}
	result := m.fresh()
	if !m.unify(f, &tree{from: x, to: result}) {
		m.fault = t
		return nil
	}
	return result
}

func unbound(term.Term) *tree { return nil }

func (m *model) symbol(t term.Term, bound func(term.Term) *tree) *tree {
	s := m.store
	if bound(t) != nil {
		return bound(t)
	}
	if n, ok := s.Symbol(t).Numeral(); ok {
		f, x := variable(s, "f"), variable(s, "x")
		body := x
		for range n {
			body = s.Apply(f, body)
		}
		return m.infer(s.Lambda(f, s.Lambda(x, body)), unbound)
	}
	if rule, ok := m.rules.Rule(s.Symbol(t)); ok {
		body := s.Thaw(rule.Body)
		for i := rule.Arity - 1; i >= 0; i-- {
			body = s.Lambda(s.Intern(rule.Body.Symbols[i]), body)
		}
		return m.infer(body, unbound)
	}
	if m.free[t] == nil {
		m.free[t] = m.fresh()
	}
	return m.free[t]
}

// write writes t, and adds its new variables to names.
func (m *model) write(t *tree, names map[int]string) string {
	t = m.substitute(t)
	if t.from == nil {
		if names[t.variable] == "" {
			name := string(rune('a' + len(names)%26))
			if len(names) >= 26 {
				name += fmt.Sprint(len(names) / 26)
			}
			names[t.variable] = name
		}
		return names[t.variable]
	}
	from := m.write(t.from, names)
	if t.from.from != nil {
		from = "(" + from + ")"
	}
	return from + " -> " + m.write(t.to, names)
}

func variable(s *term.Store, name string) term.Term {
	return s.Intern(term.Symbol{Name: name, Home: term.Bound})
}
