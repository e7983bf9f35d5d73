package term

import (
	"bytes"
	"io"
	"iter"
	"slices"
	"strings"

	"skiff/term/stream"
)

// A Flat is a term with no parentheses, as a stream: each symbol in turn,
// with the number of times (one or more) that it repeats there.
type Flat = iter.Seq2[Term, uint64]

// Collect builds the term that flat spells.
func (s *Store) Collect(flat Flat) Term {
	t := None
	for sym, count := range flat {
		if t == None {
			t, count = sym, count-1
		}
		for range count {
			t = s.Apply(t, sym)
		}
	}
	return t
}

// A Printer writes terms with a space between symbols and the fewest
// parentheses. It streams, and stops at the first failed write.
type Printer struct {
	Store *Store
	// Spell returns the text for a symbol, which is alone if it is the whole
	// term. If Spell is nil, that is the symbol's name.
	Spell func(sym Symbol, alone bool) string

	buf   []byte
	text  []byte   // what Spell said during this call, each name with a space after it
	names []span   // by symbol index; empty until the symbol is spelt
	spelt []uint32 // the names that are not empty
}

// A span is a part of Printer.text.
type span struct{ start, end int }

const (
	printChunk = 64 << 10
	shortName  = 16
)

// Print writes t.
func (p *Printer) Print(w io.Writer, t Term) error {
	return p.PrintMarked(w, t, Place{}, "", "")
}

// PrintMarked writes t, with before and after around the subterm at mark.
func (p *Printer) PrintMarked(w io.Writer, t Term, mark Place, before, after string) error {
	if t == None {
		_, err := io.WriteString(w, "<none>") // which reads as no term
		return err
	}
	// This is Walk unrolled, which is three times as fast, and needs no stack
	// for a term that nests to the right.
	type pending struct {
		arg    Term   // or None, for the end of the mark
		parens uint32 // how many close after it
	}
	nodes, buf, stack := p.Store.nodes, p.start(), make([]pending, 0, 64)
	alone, parens := nodes[t].fun == None, uint32(0)
	for offset := uint64(0); ; offset++ {
		for {
			if t == mark.Term && offset == mark.Offset {
				buf, stack, parens = append(buf, before...), append(stack, pending{None, parens}), 0
			}
			if nodes[t].fun == None {
				break
			}
			stack, t, parens = append(grow(stack), pending{nodes[t].arg, parens}), nodes[t].fun, 0
		}
		// What closes goes before the space that follows each name.
		for buf, t = p.appendName(buf, t, alone), None; t == None; {
			if len(buf) > printChunk {
				if _, err := w.Write(buf[:len(buf)-1]); err != nil {
					return err
				}
				buf = append(buf[:0], ' ')
			}
			if parens > 0 {
				buf, parens = append(buf[:len(buf)-1], ')', ' '), parens-1
				continue
			}
			if len(stack) == 0 {
				return p.finish(w, buf)
			}
			next := stack[len(stack)-1]
			if stack, t, parens = stack[:len(stack)-1], next.arg, next.parens; t == None {
				buf = append(append(buf[:len(buf)-1], after...), ' ')
			}
		}
		if nodes[t].fun != None {
			buf, parens = append(buf, '('), parens+1
		}
	}
}

// PrintFlat writes the term that flat spells, without building it.
func (p *Printer) PrintFlat(w io.Writer, flat Flat) error {
	buf, last, total := p.start(), None, uint64(0)
	for sym, count := range flat {
		last, total = sym, AddSizes(total, count)
		for ; count > 0; count-- {
			if len(buf) >= printChunk {
				var err error
				if count, err = p.flush(w, buf, sym, count); err != nil {
					return err
				}
				buf = buf[:0]
			}
			buf = p.appendName(buf, sym, false)
		}
	}
	if total == 1 {
		return p.Print(w, last)
	}
	return p.finish(w, buf)
}

// flush writes buf, then the bulk of a long run of sym from one block. It
// returns how much of the run is left, which is at least one symbol.
func (p *Printer) flush(w io.Writer, buf []byte, sym Term, count uint64) (uint64, error) {
	_, err := w.Write(buf)
	name := p.appendName(buf[:0], sym, false)
	if each := uint64(printChunk / len(name)); count > 4*each && each > 0 {
		block := bytes.Repeat(name, int(each))
		for ; count > each && err == nil; count -= each {
			_, err = w.Write(block)
		}
	}
	return count, err
}

func (p *Printer) start() []byte {
	for _, i := range p.spelt {
		p.names[i] = span{}
	}
	p.text, p.spelt = p.text[:0], p.spelt[:0]
	return p.buf[:0]
}

func (p *Printer) finish(w io.Writer, buf []byte) error {
	p.buf = buf
	_, err := w.Write(buf[:max(len(buf)-1, 0)])
	return err
}

// appendName appends the symbol t and a space.
func (p *Printer) appendName(buf []byte, t Term, alone bool) []byte {
	i := int(p.Store.nodes[t].arg)
	if i >= len(p.names) || p.names[i].end == 0 {
		p.spell(i, alone)
	}
	name := p.text[p.names[i].start:p.names[i].end]
	if len(name) > shortName || cap(buf)-len(buf) < shortName {
		return append(buf, name...)
	}
	// A copy of fixed length needs no call, and no guess at which name is next.
	*(*[shortName]byte)(buf[len(buf):cap(buf)]) = [shortName]byte(name[:shortName])
	return buf[:len(buf)+len(name)]
}

func (p *Printer) spell(i int, alone bool) {
	if i >= len(p.names) {
		p.names = append(p.names, make([]span, len(p.Store.symbols)-len(p.names))...)
	}
	name := p.Store.symbols[i].Name
	if p.Spell != nil {
		name = p.Spell(p.Store.symbols[i], alone)
	}
	start := len(p.text)
	p.text = append(append(slices.Grow(p.text, len(name)+shortName), name...), ' ')
	p.names[i], p.spelt = span{start, len(p.text)}, append(p.spelt, uint32(i))
}

// String returns t as text, with each symbol by its bare name.
func (s *Store) String(t Term) string {
	var text strings.Builder
	_ = (&Printer{Store: s}).Print(&text, t) // a Builder never fails
	return text.String()
}

// Brief is String for messages: it cuts a term of any size to a line.
func (s *Store) Brief(t Term) string {
	return stream.Brief(72, func(w io.Writer) error { return (&Printer{Store: s}).Print(w, t) })
}
