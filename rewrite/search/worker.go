package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"skiff/term/limit"
)

// A worker tries candidates. It starts with one open hole for the unknown, and
// fills a hole only when reduction comes to it. So candidates share the steps
// that they have in common, and one difference rules out every way to fill the
// holes that are still open.
type worker struct {
	machine  *machine
	comparer comparer // on that machine
	library  *library
	form     form
	meter    *limit.Meter

	holes [firstSymbol]hole
	made  atom // the holes in use

	// All workers walk the top of the tree of choices alike, and number the
	// tasks that hang from it. Each task is done by the worker that draws its
	// number.
	tickets     *atomic.Int64
	task, drawn int64
	inTask      bool

	visits   uint
	counts   bool           // it counts the tries above the tasks, which all workers make
	tried    uint64         // since the last poll
	total    *atomic.Uint64 // of all workers
	polled   func()
	stopped  bool
	findings findings
}

// A hole is a place for a term in a candidate.
type hole struct {
	size int32
	args int32 // that the candidate gives it
}

const (
	minTasks      = 1 << 11
	maxTaskWidth  = 1 << 8 // entries of the library
	minPruned     = 3      // the least hole that is worth a look at the needs
	visitsPerPoll = 1 << 10
)

// parallel runs work on every worker. The first runs on this goroutine, and has
// the caller's meter.
func (s *searcher) parallel(work func(w *worker)) error {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	var others sync.WaitGroup
	for _, w := range s.workers {
		w.machine.reset()
		w.stopped = false
	}
	for _, w := range s.workers[1:] {
		w.meter = limit.Set{}.Meter(ctx, nil)
		others.Go(func() { work(w) })
	}
	first := s.workers[0]
	work(first)
	if first.stopped {
		cancel()
	}
	others.Wait()
	if first.stopped {
		return s.meter.Err()
	}
	return s.meter.Poll()
}

// poll reports whether w may go on.
func (w *worker) poll() bool {
	w.total.Add(w.tried)
	w.tried = 0
	if w.polled != nil {
		w.polled()
	}
	w.stopped = w.stopped || w.meter.Poll() != nil
	return !w.stopped
}

// search tries its share of the candidates of one size.
func (w *worker) search(size int, e effort) {
	w.comparer.effort = e
	w.holes[unknown], w.made = hole{size: int32(size)}, 1
	w.task, w.drawn, w.inTask = 0, 0, false
	w.findings = findings{}
	c := w.comparer.begin()
	w.explore(&c, 1)
	w.poll()
}

// claim moves on to the next task, and reports whether it falls to w.
func (w *worker) claim() bool {
	w.task++
	if w.task > w.drawn {
		w.drawn = w.tickets.Add(1)
	}
	return w.task == w.drawn
}

// explore tries every way to fill the open holes, from where c stopped. Outside
// a task, breadth is about how many other calls stand level with this one. It
// recurses once for each hole.
func (w *worker) explore(c *comparison, breadth int) {
	if w.inTask || w.counts {
		w.tried++
	}
	w.visits++
	if w.visits%visitsPerPoll == 0 {
		w.poll()
	}
	outcome, h := w.comparer.resume(c)
	switch {
	case outcome == differs:
	case outcome == ended:
		if w.inTask || w.claim() {
			w.note(c)
		}
	case c.at == 0 && w.holes[h].size >= minPruned && w.machine.lacks(c.left.term):
	case int(w.holes[h].size) <= w.library.size():
		w.share(c, h, breadth)
	default:
		w.split(c, h, breadth)
	}
}

// split makes h an application of two new holes, in every way.
func (w *worker) split(c *comparison, h atom, breadth int) {
	whole, mark := w.holes[h], len(w.machine.nodes)
	fun, arg := w.made, w.made+1
	w.machine.fillers[h] = ref(fun / 2)
	w.made += 2
	var next comparison // declared in the loop, it would be put on the heap
	for left := int32(1); left < whole.size && !w.stopped; left++ {
		w.holes[fun] = hole{size: left, args: whole.args + 1}
		w.holes[arg] = hole{size: whole.size - left}
		next = *c
		w.explore(&next, breadth)
		w.machine.nodes = w.machine.nodes[:mark]
	}
	w.made -= 2
	w.machine.fillers[h] = h.ref()
}

// share fills h from the library, as tasks once there are enough of those.
func (w *worker) share(c *comparison, h atom, breadth int) {
	level := w.library.levels[w.holes[h].size]
	if w.inTask {
		w.fill(c, h, level, 0)
		return
	}
	wider := int64(breadth) * int64(len(level))
	if wider < minTasks {
		w.fill(c, h, level, int(wider))
		return
	}
	for entries := range slices.Chunk(level, int(min(wider/minTasks, maxTaskWidth))) {
		if w.claim() {
			w.inTask = true
			w.fill(c, h, entries, 0)
			w.inTask = false
		}
	}
}

func (w *worker) fill(c *comparison, h atom, entries []entry, breadth int) {
	mark, args := len(w.machine.nodes), w.holes[h].args
	var next comparison
	for _, e := range entries {
		if w.stopped {
			break
		}
		if e.room >= args {
			w.machine.fillers[h] = e.term
			next = *c
			w.explore(&next, breadth)
			w.machine.nodes = w.machine.nodes[:mark]
		}
	}
	w.machine.fillers[h] = h.ref()
}

// A lead is a candidate that showed no difference.
type lead struct {
	holes   []hole
	fillers []ref
	agreed  int32 // or sure, if no pair was left unsettled
	task    int64
}

const sure = math.MaxInt32

// Findings are the leads of one size: all that are sure, and the best of the rest.
type findings struct {
	sure, unsure []lead
	passed       uint64 // leads that were not kept
	floor        int32  // a new lead has to have agreed this much
}

const maxUnsure = 1 << 11

// note keeps the candidate in hand as a lead.
func (w *worker) note(c *comparison) {
	f := &w.findings
	if c.open && c.agreed < f.floor {
		f.passed++
		return
	}
	l := lead{slices.Clone(w.holes[:w.made]), slices.Clone(w.machine.fillers[:w.made]), c.agreed, w.task}
	if !c.open {
		l.agreed = sure
		f.sure = append(f.sure, l)
		return
	}
	f.unsure = append(f.unsure, l)
	if len(f.unsure) == 2*maxUnsure {
		f.trim()
	}
}

// trim sorts the leads, and drops the least promising. The order depends on
// neither the number of workers nor their luck.
func (f *findings) trim() {
	slices.SortStableFunc(f.unsure, func(a, b lead) int {
		return cmp.Or(cmp.Compare(b.agreed, a.agreed), cmp.Compare(a.task, b.task))
	})
	if len(f.unsure) > maxUnsure {
		f.passed += uint64(len(f.unsure) - maxUnsure)
		f.unsure = f.unsure[:maxUnsure]
		f.floor = f.unsure[maxUnsure-1].agreed + 1
	}
}
