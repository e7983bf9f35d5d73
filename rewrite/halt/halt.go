// Package halt proves that a term has no normal form, or no head normal form.
//
// It has two methods. A tree automaton decides every term of S alone. For any
// other rules, the evaluator is run on finitely many shapes, each of which
// stands for many terms: if even that finds no normal form, there is none.
// Each proof has a certificate, which package check verifies on its own.
package halt

import (
	"fmt"

	"skiff/term"
	"skiff/term/limit"
)

// A Goal is the form that a term is shown never to reach.
type Goal uint8

const (
	// NormalForm is a term with no redex. Where there is none, no strategy
	// that reduces arguments ends. There may still be a head normal form.
	NormalForm Goal = iota
	// HeadForm is a term whose head is no redex. Where there is none, there is
	// no normal form either, whatever arguments are added.
	HeadForm
	// InertHead is a term with an inert symbol at its head, once any number of
	// inert arguments are added. Where there is none, the term is unsolvable.
	InertHead
)

func (g Goal) String() string {
	return [...]string{NormalForm: "normal form", HeadForm: "head normal form", InertHead: "term with an inert head"}[g]
}

// A Prover serves the terms of one store, and one goroutine. It outlasts resets
// of the store and changes to the rules.
type Prover struct {
	rules  term.Rules
	store  *term.Store
	states []state // by Term, in the S automaton
	search evaluator
}

// NewProver returns a prover for the terms of s.
func NewProver(rules term.Rules, s *term.Store) *Prover {
	p := &Prover{rules: rules, store: s}
	p.search.shapes.rules = rules
	return p
}

// A Proof shows that a term never reaches a goal.
type Proof struct {
	Goal   Goal
	Shapes int // that the evaluator ran on; 0 for a proof by the S automaton

	prover *Prover
	term   term.Term
}

// String says in a line why the term diverges.
func (p *Proof) String() string {
	if p.Shapes == 0 {
		return "it is made of S alone, and the automaton that decides such terms finds no normal form"
	}
	shapes := fmt.Sprintf("%d shapes", p.Shapes)
	if p.Shapes == 1 {
		shapes = "1 shape"
	}
	return fmt.Sprintf("its reduction keeps to %s of term, and never comes to a %v", shapes, p.Goal)
}

const (
	nodeBytes = 256     // that loading a node of the subject may take
	fewNodes  = 1 << 10 // whose memory is not worth a poll
)

// Prove tries to show that t never reaches the goal, and returns nil if it
// cannot. The effort is in units of about 40 ns, and the same effort always
// gives the same answer. An error is the meter's.
func (p *Prover) Prove(t term.Term, goal Goal, effort int, meter *limit.Meter) (*Proof, error) {
	// The nodes of t are at most its symbols, and at most its number.
	nodes := min(p.store.Size(t), uint64(t))
	if nodes > uint64(max(effort, 0)) {
		return nil, nil
	}
	if goal == NormalForm {
		proof, decided := p.Decide(t)
		if decided {
			return proof, nil
		}
	}
	if nodes > fewNodes {
		if err := meter.Reserve(nodeBytes * int64(nodes)); err != nil {
			return nil, err
		}
	}
	subject := p.store.Freeze(t)
	for plan := range plans(len(subject.Apps)) {
		outcome, err := p.search.run(subject, goal, plan, min(plan.effort, effort), meter)
		effort -= p.search.shapes.work
		switch {
		case outcome == diverges:
			return &Proof{Goal: goal, Shapes: p.search.countShapes(), prover: p, term: t}, nil
		case err != nil, outcome == halts, effort <= 0:
			return nil, err
		}
	}
	return nil, nil
}

// Decide settles a term of S alone, in a few nanoseconds for each of its nodes.
// The proof is nil if it has a normal form, or if it has some other symbol.
func (p *Prover) Decide(t term.Term) (proof *Proof, decided bool) {
	s := p.stateOf(t)
	if s == mixed || !p.hasUsualS() {
		return nil, false
	}
	if s == endless {
		proof = &Proof{Goal: NormalForm, prover: p, term: t}
	}
	return proof, true
}

// Bytes returns the memory that the prover holds, apart from the store's.
func (p *Prover) Bytes() int64 { return int64(cap(p.states)) + p.search.bytes() }

// Release gives back the memory that a long search took.
func (p *Prover) Release() {
	if p.Bytes() > 1<<20 {
		*p = *NewProver(p.rules, p.store)
	}
}
