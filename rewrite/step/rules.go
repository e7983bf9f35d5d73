package step

import (
	"strings"

	"skiff/term"
)

// A rule is how a symbol reduces: by a body, or as a numeral.
type rule struct {
	name    term.Symbol
	arity   int
	body    term.Template
	numeral bool
	value   uint64 // of a numeral
}

// A ruleCache asks the table for each rule once. The table may take time in
// the size of a rule, which a term that only names it should not pay.
type ruleCache struct {
	table   term.Rules
	version uint64
	known   map[term.Symbol]*rule
}

// find returns the rule for sym, or nil if it is inert.
func (c *ruleCache) find(sym term.Symbol) *rule {
	if value, ok := sym.Numeral(); ok {
		return &rule{name: sym, arity: 2, numeral: true, value: value}
	}
	if c.known == nil || c.version != c.table.Version() {
		c.known, c.version = map[term.Symbol]*rule{}, c.table.Version()
	}
	known := c.known[sym]
	if known != nil {
		return known
	}
	found, ok := c.table.Rule(sym)
	if !ok {
		return nil
	}
	sym.Name = strings.Clone(sym.Name) // a name may pin the text that it was cut from
	c.known[sym] = &rule{name: sym, arity: found.Arity, body: found.Body}
	return c.known[sym]
}
