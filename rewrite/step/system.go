package step

import (
	"skiff/term"
	"skiff/term/limit"
)

// A System says which terms are redexes, and what they reduce to. Its terms may
// hold lambdas. Its answers must not change while it is in use.
type System interface {
	// Rule reports whether t itself is a redex, and by which rule.
	Rule(t term.Term) (name term.Symbol, ok bool)
	// Contract returns what a redex reduces to in one step.
	Contract(m *limit.Meter, redex term.Term) (term.Term, error)
}

// Combinators returns the System of a table of rules and of the numerals, for
// the terms of s. It is valid until s is reset or the rules change.
func Combinators(rules term.Rules, s *term.Store) System {
	return &combinators{store: s, rules: ruleCache{table: rules}}
}

type combinators struct {
	store  *term.Store
	rules  ruleCache
	spines []spine // by term, for all the store's terms up to the latest asked about
}

// A spine is a term seen as a head and its arguments.
type spine struct {
	head term.Term
	args uint32
}

// spine takes constant time on average, so that a long spine is not walked
// once for each of its arguments.
func (c *combinators) spine(t term.Term) spine {
	for next := term.Term(len(c.spines)); next <= t; next++ {
		sp := spine{head: next}
		if !c.store.IsSymbol(next) {
			fun, _ := c.store.Parts(next)
			sp = spine{head: c.spines[fun].head, args: c.spines[fun].args + 1}
		}
		c.spines = append(c.spines, sp)
	}
	return c.spines[t]
}

func (c *combinators) Rule(t term.Term) (term.Symbol, bool) {
	sp := c.spine(t)
	rule := c.rules.find(c.store.Symbol(sp.head))
	if rule == nil || rule.arity != int(sp.args) {
		return term.Symbol{}, false
	}
	return rule.name, true
}

func (c *combinators) Contract(m *limit.Meter, redex term.Term) (term.Term, error) {
	head, args := c.store.Spine(redex, nil)
	rule := c.rules.find(c.store.Symbol(head))
	if !rule.numeral {
		return c.store.Thaw(rule.body, args...), m.Spend(len(rule.body.Apps))
	}
	if err := m.Reserve(int64(min(rule.value, maxNodes)) * term.NodeBytes); err != nil {
		return term.None, err
	}
	if rule.value > maxNodes {
		return term.None, &limit.Error{Kind: limit.Memory, Max: maxNodes * uint64(term.NodeBytes)}
	}
	f, x := args[0], args[1]
	for range rule.value {
		if err := m.Tick(); err != nil {
			return term.None, err
		}
		x = c.store.Apply(f, x)
	}
	return x, nil
}
