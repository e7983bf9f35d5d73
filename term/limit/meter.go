package limit

import (
	"context"
	"time"
)

// ticksPerPoll keeps polls well under a millisecond apart when a tick is one
// visit to a node, and yet too rare to show in a profile.
const ticksPerPoll = 4096

// A Meter holds one piece of work to its limits on steps and memory, and to
// its context, which carries cancellation and the deadline. Every long loop
// calls Tick, or else Poll every few milliseconds.
//
// A Meter serves one goroutine. A nil *Meter never stops anything.
type Meter struct {
	// Steps is the count of reduction steps. Step adds one. An engine that
	// counts in a register sets it before each Poll.
	Steps uint64

	ctx    context.Context
	limits Set
	held   func() int64
	ticks  int // since the last poll
	err    error
}

// Meter starts a meter for work that holds held() bytes, its store included.
// A nil held counts as none.
func (l Set) Meter(ctx context.Context, held func() int64) *Meter {
	return &Meter{ctx: ctx, limits: l, held: held}
}

// Restart readies m for new work, which spares a batch an allocation for each term.
func (m *Meter) Restart(ctx context.Context, l Set, held func() int64) {
	*m = Meter{ctx: ctx, limits: l, held: held}
}

// Limits returns the bounds that m enforces.
func (m *Meter) Limits() Set {
	if m == nil {
		return Set{}
	}
	return m.limits
}

// Tick counts one small unit of work, and now and then polls.
func (m *Meter) Tick() error { return m.Spend(1) }

// Spend counts so many ticks at once, as for arithmetic on a long number.
func (m *Meter) Spend(ticks int) error {
	if m == nil {
		return nil
	}
	m.ticks += ticks
	if m.ticks < ticksPerPoll {
		return m.err
	}
	return m.Poll()
}

// Step counts one reduction step, unless that would pass the limit.
func (m *Meter) Step() error {
	if m == nil {
		return nil
	}
	if m.limits.Steps != 0 && m.Steps >= m.limits.Steps {
		m.err = &Error{Kind: Steps, Max: m.limits.Steps}
		return m.err
	}
	m.Steps++
	return m.Tick()
}

// Poll says whether the work may go on.
func (m *Meter) Poll() error { return m.Reserve(0) }

// Reserve says whether the work may go on and take so many more bytes. It
// comes before any large allocation.
func (m *Meter) Reserve(bytes int64) error {
	if m == nil {
		return nil
	}
	if m.held != nil {
		bytes += m.held()
	}
	// In a browser no timer fires while Go computes. Waiting lets this one fire.
	deadline, ok := m.ctx.Deadline()
	if ok && !time.Now().Before(deadline) {
		<-m.ctx.Done()
	}
	m.ticks = 0
	m.err = m.limits.check(m.ctx, m.Steps, bytes)
	return m.err
}

// Err returns the result of the latest poll, for a loop that could not return it.
func (m *Meter) Err() error {
	if m == nil {
		return nil
	}
	return m.err
}
