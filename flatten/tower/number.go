// Package tower holds natural numbers that are too big for any memory, as
// exact expressions of the one form a·2^b + c. It prints and compares them,
// and finds their first and last digits, in time linear in the expression.
// An expression may have millions of nodes, so the methods that must work
// through it take a limit.Meter, which may be nil.
package tower

import (
	"math/bits"
	"unsafe"
)

// A Number is an exact natural number. It is a small value that never
// changes, and the zero Number is 0. Numbers that were built from one another
// share their parts, and are not safe for concurrent use, even to read.
type Number struct {
	// The value is x·2^shift + add, or add alone if x is nil. Doubling and
	// counting up or down, the commonest steps, thus need no new node.
	x     *node
	shift int64 // in [0, wordLimit)
	add   int64 // in [0, wordLimit), or in [-maxDebt, wordLimit) if there is an x
}

const (
	wordLimit = 1 << 62 // the sum of two words below this cannot overflow
	maxDebt   = 1 << 32 // far below any x, so that subtraction never cancels
)

// A node is a·2^b + c, where a is not 0. Its value is about wordLimit or more.
type node struct {
	a, b, c Number
	log     int64     // at most log2 of the value, and at most wordLimit/2
	slot    int       // the position in the latest postorder that reached it
	bounds  *interval // nil until a comparison needs it
}

// NodeBytes is about the memory that a Number too big for a word adds to that
// of the Numbers it was built from, once it has been compared or printed.
const NodeBytes = int64(unsafe.Sizeof(node{}) + unsafe.Sizeof(interval{}) + unsafe.Sizeof(visit{}))

// New returns k as a Number.
func New(k uint64) Number {
	if k < wordLimit {
		return Number{add: int64(k)}
	}
	return compose(Number{add: int64(k >> 2)}, Number{add: 2}, Number{add: int64(k & 3)})
}

// Add returns n + m.
func (n Number) Add(m Number) Number {
	if n.x == nil {
		n, m = m, n
	}
	if m.x == nil && n.add+m.add < wordLimit {
		return Number{n.x, n.shift, n.add + m.add}
	}
	return compose(n, Number{}, m)
}

// Sub returns n − k, or 0 if n is less than k.
func (n Number) Sub(k uint32) Number {
	switch {
	case n.x == nil:
		return Number{add: max(n.add-int64(k), 0)}
	case n.add-int64(k) < -maxDebt:
		n = compose(n, Number{}, Number{})
	}
	return Number{n.x, n.shift, n.add - int64(k)}
}

// Lsh returns n·2^e.
func (n Number) Lsh(e Number) Number { return n.LshAdd(e, Number{}) }

// LshAdd returns n·2^e + c, as a tidier expression than Lsh and Add make.
func (n Number) LshAdd(e, c Number) Number {
	if n == (Number{}) {
		return c
	}
	if add := n.add << uint64(e.add); e.x == nil && add>>uint64(e.add) == n.add && -maxDebt <= add && add < wordLimit {
		if n.x == nil {
			return Number{add: add}.Add(c)
		}
		if n.shift+e.add < wordLimit {
			return Number{n.x, n.shift + e.add, add}.Add(c)
		}
	}
	return compose(n, e, c)
}

// IsWord reports whether n is small enough to need no node.
func (n Number) IsWord() bool { return n.x == nil }

// Is reports whether n is k. It is quicker than Uint64.
func (n Number) Is(k uint32) bool { return n.x == nil && n.add == int64(k) }

// compose makes a node. A small a gives its factors of 2 to the exponent.
func compose(a, b, c Number) Number {
	if twos := int64(bits.TrailingZeros64(uint64(a.add))); a.x == nil && b.add+twos < wordLimit {
		a.add >>= twos
		b.add += twos
	}
	log := int64(wordLimit / 2)
	if b.x == nil {
		log = min(max(a.log()+b.add, c.log()), log)
	}
	return Number{x: &node{a: a, b: b, c: c, log: log}}
}

// log returns a lower bound on log2 n, of at most wordLimit/2. It falls short of
// that logarithm by no more than a few bits for each level of the expression.
func (n Number) log() int64 {
	switch {
	case n.x == nil:
		return int64(bits.Len64(uint64(n.add))) - 1
	case n.add < 0:
		return min(n.x.log+n.shift-1, wordLimit/2)
	}
	return min(n.x.log+n.shift, wordLimit/2)
}
