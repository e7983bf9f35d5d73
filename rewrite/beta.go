package rewrite

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// betaScheme compiles lambdas so that reduction finds their beta normal forms.
func betaScheme() lambda.Scheme { return lambda.Scheme{Eta: true, Beta: true, B: term.B, C: term.C} }

// betaRules are the rules of an Env, with their lambdas compiled by betaScheme.
type betaRules struct{ env *Env }

func (b betaRules) Version() uint64 { return b.env.version }

func (b betaRules) Rule(sym term.Symbol) (term.Rule, bool) {
	compile := func() term.Rule {
		source, _ := b.env.Source(sym)
		return compileRule(source, betaScheme())
	}
	if sym.Home != term.User {
		if entry := libraryRule(sym); entry != nil && entry.lambdas {
			return cached(&entry.beta, compile), true
		}
	} else if d := b.env.defs[sym.Name]; d != nil && d.lambdas {
		return cached(&d.beta, compile), true
	}
	return b.env.Rule(sym)
}

// Beta returns the beta normal form of t, in Store.Lambda nodes, with no eta
// step. A rule stands for the lambda over its parameters. t may hold lambdas,
// and may be a definition's body. The variables of the result have short names
// that are not taken.
func (r *Reducer) Beta(ctx context.Context, t term.Term, taken func(name string) bool) (term.Term, error) {
	if t == term.None {
		return t, term.ErrNone
	}
	reducer := r
	if env, ok := r.rules.(*Env); ok {
		if r.beta == nil {
			r.beta = NewReducer(betaRules{env}, r.store)
		}
		reducer, t = r.beta, env.Bind(r.store, t)
		reducer.Limits = r.Limits
		defer reducer.Release()
	}
	if lambda.In(r.store, t) {
		var err error
		t, err = reducer.compileForBeta(ctx, t)
		if err != nil {
			return term.None, err
		}
	}
	return reducer.readBack(ctx, t, taken)
}

// compileForBeta compiles the lambdas that a step may touch. The others are
// only marked, since abstraction may take cubic time.
func (r *Reducer) compileForBeta(ctx context.Context, t term.Term) (_ term.Term, err error) {
	// Only the normal form is output, so a low limit on that does not hold here.
	lim, room := r.Limits, max(r.Limits.Output, r.Limits.Input, 10_000_000)
	if lim.Output != 0 {
		lim.Output = room
	}
	meter := lim.Meter(ctx, r.store.Bytes)
	if r.store.Size(t) <= room { // the parts under a mark are compiled as a tree
		t, err = r.markLambdas(meter, t)
		if err != nil {
			return term.None, err
		}
	}
	t, err = lambda.NewCompiler(r.store, meter).Compile(t, betaScheme())
	if err != nil {
		return term.None, fmt.Errorf("as its lambdas are compiled: %w", err)
	}
	return t, nil
}

// lambdaMark is an inert symbol that stands for λ. It takes a variable and a body.
func lambdaMark() term.Symbol { return term.Symbol{Name: "λ", Home: term.Fresh} }

// markLambdas finds the lambdas of t that no step can move: those that have
// only lambdas and inert heads above them. It writes them with lambdaMark.
func (r *Reducer) markLambdas(meter *limit.Meter, t term.Term) (term.Term, error) {
	type part struct {
		marked term.Term // the part as it is to be, if no step can move it
		inert  bool      // its head has no rule
	}
	s, mark := r.store, r.store.Intern(lambdaMark())
	whole, err := term.FoldWithin(meter, s, t, func(t term.Term) part {
		_, hasRule := r.rules.Rule(s.Symbol(t))
		_, isNumeral := s.Symbol(t).Numeral()
		return part{t, !hasRule && !isNumeral}
	}, func(t term.Term, fun, arg part) part {
		if v, _, ok := s.AsLambda(t); ok {
			return part{s.ApplyAll(mark, v, arg.marked), false}
		}
		if fun.inert {
			return part{s.Apply(fun.marked, arg.marked), true}
		}
		return part{t, false}
	})
	return whole.marked, err
}

// readBack reduces the combinator term t to a lambda term: wherever a head
// waits for an argument, or is lambdaMark, it gets a new variable.
func (r *Reducer) readBack(ctx context.Context, t term.Term, taken func(name string) bool) (term.Term, error) {
	// A frame is a head normal form, whose arguments are on the machine's stack.
	type frame struct {
		body        term.Term
		args, outer int // the arguments to come; the variables bound outside it
	}
	var (
		frames  []frame
		scope   variableScope
		symbols uint64
	)
	if err := r.start(ctx, t); err != nil {
		return term.None, err
	}
	for outer := 0; ; {
		symbols++
		r.supervisor.held = int64(3*24*cap(frames) + 128*len(scope.variables)) // with room to grow, and to name the variables
		spine, err := r.reduce(betaForm)
		if err == nil {
			err = r.Limits.Fits(symbols)
		}
		if err != nil {
			return term.None, err
		}
		if spine.Partial {
			if err := r.applyTo(scope.enter(r, term.None)); err != nil {
				return term.None, err
			}
			continue
		}
		r.machine.Split()
		if r.store.Symbol(spine.Head) == lambdaMark() {
			typed, err := r.reduce(betaForm)
			if err != nil {
				return term.None, err
			}
			r.machine.Split()
			scope.enter(r, typed.Head)
			continue
		}
		frames = append(frames, frame{cmp.Or(scope.meanings[spine.Head], spine.Head), spine.Args, outer})
		for top := &frames[len(frames)-1]; top.args == 0; {
			done := top.body
			for len(scope.binders) > top.outer {
				done = r.store.Lambda(scope.leave(), done)
			}
			frames = frames[:len(frames)-1]
			if len(frames) == 0 {
				return r.nameVariables(done, scope.variables, taken)
			}
			top = &frames[len(frames)-1]
			top.body, top.args = r.store.Apply(top.body, done), top.args-1
		}
		outer = len(scope.binders)
	}
}

// A variableScope holds the lambdas that readBack is inside.
type variableScope struct {
	variables []term.Term             // of the result, by level
	binders   []binder                // by level
	meanings  map[term.Term]term.Term // which of those each marked lambda's variable stands for
}

// A binder has the variable of a marked lambda, or None, and what that means outside it.
type binder struct{ typed, outside term.Term }

// enter goes into a lambda, and returns the variable that it has in the result.
func (scope *variableScope) enter(r *Reducer, typed term.Term) term.Term {
	level := len(scope.binders)
	if level == len(scope.variables) {
		scope.variables = append(scope.variables, r.fresh(level))
	}
	scope.binders = append(scope.binders, binder{typed, scope.meanings[typed]})
	if typed != term.None {
		if scope.meanings == nil {
			scope.meanings = map[term.Term]term.Term{}
		}
		scope.meanings[typed] = scope.variables[level]
	}
	return scope.variables[level]
}

// leave undoes enter, and returns the same variable.
func (scope *variableScope) leave() term.Term {
	level := len(scope.binders) - 1
	if b := scope.binders[level]; b.typed != term.None {
		scope.meanings[b.typed] = b.outside
	}
	scope.binders = scope.binders[:level]
	return scope.variables[level]
}

// nameVariables makes Bound symbols of the variables in t, by names that no
// other symbol there has: x, y and z, or else a to z, a1 to z1 and so on.
func (r *Reducer) nameVariables(t term.Term, variables []term.Term, taken func(string) bool) (term.Term, error) {
	if len(variables) == 0 {
		return t, nil
	}
	s, free := r.store, map[string]bool{}
	for part := range s.Nodes(t) {
		if s.IsSymbol(part) && s.Symbol(part).Home != term.Fresh {
			free[s.Symbol(part).Name] = true
		}
	}
	usable := func(name string) bool { return !free[name] && (taken == nil || !taken(name)) }
	next := 0
	if len(variables) <= 3 && usable("x") && usable("y") && usable("z") {
		next = 'x' - 'a'
	}
	named := make(map[term.Term]term.Term, len(variables))
	for ; len(named) < len(variables); next++ {
		if err := r.meter.Tick(); err != nil {
			return term.None, err
		}
		name := string(rune('a' + next%26))
		if next >= 26 {
			name += strconv.Itoa(next / 26)
		}
		if usable(name) {
			named[variables[len(named)]] = lambda.Variable(s, name)
		}
	}
	return term.FoldWithin(&r.meter, s, t, func(sym term.Term) term.Term {
		return cmp.Or(named[sym], sym)
	}, func(_, fun, arg term.Term) term.Term { return s.Apply(fun, arg) })
}

// rename replaces the symbols of t that are in names.
func (r *Reducer) rename(t term.Term, names map[term.Term]term.Term) term.Term {
	if len(names) == 0 {
		return t
	}
	return r.store.Replace(t, func(sym term.Term) term.Term {
		if name, ok := names[sym]; ok {
			return name
		}
		return sym
	})
}
