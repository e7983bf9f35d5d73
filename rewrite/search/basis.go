package search

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

// ParseBasis returns the symbols that text names: letters, as in SKI, or names
// with commas between. An empty text is S and K.
func ParseBasis(scope parser.Scope, text string) ([]term.Symbol, error) {
	wrong := errors.New("--basis needs letters, such as SKI, or names with commas between")
	text = strings.ReplaceAll(cmp.Or(text, "SK"), ",", " ")
	s := term.NewStore()
	p := parser.Parser{Store: s, Scope: scope, Names: parser.Words, Limits: limit.Set{Input: 1 << 20}}
	if !strings.Contains(text, " ") {
		p.Names = parser.Letters
	}
	st, err := p.ParseText(context.Background(), text)
	if err != nil || st.Kind != parser.Term {
		return nil, wrong
	}
	head, args := s.Spine(st.Term, nil)
	var basis []term.Symbol
	for _, t := range append([]term.Term{head}, args...) {
		if !s.IsSymbol(t) {
			return nil, wrong
		}
		basis = append(basis, s.Symbol(t))
	}
	return basis, nil
}
