package parser

import (
	"context"
	"slices"
	"strings"

	"skiff/term"
	"skiff/term/limit"
)

// A reader holds the state of one call to Parse, and memory for the next.
type reader struct {
	parser *Parser
	store  *term.Store
	ctx    context.Context
	meter  limit.Meter
	held   func() int64 // r.bytes, made once
	st     Statement
	words  lexicon

	// What follows is about the statement.
	source  string  // its Text, with any LaTeX replaced
	sides   []token // its terms
	params  []name
	wolfram bool // one of its terms is in Wolfram notation
	lower   bool // s, k and i are S, K and I
	symbols uint64
	due     uint64 // the count of symbols at which to check the limits
	splits  splitLog
	binders binderSurvey

	// What follows is about the term being read, which is text[start:].
	text      string
	start     int
	layout    spacing // 0 until a word needs it
	stack     []frame
	tightDots []bool // for each open variable, whether its body touches its binder
	lets      letState
	used      map[binderID]bool // the variables whose use matters, and whether they have been used

	// What follows only saves time.
	statements statementMemo
	tokens     []token // of the statement
	phrases    map[string]*phrase
	memo       memo
}

func newReader(p *Parser) *reader {
	r := &reader{parser: p}
	r.held = r.bytes
	return r
}

// read parses src into r.st.
func (r *reader) read(ctx context.Context, src *Source) error {
	r.ctx, r.store = ctx, r.parser.Store
	r.st.Source, r.st.Store = *src, r.store
	r.meter.Restart(ctx, r.parser.Limits, r.held)
	r.restart("")
	err := r.statement()
	if cap(r.stack) > 1<<16 {
		r.stack, r.tightDots = nil, nil
	}
	return err
}

// restart forgets all that was read of the statement, which defines head, if anything.
func (r *reader) restart(head string) {
	st := &r.st
	st.Name, st.Params, st.Term, st.Links = head, nil, term.None, nil
	st.Lambdas, st.Splits, st.Notes = false, nil, nil
	r.words = lexicon{scope: scopeOrBuiltIns(r.parser.Scope), names: r.parser.Names, head: head}
	if st.dialect.from == Lam {
		r.words.names = Words
	}
	r.symbols, r.due = 0, min(pollEvery, r.maxSymbols()+1)
	r.params, r.used, r.splits, r.binders = nil, nil, splitLog{}, binderSurvey{}
}

func (r *reader) statement() error {
	text, d := r.st.Text, r.st.dialect
	r.source, r.wolfram, r.lower = text, false, false
	if !d.from.Nameless() {
		if err := r.prepare(); err != nil {
			return err
		}
	}
	var err error
	if r.st.Kind == Term || r.st.extra != nil {
		if r.st.extra != nil {
			r.restart(r.st.extra.name)
		}
		r.sides = append(r.sides[:0], token{termToken, 0, len(text)})
		r.st.Term, err = r.term(r.sides[0])
	} else {
		err = r.compound()
	}
	if err != nil {
		return r.blame(err)
	}
	return nil
}

// prepare finds the notation that the statement shows, and sets r.source.
func (r *reader) prepare() error {
	text, d := r.st.Text, r.st.dialect
	if r.st.Kind == Term && looksLikeBits(text) {
		return r.st.Errorf(0, "this looks like bits: read it with --from jot, --from bcl or --from blc, or write a numeral in parentheses")
	}
	if r.st.Kind == Term && looksLikeIota(text) {
		return r.st.Errorf(0, "this looks like Iota: read it with --from iota")
	}
	source, unknown := d.withoutLaTeX(text)
	if unknown.end > 0 {
		return r.st.Errorf(unknown.start, "skiff does not read this LaTeX: %s", brief(text[unknown.start:unknown.end]))
	}
	r.source = source
	r.wolfram = d.from == Wolfram || isWolfram(source)
	r.lower = r.wolfram || r.st.Kind == Check && strings.IndexByte(source, '`') >= 0
	return nil
}

// compound reads a definition or a check.
func (r *reader) compound() error {
	r.tokens = r.st.dialect.statementTokens(r.tokens[:0], r.source)
	switch syntax := r.statements.parse(r.tokens); {
	case syntax == nil:
		return r.malformed()
	case syntax.Definition != nil:
		return r.definition(r.tokens[syntax.Definition.Left], r.tokens[syntax.Definition.Body])
	default:
		return r.chain(syntax.Chain)
	}
}

// chain reads a check.
func (r *reader) chain(syntax *chainSyntax) error {
	r.sides = append(r.sides[:0], r.tokens[syntax.First])
	for _, sign := range syntax.Links {
		r.sides = append(r.sides, r.tokens[sign+1])
	}
	if len(syntax.Links) == 1 {
		if err := r.mayBeDefinition(r.sides[0], r.tokens[syntax.Links[0]]); err != nil {
			return err
		}
	}
	first, err := r.term(r.sides[0])
	if err != nil {
		return err
	}
	links := make([]Link, len(syntax.Links))
	for i, index := range syntax.Links {
		links[i].Offset = r.tokens[index].start
		if kind, _ := sign(r.source[links[i].Offset:]); kind == arrowToken {
			links[i].Kind = Reduces
		}
		links[i].Term, err = r.term(r.sides[i+1])
		if err != nil {
			return err
		}
	}
	r.st.Term, r.st.Links = first, links
	return nil
}

// mayBeDefinition refuses a check of one link that could be meant to define its left side.
func (r *reader) mayBeDefinition(left, link token) error {
	kind, _ := sign(r.source[link.start:])
	if kind == equalsToken || r.st.resumed || left.kind == termToken {
		return nil
	}
	names, err := r.leftSide(left)
	if err != nil || r.checkParams(names) != nil {
		return nil
	}
	head := names[0].word
	glued := r.words.maySplit(names[:1]) && !r.words.defined(head) && r.words.capital(head[:pieceEnd(head)])
	if glued && r.checkParams(append(names[0].pieces(), names[1:]...)) != nil {
		return nil
	}
	a, b := briefTerm(r.source[left.start:left.end]), briefTerm(r.source[link.end:])
	switch {
	case kind == defineToken:
		return r.st.Errorf(link.start, "this may be a definition or a check: write %s = %s on one line, or %s == %s", a, b, a, b)
	case link.kind == arrowToken && !glued && !r.words.defined(head) && !r.st.inSheet:
		return r.st.Errorf(link.start, `an arrow claims a reduction, and %s has no rule: a definition is %s = %s, and a lambda is \%s. %s`, brief(head), a, b, a, b)
	}
	return nil
}

// noLeftSide is the fault of a statement that starts with a sign.
const noLeftSide = "a term is missing before this; to type a derivation line by line, end each line but the last with == or →"

// malformed says why r.tokens are no statement.
func (r *reader) malformed() error {
	tokens := r.tokens
	if len(tokens) > 2*maxLinks {
		return r.st.Errorf(0, "a check has at most %d links", maxLinks)
	}
	if tokens[0].kind == defToken || tokens[0].kind == letToken {
		tokens = tokens[1:]
	}
	left := tokens[0]
	switch {
	case len(tokens) > 3:
		second := slices.IndexFunc(tokens[2:], func(t token) bool { return t.kind == defineToken })
		return r.st.Errorf(tokens[max(3, 2+second)].start, "a definition has only one =; a chain of checks is a == b == c")
	case len(tokens) < 3 || tokens[1].kind != defineToken:
		return r.st.Errorf(left.end, "a definition has its = on the line of its name")
	case left.start == left.end:
		return r.st.Errorf(0, noLeftSide)
	case r.wolfram:
		return r.st.Errorf(0, "a rule in Wolfram notation has a blank in each bracket, as in t[x_][y_] := y[x]; to compare two terms, write ==")
	}
	at := skipSpace(r.source, namesEnd(wordsToken, r.source, left.start))
	return r.st.Errorf(at, "%s: a definition starts with a name and its parameters; to compare two terms, write ==", unexpected(r.source[at:]))
}

// pollEvery is the number of symbols or bytes between two polls of the meter.
const pollEvery = 1 << 15

// maxSymbols is the input limit, or else as much as a Store can number.
func (r *reader) maxSymbols() uint64 {
	const most = 1 << 30
	if r.parser.Limits.Input == 0 {
		return most
	}
	return min(r.parser.Limits.Input, most)
}

// count counts the symbol at offset against the limits.
func (r *reader) count(offset int) error {
	r.symbols++
	if r.symbols < r.due {
		return nil
	}
	return r.checkLimits(offset)
}

func (r *reader) checkLimits(offset int) error {
	if r.symbols > r.maxSymbols() {
		return r.tooMany(offset)
	}
	r.due = min(r.symbols+pollEvery, r.maxSymbols()+1)
	return r.meter.Poll()
}

// bytesPerName is about what a variable takes in the lists and maps of a reader.
const bytesPerName = 192

// bytes returns the memory that the store and the reader hold.
func (r *reader) bytes() int64 {
	const frameBytes = 8
	return r.store.Bytes() + int64(len(r.st.Text)) + frameBytes*int64(cap(r.stack)) +
		bytesPerName*int64(len(r.words.bound)) + r.binders.bytes()
}

func (r *reader) tooMany(offset int) error {
	return r.st.wrap(offset, &limit.Error{Kind: limit.Input, Max: r.maxSymbols()})
}
