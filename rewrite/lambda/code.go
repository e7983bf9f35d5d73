package lambda

import (
	"unsafe"

	"skiff/term"
)

// A code is a term in mid-compilation. Variables are numbered by the depth of
// their lambda, and the innermost is abstracted first. So a code holds the
// variable in hand just when that is its level, and no search is needed.
type code struct {
	level uint32 // of its innermost variable, or 0 if it is closed
	ref   uint32 // if closed, a Term; else an index in cells, or 0 for a variable
}

func closed(t term.Term) code { return code{ref: uint32(t)} }

func (m code) isClosed() bool  { return m.level == 0 }
func (m code) isCell() bool    { return m.level != 0 && m.ref != 0 }
func (m code) term() term.Term { return term.Term(m.ref) }

// A cell is an application that holds a variable. Most cells have one owner,
// and are reused once taken apart, so only parts of the result are interned.
type cell struct {
	fun, arg code
	shared   bool // it has other owners, so it is never reused
}

// combinator returns a new occurrence of head, applied to args.
func (c *Compiler) combinator(head term.Term, args ...code) code {
	c.added++
	m := closed(head)
	for _, arg := range args {
		m = c.apply(m, arg)
	}
	return m
}

func (c *Compiler) apply(fun, arg code) code {
	m := code{level: max(fun.level, arg.level), ref: c.spare}
	switch {
	case m.isClosed():
		return closed(c.store.Apply(fun.term(), arg.term()))
	case c.scheme.Tromp && c.isSK(fun):
		return closed(term.I)
	case c.spare == 0:
		m.ref = uint32(len(c.cells))
		c.cells = append(grow(c, c.cells), cell{fun: fun, arg: arg})
	default:
		c.spare = c.cells[m.ref].fun.ref
		c.cells[m.ref] = cell{fun: fun, arg: arg}
	}
	return m
}

// parts returns the function and argument of m. A symbol or a variable has
// two zero codes.
func (c *Compiler) parts(m code) (fun, arg code) {
	if m.isClosed() {
		f, a := c.store.Parts(m.term())
		return closed(f), closed(a)
	}
	return c.cells[m.ref].fun, c.cells[m.ref].arg
}

// take returns the parts of the application m, which the caller gives up.
func (c *Compiler) take(m code) (fun, arg code) {
	if m.isClosed() {
		return c.parts(m)
	}
	cell := &c.cells[m.ref]
	fun, arg = cell.fun, cell.arg
	if cell.shared {
		c.share(fun)
		c.share(arg)
	} else {
		cell.fun.ref = c.spare
		c.spare = m.ref
	}
	return fun, arg
}

func (c *Compiler) share(m code) {
	if m.isCell() {
		c.cells[m.ref].shared = true
	}
}

// same reports whether m and n are the same term.
func (c *Compiler) same(m, n code) bool {
	pairs := append(make([][2]code, 0, 16), [2]code{m, n})
	for len(pairs) > 0 && c.tick() {
		m, n = pairs[len(pairs)-1][0], pairs[len(pairs)-1][1]
		pairs = pairs[:len(pairs)-1]
		if m == n {
			continue
		}
		if m.level != n.level || !m.isCell() || !n.isCell() {
			return false
		}
		a, b := c.cells[m.ref], c.cells[n.ref]
		pairs = append(pairs, [2]code{a.fun, b.fun}, [2]code{a.arg, b.arg})
	}
	return true
}

// grow makes room for one more element, and tells the meter of the memory.
func grow[T any](c *Compiler, list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return double(c, list)
}

func double[T any](c *Compiler, list []T) []T {
	var element T
	room := max(2*len(list), 16)
	c.reserve(int64(room-cap(list)) * int64(unsafe.Sizeof(element)))
	return append(make([]T, 0, room), list...)
}
