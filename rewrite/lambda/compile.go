package lambda

import (
	"math"
	"slices"
	"unsafe"

	"skiff/term"
	"skiff/term/limit"
)

// A Compiler turns the lambdas of one store into combinators. It may compile
// any number of terms, each in time for that term alone, until the store is Reset.
type Compiler struct {
	store *term.Store
	meter *limit.Meter
	ticks int    // since the meter last heard
	notes []note // by Term
	bytes int64  // of the compiler's own lists and maps
	told  int64  // as many of those as the meter has heard of

	// The rest is the state of one call to Compile.
	scheme  Scheme
	sharing bool // whether shared parts are compiled once
	err     error
	added   int64 // the combinators put in so far, which bound the result from below
	cells   []cell
	spare   uint32 // the first of a list of spare cells, linked by fun.ref
	tasks   []task
	path    []openNode
	binders []binder // the lambdas on the path, by level; the first is a dummy
	clock   uint64   // the count of lambdas entered
	unbound uint32   // the count of variables met that no lambda binds

	translated map[term.Term]translation // the big shared parts met so far
	abstracted map[code]code             // [x] m for each shared cell m whose innermost variable is x
}

// A note is what a Compiler knows about one term of the store.
type note struct {
	level   uint32 // if it is a variable in scope, the depth of its lambda
	active  bool   // whether it holds a Bound symbol, as every lambda does
	parents uint8  // counted up to 2
}

// An openNode is a lambda or an application that translate is inside.
type openNode struct {
	t       term.Term
	unbound uint32 // Compiler.unbound on entry
	fun     code   // an application's function, once that is translated
}

// A binder is a lambda that translate is inside.
type binder struct {
	outer   uint32 // the level that its variable has outside it
	entered uint64 // the clock on entry
	hidden  uint64 // the latest entry to an open lambda that hides another's variable
	lowest  uint32 // the least level whose variable an open lambda hides
}

// A translation is the code for a part, and the clock when that was made.
type translation struct {
	code code
	made uint64
}

const (
	treeFactor    = 8    // a tree of up to this many times its graph is quickest to compile as a tree
	minShared     = 64   // a smaller part is quicker to compile again than to look up
	tickBatch     = 1024 // a call to the meter would cost as much as a unit of work
	mapEntryBytes = 48
)

// NewCompiler returns a compiler for the terms of s. The meter, which may be
// nil, bounds its time and memory, and the size of each result.
func NewCompiler(s *term.Store, meter *limit.Meter) *Compiler {
	return &Compiler{store: s, meter: meter}
}

// Compile returns t with each lambda replaced by combinators. A Bound symbol
// that no lambda binds stays. A big part that is shared is compiled once, so t
// may be a small graph for a huge tree.
func (c *Compiler) Compile(t term.Term, scheme Scheme) (term.Term, error) {
	c.start(scheme)
	c.survey(t)
	c.sharing = c.store.Size(t) > treeFactor*uint64(t) // t bounds the number of its distinct parts
	result := c.translate(t).term()
	if c.err != nil {
		c.abandon()
		return term.None, c.err
	}
	if err := c.meter.Limits().Fits(c.store.Size(result)); err != nil {
		return term.None, err
	}
	return result, nil
}

func (c *Compiler) start(scheme Scheme) {
	c.scheme, c.err = scheme, nil
	c.added = 0
	c.cells, c.spare = append(c.cells[:0], cell{}), 0
	c.tasks, c.path, c.binders = c.tasks[:0], c.path[:0], append(c.binders[:0], binder{lowest: math.MaxUint32})
	c.bytes -= mapEntryBytes * int64(len(c.translated)+len(c.abstracted))
	c.translated, c.abstracted = nil, nil
}

// abandon leaves the lambdas that an error stopped translate in.
func (c *Compiler) abandon() {
	for _, open := range c.path {
		if v, _, ok := c.store.AsLambda(open.t); ok {
			c.notes[v].level = 0
		}
	}
}

// survey extends the notes as far as t. A term is numbered after its parts.
func (c *Compiler) survey(t term.Term) {
	first := len(c.notes)
	if int(t) < first {
		return
	}
	c.reserve(int64(int(t)+1-first) * int64(unsafe.Sizeof(note{})))
	c.notes = slices.Grow(c.notes, int(t)+1-first)[:t+1]
	for part := max(term.Term(first), term.S); part <= t; part++ {
		fun, arg := c.store.Parts(part)
		if fun == term.None {
			c.notes[part].active = c.store.Symbol(part).Home == term.Bound
			continue
		}
		c.notes[part].active = c.notes[fun].active || c.notes[arg].active
		c.notes[fun].parents = min(c.notes[fun].parents+1, 2)
		c.notes[arg].parents = min(c.notes[arg].parents+1, 2)
	}
}

// translate compiles the lambdas of t from the inside out.
func (c *Compiler) translate(t term.Term) code {
	m := c.descend(t)
	for len(c.path) > 0 && c.tick() {
		top := &c.path[len(c.path)-1]
		v, _, isLambda := c.store.AsLambda(top.t)
		switch {
		case isLambda:
			m = c.abstract(code{level: c.notes[v].level}, m)
			c.notes[v].level = c.binders[len(c.binders)-1].outer
			c.binders = c.binders[:len(c.binders)-1]
		case top.fun == code{}:
			top.fun = m
			_, arg := c.store.Parts(top.t)
			m = c.descend(arg)
			continue
		default:
			m = c.apply(top.fun, m)
		}
		// What holds an unbound variable may mean something else in another place.
		if c.isShared(top.t) && top.unbound == c.unbound {
			c.keep(top.t, m)
		}
		c.path = c.path[:len(c.path)-1]
	}
	return m
}

// descend follows bodies and functions from t, to the first part whose code is
// known. It returns that code.
func (c *Compiler) descend(t term.Term) code {
	for c.notes[t].active {
		if c.store.IsSymbol(t) {
			return c.variable(t)
		}
		if c.isShared(t) {
			if m, ok := c.recall(t); ok {
				return m
			}
		}
		c.path = append(grow(c, c.path), openNode{t: t, unbound: c.unbound})
		if v, body, ok := c.store.AsLambda(t); ok {
			c.bind(v)
			t = body
		} else {
			t, _ = c.store.Parts(t)
		}
	}
	return closed(t)
}

func (c *Compiler) variable(v term.Term) code {
	if c.notes[v].level == 0 {
		c.unbound++
		return closed(v)
	}
	return code{level: c.notes[v].level}
}

func (c *Compiler) bind(v term.Term) {
	c.clock++
	b := c.binders[len(c.binders)-1]
	b.outer, b.entered = c.notes[v].level, c.clock
	if b.outer != 0 {
		b.hidden, b.lowest = c.clock, min(b.lowest, b.outer)
	}
	c.notes[v].level = uint32(len(c.binders))
	c.binders = append(grow(c, c.binders), b)
}

func (c *Compiler) isShared(t term.Term) bool {
	return c.sharing && c.notes[t].parents > 1 && c.store.Size(t) >= minShared
}

// keep notes that m is the code for t.
func (c *Compiler) keep(t term.Term, m code) {
	if c.translated == nil {
		c.translated, c.abstracted = map[term.Term]translation{}, map[code]code{}
	}
	known := len(c.translated)
	c.share(m)
	c.translated[t] = translation{code: m, made: c.clock}
	c.reserve(mapEntryBytes * int64(len(c.translated)-known))
}

// recall returns the code that was kept for t, if each variable of t still
// belongs to the lambda that it did then.
func (c *Compiler) recall(t term.Term) (code, bool) {
	old, ok := c.translated[t]
	if !ok || old.code.isClosed() {
		return old.code, ok
	}
	level, innermost := old.code.level, c.binders[len(c.binders)-1]
	isOpen := int(level) < len(c.binders) && c.binders[level].entered <= old.made
	return old.code, isOpen && (innermost.hidden <= old.made || innermost.lowest > level)
}

// tick counts a unit of work, and reports whether the limits allow more.
func (c *Compiler) tick() bool {
	c.ticks++
	if c.ticks == tickBatch {
		c.spend()
	}
	return c.err == nil
}

func (c *Compiler) spend() {
	c.ticks = 0
	if c.err == nil {
		c.err = c.meter.Spend(tickBatch)
	}
	if c.err == nil {
		c.err = c.meter.Limits().Fits(uint64(max(c.added, 0)))
	}
}

// reserve counts more of the compiler's own memory, and tells the meter
// whenever that has grown by a megabyte.
func (c *Compiler) reserve(bytes int64) {
	c.bytes += bytes
	if c.bytes > c.told+1<<20 && c.err == nil {
		c.told = c.bytes
		c.err = c.meter.Reserve(c.bytes)
	}
}
