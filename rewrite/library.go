package rewrite

import (
	"context"
	_ "embed"
	"iter"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"skiff/parser"
	"skiff/term"
)

var (
	//go:embed builtin.ski
	builtinText string
	//go:embed lib/std.ski
	stdText string
	//go:embed lib/birds.ski
	birdsText string
	//go:embed lib/binary.ski
	binaryText string

	builtins = sync.OnceValue(func() *library { return newLibrary(term.Builtin, builtinText, nil) })
	std      = sync.OnceValue(func() *library { return newLibrary("std", stdText, builtins()) })
	birds    = sync.OnceValue(func() *library { return newLibrary("birds", birdsText, builtins()) })
	binary   = sync.OnceValue(func() *library { return newLibrary("binary", binaryText, builtins()) })
)

// Libraries returns the names that Use takes.
func Libraries() []string { return []string{"std", "birds", "binary"} }

// libraryAt returns the library with that home, or nil.
func libraryAt(home term.Home) *library {
	switch home {
	case term.Builtin:
		return builtins()
	case "std":
		return std()
	case "birds":
		return birds()
	case "binary":
		return binary()
	}
	return nil
}

// A library is an embedded file of rules, one to a line. Loading it only finds
// its names: a rule is parsed when first needed, which keeps start-up short.
// It is the parser.Scope of its own text, so no user changes its meaning.
type library struct {
	home    term.Home
	base    *library // whose names it may use too; nil for the built-ins
	entries map[string]*libraryEntry
	public  []string // in order; the others start with _ and have no plain name
	longest int
}

type libraryEntry struct {
	text, doc string

	once    sync.Once
	source  term.Rule                 // as typed
	rule    term.Rule                 // compiled
	lambdas bool                      // whether those differ
	beta    atomic.Pointer[term.Rule] // see betaRules
}

func newLibrary(home term.Home, text string, base *library) *library {
	lib := &library{home: home, base: base, entries: map[string]*libraryEntry{}}
	if base != nil {
		lib.longest = base.longest
	}
	for line := range strings.Lines(text) {
		rule, doc, _ := strings.Cut(line, "#")
		name, _, _ := strings.Cut(strings.TrimSpace(rule), " ")
		if name == "" {
			continue
		}
		lib.entries[name] = &libraryEntry{text: strings.TrimSpace(rule), doc: strings.TrimSpace(doc)}
		lib.longest = max(lib.longest, len(name))
		if name[0] != '_' {
			lib.public = append(lib.public, name)
		}
	}
	return lib
}

// libraryRule returns the entry for sym, parsed, or nil if it has no rule.
func libraryRule(sym term.Symbol) *libraryEntry {
	lib := libraryAt(sym.Home)
	if lib == nil {
		return nil
	}
	entry := lib.entries[sym.Name]
	if entry == nil || entry.text == sym.Name {
		return nil
	}
	entry.once.Do(func() {
		if err := lib.parse(entry); err != nil {
			panic(err) // the tests parse every entry
		}
	})
	return entry
}

func (lib *library) parse(entry *libraryEntry) error {
	s := term.NewStore()
	p := parser.Parser{Store: s, Scope: lib, Names: parser.Words}
	st, err := p.ParseText(context.Background(), entry.text)
	if err != nil {
		return err
	}
	entry.source = bindRule(freezeRule(s, st.Params, st.Term), lib)
	entry.rule, entry.lambdas = entry.source, st.Lambdas
	if st.Lambdas {
		entry.rule = compileRule(entry.source, Turner.Scheme()) // B and C make the fewest steps of a lambda
	}
	return nil
}

func (lib *library) Resolve(name string) (term.Symbol, bool) {
	switch {
	case lib.entries[name] != nil:
		return term.Symbol{Name: name, Home: lib.home}, true
	case lib.base != nil:
		return lib.base.Resolve(name)
	}
	return resolveNumeral(name)
}

func (lib *library) Has(sym term.Symbol) bool {
	found, _ := lib.Resolve(sym.Name)
	return found.Home == sym.Home
}

func (lib *library) Names() iter.Seq[string] { return maps.Keys(lib.entries) }
func (lib *library) Longest() int            { return lib.longest }
