package session

import (
	"errors"

	"skiff/cmd/internal/command"
	"skiff/term"
)

// A lastResult is what _ stands for.
type lastResult struct {
	term term.Template
	// later, if set, makes the result from term. That may be costly, so it waits until _ is used.
	later func(*command.Call, term.Term) (term.Term, error)
}

func (o *output) Remember(t term.Term, later func(*command.Call, term.Term) (term.Term, error)) {
	s := o.job.session
	if !s.conversing {
		return
	}
	o.last = &lastResult{o.call.Store.Freeze(t), later}
	if o.page == o.job.page { // no other worker is ahead of this one
		s.last, o.last = o.last, nil
	}
}

// handOnLast makes the last result of a worker's run the session's, when its turn comes.
func (o *output) handOnLast() {
	if last := o.last; last != nil {
		s := o.job.session
		o.page.InOrder(func() { s.last = last })
		o.last = nil
	}
}

func (w *worker) recall() (term.Term, error) {
	c, last := &w.call, w.session.last
	if last == nil {
		return term.None, errors.New("_ is the last result, and there is none yet")
	}
	t := c.Env.Bind(c.Store, c.Store.Thaw(last.term))
	if last.later != nil {
		return last.later(c, t)
	}
	return t, nil
}
