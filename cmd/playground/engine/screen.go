package engine

import (
	"errors"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"skiff/cmd/internal/report"
)

const (
	// maxShown bounds the bytes of one request's results, and again of its messages.
	maxShown = 1 << 20
	// maxPointed is the longest text, in bytes, in which the page marks a fault.
	maxPointed = 2000
)

var errScreenFull = errors.New("the page shows 1 MB at most; -o FILE writes it all")

// A screen is the session's terminal. It turns what is written into spans, and
// sends them a batch at a time.
type screen struct {
	send func(Reply)

	mu       sync.Mutex // a batch's workers write too
	pending  []byte
	style    string // in force where pending starts
	results  int    // bytes so far
	messages int
	flushed  time.Time
}

// clear readies the screen for another request.
func (s *screen) clear() {
	s.pending, s.style, s.results, s.messages = nil, "", 0, 0
	s.flushed = time.Now()
}

// Write takes results. Too many of them stop the command.
func (s *screen) Write(b []byte) (int, error) { return s.take(b, &s.results) }

// messages is the screen as standard error, which has room left to say that it is full.
type messages struct{ screen *screen }

func (m messages) Write(b []byte) (int, error) { return m.screen.take(b, &m.screen.messages) }

func (s *screen) take(b []byte, count *int) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := min(len(b), maxShown-*count)
	*count += n
	s.pending = append(s.pending, b[:n]...)
	if n < len(b) {
		if n > 0 {
			s.pending = append(s.pending, "…\n"...)
		}
		return n, errScreenFull
	}
	if time.Since(s.flushed) > pulseGap {
		s.sendPending()
	}
	return n, nil
}

// notice gives a message of the page's own.
func (s *screen) notice(text string) {
	_, _ = messages{s}.Write([]byte(report.Notice.Sequence() + text + report.Plain.Sequence() + "\n"))
}

func (s *screen) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sendPending()
}

func (s *screen) sendPending() {
	s.flushed = time.Now()
	whole, rest := report.WholeCharacters(s.pending)
	var spans []Span
	for text := string(whole); text != ""; {
		before, style, after := cutAtStyle(text)
		if before != "" {
			spans = append(spans, Span{Text: report.Safe(before), Style: s.style}) // a program may write any bytes
		}
		if len(before) < len(text) {
			s.style = style
		}
		text = after
	}
	s.pending = rest
	if len(spans) > 0 {
		s.send(Reply{Output: spans})
	}
}

// cutAtStyle cuts text round the first of a Console's escape sequences, if it has one.
func cutAtStyle(text string) (before, style, after string) {
	classes := [...]string{"", "faint", "alarm", "notice", "marked"} // from report.Plain on
	for i := range len(text) {
		if text[i] != '\x1b' {
			continue
		}
		for j, class := range classes {
			rest, ok := strings.CutPrefix(text[i:], (report.Plain + report.Style(j)).Sequence())
			if ok {
				return text[:i], class, rest
			}
		}
	}
	return text, "", ""
}

// point has the page mark a place in the request's text, unless that is long.
func (e *engine) point(line, column int) bool {
	lines := strings.SplitAfter(e.text, "\n")
	if len(e.text) > maxPointed || line > len(lines) || column-1 > utf8.RuneCountInString(lines[line-1]) {
		return false
	}
	before := append([]rune(strings.Join(lines[:line-1], "")), []rune(lines[line-1])[:column-1]...)
	e.send(Reply{Point: new(len(utf16.Encode(before)))})
	return true
}
