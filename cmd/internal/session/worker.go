package session

import (
	"context"
	"runtime/debug"
	"time"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

// A worker runs one statement at a time, in a store of its own.
type worker struct {
	session *Session
	store   *term.Store
	parser  parser.Parser
	writer  parser.Writer
	reducer *rewrite.Reducer

	scratch, text []byte // reused, by WriteString and by commands

	// These belong to the statement in hand.
	*job
	page     *page
	ctx      context.Context
	limits   limit.Set
	src      parser.Source // zero for work that reads no statement
	record   record
	midLine  bool        // a line of output has been begun
	large    bool        // it has taken more than its share of memory
	swept    int64       // the memory that it held when garbage was last given back
	timer    *time.Timer // nil without --timeout
	deadline time.Time
}

func newWorker(s *Session) *worker {
	w := &worker{session: s}
	w.equip(term.NewStore())
	return w
}

func (w *worker) equip(s *term.Store) {
	env := w.session.env
	w.store = s
	w.parser = parser.Parser{Store: w.store, Scope: env}
	w.writer = parser.Writer{Store: w.store, Scope: env}
	w.reducer = rewrite.NewReducer(env, w.store)
}

// attend points the worker at a page, and at the options of that page's job.
func (w *worker) attend(p *page) {
	w.job, w.page = p.job, p
	w.limits = w.job.limits()
	w.limits.Watch = w.watch
	w.parser.Limits, w.reducer.Limits = w.limits, w.limits
	w.parser.Names, w.writer.Names = w.opt.Names, w.opt.Names
	if w.repl {
		w.parser.Last = w.recall
	}
}

func (w *worker) runAll(p *page, run []parser.Source) {
	w.attend(p)
	bytes := 0
	for _, src := range run {
		if w.job.ctx.Err() != nil {
			return
		}
		if src.Kind == parser.Blank {
			w.keepLine(p, src.Comment)
		} else {
			w.attempt(src, func() error { return w.execute(src) })
		}
		bytes += len(src.Text) + len(src.Comment) + 1
	}
	w.console.done.Add(int64(bytes))
}

// attempt does the work for one statement, and reports its result or error.
func (w *worker) attempt(src parser.Source, work func() error) {
	w.src, w.record = src, record{}
	w.conclude(w.timed(work))
}

// timed does work under --timeout, and then clears up after it.
func (w *worker) timed(work func() error) error {
	w.ctx = w.job.ctx
	if timeout := w.opt.timeout(); timeout != 0 {
		ctx, stop := context.WithCancelCause(w.ctx)
		defer stop(nil)
		late := failf(NoAnswer, "over the limit of %v (--timeout)", timeout)
		w.ctx, w.timer, w.deadline = ctx, time.AfterFunc(timeout, func() { stop(late) }), time.Now().Add(timeout)
		defer func() {
			w.timer.Stop()
			w.timer = nil
		}()
	}
	err := work()
	if !w.large {
		w.store.Reset()
		return err
	}
	// The next worker to need this memory must find it free.
	swept := w.swept > 0
	w.large, w.swept = false, 0
	w.reducer.Release()
	w.equip(term.NewStore())
	w.attend(w.page)
	if swept {
		go debug.FreeOSMemory() // so that an idle REPL does not keep it
	}
	return err
}

// watch hears from long work, every few milliseconds.
func (w *worker) watch(steps uint64, bytes int64) error {
	if bytes > w.share() && !w.large {
		w.large = true
		w.awaitTurn()
	}
	// What a table leaves behind as it doubles must not add up to the limit.
	if w.large && w.opt.MaxMemory != 0 && bytes > max(w.swept, w.budget()/4)+w.budget()/6 {
		w.swept = bytes
		debug.FreeOSMemory()
	}
	if (steps > 1<<20 || bytes > 1<<24) && w.page.hasTurn() {
		w.page.flush() // earlier results should not wait for this one
		w.console.steps.Store(steps)
	}
	return nil
}

// awaitTurn waits for the earlier pages, with the clock of --timeout stopped.
func (w *worker) awaitTurn() {
	if w.timer == nil || !w.timer.Stop() {
		w.page.awaitTurn()
		return
	}
	left := time.Until(w.deadline)
	w.page.awaitTurn()
	w.deadline = time.Now().Add(left)
	w.timer.Reset(left)
}
