package graph

import (
	"math/big"
	"slices"

	"skiff/term"
)

// A Counting says what Count is to count, and how.
type Counting struct {
	// Symbol is the inert symbol p whose applications are counted.
	Symbol term.Term
	// Loose lets Count put I for any function that it finds to be the identity.
	// Without it, only graphs that hold p change their normal forms.
	Loose bool
}

// Count reduces the top graph to p (p (… (p rest))), where rest has a head
// normal form of some other shape. It leaves rest on top, and adds the number
// of p's to total. After an error both show how far it came, so it can go on.
//
// It does not build the chain. Where it meets g x, it puts a mark on x. If k
// p's later the mark comes to the top, and nothing has looked at it before,
// then g is p applied k times, whatever the argument. So g is overwritten with
// the numeral k applied to p, and each later use of g takes one addition.
func (m *Machine) Count(how Counting, total *big.Int) error {
	if m.fault != nil {
		return m.fault
	}
	c := &m.counter
	c.how, c.probes = how, append(c.probes[:0], probe{})
	c.credit = maxCredit
	err := m.countChain()
	m.depth = 0
	for len(c.probes) > 1 {
		m.dropProbe()
	}
	total.Add(total, c.probes[0].count.big())
	c.probes, c.powers = c.probes[:0], nil
	return err
}

// A counter is the state of Count. None of its refs keeps a cell alive: the
// collector changes those of dead cells to gone.
type counter struct {
	how    Counting
	credit int64   // see advance
	probes []probe // the first has no function, and holds the count outside all others
	// powers has the count of p's in n f, by n and f. Such a cell is made anew
	// each time that the numeral n is used, so it is no help to overwrite it.
	powers map[[2]ref]amount

	numbers     []bigNumber // what each opBig box stands for
	numberBytes int64
	keptBytes   int64 // numberBytes after the last collection
}

const gone = opMoved

// A probe is an application g x, whose mark on x has yet to come to the top.
type probe struct {
	fun   ref    // g
	parts [2]ref // of g, if that was an application
	mark  ref    // the opMark box around x
	count amount // of the p's since, apart from those of later probes
	steps uint64 // that it would take to find that count again
}

type bigNumber struct {
	box   ref
	value *big.Int
}

const (
	stopCost      = 1 << 9 // in credit, of which a step earns 1
	reward        = 64 * stopCost
	maxCredit     = 1 << 12 * stopCost
	worthAnEntry  = 1 << 8 // the steps that an entry in counter.powers must save
	mapEntryBytes = 64
)

func (c *counter) bytes() int64 {
	return bytesOf(c.probes) + mapEntryBytes*int64(len(c.powers)) + bytesOf(c.numbers) + c.numberBytes
}

func (c *counter) latest() *probe { return &c.probes[len(c.probes)-1] }

func (m *Machine) countChain() error {
	for {
		if err := m.skipKnown(); err != nil {
			return err
		}
		before := m.meter.Steps
		finished, err := m.advance()
		m.counter.latest().steps += m.meter.Steps - before
		if finished || err != nil {
			return err
		}
	}
}

// advance reduces the top graph for a while. It reports whether that has come
// to a head normal form that is neither a mark nor p applied to one argument.
//
// To see every function that comes to the top, it must stop and probe at each
// step that overwrites the top cell, which is far dearer than the step. So
// they take credit, which comes from steps taken without a stop and, far
// faster, from each use of what a probe has found.
func (m *Machine) advance() (finished bool, err error) {
	c := &m.counter
	before, slice := m.meter.Steps, uint64(1)
	if c.credit < stopCost {
		slice = uint64(16*stopCost - c.credit)
	} else if top := m.at(m.follow(*m.top())); !top.isBox() {
		c.credit -= stopCost
		m.startProbe(top)
		err = m.reduce(top.fun) // no step of this can touch the top cell
		m.depth = 0
		if err != nil {
			return false, err
		}
	}
	until := m.meter.Steps + slice
	m.pauseAt = until
	err = m.reduce(*m.top())
	depth := m.depth
	m.pauseAt, m.depth = 0, 0
	c.earn(int64(m.meter.Steps - before))
	if err == ErrPaused && m.meter.Steps >= until {
		c.credit -= int64(depth) * stopCost / 8
		return false, nil
	}
	counts := m.next == opMark || m.next == opInert && depth == 2 && m.isCounted(m.spine.data[1].cell)
	return !counts, err
}

func (c *counter) earn(credit int64) { c.credit = min(c.credit+credit, maxCredit) }

// skipKnown takes off the top graph the marks, and the functions whose counts
// are known. It leaves room for a probe.
func (m *Machine) skipKnown() error {
	c := &m.counter
	for {
		if err := m.reserveToCount(); err != nil {
			return err
		}
		r := m.follow(*m.top())
		top := *m.at(r)
		if top.fun == opMark {
			m.finishProbe(r)
			*m.top() = top.arg
			continue
		}
		if top.isBox() {
			return nil
		}
		count, known := m.power(m.follow(top.fun))
		if !known {
			return nil
		}
		if m.meter.Steps >= m.nextStop() {
			if err := m.refuel(); err != nil {
				return err
			}
		}
		m.meter.Steps++ // so that a cycle meets the limit
		*m.top() = top.arg
		if count != (amount{small: 1}) {
			c.earn(reward)
		}
		c.latest().count = c.latest().count.plus(count)
		if err := m.meter.Spend(int(c.latest().count.bytes() / 64)); err != nil {
			return err
		}
	}
}

// reserveToCount makes room for a few cells. It also collects once the big
// numbers, which are outside the heap, take more memory than it is worth to keep.
func (m *Machine) reserveToCount() error {
	c := &m.counter
	if c.numberBytes > 2*c.keptBytes+4*m.heap.bytes() {
		if err := m.collectAll(); err != nil {
			return err
		}
	}
	return m.reserve(maxAlloc)
}

func (m *Machine) isCounted(r ref) bool {
	return *m.at(r) == cell{opInert, number(uint32(m.counter.how.Symbol))}
}

// power returns k, if it is known that g is p applied k times.
func (m *Machine) power(g ref) (k amount, known bool) {
	const maxFactors = 2 // enough for n f, where f has been overwritten with k p
	k = amount{small: 1}
	for factors := 0; ; factors++ {
		switch {
		case g == opI || k.isZero():
			return amount{}, true
		case m.isCounted(g):
			return k, true
		case factors == maxFactors || m.at(g).isBox():
			return amount{}, false
		}
		parts := m.partsOf(g)
		box := m.at(parts[0])
		switch box.fun {
		case opNumeral, opMore:
			k = k.times(amount{small: m.at(box.arg).whole()})
		case opBig:
			k = k.times(amount{large: m.counter.numbers[box.arg.number()].value})
		default:
			rest, known := m.counter.powers[parts]
			return k.times(rest), known
		}
		g = parts[1]
	}
}

func (m *Machine) partsOf(r ref) [2]ref {
	return [2]ref{m.follow(m.at(r).fun), m.follow(m.at(r).arg)}
}

// startProbe marks the argument of the top cell.
func (m *Machine) startProbe(top *cell) {
	if !m.follow(top.fun).isCell() {
		return
	}
	if latest := m.counter.latest(); top.arg == latest.mark && m.follow(top.fun) == m.follow(latest.fun) {
		return
	}
	top.arg = m.alloc(opMark, top.arg)
	p := probe{fun: m.follow(top.fun), mark: top.arg}
	if !m.at(p.fun).isBox() {
		p.parts = m.partsOf(p.fun)
	}
	m.counter.probes = append(m.counter.probes, p)
}

// finishProbe records what has been learnt, now that a mark is on top.
func (m *Machine) finishProbe(mark ref) {
	c := &m.counter
	for c.latest().mark != mark {
		m.dropProbe() // its function looked at its argument, or threw it away
	}
	p := c.latest()
	if g := m.follow(p.fun); g.isCell() {
		m.overwrite(g, p.count)
	}
	if p.steps >= worthAnEntry && p.parts[0] != gone && p.parts[1] != gone && p.count.bytes() <= bigBlock/256 {
		if c.powers == nil {
			c.powers = map[[2]ref]amount{}
		}
		c.powers[[2]ref{m.follow(p.parts[0]), m.follow(p.parts[1])}] = p.count
		p.steps = 0
	}
	m.dropProbe()
}

// overwrite makes g the function that applies p so many times.
func (m *Machine) overwrite(g ref, count amount) {
	c := &m.counter
	switch {
	case !count.isZero():
		p := m.alloc(opInert, number(uint32(c.how.Symbol)))
		*m.at(g) = cell{m.numeralOf(count), p}
	case c.how.Loose:
		*m.at(g) = cell{opLink, opI}
	}
}

// numeralOf returns a numeral that takes no step to unfold.
func (m *Machine) numeralOf(n amount) ref {
	if n.large == nil {
		digits := halves(n.small)
		return m.alloc(opMore, m.alloc(digits.fun, digits.arg))
	}
	c := &m.counter
	box := m.alloc(opBig, number(uint32(len(c.numbers))))
	c.numbers = append(c.numbers, bigNumber{box, n.large})
	c.numberBytes += n.bytes()
	return box
}

// unfoldBig turns n f x into f ((n - 1) f x), for the opBig box n in m.next.
func (m *Machine) unfoldBig() error {
	if err := m.reserve(maxAlloc); err != nil {
		return err
	}
	n := m.counter.numbers[m.at(m.next).arg.number()].value
	rest := m.numeralOf(amountOf(new(big.Int).Sub(n, big.NewInt(1))))
	redex := m.spine.data[m.depth-2].cell
	f, x := m.spine.data[m.depth-1].arg, m.at(redex).arg
	*m.at(redex) = cell{f, m.alloc(m.alloc(rest, f), x)}
	m.next = redex
	m.depth -= 2
	return m.meter.Poll()
}

// dropProbe ends the latest probe, whose count goes to the one before it.
func (m *Machine) dropProbe() {
	c := &m.counter
	last := len(c.probes) - 1
	m.endProbe(c.probes[last], &c.probes[last-1])
	c.probes = c.probes[:last]
}

func (m *Machine) endProbe(p probe, outer *probe) {
	outer.count = outer.count.plus(p.count)
	outer.steps += p.steps
	if m.fault != nil || m.at(p.mark).fun != opMark {
		return
	}
	mark := m.at(p.mark)
	if m.follow(mark.arg) == p.mark {
		mark.fun = opI // a link would close a cycle; the machine will find this one
	} else {
		mark.fun = opLink
	}
}

// forward moves the counter's refs to the copies that the collector has made.
func (c *counter) forward(copies *copier) {
	for i := range c.probes {
		p := &c.probes[i]
		p.fun, p.mark = copies.survivor(p.fun), copies.survivor(p.mark)
		p.parts = [2]ref{copies.survivor(p.parts[0]), copies.survivor(p.parts[1])}
	}
	if len(c.powers) > 0 {
		powers := make(map[[2]ref]amount, len(c.powers))
		for parts, count := range c.powers {
			parts = [2]ref{copies.survivor(parts[0]), copies.survivor(parts[1])}
			if parts[0] != gone && parts[1] != gone {
				powers[parts] = count
			}
		}
		c.powers = powers
	}
	for i := range c.numbers {
		c.numbers[i].box = copies.survivor(c.numbers[i].box)
	}
}

// forgetSpentMarks comes before a collection. A mark that the machine has
// looked at may be a link by now, and would seem to move to what it leads to.
func (m *Machine) forgetSpentMarks() {
	for i := range m.counter.probes {
		p := &m.counter.probes[i]
		if m.at(p.mark).fun != opMark {
			p.mark = gone
		}
	}
}

// pruneCounter comes after a collection. It drops the dead numbers, and the
// probes that nothing could learn from, so a long chain takes constant memory.
func (m *Machine) pruneCounter() {
	c := &m.counter
	kept := min(1, len(c.probes))
	for _, p := range c.probes[kept:] {
		if p.mark != gone && (p.fun != gone || p.parts[0].isCell() && p.parts[1] != gone) {
			c.probes[kept] = p
			kept++
		} else {
			m.endProbe(p, &c.probes[kept-1])
		}
	}
	clear(c.probes[kept:])
	c.probes = c.probes[:kept]

	c.numbers = slices.DeleteFunc(c.numbers, func(n bigNumber) bool { return n.box == gone })
	c.numberBytes = 0
	for i, n := range c.numbers {
		m.at(n.box).arg = number(uint32(i))
		c.numberBytes += bytesOf(n.value.Bits())
	}
	c.keptBytes = c.numberBytes
}
