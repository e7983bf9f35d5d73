// Package parser reads skiff's language and the other notations for
// combinator terms, and writes terms so that they read back.
//
// Parse reads one statement. For more, a Scanner cuts text into statements, a
// Parser turns each into terms, and a Writer turns terms into text.
package parser

import (
	"context"
	"io"
	"strings"

	"skiff/term"
	"skiff/term/limit"
)

// Parse reads the one statement of text into a new Store. Only the built-in
// combinators and the numerals are known names.
func Parse(text string) (Statement, error) {
	return new(Parser).ParseText(context.Background(), text)
}

// A Parser turns statements into terms in its Store. The zero Parser is ready
// to use. Each goroutine needs its own, and does well to reuse it. Its fields
// may change between calls.
type Parser struct {
	Store  *term.Store // if nil, Parse makes one
	Scope  Scope       // if nil, only the built-in combinators and the numerals are known
	Names  Names
	Limits limit.Set
	// Last returns what a free _ stands for. If it is nil, _ is an ordinary name.
	Last func() (term.Term, error)

	reader *reader
}

// A Statement is a parsed Source. In a definition's body, plain names are
// term.User symbols, which bind late. Elsewhere they are resolved.
//
// A lambda is a Store.Lambda node, with its variable's name as typed.
// "let x = a in M" is (λx. M) a, or (λx. M) (Y (λx. a)) with Store.Y if a uses x.
type Statement struct {
	Source
	Store   *term.Store // which holds its terms
	Name    string      // a definition's head
	Params  []term.Term // its term.Bound symbols
	Term    term.Term   // the term, the body, or the first term of a check
	Links   []Link      // the rest of a check
	Lambdas bool        // whether any of its terms holds a lambda
	Splits  []Split     // the words that a definition's body split, each once
	Notes   []Note      // how the first few doubtful words were read
}

// A Link claims that the term before it equals Term, or reduces to it.
type Link struct {
	Kind   LinkKind
	Term   term.Term
	Offset int // of its sign in the statement's Text, for Errorf
}

// A LinkKind is what a Link claims.
type LinkKind uint8

const (
	Equals  LinkKind = iota // == or =
	Reduces                 // → or ▷
)

// String returns the sign of k.
func (k LinkKind) String() string { return [...]string{Equals: "==", Reduces: "→"}[k] }

// A Split is a word that was read as its pieces.
type Split struct {
	Word         string
	Line, Column int
}

// A Note says how a doubtful word was read, and how to ask for the other reading.
type Note struct {
	Word string
	*Error
}

// String returns st in skiff's own notation, with its lambdas and without its comments.
func (st Statement) String() string {
	if st.Term == term.None {
		return st.Text
	}
	var text strings.Builder
	_ = (&Writer{Store: st.Store}).Statement(&text, st, Lambda) // a Builder never fails, and Lambda holds everything
	return text.String()
}

// Parse parses src. A Blank or a Command has nothing to parse, and a Fault
// gives its error. Errors are of type *Error, but for those of ctx and of the
// limit on memory.
func (p *Parser) Parse(ctx context.Context, src Source) (Statement, error) {
	switch {
	case src.Kind == Blank, src.Kind == Command:
		return Statement{Source: src}, nil
	case src.extra != nil && src.extra.fault != nil:
		return Statement{Source: src}, src.extra.fault
	}
	if p.Store == nil {
		p.Store = term.NewStore()
	}
	if p.reader == nil || p.reader.parser != p { // a copy gets its own
		p.reader = newReader(p)
	}
	if err := p.reader.read(ctx, &src); err != nil {
		return Statement{Source: src}, err
	}
	return p.reader.st, nil
}

// ParseText parses text, which holds one statement, and perhaps comments.
func (p *Parser) ParseText(ctx context.Context, text string) (Statement, error) {
	sc := NewScanner("text", strings.NewReader(text), Plain, 0)
	only := Source{File: "text", Line: 1}
	for {
		src, err := sc.Next()
		switch {
		case err == io.EOF && only.Kind == Blank:
			return Statement{}, only.Errorf(0, missingTerm)
		case err == io.EOF:
			return p.Parse(ctx, only)
		case err != nil:
			return Statement{}, err
		case src.Kind == Command:
			return Statement{}, src.Errorf(0, "a command cannot be read here")
		case src.Kind == Blank:
		case only.Kind != Blank:
			return Statement{}, src.Errorf(0, "only one statement can be read here")
		default:
			only = src
		}
	}
}
