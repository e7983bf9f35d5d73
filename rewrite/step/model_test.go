package step_test

import (
	"math/rand/v2"
	"slices"
	"strings"

	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/termtest"
)

// A world is a store and a table of rules, with a literal reducer over them.
type world struct {
	*term.Store
	rules   map[term.Symbol]term.Rule
	version uint64
}

func newWorld(definitions ...string) *world {
	w := &world{Store: term.NewStore(), rules: map[term.Symbol]term.Rule{}}
	for _, def := range append([]string{"Sxyz=xz(yz)", "Kxy=x", "Ix=x", "Bxyz=x(yz)", "Cxyz=xzy", "Wxy=xyy"}, definitions...) {
		left, body, _ := strings.Cut(def, "=")
		head, params := w.Spine(w.read(left), nil)
		w.define(head, params, w.read(body))
	}
	return w
}

func (w *world) define(head term.Term, params []term.Term, body term.Term) {
	w.rules[w.Symbol(head)] = term.Rule{Arity: len(params), Body: w.Freeze(body, params...)}
	w.version++
}

func (w *world) Version() uint64 { return w.version }

func (w *world) Rule(sym term.Symbol) (term.Rule, bool) {
	rule, ok := w.rules[sym]
	return rule, ok
}

// read parses a term whose symbols are one character each.
func (w *world) read(text string) term.Term {
	stack := []term.Term{term.None}
	for _, c := range text {
		if c == '(' {
			stack = append(stack, term.None)
			continue
		}
		sym := term.Symbol{Name: string(c)}
		if strings.ContainsRune("SKIBCW0123456789", c) {
			sym.Home = term.Builtin
		}
		t := w.Intern(sym)
		if c == ')' {
			t, stack = stack[len(stack)-1], stack[:len(stack)-1]
		}
		if top := &stack[len(stack)-1]; *top == term.None {
			*top = t
		} else {
			*top = w.Apply(*top, t)
		}
	}
	return stack[0]
}

// randomCase gives p, q and r random rules, often recursive, and returns a term.
func (w *world) randomCase(r *rand.Rand) term.Term {
	names, params := termtest.Free(w.Store, "p q r"), termtest.Free(w.Store, "x y z")
	basis := slices.Concat(names, termtest.Free(w.Store, "f"),
		[]term.Term{term.S, term.K, term.I, term.B, term.C, term.W, w.Intern(term.Numeral(r.Uint64N(4)))})
	for _, name := range names {
		params := params[:r.IntN(4)]
		w.define(name, params, termtest.Random(w.Store, r, 1+r.IntN(5), slices.Concat(basis, params, params, params)...))
	}
	return termtest.Random(w.Store, r, 1+r.IntN(12), basis...)
}

// contract returns what t reduces to, if it is a redex.
func (w *world) contract(t term.Term) (term.Term, bool) {
	head, args := w.Spine(t, nil)
	if n, ok := w.Symbol(head).Numeral(); ok && len(args) == 2 {
		for range n {
			args[1] = w.Apply(args[0], args[1])
		}
		return args[1], true
	}
	if rule, ok := w.rules[w.Symbol(head)]; ok && len(args) == rule.Arity {
		return w.Thaw(rule.Body, args...), true
	}
	return t, false
}

// A spot is a redex, as the model finds it.
type spot struct {
	redex step.Redex
	path  string // f for each turn into a function, a for each into an argument
}

// spots lists every redex of t, outer before inner and left before right.
func (w *world) spots(t term.Term, path string, offset uint64) (all []spot) {
	if _, ok := w.contract(t); ok {
		head, _ := w.Spine(t, nil)
		all = append(all, spot{step.Redex{Place: term.Place{Term: t, Offset: offset}, Rule: w.Symbol(head)}, path})
	}
	if fun, arg := w.Parts(t); fun != term.None {
		all = slices.Concat(all, w.spots(fun, path+"f", offset), w.spots(arg, path+"a", offset+w.Size(fun)))
	}
	return all
}

// rewrite contracts the redex at the end of path.
func (w *world) rewrite(t term.Term, path string) term.Term {
	fun, arg := w.Parts(t)
	switch {
	case path == "":
		t, _ = w.contract(t)
		return t
	case path[0] == 'f':
		return w.Apply(w.rewrite(fun, path[1:]), arg)
	}
	return w.Apply(fun, w.rewrite(arg, path[1:]))
}

// step takes one step, by the strategy's definition, and says where it did.
func (w *world) step(t term.Term, strategy step.Strategy) (term.Term, []step.Redex) {
	all := w.spots(t, "", 0)
	picked := slices.DeleteFunc(slices.Clone(all), func(s spot) bool {
		return slices.ContainsFunc(all, func(other spot) bool {
			switch strategy {
			case step.Head:
				return strings.Contains(s.path, "a")
			case step.Inner, step.RightInner:
				return other != s && strings.HasPrefix(other.path, s.path)
			}
			return other != s && strings.HasPrefix(s.path, other.path)
		})
	})
	switch {
	case len(picked) == 0 || strategy == step.Parallel:
	case strategy == step.RightOuter || strategy == step.RightInner:
		picked = picked[len(picked)-1:]
	default:
		picked = picked[:1]
	}
	var redexes []step.Redex
	for _, s := range picked {
		t = w.rewrite(t, s.path)
		redexes = append(redexes, s.redex)
	}
	return t, redexes
}

func strategies() (all []step.Strategy) {
	for i := range step.Strategies() {
		all = append(all, step.Strategy(i))
	}
	return all
}
