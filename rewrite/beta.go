package rewrite

import (
	"context"
	"strconv"

	"skiff/rewrite/lambda"
	"skiff/term"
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
		unsized := r.Limits
		unsized.Output = 0 // only the normal form is output
		var err error
		t, err = lambda.NewCompiler(r.store, unsized.Meter(ctx, r.store.Bytes)).Compile(t, betaScheme())
		if err != nil {
			return term.None, err
		}
	}
	return reducer.readBack(ctx, t, taken)
}

// readBack reduces the combinator term t to a lambda term: wherever a head
// waits for an argument, it gets a new variable.
func (r *Reducer) readBack(ctx context.Context, t term.Term, taken func(name string) bool) (term.Term, error) {
	// A frame is a head normal form, whose arguments are on the machine's stack.
	type frame struct {
		body        term.Term
		args, outer int // the arguments to come; the variables bound outside it
	}
	var (
		frames    []frame
		variables []term.Term // by level
		bound     int         // how many of them are in scope
		symbols   uint64
	)
	if err := r.start(ctx, t); err != nil {
		return term.None, err
	}
	for outer := 0; ; {
		symbols++
		r.supervisor.held = int64(3*24*cap(frames) + 96*len(variables)) // with room to grow, and to name the variables
		spine, err := r.reduce(betaForm)
		if err == nil {
			err = r.Limits.Fits(symbols)
		}
		if err == nil && spine.Partial {
			if bound == len(variables) {
				variables = append(variables, r.fresh(bound))
			}
			err = r.applyTo(variables[bound])
			bound++
		}
		if err != nil {
			return term.None, err
		}
		if spine.Partial {
			continue
		}
		r.machine.Split()
		frames = append(frames, frame{spine.Head, spine.Args, outer})
		for top := &frames[len(frames)-1]; top.args == 0; {
			done := top.body
			for ; bound > top.outer; bound-- {
				done = r.store.Lambda(variables[bound-1], done)
			}
			if frames = frames[:len(frames)-1]; len(frames) == 0 {
				if err := r.meter.Reserve(2 * r.store.Bytes()); err != nil {
					return term.None, err
				}
				return r.nameVariables(done, variables, taken), nil
			}
			top = &frames[len(frames)-1]
			top.body, top.args = r.store.Apply(top.body, done), top.args-1
		}
		outer = bound
	}
}

// nameVariables makes Bound symbols of the variables in t, by names that no
// other symbol there has: x, y and z, or else a to z, a1 to z1 and so on.
func (r *Reducer) nameVariables(t term.Term, variables []term.Term, taken func(string) bool) term.Term {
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
		name := string(rune('a' + next%26))
		if next >= 26 {
			name += strconv.Itoa(next / 26)
		}
		if usable(name) {
			named[variables[len(named)]] = lambda.Variable(s, name)
		}
	}
	return r.rename(t, named)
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
