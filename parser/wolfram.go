package parser

import (
	"strings"

	"skiff/term"
)

const (
	wolframInfix = `\[Application]`
	wolframY     = "CombinatorY" // the one Wolfram combinator that is not built in
)

// isWolfram reports whether text is in Wolfram notation, where the first "["
// follows a function. Any other starts a lambda, as in [x] x and f [x].x.
func isWolfram(text string) bool {
	i := strings.IndexByte(text, '[')
	if i < 0 {
		return false
	}
	before := trimEnd(text[:i])
	if before == "" || strings.HasSuffix(before, " in") {
		return false
	}
	if strings.HasSuffix(before, `\`) {
		return true
	}
	afterTerm := !startsWord(text, len(before)) || strings.HasSuffix(before, ")") || strings.HasSuffix(before, `"`)
	if !afterTerm || !strings.Contains(text[i:], "].") {
		return afterTerm
	}
	m := dialect{}.phraseAt(text, i, false)
	return m.broken || !strings.HasSuffix(text[:m.end], "].")
}

// showsWolfram reports whether one side of a statement in Wolfram notation is
// itself in that. A side such as S K K is not, though s, k and i mean the same in it.
func (r *reader) showsWolfram(side string) bool {
	return isWolfram(side) || symbolEnd(side, 0) == len(trimEnd(side))
}

// wolframTerm reads a term of name[…] forms, in which no word splits.
func (r *reader) wolframTerm() (t term.Term, err error) {
	text := r.text
	for i := r.start; i < len(text) && err == nil; i = skipSpace(text, i) {
		end := symbolEnd(text, i)
		switch c := text[i]; {
		case c == '[' && t != term.None:
			t, err = term.None, r.push(frame{t, squareMark})
		case c == ']' && t != term.None && len(r.stack) > 0 && r.stack[len(r.stack)-1].v == squareMark:
			n := len(r.stack) - 1
			t, r.stack = r.store.Apply(r.stack[n].left, t), r.stack[:n]
		case end > i && t == term.None:
			t, end, err = r.wolframSymbol(i, end)
		default:
			t, end, err = r.wolframSign(t, i)
		}
		i = max(i+1, end)
	}
	if err != nil {
		return t, err
	}
	if err := r.unclosedIfOpen(); err != nil {
		return t, err
	}
	if t == term.None {
		return t, r.st.Errorf(len(text), missingTerm)
	}
	return r.endInfix(t), nil
}

// unclosedIfOpen reports a bracket that is open at the end of a term in Wolfram notation.
func (r *reader) unclosedIfOpen() error {
	if len(r.stack) == 0 {
		return nil
	}
	return r.unclosed(len(r.text))
}

// wolframSign reads what is at text[i], and is no symbol or usual bracket.
func (r *reader) wolframSign(t term.Term, i int) (_ term.Term, next int, err error) {
	rest := r.text[i:]
	closes := strings.IndexByte("]),", rest[0]) >= 0
	switch {
	case rest[0] == '(' && t == term.None:
		return t, i + 1, r.push(frame{})
	case closes && len(r.stack) == 0 && rest[0] != ',':
		return t, i, r.st.Errorf(i, `this "%c" closes nothing`, rest[0])
	case strings.HasPrefix(rest, wolframInfix) && t != term.None:
		return term.None, i + len(wolframInfix), r.push(frame{r.endInfix(t), infixMark})
	case closes && t != term.None:
		t = r.endInfix(t)
		n := len(r.stack) - 1
		if n < 0 {
			break
		}
		f := &r.stack[n]
		if rest[0] == ',' && f.v == functionMark {
			f.left = r.apply(f.left, t)
			return term.None, i + 1, nil
		}
		if rest[0] != ',' && (rest[0] == ')') == (f.v == term.None) {
			r.stack = r.stack[:n]
			return r.apply(f.left, t), i + 1, nil
		}
	case rest[0] == '{':
		return t, i, r.st.Errorf(i, "skiff does not read Wolfram's lists: give each rule or term as a statement of its own")
	case !closes && symbolEnd(rest, 0) == 0 && strings.IndexByte("[(", rest[0]) < 0 && spelt(lambdaToken, rest, 0) == 0:
		return t, i, r.stray(i)
	}
	return t, i, r.st.Errorf(i, "a term in Wolfram notation holds only name[…] forms of one argument, as in s[k][k]")
}

// endInfix applies to t the left side of an infix sign, if one is open.
func (r *reader) endInfix(t term.Term) term.Term {
	n := len(r.stack) - 1
	if n < 0 || r.stack[n].v != infixMark {
		return t
	}
	t, r.stack = r.store.Apply(r.stack[n].left, t), r.stack[:n]
	return t
}

// wolframSymbol reads the symbol text[i:end], or opens Application[.
func (r *reader) wolframSymbol(i, end int) (t term.Term, next int, err error) {
	x, text := &r.words, r.text[i:end]
	t = x.wolframMeaning(text)
	switch {
	case t != term.None:
	case text == "Application" && !x.isBound(text) && !x.defined(text) && strings.HasPrefix(r.text[skipSpace(r.text, end):], "["):
		return t, skipSpace(r.text, end) + 1, r.push(frame{v: functionMark})
	case strings.ContainsAny(text, `"@`):
		t, err = r.marked(text, i)
	default:
		word, _ := unquote(text)
		alone := i == r.start && skipSpace(r.text, end) == len(r.text) && r.st.dialect.from != Wolfram
		if alone && !x.settled(word) && !r.isWolframName(word) && x.read(word, oneWord, false) != asName {
			return t, end, r.st.Errorf(i, "beside Wolfram notation, this may be the name %s or the term %s: write one of those", quote(brief(word)), apart(word))
		}
		if len(word) > 1 && strings.HasSuffix(word, "_") && !x.isBound(word) && !x.defined(word) {
			return t, end, r.st.Errorf(i, "the blank %s belongs on the left of a rule, as in t[x_][y_] := y[x]; for a name, write %s", brief(word), quote(brief(word)))
		}
		t, err = r.bare(word, i)
	}
	if err != nil {
		return t, end, err
	}
	return t, end, r.count(i)
}

// isCombinatorName reports whether word is one of Wolfram's, such as CombinatorS.
func isCombinatorName(word string) bool {
	letter, ok := strings.CutPrefix(word, "Combinator")
	return ok && len(letter) == 1 && strings.Contains("SKIBCWY", letter)
}

// isWolframName reports whether word has Wolfram's meaning, in any notation.
func (r *reader) isWolframName(word string) bool {
	return isCombinatorName(word) && !r.words.defined(word) && !r.st.dialect.session1
}

func (r *reader) wolframName(word string, offset int) (term.Term, error) {
	if word == wolframY {
		return term.None, r.st.Errorf(offset, "%s is not built in: write Y, from the library std", word)
	}
	return r.words.wolframMeaning(word), nil
}

// wolframMeaning returns the combinator that word names in Wolfram notation, or None.
func (x *lexicon) wolframMeaning(word string) term.Term {
	t := lowered(word)
	if isCombinatorName(word) && word != wolframY {
		t = term.S + term.Term(strings.IndexByte("SKIBCW", word[len(word)-1]))
	}
	if t == term.None || x.isBound(word) {
		return term.None
	}
	return t
}
