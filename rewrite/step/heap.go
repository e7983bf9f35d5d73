package step

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"unsafe"

	"skiff/term"
)

// A ref numbers a node, always after those that it refers to. Zero is no node.
type ref uint32

// A node is an immutable term, with the facts that a step would otherwise walk
// it for. Unlike a term.Store's, nodes are not interned, and garbage is collected.
type node struct {
	size     size
	fun, arg ref       // zero for a symbol
	lean     ref       // the term with all its selections made: see selected
	term     term.Term // its copy in the store, once it has one
	hash     uint32
	head     uint32 // an index in heap.symbols
	// need is how many more arguments would make it a redex. It is 0 for a
	// redex, -1 for a redex with arguments to spare, and otherwise may be inert.
	need    int32
	normal  bool // it holds no redex
	selects bool // it is a redex that only selects an argument
}

const (
	inert     = math.MaxInt32 // the need of a head that has no rule
	nodeBytes = int64(unsafe.Sizeof(node{}))
)

// A symbol is one that the current reduction has met.
type symbol struct {
	leaf  ref
	used  bool   // by the parallel step that is under way
	rule  *rule  // nil if it is inert
	count uint64 // of the steps that used its rule
	// constants is where heap.constants lists the symbols in the rule's body,
	// apart from its parameters. It is 0 until the rule first fires.
	constants int
}

// A heap holds the terms of one reduction.
type heap struct {
	store     *term.Store
	rules     ruleCache
	nodes     []node
	symbols   []symbol
	constants []uint32 // indexes in symbols
	sizes     sizes
	leaning   bool // lean forms are wanted; if not, each term stands for its own

	// slots has, for a term of the store, a symbol's index or an application's
	// ref. It is never cleared: a symbol's slot counts if it points back.
	slots   []uint32
	scratch []ref
}

func (h *heap) reset(leaning bool) {
	clear(h.symbols) // a name may pin the text that it was cut from
	h.leaning = leaning
	h.nodes = append(recycle(h.nodes), node{})
	h.symbols = recycle(h.symbols)
	h.constants = append(recycle(h.constants), 0)
	h.scratch = recycle(h.scratch)
	h.sizes.words = recycle(h.sizes.words)
	if h.store.Len() < len(h.slots) {
		h.slots = recycle(h.slots)
	}
}

// recycle empties s, and keeps its memory for the next reduction if it is small.
func recycle[T any](s []T) []T {
	if cap(s) > 1<<17 {
		return nil
	}
	return s[:0]
}

func (h *heap) bytes() int64 {
	return int64(cap(h.nodes))*nodeBytes + int64(cap(h.symbols))*int64(unsafe.Sizeof(symbol{})) +
		int64(cap(h.slots)+cap(h.constants)+cap(h.scratch))*4 + h.sizes.bytes()
}

func (h *heap) slot(t term.Term) *uint32 {
	if int(t) >= len(h.slots) {
		h.slots = slices.Grow(h.slots, h.store.Len()-len(h.slots))[:h.store.Len()]
	}
	return &h.slots[t]
}

// symbol returns the index of the symbol t.
func (h *heap) symbol(t term.Term) uint32 {
	slot := h.slot(t)
	if int(*slot) < len(h.symbols) && h.nodes[h.symbols[*slot].leaf].term == t {
		return *slot
	}
	*slot = uint32(len(h.symbols))
	sym := symbol{leaf: ref(len(h.nodes)), rule: h.rules.find(h.store.Symbol(t))}
	need := int32(inert)
	if sym.rule != nil {
		need = int32(sym.rule.arity)
	}
	h.symbols = append(h.symbols, sym)
	h.nodes = append(h.nodes, node{size: 1, lean: sym.leaf, term: t, hash: uint32(t), head: *slot, need: need, normal: need != 0})
	return *slot
}

// load copies t from the store. Its parts must have been loaded already.
func (h *heap) load(t term.Term) ref {
	fun, arg := h.store.Parts(t)
	if fun == term.None {
		return h.symbols[h.symbol(t)].leaf
	}
	part := func(t term.Term) ref {
		if h.store.IsSymbol(t) {
			return h.symbols[h.slots[t]].leaf
		}
		return ref(h.slots[t])
	}
	n := h.apply(part(fun), part(arg))
	h.nodes[n].term = t
	*h.slot(t) = uint32(n)
	return n
}

// opaque adds t as one node, which cannot be reduced. Its size stops at
// term.Huge, since the exact one could take long to find.
func (h *heap) opaque(t term.Term) ref {
	r := ref(len(h.nodes))
	h.nodes = append(h.nodes, node{term: t, lean: r, size: h.sizes.keep(new(big.Int).SetUint64(h.store.Size(t)))})
	return r
}

// partsAreNormal reports whether no redex lies strictly within n.
func (h *heap) partsAreNormal(n *node) bool {
	return n.fun == 0 || h.nodes[n.fun].normal && h.nodes[n.arg].normal
}

// export returns n as a term of the store.
func (h *heap) export(n ref) term.Term {
	stack := append(h.scratch[:0], n)
	for h.nodes[n].term == term.None {
		top := &h.nodes[stack[len(stack)-1]]
		switch {
		case h.nodes[top.fun].term == term.None:
			stack = append(stack, top.fun)
		case h.nodes[top.arg].term == term.None:
			stack = append(stack, top.arg)
		default:
			top.term = h.store.Apply(h.nodes[top.fun].term, h.nodes[top.arg].term)
			stack = stack[:len(stack)-1]
		}
	}
	h.scratch = stack
	return h.nodes[n].term
}

// same reports whether a and b are the same term. The hash only rules it out.
func (h *heap) same(a, b ref) bool {
	return h.nodes[a].hash == h.nodes[b].hash && h.export(a) == h.export(b)
}

// apply returns fun applied to arg. It adds up to two nodes.
func (h *heap) apply(fun, arg ref) ref {
	f, x := &h.nodes[fun], &h.nodes[arg]
	size, leanFun, leanArg := h.sizes.add(f.size, x.size), f.lean, x.lean
	lean := h.selected(leanFun, leanArg)
	selects := lean != 0
	if !selects && (leanFun != fun || leanArg != arg) {
		lean = h.add(leanFun, leanArg)
	}
	r := h.add(fun, arg)
	n := &h.nodes[r]
	n.size, n.selects = size, selects
	if lean != 0 {
		n.lean = lean
	}
	return r
}

// add appends an application that is its own lean form, and has no size yet.
func (h *heap) add(fun, arg ref) ref {
	r := ref(len(h.nodes))
	h.nodes = append(h.nodes, node{})
	n, f, x := &h.nodes[r], &h.nodes[fun], &h.nodes[arg]
	n.fun, n.arg, n.lean, n.head, n.need = fun, arg, r, f.head, f.need
	if f.need != inert {
		n.need = max(f.need-1, -1)
	}
	n.normal = f.normal && x.normal && n.need != 0
	// One to one in each part, so that a long chain does not repeat its hashes.
	n.hash = bits.RotateLeft32(f.hash*0x9e3779b1+x.hash*0x85ebca6b, 15) + 1
	return r
}

// selected returns the argument that fun arg reduces to, if it is a selection:
// a redex of I, K or any other rule whose body is a parameter, or S K x y.
// Selections shrink a term and do not overlap, so making them all leaves just
// one lean form, which the proofs compare.
func (h *heap) selected(fun, arg ref) ref {
	f := &h.nodes[fun]
	if f.need != 1 || !h.leaning {
		return 0
	}
	sym := &h.symbols[f.head]
	if h.nodes[sym.leaf].term == term.S && h.nodes[h.nodes[f.fun].arg].term == term.K {
		return arg
	}
	skip := sym.rule.arity - 1 - int(sym.rule.body.Root)
	if sym.rule.numeral || skip < 0 {
		return 0
	}
	for range skip {
		fun, arg = h.nodes[fun].fun, h.nodes[fun].arg
	}
	return arg
}

// instantiate returns the body of the rule for redex, with its arguments.
func (h *heap) instantiate(redex ref) ref {
	head := h.nodes[redex].head
	rule := h.symbols[head].rule
	arity, body := rule.arity, &rule.body
	if h.symbols[head].constants == 0 {
		h.symbols[head].constants = len(h.constants)
		for _, sym := range body.Symbols[arity:] {
			h.constants = append(h.constants, h.symbol(h.store.Intern(sym)))
		}
	}
	parts := slices.Grow(h.scratch[:0], arity)[:arity]
	for i := arity - 1; i >= 0; i-- {
		parts[i] = h.nodes[redex].arg
		redex = h.nodes[redex].fun
	}
	for _, sym := range h.constants[h.symbols[head].constants:][:len(body.Symbols)-arity] {
		parts = append(parts, h.symbols[sym].leaf)
	}
	for _, app := range body.Apps {
		parts = append(parts, h.apply(parts[app[0]], parts[app[1]]))
	}
	h.scratch = parts
	return parts[body.Root]
}

// collect drops the nodes that no root reaches, and renumbers the rest. Since
// parts come first, one sweep down marks and one sweep up compacts.
func (h *heap) collect(roots func(visit func(*ref))) {
	moved := slices.Grow(h.scratch[:0], len(h.nodes))[:len(h.nodes)]
	clear(moved)
	each := func(visit func(*ref)) {
		roots(visit)
		for i := range h.symbols {
			visit(&h.symbols[i].leaf)
		}
	}
	each(func(r *ref) { moved[*r] = 1 })
	for i := len(moved) - 1; i > 0; i-- {
		if moved[i] != 0 {
			n := &h.nodes[i]
			moved[n.fun], moved[n.arg], moved[n.lean] = 1, 1, 1
		}
	}
	moved[0] = 0
	live, words := ref(1), h.sizes.words[:0] // wide sizes are in the order of their nodes
	for i, marked := range moved {
		if marked == 0 {
			continue
		}
		n := h.nodes[i]
		moved[i] = live
		n.fun, n.arg, n.lean = moved[n.fun], moved[n.arg], moved[n.lean]
		if n.size >= wide {
			entry := h.sizes.entry(n.size)
			n.size = wide + size(len(words))
			words = append(words, entry...)
		}
		h.nodes[live] = n
		live++
	}
	each(func(r *ref) { *r = moved[*r] })
	h.nodes, h.sizes.words, h.scratch = h.nodes[:live], words, moved
}
