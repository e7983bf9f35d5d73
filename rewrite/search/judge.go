package search

import (
	"cmp"
	"slices"
	"strconv"

	"skiff/rewrite"
	"skiff/rewrite/halt"
	"skiff/term"
	"skiff/term/limit"
)

// A judge takes a long look at the leads that the workers' quick one left. It
// works on the caller's goroutine, since it uses the store.
type judge struct {
	search *searcher

	// These are the searcher's.
	store   *term.Store
	meter   *limit.Meter
	problem Problem
	library *library
	worker  *worker // its first

	prover  *halt.Prover
	trial   trial
	reducer *rewrite.Reducer // under trial

	answers   []term.Term // of the size in hand
	undecided uint64      // likewise
	err       error
}

func newJudge(s *searcher) *judge {
	j := &judge{search: s, store: s.store, meter: s.meter, problem: s.problem, library: &s.library, worker: s.workers[0]}
	j.prover = halt.NewProver(s.rules, s.store)
	j.trial = trial{rules: s.rules, unknown: s.store.Symbol(s.problem.Unknown)}
	j.reducer = rewrite.NewReducer(&j.trial, s.store)
	j.reducer.Limits = limit.Set{Steps: uint64(s.fuel(checkSteps)), Memory: s.meter.Limits().Memory / 2}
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

const (
	longFuel    = 2_000 // steps for each head
	longPairs   = 512
	checkSteps  = 20_000  // for ==
	quickProof  = 2_000   // the prover's effort
	deepProof   = 400_000 // and the same while no term is undecided yet
	maxExport   = 1 << 12 // nodes
	maxRefilled = 1 << 10 // ways to fill a hole that only the long look comes to
)

// settle decides as many of the leads as is worth while. Once some term is
// undecided no claim can be whole, so from then on it keeps to an allowance.
func (j *judge) settle(f findings, allowance int) error {
	j.answers, j.undecided = nil, f.passed
	w := j.worker
	for _, l := range f.sure {
		w.restore(l)
		j.check()
	}
	for i, l := range f.unsure {
		if j.err != nil {
			break
		}
		if i >= allowance && !j.perfect() {
			j.undecided += uint64(len(f.unsure) - i)
			break
		}
		j.reconsider(l)
	}
	j.rank()
	return cmp.Or(j.err, j.meter.Err())
}

// rank puts the answers in the order that Result promises.
func (j *judge) rank() {
	applied := slices.Clone(j.problem.Equations)
	for i := range atom(j.search.taken) {
		applied[0] = Equation{j.store.Apply(applied[0].Left, j.variable(i)), j.store.Apply(applied[0].Right, j.variable(i))}
	}
	slices.SortFunc(j.answers, func(a, b term.Term) int { return compareTerms(j.store, a, b) })
	var exact, rest []term.Term
	for _, t := range j.answers {
		if j.verdict(t, applied) == rewrite.Equal {
			exact = append(exact, t)
		} else {
			rest = append(rest, t)
		}
	}
	j.answers = append(exact, rest...)
}

// variable returns an inert symbol that stands for a.
func (j *judge) variable(a atom) term.Term {
	return j.store.Intern(term.Symbol{Name: "?v" + strconv.Itoa(int(a)), Home: term.Fresh})
}

func (j *judge) perfect() bool { return j.search.result.Undecided+j.undecided == 0 }

// restore makes l the candidate in hand.
func (w *worker) restore(l lead) {
	w.machine.reset()
	w.made = atom(copy(w.holes[:], l.holes))
	copy(w.machine.fillers[:], l.fillers)
}

// reconsider compares l again, with more fuel, and with the prover at hand.
func (j *judge) reconsider(l lead) {
	w := j.worker
	w.restore(l)
	var stuck []ref
	fuel := j.search.fuel(longFuel)
	w.comparer.effort = effort{first: fuel, later: fuel, pairs: longPairs + int32(len(w.machine.program.goals))}
	w.comparer.lopsided = func(t ref) { stuck = append(stuck, t) }
	c := w.comparer.begin()
	outcome, h := w.comparer.resume(&c)
	w.comparer.lopsided = nil
	j.err = cmp.Or(j.err, j.meter.Spend(longFuel))
	if outcome == differs || slices.ContainsFunc(stuck, j.headless) {
		return
	}
	switch {
	case outcome == needsHole:
		j.refill(h)
	case len(stuck) > 0: // == would take long to get no further
		j.undecided++
	default:
		j.check()
	}
}

// refill reconsiders each way to fill a small hole of the candidate in hand.
func (j *judge) refill(h atom) {
	w := j.worker
	l := lead{holes: slices.Clone(w.holes[:w.made]), fillers: slices.Clone(w.machine.fillers[:w.made])}
	size := int(l.holes[h].size)
	if size > j.library.size() || len(j.library.levels[size]) > maxRefilled {
		j.undecided++
		return
	}
	for _, e := range j.library.levels[size] {
		if j.err == nil && e.room >= l.holes[h].args {
			l.fillers[h] = e.term
			j.reconsider(l)
		}
	}
}

// check holds each spelling of the candidate in hand to ==.
func (j *judge) check() {
	spellings := j.spell(unknown.ref())
	doubt := spellings == nil
	for _, t := range spellings {
		switch j.verdict(t, j.problem.Equations) {
		case rewrite.Different:
		case rewrite.Unknown:
			doubt = true
		default:
			j.answers = append(j.answers, t)
		}
	}
	if doubt {
		j.undecided++
	}
}

// verdict returns the worst that == says of any equation, with t for the unknown.
func (j *judge) verdict(t term.Term, equations []Equation) rewrite.Answer {
	solved := func(side term.Term) term.Term {
		return j.store.Replace(side, func(symbol term.Term) term.Term {
			if symbol == j.problem.Unknown {
				return t
			}
			return symbol
		})
	}
	j.trial.candidate = j.store.Freeze(t)
	j.trial.changes++
	worst := rewrite.Equal
	for _, equation := range equations {
		if j.err != nil {
			return rewrite.Unknown
		}
		answer, _ := j.reducer.Compare(j.search.ctx, solved(equation.Left), solved(equation.Right))
		j.err = j.meter.Poll()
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
	for _, twin := range j.library.twins[t] {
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
			if j.meter.Spend(len(args)) != nil {
				return nil
			}
		}
		return terms
	case a >= firstSymbol:
		return append(terms, m.program.symbols[a-firstSymbol].term)
	case m.fillers[a] != t:
		return j.spell(m.fillers[a])
	case j.worker.holes[a].size > 1:
		return nil
	}
	return j.problem.Basis
}

// compareTerms orders terms of one size: by the size of the function, then by
// the function, then by the argument, and symbols by their names.
func compareTerms(s *term.Store, a, b term.Term) int {
	if s.IsSymbol(a) {
		return cmp.Or(cmp.Compare(s.Symbol(a).Name, s.Symbol(b).Name), cmp.Compare(s.Symbol(a).Home, s.Symbol(b).Home))
	}
	aFun, aArg := s.Parts(a)
	bFun, bArg := s.Parts(b)
	switch {
	case aFun == bFun:
		return compareTerms(s, aArg, bArg)
	case s.Size(aFun) == s.Size(bFun):
		return compareTerms(s, aFun, bFun)
	}
	return cmp.Compare(s.Size(aFun), s.Size(bFun))
}

// headlessEntry reports whether a term of the program provably never comes to a
// head, whatever its arguments.
func (j *judge) headlessEntry(t ref) (bool, error) {
	m := j.worker.machine
	m.reset()
	_, why := m.reduce(t, m.program.firstVariable(), longFuel)
	proved := why == outOfFuel && j.headless(t)
	return proved, j.err
}

// headless reports whether t is provably unsolvable: whatever its arguments, no
// inert symbol comes to its head. That holds then whatever fills its open holes.
func (j *judge) headless(t ref) bool {
	effort := quickProof
	if j.perfect() {
		effort = deepProof
	}
	subject := j.export(t)
	if subject == term.None {
		return false
	}
	proof, err := j.prover.Prove(subject, halt.InertHead, effort, j.meter)
	j.err = cmp.Or(j.err, err)
	return proof != nil
}

// export builds a term of the first worker in the store, with inert symbols for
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
			done[t] = m.program.symbols[a-firstSymbol].term
		default:
			done[t] = j.variable(a)
		}
		stack = stack[:len(stack)-1]
	}
	return done[root]
}
