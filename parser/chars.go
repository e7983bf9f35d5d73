package parser

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// isGraphic reports whether c is an ASCII character that is no white space.
func isGraphic(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

// inWord reports whether c is an ASCII character that a word may hold.
func inWord(c byte) bool { return byteClass[c] == wordByte }

const wordByte, parenthesisByte = 1, 2

var byteClass = func() (class [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		if isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '\'' || c == '*' {
			class[c] = wordByte
		}
	}
	class['('], class[')'] = parenthesisByte, parenthesisByte
	return class
}()

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return isLower(byte(r)) || isUpper(byte(r))
	}
	return r != 'λ' && unicode.IsLetter(r) && !invisible(r)
}

func invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// plainRune returns the ASCII character that a subscript or a prime stands for.
func plainRune(r rune) rune {
	switch {
	case '₀' <= r && r <= '₉':
		return r - '₀' + '0'
	case r == '′' || r == '’':
		return '\''
	}
	return r
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// wordEnd returns the end of the word at text[i:], or i if none starts there.
func wordEnd(text string, i int) int {
	for start := i; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if !inWord(c) {
				break
			}
			i++
			continue
		}
		r, n := utf8.DecodeRuneInString(text[i:])
		accent := i > start && unicode.IsMark(r) && !invisible(r)
		if !isLetter(r) && plainRune(r) == r && !accent {
			break
		}
		i += n
	}
	return i
}

// nameEnd is wordEnd for a word that may stand in quotes.
func nameEnd(text string, i int) int {
	if i == len(text) || text[i] != '"' {
		return wordEnd(text, i)
	}
	if end := wordEnd(text, i+1); end > i+1 && end < len(text) && text[end] == '"' {
		return end + 1
	}
	return i
}

// symbolEnd is nameEnd for a name that may have a home, as @F and birds@F do.
func symbolEnd(text string, i int) int {
	end := nameEnd(text, i)
	if end < len(text) && text[end] == '@' {
		if after := nameEnd(text, end+1); after > end+1 {
			return after
		}
	}
	return end
}

// unquote returns the one spelling of a name, and whether it stood in quotes.
func unquote(name string) (word string, quoted bool) {
	if quoted = name[0] == '"'; quoted {
		name = name[1 : len(name)-1]
	}
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return norm.NFC.String(strings.Map(plainRune, name)), quoted
		}
	}
	return name, quoted
}

func quote(word string) string { return `"` + word + `"` }

// pieceEnd returns the length of the first piece of word.
func pieceEnd(word string) int {
	if len(word) == 1 || len(word) > 1 && isLower(word[1]|0x20) { // the usual piece: one ASCII letter
		return 1
	}
	return longPieceEnd(word)
}

func longPieceEnd(word string) int {
	for i, r := range word {
		if i > 0 && isLetter(r) {
			return i
		}
	}
	return len(word)
}

func pieces(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := word; rest != ""; {
			n := pieceEnd(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// ofPieces reports whether word is one or more pieces and nothing else.
func ofPieces(word string) bool {
	return isLetter(firstRune(word)) && strings.IndexByte(word, '_') < 0
}

// splittable reports whether word is two or more pieces and nothing else.
func splittable(word string) bool { return pieceEnd(word) < len(word) && ofPieces(word) }

// isBare reports whether text is a word, with no quotes or home.
func isBare(text string) bool { return wordEnd(text, 0) == len(text) }

func isPiece(text string) bool {
	if len(text) == 1 {
		return isLetter(rune(text[0]))
	}
	return pieceEnd(text) == len(text) && ofPieces(text) && isBare(text)
}

// apart spells word with a space between its pieces, for messages.
func apart(word string) string {
	var spelt []string
	for piece := range pieces(brief(word)) {
		spelt = append(spelt, piece)
	}
	return strings.Join(spelt, " ")
}

func allDigits(word string) bool {
	return word != "" && isDigit(word[0]) && strings.TrimLeft(word, "0123456789") == ""
}

// looksLikeBits reports whether text is more likely Jot or BCL than a numeral.
func looksLikeBits(text string) bool {
	return len(text) >= 3 && isDigit(text[0]) && strings.TrimLeft(text, "01") == ""
}

func looksLikeIota(text string) bool {
	return strings.HasPrefix(text, "*") && strings.HasSuffix(text, "ii") && strings.Trim(text, "*i") == ""
}

// skipSpace returns the offset of the first character from i on that is no white space.
func skipSpace(text string, i int) int {
	if i < len(text) && isGraphic(text[i]) {
		return i
	}
	return skipSomeSpace(text, i)
}

func skipSomeSpace(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	if i == len(text) || isGraphic(text[i]) {
		return i
	}
	return len(text) - len(strings.TrimLeftFunc(text[i:], unicode.IsSpace))
}

// prefixLen returns the length of the first of prefixes that starts text, or 0.
func prefixLen(text string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text[1:], prefix[1:]) { // most differ at once
			return len(prefix)
		}
	}
	return 0
}

// startsWord reports whether no part of a name comes just before text[i].
func startsWord(text string, i int) bool {
	if i == 0 {
		return true
	}
	r, _ := utf8.DecodeLastRuneInString(text[:i])
	if r < utf8.RuneSelf {
		return !inWord(byte(r)) && r != '@'
	}
	return !isLetter(r) && plainRune(r) == r && !unicode.IsMark(r)
}

// unexpected says why the character that starts text has no place in a term.
func unexpected(text string) string {
	r, n := utf8.DecodeRuneInString(text)
	switch {
	case r == utf8.RuneError && n == 1:
		return fmt.Sprintf("the byte 0x%02X is not UTF-8: save the file as UTF-8", text[0])
	case invisible(r):
		return fmt.Sprintf("unexpected invisible character %U: delete it", r)
	case !unicode.IsGraphic(r):
		return fmt.Sprintf("unexpected control character %U", r)
	case strings.ContainsRune("“”„‘«»", r):
		return fmt.Sprintf(`unexpected curly quote %c: quote a name with the straight "`, r)
	case r == '"':
		return `quotes hold one word, as in "Kx"`
	case r >= utf8.RuneSelf:
		return fmt.Sprintf(`unexpected "%c" (%U)`, r, r)
	}
	return fmt.Sprintf(`unexpected "%c"`, r)
}
