package rewrite

import (
	"context"

	"skiff/rewrite/halt"
	"skiff/term"
	"skiff/term/limit"
)

// These keep proofs to a small share of the time. Work is counted in graph steps.
const (
	workPerTreeStep = 2048 // pays for one step of the stepper's search for a loop
	leastTreeSteps  = 64   // that it always gets
	workPerUnit     = 384  // pays for one unit of the stepper's ration, which bounds big steps too
	unitsPerNode    = 8    // that it takes to load a term
	workPerEffort   = 512  // pays for one unit of the prover's effort
	leastEffort     = 500  // that is worth starting the prover for

	treeStepWork = 8 // what a step of a trace counts as
	symbolWork   = 4 // and a symbol that it prints

	// A term that has met a limit loses nothing by a longer search. It gets
	// about as long again as it has had, up to this much more effort.
	lastEffort = 100_000
	// certificateEffort is spent on a term that is known to diverge.
	certificateEffort = 2_000_000
)

// proofs is the account of one call's search for a proof of divergence.
type proofs struct {
	spent  uint64 // the effort given to the prover so far
	bonus  uint64 // effort beyond its share
	read   bool   // the S automaton has read the subject
	sAlone bool   // and it is a term that the automaton decides
}

// A ration bounds the stepper's search for a loop, in the units of Stepper.Ration.
type ration uint64

// share returns the ration for a routine look at a term that may well halt.
func (r *Reducer) share() ration { return ration(r.work() / workPerUnit) }

// plenty returns the ration for a term that is stuck, or has met a limit.
func (r *Reducer) plenty() ration { return 1<<16 + 16*r.share() }

// disprove returns a *Divergence if it finds in its share of the time that t
// can never meet the goal. A loop is looked for first, as the plainer reason.
func (r *Reducer) disprove(t term.Term, want goal, units ration) error {
	if proof := r.findLoop(t, want, units); proof != nil {
		return proof
	}
	return r.prove(t, want)
}

// findLoop gives the stepper its share.
func (r *Reducer) findLoop(t term.Term, want goal, units ration) error {
	strategy := Outer
	if want == headForm {
		strategy = Head
	}
	st := r.briefly(t, strategy, units)
	if st == nil {
		return nil
	}
	_, more, err := st.Step()
	for more {
		_, more, err = st.Step()
	}
	proof, ok := err.(*Divergence)
	if !ok || want == betaForm && !proof.Beta {
		return nil
	}
	proof.Term, proof.Head = t, want == headForm
	return proof
}

// briefly starts the stepper under limits that keep it to its share. It returns
// nil if t may be too big even to load.
func (r *Reducer) briefly(t term.Term, strategy Strategy, units ration) *Stepper {
	steps, nodes := leastTreeSteps+r.work()/workPerTreeStep, r.maxNodes(t)
	if r.supervisor.proofs.bonus > 0 {
		steps *= 2
	}
	loading := ration(unitsPerNode * nodes)
	if loading >= units {
		return nil
	}
	r.stepper.Start(r.supervisor.ctx, t, strategy, limit.Set{
		Steps:  steps,
		Memory: r.store.Bytes() + r.stepper.Bytes() + 1<<20 + 256*int64(nodes+steps),
	})
	r.stepper.Ration(int64(units - loading))
	return r.stepper
}

// provable returns what the prover has to rule out. A beta normal form may
// exist where a normal form does not, as for S K (W W W), but it needs a head.
func (g goal) provable() halt.Goal {
	if g == normalForm {
		return halt.NormalForm
	}
	return halt.HeadForm
}

// prove gives the prover half of the effort that the work so far has paid for.
// So however often it is called, the prover keeps to its share.
func (r *Reducer) prove(t term.Term, want goal) error {
	account := &r.supervisor.proofs
	var proof *halt.Proof
	// The automaton takes less time for a node than loading it did.
	if want == normalForm && t == r.supervisor.subject && !account.read && (r.work() >= r.maxNodes(t) || account.bonus > 0) {
		account.read = true
		proof, account.sAlone = r.prover.Decide(t)
	}
	effort := (r.work()/workPerEffort + account.bonus - account.spent) / 2
	if proof == nil && effort >= max(leastEffort, r.maxNodes(t)) {
		account.spent += effort
		// If a limit or the context stops it, the reduction may still go on, or will find out.
		proof, _ = r.search(r.supervisor.ctx, t, want.provable(), effort)
		r.prover.Release()
	}
	if proof == nil {
		return nil
	}
	headless := proof.Goal == halt.HeadForm
	return &Divergence{Proof: proof.String(), Beta: headless, Term: t, Head: headless}
}

// proveHeadless is for a call that has no subject. It tries the terms that the
// call began with, which may be far smaller than its graph is now.
func (r *Reducer) proveHeadless() error {
	for _, t := range r.supervisor.needed {
		if t == term.None {
			continue
		}
		if proof := r.prove(t, headForm); proof != nil {
			return proof
		}
	}
	return nil
}

// search runs the prover on a meter of its own, with a small share of the memory
// that it gives back before the reduction goes on.
func (r *Reducer) search(ctx context.Context, t term.Term, unreached halt.Goal, effort uint64) (*halt.Proof, error) {
	meter := limit.Set{Memory: r.Limits.Memory / 8, Budget: r.Limits.Budget}.Meter(ctx, r.prover.Bytes)
	return r.prover.Prove(t, unreached, int(min(effort, 1<<30)), meter)
}

// atLimit lets the next search be the longer one for a term that has met a limit.
func (r *Reducer) atLimit() {
	account := &r.supervisor.proofs
	account.bonus = max(account.bonus, min(r.work()/4+1, lastEffort))
}

// consult is what a trace's stepper calls at doubling steps, and at its limit.
func (r *Reducer) consult() error {
	s := &r.supervisor
	s.traced = treeStepWork * r.stepper.Steps()
	if r.stepper.Steps() == r.Limits.Steps {
		r.atLimit()
	}
	return r.prove(s.subject, s.goal)
}

// Printed tells the reducer that a term of its trace, of so many symbols, is
// about to be printed. That takes time, which pays for a search for a proof.
// If one is found, Printed returns it as a *Divergence.
func (r *Reducer) Printed(symbols uint64) error {
	s := &r.supervisor
	s.printed += min(symbols, 1<<32)
	switch {
	case r.Limits.Fits(s.printed) != nil:
		r.atLimit()
	case r.work() < s.due:
		return nil
	}
	r.postpone()
	return r.prove(s.subject, s.goal)
}

// Certificate returns a certificate for d, in the form that package halt/check
// verifies, or "" if the prover finds none. The store and the rules have to be
// as they were when the reducer gave d.
func (r *Reducer) Certificate(ctx context.Context, d *Divergence) (string, error) {
	if d.Term == term.None {
		return "", nil
	}
	defer r.prover.Release()
	unreached := halt.NormalForm
	if d.Head {
		unreached = halt.HeadForm
	}
	proof, err := r.search(ctx, d.Term, unreached, certificateEffort+r.supervisor.proofs.spent+r.maxNodes(d.Term))
	if proof == nil {
		return "", err
	}
	return proof.Certificate(), nil
}
