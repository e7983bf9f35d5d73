package step

import (
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// A Graph is the reduction graph of a term: the terms that it reduces to, in
// order of their distance from it. The term itself is first.
type Graph []Vertex

// A Vertex is one term of a reduction graph.
type Vertex struct {
	Term term.Term
	// Edges has one edge for each term of the graph that is one step away. They
	// are in the order of their redexes, outer before inner and left before right.
	Edges []Edge
	// Cut says that some step from here is missing from Edges.
	Cut bool
}

// Normal reports whether v is a normal form.
func (v Vertex) Normal() bool { return len(v.Edges) == 0 && !v.Cut }

// An Edge stands for all the steps from one term to another. There can be
// several: I (I x) has two redexes, and each gives I x.
type Edge struct {
	To    int           // an index in the graph
	Rules []term.Symbol // the distinct rules of those steps
	Outer bool          // one of them is the leftmost-outermost step
}

// maxBranches is how many redexes of one term Explore tries. A small DAG may
// have more than could ever be counted.
const maxBranches = 1000

// Explore returns the reduction graph of t. It keeps the nearest maxTerms
// terms, of those that are at most maxSteps steps away.
func Explore(m *limit.Meter, s *term.Store, system System, t term.Term, maxTerms, maxSteps int) (Graph, error) {
	r := rewriter{store: s, system: system}
	if err := r.scan(m, t); err != nil {
		return nil, err
	}
	graph := Graph{{Term: t}}
	index := map[term.Term]int{t: 0}
	distance := []int{0}
	edges := 0
	for from := 0; from < len(graph); from++ {
		v := graph[from]
		const bytesEach = 128 // for a vertex or an edge, with room to grow
		if err := m.Reserve(bytesEach * int64(len(graph)+edges)); err != nil {
			return nil, err
		}
		branches := 0
		for redex := range r.redexes(v.Term, true) {
			branches++
			if branches > maxBranches {
				v.Cut = true
				break
			}
			next, err := r.contract(m, v.Term, redex.Place)
			if err != nil {
				return nil, err
			}
			to, known := index[next]
			if !known && (len(graph) >= maxTerms || distance[from] >= maxSteps) {
				v.Cut = true
				continue
			}
			if !known {
				to = len(graph)
				index[next] = to
				graph = append(graph, Vertex{Term: next})
				distance = append(distance, distance[from]+1)
			}
			v.addStep(to, redex.Rule, branches == 1)
		}
		graph[from] = v
		edges += len(v.Edges)
	}
	return graph, nil
}

func (v *Vertex) addStep(to int, rule term.Symbol, outer bool) {
	i := slices.IndexFunc(v.Edges, func(e Edge) bool { return e.To == to })
	if i < 0 {
		v.Edges = append(v.Edges, Edge{To: to, Rules: []term.Symbol{rule}, Outer: outer})
	} else if !slices.Contains(v.Edges[i].Rules, rule) {
		v.Edges[i].Rules = append(v.Edges[i].Rules, rule)
	}
}
