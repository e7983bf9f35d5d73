package report

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"
)

// Progress is how far the work has come. Any goroutine may change it.
type Progress struct {
	// Done and Total are in any one unit. Total is 0 if it is not known.
	Done, Total atomic.Int64
	// Steps are those of the statement that the output is waiting for.
	Steps atomic.Uint64

	stage atomic.Pointer[string]
}

// Stage starts a new part of the work, such as "size 9", of so many units.
func (p *Progress) Stage(name string, total int64) {
	p.stage.Store(&name)
	p.Done.Store(0)
	p.Total.Store(total)
}

func (p *Progress) text(elapsed time.Duration) string {
	const width = 20
	text := elapsed.Truncate(time.Second).String()
	if total := p.Total.Load(); total > 0 {
		share := min(1, float64(p.Done.Load())/float64(total))
		text = fmt.Sprintf("[%-*s] %d%%  %s", width, strings.Repeat("=", int(share*width)), int(share*100), text)
	}
	if stage := p.stage.Load(); stage != nil && *stage != "" {
		text = *stage + "  " + text
	}
	if steps := p.Steps.Swap(0); steps >= 1e6 {
		text += fmt.Sprintf("  %d million steps", steps/1e6)
	}
	return text + "  Ctrl-C stops"
}

// A progressLine is the state of the line on the terminal.
type progressLine struct {
	timer *time.Timer // nil when there is to be no line
	shown bool
}

// StartProgress has a terminal show a line of progress, once a second has passed.
func (c *Console) StartProgress() {
	if !c.streams.ErrTerminal || !c.streams.Escapes {
		return
	}
	c.Progress.Stage("", 0)
	c.mu.Lock()
	defer c.mu.Unlock()
	start := time.Now()
	var timer *time.Timer
	timer = time.AfterFunc(time.Second, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.line.timer != timer {
			return
		}
		text := render(Faint.Paint(c.Progress.text(time.Since(start))), c.streams.Colour)
		_, _ = io.WriteString(c.streams.Err, "\r"+text+eraseToEnd)
		c.line.shown = true
		timer.Reset(200 * time.Millisecond)
	})
	c.line.timer = timer
}

// StopProgress removes the line for good, as before the user is to type.
func (c *Console) StopProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopProgress()
}

func (c *Console) stopProgress() {
	if c.line.timer != nil {
		c.line.timer.Stop()
		c.line.timer = nil
	}
	c.eraseProgress()
}

// FreshLine is StopProgress after the terminal has echoed a key. The echo goes
// with the line of progress, and if there is none, it is left on a line of its own.
func (c *Console) FreshLine() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.line.shown && c.streams.OutTerminal {
		_, _ = io.WriteString(c.streams.Out, "\n")
	}
	c.stopProgress()
}

const eraseToEnd = "\x1b[K"

func (c *Console) eraseProgress() {
	if c.line.shown {
		_, _ = io.WriteString(c.streams.Err, "\r"+eraseToEnd)
		c.line.shown = false
	}
}
