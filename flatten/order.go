package flatten

import (
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// This file has the mixed order. It goes from left to right, with a flat
// prefix, and takes in each argument by the shorter of two ways:
//
//	inside out  flatten the argument, then join the two flat terms
//	outside in  split the argument g y by rule 3 or 4, and take in g, then y
//
// The first alone is the five rules. The second alone no more than doubles the
// prefix for each application. Always taking the shorter beats both, because a
// shorter prefix never ends longer.

// tooLong is where the lengths of the mixed order stop. Sums of them cannot overflow.
const tooLong = 1 << 61

// length returns the flat length of a flat prefix of so many symbols, applied
// to t. If there are none, it returns that of t alone.
func (p *shapes) length(prefix uint64, t shape) uint64 {
	switch prefix {
	case 0:
		return min(p.cores[t.core].lengths[0]+t.tail, tooLong)
	case 1, 2:
		return min(p.cores[t.core].lengths[prefix]+2*t.tail, tooLong)
	}
	length, _ := p.choose(prefix, t)
	return length
}

// choose is length for a prefix that is not empty, and says which way gives it.
// Each level of its recursion about doubles the prefix, so it stays shallow.
func (p *shapes) choose(prefix uint64, t shape) (length uint64, insideOut bool) {
	if t.isSymbol() || prefix >= tooLong {
		return min(prefix+1, tooLong), false
	}
	g, y := p.parts(t)
	split := p.length(p.length(max(2*prefix-2, 1), g)+1, y)
	joined, _ := shortJoin(prefix, p.length(0, t))
	return min(split, joined), joined < split
}

// joinLength is join for the lengths of the mixed order.
func joinLength(m, n uint64) uint64 {
	switch {
	case n == 1:
		return min(m+1, tooLong)
	case m <= 2:
		return min(2*n+m-1, tooLong)
	case m-2 > tooLong>>(n-1):
		return tooLong
	}
	return min((m-2)<<(n-1)+2*n+1, tooLong)
}

// shortJoin returns the length of one flat term applied to another. The join
// is exponential in n. Two uses of rule 4 swap the terms, so that it is
// exponential in m instead:
//
//	a x (b y z)  ←  F a (b y) x z  ←  F F b a y x z
func shortJoin(m, n uint64) (length uint64, swap bool) {
	length = joinLength(m, n)
	if m <= 2 || n <= 2 {
		return length, false
	}
	swapped := joinLength(joinLength(2, n-2), m-1) + 3
	return min(length, swapped), swapped < length
}

// A word is a flat term.
type word []term.Term

// spellMixed returns the flat form of t, which has the shape form, in the mixed
// order. It recurses only where the length doubles.
func (p *shapes) spellMixed(m *limit.Meter, s *term.Store, t term.Term, form shape) (word, error) {
	type argument struct {
		t    term.Term
		form shape
	}
	var pending []argument // the next one is last
	for !form.isSymbol() {
		fun, arg := s.Parts(t)
		funForm, argForm := p.parts(form)
		pending = append(pending, argument{arg, argForm})
		t, form = fun, funForm
	}
	prefix := word{t}
	for len(pending) > 0 {
		if err := m.Tick(); err != nil {
			return nil, err
		}
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		_, insideOut := p.choose(uint64(len(prefix)), next.form)
		switch {
		case next.form.isSymbol():
			prefix = append(prefix, next.t)
		case insideOut:
			arg, err := p.spellMixed(m, s, next.t, next.form)
			if err != nil {
				return nil, err
			}
			prefix = prefix.shortJoin(arg)
		default:
			g, y := s.Parts(next.t)
			gForm, yForm := p.parts(next.form)
			last := len(prefix) - 1
			pending = append(pending, argument{y, yForm}, argument{t: prefix[last]}, argument{g, gForm})
			if last == 0 {
				prefix = word{term.R} // x (g y) ← R g x y
			} else {
				prefix = word{term.F}.join(prefix[:last]) // f x (g y) ← F f g x y
			}
		}
	}
	return prefix, nil
}

// shortJoin applies c to d, as its namesake counts.
func (c word) shortJoin(d word) word {
	m, n := len(c), len(d)
	if _, swap := shortJoin(uint64(m), uint64(n)); !swap {
		return c.join(d)
	}
	swapped := word{term.F, term.F}.join(d[:n-2]).join(c[:m-1])
	return append(swapped, d[n-2], c[m-1], d[n-1])
}

// join applies c to d, as the five rules do.
func (c word) join(d word) word {
	m, n := len(c), len(d)
	switch {
	case n == 1:
		return slices.Concat(c, d)
	case m == 1:
		return append(d[:n-1].pad(term.R), c[0], d[n-1])
	}
	front := c[:m-2]
	for range n - 1 {
		front = front.pad(term.R)
	}
	return slices.Concat(front, word{term.F}, d[:n-2].pad(term.F), word{c[m-2], d[n-2], c[m-1], d[n-1]})
}

// pad puts op before each symbol of c.
func (c word) pad(op term.Term) word {
	padded := make(word, 0, 2*len(c))
	for _, sym := range c {
		padded = append(padded, op, sym)
	}
	return padded
}
