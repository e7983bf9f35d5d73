package parser

import (
	"slices"
	"strings"

	"skiff/term"
	"skiff/term/choice"
)

// word applies t to the symbols of the word text[start:end], or reads the
// phrase that it starts. Unless that depends on the word's place, what it
// found goes in the memo under key.
func (r *reader) word(t term.Term, start, end int, key uint64) (_ term.Term, next int, err error) {
	word := r.text[start:end]
	var sym term.Term
	switch {
	case key == 0 && strings.ContainsAny(word, `"@`):
		sym, err = r.marked(word, start)
		if err != nil {
			return t, end, err
		}
		return r.apply(t, sym), end, r.count(start)
	case key == 0:
		word, _ = unquote(word)
	}
	if len(word) > 1 {
		if isKeyword(word) && !r.st.dialect.session1 {
			if m := r.phraseAt(start); m.role != noPhrase {
				return r.readPhrase(t, start, m)
			}
			if err := r.strayKeyword(word, start, end, t == term.None); err != nil {
				return t, end, err
			}
			key = 0
		}
		if !r.words.settled(word) && !r.isWolframName(word) {
			t, err = r.openWord(t, word, start, end, key)
			return t, end, err
		}
		if len(r.words.bound) > 0 && !r.words.isBound(word) {
			key, err = r.doubtName(word, start, end, t != term.None, key)
		}
		if err != nil {
			return t, end, err
		}
	}
	sym, err = r.bare(word, start)
	if err != nil {
		return t, end, err
	}
	r.memo.put(key, sym)
	return r.apply(t, sym), end, r.count(start)
}

// openWord is word, for one that the word rules may split.
func (r *reader) openWord(t term.Term, word string, start, end int, key uint64) (term.Term, error) {
	x, layout := &r.words, r.spacing()
	var at surroundings
	if len(x.bound) > 0 {
		at = r.st.dialect.surroundingsOf(r.text, start, end, t != term.None, len(r.lets.open) > 0)
		at.tight = layout == tight || len(r.tightDots) > 0 && r.tightDots[len(r.tightDots)-1]
		key = 0
	}
	var how reading
	switch {
	case x.holdsVariable(word) && !r.st.dialect.session1 && !x.trial:
		how = x.readWithVariable(word, at)
	case len(r.tightDots) > 0 && x.names == Auto && !at.besideSpace() && shapeOf(word) == usualLetters:
		how = x.readLetters(word, at)
	default:
		how = x.read(word, layout, start > 0 && r.text[start-1] == ')')
		if x.doubtful(word, how, layout) {
			r.note(word, start, how, layout)
		}
	}

	switch how {
	case ambiguous:
		return t, r.nameOrTerm(word, start, r.hint(word))
	case asName:
		sym := r.plain(word, start)
		r.memo.put(key, sym)
		return r.apply(t, sym), r.count(start)
	}
	name, err := x.cutThrough(word, &r.meter)
	if err != nil {
		return t, err
	}
	if name != "" {
		return t, r.st.Errorf(start, "splitting %s would cut through the name %s: put in spaces, or write %s for one name",
			brief(word), brief(name), quote(brief(word)))
	}
	if x.head != "" {
		r.logSplit(word, start)
	}
	if how == asPieces {
		r.memo.put(key, splitsAgain)
	}
	return r.split(t, word, start)
}

func (r *reader) nameOrTerm(word string, offset int, hint string) error {
	return r.st.Errorf(offset, "this may be the name %s or the term %s: write one of those%s", quote(brief(word)), apart(word), hint)
}

// doubtName refuses the word text[start:end], which cannot split, if it may yet
// be meant as variables. It returns key, or 0 if that depends on the word's place.
func (r *reader) doubtName(word string, start, end int, applied bool, key uint64) (uint64, error) {
	x := &r.words
	if joinsSubscripts(word) && !x.defined(word) {
		return key, r.doubtSubscripts(word, start)
	}
	if !x.spellsVariables(word) || x.trial || r.st.dialect.session1 {
		return key, nil
	}
	// In λl.λt.lt, a library may happen to define lt.
	if !r.st.dialect.surroundingsOf(r.text, start, end, applied, len(r.lets.open) > 0).besideSpace() {
		return 0, r.nameOrTerm(word, start, "")
	}
	return 0, nil
}

// doubtSubscripts refuses a word such as x_1x_2, where the word rules apply.
func (r *reader) doubtSubscripts(word string, offset int) error {
	if r.words.names != Auto || r.st.dialect.session1 {
		return nil
	}
	return r.st.Errorf(offset, "this may be the name %s or several variables: write the quotes, or put spaces between them", quote(brief(word)))
}

// hint suggests a known name that is spelt nearly as word is.
func (r *reader) hint(word string) string {
	if word != brief(word) {
		return ""
	}
	return choice.Hint(word, r.words.scope.Names())
}

// split applies t to each piece of word.
func (r *reader) split(t term.Term, word string, offset int) (term.Term, error) {
	for piece := range pieces(word) {
		key := uint64(0)
		if len(piece) == 1 {
			key = uint64(piece[0])
		}
		sym := r.memo.get(key)
		if sym == term.None {
			sym, _ = r.bare(piece, offset) // a piece is always a symbol
			r.memo.put(key, sym)
		}
		t = r.apply(t, sym)
		if err := r.count(offset); err != nil {
			return t, err
		}
	}
	return t, nil
}

// bare returns the term for a word that is one symbol, with no quotes or home.
func (r *reader) bare(word string, offset int) (term.Term, error) {
	x := &r.words
	switch {
	case x.isBound(word):
	case lowered(word) != term.None && (r.lower || x.names == Lower && !x.defined(word)):
		return lowered(word), nil
	case r.isWolframName(word):
		return r.wolframName(word, offset)
	case word == "_" && r.parser.Last != nil && !x.defined(word):
		t, err := r.parser.Last()
		if err != nil {
			return t, r.st.wrap(offset, err)
		}
		return t, nil
	case allDigits(word) && !x.defined(word):
		if word[0] == '0' {
			return term.None, r.st.Errorf(offset, "a numeral does not start with 0")
		}
		return term.None, r.st.Errorf(offset, "this numeral is too big: the largest is 10^18")
	}
	return r.plain(word, offset), nil
}

// plain returns the symbol that the plain name at offset means.
func (r *reader) plain(word string, offset int) term.Term {
	x := &r.words
	if x.isBound(word) {
		id := binderID{word, x.bound[word]}
		if _, watched := r.used[id]; watched {
			r.used[id] = true
		}
		return r.variable(word)
	}
	if len(r.lets.open) > 0 {
		if r.lets.free == nil {
			r.lets.free = map[string]int{}
		}
		r.lets.free[word] = offset
	}
	sym := term.Symbol{Name: word}
	if x.head == "" {
		sym, _ = x.scope.Resolve(word)
	}
	return r.store.Intern(sym)
}

// marked returns the symbol for a name in quotes or with a home.
func (r *reader) marked(text string, offset int) (term.Term, error) {
	home, word, qualified := strings.Cut(text, "@")
	if !qualified {
		word, _ = unquote(text)
		return r.plain(word, offset), nil
	}
	sym := term.Symbol{Home: term.Builtin}
	sym.Name, _ = unquote(word)
	if home != "" {
		home, _ = unquote(home)
		sym.Home = term.Home(home)
	}
	if r.words.scope.Has(sym) {
		return r.store.Intern(sym), nil
	}
	hint := choice.Hint(sym.Name, func(yield func(string) bool) {
		for name := range r.words.scope.Names() {
			if r.words.scope.Has(term.Symbol{Name: name, Home: sym.Home}) && !yield(name) {
				return
			}
		}
	})
	if home == "" {
		return term.None, r.st.Errorf(offset, "%s is not built in%s", brief(sym.Name), hint)
	}
	return term.None, r.st.Errorf(offset, "there is no %s in a library called %s%s", brief(sym.Name), brief(home), hint)
}

const maxNotes = 5 // for a statement; one more says that they stop

func (r *reader) note(word string, offset int, how reading, layout spacing) {
	if len(r.st.Notes) > maxNotes || slices.ContainsFunc(r.st.Notes, func(n Note) bool { return n.Word == word }) {
		return
	}
	short, hint := brief(word), ""
	if layout == oneWord && len(word) > 3 {
		hint = r.hint(word)
	}
	var e *Error
	switch {
	case len(r.st.Notes) == maxNotes:
		e = r.st.Errorf(offset, "%s may be read in two ways too, and so may later words: notes stop after %d in a statement", short, maxNotes)
	case how == asName:
		e = r.st.Errorf(offset, "%s is read as one name; to split it, write %s or use --names letters%s", short, apart(word), hint)
	default:
		e = r.st.Errorf(offset, "%s is read as %s; for one name, write %s or use --names words%s", short, apart(word), quote(short), hint)
	}
	r.st.Notes = append(r.st.Notes, Note{strings.Clone(word), e})
}

// A splitLog keeps the place of the last Split, so that finding all their
// places takes one pass over the text.
type splitLog struct {
	seen         map[string]bool
	offset       int
	line, column int
}

func (r *reader) logSplit(word string, offset int) {
	log := &r.splits
	if log.seen == nil {
		*log = splitLog{seen: map[string]bool{}, line: r.st.Line, column: r.st.column + 1}
	}
	if log.seen[word] {
		return
	}
	for _, c := range r.st.Text[log.offset:offset] {
		log.column++
		if c == '\n' {
			log.line, log.column = log.line+1, 1
		}
	}
	log.seen[word], log.offset = true, offset
	r.st.Splits = append(r.st.Splits, Split{word, log.line, log.column})
}
