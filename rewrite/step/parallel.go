package step

import "slices"

// parallel is what a Stepper needs for the Parallel strategy alone.
type parallel struct {
	// outer reduces the same term by Outer, to look for a proof. Both
	// strategies find every normal form, so either ends only if the other does.
	outer *Stepper
	// results has what the step under way makes of each node, or 0. It is all
	// zero between steps.
	results []ref
}

func (p *parallel) bytes() int64 {
	if p.outer == nil {
		return 0
	}
	return p.outer.Bytes() + 4*int64(cap(p.results))
}

// contractOutermost returns root with all its outermost redexes contracted. It
// visits a shared part once, so a step is linear in the DAG however many
// redexes the tree has.
func (st *Stepper) contractOutermost(root ref) (ref, error) {
	h := &st.heap
	results := st.parallel.results
	if len(results) < len(h.nodes) {
		results = make([]ref, cap(h.nodes))
		st.parallel.results = results
	}
	var done []ref
	var used []uint32
	defer func() {
		for _, r := range done {
			results[r] = 0
		}
		for _, i := range used {
			h.symbols[i].used = false
		}
	}()

	for stack := []ref{root}; len(stack) > 0; {
		r := stack[len(stack)-1]
		n := h.nodes[r]
		err := st.spend(1)
		switch {
		case err != nil:
		case n.normal:
			results[r] = r
		case n.need == 0:
			results[r], err = st.contract(r)
			if !h.symbols[n.head].used {
				h.symbols[n.head].used = true
				used = append(used, n.head)
			}
		case results[n.fun] == 0:
			stack = append(stack, n.fun)
			continue
		case results[n.arg] == 0:
			stack = append(stack, n.arg)
			continue
		default:
			results[r] = h.apply(results[n.fun], results[n.arg])
		}
		if err != nil {
			return 0, err
		}
		done = append(done, r)
		stack = stack[:len(stack)-1]
	}
	st.latest = slices.Clone(used)
	return results[root], nil
}
