package parser

import (
	"context"
	"iter"
	"strconv"
	"strings"

	"skiff/term"
)

// A Scope says which names are known, which decides how words are read.
type Scope interface {
	// Resolve returns what a plain name or a numeral means. An unknown name
	// is the term.User symbol of that name.
	Resolve(name string) (sym term.Symbol, known bool)
	// Has reports whether @name or library@name exists.
	Has(sym term.Symbol) bool
	// Names lists the known plain names, for hints.
	Names() iter.Seq[string]
	// Longest returns the bytes in the longest known name.
	Longest() int
}

// An EqualScope is a Scope that can compare terms. With one, a word such as KI
// may be defined as any term that equals K I, and not only as K I itself.
type EqualScope interface {
	Scope
	// Equal reports whether a and b are soon found to be extensionally equal.
	// They may hold lambdas, and plain names that are not yet resolved.
	Equal(ctx context.Context, s *term.Store, a, b term.Term) bool
}

// builtIns is the scope of a Parser or a Writer that has none.
type builtIns struct{}

const builtInLetters = "S K I B C W R F X"

func scopeOrBuiltIns(scope Scope) Scope {
	if scope == nil {
		return builtIns{}
	}
	return scope
}

func (b builtIns) Resolve(name string) (term.Symbol, bool) {
	sym := term.Symbol{Name: name, Home: term.Builtin}
	if !b.Has(sym) {
		return term.Symbol{Name: name}, false
	}
	return sym, true
}

func (builtIns) Has(sym term.Symbol) bool {
	if n, ok := sym.Numeral(); ok {
		return n <= 1e18 && strconv.FormatUint(n, 10) == sym.Name
	}
	return sym.Home == term.Builtin && isPiece(sym.Name) && strings.Contains(builtInLetters, sym.Name)
}

func (builtIns) Names() iter.Seq[string] { return strings.FieldsSeq(builtInLetters) }
func (builtIns) Longest() int            { return 1 }
