package types

import (
	"errors"
	"math"
	"sort"
	"unsafe"

	"skiff/term"
	"skiff/term/limit"
)

// A ref numbers a node of a graph. Zero is no node.
type ref int32

// A node is a type variable or an arrow.
type node struct {
	from, to ref // zero for a variable; they never change
	parent   ref // toward the node that stands for all that it was unified with
	// level is how many shared parts were being typed, one within another, when
	// the oldest type that contains this one was made (Rémy's method). A part's
	// own nodes, which each use of it copies, are those of its level or deeper.
	level int32

	mark  uint32 // says how far the current walk has got with it
	value int32  // what the current walk made of it
}

// A graph holds types and unifies them, by Huet's union-find method. Unifying
// does no occurs check, which would take quadratic time. A type that contains
// itself becomes a cycle, which one walk finds afterwards.
type graph struct {
	meter *limit.Meter
	nodes []node
	// recording says that equations gets all that are unified, in order. That
	// takes much memory, and only firstFault needs it.
	recording bool
	equations []equation
	level     int32    // of new nodes
	epoch     uint32   // the mark of the nodes that the current walk has entered
	kept      int64    // bytes that the graph's owner holds, for the meter
	pairs     [][2]ref // scratch space
	stack     []ref    // scratch space
}

// An equation is one demand that two types be the same.
type equation struct {
	left, right ref
	application term.Term // that made the demand, or None for a recursive definition
	definition  term.Term // the name whose rule was being typed, or None
}

var errCycle = errors.New("a type contains itself")

// bytesPerNode allows for the equations and stacks, and for the old copy of
// the nodes while they grow.
const bytesPerNode = int64(2 * unsafe.Sizeof(node{}))

// keep counts memory that the graph's owner is about to hold.
func (g *graph) keep(bytes int64) error {
	const unit = 1 << 20 // the meter is asked once for each
	before := g.kept
	g.kept += bytes
	if g.kept/unit == before/unit {
		return nil
	}
	return g.meter.Reserve(g.kept + int64(cap(g.nodes))*bytesPerNode)
}

// reserve comes before so many nodes are made.
func (g *graph) reserve(nodes int) error {
	if len(g.nodes)+nodes <= cap(g.nodes) {
		return g.meter.Spend(nodes)
	}
	const most = math.MaxInt32 / 4
	want := max(2*cap(g.nodes), len(g.nodes)+nodes)
	if err := g.meter.Reserve(g.kept + int64(want)*bytesPerNode); err != nil {
		return err
	}
	if want > most {
		return &limit.Error{Kind: limit.Memory, Max: most * uint64(bytesPerNode)}
	}
	g.nodes = append(make([]node, 0, want), g.nodes...)
	return nil
}

func (g *graph) variable() ref { return g.arrow(0, 0) }

func (g *graph) arrow(from, to ref) ref {
	r := ref(len(g.nodes))
	g.nodes = append(g.nodes, node{from: from, to: to, parent: r, level: g.level})
	return r
}

// find returns the node that stands for r.
func (g *graph) find(r ref) ref {
	for g.nodes[r].parent != r {
		n := &g.nodes[r]
		n.parent = g.nodes[n.parent].parent
		r = n.parent
	}
	return r
}

// equate makes e hold.
func (g *graph) equate(e equation) error {
	if g.recording {
		g.equations = append(g.equations, e)
	}
	return g.unify(e.left, e.right)
}

func (g *graph) unify(a, b ref) error {
	g.pairs = append(g.pairs[:0], [2]ref{a, b})
	for len(g.pairs) > 0 {
		if err := g.meter.Tick(); err != nil {
			return err
		}
		pair := g.pairs[len(g.pairs)-1]
		g.pairs = g.pairs[:len(g.pairs)-1]
		a, b := g.find(pair[0]), g.find(pair[1])
		if a == b {
			continue
		}
		if g.nodes[a].from == 0 {
			a, b = b, a // an arrow stands for a variable, and never the reverse
		}
		kept, merged := &g.nodes[a], &g.nodes[b]
		merged.parent = a
		if merged.from != 0 {
			g.pairs = append(g.pairs, [2]ref{kept.from, merged.from}, [2]ref{kept.to, merged.to})
		}
		if kept.level > merged.level {
			g.lower(a, merged.level)
		}
	}
	return nil
}

// lower brings the level of r and of its parts down to at most level.
func (g *graph) lower(r ref, level int32) {
	g.stack = append(g.stack[:0], r)
	for len(g.stack) > 0 {
		n := &g.nodes[g.find(g.stack[len(g.stack)-1])]
		g.stack = g.stack[:len(g.stack)-1]
		if n.level > level {
			n.level = level
			g.stack = append(g.stack, n.from, n.to)
		}
	}
}

// startWalk makes walk forget what it has visited.
func (g *graph) startWalk() { g.epoch += 2 }

// walk calls visit on each node of root that is new since startWalk, after its
// parts and from left to right, and returns the value that visit gave root. It
// does not look inside a node below the level. It fails with errCycle if it
// meets a cycle.
func (g *graph) walk(root ref, level int32, visit func(r ref, n *node) int32) (int32, error) {
	entered, finished := g.epoch, g.epoch+1
	root = g.find(root)
	g.stack = append(g.stack[:0], root)
	for len(g.stack) > 0 && g.nodes[root].mark != finished {
		if err := g.meter.Tick(); err != nil {
			return 0, err
		}
		r := g.stack[len(g.stack)-1]
		n := &g.nodes[r]
		n.mark = entered
		if n.from != 0 && n.level >= level {
			part := g.find(n.from)
			if g.nodes[part].mark == finished {
				part = g.find(n.to)
			}
			if g.nodes[part].mark == entered {
				return 0, errCycle
			}
			if g.nodes[part].mark != finished {
				g.stack = append(g.stack, part)
				continue
			}
		}
		n.value = visit(r, n)
		n.mark = finished
		g.stack = g.stack[:len(g.stack)-1]
	}
	return g.nodes[root].value, nil
}

// valueOf returns what the current walk made of r.
func (g *graph) valueOf(r ref) int32 { return g.nodes[g.find(r)].value }

// occursCheck fails with errCycle if a node from first on leads to a cycle.
func (g *graph) occursCheck(first ref) error {
	g.startWalk()
	for r := first; int(r) < len(g.nodes); r++ {
		if g.nodes[r].from == 0 {
			continue
		}
		if _, err := g.walk(r, 0, func(ref, *node) int32 { return 0 }); err != nil {
			return err
		}
	}
	return nil
}

// replay undoes all unification, and then makes the first n equations hold.
func (g *graph) replay(n int) error {
	for i := range g.nodes {
		g.nodes[i].parent, g.nodes[i].level = ref(i), 0
	}
	for _, e := range g.equations[:n] {
		if err := g.unify(e.left, e.right); err != nil {
			return err
		}
	}
	return nil
}

// firstFault returns the equation that first made a cycle, of a graph that has
// one. It leaves the graph as it was just before that equation.
func (g *graph) firstFault() (equation, error) {
	var stopped error
	i := sort.Search(len(g.equations)-1, func(i int) bool {
		if stopped != nil {
			return true
		}
		err := g.replay(i + 1)
		if err == nil {
			err = g.occursCheck(1)
		}
		if err != errCycle {
			stopped = err
		}
		return err != nil
	})
	if stopped != nil {
		return equation{}, stopped
	}
	return g.equations[i], g.replay(i)
}
