package rewrite

import (
	"cmp"
	"unsafe"

	"skiff/rewrite/graph"
	"skiff/term"
)

// A search compares pairs of graphs, breadth first, so that no endless part
// hides a mismatch.
type search struct {
	reducer     *Reducer
	machine     *graph.Machine
	extensional bool // it applies functions to fresh symbols

	over     bool
	mismatch bool    // its graphs are left on the machine's stack
	found    pair    // the mismatch
	endless  [2]bool // whether each side of the mismatch takes arguments for ever
	doubt    error   // why some pair was given up

	level   frontier // the pairs in hand
	next    frontier // the pairs below those
	waiting frontier // the pairs whose heads were not reached in this round
	stuck   []error  // what stopped each of those

	cost    uint64
	quantum int                // the pairs that the next round may compare, past minQuantum
	slice   uint64             // the steps that a head may take before it waits a round
	seen    map[term.Term]bool // the frontier at the end of each round
	chain   chain
}

const (
	visitCost  = 16  // a pair takes about as long as so many steps
	settleCost = 256 // and the stepper takes about as long over one as so many pairs
	minQuantum = 64  // pairs in a round

	// A function that has taken manyArgs arguments is suspected of taking them for
	// ever. Past tooManyArgs each counts as argCost steps, so the limit comes soon.
	manyArgs    = 32
	tooManyArgs = 1 << 14
	argCost     = 1 << 10
)

// A pair is what a search knows of two graphs that it has to compare.
type pair struct {
	place place
	// anchor is the place of the pair that a Difference would show. That is this
	// one or an enclosing one: the last that was given arguments, if it is near.
	anchor place
	given  int32 // the fresh symbols that have been used on the way here
}

// A place says where a pair is in the two terms.
type place struct {
	head  term.Term // of the enclosing pair
	arg   int32     // which of its arguments this is, from 1
	depth int32
	given int32 // the fresh symbols that the enclosing pairs have used
}

// A frontier is a list of pairs, each with three graphs: its anchor's two sides
// as one graph, its left side and its right side.
type frontier struct {
	pairs  []pair
	graphs *graph.List
}

// add pops a pair's three graphs, of which the right side is on top.
func (f *frontier) add(p pair) {
	f.pairs = append(f.pairs, p)
	f.graphs.Add()
	f.graphs.Add()
	f.graphs.Add()
}

// push undoes add for the i-th pair, but leaves it in f.
func (f *frontier) push(i int) pair {
	f.graphs.Push(3*i + 2)
	f.graphs.Push(3*i + 1)
	f.graphs.Push(3 * i)
	return f.pairs[i]
}

// sides identifies the graphs of the i-th pair.
func (f *frontier) sides(i int) [2]graph.Identity {
	return [2]graph.Identity{f.graphs.Identity(3*i + 1), f.graphs.Identity(3 * i)}
}

func (f *frontier) clear() {
	f.pairs = f.pairs[:0]
	f.graphs.Clear()
}

func (f *frontier) bytes() int64 { return int64(cap(f.pairs)) * int64(unsafe.Sizeof(pair{})) }

// recycled returns an empty frontier, which has f's memory if that is small.
func (f *frontier) recycled() frontier {
	if cap(f.pairs) > minQuantum {
		return frontier{}
	}
	return frontier{pairs: f.pairs[:0]}
}

// start begins a search of the two graphs on the stack, the left on top. The
// search must be new, or ended.
func (s *search) start(r *Reducer, extensional bool) error {
	m := r.machine
	s.reducer, s.machine, s.extensional, s.slice = r, m, extensional, firstLook
	s.level.graphs, s.next.graphs, s.waiting.graphs = m.NewList(), m.NewList(), m.NewList()
	m.Pick(0)
	m.Pick(0)
	m.Pick(3)
	if err := s.anchor(); err != nil {
		return err
	}
	s.next.add(pair{})
	return nil
}

func (s *search) end() {
	*s = search{level: s.level.recycled(), next: s.next.recycled(), waiting: s.waiting.recycled()}
}

func (s *search) agrees() bool { return s.over && !s.mismatch && s.doubt == nil }

func (s *search) bytes() int64 { return s.level.bytes() + s.next.bytes() + s.waiting.bytes() }

// round compares whole levels of pairs until its quantum is used up.
func (s *search) round() error {
	before, pairs := s.machine.Steps(), 0
	for len(s.next.pairs) > 0 && pairs <= minQuantum+s.quantum {
		s.descend()
		for i := range s.level.pairs {
			if err := s.compare(s.level.push(i)); err != nil || s.over {
				return err
			}
		}
		pairs += len(s.level.pairs)
	}
	s.level.clear()
	spent := s.machine.Steps() - before
	s.cost += spent + visitCost*uint64(pairs)
	if len(s.stuck) > 0 {
		s.slice = 2 * s.slice
		s.quantum += int(spent / visitCost)
	}
	return s.prune()
}

// descend takes the next level in hand, less the pairs that repeat in it. So a
// graph that shares its parts costs its own size, and not that of its tree.
func (s *search) descend() {
	s.level.clear()
	if len(s.next.pairs) == 1 {
		s.level, s.next = s.next, s.level
		return
	}
	met := map[[2]graph.Identity]bool{}
	for i := range s.next.pairs {
		if sides := s.next.sides(i); !met[sides] && sides[0] != sides[1] {
			met[sides] = true
			s.level.add(s.next.push(i))
		}
	}
	s.next.clear()
}

// compare pops the graphs of a pair, and notes what is left to compare.
func (s *search) compare(p pair) error {
	m, r := s.machine, s.reducer
	if err := r.visit(); err != nil {
		return err
	}
	var sides [2]graph.Spine
	var stuck error
	for i := range sides {
		m.Roll(1)
		spine, err := m.HeadWithin(s.slice)
		switch {
		case err == nil:
			sides[i] = spine
		case err != graph.ErrPaused && !isStuck(err):
			return err
		case stuck == nil || stuck == graph.ErrPaused:
			stuck = err
		}
	}
	left, right := sides[0], sides[1]
	switch {
	case stuck != nil:
		s.stuck = append(s.stuck, stuck)
		s.waiting.add(p)
	case s.extensional && (left.Partial || right.Partial) && !(r.isNumeral(left) && r.isNumeral(right)):
		return s.giveArgument(p, left, right)
	case left != right:
		s.over, s.mismatch, s.found = true, true, p
	default:
		s.chain.extend(p, left)
		return s.split(p, left)
	}
	return nil
}

func (r *Reducer) isNumeral(spine graph.Spine) bool {
	_, ok := r.store.Symbol(spine.Head).Numeral()
	return ok && spine.Args == 0
}

// giveArgument applies both sides to a fresh symbol, or to several.
func (s *search) giveArgument(p pair, left, right graph.Spine) error {
	m, r := s.machine, s.reducer
	given := p.given - p.place.given
	more := int32(1)
	if given >= manyArgs {
		more = given // too many do no harm, and one by one the spines would take quadratic time
		if given >= tooManyArgs {
			s.charge(argCost * uint64(more))
		}
		if err := r.visit(); err != nil {
			return err
		}
		leftEndless := left.Partial && s.takesArgumentsForEver(1, p.given)
		rightEndless := right.Partial && s.takesArgumentsForEver(0, p.given)
		switch {
		case leftEndless && rightEndless:
			s.doubt = &Divergence{Proof: "both sides take arguments for ever"}
			r.drop(3, 0)
			return nil
		case leftEndless && !right.Partial, rightEndless && !left.Partial:
			s.over, s.mismatch, s.found = true, true, p
			s.endless = [2]bool{leftEndless, rightEndless}
			return nil
		}
	}
	// The anchor is the pair as it was before it had any arguments.
	if given == 0 && p.anchor != p.place {
		p.anchor = p.place
		if err := s.anchor(); err != nil {
			return err
		}
	}
	for range more {
		if err := m.Push(r.fresh(int(p.given))); err != nil {
			return err
		}
		p.given++
		for range 2 {
			m.Roll(2)
			m.Pick(1)
			m.Apply()
			m.Roll(1)
		}
		m.Pop()
		if err := r.meter.Tick(); err != nil {
			return err
		}
	}
	s.next.add(p)
	return nil
}

// takesArgumentsForEver reports whether the i-th graph from the top comes back
// after some arguments, as Y K does. Then none can give it an inert head.
func (s *search) takesArgumentsForEver(i int, unused int32) bool {
	m, r := s.machine, s.reducer
	m.Pick(i)
	defer m.Pop()
	met := map[term.Term]bool{}
	for i := range manyArgs {
		spine, err := m.HeadWithin(s.slice)
		if err != nil || !spine.Partial {
			return false
		}
		t := r.peek(0)
		if t == term.None || r.applyTo(r.fresh(int(unused)+i)) != nil {
			return false
		}
		if met[t] {
			return true
		}
		met[t] = true
	}
	return false
}

// anchor makes the pair on the stack its own anchor.
func (s *search) anchor() error {
	m := s.machine
	if err := m.Push(term.X); err != nil {
		return err
	}
	m.Pick(2)
	m.Apply()
	m.Pick(1)
	m.Apply()
	m.Roll(2)
	m.Roll(2)
	s.reducer.drop(1, 3)
	return nil
}

// anchorDepth is how far below its anchor a mismatch can be, and yet be seen in
// a line of text.
const anchorDepth = 16

// split adds to the next level the arguments of a pair whose heads agree.
func (s *search) split(p pair, spine graph.Spine) error {
	m, n := s.machine, spine.Args
	s.charge(uint64(n) / 2)
	m.Split()
	m.Roll(n)
	m.Split()
	// The stack holds the anchor, the right's arguments, and the left's.
	for i := range n {
		part := p
		part.place = place{head: spine.Head, arg: int32(i + 1), depth: p.place.depth + 1, given: p.given}
		m.Pick(2 * n)
		m.Pick(1 + i)
		m.Pick(2 + i + n)
		if s.extensional && part.place.depth-p.anchor.depth > anchorDepth {
			part.anchor = part.place
			if err := s.anchor(); err != nil {
				return err
			}
		}
		s.next.add(part)
	}
	s.reducer.drop(2*n+1, 0)
	return nil
}

// prune makes the next level of the waiting pairs too, and drops the pairs that
// their terms settle. That is what tames common loops.
func (s *search) prune() error {
	r := s.reducer
	for i := range s.next.pairs {
		s.waiting.add(s.next.push(i))
	}
	s.next.clear()
	count := len(s.waiting.pairs)
	if count == 0 {
		s.over = true
		return nil
	}
	terms, err := s.readWaiting()
	if err != nil {
		return err
	}
	s.sift(terms)
	kept := len(s.next.pairs)
	s.quantum = 2*s.quantum + minQuantum
	if terms != term.None {
		// Reading is done often only while it drops most of the pairs.
		price := max(0, r.store.CountNodes(terms)-2*count) / visitCost
		s.charge(4 * uint64(price))
		if 2*kept <= count {
			s.quantum = price
		}
		if len(s.stuck) == 0 && s.repeats(terms) {
			kept, s.doubt = 0, &Divergence{Proof: "both sides unfold alike for ever"}
		}
	}
	s.waiting.clear()
	s.stuck = s.stuck[:0]
	// After a doubt, only a mismatch can give an answer.
	outOfSteps := r.Limits.Steps != 0 && s.machine.Steps() >= r.Limits.Steps
	s.over = kept == 0 || s.doubt != nil && (!s.extensional || outOfSteps)
	return nil
}

// readWaiting returns X applied to both sides of each waiting pair, or None if
// that is too big to be worth reading.
func (s *search) readWaiting() (term.Term, error) {
	m := s.machine
	if err := m.Push(term.X); err != nil {
		return term.None, err
	}
	defer m.Pop()
	for i := range s.waiting.pairs {
		s.waiting.graphs.Push(3*i + 1)
		m.Apply()
		s.waiting.graphs.Push(3 * i)
		m.Apply()
	}
	return s.reducer.peek(4 * len(s.waiting.pairs)), nil
}

// sift moves to the next level the waiting pairs that are not settled, given
// what readWaiting returned.
func (s *search) sift(terms term.Term) {
	_, sides := s.reducer.store.Spine(terms, nil)
	met := map[[2]term.Term]bool{}
	for i := range s.waiting.pairs {
		var pair [2]term.Term
		if terms != term.None {
			pair = [2]term.Term(sides[2*i:])
			if pair[0] == pair[1] || met[pair] {
				continue
			}
			met[pair] = true
		}
		if i >= len(s.stuck) || !s.settle(pair, s.stuck[i]) {
			s.next.add(s.waiting.push(i))
		}
	}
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
	s.reducer.supervisor.visits += pairs
	s.cost += pairs * visitCost
}

// settle reports whether a pair that was stopped by err needs no more work,
// because it has a common term or because no more would help.
func (s *search) settle(pair [2]term.Term, err error) bool {
	r := s.reducer
	if err != graph.ErrPaused && s.doubt != nil {
		return true
	}
	if pair[0] != term.None && r.visit() == nil {
		s.charge(settleCost)
		if r.meet(pair[0], pair[1]) {
			return true
		}
		for _, side := range pair {
			if proof := r.disprove(side, headForm, r.plenty()); proof != nil {
				err = proof
			}
		}
	}
	if err == graph.ErrPaused {
		err = cmp.Or(r.proveHeadless(), err)
	}
	if err != graph.ErrPaused {
		s.doubt = explain(err)
	}
	return err != graph.ErrPaused
}
