package flatten

import (
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// A Plan is a way to flatten every term of one shape with the same R and F as
// the five rules, but with their steps in a better order.
type Plan struct {
	// Length is the number of symbols in the flat form. It is never more than
	// the five rules give, and for n > 2 symbols never more than 3·2^(n−3) + 1.
	// It is term.Huge from 2^61 up, and such a plan cannot be carried out.
	Length uint64
	// Shortest says that no shorter flat term reduces to the original by the
	// rules for R and F, with the original's own symbols taken as inert.
	Shortest bool

	moves []move // after which the mixed order takes over
}

// Shrink searches for a short flat form of t. It gives the same plan on every
// run. Besides one pass over the DAG, it does at most about a second of work in
// 100 MB, however big t or its flat form is.
func Shrink(m *limit.Meter, s *term.Store, t term.Term) (Plan, error) {
	p, start, err := startOf(m, s, t)
	if err != nil || start.length == term.Huge {
		return Plan{Length: term.Huge}, err
	}
	x := search{shapes: p, meter: m, best: start}
	if _, err := x.explore(start, false); err != nil {
		return Plan{}, err
	}
	shortest := false
	if x.best.length-start.form.tail <= maxProved {
		shortest, err = x.explore(start, true)
	}
	plan := Plan{Length: x.best.length, Shortest: shortest}
	for st := x.best; st.from != nil; st = st.from {
		plan.moves = append(plan.moves, st.move)
	}
	slices.Reverse(plan.moves)
	return plan, err
}

// ShrinkBound returns a length that Shrink does not exceed, or term.Huge. It
// takes one pass over the DAG, and does not search.
func ShrinkBound(m *limit.Meter, s *term.Store, t term.Term) (uint64, error) {
	_, start, err := startOf(m, s, t)
	return start.length, err
}

// startOf returns the state of t before any move.
func startOf(m *limit.Meter, s *term.Store, t term.Term) (*shapes, *state, error) {
	p, hopeless := newShapes(), false
	form, err := term.FoldWithin(m, s, t,
		func(term.Term) shape { return shape{} },
		func(_ term.Term, fun, arg shape) shape {
			if hopeless {
				return shape{}
			}
			form := p.apply(fun, arg)
			hopeless = p.length(0, form) == tooLong
			if !arg.isSymbol() && len(p.cores)%1024 == 0 {
				_ = m.Reserve(coreBytes * int64(len(p.cores))) // the fold returns the error
			}
			return form
		})
	if hopeless {
		return p, &state{length: term.Huge}, err
	}
	return p, &state{form: form, length: p.length(0, form)}, err
}

// Flat returns the flat form of t, which must have the shape that the plan was
// made for. Unlike Stream, it holds the whole form in memory.
func (plan Plan) Flat(m *limit.Meter, s *term.Store, t term.Term) (term.Flat, error) {
	flat, err := plan.spell(m, s, t)
	if err != nil {
		return nil, err
	}
	_, unmask := masking(s)
	return func(yield func(term.Term, uint64) bool) {
		for _, sym := range flat {
			if !yield(unmask.apply(sym), 1) {
				return
			}
		}
	}, nil
}

// Trace returns the derivation of Flat: t, and then the whole term after each
// use of rule 3 or 4. Each term has one symbol more than the last.
func (plan Plan) Trace(m *limit.Meter, s *term.Store, t term.Term) ([]term.Term, error) {
	flat, err := plan.spell(m, s, t)
	if err != nil {
		return nil, err
	}
	// Any reduction of the flat form, read backwards, is a derivation.
	_, unmask := masking(s)
	var lines []term.Term
	for line := s.ApplyAll(flat[0], flat[1:]...); line != term.None; line = contract(s, line) {
		if err := m.Spend(len(flat)); err != nil {
			return nil, err
		}
		lines = append(lines, s.Replace(line, unmask.apply))
	}
	slices.Reverse(lines)
	return lines, nil
}

// spell returns the flat form of t, with its own R and F masked.
func (plan Plan) spell(m *limit.Meter, s *term.Store, t term.Term) (word, error) {
	if plan.Length == term.Huge {
		return nil, &limit.Error{Kind: limit.Output, Max: tooLong - 1}
	}
	// A symbol may take a place in the word, in its copies and in the pending arguments.
	const symbolBytes = 32
	if err := m.Reserve(symbolBytes * int64(min(plan.Length, 1<<56))); err != nil {
		return nil, err
	}
	mask, _ := masking(s)
	t = s.Replace(t, mask.apply)
	for _, mv := range plan.moves {
		var err error
		t, err = mv.make(m, s, t)
		if err != nil {
			return nil, err
		}
	}
	p, end, err := startOf(m, s, t)
	if err != nil {
		return nil, err
	}
	return p.spellMixed(m, s, t, end.form)
}

// contract returns t after its first step of R or F, or None if it has none.
func contract(s *term.Store, t term.Term) term.Term {
	// Each node gives its own first step, or that of a part.
	return term.Fold(s, t,
		func(term.Term) term.Term { return term.None },
		func(node, funAfter, argAfter term.Term) term.Term {
			fun, arg := s.Parts(node)
			switch {
			case funAfter != term.None:
				return s.Apply(funAfter, arg)
			case argAfter != term.None:
				return s.Apply(fun, argAfter)
			}
			return contractRoot(s, node)
		})
}

// contractRoot returns the contractum of t, or None if t is no redex of R or F.
func contractRoot(s *term.Store, t term.Term) term.Term {
	var args [4]term.Term // from the right
	for i := range args {
		t, args[i] = s.Parts(t)
		switch {
		case i == 2 && t == term.R:
			return s.Apply(args[1], s.Apply(args[2], args[0]))
		case i == 3 && t == term.F:
			return s.ApplyAll(args[3], args[1], s.Apply(args[2], args[0]))
		}
	}
	return term.None
}

// A renaming replaces two symbols, and leaves the others.
type renaming struct{ from, to [2]term.Term }

// masking returns the renaming of a term's own R and F to inert symbols, which
// tells them from those that flattening adds, and the renaming back.
func masking(s *term.Store) (mask, unmask renaming) {
	own := [2]term.Term{term.R, term.F}
	inert := [2]term.Term{s.Intern(term.Symbol{Name: "own R", Home: term.Fresh}), s.Intern(term.Symbol{Name: "own F", Home: term.Fresh})}
	return renaming{own, inert}, renaming{inert, own}
}

func (r renaming) apply(sym term.Term) term.Term {
	if i := slices.Index(r.from[:], sym); i >= 0 {
		return r.to[i]
	}
	return sym
}
