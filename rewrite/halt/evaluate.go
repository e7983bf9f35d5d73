package halt

import (
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// A node is something to evaluate: a shape, a symbol, or a node applied to a
// shape. A symbol with too few arguments to fire is a value. Zero is no node.
type node int32

type nodeInfo struct {
	fun  node  // of an application
	arg  shape // of an application; or the shape that the node is
	head int32 // an index in shapes.symbols, or wild if the head is a shape
	need int32 // the arguments that the head lacks: over 0 for a value, and 0 for a redex

	evaluated bool // its values have been asked for
	values    list // the head normal forms that its terms may have
	listeners list

	// These are for a shape or a value.
	asked   bool // whether it may halt
	mayHalt bool
	waiting list // the nodes that may halt if this one does
}

// A listener takes each value of a node, applies it to arg unless that is zero,
// and passes the values of the result into another node.
type listener struct {
	arg  shape
	into node
}

// A task is a piece of work on the evaluator's queue.
type task struct {
	kind  taskKind
	node  node
	other node  // for addValue, the value; for addProduction, the function
	arg   shape // for addProduction
}

type taskKind uint8

const (
	evaluate taskKind = iota
	addProduction
	addValue
	review // see whether the node may halt
	markHalting
)

// An evaluator finds the least sets of values, and the least set of shapes that
// may halt, that are closed under the rules. It looks only at what the subject
// needs, and keeps its memory from one attempt to the next.
type evaluator struct {
	shapes  shapes
	subject shape

	nodes     []nodeInfo
	nodeLists lists[node]
	listeners lists[listener]
	byParts   pairMap[node, shape, node]
	known     pairSet[node, node] // a node, and a value or a redex that has been passed into it
	queue     []task
	next      []task // the queue after this one
	parts     []shape
}

// An outcome is how an attempt ends.
type outcome uint8

const (
	undecided outcome = iota
	diverges
	halts
)

// run makes one attempt to show that the subject never reaches the goal.
func (e *evaluator) run(subject term.Template, goal Goal, p plan, effort int, meter *limit.Meter) (outcome, error) {
	e.reset(p, effort)
	if err := e.load(subject, meter); err != nil {
		return undecided, err
	}
	root := e.nodeOf(e.subject)
	e.demand(root)
	switch goal {
	case NormalForm:
		e.ask(root)
	case InertHead:
		e.shapes.absorbArguments(e.subject)
	}
	for metered := e.shapes.work; len(e.next) > 0; {
		e.queue, e.next = e.next, e.queue[:0]
		for _, t := range e.queue {
			e.do(t)
			if err := meter.Spend(e.shapes.work - metered); err != nil || e.shapes.work > effort {
				return undecided, err
			}
			metered = e.shapes.work
			if !e.reaches(root, goal) {
				continue
			}
			if e.shapes.lossy {
				return undecided, nil
			}
			return halts, nil
		}
	}
	return diverges, nil
}

// reaches reports whether the latest task has shown that n may reach the goal.
func (e *evaluator) reaches(n node, goal Goal) bool {
	if goal == NormalForm {
		return e.nodes[n].mayHalt
	}
	for newest := range e.nodeLists.all(e.nodes[n].values) {
		return goal == HeadForm || e.nodes[newest].need == inert
	}
	return false
}

func (e *evaluator) reset(p plan, effort int) {
	e.shapes.reset(p, effort)
	e.nodes, e.next = append(e.nodes[:0], nodeInfo{}), e.next[:0]
	e.nodeLists.reset()
	e.listeners.reset()
	e.byParts.reset()
	e.known.members.reset()
}

func (e *evaluator) bytes() int64 {
	return e.shapes.bytes() + bytesOf(e.nodes) + bytesOf(e.nodeLists.cells) + bytesOf(e.listeners.cells) +
		bytesOf(e.byParts.slots) + bytesOf(e.known.members.slots) + bytesOf(e.queue) + bytesOf(e.next)
}

func (e *evaluator) load(subject term.Template, meter *limit.Meter) error {
	parts := e.parts[:0]
	for _, name := range subject.Symbols {
		parts = append(parts, e.shapes.ofSymbol(name))
	}
	for _, app := range subject.Apps {
		if err := meter.Tick(); err != nil {
			return err
		}
		parts = append(parts, e.shapeOf(parts[app[0]], parts[app[1]]))
	}
	e.parts, e.subject = parts, parts[subject.Root]
	return nil
}

// countShapes returns the number of shapes that hold some term.
func (e *evaluator) countShapes() int {
	count := 0
	for s := range e.shapes.info {
		if e.shapes.inhabited(shape(s)) {
			count++
		}
	}
	return count
}

func (e *evaluator) add(info nodeInfo) node {
	e.shapes.work++
	e.nodes = append(e.nodes, info)
	return node(len(e.nodes) - 1)
}

func (e *evaluator) schedule(t task) { e.next = append(e.next, t) }

// shapeOf returns the shape of an application, whose values it must then have.
func (e *evaluator) shapeOf(fun, arg shape) shape {
	s, isNew := e.shapes.apply(fun, arg)
	n := e.shapes.info[s].node
	if isNew && e.nodes[n].evaluated {
		e.schedule(task{kind: addProduction, node: n, other: e.nodeOf(fun), arg: arg})
	}
	return s
}

func (e *evaluator) nodeOf(s shape) node {
	if e.shapes.info[s].node == 0 {
		e.shapes.info[s].node = e.add(nodeInfo{arg: s, head: wild, need: -1})
	}
	return e.shapes.info[s].node
}

func (e *evaluator) isShape(n node) bool { return e.nodes[n].fun == 0 && e.nodes[n].head == wild }

// apply returns the node of fun applied to arg. An inert head takes each shape
// only once, which keeps the values finite: it halts if all its arguments do.
func (e *evaluator) apply(fun node, arg shape) node {
	n := e.byParts.at(fun, arg)
	if *n != 0 {
		return *n
	}
	f := e.nodes[fun]
	if f.need != inert {
		*n = e.add(nodeInfo{fun: fun, arg: arg, head: f.head, need: max(f.need-1, -1)})
		return *n
	}
	args := e.arguments(fun)
	e.shapes.work += len(args) / 8
	if slices.Contains(args, arg) {
		*n = fun
	} else {
		*n = e.add(nodeInfo{fun: fun, arg: arg, head: f.head, need: inert})
	}
	return *n
}

// arguments returns those of n, from left to right, in e.parts.
func (e *evaluator) arguments(n node) []shape {
	e.parts = e.parts[:0]
	for ; e.nodes[n].fun != 0; n = e.nodes[n].fun {
		e.parts = append(e.parts, e.nodes[n].arg)
	}
	slices.Reverse(e.parts)
	return e.parts
}

func (e *evaluator) do(t task) {
	switch t.kind {
	case evaluate:
		e.evaluate(t.node)
	case addProduction:
		e.listen(t.other, listener{t.arg, t.node})
	case addValue:
		e.addValue(t.node, t.other)
	case review:
		e.review(t.node)
	case markHalting:
		e.markHalting(t.node)
	}
}

// demand sees to it that the values of n are found.
func (e *evaluator) demand(n node) {
	if !e.nodes[n].evaluated {
		e.nodes[n].evaluated = true
		e.schedule(task{kind: evaluate, node: n})
	}
}

// evaluate makes n listen to the nodes that its values come from.
func (e *evaluator) evaluate(n node) {
	info := e.nodes[n]
	switch {
	case info.need == 0:
		e.fire(n)
	case info.fun != 0:
		e.listen(info.fun, listener{info.arg, n})
	default:
		s := e.shapes.info[info.arg]
		if s.isSymbol() {
			e.pass(e.add(nodeInfo{head: s.head, need: s.need, mayHalt: true}), n)
		}
		for p := range e.shapes.productions.all(s.productions) {
			e.listen(e.nodeOf(p.fun), listener{p.arg, n})
		}
	}
}

// fire gives a redex the values of its rule's body. The arguments there become
// shapes, which is the one place where anything is lost.
func (e *evaluator) fire(redex node) {
	r := e.shapes.rule(e.nodes[redex].head)
	if r == nil {
		e.shapes.work = e.shapes.limit + 1
		return
	}
	parts := append(e.arguments(redex), r.constants...)
	for _, app := range r.body.Apps {
		var part shape
		if r.inArg[len(parts)] {
			part = e.shapeOf(parts[app[0]], parts[app[1]])
		}
		parts = append(parts, part)
	}
	e.parts = parts
	e.shapes.work += len(parts) / 8
	fun, last := e.nodeOf(parts[r.head]), shape(0)
	for _, arg := range slices.Backward(r.args) {
		if last != 0 {
			fun = e.apply(fun, last)
		}
		last = parts[arg]
	}
	e.listen(fun, listener{last, redex})
}

// listen gives l the values that n has, and those that it gains later.
func (e *evaluator) listen(n node, l listener) {
	e.shapes.work++
	e.demand(n)
	e.listeners.push(&e.nodes[n].listeners, l)
	for value := range e.nodeLists.all(e.nodes[n].values) {
		e.tell(l, value)
	}
}

func (e *evaluator) tell(l listener, value node) {
	if l.arg != 0 {
		value = e.apply(value, l.arg)
	}
	e.pass(value, l.into)
}

// pass gives into a value, or else all the values of a redex.
func (e *evaluator) pass(n, into node) {
	e.shapes.work++
	switch {
	case !e.known.add(into, n):
	case e.nodes[n].need > 0:
		e.schedule(task{kind: addValue, node: into, other: n})
	default:
		e.listen(n, listener{into: into})
	}
}

func (e *evaluator) addValue(n, value node) {
	e.nodeLists.push(&e.nodes[n].values, value)
	for l := range e.listeners.all(e.nodes[n].listeners) {
		e.tell(l, value)
	}
	if e.nodes[n].asked && !e.nodes[n].mayHalt && e.await(value, n) {
		e.markHalting(n)
	}
}

// ask sees to it that n is marked if it may halt.
func (e *evaluator) ask(n node) {
	if !e.nodes[n].asked {
		e.nodes[n].asked = true
		e.schedule(task{kind: review, node: n})
	}
}

// await reports whether n may halt. If that is not known yet, waiter will hear.
func (e *evaluator) await(n, waiter node) bool {
	if e.nodes[n].mayHalt {
		return true
	}
	e.shapes.work++
	e.ask(n)
	e.nodeLists.push(&e.nodes[n].waiting, waiter)
	return false
}

// review marks a shape if one of its values may halt, and a value if all its
// arguments may. It asks about one argument at a time, since one that never
// halts makes the others idle.
func (e *evaluator) review(n node) {
	if e.isShape(n) {
		e.demand(n)
		for value := range e.nodeLists.all(e.nodes[n].values) {
			if e.await(value, n) {
				e.markHalting(n)
				return
			}
		}
		return
	}
	first, second := e.nodes[n].fun, e.nodeOf(e.nodes[n].arg)
	if e.shapes.plan.lastFirst {
		first, second = second, first
	}
	if e.await(first, n) && e.await(second, n) {
		e.markHalting(n)
	}
}

func (e *evaluator) markHalting(n node) {
	if e.nodes[n].mayHalt {
		return
	}
	e.nodes[n].mayHalt = true
	for waiter := range e.nodeLists.all(e.nodes[n].waiting) {
		if e.isShape(waiter) {
			e.schedule(task{kind: markHalting, node: waiter})
		} else {
			e.schedule(task{kind: review, node: waiter})
		}
	}
}
