package rewrite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"

	"skiff/rewrite/graph"
	"skiff/term"
)

// A decoder tells values apart by what they do with two fresh symbols, p and q.
type decoder struct {
	reducer *Reducer
	show    func(io.Writer, term.Term) error // nil if normal forms are not kept
	term    term.Term                        // the one in hand, with its lambdas compiled
	shown   bool                             // whether an item has needed it
	loose   bool                             // whether none can
	spent   uint64                           // the steps of earlier tries
	idle    int                              // the number of the latest symbol that etaReduce has used; they count down from 0
	text    []byte
	symbols uint64     // in the value so far
	open    []sequence // the lists and pairs that are being written
	p, q    term.Term  // for the values at this depth
}

func (r *Reducer) newDecoder(show func(io.Writer, term.Term) error) *decoder {
	return &decoder{reducer: r, show: show}
}

// run decodes t into d.text.
func (d *decoder) run(ctx context.Context, t term.Term, as Shape) error {
	t, err := d.reducer.load(ctx, t)
	if err != nil {
		return err
	}
	d.term = t
	d.reducer.meter.Steps = d.spent
	d.loose = as != List || d.show == nil
	return d.decode(as)
}

func (d *decoder) result(err error) (text string, steps uint64, _ error) {
	if err != nil {
		return "", d.reducer.meter.Steps, err
	}
	return string(d.text), d.reducer.meter.Steps, nil
}

// A reply is what a value makes of p and q.
type reply uint8

const (
	otherReply reply = iota
	firstReply       // p: true, or an empty Scott list
	lastReply        // q: false, 0, or another empty list
	succReply        // p n
	pairReply        // p head tail q
	foldReply        // p head tail: a fold, or a Scott list that takes cons first
	scottReply       // q head tail
)

// A shapeError says that a value is not of the shape that was asked for.
type shapeError string

func (e shapeError) Error() string { return string(e) }

func (d *decoder) decode(as Shape) error {
	d.descend()
	var want string
	var err error
	switch as {
	case Nat:
		want, err = "a numeral", d.nat()
	case Bool:
		want, err = "a boolean", d.boolean()
	case List:
		want, err = "a list", d.list(false)
	default:
		return errors.New("no shape to decode")
	}
	if wrong, ok := err.(shapeError); ok {
		return fmt.Errorf("the result is not %s: %w", want, wrong)
	}
	for err == nil && len(d.open) > 0 {
		err = d.next()
	}
	return err
}

// descend chooses symbols that no enclosing value can have put in this one.
func (d *decoder) descend() {
	d.p, d.q = d.reducer.fresh(2*len(d.open)), d.reducer.fresh(2*len(d.open)+1)
}

// ask applies the top of the stack to p and q.
func (d *decoder) ask() (reply, graph.Spine, error) {
	if err := d.reducer.applyTo(d.p, d.q); err != nil {
		return otherReply, graph.Spine{}, err
	}
	spine, err := d.reducer.reduce(headForm)
	return d.interpret(spine, err)
}

// interpret says what reply the top of the stack is, given its head form. A
// function that only hands on its arguments is taken for the term that gets them.
func (d *decoder) interpret(spine graph.Spine, err error) (reply, graph.Spine, error) {
	if err == nil {
		spine, err = d.etaReduce(spine, 0)
	}
	return d.replyOf(spine), spine, err
}

func (d *decoder) replyOf(spine graph.Spine) reply {
	switch {
	case spine.Head == d.p && spine.Args < 4:
		return [...]reply{firstReply, succReply, foldReply, pairReply}[spine.Args]
	case spine.Head == d.q && spine.Args < 3:
		return [...]reply{lastReply, otherReply, scottReply}[spine.Args]
	}
	return otherReply
}

// unexpected describes the head form that the top of the stack came to.
func (d *decoder) unexpected(what string, spine graph.Spine) error {
	name := d.reducer.store.Symbol(spine.Head).Name
	if spine.Partial && d.show == nil { // its head may be the optimizer's
		return shapeError(fmt.Sprintf("given two arguments, %s comes to another function", what))
	}
	switch spine.Head {
	case d.p:
		name = "the first"
	case d.q:
		name = "the second"
	}
	with := [...]string{"", " applied to 1 term", fmt.Sprintf(" applied to %d terms", spine.Args)}[min(spine.Args, 2)]
	return shapeError(fmt.Sprintf("given two arguments, %s comes to %s%s", what, name, with))
}

// nat writes the numeral on top of the stack, and pops it.
func (d *decoder) nat() error {
	spine, err := d.reducer.reduce(headForm)
	if err == nil && d.reducer.isNumeral(spine) {
		d.reducer.machine.Pop()
		d.text = append(d.text, d.reducer.store.Symbol(spine.Head).Name...)
		return nil
	}
	if err == nil {
		err = d.reducer.applyTo(d.p, d.q)
	}
	for n := new(big.Int); err == nil; {
		var got reply
		got, spine, err = d.interpret(d.countTo(n))
		switch {
		case err != nil, got == succReply:
		case got == lastReply:
			d.reducer.machine.Pop()
			return d.writeNumber(n)
		case n.Sign() == 0:
			err = d.unexpected("it", spine)
		default:
			err = d.unexpected("it counts to "+briefDigits(n.String())+" and then", spine)
		}
	}
	return err
}

// countTo takes the p's off the top of the stack, adds their number to n, and
// describes what is left.
func (d *decoder) countTo(n *big.Int) (graph.Spine, error) {
	err := d.reducer.supervise(betaForm, func() error {
		return d.reducer.machine.Count(graph.Counting{Symbol: d.p, Loose: d.loose}, n)
	})
	if err != nil {
		return graph.Spine{}, err
	}
	return d.reducer.machine.Head()
}

func (d *decoder) writeNumber(n *big.Int) error {
	if !n.IsUint64() {
		if err := d.reducer.meter.Reserve(4 * int64(n.BitLen())); err != nil {
			return err
		}
	}
	d.text = n.Append(d.text, 10)
	return nil
}

func (d *decoder) boolean() error {
	got, spine, err := d.ask()
	if err == nil && got != firstReply && got != lastReply {
		return d.unexpected("it", spine)
	}
	d.text = strconv.AppendBool(d.text, got == firstReply)
	return err
}
