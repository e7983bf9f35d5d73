package rewrite

import (
	"context"
	"strconv"

	"skiff/rewrite/graph"
	"skiff/rewrite/halt"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

type (
	// A Stepper is a reduction that goes one tree step at a time.
	Stepper = step.Stepper
	// A Strategy chooses the redex of each step. *Strategy is a flag value.
	Strategy = step.Strategy
	// A *Divergence is the error for a term that provably has no normal form.
	Divergence = step.Divergence
	// A *Loop is the error for a trace that provably never ends under Inner.
	Loop = step.Loop
)

// The strategies: leftmost-outermost, leftmost-innermost, and the head alone.
const (
	Outer = step.Outer
	Inner = step.Inner
	Head  = step.Head
)

// A Reducer puts the two engines to work on the terms of one store. It serves
// one goroutine, and outlasts resets of the store and changes to the rules.
type Reducer struct {
	Limits limit.Set // for each call
	// SkipProofs has a check go on to its limit, with no search for a proof that a part diverges.
	SkipProofs bool

	rules      term.Rules
	store      *term.Store
	meter      limit.Meter  // for the call in hand
	held       func() int64 // Reducer.bytes, bound once
	consultant func() error // Reducer.consult, likewise
	machine    *graph.Machine
	stepper    *Stepper
	system     step.System // the rules, if the call in hand has needed them so
	prover     *halt.Prover
	supervisor supervisor
	beta       *Reducer  // for Beta, on rules that are compiled with no eta step
	searches   [2]search // those of a check, kept for their memory
	folds      foldTable
}

// NewReducer returns a reducer that has no limits.
func NewReducer(rules term.Rules, s *term.Store) *Reducer {
	r := &Reducer{rules: rules, store: s, machine: graph.New(rules), stepper: step.New(rules, s), prover: halt.NewProver(rules, s)}
	r.held, r.consultant = r.bytes, r.consult
	r.machine.Yield = r.watch
	return r
}

// A Result is a reduced term, and the graph steps that it took.
type Result struct {
	Term  term.Term
	Steps uint64 // set on errors too
}

// Eval returns the normal form of t. That may be a small graph for a huge
// tree: the Output limit is left to the caller.
func (r *Reducer) Eval(ctx context.Context, t term.Term) (Result, error) {
	return r.eval(ctx, t, normalForm)
}

// EvalHead reduces t until its head is no redex.
func (r *Reducer) EvalHead(ctx context.Context, t term.Term) (Result, error) {
	return r.eval(ctx, t, headForm)
}

func (r *Reducer) eval(ctx context.Context, t term.Term, want goal) (result Result, err error) {
	t, err = r.load(ctx, t)
	if err == nil {
		r.supervisor.subject = t
		_, err = r.reduce(want)
	}
	if err == nil {
		result.Term, err = r.machine.Read()
	}
	result.Steps = r.machine.Steps()
	return result, err
}

// Trace starts to reduce t by tree steps. The stepper is valid until the
// reducer's next call.
func (r *Reducer) Trace(ctx context.Context, t term.Term, strategy Strategy) *Stepper {
	r.supervisor = supervisor{ctx: ctx, subject: t, goal: normalForm, due: firstLook}
	if strategy == Head {
		r.supervisor.goal = headForm
	}
	r.meter.Restart(ctx, r.Limits, nil) // the stepper counts its own steps
	r.stepper.Start(ctx, t, strategy, r.Limits)
	if r.stepper.Err() == term.ErrLambda {
		if compiled, err := Eta.Compile(ctx, r.store, t, r.Limits); err == nil {
			return r.Trace(ctx, compiled, strategy)
		}
	}
	r.stepper.Consult(r.consultant)
	return r.stepper
}

// Release gives back the memory that a big term took. The next call would too.
func (r *Reducer) Release() { r.machine.Release() }

// load is start for a term from outside, which may hold lambdas. It returns t
// with those compiled.
func (r *Reducer) load(ctx context.Context, t term.Term) (term.Term, error) {
	err := r.start(ctx, t)
	if err != term.ErrLambda {
		return t, err
	}
	t, err = Eta.Compile(ctx, r.store, t, r.Limits)
	if err != nil {
		return term.None, err
	}
	return t, r.start(ctx, t)
}

// start leaves t alone on the machine's stack.
func (r *Reducer) start(ctx context.Context, t term.Term) error {
	r.supervisor = supervisor{ctx: ctx, needed: [2]term.Term{t}, due: firstLook, freeVisits: firstLook + 8*r.maxNodes(t)}
	r.system = nil
	lim := r.Limits
	lim.Output = 0 // a graph may stand for a tree of any size
	r.meter.Restart(ctx, lim, r.held)
	r.machine.Start(r.store, &r.meter)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return r.machine.Push(t)
}

// bytes returns the memory that the call in hand holds.
func (r *Reducer) bytes() int64 { return r.machine.Bytes() + r.supervisor.held }

// maxNodes bounds the distinct parts of t, without a walk.
func (r *Reducer) maxNodes(t term.Term) uint64 { return min(r.store.Size(t), uint64(t)) }

// fresh returns the i-th of the inert symbols that no text can name.
func (r *Reducer) fresh(i int) term.Term {
	const firstNames = "?0?1?2?3?4?5?6?7?8?9" // these need no new string
	if 0 <= i && i < len(firstNames)/2 {
		return r.store.Intern(term.Symbol{Name: firstNames[2*i : 2*i+2], Home: term.Fresh})
	}
	return r.store.Intern(term.Symbol{Name: "?" + strconv.Itoa(i), Home: term.Fresh})
}

// applyTo applies the top of the stack to each of args.
func (r *Reducer) applyTo(args ...term.Term) error {
	for _, arg := range args {
		if err := r.machine.Push(arg); err != nil {
			return err
		}
		r.machine.Apply()
	}
	return nil
}

// beginList puts the inert X under the top of the stack. Applied to graphs, it
// holds them as one, and Split gives them back.
func (r *Reducer) beginList() error {
	err := r.machine.Push(term.X)
	if err == nil {
		r.machine.Roll(1)
	}
	return err
}

// drop pops n graphs from under the top kept ones.
func (r *Reducer) drop(n, kept int) {
	for range n {
		r.machine.Roll(kept)
		r.machine.Pop()
	}
}
