package graph

// A mark is what Normalize knows of a cell.
type mark uint8

const (
	unseen mark = iota
	open        // its head is no redex, and its arguments are being normalized
	normal
)

// Normalize reduces the top graph, in place, to its normal form. It visits each
// cell of the result once, however large a tree that stands for.
func (m *Machine) Normalize() error {
	if m.fault != nil {
		return m.fault
	}
	// The spines stay on the stack, where each cell waits for its argument.
	err := m.descend(*m.top())
	for err == nil && m.depth > 0 {
		heap, r := arenaOf(m.heap.cells.data), m.spine.data[m.depth-1].cell
		x := heap.follow(heap.at(r).arg)
		if x.isCell() && m.heap.marks.data[x] != normal {
			err = m.descend(x)
		} else {
			m.heap.mark(r, normal)
			m.depth--
		}
	}
	if err != nil {
		m.heap.unmark(0)
		m.depth = 0
	}
	return err
}

// descend reduces the head of r, and opens the cells of its spine that are not
// yet normal.
func (m *Machine) descend(r ref) error {
	if err := m.reduce(r); err != nil {
		return err
	}
	switch m.next {
	case opInert, opRule, opAlias, opPred, opNumeral, opMore, opBig:
		m.heap.mark(m.spine.data[m.depth-1].cell, normal)
	}
	if (m.next == opInert || m.next == opStuck) && m.depth-m.base > stride {
		if err := m.fence(); err != nil {
			return err
		}
	}
	for i, f := range m.spine.data[m.base:m.depth] {
		r := f.cell
		switch m.heap.marks.data[r] {
		case open:
			return ErrCyclic
		case normal:
			m.depth = m.base + i
			return m.meter.Spend(1 + i)
		}
		m.heap.mark(r, open)
	}
	return m.meter.Spend(1 + m.depth - m.base)
}

const stride = 32

// fence puts an opStuck box at every stride of a spine with an inert head.
// Otherwise each term that shares a long spine would unwind all of it.
func (m *Machine) fence() error {
	if err := m.reserve((m.depth - m.base) / stride); err != nil {
		return err
	}
	for i := m.depth - 1 - stride; i >= m.base; i -= stride {
		c := m.at(m.spine.data[i].cell)
		c.fun = m.alloc(opStuck, c.fun)
	}
	return nil
}
