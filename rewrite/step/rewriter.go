package step

import (
	"iter"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// A rewriter finds and contracts the redexes of a System, in terms of a store.
// Every term that it is given must have been through scan.
type rewriter struct {
	store  *term.Store
	system System
	kinds  []kind // by term
}

// A kind says where a term has redexes.
type kind uint8

const (
	unscanned kind = iota
	normal
	holdsRedex     // it is no redex, but has one inside
	outerRedex     // it is a redex, and has another inside
	innermostRedex // it is a redex, and has none inside
)

func (k kind) isRedex() bool { return k >= outerRedex }

// parts returns where t may hold redexes: in its function and its argument, or
// in the body of a lambda. What is missing is nowhere.
func (r *rewriter) parts(t term.Place) (left, right term.Place) {
	fun, arg := r.store.Parts(t.Term)
	if fun == term.None {
		return left, right
	}
	right = term.Place{Term: arg, Offset: t.Offset + r.store.Size(fun)}
	_, _, isLambda := r.store.AsLambda(t.Term)
	if isLambda {
		return left, right
	}
	return term.Place{Term: fun, Offset: t.Offset}, right
}

// scan finds the kind of each part of t that is new. It refuses a term too big
// for its places to be numbered.
func (r *rewriter) scan(m *limit.Meter, t term.Term) error {
	if r.store.Size(t) == term.Huge {
		return &limit.Error{Kind: limit.Output, Max: term.Huge}
	}
	r.kinds = append(r.kinds, make([]kind, r.store.Len()-len(r.kinds))...)
	r.kinds[term.None] = normal
	for stack := []term.Term{t}; len(stack) > 0; {
		if err := m.Tick(); err != nil {
			return err
		}
		t := stack[len(stack)-1]
		left, right := r.parts(term.Place{Term: t})
		switch {
		case r.kinds[left.Term] == unscanned:
			stack = append(stack, left.Term)
		case r.kinds[right.Term] == unscanned:
			stack = append(stack, right.Term)
		default:
			r.kinds[t] = r.classify(t, r.kinds[left.Term] == normal && r.kinds[right.Term] == normal)
			stack = stack[:len(stack)-1]
		}
	}
	return nil
}

func (r *rewriter) classify(t term.Term, partsAreNormal bool) kind {
	_, isRedex := r.system.Rule(t)
	switch {
	case isRedex && partsAreNormal:
		return innermostRedex
	case isRedex:
		return outerRedex
	case partsAreNormal:
		return normal
	}
	return holdsRedex
}

func (r *rewriter) redex(at term.Place) Redex {
	rule, _ := r.system.Rule(at.Term)
	return Redex{Place: at, Rule: rule}
}

// redexes yields the redexes of t, outer before inner and left before right.
// Those inside another are left out, unless nested is set.
func (r *rewriter) redexes(t term.Term, nested bool) iter.Seq[Redex] {
	return func(yield func(Redex) bool) {
		for stack := []term.Place{{Term: t}}; len(stack) > 0; {
			at := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			k := r.kinds[at.Term]
			if k.isRedex() && !yield(r.redex(at)) {
				return
			}
			if k == holdsRedex || k == outerRedex && nested {
				left, right := r.parts(at)
				stack = append(stack, right, left)
			}
		}
	}
}

// picks yields the redexes that a step by the strategy contracts.
func (r *rewriter) picks(t term.Term, strategy Strategy) iter.Seq[Redex] {
	if strategy == Parallel {
		return r.redexes(t, false)
	}
	return func(yield func(Redex) bool) {
		at := r.pick(t, strategy)
		if at.Term != term.None {
			yield(r.redex(at))
		}
	}
}

// pick returns the place of the strategy's first redex, or nowhere.
func (r *rewriter) pick(t term.Term, strategy Strategy) term.Place {
	at := term.Place{Term: t}
	for {
		k := r.kinds[at.Term]
		if k == normal {
			return term.Place{}
		}
		if k == innermostRedex || k == outerRedex && !strategy.innermost() {
			return at
		}
		left, right := r.parts(at)
		switch {
		case left.Term == term.None:
			at = right
		case strategy == Head:
			at = left
		case r.kinds[left.Term] == normal, strategy.rightmost() && r.kinds[right.Term] != normal:
			at = right
		default:
			at = left
		}
	}
}

// step returns t after one step by the strategy, and the distinct rules that
// the step used. There are none if the strategy finds no redex.
func (r *rewriter) step(m *limit.Meter, t term.Term, strategy Strategy) (term.Term, []term.Symbol, error) {
	at := r.pick(t, strategy)
	if at.Term == term.None {
		return t, nil, nil
	}
	if err := m.Step(); err != nil {
		return t, nil, err
	}
	if strategy == Parallel {
		return r.contractOutermost(m, t)
	}
	next, err := r.contract(m, t, at)
	return next, []term.Symbol{r.redex(at).Rule}, err
}

// contract returns t with the redex at one place contracted.
func (r *rewriter) contract(m *limit.Meter, t term.Term, redex term.Place) (term.Term, error) {
	type turn struct {
		other        term.Term
		intoFunction bool
	}
	var path []turn
	for offset := redex.Offset; t != redex.Term; {
		fun, arg := r.store.Parts(t)
		if offset < r.store.Size(fun) {
			path = append(path, turn{arg, true})
			t = fun
		} else {
			path = append(path, turn{fun, false})
			offset -= r.store.Size(fun)
			t = arg
		}
	}
	t, err := r.system.Contract(m, t)
	if err != nil {
		return term.None, err
	}
	for _, turn := range slices.Backward(path) {
		if err := m.Tick(); err != nil {
			return term.None, err
		}
		if turn.intoFunction {
			t = r.store.Apply(t, turn.other)
		} else {
			t = r.store.Apply(turn.other, t)
		}
	}
	return t, r.scan(m, t)
}

// contractOutermost returns root with all its outermost redexes contracted, in
// time linear in the DAG, and the distinct rules of those redexes.
func (r *rewriter) contractOutermost(m *limit.Meter, root term.Term) (term.Term, []term.Symbol, error) {
	var used []term.Symbol
	isUsed := map[term.Symbol]bool{}
	results := map[term.Term]term.Term{}
	for stack := []term.Term{root}; len(stack) > 0; {
		t := stack[len(stack)-1]
		fun, arg := r.store.Parts(t)
		err := m.Tick()
		switch {
		case err != nil:
		case r.kinds[t] <= normal: // the λ and variable of a lambda are unscanned
			results[t] = t
		case r.kinds[t].isRedex():
			rule, _ := r.system.Rule(t)
			if !isUsed[rule] {
				isUsed[rule] = true
				used = append(used, rule)
			}
			results[t], err = r.system.Contract(m, t)
		case results[fun] == term.None:
			stack = append(stack, fun)
			continue
		case results[arg] == term.None:
			stack = append(stack, arg)
			continue
		default:
			results[t] = r.store.Apply(results[fun], results[arg])
		}
		if err != nil {
			return term.None, nil, err
		}
		stack = stack[:len(stack)-1]
	}
	return results[root], used, r.scan(m, results[root])
}
