package parser

import (
	"slices"
	"strings"
)

// A surveyor walks a statement, and gathers the evidence about its long binders.
type surveyor struct {
	reader *reader
	found  *binderSurvey
	habits habits // of the term in hand
	// holders gives what binds each word here: certain, or the index of the
	// long binder that may, and which of its letters the word is.
	holders map[string]holder
	hidden  []hiddenHolder // what to put back when each scope ends
	scopes  []surveyScope
	lets    int // bindings that are open
}

// A surveyScope is an open bracket or binding.
type surveyScope struct {
	hidden int  // the length of hidden at its start
	nested bool // it comes directly after a binder, and starts with another
}

type holder struct {
	binder int32 // counts from 1, so that 0 is no holder
	letter int32 // or wholeWord
}

const (
	certain   = -1 // as a holder's binder
	wholeWord = -1 // as its letter
)

type hiddenHolder struct {
	word   string
	holder holder
}

// survey fills in r.binders. The terms of a check may be in different styles,
// so each speaks for itself, and for another only where that is silent.
func (r *reader) survey() error {
	s := surveyor{reader: r, found: &r.binders, holders: map[string]holder{}}
	for _, param := range r.params {
		s.holders[param.word] = holder{binder: certain}
		s.habits.names = s.habits.names || splittable(param.word)
	}
	var all habits
	for _, side := range r.sides {
		first := len(s.found.binders)
		if err := s.side(r.source[:side.end], side.start); err != nil {
			return err
		}
		h := decide(s.found.binders[first:], s.habits)
		all.names, all.letters = all.names || h.names, all.letters || h.letters
		s.scopes, s.lets, s.habits = append(s.scopes[:0], surveyScope{}), 0, habits{}
		s.leave()
	}
	for i := range s.found.binders {
		if b := &s.found.binders[i]; b.clueless {
			b.verdict = b.byHabits(all)
		}
	}
	return nil
}

// side surveys the term text[i:]. It leaves other syntax errors than a bad
// phrase for the reading proper.
func (s *surveyor) side(text string, i int) error {
	r, applied, afterBinder := s.reader, false, false
	for due := i + pollEvery; i < len(text); {
		if i > due {
			const bytesEach = 2 * 32 // for an entry of hidden, and one of holders
			if err := r.meter.Reserve(bytesEach * int64(cap(s.hidden))); err != nil {
				return err
			}
			due = i + pollEvery
		}
		start := skipSpace(text, i)
		if start == len(text) {
			break
		}
		end := max(start+1, symbolEnd(text, start))
		follows := afterBinder
		afterBinder = false
		m := s.phraseAt(text, start)
		switch c := text[start]; {
		case c == '(':
			nested := follows && spelt(lambdaToken, text, skipSpace(text, end)) > 0
			s.scopes = append(s.scopes, surveyScope{len(s.hidden), nested})
			applied = false
		case c == ')':
			// In λx.(λy.M), unlike λx.(λy.M) N, one lambda follows another.
			if next := skipSpace(text, end); len(s.scopes) > 0 && s.scopes[len(s.scopes)-1].nested {
				s.habits.names = s.habits.names || next == len(text) || text[next] == ')'
			}
			s.leave()
			applied = true
		case m.role != noPhrase:
			p, err := r.phrase(text, start, m)
			if err != nil {
				return err
			}
			s.enter(p, start, follows)
			end, applied, afterBinder = start+p.length, false, p.role == binder
		case nameEnd(text, start) == end:
			s.use(text, start, end, applied)
			applied = true
		default:
			applied = true
		}
		i = end
	}
	return nil
}

// phraseAt returns the phrase that starts at text[i], where Wolfram's brackets start none.
func (s *surveyor) phraseAt(text string, i int) match {
	if s.lets == 0 && !opensPhrase[text[i]] || text[i] == '[' && s.reader.wolfram || strings.HasPrefix(text[i:], wolframInfix) {
		return match{}
	}
	return s.reader.st.dialect.phraseAt(text, i, s.lets > 0)
}

// enter binds the names of the phrase p at offset i, which may follow a binder.
func (s *surveyor) enter(p *phrase, i int, followsBinder bool) {
	names, found := p.names, s.found
	s.lets += p.role.lets()
	if p.role.endsValue() {
		s.leave()
	}
	if p.role == firstBinding || p.role == nextBinding {
		s.hold(names[0].word, holder{binder: certain})
		s.scopes, names = append(s.scopes, surveyScope{hidden: len(s.hidden)}), names[1:]
	}
	s.habits.names = s.habits.names || followsBinder && p.role == binder || len(names) > 1 || p.arrow
	if p.role != binder || !s.reader.words.maySplit(names) {
		for _, n := range names {
			s.hold(n.word, holder{binder: certain})
		}
		return
	}

	word := names[0].word
	b := longBinder{phrase: p, offset: i, shape: p.shape}
	if b.shape != usualLetters && s.reader.words.defined(word) {
		b.shape = wordLike
	}
	found.binders = append(found.binders, b)
	index := int32(len(found.binders))
	s.hold(word, holder{index, wholeWord})
	for n, letter := range p.letters {
		// A letter that is bound for certain is no evidence: in \x. \xs. cons x xs, it is the outer x.
		if s.holders[letter.word].binder != certain {
			s.hold(letter.word, holder{index, int32(n)})
		}
	}
}

func (s *surveyor) hold(word string, h holder) {
	if len(s.hidden) == cap(s.hidden) {
		s.hidden = slices.Grow(s.hidden, len(s.hidden)+8) // append alone would copy a deep stack five times over
	}
	s.hidden = append(s.hidden, hiddenHolder{word, s.holders[word]})
	s.holders[word] = h
}

// leave ends the innermost bracket or binding.
func (s *surveyor) leave() {
	if len(s.scopes) == 0 {
		return
	}
	start := s.scopes[len(s.scopes)-1].hidden
	for n := len(s.hidden) - 1; n >= start; n-- {
		s.holders[s.hidden[n].word] = s.hidden[n].holder
	}
	s.hidden, s.scopes = s.hidden[:start], s.scopes[:len(s.scopes)-1]
}

// use records the word text[start:end], which is an argument if applied is set.
func (s *surveyor) use(text string, start, end int, applied bool) {
	x := &s.reader.words
	word, quoted := unquote(text[start:end])
	h := s.holders[word]
	if h.binder != 0 && applied && !splittable(word) {
		s.habits.letters = s.habits.letters || text[start-1] == ')'
		s.habits.spacesUses = s.habits.spacesUses || text[start-1] == ' '
	}
	switch {
	case h.binder == certain:
	case h.binder > 0 && h.letter == wholeWord:
		b, at := &s.found.binders[h.binder-1], s.reader.st.dialect.surroundingsOf(text, start, end, applied, s.lets > 0)
		b.whole = true
		b.argument = b.argument || at.spaceBefore || quoted
		b.function = b.function || at.spaceAfter
		b.bracketed = b.bracketed || at.bracketed
	case h.binder > 0:
		if !x.defined(word) {
			s.found.binders[h.binder-1].letters |= 1 << min(h.letter, 63)
		}
	case !quoted && splittable(word) && !x.defined(word):
		at := s.reader.st.dialect.surroundingsOf(text, start, end, applied, s.lets > 0)
		at.tight = strings.HasSuffix(text[:start], ".") && !at.besideSpace()
		s.usePieces(word, at)
	}
}

// usePieces records an unknown word, which may be made of letters of long binders.
func (s *surveyor) usePieces(word string, at surroundings) {
	x, allKnown := &s.reader.words, true
	for piece := range pieces(word) {
		allKnown = allKnown && (s.holders[piece].binder != 0 || x.capital(piece))
	}
	shape := shapeOf(word)
	s.habits.letters = s.habits.letters || allKnown && shape < pronounceable && !x.capital(word[:pieceEnd(word)])
	if !allKnown && (shape >= pronounceable || at.besideSpace() && shape != usualLetters) {
		return
	}
	if shape == wordLike && !at.touches && !at.tight {
		return
	}
	for piece := range pieces(word) {
		h := s.holders[piece]
		if h.binder <= 0 || x.capital(piece) {
			continue
		}
		b := &s.found.binders[h.binder-1]
		if allKnown && (shape < pronounceable || at.touches || at.bracketed) {
			b.letters |= 1 << min(h.letter, 63)
			b.glued = true
		} else {
			b.loose = true
		}
	}
}
