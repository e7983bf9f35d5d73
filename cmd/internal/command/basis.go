package command

import (
	"cmp"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

// basis returns the symbols that the value of --basis names: letters, as in
// SKI, or names with commas between. The default is S and K.
func (c *Call) basis(value string) ([]term.Symbol, error) {
	text := strings.ReplaceAll(cmp.Or(value, "SK"), ",", " ")
	names := parser.Words
	if !strings.Contains(text, " ") {
		names = parser.Letters
	}
	wrong := usagef("--basis needs letters, such as SKI, or names with commas between")
	flat, err := c.ParseTerm(text, names)
	if err != nil || flat == term.None {
		return nil, wrong
	}
	head, args := c.Store.Spine(flat, nil)
	var basis []term.Symbol
	for _, t := range append([]term.Term{head}, args...) {
		if !c.Store.IsSymbol(t) {
			return nil, wrong
		}
		basis = append(basis, c.Store.Symbol(t))
	}
	return basis, nil
}

// ParseTerm reads a short text that is no part of any input.
func (c *Call) ParseTerm(text string, names parser.Names) (term.Term, error) {
	p := parser.Parser{Store: c.Store, Scope: c.Env, Names: names, Limits: limit.Set{Input: 1 << 20}}
	st, err := p.ParseText(c.Context, text)
	return st.Term, err
}
