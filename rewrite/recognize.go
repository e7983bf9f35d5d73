package rewrite

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"skiff/term"
	"skiff/term/limit"
	"skiff/term/stream"
)

// These keep Recognize to a few milliseconds, whatever the term and the names.
const (
	glanceSteps = 1 << 17
	glanceNodes = 1 << 14               // in the term
	glanceItems = 64                    // in a list
	glanceWidth = 60                    // of a value's text
	glanceNames = 1000                  // of the user's
	glanceSize  = 1 << 12               // of a term whose name is looked up
	glanceTime  = 50 * time.Millisecond // for indexing the names, which is done once
)

// Recognize says what a result acts as, for a comment beside it: a numeral or
// a list, and a name in env, whose rules r must have. It returns "" if it finds
// none in a few milliseconds. It has show write the name, and any item of a
// list that is no value. The name given as except is not reported.
func (r *Reducer) Recognize(ctx context.Context, t, except term.Term, env *Env, show func(io.Writer, term.Term) error) string {
	s := r.store
	if r.maxNodes(t) > glanceNodes || r.start(ctx, t) != nil {
		return ""
	}
	if spine, err := r.machine.HeadWithin(glanceSteps); err != nil || !spine.Partial {
		return "" // what starts with a free symbol is read as it stands
	}
	var readings []string
	if !s.IsSymbol(t) {
		if value := r.glance(ctx, t, show); value != "" {
			readings = append(readings, value)
		}
	}
	if name := r.nameFor(ctx, t, env); name != term.None && name != t && name != except {
		readings = append(readings, stream.Brief(glanceWidth, func(w io.Writer) error { return show(w, name) }))
	}
	return strings.Join(readings, ", ")
}

// glance returns the numeral or the list that t acts as, if that is soon seen.
func (r *Reducer) glance(ctx context.Context, t term.Term, show func(io.Writer, term.Term) error) string {
	before := r.Limits
	defer func() { r.Limits = before }()
	r.Limits.Steps, r.Limits.Output = glanceSteps, glanceItems
	// One step can unfold a numeral of any size, so only memory bounds that.
	r.Limits.Memory = r.store.Bytes() + 8<<20
	numeral := r.newDecoder(show)
	err := numeral.run(ctx, t, Nat)
	if err == nil {
		return briefDigits(string(numeral.text))
	}
	if _, ok := errors.AsType[shapeError](err); !ok {
		return "" // a list is asked the same question
	}
	if d := r.newDecoder(show); d.run(ctx, t, List) == nil && string(d.text) != "[]" {
		return stream.Brief(glanceWidth, func(w io.Writer) error {
			_, err := w.Write(d.text)
			return err
		})
	}
	return ""
}

// nameFor returns the best name that is extensionally equal to t, or None: the
// user's, or else a combinator's, or else a library's. A single symbol is its
// own best name, unless the user has given it another.
func (r *Reducer) nameFor(ctx context.Context, t term.Term, env *Env) term.Term {
	s, table := r.store, &r.folds
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	if len(env.defs) > glanceNames || s.Size(t) > glanceSize || table.update(ctx, limit.Set{}.Meter(ctx, nil), env) != nil {
		return term.None
	}
	frozen := s.Freeze(t)
	name, found := table.actingAs(ctx, frozen)
	if found && name.Home == term.User {
		return s.Intern(name)
	}
	if s.IsSymbol(t) {
		return term.None
	}
	if behaviour, ok := table.behaviour(ctx, table.reducer.store.Thaw(frozen)); ok {
		for _, combinator := range [...]term.Term{term.I, term.K, term.S, term.B, term.C, term.W} {
			if its, _ := table.behaviour(ctx, combinator); its == behaviour {
				return combinator
			}
		}
	}
	if !found {
		return term.None
	}
	return s.Intern(name)
}

// tellValues rewrites d if a and b are soon seen to be different numerals or lists.
func (r *Reducer) tellValues(ctx context.Context, d *Difference, a, b term.Term) {
	noItem := func(io.Writer, term.Term) error { return stream.ErrFull } // it has no way to spell one
	left, right := r.glance(ctx, a, noItem), r.glance(ctx, b, noItem)
	if left != "" && right != "" && left != right {
		*d = Difference{Left: Outcome{Words: left}, Right: Outcome{Words: right}}
	}
}
