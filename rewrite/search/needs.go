package search

import "slices"

// Needs are the symbols and variables that the Böhm tree of the first equation's
// right side holds, and that neither the basis nor a rule does. Reduction makes no new
// ones, so a left side that has dropped one is ruled out, holes and all.
type needs struct {
	bits    []uint64 // by atom
	all     uint64
	library ref // the nodes from here on, up to a worker's own, hold none
}

// findNeeds also gives the first equation the variables that its right side takes.
func (s *searcher) findNeeds() {
	w, p := s.workers[0], s.program
	goal := &p.goals[0]
	if _, why := w.machine.reduce(goal.right, goal.fresh, s.fuel(longFuel)); why == atHead {
		s.taken = w.machine.variables()
		for range s.taken {
			p.nodes = append(p.nodes, node{goal.left, goal.fresh.ref()}, node{goal.right, goal.fresh.ref()})
			*goal = pair{left: ref(len(p.nodes) - 2), right: ref(len(p.nodes) - 1), fresh: goal.fresh + 1}
		}
	}
	w.machine.reset()
	w.machine.fillers[unknown] = p.model.ref()
	w.form.read(w.machine, goal.right, goal.fresh)
	w.machine.reset()

	p.needs = needs{bits: make([]uint64, goal.fresh), library: ref(len(p.nodes))}
	for _, b := range w.form.branches {
		if b.head != unknown && b.head < goal.fresh && p.needs.bits[b.head] == 0 && !p.supplies(b.head) {
			p.needs.bits[b.head] = p.needs.all + 1 // which is 0 once all 64 are taken
			p.needs.all |= p.needs.all + 1
		}
	}
}

// supplies reports whether the basis or the body of some rule holds a.
func (p *program) supplies(a atom) bool {
	inRule := func(sym symbol) bool { return slices.Contains(sym.constants, a.ref()) }
	return slices.Contains(p.basis, a.ref()) || slices.ContainsFunc(p.symbols, inRule)
}

// holds returns the bits of the needs that t may hold. It looks at so many nodes
// at most, and so recurses no deeper.
func (m *machine) holds(t ref, visits *int) (bits uint64) {
	for ; t >= 0; t = m.nodes[t].fun {
		if t >= m.program.needs.library && int(t) < m.copied {
			return bits
		}
		*visits--
		if *visits < 0 {
			return m.program.needs.all
		}
		bits |= m.holds(m.nodes[t].arg, visits)
	}
	if a := int(^t); a < len(m.program.needs.bits) {
		bits |= m.program.needs.bits[a]
	}
	return bits
}

// lacks reports whether t has surely dropped one of the needs.
func (m *machine) lacks(t ref) bool {
	visits := 64
	return m.holds(t, &visits) != m.program.needs.all
}
