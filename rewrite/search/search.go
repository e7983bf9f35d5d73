// Package search finds the shortest term over a basis that solves some
// equations, such as w x y == x y y.
//
// It goes size by size. Small terms are kept in a library, one for each
// behaviour, and bigger candidates are put together from those as their
// reduction asks for each part. A candidate is ruled out only by a difference
// between the Böhm trees of an equation's sides. One that is neither ruled out
// nor passed by == is counted as undecided.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
)

// An Equation is two terms, without lambdas, that have to pass ==.
type Equation struct{ Left, Right term.Term }

// A Problem says what to look for.
type Problem struct {
	Unknown   term.Term // a symbol that has no rule, though other rules may hold it
	Equations []Equation
	Basis     []term.Term // the symbols that an answer may hold

	MaxSize int // the most symbols to try; 0 is the constant MaxSize
	// MaxTries, unless 0, ends the search before a size that is likely to take
	// it past so many tries. Unlike a deadline, it always ends at the same size.
	MaxTries uint64
	Workers  int // 0 is one for each core; it never changes the result

	Care Care
	// OneAnswer spares that care among the terms of the answer's own size.
	OneAnswer bool

	// Progress, if set, hears often of the size in hand, its tries so far, and
	// about how many it will take. It is called on the goroutine that called Find.
	Progress func(size int, tried, likely uint64)
}

// Care is how hard a search tries to decide the terms that show no difference
// in a few steps. Most of those never come to a head, which takes a proof.
type Care uint8

const (
	Usual    Care = iota // all of them while they are few, and else the most promising
	Hasty                // only the most promising
	Thorough             // all of them, however many
)

// For returns the problem that a statement poses, which is a term or a rule
// whose lambdas are compiled. A rule's name is the unknown, in its body too.
func For(scope parser.Scope, s *term.Store, st parser.Statement) Problem {
	unknown := newUnknown(s)
	right := st.Term
	if st.Kind == parser.Definition {
		right = s.Replace(right, func(t term.Term) term.Term {
			sym := s.Symbol(t)
			if sym.Home != term.User {
				return t
			}
			if sym.Name == st.Name {
				return unknown
			}
			sym, _ = scope.Resolve(sym.Name)
			return s.Intern(sym)
		})
	}
	return Problem{Unknown: unknown, Equations: []Equation{{s.ApplyAll(unknown, st.Params...), right}}}
}

func newUnknown(s *term.Store) term.Term {
	return s.Intern(term.Symbol{Name: "?unknown", Home: term.Fresh})
}

// A Result is what a search found out, whether or not it came to its end.
type Result struct {
	// Answers are all those of the least size that pass ==. First come those that
	// need no more arguments than the right sides do, such as S K K for I and
	// not S (S K). Otherwise they are ordered by the size of the function, then
	// by the function, and then by the argument.
	Answers []term.Term

	// No answer was found among the terms of up to Searched symbols. Each was
	// ruled out, or else behaves as one of Undecided terms does, all of which
	// have more than RuledOut symbols.
	Searched, RuledOut int
	Undecided          uint64
	// Rivals counts the undecided terms of the answers' own size.
	Rivals uint64

	Tried uint64 // candidates, or families of them, of the sizes that it finished
}

// Caveat returns the words that have to follow any claim that no term of up to
// Searched symbols is an answer. They are empty if every one was ruled out.
func (r Result) Caveat() string {
	terms := fmt.Sprintf("%d undecided terms", r.Undecided)
	switch r.Undecided {
	case 0:
		return ""
	case 1:
		terms = "1 undecided term"
	}
	return fmt.Sprintf(", but for %s, of size %d or more", terms, r.RuledOut+1)
}

// ErrMaxSize says that the search found no answer of the sizes that it was given.
var ErrMaxSize = errors.New("no answer is that small")

// Find looks for the shortest answers to a problem. The error is an *Impossible,
// ErrMaxSize, a *limit.Error, the context's cause, or the *rewrite.Divergence of
// a right side. A search that is stopped returns any answers that it has come
// upon. The limit on steps bounds each reduction of a candidate.
func Find(ctx context.Context, rules term.Rules, s *term.Store, problem Problem, limits limit.Set) (Result, error) {
	switch {
	case len(problem.Basis) == 0 || len(problem.Equations) == 0:
		return Result{}, errors.New("a search needs a basis and an equation")
	case problem.MaxSize < 0 || problem.MaxSize > MaxSize:
		return Result{}, fmt.Errorf("a search goes to %d symbols at most", MaxSize)
	}
	problem.Basis = slices.Compact(slices.SortedFunc(slices.Values(problem.Basis), func(a, b term.Term) int { return compareTerms(s, a, b) }))
	search := &searcher{ctx: ctx, rules: rules, store: s, problem: problem}
	search.meter = limits.Meter(ctx, search.held)
	err := search.start()
	if err == nil {
		err = search.run()
	}
	return search.result, err
}

// A searcher is one call of Find.
type searcher struct {
	ctx     context.Context
	meter   *limit.Meter
	rules   term.Rules
	store   *term.Store
	problem Problem

	program   *program
	equations []frozenEquation
	library   library
	workers   []*worker

	size   int    // in hand
	likely uint64 // the tries that it will take, going by the two sizes before
	taken  int    // the variables that the first equation's right side takes
	demand int    // the branches of the model, which tell how long an answer may take
	// blind says that the model has no head, as for e = e e, so that an answer may
	// show the quick look nothing.
	blind  bool
	result Result
}

// workerBytes bounds a worker's own nodes and its leads.
const workerBytes = 2 << 20

func (s *searcher) held() int64 {
	bytes := s.store.Bytes() + s.library.bytes
	if s.program != nil {
		bytes += int64(len(s.workers)) * s.bytesOfWorker(0)
	}
	return bytes
}

// bytesOfWorker returns what one will hold when the program has so many more nodes.
func (s *searcher) bytesOfWorker(more int64) int64 {
	const nodeBytes = 2 * 8 // a slice may have twice the room that it uses
	return workerBytes + nodeBytes*(int64(len(s.program.nodes))+more)
}

// fits reports whether so many more bytes leave free half of what the store does.
func (s *searcher) fits(bytes int64) bool {
	most := s.meter.Limits().Memory
	return most == 0 || s.held()+bytes <= (most+s.store.Bytes())/2
}

// evaluated returns the problem with each right side in head normal form, so
// that its steps are taken once, and by the graph machine. If one has none, no
// candidate could be told from an answer.
func (s *searcher) evaluated() (Problem, error) {
	problem := s.problem
	problem.Equations = slices.Clone(problem.Equations)
	reducer := rewrite.NewReducer(s.rules, s.store)
	reducer.Limits = s.meter.Limits()
	defer reducer.Release()
	for i, equation := range problem.Equations {
		result, err := reducer.EvalHead(s.ctx, equation.Right)
		if err != nil {
			return problem, err
		}
		problem.Equations[i].Right = result.Term
	}
	return problem, nil
}

func (s *searcher) start() error {
	problem, err := s.evaluated()
	if err != nil {
		return err
	}
	s.program, err = compile(s.rules, s.store, problem, s.meter)
	if err != nil {
		return err
	}
	for _, e := range s.problem.Equations {
		s.equations = append(s.equations, frozenEquation{s.store.Freeze(e.Left, problem.Unknown), s.store.Freeze(e.Right, problem.Unknown)})
	}
	s.library = library{levels: make([][]entry, 1), keys: map[string]key{}, twins: map[ref][]ref{}}
	for range cmp.Or(s.problem.Workers, runtime.GOMAXPROCS(0)) {
		if len(s.workers) > 0 && !s.fits(s.bytesOfWorker(0)) {
			break
		}
		s.workers = append(s.workers, s.newWorker())
	}
	first := s.workers[0]
	first.meter, first.counts = s.meter, true
	if s.problem.Progress != nil {
		first.polled = func() { s.problem.Progress(s.size, first.pass.tried.Load(), s.likely) }
	}
	if s.program.model != unknown {
		s.readModel()
		s.demand = len(first.form.branches)
		s.program.modelStuck = first.form.stuck
		s.blind = first.form.stuck && first.form.branches[0].head == unknown
	}
	s.findNeeds()
	return cmp.Or(s.meter.Poll(), s.obstacle())
}

func (s *searcher) newWorker() *worker {
	w := &worker{machine: newMachine(s.program), library: &s.library, pass: &pass{}}
	w.judge = s.newJudge(w)
	w.quick = comparer{machine: w.machine}
	w.long = comparer{machine: w.machine, headless: w.judge.headless}
	return w
}

// fuel returns so many steps, or the limit if that is less.
func (s *searcher) fuel(steps int) int {
	if most := s.meter.Limits().Steps; most != 0 && most < uint64(steps) {
		return int(most)
	}
	return steps
}

func (s *searcher) run() error {
	r := &s.result
	var latest, earlier uint64 // the tries of the two sizes before
	for s.size = 1; s.size <= cmp.Or(s.problem.MaxSize, MaxSize); s.size++ {
		s.likely = uint64(float64(latest) * float64(latest) / float64(max(earlier, 1)))
		if s.problem.MaxTries != 0 && r.Tried+s.likely > s.problem.MaxTries {
			break
		}
		if err := s.stock(latest); err != nil {
			return err
		}
		if r.Undecided == 0 && s.size > s.library.size() && s.library.closed() {
			return &Impossible{fmt.Sprintf("every term over %s behaves as one of %d symbols or fewer does, and none of those is an answer", s.basisNames(), s.library.size()/2)}
		}
		t, err := s.decide()
		r.Answers = s.rank(t.answers)
		if err != nil {
			return err
		}
		latest, earlier = t.tried, latest
		r.Tried += latest
		if len(r.Answers) > 0 {
			r.Rivals = t.undecided
			return s.meter.Poll()
		}
		r.Searched = s.size
		r.Undecided += t.undecided
		if r.Undecided == 0 {
			r.RuledOut = s.size
		}
	}
	return ErrMaxSize
}

// stock grows the library while that is likely to save more than it costs. To
// classify a term takes about as long as to try ten, and each level spares a
// fifth of the tries.
func (s *searcher) stock(latest uint64) error {
	for l := &s.library; l.size() < max(1, s.size-1); {
		n := l.candidates()
		worth := n <= min(max(latest/12, 1<<13), maxLevel)
		bytes := int64(n)*entryBytes + int64(len(s.workers))*(s.bytesOfWorker(int64(n))-s.bytesOfWorker(0))
		if l.size() > 0 && !(worth && s.fits(bytes)) {
			break
		}
		if err := s.grow(); err != nil {
			return err
		}
	}
	return nil
}

// rank returns the answers in the order that Result promises.
func (s *searcher) rank(answers []term.Template) []term.Term {
	var exact, rest []term.Term
	for _, answer := range answers {
		if s.workers[0].judge.verdict(answer, s.taken, checkSteps) == rewrite.Equal {
			exact = append(exact, s.store.Thaw(answer))
		} else {
			rest = append(rest, s.store.Thaw(answer))
		}
	}
	inOrder := func(a, b term.Term) int { return compareTerms(s.store, a, b) }
	slices.SortFunc(exact, inOrder)
	slices.SortFunc(rest, inOrder)
	return append(exact, rest...)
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
