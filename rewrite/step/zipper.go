package step

import "skiff/term"

// A frame is an application on the path to the focus. The path goes on into
// one of its parts, and the frame keeps the other.
type frame struct {
	offset uint64 // the number of symbols to the left of the part taken
	other  ref
	args   int32 // how many arguments the part taken is applied to; 0 if it is an argument
}

func (f frame) inFunction() bool { return f.args > 0 }

// seek moves the focus to the next redex, if there is one. It starts where the
// last step left off, since the strategy found nothing to do before that.
func (st *Stepper) seek() {
	h := &st.heap
	innermost, rightmost := st.strategy.innermost(), st.strategy.rightmost()
	st.found = false
	for {
		if len(h.nodes) > st.collectAtNodes || len(h.sizes.words) > st.collectAtWords {
			st.collect()
		}
		st.err = st.spend(1)
		if st.err != nil {
			return
		}
		n := &h.nodes[st.focus]
		if n.need == 0 && (!innermost || h.partsAreNormal(n)) {
			st.found = true
			st.watchRedex()
			return
		}
		switch {
		case n.need > 0 && n.need <= st.top().args && !innermost:
			st.up() // toward the redex that the last step made
		case n.need > 0 && st.strategy == Head, n.normal && len(st.path) == 0:
			return
		case n.normal:
			st.up()
		case h.nodes[n.fun].normal, rightmost && !h.nodes[n.arg].normal:
			st.enterArgument(n)
		case st.strategy == Parallel && !h.nodes[n.arg].normal:
			st.found = true // both parts have redexes
			return
		default:
			st.enterFunction(n)
		}
	}
}

// top returns the frame nearest the focus, or the zero frame at the root.
func (st *Stepper) top() frame {
	if len(st.path) == 0 {
		return frame{}
	}
	return st.path[len(st.path)-1]
}

func (st *Stepper) enterFunction(n *node) {
	top := st.top()
	st.path = append(st.path, frame{offset: top.offset, other: n.arg, args: top.args + 1})
	st.focus = n.fun
}

func (st *Stepper) enterArgument(n *node) {
	offset := term.AddSizes(st.top().offset, st.heap.nodes[n.fun].size.saturated())
	st.path = append(st.path, frame{offset: offset, other: n.fun})
	st.focus = n.arg
	st.watchGoal()
}

// up moves the focus to its parent.
func (st *Stepper) up() {
	st.focus = st.plug(st.top(), st.focus)
	st.path = st.path[:len(st.path)-1]
	st.proofs.redex.dropIfBelow(len(st.path))
	st.proofs.goal.dropIfBelow(len(st.path))
}

// plug returns the application that f makes with its missing part.
func (st *Stepper) plug(f frame, part ref) ref {
	if f.inFunction() {
		return st.heap.apply(part, f.other)
	}
	return st.heap.apply(f.other, part)
}
