package rewrite

import (
	"context"

	"skiff/term"
)

// Fold replaces the largest parts of t that equal a name in env, whose rules r
// must have.
//
// A part that is the normal form of a name is replaced wherever it stands. Two
// weaker matches count only for a value, which is the whole of t or an
// argument. One is a small term with no free symbol that acts as the name does,
// as C I acts as T x y = y x. The other is a single symbol, as in T = K, unless
// it is the argument of a built-in combinator.
func (r *Reducer) Fold(ctx context.Context, t term.Term, env *Env) (term.Term, error) {
	s, table := r.store, &r.folds
	meter := r.Limits.Meter(ctx, func() int64 { return s.Bytes() + table.bytes() })
	if err := table.update(ctx, meter, env); err != nil {
		return term.None, err
	}
	f := folder{ctx: ctx, s: s, env: env, table: table}
	whole, err := term.FoldWithin(meter, s, t, f.leaf, f.apply)
	if err != nil {
		return term.None, err
	}
	folded := f.value(whole)
	return folded, meter.Poll()
}

// A folder folds one term.
type folder struct {
	ctx   context.Context
	s     *term.Store
	env   *Env
	table *foldTable
}

// A foldedPart is a subterm, and what folding has made of it.
type foldedPart struct {
	original, folded term.Term
	number           uint32 // of original in the table, or 0
	builtin          bool   // whether the head of folded is a built-in combinator
	closed           bool   // whether original has no free symbol
}

func (f *folder) leaf(t term.Term) foldedPart {
	sym := f.s.Symbol(t)
	builtin := sym.Home == term.Builtin && t != term.X
	return foldedPart{t, t, f.table.symbols[sym], builtin, builtin || sym.Home != term.Builtin && f.env.Has(sym)}
}

func (f *folder) apply(t term.Term, fun, arg foldedPart) foldedPart {
	part := foldedPart{original: t, closed: fun.closed && arg.closed}
	if fun.number != 0 && arg.number != 0 {
		part.number = f.table.apps[[2]uint32{fun.number, arg.number}]
	}
	if name, ok := f.table.best(f.table.byNormalForm, part.number); ok {
		part.folded = f.s.Intern(name)
		return part
	}
	if !fun.builtin || !f.s.IsSymbol(arg.original) {
		arg.folded = f.value(arg)
	}
	part.folded, part.builtin = f.s.Apply(fun.folded, arg.folded), fun.builtin
	return part
}

// value returns what to write for a part that stands as a value.
func (f *folder) value(part foldedPart) term.Term {
	if name, ok := f.table.best(f.table.byNormalForm, part.number); ok {
		return f.s.Intern(name)
	}
	t := part.original
	if !part.closed || f.s.IsSymbol(t) || f.s.Size(t) > maxActing || f.ctx.Err() != nil {
		return part.folded
	}
	name, ok := f.table.acts[part.number]
	if !ok {
		name, _ = f.table.actingAs(f.ctx, f.s.Freeze(t))
	}
	if name == (term.Symbol{}) {
		return part.folded
	}
	return f.s.Intern(name)
}
