package parser

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"skiff/term/limit"
)

// SessionMark1 is the first line of a saved session of version 1. Its
// definitions may use any word as a name, such as def, let or SK.
const SessionMark1 = "# A skiff session, written by :save. A later :save may replace this file."

// errorMarker starts the line that a failed statement leaves in skiff's output.
const errorMarker = "# error:"

// commandComment starts a command in Wolfram notation, where it must look like a comment.
const commandComment = "(* skiff "

// A Scanner cuts its input into statements. It builds no terms, so that the
// statements of a batch can be parsed on every core.
type Scanner struct {
	// AtHand says that reading never waits for a person or another program.
	// The scanner then always looks whether the next line goes on with a
	// complete statement, as "in" and "=" do. Otherwise it looks only at what
	// has arrived, and a line that comes later makes a statement of its own,
	// together with the term before it. NewScanner sets AtHand for a regular
	// file and for text in memory.
	AtHand bool

	// Terms, unless it is Plain, takes the place of the scanner's notation. If it
	// has no names, a line with "=" is still read as Plain, so that a dialogue
	// can make definitions. It may change between calls. It cannot unpack BLC8.
	Terms Notation

	file       string
	own        Notation // as NewScanner was told
	from       Notation // of the statement in hand
	session1   bool     // it has met SessionMark1
	inSheet    bool     // it has met an :exercise line
	lines      lineReader
	classifier classifier
	held       line   // the rest of a line, after a ";"
	above      int    // the indent of the complete statement above, or noIndent
	last       Source // the statement above, if the line after it had not arrived
	jotLines   int    // up to this line, each line of Jot is known to be a term
	jotDoubt   int    // a line that may be the rest of the Jot above it, and had not arrived
}

const noIndent = 1 << 30

// NewScanner returns a scanner of r, which is UTF-8, or UTF-16 with a
// byte-order mark. A statement of more than maxBytes, unless that is 0, is
// skipped, and becomes a Fault that wraps a *limit.Error.
func NewScanner(file string, r io.Reader, from Notation, maxBytes int) *Scanner {
	sc := &Scanner{AtHand: atHand(r), file: file, own: from, above: noIndent}
	if from == BLC8 {
		r = &bitReader{in: r}
	}
	sc.lines = lineReader{in: r, maxBytes: maxBytes}
	return sc
}

func atHand(r io.Reader) bool {
	switch r := r.(type) {
	case interface{ Len() int }:
		return true
	case fs.File:
		info, err := r.Stat()
		return err == nil && info.Mode().IsRegular()
	}
	return false
}

// Next returns the next statement, and does not wait for input past a
// complete one. The scan ends with io.EOF, a read error or ErrBinary.
func (sc *Scanner) Next() (src Source, err error) {
	if text := sc.plainTerm(); text != "" {
		src.File, src.Line, src.Kind, src.Text = sc.file, sc.lines.number, Term, text
		src.dialect.from = sc.own
		return src, nil
	}
	_, err = sc.statement(&src)
	if err == ErrBinary {
		err = fmt.Errorf("%s: %w", sc.file, err)
	}
	return src, err
}

// Buffered reports whether Next can probably answer without blocking.
func (sc *Scanner) Buffered() bool { return sc.held.text != "" || sc.lines.buffered() }

// Incomplete reports whether the last statement of text needs another line.
func Incomplete(text string) bool {
	sc := NewScanner("", strings.NewReader(text), Plain, 0)
	incomplete := false
	for {
		var src Source
		open, err := sc.statement(&src)
		if err != nil {
			return incomplete
		}
		if src.Kind != Blank {
			incomplete = open
		}
	}
}

func (sc *Scanner) line() (line, error) {
	if sc.held.text != "" {
		ln := sc.held
		sc.held.text = ""
		return ln, nil
	}
	if sc.lines.buf == nil {
		size := 1 << 16 // all that a pipe holds
		if sc.AtHand {
			size = 1 << 10 // which grows
		}
		sc.lines.buf = make([]byte, size)
	}
	return sc.lines.next()
}

// statement cuts the next statement into src, and says whether it was left open.
func (sc *Scanner) statement(src *Source) (open bool, err error) {
	ln, err := sc.line()
	if err != nil {
		return false, err
	}
	start := skipSpace(ln.text, ln.start)
	if strings.HasPrefix(ln.text[start:], commandComment+":") && strings.HasSuffix(trimEnd(ln.text), "*)") {
		ln.text, start = strings.TrimSuffix(trimEnd(ln.text), "*)"), start+len(commandComment)
	}
	text, indent := ln.text[start:], indentOf(ln.text)
	sc.from = sc.notationOf(text)
	c := cutter{dialect: dialect{from: sc.from, session1: sc.session1 && fitsSession1(text)}, command: strings.HasPrefix(text, ":")}
	src.File, src.Line, src.dialect = sc.file, ln.number, c.dialect
	sc.inSheet = sc.inSheet || strings.HasPrefix(text, ":exercise ")
	src.inSheet = sc.inSheet
	src.before, src.column = ln.text[:start], ln.columnOf(start)
	c.maybeDefinition = sc.from != Lam && c.dialect.opensLet(text, 0) && sc.mayDefine(c, text, indent)
	src.Text, src.Comment = sc.cut(&c, &ln, start)
	if src.Text == "" && c.inComment == 0 && !ln.tooLong {
		sc.comment(src)
		return false, nil
	}

	var fault *Error
	switch {
	case ln.tooLong:
		fault = sc.tooLong(src)
	case sc.from == Jot && !c.command:
		fault = sc.extendJot(src, &c)
	case !c.ended && (c.open || !c.nameless() && (c.lets > 0 || sc.from == Lam || mayContinue(sc.lines.rest))):
		fault = sc.extend(src, &c, indent)
	}
	if sc.lines.err != nil && sc.lines.err != io.EOF && c.open && sc.lines.rest == "" {
		*src = Source{}
		return false, sc.lines.err
	}
	resumed := sc.last.Text != "" && sc.resume(src, &c)
	if c.derivation && !resumed && startsStep(src.Text) { // its first line has a sign like the rest
		_, n := sign(src.Text)
		*src = src.advance(n)
	}
	src.Kind = Term
	if c.command || c.signs {
		*src = src.advance(skipSpace(src.Text, 0)) // past any (* *)
		src.Kind = sc.classifier.kindOf(src.Text, c.dialect)
	}
	if fault == nil && indent > sc.above && src.Kind != Blank && !resumed && !c.derivation {
		fault = src.Errorf(0, "this line is indented, but the statement above it is complete: to continue a statement, put it in parentheses")
	}
	if c.open || c.ended || sc.from.Nameless() {
		sc.above = noIndent
	} else if src.Kind != Blank {
		sc.above = min(indent, sc.above)
	}
	switch {
	case fault != nil:
		*src = src.failed(fault)
	case src.Kind == Definition:
		src.Text = strings.Clone(src.Text) // or its names would pin a whole block of input
	}
	if !sc.AtHand && sc.lines.rest == "" && !c.open && !c.ended && !c.command && fault == nil {
		sc.last = *src
	}
	return c.open, nil
}

// notationOf returns the notation of the statement that starts with text.
func (sc *Scanner) notationOf(text string) Notation {
	if sc.Terms == Plain {
		return sc.own
	}
	code, _, _ := strings.Cut(text, "#")
	if strings.HasPrefix(text, ":") || sc.Terms.Nameless() && strings.ContainsAny(code, "=≡→▷") {
		return Plain
	}
	return sc.Terms
}

// plainTerm is the short way for most lines of a batch. It takes the next line
// if that is one whole term, with no indent, sign, comment or keyword to attend to.
func (sc *Scanner) plainTerm() (text string) {
	l := &sc.lines
	end := strings.IndexByte(l.rest, '\n')
	if end <= 0 || sc.own > Wolfram || sc.Terms != Plain || sc.held.text != "" || sc.last.Text != "" || !l.fits(end) {
		return ""
	}
	text, rest := l.rest[:end], l.rest[end+1:]
	if byteClass[text[0]] == 0 || !isGraphic(text[end-1]) || mayContinue(rest) || weigh(text) != 0 || endsAsLet(text) {
		return ""
	}
	l.rest, sc.above = rest, 0
	l.number++
	return text
}

// fitsSession1 reports whether a line of a saved session of version 1 could be
// as it was saved. One that holds a lambda was added later.
func fitsSession1(text string) bool {
	code, _, _ := strings.Cut(text, "#")
	return strings.Count(code, "=") == 1 && !strings.ContainsAny(code, `\λ[;`)
}

// comment takes note of a line that has no code.
func (sc *Scanner) comment(src *Source) {
	sc.session1 = sc.session1 || src.Comment == SessionMark1
	if sc.isErrorLine(src.Comment) {
		src.Text, src.Comment = src.Comment, ""
		*src = src.failed(src.Errorf(0, "%s", printable(strings.TrimSpace(src.Text[len(errorMarker):]))))
		sc.above = noIndent
	}
}

// isErrorLine reports whether text stands for a failed statement. A Lazy K
// file is one program, and its comments are its author's.
func (sc *Scanner) isErrorLine(text string) bool {
	return sc.from != LazyK && strings.HasPrefix(text, errorMarker)
}

func (sc *Scanner) tooLong(src *Source) *Error {
	src.Text, src.Comment = brief(src.Text), ""
	cause := &limit.Error{Kind: limit.Memory, Max: uint64(sc.lines.maxBytes)}
	return src.wrap(0, fmt.Errorf("a statement may take only a share of the memory, and this one is %w", cause))
}

// mayDefine reports whether the line text, which starts with let, may be a
// definition. A ";" then ends it, and does not lead to another binding.
func (sc *Scanner) mayDefine(trial cutter, text string, indent int) bool {
	trial.cut(text, false)
	if trial.lets == 0 || trial.ended || !trial.semicolon {
		return trial.lets > 0
	}
	next, _ := sc.nextCode(&trial, sc.AtHand)
	return next == "" || indentOf(next) <= indent && spelt(inToken, next, skipSpace(next, 0)) == 0
}

// mayContinue is false for most text that follows a complete statement, by its first byte.
func mayContinue(rest string) bool {
	return rest == "" || byteClass[rest[0]] == 0
}

// nextCode returns the next line that holds code, unread, and the count of
// lines up to and with it. It returns "" if there is none to be had.
func (sc *Scanner) nextCode(c *cutter, wait bool) (text string, lines int) {
	ahead := cursor{lines: &sc.lines, wait: wait}
	for {
		text, ok := ahead.next()
		if !ok || sc.isErrorLine(text[skipSpace(text, 0):]) {
			return "", 0
		}
		if !c.isBlank(text) || c.inComment > 0 && trimEnd(text) != "" {
			return text, ahead.count
		}
	}
}

// extend adds to src the lines that continue it.
func (sc *Scanner) extend(src *Source, c *cutter, indent int) *Error {
	// In a .lam file a term goes on to the next definition, whatever its layout.
	freeForm := sc.from == Lam && !c.command
	definition := freeForm && c.dialect.startsBinding(src.Text, 0)
	whole := joiner{src: src}
	for !c.ended && (c.open || !c.nameless()) {
		next, lines := sc.nextCode(c, sc.AtHand || c.open || freeForm)
		if lines == 0 {
			break
		}
		code, indented := next[skipSpace(next, 0):], indentOf(next) > indent
		goesOn := freeForm && (indented || !definition && code[0] != ':' && !c.dialect.startsBinding(code, 0))
		if !goesOn && !c.continuesOn(code, indented) {
			break
		}
		c.maybeDefinition = c.maybeDefinition && (c.open || c.lets == 0 || startsStep(code))
		c.derivation = c.derivation || !c.open && startsStep(code)
		sc.join(&whole, c, lines)
	}
	whole.finish()
	switch {
	case whole.tooLong:
		return sc.tooLong(src)
	case c.inComment > 0:
		return src.Errorf(len(trimEnd(src.Text)), `a comment starts with "(*" after this, and is never closed`)
	case c.lets > 0 && !c.maybeDefinition && c.dialect.opensLet(src.Text, 0):
		return src.Errorf(0, missingIn)
	}
	return nil
}

// A joiner gathers the lines of a statement.
type joiner struct {
	src            *Source
	text, comments strings.Builder
	size           int
	tooLong        bool
}

// join reads so many lines into a statement.
func (sc *Scanner) join(j *joiner, c *cutter, lines int) {
	if j.size == 0 {
		j.text.WriteString(j.src.Text)
		j.comments.WriteString(j.src.Comment)
		j.size = len(j.src.Text)
	}
	for range lines {
		ln, err := sc.line()
		if err != nil {
			return
		}
		code, comment := sc.cut(c, &ln, 0)
		j.size += len(ln.text) + 1
		j.tooLong = j.tooLong || ln.tooLong || !sc.lines.fits(j.size)
		if j.tooLong {
			continue
		}
		j.text.Grow(1 + len(code))
		j.text.WriteByte('\n')
		j.text.WriteString(code)
		if comment != "" {
			j.comments.WriteString(" " + comment)
		}
	}
}

func (j *joiner) finish() {
	if j.size > 0 {
		j.src.Text, j.src.Comment = trimEnd(j.text.String()), strings.TrimSpace(j.comments.String())
	}
}

// resume reports whether src goes on with a statement that has been handed
// out. If so, it puts in front of src as much of that as src needs.
func (sc *Scanner) resume(src *Source, c *cutter) bool {
	last := sc.last
	sc.last = Source{}
	switch {
	case c.nameless():
		return false
	case startsStep(src.Text):
		tokens := last.dialect.statementTokens(nil, last.Text)
		last = last.advance(tokens[len(tokens)-1].start)
		last.resumed = len(tokens) > 1
	case spelt(inToken, src.Text, 0) == 0 || last.Kind != Definition || !last.dialect.opensLet(last.Text, 0):
		return false
	}
	gap := src.Line - last.Line - strings.Count(last.Text, "\n")
	last.Text += strings.Repeat("\n", gap) + src.before + src.Text
	last.Comment = src.Comment
	*src, c.signs = last, true
	return true
}

// cut takes the code and the comment of one statement from ln.text[start:],
// and holds back the next statement on that line.
func (sc *Scanner) cut(c *cutter, ln *line, start int) (code, comment string) {
	code, inner, rest := c.cut(ln.text[start:], ln.start == 0)
	if c.ended {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
		if !c.isBlank(rest) && !ln.tooLong {
			next := len(ln.text) - len(rest)
			sc.held = line{text: ln.text, number: ln.number, start: next, column: ln.columnOf(next)}
			rest = ""
		}
	}
	if inner != "" {
		rest = inner + " " + rest
	}
	return code, trimEnd(rest)
}
