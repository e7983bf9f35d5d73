package graph

import (
	"math"
	"unsafe"
)

// A template is all that Machine.spin needs to fire a rule.
type template struct {
	arity int32
	cells int32 // that a step allocates; or selects, or notReady
	op    ref   // the combinator that takes the step instead, or 0
	// The first so many new cells are the body's spine, outermost first, and go
	// straight onto the machine's. The head is what comes below them.
	pushes      int32
	head        operand
	root        application  // what the redex becomes
	inner, last *application // the other cells
}

const (
	selects  = -1            // the body is one symbol
	notReady = math.MaxInt32 // no heap has room for so many, so spin stops for prepare
)

// An application says how to make one cell of a rule's body.
type application struct{ fun, arg operand }

// An operand says how to find a part of such a cell, with no branch: it is a
// ref on the spine, plus a number. During the step, the frame of the rule's box
// holds the first free cell and zero. So this covers arguments, new cells and
// constants alike.
type operand struct {
	offset int32 // in bytes, from the frame of the box
	plus   ref
}

const (
	freeOffset = int32(unsafe.Offsetof(frame{}.cell))
	zeroOffset = int32(unsafe.Offsetof(frame{}.arg))
)

func (o *operand) value(box *frame) ref {
	return *(*ref)(unsafe.Add(unsafe.Pointer(box), o.offset)) + o.plus
}

// templateAt returns the template for the number in a rule's box.
func (l *library) templateAt(n ref) *template {
	return (*template)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(l.templates)), uintptr(n.number())*unsafe.Sizeof(template{})))
}

func (a *application) following() *application {
	return (*application)(unsafe.Add(unsafe.Pointer(a), unsafe.Sizeof(*a)))
}

// prepare makes room to use r, and loads the symbols of its body. That waits
// for its first use, so that a term pays only for the rules that it fires.
func (m *Machine) prepare(r *rule) error {
	l, body := &m.library, &r.source.Body
	symbols := body.Symbols[r.source.Arity:]
	if err := m.reserve(2*len(symbols) + len(body.Apps) + maxAlloc); err != nil || l.isReady(r) {
		return err
	}
	r.constants = r.constants[:0]
	for i, used := range l.usesOf(r) {
		if used != nil {
			r.constants = append(r.constants, m.graphOf(used))
		} else {
			r.constants = append(r.constants, m.load(m.store.Intern(symbols[i])))
		}
	}
	l.recent = append(l.recent, r)
	l.compile(r)
	return nil
}

func (l *library) isReady(r *rule) bool { return l.templates[r.index].cells != notReady }
func (l *library) unready(r *rule)      { l.templates[r.index].cells = notReady }

// compile makes r's template, for the place that its constants have now.
func (l *library) compile(r *rule) {
	t, body := &l.templates[r.index], &r.source.Body
	if len(body.Apps) == 0 {
		t.cells, t.head = selects, r.operand(body.Root)
		return
	}
	if r.code == nil {
		t.pushes = r.layOut()
	}
	for i, parts := range body.Apps {
		r.code[r.places[i]] = application{r.operand(parts[0]), r.operand(parts[1])}
	}
	last := len(r.code) - 1
	t.cells, t.root, t.inner = int32(last), r.code[last], &r.code[0]
	t.head, t.last = t.root.fun, &r.code[max(last-1, 0)]
	if t.pushes > 0 {
		t.head = r.code[t.pushes-1].fun
	}
}

// layOut gives each application of r's body its place in the code: those of the
// spine first, and the root last. It returns how many of the spine fit where
// the arguments were.
func (r *rule) layOut() (pushes int32) {
	body := &r.source.Body
	symbols, last := uint32(len(body.Symbols)), len(body.Apps)-1
	r.code, r.places = make([]application, len(body.Apps)), make([]ref, len(body.Apps))
	onSpine := make([]bool, last)
	for node := body.Apps[last][0]; node >= symbols && int(pushes) < r.source.Arity; node = body.Apps[node-symbols][0] {
		r.places[node-symbols], onSpine[node-symbols] = ref(pushes), true
		pushes++
	}
	next := ref(pushes)
	for i := range last {
		if !onSpine[i] {
			r.places[i] = next
			next++
		}
	}
	r.places[last] = next
	return pushes
}

// operand returns the operand for a node of r's body.
func (r *rule) operand(node uint32) operand {
	arity, symbols := uint32(r.source.Arity), uint32(len(r.source.Body.Symbols))
	switch {
	case node < arity:
		return operand{offset: zeroOffset - int32(frameBytes)*int32(node+1)}
	case node < symbols:
		return operand{zeroOffset, r.constants[node-arity]}
	}
	return operand{freeOffset, r.places[node-symbols]}
}
