package graph

import (
	"slices"

	"skiff/term/limit"
)

// reduce contracts the head redexes of r until none is left. It leaves the
// spine on top of m.spine, outermost cell first, and its opcode in m.next.
func (m *Machine) reduce(r ref) error {
	m.next, m.base = r, m.depth
	if err := m.spine.fit(m, m.depth, m.depth+1); err != nil {
		return err
	}
	for {
		until := m.nextStop()
		why, fuel := m.spin(int(until - m.meter.Steps))
		m.meter.Steps = until - uint64(fuel)
		if why == done && len(m.bases) == 0 {
			return nil
		}
		if err := m.serve(why); err != nil {
			m.next, m.bases = 0, m.bases[:0]
			return err
		}
	}
}

// nextStop returns the step past which spin may not go.
func (m *Machine) nextStop() uint64 {
	until := m.yieldAt
	if most := m.meter.Limits().Steps; most != 0 {
		until = min(until, most)
	}
	if m.pauseAt != 0 {
		until = min(until, m.pauseAt)
	}
	return max(until, m.meter.Steps)
}

// A stop is why spin returned.
type stop uint8

const (
	done stop = iota
	blackHole
	needFuel
	needHeap
	needSpine
	needRule
	needBig
	needOperand
	needInput
)

// serve gives spin what it stopped for.
func (m *Machine) serve(why stop) error {
	if why != needSpine && m.depth > m.base {
		// Back up to a graph: the top cell may be a link, which the collector drops.
		m.depth--
		m.next = m.spine.data[m.depth].cell
	}
	switch why {
	case needFuel:
		return m.refuel()
	case needHeap:
		if err := m.meter.Poll(); err != nil {
			return err
		}
		return m.reserve(maxAlloc)
	case needSpine:
		if m.spineRepeats() {
			return ErrBlackHole
		}
		return m.spine.fit(m, m.depth, m.depth+2) // the last frame is never used
	case needRule:
		if err := m.meter.Tick(); err != nil {
			return err
		}
		return m.prepare(m.library.table[m.at(m.next).arg.number()])
	case needOperand:
		return m.startOperand()
	case done:
		return m.finishOperand()
	case needBig:
		return m.unfoldBig()
	case needInput:
		return m.input()
	}
	return ErrBlackHole
}

// spineRepeats reports whether the top cell of the spine is waiting for itself.
func (m *Machine) spineRepeats() bool {
	base := m.base
	if len(m.bases) > 0 {
		base = m.bases[0]
	}
	if m.depth == base {
		return false
	}
	top := m.spine.data[m.depth-1].cell
	return slices.ContainsFunc(m.spine.data[base:m.depth-1], func(f frame) bool { return f.cell == top })
}

// refuel says whether the machine may take another step.
func (m *Machine) refuel() error {
	steps, most := m.meter.Steps, m.meter.Limits().Steps
	switch {
	case most != 0 && steps >= most:
		return &limit.Error{Kind: limit.Steps, Max: most}
	case m.pauseAt != 0 && steps >= m.pauseAt:
		return ErrPaused
	}
	m.yieldAt = steps + min(max(steps, firstYield), stepChunk)
	err := m.meter.Poll()
	if err == nil && m.Yield != nil {
		err = m.Yield()
	}
	return err
}
