package step

import (
	"math/big"
	"math/bits"
	"slices"

	"skiff/term"
)

// A size is a number of symbols or, from wide up, a place in a sizes table.
type size uint64

const wide size = 1 << 63

// saturated returns the size as term.Store.Size would, give or take a bit.
func (s size) saturated() uint64 {
	if s >= wide {
		return term.Huge
	}
	return uint64(s)
}

// A sizes table holds the sizes that are too big for a word. Each is its
// length and then its words, so that none costs an allocation.
type sizes struct {
	words     []big.Word
	x, y, sum big.Int // scratch space
	work      int     // the words added since takeWork
}

// takeWork returns the number of words added since it was last called.
func (z *sizes) takeWork() int {
	work := z.work
	z.work = 0
	return work
}

// bytes counts the table three times, since it may double before the next look.
func (z *sizes) bytes() int64 { return 3 * int64(cap(z.words)) * bits.UintSize / 8 }

func (z *sizes) add(a, b size) size {
	if a|b|(a+b) < wide {
		return a + b
	}
	return z.addWide(a, b)
}

func (z *sizes) addWide(a, b size) size { return z.keep(z.sum.Add(z.exact(a, &z.x), z.exact(b, &z.y))) }

func (z *sizes) keep(n *big.Int) size {
	at := size(len(z.words))
	z.work += len(n.Bits())
	if cap(z.words)-len(z.words) <= len(n.Bits()) {
		z.words = slices.Grow(z.words, len(z.words)+len(n.Bits())+1)
	}
	z.words = append(append(z.words, big.Word(len(n.Bits()))), n.Bits()...)
	return wide + at
}

// exact sets n to the value of s.
func (z *sizes) exact(s size, n *big.Int) *big.Int {
	if s < wide {
		return n.SetUint64(uint64(s))
	}
	return n.SetBits(append(n.Bits()[:0], z.entry(s)[1:]...))
}

func (z *sizes) entry(s size) []big.Word {
	rest := z.words[s-wide:]
	return rest[:1+rest[0]]
}

// A gauge follows the size of the whole term, and the most that it has been.
type gauge struct {
	now, peak         size // until either is wide
	wideNow, widePeak big.Int
}

func (g *gauge) start(z *sizes, whole size) {
	g.now, g.peak = 0, 0
	g.replace(z, 0, whole)
}

// replace accounts for a part of one size giving way to a part of another.
func (g *gauge) replace(z *sizes, from, to size) {
	next := g.now - from + to
	if g.peak|from|to|next < wide {
		g.now, g.peak = next, max(g.peak, next)
		return
	}
	now, peak := g.exact()
	g.peak = wide
	now.Sub(now, z.exact(from, &z.x))
	now.Add(now, z.exact(to, &z.x))
	if now.Cmp(peak) > 0 {
		peak.Set(now)
	}
}

func (g *gauge) exact() (now, peak *big.Int) {
	if g.peak < wide {
		g.wideNow.SetUint64(uint64(g.now))
		g.widePeak.SetUint64(uint64(g.peak))
	}
	return &g.wideNow, &g.widePeak
}
