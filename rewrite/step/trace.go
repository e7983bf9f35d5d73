package step

import (
	"iter"
	"math/big"
	"math/bits"

	"skiff/term"
	"skiff/term/limit"
)

// A Trace is a Reduction in any System. A step takes time in the depth of its
// redex, and the only loop that it proves is a whole term that comes back.
type Trace struct {
	rewriter rewriter
	meter    *limit.Meter
	strategy Strategy

	term   term.Term
	steps  uint64
	peak   uint64
	latest []term.Symbol // the rules of the latest step
	fired  []term.Symbol // all that have been used, in order of first use
	counts map[term.Symbol]uint64

	// Each term is compared with the one at the latest step whose number is a
	// power of two (Brent's method). The mark is None once proofs are disabled.
	mark     term.Term
	markStep uint64
}

// NewTrace begins the reduction of t, which m holds to its limits.
func NewTrace(m *limit.Meter, s *term.Store, system System, t term.Term, strategy Strategy) (*Trace, error) {
	tr := &Trace{
		rewriter: rewriter{store: s, system: system}, meter: m, strategy: strategy,
		term: t, peak: s.Size(t), counts: map[term.Symbol]uint64{}, mark: t,
	}
	if err := tr.rewriter.scan(m, t); err != nil {
		return nil, err
	}
	return tr, nil
}

// Step takes the next step, as Reduction describes.
func (tr *Trace) Step() (rule term.Symbol, ok bool, err error) {
	if err := tr.proof(); err != nil {
		return rule, false, err
	}
	next, rules, err := tr.rewriter.step(tr.meter, tr.term, tr.strategy)
	if err != nil || len(rules) == 0 {
		return rule, false, err
	}
	if tr.mark != term.None && bits.OnesCount64(tr.steps) == 1 {
		tr.mark, tr.markStep = tr.term, tr.steps
	}
	tr.term, tr.latest = next, rules
	tr.steps++
	tr.peak = max(tr.peak, tr.rewriter.store.Size(next))
	for _, rule := range rules {
		if tr.counts[rule] == 0 {
			tr.fired = append(tr.fired, rule)
		}
		tr.counts[rule]++
	}
	return rules[0], true, nil
}

// Room returns nil, since the term is in the store already.
func (tr *Trace) Room() error { return nil }

// proof returns an error if the marked term has come back.
func (tr *Trace) proof() error {
	if tr.term != tr.mark || tr.steps == tr.markStep {
		return nil
	}
	proof := comesBack("the term", "comes back", tr.steps-tr.markStep)
	if tr.strategy.normalizing() {
		return &Divergence{Proof: proof}
	}
	return &Loop{Proof: proof}
}

// DisableProofs lets the reduction go on round a loop.
func (tr *Trace) DisableProofs() { tr.mark = term.None }

// Term returns the term as it is now.
func (tr *Trace) Term() term.Term { return tr.term }

// Redexes yields what the next step contracts, from left to right.
func (tr *Trace) Redexes() iter.Seq[Redex] { return tr.rewriter.picks(tr.term, tr.strategy) }

// Used returns the distinct rules of the latest step.
func (tr *Trace) Used() []term.Symbol { return tr.latest }

// Steps returns the number of steps taken.
func (tr *Trace) Steps() uint64 { return tr.steps }

// Size returns the number of symbols in Term. A lambda's λ and its variable count as two.
func (tr *Trace) Size() *big.Int { return new(big.Int).SetUint64(tr.rewriter.store.Size(tr.term)) }

// Peak returns the greatest Size so far.
func (tr *Trace) Peak() *big.Int { return new(big.Int).SetUint64(tr.peak) }

// Counts yields how many steps used each rule, in the order of first use.
func (tr *Trace) Counts() iter.Seq2[term.Symbol, uint64] {
	return func(yield func(term.Symbol, uint64) bool) {
		for _, rule := range tr.fired {
			if !yield(rule, tr.counts[rule]) {
				return
			}
		}
	}
}
