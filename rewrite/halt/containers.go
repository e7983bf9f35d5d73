package halt

import (
	"iter"
	"unsafe"
)

// A pairMap maps pairs of numbers to numbers, with 0 for no entry. Unlike Go's
// map it is emptied in constant time, which thousands of short attempts need.
type pairMap[A, B, V ~int32] struct {
	slots []slot[V] // open addressing
	used  int
	age   uint32 // a slot of any other age is empty
}

type slot[V any] struct {
	key   uint64
	value V
	age   uint32
}

const minSlots = 128

func (m *pairMap[A, B, V]) reset() { m.resize(minSlots) }

// resize leaves m empty, with so many slots.
func (m *pairMap[A, B, V]) resize(slots int) {
	m.used = 0
	m.age++
	if cap(m.slots) < slots || m.age == 0 {
		m.slots, m.age = make([]slot[V], slots), 1
	}
	m.slots = m.slots[:slots]
}

// at returns the place of the value for a and b, which lasts until the next call.
func (m *pairMap[A, B, V]) at(a A, b B) *V {
	if 2*m.used > len(m.slots) {
		m.grow()
	}
	return m.find(uint64(uint32(a))<<32 | uint64(uint32(b)))
}

func (m *pairMap[A, B, V]) find(key uint64) *V {
	mask := uint64(len(m.slots) - 1)
	for i := key * 0x9e3779b97f4a7c15 >> 36; ; i++ {
		s := &m.slots[i&mask]
		if s.age != m.age {
			*s = slot[V]{key: key, age: m.age}
			m.used++
		}
		if s.key == key {
			return &s.value
		}
	}
}

func (m *pairMap[A, B, V]) grow() {
	live := make([]slot[V], 0, m.used)
	for _, s := range m.slots {
		if s.age == m.age {
			live = append(live, s)
		}
	}
	m.resize(4 * len(m.slots))
	for _, s := range live {
		*m.find(s.key) = s.value
	}
}

// A pairSet is a set of pairs of numbers.
type pairSet[A, B ~int32] struct{ members pairMap[A, B, int32] }

// add reports whether the pair is new.
func (s *pairSet[A, B]) add(a A, b B) bool {
	member := s.members.at(a, b)
	isNew := *member == 0
	*member = 1
	return isNew
}

// A list is the place of its newest item in a lists, or 0 if it is empty.
type list int32

// lists holds many linked lists in one slice, which spares each an allocation.
type lists[T any] struct{ cells []cell[T] }

type cell[T any] struct {
	item T
	next list
}

func (ls *lists[T]) reset() { ls.cells = append(ls.cells[:0], cell[T]{}) }

func (ls *lists[T]) push(l *list, item T) {
	ls.cells = append(ls.cells, cell[T]{item, *l})
	*l = list(len(ls.cells) - 1)
}

// all yields the items that l has now, newest first.
func (ls *lists[T]) all(l list) iter.Seq[T] {
	return func(yield func(T) bool) {
		for at := l; at != 0 && yield(ls.cells[at].item); at = ls.cells[at].next {
		}
	}
}

func bytesOf[T any](s []T) int64 {
	var element T
	return int64(cap(s)) * int64(unsafe.Sizeof(element))
}
