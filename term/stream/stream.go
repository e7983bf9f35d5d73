// Package stream bounds input and output: a read that ends with its context,
// and a writer that keeps only the start of a text.
package stream

import (
	"context"
	"errors"
	"io"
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

// Cancellable returns a reader of r whose Read returns as soon as ctx ends.
// It never reads ahead. What an abandoned read later gets from r is lost.
func Cancellable(ctx context.Context, r io.Reader) io.Reader {
	return &cancellable{ctx: ctx, source: r}
}

type cancellable struct {
	ctx    context.Context
	source io.Reader
	buffer []byte // an abandoned read writes here, and not to the caller's bytes
}

func (c *cancellable) Read(p []byte) (int, error) {
	if len(c.buffer) < len(p) {
		c.buffer = make([]byte, len(p))
	}
	buffer := c.buffer[:len(p)]
	n, err := Await(c.ctx, func() (int, error) { return c.source.Read(buffer) })
	return copy(p, buffer[:n]), err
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
	characters := []rune(string(start.Bytes))
	if len(characters) > width {
		return string(characters[:width]) + "…"
	}
	return string(start.Bytes)
}
