package parser

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is what a statement is.
type Kind uint8

const (
	Blank      Kind = iota // an empty line, or a comment alone
	Term                   // S K K x
	Check                  // S K K == I, a chain of those, or a derivation
	Definition             // T x y = y x
	Command                // :use birds
	Fault                  // what is none of those, or an "# error:" line
)

// A Source is one statement, cut from the input but not yet parsed. It is
// safe to keep, and to hand to another goroutine.
type Source struct {
	File    string
	Line    int // where Text starts
	Kind    Kind
	dialect dialect
	resumed bool   // Text starts in the middle of a derivation
	inSheet bool   // it follows an :exercise line, so it may use a name that is yet to be defined
	Text    string // without comments or the closing ";". A Command's starts with ":"
	Comment string // its comments, with their markers, on one line

	before string // what is left of Text on its first line, or the end of that
	column int    // the characters left of Text
	extra  *extra
}

// An extra holds what few statements have, which keeps a Source small.
type extra struct {
	fault *Error // why the statement could not be cut
	name  string // the name that Loaded gave it
}

// Skip returns the statement that starts at Text[n:], such as a command's term.
func (src Source) Skip(n int) Source {
	return src.advance(skipSpace(src.Text, n)).In(src.dialect.from)
}

// In returns src as a statement in another notation.
func (src Source) In(from Notation) Source {
	src.dialect.from = from
	if src.extra == nil {
		src.Kind = new(classifier).kindOf(src.Text, src.dialect)
	}
	return src
}

// Loaded returns what src means in a file that is loaded for its definitions.
// A file such as fac.lam holds one term, which becomes the definition of fac.
// Any other statement stays as it is.
func (src Source) Loaded() Source {
	if _, oneTerm := NotationOf(src.File); !oneTerm || src.Kind != Term {
		return src
	}
	base := strings.TrimSuffix(filepath.Base(src.File), filepath.Ext(src.File))
	name := strings.Map(func(r rune) rune {
		if isLetter(r) || unicode.IsMark(r) || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, base)
	if name == "" || wordEnd(name, 0) == 0 || allDigits(name) {
		name = "_" + name
	}
	name, _ = unquote(name)
	src.Kind, src.extra = Definition, &extra{name: name}
	return src
}

// advance moves the start of src to Text[n:].
func (src Source) advance(n int) Source {
	skipped := src.Text[:n]
	if i := strings.LastIndexByte(skipped, '\n'); i >= 0 {
		src.Line += strings.Count(skipped, "\n")
		src.before, src.column, skipped = "", 0, skipped[i+1:]
	}
	src.before = briefEnd(briefEnd(src.before) + briefEnd(skipped))
	src.column += utf8.RuneCountInString(skipped)
	src.Text = src.Text[n:]
	return src
}

// failed returns src as the Fault e.
func (src Source) failed(e *Error) Source {
	src.Kind, src.extra = Fault, &extra{fault: e}
	return src
}

// A classifier asks the grammar what kind of statement a text is.
type classifier struct {
	statements statementMemo
	tokens     []token
}

func (c *classifier) kindOf(text string, d dialect) Kind {
	switch {
	case text == "":
		return Blank
	case text[0] == ':':
		return Command
	case d.from.Nameless():
		return Term
	}
	text, _ = d.withoutLaTeX(text)
	c.tokens = d.statementTokens(c.tokens[:0], text)
	if len(c.tokens) == 1 {
		return Term // which spares most programs the building of the grammar
	}
	switch syntax := c.statements.parse(c.tokens); {
	case syntax == nil:
		return Fault
	case syntax.Definition != nil:
		return Definition
	}
	return Check
}
