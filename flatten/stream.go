package flatten

import (
	"iter"
	"slices"

	"skiff/flatten/tower"
	"skiff/term"
	"skiff/term/limit"
)

// Stream returns the flat form of t, whose Length must not be term.Huge. It
// takes time linear in t and in what it yields, in which a long run of R is
// one item, and no more memory than t does.
func Stream(s *term.Store, t term.Term) term.Flat {
	return func(yield func(term.Term, uint64) bool) {
		spell(nil, s, t, func(sym term.Term, count tower.Number) bool {
			n, _ := count.Uint64()
			return yield(sym, n)
		})
	}
}

// Runs returns the flat form of t as each maximal run of term.R or term.F with
// its length, and each other symbol with a count of 1. CountRuns, which says
// how many that makes, must not be term.Huge. If m stops it, it ends early,
// and m.Err says why.
func Runs(m *limit.Meter, s *term.Store, t term.Term) iter.Seq2[term.Term, tower.Number] {
	return func(yield func(term.Term, tower.Number) bool) {
		run, length := term.None, tower.Number{}
		whole := spell(m, s, t, func(sym term.Term, count tower.Number) bool {
			if m.Tick() != nil {
				return false
			}
			if merges(run, sym) {
				length = length.Add(count)
				return true
			}
			more := run == term.None || yield(run, length)
			run, length = sym, count
			return more
		})
		if whole {
			yield(run, length)
		}
	}
}

// merges reports whether two neighbours belong to one run.
func merges(a, b term.Term) bool { return a == b && (a == term.R || a == term.F) }

// A sink takes a symbol that repeats count times, and says whether to go on.
type sink func(sym term.Term, count tower.Number) bool

// spell sends the flat form of t to out, and reports whether it got to the end.
//
// The flat form of a b is body(a b) last(a) last(b), where last is the
// rightmost symbol. Let pen(a b) be last(a), and let R[w] and F[w] put an R or
// an F before each symbol of w. With symbols c and d, applications a and b,
// and n the flat size of b, the join says:
//
//	body(c d) is empty
//	body(a d) = body(a) pen(a)
//	body(c b) = R[body(b) pen(b)]
//	body(a b) = R[…R[body(a)]…] F F[body(b)] pen(a) pen(b), with n − 1 of R[]
//
// So nothing is ever copied: the brackets are carried down to the symbols.
func spell(m *limit.Meter, s *term.Store, t term.Term, out sink) bool {
	// Only functions and t itself are followed to their last symbol, and once
	// each, so these walks never overlap.
	last := func(t term.Term) term.Term {
		for !s.IsSymbol(t) {
			_, t = s.Parts(t)
		}
		return t
	}
	pen := func(t term.Term) term.Term {
		fun, _ := s.Parts(t)
		return last(fun)
	}
	type task struct {
		t   term.Term // a symbol to write, or an application whose body to write
		pad *padding
	}
	one := tower.New(1)
	// Room for a long spine at once costs far less than growing to it.
	todo := slices.Grow(make([]task, 0, 64), int(min(s.Size(t), uint64(s.Len()))))
	todo = append(todo, task{t: last(t)})
	if !s.IsSymbol(t) {
		todo = append(todo, task{t: pen(t)}, task{t: t})
	}
	for len(todo) > 0 {
		t, pad := todo[len(todo)-1].t, todo[len(todo)-1].pad
		todo = todo[:len(todo)-1]
		if m.Tick() != nil {
			return false
		}
		a, b := s.Parts(t)
		switch {
		case s.IsSymbol(t):
			if !pad.write(t, one, out) {
				return false
			}
		case s.IsSymbol(a) && s.IsSymbol(b):
		case s.IsSymbol(b):
			todo = append(todo, task{pen(a), pad}, task{a, pad})
		case s.IsSymbol(a):
			pad = pad.within(term.R, one)
			todo = append(todo, task{pen(b), pad}, task{b, pad})
		default:
			todo = append(todo, task{pen(b), pad}, task{pen(a), pad}, task{b, pad.within(term.F, one)}, task{term.F, pad})
			// Each nesting of this case within b raises the number of runs to
			// a power of 2, so no symbol is measured more than a few times.
			if s.Size(a) > 2 {
				size, err := SizeWithin(m, s, b)
				if err != nil {
					return false
				}
				todo = append(todo, task{a, pad.within(term.R, size.Sub(1))})
			}
		}
	}
	return true
}

// A padding is the brackets round a part of a flat form, from the inside out:
// depth of op[], which put 2^depth − 1 of op before each symbol, and then
// those of the other operator. A nil padding is no brackets.
type padding struct {
	op           term.Term
	depth, count tower.Number
	outer        *padding
}

// within returns p with depth more brackets of op inside it.
func (p *padding) within(op term.Term, depth tower.Number) *padding {
	if p != nil && p.op == op {
		p, depth = p.outer, p.depth.Add(depth)
	}
	return &padding{op, depth, tower.New(1).Lsh(depth).Sub(1), p}
}

// write sends a run through the brackets. The number of runs is exponential in
// the changes of operator, which keeps this recursion shallow.
func (p *padding) write(sym term.Term, count tower.Number, out sink) bool {
	switch {
	case p == nil:
		return out(sym, count)
	case p.op == sym:
		return p.outer.write(sym, count.Lsh(p.depth), out)
	}
	for n, _ := count.Uint64(); n > 0; n-- {
		if !p.outer.write(p.op, p.count, out) || !p.outer.write(sym, tower.New(1), out) {
			return false
		}
	}
	return true
}
