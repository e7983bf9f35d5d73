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
	if s := o.job.session; s.conversing {
		s.last = &lastResult{o.call.Store.Freeze(t), later}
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
