package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Style marks the start of styled text. It is one of Unicode's
// noncharacters, which are for a program's own use. The Console makes it an
// escape sequence, so it need let no other escape sequence through.
type Style rune

// Plain ends any of the other styles.
const (
	Plain Style = '\uFDD0' + iota
	Faint
	Alarm
	Notice
	Redex
)

// Paint returns text in the style. Only a Console may be given the result.
func (s Style) Paint(text string) string { return string(s) + text + string(Plain) }

// Sequence returns the escape sequence that a Console writes for s.
func (s Style) Sequence() string {
	return "\x1b[" + [...]string{"0", "2", "1;31", "0;35", "1;4;32"}[s-Plain] + "m"
}

// Safe returns text with each character that could act on a terminal spelt
// out, as in \x1b. Tabs and newlines stay.
func Safe(text string) string { return render(text, false) }

// render is Safe, but for the styles, which it obeys if colour is wanted.
func render(text string, colour bool) string {
	if !strings.ContainsFunc(text, needsRendering) {
		return text
	}
	var b strings.Builder
	for _, r := range text { // a byte that is not UTF-8 comes as U+FFFD
		switch {
		case isStyle(r):
			if colour {
				b.WriteString(Style(r).Sequence())
			}
		case !isControl(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r) // which is also right within JSON
		}
	}
	return b.String()
}

func needsRendering(r rune) bool { return isControl(r) || isStyle(r) || r == utf8.RuneError }

func isStyle(r rune) bool { return rune(Plain) <= r && r <= rune(Redex) }

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// WholeCharacters splits b before a last character that is not all there.
func WholeCharacters(b []byte) (whole, rest []byte) {
	for i := len(b) - 1; i >= max(0, len(b)-utf8.UTFMax); i-- {
		if utf8.RuneStart(b[i]) {
			if utf8.FullRune(b[i:]) {
				break
			}
			return b[:i], append([]byte(nil), b[i:]...)
		}
	}
	return b, nil
}
