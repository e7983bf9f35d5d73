package survey

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
)

// A Row is the survey of one size, or of one shard of it.
type Row struct {
	N     int
	Shard Shard

	Terms, Halt, Diverge uint64
	Undecided            []string // in the order of the census

	Steps Champion // the most leftmost-outermost tree steps
	Size  Champion // the biggest normal form

	// Times is the histogram of halting times. Times[0] counts the terms that
	// take no step, and Times[k] those that take from 2^(k-1) to 2^k - 1.
	Times []uint64
}

// A Champion is the greatest value, and a term that reaches it: of several, the
// one whose text sorts last. The value is nil if no term halts.
type Champion struct {
	Value *big.Int
	Term  string
}

// better returns the winner of the two.
func (c Champion) better(other Champion) Champion {
	if c.Value == nil || other.Value != nil && cmp.Or(other.Value.Cmp(c.Value), cmp.Compare(other.Term, c.Term)) > 0 {
		return other
	}
	return c
}

// Proved reports whether the champions are those of all terms of the size.
func (r Row) Proved() bool { return r.Shard.Count == 1 && len(r.Undecided) == 0 }

func (r *Row) countHalting(steps *big.Int) {
	r.Halt++
	r.addTimes(steps.BitLen(), 1)
}

func (r *Row) addTimes(bucket int, terms uint64) {
	for len(r.Times) <= bucket {
		r.Times = append(r.Times, 0)
	}
	r.Times[bucket] += terms
}

// add takes in the terms that come next in the census.
func (r *Row) add(next Row) {
	r.Terms += next.Terms
	r.Halt += next.Halt
	r.Diverge += next.Diverge
	r.Undecided = append(r.Undecided, next.Undecided...)
	r.Steps = r.Steps.better(next.Steps)
	r.Size = r.Size.better(next.Size)
	for bucket, terms := range next.Times {
		r.addTimes(bucket, terms)
	}
}

// Merge joins the shards of one size, in any order, into the row that a whole
// run gives. Each has to be there, once.
func Merge(shards []Row) (Row, error) {
	if len(shards) == 0 {
		return Row{}, errors.New("there is no shard to merge")
	}
	shards = slices.SortedFunc(slices.Values(shards), func(a, b Row) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	first := shards[0]
	for _, shard := range shards {
		if shard.N != first.N || shard.Shard.Count != first.Shard.Count {
			return Row{}, fmt.Errorf("shard %v of size %d does not go with shard %v of size %d", shard.Shard, shard.N, first.Shard, first.N)
		}
	}
	whole := Row{N: first.N, Shard: Shard{1, 1}}
	next := Shard{1, first.Shard.Count}
	for _, shard := range shards {
		if shard.Shard.Index < next.Index {
			return Row{}, fmt.Errorf("shard %v of size %d is there twice", shard.Shard, shard.N)
		}
		if shard.Shard != next {
			break
		}
		whole.add(shard)
		next.Index++
	}
	if next.Index <= next.Count {
		return Row{}, fmt.Errorf("shard %v of size %d is missing", next, first.N)
	}
	return whole, nil
}
