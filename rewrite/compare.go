package rewrite

import (
	"context"

	"skiff/rewrite/graph"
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
)

func (a Answer) String() string {
	return [...]string{"unknown", "equal", "extensionally equal", "different"}[a]
}

// Compare says whether a and b are equal. Unknown comes with the error that
// says why: a limit, the context's cause or a *Divergence.
//
// Two searches take turns on one graph, so each has the use of the other's
// steps. The exact one looks for a common term, and the extensional one for a
// difference. Either may be endless when the other is not.
func (r *Reducer) Compare(ctx context.Context, a, b term.Term) (Answer, error) {
	if a == b {
		return Equal, nil
	}
	if err := r.start(ctx, r.store.ApplyAll(term.X, a, b)); err != nil {
		return Unknown, err
	}
	r.machine.Pick(0)
	exact, loose := search{Reducer: r}, search{Reducer: r, extensional: true}
	for round := 0; ; round++ {
		// The exact search's frontier is on top, and has the greater share.
		var err error
		if !exact.over && (loose.over || exact.cost <= 4*loose.cost) {
			err = exact.round()
		} else {
			r.machine.Roll(1)
			if err = loose.round(); err == nil {
				r.machine.Roll(1)
			}
		}
		_, atLimit := err.(*limit.Error)
		switch {
		case loose.mismatch:
			return Different, nil
		case exact.agrees(), round == 0 && !exact.mismatch && err == nil && r.meet(a, b):
			return Equal, nil
		case loose.agrees() && (exact.over || atLimit || exact.cost > 4*loose.cost+grace):
			return ExtensionallyEqual, nil
		case err != nil:
			return Unknown, err
		case exact.over && loose.over:
			return Unknown, loose.doubt
		}
	}
}

const (
	visitCost  = 16      // a pair takes about as long as so many steps
	settleCost = 256     // and the stepper takes about as long over one as so many pairs
	minQuantum = 64      // pairs in a round
	grace      = 1 << 21 // what the exact search may cost to better ExtensionallyEqual
)

// A search compares pairs of graphs, breadth first, so that no endless part
// hides a mismatch. Between rounds its frontier is one graph on the machine's
// stack: the inert X applied to both sides of each pair.
type search struct {
	*Reducer
	extensional bool // it applies functions to fresh symbols

	over     bool
	mismatch bool
	doubt    error // why some pair was given up

	cost    uint64
	quantum int     // the pairs that the next round may compare, past minQuantum
	slice   uint64  // the steps that a head may take before it waits a round
	level   int     // of the pairs in hand, and so the number of a fresh symbol
	stuck   []error // what stopped each pair that is waiting
	seen    map[term.Term]bool
}

func (s *search) agrees() bool { return s.over && !s.mismatch && s.doubt == nil }

// round compares whole levels of pairs until its quantum is used up.
func (s *search) round() error {
	m, before, pairs := s.machine, s.machine.Steps(), 0
	base := m.Depth() - 1
	s.stuck = s.stuck[:0]
	// The stack holds a level's pairs, those that wait, and the next level.
	if err := s.beginList(); err != nil {
		return err
	}
	for width := 1; width > 0 && pairs <= minQuantum+s.quantum; s.level++ {
		var err error
		if width, err = s.unpack(); err != nil {
			return err
		}
		for range width {
			m.Roll(3)
			m.Roll(3)
			if err := s.pair(); err != nil {
				return err
			}
			if s.over {
				s.drop(m.Depth()-base-1, 1)
				return nil
			}
		}
		pairs += width
	}
	spent := m.Steps() - before
	s.cost += spent + visitCost*uint64(pairs)
	if len(s.stuck) > 0 {
		s.slice = 2*s.slice + firstLook
		s.quantum += int(spent / visitCost)
	}
	return s.prune()
}

// unpack takes a list of pairs from the top, and puts the pairs under the graph
// that was below it, and an empty list on top. It returns how many there are.
func (s *search) unpack() (int, error) {
	m := s.machine
	list, err := m.Head()
	if err != nil {
		return 0, err
	}
	m.Split()
	m.Roll(list.Args)
	return list.Args / 2, m.Push(term.X)
}

// pair pops two graphs, and adds to the lists under them what is left to compare.
func (s *search) pair() error {
	m := s.machine
	if err := s.visit(); err != nil {
		return err
	}
	var sides [2]graph.Spine
	for i := range sides {
		var err error
		sides[i], err = m.HeadWithin(s.slice + firstLook)
		if err == graph.ErrPaused || isStuck(err) {
			s.stuck = append(s.stuck, err)
			s.enlist(3, 1)
			m.Roll(1)
			return nil
		} else if err != nil {
			return err
		}
		m.Roll(1)
	}
	a, b := sides[0], sides[1]
	switch {
	case s.extensional && (a.Partial || b.Partial) && !(s.isNumeral(a) && s.isNumeral(b)):
		for range sides {
			if err := s.applyTo(s.fresh(s.level)); err != nil {
				return err
			}
			m.Roll(1)
		}
		s.enlist(2, 1)
	case a != b:
		s.over, s.mismatch = true, true
	default:
		s.charge(uint64(a.Args) / 2)
		m.Split()
		m.Roll(a.Args)
		m.Split()
		s.enlist(2*a.Args, a.Args)
	}
	return nil
}

func (r *Reducer) isNumeral(spine graph.Spine) bool {
	_, ok := r.store.Symbol(spine.Head).Numeral()
	return ok && spine.Args == 0
}

// enlist moves the list at the given depth to the top, and moves into it the
// two runs of n graphs that were there, in pairs.
func (s *search) enlist(depth, n int) {
	m := s.machine
	m.Roll(depth)
	for i := range n {
		m.Pick(1 + i)
		m.Apply()
		m.Pick(1 + i + n)
		m.Apply()
	}
	s.drop(2*n, 1)
}

// prune joins the waiting pairs and the next level into the frontier, less the
// pairs that their terms settle: that is what tames sharing, and common loops.
func (s *search) prune() error {
	width, err := s.unpack()
	if err != nil {
		return err
	}
	s.machine.Pop()
	for range width {
		s.enlistBelow()
	}
	count := len(s.stuck) + width
	if s.over = count == 0; s.over {
		return nil
	}
	frontier := s.peek(4 * count)
	kept, err := s.sift(frontier)
	if err != nil {
		return err
	}
	s.quantum = 2*s.quantum + minQuantum
	if frontier != term.None {
		// Reading is done often only while it drops most of the pairs.
		price := (s.store.CountNodes(frontier) - 2*count) / visitCost
		if s.charge(4 * uint64(price)); 2*kept <= count {
			s.quantum = price
		}
		if len(s.stuck) == 0 && s.repeats(frontier) {
			kept, s.doubt = 0, &Divergence{Proof: "both sides unfold alike for ever"}
		}
	}
	// After a doubt, only a mismatch can give an answer.
	outOfSteps := s.Limits.Steps != 0 && s.machine.Steps() == s.Limits.Steps
	s.over = kept == 0 || s.doubt != nil && (!s.extensional || outOfSteps)
	return nil
}

// sift drops the settled pairs from the frontier, given that as a term or as
// None. It returns how many are left.
func (s *search) sift(frontier term.Term) (kept int, err error) {
	if err := s.beginList(); err != nil {
		return 0, err
	}
	count, err := s.unpack()
	if err != nil {
		return 0, err
	}
	s.machine.Pop()
	_, terms := s.store.Spine(frontier, nil)
	met := map[[2]term.Term]bool{}
	for i := range count {
		var pair [2]term.Term
		if frontier != term.None {
			pair = [2]term.Term(terms[2*i:])
		}
		if frontier != term.None && (pair[0] == pair[1] || met[pair]) || i < len(s.stuck) && s.settle(pair, s.stuck[i]) {
			s.drop(2, 1)
		} else {
			s.enlistBelow()
			kept++
		}
		met[pair] = true
	}
	return kept, nil
}

// repeats reports whether an earlier round ended at the same frontier.
func (s *search) repeats(frontier term.Term) bool {
	if s.seen == nil {
		s.seen = map[term.Term]bool{}
	}
	before := s.seen[frontier]
	s.seen[frontier] = true
	return before
}

// charge accounts for other work that took as long as so many pairs.
func (s *search) charge(pairs uint64) {
	s.lookout.visits += pairs
	s.cost += pairs * visitCost
}

// enlistBelow moves into the list on top the pair that is under it.
func (s *search) enlistBelow() {
	s.machine.Roll(1)
	s.machine.Apply()
	s.machine.Roll(1)
	s.machine.Apply()
}

// settle reports whether a pair that was stopped by err needs no more work,
// because it has a common term or because no more would help.
func (s *search) settle(pair [2]term.Term, err error) bool {
	if err != graph.ErrPaused && s.doubt != nil {
		return true
	}
	if pair[0] != term.None && s.visit() == nil {
		s.charge(settleCost)
		if s.meet(pair[0], pair[1]) {
			return true
		}
		for _, side := range pair {
			if proof := s.disprove(side, headForm); proof != nil {
				err = proof
			}
		}
	}
	if err != graph.ErrPaused {
		s.doubt = explain(err)
	}
	return err != graph.ErrPaused
}

// meet reports whether the first few tree steps take a and b to a common term.
func (r *Reducer) meet(a, b term.Term) bool {
	const steps, symbols = 64, 1 << 13 // for each side, in all
	side := map[term.Term]term.Term{}
	for _, t := range [...]term.Term{a, b} {
		st := r.briefly(t, Outer)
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
	return false
}
