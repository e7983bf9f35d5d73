package step

import (
	"fmt"
	"math/bits"
	"slices"

	"skiff/term"
)

// A Divergence is a proof that a term has no normal form.
type Divergence struct {
	Proof string // one short line
	// Beta says that there is no beta normal form either, since no function
	// could throw the endless part away, as S K does its argument.
	Beta bool
	// Term, unless it is None, has no normal form, and with Head no head normal
	// form either. It is the input, what that was reduced to, or a part that it needs.
	Term term.Term
	Head bool
}

func (d *Divergence) Error() string { return "diverges: " + d.Proof }

// A Loop is a proof that the chosen strategy never ends. Another one may.
type Loop struct {
	Proof string // one short line
}

func (l *Loop) Error() string { return "loops under this strategy: " + l.Proof }

// proofs is a Stepper's search for a proof that its reduction never ends.
type proofs struct {
	wanted   bool
	found    error
	redex    mark         // an earlier redex
	goal     mark         // an earlier term whose normal form was needed
	lastWork uint64       // the number of the last step that was no selection
	prover   func() error // the caller's, or nil
}

// DisableProofs lets this reduction go on round a loop.
func (st *Stepper) DisableProofs() { st.proofs = proofs{} }

// Consult gives this reduction another way to prove that it never ends. Step
// calls prove after 16, 32, 64… steps and at the step limit, unless proofs are
// disabled or it has one of its own. An error from prove ends the reduction.
func (st *Stepper) Consult(prove func() error) { st.proofs.prover = prove }

// proof returns the reason not to take the next step, if one is known.
func (st *Stepper) proof() error {
	p := &st.proofs
	if p.found == nil && st.strategy == Parallel {
		_, _, p.found = st.parallel.outer.Step()
	}
	if p.found == nil && p.prover != nil && st.proverIsDue() {
		p.found = p.prover()
	}
	return p.found
}

func (st *Stepper) proverIsDue() bool {
	steps := st.Steps()
	return steps >= 16 && bits.OnesCount64(steps) == 1 || steps > 0 && steps == st.meter.Limits().Steps
}

// A mark is a subterm that later ones are compared with. It moves on at
// doubling intervals (Brent's method), and whenever the zipper leaves it, so
// that a match is always with something that the marked term alone led to.
type mark struct {
	node  ref   // zero once the zipper has left it
	depth int   // the length of the path to it
	args  int32 // how many arguments it was applied to
	step  uint64

	age      uint64 // the chances to move that it has had in this interval
	interval uint64
}

// advance moves m to the focus, if it is due to move.
func (st *Stepper) advance(m *mark) {
	m.age++
	if m.age > m.interval {
		*m = mark{interval: 2*m.interval + 1}
	}
	if m.node == 0 {
		m.node, m.depth, m.args, m.step = st.focus, len(st.path), st.top().args, st.Steps()
	}
}

// dropIfBelow forgets the mark if the zipper has come up past it, to depth.
func (m *mark) dropIfBelow(depth int) {
	if depth < m.depth {
		m.node = 0
	}
}

// watchRedex looks for the marked redex M in the focus, which is the next one.
// The steps between the two stayed within M, and used none of its arguments.
//
// Under Outer and Head they were head steps, so M alone reduces to the focus
// and perhaps some more arguments. If the two have one lean form L, and some
// step was no selection, then L reduces to L at the head, with a head step on
// the way. So it does for ever, and has no head normal form.
//
// Under the other strategies the two must be the same term. An innermost
// strategy does the same to it wherever it stands, and so loops. RightOuter
// loops unless the new M has arguments that could change its course.
func (st *Stepper) watchRedex() {
	if !st.proofs.wanted || st.strategy == Parallel {
		return
	}
	m := &st.proofs.redex
	if st.proofs.lastWork > m.step && st.focusMatches(m) {
		deeper := len(st.path) - m.depth
		moreArgs := int(st.top().args - m.args)
		switch {
		case deeper == 0:
			st.prove(m, "comes back")
		case moreArgs == deeper:
			st.prove(m, "comes back at its own head, with more arguments,")
		case moreArgs <= 0 || st.strategy.innermost():
			st.prove(m, "comes back inside itself")
		}
	}
	st.advance(m)
}

// watchGoal looks for the marked term in the focus, which is the whole term, or
// a whole argument of a head that will never fire. The normal form of a marked
// term would contain that of the focus, so the two cannot be one.
func (st *Stepper) watchGoal() {
	if !st.proofs.wanted || st.strategy != Outer {
		return
	}
	m := &st.proofs.goal
	if st.focusMatches(m) {
		st.prove(m, "comes back inside itself")
	}
	st.advance(m)
	st.proofs.redex = mark{}
}

// focusMatches reports whether the focus has the lean form of the marked term.
func (st *Stepper) focusMatches(m *mark) bool {
	h := &st.heap
	return m.node != 0 && st.proofs.found == nil && h.same(h.nodes[m.node].lean, h.nodes[st.focus].lean)
}

// prove records that the marked term has come back.
func (st *Stepper) prove(m *mark, how string) {
	h := &st.heap
	shown, upTo := m.node, ""
	if !h.same(m.node, st.focus) {
		shown, upTo = h.nodes[m.node].lean, ", up to I and K redexes"
	}
	proof := comesBack(h.store.Brief(h.export(shown)), how, st.Steps()-m.step) + upTo
	if !st.strategy.normalizing() {
		st.proofs.found = &Loop{Proof: proof}
		return
	}
	mayBeDropped := slices.ContainsFunc(st.path, func(f frame) bool {
		return !f.inFunction() && h.nodes[f.other].need != inert
	})
	st.proofs.found = &Divergence{Proof: proof, Beta: !mayBeDropped}
}

func comesBack(subject, how string, steps uint64) string {
	if steps == 1 {
		return fmt.Sprintf("%s %s every step", subject, how)
	}
	return fmt.Sprintf("%s %s every %d steps", subject, how, steps)
}
