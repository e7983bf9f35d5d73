package search

import (
	"context"
	"slices"
	"sync"

	"skiff/term/limit"
)

// A worker tries candidates. It starts with one open hole for the unknown, and
// fills a hole only when reduction comes to it. So candidates share the steps
// that they have in common, and one difference rules out every way to fill the
// holes that are still open.
type worker struct {
	machine  *machine
	comparer *comparer // the quick one or the long one, on that machine
	quick    comparer
	long     comparer
	judge    *judge
	library  *library
	form     form
	meter    *limit.Meter
	pass     *pass

	holes [firstSymbol]hole
	made  atom // the holes in use

	// All workers walk the top of the tree of choices alike, and number the
	// tasks that hang from it. Each task is done by the worker that draws its
	// number.
	task, drawn int64
	inTask      bool

	visits   uint
	counts   bool   // it counts the tries above the tasks, which all workers make
	tried    uint64 // since the last poll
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

// parallel runs work on each of the workers. The first runs on this goroutine, and has
// the caller's meter.
func (s *searcher) parallel(workers []*worker, work func(w *worker)) error {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	var others sync.WaitGroup
	for _, w := range workers {
		w.machine.reset()
		w.stopped = false
	}
	for _, w := range workers[1:] {
		w.meter = limit.Set{}.Meter(ctx, nil)
		others.Go(func() { work(w) })
	}
	first := workers[0]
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
	w.pass.tried.Add(w.tried)
	w.tried = 0
	if w.polled != nil {
		w.polled()
	}
	w.stopped = w.stopped || w.meter.Poll() != nil || w.pass.givenUp()
	return !w.stopped
}

// search tries its share of the candidates of one size.
func (w *worker) search(size int) {
	w.holes[unknown], w.made = hole{size: int32(size)}, 1
	w.task, w.drawn, w.inTask = 0, 0, false
	w.comparer = &w.quick
	c := w.comparer.begin()
	w.explore(&c, 1)
	w.poll()
}

// review takes a long look at its share of some leads.
func (w *worker) review(leads []lead) {
	for !w.stopped {
		i := w.pass.tickets.Add(1)
		if i > int64(len(leads)) {
			break
		}
		w.machine.reset()
		w.made = atom(copy(w.holes[:], leads[i-1].holes))
		copy(w.machine.fillers[:], leads[i-1].fillers)
		w.lookLong()
	}
}

// lookLong compares the candidate in hand again, with more fuel and with the prover.
func (w *worker) lookLong() {
	mark, inTask := len(w.machine.nodes), w.inTask
	w.comparer, w.inTask = &w.long, true
	c := w.comparer.begin()
	w.explore(&c, 0)
	w.comparer, w.inTask = &w.quick, inTask
	w.machine.nodes = w.machine.nodes[:mark]
}

// claim moves on to the next task, and reports whether it falls to w.
func (w *worker) claim() bool {
	w.task++
	if w.task > w.drawn {
		w.drawn = w.pass.tickets.Add(1)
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
	long := w.comparer == &w.long
	if long || w.visits%visitsPerPoll == 0 {
		w.poll()
	}
	outcome, h := w.comparer.resume(c)
	if outcome == ended && long && !c.lopsided && w.machine.program.modelStuck {
		outcome, h = w.unreached()
	}
	switch {
	case outcome == differs:
	case outcome == ended && !w.inTask && !w.claim():
	case outcome == ended && long:
		w.conclude(c)
	case outcome == ended && c.open && !w.pass.everyLead:
		w.note(c)
	case outcome == ended:
		w.lookLong()
	case c.at == 0 && w.holes[h].size >= minPruned && w.machine.lacks(c.left.term):
	case long && w.pass.care == Hasty && w.isWide(h):
		w.doubt()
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

// unreached returns a hole of several symbols that is still open, if there is one.
// Reduction never came to it, but in a part with no head it matters to == all the same.
func (w *worker) unreached() (outcome, atom) {
	for h := range w.made {
		if w.machine.fillers[h] == h.ref() && w.holes[h].size > 1 {
			return needsHole, h
		}
	}
	return ended, 0
}

// isWide reports whether h has too many fillers to give each a long look.
func (w *worker) isWide(h atom) bool {
	const most = 1 << 10
	size := int(w.holes[h].size)
	return size > w.library.size() || len(w.library.levels[size]) > most
}

// conclude leaves to == a candidate in which the long look found no difference.
func (w *worker) conclude(c *comparison) {
	steps := checkSteps
	switch {
	case w.pass.care == Thorough:
	case c.lopsided && w.pass.care == Hasty: // == would take long, and seldom get further
		w.doubt()
		return
	case c.open && !c.lopsided && c.agreed == 0: // sides with no head are equal only if they soon meet
		steps = meetSteps
	}
	answers, decided := w.judge.check(steps)
	w.findings.answers = append(w.findings.answers, answers...)
	if !decided {
		w.doubt()
	}
}

// doubt counts the candidate in hand as undecided.
func (w *worker) doubt() { w.pass.undecided.Add(1) }
