package batch

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A Budget is the memory that the whole process may take. Zero is no limit.
type Budget int64

// MinBudget leaves room for work beside the program and the Go runtime.
const MinBudget = 32 << 20

// Work returns the memory that one piece of work may hold, or 0 for no limit.
// The rest is for the program, the other workers and Go's garbage.
func (b Budget) Work() int64 {
	if b == 0 {
		return 0
	}
	return (int64(b) - MinBudget/2) / 4 * 3
}

// Share returns the memory that one of so many workers may hold before its
// page's turn has come. Only the worker whose output is next may take all of
// Work, so no result depends on the number of cores.
func (b Budget) Share(workers int) int64 {
	work := b.Work()
	if work == 0 {
		work = 8 << 30
	}
	return work / 8 / int64(workers)
}

// Enforce has Go collect its garbage before the process passes the budget.
func (b Budget) Enforce() {
	bytes := int64(math.MaxInt64)
	if b != 0 {
		bytes = b.Work() / 6 * 7
	}
	if debug.SetMemoryLimit(-1) != bytes { // setting either stops the world
		debug.SetMemoryLimit(bytes)
		debug.SetGCPercent(300) // a batch keeps little alive, so the default collects all the time
	}
}

// A Sweeper gives garbage back to the system as one piece of work grows, so
// that what a table leaves behind when it doubles does not add up to the budget.
type Sweeper struct {
	swept int64 // what the work held at the last sweep
}

// Grew hears that the work holds so many bytes.
func (s *Sweeper) Grew(b Budget, bytes int64) {
	if b != 0 && bytes > max(s.swept, b.Work()/4)+b.Work()/6 {
		s.swept = bytes
		debug.FreeOSMemory()
	}
}

// Done hears that the work has let go of its memory, which an idle REPL
// should not keep.
func (s *Sweeper) Done() {
	if s.swept > 0 {
		s.swept = 0
		go debug.FreeOSMemory()
	}
}

// A Resident estimates the memory that outlives each piece of work, such as
// that of a session's definitions.
type Resident struct {
	bytes     int64
	unweighed int // bytes of text since the heap was last looked at
}

// Add counts a text of so many bytes that is about to be kept, in some form,
// and reports whether there is room. Of the heap, passing bytes will not stay.
func (r *Resident) Add(b Budget, text int, passing int64) bool {
	r.unweighed += text
	if r.unweighed < 32<<10 || b == 0 {
		return true
	}
	r.unweighed = 0
	if liveHeap() > max(b.Work()/16, r.bytes+r.bytes/8) {
		runtime.GC() // the last count may have included work that has gone
		r.bytes = max(0, liveHeap()-passing)
	}
	return r.bytes < b.Work()/4*3
}

// Left returns what remains of b.Work.
func (r *Resident) Left(b Budget) int64 { return b.Work() - min(r.bytes, b.Work()/4*3) }

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
