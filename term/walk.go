package term

import (
	"iter"
	"slices"
	"unsafe"

	"skiff/term/limit"
)

// Spine returns the head symbol of t, and appends its arguments to args, from
// left to right.
func (s *Store) Spine(t Term, args []Term) (Term, []Term) {
	first := len(args)
	for n := &s.nodes[t]; n.fun != None; n = &s.nodes[t] {
		args = append(args, n.arg)
		t = n.fun
	}
	slices.Reverse(args[first:])
	return t, args
}

// An Event is a point in a walk over a tree.
type Event uint8

const (
	Leaf    Event = iota // at a symbol
	Enter                // before an application's function
	Between              // between its function and its argument
	Leave                // after its argument
)

// Walk visits t as a tree, from left to right, so a shared part is visited
// each time that it occurs. An event comes with its symbol or application.
func (s *Store) Walk(t Term) iter.Seq2[Event, Term] {
	return func(yield func(Event, Term) bool) {
		type frame struct {
			t     Term
			inArg bool
		}
		stack := make([]frame, 0, 64)
		for t := t; ; {
			for ; s.nodes[t].fun != None; t = s.nodes[t].fun {
				if !yield(Enter, t) {
					return
				}
				stack = append(grow(stack), frame{t: t})
			}
			if !yield(Leaf, t) {
				return
			}
			for ; len(stack) > 0 && stack[len(stack)-1].inArg; stack = stack[:len(stack)-1] {
				if !yield(Leave, stack[len(stack)-1].t) {
					return
				}
			}
			if len(stack) == 0 {
				return
			}
			top := &stack[len(stack)-1]
			top.inArg = true
			if !yield(Between, top.t) {
				return
			}
			t = s.nodes[top.t].arg
		}
	}
}

// A Place is one occurrence of a subterm in a tree. The zero Place is nowhere.
type Place struct {
	Term   Term
	Offset uint64 // the number of symbols to its left
}

// A visit is a node of the DAG, with the positions of its parts in the postorder.
type visit struct {
	t        Term
	fun, arg uint32
}

// postorder lists the distinct nodes of t, each after its parts. The caller
// hands the list back to s.order when it is done, so that folds may nest.
func (s *Store) postorder(t Term) []visit {
	order, _ := s.postorderWithin(nil, t) // no meter, so no error
	return order
}

func (s *Store) postorderWithin(m *limit.Meter, t Term) ([]visit, error) {
	most := int(min(uint64(t), 2*min(s.Size(t), Huge/2)))
	if most > cap(s.order) {
		if err := reserve[visit](m, most); err != nil {
			return nil, err
		}
	}
	order := slices.Grow(s.order[:0], most)
	s.order = nil
	if len(s.slots) <= int(t) {
		s.slots = make([]uint32, cap(s.nodes))
	}
	// A slot counts only if the list points back, so none needs clearing.
	slots := s.slots
	seen := func(t Term) bool { return int(slots[t]) < len(order) && order[slots[t]].t == t }
	stack := append(make([]Term, 0, 64), t)
	for len(stack) > 0 {
		t := stack[len(stack)-1]
		n, v := &s.nodes[t], visit{t: t}
		if n.fun != None {
			if !seen(n.fun) {
				stack = append(grow(stack), n.fun)
				continue
			}
			if !seen(n.arg) {
				stack = append(grow(stack), n.arg)
				continue
			}
			v.fun, v.arg = slots[n.fun], slots[n.arg]
		}
		slots[t] = uint32(len(order))
		order = append(order, v)
		stack = stack[:len(stack)-1]
		if err := pace(m, len(order)); err != nil {
			return nil, err
		}
	}
	return order, nil
}

// pace counts the turns of a tight loop on m, many at a time.
func pace(m *limit.Meter, turn int) error {
	const stride = 256
	if turn%stride != stride-1 {
		return nil
	}
	return m.Spend(stride)
}

// reserve asks m for the memory of a slice of n, unless that is too small to matter.
func reserve[T any](m *limit.Meter, n int) error {
	if n < 1<<12 {
		return nil
	}
	var element T
	return m.Reserve(int64(n) * int64(unsafe.Sizeof(element)))
}

// Nodes visits each distinct node of t once, after its parts.
func (s *Store) Nodes(t Term) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		order := s.postorder(t)
		for _, v := range order {
			if !yield(v.t) {
				break
			}
		}
		s.order = order
	}
}

// CountNodes returns the number of distinct subterms of t, symbols included.
func (s *Store) CountNodes(t Term) int {
	s.order = s.postorder(t)
	return len(s.order)
}

// Fold computes a value for each distinct node of t from those of its parts,
// in time linear in the DAG. The functions may use the store freely.
func Fold[T any](s *Store, t Term, leaf func(t Term) T, apply func(t Term, fun, arg T) T) T {
	value, _ := FoldWithin(nil, s, t, leaf, apply) // no meter, so no error
	return value
}

// FoldWithin is Fold under a meter. If leaf or apply polls m and is refused,
// the fold stops with that error.
func FoldWithin[T any](m *limit.Meter, s *Store, t Term, leaf func(t Term) T, apply func(t Term, fun, arg T) T) (T, error) {
	var none T
	order, err := s.postorderWithin(m, t)
	if err != nil {
		return none, err
	}
	defer func() { s.order = order }()
	if err := reserve[T](m, len(order)); err != nil {
		return none, err
	}
	values := make([]T, len(order))
	for i, v := range order {
		if err := m.Tick(); err != nil {
			return none, err
		}
		if s.IsSymbol(v.t) {
			values[i] = leaf(v.t)
		} else {
			values[i] = apply(v.t, values[v.fun], values[v.arg])
		}
	}
	return values[len(values)-1], m.Err()
}

// Replace returns t with each symbol replaced by what leaf returns for it.
func (s *Store) Replace(t Term, leaf func(Term) Term) Term {
	return Fold(s, t, leaf, func(t, fun, arg Term) Term {
		if n := &s.nodes[t]; n.fun == fun && n.arg == arg {
			return t
		}
		return s.Apply(fun, arg)
	})
}
