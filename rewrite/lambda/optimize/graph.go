package optimize

import (
	"unsafe"

	"skiff/term"
)

// A ref points to one of three things, as its two low bits say. The zero ref
// points to nothing.
type ref uint32

const (
	inValues ref = iota // a value
	inStore             // a term of the source, which is closed
	inCalls             // a call
	tagBits  = 2
)

func source(t term.Term) ref { return ref(t)<<tagBits | inStore }

func (r ref) tag() ref        { return r & (1<<tagBits - 1) }
func (r ref) index() int      { return int(r >> tagBits) }
func (r ref) term() term.Term { return term.Term(r >> tagBits) }

// A call is an application that is not yet simplified. It has one owner, who
// may take it apart.
type call struct {
	fun, arg ref
	level    uint32 // no variable in it has a higher one
	depth    uint8  // the number of inlinings, one within another, that made it
}

type kind uint8

const (
	// These are simplified.
	variable    kind = iota
	atom             // the symbol in fun, which is left as it is
	application      // fun applied to arg
	abstraction      // λfun. arg; only for size
	function         // a rule that the simplifier has made; only for steps
	recursion        // a closed term that is used within itself; fun is its value

	// These are not.
	primitive // a rule of the source, which fires wherever it has its arguments
	thunk     // fun, which has several owners
	busy      // a thunk that is being simplified
	link      // a thunk that has become fun
)

// A value is a node that may have several owners.
type value struct {
	kind   kind
	shared bool // it may be used twice, so that to build it twice could repeat work

	fun, arg ref

	// Each lambda gives its variables a level above all earlier ones. A value
	// has that of its innermost variable, or 0 if it is closed.
	level uint32

	// A function, or an application of one that is not yet a redex, has the
	// number of arguments that it lacks, and the index of its rule.
	lacks, rule uint32

	cells uint32 // the applications of its own level that only it holds
	slot  uint32 // its place in the latest walk that reached it
}

// A rule is a template. Its slots are numbered: first the parameters, then the
// constants, then the applications, each after its parts.
type rule struct {
	arity     int
	constants []ref
	apps      [][2]uint32
	root      uint32
	copied    []bool // by slot: whether it is used more than once
}

// findCopies fills in r.copied.
func (r *rule) findCopies() {
	slots := r.arity + len(r.constants) + len(r.apps)
	used := make([]bool, slots)
	r.copied = make([]bool, slots)
	for _, app := range r.apps {
		for _, slot := range app {
			r.copied[slot] = used[slot]
			used[slot] = true
		}
	}
}

// A graph holds what refs point to.
type graph struct {
	values []value
	calls  []call
	spare  ref // the first of the calls that have been taken apart, which fun links
	rules  []rule
}

func (g *graph) bytes() int64 {
	const ruleBytes = 256 // with its slices, for a rule of the usual size
	return int64(cap(g.values))*int64(unsafe.Sizeof(value{})) +
		int64(cap(g.calls))*int64(unsafe.Sizeof(call{})) + int64(len(g.rules))*ruleBytes
}

// at returns a value, until the next one is added.
func (g *graph) at(r ref) *value { return &g.values[r.index()] }

func (g *graph) add(v value) ref {
	if len(g.values) == cap(g.values) { // append would add only a quarter
		g.values = append(make([]value, 0, 2*len(g.values)), g.values...)
	}
	g.values = append(g.values, v)
	return ref(len(g.values)-1) << tagBits
}

// addRule returns a primitive or a function that has the rule r.
func (g *graph) addRule(k kind, r rule) ref {
	r.findCopies()
	g.rules = append(g.rules, r)
	return g.add(value{kind: k, lacks: uint32(r.arity), rule: uint32(len(g.rules) - 1)})
}

// level returns a bound on the level of anything.
func (g *graph) level(r ref) uint32 {
	switch r.tag() {
	case inValues:
		return g.at(r).level
	case inCalls:
		return g.calls[r.index()].level
	}
	return 0
}

func (g *graph) newCall(fun, arg ref, depth uint8) ref {
	c := call{fun, arg, max(g.level(fun), g.level(arg)), depth}
	r := g.spare
	if r == 0 {
		g.calls = append(g.calls, c)
		return ref(len(g.calls)-1)<<tagBits | inCalls
	}
	g.spare = g.calls[r.index()].fun
	g.calls[r.index()] = c
	return r
}

// take returns a call, and frees its place.
func (g *graph) take(r ref) call {
	c := g.calls[r.index()]
	g.calls[r.index()].fun = g.spare
	g.spare = r
	return c
}

// apply returns the application of one simplified value to another.
func (g *graph) apply(fun, arg ref) ref {
	f, x := g.at(fun), g.at(arg)
	v := value{kind: application, fun: fun, arg: arg, level: max(f.level, x.level), cells: 1}
	if f.lacks > 1 {
		v.lacks, v.rule = f.lacks-1, f.rule
	}
	for _, part := range [...]*value{f, x} {
		if part.level == v.level && !part.shared {
			v.cells += part.cells
		}
	}
	return g.add(v)
}
