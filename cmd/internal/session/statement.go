package session

import (
	"context"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

func (w *worker) execute(src parser.Source) error {
	st, err := w.parse(src)
	if err != nil {
		return err
	}
	restated := false
	if st.Kind == parser.Definition {
		w.noteStale(st.Name)
		if restated, err = w.define(&st); err != nil {
			return err
		}
	}
	switch {
	case w.cmd.form != nil:
		return w.transform(st, restated)
	case st.Kind == parser.Term:
		return w.cmd.each(w, st.Term)
	case st.Kind == parser.Check && !w.cmd.serial:
		return w.compare(st.Term, st.Right)
	}
	return nil
}

// parse reads a statement, and compiles its lambdas.
func (w *worker) parse(src parser.Source) (parser.Statement, error) {
	st, err := w.parser.Parse(w.ctx, src)
	if err != nil {
		return st, err
	}
	for _, note := range st.Notes {
		if !w.repl || !w.console.ErrTerminal || w.libraryWith(note.Word) == "" { // else the result's hint is better
			w.noteAt(placeOf(note.Error), note.Word, note.Message)
		}
	}
	if st.Kind == parser.Definition {
		return st, nil
	}
	for _, side := range [...]*term.Term{&st.Term, &st.Right} {
		if st.Lambdas && *side != term.None && err == nil {
			*side, err = w.opt.Abstraction.Compile(w.ctx, w.store, *side, w.limits)
		}
	}
	return st, err
}

// parseText reads a term that is no part of any input.
func (w *worker) parseText(ctx context.Context, text string, names parser.Names) (term.Term, error) {
	src, err := parser.NewScanner("", strings.NewReader(text), parser.Plain, 0).Next()
	if err != nil {
		return term.None, err
	}
	p := parser.Parser{Store: w.store, Scope: w.session.env, Names: names, Limits: limit.Set{Input: defaultSymbols}}
	st, err := p.Parse(ctx, src)
	return st.Term, err
}

func (w *worker) define(st *parser.Statement) (restated bool, err error) {
	if err := w.weigh(len(st.Text)); err != nil {
		return false, err
	}
	defined, err := w.env.Define(w.ctx, w.store, *st, w.opt.Abstraction, w.limits)
	st.Term = defined.Body
	for _, note := range defined.Notes {
		w.note(note, note)
	}
	return defined.Restated, err
}

// defineQuietly takes a definition from a loaded file, which no command transforms.
func (w *worker) defineQuietly(p *page, src parser.Source) {
	w.attend(p)
	w.attempt(src, func() error {
		st, err := w.parse(src)
		if err == nil {
			_, err = w.define(&st)
		}
		return err
	})
}

// resolve gives each plain name in t the meaning that it has now.
func (w *worker) resolve(t term.Term) term.Term {
	return w.store.Replace(t, func(leaf term.Term) term.Term {
		if sym := w.store.Symbol(leaf); sym.Home == term.User {
			sym, _ = w.env.Resolve(sym.Name)
			return w.store.Intern(sym)
		}
		return leaf
	})
}
