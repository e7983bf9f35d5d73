package parser

import (
	"slices"
	"strings"

	"skiff/term"
	"skiff/term/limit"
)

// A phrase is a match, with what the word rules need to know of its names.
// Offsets count from its start.
type phrase struct {
	role    role
	length  int
	arrow   bool // it is a binder that ends in ->, as Haskell's do
	rec     bool // it starts with let rec or letrec
	names   []name
	letters []name // the pieces of a binder's lone name
	twice   string // a piece that comes twice there
	shape   shape  // of that name
}

// phrase returns the phrase of m, which is at text[i:].
func (r *reader) phrase(text string, i int, m match) (*phrase, error) {
	if m.broken {
		return nil, r.badPhrase(text, i, m)
	}
	if p, ok := r.phrases[text[i:m.end]]; ok {
		return p, nil
	}

	key := strings.Clone(text[i:m.end]) // so that the cache pins no statement
	names, err := r.namesIn(key, m.names.start-i, m.names.end-i)
	if err != nil {
		return nil, err
	}
	p := &phrase{role: m.role, length: len(key), arrow: m.has(toToken), rec: m.has(recToken) || m.has(letrecToken), names: names}
	if p.role == binder && len(names) == 1 && splittable(names[0].word) {
		if err := p.findLetters(&r.meter); err != nil {
			return nil, err
		}
	}
	if r.phrases == nil || len(r.phrases) > 1<<10 {
		r.phrases = map[string]*phrase{}
	}
	if p.length <= 1<<8 {
		r.phrases[key] = p
	}
	return p, nil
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

// badPhrase says why m, at text[i:], is broken.
func (r *reader) badPhrase(text string, i int, m match) error {
	want := letForm
	switch {
	case spelt(lambdaToken, text, i) > 0:
		want = `a lambda is its variables, a dot and its body, as in \x y. y x`
	case spelt(openToken, text, i) > 0:
		want = `"[" starts a lambda, as in [x,y] y x, or follows a name, as in s[k][k]`
	}
	// A token that only comes too soon or too late needs no naming.
	misplaced := slices.ContainsFunc([]tokenKind{lambdaToken, dotToken, toToken, defineToken, inToken}, func(kind tokenKind) bool {
		_, ok := r.st.dialect.tokenEnd(kind, text, m.end)
		return ok
	})
	if !misplaced && m.end < len(text) && text[m.end] != ')' {
		want = unexpected(text[m.end:]) + ": " + want
	}
	return r.st.Errorf(m.end, "%s", want)
}

// phraseAt returns the phrase that starts at r.text[i], if one does.
func (r *reader) phraseAt(i int) match {
	return r.st.dialect.phraseAt(r.text, i, len(r.lets.open) > 0)
}

// readPhrase reads m, which is at r.text[i] and follows t.
func (r *reader) readPhrase(t term.Term, i int, m match) (_ term.Term, next int, err error) {
	p, err := r.phrase(r.text, i, m)
	if err != nil {
		return t, i, err
	}
	r.st.Lambdas = true
	switch p.role {
	case binder:
		err = r.openLambda(t, p, i)
	case firstBinding:
		err = r.openBinding(t, p, i, letHead{i, p.rec})
	default:
		var let letHead
		let, err = r.closeBinding(t, i)
		if err == nil && p.role == nextBinding {
			err = r.openBinding(term.None, p, i, let)
		}
	}
	r.memo.forget()
	return term.None, i + p.length, err
}
