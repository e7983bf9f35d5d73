package search

// A pair is two terms that have to be equal.
type pair struct {
	left, right ref
	fresh       atom // neither holds this variable or a later one
}

// A side is one term of a pair, as far as it has been reduced.
type side struct {
	term  ref
	taken int32 // the variables that it has been applied to
	why   stop  // atHole until it is done, so also before it starts
	head  ref
	spare int32 // its arguments less taken, which no further variable changes
}

// A comparison is a walk, breadth first, over the Böhm trees of both sides of
// each equation. A copy of one takes up where the original stopped.
type comparison struct {
	left, right side  // of the pair in hand
	at, queued  int32 // its place in the queue, and the length of that
	agreed      int32 // pairs whose heads were the same
	open        bool  // some pair was left unsettled
	lopsided    bool  // in some pair, just one side came to a head
}

// An effort bounds a comparison.
type effort struct {
	first int // steps for the candidate's first head, where most are ruled out
	later int // steps for any other head
	pairs int32
}

// A comparer compares the sides of the equations, for a candidate that may have
// open holes.
type comparer struct {
	machine *machine
	effort  effort
	queue   []pair
	// headless, if set, tries to prove that a side which came to no head never will.
	headless func(t ref) bool
}

// An outcome is where a comparison stopped.
type outcome uint8

const (
	differs outcome = iota // whatever fills the holes
	needsHole
	ended // with no difference found
)

// begin starts a comparison of the equations.
func (cm *comparer) begin() comparison {
	cm.queue = append(cm.queue[:0], cm.machine.program.goals...)
	c := comparison{queued: int32(len(cm.queue))}
	c.take(cm.queue[0])
	return c
}

func (c *comparison) take(p pair) {
	c.left = side{term: p.left, why: atHole}
	c.right = side{term: p.right, why: atHole}
}

// resume carries on with c. For needsHole it also returns the hole.
func (cm *comparer) resume(c *comparison) (outcome, atom) {
	if c.at == c.queued {
		return ended, 0
	}
	left, right := &c.left, &c.right
	for {
		fresh := cm.queue[c.at].fresh
		// The right goes first, as it is mostly known, and so is done but once
		// for all the ways to fill the holes on the left.
		if right.why == atHole {
			cm.advance(right, fresh, cm.effort.later)
			cm.record(right)
			if right.why == atHole {
				return needsHole, atom(^right.head)
			}
		}
		fuel := cm.effort.later
		if c.agreed == 0 {
			fuel = cm.effort.first
		}
		cm.advance(left, fresh, fuel)
		both := left.why == atHead && right.why == atHead
		if both && (left.head != right.head || cm.spare(left) != right.spare) {
			return differs, 0
		}
		cm.record(left)
		switch {
		case left.why == atHole:
			return needsHole, atom(^left.head)
		case both:
			cm.enqueueArguments(c, fresh)
		case left.why == atHead && cm.provedHeadless(right), right.why == atHead && cm.provedHeadless(left):
			return differs, 0
		default:
			c.open = true
			c.lopsided = c.lopsided || left.why != right.why
		}
		c.at++
		if c.at == c.queued {
			return ended, 0
		}
		c.take(cm.queue[c.at])
	}
}

// advance reduces a side.
func (cm *comparer) advance(s *side, fresh atom, fuel int) {
	s.head, s.why = cm.machine.reduce(s.term, fresh+atom(s.taken), fuel)
}

// record keeps in s what advance left on the stack. A side that came to no head
// keeps its term from before, which is far smaller.
func (cm *comparer) record(s *side) {
	if s.why == outOfFuel {
		return
	}
	s.term = cm.machine.rebuild(s.head)
	s.spare = cm.spare(s)
	s.taken += int32(cm.machine.variables())
}

func (cm *comparer) spare(s *side) int32 {
	return int32(len(cm.machine.args())-cm.machine.variables()) - s.taken
}

func (cm *comparer) provedHeadless(s *side) bool { return cm.headless != nil && cm.headless(s.term) }

// enqueueArguments pairs off the arguments of two sides with the same head.
func (cm *comparer) enqueueArguments(c *comparison, fresh atom) {
	c.agreed++
	taken := max(c.left.taken, c.right.taken)
	left := cm.machine.applyVariables(c.left.term, fresh+atom(c.left.taken), int(taken-c.left.taken))
	right := cm.machine.applyVariables(c.right.term, fresh+atom(c.right.taken), int(taken-c.right.taken))
	cm.queue = cm.queue[:c.queued]
	for left >= 0 {
		l, r := cm.machine.nodes[left], cm.machine.nodes[right]
		switch {
		case l.arg == r.arg:
		case int32(len(cm.queue)) >= cm.effort.pairs:
			c.open = true
		default:
			cm.queue = append(cm.queue, pair{l.arg, r.arg, fresh + atom(taken)})
		}
		left, right = l.fun, r.fun
	}
	c.queued = int32(len(cm.queue))
}
