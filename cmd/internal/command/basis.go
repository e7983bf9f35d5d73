package command

import (
	"skiff/parser"
	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
)

// basis returns the symbols that the value of --basis names.
func (c *Call) basis(value string) ([]term.Symbol, error) {
	basis, err := search.ParseBasis(c.Env, value)
	if err != nil {
		return nil, usagef("%w", err)
	}
	for _, sym := range basis {
		hintAtFree(c, sym)
	}
	return basis, nil
}

// ParseTerm reads a short text that is no part of any input.
func (c *Call) ParseTerm(text string, names parser.Names) (term.Term, error) {
	p := parser.Parser{Store: c.Store, Scope: c.Env, Names: names, Limits: limit.Set{Input: 1 << 20}}
	st, err := p.ParseText(c.Context, text)
	return st.Term, err
}
