package flatten

import (
	"cmp"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// These bound the search by work and not by time, so that every run agrees.
const (
	beamWidth = 400     // the states that the beam keeps in each round
	patience  = 12      // the rounds that it goes on for with no gain
	maxCores  = 1 << 18 // the cores that a search may make
	maxProved = 32      // the longest core for which a proof is worth a try
	coreBytes = 400     // the memory for each core, with its index and its states
)

// A move is a reduction step of R or F run backwards, at one application.
type move struct {
	gap  uint64 // the symbols to the left of that application's argument
	rule term.Term
	// times is how often it is made. Each time after the first, it is made on
	// the first two terms of what the time before gave, or three for F.
	times uint64
}

// A state is a shape that reduces to the one being flattened.
type state struct {
	form   shape
	length uint64 // of its flat form in the mixed order
	move   move   // that made it
	from   *state // nil at the start
}

// A search looks for moves after which the mixed order is shorter.
type search struct {
	shapes *shapes
	meter  *limit.Meter
	best   *state
}

// explore makes one more move from each state in every round. If exhaustive, it
// keeps every state that might win. If not, it keeps a beam of the best. It
// reports whether it ran out of states before it ran out of room.
func (x *search) explore(start *state, exhaustive bool) (finished bool, err error) {
	p, states := x.shapes, []*state{start}
	tails := map[uint32]uint64{} // the shortest with which each core was reached
	for idle := 0; len(states) > 0 && (exhaustive || idle < patience); idle++ {
		var next []*state
		for _, from := range states {
			moves := p.moves
			if p.leastLength(from.form)+1 >= x.best.length {
				moves = p.rootMoves // any other move raises that bound, and so cannot win
			}
			moves(from.form, 0, !exhaustive, func(mv move, form shape) {
				if tail, seen := tails[form.core]; seen && tail <= form.tail {
					return
				}
				tails[form.core] = form.tail
				to := &state{form, p.length(0, form), mv, from}
				if to.length < x.best.length {
					x.best, idle = to, -1
				}
				if p.leastLength(form) < x.best.length {
					next = append(next, to)
				}
			})
			err := x.meter.Reserve(coreBytes * int64(len(p.cores)))
			if err != nil || len(p.cores) > maxCores {
				return false, err
			}
		}
		states = slices.DeleteFunc(next, func(st *state) bool { return tails[st.form.core] < st.form.tail })
		if !exhaustive {
			slices.SortStableFunc(states, func(a, b *state) int { return cmp.Compare(a.length, b.length) })
			states = states[:min(len(states), beamWidth)]
		}
	}
	return len(states) == 0, nil
}

// leastLength returns a length that no flat form of t is below.
//
// For a core of m symbols and q pairs of brackets it is 2m + q − 4, as
// docs/flattening.md proves.
func (p *shapes) leastLength(t shape) uint64 {
	if t.core == 0 {
		return p.size(t)
	}
	c := &p.cores[t.core]
	return 2*min(c.size, tooLong) + min(c.brackets, tooLong) - 4 + t.tail
}

// moves yields each move in t, which has offset symbols to its left, with its
// result. It recurses on cores, of which a shape that is not too long has few.
func (p *shapes) moves(t shape, offset uint64, hurried bool, yield func(move, shape)) {
	if t.core == 0 {
		return
	}
	p.rootMoves(t, offset, hurried, yield)
	fun, arg := p.parts(shape{core: t.core})
	// A move within a part that ends in a symbol can wait until that symbol is
	// split off, so a search that keeps every state loses nothing by skipping it.
	if hurried || arg.tail == 0 {
		p.moves(arg, offset+p.size(fun), hurried, func(mv move, arg shape) { yield(mv, shape{p.intern(fun, arg), t.tail}) })
	}
	if hurried || fun.tail == 0 {
		p.moves(fun, offset, hurried, func(mv move, fun shape) { yield(mv, shape{p.intern(fun, arg), t.tail}) })
	}
}

// rootMoves yields the moves at the root of t's core. If hurried, a run of moves
// that only peels a long tail off the argument is made as one.
func (p *shapes) rootMoves(t shape, offset uint64, hurried bool, yield func(move, shape)) {
	if t.core == 0 {
		return
	}
	emit := func(mv move, result shape) { yield(mv, shape{result.core, result.tail + t.tail}) }
	fun, arg := p.parts(shape{core: t.core})
	gap, op := offset+p.size(fun), shape{}
	peel := hurried && p.size(fun) <= 2 && arg.tail >= 3
	if peel {
		rule, times := term.F, arg.tail-1
		if fun.isSymbol() {
			rule = term.R
		}
		emit(move{gap, rule, times}, shape{p.intern(fun, shape{arg.core, 1}), 2 * times})
	}
	g, y := p.parts(arg)
	if !peel || !fun.isSymbol() {
		emit(move{gap, term.R, 1}, p.apply(op, g, fun, y))
	}
	if !peel && !fun.isSymbol() {
		f, x := p.parts(fun)
		emit(move{gap, term.F, 1}, p.apply(op, f, g, x, y))
	}
}

// make returns t after the move.
func (mv move) make(m *limit.Meter, s *term.Store, t term.Term) (term.Term, error) {
	var around []hole // from the root down
	for gap := mv.gap; ; {
		fun, arg := s.Parts(t)
		if gap == s.Size(fun) {
			break
		}
		if gap < s.Size(fun) {
			t, around = fun, append(around, hole{arg: arg})
		} else {
			t, around, gap = arg, append(around, hole{fun: fun}), gap-s.Size(fun)
		}
	}
	for range mv.times {
		if err := m.Tick(); err != nil {
			return term.None, err
		}
		fun, arg := s.Parts(t)
		g, y := s.Parts(arg)
		if mv.rule == term.R {
			t, around = s.Apply(term.R, g), append(around, hole{arg: y}, hole{arg: fun})
		} else {
			f, x := s.Parts(fun)
			t, around = s.ApplyAll(term.F, f, g), append(around, hole{arg: y}, hole{arg: x})
		}
	}
	for _, h := range slices.Backward(around) {
		if err := m.Tick(); err != nil {
			return term.None, err
		}
		t = h.fill(s, t)
	}
	return t, nil
}
