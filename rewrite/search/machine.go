package search

// A machine reduces terms to head normal form, by name. It never changes a
// node, so the search undoes any work by dropping the nodes that came after.
// That suits a billion reductions of a dozen steps each better than the graph
// machine does.
type machine struct {
	program *program
	nodes   []node // a copy of the program's, and then its own
	copied  int
	fillers [firstSymbol]ref // what stands in each hole: itself, while it is open
	values  []ref            // of a rule's body

	// The arguments of the head are stack[bottom:top], the first on top.
	// Variables go in below, to give a rule the arguments that it lacks.
	stack       [stackSize]ref
	bottom, top int
}

const (
	stackSize    = 1 << 10
	maxVariables = 64 // that one head may take
)

func newMachine(p *program) *machine {
	m := &machine{program: p}
	m.reset()
	return m
}

// reset opens every hole, and leaves m with the program's nodes as they now are.
func (m *machine) reset() {
	m.nodes = append(m.nodes[:m.copied], m.program.nodes[m.copied:]...)
	m.copied = len(m.nodes)
	for h := range m.fillers {
		m.fillers[h] = atom(h).ref()
	}
}

func (m *machine) apply(fun, arg ref) ref {
	m.nodes = append(m.nodes, node{fun, arg})
	return ref(len(m.nodes) - 1)
}

// applyVariables applies t to n variables, from first on.
func (m *machine) applyVariables(t ref, first atom, n int) ref {
	for i := range atom(n) {
		t = m.apply(t, (first + i).ref())
	}
	return t
}

// A stop is why the machine stopped.
type stop uint8

const (
	atHead    stop = iota // the head is inert
	atHole                // the head is an open hole
	outOfFuel             // or out of stack
)

// reduce takes at most fuel steps at the head of t, applied to as many
// variables as it asks for, from fresh on. It returns the head, and leaves the
// arguments on the stack.
func (m *machine) reduce(t ref, fresh atom, fuel int) (head ref, why stop) {
	const mask = stackSize - 1 // spares the checks of bounds
	nodes, stack := m.nodes, &m.stack
	bottom, top := maxVariables, maxVariables
	why = outOfFuel
steps:
	for {
		for t >= 0 {
			if top >= stackSize {
				break steps
			}
			n := nodes[t]
			stack[top&mask] = n.arg
			top++
			t = n.fun
		}
		first, second, third := (top-1)&mask, (top-2)&mask, (top-3)&mask
		// The two commonest cases come first, and skip the table.
		if t == atomS.ref() && top-bottom >= 3 && fuel > 0 {
			fuel--
			x := stack[third]
			t = stack[first]
			stack[third] = ref(len(nodes))
			nodes = append(nodes, node{stack[second], x})
			stack[second] = x
			top--
			continue
		}
		if t == atomK.ref() && top-bottom >= 2 && fuel > 0 {
			fuel--
			t = stack[first]
			top -= 2
			continue
		}
		a := atom(^t)
		if a < firstSymbol {
			if m.fillers[a] == t {
				why = atHole
				break
			}
			t = m.fillers[a]
			continue
		}
		index := uint(a - firstSymbol)
		if index >= uint(len(m.program.symbols)) || m.program.symbols[index].inert {
			why = atHead
			break
		}
		sym := &m.program.symbols[index]
		if fuel < sym.cost {
			break
		}
		if top-bottom < sym.arity {
			if bottom == 0 {
				break
			}
			bottom--
			stack[bottom&mask] = (fresh + atom(maxVariables-1-bottom)).ref()
			continue
		}
		fuel -= sym.cost
		t = stack[first]
		switch a {
		case atomI:
			top--
		case atomB:
			nodes = append(nodes, node{stack[second], stack[third]})
			stack[third] = ref(len(nodes) - 1)
			top -= 2
		case atomC:
			stack[second], stack[third] = stack[third], stack[second]
			top--
		case atomW:
			stack[first] = stack[second]
		default:
			t, nodes = m.contract(sym, stack[top-sym.arity:top], nodes)
			top -= sym.arity
		}
	}
	m.nodes, m.bottom, m.top = nodes, bottom, top
	return t, why
}

// contract builds the body of a rule. Its arguments come last first.
func (m *machine) contract(sym *symbol, args []ref, nodes []node) (ref, []node) {
	values := m.values[:0]
	for i := range args {
		values = append(values, args[len(args)-1-i])
	}
	values = append(values, sym.constants...)
	for _, app := range sym.apps {
		values = append(values, ref(len(nodes)))
		nodes = append(nodes, node{values[app[0]], values[app[1]]})
	}
	m.values = values
	return values[sym.root], nodes
}

// variables returns how many the latest reduction took.
func (m *machine) variables() int { return maxVariables - m.bottom }

// args returns the arguments that the latest reduction left, the last first.
func (m *machine) args() []ref { return m.stack[m.bottom:m.top] }

// rebuild returns the term that the latest reduction came to, given its head.
func (m *machine) rebuild(head ref) ref {
	for i := m.top - 1; i >= m.bottom; i-- {
		head = m.apply(head, m.stack[i])
	}
	return head
}
