package session

import (
	"context"
	"fmt"
	"reflect"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

// A worker runs one statement at a time, in a store of its own.
type worker struct {
	session *Session
	call    command.Call // what the command sees
	parser  parser.Parser
	out     output
	clock   clock
	held    func() int64 // the store's Bytes

	// These say what call is set up for.
	job *job
	inv *invocation

	large   bool // the statement has taken more than its share of memory
	sweeper batch.Sweeper
}

func newWorker(s *Session) *worker {
	w := &worker{session: s}
	w.call = command.Call{Env: s.env, Store: term.NewStore(), Meter: &limit.Meter{}, Out: &w.out}
	w.out = output{call: &w.call, clock: &w.clock}
	w.call.IsColonWord = func(word string) bool {
		_, ok := s.targetNamed(word)
		return ok
	}
	w.held = w.call.Store.Bytes
	w.equip()
	return w
}

// equip gives the worker new tools, which hold no memory yet.
func (w *worker) equip() {
	c := &w.call
	w.parser = parser.Parser{Store: c.Store, Scope: c.Env}
	c.Writer = &parser.Writer{Store: c.Store, Scope: c.Env}
	c.Reducer = rewrite.NewReducer(c.Env, c.Store)
	w.inv = nil
}

// workFor returns the worker as one of j's pool.
func (w *worker) workFor(j *job) batch.Work[statement] {
	return func(page *batch.Page, run []statement) {
		for _, st := range run {
			w.run(j, page, st)
		}
		w.out.handOnLast()
	}
}

// run runs one statement, and reports its result or its error.
func (w *worker) run(j *job, page *batch.Page, st statement) {
	switch {
	case j.ctx.Err() != nil:
	case st.src.Kind == parser.Blank:
		j.copyLine(page, st.src.Comment)
	default:
		w.attempt(j, page, st, func(*command.Call) error { return w.execute(st) })
	}
	if w.session.console.ErrTerminal() {
		w.session.console.Progress.Done.Add(int64(len(st.src.Text) + len(st.src.Comment) + 1))
	}
}

// attempt does work under the job's limits, reports it, and clears up after it.
// It returns whether the work succeeded.
func (w *worker) attempt(j *job, page *batch.Page, st statement, work func(*command.Call) error) bool {
	w.prepare(j)
	c := &w.call
	c.Ordinal = st.ordinal
	c.Context = w.clock.start(j.ctx, j.inv.options.timeout)
	c.Meter.Restart(c.Context, c.Limits, w.held)
	c.Reducer.Limits = c.Limits // a command may have changed them
	w.out.start(j, page, st.src)

	err := work(c)

	w.clock.stop()
	w.out.conclude(err)
	c.Statement = parser.Statement{}
	c.Store.Reset()
	if w.large { // the next worker to need this memory must find it free
		w.large = false
		c.Reducer.Release()
		c.Record = nil
		w.equip()
		w.sweeper.Done()
	}
	return err == nil
}

// prepare sets the worker up for j's command and settings, and empties its record.
func (w *worker) prepare(j *job) {
	c := &w.call
	c.Limits.Memory = w.session.resident.Left(j.inv.budget())
	w.parser.Limits.Memory = c.Limits.Memory
	if w.job == j && w.inv == j.inv {
		if c.Setup.Records {
			reflect.ValueOf(c.Record).Elem().SetZero()
		}
		return
	}
	w.job, w.inv = j, j.inv
	c.Setup = &j.inv.setup
	c.Limits = j.limits()
	c.Limits.Watch = w.watch
	c.Writer.Names = c.Setup.Names
	w.parser.Names = c.Setup.Names
	w.parser.Limits = c.Limits
	if w.session.conversing {
		w.parser.Last = w.recall
	}
	c.Record = nil
	if model := j.inv.command.Record; model != nil {
		c.Record = reflect.New(reflect.TypeOf(model).Elem()).Interface().(report.Record)
	}
}

// execute parses a statement, makes it if it is a definition, and hands it to the command.
func (w *worker) execute(in statement) error {
	c := &w.call
	st, err := w.parser.Parse(c.Context, in.src)
	if err != nil {
		return err
	}
	c.Statement = st
	w.showNotes(st)
	if in.question {
		return w.inv.plan.Ask(c)
	}
	var defined rewrite.Defined
	if st.Kind == parser.Definition {
		defined, err = w.define(st)
		if err == nil {
			w.job.noteDefinition(st.Name, defined.Pinned, in.quiet)
			w.session.learning.hear(st, in.quiet)
		}
	}
	if err != nil || in.quiet {
		return err
	}
	return w.inv.plan.Do(c, defined)
}

func (w *worker) showNotes(st parser.Statement) {
	s := w.session
	for _, note := range st.Notes {
		// To a person at the REPL, the hint that a library has the word is of more use.
		if !s.conversing || !s.console.ErrTerminal() || command.LibraryWith(s.env, note.Word) == "" {
			w.out.noteAt(placeOf(note.Error), note.Word, note.Message)
		}
	}
}

func (w *worker) define(st parser.Statement) (rewrite.Defined, error) {
	s, c := w.session, &w.call
	if budget := w.inv.budget(); !s.resident.Add(budget, len(st.Text), c.Store.Bytes()) {
		over := &limit.Error{Kind: limit.Memory, Max: uint64(budget)}
		err := fmt.Errorf("%sthe definitions are %w", w.out.place().prefix(), over)
		w.out.page.Flush()
		w.job.out.stop(err) // no later statement could be trusted
		return rewrite.Defined{}, err
	}
	defined, err := s.env.Define(c.Context, c.Store, st, c.Setup.Abstraction, c.Limits)
	for _, note := range defined.Notes {
		w.out.Note(note, note)
	}
	return defined, err
}

// watch hears from the meters of long work. It is how the workers share the memory.
func (w *worker) watch(steps uint64, bytes int64) error {
	page := w.out.page
	if bytes > w.job.share() && !w.large {
		w.large = true
		w.clock.pause(page.AwaitTurn)
		if w.session.place != nil {
			w.clock.pause(w.session.place.AwaitTurn)
		}
	}
	if w.large {
		w.sweeper.Grew(w.inv.budget(), bytes)
	}
	if (steps > 1<<20 || bytes > 1<<24) && page.HasTurn() {
		page.Flush() // earlier results should not wait for this one
		w.session.console.Progress.Steps.Store(steps)
	}
	pulse := w.session.host.Pulse
	if pulse != nil && page.HasTurn() && w.call.Statement.Kind != parser.Definition { // which may be half made
		pulse(steps)
	}
	return nil
}

// isTerm reports whether a short text reads as a term.
func (w *worker) isTerm(j *job, text string) bool {
	w.call.Context = context.WithoutCancel(j.ctx)
	defer w.call.Store.Reset()
	_, err := w.call.ParseTerm(text, j.inv.setup.Names)
	return err == nil
}
