package session

import (
	"context"
	"runtime"
	"time"

	"skiff/cmd/internal/report"
)

// A clock enforces --timeout on one statement. It can be paused, since time
// spent waiting for earlier output, or for the user, is not the statement's.
type clock struct {
	timer    *time.Timer // nil without --timeout
	deadline time.Time
	cancel   context.CancelCauseFunc
}

// start returns a context that ends with parent, or when the time is up.
func (c *clock) start(parent context.Context, timeout duration) context.Context {
	if timeout == 0 {
		return parent
	}
	ctx, cancel := context.WithCancelCause(parent)
	c.cancel = cancel
	c.deadline = time.Now().Add(time.Duration(timeout))
	c.timer = time.AfterFunc(time.Duration(timeout), func() {
		cancel(report.Failf(report.NoAnswer, "over the limit of %v (--timeout)", time.Duration(timeout)))
	})
	if runtime.GOARCH == "wasm" {
		return withDeadline{ctx, c.deadline}
	}
	return ctx
}

// withDeadline shows its deadline to the meters, which poll it, since a
// browser fires no timer while Go computes. Nothing waits there, so it never moves.
type withDeadline struct {
	context.Context
	deadline time.Time
}

func (w withDeadline) Deadline() (time.Time, bool) { return w.deadline, true }

// pause calls wait with the clock stopped.
func (c *clock) pause(wait func()) {
	if c.timer == nil || !c.timer.Stop() {
		wait()
		return
	}
	left := time.Until(c.deadline)
	wait()
	c.deadline = time.Now().Add(left)
	c.timer.Reset(left)
}

func (c *clock) stop() {
	if c.timer != nil {
		c.timer.Stop()
		c.cancel(nil)
		c.timer = nil
	}
}
