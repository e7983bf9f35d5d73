package parser

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// An Error is a fault at a place in the input.
type Error struct {
	File         string
	Line, Column int // from 1; columns count characters
	Message      string

	left, right string // the line on each side of the caret, cut short
	cause       error
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Unwrap returns the *limit.Error that is the cause, if one is.
func (e *Error) Unwrap() error { return e.cause }

// Excerpt returns the line, cut round the fault, and a caret below it. Both
// are indented, and no newline ends them.
func (e *Error) Excerpt() string {
	const indent = "    "
	left := indent + printable(e.left)
	return left + printable(e.right) + "\n" + strings.Repeat(" ", runewidth.StringWidth(left)) + "^"
}

// Errorf returns an error that points at Text[offset].
func (src Source) Errorf(offset int, format string, args ...any) *Error {
	src = src.advance(min(max(offset, 0), len(src.Text)))
	right, _, _ := strings.Cut(brief(src.Text), "\n")
	return &Error{
		File: src.File, Line: src.Line, Column: src.column + 1,
		Message: fmt.Sprintf(format, args...),
		left:    strings.Clone(src.before), right: strings.Clone(right),
	}
}

// wrap gives cause a position.
func (src Source) wrap(offset int, cause error) *Error {
	e := src.Errorf(offset, "%v", cause)
	e.cause = cause
	return e
}

const briefRunes = 36

// brief cuts text to a length that suits a message.
func brief(text string) string {
	n := 0
	for i := range text {
		n++
		if n > briefRunes {
			return text[:i] + "…"
		}
	}
	return text
}

// briefTerm is brief, for a part of a statement that may span lines.
func briefTerm(text string) string {
	return strings.Join(strings.Fields(printable(brief(strings.TrimSpace(text)))), " ")
}

// briefEnd is brief, but keeps the end of text.
func briefEnd(text string) string {
	for cut, n := len(text), 0; cut > 0; n++ {
		if n == briefRunes {
			return "…" + text[cut:]
		}
		_, size := utf8.DecodeLastRuneInString(text[:cut])
		cut -= size
	}
	return text
}

// printable replaces what a terminal would hide or act on.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r) || invisible(r):
			return utf8.RuneError
		}
		return r
	}, text)
}
