package postfix

import (
	"errors"
	"fmt"

	"skiff/term"
)

// IsCode reports whether t is Begin, Start or binary@One with arguments.
func IsCode(s *term.Store, t term.Term) bool {
	head := t
	for !s.IsSymbol(head) {
		head, _ = s.Parts(head)
	}
	return head != t && opensCode(s, head)
}

// Decode inverts Encode, Compact and Binary. A term that is not code is its own
// compact form, so it comes back as it is.
func Decode(s *term.Store, t term.Term) (term.Term, error) {
	if !IsCode(s, t) {
		return t, nil
	}
	head, args := s.Spine(t, make([]term.Term, 0, 64))
	d := decoder{s: s, args: args}
	kind, run := "Start", d.compact
	switch s.Symbol(head).Name {
	case "Begin":
		kind, run = "Begin", d.stack
	case "One":
		kind, run = "binary", d.binary
	}
	t, err := run()
	if err != nil {
		return term.None, fmt.Errorf("malformed %s code at symbol %d: %w", kind, d.read+1, err)
	}
	return s.ApplyAll(t, args[d.read:]...), nil
}

// A decoder reads the arguments of the symbol that opens code. Position alone tells an
// operator from an operand, so an operand may be any term.
type decoder struct {
	s    *term.Store
	args []term.Term
	read int
}

// next returns the next argument, or None past the end.
func (d *decoder) next() term.Term {
	if d.read++; d.read > len(d.args) {
		return term.None
	}
	return d.args[d.read-1]
}

// unexpected describes the argument last read.
func (d *decoder) unexpected(want string) error {
	if d.read > len(d.args) {
		return errors.New("it ends before " + want)
	}
	t := d.args[d.read-1]
	found := d.s.Brief(t)
	if d.s.IsSymbol(t) && d.s.Symbol(t).Home != term.Builtin && d.s.Symbol(t).Home != binaryHome {
		found += ", which is not built in"
	}
	return fmt.Errorf("expected %s, found %s", want, found)
}

// stack runs the code that Encode writes.
func (d *decoder) stack() (term.Term, error) {
	s := d.s
	push, apply, end := operator(s, "Push"), operator(s, "Apply"), operator(s, "End")
	stack := make([]term.Term, 0, 64)
	for {
		n := len(stack)
		switch d.next() {
		case push:
			c := d.next()
			if c == term.None {
				return term.None, d.unexpected("the operand of Push")
			}
			stack = append(stack, c)
		case apply:
			if n < 2 {
				return term.None, fmt.Errorf("the stack holds %d, and Apply needs 2 terms", n)
			}
			stack = append(stack[:n-2], s.Apply(stack[n-2], stack[n-1]))
		case end:
			if n != 1 {
				return term.None, fmt.Errorf("the stack holds %d, and End needs 1 term", n)
			}
			return stack[0], nil
		default:
			return term.None, d.unexpected("Push, Apply or End")
		}
	}
}

// compact runs the code that Compact writes.
func (d *decoder) compact() (term.Term, error) {
	s := d.s
	next, open, tail := operator(s, "Next"), operator(s, "Open"), operator(s, "Tail")
	type frame struct {
		fun  term.Term // waits for the argument being built
		last bool      // and has no argument after it
	}
	stack := make([]frame, 0, 64)
	for t := d.next(); ; {
		op := d.next()
		if op != next && op != open && op != tail && op != term.R {
			return term.None, d.unexpected("Next, Open, Tail or R")
		}
		c := d.next()
		if c == term.None {
			return term.None, d.unexpected("the operand of " + s.Symbol(op).Name)
		}
		stack, t = append(stack, frame{t, op == tail || op == term.R}), c
		for complete := op == next || op == term.R; complete; {
			if len(stack) == 0 {
				return t, nil
			}
			top := stack[len(stack)-1]
			stack, t, complete = stack[:len(stack)-1], s.Apply(top.fun, t), top.last
		}
	}
}

// binary runs the code that Binary writes.
func (d *decoder) binary() (term.Term, error) {
	zero, one := bits(d.s)
	if d.next() != zero {
		return term.None, d.unexpected("Zero")
	}
	var open []term.Term // the function of each unfinished application, or None until it is read
	for {
		bit := d.next()
		if bit == one {
			open = append(open, term.None)
			continue
		}
		if bit == zero {
			bit = d.next()
		}
		if bit != zero && bit != one {
			return term.None, d.unexpected("Zero or One")
		}
		t := term.K
		if bit == one {
			t = term.S
		}
		for len(open) > 0 && open[len(open)-1] != term.None {
			t, open = d.s.Apply(open[len(open)-1], t), open[:len(open)-1]
		}
		if len(open) == 0 {
			return t, nil
		}
		open[len(open)-1] = t
	}
}
