package rewrite

import (
	"context"
	"math/big"

	"skiff/rewrite/graph"
	"skiff/term"
)

// A chain notes whether both sides of a search are p (p (p …)) so far, as big
// numerals are. Then it is far quicker to count the p's than to compare them.
type chain struct {
	symbol term.Term // p
	given  int32     // the fresh symbols that the sides were applied to first
	length int
	broken bool
	due    uint64 // the search's cost at which to count next
}

// minChain is the length from which a chain is worth counting.
const minChain = 64

// extend takes note of a pair whose heads agree.
func (c *chain) extend(p pair, spine graph.Spine) {
	if c.length == 0 {
		c.symbol, c.given = spine.Head, p.given
	}
	c.length++
	c.broken = c.broken || spine != graph.Spine{Head: c.symbol, Args: 1} || p.given != c.given
}

// count compares a and b, the search's own terms, by the lengths of their
// chains. It returns Unknown if that is not yet worth a try, or is of no use.
func (s *search) count(ctx context.Context, a, b term.Term) (Answer, *Difference) {
	c := &s.chain
	if s.over || c.broken || c.length < minChain || s.cost < c.due {
		return Unknown, nil
	}
	c.due = 4 * s.cost
	// Counting overwrites functions with others that act alike. The exact search
	// must not see those, so it takes a machine of its own.
	r := NewReducer(s.reducer.rules, s.reducer.store)
	defer r.Release()
	r.Limits = s.reducer.Limits
	r.Limits.Steps = 1<<20 + 8*s.cost
	if most := s.reducer.Limits.Steps; most != 0 {
		r.Limits.Steps = min(r.Limits.Steps, most)
	}
	var lengths [2]big.Int
	var ends [2]graph.Spine
	for i, t := range [...]term.Term{a, b} {
		for j := range int(c.given) {
			t = r.store.Apply(t, r.fresh(j))
		}
		if r.start(ctx, t) != nil {
			return Unknown, nil
		}
		r.supervisor.held = s.reducer.bytes() - r.store.Bytes()
		if r.machine.Count(graph.Counting{Symbol: c.symbol, Loose: true}, &lengths[i]) != nil {
			return Unknown, nil
		}
		ends[i], _ = r.machine.Head() // after an error it is no spine, and so decides nothing
		if ends[i].Head == term.None || ends[i].Partial {
			c.broken = true
			return Unknown, nil
		}
	}
	switch {
	case lengths[0].Cmp(&lengths[1]) != 0 || ends[0] != ends[1]:
		return Different, s.chainDifference(&lengths, ends)
	case ends[0].Args > 0:
		c.broken = true
		return Unknown, nil
	case c.given == 0:
		return Equal, nil
	}
	s.over = true
	return ExtensionallyEqual, nil
}
