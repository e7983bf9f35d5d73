// Package step reduces a term one step at a time, and so counts tree steps as
// textbooks do.
//
// A Stepper is the fast way, for combinators. It keeps a zipper at the redex,
// so that a step costs no walk from the root, and it knows exact sizes.
//
// The rest works for any System of rules, such as beta reduction, and rebuilds
// the term in its store at each step. A Trace follows a strategy, as a Stepper
// does. A Derivation takes the redexes that a person picks, and can go back.
// Explore finds every way to reduce a term.
package step

import (
	"iter"
	"math/big"

	"skiff/term"
)

// A Redex is a place where a rule applies.
type Redex struct {
	Place term.Place
	Rule  term.Symbol
}

// A Reduction follows one strategy. *Stepper and *Trace are reductions.
type Reduction interface {
	// Term returns the term as it is now.
	Term() term.Term
	// Room says whether the limit on memory leaves room to call Term, which may
	// have to copy the term into the store.
	Room() error
	// Redexes yields what the next step contracts, from left to right. That is
	// nothing at the end, and more than one redex only under Parallel.
	Redexes() iter.Seq[Redex]
	// Step takes the next step. If ok is false it has changed nothing, and err
	// is nil at the end of the reduction. Otherwise err is the meter's, or a
	// *Divergence or *Loop. The rule is that of the leftmost redex.
	Step() (rule term.Symbol, ok bool, err error)
	// Used returns the distinct rules of the latest step. It is valid until the next.
	Used() []term.Symbol
	// Steps returns the number of steps taken.
	Steps() uint64
	// Counts yields how many steps used each rule, in the order of first use.
	Counts() iter.Seq2[term.Symbol, uint64]
	// Size returns the number of symbols in Term. It is valid until the next step.
	Size() *big.Int
	// Peak returns the greatest Size so far. It is valid until the next step.
	Peak() *big.Int
	// DisableProofs lets the reduction go on round a loop.
	DisableProofs()
}
