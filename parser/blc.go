package parser

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"skiff/term"
)

// blc reads binary lambda calculus: 00 M is a lambda, 01 M N an application,
// and n ones and a zero the variable of the nth lambda out.
func (r *reader) blc() (term.Term, error) {
	bits := bitCursor{text: r.text, next: r.start}
	var variables []term.Term // for each depth of lambda
	depth := 0
	for {
		start, ones := skipSpace(r.text, bits.next), 0
		bit := bits.read()
		for ; bit == '1'; bit = bits.read() {
			ones++
		}
		if ones == 0 && bit == '0' {
			bit = bits.read()
		}
		var err error
		switch {
		case bit == 0 && bits.next == len(r.text):
			return term.None, r.st.Errorf(bits.next, "the bits end here, and the term is not complete")
		case bit == 0:
			return term.None, r.st.Errorf(bits.next, "%s", foreign(r.text[bits.next:], BLC))
		case ones > depth:
			return term.None, r.st.Errorf(start, "this is the variable of lambda number %d outwards, and it is inside %d", ones, depth)
		case ones > 0:
			t := variables[depth-ones]
			for ; len(r.stack) > 0; r.stack = r.stack[:len(r.stack)-1] {
				f := &r.stack[len(r.stack)-1]
				if f.v != backtick {
					t, depth = r.store.Lambda(f.v, t), depth-1
				} else if f.left != term.None {
					t = r.store.Apply(f.left, t)
				} else {
					f.left = t
					break
				}
			}
			if len(r.stack) == 0 {
				r.st.Lambdas = true
				return t, r.endBLC(bits.next)
			}
			err = r.count(start)
		case bit == '1':
			err = r.push(frame{v: backtick})
		default:
			if depth == len(variables) {
				variables = append(variables, r.variable(depthName(depth)))
			}
			err = r.push(frame{v: variables[depth]})
			depth++
		}
		if err != nil {
			return term.None, err
		}
	}
}

// endBLC checks what follows a complete term at text[i]. A packed term may
// have the rest of its last byte, and a line end.
func (r *reader) endBLC(i int) error {
	if r.st.dialect.from != BLC8 {
		i = skipSpace(r.text, i)
		if i < len(r.text) {
			return r.st.Errorf(i, overrun)
		}
		return nil
	}
	i = (i + 7) &^ 7
	if rest := r.text[min(i, len(r.text)):]; rest != "" && rest != "00001010" {
		return r.st.Errorf(i, "the term ends at byte %d, and %d more follow", i/8, len(rest)/8)
	}
	return nil
}

// depthName names the variable of a lambda that is inside so many others.
func depthName(depth int) string {
	if depth < 26 {
		return string(rune('a' + depth))
	}
	return "x" + strconv.Itoa(depth+1)
}

// A bitCursor reads the bits of a text, past any white space.
type bitCursor struct {
	text string
	next int
}

// read returns '0', '1', or 0 if next is at neither.
func (c *bitCursor) read() byte {
	c.next = skipSpace(c.text, c.next)
	if c.next == len(c.text) || c.text[c.next]|1 != '1' {
		return 0
	}
	c.next++
	return c.text[c.next-1]
}

// A bitReader spells each byte of its input as eight digits, the highest first.
type bitReader struct{ in io.Reader }

func (b *bitReader) Read(digits []byte) (int, error) {
	packed := make([]byte, len(digits)/8)
	n, err := b.in.Read(packed)
	for i := range 8 * n {
		digits[i] = '0' + packed[i/8]>>(7-i%8)&1
	}
	return 8 * n, err
}

// A bitWriter packs the digits that are written to it, eight to a byte.
type bitWriter struct {
	out   io.Writer
	last  byte // the bits that fill no byte yet
	count int
}

func (b *bitWriter) Write(digits []byte) (int, error) {
	packed := make([]byte, 0, len(digits)/8+1)
	for _, digit := range digits {
		b.last = b.last<<1 | digit&1
		b.count++
		if b.count%8 == 0 {
			packed = append(packed, b.last)
		}
	}
	_, err := b.out.Write(packed)
	return len(digits), err
}

// pad fills the last byte with zeros.
func (b *bitWriter) pad() error {
	_, err := b.Write([]byte("0000000")[:-b.count&7])
	return err
}

// blc writes t, which must be a closed lambda term.
func (w *Writer) blc(out io.Writer, t term.Term, to Notation) error {
	s := w.Store
	for sym := range w.symbols(t) {
		if sym.Home != term.Bound {
			return fmt.Errorf("%s cannot express %s: it has only lambdas and their variables", to, brief(sym.Qualified()))
		}
	}
	if len(w.binding.words.bound) > 0 {
		return errors.New("blc cannot express a rule: it has only closed terms")
	}
	packer := bitWriter{out: out}
	if to == BLC8 {
		out = &packer
	}

	// A task is a term to write, or the end of the lambda of v.
	type task struct {
		t, v     term.Term
		shadowed int // the depth that v had outside that lambda
	}
	depthOf, depth := map[term.Term]int{}, 0
	text, todo := w.stream(out), []task{{t: t}}
	for len(todo) > 0 && text.ok() {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if next.t == term.None {
			depthOf[next.v], depth = next.shadowed, depth-1
		} else if s.IsSymbol(next.t) {
			for range depth - depthOf[next.t] + 1 {
				text.add("1")
			}
			text.add("0")
		} else if v, body, ok := s.AsLambda(next.t); ok {
			todo = append(todo, task{v: v, shadowed: depthOf[v]}, task{t: body})
			depth++
			depthOf[v] = depth
			text.add("00")
		} else {
			fun, arg := s.Parts(next.t)
			todo = append(todo, task{t: arg}, task{t: fun})
			text.add("01")
		}
	}
	if err := text.flush(); err != nil || to == BLC {
		return err
	}
	return packer.pad()
}
