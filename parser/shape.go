package parser

import (
	"regexp"
	"strings"
	"sync"
)

// A shape is how much a word of several letters looks like a name. It never
// overrules a statement's own evidence. It tells where that is too thin to
// trust, and settles the few spellings that everyone reads alike.
type shape uint8

const (
	usualLetters  shape = iota // only letters that books use as variables: xyz, fab
	unclear                    // two letters, or no way to say it: qs, no, nfx
	pronounceable              // add, num
	wordLike                   // rest, top, xs
)

const vowels = "aeiouAEIOU"

func shapeOf(word string) shape {
	const (
		usual = "abcfguvwxyz0123456789'"
		prose = "eiolrst" // common in words, and rare as variables
	)
	inProse := 0
	for piece := range pieces(word) {
		if strings.IndexByte(prose, piece[0]) >= 0 {
			inProse++
		}
	}
	switch {
	case word == "xs" || word == "ys" || word == "zs":
		return wordLike
	case strings.Trim(word, usual) == "":
		return usualLetters
	case !canBeSaid(word):
		return unclear
	case inProse < 2:
		return pronounceable
	}
	return wordLike
}

// canBeSaid reports whether word has three letters or more, and starts with a
// vowel in the first two, or with a pair such as pr, th or st and a vowel later.
func canBeSaid(word string) bool {
	if twoPieces(word) || !strings.ContainsAny(word, vowels) {
		return false
	}
	first, second := word[0]|0x20, word[1]
	return strings.ContainsAny(word[:2], vowels) || first != second && (first == 's' || strings.IndexByte("hlrwy", second) >= 0)
}

// isOnlyLetters reports whether word is of the usual letters, as xyz is, and
// is not also a word, as acc is.
func isOnlyLetters(word string) bool {
	return shapeOf(word) == usualLetters && (isCustomary(word) || !canBeSaid(word))
}

// isPlainlyWord reports whether a binder that its body does not use is a name all the same.
func isPlainlyWord(word string) bool {
	return len(word) >= 4 && shapeOf(word) == wordLike && strings.ContainsAny(word, "aeio")
}

// isCustomary reports whether word is a run of variables that books often bind together.
func isCustomary(word string) bool {
	return strings.Contains("abcd fgh fxy mn pq sz uvwxyz", word)
}

var subscripted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\pL_\d+\pL|(?:\pL_\pL){2}|[abcfgu-z]{2,}_\d)`)
})

// joinsSubscripts reports whether word is likely to be several variables with
// subscripts, as x_1x_2, x_ix_j and fx_1 are, though a word with _ never splits.
func joinsSubscripts(word string) bool {
	return strings.IndexByte(word, '_') > 0 && subscripted().MatchString(word)
}
