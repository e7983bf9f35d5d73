package graph

import (
	"slices"

	"skiff/term/limit"
)

// reduce contracts the head redexes of r until none is left. It leaves the
// spine on top of m.spine, outermost cell first, and its opcode in m.next.
func (m *Machine) reduce(r ref) error {
	m.next, m.base = r, m.depth
	for {
		until := m.nextStop()
		why, fuel := m.spin(int(until - m.meter.Steps))
		m.meter.Steps = until - uint64(fuel)
		if why == done {
			return nil
		}
		if err := m.serve(why); err != nil {
			m.next = 0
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
	needInput
)

// serve gives spin what it stopped for.
func (m *Machine) serve(why stop) error {
	if why != needSpine && m.depth > m.base {
		// Back up to a graph: the top cell may be a link, which the collector drops.
		m.depth--
		m.next = m.spine.data[m.depth]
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
		if slices.Contains(m.spine.data[m.base:m.depth], m.next) {
			return ErrBlackHole
		}
		return m.spine.fit(m, m.depth, m.depth+1)
	case needRule:
		if err := m.meter.Tick(); err != nil {
			return err
		}
		return m.prepare(m.library.table[m.at(m.next).arg.number()])
	case needBig:
		return m.unfoldBig()
	case needInput:
		return m.input()
	}
	return ErrBlackHole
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

const (
	unroll   = 16         // how much of a numeral unfolds at a time
	maxAlloc = unroll + 4 // the most cells that a step takes, templates aside
)

// needs gives the cells of spine that each opcode takes, its own box included,
// and the steps that it counts for.
var needs = [firstCell]struct{ cells, steps int }{
	opLink: {1, 0}, opStuck: {1, 0}, opInert: {1, 0}, opRule: {1, 0}, opInput: {1, 0},
	opNumeral: {3, 1}, opMore: {3, 0}, opBig: {3, 0}, opMark: {2, 0}, opTally: {1, 1},
	opI: {1, 1}, opM: {1, 1}, opY: {1, 1},
	opK: {2, 1}, opW: {2, 1}, opT: {2, 1}, opKI: {2, 1},
	opS: {3, 1}, opB: {3, 1}, opC: {3, 1}, opR: {3, 1}, opV: {3, 1},
	opF: {4, 1}, opS1: {4, 1}, opB1: {4, 1}, opC1: {4, 1},
}

// spin is the machine's one loop. It takes up to fuel steps, and returns what
// is left. Its state is in locals and it makes no calls, so that all of that
// stays in registers: the closures are inlined.
func (m *Machine) spin(fuel int) (why stop, left int) {
	heap, spine := arenaOf(m.heap.cells.data), stackOf(m.spine.data)
	next, free, depth := m.next, m.free, m.depth
	full := ref(min(len(m.heap.cells.data)-maxAlloc, int(free)+stepChunk)) // stop now and then, even if no step is taken

	// arg returns the i-th argument of the head, from 1.
	arg := func(i int) ref { return heap.at(*spine.at(depth - i)).arg }
	app := func(f, x ref) ref {
		*heap.at(free) = cell{f, x}
		free++
		return free - 1
	}
	// become overwrites the redex of n arguments with f x, and goes on at f.
	become := func(n int, f, x ref) {
		depth -= n - 1
		*heap.at(*spine.at(depth - 1)) = cell{f, x}
		next = f
	}
	// become2 does the same with f x y.
	become2 := func(n int, f, x, y ref) {
		depth -= n - 2
		*spine.at(depth - 1) = app(f, x)
		*heap.at(*spine.at(depth - 2)) = cell{free - 1, y}
		next = f
	}

loop:
	for {
		// Unwind the spine, down to an opcode.
		for next >= firstCell {
			if depth == len(m.spine.data) {
				why = needSpine
				break loop
			}
			*spine.at(depth) = next
			depth++
			next = heap.at(next).fun
		}
		need := needs[next]
		if depth-m.base < need.cells {
			break
		}
		if free > full {
			why = needHeap
			break
		}
		fuel -= need.steps
		if fuel < 0 {
			why, fuel = needFuel, 0
			break
		}

		// A case that makes a new application continues. One whose result is
		// a graph that exists pops the redex, and leaves that graph in next.
		switch next {
		case opS:
			f, g, x := arg(1), arg(2), arg(3)
			// If f is K p or I, the step that must come next is taken too.
			switch p := heap.at(f); {
			case p.fun == opK && fuel > 0:
				fuel--
				become(3, p.arg, app(g, x))
			case f == opI && fuel > 0:
				fuel--
				become(3, x, app(g, x))
			default:
				become2(3, f, x, app(g, x))
			}
			continue
		case opB:
			become(3, arg(1), app(arg(2), arg(3)))
			continue
		case opC:
			become2(3, arg(1), arg(3), arg(2))
			continue
		case opW:
			become2(2, arg(1), arg(2), arg(2))
			continue
		case opR:
			become(3, arg(2), app(arg(1), arg(3)))
			continue
		case opF:
			become2(4, arg(1), arg(3), app(arg(2), arg(4)))
			continue
		case opT:
			become(2, arg(2), arg(1))
			continue
		case opM:
			become(1, arg(1), arg(1))
			continue
		case opV:
			become2(3, arg(3), arg(1), arg(2))
			continue
		case opY:
			become(1, arg(1), *spine.at(depth - 1))
			continue
		case opS1:
			become2(4, arg(1), app(arg(2), arg(4)), app(arg(3), arg(4)))
			continue
		case opB1:
			become(4, arg(1), app(arg(2), app(arg(3), arg(4))))
			continue
		case opC1:
			become2(4, arg(1), app(arg(2), arg(4)), arg(3))
			continue
		case opK:
			next, depth = arg(1), depth-2
		case opKI:
			next, depth = arg(2), depth-2
		case opI:
			next, depth = arg(1), depth-1
		case opLink:
			next, depth = heap.follow(*spine.at(depth - 1)), depth-1
			if depth > m.base {
				heap.at(*spine.at(depth - 1)).fun = next
			}
			continue

		case opNumeral, opMore: // a box is its own first argument
			n, f, x := heap.at(arg(1)).whole(), arg(2), arg(3)
			if n == 0 {
				next, depth = x, depth-3
				break
			}
			if n > unroll {
				rest := halves(n - unroll)
				n, x = unroll, app(app(app(opMore, app(rest.fun, rest.arg)), f), x)
			}
			for ; n > 1; n-- {
				x = app(f, x)
			}
			become(3, f, x)
			continue

		case opRule:
			r := m.library.table[arg(1).number()]
			switch {
			case depth-m.base <= r.Arity:
				break loop
			case r.op != 0: // the combinator's case takes the step
				next, depth = r.op, depth-1
				continue
			case fuel == 0:
				why = needFuel
				break loop
			case !r.filled || int(free)+len(r.Body.Apps) > len(m.heap.cells.data):
				why = needRule
				break loop
			}
			fuel--
			slots := stackOf(r.slots)
			for i := range r.Arity {
				*slots.at(i) = arg(i + 2)
			}
			for i, parts := range r.Body.Apps {
				*slots.at(len(r.Body.Symbols) + i) = app(*slots.at(int(parts[0])), *slots.at(int(parts[1])))
			}
			next = *slots.at(int(r.Body.Root))
			if len(r.Body.Apps) == 0 {
				depth -= r.Arity + 1
				break
			}
			free-- // the last cell is the body's root, whose place is the redex
			become(r.Arity+1, heap.at(free).fun, heap.at(free).arg)
			continue

		case opTally:
			if depth-m.base > 1 {
				break loop
			}
			m.tally++
			next, depth = arg(1), depth-1
			continue
		case opMark: // it has an argument, so it is of no more use to Count
			heap.at(*spine.at(depth - 1)).fun, next = opI, opI
			continue
		case opBig:
			why = needBig
			break loop
		case opInput:
			why = needInput
			break loop
		default:
			break loop
		}

		// Link the redex to its result. If that is the redex itself, nothing
		// will ever come of it; so links form no cycle.
		redex := *spine.at(depth)
		next = heap.follow(next)
		if next == redex {
			why = blackHole
			break
		}
		*heap.at(redex) = cell{opLink, next}
	}
	m.next, m.free, m.depth = next, free, depth
	return why, fuel
}
