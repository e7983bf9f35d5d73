package flatten

import (
	"iter"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// Trace returns the derivation of the flat form of t: t, then the whole term
// after each use of rule 3 or 4. The first rule that matches applies, where
// each c is a symbol and each e any term:
//
//	1  flatten(c)             = c
//	2  flatten(e c)           = flatten(e) c
//	3  flatten(c1 (e c2))     = flatten(R e c1 c2)
//	4  flatten(e1 c1 (e2 c2)) = flatten(F e1 e2 c1 c2)
//	5  flatten(e1 e2)         = flatten(flatten(e1) flatten(e2))
//
// Each term costs time and store in proportion to its size, at most. If m stops
// the derivation, it ends early, and m.Err says why.
func Trace(m *limit.Meter, s *term.Store, t term.Term) iter.Seq[term.Term] {
	return func(yield func(term.Term) bool) {
		d := derivation{s: s, focus: t}
		for m.Spend(len(d.around)) == nil && yield(d.whole()) && d.step(m) {
		}
	}
}

// A derivation is a term, open at the part that is being flattened.
type derivation struct {
	s      *term.Store
	focus  term.Term
	around []hole // from the root down
}

// A hole is an application that lacks one part, and the rule that opened it.
type hole struct {
	fun, arg term.Term // one is None
	rule     uint8
}

func (h hole) fill(s *term.Store, t term.Term) term.Term {
	if h.fun == term.None {
		return s.Apply(t, h.arg)
	}
	return s.Apply(h.fun, t)
}

func (d *derivation) whole() term.Term {
	t := d.focus
	for _, h := range slices.Backward(d.around) {
		t = h.fill(d.s, t)
	}
	return t
}

// step goes as far as the next use of rule 3 or 4, if there is one.
func (d *derivation) step(m *limit.Meter) bool {
	s := d.s
	for m.Tick() == nil {
		if s.IsSymbol(d.focus) {
			if !d.resume() {
				return false
			}
			continue
		}
		fun, arg := s.Parts(d.focus)
		e1, c1 := s.Parts(fun)
		e2, c2 := s.Parts(arg)
		switch {
		case s.IsSymbol(arg):
			d.focus, d.around = fun, append(d.around, hole{arg: arg, rule: 2})
		case s.IsSymbol(c2) && s.IsSymbol(fun):
			d.focus = s.ApplyAll(term.R, e2, fun, c2)
			return true
		case s.IsSymbol(c2) && s.IsSymbol(c1):
			d.focus = s.ApplyAll(term.F, e1, e2, c1, c2)
			return true
		default:
			d.focus, d.around = fun, append(d.around, hole{arg: arg, rule: 5})
		}
	}
	return false
}

// resume goes up from a flat focus to the next flatten that rule 5 left to do.
func (d *derivation) resume() bool {
	for len(d.around) > 0 {
		h := d.around[len(d.around)-1]
		d.around = d.around[:len(d.around)-1]
		if h.rule == 5 && h.fun == term.None {
			d.focus, d.around = h.arg, append(d.around, hole{fun: d.focus, rule: 5})
			return true
		}
		d.focus = h.fill(d.s, d.focus)
		if h.rule == 5 {
			return true
		}
	}
	return false
}
