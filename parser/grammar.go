package parser

import (
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar. Each int is the index of a token; lexer.go says how tokens are
// spelt. A term is phrases and runs of words and brackets, in any order. It
// nests too deeply for a grammar that recurses, so it is one token of its
// statement, and reader.nest joins its parts on an explicit stack.
type (
	statementSyntax struct {
		Definition *definitionSyntax `parser:"  @@"`
		Chain      *chainSyntax      `parser:"| @@"`
	}
	// T x y = y x, or T[x_][y_] -> y[x].
	definitionSyntax struct {
		Left int `parser:"( Def? @(Word | Words) Define | @Pattern (Define | Arrow) )"`
		Body int `parser:"@(Word | Words | Pattern | Run) (?= EOF)"`
	}
	// A term, with any links that make it a check. The first line of a
	// derivation may hold a lone =.
	chainSyntax struct {
		First int   `parser:"@(Word | Words | Pattern | Run)"`
		Links []int `parser:"( @Define (Word | Words | Pattern | Run) (?= Step) )? ( @(Equals | Arrow | Step) (Word | Words | Pattern | Run) )*"`
	}

	phraseSyntax struct {
		Binder *binderSyntax  `parser:"  @@"`
		Let    *bindingSyntax `parser:"| Let Rec? @@"`
		Next   *bindingSyntax `parser:"| Semicolon? @@"`
		In     int            `parser:"| Semicolon? @In"`
	}
	// \x y. or \x\y. or [x,y], and in a .lam file \x alone. Last is its last token.
	binderSyntax struct {
		Last int `parser:"Lambda (Word | Words) @Dot | Lambda @Word (?= Lambda) | Lambda @Variable | Open (Word | Words) ( Close @Dot | @Close )"`
	}
	// The start of one binding of a let, as in f x =.
	bindingSyntax struct {
		Last int `parser:"(Word | Words) @Define"`
	}
)

var (
	statementGrammar = sync.OnceValue(build[statementSyntax])
	phraseGrammar    = sync.OnceValue(build[phraseSyntax])
)

func build[G any]() *participle.Parser[G] {
	return participle.MustBuild[G](participle.Lexer(tokenNames{}), participle.UseLookahead(participle.MaxLookahead))
}

// A grammar applies the productions to tokens. The result depends on the
// tokens' kinds alone, so participle parses each short sequence of kinds once,
// and a batch runs at the speed of its lexer.
type grammar struct {
	statements map[string]*statementSyntax
	phrases    map[string]*phraseSyntax
}

// maxLinks bounds a chain, since participle takes about 200 bytes for a token.
const maxLinks = 20_000

// statement returns nil if tokens are no statement.
func (g *grammar) statement(tokens []token) *statementSyntax {
	if len(tokens) > 2*maxLinks+1 {
		return nil
	}
	return recall(&g.statements, statementGrammar, tokens, false)
}

// phrase returns nil if tokens start with no phrase.
func (g *grammar) phrase(tokens []token) *phraseSyntax {
	return recall(&g.phrases, phraseGrammar, tokens, true)
}

func recall[G any](known *map[string]*G, parser func() *participle.Parser[G], tokens []token, trailing bool) *G {
	const short = 9
	kinds := make([]byte, 0, short)
	for _, t := range tokens {
		kinds = append(kinds, byte(t.kind))
	}
	if syntax, ok := (*known)[string(kinds)]; ok {
		return syntax
	}
	peeker, _ := lexer.Upgrade(&kindLexer{kinds: string(kinds)}) // a kindLexer never fails
	syntax, err := parser().ParseFromLexer(peeker, participle.AllowTrailing(trailing))
	if err != nil {
		syntax = nil
	}
	if *known == nil {
		*known = map[string]*G{}
	}
	if len(kinds) <= short {
		(*known)[string(kinds)] = syntax
	}
	return syntax
}

// A kindLexer hands participle a sequence of kinds. Each token's value is its index.
type kindLexer struct {
	kinds string
	next  int
}

func (l *kindLexer) Next() (lexer.Token, error) {
	i := l.next
	if i == len(l.kinds) {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	l.next++
	return lexer.Token{Type: lexer.TokenType(l.kinds[i]), Value: strconv.Itoa(i)}, nil
}

// tokenNames is the grammar's lexer.Definition, which only names the kinds of token.
type tokenNames struct{ lexer.Definition }

func (tokenNames) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for kind, name := range strings.Fields(kindNames) {
		symbols[name] = lexer.TokenType(kind)
	}
	return symbols
}
