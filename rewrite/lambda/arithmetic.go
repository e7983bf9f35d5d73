package lambda

import (
	"cmp"
	"math"

	"skiff/term"
)

// An Arithmetic spells a number in a size logarithmic in it: the smallest of a
// few ways to make it as a product or a power, plus a little.
type Arithmetic struct {
	Store *term.Store

	// Given returns the term for a number that needs no search, or else None.
	// It must know those up to 3.
	Given func(n uint64) term.Term
	// These return the terms for n + 1, a × b, and base to the exponent.
	Successor func(n term.Term) term.Term
	Times     func(a, b term.Term) term.Term
	Power     func(base, exponent term.Term) term.Term

	known map[uint64]term.Term
}

// Spell returns the term for n. It recurses only as deep as n has bits.
func (a *Arithmetic) Spell(n uint64) term.Term {
	best := cmp.Or(a.known[n], a.Given(n))
	if best != term.None {
		return best
	}
	try := func(t term.Term, rest uint64) {
		for range rest {
			t = a.Successor(t)
		}
		if best == term.None || a.Store.Size(t) < a.Store.Size(best) {
			best = t
		}
	}
	for factor := uint64(2); factor <= 3; factor++ {
		try(a.Times(a.Spell(factor), a.Spell(n/factor)), n%factor)
	}
	for exponent := uint64(2); n>>exponent > 0; exponent++ {
		base, power := uint64(math.Round(math.Pow(float64(n), 1/float64(exponent)))), uint64(1)
		for i := uint64(0); i < exponent && power <= n; i++ {
			power = min(power, n/base+1) * base // stops short of overflow
		}
		if power <= n && n-power <= 4 {
			try(a.Power(a.Spell(base), a.Spell(exponent)), n-power)
		}
	}
	if a.known == nil {
		a.known = map[uint64]term.Term{}
	}
	a.known[n] = best
	return best
}
