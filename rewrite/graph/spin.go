package graph

const (
	unroll   = 16         // how much of a numeral unfolds at a time
	maxAlloc = unroll + 4 // the most cells that a step takes, templates aside
)

// bounds are the values that spin compares its registers with.
type bounds struct {
	floor, ceiling uintptr // the addresses of the spine's base and end
	full           ref     // past this cell, a step may have no room
	cells          int     // in the heap
}

// spin is the machine's one loop. It takes up to fuel steps, and returns what
// is left. Its state is in locals and it makes no calls, so that all of that
// stays in registers: the closures are inlined.
func (m *Machine) spin(fuel int) (why stop, left int) {
	heap, next, free := arenaOf(m.heap.cells.data), m.next, m.free
	end := &m.spine.data[m.depth] // the frame above the top
	m.bounds = bounds{
		floor:   m.spine.data[m.base].address(),
		ceiling: m.spine.data[len(m.spine.data)-1].address(),
		full:    ref(min(int64(m.heap.size()-maxAlloc), int64(free)+stepChunk)), // stop now and then, even if no step is taken
		cells:   m.heap.size(),
	}

	// arg returns the i-th argument of the head, from 1.
	arg := func(i int) ref { return end.below(i).arg }
	holds := func(frames int) bool { return end.address()-m.bounds.floor >= uintptr(frames)*frameBytes }
	// takes pays for a step, if the head has its n arguments and there is fuel.
	takes := func(n int) bool {
		if !holds(n) {
			return false
		}
		if fuel == 0 {
			why = needFuel
			return false
		}
		fuel--
		return true
	}
	app := func(f, x ref) ref {
		*heap.at(free) = cell{f, x}
		free++
		return free - 1
	}
	// become overwrites the redex of n arguments with f x, and goes on at f.
	become := func(n int, f, x ref) {
		end = end.below(n - 1)
		redex := end.below(1)
		*heap.at(redex.cell), redex.arg = cell{f, x}, x
		next = f
	}
	// become2 does the same with f x y.
	become2 := func(n int, f, x, y ref) {
		end = end.below(n - 2)
		*end.below(1) = frame{app(f, x), x}
		redex := end.below(2)
		*heap.at(redex.cell), redex.arg = cell{free - 1, y}, y
		next = f
	}
	// pair hands x and y to the third argument. That mostly selects one, and
	// then its step is taken too.
	pair := func(x, y ref) (selected bool) {
		switch f := arg(3); {
		case f == opKI && fuel > 0:
			next = y
		case f == opK && fuel > 0:
			next = x
		default:
			become2(3, f, x, y)
			return false
		}
		fuel--
		end = end.below(3)
		return true
	}

loop:
	for {
		// Unwind the spine, down to an opcode.
		for next >= firstCell {
			if end.address() == m.bounds.ceiling {
				why = needSpine
				break loop
			}
			c := heap.at(next)
			*end = frame{next, c.arg}
			end = end.below(-1)
			next = c.fun
		}

		// A step that makes a new application continues. One whose result is a
		// graph that exists pops the redex, and goes to link with that in next.
		// The commonest steps come before the switch, which is slower to enter.
		// The others pass them all by with one test.
		if next <= opK {
			if next == opRule {
				box := end.below(1)
				t := m.library.templateAt(box.arg)
				if !holds(int(t.arity) + 1) {
					break
				}
				if int(t.cells) > m.bounds.cells-int(free) {
					why = needRule
					break
				}
				if fuel == 0 {
					why = needFuel
					break
				}
				fuel--
				// The general cases of these two switches would do for all. But a branch
				// is predicted, so the next step need not wait for the template to load.
				var redex *frame
				switch {
				case t.arity == 2:
					redex = box.below(2)
				case t.arity == 3:
					redex = box.below(3)
				case t.arity == 1:
					redex = box.below(1)
				case t.arity == 4:
					redex = box.below(4)
				default:
					redex = box.below(int(t.arity))
				}
				target := redex.cell
				*box = frame{free, 0}
				switch t.head.offset {
				case zeroOffset:
					next = t.head.plus
				case zeroOffset - int32(frameBytes):
					next = box.below(1).arg
				case zeroOffset - 2*int32(frameBytes):
					next = box.below(2).arg
				case zeroOffset - 3*int32(frameBytes):
					next = box.below(3).arg
				default:
					next = t.head.value(box)
				}
				if t.cells == selects {
					end, redex.cell = redex, target
					goto link
				}
				root := cell{t.root.fun.value(box), t.root.arg.value(box)}
				*heap.at(target) = root
				end = redex.below(-1)
				if t.cells == 0 {
					*redex = frame{target, root.arg}
					continue
				}
				for a := t.inner; ; a = a.following() {
					app(a.fun.value(box), a.arg.value(box))
					if a == t.last {
						break
					}
				}
				made := box.cell
				*redex = frame{target, root.arg}
				for n := t.pushes; n > 0; n-- {
					*end = frame{made, heap.at(made).arg}
					end = end.below(-1)
					made++
				}
				continue
			}

			// Most steps of a term in S and K are here. In f x (g x) the cell f x is
			// new, so nothing shares it. If f shows what steps must come next, they are
			// taken and counted too, without the cells that they would throw away.
			if next == opS && holds(3) && free <= m.bounds.full && fuel >= 3 {
				f, x := arg(1), arg(3)
				gx := app(arg(2), x)
				p := heap.at(f)
				if p.fun == opK { // f is K a
					fuel -= 2
					become(3, p.arg, gx)
					continue
				}
				if q := heap.at(p.fun); q.fun == opS && heap.at(q.arg).fun == opK { // f is S (K a) b
					fuel -= 3
					become2(3, heap.at(q.arg).arg, app(p.arg, x), gx)
					continue
				}
				if f == opI {
					fuel -= 2
					become(3, x, gx)
					continue
				}
				fuel--
				become2(3, f, x, gx)
				continue
			}
			if next == opK && holds(2) && fuel > 0 {
				fuel--
				next, end = arg(1), end.below(2)
				goto link
			}
		}
		if free > m.bounds.full {
			why = needHeap
			break
		}
		switch next {
		case opS:
			if !takes(3) {
				break loop
			}
			become2(3, arg(1), arg(3), app(arg(2), arg(3)))
			continue
		case opB:
			if !takes(3) {
				break loop
			}
			become(3, arg(1), app(arg(2), arg(3)))
			continue
		case opC:
			if !takes(3) {
				break loop
			}
			become2(3, arg(1), arg(3), arg(2))
			continue
		case opW:
			if !takes(2) {
				break loop
			}
			become2(2, arg(1), arg(2), arg(2))
			continue
		case opR:
			if !takes(3) {
				break loop
			}
			become(3, arg(2), app(arg(1), arg(3)))
			continue
		case opF:
			if !takes(4) {
				break loop
			}
			become2(4, arg(1), arg(3), app(arg(2), arg(4)))
			continue
		case opT:
			if !takes(2) {
				break loop
			}
			become(2, arg(2), arg(1))
			continue
		case opM:
			if !takes(1) {
				break loop
			}
			become(1, arg(1), arg(1))
			continue
		case opV:
			if !takes(3) {
				break loop
			}
			if !pair(arg(1), arg(2)) {
				continue
			}
		case opFinch:
			if !takes(3) {
				break loop
			}
			if !pair(arg(2), arg(1)) {
				continue
			}
		case opY:
			if !takes(1) {
				break loop
			}
			become(1, arg(1), end.below(1).cell)
			continue
		case opS1:
			if !takes(4) {
				break loop
			}
			become2(4, arg(1), app(arg(2), arg(4)), app(arg(3), arg(4)))
			continue
		case opB1:
			if !takes(4) {
				break loop
			}
			become(4, arg(1), app(arg(2), app(arg(3), arg(4))))
			continue
		case opC1:
			if !takes(4) {
				break loop
			}
			become2(4, arg(1), app(arg(2), arg(4)), arg(3))
			continue
		case opBT:
			if !takes(3) {
				break loop
			}
			become2(3, arg(2), arg(1), arg(3))
			continue
		case opRobin:
			if !takes(3) {
				break loop
			}
			become2(3, arg(2), arg(3), arg(1))
			continue
		case opQ1:
			if !takes(3) {
				break loop
			}
			become(3, arg(1), app(arg(3), arg(2)))
			continue
		case opQ2:
			if !takes(3) {
				break loop
			}
			become(3, arg(2), app(arg(3), arg(1)))
			continue
		case opQ3:
			if !takes(3) {
				break loop
			}
			become(3, arg(3), app(arg(1), arg(2)))
			continue
		case opQ4:
			if !takes(3) {
				break loop
			}
			become(3, arg(3), app(arg(2), arg(1)))
			continue
		case opScott:
			if !takes(3) {
				break loop
			}
			become(3, arg(3), arg(1))
			continue
		case opTwo:
			if !takes(2) {
				break loop
			}
			become(2, arg(1), app(arg(1), arg(2)))
			continue
		case opK:
			if !takes(2) {
				break loop
			}
			next, end = arg(1), end.below(2)
		case opKI:
			if !takes(2) {
				break loop
			}
			next, end = arg(2), end.below(2)
		case opI:
			if !takes(1) {
				break loop
			}
			next, end = arg(1), end.below(1)
		case opLink:
			if !holds(1) {
				break loop
			}
			next, end = heap.follow(end.below(1).cell), end.below(1)
			if holds(1) {
				heap.at(end.below(1).cell).fun = next
			}
			continue

		case opNumeral, opMore: // a box is its own first argument
			if !holds(3) || next == opNumeral && !takes(3) {
				break loop
			}
			n, f, x := heap.at(arg(1)).whole(), arg(2), arg(3)
			if n == 0 {
				next, end = x, end.below(3)
				break
			}
			if f == opTally && !holds(4) && n <= uint64(fuel) { // all of its tallies at once
				m.tally += n
				fuel -= int(n)
				next, end = x, end.below(3)
				continue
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

		case opAlias: // the combinator's case takes the step
			if !holds(1) {
				break loop
			}
			t := m.library.templateAt(arg(1))
			if !holds(int(t.arity) + 1) {
				break loop
			}
			next, end = t.op, end.below(1)
			continue

		case opTally:
			if holds(2) || !takes(1) {
				break loop
			}
			m.tally++
			next, end = arg(1), end.below(1)
			continue
		case opMark: // it has an argument, so it is of no more use to Count
			if !holds(2) {
				break loop
			}
			heap.at(end.below(1).cell).fun, next = opI, opI
			continue
		case opPred:
			if holds(2) {
				why = needOperand
			}
			break loop
		case opBig:
			if holds(3) {
				why = needBig
			}
			break loop
		case opInput:
			if holds(1) {
				why = needInput
			}
			break loop
		default:
			break loop
		}

	link:
		// Link the redex to its result. If that is the redex itself, nothing
		// will ever come of it; so links form no cycle.
		redex := end.cell
		next = heap.follow(next)
		if next == redex {
			why = blackHole
			break
		}
		*heap.at(redex) = cell{opLink, next}
	}
	m.next, m.free = next, free
	m.depth = m.base + int((end.address()-m.bounds.floor)/frameBytes)
	return why, fuel
}
