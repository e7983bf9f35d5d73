package graph

import "unsafe"

// A ref is an opcode, the index of a cell, or a number. Only boxes hold
// numbers, so every ref that stands for a graph can index the heap: its first
// cells are blanks, one for each opcode.
type ref uint32

// A cell is an application, or a box: an opcode that tags some other datum.
type cell struct{ fun, arg ref }

const (
	// Boxes, by what their arg is.
	opMoved   ref = iota // where the collector, or Read, has put this cell
	opLink               // the graph that this redex became
	opStuck              // a graph whose head is known to be inert
	opInert              // a term.Term, as a number
	opRule               // an index in library.table, as a number
	opAlias              // the same, for a rule that has the shape of a combinator
	opPred               // the same, for the predecessor function
	opNumeral            // a cell of two numbers: the high and low halves
	opMore               // the same, for the rest of a numeral whose step is paid
	opBig                // an index in counter.numbers: a numeral too big for a cell
	opMark               // a graph that Count is waiting for
	opInput              // nothing: the input that is not yet read

	// A numeral is measured by applying it to these.
	opTally
	opZero

	// Combinators: see shapes.
	opS
	opK
	opI
	opB
	opC
	opW
	opR
	opF
	opT
	opM
	opV
	opY
	opKI
	opS1
	opB1
	opC1

	// With those above, these are all the ways to combine three arguments, which
	// are an optimized program's commonest rules.
	opBT
	opRobin
	opFinch
	opQ1
	opQ2
	opQ3
	opQ4
	opScott // the successor of Scott numerals
	opTwo

	firstCell
)

const (
	numberBit = 1 << 31
	maxCells  = numberBit - 1
)

func number(n uint32) ref    { return ref(n | numberBit) }
func (r ref) number() uint32 { return uint32(r &^ numberBit) }
func (r ref) isCell() bool   { return int32(r) >= int32(firstCell) }

// isBox is true of the blank cell of an opcode too.
func (c cell) isBox() bool { return c.fun < opTally }

// halves returns the cell that holds n, which must be below 2^62.
func halves(n uint64) cell   { return cell{number(uint32(n >> 31)), number(uint32(n))} }
func (c cell) whole() uint64 { return uint64(c.fun.number())<<31 | uint64(c.arg.number()) }

// An arena is a slice of cells without its bounds checks.
type arena struct{ first unsafe.Pointer }

func arenaOf(cells []cell) arena { return arena{unsafe.Pointer(unsafe.SliceData(cells))} }

func (a arena) at(r ref) *cell { return (*cell)(unsafe.Add(a.first, uintptr(r)*8)) }

// follow returns the graph at the end of any links from r, and shortens the
// way there. Links never form a cycle: see Machine.spin.
func (a arena) follow(r ref) ref {
	for c := a.at(r); c.fun == opLink; c = a.at(r) {
		r = c.arg
		if a.at(r).fun == opLink {
			c.arg = a.at(r).arg
		}
	}
	return r
}

// A frame is a cell on the spine. It has a copy of the cell's argument, which
// spares each step a load for each argument.
type frame struct{ cell, arg ref }

const frameBytes = unsafe.Sizeof(frame{})

// below returns the frame that is n lower in the same spine.
func (f *frame) below(n int) *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(f), -n*int(frameBytes)))
}

func (f *frame) address() uintptr { return uintptr(unsafe.Pointer(f)) }

// refsOf returns the same memory as frames.
func refsOf(frames []frame) []ref {
	return unsafe.Slice((*ref)(unsafe.Pointer(unsafe.SliceData(frames))), 2*len(frames))
}
