package graph

// A List holds graphs off the machine's stack, until its next Start.
type List struct {
	machine *Machine
	graphs  []ref
}

// NewList returns an empty list.
func (m *Machine) NewList() *List {
	var list *List
	if last := len(m.spareLists) - 1; last >= 0 {
		list, m.spareLists = m.spareLists[last], m.spareLists[:last]
	} else {
		list = &List{machine: m}
	}
	m.lists = append(m.lists, list)
	return list
}

// dropLists keeps the small lists for NewList to give out again.
func (m *Machine) dropLists() {
	const small = 1 << 8
	for _, list := range m.lists {
		if cap(list.graphs) <= small {
			list.Clear()
			m.spareLists = append(m.spareLists, list)
		}
	}
	clear(m.lists)
	m.lists = m.lists[:0]
}

// Len returns the number of graphs in l.
func (l *List) Len() int { return len(l.graphs) }

// Clear empties l.
func (l *List) Clear() { l.graphs = l.graphs[:0] }

// Add pops the top of the machine's stack, and appends it to l.
func (l *List) Add() {
	l.graphs = append(l.graphs, *l.machine.top())
	l.machine.Pop()
}

// Push pushes l's i-th graph on the machine's stack, shared.
func (l *List) Push(i int) { l.machine.operands = append(l.machine.operands, l.graphs[i]) }

// An Identity tells graphs apart: two that have the same one share all their
// cells. It holds only until the machine next makes a cell.
type Identity uint32

// Identity returns that of l's i-th graph.
func (l *List) Identity(i int) Identity {
	if l.machine.fault != nil {
		return Identity(i) // the cells cannot be read
	}
	return Identity(l.machine.resolve(l.graphs[i]))
}
