package parser

// A long binder is a lone word of several letters after a lambda's sign, as in
// λxy.x and \top. top x. It is one variable or several, and only the text of its
// statement can tell which. So the first long binder starts a survey of the
// whole statement, which gathers the evidence for them all in one pass.

type verdict uint8

const (
	undecided verdict = iota
	asOneName
	asLetters
	inDoubt
)

// A longBinder is one of those, with the evidence in its body.
type longBinder struct {
	phrase  *phrase
	offset  int
	shape   shape
	verdict verdict
	// clueless says that nothing in its term speaks for either reading.
	clueless bool

	whole     bool   // the body uses it whole
	argument  bool   // as in f xs
	function  bool   // as in xs f
	bracketed bool   // as in f (fx)
	letters   uint64 // a bit for each of its letters that the body uses, and nothing else binds or defines
	glued     bool   // some of those stand in a longer word that is nothing but variables, as in xz
	loose     bool   // one of its letters is in a word that is not all variables, as in λxy.xyz
}

// A binderSurvey holds the long binders of a statement, from left to right.
type binderSurvey struct {
	done    bool
	binders []longBinder
	read    int // how many of them the reader has passed
}

// The habits of a term's writer tell how to read a binder whose own body does not.
type habits struct {
	names      bool // variables are kept apart, by spaces or by a sign for each, or one is long, or the dot is an arrow
	letters    bool // variables stand side by side, as in xy and (…)x
	spacesUses bool // a space comes before a letter that is an argument
}

func (s *binderSurvey) bytes() int64 {
	const bytesEach = 48
	return bytesEach * int64(cap(s.binders))
}

// binderVerdict says how to read the long binder at offset i.
func (r *reader) binderVerdict(i int) (verdict, error) {
	s := &r.binders
	if !s.done {
		if err := r.survey(); err != nil {
			return inDoubt, err
		}
		s.done = true
	}
	for s.read < len(s.binders) && s.binders[s.read].offset < i {
		s.read++
	}
	if s.read == len(s.binders) || s.binders[s.read].offset != i {
		return inDoubt, nil
	}
	b := &s.binders[s.read]
	// If the binder split, the same word in its body would still be the name outside it.
	if b.verdict == asLetters && b.whole && r.words.settled(b.phrase.names[0].word) {
		return inDoubt, nil
	}
	return b.verdict, nil
}

// decide settles the binders of one term: first those whose own bodies leave no
// doubt, and then the others by h. It returns h with what those add to it.
func decide(binders []longBinder, h habits) habits {
	shown := h
	for i := range binders {
		b := &binders[i]
		b.verdict = b.byOwnBody()
		h.names = h.names || b.verdict == asOneName
	}
	for i := range binders {
		b := &binders[i]
		if b.verdict == asLetters && h.names && b.shape >= pronounceable {
			b.verdict = inDoubt
		}
		h.letters = h.letters || b.verdict == asLetters
	}
	sure := h
	for i := range binders {
		if b := &binders[i]; b.verdict == undecided && (b.letters != 0 || b.loose) {
			b.verdict = b.byOneLetter(sure)
			h.letters = h.letters || b.verdict == asLetters
		}
	}
	for i := range binders {
		b := &binders[i]
		if b.verdict != undecided {
			continue
		}
		if b.whole && shown.spacesUses && !shown.letters && !isCustomary(b.phrase.names[0].word) {
			b.verdict = asOneName // one who writes f x would not write xy for x y
			continue
		}
		b.verdict = b.byHabits(h)
		b.clueless = b.verdict == inDoubt && !h.names && !h.letters
	}
	return h
}

func (b *longBinder) byOwnBody() verdict {
	several := b.letters&(b.letters-1) != 0
	all := b.letters == 1<<len(b.phrase.letters)-1
	switch {
	case b.phrase.twice != "":
		return choose(b.whole || b.letters == 0 || b.shape == wordLike, asOneName)
	case b.argument:
		return choose(!b.glued || b.shape == wordLike, asOneName)
	case b.function && !b.glued:
		return choose(b.letters == 0 && b.shape != usualLetters, asOneName)
	case b.shape == wordLike && (several || b.glued):
		return choose(all && !b.whole, asLetters)
	case several || b.glued:
		return asLetters
	}
	return undecided
}

// byOneLetter settles a binder of which the body uses one letter. That letter
// may just be a free variable, so anything that speaks for a name raises doubt.
func (b *longBinder) byOneLetter(h habits) verdict {
	switch b.shape {
	case usualLetters:
		return asLetters
	case unclear:
		return choose(!h.names, asLetters)
	case pronounceable:
		return choose(!h.names && h.letters, asLetters)
	}
	return inDoubt
}

// byHabits settles a binder of which the body uses no letter.
func (b *longBinder) byHabits(h habits) verdict {
	word := b.phrase.names[0].word
	customary := isCustomary(word)
	switch {
	case h.names:
		return choose(!h.letters && !customary && !isOnlyLetters(word), asOneName)
	case h.letters:
		return choose(b.shape != wordLike, asLetters)
	case b.bracketed:
		return choose(b.shape < pronounceable, asLetters)
	case customary:
		return asLetters
	case b.whole:
		return choose(b.shape >= pronounceable && len(b.phrase.letters) > 2, asOneName)
	}
	return choose(isPlainlyWord(word), asOneName)
}

// choose returns v if it is sure, and else inDoubt.
func choose(sure bool, v verdict) verdict {
	if sure {
		return v
	}
	return inDoubt
}
