package rewrite

import (
	"fmt"
	"io"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/stream"
)

// An Entry is the help for one name.
type Entry struct {
	Symbol term.Symbol
	Rule   string // as typed; for X, which has none, its name
	Doc    string // the comment beside the rule
}

// Describe returns the help for a name, which is plain or, like @F and
// birds@F, has its home.
func (e *Env) Describe(name string) (Entry, bool) {
	sym, known := e.Resolve(name)
	if home, plain, qualified := strings.Cut(name, "@"); qualified && !known {
		sym = term.Symbol{Name: plain, Home: term.Home(home)}
		if home == "" {
			sym.Home = term.Builtin
		}
		known = e.Has(sym)
	}
	if !known {
		return Entry{}, false
	}
	if n, ok := sym.Numeral(); ok {
		return Entry{sym, numeralRule(n), fmt.Sprintf("The Church numeral %d: it applies f to x that many times.", n)}, true
	}
	if sym.Home == term.User {
		d := e.defs[sym.Name]
		return Entry{sym, e.show(d), d.doc}, true
	}
	entry := libraryAt(sym.Home).entries[sym.Name]
	return Entry{sym, entry.text, entry.doc}, true
}

func numeralRule(n uint64) string {
	switch {
	case n == 0:
		return "0 f x = x"
	case n > 5:
		return fmt.Sprintf("%d f x = f (%d f x)", n, n-1)
	}
	return fmt.Sprintf("%d f x = %sf x%s", n, strings.Repeat("f (", int(n-1)), strings.Repeat(")", int(n-1)))
}

// show returns d as it was typed, unless that text would mean something else now.
func (e *Env) show(d *definition) string {
	s := term.NewStore()
	if d.readsBack(&parser.Parser{Store: s, Scope: e}) {
		return d.text
	}
	const most = 1 << 20 // a small rule may be a huge tree
	return stream.Brief(most, func(out io.Writer) error { return d.write(out, &parser.Writer{Store: s, Scope: e}) })
}
