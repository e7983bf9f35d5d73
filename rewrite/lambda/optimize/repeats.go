package optimize

import (
	"cmp"
	"slices"

	"skiff/rewrite/lambda"
	"skiff/term"
)

// shareRepeats tries binding the parts that recur in a term without lambdas:
// first the one that saves most, then the best two, then four, and so on. If
// the term is a vast tree, it also tries them all.
func (h *shrinker) shareRepeats(code term.Term) error {
	const minSize, maxFailures = 12, 3
	s := h.store
	parents := make([]uint32, code+1)
	var repeats []term.Term
	for t := range s.Nodes(code) {
		fun, arg := s.Parts(t)
		for _, part := range [...]term.Term{fun, arg} {
			parents[part]++
			if parents[part] == 2 && s.Size(part) >= minSize {
				repeats = append(repeats, part)
			}
		}
	}
	saving := func(t term.Term) float64 { return float64(parents[t]-1) * float64(s.Size(t)) }
	slices.SortStableFunc(repeats, func(a, b term.Term) int { return cmp.Compare(saving(b), saving(a)) })
	if s.Size(code) > maxUnfolding*uint64(s.CountNodes(code)) {
		if err := h.try(h.spell(h.bind(code, repeats))); err != nil {
			return err
		}
	}
	for n, failures := 1, 0; n < 2*len(repeats) && failures < maxFailures; n *= 2 {
		before := h.size
		if err := h.try(h.spell(h.bind(code, repeats[:min(n, len(repeats))]))); err != nil {
			return err
		}
		if h.size >= before-before/200 {
			failures++
		}
	}
	return nil
}

// bind returns t with the given parts bound by lambdas around it.
func (h *shrinker) bind(t term.Term, parts []term.Term) term.Term {
	s := h.store
	variables := make(map[term.Term]term.Term, len(parts))
	for i, part := range parts {
		variables[part] = lambda.Variable(s, variableName(int32(i)))
	}
	var bound [][2]term.Term // each variable and its value, after those that it uses
	t = h.replace(t, func(old, now term.Term) term.Term {
		v, ok := variables[old]
		if !ok {
			return now
		}
		bound = append(bound, [2]term.Term{v, now})
		return v
	})
	for _, b := range slices.Backward(bound) {
		t = s.Apply(s.Lambda(b[0], t), b[1])
	}
	return t
}
