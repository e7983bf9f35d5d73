package repl

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"strings"

	"skiff/term/stream"
)

// A plainEditor serves a dumb terminal, such as an editor's shell, which does
// its own line editing.
type plainEditor struct {
	in    *stream.Reader
	lines *bufio.Reader // of in
	out   io.Writer
}

func newPlainEditor(in io.Reader, out io.Writer) *plainEditor {
	reader := stream.Cancellable(context.Background(), in)
	return &plainEditor{in: reader, lines: bufio.NewReader(reader), out: out}
}

// maxCookedLine is where Linux starts to drop the rest of a line that it is editing.
const maxCookedLine = 4095

func (e *plainEditor) read(ctx context.Context, prompt string, _ completer) (string, error) {
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	e.print(prompt)
	e.in.Context = interrupted
	line, err := e.lines.ReadString('\n')
	line = strings.TrimRight(line, "\r\n")
	if err != nil {
		e.print("\n")
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && interrupted.Err() != nil:
		return "", ErrInterrupt
	case len(line) >= maxCookedLine:
		e.print("the terminal may have cut this line short, so it is dropped; put it in a file for :load\n")
		return "", ErrInterrupt
	}
	return line, err
}

func (e *plainEditor) print(text string) { io.WriteString(e.out, text) }
func (e *plainEditor) remember(string)   {}
func (e *plainEditor) close() error      { return nil }
