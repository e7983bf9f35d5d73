package parser

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary ends the scan of an input that is not text.
var ErrBinary = errors.New("not a text file: it is binary, or UTF-16 without a byte-order mark (save it as UTF-8)")

// A line is a line of input, without its line end.
type line struct {
	text    string
	number  int
	start   int  // where its uncut part starts: past a ";", or else 0
	column  int  // the characters left of start
	tooLong bool // if so, text is only its start
}

func (ln *line) columnOf(offset int) int {
	if offset == ln.start {
		return ln.column
	}
	return ln.column + utf8.RuneCountInString(ln.text[ln.start:offset])
}

// A lineReader cuts decoded text into lines, which share the string that was
// read, so that a line costs no allocation.
type lineReader struct {
	in       io.Reader
	maxBytes int
	buf      []byte
	started  bool
	rest     string // read, but not yet cut
	err      error  // what follows rest
	number   int
	afterCR  bool
}

const byteOrderMark = "\uFEFF" // which may start any line, where files were joined

func (l *lineReader) next() (line, error) {
	ln := line{number: l.number + 1}
	var parts []string
	size, end := 0, strings.IndexByte(l.rest, '\n')
	for ; end < 0 && l.err == nil; end = strings.IndexByte(l.rest, '\n') {
		if l.fits(size) {
			parts = append(parts, l.rest)
		}
		size += len(l.rest)
		l.rest = string(l.read())
	}
	if end >= 0 {
		ln.text, l.rest = l.rest[:end], l.rest[end+1:]
	} else if l.err == io.EOF && size+len(l.rest) > 0 {
		ln.text, l.rest = l.rest, ""
	} else {
		return line{}, l.err
	}
	ln.tooLong = !l.fits(size + len(ln.text))
	if size > 0 {
		parts = append(parts, ln.text)
		if ln.tooLong {
			parts = parts[:min(2, len(parts))]
		}
		ln.text = strings.Join(parts, "")
	}
	ln.text = strings.TrimPrefix(ln.text, byteOrderMark)
	l.number++
	return ln, nil
}

func (l *lineReader) fits(size int) bool { return l.maxBytes == 0 || size <= l.maxBytes }

func (l *lineReader) buffered() bool { return l.err != nil || strings.IndexByte(l.rest, '\n') >= 0 }

// A cursor looks at the lines ahead, and leaves them unread.
type cursor struct {
	lines  *lineReader
	wait   bool // whether it may wait for a line that has not begun to arrive
	offset int  // in lines.rest
	count  int  // the lines that it has passed

	grown strings.Builder // holds lines.rest, once that has had to grow
}

// next returns the next line, if there is one within maxBytes. Of a line that
// reaches past that, it returns the start.
func (c *cursor) next() (text string, ok bool) {
	l := c.lines
	searched := c.offset
	for {
		if n := strings.IndexByte(l.rest[searched:], '\n'); n >= 0 {
			text, c.offset = l.rest[c.offset:searched+n], searched+n+1
			break
		}
		searched = len(l.rest)
		begun := c.offset < len(l.rest)
		if l.err != nil || !l.fits(len(l.rest)) || !c.wait && !begun {
			if !begun {
				return "", false
			}
			text, c.offset = l.rest[c.offset:], len(l.rest)
			break
		}
		if c.grown.Len() == 0 {
			c.grown.WriteString(l.rest)
		}
		block := l.read()
		c.grown.Grow(len(block)) // which doubles, where Write alone adds a quarter
		c.grown.Write(block)
		l.rest = c.grown.String()
	}
	c.count++
	return strings.TrimPrefix(text, byteOrderMark), true
}

// read returns the next block of input, with "\n" for each line end.
func (l *lineReader) read() []byte {
	n, err := l.in.Read(l.buf)
	if !l.started && n > 0 {
		l.started = true
		// The decoder waits for three bytes, which would stall a dialogue that
		// opens with "S\n", so only input that may start with a mark goes through it.
		if l.buf[0] >= byteOrderMark[0] {
			whole := io.MultiReader(bytes.NewReader(bytes.Clone(l.buf[:n])), l.in)
			l.in = transform.NewReader(whole, unicode.BOMOverride(transform.Nop))
			n, err = l.in.Read(l.buf)
		}
		if isBinary(l.buf[:min(n, 1<<10)]) {
			n, err = 0, ErrBinary
		}
	}
	block := l.buf[:n]
	if n > 0 {
		if l.afterCR && block[0] == '\n' {
			block = block[1:]
		}
		l.afterCR = l.buf[n-1] == '\r'
	}
	if bytes.IndexByte(block, '\r') >= 0 {
		block = bytes.ReplaceAll(bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if n == len(l.buf) && n < 1<<18 {
		l.buf = make([]byte, 4*n)
	}
	l.err = err
	return block
}

// isBinary judges an input by its first block: text has no NUL, and few
// other control characters.
func isBinary(block []byte) bool {
	controls := 0
	for _, c := range block {
		if c == 0 {
			return true
		}
		if c < '\t' || '\r' < c && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	return controls > 2 && controls > len(block)/20
}
