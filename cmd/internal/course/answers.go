package course

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

// Answers are a student's definitions. None of them is ever made: each is only
// a piece of text that an answer may be put together from. So they cannot change
// what any name means, and a file's other statements have no effect at all.
type Answers struct {
	sheet       *Sheet
	scope       scope
	definitions map[string]definition // the latest of each name
	fault       error                 // the first that is in no exercise's definition
	// derivations has the line of each check that starts as a definition of an exercise would.
	derivations map[string]int
}

// A definition is one of a student's.
type definition struct {
	text    string
	err     error // it could not be read, and nothing below is set
	isRule  bool
	lambdas bool
	body    term.Template // its plain names are term.User symbols
}

// NewAnswers returns answers to the sheet that hold no definitions yet.
func (sh *Sheet) NewAnswers() *Answers {
	return &Answers{sheet: sh, scope: scope{outer: &sh.scope, own: map[string]bool{}}, definitions: map[string]definition{}, derivations: map[string]int{}}
}

// Read takes the definitions in a text. A fault in one statement costs only the
// answers that need it, so an error means that the text itself could not be read.
func (a *Answers) Read(ctx context.Context, name string, text io.Reader, limits limit.Set) error {
	s := term.NewStore()
	p := parser.Parser{Store: s, Scope: &a.scope, Limits: limits}
	scanner := newScanner(name, text, limits)
	var held int64
	meter := limits.Meter(ctx, func() int64 { return held })
	for {
		src, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch src.Kind {
		case parser.Definition, parser.Fault:
			st, err := p.Parse(ctx, src)
			held += a.add(src, s, st, err)
			s.Reset()
		case parser.Check:
			if ex := a.sheet.Exercise(definedName(src.Text)); ex != nil {
				a.derivations[ex.Name] = src.Line
			}
		}
		if err := meter.Poll(); err != nil {
			return err
		}
	}
}

// add keeps a definition or its fault, and returns about how many bytes that takes.
func (a *Answers) add(src parser.Source, s *term.Store, st parser.Statement, err error) int64 {
	d := definition{text: strings.Clone(src.Text), err: err}
	name := st.Name
	if err == nil {
		d.isRule, d.lambdas, d.body = len(st.Params) > 0, st.Lambdas, s.Freeze(st.Term)
	} else {
		name = definedName(src.Text)
		if a.fault == nil && a.sheet.Exercise(name) == nil {
			a.fault = err
		}
	}
	if name != "" {
		name = strings.Clone(name)
		a.definitions[name] = d
		a.scope.add(name)
	}
	return int64(256 + len(d.text) + 8*len(d.body.Apps) + 48*len(d.body.Symbols))
}

// definedName returns the name that a statement which is no definition looks
// meant to define, or "".
func definedName(text string) string {
	left, right, hasSign := strings.Cut(text, "=")
	words := strings.Fields(strings.TrimSuffix(left, ":"))
	if len(words) > 1 && (words[0] == "let" || words[0] == "def") {
		words = words[1:]
	}
	if !hasSign || len(words) == 0 || strings.HasPrefix(right, "=") {
		return ""
	}
	return words[0]
}

// missing says why there is no definition of name.
func (a *Answers) missing(name string) error {
	if line, ok := a.derivations[name]; ok {
		return fmt.Errorf("%s is not defined: line %d starts a derivation, which is a check; give the answer a line of its own", name, line)
	}
	if a.fault != nil {
		return fmt.Errorf("%s is not defined, unless in what could not be read: %w", name, a.fault)
	}
	return fmt.Errorf("%s is not defined", name)
}

// An assembly puts an answer together from its definition and the abbreviations
// that it uses.
type assembly struct {
	answers *Answers
	store   *term.Store
	basis   []term.Symbol

	terms map[string]term.Term // None while a name's own parts are being made
}

// build returns the term that a name stands for, over the basis alone. The error
// says, to the student, why there is none.
func (as *assembly) build(name string) (term.Term, error) {
	type frame struct {
		name string
		args []term.Term // for the first symbols of its body
	}
	as.terms = map[string]term.Term{}
	var stack []frame
	enter := func(name string) error {
		as.terms[name] = term.None
		stack = append(stack, frame{name: name})
		return as.answers.definitions[name].refusal(name)
	}
	if err := enter(name); err != nil {
		return term.None, err
	}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		d := as.answers.definitions[top.name]
		if len(top.args) == len(d.body.Symbols) {
			as.terms[top.name] = as.store.Thaw(d.body, top.args...)
			stack = stack[:len(stack)-1]
			continue
		}
		sym := d.body.Symbols[len(top.args)]
		// The basis comes first, so no definition can take over one of its names.
		at := slices.IndexFunc(as.basis, func(b term.Symbol) bool { return b == sym || sym.Home == term.User && b.Name == sym.Name })
		_, defined := as.answers.definitions[sym.Name]
		part, entered := as.terms[sym.Name]
		switch {
		case at >= 0:
			top.args = append(top.args, as.store.Intern(as.basis[at]))
		case !defined || sym.Home != term.User:
			return term.None, fmt.Errorf("%s uses %s, which is not in the basis %s", top.name, sym.Qualified(), spellBasis(as.basis))
		case part != term.None:
			top.args = append(top.args, part)
		case entered:
			return term.None, fmt.Errorf("%s is defined by way of itself, so it is no term over the basis %s", sym.Name, spellBasis(as.basis))
		default:
			if err := enter(sym.Name); err != nil {
				return term.None, err
			}
		}
	}
	return as.terms[name], nil
}

// refusal returns why d can be no part of an answer, or nil.
func (d definition) refusal(name string) error {
	switch {
	case d.err != nil:
		return d.err
	case d.isRule:
		return fmt.Errorf("%s is a rule, with parameters, but an answer is made of the basis alone", name)
	case d.lambdas:
		return fmt.Errorf("%s holds a lambda, but an answer is made of the basis alone", name)
	}
	return nil
}

func spellBasis(basis []term.Symbol) string {
	var names []string
	for _, sym := range basis {
		names = append(names, sym.Name)
	}
	return strings.Join(names, ",")
}
