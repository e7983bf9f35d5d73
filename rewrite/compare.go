package rewrite

import (
	"cmp"
	"context"
	"errors"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// An Answer is the outcome of a check A == B.
type Answer uint8

const (
	Unknown            Answer = iota // a limit came first, or a part has no head normal form
	Equal                            // they reduce to a common term
	ExtensionallyEqual               // they do the same with any arguments
	Different                        // some arguments tell them apart
	Irreducible                      // the left does not reduce to the right, which an arrow claimed
)

func (a Answer) String() string {
	return [...]string{"unknown", "equal", "extensionally equal", "different", "does not reduce"}[a]
}

// Compare says whether a and b are equal, and the same whichever comes first.
// Unknown comes with the error that says why: a limit, the context's cause or
// a *Divergence.
func (r *Reducer) Compare(ctx context.Context, a, b term.Term) (Answer, error) {
	answer, _, err := r.compare(ctx, a, b)
	return answer, err
}

// compare is Compare. With Different it says where.
func (r *Reducer) compare(ctx context.Context, a, b term.Term) (Answer, *Difference, error) {
	if a == term.None || b == term.None {
		return Unknown, nil, term.ErrNone
	}
	if a == b {
		return Equal, nil, nil
	}
	if r.order(a, b) < 0 {
		return r.race(ctx, a, b)
	}
	answer, difference, err := r.race(ctx, b, a)
	if difference != nil {
		difference.Left, difference.Right = difference.Right, difference.Left
	}
	return answer, difference, err
}

// order compares two unequal terms by their text, and not by their numbers,
// which depend on what was read first.
func (r *Reducer) order(a, b term.Term) int {
	s := r.store
	for !s.IsSymbol(a) && !s.IsSymbol(b) {
		funA, argA := s.Parts(a)
		funB, argB := s.Parts(b)
		a, b = funA, funB
		if funA == funB {
			a, b = argA, argB
		}
	}
	if !s.IsSymbol(a) || !s.IsSymbol(b) {
		return cmp.Compare(s.Size(a), s.Size(b))
	}
	return cmp.Or(cmp.Compare(s.Symbol(a).Name, s.Symbol(b).Name), cmp.Compare(s.Symbol(a).Home, s.Symbol(b).Home))
}

// grace is what the exact search may cost to better ExtensionallyEqual.
const grace = 1 << 21

// race has two searches take turns on one graph, so that each has the use of
// the other's steps. The exact one looks for a common term, and the extensional
// one for a difference. Either may be endless when the other is not.
func (r *Reducer) race(ctx context.Context, a, b term.Term) (Answer, *Difference, error) {
	both, err := r.load(ctx, r.store.ApplyAll(term.X, a, b))
	if err != nil {
		return Unknown, nil, err
	}
	a, b = r.store.Parts(both)
	_, a = r.store.Parts(a)
	if a == b {
		return Equal, nil, nil
	}
	r.supervisor.needed = [2]term.Term{a, b}
	r.machine.Split()
	exact, loose := &r.searches[0], &r.searches[1]
	defer exact.end()
	defer loose.end()
	if err := exact.start(r, false); err != nil {
		return Unknown, nil, err
	}
	if err := loose.start(r, true); err != nil {
		return Unknown, nil, err
	}
	r.drop(2, 0)
	for round := 0; ; round++ {
		if !exact.over && (loose.over || exact.cost <= 4*loose.cost) {
			err = exact.round()
			r.drop(r.machine.Depth(), 0)
		} else {
			err = loose.round()
		}
		r.supervisor.held = exact.bytes() + loose.bytes()
		if err == nil {
			answer, difference := loose.count(ctx, a, b)
			if answer == Equal || answer == Different {
				return answer, difference, nil
			}
		}
		_, atLimit := errors.AsType[*limit.Error](err)
		switch {
		case loose.mismatch:
			return Different, loose.difference(), nil
		case exact.agrees(), round == 0 && !exact.mismatch && err == nil && r.meet(a, b):
			return Equal, nil, nil
		case loose.agrees() && (exact.over || atLimit || exact.cost > 4*loose.cost+grace):
			return ExtensionallyEqual, nil, nil
		case err != nil:
			return Unknown, nil, err
		case exact.over && loose.over:
			return Unknown, nil, loose.doubt
		}
	}
}

// meet reports whether a few tree steps take a and b to a common term, where a
// name without parameters is the same as its definition.
func (r *Reducer) meet(a, b term.Term) bool {
	const steps, symbols = 64, 1 << 13 // for each side, in all
	side := map[term.Term]term.Term{}
	for _, t := range [...]term.Term{a, b} {
		st := r.briefly(t, Outer, r.plenty())
		if st == nil {
			return false
		}
		st.DisableProofs()
		left := uint64(symbols)
		for ok := true; ok && st.Steps() < steps; _, ok, _ = st.Step() {
			if !st.Size().IsUint64() || st.Size().Uint64() > left {
				break
			}
			left -= st.Size().Uint64()
			lean := st.Lean()
			if other, ok := side[lean]; ok && other != t {
				return true
			}
			side[lean] = t
		}
	}
	return r.soonReduces(a, b) || r.soonReduces(b, a)
}

// soonReduces reports whether a brief search finds that a reduces to b.
func (r *Reducer) soonReduces(a, b term.Term) bool {
	if r.system == nil {
		r.system = step.Combinators(r.rules, r.store)
	}
	z := standardizer{store: r.store, system: r.system}
	z.meter = limit.Set{Steps: 256, Memory: z.store.Bytes() + 1<<20}.Meter(r.supervisor.ctx, z.bytes)
	reduces, _ := z.reduces(a, b) // an error is only the end of the search
	return reduces
}
