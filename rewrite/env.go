package rewrite

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skiff/term"
)

// An Env says what each name means. A plain name is the user's if defined,
// else that of the latest library to have it, else built in, else free.
//
// An Env is a parser.Scope and a term.Rules. Many goroutines may read it
// between changes.
type Env struct {
	defs    map[string]*definition
	uses    []libraryUse         // each Use that changed anything, for Save to repeat
	outer   map[string]term.Home // the home of each name that is built in or a used library's
	users   map[string]userList  // the definitions that hold each name, bound late
	splits  map[string]int       // how often definitions split each word
	longest int
	pinMemo pinMemo

	version uint64   // the count of changes
	changes []change // the latest of them
}

type libraryUse struct {
	lib  *library
	time uint64
}

// NewEnv returns an Env of the built-ins alone.
func NewEnv() *Env {
	e := &Env{
		defs:   map[string]*definition{},
		users:  map[string]userList{},
		splits: map[string]int{},
		outer:  make(map[string]term.Home, len(builtins().public)),
	}
	for _, name := range builtins().public {
		e.outer[name] = term.Builtin
	}
	e.longest = builtins().longest
	return e
}

// Use gives plain names to a library's entries, over those of the built-ins
// and of every other library, but not over the user's.
func (e *Env) Use(library string) error {
	if !slices.Contains(Libraries(), library) {
		return fmt.Errorf("no library %q: there are %s", library, strings.Join(Libraries(), ", "))
	}
	lib := libraryAt(term.Home(library))
	if n := len(e.uses); n > 0 && e.uses[n-1].lib == lib {
		return nil
	}
	e.open(lib)
	e.uses = append(e.uses, libraryUse{lib, e.version})
	return nil
}

func (e *Env) open(lib *library) {
	for _, name := range lib.public {
		old, known := e.Resolve(name)
		e.outer[name] = lib.home
		e.rebind(name)
		e.record(name, known && old.Home != term.User && old.Home != lib.home)
	}
	e.longest = max(e.longest, lib.longest)
}

// Used returns the libraries in use, the latest last.
func (e *Env) Used() []string {
	var names []string
	for _, u := range e.uses {
		name := string(u.lib.home)
		names = append(slices.DeleteFunc(names, func(n string) bool { return n == name }), name)
	}
	return names
}

// Defined returns the user's names, in the order of their latest definitions.
func (e *Env) Defined() []string {
	var names []string
	for _, d := range e.inOrder() {
		names = append(names, d.name)
	}
	return names
}

func (e *Env) inOrder() []*definition {
	return slices.SortedFunc(maps.Values(e.defs), func(a, b *definition) int { return cmp.Compare(a.time, b.time) })
}

// Resolve returns what a plain name means now, and whether it is known. An
// unknown name is a free symbol.
func (e *Env) Resolve(name string) (sym term.Symbol, known bool) {
	if len(e.defs) > 0 && e.defs[name] != nil {
		return term.Symbol{Name: name}, true
	}
	return e.resolveOuter(name)
}

// resolveOuter is Resolve without the user's definitions.
func (e *Env) resolveOuter(name string) (sym term.Symbol, known bool) {
	if home, ok := e.outer[name]; ok {
		return term.Symbol{Name: name, Home: home}, true
	}
	return resolveNumeral(name)
}

const maxNumeral = 1e18

func resolveNumeral(name string) (sym term.Symbol, known bool) {
	if name == "0" || name != "" && '1' <= name[0] && name[0] <= '9' {
		if n, err := strconv.ParseUint(name, 10, 64); err == nil && n <= maxNumeral {
			return term.Symbol{Name: name, Home: term.Builtin}, true
		}
	}
	return term.Symbol{Name: name}, false
}

// Has reports whether sym exists. A library's symbols do, in use or not.
func (e *Env) Has(sym term.Symbol) bool {
	if sym.Home == term.User {
		return e.defs[sym.Name] != nil
	}
	lib := libraryAt(sym.Home)
	return lib != nil && lib.Has(sym)
}

// Names yields each known plain name once, in no order, but no numeral that
// the user has not defined.
func (e *Env) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range e.defs {
			if !yield(name) {
				return
			}
		}
		for name := range e.outer {
			if e.defs[name] == nil && !yield(name) {
				return
			}
		}
	}
}

// Longest returns a length in bytes that none of Names passes.
func (e *Env) Longest() int { return e.longest }

// Rule returns the rule for sym, with its lambdas compiled, and with the names
// in its body as they are now.
func (e *Env) Rule(sym term.Symbol) (term.Rule, bool) {
	if sym.Home != term.User {
		if entry := libraryRule(sym); entry != nil {
			return entry.rule, true
		}
	} else if d := e.defs[sym.Name]; d != nil {
		return cached(&d.bound, func() term.Rule { return bindRule(d.rule, e) }), true
	}
	return term.Rule{}, false
}

// Source is Rule with the lambdas left as they were typed.
func (e *Env) Source(sym term.Symbol) (term.Rule, bool) {
	if sym.Home != term.User {
		if entry := libraryRule(sym); entry != nil {
			return entry.source, true
		}
	} else if d := e.defs[sym.Name]; d != nil && d.lambdas {
		return bindRule(d.source, e), true
	}
	return e.Rule(sym)
}

// Version changes whenever a rule may have.
func (e *Env) Version() uint64 { return e.version }

// Bind returns t with each plain name as it is meant now. The parser does that
// itself, except in the body of a definition.
func (e *Env) Bind(s *term.Store, t term.Term) term.Term {
	return s.Replace(t, func(leaf term.Term) term.Term { return e.bindLeaf(s, leaf) })
}

func (e *Env) bindLeaf(s *term.Store, leaf term.Term) term.Term {
	sym := s.Symbol(leaf)
	if sym.Home != term.User {
		return leaf
	}
	sym, _ = e.Resolve(sym.Name)
	return s.Intern(sym)
}
