package optimize

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"skiff/parser"
	"skiff/term"
)

// A class is a set of closed terms that have the same small βη normal form. The
// zero class is for every term whose normal form is big, or slow to reach.
type class int32

// A catalogue holds the shortest known term of each class. It starts with every
// term up to some size, and learns from each that it is shown.
type catalogue struct {
	store    *term.Store
	notation parser.Notation
	entries  []entry // by class
	byForm   map[string]class
	products map[[2]class]class // the class of one applied to another

	work   int // in tokens
	tree   tree
	buffer []token
	key    []byte
}

type entry struct {
	form     []token
	shortest piece
}

const (
	maxClasses   = 1 << 17 // besides those of leaves
	maxForm      = 32      // tokens in the normal form of a class
	maxFormSteps = 24      // to reach it from the forms of the two parts
)

func newCatalogue(s *term.Store, notation parser.Notation) *catalogue {
	return &catalogue{
		store: s, notation: notation, entries: make([]entry, 1),
		byForm: map[string]class{}, products: map[[2]class]class{},
	}
}

func (c *catalogue) bytes() int64 {
	const formBytes, productBytes = 6 * maxForm, 32
	return int64(cap(c.entries))*int64(unsafe.Sizeof(entry{})) +
		int64(len(c.entries))*formBytes + int64(len(c.products))*productBytes
}

// classOf returns the class of a normal form. If it has none yet, add says whether to make one.
func (c *catalogue) classOf(form []token, add bool) class {
	c.key = c.key[:0]
	for _, t := range form {
		c.key = binary.AppendVarint(c.key, int64(t))
	}
	found := c.byForm[string(c.key)]
	if found == 0 && add {
		found = class(len(c.entries))
		c.entries = append(c.entries, entry{form: slices.Clone(form)})
		c.byForm[string(c.key)] = found
	}
	return found
}

// offer notes a term of a class, if it is the shortest so far.
func (c *catalogue) offer(k class, p piece) {
	if c.isBeaten(k, p.length) {
		c.entries[k].shortest = p
	}
}

func (c *catalogue) isBeaten(k class, length parser.Length) bool {
	shortest := &c.entries[k].shortest
	return shortest.t == term.None || length.Total < shortest.length.Total
}

// apply returns the class of an application.
func (c *catalogue) apply(fun, arg class) class {
	if fun == 0 || arg == 0 {
		return 0
	}
	product, ok := c.products[[2]class{fun, arg}]
	if !ok {
		c.buffer = append(append(append(c.buffer[:0], applyToken), c.entries[fun].form...), c.entries[arg].form...)
		if c.normalize() {
			product = c.classOf(c.buffer, len(c.entries) < maxClasses)
		}
		if len(c.products) == 4*maxClasses {
			clear(c.products)
		}
		c.products[[2]class{fun, arg}] = product
	}
	if product == 0 {
		return 0
	}
	f, x := &c.entries[fun].shortest, &c.entries[arg].shortest
	length := c.notation.ApplyLength(&f.length, &x.length)
	if c.isBeaten(product, length) {
		c.entries[product].shortest = piece{c.store.Apply(f.t, x.t), length}
	}
	return product
}

// normalize takes the term in c.buffer to its normal form, if that has a class.
func (c *catalogue) normalize() bool {
	t := &c.tree
	for range maxFormSteps {
		if len(c.buffer) > 4*maxForm {
			return false
		}
		c.work += len(c.buffer)
		t.set(c.buffer)
		i := int32(0)
		for i < t.end[0] && !t.isRedex(i) && !t.isEta(i) {
			i++
		}
		switch {
		case i == t.end[0]:
			return len(c.buffer) <= maxForm
		case t.isRedex(i):
			c.buffer = t.beta(c.buffer, i)
		default:
			c.buffer = t.eta(c.buffer, i)
		}
	}
	return false
}

// enumerate enters the terms over some classes, in order of their number of
// symbols, until more returns false. It builds only on the first of each class.
func (c *catalogue) enumerate(symbols []class, more func(size int) bool) {
	bySize, listed := [][]class{nil, symbols}, map[class]bool{0: true}
	for _, k := range symbols {
		listed[k] = true
	}
	for size := 2; len(symbols) > 0; size++ {
		var found []class
		for left := 1; left < size; left++ {
			for _, fun := range bySize[left] {
				for _, arg := range bySize[size-left] {
					if !more(size) {
						return
					}
					if k := c.apply(fun, arg); !listed[k] {
						listed[k] = true
						found = append(found, k)
					}
				}
			}
		}
		bySize = append(bySize, found)
	}
}
