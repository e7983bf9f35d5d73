package rewrite

import (
	"context"

	"skiff/rewrite/graph"
	"skiff/term"
	"skiff/term/limit"
)

// A lookout gives the stepper a small share of the machine's time, at doubling
// amounts of work, to prove that the machine is wasting the rest.
type lookout struct {
	ctx context.Context

	visits uint64 // heads asked for: a cyclic graph has endless ones, at no step
	free   uint64 // visits that the step limit lets through
	held   int64  // bytes that the caller holds, beside the machine's
	due    uint64 // the work at which to look next

	subject term.Term // what the machine started from, if it is reducing all of it
	goal    goal      // set while the machine is reducing
}

// A goal is the form that the top of the stack has to have.
type goal uint8

const (
	headForm goal = iota + 1
	betaForm      // a head form now, and the same for each argument later
	normalForm
)

const (
	firstLook = 1 << 14
	share     = 1 << 11 // graph steps to each of the stepper's
)

func (r *Reducer) work() uint64 { return r.meter.Steps + r.lookout.visits }

// watch is the machine's Yield.
func (r *Reducer) watch() error {
	l := &r.lookout
	if l.goal == 0 || r.work() < l.due {
		return nil
	}
	if r.mayPeek() {
		return graph.ErrPaused
	}
	l.due = 2 * r.work()
	return r.disprove(l.subject, l.goal)
}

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
	for l := &r.lookout; ; {
		if r.work() >= l.due {
			l.due = 2 * r.work()
			if err := r.look(want); err != nil {
				return err
			}
		}
		l.goal = want
		err := work()
		l.goal = 0
		if err == graph.ErrPaused {
			continue
		}
		if !isStuck(err) {
			return err
		}
		if proof := r.look(want); proof != nil {
			return proof
		}
		return explain(err)
	}
}

// visit counts a head that is asked for. Past what the input accounts for,
// these are held to the step limit, as steps are.
func (r *Reducer) visit() error {
	l := &r.lookout
	if l.visits++; r.Limits.Steps != 0 && l.visits > l.free && l.visits-l.free > r.Limits.Steps {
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

// look returns a *Divergence if it finds that the top can never meet the goal.
func (r *Reducer) look(want goal) error {
	if t := r.lookout.subject; t != term.None {
		if proof := r.disprove(t, want); proof != nil || !r.mayPeek() {
			return proof
		}
	}
	if t := r.peek(0); t != term.None {
		return r.disprove(t, want)
	}
	return nil
}

// mayPeek reports whether a look should take in the graph. The subject shows a
// loop near the start. A later one shows only in the graph, but to read that,
// and to go on afterwards, costs a walk over it.
func (r *Reducer) mayPeek() bool {
	return r.lookout.subject == term.None || r.work() > 4*uint64(r.machine.Bytes())
}

// peek reads the top of the stack. It returns None if that takes more new terms
// than the work done pays for, and so many besides.
func (r *Reducer) peek(besides int) term.Term {
	t, err := r.machine.ReadWithin(firstLook + int(r.work()/256) + besides)
	if err != nil {
		return term.None // the machine will meet any real error again
	}
	return t
}

// disprove returns a *Divergence if the stepper finds in its share of the time
// that t can never meet the goal.
func (r *Reducer) disprove(t term.Term, want goal) error {
	strategy := Outer
	if want == headForm {
		strategy = Head
	}
	st := r.briefly(t, strategy)
	for st != nil {
		if _, ok, err := st.Step(); !ok {
			if proof, ok := err.(*Divergence); ok && (proof.Beta || want != betaForm) {
				return proof
			}
			break
		}
	}
	return nil
}

// briefly starts the stepper under limits that keep it to its share. It returns
// nil if t may be too big even to load.
func (r *Reducer) briefly(t term.Term, strategy Strategy) *Stepper {
	steps, nodes := 128+r.work()/share, r.maxNodes(t)
	if nodes > 32*steps {
		return nil
	}
	polls := 1 + steps/64 // bounds the work that is no step, such as a numeral's
	r.stepper.Start(r.lookout.ctx, t, strategy, limit.Set{
		Steps:  steps,
		Memory: r.store.Bytes() + r.stepper.Bytes() + 1<<20 + 256*int64(nodes+steps),
		Watch: func(uint64, int64) error {
			if polls == 0 {
				return graph.ErrPaused
			}
			polls--
			return nil
		},
	})
	return r.stepper
}
