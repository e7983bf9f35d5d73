package rewrite

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"skiff/term"
	"skiff/term/limit"
)

// These bound the work on one name or one part, so that an endless one costs little.
const (
	foldSteps   = 10_000 // to a name's normal form
	actingSteps = 1000   // to a beta normal form
	maxActing   = 128    // symbols in a term whose behaviour is looked up, and in its beta normal form
)

// A foldTable indexes the names of an Env by their normal forms and by their
// behaviour. It holds those terms outside any store, and numbers their distinct
// parts from 1.
//
// The behaviour of a term is its beta normal form, compiled by Eta. That is the
// same for all terms that are extensionally equal, and for no others.
type foldTable struct {
	env     *Env
	version uint64
	pending []string // the plain names yet to be entered, to bring it to that version
	reducer *Reducer // has a store of its own, so a name's allowance is apart from the term in hand

	parts   uint32
	symbols map[term.Symbol]uint32
	apps    map[[2]uint32]uint32

	byNormalForm map[uint32]*candidates
	byBehaviour  map[uint32]*candidates
	untried      []candidate            // those that byBehaviour lacks, until it is next needed
	acts         map[uint32]term.Symbol // the answers of actingAs, by the number of its term; the zero Symbol for none
	current      map[string]foldEntry   // by plain name
	cost         int                    // the parts of the current entries
	waste        int                    // the other parts
}

// A foldEntry says when a name was last indexed, and how many parts that took.
type foldEntry struct {
	version uint64
	cost    int
}

// A candidate is a name that a term may be folded to. The lowest rank is best.
type candidate struct {
	symbol  term.Symbol
	rank    uint64
	version uint64 // it is out of date once the name has another entry
}

// candidates is a heap, with the best first.
type candidates []candidate

func (c candidates) Len() int           { return len(c) }
func (c candidates) Less(i, j int) bool { return c[i].rank < c[j].rank }
func (c candidates) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)        { *c = append(*c, x.(candidate)) }

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

func (table *foldTable) bytes() int64 { return 64*int64(table.parts) + 256*int64(len(table.current)) }

// update brings the table up to date, and looks only at the names that may
// have changed. If it is stopped, the next call goes on from there.
func (table *foldTable) update(ctx context.Context, meter *limit.Meter, env *Env) error {
	usable := table.env == env && table.waste <= table.cost+1<<16
	if usable && table.version != env.version {
		var names []string
		names, usable = env.Affected(table.version)
		table.pending, table.acts = append(table.pending, names...), nil
	}
	if !usable {
		table.reset(env)
		table.pending = slices.Collect(env.Names())
	}
	table.version = env.version
	for ; len(table.pending) > 0; table.pending = table.pending[1:] {
		table.enter(ctx, table.pending[0])
		if err := meter.Poll(); err != nil {
			return err
		}
	}
	return nil
}

func (table *foldTable) reset(env *Env) {
	if table.env != env {
		table.reducer = NewReducer(env, term.NewStore())
	}
	*table = foldTable{
		env:          env,
		reducer:      table.reducer,
		symbols:      map[term.Symbol]uint32{},
		apps:         map[[2]uint32]uint32{},
		byNormalForm: map[uint32]*candidates{},
		byBehaviour:  map[uint32]*candidates{},
		current:      map[string]foldEntry{},
	}
}

// enter indexes a plain name by what it means now, unless that is built in or
// has no normal form within reach.
func (table *foldTable) enter(ctx context.Context, name string) {
	old := table.current[name]
	table.cost, table.waste = table.cost-old.cost, table.waste+old.cost
	delete(table.current, name)
	sym, known := table.env.Resolve(name)
	if !known || sym.Home == term.Builtin {
		return
	}
	r, s := table.reducer, table.reducer.store
	s.Reset()
	r.Limits = limit.Set{Steps: foldSteps, Memory: 16 << 20}
	self := s.Intern(sym)
	result, err := r.Eval(ctx, self)
	if err != nil {
		return
	}
	c := candidate{symbol: sym, rank: table.env.rank(sym), version: table.env.version}
	table.current[name] = foldEntry{version: c.version, cost: s.Len()}
	table.cost += s.Len()
	// A rule is its own normal form, and no other name for it is better.
	if result.Term == self {
		table.add(table.byNormalForm, self, candidate{symbol: sym, version: c.version})
	} else {
		table.add(table.byNormalForm, result.Term, c)
	}
	table.untried = append(table.untried, c)
}

// rank puts the user's names first, oldest first, and then each library's,
// from the latest library back.
func (e *Env) rank(sym term.Symbol) uint64 {
	if sym.Home == term.User {
		return e.defs[sym.Name].time
	}
	place := slices.Index(libraryAt(sym.Home).public, sym.Name)
	return math.MaxUint64 - uint64(slices.Index(e.Used(), string(sym.Home))+1)<<32 + uint64(place)
}

func (table *foldTable) add(index map[uint32]*candidates, t term.Term, c candidate) {
	number := table.number(t, true)
	if index[number] == nil {
		index[number] = &candidates{}
	}
	heap.Push(index[number], c)
}

// best returns the best current name that index has for a number.
func (table *foldTable) best(index map[uint32]*candidates, number uint32) (term.Symbol, bool) {
	if number == 0 {
		return term.Symbol{}, false
	}
	for list := index[number]; list != nil && list.Len() > 0; heap.Pop(list) {
		if first := (*list)[0]; table.isCurrent(first) {
			return first.symbol, true
		}
	}
	return term.Symbol{}, false
}

func (table *foldTable) isCurrent(c candidate) bool {
	return c.version == table.current[c.symbol.Name].version
}

// actingAs returns the best name that is extensionally equal to a term.
func (table *foldTable) actingAs(ctx context.Context, frozen term.Template) (name term.Symbol, found bool) {
	table.tryAll(ctx)
	if len(table.byBehaviour) == 0 {
		return name, false
	}
	s := table.reducer.store
	s.Reset()
	t := s.Thaw(frozen)
	before := table.parts
	number := table.number(t, true)
	table.waste += int(table.parts - before)
	if known, ok := table.acts[number]; ok {
		return known, known != term.Symbol{}
	}
	if behaviour, ok := table.behaviour(ctx, t); ok {
		name, found = table.best(table.byBehaviour, table.number(behaviour, false))
	}
	if table.acts == nil {
		table.acts = map[uint32]term.Symbol{}
	}
	if ctx.Err() == nil {
		table.acts[number] = name
	}
	return name, found
}

// tryAll completes byBehaviour, unless ctx ends.
func (table *foldTable) tryAll(ctx context.Context) {
	for ; len(table.untried) > 0; table.untried = table.untried[1:] {
		c, s := table.untried[0], table.reducer.store
		if !table.isCurrent(c) {
			continue
		}
		s.Reset()
		behaviour, ok := table.behaviour(ctx, s.Intern(c.symbol))
		if ctx.Err() != nil {
			return
		}
		if ok {
			table.add(table.byBehaviour, behaviour, c)
		}
	}
}

func (table *foldTable) behaviour(ctx context.Context, t term.Term) (term.Term, bool) {
	r := table.reducer
	r.Limits = limit.Set{Steps: actingSteps, Output: maxActing, Memory: 16 << 20}
	t, err := r.readBack(ctx, t, nil)
	if err == nil {
		t, err = Eta.Compile(ctx, r.store, t, limit.Set{Output: 16 * maxActing})
	}
	return t, err == nil
}

// number returns the number of a term in the reducer's store. A term that the
// table lacks is added to it, or else has the number 0.
func (table *foldTable) number(t term.Term, add bool) uint32 {
	s := table.reducer.store
	return term.Fold(s, t, func(t term.Term) uint32 {
		return numberOf(table.symbols, s.Symbol(t), &table.parts, add)
	}, func(_ term.Term, fun, arg uint32) uint32 {
		return numberOf(table.apps, [2]uint32{fun, arg}, &table.parts, add)
	})
}

func numberOf[K comparable](numbers map[K]uint32, key K, last *uint32, add bool) uint32 {
	if add && numbers[key] == 0 {
		*last++
		numbers[key] = *last
	}
	return numbers[key]
}
