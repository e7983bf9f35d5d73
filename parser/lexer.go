package parser

import (
	"slices"
	"strings"
)

// A token is the part text[start:end] of a statement.
type token struct {
	kind       tokenKind
	start, end int
}

// A dialect is the form of the language that a statement is in.
type dialect struct {
	from Notation
	// session1 marks a definition in a saved session of version 1, which had
	// no keywords, no comments in (* *), and no doubts about words.
	session1 bool
}

// tokenEnd returns the end of the token of a phrase at text[i], if it is of this kind.
func (d dialect) tokenEnd(kind tokenKind, text string, i int) (end int, ok bool) {
	switch kind {
	case beforeLambdaToken:
		return i, spelt(lambdaToken, text, i) > 0
	case inLamFileToken:
		return i, d.from == Lam
	case newLineToken:
		return i, startsLine(text, i)
	case nameToken:
		end = nameEnd(text, i)
	case variablesToken, headToken:
		end = namesEnd(kind, text, i)
	case defineToken:
		found, n := sign(text[i:])
		return i + n, found == kind
	default:
		end = i + spelt(kind, text, i)
	}
	return end, end > i && !(d.session1 && isKeyword(text[i:end]))
}

// spelt returns the length of the spelling of kind at text[i], or 0. A keyword is a whole word.
func spelt(kind tokenKind, text string, i int) int {
	n := prefixLen(text[i:], tokenTable[kind].spellings...)
	if n > 0 && inWord(text[i]) && symbolEnd(text, i) != i+n {
		return 0
	}
	return n
}

// endsIn reports whether text ends in one of spellings.
func endsIn(text string, spellings []string) bool {
	return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.HasSuffix(text, spelling) })
}

// firstBytes returns the bytes that the spellings of kinds start with.
func firstBytes(kinds ...tokenKind) (first [256]bool) {
	for _, kind := range kinds {
		for _, spelling := range tokenTable[kind].spellings {
			first[spelling[0]] = true
		}
	}
	return first
}

// sign returns the kind and the length of the sign that starts text, if one does.
func sign(text string) (tokenKind, int) {
	for i := range signs {
		if n := prefixLen(text, signs[i].spellings...); n > 0 {
			return signs[i].kind, n + max(0, prefixLen(text[n:], signs[i].subscripts...)-len(" "))
		}
	}
	return noToken, 0
}

// startsStep reports whether a line that starts with code goes on with a derivation.
func startsStep(code string) bool {
	kind, _ := sign(code)
	return kind != noToken && code[0] != ':'
}

// startsLine reports whether only white space comes between a newline and text[i].
func startsLine(text string, i int) bool {
	return strings.IndexByte(text[len(trimEnd(text[:i])):i], '\n') >= 0
}

// namesEnd returns the end of the Words, Variables or Head at text[i], or i if there is none.
func namesEnd(kind tokenKind, text string, i int) int {
	for end := i; ; {
		next := nameEnd(text, i)
		if next == i || kind == headToken && endsHead(text, i) {
			return end
		}
		end, i = next, skipSpace(text, next)
		switch {
		case kind == variablesToken && strings.HasPrefix(text[i:], ","):
			i = skipSpace(text, i+1)
		case kind == headToken && strings.Contains(text[end:i], "\n"):
			return end
		}
	}
}

// endsHead reports whether a let or an in is at text[i].
func endsHead(text string, i int) bool {
	return landmarks[text[i]] && spelt(letToken, text, i)+spelt(letrecToken, text, i)+spelt(inToken, text, i) > 0
}

// patternEnd returns the end of the Pattern at text[i], or i if there is none.
func patternEnd(text string, i int) int {
	end := i
	for next := nameEnd(text, i); next > i; end = next {
		open := skipSpace(text, next)
		if spelt(openToken, text, open) == 0 {
			break
		}
		blank := wordEnd(text, skipSpace(text, open+1))
		next = skipSpace(text, blank) + 1
		if text[blank-1] != '_' || text[blank-2] == '_' || spelt(closeToken, text, next-1) == 0 {
			break
		}
	}
	return end
}

// statementTokens appends the signs of text that stand outside every bracket
// and let, and a token for each stretch between them.
func (d dialect) statementTokens(tokens []token, text string) []token {
	start := 0
	next, lets := d.nextSign(text, 0)
	if end, ok := d.tokenEnd(defToken, text, 0); ok && d.startsBinding(text, end) {
		tokens, start = append(tokens, token{defToken, 0, end}), end
	} else if lets > 0 { // a let that has its in is part of a term
		if let := d.phraseAt(text, 0, false); let.role == firstBinding && !let.broken {
			tokens, start = append(tokens, token{letToken, 0, let.names.start}), let.names.start
			next, _ = d.nextSign(text, start)
		}
	}
	for next.start < len(text) && len(tokens) <= 2*maxLinks {
		tokens, start = append(tokens, stretch(text[:next.start], start), next), next.end
		next, _ = d.nextSign(text, start)
	}
	return append(tokens, stretch(text, start))
}

// landmarks are the bytes that nextSign and the cutter stop at.
var landmarks = func() [256]bool {
	stops := firstBytes(lambdaToken, letToken, letrecToken, semicolonToken, inToken)
	for _, c := range `()[]"#/-` { // brackets, quotes and comments
		stops[c] = true
	}
	for _, row := range signs {
		for _, spelling := range row.spellings {
			stops[spelling[0]] = true
		}
	}
	return stops
}()

// nextSign finds the first sign from text[i] on that is outside every bracket,
// binder and let. If there is none, it returns an empty token at the end of the
// text, and the number of lets that have no in.
func (d dialect) nextSign(text string, i int) (_ token, lets int) {
	for depth := 0; i < len(text); i++ {
		switch c := text[i]; {
		case !landmarks[c]:
		case c == '(', c == '[':
			depth++
		case c == ')', c == ']':
			depth--
		case c == '"':
			i = max(i, nameEnd(text, i)-1)
		case inWord(c):
			if startsWord(text, i) {
				lets += d.phraseAt(text, i, lets > 0).role.lets()
			}
		case depth > 0:
		case opensPhrase[c]:
			i = d.pastBinder(text, i) - 1
		case lets == 0:
			kind, n := sign(text[i:])
			if n == 0 {
				continue
			}
			if startsLine(text, i) && startsStep(text[i:]) {
				kind = stepToken
			}
			return token{kind, i, i + n}, 0
		}
	}
	return token{noToken, len(text), len(text)}, lets
}

// pastBinder steps over the binder at text[i], if there is one, since its arrow is no sign.
func (d dialect) pastBinder(text string, i int) int {
	m := d.phraseAt(text, i, false)
	if m.role == binder && !m.broken {
		return m.end
	}
	if n := spelt(toToken, text, m.end); m.broken && n > 0 { // as in \ -> x
		return m.end + n
	}
	return i + 1
}

// stretch lexes text[i:], which holds no sign of its statement.
func stretch(text string, i int) token {
	i = skipSpace(text, i)
	if end := namesEnd(wordsToken, text, i); end > i && skipSpace(text, end) == len(text) {
		return token{wordsToken, i, end}
	}
	if end := patternEnd(text, i); end > i && skipSpace(text, end) == len(text) {
		return token{patternToken, i, len(text)}
	}
	return token{termToken, i, len(text)}
}
