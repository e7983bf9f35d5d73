// Package census lists the terms of a given size over a basis: all of them, a
// share of them, or a uniform random sample.
//
// The order is fixed. Shapes run from the left-nested one to the right-nested
// one, and within a shape the symbols count through the basis like digits,
// the last one fastest.
package census

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

const (
	// MaxSize is the most symbols that a census's terms may have.
	MaxSize = 100_000_000
	// MaxShardSize is the most symbols at which the whole list can be split,
	// since finding the start of a share takes quadratic time.
	MaxShardSize = 20_000
)

// A Census is the set of terms with one size and basis. Goroutines may share it.
type Census struct {
	n     int
	basis []term.Symbol
}

// New returns the census of the terms of n symbols over basis.
func New(n int, basis []term.Symbol) (*Census, error) {
	if n < 1 || n > MaxSize {
		return nil, fmt.Errorf("the size must be from 1 to %d, not %d", MaxSize, n)
	}
	if len(basis) == 0 {
		return nil, errors.New("the basis has no symbols")
	}
	seen := make(map[term.Symbol]bool, len(basis))
	for _, sym := range basis {
		if seen[sym] {
			return nil, fmt.Errorf("the basis has %s twice", sym.Name)
		}
		seen[sym] = true
	}
	return &Census{n, slices.Clone(basis)}, nil
}

// Count returns the number of terms. It has about as many digits as a term
// has symbols.
func (c *Census) Count(m *limit.Meter) (*big.Int, error) {
	shapes, err := catalan(m, c.n-1)
	if err != nil {
		return nil, err
	}
	return shapes.Mul(shapes, c.labellings()), nil
}

// labellings returns the number of terms that have any one shape.
func (c *Census) labellings() *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(len(c.basis))), big.NewInt(int64(c.n)), nil)
}

// Shard yields share i, from 1, when the list is cut into `of` even shares.
// It starts there without walking the others. It Resets s before each term.
// If m stops it, it ends early, and m.Err says why.
func (c *Census) Shard(m *limit.Meter, s *term.Store, i, of int) (iter.Seq[term.Term], error) {
	if err := checkShare(i, of); err != nil {
		return nil, err
	}
	// No run lives to see 2^64 terms, so a longer share need not be counted.
	first, length := new(big.Int), uint64(math.MaxUint64)
	if of > 1 {
		if c.n > MaxShardSize {
			return nil, fmt.Errorf("cannot shard the list of all terms of more than %d symbols; a random sample can be sharded at any size", MaxShardSize)
		}
		total, err := c.Count(m)
		if err != nil {
			return nil, err
		}
		first, length = share(total, i, of)
	}
	return func(yield func(term.Term) bool) {
		code, err := c.unrank(m, first)
		if err != nil {
			return
		}
		for range length {
			t, err := code.build(m, s)
			if err != nil || !yield(t) || !code.next() {
				return
			}
		}
	}, nil
}

// Random yields share i of `of` of a sample of count terms, each drawn
// uniformly and independently in linear time. A term depends on nothing but
// the census, the seed and its place in the sample, so the shares in order
// are the whole sample. It Resets s before each term. If m stops it, it ends
// early, and m.Err says why.
func (c *Census) Random(m *limit.Meter, s *term.Store, seed, count uint64, i, of int) (iter.Seq[term.Term], error) {
	if err := checkShare(i, of); err != nil {
		return nil, err
	}
	first, length := share(new(big.Int).SetUint64(count), i, of)
	return func(yield func(term.Term) bool) {
		code, err := c.first(m)
		if err != nil {
			return
		}
		for k := range length {
			if code.randomize(m, stream(seed, first.Uint64()+k)) != nil {
				return
			}
			t, err := code.build(m, s)
			if err != nil || !yield(t) {
				return
			}
		}
	}, nil
}

func checkShare(i, of int) error {
	if i < 1 || i > of {
		return fmt.Errorf("there is no shard %d/%d: I/N needs I from 1 to N", i, of)
	}
	return nil
}

// share returns where share i of total things starts, and its length, which
// saturates.
func share(total *big.Int, i, of int) (first *big.Int, length uint64) {
	end := func(i int) *big.Int {
		x := big.NewInt(int64(i))
		return x.Quo(x.Mul(x, total), big.NewInt(int64(of)))
	}
	first = end(i - 1)
	if n := new(big.Int).Sub(end(i), first); n.IsUint64() {
		return first, n.Uint64()
	}
	return first, math.MaxUint64
}
