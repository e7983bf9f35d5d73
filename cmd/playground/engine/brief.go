package engine

import (
	"io"
	"iter"

	"skiff/parser"
	"skiff/term"
	"skiff/term/stream"
)

// brief returns the text of t, cut at so many characters.
func brief(w *parser.Writer, t term.Term, width int) string {
	return stream.Brief(width, func(out io.Writer) error { return w.MarkedIn(out, t, parser.Plain, nil) })
}

// first returns at most n of the values.
func first[T any](values iter.Seq[T], n int) (some []T) {
	for value := range values {
		some = append(some, value)
		if len(some) == n {
			break
		}
	}
	return some
}
