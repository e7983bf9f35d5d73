// Package flatten removes the parentheses from a term with Okasaki's R and F:
//
//	R f g x   = g (f x)
//	F f g x y = f x (g y)
//
// Trace follows his rewrite rules literally. They amount to a fold with one
// join, from which the rest of the package measures and writes flat forms that
// are far too big to build. Shrink takes the same steps in a better order, and
// so avoids the tower. docs/flattening.md has the proofs.
package flatten

import (
	"slices"
	"unsafe"

	"skiff/flatten/tower"
	"skiff/term"
	"skiff/term/limit"
)

// Size returns the number of symbols in the flat form of t, in time linear in
// the DAG.
func Size(s *term.Store, t term.Term) tower.Number {
	size, _ := SizeWithin(nil, s, t) // no meter, so no error
	return size
}

// SizeWithin is Size under a meter.
func SizeWithin(m *limit.Meter, s *term.Store, t term.Term) (tower.Number, error) {
	if t < 1<<12 && uint64(t)/4 < s.Size(t) {
		return sweep(s, t), nil
	}
	var nodes int64 // about how many the sizes have taken
	return term.FoldWithin(m, s, t,
		func(term.Term) tower.Number { return tower.New(1) },
		func(_ term.Term, fun, arg tower.Number) tower.Number {
			size := join(fun, arg)
			if size.IsWord() || fun.Is(1) || arg.Is(1) {
				return size
			}
			nodes++
			if nodes%1024 == 0 {
				_ = m.Reserve(nodes * (tower.NodeBytes + int64(unsafe.Sizeof(size)))) // the fold returns the error
			}
			return size
		})
}

// sweep sizes every term of the store up to t. In a batch the store holds
// little but t, and this is much quicker than finding which terms are its own.
func sweep(s *term.Store, t term.Term) tower.Number {
	sizes := slices.Grow(make([]tower.Number, 0, 128), int(t)+1)[:t+1]
	for i := range t + 1 {
		if fun, arg := s.Parts(i); fun == term.None {
			sizes[i] = tower.New(1)
		} else {
			sizes[i] = join(sizes[fun], sizes[arg])
		}
	}
	return sizes[t]
}

// Length returns Size as a word, or term.Huge if it does not fit.
func Length(s *term.Store, t term.Term) uint64 {
	length, _ := Size(s, t).Uint64()
	return length
}

// join returns the flat size of an application whose parts have the flat sizes
// m and n. It grows in both.
func join(m, n tower.Number) tower.Number {
	one := tower.New(1)
	switch {
	case n.Is(1):
		return m.Add(one)
	case m.Is(1):
		return n.Lsh(one)
	}
	return m.Sub(2).LshAdd(n.Sub(1), n.LshAdd(one, one))
}
