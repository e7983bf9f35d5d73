package session

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"skiff/parser"
	"skiff/term"
)

// errorMark starts the line that stands in for a failed statement.
const errorMark = "# error: "

// A form is a result that is ready to be written.
type form struct {
	size  uint64 // in symbols; 0 if it is no term
	write func(io.Writer) error
}

func textForm(text string) form {
	return form{write: func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	}}
}

// termForm refuses a term that is over the output limit, with its size.
func (w *worker) termForm(t term.Term, to parser.Notation) (form, error) {
	if err := w.limits.Fits(w.store.Size(t)); err != nil {
		size, stop := w.store.BriefSize(w.meter(), t)
		if stop != nil {
			return form{}, stop
		}
		return form{}, fmt.Errorf("the result has %s symbols, which is %w", size, err)
	}
	return form{w.store.Size(t), func(out io.Writer) error { return w.writer.Term(out, t, to) }}, nil
}

func (w *worker) exactSize(t term.Term) string {
	if size := w.store.Size(t); size != term.Huge {
		return decimal(size)
	}
	return w.store.ExactSize(t).String()
}

// Write takes the statement's output, until the statement is stopped.
func (w *worker) Write(b []byte) (int, error) {
	if len(b) == 0 {
		return 0, nil
	}
	if len(w.page.buf)+len(b) >= pageSize {
		w.awaitTurn()
	}
	if len(b) >= flushSize/2 && w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	w.midLine = b[len(b)-1] != '\n'
	return w.page.Write(b)
}

// WriteString is Write for short texts.
func (w *worker) WriteString(text string) (int, error) {
	w.scratch = append(w.scratch[:0], text...)
	return w.Write(w.scratch)
}

// result gives a statement its result: a line of text, or a field of its record.
func (w *worker) result(f form, comment string) (err error) {
	if !w.opt.structured() {
		return w.line(f, comment)
	}
	w.record.Result, err = w.capture(f)
	return err
}

// line writes f, and a comment with its marker, as a line of text.
func (w *worker) line(f form, comment string) (err error) {
	if w.out.terminal {
		e := elider{ctx: w.ctx}
		if err = f.write(&e); err == nil {
			_, err = w.WriteString(e.text(w.job, f.size))
		}
	} else {
		err = f.write(w)
	}
	if err != nil {
		return err
	}
	if comment != "" {
		comment = "  " + w.paint(faint, comment)
	}
	_, err = w.WriteString(comment + "\n")
	return err
}

func (w *worker) paint(s style, text string) string {
	return w.console.paint(w.out.terminal, s, text)
}

// capture returns the text of f, for a record.
func (w *worker) capture(f form) (string, error) {
	c := captor{w: w}
	err := f.write(&c)
	return c.text.String(), err
}

// A captor holds text within the limit on memory.
type captor struct {
	w    *worker
	text strings.Builder
}

func (c *captor) Write(b []byte) (int, error) {
	if len(b) >= flushSize/2 {
		// It is copied as it grows, and again to be quoted.
		if err := c.w.reserve(6 * int64(c.text.Len()+len(b))); err != nil {
			return 0, err
		}
	}
	return c.text.Write(b)
}

// conclude writes a statement's record, or what stands in for its result.
func (w *worker) conclude(err error) {
	if w.midLine { // the dots keep half a term from reading as a whole one
		_, _ = w.page.Write([]byte(" …\n"))
		w.midLine = false
	}
	v := verdict{word: "ok"}
	if err != nil {
		if w.job.ctx.Err() != nil {
			return // the job says once why it stopped
		}
		v = w.opt.explain(err)
		w.report(v, err)
	}
	if w.opt.structured() && (err != nil || w.record.Result != "" || w.record.Size != "") {
		w.record.File, w.record.Line, w.record.Input = w.src.File, w.src.Line, w.src.Text
		w.record.Status, w.record.Message = v.word, v.message
		w.page.record(&w.record)
	}
}

func (w *worker) report(v verdict, err error) {
	j := w.job
	// In a survey, limits and loops are data, and their records say it all.
	if j.opt.structured() && v.status == NoAnswer && j.cmd.whole == nil {
		w.page.later(func() { j.blame(v.status) })
		return
	}
	at := w.at()
	_, hasLine := err.(answered)
	if !hasLine && !j.opt.structured() && !j.cmd.serial && j.cmd.whole == nil && !(j.out.terminal && j.console.ErrTerminal) {
		line, _, _ := strings.Cut(locate(at, v, err), "\n")
		_, _ = w.page.Write([]byte(errorMark + line + "\n"))
	}
	text := j.console.message(at, v, err)
	w.page.later(func() {
		j.blame(v.status)
		j.console.tell(text)
	})
}

// at returns where the statement in hand starts.
func (w *worker) at() place {
	if w.src.File == "" {
		return place{}
	}
	return placeOf(w.src.Errorf(0, ""))
}

// note gives the user a note on the statement in hand, once for each subject.
func (w *worker) note(subject, text string) { w.noteAt(w.at(), subject, text) }

func (w *worker) noteAt(at place, subject, text string) {
	j := w.job
	w.page.later(func() {
		j.note(subject, at.prefix()+j.console.paint(j.console.ErrTerminal, notice, "note:")+" "+text)
	})
}

// plural returns a number of things, as in "1 step" and "2 steps".
func plural(number, thing string) string {
	if number == "1" {
		return "1 " + thing
	}
	return number + " " + thing + "s"
}

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }
