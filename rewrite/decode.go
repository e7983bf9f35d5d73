package rewrite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"skiff/rewrite/graph"
	"skiff/rewrite/lambda/optimize"
	"skiff/term"
	"skiff/term/choice"
	"skiff/term/limit"
)

// A Shape is a kind of value that a term can encode. The zero Shape is none.
// *Shape is a flag value.
type Shape uint8

const (
	Nat  Shape = iota + 1 // a Church numeral
	Bool                  // a choice of the first argument of two, or the second
	List                  // nested pairs, a Church fold or a Scott list
)

func shapeNames() []string { return []string{Nat: "nat", Bool: "bool", List: "list"} }

func (s Shape) String() string { return shapeNames()[s] }

// Set chooses the shape by its name.
func (s *Shape) Set(name string) error { return choice.Set(s, name, shapeNames()) }

// Type names the flag's value in help.
func (*Shape) Type() string { return "shape" }

// Decode returns the value that t encodes, as text, and the graph steps taken.
// It has show write the normal form of an element that encodes nothing.
//
// A value depends only on what t does, so a long job starts again on a term that
// the optimizer has made of t. The steps of both tries are counted.
func (r *Reducer) Decode(ctx context.Context, t term.Term, as Shape, show func(io.Writer, term.Term) error) (text string, steps uint64, err error) {
	trial := r.newDecoder(show)
	trialSteps := 1<<18 + 64*r.maxNodes(t)
	r.withSteps(trialSteps, func() { err = trial.run(ctx, t, as) })
	over, ok := errors.AsType[*limit.Error](err)
	if !ok || over.Kind != limit.Steps || over.Max == r.Limits.Steps {
		return trial.result(err)
	}
	plain := r.newDecoder(show)
	plain.spent = r.meter.Steps
	if trial.shown {
		return plain.result(plain.run(ctx, t, as))
	}
	text, plain.spent, err = r.decodeOptimized(ctx, trial.term, as, plain.spent)
	if err == errNeedsNormalForm {
		return plain.result(plain.run(ctx, t, as))
	}
	if _, diverges := err.(*Divergence); !diverges {
		return text, plain.spent, err
	}
	// That proof speaks of the optimizer's rules. One in the user's is worth a wait.
	r.withSteps(16*plain.spent, func() { err = plain.run(ctx, t, as) })
	if _, diverges := err.(*Divergence); !diverges && ctx.Err() == nil {
		err = &Divergence{Proof: "an optimised form of the term provably never gives a value"}
	}
	return plain.result(err)
}

// errNeedsNormalForm says that a list has an item that only its normal form can
// show, which the optimizer does not keep.
var errNeedsNormalForm = errors.New("an item is no value")

func (r *Reducer) decodeOptimized(ctx context.Context, t term.Term, as Shape, spent uint64) (text string, steps uint64, err error) {
	r.Release()
	program, err := optimize.Compile(r.Limits.Meter(ctx, r.store.Bytes), r.store, r.rules, t)
	if err != nil {
		return "", spent, err
	}
	fast := NewReducer(program, r.store)
	defer fast.Release()
	fast.Limits = r.Limits
	d := fast.newDecoder(nil)
	d.spent = spent
	return d.result(d.run(ctx, program.Term, as))
}

func (r *Reducer) newDecoder(show func(io.Writer, term.Term) error) *decoder {
	return &decoder{Reducer: r, show: show}
}

// run decodes t into d.text.
func (d *decoder) run(ctx context.Context, t term.Term, as Shape) error {
	t, err := d.load(ctx, t)
	if err != nil {
		return err
	}
	d.term = t
	d.meter.Steps = d.spent
	d.loose = as != List || d.show == nil
	return d.decode(as)
}

func (d *decoder) result(err error) (text string, steps uint64, _ error) {
	if err != nil {
		return "", d.meter.Steps, err
	}
	return string(d.text), d.meter.Steps, nil
}

// A decoder tells values apart by what they do with two fresh symbols, p and q.
type decoder struct {
	*Reducer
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

// A sequence is a list, or pairs nested to the right, whose items are on the
// machine's stack with the first on top. Under them is X applied to them all,
// which makes the heap, and so the time between collections, grow with them.
type sequence struct {
	items, written int
	pairs          bool
	p, q           term.Term // for the sequence's own depth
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
func (d *decoder) descend() { d.p, d.q = d.fresh(2*len(d.open)), d.fresh(2*len(d.open)+1) }

// ask applies the top of the stack to p and q.
func (d *decoder) ask() (reply, graph.Spine, error) {
	if err := d.applyTo(d.p, d.q); err != nil {
		return otherReply, graph.Spine{}, err
	}
	spine, err := d.reduce(headForm)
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
	name := d.store.Symbol(spine.Head).Name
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
	spine, err := d.reduce(headForm)
	if err == nil && d.isNumeral(spine) {
		d.machine.Pop()
		d.text = append(d.text, d.store.Symbol(spine.Head).Name...)
		return nil
	}
	if err == nil {
		err = d.applyTo(d.p, d.q)
	}
	for n := new(big.Int); err == nil; {
		var got reply
		got, spine, err = d.interpret(d.countTo(n))
		switch {
		case err != nil, got == succReply:
		case got == lastReply:
			d.machine.Pop()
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
	err := d.supervise(betaForm, func() error {
		return d.machine.Count(graph.Counting{Symbol: d.p, Loose: d.loose}, n)
	})
	if err != nil {
		return graph.Spine{}, err
	}
	return d.machine.Head()
}

func (d *decoder) writeNumber(n *big.Int) error {
	if !n.IsUint64() {
		if err := d.meter.Reserve(4 * int64(n.BitLen())); err != nil {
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

// list replaces the list on top of the stack by its items, and opens it. As an
// item itself, it may be nested pairs that end in anything.
func (d *decoder) list(isItem bool) error {
	m, seq := d.machine, sequence{p: d.p, q: d.q}
	if err := d.beginList(); err != nil {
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
		d.drop(1, 1)
		m.Split()
		d.drop(spine.Args-2, 2)
		m.Roll(2)
		m.Roll(1)
		m.Apply()
		m.Roll(1)
		m.Pick(0)
		// The rest of a fold has been given p and q already.
		spine, err = d.reduce(headForm)
		got = d.replyOf(spine)
		if err == nil && spine.Partial {
			got, spine, err = d.ask()
		} else if cons != foldReply {
			got = otherReply
		}
	}
	switch isEmpty := seq.items == 0; {
	case err != nil:
		return err
	case got == firstReply && (isEmpty || cons == scottReply), got == lastReply && cons != scottReply:
		d.drop(2, 0)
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
	if _, err := d.reduce(headForm); err != nil {
		return err
	}
	m.Split()
	d.open = append(d.open, seq)
	d.descend()
	return nil
}

// endsInQ reports whether the last of the top graph's three arguments is q.
func (d *decoder) endsInQ() (bool, error) {
	d.machine.Pick(0)
	d.machine.Split()
	d.drop(2, 0)
	got, _, err := d.interpret(d.reduce(headForm))
	d.machine.Pop()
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
		d.drop(seq.items+1, 0)
		d.p, d.q, d.open = seq.p, seq.q, d.open[:len(d.open)-1]
		return nil
	}
	if seq.written++; seq.written > 1 {
		d.text = append(d.text, ", "...)
	}
	if seq.pairs && left > 1 {
		d.text = append(d.text, '(')
	}
	d.supervisor.held = int64(cap(d.text) + 32*cap(d.open))
	return d.item(seq.written - 1)
}

// item writes or opens the i-th graph from the top.
func (d *decoder) item(i int) error {
	m, depth, symbols := d.machine, d.machine.Depth(), d.symbols
	m.Pick(i)
	got := otherReply
	spine, err := d.reduce(headForm)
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
		d.drop(m.Depth()-depth, 0)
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
	if _, err := d.reduce(normalForm); err != nil {
		return err
	}
	t, err := d.machine.Read()
	if err == nil {
		err = d.count(d.store.Size(t) - 1)
	}
	if err != nil {
		return err
	}
	for part := range d.store.Nodes(t) {
		if d.store.IsSymbol(part) && d.store.Symbol(part).Home == term.Fresh {
			return errors.New("the result is not a list: an item depends on the list's own arguments")
		}
	}
	d.machine.Pop()
	return d.show(d, t)
}

// Write adds to the text, within the limit on memory: names may be of any length.
func (d *decoder) Write(b []byte) (int, error) {
	if err := d.meter.Reserve(4 * int64(len(d.text)+len(b))); err != nil {
		return 0, err
	}
	d.text = append(d.text, b...)
	return len(b), nil
}

func (d *decoder) count(symbols uint64) error {
	d.symbols = term.AddSizes(d.symbols, symbols)
	return d.Limits.Fits(d.symbols)
}
