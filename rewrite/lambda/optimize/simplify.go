package optimize

import (
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// A cost is what the simplifier is to save.
type cost uint8

const (
	steps cost = iota
	size
)

// A simplifier is a Krivine machine that also reduces under lambdas and in
// arguments. It always ends, since each step either uses up a part of the
// source or is an inlining, and those are rationed.
type simplifier struct {
	graph
	source sourceTerms
	lifter lifter
	store  *term.Store
	meter  *limit.Meter
	cost   cost

	args   []ref // of the head in hand, from base up, with the first on top
	base   int
	depth  uint8 // of the latest call that was taken apart
	frames []frame
	slots  []ref // scratch for fire

	levels   uint32 // given out so far
	ration   int    // the applications that inlining may still add
	counting int    // the steps that foldNumeral may still take
	pred     ref    // the function that Pred stands for
}

// A frame is what to do with a part once it is simplified.
type frame struct {
	task  task
	depth uint8
	base  int // to go back to
	ref   ref
	count int
}

type task uint8

const (
	updateThunk task = iota // ref becomes a link to it
	applyTo                 // it is the argument of ref
	bindOver                // it is the body of a lambda over count variables, from ref on
	peekAt                  // it is argument number count of the S in ref, and only its head is wanted
)

const (
	maxInlined     = 12 // applications in a function that is copied to where it is called
	maxInlineDepth = 6
)

func newSimplifier(meter *limit.Meter, s *term.Store, rules term.Rules, c cost) *simplifier {
	o := &simplifier{store: s, meter: meter, cost: c}
	o.values = make([]value, 1, 256)
	o.source.rules = rules
	o.lifter = lifter{graph: &o.graph, known: map[string]ref{}}
	return o
}

// simplify returns the value of t.
func (o *simplifier) simplify(t term.Term) (ref, error) {
	o.survey(t)
	if o.cost == steps {
		if err := o.definePred(); err != nil {
			return 0, err
		}
	}
	return o.evaluate(t)
}

func (o *simplifier) evaluate(t term.Term) (ref, error) {
	o.note(t)
	head := source(t)
	for work := 1; ; work++ {
		if work%(1<<14) == 0 {
			if err := o.meter.Reserve(o.bytes()); err != nil {
				return 0, err
			}
		}
		head = o.unwind(head)
		next := o.step(head)
		if next == 0 {
			return head, nil
		}
		head = next
	}
}

func (o *simplifier) bytes() int64 {
	const frameBytes, refBytes = 32, 4
	return o.graph.bytes() + int64(cap(o.frames))*frameBytes + int64(cap(o.args)+3*len(o.source.notes))*refBytes
}

func (o *simplifier) supplied() int { return len(o.args) - o.base }

// arg returns the i-th argument of the head, from 0.
func (o *simplifier) arg(i int) *ref { return &o.args[len(o.args)-1-i] }

func (o *simplifier) pop() ref {
	r := *o.arg(0)
	o.args = o.args[:len(o.args)-1]
	return r
}

// begin starts on a part that sees only so many of the arguments.
func (o *simplifier) begin(f frame, visible int) {
	f.base, f.depth = o.base, o.depth
	o.frames = append(o.frames, f)
	o.base = len(o.args) - visible
}

// end returns the frame of the part in hand, and goes back to what it is part of.
func (o *simplifier) end() frame {
	f := o.frames[len(o.frames)-1]
	o.frames = o.frames[:len(o.frames)-1]
	o.base, o.depth = f.base, f.depth
	return f
}

func (o *simplifier) peeking() bool {
	return len(o.frames) > 0 && o.frames[len(o.frames)-1].task == peekAt
}

// unwind pushes the arguments of a part, and returns the value that is its head.
func (o *simplifier) unwind(head ref) ref {
	for head.tag() != inValues {
		if head.tag() == inCalls {
			c := o.take(head)
			o.args = append(o.args, c.arg)
			head, o.depth = c.fun, c.depth
		} else {
			head = o.unwindTerm(head.term())
		}
	}
	return head
}

// step returns what to go on with, or 0 if head is the result.
func (o *simplifier) step(head ref) ref {
	v := o.at(head)
	switch {
	case v.kind == link:
		return v.fun
	case v.kind == primitive && o.supplied() >= int(v.lacks):
		return o.contract(head)
	case o.peeking():
		return o.endPeek(head)
	case v.kind == primitive:
		o.open(int(v.lacks)-o.supplied(), o.supplied())
		return head
	case v.kind == thunk:
		v.kind = busy
		o.begin(frame{task: updateThunk, ref: head}, 0)
		return v.fun
	case v.kind == busy:
		o.startRecursion(head)
		return head
	case o.supplied() == 0:
		return o.finish(head)
	}
	if o.cost == steps {
		if next := o.inline(head); next != 0 {
			return next
		}
	}
	arg := o.pop()
	o.begin(frame{task: applyTo, ref: head}, 0)
	if arg.tag() == inStore {
		return o.share(arg) // so that equal terms are simplified once
	}
	return arg
}

// finish hands a simplified part to its frame.
func (o *simplifier) finish(part ref) ref {
	if len(o.frames) == 0 {
		return 0
	}
	f := o.end()
	switch {
	case f.task == updateThunk:
		return o.update(f.ref, o.foldNumeral(part))
	case f.task == applyTo && o.cost == size:
		return o.apply(f.ref, part)
	case f.task == applyTo:
		return o.apply(o.chooseY(f.ref, part), o.lifter.delay(o.foldNumeral(part)))
	case o.cost == steps:
		return o.lifter.abstract(f.ref, f.count, part)
	}
	for i := f.count - 1; i >= 0; i-- {
		part = o.add(value{kind: abstraction, fun: f.ref + ref(i)<<tagBits, arg: part})
	}
	return part
}

// open starts on the body of a function that lacks some arguments, by adding
// variables after the visible ones that it has.
func (o *simplifier) open(lacks, visible int) {
	o.levels++
	first := ref(len(o.values)) << tagBits
	o.begin(frame{task: bindOver, ref: first, count: lacks}, visible)
	o.slots = o.slots[:0]
	for range lacks {
		o.slots = append(o.slots, o.add(value{kind: variable, level: o.levels}))
	}
	slices.Reverse(o.slots)
	o.args = slices.Insert(o.args, o.base, o.slots...)
}

// share returns a value for r, which may then have several owners.
func (o *simplifier) share(r ref) ref {
	switch r.tag() {
	case inStore:
		return o.sharedTerm(r.term())
	case inCalls:
		return o.add(value{kind: thunk, fun: r, level: o.level(r)})
	}
	o.at(r).shared = true
	return r
}

// update notes the value of a thunk, and returns what stands for it.
func (o *simplifier) update(r, result ref) ref {
	o.at(result).shared = true
	v := o.at(r)
	v.fun = result
	if v.kind == recursion {
		v.lacks = o.at(result).lacks
		return r
	}
	v.kind = link
	return result
}

// contract takes the step of a primitive that has its arguments.
func (o *simplifier) contract(head ref) ref {
	if head == o.source.s && !o.isVariable(*o.arg(2)) {
		return o.beginPeek(0)
	}
	return o.fireOrBind(head)
}

func (o *simplifier) isVariable(r ref) bool {
	return r.tag() == inValues && o.at(r).kind == variable
}

// S f g x seldom uses x twice, since f or g is mostly K p. To find that out,
// beginPeek reduces the head of f, and then of g.
func (o *simplifier) beginPeek(i int) ref {
	for ; i < 2 && !o.isConstant(*o.arg(0)) && !o.isConstant(*o.arg(1)); i++ {
		if part := *o.arg(i); part.tag() == inCalls {
			o.begin(frame{task: peekAt, count: i}, 0)
			return part
		}
	}
	return o.fireOrBind(o.source.s)
}

func (o *simplifier) endPeek(head ref) ref {
	for o.supplied() > 0 {
		head = o.newCall(head, o.pop(), o.depth)
	}
	i := o.end().count
	*o.arg(i) = head
	return o.beginPeek(i + 1)
}

// isConstant reports whether r is K p.
func (o *simplifier) isConstant(r ref) bool {
	switch r.tag() {
	case inCalls:
		fun := o.calls[r.index()].fun
		return fun == o.source.k || fun == source(term.K) && o.source.k != 0
	case inStore:
		fun, _ := o.store.Parts(r.term())
		return fun == term.K && o.source.k != 0
	}
	return false
}

// constantOf takes apart K p.
func (o *simplifier) constantOf(r ref) ref {
	if r.tag() == inCalls {
		return o.take(r).arg
	}
	_, p := o.store.Parts(r.term())
	return source(p)
}

// fireOrBind contracts a primitive's redex. For size, a step that would copy
// more than a variable is not taken: that argument is bound by a lambda.
func (o *simplifier) fireOrBind(head ref) ref {
	if head == o.source.s && (o.isConstant(*o.arg(0)) || o.isConstant(*o.arg(1))) {
		f, g, x := o.pop(), o.pop(), o.pop()
		return o.newCall(o.distribute(f, x), o.distribute(g, x), o.depth)
	}
	if head == o.source.s && o.cost == steps && *o.arg(0) == *o.arg(1) { // as in Curry's Y
		f, _, x := o.pop(), o.pop(), o.pop()
		half := o.share(o.newCall(f, x, o.depth))
		return o.newCall(half, half, o.depth)
	}
	r := &o.rules[o.at(head).rule]
	for i := 0; i < r.arity && o.cost == size; i++ {
		if !r.copied[i] || o.isVariable(*o.arg(i)) {
			continue
		}
		if o.peeking() {
			return o.endPeek(head)
		}
		o.open(r.arity-i, i)
		return head
	}
	return o.fire(r, o.depth)
}

// distribute returns f x.
func (o *simplifier) distribute(f, x ref) ref {
	if o.isConstant(f) {
		return o.constantOf(f)
	}
	return o.newCall(f, x, o.depth)
}

// fire replaces the arguments of a rule by its body.
func (o *simplifier) fire(r *rule, depth uint8) ref {
	slots := o.slots[:0]
	add := func(part ref) {
		if r.copied[len(slots)] && (len(slots) < r.arity || part.tag() == inCalls) {
			part = o.share(part)
		}
		slots = append(slots, part)
	}
	for range r.arity {
		add(o.pop())
	}
	slots = append(slots, r.constants...)
	for _, app := range r.apps {
		add(o.newCall(slots[app[0]], slots[app[1]], depth))
	}
	o.slots = slots
	return slots[r.root]
}

// inline replaces a call of a small function by its body, and returns the next
// head, or 0 if the call is to stay.
func (o *simplifier) inline(head ref) ref {
	if next := o.fixedPoint(head); next != 0 {
		return next
	}
	v := *o.at(head)
	if v.lacks == 0 || v.rule == noRule {
		return 0
	}
	r := &o.rules[v.rule]
	if len(r.apps) > maxInlined || r.arity > 2*maxInlined || o.depth >= maxInlineDepth || o.ration <= 0 {
		return 0
	}
	lacks := int(v.lacks) - o.supplied()
	if lacks > 0 && r.onlyHolds(r.arity-lacks) {
		return 0
	}
	o.ration -= r.arity + len(r.apps)
	if lacks > 0 {
		o.open(lacks, o.supplied())
	}
	o.spread(head)
	return o.fire(r, o.depth+1)
}

// onlyHolds reports whether r just passes its first n arguments on to a later
// one, as a constructor does its fields. To inline that would save no step, and
// might build the fields again at each use.
func (r *rule) onlyHolds(n int) bool {
	isField := func(slot uint32) bool { return int(slot) < n }
	isLater := func(slot uint32) bool { return !isField(slot) && int(slot) < r.arity }
	node, leaves := r.root, uint32(r.arity+len(r.constants))
	for ; node >= leaves; node = r.apps[node-leaves][0] {
		if !isField(r.apps[node-leaves][1]) {
			return false
		}
	}
	return len(r.apps) > 0 && isLater(node)
}

// spread pushes the arguments that a function already has.
func (o *simplifier) spread(partial ref) {
	for o.at(partial).kind == application {
		o.args = append(o.args, o.share(o.at(partial).arg))
		partial = o.at(partial).fun
	}
}
