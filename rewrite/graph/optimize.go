package graph

import (
	"strconv"

	"skiff/term"
)

// optimize returns a program that writes the same bytes in fewer steps.
//
// Programs are lambda terms, compiled to S, K and I. Applying a function to a
// variable recovers the body of its lambda, which is then abstracted again over
// Turner's larger set of combinators. The result is equal only extensionally,
// so it will not do where normal forms matter.
func (m *Machine) optimize(program term.Term) (term.Term, error) {
	s := m.store
	o := &optimizer{store: s, fuel: min(1000*s.CountNodes(program), maxFuel)}
	o.check = func() error { return m.meter.Reserve(3 * bytesOf(o.notes)) }
	for op := opS; op < firstCell; op++ {
		o.op[op] = s.Intern(term.Symbol{Name: string(rune(op)), Home: native})
	}
	for op, t := range map[ref]term.Term{opS: term.S, opK: term.K, opI: term.I} {
		if r := m.library.find(s.Symbol(t)); r == nil || r.op != op {
			return program, nil
		}
		o.op[op] = t
	}
	if err := o.check(); err != nil {
		return term.None, err
	}
	o.notes = make([]note, s.Len())
	return o.improve(program), o.err
}

// An optimizer recurses, but only so deep and for so long: any part that it
// leaves as it is will still run.
type optimizer struct {
	store     *term.Store
	op        [firstCell]term.Term
	variables []term.Term // by level, from 1
	notes     []note      // by term
	fuel      int
	depth     int
	check     func() error
	err       error
}

const (
	maxFuel  = 1 << 23
	maxDepth = 1 << 13
)

type note struct {
	level                            uint32 // of the innermost variable in the term, or 0
	contracted, improved, abstracted term.Term
}

// enter reports whether to go a level deeper. If so, leave must follow.
func (o *optimizer) enter() bool {
	if o.fuel == 0 || o.depth == maxDepth || o.err != nil {
		return false
	}
	if o.fuel--; o.fuel%(workChunk/8) == 0 {
		o.err = o.check()
	}
	o.depth++
	return true
}

func (o *optimizer) leave() { o.depth-- }

func (o *optimizer) level(t term.Term) uint32 { return o.notes[t].level }

func (o *optimizer) noted(t term.Term, level uint32) term.Term {
	if int(t) >= len(o.notes) {
		o.notes = append(o.notes, make([]note, int(t))...)
	}
	o.notes[t].level = level
	return t
}

func (o *optimizer) apply(f term.Term, args ...term.Term) term.Term {
	for _, x := range args {
		f = o.noted(o.store.Apply(f, x), max(o.level(f), o.level(x)))
	}
	return f
}

// variable returns one that t does not hold, of a level past all that it does.
func (o *optimizer) variable(t term.Term) term.Term {
	level := o.level(t)
	if int(level) == len(o.variables) {
		v := o.store.Intern(term.Symbol{Name: "v" + strconv.Itoa(int(level)), Home: native})
		o.variables = append(o.variables, o.noted(v, level+1))
	}
	return o.variables[level]
}

// unary takes apart op x.
func (o *optimizer) unary(op ref, t term.Term) (x term.Term, ok bool) {
	f, x := o.store.Parts(t)
	return x, f == o.op[op]
}

// binary takes apart op x y.
func (o *optimizer) binary(op ref, t term.Term) (x, y term.Term, ok bool) {
	f, y := o.store.Parts(t)
	x, ok = o.unary(op, f)
	return x, y, ok
}

// contract reduces the head of t, as far as that duplicates no work.
func (o *optimizer) contract(t term.Term) term.Term {
	if done := o.notes[t].contracted; done != term.None {
		return done
	}
	f, x := o.store.Parts(t)
	if f == term.None || !o.enter() {
		return t
	}
	defer o.leave()
	var result term.Term
	if f = o.contract(f); f == term.I {
		result = o.contract(x)
	} else if p, ok := o.unary(opK, f); ok {
		result = o.contract(p)
	} else if p, q, ok := o.binary(opS, f); ok && (o.trivial(x) || o.constant(p) || o.constant(q)) {
		result = o.contract(o.apply(o.distribute(p, x), o.distribute(q, x)))
	} else {
		result = o.apply(f, x)
	}
	o.notes[t].contracted = result
	return result
}

// distribute returns f x, and spares the store a redex where that is easy.
func (o *optimizer) distribute(f, x term.Term) term.Term {
	if p, ok := o.unary(opK, f); ok {
		return p
	}
	if f == term.I {
		return x
	}
	return o.apply(f, x)
}

// trivial reports whether t is a symbol that may be copied without end.
func (o *optimizer) trivial(t term.Term) bool {
	t = o.contract(t)
	return o.store.IsSymbol(t) && t != term.S
}

// constant reports whether t ignores its argument.
func (o *optimizer) constant(t term.Term) bool {
	_, ok := o.unary(opK, o.contract(t))
	return ok
}

func (o *optimizer) improve(t term.Term) term.Term {
	if t = o.contract(t); o.notes[t].improved != term.None {
		return o.notes[t].improved
	}
	f, x := o.store.Parts(t)
	if f == term.None || !o.enter() {
		return t
	}
	defer o.leave()
	var result term.Term
	if _, ok := o.unary(opS, f); ok || f == term.S {
		v := o.variable(t)
		result = o.abstract(v, o.improve(o.apply(t, v)))
	} else if result = o.recursion(f, x); result == term.None {
		result = o.combine(o.improve(f), o.improve(x))
	}
	o.notes[t].improved = result
	return result
}

// recursion returns Y g if f x is (λv. v v) (λv. g (v v)) or one step from it,
// and otherwise None. Y's cycle saves building g's body again at each call.
func (o *optimizer) recursion(f, x term.Term) term.Term {
	if o.improve(f) != o.op[opM] && o.improve(f) != o.improve(x) {
		return term.None
	}
	v := o.variable(x)
	body := o.undouble(v, o.improve(o.apply(x, v)))
	if body == term.None {
		return term.None
	}
	return o.apply(o.op[opY], o.abstract(v, body))
}

// undouble returns t with v for each v v, or None if t has any other v.
func (o *optimizer) undouble(v, t term.Term) term.Term {
	f, x := o.store.Parts(t)
	switch {
	case o.level(t) < o.level(v):
		return t
	case f == v && x == v:
		return v
	case t == v || !o.enter():
		return term.None
	}
	defer o.leave()
	if f = o.undouble(v, f); f != term.None {
		if x = o.undouble(v, x); x != term.None {
			return o.apply(f, x)
		}
	}
	return term.None
}

// abstract returns λv. t, where no variable of t is further in than v. It
// descends only where v is, which is no deeper than improve has taken it.
func (o *optimizer) abstract(v, t term.Term) term.Term {
	switch {
	case t == v:
		return term.I
	case o.level(t) < o.level(v):
		return o.combine(term.K, t)
	case o.notes[t].abstracted != term.None:
		return o.notes[t].abstracted
	}
	f, x := o.store.Parts(t)
	var result term.Term
	switch {
	case o.level(f) < o.level(v):
		result = o.compose(f, o.abstract(v, x))
	case o.level(x) < o.level(v):
		result = o.direct(opC, opC1, o.abstract(v, f), x)
	default:
		result = o.direct(opS, opS1, o.abstract(v, f), o.abstract(v, x))
	}
	o.notes[t].abstracted = result
	return result
}

// compose returns B f g.
func (o *optimizer) compose(f, g term.Term) term.Term {
	if g == term.I {
		return f
	}
	if p, q, ok := o.binary(opB, g); ok {
		return o.apply(o.op[opB1], f, p, q)
	}
	return o.apply(o.op[opB], f, g)
}

// direct returns op f g, or uses op's primed form if f is a composition.
func (o *optimizer) direct(op, primed ref, f, g term.Term) term.Term {
	if k, p, ok := o.binary(opB, f); ok {
		return o.apply(o.op[primed], k, p, g)
	}
	return o.combine(o.combine(o.op[op], f), g)
}

// combine returns f x, as a simpler combinator where there is one.
func (o *optimizer) combine(f, x term.Term) term.Term {
	if f == term.K && x == term.I {
		return o.op[opKI]
	}
	if f == o.op[opC] {
		if x == term.I {
			return o.op[opT]
		}
		if p, ok := o.unary(opT, x); ok {
			return o.apply(o.op[opV], p)
		}
	}
	if p, ok := o.unary(opS, f); ok && x == term.I {
		if p == term.I {
			return o.op[opM]
		}
		return o.apply(o.op[opW], p)
	}
	return o.apply(f, x)
}
