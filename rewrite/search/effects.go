package search

import (
	"fmt"
	"slices"
	"strings"

	"skiff/term"
)

// An Impossible is the error for a problem that no term over the basis solves.
type Impossible struct{ Reason string }

func (e *Impossible) Error() string { return e.Reason }

// An effect is one of the things that Curry saw a combinator can do to its
// arguments. Applying and reducing terms that lack an effect never makes it.
type effect uint8

const (
	drops      effect = 1 << iota // as K does
	copies                        // as W does
	reorders                      // as C does
	groups                        // as B does
	allEffects = drops | copies | reorders | groups
)

// obstacle returns an *Impossible if the model needs a symbol or an effect that
// the basis lacks.
func (s *searcher) obstacle() error {
	w, p := s.workers[0], s.program
	if p.model == unknown {
		return nil
	}
	var have effect
	for _, t := range p.basis {
		w.form.read(w.machine, t, p.firstVariable())
		have |= w.form.effects()
		if !w.form.whole {
			have = allEffects
		}
	}
	if have&copies != 0 { // B, K and W can reorder, though none of them does
		have |= reorders
	}
	s.readModel()
	reachable := p.reachable()
	for _, b := range w.form.branches {
		if b.head != unknown && b.head < p.firstVariable() && !reachable[b.head] {
			name := p.symbols[b.head-firstSymbol].name.Name
			return &Impossible{fmt.Sprintf("the answer needs the free symbol %s, which is not in the basis", name)}
		}
	}
	lacking := w.form.effects() &^ have
	var needs []string
	for i, verb := range []string{"drop", "copy", "reorder", "group"} {
		if lacking>>i&1 == 1 {
			needs = append(needs, verb)
		}
	}
	if len(needs) == 0 {
		return nil
	}
	return &Impossible{fmt.Sprintf("the answer has to %s arguments, and nothing in %s does", strings.Join(needs, " and "), s.basisNames())}
}

// readModel leaves the form of the model with the first worker. Where the
// unknown recurs, that is the part of the form which every answer has.
func (s *searcher) readModel() {
	w := s.workers[0]
	w.machine.fillers[unknown] = s.program.model.ref()
	w.form.read(w.machine, unknown.ref(), w.machine.program.firstVariable())
	w.machine.reset()
}

func (s *searcher) basisNames() string {
	var names []string
	for _, t := range s.problem.Basis {
		names = append(names, s.store.Symbol(t).Name)
	}
	if len(names) > 8 {
		return "the basis"
	}
	return "the basis " + strings.Join(names, ",")
}

// reachable returns the atoms that the basis and its rules hold.
func (p *program) reachable() map[atom]bool {
	seen := map[atom]bool{}
	for queue := slices.Clone(p.basis); len(queue) > 0; queue = queue[1:] {
		a := atom(^queue[0])
		if !seen[a] && a >= firstSymbol {
			seen[a] = true
			queue = append(queue, p.symbols[a-firstSymbol].constants...)
		}
	}
	return seen
}

// effects returns those that f is sure to have.
func (f *form) effects() (found effect) {
	variables := f.variables
	// scan recurses over the branch at the given place. It returns the place
	// after it, and the free symbols and variables that it holds, in order.
	var scan func(at int) (int, []atom)
	scan = func(at int) (int, []atom) {
		b := f.branches[at]
		at++
		if b.head == unknown {
			return at, nil
		}
		free := []atom{b.head}
		for range b.args {
			bare := f.branches[at].binders == 0 && f.branches[at].args == 0
			next, inner := scan(at)
			if f.whole && !bare && slices.ContainsFunc(inner, func(a atom) bool { return a >= variables }) {
				found |= groups
			}
			at = next
			free = append(free, inner...)
		}
		for v := b.first; v < b.first+atom(b.binders); v++ {
			uses := f.uses[v-variables]
			if uses == 0 && f.whole {
				found |= drops
			}
			if uses > 1 {
				found |= copies
			}
		}
		// An inner binder's variables have the greater numbers, so in a term
		// that reorders nothing, those bound here come last, and in order.
		latest := variables
		for _, a := range free {
			if a >= variables && a < latest && latest >= b.first {
				found |= reorders
			}
			latest = max(latest, a)
		}
		return at, slices.DeleteFunc(free, func(a atom) bool { return a >= b.first })
	}
	scan(0)
	return found
}

// asRule reports whether p is one equation, with the unknown on its left
// applied to distinct inert symbols that are not in the basis.
func (p Problem) asRule(rules term.Rules, s *term.Store) (params []term.Term, body term.Term, ok bool) {
	if len(p.Equations) != 1 {
		return nil, term.None, false
	}
	head, params := s.Spine(p.Equations[0].Left, nil)
	seen := map[term.Term]bool{head: true}
	for _, param := range params {
		if !s.IsSymbol(param) || seen[param] || slices.Contains(p.Basis, param) {
			return nil, term.None, false
		}
		if _, defined := ruleOf(rules, s.Symbol(param)); defined {
			return nil, term.None, false
		}
		seen[param] = true
	}
	return params, p.Equations[0].Right, head == p.Unknown
}
