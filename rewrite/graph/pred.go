package graph

// Kleene's predecessor takes time in its numeral, so a subtraction by it takes
// quadratic time. The optimizer marks it, and the machine reduces its operand
// first. That is safe because an optimized term is only ever reduced on the way
// to being applied. If the operand is a built-in numeral, as each byte of input
// is, the machine subtracts one.

// startOperand begins to reduce n, above the frame of the cell pred n.
func (m *Machine) startOperand() error {
	m.bases = append(m.bases, m.base)
	m.base, m.next = m.depth, m.spine.data[m.depth-1].arg
	return m.meter.Tick()
}

// finishOperand goes back to the cell pred n, now that n has been reduced.
func (m *Machine) finishOperand() error {
	last := len(m.bases) - 1
	m.depth, m.base, m.bases = m.base-1, m.bases[last], m.bases[:last]
	m.next = m.spine.data[m.depth].cell
	if err := m.reserve(maxAlloc); err != nil {
		return err
	}
	pred := m.at(m.next)
	n := m.at(m.follow(pred.arg))
	if n.fun != opNumeral {
		pred.fun = m.alloc(opRule, m.at(m.follow(pred.fun)).arg) // the same rule, unmarked
		return nil
	}
	*pred = *m.at(m.numeral(max(m.at(n.arg).whole(), 1) - 1))
	return nil
}
