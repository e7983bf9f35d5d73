package rewrite

import (
	"math"
	"slices"
	"strconv"

	"skiff/rewrite/lambda"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// A standardizer decides whether one term reduces to another, by any steps in
// any order. By the standardization theorem, if it does, then it does so by some
// head steps, and then by reducing each part of that result to the target's
// part. So there is one choice to search: when to stop the head steps.
type standardizer struct {
	store  *term.Store
	system step.System
	meter  *limit.Meter // it counts each claim as a step, as well as each head step

	verdicts  map[claim]verdict
	headSteps int // the most that a claim may take in this pass
	variables int // the count of those made, to go inside lambdas
}

// A claim is that one term reduces to another.
type claim struct{ from, to term.Term }

type verdict uint8

const (
	undecided verdict = iota + 1 // it may hold after more head steps
	holds
	fails
)

// An attempt is the search for the verdict on one claim.
type attempt struct {
	claim   claim
	at      term.Term          // what the head steps have come to
	target  term.Term          // the claim's, with the names at its head unfolded
	visited map[term.Term]bool // the terms before that
	parts   []claim            // the claims on the parts of at that are yet to hold
	matched bool               // whether those would settle it
	unsure  bool               // whether some part was undecided
}

// reduces reports whether from reduces to to. If it does not, and has endless
// head steps, only the meter ends the search.
func (z *standardizer) reduces(from, to term.Term) (bool, error) {
	z.verdicts = map[claim]verdict{}
	// A part that never stops must not hide a later way that works.
	for z.headSteps = 16; ; z.headSteps = 4 * min(z.headSteps, math.MaxInt32/4) {
		v, err := z.pass(claim{from, to})
		if v != undecided || err != nil {
			return v == holds, err
		}
		for c, v := range z.verdicts {
			if v == undecided {
				delete(z.verdicts, c)
			}
		}
	}
}

// pass tries a claim, with a bound on the head steps of it and of each part.
func (z *standardizer) pass(goal claim) (verdict, error) {
	var stack []attempt
	for next := goal; ; {
		if z.known(next) == 0 {
			a := attempt{claim: next, at: next.from}
			err := z.aim(&a)
			if err == nil {
				err = z.match(&a)
			}
			if err != nil {
				return undecided, err
			}
			stack = append(stack, a)
			z.verdicts[next] = undecided // a claim cannot rest on itself
		}
		for {
			if len(stack) == 0 {
				return z.known(goal), nil
			}
			a := &stack[len(stack)-1]
			v, err := z.advance(a)
			if err != nil {
				return undecided, err
			}
			if v == 0 {
				next = a.parts[0]
				break
			}
			z.verdicts[a.claim] = v
			stack = stack[:len(stack)-1]
		}
	}
}

// known returns the verdict on c, or 0 if c has not been tried.
func (z *standardizer) known(c claim) verdict {
	if c.from == c.to {
		return holds
	}
	return z.verdicts[c]
}

// advance returns the verdict of an attempt, or 0 if it first needs one on the
// first of its parts.
func (z *standardizer) advance(a *attempt) (verdict, error) {
	for {
		for a.matched {
			if len(a.parts) == 0 {
				return holds, nil
			}
			v := z.known(a.parts[0])
			switch v {
			case 0:
				return 0, nil
			case holds:
				a.parts = a.parts[1:]
			default:
				a.matched, a.unsure = false, a.unsure || v == undecided
			}
		}
		if len(a.visited) == z.headSteps {
			return undecided, nil
		}
		next, err := z.headStep(a.at)
		if err != nil {
			return undecided, err
		}
		if next == term.None || a.visited[next] {
			if a.unsure {
				return undecided, nil
			}
			return fails, nil
		}
		if a.visited == nil {
			a.visited = map[term.Term]bool{}
		}
		a.visited[next], a.at = true, next
		if err := z.match(a); err != nil {
			return undecided, err
		}
	}
}

// aim sets the target of a. It unfolds each name at the head that takes no
// arguments to do so, since such a name only abbreviates its definition.
func (z *standardizer) aim(a *attempt) error {
	a.target = a.claim.to
	for unfolded := map[term.Term]bool{}; ; {
		head := a.target
		for z.isApplication(head) {
			head, _ = z.store.Parts(head)
		}
		if _, ok := z.system.Rule(head); !ok || unfolded[head] {
			return nil
		}
		unfolded[head] = true
		next, err := z.headStep(a.target)
		if err != nil {
			return err
		}
		a.target = next
		if err := z.meter.Step(); err != nil {
			return err
		}
	}
}

// match pairs the parts of a.at with those of the target, if they have one shape.
func (z *standardizer) match(a *attempt) error {
	s := z.store
	from, to := a.at, a.target
	a.parts = a.parts[:0]
	for from != to && z.isApplication(from) && z.isApplication(to) {
		var args claim
		from, args.from = s.Parts(from)
		to, args.to = s.Parts(to)
		a.parts = append(a.parts, args)
	}
	a.matched = from == to
	if !a.matched && z.isLambda(from) && z.isLambda(to) {
		z.variables++
		v := lambda.Variable(s, "?"+strconv.Itoa(z.variables))
		bodies := [2]term.Term{from, to}
		for i, function := range bodies {
			body, err := z.system.Contract(z.meter, s.Apply(function, v))
			if err != nil {
				return err
			}
			bodies[i] = body
		}
		a.parts, a.matched = append(a.parts, claim{bodies[0], bodies[1]}), true
	}
	slices.Reverse(a.parts)
	if err := z.meter.Spend(len(a.parts)); err != nil {
		return err
	}
	return z.meter.Step()
}

func (z *standardizer) isLambda(t term.Term) bool {
	_, _, ok := z.store.AsLambda(t)
	return ok
}

func (z *standardizer) isApplication(t term.Term) bool { return !z.store.IsSymbol(t) && !z.isLambda(t) }

// headStep contracts the redex at the head of t, outside any lambda. It returns
// None if there is none.
func (z *standardizer) headStep(t term.Term) (term.Term, error) {
	s := z.store
	var args []term.Term // the last first
	for {
		if _, ok := z.system.Rule(t); ok {
			break
		}
		if !z.isApplication(t) {
			return term.None, z.meter.Spend(len(args))
		}
		fun, arg := s.Parts(t)
		t, args = fun, append(args, arg)
	}
	t, err := z.system.Contract(z.meter, t)
	if err != nil {
		return term.None, err
	}
	slices.Reverse(args)
	z.meter.Steps += uint64(len(args) / 16) // a long spine is as dear as several steps
	return s.ApplyAll(t, args...), z.meter.Spend(len(args))
}

func (z *standardizer) bytes() int64 {
	const entryBytes = 48 // in a map, of which each step adds at most one
	return z.store.Bytes() + entryBytes*int64(z.meter.Steps)
}
