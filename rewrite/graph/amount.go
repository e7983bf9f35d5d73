package graph

import (
	"math/big"
	"math/bits"
)

// An amount is a natural number of any size, that allocates only when it is
// large. It is never changed once made.
type amount struct {
	small uint64   // the number, if large is nil
	large *big.Int // the number, if it is past maxSmall
}

// maxSmall is the greatest number that two halves of a cell hold.
const maxSmall = 1<<62 - 1

func (a amount) isZero() bool { return a == amount{} }

// big returns a as a number that must not be changed.
func (a amount) big() *big.Int {
	if a.large != nil {
		return a.large
	}
	return new(big.Int).SetUint64(a.small)
}

func amountOf(n *big.Int) amount {
	if n.IsUint64() && n.Uint64() <= maxSmall {
		return amount{small: n.Uint64()}
	}
	return amount{large: n}
}

func (a amount) bytes() int64 {
	if a.large == nil {
		return 0
	}
	return bytesOf(a.large.Bits())
}

func (a amount) plus(b amount) amount {
	switch {
	case a.large == nil && b.large == nil && a.small+b.small <= maxSmall:
		return amount{small: a.small + b.small}
	case a.isZero():
		return b
	case b.isZero():
		return a
	}
	return amount{large: new(big.Int).Add(a.big(), b.big())}
}

func (a amount) times(b amount) amount {
	high, low := bits.Mul64(a.small, b.small)
	if a.large == nil && b.large == nil && high == 0 && low <= maxSmall {
		return amount{small: low}
	}
	return amountOf(new(big.Int).Mul(a.big(), b.big()))
}
