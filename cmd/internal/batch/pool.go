// Package batch runs work on every core, and gives back its output in order,
// within a memory budget.
package batch

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Pool works on items in parallel. It hands them to its workers in runs,
// each with a page, and writes the pages in the order that the items came in.
// One goroutine calls its methods.
type Pool[Item any] struct {
	// Between Drain and the next Add, the caller may write to own.
	own     *Page
	ownWork Work[Item]
	hire    func() Work[Item]
	workers int

	run   []Item // not yet handed over
	bytes int

	todo, order chan *task[Item] // nil until there is work to hand over
	spare       chan []byte      // the buffers of pages that have been written
	pending     sync.WaitGroup
	runLength   atomic.Int64 // how many items make a run of about runTime
}

// Work does a run of items, and writes their output to page.
type Work[Item any] func(page *Page, run []Item)

type task[Item any] struct {
	page Page
	run  []Item
	done chan struct{}
}

const (
	maxRunBytes = 64 << 10
	runTime     = 2 * time.Millisecond // long enough to hide the hand-over
)

// NewPool returns a pool whose output follows that of own. The caller's
// goroutine does the last run before each Drain, by ownWork. Each of the
// other workers calls hire once, if it gets any work.
func NewPool[Item any](own *Page, ownWork Work[Item], workers int, hire func() Work[Item]) *Pool[Item] {
	p := &Pool[Item]{own: own, ownWork: ownWork, workers: workers, hire: hire}
	p.runLength.Store(1)
	return p
}

// Add queues an item that holds so many bytes. It waits if the workers are behind.
func (p *Pool[Item]) Add(item Item, bytes int) {
	p.run = append(p.run, item)
	p.bytes += bytes
	switch {
	case p.workers == 1:
		p.Drain()
	case p.bytes >= maxRunBytes || int64(len(p.run)) >= p.runLength.Load():
		p.Flush()
	}
}

// Flush starts on all that is queued, and so its output comes with no further call.
func (p *Pool[Item]) Flush() {
	p.own.Flush()
	if len(p.run) == 0 {
		return
	}
	if p.todo == nil {
		p.start()
	}
	t := &task[Item]{page: Page{out: p.own.out, turn: make(chan struct{})}, run: p.run, done: make(chan struct{})}
	p.run, p.bytes = make([]Item, 0, len(p.run)), 0
	p.pending.Add(1)
	p.order <- t
	p.todo <- t
}

// Drain returns when all the items are done, and their output is on the
// caller's own page or before it.
func (p *Pool[Item]) Drain() {
	p.pending.Wait()
	if len(p.run) > 0 {
		p.ownWork(p.own, p.run)
		clear(p.run)
		p.run, p.bytes = p.run[:0], 0
	}
}

// Close drains the pool, and lets its workers go.
func (p *Pool[Item]) Close() {
	p.Drain()
	if p.todo != nil {
		close(p.todo)
		close(p.order)
	}
}

func (p *Pool[Item]) start() {
	depth := 4 * p.workers
	p.todo = make(chan *task[Item], depth)
	p.order = make(chan *task[Item], depth)
	p.spare = make(chan []byte, depth+1)
	for range p.workers {
		go p.work()
	}
	go p.write()
}

func (p *Pool[Item]) work() {
	var do Work[Item]
	for t := range p.todo {
		if do == nil {
			do = p.hire()
		}
		select {
		case t.page.buf = <-p.spare:
		default:
		}
		start := time.Now()
		do(&t.page, t.run)
		each := time.Since(start)/time.Duration(len(t.run)) + 1
		p.runLength.Store(min(int64(runTime/each)+1, 2*p.runLength.Load()))
		close(t.done)
	}
}

func (p *Pool[Item]) write() {
	for t := range p.order {
		close(t.page.turn)
		<-t.done
		t.page.Flush()
		select {
		case p.spare <- t.page.buf:
		default:
		}
		p.pending.Done()
	}
}
