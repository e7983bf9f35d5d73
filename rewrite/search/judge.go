package search

import (
	"context"
	"strconv"

	"skiff/rewrite"
	"skiff/rewrite/halt"
	"skiff/term"
	"skiff/term/limit"
)

// A judge puts a worker's candidates to == and to the prover. It has a store of
// its own, and empties it for each question, so that no verdict depends on what
// the worker did before.
type judge struct {
	ctx       context.Context
	worker    *worker
	equations []frozenEquation
	fuel      func(steps int) int // the searcher's

	store   *term.Store
	prover  *halt.Prover
	trial   trial
	reducer *rewrite.Reducer // under trial
}

// A frozenEquation is an Equation for any store. The unknown is each side's parameter.
type frozenEquation struct{ left, right term.Template }

const (
	checkSteps     = 20_000    // for ==
	meetSteps      = 200       // the same, for sides that show no head
	quickProof     = 2_000     // the prover's effort
	entryProof     = 50_000    // for a term of the library
	deepProof      = 2_000_000 // unless the pass is Hasty
	deepProofBytes = 32 << 20  // that the prover may then hold
	maxExport      = 1 << 12   // nodes
)

func (s *searcher) newJudge(w *worker) *judge {
	j := &judge{ctx: s.ctx, worker: w, equations: s.equations, fuel: s.fuel, store: term.NewStore()}
	j.prover = halt.NewProver(s.rules, j.store)
	j.trial = trial{rules: s.rules, unknown: s.store.Symbol(s.problem.Unknown)}
	j.reducer = rewrite.NewReducer(&j.trial, j.store)
	j.reducer.Limits = limit.Set{Memory: s.meter.Limits().Memory / 2}
	j.reducer.SkipProofs = true // with or without one, == is unknown
	return j
}

// A trial is the rules, with a candidate as the definition of the unknown.
type trial struct {
	rules     term.Rules
	unknown   term.Symbol
	candidate term.Template
	changes   uint64
}

func (t *trial) Rule(sym term.Symbol) (term.Rule, bool) {
	if sym == t.unknown {
		return term.Rule{Body: t.candidate}, true
	}
	return t.rules.Rule(sym)
}

func (t *trial) Version() uint64 { return t.changes }

// variable returns an inert symbol that stands for a.
func (j *judge) variable(a atom) term.Term {
	return j.store.Intern(term.Symbol{Name: "?v" + strconv.Itoa(int(a)), Home: term.Fresh})
}

// check holds each spelling of the candidate in hand to ==. It returns those
// that pass, and whether all the others fail.
func (j *judge) check(steps int) (answers []term.Template, decided bool) {
	j.store.Reset()
	var spellings []term.Template
	for _, t := range j.spell(unknown.ref()) {
		spellings = append(spellings, j.store.Freeze(t))
	}
	decided = spellings != nil
	for _, t := range spellings {
		switch j.verdict(t, 0, steps) {
		case rewrite.Different:
		case rewrite.Unknown:
			decided = false
		default:
			answers = append(answers, t)
		}
	}
	return answers, decided
}

// verdict returns the worst that == says of any equation, with the candidate for
// the unknown, and so many variables given to both sides of the first.
func (j *judge) verdict(candidate term.Template, variables, steps int) rewrite.Answer {
	s := j.store
	j.trial.candidate = candidate
	j.trial.changes++
	j.reducer.Limits.Steps = uint64(j.fuel(steps))
	worst := rewrite.Equal
	for _, equation := range j.equations {
		if j.worker.meter.Poll() != nil {
			return rewrite.Unknown
		}
		s.Reset()
		t := s.Thaw(candidate)
		left, right := s.Thaw(equation.left, t), s.Thaw(equation.right, t)
		for ; variables > 0; variables-- {
			left, right = s.Apply(left, j.variable(atom(variables))), s.Apply(right, j.variable(atom(variables)))
		}
		answer, _ := j.reducer.Compare(j.ctx, left, right) // with an error it is Unknown
		if answer == rewrite.Different {
			return answer
		}
		if answer != rewrite.Equal && worst != rewrite.Unknown {
			worst = answer
		}
	}
	return worst
}

// spell returns the terms that a part of the candidate in hand stands for.
// It returns none if a big hole is open, for then the candidate does just what a
// shorter one did. It recurses on a term of MaxSize symbols at most.
func (j *judge) spell(t ref) (terms []term.Term) {
	m := j.worker.machine
	for _, twin := range j.worker.library.twins[t] {
		terms = append(terms, j.spell(twin)...)
	}
	a := atom(^t)
	switch {
	case t >= 0:
		args := j.spell(m.nodes[t].arg)
		for _, fun := range j.spell(m.nodes[t].fun) {
			for _, arg := range args {
				terms = append(terms, j.store.Apply(fun, arg))
			}
			if j.worker.meter.Spend(len(args)) != nil {
				return nil
			}
		}
		return terms
	case a >= firstSymbol:
		return append(terms, j.store.Intern(m.program.symbols[a-firstSymbol].name))
	case m.fillers[a] != t:
		return j.spell(m.fillers[a])
	case j.worker.holes[a].size > 1:
		return nil
	}
	for _, symbol := range m.program.basis {
		terms = append(terms, j.store.Intern(m.program.symbols[atom(^symbol)-firstSymbol].name))
	}
	return terms
}

// headlessEntry reports whether a term of the program provably never comes to a
// head, whatever its arguments.
func (j *judge) headlessEntry(t ref) bool {
	m := j.worker.machine
	m.reset()
	_, why := m.reduce(t, m.program.firstVariable(), longFuel)
	return why == outOfFuel && j.unsolvable(t, entryProof)
}

// headless is a comparer's, with the effort that the pass allows.
func (j *judge) headless(t ref) bool {
	if j.worker.pass.care == Hasty {
		return j.unsolvable(t, quickProof)
	}
	return j.unsolvable(t, deepProof)
}

// unsolvable reports whether, provably, no inert symbol comes to the head of t,
// whatever its arguments. That holds then whatever fills its open holes.
func (j *judge) unsolvable(t ref, effort int) bool {
	j.store.Reset()
	subject := j.export(t)
	if subject == term.None {
		return false
	}
	// The prover does far better if it starts with the arguments that t asks for.
	m := j.worker.machine
	mark := len(m.nodes)
	m.reduce(t, m.program.firstVariable(), formFuel)
	m.nodes = m.nodes[:mark]
	for range min(m.variables(), 8) {
		subject = j.store.Apply(subject, j.variable(m.program.firstVariable()))
	}
	proof, _ := j.prover.Prove(subject, halt.InertHead, effort, j.worker.meter) // the meter keeps the error
	return proof != nil
}

// export builds a term of the worker in the store, with inert symbols for
// its variables and open holes. It returns None for one too big to prove anything of.
func (j *judge) export(root ref) term.Term {
	m := j.worker.machine
	done := map[ref]term.Term{}
	for stack := []ref{root}; len(stack) > 0; {
		if len(stack)+len(done) > maxExport {
			return term.None
		}
		t := stack[len(stack)-1]
		a := atom(^t)
		switch {
		case t >= 0:
			n := m.nodes[t]
			if done[n.fun] == term.None {
				stack = append(stack, n.fun)
				continue
			}
			if done[n.arg] == term.None {
				stack = append(stack, n.arg)
				continue
			}
			done[t] = j.store.Apply(done[n.fun], done[n.arg])
		case a < firstSymbol && m.fillers[a] != t:
			if done[m.fillers[a]] == term.None {
				stack = append(stack, m.fillers[a])
				continue
			}
			done[t] = done[m.fillers[a]]
		case a >= firstSymbol && a < m.program.firstVariable():
			done[t] = j.store.Intern(m.program.symbols[a-firstSymbol].name)
		default:
			done[t] = j.variable(a)
		}
		stack = stack[:len(stack)-1]
	}
	return done[root]
}
