// Package term holds combinator terms as an interned DAG, with the walks and
// the printing that the other packages share. No walk recurses, so a term may
// nest to any depth.
//
// Here and in the packages above, a function named ...Within does what its
// namesake does, but stops with an error when its limit.Meter says so.
package term

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// A Term is a symbol or an application. Terms are interned, so equal terms
// are ==. A Term is valid in the Store that made it, until that is Reset, and
// is numbered after its parts and below Store.Len.
type Term uint32

// These terms are valid in every Store.
const (
	None Term = iota // no term
	S
	K
	I
	B
	C
	W
	R
	F
	X
	lambda // marks an abstraction: see Store.Lambda
	predefined
)

const letters = "SKIBCWRFX" // the names of S to X

type node struct {
	fun, arg Term   // for a symbol, None and its index in Store.symbols
	parent   Term   // the first application that has this as its younger part
	size     uint32 // from bigSize up, that plus an index in Store.sizes
}

const bigSize = 1 << 31

// An entry is a slot of the table. It keeps its hash, so that neither a miss
// nor a rehash has to fetch the node.
type entry struct {
	hash uint32
	t    Term
}

// A Store interns terms. It is not safe for concurrent use, even to read.
type Store struct {
	nodes   []node
	symbols []Symbol
	sizes   []uint64 // those that no node can hold; the first is Huge
	table   []entry  // open addressing, over symbols and applications that are no node's parent
	entries int      // slots of table in use
	seed    maphash.Seed

	// These are the memory of postorder.
	order []visit
	slots []uint32 // each term's position in the latest order that reached it
}

const (
	minTable = 1 << 9
	headroom = 1 << 17 // the nodes that may be added between two looks at Bytes
	maxKept  = 1 << 17 // Reset gives back the memory of more nodes than this
)

// NewStore returns a store that holds the predefined terms alone.
func NewStore() *Store {
	s := &Store{seed: maphash.MakeSeed(), nodes: []node{{}}, sizes: []uint64{Huge}}
	for i := range letters {
		s.addSymbol(Symbol{letters[i : i+1], Builtin})
	}
	s.addSymbol(Symbol{"λ", Builtin})
	s.Reset()
	return s
}

// Reset forgets every term but the predefined ones.
func (s *Store) Reset() {
	large := cap(s.nodes) > maxKept
	s.nodes = s.nodes[:predefined]
	for i := range s.nodes {
		s.nodes[i].parent = None
	}
	clear(s.symbols[predefined-1:]) // a name may pin the text that it was cut from
	s.symbols = s.symbols[:predefined-1]
	s.sizes = s.sizes[:1]
	if large {
		s.nodes, s.symbols, s.sizes = slices.Clone(s.nodes), slices.Clone(s.symbols), slices.Clone(s.sizes)
		s.order, s.slots = nil, nil
	}
	if len(s.table) != minTable {
		s.table = make([]entry, minTable)
	} else if s.entries > 0 {
		clear(s.table)
	}
	s.entries = 0
}

// Len returns a bound on the store's terms, for tables indexed by Term.
func (s *Store) Len() int { return len(s.nodes) }

// Bytes returns the memory that the store holds, or may hold while it grows by
// another hundred thousand nodes.
func (s *Store) Bytes() int64 {
	return held(s.nodes, len(s.nodes)) + held(s.symbols, len(s.symbols)) + held(s.sizes, len(s.sizes)) +
		held(s.table, 2*s.entries) + held(s.order, 0) + held(s.slots, 0)
}

// held returns the bytes of s, with those of its double if it is nearly used up.
func held[T any](s []T, used int) int64 {
	var element T
	bytes := int64(cap(s)) * int64(unsafe.Sizeof(element))
	if used > 0 && used+headroom > cap(s) {
		return 3 * bytes
	}
	return bytes
}

// NodeBytes is the memory of one node.
const NodeBytes = int64(unsafe.Sizeof(node{}))

// Reserve makes room for n more nodes, which spares a big term its copying.
func (s *Store) Reserve(n int) {
	if len(s.nodes)+n > cap(s.nodes) {
		s.nodes = append(make([]node, 0, max(len(s.nodes)+n+headroom, 2*len(s.nodes))), s.nodes...)
	}
}

// Intern returns the term that is sym alone.
func (s *Store) Intern(sym Symbol) Term {
	if t := sym.predefined(); t != None {
		return t
	}
	hash := s.hashName(sym.Name)
	for i, mask := hash, uint32(len(s.table)-1); ; i++ {
		e := &s.table[i&mask]
		if e.t == None {
			return s.enter(e, hash, s.addSymbol(sym))
		}
		if e.hash == hash && s.IsSymbol(e.t) && s.Symbol(e.t) == sym {
			return e.t
		}
	}
}

// Apply returns fun applied to arg.
func (s *Store) Apply(fun, arg Term) Term {
	// Most nodes of a big term have one parent. Keeping it in the younger
	// part spares those the table, and so a cache miss each.
	younger := &s.nodes[max(fun, arg)]
	if younger.parent == None {
		younger.parent = Term(len(s.nodes))
		return s.addApplication(fun, arg)
	}
	if n := &s.nodes[younger.parent]; n.fun == fun && n.arg == arg {
		return younger.parent
	}
	hash := hashPair(fun, arg)
	for i, mask := hash, uint32(len(s.table)-1); ; i++ {
		e := &s.table[i&mask]
		if e.t == None {
			return s.enter(e, hash, s.addApplication(fun, arg))
		}
		if e.hash == hash && s.nodes[e.t].fun == fun && s.nodes[e.t].arg == arg {
			return e.t
		}
	}
}

// ApplyAll returns fun applied to each of args in turn.
func (s *Store) ApplyAll(fun Term, args ...Term) Term {
	for _, arg := range args {
		fun = s.Apply(fun, arg)
	}
	return fun
}

// IsSymbol reports whether t is a symbol and not an application.
func (s *Store) IsSymbol(t Term) bool { return s.nodes[t].fun == None }

// Symbol returns the symbol that t is. It panics if t is an application or
// None, as an index out of range would: ask IsSymbol first.
func (s *Store) Symbol(t Term) Symbol {
	n := &s.nodes[t]
	if n.fun != None || t == None {
		panic("term: Symbol of a term that is not a symbol")
	}
	return s.symbols[n.arg]
}

// Parts returns the function and argument of t, or None twice for a symbol.
func (s *Store) Parts(t Term) (fun, arg Term) {
	n := &s.nodes[t]
	if n.fun == None {
		return None, None
	}
	return n.fun, n.arg
}

// Huge is the Size of every term too big for a uint64: see ExactSizeWithin.
const Huge = math.MaxUint64

// Size returns the number of symbols in t as a tree, in constant time.
func (s *Store) Size(t Term) uint64 {
	size := s.nodes[t].size
	if size < bigSize {
		return uint64(size)
	}
	return s.sizes[size-bigSize]
}

// AddSizes returns a + b, or Huge if that overflows.
func AddSizes(a, b uint64) uint64 {
	sum, carry := bits.Add64(a, b, 0)
	return sum | -carry
}

// Lambda returns the abstraction of body over the Bound symbol v. It is a
// marker applied to v and body, which only AsLambda tells from other terms.
// The parser makes these, and they are compiled away before any reduction.
func (s *Store) Lambda(v, body Term) Term { return s.ApplyAll(lambda, v, body) }

// AsLambda takes apart a term that Lambda made.
func (s *Store) AsLambda(t Term) (v, body Term, ok bool) {
	if n := &s.nodes[t]; s.nodes[n.fun].fun == lambda {
		return s.nodes[n.fun].arg, n.arg, true
	}
	return None, None, false
}

func (s *Store) addSymbol(sym Symbol) Term {
	s.symbols = append(grow(s.symbols), sym)
	return s.add(None, Term(len(s.symbols)-1), 1)
}

func (s *Store) addApplication(fun, arg Term) Term {
	size := AddSizes(s.Size(fun), s.Size(arg))
	if size == Huge {
		size = bigSize
	} else if size >= bigSize {
		s.sizes = append(grow(s.sizes), size)
		size = bigSize + uint64(len(s.sizes)-1)
	}
	return s.add(fun, arg, uint32(size))
}

func (s *Store) add(fun, arg Term, size uint32) Term {
	t := len(s.nodes)
	if t == cap(s.nodes) {
		s.nodes = grow(s.nodes)
	}
	s.nodes = s.nodes[:t+1]
	n := &s.nodes[t]
	n.fun, n.arg, n.parent, n.size = fun, arg, None, size
	return Term(t)
}

// grow doubles a full slice. Append alone adds a quarter, and so copies a
// big slice five times over.
func grow[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(make([]T, 0, max(2*len(s), 64)), s...)
}

// enter puts t in an empty slot of the table, which it keeps under half full.
func (s *Store) enter(e *entry, hash uint32, t Term) Term {
	*e = entry{hash, t}
	s.entries++
	if 2*s.entries > len(s.table) {
		s.rehash()
	}
	return t
}

func (s *Store) rehash() {
	old := s.table
	s.table = make([]entry, 2*len(old))
	mask := uint32(len(s.table) - 1)
	for _, e := range old {
		if e.t == None {
			continue
		}
		i := e.hash
		for s.table[i&mask].t != None {
			i++
		}
		s.table[i&mask] = e
	}
}

func (s *Store) hashName(name string) uint32 {
	if len(name) == 1 {
		return hashPair(None, Term(name[0]))
	}
	return uint32(maphash.String(s.seed, name))
}

func hashPair(fun, arg Term) uint32 {
	hi, lo := bits.Mul64(uint64(fun)<<32|uint64(arg), 0x9e3779b97f4a7c15)
	return uint32(hi ^ lo>>32)
}
