// Package report turns what skiff has to say into text: records as JSON and
// TSV, messages, colour and progress. All that reaches a terminal passes
// through its Console, which keeps users' text from acting on the terminal.
package report

import (
	"io"
	"sync"
)

// Streams are where a session writes.
type Streams struct {
	Out, Err io.Writer

	// OutTerminal and ErrTerminal say that a person reads that stream.
	OutTerminal, ErrTerminal bool
	// Escapes says that a terminal obeys escape sequences, and Colour that
	// the person wants them used for colour.
	Escapes, Colour bool
}

// A Console shares the streams between results, messages and the progress
// line. Goroutines may share it.
type Console struct {
	Progress Progress

	streams Streams
	mu      sync.Mutex // held while writing to a terminal
	partial []byte     // the start of a character that the last Write cut
	line    progressLine
}

// NewConsole returns a console that writes to streams.
func NewConsole(streams Streams) *Console { return &Console{streams: streams} }

// OutTerminal reports whether a person reads the results.
func (c *Console) OutTerminal() bool { return c.streams.OutTerminal }

// ErrTerminal reports whether a person reads the messages.
func (c *Console) ErrTerminal() bool { return c.streams.ErrTerminal }

// Colour reports whether styles will show on a terminal.
func (c *Console) Colour() bool { return c.streams.Colour }

// Write writes results. A pipe or a file gets them as they are.
func (c *Console) Write(b []byte) (int, error) {
	if !c.streams.OutTerminal {
		return c.streams.Out.Write(b)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.eraseProgress()
	var whole []byte
	whole, c.partial = WholeCharacters(append(c.partial, b...))
	if _, err := io.WriteString(c.streams.Out, render(string(whole), c.streams.Colour)); err != nil {
		return 0, err
	}
	return len(b), nil
}

// Raw returns the output itself, for the bytes of a program that the user runs.
func (c *Console) Raw() io.Writer { return c.streams.Out }

// Tell writes a message. If that fails, there is nobody left to tell.
func (c *Console) Tell(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.eraseProgress()
	_, _ = io.WriteString(c.streams.Err, render(text, c.streams.ErrTerminal && c.streams.Colour)+"\n")
}
