package optimize

import (
	"math/rand/v2"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// An annealer looks for a smaller equal of a lambda term, by simulated
// annealing. Its moves are the laws of the lambda calculus, in both directions.
// It is seeded, and its budget is in work and not time, so a result is repeatable.
type annealer struct {
	scale  *scale
	meter  *limit.Meter
	random *rand.Rand

	current, next tree
	buffer        []token
	places        []int32
}

const (
	hot, cold = 0.5, 0.15 // the first and last temperatures, in symbols
	perToken  = 0.2       // what a token counts for, so that idle moves do not pile up
)

// anneal returns the smallest result that it finds within a budget.
func (a *annealer) anneal(start []token, budget int) (piece, error) {
	a.current.set(start)
	best, size := slices.Clone(start), a.scale.weigh(&a.current)
	unit := a.scale.measure.unit()
	// The conversion keeps a processor from fusing the two operations, which rounds otherwise.
	energy := func(size int32, t *tree) float64 {
		return float64(size)/unit + float64(perToken*float64(len(t.tokens)))
	}
	now, first := energy(size, &a.current), a.scale.spent()
	for spent := 0; spent < budget; spent = a.scale.spent() - first {
		a.scale.work += len(a.current.tokens)/8 + 1
		if !a.propose(4*len(start) + 64) {
			continue
		}
		weight := a.scale.weigh(&a.next)
		if weight < size {
			best, size = append(best[:0], a.next.tokens...), weight
		}
		temperature := hot + (cold-hot)*float64(spent)/float64(budget)
		if proposed := energy(weight, &a.next); proposed-now < temperature*a.random.ExpFloat64() {
			a.current, a.next, now = a.next, a.current, proposed
		}
		if err := a.meter.Spend(a.scale.spent() - first - spent); err != nil {
			return piece{}, err
		}
	}
	if err := a.meter.Reserve(a.scale.bytes()); err != nil {
		return piece{}, err
	}
	a.current.set(best)
	return a.scale.result(&a.current)
}

// propose makes a.next by a few moves from a.current, close to each other. It
// fails if that makes no new term of at most so many tokens.
func (a *annealer) propose(most int) bool {
	t, at := &a.current, a.random.Int32N(a.current.end[0])
	for moved := false; !moved || a.random.IntN(2) == 0; moved = true {
		if !a.move(t, at, most) {
			if !moved {
				return false
			}
			break
		}
		t = &a.next
		t.set(a.buffer)
		at = min(max(at+a.random.Int32N(9)-3, 0), t.end[0]-1)
	}
	return !slices.Equal(a.next.tokens, a.current.tokens)
}

// move puts in a.buffer a term equal to t that differs around a position, if it can.
func (a *annealer) move(t *tree, i int32, most int) bool {
	tok := t.tokens[i]
	if tok == lambdaToken && t.isRedex(t.parent[i]) && t.parent[i] == i-1 {
		i--
	}
	switch {
	case t.isEta(i):
		a.buffer = t.eta(a.buffer, i)
	case t.isRedex(i):
		return a.contract(t, i, most)
	case tok <= firstLeaf && tok >= yToken && a.random.IntN(4) > 0:
		return a.unfold(t, i, most)
	case tok >= 0 && a.random.IntN(2) == 0:
		return a.inline(t, i)
	case a.random.IntN(16) == 0:
		a.buffer = t.before(a.buffer, i)
		a.buffer = append(t.appendPart(append(a.buffer, lambdaToken, applyToken), i, 1), 0)
		a.buffer = t.appendAfter(a.buffer, i)
	default:
		return a.share(t, i, a.random.IntN(4) > 0)
	}
	return true
}

// contract takes a beta step. It may then bind the argument again elsewhere,
// which moves a definition.
func (a *annealer) contract(t *tree, redex int32, most int) bool {
	if a.scale.measure.Basis != "" && a.foldY(t, redex) {
		return true
	}
	uses := t.uses(redex + 1)
	if len(t.tokens)+t.growth(redex) > most {
		return false
	}
	first := redex + 2
	for uses > 0 && !t.binds(redex+1, first) {
		first++
	}
	a.buffer = t.beta(a.buffer, redex)
	if uses > 0 && a.random.IntN(2) == 0 {
		a.next.set(a.buffer)
		a.share(&a.next, first-2, true)
	}
	return true
}

// foldY turns (λx. x x) (λx. M) into Y (λx. M'), if M has x only in x x. M' has x for each x x.
func (a *annealer) foldY(t *tree, redex int32) bool {
	half := t.arg(redex)
	if !slices.Equal(t.tokens[redex+1:half], []token{lambdaToken, applyToken, 0, 0}) || t.tokens[half] != lambdaToken {
		return false
	}
	out := append(t.before(a.buffer, redex), applyToken, yToken)
	for i := half; i < t.end[half]; i++ {
		if t.tokens[i] == applyToken && t.binds(half, i+1) && t.binds(half, i+2) {
			i += 2
		} else if t.binds(half, i) {
			return false
		}
		out = append(out, t.tokens[i])
	}
	a.buffer = t.appendAfter(out, redex)
	return true
}

// unfold puts a combinator's definition in its place, and hands it its arguments.
func (a *annealer) unfold(t *tree, i int32, most int) bool {
	meaning := definitionOfY()
	if t.tokens[i] != yToken {
		meaning = definition(term.S + term.Term(t.tokens[i].leaf()))
	}
	a.buffer = t.replace(a.buffer, i, meaning)
	a.feed(i, most)
	return true
}

// feed contracts the redexes whose function is the part of a.buffer at i.
func (a *annealer) feed(i int32, most int) {
	t := &a.next
	for t.set(a.buffer); t.isRedex(i-1) && len(a.buffer) < most && a.random.IntN(8) > 0; t.set(a.buffer) {
		i--
		a.buffer = t.beta(a.buffer, i)
	}
}

// inline puts in the place of one variable the argument that it is bound to, if any.
func (a *annealer) inline(t *tree, i int32) bool {
	binder := i
	for t.tokens[binder] != lambdaToken || t.depth[binder] != t.level(i) {
		binder = t.parent[binder]
	}
	if !t.isRedex(binder - 1) {
		return false
	}
	a.buffer = t.appendAfter(t.appendPart(t.before(a.buffer, i), t.end[binder], int32(t.tokens[i])+1), i)
	a.feed(i, len(a.buffer)+1)
	return true
}

// share binds a part by a new lambda around it, which may take in its equals too.
func (a *annealer) share(t *tree, part int32, reachAll bool) bool {
	scope := t.scope(part)
	a.places = a.places[:0]
	for i := scope; i < t.end[scope]; i++ {
		if t.tokens[i] == t.tokens[part] || t.tokens[i] >= 0 {
			if t.same(part, i) {
				a.places = append(a.places, i)
			}
		}
	}
	from, to := a.places[0], a.places[len(a.places)-1]
	if !reachAll || t.size(part) == 1 && a.random.IntN(2) == 0 {
		other := a.places[a.random.IntN(len(a.places))]
		from, to = min(part, other), max(part, other)
	}
	whole := part
	for whole != scope && (whole == part || whole > from || t.end[whole] <= to || a.random.IntN(2) == 0) {
		whole = t.parent[whole]
	}
	if whole == part {
		return false
	}
	a.places = slices.DeleteFunc(a.places, func(i int32) bool { return i < whole || i >= t.end[whole] })
	a.buffer = t.share(a.buffer, whole, a.places)
	return true
}
