package optimize

import (
	"cmp"
	"slices"
)

// descend takes the obvious gains, which a random search would be slow to come
// to in a big term. While the budget lasts, it inlines each definition and
// shares each repeated part, if that is smaller. It returns the term and its size.
func (a *annealer) descend(start []token, budget int) ([]token, int32, error) {
	t := &a.current
	t.set(start)
	size, end := a.scale.weigh(t), a.scale.spent()+budget
	// accept makes a.buffer the current term, if it is an improvement.
	accept := func() bool {
		before := a.scale.spent()
		a.next.set(a.buffer)
		weight := a.scale.weigh(&a.next)
		if a.meter.Spend(a.scale.spent()-before) != nil || weight > size || weight == size && len(a.buffer) >= len(t.tokens) {
			return false
		}
		a.current, a.next, size = a.next, a.current, weight
		return true
	}
	more := func() bool { return a.scale.spent() < end && a.meter.Err() == nil }
	refused := map[uint64]bool{}
	for improved := true; improved && more(); {
		improved = false
		for i := t.end[0] - 1; i >= 0 && more(); i-- {
			if t.isRedex(i) && t.growth(i) < len(t.tokens) {
				a.buffer = t.beta(a.buffer, i)
				improved = accept() || improved
			}
		}
		for repeats := a.repeats(); len(repeats) > 0 && more(); {
			r := repeats[0]
			repeats = repeats[1:]
			if refused[r.hash] {
				continue
			}
			refused[r.hash] = true
			a.buffer = t.share(a.buffer, t.around(r.places[0], r.places[len(r.places)-1]), r.places)
			if accept() {
				improved, repeats = true, a.repeats()
			}
		}
	}
	return slices.Clone(t.tokens), size, a.meter.Err()
}

// A repeat is a closed part that occurs several times.
type repeat struct {
	hash   uint64
	places []int32
}

// repeats lists those of the current term, the greatest saving first.
func (a *annealer) repeats() []repeat {
	const minTokens, multiplier = 4, 0x9e3779b97f4a7c15
	t := &a.current
	a.scale.work += 2 * len(t.tokens)
	hashes := make([]uint64, len(t.tokens))
	reach := make([]token, len(t.tokens)) // the lambdas that a part needs around it
	for i := t.end[0] - 1; i >= 0; i-- {
		switch tok := t.tokens[i]; tok {
		case applyToken:
			hashes[i], reach[i] = hashes[i+1]*multiplier+hashes[t.arg(i)], max(reach[i+1], reach[t.arg(i)])
		case lambdaToken:
			hashes[i], reach[i] = hashes[i+1]+1, reach[i+1]-1
		default:
			hashes[i], reach[i] = uint64(tok), tok+1
		}
		hashes[i] = (hashes[i] ^ hashes[i]>>29) * multiplier
	}
	var all []repeat
	index := map[uint64]int{}
	for i := range t.end[0] {
		if reach[i] > 0 || t.size(i) < minTokens {
			continue
		}
		k, ok := index[hashes[i]]
		if !ok {
			index[hashes[i]] = len(all)
			all = append(all, repeat{hashes[i], []int32{i}})
		} else if t.same(all[k].places[0], i) {
			all[k].places = append(all[k].places, i)
		}
	}
	all = slices.DeleteFunc(all, func(r repeat) bool { return len(r.places) == 1 })
	saving := func(r repeat) int { return (len(r.places) - 1) * int(t.size(r.places[0])-minTokens+1) }
	slices.SortStableFunc(all, func(a, b repeat) int { return cmp.Compare(saving(b), saving(a)) })
	return all
}
