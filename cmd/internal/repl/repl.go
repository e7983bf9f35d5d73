// Package repl is the terminal side of the REPL: prompts, line editing,
// pasting, completion and history. It knows nothing of the language.
//
// The terminal is raw only while a prompt waits. Evaluation runs in the user's
// own settings, so not even a fatal error there can leave the terminal broken.
package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
)

// A Shell gives meaning to what is typed.
type Shell interface {
	// Exec runs one whole input, which may hold many lines, and prints its
	// results and errors. Ctrl-C cancels ctx.
	Exec(ctx context.Context, text string) (quit bool)
	// Interrupted comes just before that. The terminal has echoed ^C, so the
	// cursor is in the middle of a line.
	Interrupted()
	// Incomplete says whether text needs a continuation line.
	Incomplete(text string) bool
	// Complete gets the text left of the cursor. It returns the end of that
	// text which is to be completed, and the words that start with it.
	Complete(line string) (prefix string, words []string)
}

// ErrInterrupt says that the user pressed Ctrl-C at a prompt.
var ErrInterrupt = errors.New("interrupted")

// A Terminal reads a user's input. Only Close may be called from a goroutine
// other than the one that calls Run or runs Exec.
type Terminal struct {
	first, next string // the prompts for an input's first line and for its others
	history     *history

	open   context.Context // ends at Close
	close  context.CancelFunc
	asking context.Context // ends a wait in Ask

	mu     sync.Mutex // held while the editor is in use
	editor lineEditor
}

type lineEditor interface {
	read(ctx context.Context, prompt string, complete completer) (string, error)
	remember(text string)
	print(text string)
	close() error
}

// Escapes readies the terminal out for escape sequences, and says whether it obeys them.
func Escapes(out *os.File) bool { return os.Getenv("TERM") != "dumb" && enableEscapes(out) == nil }

// Open prepares the terminal that in and out both are. History is kept at
// historyPath, unless that is empty. If an entry cannot be saved, warn is called
// once and all else works.
func Open(in, out *os.File, historyPath string, warn func(error)) (t *Terminal, err error) {
	t = &Terminal{first: "skiff> ", next: "  ...> ", editor: newPlainEditor(in, out)}
	if Escapes(out) {
		if os.Getenv("NO_COLOR") == "" {
			t.first, t.next = "\x1b[1;36mskiff>\x1b[0m ", "\x1b[36m  ...>\x1b[0m "
		}
		if t.editor, err = newEditor(&tty{in: in, out: out}, t.next); err != nil {
			return nil, err
		}
	}
	t.open, t.close = context.WithCancel(context.Background())
	t.asking = t.open
	t.history = &history{path: historyPath, warn: warn}
	for _, entry := range t.history.load() {
		t.editor.remember(entry)
	}
	return t, nil
}

// Close ends any wait for input, and returns with the terminal restored.
func (t *Terminal) Close() error {
	t.close()
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.editor.close()
}

// Run hands each input to sh. It returns nil when the input ends or sh quits,
// and the cause when ctx ends.
func (t *Terminal) Run(ctx context.Context, sh Shell) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.open, cancel)()

	// Held throughout, so that a Ctrl-C just after an evaluation kills nothing.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	for {
		text, err := t.input(ctx, sh)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == io.EOF:
			return nil
		case err == ErrInterrupt:
		case err != nil:
			return err
		case strings.TrimSpace(text) != "":
			t.remember(text)
			if t.exec(ctx, sh, text, interrupts) {
				return nil
			}
		}
	}
}

// Ask reads an answer for Exec, and keeps it out of the history. The prompt is
// one line. Ctrl-C gives ErrInterrupt, and Ctrl-D gives io.EOF.
func (t *Terminal) Ask(prompt string) (string, error) {
	return t.line(t.asking, prompt, nil)
}

// input reads lines until they are complete, or the user gives up on that.
func (t *Terminal) input(ctx context.Context, sh Shell) (string, error) {
	text, err := t.line(ctx, t.first, sh.Complete)
	if err != nil {
		return "", err
	}
	// A statement continues only on a line indented further than its first.
	newline := "\n  " + text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	for sh.Incomplete(text) {
		more, err := t.line(ctx, t.next, sh.Complete)
		if err != nil && err != io.EOF {
			return "", err
		}
		if strings.TrimSpace(more) == "" {
			break
		}
		text += strings.ReplaceAll("\n"+more, "\n", newline)
	}
	return text, nil
}

func (t *Terminal) line(ctx context.Context, prompt string, complete completer) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open.Err() != nil {
		return "", io.EOF
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return t.editor.read(ctx, prompt, complete)
}

func (t *Terminal) remember(text string) {
	t.history.append(text)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.editor.remember(text)
}

// exec runs text under a context that the next interrupt cancels.
func (t *Terminal) exec(ctx context.Context, sh Shell, text string, interrupts <-chan os.Signal) (quit bool) {
	select {
	case <-interrupts: // meant for an earlier evaluation
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-interrupts:
			sh.Interrupted()
			cancel()
		case <-ctx.Done():
		}
	})
	t.asking = ctx
	defer func() {
		t.asking = t.open
		cancel()
		watcher.Wait()
	}()
	return sh.Exec(ctx, text)
}
