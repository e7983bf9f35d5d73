package search

import (
	"math"
	"slices"
	"sync/atomic"
)

// A library holds one term for each behaviour that small terms have. Any part
// of a shortest term is itself a shortest term, so bigger terms need be built
// only from these.
type library struct {
	levels [][]entry      // by size
	keys   map[string]key // of the normal forms
	twins  map[ref][]ref  // other terms of an entry's size and behaviour
	bytes  int64

	headless bool // it has the one term that stands for all that never come to a head
	suspects int  // terms that the prover has been asked about
}

// An entry is the first term found with some behaviour.
type entry struct {
	term ref
	// room is the most arguments that it can take as part of a shortest term:
	// K has room for one, since K a b has the shorter equal a.
	room int32
}

type key struct {
	term ref
	size int32
}

const (
	maxLevel    = 1 << 21 // candidates; past that the library costs more than it saves
	entryBytes  = 128     // with its key and its share of the map, at most
	maxSuspects = 100
	blockSize   = 1 << 8 // candidates that a worker takes at once
	batchSize   = 1 << 7 // blocks between two merges
)

// size returns the size up to which l has every behaviour.
func (l *library) size() int { return len(l.levels) - 1 }

// candidates returns how many terms the next level is chosen from.
func (l *library) candidates() (n uint64) {
	for left := 1; left < len(l.levels); left++ {
		n += uint64(len(l.levels[left])) * uint64(len(l.levels[len(l.levels)-left]))
	}
	return n
}

// closed reports whether no term of any size behaves in a way that l lacks.
func (l *library) closed() bool {
	return !slices.ContainsFunc(l.levels[l.size()/2+1:], func(level []entry) bool { return len(level) > 0 })
}

// A block is some candidates, and what a worker found out about them.
type block struct {
	candidates []candidate
	keys       []byte
}

type candidate struct {
	parts    node // for a symbol, itself and noArgument
	keyEnd   int32
	room     int32
	headless bool // as far as the worker looked
}

const noArgument = ref(math.MinInt32)

// grow adds the next level to the library. Its order is the same whatever the
// workers do.
func (s *searcher) grow() error {
	l := &s.library
	size := len(l.levels)
	var level []entry
	batch := make([]block, 1, batchSize)
	flush := func() error {
		var next atomic.Int32
		err := s.parallel(s.workers, func(w *worker) {
			for i := int(next.Add(1)) - 1; i < len(batch) && w.poll(); i = int(next.Add(1)) - 1 {
				w.classify(&batch[i], size)
			}
		})
		for i := 0; i < len(batch) && err == nil; i++ {
			level, err = s.merge(level, &batch[i], size)
			batch[i] = block{batch[i].candidates[:0], batch[i].keys[:0]}
		}
		batch = batch[:1]
		return err
	}
	for parts := range s.pairings(size) {
		last := &batch[len(batch)-1]
		last.candidates = append(last.candidates, candidate{parts: parts})
		if len(last.candidates) < blockSize {
			continue
		}
		if len(batch) < batchSize {
			batch = batch[:len(batch)+1]
		} else if err := flush(); err != nil {
			return err
		}
	}
	if err := flush(); err != nil {
		return err
	}
	l.levels = append(l.levels, level)
	return nil
}

// pairings yields the parts of each candidate for a level.
func (s *searcher) pairings(size int) func(yield func(node) bool) {
	return func(yield func(node) bool) {
		for _, symbol := range s.program.basis {
			if size == 1 && !yield(node{symbol, noArgument}) {
				return
			}
		}
		for left := 1; left < size; left++ {
			for _, fun := range s.library.levels[left] {
				for _, arg := range s.library.levels[size-left] {
					if fun.room > 0 && !yield(node{fun.term, arg.term}) {
						return
					}
				}
			}
		}
	}
}

// classify finds the key and the room of each candidate in b.
func (w *worker) classify(b *block, size int) {
	for i := range b.candidates {
		c := &b.candidates[i]
		mark := len(w.machine.nodes)
		t := c.parts.fun
		if c.parts.arg != noArgument {
			t = w.machine.apply(t, c.parts.arg)
		}
		c.room = w.machine.room(t, size)
		if c.room >= 0 {
			w.form.read(w.machine, t, w.machine.program.firstVariable())
			c.headless = w.form.branches[0].head == unknown
			if w.form.whole {
				b.keys = w.form.appendKey(b.keys)
			}
		}
		c.keyEnd = int32(len(b.keys))
		w.machine.nodes = w.machine.nodes[:mark]
	}
}

// room returns the room of t, or -1 if t itself has a shorter equal. It looks
// for a reduct of t v₁…vₙ that has fewer symbols and copies no variable.
func (m *machine) room(t ref, size int) int32 {
	const steps = 4
	taken := 0
	for range steps {
		head, why := m.reduce(t, m.program.firstVariable()+atom(taken), 1)
		taken += m.variables()
		t = m.rebuild(head)
		if taken < maxVariables && m.within(t, &allowance{symbols: size - 1}) {
			return int32(taken) - 1
		}
		if why == atHead {
			break
		}
	}
	return MaxSize
}

// An allowance is what is left for a term to use.
type allowance struct {
	symbols int
	used    uint64 // a bit for each variable
}

// within reports whether t holds so many symbols of the basis at most, each
// variable once at most, and nothing else. It recurses no deeper than that.
func (m *machine) within(t ref, a *allowance) bool {
	if t >= 0 {
		return m.within(m.nodes[t].fun, a) && m.within(m.nodes[t].arg, a)
	}
	variable := atom(^t) - m.program.firstVariable()
	if variable < 0 {
		a.symbols--
		return a.symbols >= 0 && slices.Contains(m.program.basis, t)
	}
	before := a.used
	a.used |= 1 << variable
	return a.used != before
}

// merge appends to level those candidates of b that behave in a new way. One
// with no normal form is taken to be new, which is never wrong.
func (s *searcher) merge(level []entry, b *block, size int) ([]entry, error) {
	l := &s.library
	start := int32(0)
	for _, c := range b.candidates {
		form := b.keys[start:c.keyEnd]
		start = c.keyEnd
		first, old := l.keys[string(form)]
		if c.room < 0 || old && int(first.size) < size {
			continue
		}
		t := c.parts.fun
		if c.parts.arg != noArgument {
			t = ref(len(s.program.nodes))
			s.program.nodes = append(s.program.nodes, c.parts)
		}
		l.bytes += entryBytes
		if old {
			l.twins[first.term] = append(l.twins[first.term], t)
			continue
		}
		if len(form) > 0 {
			l.keys[string(form)] = key{t, int32(size)}
		}
		if c.headless && !s.program.modelStuck && l.suspects < maxSuspects {
			l.suspects++
			proved := s.workers[0].judge.headlessEntry(t)
			if proved && l.headless {
				continue
			}
			if proved {
				l.headless = true
				c.room = 0
			}
		}
		level = append(level, entry{t, c.room})
	}
	return level, s.meter.Poll()
}
