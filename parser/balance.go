package parser

import (
	"unicode/utf8"

	"skiff/term"
)

// A balance follows a term in a nameless notation, to tell whether its next
// line is part of it.
type balance struct {
	surplus int // applications less leaves, which is -1 at the term's end
	broken  bool
	pending byte // BCL and BLC: the bit that started a code which is not complete
	run     jotRun
}

var operators = [256]uint8{'`': 1, '*': 1}

// add takes the code on the next line, and reports whether the term is still open.
func (b *balance) add(code string, from Notation) (open bool) {
	if from == LazyK {
		return true
	}
	for i := 0; i < len(code) && !b.broken; i++ {
		c := code[i]
		op := ops[from][c]
		if c == "ι"[1] && from == Iota {
			op = 'i'
		}
		switch {
		case op == 0:
			b.broken = ' ' < c && c < utf8.RuneSelf
		case op == 'j':
			b.addJot(c)
		case b.surplus < 0:
			b.broken = true
		case op == 'b':
			b.addBLC(c)
		case b.pending != 0:
			b.pending, b.surplus = 0, b.surplus-1
		case op == '0':
			b.pending = c
		default:
			b.surplus += 2*int(operators[op]) - 1 // with no branch, which could not be predicted
		}
	}
	return from != Jot && !b.broken && b.surplus >= 0
}

// addBLC takes a bit of 00 for a lambda, 01 for an application, or 1…10 for a variable.
func (b *balance) addBLC(c byte) {
	switch {
	case b.pending == 0:
		b.pending = c
	case b.pending == '0':
		b.pending, b.surplus = 0, b.surplus+int(c-'0')
	case c == '0':
		b.pending, b.surplus = 0, b.surplus-1
	}
}

func (b *balance) addJot(c byte) {
	if c == '0' {
		b.run.zeros++
		b.broken = b.run.zeros > 5 || b.run.ones < 3
		return
	}
	if b.run.zeros > 0 {
		applications, leaf := b.run.leaf()
		b.surplus += applications - 1
		b.broken, b.run = leaf == term.None || b.surplus < 0, jotRun{}
	}
	b.run.ones++
}

func (b *balance) jotComplete() bool {
	applications, leaf := b.run.leaf()
	return !b.broken && leaf != term.None && b.surplus+applications == 0
}
