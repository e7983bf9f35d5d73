package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/stream"
)

// A Verdict is what an answer gets.
type Verdict string

// These are the verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Unanswered Verdict = "unanswered"
)

// A Mark is the verdict on one student's answer to one exercise.
type Mark struct {
	Verdict Verdict
	// Reason says why the verdict is not Pass. It may wrap a *limit.Error.
	Reason error
	// Size is the symbols in an answer that passes.
	Size uint64

	rules rules // under which it passed
}

// DefaultSteps is a limit on the steps of each check that suits a marker.
const DefaultSteps = 1_000_000

// A Marker marks one student's answers. Take the exercises in their order, since
// one may build on the answer to an earlier one.
type Marker struct {
	sheet  *Sheet
	store  *term.Store
	passed map[string]Mark
}

// NewMarker returns a marker that has passed nothing yet.
func (sh *Sheet) NewMarker() *Marker {
	return &Marker{sheet: sh, store: term.NewStore(), passed: map[string]Mark{}}
}

// Mark marks the answer to ex. It fails if a check meets a limit or the end of ctx.
func (m *Marker) Mark(ctx context.Context, ex *Exercise, answers *Answers, limits limit.Set) Mark {
	if _, answered := answers.definitions[ex.Name]; !answered {
		return Mark{Verdict: Unanswered, Reason: answers.missing(ex.Name)}
	}
	defer m.store.Reset()
	parts := assembly{answers: answers, store: m.store, basis: m.basis(ex)}
	answer, err := parts.build(ex.Name)
	if err != nil {
		return Mark{Verdict: Fail, Reason: err}
	}
	mark, err := m.try(ctx, ex, answer, limits)
	if err != nil {
		return Mark{Verdict: Fail, Reason: ignoring(err, ex, answers)}
	}
	m.passed[ex.Name] = mark
	return mark
}

// try returns the mark of a term over the basis if it passes, and else why it fails.
func (m *Marker) try(ctx context.Context, ex *Exercise, answer term.Term, limits limit.Set) (Mark, error) {
	s := m.store
	size := s.Size(answer)
	if ex.MaxSize != 0 && size > ex.MaxSize {
		count, err := s.BriefSize(limits.Meter(ctx, s.Bytes), answer)
		return Mark{}, cmp.Or(err, fmt.Errorf("%s has %s symbols, and %d is the most", ex.Name, count, ex.MaxSize))
	}
	if err := limits.Fits(size); err != nil {
		return Mark{}, fmt.Errorf("%s is %w", ex.Name, err)
	}
	if ex.Flat && !isFlat(s, answer) {
		return Mark{}, fmt.Errorf("%s needs parentheses, but it has to be flat", ex.Name)
	}
	table, err := m.rules(ex)
	if err != nil {
		return Mark{}, err
	}
	table.own[answerSymbol(ex.Name)] = &term.Rule{Body: s.Freeze(answer)}
	reducer := rewrite.NewReducer(table, s)
	reducer.Limits = limits
	defer reducer.Release()
	for _, check := range ex.Checks {
		if err := m.run(ctx, check, reducer); err != nil {
			return Mark{}, err
		}
	}
	return Mark{Verdict: Pass, Size: size, rules: table}, nil
}

func isFlat(s *term.Store, t term.Term) bool {
	_, args := s.Spine(t, nil)
	return !slices.ContainsFunc(args, func(arg term.Term) bool { return !s.IsSymbol(arg) })
}

// ignoring adds to err a word on any name of the sheet's that the student has
// tried to give another meaning.
func ignoring(err error, ex *Exercise, answers *Answers) error {
	var names []string
	for _, sym := range ex.Basis {
		names = append(names, sym.Name)
	}
	for _, given := range ex.Givens {
		names = append(names, given.Name)
	}
	for _, name := range names {
		d, defined := answers.definitions[name]
		if defined && !slices.ContainsFunc(ex.Givens, func(g Given) bool { return g.Text == d.text }) && answers.sheet.Exercise(name) == nil {
			return fmt.Errorf("%w (%s keeps the meaning that it has in the sheet)", err, name)
		}
	}
	return err
}

// basis returns that of ex, less any earlier exercise that has not been passed.
func (m *Marker) basis(ex *Exercise) []term.Symbol {
	return slices.DeleteFunc(slices.Clone(ex.Basis), func(sym term.Symbol) bool {
		return m.sheet.needsAnswer(ex, sym) && m.passed[sym.Name].Verdict != Pass
	})
}

// rules returns those for the checks of ex, with the earlier answers that they may need.
func (m *Marker) rules(ex *Exercise) (rules, error) {
	for _, name := range ex.builds {
		if m.passed[name].Verdict != Pass {
			return rules{}, errors.New("its checks build on " + name + ", which has to pass first")
		}
	}
	table := rules{own: map[term.Symbol]*term.Rule{}, outer: m.sheet.libraries}
	var earlier []string
	for _, other := range m.sheet.Exercises {
		if m.passed[other.Name].Verdict == Pass && ex.buildsOn(m.sheet, other) {
			maps.Copy(table.own, m.passed[other.Name].rules.own)
			earlier = append(earlier, other.Name)
		}
	}
	maps.Copy(table.own, ex.rules)
	for _, name := range earlier {
		table.own[term.Symbol{Name: name}] = m.passed[name].rules.own[answerSymbol(name)]
	}
	return table, nil
}

// rules are the term.Rules for one answer to one exercise. They never change
// once a reducer has them.
type rules struct {
	own   map[term.Symbol]*term.Rule // nil for an inert symbol
	outer term.Rules                 // of the built-ins and the libraries
}

func (r rules) Rule(sym term.Symbol) (term.Rule, bool) {
	if rule := r.own[sym]; rule != nil {
		return *rule, true
	}
	return r.outer.Rule(sym)
}

func (rules) Version() uint64 { return 0 }

// run returns why the check fails, or nil.
func (m *Marker) run(ctx context.Context, c Check, reducer *rewrite.Reducer) error {
	const width = 60
	w := parser.Writer{Store: m.store, Scope: &m.sheet.scope}
	brief := func(t term.Term) string {
		return stream.Brief(width, func(out io.Writer) error { return w.Term(out, t, parser.Plain) })
	}
	for i, link := range c.links {
		claim := strings.Join(strings.Fields(c.Text), " ") // a derivation has several lines
		if len(c.links) > 1 {
			claim = fmt.Sprintf("link %d of %s", i+1, claim)
		}
		check := reducer.CheckEqual
		if link == parser.Reduces {
			check = reducer.CheckReduces
		}
		verdict, err := check(ctx, m.store.Thaw(c.sides[i]), m.store.Thaw(c.sides[i+1]), m.sheet.env)
		switch {
		case err != nil:
			return fmt.Errorf("%s is unknown: %w", claim, err)
		case verdict.Difference != nil:
			return fmt.Errorf("%s does not hold: %s", claim, verdict.Difference.Explain(brief))
		case verdict.Answer != rewrite.Equal && verdict.Answer != rewrite.ExtensionallyEqual:
			return fmt.Errorf("%s does not hold: the left does not reduce to the right", claim)
		}
	}
	return nil
}
