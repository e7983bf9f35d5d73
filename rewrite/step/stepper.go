package step

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"math/big"
	"slices"
	"unsafe"

	"skiff/term"
	"skiff/term/limit"
)

// A Stepper is a Reduction by a table of rules. It can be started again and
// again, and then reuses its memory.
type Stepper struct {
	heap     heap
	strategy Strategy
	meter    limit.Meter  // also counts the steps
	held     func() int64 // the bytes of the stepper and its store, for the meter
	ration   int64        // the units of work that it may still do

	// The term is a zipper: the focus, and the path to it from the root.
	focus ref
	path  []frame
	// found says that the focus is the next redex. Under Parallel it may
	// instead be the smallest part that holds all the next redexes.
	found bool
	err   error // what stopped the search for the next redex

	fired  []uint32 // the symbols whose rules have been used, in order of first use
	latest []uint32 // those that the latest step used
	gauge  gauge

	collectAtNodes int // garbage is collected when the heap has more nodes than this,
	collectAtWords int // or more words of wide sizes than this

	proofs   proofs
	parallel parallel
}

const (
	minHeap  = 1 << 13 // nodes, which stay in cache
	maxNodes = math.MaxUint32 / 2
)

// New returns a stepper for the terms of s.
func New(rules term.Rules, s *term.Store) *Stepper {
	st := &Stepper{heap: heap{store: s, rules: ruleCache{table: rules}}}
	st.held = func() int64 { return s.Bytes() + st.Bytes() }
	return st
}

// Start begins the reduction of t. Any error is left for Step to return.
func (st *Stepper) Start(ctx context.Context, t term.Term, strategy Strategy, lim limit.Set) {
	st.strategy, st.ration = strategy, math.MaxInt64
	st.meter.Restart(ctx, lim, st.held)
	st.heap.reset(strategy == Outer || strategy == Head)
	st.path = recycle(st.path)
	st.fired, st.latest = st.fired[:0], st.latest[:0]
	st.collectAtNodes, st.collectAtWords = minHeap, 4*minHeap
	st.proofs = proofs{wanted: true}
	st.parallel = parallel{}
	st.found = false

	st.err = st.load(t)
	st.gauge.start(&st.heap.sizes, st.heap.nodes[st.focus].size)
	if st.err != nil {
		return
	}
	if strategy == Parallel {
		st.parallel.outer = New(st.heap.rules.table, st.heap.store)
		st.parallel.outer.held = st.held
		lim.Steps = 0
		st.parallel.outer.Start(ctx, t, Outer, lim)
	}
	st.watchGoal()
	st.seek()
}

// ErrRation is the error of a stepper that has done all that Ration allowed.
var ErrRation = errors.New("the stepper has used up its ration of work")

// Ration bounds the rest of this reduction, however big its steps are. A unit
// is one move of the zipper or one new application.
func (st *Stepper) Ration(units int64) { st.ration = units }

// load makes t the focus. If it fails, t is one opaque node, which is enough
// for Term and Size.
func (st *Stepper) load(t term.Term) error {
	h := &st.heap
	if t == term.None {
		st.focus = h.opaque(term.X)
		return term.ErrNone
	}
	for part := range h.store.Nodes(t) {
		err := st.spend(1)
		if _, _, ok := h.store.AsLambda(part); ok {
			err = term.ErrLambda
		}
		if err != nil {
			st.focus = h.opaque(t)
			return err
		}
		st.focus = h.load(part)
	}
	return nil
}

// Err returns the meter's error, if that stopped the search for the next redex.
// Step returns it too. After such an error from Start, Size is at most term.Huge.
func (st *Stepper) Err() error { return st.err }

// Strategy returns the strategy that Start was given.
func (st *Stepper) Strategy() Strategy { return st.strategy }

// Redexes yields what the next step contracts, from left to right.
func (st *Stepper) Redexes() iter.Seq[Redex] {
	type part struct {
		node   ref
		offset uint64
	}
	return func(yield func(Redex) bool) {
		if !st.found {
			return
		}
		h := &st.heap
		stack := []part{{st.focus, st.top().offset}}
		for len(stack) > 0 {
			p := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			n := h.nodes[p.node]
			if n.need == 0 {
				place := term.Place{Term: h.export(p.node), Offset: p.offset}
				if !yield(Redex{place, h.symbols[n.head].rule.name}) {
					return
				}
			} else if !n.normal {
				argOffset := term.AddSizes(p.offset, h.nodes[n.fun].size.saturated())
				stack = append(stack, part{n.arg, argOffset}, part{n.fun, p.offset})
			}
		}
	}
}

// Step takes the next step, as Reduction describes.
func (st *Stepper) Step() (rule term.Symbol, ok bool, err error) {
	if st.proofs.wanted && st.found {
		if err := st.proof(); err != nil {
			return rule, false, err
		}
	}
	if !st.found {
		return rule, false, st.err
	}
	before := st.meter.Steps
	redex := st.heap.nodes[st.focus]
	result, err := st.contractFocus()
	if err != nil {
		st.meter.Steps = before
		return rule, false, err
	}
	st.gauge.replace(&st.heap.sizes, redex.size, st.heap.nodes[result].size)
	st.focus = result
	if !redex.selects {
		st.proofs.lastWork = st.Steps()
	}
	for _, i := range st.latest {
		sym := &st.heap.symbols[i]
		if sym.count == 0 {
			st.fired = append(st.fired, i)
		}
		sym.count++
	}
	st.seek()
	return st.heap.symbols[st.latest[0]].rule.name, true, nil
}

// contractFocus counts a step, and returns what that makes of the focus.
func (st *Stepper) contractFocus() (ref, error) {
	if err := st.meter.Step(); err != nil {
		return 0, err
	}
	if st.strategy == Parallel {
		return st.contractOutermost(st.focus)
	}
	result, err := st.contract(st.focus)
	if err == nil {
		st.latest = append(st.latest[:0], st.heap.nodes[st.focus].head)
	}
	return result, err
}

// contract returns what a redex reduces to.
func (st *Stepper) contract(redex ref) (ref, error) {
	h := &st.heap
	n := &h.nodes[redex]
	rule := h.symbols[n.head].rule
	if !rule.numeral {
		if err := st.spend(len(rule.body.Apps)); err != nil {
			return 0, err
		}
		return h.instantiate(redex), nil
	}
	if rule.value > uint64(max(st.ration, 0)) && st.ration < maxNodes {
		return 0, ErrRation
	}
	f, x := h.nodes[n.fun].arg, n.arg
	if err := st.reserve(rule.value); err != nil {
		return 0, err
	}
	for range rule.value {
		if err := st.spend(1); err != nil {
			return 0, err
		}
		x = h.apply(f, x)
	}
	return x, nil
}

// Term returns the term as it is now. It takes time in the depth of the redex.
func (st *Stepper) Term() term.Term {
	h := &st.heap
	t := h.export(st.focus)
	for _, f := range slices.Backward(st.path) {
		if f.inFunction() {
			t = h.store.Apply(t, h.export(f.other))
		} else {
			t = h.store.Apply(h.export(f.other), t)
		}
	}
	return t
}

// termBytes is what a node takes in the store as that grows, and in a copy of the term.
const termBytes = 80

// Room says whether the limit on memory leaves room for Term.
func (st *Stepper) Room() error {
	nodes := uint64(len(st.heap.nodes) + len(st.path))
	if size := st.Size(); size.IsUint64() {
		nodes = min(nodes, size.Uint64())
	}
	lim := st.meter.Limits()
	if lim.Memory != 0 && st.held()+termBytes*int64(nodes) > lim.Memory {
		return &limit.Error{Kind: limit.Memory, Max: uint64(cmp.Or(lim.Budget, lim.Memory))}
	}
	return nil
}

// Lean returns what Term reduces to by the steps that only select an argument,
// such as those of I and K. Except under Outer and Head, it is Term itself.
func (st *Stepper) Lean() term.Term {
	n := st.focus
	for _, f := range slices.Backward(st.path) {
		n = st.plug(f, n)
	}
	return st.heap.export(st.heap.nodes[n].lean)
}

// Used returns the distinct rules of the latest step.
func (st *Stepper) Used() []term.Symbol {
	rules := make([]term.Symbol, len(st.latest))
	for i, sym := range st.latest {
		rules[i] = st.heap.symbols[sym].rule.name
	}
	return rules
}

// Steps returns the number of steps taken.
func (st *Stepper) Steps() uint64 { return st.meter.Steps }

// Size returns the number of symbols in Term. It is valid until the next Step.
func (st *Stepper) Size() *big.Int {
	now, _ := st.gauge.exact()
	return now
}

// Peak returns the greatest Size so far. It is valid until the next Step.
func (st *Stepper) Peak() *big.Int {
	_, peak := st.gauge.exact()
	return peak
}

// Counts yields how many steps used each rule, in the order of first use.
func (st *Stepper) Counts() iter.Seq2[term.Symbol, uint64] {
	return func(yield func(term.Symbol, uint64) bool) {
		for _, i := range st.fired {
			sym := &st.heap.symbols[i]
			if !yield(sym.rule.name, sym.count) {
				return
			}
		}
	}
}

// Bytes returns the memory that the stepper holds, apart from the store's.
func (st *Stepper) Bytes() int64 {
	return st.heap.bytes() + int64(cap(st.path))*int64(unsafe.Sizeof(frame{})) + st.parallel.bytes()
}

// spend comes before so many applications are added to the heap.
func (st *Stepper) spend(applications int) error {
	st.ration -= int64(applications)
	if st.ration < 0 {
		return ErrRation
	}
	if len(st.heap.nodes)+2*applications > cap(st.heap.nodes) {
		return st.reserve(uint64(applications))
	}
	// Adding wide sizes takes time and memory in their length.
	return st.meter.Spend(1 + applications + st.heap.sizes.takeWork())
}

// reserve makes room for so many applications, if the limits allow it.
func (st *Stepper) reserve(applications uint64) error {
	nodes := st.heap.nodes
	want := uint64(len(nodes)) + min(applications, maxNodes)
	if want+applications <= uint64(cap(nodes)) {
		return nil
	}
	want = max(want+uint64(len(nodes))+2, 256)
	if err := st.meter.Reserve(int64(want) * nodeBytes); err != nil {
		return err
	}
	if want > maxNodes {
		return &limit.Error{Kind: limit.Memory, Max: maxNodes * uint64(nodeBytes)}
	}
	st.heap.nodes = append(make([]node, 0, want), nodes...)
	return nil
}

// collect drops the garbage, and puts off the next collection until there may
// be as much garbage as there is of the rest.
func (st *Stepper) collect() {
	h := &st.heap
	h.collect(func(visit func(*ref)) {
		visit(&st.focus)
		visit(&st.proofs.redex.node)
		visit(&st.proofs.goal.node)
		for i := range st.path {
			visit(&st.path[i].other)
		}
	})
	st.collectAtNodes = 2*len(h.nodes) + len(st.path) + minHeap
	st.collectAtWords = 2*len(h.sizes.words) + 4*st.collectAtNodes
}
