package flatten

import (
	"context"
	"fmt"
	"slices"

	"skiff/flatten/tower"
	"skiff/term"
	"skiff/term/limit"
)

// MaxBiggest is the largest n that Biggest takes.
const MaxBiggest = 1_000_000

// A Record is the size of the biggest flat form of any term of N symbols.
type Record struct {
	N     int
	Size  tower.Number
	Split int // the symbols in the function of a term that reaches it; 0 if N is 1
}

// Records holds the Record for each N from 1 up.
type Records struct{ byN []Record }

// At returns the record for n, which must be one that Biggest derived.
func (r Records) At(n int) Record { return r.byN[n] }

// Witness returns a term of n symbols, all term.X, that reaches the record.
func (r Records) Witness(s *term.Store, n int) term.Term {
	var funs []term.Term
	for ; n > 1; n -= r.byN[n].Split {
		funs = append(funs, r.Witness(s, r.byN[n].Split)) // a winner's function is tiny
	}
	t := term.X
	for _, fun := range slices.Backward(funs) {
		t = s.Apply(fun, t)
	}
	return t
}

// Biggest derives OEIS A137181 from 1 to n. The join grows in both its sizes,
// so each record is the maximum, over the splits, of the join of two earlier
// ones. Every comparison is certain, or else Biggest fails.
func Biggest(ctx context.Context, n int) (Records, error) {
	return BiggestWithin(limit.Set{}.Meter(ctx, nil), n)
}

// BiggestWithin is Biggest under a meter.
func BiggestWithin(m *limit.Meter, n int) (Records, error) {
	if n < 1 || n > MaxBiggest {
		return Records{}, fmt.Errorf("the number of symbols must be from 1 to %d, not %d", MaxBiggest, n)
	}
	// Each record keeps one node. The splits that lose, and then the text of a
	// record, take as much again.
	if err := m.Reserve(2 * int64(n) * tower.NodeBytes); err != nil {
		return Records{}, err
	}
	r := Records{append(make([]Record, 1, n+1), Record{N: 1, Size: tower.New(1)})}
	for len(r.byN) <= n {
		if err := m.Spend(100); err != nil {
			return Records{}, err
		}
		best, err := r.next()
		if err != nil {
			return Records{}, err
		}
		r.byN = append(r.byN, best)
	}
	return r, nil
}

// next derives the record after the last one. The first split wins a tie.
func (r Records) next() (Record, error) {
	n := len(r.byN)
	best := Record{N: n}
	for k := 1; k < n; k++ {
		size := join(r.byN[k].Size, r.byN[n-k].Size)
		sign, certain := size.Compare(best.Size)
		if !certain {
			return Record{}, fmt.Errorf("splits %d and %d of %d symbols are too close to compare", best.Split, k, n)
		}
		if sign > 0 {
			best.Size, best.Split = size, k
			continue
		}
		// Records grow, so no later split beats this argument joined to the
		// biggest function of all.
		if sign, certain := join(r.byN[n-1].Size, r.byN[n-k].Size).Compare(best.Size); certain && sign <= 0 {
			break
		}
	}
	return best, nil
}
