package parser

import "strings"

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
	letters, inProse := 0, 0
	for piece := range pieces(word) {
		letters++
		if strings.IndexByte(prose, piece[0]) >= 0 {
			inProse++
		}
	}
	switch {
	case word == "xs" || word == "ys" || word == "zs":
		return wordLike
	case strings.Trim(word, usual) == "":
		return usualLetters
	case letters < 3 || !strings.ContainsAny(word, vowels) || !startsAsWordsDo(word):
		return unclear
	case inProse < 2:
		return pronounceable
	}
	return wordLike
}

// startsAsWordsDo reports whether word has a vowel in its first two letters,
// or a pair of consonants such as pr, th or st.
func startsAsWordsDo(word string) bool {
	first, second := word[0]|0x20, word[1]
	return strings.ContainsAny(word[:2], vowels) || first != second && (first == 's' || strings.IndexByte("hlrwy", second) >= 0)
}

// isPlainlyWord reports whether a binder that its body does not use is a name all the same.
func isPlainlyWord(word string) bool {
	return len(word) >= 4 && shapeOf(word) == wordLike && strings.ContainsAny(word, "aeio")
}

// isCustomary reports whether word is a run of variables that books often bind together.
func isCustomary(word string) bool {
	return strings.Contains("abcd fgh fxy mn pq sz uvwxyz", word)
}
