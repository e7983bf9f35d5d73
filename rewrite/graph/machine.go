// Package graph reduces terms in normal order, with sharing, and runs Lazy K
// programs.
//
// A term is loaded into a heap of 8-byte cells that has its own copying
// collector. One loop unwinds the spine of a graph onto a stack, and overwrites
// each redex with its result, so that everything that shares it sees the work.
package graph

import (
	"errors"

	"skiff/term"
	"skiff/term/limit"
)

var (
	// ErrBlackHole says that a graph has no head normal form.
	ErrBlackHole = errors.New("a part of the term needs its own value")
	// ErrCyclic says that a graph has no normal form.
	ErrCyclic = errors.New("the normal form would contain itself")
	// ErrPaused says that work has used up what its caller allowed it.
	ErrPaused = errors.New("paused")
)

// A Machine holds a stack of graphs, its operands, so that a caller can explore
// a result lazily, with sharing kept. It is meant to be reused, by one
// goroutine at a time.
//
// After an error the graphs stand as far as they were reduced, and work on them
// may go on. But if the error stopped the collector or Apply, every method
// returns it until the next Start.
type Machine struct {
	// Yield, if set, is called between two steps, at intervals that double up
	// to a few milliseconds. An error from it stops the work.
	Yield func() error

	store      *term.Store
	meter      *limit.Meter // it holds the count of steps
	library    library
	operands   []ref
	lists      []*List
	spareLists []*List
	counter    counter
	fault      error // what left the graphs unusable

	heap      space
	spare     space // where the collector puts its copies
	young     ref   // the first cell made since all were last collected
	free      ref   // the first unused cell
	waste     int   // the work of the collections since then, in cells copied
	wholeOnly int   // so many of the next collections take in all the cells
	nursery   int   // the least size of a heap that has been collected

	spine  block[frame] // the cells that are being reduced, outermost first
	depth  int          // of the spine
	base   int          // where the spine of the graph in hand starts
	bases  []int        // those of the graphs that wait for an operand
	bounds bounds
	next   ref // the graph to unwind, below the top of the spine

	yieldAt uint64 // the step at which to poll the meter and call Yield
	pauseAt uint64 // if not 0, the step at which to stop with ErrPaused
	tally   uint64 // the opTally cells passed

	inert  [128]bool    // the first terms of the store that load has found no rule for
	loaded block[ref]   // Push's graph for each term
	visits block[visit] // Read's record of the cells that it has overwritten
	input  func() error // Run's way to fill the opInput box in next
}

// New returns a machine that reduces by the given rules.
func New(rules term.Rules) *Machine {
	return &Machine{library: library{rules: rules}, nursery: nursery}
}

// Start empties the stack, and takes up any change to the rules. It is cheap.
// The machine adds its steps to the meter's. That must not be nil, and should
// count the machine's Bytes as held.
func (m *Machine) Start(s *term.Store, meter *limit.Meter) {
	m.Release()
	m.store, m.meter = s, meter
	clear(m.inert[:])
	m.yieldAt = meter.Steps + firstYield
}

// Release drops every graph, and gives back the memory that a big term took.
func (m *Machine) Release() {
	m.fault, m.next, m.depth = nil, 0, 0
	m.operands, m.bases = m.operands[:0], nil
	m.dropLists()
	if bytesOf(m.operands) > bigBlock {
		m.operands = nil
	}
	if m.counter.probes != nil {
		m.counter = counter{}
	}
	m.loaded.trim()
	m.visits.trim()
	m.spine.trim()
	m.resetHeap()
	m.library.reset()
}

// Steps returns the meter's count of steps.
func (m *Machine) Steps() uint64 { return m.meter.Steps }

// Bytes returns the memory that the machine holds, its store's included.
func (m *Machine) Bytes() int64 {
	bytes := m.store.Bytes() + m.heap.bytes() + m.spare.bytes() + m.spine.bytes() + m.counter.bytes()
	for _, list := range m.lists {
		bytes += bytesOf(list.graphs)
	}
	return bytes + bytesOf(m.operands) + bytesOf(m.bases) + m.loaded.bytes() + m.visits.bytes()
}

// Depth returns the number of graphs on the stack.
func (m *Machine) Depth() int { return len(m.operands) }

// heldGraphs returns the number of graphs on the stack and in lists.
func (m *Machine) heldGraphs() int {
	n := m.Depth()
	for _, list := range m.lists {
		n += list.Len()
	}
	return n
}

// Push pushes the graph of t, in which equal subterms are shared.
func (m *Machine) Push(t term.Term) error {
	if m.fault != nil {
		return m.fault
	}
	if t == term.None {
		return term.ErrNone
	}
	s := m.store
	if s.IsSymbol(t) {
		return m.pushSymbol(t)
	}
	nodes := 2 * int(min(s.Size(t), workChunk))
	if nodes == 2*workChunk {
		nodes = s.CountNodes(t)
	}
	if err := m.loaded.fit(m, 0, int(t)+1); err != nil {
		return err
	}
	if err := m.reserve(2*nodes + maxAlloc); err != nil {
		return err
	}
	loaded := m.loaded.data
	for t := range s.Nodes(t) {
		if _, _, ok := s.AsLambda(t); ok {
			return term.ErrLambda
		}
		if fun, arg := s.Parts(t); fun != term.None {
			loaded[t] = m.alloc(loaded[fun], loaded[arg])
		} else {
			loaded[t] = m.load(t)
		}
		if err := m.meter.Tick(); err != nil {
			return err
		}
	}
	m.operands = append(m.operands, loaded[t])
	return nil
}

func (m *Machine) pushSymbol(t term.Term) error {
	if err := m.reserve(maxAlloc); err != nil {
		return err
	}
	m.operands = append(m.operands, m.load(t))
	return nil
}

// Apply pops x, then f, and pushes f x. If a limit stops it, the next method
// that returns an error says so.
func (m *Machine) Apply() {
	if m.fault == nil {
		m.fault = m.reserve(1)
	}
	x := *m.top()
	m.Pop()
	if m.fault == nil {
		*m.top() = m.alloc(*m.top(), x)
	}
}

// Pick pushes the i-th graph from the top again, shared. The top is the 0th.
func (m *Machine) Pick(i int) { m.operands = append(m.operands, m.operands[m.Depth()-1-i]) }

// Roll moves the i-th graph from the top to the top.
func (m *Machine) Roll(i int) {
	moving := m.operands[m.Depth()-1-i:]
	rolled := moving[0]
	for j := range i { // mostly too few for a call of copy to pay
		moving[j] = moving[j+1]
	}
	moving[i] = rolled
}

// Pop drops the top graph.
func (m *Machine) Pop() { m.operands = m.operands[:m.Depth()-1] }

func (m *Machine) top() *ref { return &m.operands[m.Depth()-1] }

// A Spine describes a graph whose head is no redex.
type Spine struct {
	Head    term.Term
	Args    int
	Partial bool // the head has a rule but lacks arguments; else it is inert
}

// Head reduces the top graph, in place, until its head is no redex.
func (m *Machine) Head() (Spine, error) {
	if m.fault != nil {
		return Spine{}, m.fault
	}
	err := m.reduce(*m.top())
	m.depth = 0
	if err != nil {
		return Spine{}, err
	}
	head, args := m.resolve(*m.top()), 0
	for ; !m.at(head).isBox(); args++ {
		head = m.resolve(m.at(head).fun)
	}
	return Spine{m.name(head), args, m.at(head).fun != opInert}, m.meter.Spend(1 + args)
}

// HeadWithin is Head, but stops with ErrPaused after so many steps.
func (m *Machine) HeadWithin(steps uint64) (Spine, error) {
	m.pauseAt = m.meter.Steps + max(steps, 1)
	spine, err := m.Head()
	m.pauseAt = 0
	return spine, err
}

// Split pops the top graph, which Head has reduced, and pushes its arguments,
// the first on top.
func (m *Machine) Split() {
	r := m.resolve(*m.top())
	m.Pop()
	for ; !m.at(r).isBox(); r = m.resolve(m.at(r).fun) {
		m.operands = append(m.operands, m.at(r).arg)
	}
}

// Unapply pops an application f x, which Head has reduced, and pushes f, then x.
func (m *Machine) Unapply() {
	parts := *m.at(m.resolve(*m.top()))
	m.Pop()
	m.operands = append(m.operands, parts.fun, parts.arg)
}

// resolve returns the application or symbol that r stands for.
func (m *Machine) resolve(r ref) ref {
	heap := arenaOf(m.heap.cells.data)
	r = heap.follow(r)
	for heap.at(r).fun == opStuck {
		r = heap.follow(heap.at(r).arg)
	}
	return r
}

const (
	firstYield = 1 << 12 // steps before the first call of Yield; they double up to...
	stepChunk  = 1 << 19 // ...this many between calls
	workChunk  = 1 << 16 // cells handled between polls of the meter
)
