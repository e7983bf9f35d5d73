package halt

import (
	"slices"

	"skiff/term"
)

//go:generate go run ./learn table.go

// A state is one of the S automaton's. Reduction never changes the state of a
// term of S alone, and no normal form has the state endless.
type state uint8

// mixed is the state of a term that has a symbol other than S.
const mixed state = states

func (fun state) apply(arg state) state {
	if fun == mixed || arg == mixed {
		return mixed
	}
	return sTable[fun][arg]
}

func stateOfSymbol(t term.Term) state {
	if t == term.S {
		return 0
	}
	return mixed
}

// stateOf runs the automaton on t.
func (p *Prover) stateOf(t term.Term) state {
	if p.store.Size(t) < uint64(t)/16 { // t is a small part of the store
		return term.Fold(p.store, t, stateOfSymbol, func(_ term.Term, fun, arg state) state { return fun.apply(arg) })
	}
	// A term is numbered after its parts, so a sweep will do, and is far quicker than a walk.
	p.states = slices.Grow(p.states[:0], int(t)+1)[:t+1]
	for part := term.S; part <= t; part++ {
		fun, arg := p.store.Parts(part)
		if fun == term.None {
			p.states[part] = stateOfSymbol(part)
		} else {
			p.states[part] = p.states[fun].apply(p.states[arg])
		}
	}
	return p.states[t]
}

// hasUsualS reports whether the rules give S the one that the table is for.
func (p *Prover) hasUsualS() bool {
	s, x, y, z := p.store, term.K, term.I, term.B
	rule, ok := p.rules.Rule(s.Symbol(term.S))
	return ok && rule.Arity == 3 && s.Thaw(rule.Body, x, y, z) == s.ApplyAll(x, z, s.Apply(y, z))
}
