package search

import "encoding/binary"

// A form is the βη-normal form of a term, or as much of its Böhm tree as a few
// steps show. Two terms with whole forms are extensionally equal just if the
// forms are the same.
type form struct {
	branches  []branch // each before its arguments, from left to right
	whole     bool
	stuck     bool    // some part came to no head
	variables atom    // the first that it binds
	uses      []int32 // of each variable; no two binders share one
	pending   []ref   // arguments that are yet to be visited
}

// A branch is λv₁…vₙ. head a₁…aₘ.
type branch struct {
	head    atom // unknown, for a part that was not reached
	first   atom // v₁, which the others follow
	binders int32
	args    int32
}

const (
	maxBranches = 200 // and so the most that visit recurses
	formFuel    = 100 // for each branch
)

// read makes f the form of t, which holds no variable from fresh on.
func (f *form) read(m *machine, t ref, fresh atom) {
	f.variables = fresh
	mark := len(m.nodes)
	f.branches, f.uses = f.branches[:0], f.uses[:0]
	f.whole, f.stuck = true, false
	f.visit(m, t)
	m.nodes = m.nodes[:mark]
}

func (f *form) visit(m *machine, t ref) {
	variables := f.variables
	first := variables + atom(len(f.uses))
	head, why := m.reduce(t, first, formFuel)
	if why != atHead || len(f.branches)+len(f.pending)+len(m.args()) >= maxBranches {
		f.branches = append(f.branches, branch{head: unknown})
		f.whole = false
		f.stuck = f.stuck || why != atHead
		return
	}
	b := branch{head: atom(^head), first: first, binders: int32(m.variables()), args: int32(len(m.args()))}
	for range b.binders {
		f.uses = append(f.uses, 0)
	}
	if b.head >= variables {
		f.uses[b.head-variables]++
	}
	at := len(f.branches)
	f.branches = append(f.branches, b)
	f.pending = append(f.pending, m.args()...)

	// η takes back the last arguments that are bare variables, so count those.
	bare := 0
	for range b.args {
		arg := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		before := len(f.branches)
		f.visit(m, arg)
		bare++
		if len(f.branches) > before+1 || f.branches[before].binders > 0 {
			bare = 0
		}
	}
	for ; bare > 0 && b.binders > 0 && f.whole; bare-- {
		last := first + atom(b.binders-1)
		if f.branches[len(f.branches)-1].head != last || f.uses[last-variables] > 1 {
			break
		}
		f.branches = f.branches[:len(f.branches)-1]
		b.binders--
		b.args--
	}
	f.branches[at] = b
}

// appendKey appends bytes that only equal forms share. It spends f, since it
// renumbers the variables that η has left.
func (f *form) appendKey(key []byte) []byte {
	variables := f.variables
	number, next := f.uses, int32(variables)
	for _, b := range f.branches {
		for i := range b.binders {
			number[int32(b.first-variables)+i] = next
			next++
		}
		head := int32(b.head)
		if b.head >= variables {
			head = number[b.head-variables]
		}
		key = append(key, byte(b.binders), byte(b.args))
		key = binary.AppendUvarint(key, uint64(head-int32(firstSymbol)))
	}
	return key
}
