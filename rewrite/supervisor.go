package rewrite

import (
	"context"
	"fmt"

	"skiff/rewrite/graph"
	"skiff/term"
	"skiff/term/limit"
)

// A supervisor holds the state of one call of a Reducer. Each time that the
// work done has doubled, it looks for a proof that the reduction never ends.
type supervisor struct {
	ctx context.Context

	// subject is the term that the call began with. It is None if the call
	// reduces only parts of that, as a check does.
	subject term.Term
	// needed has the terms, or None, without whose heads the call gets nowhere.
	needed  [2]term.Term
	goal    goal // of the subject, or else of the graph being reduced
	running bool // the machine is reducing, and may be paused

	visits     uint64 // heads asked for: a cyclic graph has endless ones, at no step
	freeVisits uint64 // how many of those the step limit lets through
	traced     uint64 // the work of a trace's steps
	printed    uint64 // the symbols that a trace has printed
	due        uint64 // the work at which to look next
	provedAt   uint64 // the work at the latest proof, if the call has gone on from one

	held   int64 // bytes that the caller holds, beside the machine's
	proofs proofs
}

// A goal is the form that the top of the machine's stack has to reach.
type goal uint8

const (
	headForm goal = iota + 1
	betaForm      // a head form now, and the same for each argument later
	normalForm
)

// firstLook is the work that comes before any search for a proof.
const firstLook = 1 << 14

// work returns what the call has done so far, in graph steps or their like.
func (r *Reducer) work() uint64 {
	s := &r.supervisor
	return r.meter.Steps + s.visits + s.traced + symbolWork*s.printed
}

// postpone puts off the next look until the work has doubled.
func (r *Reducer) postpone() { r.supervisor.due = 2*r.work() - r.supervisor.provedAt }

// reduce takes the top of the stack to the goal, and describes a head form.
func (r *Reducer) reduce(want goal) (spine graph.Spine, err error) {
	err = r.supervise(want, func() (err error) {
		if want == normalForm {
			return r.machine.Normalize()
		}
		spine, err = r.machine.Head()
		return err
	})
	return spine, err
}

// supervise runs work, which takes the top of the stack towards the goal and
// can go on after a pause, and looks for a proof that it never gets there.
func (r *Reducer) supervise(want goal, work func() error) error {
	if err := r.visit(); err != nil {
		return err
	}
	s := &r.supervisor
	s.goal = want
	err := graph.ErrPaused
	for err == graph.ErrPaused {
		if r.work() >= s.due {
			if proof := r.routineLook(); proof != nil {
				return proof
			}
		}
		s.running = true
		err = work()
		s.running = false
	}
	if err == nil {
		return nil
	}
	return r.lastLook(err)
}

// lastLook returns a proof in place of the error that stopped the machine, if it finds one.
func (r *Reducer) lastLook(err error) error {
	s := &r.supervisor
	_, atLimit := err.(*limit.Error)
	if atLimit {
		r.atLimit()
	}
	var proof error
	switch {
	case isStuck(err):
		proof = r.look(r.plenty())
	case atLimit && s.subject != term.None: // there is no memory to read the graph with
		proof = r.prove(s.subject, s.goal)
	}
	switch {
	case proof != nil:
		return proof
	case atLimit && s.proofs.sAlone:
		return fmt.Errorf("the automaton for S alone says that this halts, but it is %w", err)
	}
	err = explain(err)
	if cycle, ok := err.(*Divergence); ok && cycle.Term == term.None {
		cycle.Term, cycle.Head = s.subject, s.goal == headForm
	}
	return err
}

// watch is what the machine calls between steps, every so often. When a look
// is due, it pauses the machine only if the graph has to be read.
func (r *Reducer) watch() error {
	s := &r.supervisor
	if !s.running || r.work() < s.due {
		return nil
	}
	const longWork = 1 << 22 // after which a call with no subject pauses, whatever that costs
	if r.isGraphSmall() || s.subject == term.None && r.work() >= longWork {
		return graph.ErrPaused
	}
	return r.routineLook()
}

// visit counts a head that is asked for. Past what the input accounts for,
// these are held to the step limit, as steps are.
func (r *Reducer) visit() error {
	s := &r.supervisor
	s.visits++
	if r.Limits.Steps != 0 && s.visits > s.freeVisits && s.visits-s.freeVisits > r.Limits.Steps {
		return &limit.Error{Kind: limit.Steps, Max: r.Limits.Steps}
	}
	return nil
}

// isStuck reports whether err is about one graph, and leaves the others usable.
func isStuck(err error) bool {
	over, ok := err.(*limit.Error)
	return ok && over.Kind == limit.Steps || err == graph.ErrBlackHole || err == graph.ErrCyclic
}

// explain turns the machine's own proofs into a *Divergence.
func explain(err error) error {
	if err == graph.ErrBlackHole || err == graph.ErrCyclic {
		return &Divergence{Proof: err.Error()}
	}
	return err
}

// routineLook is the look that is due, at a term that may well halt.
func (r *Reducer) routineLook() error {
	r.postpone()
	proof := r.look(r.share())
	if proof != nil { // a list goes on to its next item, which must not take twice as long
		r.supervisor.provedAt, r.supervisor.due = r.work(), r.work()+firstLook
	}
	return proof
}

// look returns a *Divergence if it finds that the top of the stack can never
// meet the goal. It tries the subject, and then the graph as it is now.
func (r *Reducer) look(units ration) error {
	if r.SkipProofs {
		return nil
	}
	s := &r.supervisor
	var proof error
	if s.subject != term.None {
		proof = r.disprove(s.subject, s.goal, units)
	}
	if proof == nil && !s.running && (s.subject == term.None || r.isGraphSmall()) {
		// Any real error is one that the machine will meet again.
		if t, err := r.machine.ReadWithin(int(units / 2)); err == nil {
			proof = r.disprove(t, s.goal, units)
		}
	}
	if proof == nil && s.subject == term.None {
		proof = r.proveHeadless()
	}
	return proof
}

// isGraphSmall reports whether the work done pays for a look at the graph. The
// subject shows a loop near the start. A later one shows only in the graph, but
// to read that, and to go on afterwards, costs a walk over it.
func (r *Reducer) isGraphSmall() bool { return r.work() > 4*uint64(r.machine.Bytes()) }

// peek reads the top of the stack. It returns None if that takes more new terms
// than the work done pays for, and so many besides.
func (r *Reducer) peek(besides int) term.Term {
	t, err := r.machine.ReadWithin(firstLook + int(r.work()/256) + besides)
	if err != nil {
		return term.None // the machine will meet any real error again
	}
	return t
}
