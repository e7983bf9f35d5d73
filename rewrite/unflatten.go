package rewrite

import (
	"context"

	"skiff/term"
)

// Unflatten reduces t by the rules of term.R and term.F alone.
func (r *Reducer) Unflatten(ctx context.Context, t term.Term) (term.Term, error) {
	if t == term.None {
		return term.None, term.ErrNone
	}
	s, masks, originals := r.store, map[term.Term]term.Term{}, map[term.Term]term.Term{}
	for part := range s.Nodes(t) {
		if _, _, ok := s.AsLambda(part); ok {
			compiled, err := Eta.Compile(ctx, s, t, r.Limits)
			if err != nil {
				return term.None, err
			}
			return r.Unflatten(ctx, compiled)
		}
		if s.IsSymbol(part) && part != term.R && part != term.F && r.reduces(s.Symbol(part)) {
			mask := r.fresh(len(masks))
			masks[part], originals[mask] = mask, part
		}
	}
	result, err := r.Eval(ctx, r.rename(t, masks))
	if err != nil {
		return term.None, err
	}
	return r.rename(result.Term, originals), nil
}

// reduces reports whether sym has a rule.
func (r *Reducer) reduces(sym term.Symbol) bool {
	_, ok := sym.Numeral()
	if !ok {
		_, ok = r.rules.Rule(sym)
	}
	return ok
}

// Verify reports whether flatten is right on a term of t's shape: with a fresh
// inert symbol for each occurrence, the flat form must reduce to that term. So
// t itself need have no normal form.
func (r *Reducer) Verify(ctx context.Context, t term.Term, flatten func(term.Term) (term.Term, error)) (bool, error) {
	s := r.store
	if err := r.Limits.Fits(s.Size(t)); err != nil {
		return false, err
	}
	var stack []term.Term
	symbols := 0
	meter := r.Limits.Meter(ctx, func() int64 { return 2 * s.Bytes() }) // the flat form is yet to come
	for event := range s.Walk(t) {
		switch event {
		case term.Leaf:
			stack = append(stack, r.fresh(symbols))
			symbols++
			if err := meter.Tick(); err != nil {
				return false, err
			}
		case term.Leave:
			last := len(stack) - 1
			stack = append(stack[:last-1], s.Apply(stack[last-1], stack[last]))
		}
	}
	flat, err := flatten(stack[0])
	if err != nil {
		return false, err
	}
	result, err := r.Eval(ctx, flat)
	if _, ok := err.(*Divergence); ok {
		return false, nil
	}
	return result.Term == stack[0], err
}
