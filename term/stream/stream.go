// Package stream bounds input and output: a read that ends with its context,
// and a writer that keeps only the start of a text.
package stream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"
)

// Await returns what do returns, or gives up on it when ctx ends. It is for
// calls that may block for ever, such as opening a named pipe. A call that is
// given up runs on, so it must share nothing with the caller.
func Await[T any](ctx context.Context, do func() (T, error)) (T, error) {
	var zero T
	if ctx.Err() != nil {
		return zero, context.Cause(ctx)
	}
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = do()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}

// A Reader reads from a source that may block for ever, such as a terminal.
// It never reads ahead, and loses nothing: what an abandoned read later gets
// is what the next one returns.
type Reader struct {
	// Context ends a Read as soon as it ends. It may change between reads.
	Context context.Context

	source  io.Reader
	buffer  []byte        // an abandoned read writes here, and not to the caller's bytes
	reading chan struct{} // closed when the read of the source ends; nil if none is under way
	unread  []byte
	err     error // what follows unread
}

// Cancellable returns a Reader of r.
func Cancellable(ctx context.Context, r io.Reader) *Reader { return &Reader{Context: ctx, source: r} }

func (r *Reader) Read(p []byte) (int, error) {
	if r.Context.Err() != nil {
		return 0, context.Cause(r.Context)
	}
	if r.reading == nil && len(r.unread) == 0 {
		r.start(len(p))
	}
	if r.reading != nil {
		select {
		case <-r.reading:
			r.reading = nil
		case <-r.Context.Done():
			return 0, context.Cause(r.Context)
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	if len(r.unread) > 0 {
		return n, nil
	}
	return n, r.err
}

func (r *Reader) start(bytes int) {
	if len(r.buffer) < bytes {
		r.buffer = make([]byte, bytes)
	}
	done := make(chan struct{})
	r.reading = done
	go func() {
		defer close(done)
		n, err := r.source.Read(r.buffer[:bytes])
		r.unread, r.err = r.buffer[:n], err
	}()
}

// ErrFull is how a Prefix stops the code that writes to it.
var ErrFull = errors.New("the text is too long to keep")

// A Prefix is a writer that keeps the first Max bytes, and fails with ErrFull
// at any more. So a text of any length costs only as much as is kept.
type Prefix struct {
	Max   int
	Bytes []byte
}

func (p *Prefix) Write(b []byte) (int, error) {
	n := min(len(b), p.Max-len(p.Bytes))
	p.Bytes = append(p.Bytes, b[:n]...)
	if n < len(b) {
		return n, ErrFull
	}
	return n, nil
}

// Brief returns the text that print writes. If that has more than width
// characters, it stops print, and returns the first so many and an ellipsis.
func Brief(width int, print func(io.Writer) error) string {
	const maxCharacterBytes = 4
	start := Prefix{Max: maxCharacterBytes * (width + 1)}
	_ = print(&start) // what it wrote before any error is all that there is to show
	if utf8.RuneCount(start.Bytes) > width {
		return string(bytes.Runes(start.Bytes)[:width]) + "…"
	}
	return string(start.Bytes)
}
