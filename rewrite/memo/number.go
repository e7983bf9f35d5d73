package memo

import "math/big"

// A number is a count below wide, or else wide plus an index in numbers.big.
// Nearly all counts are small, and so cost no allocation.
type number uint64

const wide = 1 << 62

// numbers holds the counts that are too big for a number.
type numbers struct {
	big   []*big.Int
	bytes int64
	words int        // added since the last call of cost
	small [2]big.Int // for export
}

func (ns *numbers) reset() {
	clear(ns.big)
	ns.big, ns.bytes, ns.words = ns.big[:0], 0, 0
}

func (ns *numbers) add(a, b number) number {
	if a+b < wide || a == 0 || b == 0 {
		return a + b
	}
	sum := new(big.Int).Add(ns.export(a, 0), ns.export(b, 1))
	ns.big = append(ns.big, sum)
	ns.words += len(sum.Bits())
	ns.bytes += 80 + int64(sum.BitLen()/8)
	return wide + number(len(ns.big)-1)
}

// cost returns the ticks of one visit, and of the long sums since the last one.
func (ns *numbers) cost() int {
	ticks := 1 + ns.words/16
	ns.words = 0
	return ticks
}

// export returns the value of n, which lasts until the same slot is used again.
func (ns *numbers) export(n number, slot int) *big.Int {
	if n >= wide {
		return ns.big[n-wide]
	}
	return ns.small[slot].SetUint64(uint64(n))
}
