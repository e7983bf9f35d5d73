package graph

import "skiff/term/limit"

// A space holds cells, and what Normalize knows of each.
type space struct {
	cells  block[cell]
	marks  block[mark]
	marked ref // no cell from here on has a mark
}

const cellBytes = 9 // with its mark

func (s *space) size() int    { return len(s.cells.data) }
func (s *space) bytes() int64 { return s.cells.bytes() + s.marks.bytes() }

func (s *space) mark(r ref, as mark) {
	s.marks.data[r] = as
	s.marked = max(s.marked, r+1)
}

// unmark clears the marks of the cells from first on.
func (s *space) unmark(first ref) {
	if first < s.marked {
		clear(s.marks.data[first:s.marked])
		s.marked = first
	}
}

// grow makes room for n cells, and keeps the first used of them.
func (s *space) grow(m *Machine, used, n int) error {
	if err := s.marks.grow(m, int(s.marked), n); err != nil {
		return err
	}
	return s.cells.grow(m, used, n)
}

func (s *space) release() {
	s.cells.release()
	s.marks.release()
	s.marked = 0
}

// A heap of this many cells stays in a core's own cache.
const nursery = 1 << 16

// resetHeap empties the heap, and gives back its memory if it is big.
func (m *Machine) resetHeap() {
	if m.heap.cells.pages != nil {
		m.heap.release()
		m.spare.release()
	}
	m.heap.unmark(0)
	m.young, m.free, m.waste, m.wholeOnly = firstCell, firstCell, 0, 0
}

func (m *Machine) at(r ref) *cell   { return &m.heap.cells.data[r] }
func (m *Machine) follow(r ref) ref { return arenaOf(m.heap.cells.data).follow(r) }
func (m *Machine) room() int        { return m.heap.size() - int(m.free) }

// alloc returns a new cell, for which there must be room.
func (m *Machine) alloc(fun, arg ref) ref {
	*m.at(m.free) = cell{fun, arg}
	m.free++
	return m.free - 1
}

// reserve makes room for n cells. It may move every cell, so only the refs in
// the machine's roots outlast it.
func (m *Machine) reserve(n int) error {
	if m.room() >= n {
		return nil
	}
	return m.makeRoom(n)
}

func (m *Machine) makeRoom(n int) error {
	if m.heap.size() == 0 {
		return m.resize(0, int64(firstCell)+int64(n), int64(m.nursery/16))
	}
	if m.collectsYoung() {
		if err := m.collectYoung(); err != nil || m.room() >= n+m.heap.size()/4 {
			return err
		}
	}
	if err := m.collectAll(); err != nil {
		return err
	}

	// Collection is cheap if most cells are dead by then. A small heap can
	// afford more slack than a big one.
	live, more, least := int64(m.free)+int64(m.heldGraphs()), int64(n), int64(m.nursery)
	slack := min(15*live, 2*least+3*live, 64*least+live)
	want := max(live+more+slack, least)
	if 2*want <= 3*int64(m.heap.size()) && m.room() >= n {
		return nil
	}
	m.wholeOnly = max(m.wholeOnly, 1) // a graph that is growing has few dead cells among the young
	return m.resize(int(m.free), live+more+live/8, want)
}

// resize gives the heap as many of the cells that it wants as the limit allows,
// and fails if it cannot have those that it needs.
func (m *Machine) resize(used int, need, want int64) error {
	if need > maxCells {
		return &limit.Error{Kind: limit.Memory, Max: 2 * cellBytes * maxCells}
	}
	if most := m.meter.Limits().Memory; most != 0 {
		left := most - (m.Bytes() - m.heap.bytes() - m.spare.bytes())
		want = min(want, (left-left/8)/(2*cellBytes)) // the spine grows too
	}
	size := int(max(need, min(want, maxCells)))
	if size <= m.heap.size() {
		return nil
	}
	m.spare.release()
	return m.heap.grow(m, used, size)
}
