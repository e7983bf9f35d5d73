package rewrite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/choice"
	"skiff/term/limit"
)

// A definition is one of the user's. In source and rule, plain names are still late.
type definition struct {
	name    string
	text    string      // as typed, or empty if that is longer than maxText
	doc     string      // the comment beside it
	source  term.Rule   // as typed, with any lambdas
	rule    term.Rule   // source, compiled by how
	lambdas bool        // whether source has any
	how     Abstraction // the one in force when it was typed
	time    uint64      // the version of the Env that it made
	file    string
	line    int
	splits  []parser.Split

	// These have the plain names resolved. Readers fill them, and rebind empties them.
	bound atomic.Pointer[term.Rule] // rule
	beta  atomic.Pointer[term.Rule] // see betaRules
}

// maxText bounds the text that a definition keeps. A longer one was not typed by hand.
const maxText = 1 << 16

// Defined says what Define did.
type Defined struct {
	Body     term.Term // the body, with its lambdas compiled
	Restated bool      // the statement is a built-in's own rule, so the user has no new name
	Pinned   []string  // the definitions that keep the old meaning of the name
	Notes    []string  // effects that the user might not expect
}

// Define adds or replaces the definition st, whose terms are in s. It compiles
// the lambdas by how, and keeps them too. After an error nothing has changed.
//
// A name that is also built in, a library's or a numeral takes over in earlier
// definitions too, except in those that st needs: they keep the old meaning,
// so that spelling B with S and then S with B makes no cycle.
func (e *Env) Define(ctx context.Context, s *term.Store, st parser.Statement, how Abstraction, lim limit.Set) (Defined, error) {
	d, body := newDefinition(s, st, how), st.Term
	if d.lambdas {
		var err error
		body, err = how.Compile(ctx, s, body, lim)
		if err != nil {
			return Defined{}, err
		}
		d.rule = freezeRule(s, st.Params, body)
	}
	if e.restates(d) {
		return Defined{Body: body, Restated: true, Notes: e.restate(d)}, nil
	}
	isNew := e.defs[d.name] == nil
	if isNew && e.splits[d.name] > 0 {
		return Defined{}, e.splitError(st)
	}
	e.remove(d.name)
	defined := Defined{Body: body}
	outer, hasOuter := e.resolveOuter(d.name)
	if hasOuter {
		defined.Pinned, defined.Notes = e.pin(d, outer)
	}
	if hasOuter && isNew {
		e.rebind(d.name)
	}
	e.record(d.name, hasOuter || !isNew)
	d.time = e.version
	e.insert(d)
	return defined, nil
}

// newDefinition copies all that it keeps of st, which may pin a whole file's text.
func newDefinition(s *term.Store, st parser.Statement, how Abstraction) *definition {
	d := &definition{
		name:    strings.Clone(st.Name),
		doc:     strings.Clone(strings.TrimSpace(strings.TrimLeft(strings.TrimPrefix(st.Comment, "--"), "#/"))),
		source:  freezeRule(s, st.Params, st.Term),
		lambdas: st.Lambdas,
		how:     how,
		file:    st.File,
		line:    st.Line,
	}
	d.rule = d.source
	if len(st.Text) <= maxText {
		d.text = strings.Clone(st.Text)
	}
	for _, split := range st.Splits {
		split.Word = strings.Clone(split.Word)
		d.splits = append(d.splits, split)
	}
	return d
}

// Statement returns one of the user's definitions, with its terms in s.
func (e *Env) Statement(s *term.Store, name string) (parser.Statement, bool) {
	d := e.defs[name]
	if d == nil {
		return parser.Statement{}, false
	}
	st := parser.Statement{Name: name, Lambdas: d.lambdas}
	st.Source = parser.Source{Kind: parser.Definition, File: d.file, Line: d.line}
	st.Params, st.Term = thawRule(s, d.source)
	return st, true
}

// UsesLambdas reports whether t, or a definition of the user's that it needs, has a lambda.
func (e *Env) UsesLambdas(s *term.Store, t term.Term) bool {
	if lambda.In(s, t) {
		return true
	}
	if len(e.defs) == 0 {
		return false
	}
	start := &definition{source: freezeRule(s, nil, t)}
	needed, _ := reach(start, e.needs(func(*definition) bool { return true }), math.MaxInt)
	return slices.ContainsFunc(needed, func(d *definition) bool { return d.lambdas })
}

// readsBack reports whether p reads the text of d as d.
func (d *definition) readsBack(p *parser.Parser) bool {
	p.Last = func() (term.Term, error) { return term.None, errors.ErrUnsupported } // _ has moved on since
	st, err := p.ParseText(context.Background(), d.text)
	if err != nil || st.Kind != parser.Definition || st.Name != d.name || st.Text != d.text {
		return false
	}
	params, body := thawRule(p.Store, d.source)
	return st.Term == body && slices.Equal(st.Params, params)
}

// write spells d, with its lambdas and with no newline.
func (d *definition) write(out io.Writer, w *parser.Writer) error {
	params, body := thawRule(w.Store, d.source)
	defer w.End()
	if err := w.Head(out, d.name, params, body); err != nil {
		return err
	}
	return w.Term(out, body, parser.Lambda)
}

// Undefine removes one of the user's definitions. What used the name then
// means by it whatever is left: a library's, a built-in, or a free symbol.
func (e *Env) Undefine(name string) error {
	if e.defs[name] != nil {
		e.forget(name)
		return nil
	}
	if sym, known := e.Resolve(name); known {
		return fmt.Errorf("%s is %s, and not one of your definitions", name, describeSymbol(sym))
	}
	return fmt.Errorf("%s is not defined%s", name, choice.Hint(name, maps.Keys(e.defs)))
}

func (e *Env) forget(name string) {
	name = e.defs[name].name // the caller's may pin a text
	e.remove(name)
	e.rebind(name)
	e.record(name, true)
}

func (e *Env) insert(d *definition) {
	e.defs[d.name] = d
	e.longest = max(e.longest, len(d.name))
	for name := range lateNames(d.source) {
		e.addUser(name, d)
	}
	for _, split := range d.splits {
		e.splits[split.Word]++
	}
}

func (e *Env) remove(name string) {
	d := e.defs[name]
	if d == nil {
		return
	}
	delete(e.defs, name)
	for name := range lateNames(d.source) {
		e.dropUser(name)
	}
	for _, split := range d.splits {
		e.splits[split.Word]--
		if e.splits[split.Word] == 0 {
			delete(e.splits, split.Word)
		}
	}
}

// restates reports whether d only says what the built-in of its name is. With
// a library's F in use, Okasaki's rule for F is a definition like any other.
func (e *Env) restates(d *definition) bool {
	sym, _ := e.resolveOuter(d.name)
	if sym.Home != term.Builtin {
		return false
	}
	body := d.rule.Body
	if d.rule.Arity == 0 && len(body.Apps) == 0 {
		return body.Symbols[0] == sym || body.Symbols[0] == term.Symbol{Name: d.name}
	}
	builtin, ok := e.Rule(sym)
	return ok && sameRule(builtin, bindRule(d.rule, e))
}

// restate gives a name back to the built-in, if the user had taken it.
func (e *Env) restate(d *definition) (notes []string) {
	if e.defs[d.name] == nil || d.rule.Body.Symbols[0] == (term.Symbol{Name: d.name}) { // K = K holds of any K
		return nil
	}
	e.forget(d.name)
	return []string{d.name + " is the built-in one again"}
}

// splitError points at st, and at the first place where its name was split.
func (e *Env) splitError(st parser.Statement) error {
	var first *definition
	var at parser.Split
	for _, d := range e.defs {
		i := slices.IndexFunc(d.splits, func(split parser.Split) bool { return split.Word == st.Name })
		if i >= 0 && (first == nil || d.time < first.time) {
			first, at = d, d.splits[i]
		}
	}
	return st.Errorf(max(0, strings.Index(st.Text, st.Name)),
		"%s cannot be defined now: the definition of %s split that word at %s:%d:%d; define %s first, or there write it in quotes or with spaces",
		st.Name, first.name, first.file, at.Line, at.Column, st.Name)
}

// describeSymbol names a symbol that is not the user's, for a message.
func describeSymbol(sym term.Symbol) string {
	if _, ok := sym.Numeral(); ok {
		return "the numeral " + sym.Name
	}
	if sym.Home == term.Builtin {
		return "the built-in " + sym.Name
	}
	return fmt.Sprintf("the %s of %s", sym.Name, sym.Home)
}
