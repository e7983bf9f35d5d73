package parser

import (
	"io"

	"skiff/term"
)

// A stream gathers text, and writes it in blocks.
type stream struct {
	w   *Writer
	out io.Writer
	buf []byte
	err error
}

const blockBytes = 64 << 10

func (w *Writer) stream(out io.Writer) stream { return stream{w: w, out: out, buf: w.buf[:0]} }

func (s *stream) add(text string) {
	if len(text) == 1 {
		s.buf = append(s.buf, text[0])
	} else {
		s.buf = append(s.buf, text...)
	}
}

// ok writes a full block, and reports whether all is well so far.
func (s *stream) ok() bool { return len(s.buf) < blockBytes || s.flush() == nil }

func (s *stream) flush() error {
	if s.err == nil {
		_, s.err = s.out.Write(s.buf)
		s.buf = s.buf[:0]
		s.w.buf = s.buf
	}
	return s.err
}

// spellings remembers the text for the symbols met lately.
type spellings struct {
	store   *term.Store
	spell   func(term.Symbol) string
	entries [64]struct {
		sym  term.Term
		text string
	}
}

func (s *spellings) of(sym term.Term) string {
	e := &s.entries[sym%term.Term(len(s.entries))]
	if e.sym != sym {
		e.sym, e.text = sym, s.spell(s.store.Symbol(sym))
	}
	return e.text
}
