package graph

import (
	"slices"

	"skiff/term/limit"
)

const (
	scansPerCopy = 32 // cells that are scanned in the time that one is copied
	backOff      = 16 // whole collections after one of the young that saved nothing
)

// collectsYoung reports whether the next collection should leave the old cells
// alone. That is cheaper, until it has cost as much as copying them would.
func (m *Machine) collectsYoung() bool {
	old := int(m.young - firstCell)
	return m.wholeOnly == 0 && m.waste < old && old > m.heap.size()/64
}

func (m *Machine) collectYoung() error {
	made := int(m.free - m.young)
	err := m.collect(m.young)
	old, kept := int(m.young-firstCell), int(m.free-m.young)
	m.waste += kept + old/scansPerCopy
	if kept > min(old, made/2) { // most likely a dead old cell holds on to a stream
		m.wholeOnly = backOff
	}
	return err
}

func (m *Machine) collectAll() error {
	err := m.collect(firstCell)
	m.young, m.waste, m.wholeOnly = m.free, 0, max(0, m.wholeOnly-1)
	return err
}

// collect drops the dead cells from first on, by Cheney's method: it copies the
// live ones to the spare space, and then back to where they start. The cells
// below first count as live. To scan them all costs less than it would for the
// machine to note each one that it overwrites.
func (m *Machine) collect(first ref) error {
	if m.spare.size() < m.heap.size() {
		if err := m.spare.grow(m, 0, m.heap.size()); err != nil {
			return err
		}
	}
	c := copier{from: arenaOf(m.heap.cells.data), to: arenaOf(m.spare.cells.data), first: first, free: first}
	m.forgetSpentMarks()
	m.fault = m.copyLive(&c)
	if m.fault != nil {
		clear(m.operands) // they may be half copied
		return m.fault
	}
	m.free = c.free
	m.pruneCounter()
	return m.meter.Poll()
}

// copyLive does the work of collect. After an error the heap is unusable.
func (m *Machine) copyLive(c *copier) error {
	m.next = c.move(m.next)
	for refs := range m.roots {
		if err := c.moveAll(m.meter, refs); err != nil {
			return err
		}
	}
	for old := range slices.Chunk(m.heap.cells.data[firstCell:c.first], workChunk) {
		c.moveParts(old)
		if err := m.meter.Spend(len(old) / scansPerCopy); err != nil {
			return err
		}
	}
	if c.first > firstCell {
		m.library.moveRecent(c)
	}
	var reached []*rule
	for scanned := c.first; scanned < c.free; {
		next := c.scan(scanned)
		if c.first == firstCell {
			reached = m.library.moveReached(c, reached)
		}
		if err := m.meter.Spend(int(next - scanned)); err != nil {
			m.library.bySymbol = nil // its rules are half marked, so Start must forget them
			return err
		}
		scanned = next
	}
	if c.first == firstCell {
		m.library.unlinkDead(c, reached)
	}
	m.counter.forward(c)
	if err := m.moveMarks(c); err != nil {
		return err
	}
	return copyWithin(m.meter, m.heap.cells.data[c.first:], m.spare.cells.data[c.first:c.free])
}

// roots yields the refs that keep cells alive.
func (m *Machine) roots(yield func([]ref) bool) {
	if !yield(m.operands) || !yield(refsOf(m.spine.data[:m.depth])) {
		return
	}
	for _, list := range m.lists {
		if !yield(list.graphs) {
			return
		}
	}
}

// moveMarks gives each copy the mark of its original.
func (m *Machine) moveMarks(c *copier) error {
	for r := c.first; r < m.heap.marked; r++ {
		as, original := m.heap.marks.data[r], c.from.at(r)
		if as != unseen && original.fun == opMoved {
			m.spare.mark(original.arg, as)
		}
		if r%workChunk == 0 && m.meter.Poll() != nil {
			return m.meter.Err()
		}
	}
	m.heap.unmark(c.first)
	if c.first < m.spare.marked {
		copy(m.heap.marks.data[c.first:], m.spare.marks.data[c.first:m.spare.marked])
		m.heap.marked = m.spare.marked
		m.spare.unmark(0)
	}
	return nil
}

// A copier copies cells from one space to another, to the same range of refs.
type copier struct {
	from, to arena
	first    ref      // cells below this stay as they are
	free     ref      // the first unused cell of the other space
	rules    []uint32 // those whose boxes it has copied
}

// moves reports whether r is a cell that is being collected. No number is.
func (c *copier) moves(r ref) bool { return int32(r) >= int32(c.first) }

// move copies r's own cell, unless it has been, and returns the copy.
func (c *copier) move(r ref) ref {
	for c.moves(r) {
		original := c.from.at(r)
		switch original.fun {
		case opMoved:
			return original.arg
		case opLink:
			r = c.skipLink(original)
			continue
		}
		r = c.free
		c.free++
		*c.to.at(r), *original = *original, cell{opMoved, r}
		break
	}
	return r
}

// skipLink returns where a link leads, and halves the way for the next to come.
// It stops at an old cell, whose parts may have been moved already.
func (c *copier) skipLink(link *cell) ref {
	if c.moves(link.arg) && c.from.at(link.arg).fun == opLink {
		link.arg = c.from.at(link.arg).arg
	}
	return link.arg
}

// survivor returns where r's graph is now that the live cells have been copied,
// or gone.
func (c *copier) survivor(r ref) ref {
	for c.moves(r) && c.from.at(r).fun == opLink {
		r = c.skipLink(c.from.at(r))
	}
	switch {
	case !c.moves(r):
		return r
	case c.from.at(r).fun == opMoved:
		return c.from.at(r).arg
	}
	return gone
}

func (c *copier) moveAll(meter *limit.Meter, refs []ref) error {
	for i, r := range refs {
		refs[i] = c.move(r)
		if i%workChunk == workChunk-1 && meter.Poll() != nil {
			return meter.Err()
		}
	}
	return nil
}

// moveParts moves what the old cells point to. Few of them point to young ones.
func (c *copier) moveParts(old []cell) {
	first := int32(c.first)
	for i, parts := range old {
		if max(int32(parts.fun), int32(parts.arg)) >= first {
			old[i] = cell{c.move(parts.fun), c.move(parts.arg)}
		}
	}
}

// scan moves the parts of a chunk of copies, and returns where it stopped.
func (c *copier) scan(r ref) ref {
	for end := r + workChunk; r < c.free && r < end; r++ {
		copied := c.to.at(r)
		if copied.fun == opRule || copied.fun == opPred {
			c.rules = append(c.rules, copied.arg.number())
		}
		if c.moves(copied.fun) {
			copied.fun = c.move(copied.fun)
		}
		if c.moves(copied.arg) {
			copied.arg = c.move(copied.arg)
		}
	}
	return r
}
