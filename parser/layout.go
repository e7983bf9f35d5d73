package parser

import (
	"strings"
	"unicode/utf8"
)

// A spacing is how a term is laid out.
type spacing uint8

const (
	spaced  spacing = iota + 1 // white space separates two things applied to each other
	tight                      // none does
	oneWord                    // nothing is applied
)

// spacing tells the layout of the term, which its first gap usually settles.
func (r *reader) spacing() spacing {
	if r.layout == 0 {
		r.layout = r.findSpacing()
	}
	return r.layout
}

func (r *reader) findSpacing() spacing {
	text, layout, afterTerm := r.text, oneWord, false
	for end := r.start; ; {
		// In a tight term, nothing up to the last parenthesis before a gap matters.
		if layout == tight {
			gap := end
			for gap < len(text) && byteClass[text[gap]] != 0 {
				gap++
			}
			if i := strings.LastIndexAny(text[end:gap], "()"); i >= 0 {
				end, afterTerm = end+i+1, text[end+i] == ')'
			}
		}
		i := skipSpace(text, end)
		if i == len(text) {
			return layout
		}
		if afterTerm && text[i] != ')' {
			if isGap(text[end:i]) {
				return spaced
			}
			layout = tight
		}
		end = symbolEnd(text, i)
		afterTerm = end > i || text[i] == ')'
		switch {
		case end > i:
		case strings.IndexByte("()^", text[i]) >= 0:
			end++
		default:
			m := r.st.dialect.phraseAt(text, i, false)
			if m.role == noPhrase || m.broken {
				return spaced // let no doubt about a word hide this fault
			}
			end = m.end
		}
	}
}

// surroundings are what stands next to one word of a term.
type surroundings struct {
	spaceBefore bool // white space parts it from what is applied to it
	spaceAfter  bool // or from its argument
	touches     bool // it touches a parenthesis of one of those
	bracketed   bool // it is alone in parentheses
	tight       bool // the body that it is in touches its binder's dot, or is a tight term
}

func (at surroundings) besideSpace() bool { return at.spaceBefore || at.spaceAfter }

// surroundingsOf looks round the word text[start:end], which is an argument if applied is set.
func (d dialect) surroundingsOf(text string, start, end int, applied, inLet bool) surroundings {
	left, right := len(trimEnd(text[:start])), skipSpace(text, end)
	before, _ := utf8.DecodeLastRuneInString(text[:left])
	after := firstRune(text[right:])
	argument := right < len(text) && after != ')' && after != ';' && !(inLet && d.phraseAt(text, right, true).role.endsValue())
	gapBefore, gapAfter := isGap(text[left:start]), isGap(text[end:right])
	return surroundings{
		spaceBefore: applied && gapBefore,
		spaceAfter:  argument && gapAfter,
		touches:     applied && !gapBefore || argument && !gapAfter,
		bracketed:   before == '(' && after == ')',
	}
}
