package graph

import (
	"math"

	"skiff/term"
)

// A visit records an application that Read has overwritten with an opMoved box.
// That holds its term, or until then the term of its function, as a number.
type visit struct {
	at     ref
	was    cell
	parent int32 // the visit that waits for this one, or -1
}

// Read returns the top graph, as it is now, with its sharing. A graph that
// recursion has made cyclic reads as a finite term that unfolds to it.
func (m *Machine) Read() (term.Term, error) { return m.ReadWithin(math.MaxInt32) }

// ReadWithin is Read, but stops with ErrPaused once it has added more than so many
// terms to the store.
func (m *Machine) ReadWithin(terms int) (term.Term, error) {
	if m.fault != nil {
		return term.None, m.fault
	}
	t, err := m.read(nil, terms)
	if err != ErrCyclic {
		return t, err
	}
	k := m.newKnot()
	t, err = m.read(k, terms)
	if err != nil {
		return term.None, err
	}
	return k.tie(m.meter, t)
}

// read is Read, and fails at a cycle unless it has a knot to cut that with.
func (m *Machine) read(k *knot, maxTerms int) (t term.Term, err error) {
	heap, visited, finished, at := arenaOf(m.heap.cells.data), 0, 0, int32(-1)
	before := m.store.Len()
	defer func() {
		for _, v := range m.visits.data[:visited] {
			*heap.at(v.at) = v.was
		}
	}()
	for r, isArg := *m.top(), false; ; {
		// Go down the spine of r to a graph whose term is known.
		if fun := heap.at(r).fun; fun == opLink || fun == opStuck {
			r = m.resolve(r)
		}
		switch c := heap.at(r); {
		case c.fun == opInert:
			t = term.Term(c.arg.number())
		case k != nil && isArg && k.names[r] != term.None:
			t = k.names[r]
		case !c.isBox():
			if visited == len(m.visits.data) {
				if err := m.growVisits(); err != nil {
					return term.None, err
				}
			}
			m.visits.data[visited], at = visit{r, *c, at}, int32(visited)
			r, isArg, *c = c.fun, false, cell{opMoved, number(uint32(term.None))}
			visited++
			if visited%workChunk == 0 && m.meter.Poll() != nil {
				return term.None, m.meter.Err()
			}
			continue
		case c.fun != opMoved || !r.isCell():
			t = m.name(r)
		case c.arg&numberBit == 0:
			t = term.Term(c.arg)
		case k != nil:
			t = k.cut(r)
		default:
			return term.None, ErrCyclic
		}

		// Go up, through the applications that t finishes, to the next argument.
		for {
			if at < 0 {
				return t, nil
			}
			v := &m.visits.data[at]
			c := heap.at(v.at)
			fun := term.Term(c.arg.number())
			if fun == term.None {
				c.arg, r, isArg = number(uint32(t)), v.was.arg, true
				break
			}
			t, finished = m.store.Apply(fun, t), finished+1
			c.arg, at = ref(t), v.parent
			if k != nil {
				k.define(v.at, t)
			}
			if m.store.Len()-before > maxTerms {
				return term.None, ErrPaused
			}
			if finished%(workChunk/8) != 0 {
				continue
			}
			if err := m.reserveTerms(visited - finished); err != nil {
				return term.None, err
			}
		}
	}
}

func (m *Machine) growVisits() error {
	n := len(m.visits.data)
	if m.visits.pages != nil {
		m.spare.release() // a big result has better use for the memory
	}
	// Grow in few steps, since pages cost nothing until they are used.
	return m.visits.grow(m, n, min(max(8*n, 64), n+int(m.free)))
}

// reserveTerms checks the limits, and has the store grow once for so many terms.
func (m *Machine) reserveTerms(terms int) error {
	err := m.meter.Reserve(max(0, int64(m.store.Len()+terms)*2*term.NodeBytes-m.store.Bytes()))
	if err == nil {
		m.store.Reserve(terms)
	}
	return err
}
