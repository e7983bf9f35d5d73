// Package memo counts the leftmost-outermost tree steps of a term without
// taking them. A tree reduces each copy of an argument afresh, always in the
// same way, so a memo of each subterm's result and cost stands for them all.
package memo

import (
	"math"
	"math/big"
	"slices"
	"unsafe"

	"skiff/term"
	"skiff/term/limit"
)

// A Counter counts for the terms of one store, and outlasts its resets.
type Counter struct {
	rules term.Rules
	store *term.Store

	entries []entry // by Term
	stack   []frame
	numbers numbers
	args    []term.Term
	work    int // what is left of the effort
}

// An entry is what is known of a term.
type entry struct {
	head      term.Term // its head normal form, or None until that is known
	need      int32     // the arguments that the head lacks
	headSteps number
	// Of a head normal form: the steps that its arguments take, and the size
	// of the result. The size is 0 until both are known.
	argSteps, size number
}

// inert is the need of a head that has no rule.
const inert = math.MaxInt32

// A frame is a term whose entry waits for those above it on the stack.
type frame struct {
	term   term.Term
	normal bool      // it is a head normal form, and waits for its arguments
	next   term.Term // what it reduces to, once that is known
	steps  number    // that take it there
}

// A Result describes a reduction to normal form. Its numbers are valid until
// the counter's next call.
type Result struct {
	Steps *big.Int
	Size  *big.Int // of the normal form
}

// New returns a counter for the terms of s.
func New(rules term.Rules, s *term.Store) *Counter {
	return &Counter{rules: rules, store: s}
}

// Count reduces t to normal form. It gives up, with ok false, after effort
// visits to a term, each of which adds a few terms to the store.
func (c *Counter) Count(t term.Term, effort int, meter *limit.Meter) (result Result, ok bool, err error) {
	c.entries, c.stack, c.work = c.entries[:0], c.stack[:0], effort
	c.numbers.reset()
	for !c.normalized(t) {
		for len(c.stack) > 0 {
			if err := meter.Spend(c.numbers.cost()); err != nil || c.work < 0 {
				return result, false, err
			}
			top := &c.stack[len(c.stack)-1]
			if top.normal {
				c.reduceArguments(top.term)
			} else {
				c.reduceHead(top)
			}
		}
	}
	steps, size := c.totals(t)
	return Result{c.numbers.export(steps, 0), c.numbers.export(size, 1)}, true, nil
}

// Bytes returns the memory that the counter may hold as it grows, apart from the store's.
func (c *Counter) Bytes() int64 {
	tables := int64(len(c.entries))*int64(unsafe.Sizeof(entry{})) + int64(len(c.stack))*int64(unsafe.Sizeof(frame{}))
	return 2*tables + c.numbers.bytes
}

func (c *Counter) entry(t term.Term) *entry {
	if known := len(c.entries); int(t) >= known {
		c.entries = slices.Grow(c.entries, c.store.Len()-known)[:c.store.Len()]
		clear(c.entries[known:])
	}
	return &c.entries[t]
}

// hasHead reports whether the head normal form of t is known, and if not asks for it.
func (c *Counter) hasHead(t term.Term) bool {
	if c.entry(t).head != term.None {
		return true
	}
	c.push(frame{term: t})
	return false
}

// normalized reports whether the totals of t are known, and if not asks for more.
func (c *Counter) normalized(t term.Term) bool {
	if !c.hasHead(t) {
		return false
	}
	head := c.entries[t].head
	if c.entry(head).size != 0 {
		return true
	}
	c.push(frame{term: head, normal: true})
	return false
}

func (c *Counter) totals(t term.Term) (steps, size number) {
	e := c.entries[t]
	head := c.entries[e.head]
	return c.numbers.add(e.headSteps, head.argSteps), head.size
}

func (c *Counter) push(f frame) {
	c.work--
	c.stack = append(c.stack, f)
}

func (c *Counter) pop() { c.stack = c.stack[:len(c.stack)-1] }

// reduceHead takes the top frame towards its head normal form.
func (c *Counter) reduceHead(top *frame) {
	t := top.term
	if top.next == term.None {
		fun, arg := c.store.Parts(t)
		var need int32
		switch {
		case fun == term.None:
			need = c.arity(t)
		case !c.hasHead(fun):
			return
		case c.entries[fun].head != fun:
			top.next, top.steps = c.store.Apply(c.entries[fun].head, arg), c.entries[fun].headSteps
			return
		default:
			need = c.entries[fun].need - 1
		}
		if need > 0 {
			*c.entry(t) = entry{head: t, need: need}
			c.pop()
			return
		}
		top.next, top.steps = c.contract(t), 1
	}
	if c.hasHead(top.next) {
		next := c.entries[top.next]
		*c.entry(t) = entry{head: next.head, headSteps: c.numbers.add(top.steps, next.headSteps)}
		c.pop()
	}
}

// reduceArguments takes the head normal form t towards its totals.
func (c *Counter) reduceArguments(t term.Term) {
	steps, size := number(0), number(1)
	if fun, arg := c.store.Parts(t); fun != term.None {
		if !c.normalized(fun) || !c.normalized(arg) {
			return
		}
		funSteps, funSize := c.totals(fun)
		argSteps, argSize := c.totals(arg)
		steps, size = c.numbers.add(funSteps, argSteps), c.numbers.add(funSize, argSize)
	}
	c.entries[t].argSteps, c.entries[t].size = steps, size
	c.pop()
}

func (c *Counter) arity(symbol term.Term) int32 {
	sym := c.store.Symbol(symbol)
	if _, ok := sym.Numeral(); ok {
		return 2
	}
	if rule, ok := c.rules.Rule(sym); ok {
		return int32(rule.Arity)
	}
	return inert
}

// contract returns what redex reduces to, unless that uses up the effort.
func (c *Counter) contract(redex term.Term) term.Term {
	head, args := c.store.Spine(redex, c.args[:0])
	c.args = args
	sym := c.store.Symbol(head)
	if n, ok := sym.Numeral(); ok {
		if n > uint64(max(c.work, 0)) {
			c.work = -1
			return redex
		}
		c.work -= int(n)
		t := args[1]
		for range n {
			t = c.store.Apply(args[0], t)
		}
		return t
	}
	rule, _ := c.rules.Rule(sym)
	c.work -= len(rule.Body.Apps) / 4
	return c.store.Thaw(rule.Body, args...)
}
