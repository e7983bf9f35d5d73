// Package types finds principal simple types, in the manner of Curry and Hindley.
//
// Each use of a definition has a fresh copy of its type, except within
// definitions that use each other, where a name has one type, as in ML. A free
// symbol has one type throughout a term.
package types

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"skiff/term"
	"skiff/term/stream"
)

// A Type is a type variable, or the type of functions from one type to
// another. It is valid until its store is reset.
type Type struct {
	store *term.Store
	// A variable is a symbol, and a -> b is a applied to b. So equal parts are
	// shared, and a vast type may take little memory.
	term term.Term
}

// Size returns the number of variables and arrows in t as written, or term.Huge.
func (t Type) Size() uint64 {
	variables := t.store.Size(t.term)
	return term.AddSizes(variables, variables-1)
}

// Write writes t as in (a -> b) -> a -> b. Look at Size first.
func (t Type) Write(w io.Writer) error {
	return t.WriteIn(w, "->", func(name string) string { return name })
}

// WriteIn is Write with another arrow, and another spelling of each variable.
func (t Type) WriteIn(w io.Writer, arrow string, spell func(name string) string) error {
	afterGroup := ") " + arrow + " "
	out := bufio.NewWriterSize(w, int(min(t.Size(), 1<<12))*4)
	for event, part := range t.store.Walk(t.term) {
		from, _ := t.store.Parts(part)
		text := ""
		switch {
		case event == term.Leaf:
			text = spell(t.store.Symbol(part).Name)
		case event == term.Enter && !t.store.IsSymbol(from):
			text = "("
		case event == term.Between && !t.store.IsSymbol(from):
			text = afterGroup
		case event == term.Between:
			text = afterGroup[1:]
		}
		if _, err := out.WriteString(text); err != nil {
			return err
		}
	}
	return out.Flush()
}

// String returns t as Write writes it, cut to a line.
func (t Type) String() string { return stream.Brief(72, t.Write) }

// variableName returns the i-th of a to z, a1 to z1, a2 and so on.
func variableName(i int) string {
	letter := string(rune('a' + i%26))
	if i < 26 {
		return letter
	}
	return letter + strconv.Itoa(i/26)
}

// A Typing is the principal type of a term, and the types that its free
// symbols must have. Variables are named in order of appearance, first in Type
// and then in Context.
type Typing struct {
	Type    Type
	Context []Assumption
}

// An Assumption is the type of a free symbol.
type Assumption struct {
	Symbol term.Symbol
	Type   Type
}

// An Error says that a term has no simple type. There are no type constants, so
// the only cause is a type that would have to contain itself.
type Error struct {
	// Definition is the name whose rule holds the fault. It is the zero Symbol
	// if the fault is in the term itself.
	Definition term.Symbol
	// Application is the first that cannot be typed, with parts taken before
	// the whole and from left to right. It is None if the fault is that
	// Definition cannot have the type at which it uses itself.
	Application term.Term
	// Function and Argument are the types of the parts of Application, or
	// else the types of Definition's uses and of its rule.
	Function, Argument Type
	// Text is Application, cut to a line.
	Text string
}

func (e *Error) Error() string {
	name := e.Definition.Name
	if e.Application == term.None {
		return fmt.Sprintf("no simple type: %s is used as %v within its own definition, which gives it %v; a type would contain itself",
			name, e.Function, e.Argument)
	}
	where := ""
	if name != "" {
		where = ", in the definition of " + name + ","
	}
	return fmt.Sprintf("no simple type: %s%s applies a function of type %v to an argument of type %v; a type would contain itself",
		e.Text, where, e.Function, e.Argument)
}
