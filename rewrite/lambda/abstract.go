package lambda

import "skiff/term"

// A task is what abstract has yet to do with the result r for a subterm.
type task struct {
	kind taskKind
	part code
}

type taskKind uint8

const (
	abstractNext taskKind = iota // go on to [x] part, and then make S r ([x] part)
	substitute                   // make S part r
	compose                      // make B part r
	exchange                     // make C r part
	remember                     // note that r is [x] part, for a shared cell
)

// abstract returns [x] m, where x is the innermost variable.
func (c *Compiler) abstract(x, m code) code {
	if c.scheme.Beta && m.isCell() {
		if fun, arg := c.parts(m); fun.level != x.level && arg == x {
			fun, _ = c.take(m)
			return c.combinator(c.scheme.B, c.combinator(term.I), fun)
		}
	}
	for c.tick() {
		var done bool
		m, done = c.clause(x, m)
		for done {
			if len(c.tasks) == 0 || !c.tick() {
				return m
			}
			m, done = c.resume(m)
		}
	}
	return m
}

// clause applies the first clause that fits [x] m. It returns the result and
// true, or else it notes a task and returns the next code to abstract.
func (c *Compiler) clause(x, m code) (next code, done bool) {
	switch {
	case m.level != x.level:
		return c.constant(m), true
	case m == x:
		return c.combinator(term.I), true
	case c.cells[m.ref].shared:
		if result, ok := c.abstracted[m]; ok {
			return result, true
		}
		c.postpone(remember, m)
	}
	fun, arg := c.cells[m.ref].fun, c.cells[m.ref].arg
	// The result for a shared cell is remembered, so its other owners never
	// need its parts, unless Tromp's clauses look ahead at them.
	if !c.cells[m.ref].shared || c.scheme.Tromp {
		c.take(m)
	}
	switch {
	case fun.level != x.level && arg == x && c.scheme.Eta:
		return fun, true
	case fun.level != x.level && c.scheme.B != term.None:
		c.postpone(compose, fun)
		return arg, false
	case arg.level != x.level && c.scheme.C != term.None:
		c.postpone(exchange, arg)
		return fun, false
	case c.scheme.Tromp:
		if regrouped, ok := c.regroup(x, fun, arg); ok {
			return regrouped, false
		}
	}
	c.postpone(abstractNext, arg)
	return fun, false
}

func (c *Compiler) postpone(kind taskKind, part code) {
	if len(c.tasks) == cap(c.tasks) {
		c.tasks = double(c, c.tasks)
	}
	c.tasks = append(c.tasks, task{kind, part})
}

// resume does the latest task with the result r. It returns as clause does.
func (c *Compiler) resume(r code) (next code, done bool) {
	top := c.tasks[len(c.tasks)-1]
	if top.kind == abstractNext {
		c.tasks[len(c.tasks)-1] = task{substitute, r}
		return top.part, false
	}
	c.tasks = c.tasks[:len(c.tasks)-1]
	switch top.kind {
	case substitute:
		return c.substitution(top.part, r), true
	case compose:
		return c.composition(top.part, r), true
	case exchange:
		return c.exchange(r, top.part), true
	}
	c.share(r)
	c.abstracted[top.part] = r
	c.reserve(mapEntryBytes)
	return r, true
}
