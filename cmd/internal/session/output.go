package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/parser"
)

// errorMark starts the line that stands in for a failed statement.
const errorMark = "# error: "

// An output is the command.Output of one worker. It puts what a statement has
// to say on a page, as text or as a record.
type output struct {
	call    *command.Call
	clock   *clock
	scratch []byte
	last    *lastResult // of a run in the pool, until its end

	// These belong to the statement in hand.
	job       *job
	page      *batch.Page
	src       parser.Source // zero for work that reads no statement
	midLine   bool          // a line has been begun
	hasResult bool
}

func (o *output) start(j *job, page *batch.Page, src parser.Source) {
	o.job, o.page, o.src, o.hasResult = j, page, src, false
}

func (o *output) Audience() command.Audience {
	j, s := o.job, o.job.session
	return command.Audience{
		Person:     j.out.terminal,
		Colour:     j.out.terminal && s.console.Colour() && !j.inv.setup.Records,
		ReadsNotes: s.console.ErrTerminal(),
		Answers:    s.Ask != nil,
		Recalls:    s.conversing,
		InPlace:    j.inPlace,
	}
}

// Write takes the statement's output, until the statement is stopped.
func (o *output) Write(b []byte) (int, error) {
	if len(b) == 0 {
		return 0, nil
	}
	if !o.page.HasRoom(len(b)) {
		o.clock.pause(o.page.AwaitTurn)
	}
	if len(b) >= batch.FlushSize/2 {
		if err := o.call.Meter.Poll(); err != nil {
			return 0, err
		}
	}
	o.midLine = b[len(b)-1] != '\n'
	return o.page.Write(b)
}

// WriteString spares a short text its allocation.
func (o *output) WriteString(text string) (int, error) {
	if len(text) >= batch.FlushSize {
		return o.Write([]byte(text))
	}
	o.scratch = append(o.scratch[:0], text...)
	return o.Write(o.scratch)
}

func (o *output) Result(text command.Text, comment string) (err error) {
	if !o.call.Setup.Records {
		return o.Line(o.job.inv.plan.Frame(text), comment)
	}
	o.hasResult = true
	result, err := o.call.Capture(text)
	if err == nil {
		o.call.Record.Common().Result = result
	}
	return err
}

func (o *output) Line(text command.Text, comment string) error {
	plan := &o.job.inv.plan
	if plan.To == parser.BLC8 { // bytes, which have no lines
		return text.Write(o)
	}
	comment = plan.Aside(comment)
	if o.job.out.terminal && !text.Block {
		return o.screenLine(text, comment)
	}
	if err := text.Write(o); err != nil {
		return err
	}
	if comment != "" {
		comment = "  " + comment
	}
	_, err := o.WriteString(comment + "\n")
	return err
}

// screenLine writes a line for a person, cut in the middle if it is long.
func (o *output) screenLine(text command.Text, comment string) error {
	ends := &stoppableElider{ctx: o.call.Context}
	if err := text.Write(ends); err != nil {
		return err
	}
	how := "-o FILE"
	if o.job.session.conversing && o.job.parent == nil {
		how = ":eval -o FILE _"
	}
	line := ends.elider.Text(text.Symbols, how)
	if comment != "" {
		line += "  " + report.Faint.Paint(comment)
	}
	_, err := o.WriteString(line + "\n")
	return err
}

type stoppableElider struct {
	ctx    context.Context
	elider report.Elider
}

func (e *stoppableElider) Write(b []byte) (int, error) {
	n, _ := e.elider.Write(b)
	return n, context.Cause(e.ctx)
}

func (o *output) Note(subject, text string) { o.noteAt(o.place(), subject, text) }

func (o *output) noteAt(at place, subject, text string) {
	j := o.job
	o.page.InOrder(func() { j.note(subject, at.prefix()+report.Notice.Paint("note:")+" "+text) })
}

func (o *output) Refute(why string) {
	j, text := o.job, o.place().prefix()+why
	o.page.InOrder(func() {
		j.status = j.status.Worse(report.Refuted)
		j.session.console.Tell(text)
	})
}

func (o *output) Progress() *report.Progress {
	o.page.Flush() // earlier results should not wait for this one
	return &o.job.session.console.Progress
}

func (o *output) Plot(add func(*command.Plot)) {
	j := o.job
	o.page.InOrder(func() { add(&j.plot) })
}

func (o *output) Ask(prompt string) (answer string, err error) {
	o.clock.pause(func() { answer, err = o.job.ask(prompt) })
	return answer, err
}

// ask puts a question to the person at the REPL, after all the output so far.
func (j *job) ask(prompt string) (string, error) {
	if j.session.Ask == nil {
		return "", io.EOF
	}
	j.page.Flush()
	j.session.console.StopProgress()
	return j.session.Ask(report.Safe(prompt))
}

// conclude writes the statement's record, or what stands in for its result.
// A failed write stops the job, which reports it.
func (o *output) conclude(err error) {
	if o.midLine && err != nil {
		_, _ = io.WriteString(o.page, " …\n") // the dots keep half a term from reading as a whole one
	}
	o.midLine = false
	if err != nil && o.job.ctx.Err() != nil {
		_, cutShort := errors.AsType[*command.CutShort](err)
		if !cutShort || !errors.Is(context.Cause(o.job.ctx), context.Canceled) {
			return // the job says once why it stopped
		}
		o.job.cutShort = true
	}
	word, text := "ok", ""
	if err != nil {
		verdict := command.Explain(err)
		word, text = verdict.Word, verdict.Message()
		o.complain(verdict)
	}
	if !o.call.Setup.Records || err == nil && !o.hasResult {
		return
	}
	head := o.call.Record.Common()
	head.Status, head.Message = word, cmp.Or(text, head.Message)
	if o.src.File != "" {
		head.File, head.Line, head.Input = o.src.File, o.src.Line, o.src.Text
	}
	if table := o.job.inv.table; table != nil {
		_ = table.Write(o.page, o.call.Record)
	} else {
		_ = report.WriteJSON(o.page, o.call.Record)
	}
}

// complain tells the user of a statement's error.
func (o *output) complain(verdict command.Verdict) {
	j := o.job
	perStatement := j.inv.plan.Run == nil
	// In a survey, limits and loops are data, and their records say it all.
	if j.inv.setup.Records && verdict.Status == report.NoAnswer && perStatement {
		o.page.InOrder(func() { j.blame(verdict.Status) })
		return
	}
	at := o.place()
	_, hasLine := errors.AsType[*command.Answered](verdict.Cause)
	sameScreen := j.out.terminal && j.session.console.ErrTerminal()
	if perStatement && !hasLine && !sameScreen && !j.inv.setup.Records && !j.inv.plan.Document {
		line, _, _ := strings.Cut(locate(at, verdict), "\n")
		_, _ = io.WriteString(o.page, j.inv.plan.Aside(errorMark+report.Safe(line))+"\n")
	}
	text := j.session.message(at, verdict)
	o.page.InOrder(func() {
		j.blame(verdict.Status)
		j.session.console.Tell(text)
	})
}

// place returns where the statement in hand starts.
func (o *output) place() place {
	if o.src.File == "" {
		return place{}
	}
	return placeOf(o.src.Errorf(0, ""))
}
