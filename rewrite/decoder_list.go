package rewrite

import (
	"errors"
	"fmt"
	"slices"

	"skiff/term"
)

// A sequence is a list, or pairs nested to the right, whose items are on the
// machine's stack with the first on top. Under them is X applied to them all,
// which makes the heap, and so the time between collections, grow with them.
type sequence struct {
	items, written int
	pairs          bool
	p, q           term.Term // for the sequence's own depth
}

// list replaces the list on top of the stack by its items, and opens it. As an
// item itself, it may be nested pairs that end in anything.
func (d *decoder) list(isItem bool) error {
	m, seq := d.reducer.machine, sequence{p: d.p, q: d.q}
	if err := d.reducer.beginList(); err != nil {
		return err
	}
	m.Pick(0)
	got, spine, err := d.ask()
	cons := got
	// The stack holds X applied to the items so far, the rest of the list, and its reply.
	for ; err == nil && got == cons && got >= pairReply; seq.items++ {
		if got == pairReply {
			if ok, err := d.endsInQ(); err != nil {
				return err
			} else if !ok {
				break
			}
		}
		if err := d.count(1); err != nil {
			return err
		}
		d.reducer.drop(1, 1)
		m.Split()
		d.reducer.drop(spine.Args-2, 2)
		m.Roll(2)
		m.Roll(1)
		m.Apply()
		m.Roll(1)
		m.Pick(0)
		// The rest of a fold has been given p and q already.
		spine, err = d.reducer.reduce(headForm)
		got = d.replyOf(spine)
		if err == nil && spine.Partial {
			got, spine, err = d.ask()
		} else if cons != foldReply {
			got = otherReply
		}
	}
	isEmpty := seq.items == 0
	switch {
	case err != nil:
		return err
	case got == firstReply && (isEmpty || cons == scottReply), got == lastReply && cons != scottReply:
		d.reducer.drop(2, 0)
		d.text = append(d.text, '[')
	case isEmpty:
		return d.unexpected("it", spine)
	case isItem && cons == pairReply:
		m.Pop()
		m.Apply()
		seq.items, seq.pairs = seq.items+1, true
	default:
		return shapeError(fmt.Sprintf("what follows item %d is no list", seq.items))
	}
	m.Pick(0)
	if _, err := d.reducer.reduce(headForm); err != nil {
		return err
	}
	m.Split()
	d.open = append(d.open, seq)
	d.descend()
	return nil
}

// endsInQ reports whether the last of the top graph's three arguments is q.
func (d *decoder) endsInQ() (bool, error) {
	d.reducer.machine.Pick(0)
	d.reducer.machine.Split()
	d.reducer.drop(2, 0)
	got, _, err := d.interpret(d.reducer.reduce(headForm))
	d.reducer.machine.Pop()
	return got == lastReply, err
}

// next writes the next item of the innermost sequence, or its end.
func (d *decoder) next() error {
	seq := &d.open[len(d.open)-1]
	left := seq.items - seq.written
	if left == 0 {
		if seq.pairs {
			d.text = append(d.text, slices.Repeat([]byte(")"), seq.items-1)...)
		} else {
			d.text = append(d.text, ']')
		}
		d.reducer.drop(seq.items+1, 0)
		d.p, d.q, d.open = seq.p, seq.q, d.open[:len(d.open)-1]
		return nil
	}
	seq.written++
	if seq.written > 1 {
		d.text = append(d.text, ", "...)
	}
	if seq.pairs && left > 1 {
		d.text = append(d.text, '(')
	}
	d.reducer.supervisor.held = int64(cap(d.text) + 32*cap(d.open))
	return d.item(seq.written - 1)
}

// item writes or opens the i-th graph from the top.
func (d *decoder) item(i int) error {
	m, depth, symbols := d.reducer.machine, d.reducer.machine.Depth(), d.symbols
	m.Pick(i)
	got := otherReply
	spine, err := d.reducer.reduce(headForm)
	if err == nil && spine.Partial {
		got, _, err = d.ask()
	}
	m.Pop()
	if err == nil && got != otherReply {
		switch m.Pick(i); got {
		case firstReply:
			m.Pop()
			d.text = append(d.text, "true"...)
		case lastReply, succReply:
			err = d.nat()
		default:
			err = d.list(true)
		}
		if err == nil {
			return nil
		}
	}
	switch err.(type) {
	case nil, shapeError, *Divergence: // a function may loop on p and q, and still be normal
		d.reducer.drop(m.Depth()-depth, 0)
		d.symbols = symbols
		m.Pick(i)
		return d.normalForm()
	}
	return err
}

// normalForm writes the normal form of the top of the stack, and pops it.
func (d *decoder) normalForm() error {
	if d.show == nil {
		return errNeedsNormalForm
	}
	d.shown = true
	if _, err := d.reducer.reduce(normalForm); err != nil {
		return err
	}
	t, err := d.reducer.machine.Read()
	if err == nil {
		err = d.count(d.reducer.store.Size(t) - 1)
	}
	if err != nil {
		return err
	}
	for part := range d.reducer.store.Nodes(t) {
		if d.reducer.store.IsSymbol(part) && d.reducer.store.Symbol(part).Home == term.Fresh {
			return errors.New("the result is not a list: an item depends on the list's own arguments")
		}
	}
	d.reducer.machine.Pop()
	return d.show(d, t)
}

// Write adds to the text, within the limit on memory: names may be of any length.
func (d *decoder) Write(b []byte) (int, error) {
	if err := d.reducer.meter.Reserve(4 * int64(len(d.text)+len(b))); err != nil {
		return 0, err
	}
	d.text = append(d.text, b...)
	return len(b), nil
}

func (d *decoder) count(symbols uint64) error {
	d.symbols = term.AddSizes(d.symbols, symbols)
	return d.reducer.Limits.Fits(d.symbols)
}
