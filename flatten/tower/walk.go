package tower

import "skiff/term/limit"

// A visit is a node of an expression, with the number of references to it.
type visit struct {
	*node
	uses int32
	// These are for printing.
	depth int32 // how deeply it nests in the text that it is part of
	name  int32 // counts from 1; 0 if it is written in place
}

// postorder lists the distinct nodes under root, each after its parts, in the
// memory of order. A node's slot is then its place in the list.
func postorder(m *limit.Meter, root *node, order []visit) ([]visit, error) {
	order = order[:0]
	// A slot counts only if the list points back, so none needs clearing.
	seen := func(x *node) bool { return x == nil || x.slot < len(order) && order[x.slot].node == x }
	stack := append(make([]*node, 0, 32), root)
	for len(stack) > 0 {
		if err := m.Tick(); err != nil {
			return nil, err
		}
		x := stack[len(stack)-1]
		switch {
		case !seen(x.a.x):
			stack = append(stack, x.a.x)
		case !seen(x.b.x):
			stack = append(stack, x.b.x)
		case !seen(x.c.x):
			stack = append(stack, x.c.x)
		default:
			for _, part := range x.parts() {
				if part != nil {
					order[part.slot].uses++
				}
			}
			x.slot = len(order)
			order, stack = append(order, visit{node: x}), stack[:len(stack)-1]
		}
	}
	return order, nil
}

func (x *node) parts() [3]*node { return [...]*node{x.a.x, x.b.x, x.c.x} }

// An arithmetic is a way to compute with numbers: exactly, by a bound, or
// modulo something.
type arithmetic[T any] interface {
	word(k int64) T
	lshAdd(a, b, c T) T // a·2^b + c, in which c may be a small negative word
}

// operand returns the value of n, given a way to find that of its node.
func operand[T any](ar arithmetic[T], n Number, value func(*node) T) T {
	switch {
	case n.x == nil:
		return ar.word(n.add)
	case n.shift == 0 && n.add == 0:
		return value(n.x)
	}
	return ar.lshAdd(value(n.x), ar.word(n.shift), ar.word(n.add))
}

// combine returns the value of x, given a way to find those of its parts.
func combine[T any](ar arithmetic[T], x *node, value func(*node) T) T {
	return ar.lshAdd(operand(ar, x.a, value), operand(ar, x.b, value), operand(ar, x.c, value))
}

// nodeTicks is the cost on a meter of the arithmetic for one node.
const nodeTicks = 16

// evaluate returns the value of n in ar.
func evaluate[T any](m *limit.Meter, ar arithmetic[T], n Number) (T, error) {
	var none T
	if n.x == nil {
		return ar.word(n.add), nil
	}
	order, err := postorder(m, n.x, make([]visit, 0, 8))
	if err != nil {
		return none, err
	}
	values := make([]T, len(order))
	// A value can be as long as the expression, so each is dropped after its
	// last use: keeping them all would take quadratic memory.
	take := func(x *node) T {
		value := values[x.slot]
		order[x.slot].uses--
		if order[x.slot].uses == 0 {
			values[x.slot] = none
		}
		return value
	}
	for i, v := range order {
		if err := m.Spend(nodeTicks); err != nil {
			return none, err
		}
		values[i] = combine(ar, v.node, take)
	}
	return operand(ar, n, take), nil
}
