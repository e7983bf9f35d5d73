package parser

import (
	"slices"
	"strings"
	"unicode"

	"skiff/term"
	"skiff/term/limit"
)

// A name is a word of a left side or a binder list.
type name struct {
	word   string
	offset int
	quoted bool
}

// namesIn lists the names in text[i:end], whatever signs come between them.
func (r *reader) namesIn(text string, i, end int) (names []name, err error) {
	for i < end {
		next := nameEnd(text, i)
		if next == i {
			i = max(i+1, skipSpace(text, i))
			continue
		}
		word, quoted := unquote(text[i:next])
		names, i = append(names, name{word, i, quoted}), next
		if err := reserveNames(&r.meter, len(names)); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// reserveNames says whether a list that has grown to so many names may go on growing.
func reserveNames(meter *limit.Meter, names int) error {
	if names%(1<<10) != 0 {
		return nil
	}
	return meter.Reserve(bytesPerName * int64(names))
}

// pieces splits n. Each piece has the place of the whole.
func (n name) pieces() (names []name) {
	for piece := range pieces(n.word) {
		names = append(names, name{word: piece, offset: n.offset})
	}
	return names
}

// maySplit reports whether names is a lone word that might stand for its pieces.
func (x *lexicon) maySplit(names []name) bool {
	return len(names) == 1 && !names[0].quoted && x.names != Words && splittable(names[0].word)
}

// leftSide returns the head and the parameters that left holds, with no word split.
func (r *reader) leftSide(left token) ([]name, error) {
	names, err := r.namesIn(r.source, left.start, left.end)
	if err != nil || left.kind != patternToken {
		return names, err
	}
	for i := range names {
		if i > 0 && names[i].word != "_" {
			names[i].word = strings.TrimSuffix(names[i].word, "_")
		} else if i > 0 {
			names[i].word = strings.Repeat("_", i) // each bare blank is a parameter of its own
		} else if t := r.words.wolframMeaning(names[i].word); t != term.None && !names[i].quoted {
			names[i].word = r.store.Symbol(t).Name
		}
		names[i].quoted = true // in Wolfram notation, a word is what it is
	}
	return names, nil
}

func (r *reader) definition(left, body token) error {
	r.sides = append(r.sides[:0], body)
	names, err := r.leftSide(left)
	if err == nil && r.words.maySplit(names) {
		names, err = r.splitHead(names[0], body)
	}
	if err == nil {
		err = r.body(names, body)
	}
	if err == nil && left.kind == patternToken {
		err = r.checkWolframHead(left)
	}
	if err != nil || names[0].quoted || r.st.dialect.session1 {
		return err
	}
	if len(names) > 1 && declares(names[0].word, names[1].word, len(names)-1, r.used[binderID{names[1].word, 1}]) {
		return r.st.Errorf(left.start, mayDeclare, brief(names[1].word), names[0].word)
	}
	return r.checkSpelling(names[0])
}

const mayDeclare = `this may define %s or %s: leave out the word %[2]s, or write "%[2]s"`

// body reads a definition with this head and these parameters.
func (r *reader) body(names []name, body token) error {
	r.restart(names[0].word)
	if err := r.checkParams(names); err != nil {
		return err
	}
	r.params = names[1:]
	for _, param := range r.params {
		r.words.bind(param.word)
		r.st.Params = append(r.st.Params, r.variable(param.word))
		if err := r.meter.Tick(); err != nil {
			return err
		}
	}
	if len(r.params) > 0 {
		r.watch(r.params[0].word)
	}
	var err error
	r.st.Term, err = r.term(body)
	return err
}

// checkParams says why names are no head and parameters, if they are not.
func (r *reader) checkParams(names []name) error {
	seen := make(map[string]bool, len(names)-1)
	for _, param := range names[1:] {
		word := brief(param.word)
		switch {
		case !param.quoted && isPiece(word) && r.words.capital(word):
			return r.st.Errorf(param.offset, "%s is a combinator, so it cannot be a parameter; to compare two terms, write ==", word)
		case !param.quoted && allDigits(word):
			return r.st.Errorf(param.offset, "%s is a numeral, so it cannot be a parameter; to compare two terms, write ==", word)
		case !param.quoted && word == "where" && !r.st.dialect.session1:
			return r.st.Errorf(param.offset, `skiff has no where: write let x = a in M, or "where" for a parameter`)
		case param.word == names[0].word:
			return r.st.Errorf(param.offset, "%s is the name being defined, so it cannot be a parameter", word)
		case seen[param.word]:
			return r.st.Errorf(param.offset, "the parameter %s comes twice", word)
		}
		seen[param.word] = true
	}
	return nil
}

// splitHead decides whether the lone word before "=" is a name, or a name and
// its parameters, as in Txy = yx.
func (r *reader) splitHead(lone name, body token) ([]name, error) {
	switch {
	case r.words.names != Auto && !r.words.defined(lone.word):
	case r.words.names != Auto || !r.usesLetters(lone.word, body):
		return []name{lone}, r.meter.Err()
	case strings.ContainsFunc(r.source[body.start:body.end], unicode.IsSpace):
		return nil, r.st.Errorf(lone.offset, "this may define %s, or be a rule for %s: write one of those before the =",
			quote(brief(lone.word)), apart(lone.word))
	}
	if err := r.meter.Reserve(bytesPerName * int64(len(lone.word))); err != nil {
		return nil, err
	}
	return lone.pieces(), nil
}

// usesLetters reports whether the body, read with the lower-case letters of
// the lone word before "=" as parameters, uses one of them.
func (r *reader) usesLetters(word string, body token) bool {
	r.restart(word)
	if !r.words.bindLetters(word, &r.meter) {
		return false
	}
	for letter := range r.words.bound {
		r.watch(letter)
		r.params = append(r.params, name{word: letter})
	}
	r.words.trial = true
	_, _ = r.term(body) // the reading proper reports any error
	return slices.ContainsFunc(r.params, func(param name) bool { return r.used[binderID{param.word, 1}] })
}

// bindLetters binds the pieces that a lone word before "=" may have as
// parameters, and reports whether there are any, and the meter let it finish.
func (x *lexicon) bindLetters(word string, meter *limit.Meter) bool {
	if isLower(word[0]) {
		return false
	}
	for piece := range pieces(word[pieceEnd(word):]) {
		if unicode.IsLower(firstRune(piece)) && !x.isBound(piece) {
			x.bind(piece)
		}
		if meter.Tick() != nil {
			return false
		}
	}
	return len(x.bound) > 0
}

// declares reports whether a rule for head is more likely another language's
// declaration of its first parameter, as val dup = … is.
func declares(head, first string, params int, firstUsed bool) bool {
	switch head {
	case "val", "var", "fun", "fn", "func", "function", "define", "defun":
		return !firstUsed || splittable(first)
	case "const":
		return !firstUsed && (params == 1 || splittable(first))
	}
	return false
}

// spelling returns the term that word spells if it is made of two or more of
// the letters SKIBCW, or else None.
func spelling(s *term.Store, word string) term.Term {
	if len(word) < 2 || strings.Trim(word, "SKIBCW") != "" {
		return term.None
	}
	t := s.Intern(term.Symbol{Name: word[:1]})
	for i := 1; i < len(word); i++ {
		t = s.Apply(t, s.Intern(term.Symbol{Name: word[i : i+1]}))
	}
	return t
}

// checkSpelling refuses to give a word such as SK another meaning than S K.
// Such a statement is most often a false equation.
func (r *reader) checkSpelling(head name) error {
	spelt := spelling(r.store, head.word)
	if spelt == term.None || r.words.names == Words {
		return nil
	}
	if equal, err := r.defines(spelt); equal || err != nil {
		return err
	}
	return r.st.Errorf(head.offset, "%s already means %s, and this is not known to equal that: to compare two terms, write ==; to define the name all the same, write %s",
		brief(head.word), apart(head.word), quote(brief(head.word)))
}

// checkWolframHead refuses a new rule for s, k or the like. Terms in Wolfram
// notation would ignore it, since there those are always the built-ins.
func (r *reader) checkWolframHead(left token) error {
	word := r.source[left.start:nameEnd(r.source, left.start)]
	builtIn := r.words.wolframMeaning(word)
	if _, compares := r.words.scope.(EqualScope); builtIn == term.None || !compares {
		return nil
	}
	if equal, err := r.defines(builtIn); equal || err != nil {
		return err
	}
	return r.st.Errorf(left.start, "in Wolfram notation %s is the built-in %s, and this is not its rule: choose another name", word, r.st.Name)
}

// defines reports whether the definition that was read is known to equal t.
func (r *reader) defines(t term.Term) (bool, error) {
	value := r.st.Term
	for _, param := range slices.Backward(r.st.Params) {
		value = r.store.Lambda(param, value)
	}
	scope, compares := r.words.scope.(EqualScope)
	if value == t || compares && scope.Equal(r.ctx, r.store, t, value) {
		return true, nil
	}
	return false, r.meter.Poll()
}
