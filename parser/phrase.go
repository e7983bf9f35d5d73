package parser

import (
	"strings"

	"skiff/term"
	"skiff/term/limit"
)

// A phrase is a binder, or the part of a let before a value or a body.
// Offsets count from its start.
type phrase struct {
	syntax  *phraseSyntax
	length  int
	arrow   bool // it is a binder that ends in ->, as Haskell's do
	rec     bool // it starts with let rec or letrec
	names   []name
	letters []name // the pieces of a binder's lone name
	twice   string // a piece that comes twice there
	shape   shape  // of that name
}

type phraseKey struct {
	text string
	from Notation
}

// phrase parses the phrase at text[i:].
func (r *reader) phrase(text string, i int) (*phrase, error) {
	d := r.st.dialect
	r.scratch = d.phraseTokens(r.scratch[:0], text, i)
	tokens := r.scratch
	syntax := r.grammar.phrase(tokens)
	if syntax == nil {
		return nil, r.badPhrase(tokens)
	}
	last := syntax.last()
	key := phraseKey{text[i:tokens[last].end], d.from}
	if p, ok := r.phrases[key]; ok {
		return p, nil
	}

	key.text = strings.Clone(key.text) // so that the cache pins no statement
	p := &phrase{syntax: syntax, length: len(key.text)}
	for _, t := range tokens[:last+1] {
		p.arrow = p.arrow || t.kind == dotToken && text[t.start] != '.'
		p.rec = p.rec || t.kind == recToken || text[t.start:t.end] == "letrec" && t.kind == letToken
		if t.kind == wordToken || t.kind == wordsToken || t.kind == variableToken {
			names, err := r.namesIn(key.text, t.start-i, t.end-i)
			if err != nil {
				return nil, err
			}
			p.names = names
		}
	}
	if syntax.Binder != nil && len(p.names) == 1 && splittable(p.names[0].word) {
		if err := p.findLetters(&r.meter); err != nil {
			return nil, err
		}
	}
	if r.phrases == nil || len(r.phrases) > 1<<10 {
		r.phrases = map[phraseKey]*phrase{}
	}
	if p.length <= 1<<8 {
		r.phrases[key] = p
	}
	return p, nil
}

// last returns the index of the phrase's last token.
func (syntax *phraseSyntax) last() int {
	switch {
	case syntax.Binder != nil:
		return syntax.Binder.Last
	case syntax.Let != nil:
		return syntax.Let.Last
	case syntax.Next != nil:
		return syntax.Next.Last
	}
	return syntax.In
}

// findLetters lists the distinct pieces of a lone name.
func (p *phrase) findLetters(meter *limit.Meter) error {
	lone, seen := p.names[0], map[string]bool{}
	p.shape = shapeOf(lone.word)
	for piece := range pieces(lone.word) {
		if seen[piece] {
			p.twice = piece
			continue
		}
		seen[piece] = true
		p.letters = append(p.letters, name{word: piece, offset: lone.offset})
		if err := reserveNames(meter, len(p.letters)); err != nil {
			return err
		}
	}
	return nil
}

const letForm = "a let is written let x = a; y = b in M"

// badPhrase says why tokens are no phrase.
func (r *reader) badPhrase(tokens []token) error {
	want := letForm
	switch tokens[0].kind {
	case lambdaToken:
		want = `a lambda is its variables, a dot and its body, as in \x y. y x`
	case openToken:
		want = `"[" starts a lambda, as in [x,y] y x, or follows a name, as in s[k][k]`
	}
	at := tokens[len(tokens)-1].start
	if tokens[len(tokens)-1].kind == otherToken && at < len(r.text) && r.text[at] != ')' {
		want = unexpected(r.text[at:]) + ": " + want
	}
	return r.st.Errorf(at, "%s", want)
}

// readPhrase reads the phrase at text[i], which follows t.
func (r *reader) readPhrase(t term.Term, i int) (_ term.Term, next int, err error) {
	p, err := r.phrase(r.text, i)
	if err != nil {
		return t, i, err
	}
	r.st.Lambdas = true
	switch {
	case p.syntax.Binder != nil:
		err = r.openLambda(t, p, i)
	case p.syntax.Let != nil:
		err = r.openBinding(t, p, i, letHead{i, p.rec})
	default:
		var let letHead
		let, err = r.closeBinding(t, i)
		if err == nil && p.syntax.Next != nil {
			err = r.openBinding(term.None, p, i, let)
		}
	}
	r.memo.forget()
	return term.None, i + p.length, err
}
