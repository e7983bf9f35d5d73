package picture

import (
	"cmp"
	"math"
	"slices"

	"skiff/cmd/internal/label"
	"skiff/term"
)

// A figure is the part of a term that a picture shows. The root comes first,
// and each node before its parts.
type figure []node

type node struct {
	term     term.Term
	kind     kind
	fun, arg int    // an application's parts
	uses     int    // the edges that lead here
	label    string // a symbol's name, or a stub's size
	fill     string // a symbol's colour
	redex    bool   // it is part of the redex
	head     bool   // it is the redex's head, or the stub that hides that
}

type kind uint8

const (
	application kind = iota
	symbol
	stub // an application whose parts are cut off
)

// unfold expands the term a level at a time, down to depth. It reports false
// if it stopped short of that, so as to keep within most nodes.
func (p Picture) unfold(depth, most int) (fig figure, reached bool) {
	s, shared := p.Store, map[term.Term]int{}
	add := func(t term.Term) int {
		i, ok := shared[t]
		if !ok {
			i = len(fig)
			fig = append(fig, node{term: t, kind: stub})
			if s.IsSymbol(t) {
				fig[i].kind = symbol
			}
			if p.DAG && !(s.IsSymbol(t) && isCombinator(s.Symbol(t))) {
				shared[t] = i
			}
		}
		fig[i].uses++
		return i
	}
	add(p.Term)
	reached = true
	for start := 0; start < len(fig) && depth > 0; depth-- {
		end, after := len(fig), len(fig)
		for _, n := range fig[start:] {
			if n.kind == stub {
				after += 2
			}
		}
		reached = after <= most
		if !reached {
			break
		}
		for ; start < end; start++ {
			if fig[start].kind != stub {
				continue
			}
			fun, arg := s.Parts(fig[start].term)
			f, a := add(fun), add(arg)
			fig[start].kind, fig[start].fun, fig[start].arg = application, f, a
			if _, _, ok := s.AsLambda(fig[start].term); ok {
				fig[f].kind = symbol // a binder, as in λx, is one label beside the body
			}
		}
	}
	if p.DAG {
		fig = fig.sorted()
	}
	return fig, reached
}

func isCombinator(sym term.Symbol) bool {
	return sym.Home != term.User && sym.Home != term.Bound && sym.Home != term.Fresh
}

// sorted puts each node before its parts, which a store numbers lower.
func (fig figure) sorted() figure {
	order, place := make([]int, len(fig)), make([]int, len(fig))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(fig[j].term, fig[i].term) })
	for to, from := range order {
		place[from] = to
	}
	sorted := make(figure, len(fig))
	for from, n := range fig {
		n.fun, n.arg = place[n.fun], place[n.arg]
		sorted[place[from]] = n
	}
	return sorted
}

// layers returns each node's greatest distance from the root.
func (fig figure) layers() []int {
	layer := make([]int, len(fig))
	for i, n := range fig {
		if n.kind == application {
			layer[n.fun], layer[n.arg] = max(layer[n.fun], layer[i]+1), max(layer[n.arg], layer[i]+1)
		}
	}
	return layer
}

// annotate labels the nodes, and marks the redex. If the meter stops it, the
// figure is unfit to show.
func (p Picture) annotate(fig figure) {
	s := p.Store
	var logs []float64
	names := map[term.Term]string{}
	for i := range fig {
		n := &fig[i]
		switch {
		case n.kind == symbol && !s.IsSymbol(n.term):
			_, variable := s.Parts(n.term)
			n.label, n.fill = "λ"+name(s.Symbol(variable), nil), stubFill
		case n.kind == symbol:
			sym := s.Symbol(n.term)
			if _, ok := names[n.term]; !ok {
				names[n.term] = name(sym, p.Spell)
			}
			n.label, n.fill = names[n.term], fill(sym)
		case n.kind == stub && s.Size(n.term) != term.Huge:
			n.label = label.Count(s.Size(n.term))
		case n.kind == stub:
			if logs == nil {
				logs = p.logSizes()
			}
			n.label = label.Magnitude(logs[n.term])
		}
	}
	switch {
	case p.Redex.Term == term.None:
	case p.DAG:
		p.findInDAG(fig)
	default:
		p.findInTree(fig)
	}
	for i, n := range fig {
		if n.kind == application && n.redex {
			fig[n.fun].redex, fig[n.arg].redex = true, true
			fig[n.fun].head, fig[i].head = fig[n.fun].head || n.head, false
		}
	}
}

// name returns the label of a symbol. Spell may be nil.
func name(sym term.Symbol, spell func(term.Symbol) string) string {
	const columns = 60
	if spell != nil {
		return label.Shorten(spell(sym), columns)
	}
	return label.Shorten(sym.Name, columns)
}

// logSizes returns log10 of the size of each subterm. Exact sizes could
// take quadratic time.
func (p Picture) logSizes() []float64 {
	s := p.Store
	logs := make([]float64, s.Len())
	for t := range s.Nodes(p.Term) {
		if p.Meter.Tick() != nil {
			break
		}
		fun, arg := s.Parts(t)
		if fun != term.None {
			big, small := max(logs[fun], logs[arg]), min(logs[fun], logs[arg])
			logs[t] = big + math.Log10(1+math.Exp((small-big)*math.Ln10))
		}
	}
	return logs
}

// findInTree marks the root of the redex, or else the stub that hides it. An
// offset of term.Huge tells no place from another, and marks nothing.
func (p Picture) findInTree(fig figure) {
	n, offset := &fig[0], p.Redex.Offset
	if offset == term.Huge {
		return
	}
	for n.kind == application && n.term != p.Redex.Term {
		left := p.Store.Size(fig[n.fun].term)
		if offset < left {
			n = &fig[n.fun]
		} else {
			n, offset = &fig[n.arg], offset-left
		}
	}
	n.redex, n.head = true, true
}

// findInDAG marks the root of the redex, or else each stub that hides it.
func (p Picture) findInDAG(fig figure) {
	holds := make([]bool, p.Store.Len())
	holds[p.Redex.Term] = true
	if !slices.ContainsFunc(fig, func(n node) bool { return holds[n.term] }) {
		for t := range p.Store.Nodes(p.Term) {
			if p.Meter.Tick() != nil {
				return
			}
			fun, arg := p.Store.Parts(t)
			holds[t] = holds[t] || holds[fun] || holds[arg]
		}
	}
	for i, n := range fig {
		if n.term == p.Redex.Term || n.kind == stub && holds[n.term] {
			fig[i].redex, fig[i].head = true, true
		}
	}
}

// locate returns the node of a tree that is at each place, or -1 for a place
// that a stub hides.
func (fig figure) locate(s *term.Store, places []term.Place) []int {
	offsets := make([]uint64, len(fig))
	nodes := make(map[term.Place]int, len(fig))
	for i, n := range fig {
		nodes[term.Place{Term: n.term, Offset: offsets[i]}] = i
		if n.kind == application {
			offsets[n.fun] = offsets[i]
			offsets[n.arg] = term.AddSizes(offsets[i], s.Size(fig[n.fun].term))
		}
	}
	found := make([]int, len(places))
	for i, place := range places {
		node, ok := nodes[place]
		if !ok {
			node = -1
		}
		found[i] = node
	}
	return found
}
