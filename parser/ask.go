package parser

import (
	"errors"
	"strconv"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// What participle makes of some tokens depends on their kinds alone. So it is
// asked once about each short sequence of kinds, and a batch runs at the speed
// of its lexer.

var statementGrammar = sync.OnceValue(build[statementSyntax])

func build[G any]() *participle.Parser[G] {
	return participle.MustBuild[G](participle.Lexer(tokenNames{}), participle.UseLookahead(participle.MaxLookahead))
}

// maxLinks bounds a chain, since participle takes about 200 bytes for a token.
const maxLinks = 20_000

// A statementMemo holds the syntax of each short sequence of kinds that has come up.
type statementMemo map[string]*statementSyntax

// parse returns nil if tokens are no statement.
func (known *statementMemo) parse(tokens []token) *statementSyntax {
	if len(tokens) > 2*maxLinks+1 {
		return nil
	}
	const short = 9
	kinds := make([]byte, 0, short)
	for _, t := range tokens {
		kinds = append(kinds, byte(t.kind))
	}
	if syntax, ok := (*known)[string(kinds)]; ok {
		return syntax
	}
	syntax, err := parseKinds(statementGrammar(), string(kinds))
	if err != nil {
		syntax = nil
	}
	if *known == nil {
		*known = statementMemo{}
	}
	if len(kinds) <= short {
		(*known)[string(kinds)] = syntax
	}
	return syntax
}

// A state is a place in a production: the kinds of token that lead to it.
type state struct {
	kind     tokenKind       // the last of those
	complete bool            // the production may end here
	next     func() []*state // a state for each kind that may follow, in the order of tokenTable
}

// The states at which a phrase may start.
var (
	inTerm    = sync.OnceValue(func() *state { return stateAfter(build[optional[nestedSyntax]](), "") })
	inBinding = sync.OnceValue(func() *state { return stateAfter(build[optional[bindingSyntax]](), "") })
	// The bindings of a let repeat, so one state serves after every value.
	afterValue = sync.OnceValue(func() *state {
		return inTerm().after(letToken).after(headToken).after(defineToken).after(termToken)
	})
)

// An optional production makes participle report the fault that is farthest
// on, of all the ways that it tried, and not the last.
type optional[G any] struct {
	Syntax *G `parser:"@@?"`
}

// stateAfter returns the state that kinds lead to, or nil if nothing in the grammar starts with them.
func stateAfter[G any](grammar *participle.Parser[optional[G]], kinds string) *state {
	parsed, err := parseKinds(grammar, kinds)
	if fault, ok := errors.AsType[participle.Error](err); ok && fault.Position().Offset < len(kinds) {
		return nil
	}
	next := func() (states []*state) {
		for kind := range tokenKind(len(tokenTable)) {
			if s := stateAfter(grammar, kinds+string(rune(kind))); s != nil {
				s.kind = kind
				states = append(states, s)
			}
		}
		return states
	}
	return &state{complete: err == nil && parsed.Syntax != nil, next: sync.OnceValue(next)}
}

// after returns the state that kind leads to from s, or nil.
func (s *state) after(kind tokenKind) *state {
	for _, next := range s.next() {
		if next.kind == kind {
			return next
		}
	}
	return nil
}

func parseKinds[G any](grammar *participle.Parser[G], kinds string) (*G, error) {
	peeker, _ := lexer.Upgrade(&kindLexer{kinds: kinds}) // a kindLexer never fails
	return grammar.ParseFromLexer(peeker)
}

// A kindLexer hands participle a sequence of kinds. Each token's value and offset are its index.
type kindLexer struct {
	kinds string
	next  int
}

func (l *kindLexer) Next() (lexer.Token, error) {
	i := l.next
	if i == len(l.kinds) {
		return lexer.EOFToken(lexer.Position{Offset: i}), nil
	}
	l.next++
	return lexer.Token{Type: lexer.TokenType(l.kinds[i]), Value: strconv.Itoa(i), Pos: lexer.Position{Offset: i}}, nil
}

// tokenNames is the grammar's lexer.Definition, which only names the kinds of token.
type tokenNames struct{ lexer.Definition }

func (tokenNames) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for kind, row := range tokenTable {
		symbols[row.name] = lexer.TokenType(kind)
	}
	return symbols
}
