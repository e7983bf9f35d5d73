package parser

import "strings"

// A token is the part text[start:end] of a statement.
type token struct {
	kind       tokenKind
	start, end int
}

type tokenKind uint8

const (
	otherToken     tokenKind = iota // what no production takes
	wordToken                       // one name
	wordsToken                      // several names
	patternToken                    // T[x_][y_]
	runToken                        // any other text between a statement's signs, or none
	defToken                        // def, or a let that has no in
	defineToken                     // = := ≡ :>
	equalsToken                     // ==
	arrowToken                      // → ▷ ->
	stepToken                       // =, == or an arrow that starts a further line
	lambdaToken                     // \ λ λ*
	dotToken                        // . -> →
	variableToken                   // in a .lam file, the name after a \ that has no dot
	openToken                       // [
	closeToken                      // ]
	letToken                        // let letrec
	recToken                        // rec, after let
	semicolonToken                  // ;
	inToken                         // in
)

// kindNames are the grammar's names for the kinds, in their order.
const kindNames = "Other Word Words Pattern Run Def Define Equals Arrow Step Lambda Dot Variable Open Close Let Rec Semicolon In"

// A dialect is the form of the language that a statement is in.
type dialect struct {
	from Notation
	// session1 marks a definition in a saved session of version 1, which had
	// no keywords, no comments in (* *), and no doubts about words.
	session1 bool
}

func lambdaLen(text string) int { return prefixLen(text, `\`, "λ*", "λ") }
func dotLen(text string) int    { return prefixLen(text, ".", "->", "→") }

// sign returns the kind and the length of the sign that starts text, if one does.
func sign(text string) (tokenKind, int) {
	if n := prefixLen(text, "=="); n > 0 {
		return equalsToken, n
	}
	if n := prefixLen(text, "=", ":=", "≡", ":>"); n > 0 {
		return defineToken, n + subscriptLen(text[n:], "βη ", "β ")
	}
	if n := prefixLen(text, "→", "->", "↠", "⟶"); n > 0 {
		return arrowToken, n + subscriptLen(text[n:], "βη ", "β ", "* ")
	}
	if n := prefixLen(text, "▷", "⊳"); n > 0 {
		return arrowToken, n + subscriptLen(text[n:], "βη ", "β ", "w ", "1w ")
	}
	return otherToken, 0
}

// subscriptLen measures what books write on a sign, as in →β, without the space after it.
func subscriptLen(text string, subscripts ...string) int {
	return max(0, prefixLen(text, subscripts...)-1)
}

// startsStep reports whether a line that starts with code goes on with a derivation.
func startsStep(code string) bool {
	kind, _ := sign(code)
	return kind != otherToken && code[0] != ':'
}

// wordAt reports whether word stands whole at text[i:].
func wordAt(text string, i int, word string) bool {
	return strings.HasPrefix(text[i:], word) && symbolEnd(text, i) == i+len(word)
}

// letLen returns the length of the let or letrec at text[i:], or 0.
func letLen(text string, i int) int {
	for _, word := range [...]string{"let", "letrec"} {
		if wordAt(text, i, word) {
			return len(word)
		}
	}
	return 0
}

// opensLet reports whether text[i:] is let as a keyword, which a binding follows.
func (d dialect) opensLet(text string, i int) bool {
	n := letLen(text, i)
	return n > 0 && !d.session1 && (d.from == Lam || startsBinding(text, skipSpace(text, i+n)))
}

// startsBinding reports whether text[i:] starts as f x = does.
func startsBinding(text string, i int) bool {
	names := namesAt(text, i, inBinding)
	kind, _ := sign(text[skipSpace(text, names.end):])
	return names.kind != otherToken && kind == defineToken
}

// A listKind says where a list of names stands, which decides what ends it.
type listKind uint8

const (
	inStatement listKind = iota
	inBinder             // commas may come between the names
	inBinding            // it is on one line, and holds no keyword
)

// namesAt lexes the names at text[i:]. If there are none, the token is empty.
func namesAt(text string, i int, where listKind) token {
	names := token{otherToken, i, i}
	for {
		end := nameEnd(text, i)
		if end == i || where == inBinding && (letLen(text, i) > 0 || text[i:end] == "in") {
			return names
		}
		names.kind, names.end = min(names.kind+1, wordsToken), end
		i = skipSpace(text, end)
		switch {
		case where == inBinder && strings.HasPrefix(text[i:], ","):
			i = skipSpace(text, i+1)
		case where == inBinding && strings.Contains(text[end:i], "\n"):
			return names
		}
	}
}

// statementTokens appends the signs of text that stand outside every bracket
// and let, and a token for each stretch between them.
func (d dialect) statementTokens(tokens []token, text string) []token {
	start := 0
	switch {
	case d.session1:
	case wordAt(text, 0, "def") && startsBinding(text, skipSpace(text, len("def"))):
		start = len("def")
	case d.opensLet(text, 0) && d.nextSign(text, 0).kind == letToken:
		start = recEnd(text, letLen(text, 0))
	}
	if start > 0 {
		tokens = append(tokens, token{defToken, 0, start})
	}
	for len(tokens) <= 2*maxLinks {
		next := d.nextSign(text, start)
		tokens = append(tokens, stretch(text[:next.start], start))
		if next.start == len(text) {
			return tokens
		}
		tokens, start = append(tokens, next), next.end
	}
	return tokens
}

// recEnd returns the end of the rec that follows a let, which ends at i, or else i.
func recEnd(text string, i int) int {
	rec := skipSpace(text, i)
	if wordAt(text, rec, "rec") && startsBinding(text, skipSpace(text, rec+len("rec"))) {
		return rec + len("rec")
	}
	return i
}

// landmarks are the bytes that nextSign and the cutter stop at.
var landmarks = [256]bool{
	'(': true, ')': true, '[': true, ']': true, '"': true, '=': true, ':': true, '-': true, '\\': true,
	'l': true, 'i': true, '#': true, '/': true, ';': true,
	0xCE: true, // starts λ
	0xE2: true, // starts ≡ and the arrows
}

// nextSign finds the first sign from text[i] on that is outside every bracket,
// binder and let. If there is none, the token is empty and at the end of the
// text, and its kind is letToken if a let has no in.
func (d dialect) nextSign(text string, i int) token {
	depth, lets := 0, 0
	for ; i < len(text); i++ {
		if !landmarks[text[i]] {
			continue
		}
		switch text[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '"':
			i = max(i, nameEnd(text, i)-1)
		case 'l':
			if startsWord(text, i) && d.opensLet(text, i) {
				lets++
			}
		case 'i':
			if lets > 0 && startsWord(text, i) && wordAt(text, i, "in") {
				lets--
			}
		case '\\', 0xCE:
			if n := lambdaLen(text[i:]); n > 0 && depth <= 0 {
				dot := skipSpace(text, namesAt(text, skipSpace(text, i+n), inBinder).end)
				if n = dotLen(text[dot:]); n > 0 {
					i = dot + n - 1
				}
			}
		default:
			if depth > 0 || lets > 0 {
				continue
			}
			kind, n := sign(text[i:])
			if n == 0 {
				continue
			}
			if startsStep(text[i:]) && strings.Contains(text[len(trimEnd(text[:i])):i], "\n") {
				kind = stepToken
			}
			return token{kind, i, i + n}
		}
	}
	if lets > 0 {
		return token{letToken, len(text), len(text)}
	}
	return token{otherToken, len(text), len(text)}
}

// stretch lexes text[i:], which holds no sign of its statement.
func stretch(text string, i int) token {
	i = skipSpace(text, i)
	names := namesAt(text, i, inStatement)
	switch {
	case names.kind != otherToken && skipSpace(text, names.end) == len(text):
		return names
	case names.kind == wordToken && isPattern(text, names.end):
		return token{patternToken, i, len(text)}
	}
	return token{runToken, i, len(text)}
}

// isPattern reports whether text[i:] is nothing but blanks, as in [x_][y_].
func isPattern(text string, i int) bool {
	for i = skipSpace(text, i); i < len(text); i = skipSpace(text, i+1) {
		if text[i] != '[' {
			return false
		}
		end := wordEnd(text, skipSpace(text, i+1))
		i = skipSpace(text, end)
		if text[end-1] != '_' || text[end-2] == '_' || !strings.HasPrefix(text[i:], "]") {
			return false
		}
	}
	return true
}

// phraseTokens appends the tokens at text[i:], as far as a phrase could reach.
func (d dialect) phraseTokens(tokens []token, text string, i int) []token {
	add := func(kind tokenKind, n int) {
		tokens = append(tokens, token{kind, i, i + n})
		i = skipSpace(text, i+n)
	}
	where := inBinding
	switch {
	case lambdaLen(text[i:]) > 0:
		add(lambdaToken, lambdaLen(text[i:]))
		where = inBinder
	case text[i] == '[':
		add(openToken, 1)
		where = inBinder
	case text[i] == ';':
		add(semicolonToken, 1)
	case letLen(text, i) > 0:
		add(letToken, letLen(text, i))
		if end := recEnd(text, i); end > i {
			add(recToken, end-i)
		}
	}
	if where == inBinding && wordAt(text, i, "in") {
		add(inToken, len("in"))
		return tokens
	}

	names := namesAt(text, i, where)
	if names.kind != otherToken {
		dotted := dotLen(text[skipSpace(text, names.end):]) > 0
		if d.from == Lam && where == inBinder && tokens[0].kind == lambdaToken && !dotted {
			add(variableToken, nameEnd(text, i)-i)
			return tokens
		}
		add(names.kind, names.end-i)
	}
	if strings.HasPrefix(text[i:], "]") {
		add(closeToken, 1)
	}
	if n := dotLen(text[i:]); n > 0 {
		add(dotToken, n)
	} else if n := lambdaLen(text[i:]); n > 0 {
		add(lambdaToken, n)
	} else if kind, n := sign(text[i:]); kind == defineToken {
		add(kind, n)
	} else {
		add(otherToken, 0)
	}
	return tokens
}
