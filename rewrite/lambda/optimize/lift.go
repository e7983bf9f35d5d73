package optimize

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A lifter turns lambdas into rules, by Hughes's fully lazy lambda lifting. The
// parts of a body that hold none of the lambda's variables are captured: they
// become further parameters, so that all calls share the work on them.
type lifter struct {
	graph *graph
	known map[string]ref // the function for each rule, by its bytes

	// The parts of the body in hand, each after its own.
	parts []part
	stack []ref
	key   []byte
}

type part struct {
	ref  ref
	role role
	uses int
	slot uint32 // in the rule
}

type role uint8

const (
	parameter role = iota
	captured
	constant
	built // an application in the rule
)

const (
	// A closure of up to so many variables is built anew from them, not captured.
	maxRebuilt = 2
	// An argument of this many applications is built only when it is needed, if
	// that saves enough of them.
	minDelayed, minSaved, maxUndelayed = 8, 5, 64
	// A function of up to so many applications and parameters is merged with
	// the lambda around it.
	maxMerged = 48
)

// abstract returns the function of count variables, from first on, that gives body.
func (l *lifter) abstract(first ref, count int, body ref) ref {
	g := l.graph
	level := g.at(first).level
	variables := make([]ref, count)
	for i := range variables {
		variables[i] = first + ref(i)<<tagBits
	}
	l.walk(body, level, false)
	whole := body
	for len(variables) > 0 && g.at(body).kind == application { // eta
		last := variables[len(variables)-1]
		if g.at(body).arg != last || l.find(last).uses > 1 {
			break
		}
		variables, body = variables[:len(variables)-1], g.at(body).fun
	}
	if len(variables) == 0 {
		return body
	}
	variables, body = l.merge(variables, body)
	if body != whole {
		l.walk(body, level, false)
	}
	fun, args := l.rule(variables)
	for _, arg := range args {
		fun = g.apply(fun, l.delay(arg))
	}
	return fun
}

// merge gives a body that is itself a function more variables, and returns the
// body of that, if no shared work is lost by it.
func (l *lifter) merge(variables []ref, body ref) ([]ref, ref) {
	g := l.graph
	v, level := *g.at(body), g.at(variables[0]).level
	if v.lacks == 0 || v.rule == noRule {
		return variables, body
	}
	r := g.rules[v.rule]
	if r.arity+len(r.apps) > maxMerged {
		return variables, body
	}
	var slots []ref
	for partial := body; g.at(partial).kind == application; partial = g.at(partial).fun {
		arg := g.at(g.at(partial).arg)
		if arg.level == level && arg.kind != variable {
			return variables, body
		}
		slots = append(slots, g.at(partial).arg)
	}
	for _, arg := range slots {
		g.at(arg).shared = g.at(arg).shared || v.shared
	}
	slices.Reverse(slots)
	for range v.lacks {
		x := g.add(value{kind: variable, level: level})
		variables, slots = append(variables, x), append(slots, x)
	}
	slots = append(slots, r.constants...)
	for _, app := range r.apps {
		slots = append(slots, g.apply(slots[app[0]], slots[app[1]]))
	}
	for i, slot := range slots {
		g.at(slot).shared = g.at(slot).shared || r.copied[i]
	}
	return variables, slots[r.root]
}

// delay returns a big argument as a redex that builds it, since it may never be needed.
func (l *lifter) delay(arg ref) ref {
	g := l.graph
	v := *g.at(arg)
	if v.level == 0 || v.shared || v.cells < minDelayed {
		return arg
	}
	l.walk(arg, v.level, true)
	saved := 0
	for _, p := range l.parts {
		switch p.role {
		case built:
			saved++
		case captured:
			saved--
		}
	}
	if saved < minSaved && v.cells < maxUndelayed {
		return arg
	}
	fun, args := l.rule(nil)
	for _, arg := range args {
		fun = g.apply(fun, arg)
	}
	g.at(fun).cells = min(g.at(fun).cells, minDelayed)
	return fun
}

// find returns what the latest walk knows of r, or nil.
func (l *lifter) find(r ref) *part {
	if slot := int(l.graph.at(r).slot); slot < len(l.parts) && l.parts[slot].ref == r {
		return &l.parts[slot]
	}
	return nil
}

// walk lists the parts of a body whose own variables have the given level.
// Those of a delayed argument are captured like any others.
func (l *lifter) walk(body ref, level uint32, delayed bool) {
	g := l.graph
	l.parts, l.stack = l.parts[:0], append(l.stack[:0], body)
	for len(l.stack) > 0 {
		r := l.stack[len(l.stack)-1]
		v := g.at(r)
		role := l.role(v, level, delayed)
		if role == built {
			fun, arg := l.find(v.fun), l.find(v.arg)
			if fun == nil {
				l.stack = append(l.stack, v.fun)
				continue
			}
			if arg == nil {
				l.stack = append(l.stack, v.arg)
				continue
			}
			fun.uses++
			arg.uses++
		}
		v.slot = uint32(len(l.parts))
		l.parts = append(l.parts, part{ref: r, role: role})
		l.stack = l.stack[:len(l.stack)-1]
	}
}

func (l *lifter) role(v *value, level uint32, delayed bool) role {
	switch {
	case v.level == 0:
		return constant
	case v.level < level && l.isCheap(v):
		return built
	case v.level < level, delayed && (v.shared || v.kind == variable):
		return captured
	case v.kind == variable:
		return parameter
	}
	return built
}

// isCheap reports whether v is a small closure that holds no work.
func (l *lifter) isCheap(v *value) bool {
	if v.lacks == 0 {
		return false
	}
	for args := 0; v.level != 0; args++ {
		arg := l.graph.at(v.arg)
		if args == maxRebuilt || v.shared || arg.kind != variable && arg.level != 0 {
			return false
		}
		v = l.graph.at(v.fun)
	}
	return true
}

// rule returns the function for the body that was walked, and what it captures.
// The outermost come first, so that an outer lambda can capture those as one.
func (l *lifter) rule(variables []ref) (fun ref, args []ref) {
	g := l.graph
	var r rule
	for _, p := range l.parts {
		switch p.role {
		case captured:
			args = append(args, p.ref)
		case constant:
			g.at(p.ref).shared = true
			r.constants = append(r.constants, p.ref)
		}
	}
	rank := func(r ref) uint64 { // a variable comes last in its level, for eta
		if g.at(r).kind == variable {
			return uint64(g.at(r).level)<<32 | uint64(r)
		}
		return uint64(g.at(r).level) << 32
	}
	slices.SortStableFunc(args, func(a, b ref) int { return cmp.Compare(rank(a), rank(b)) })
	slot := uint32(0)
	for _, leaves := range [...][]ref{args, variables, r.constants} {
		for _, leaf := range leaves {
			if p := l.find(leaf); p != nil {
				p.slot = slot
			}
			slot++
		}
	}
	for i := range l.parts {
		p := &l.parts[i]
		if p.role == built {
			p.slot = slot + uint32(len(r.apps))
			r.apps = append(r.apps, [2]uint32{l.find(g.at(p.ref).fun).slot, l.find(g.at(p.ref).arg).slot})
		}
	}
	r.arity, r.root = len(args)+len(variables), l.parts[len(l.parts)-1].slot
	return l.intern(r), args
}

// intern returns the one function that has the rule r.
func (l *lifter) intern(r rule) ref {
	key := l.key[:0]
	add := func(numbers ...uint32) {
		for _, n := range numbers {
			key = binary.AppendUvarint(key, uint64(n))
		}
	}
	add(uint32(r.arity), r.root, uint32(len(r.constants)))
	for _, c := range r.constants {
		add(uint32(c))
	}
	for _, app := range r.apps {
		add(app[0], app[1])
	}
	l.key = key
	fun := l.known[string(key)]
	if fun == 0 {
		fun = l.graph.addRule(function, r)
		l.known[string(key)] = fun
	}
	return fun
}

// rename has intern return other from now on, where it would have returned fun.
func (l *lifter) rename(fun, other ref) {
	for key, known := range l.known {
		if known == fun {
			l.known[key] = other
		}
	}
}
