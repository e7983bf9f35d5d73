package parser

import "slices"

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
	// spacesApart says that the writer keeps variables apart, by spaces or by a sign for each.
	spacesApart bool
	// glues says that the writer sets variables side by side, as in xy and (…)x.
	glues bool
	// spacesUses says that the writer puts a space before a letter that is an argument.
	spacesUses bool
}

func (s *binderSurvey) bytes() int64 {
	const bytesEach = 40
	return bytesEach * int64(cap(s.binders))
}

// binderVerdict says how to read the long binder at offset i.
func (r *reader) binderVerdict(i int) (verdict, error) {
	s := &r.binders
	if !s.done {
		if err := r.survey(); err != nil {
			return inDoubt, err
		}
		s.decide()
	}
	for s.read < len(s.binders) && s.binders[s.read].offset < i {
		s.read++
	}
	if s.read == len(s.binders) || s.binders[s.read].offset != i {
		return inDoubt, nil
	}
	return s.binders[s.read].verdict, nil
}

// decide settles first the binders whose own bodies leave no doubt, and then
// the others by the style that those show.
func (s *binderSurvey) decide() {
	s.done = true
	names, letters := s.spacesApart, s.glues
	for i := range s.binders {
		b := &s.binders[i]
		b.verdict = b.byOwnBody()
		if b.verdict == asLetters && s.spacesApart && b.shape >= pronounceable {
			b.verdict = inDoubt
		}
		names = names || b.verdict == asOneName
		letters = letters || b.verdict == asLetters
	}
	for i := range s.binders {
		if b := &s.binders[i]; b.verdict == undecided && (b.letters != 0 || b.loose) {
			b.verdict = b.byOneLetter(names, letters)
		}
	}
	letters = letters || slices.ContainsFunc(s.binders, func(b longBinder) bool { return b.verdict == asLetters })
	for i := range s.binders {
		if b := &s.binders[i]; b.verdict == undecided {
			// One who writes f x would not write xy for x y.
			whole := b.whole && s.spacesUses && !s.glues && !isCustomary(b.phrase.names[0].word)
			b.verdict = b.byStyle(names || whole, letters && !whole)
		}
	}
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
func (b *longBinder) byOneLetter(names, letters bool) verdict {
	switch b.shape {
	case usualLetters:
		return asLetters
	case unclear:
		return choose(!names, asLetters)
	case pronounceable:
		return choose(!names && letters, asLetters)
	}
	return inDoubt
}

// byStyle settles a binder of which the body uses no letter.
func (b *longBinder) byStyle(names, letters bool) verdict {
	customary := isCustomary(b.phrase.names[0].word)
	switch {
	case names:
		return choose(!letters && !customary, asOneName)
	case letters:
		return choose(b.shape != wordLike, asLetters)
	case b.bracketed:
		return choose(b.shape < pronounceable, asLetters)
	case customary:
		return asLetters
	case b.whole:
		return choose(b.shape >= pronounceable && len(b.phrase.letters) > 2, asOneName)
	}
	return choose(isPlainlyWord(b.phrase.names[0].word), asOneName)
}

// choose returns v if it is sure, and else inDoubt.
func choose(sure bool, v verdict) verdict {
	if sure {
		return v
	}
	return inDoubt
}
