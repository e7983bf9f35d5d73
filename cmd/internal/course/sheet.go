// Package course reads exercise sheets, marks answers to them, and takes a
// student through one. It knows nothing of files or terminals.
package course

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
)

// A Sheet is a list of exercises. It never changes once read, so many
// goroutines may mark against it.
type Sheet struct {
	Name      string
	Exercises []*Exercise

	// scope has all the sheet's names, so that answers are read as the sheet is.
	scope scope
	env   *rewrite.Env // as the sheet leaves it
	// libraries has the rules of the built-ins and the libraries, and no others.
	libraries term.Rules
}

// An Exercise asks for a term that passes some checks.
type Exercise struct {
	Name    string
	Basis   []term.Symbol // the symbols that an answer may hold
	MaxSize uint64        // in symbols; 0 for any
	Flat    bool          // an answer may have no parentheses

	// Intro is the comments that lead up to it, and Text those that follow its
	// first line. Both are lines, without their markers.
	Intro, Text []string
	Hints       []string
	Checks      []Check

	// Libraries and Givens are the sheet's libraries and definitions that the
	// checks and the basis need, for a student to try things out with.
	Libraries []string
	Givens    []Given

	// rules has what the sheet's own names mean in the checks, whatever it goes
	// on to make of them. A name that has no rule there has nil.
	rules map[term.Symbol]*term.Rule
	// builds lists the earlier exercises whose answers the checks need.
	builds []string
}

// A Check is one statement that an answer has to pass.
type Check struct {
	Text  string
	sides []term.Template   // with their lambdas compiled
	links []parser.LinkKind // between each side and the next
}

// A Given is one of a sheet's definitions.
type Given struct {
	Name, Text string
	line       int
}

// Exercise returns the exercise of that name, or nil.
func (sh *Sheet) Exercise(name string) *Exercise {
	for _, ex := range sh.Exercises {
		if ex.Name == name {
			return ex
		}
	}
	return nil
}

// answerSymbol returns what an exercise's name means within the exercise. No
// text can name it, so no definition can take it over.
func answerSymbol(name string) term.Symbol { return term.Symbol{Name: name, Home: term.Fresh} }

// ReadSheet reads a sheet. A fault in it is a *parser.Error.
func ReadSheet(ctx context.Context, name string, text io.Reader, limits limit.Set) (*Sheet, error) {
	r := sheetReader{ctx: ctx, limits: limits, env: rewrite.NewEnv(), store: term.NewStore(), givens: map[string]parser.Source{}}
	r.sheet = &Sheet{Name: name, env: r.env, libraries: rewrite.NewEnv(), scope: scope{outer: r.env, own: map[string]bool{}}}
	scanner := newScanner(name, text, limits)
	for {
		src, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = r.read(src)
		}
		if err != nil {
			return nil, err
		}
	}
	if r.exercise == nil {
		return nil, fmt.Errorf("%s is no sheet, for it has no line such as  :exercise NAME", name)
	}
	if err := r.finishExercise(); err != nil {
		return nil, err
	}
	for _, ex := range r.sheet.Exercises {
		r.sheet.scope.add(ex.Name)
	}
	return r.sheet, nil
}

func newScanner(name string, text io.Reader, limits limit.Set) *parser.Scanner {
	scanner := parser.NewScanner(name, text, parser.Plain, int(min(limits.Memory/4, 1<<30)))
	scanner.AtHand = true
	return scanner
}

type sheetReader struct {
	ctx    context.Context
	limits limit.Set
	env    *rewrite.Env
	store  *term.Store
	sheet  *Sheet
	givens map[string]parser.Source // the latest definition of each name

	// These are about the exercise in hand, if there is one.
	exercise *Exercise
	heading  parser.Source
	basis    string // as typed
	tested   bool   // some check depends on the answer
	inHint   bool   // a comment goes on with the latest hint
	past     bool   // a blank line has followed a check, so comments lead up to the next one
	intro    []string
}

func (r *sheetReader) read(src parser.Source) error {
	switch src.Kind {
	case parser.Blank:
		r.comment(src.Comment)
		return nil
	case parser.Command:
		return r.command(src)
	}
	r.inHint = false
	defer r.store.Reset()
	p := parser.Parser{Store: r.store, Scope: &r.sheet.scope, Limits: r.limits}
	st, err := p.Parse(r.ctx, src)
	switch {
	case err != nil:
		return err
	case st.Kind == parser.Definition:
		return r.define(st)
	case st.Kind == parser.Check && r.exercise != nil:
		return r.check(st)
	}
	return nil
}

// comment takes a line that holds a comment alone, or nothing.
func (r *sheetReader) comment(marked string) {
	ex := r.exercise
	line := unmark(marked)
	label, hint, _ := strings.Cut(line, ":")
	switch {
	case ex != nil && strings.EqualFold(strings.TrimRight(label, " 0123456789"), "hint") && label != line:
		ex.Hints = append(ex.Hints, strings.TrimSpace(hint))
		r.inHint = true
	case line == "":
		r.inHint = false
		r.past = r.past || marked == "" && ex != nil && len(ex.Checks) > 0
		fallthrough
	case !r.inHint:
		if ex == nil || r.past {
			r.intro = append(r.intro, line)
		} else {
			ex.Text = append(ex.Text, line)
		}
	default:
		ex.Hints[len(ex.Hints)-1] += " " + strings.TrimSpace(line)
	}
}

// unmark returns a comment's text, with any indentation past the first space.
func unmark(comment string) string {
	for _, marker := range []string{"#", "//", "--"} {
		if strings.HasPrefix(comment, marker) {
			return strings.TrimPrefix(strings.TrimRight(strings.TrimLeft(comment, marker), " \t"), " ")
		}
	}
	return comment
}

// paragraphs returns lines with no empty one first, last, or after another.
func paragraphs(lines []string) []string {
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" })
	text := strings.Trim(strings.Join(lines, "\n"), "\n")
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func (r *sheetReader) command(src parser.Source) error {
	words := strings.Fields(strings.ReplaceAll(src.Text, ", ", ","))
	switch words[0] {
	case ":exercise":
		if err := r.finishExercise(); err != nil {
			return err
		}
		return r.startExercise(src, words[1:])
	case ":use":
		for _, library := range words[1:] {
			if err := r.env.Use(library); err != nil {
				return src.Errorf(0, "%v", err)
			}
		}
		return nil
	}
	return src.Errorf(0, "a sheet has to stand alone, so its only commands are :exercise and :use")
}

func (r *sheetReader) startExercise(src parser.Source, args []string) error {
	ex := &Exercise{Intro: paragraphs(r.intro), rules: map[term.Symbol]*term.Rule{}}
	flags := pflag.NewFlagSet("exercise", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&r.basis, "basis", "", "")
	flags.Uint64Var(&ex.MaxSize, "max-size", 0, "")
	flags.BoolVar(&ex.Flat, "flat", false, "")
	if flags.Parse(args) != nil || flags.NArg() != 1 {
		return src.Errorf(0, "this should read  :exercise NAME [--basis NAMES] [--max-size N] [--flat]")
	}
	if flags.Changed("max-size") && ex.MaxSize == 0 {
		return src.Errorf(0, "no answer has 0 symbols; for any size, leave out --max-size")
	}
	name, ok := definableName(flags.Arg(0))
	if !ok {
		return src.Errorf(0, "%s is no name that an answer could define", flags.Arg(0))
	}
	if r.sheet.Exercise(name) != nil {
		return src.Errorf(0, "there is an exercise %s already", name)
	}
	ex.Name = name
	r.sheet.Exercises = append(r.sheet.Exercises, ex)
	r.sheet.scope.add(name)
	r.exercise, r.heading = ex, src
	r.tested, r.inHint, r.past, r.intro = false, false, false, nil
	if src.Comment != "" {
		r.comment(src.Comment)
	}
	return nil
}

// definableName returns the name that "word = K" defines.
func definableName(word string) (string, bool) {
	st, err := parser.Parse(word + " = K")
	return st.Name, err == nil && st.Kind == parser.Definition && len(st.Params) == 0
}

func (r *sheetReader) finishExercise() error {
	ex := r.exercise
	if ex == nil {
		return nil
	}
	if !r.tested {
		return r.heading.Errorf(0, "no check follows that depends on %s, so any answer would pass", ex.Name)
	}
	ex.Text = paragraphs(ex.Text)
	slices.SortStableFunc(ex.Givens, func(a, b Given) int { return a.line - b.line })
	// A built-in or a library's name goes back to its meaning.
	if _, known := r.env.Resolve(ex.Name); known {
		delete(r.sheet.scope.own, ex.Name)
	}
	return nil
}

// define takes a definition. One of the exercise's own name is a model answer,
// which later exercises may use, but which its own checks never see.
func (r *sheetReader) define(st parser.Statement) error {
	if r.exercise != nil && st.Name != r.exercise.Name {
		st.Term = r.withAnswer(st.Term)
	}
	r.givens[st.Name] = st.Source
	_, err := r.env.Define(r.ctx, r.store, st, rewrite.Turner, r.limits)
	return err
}

// withAnswer returns t with the answer's symbol for the name of the exercise.
func (r *sheetReader) withAnswer(t term.Term) term.Term {
	return r.store.Replace(t, func(leaf term.Term) term.Term {
		if r.store.Symbol(leaf) == (term.Symbol{Name: r.exercise.Name}) {
			return r.store.Intern(answerSymbol(r.exercise.Name))
		}
		return leaf
	})
}

func (r *sheetReader) check(st parser.Statement) error {
	ex := r.exercise
	ex.Text = append(ex.Text, r.intro...) // they came between its checks
	r.intro, r.past = nil, false
	if len(ex.Checks) == 0 {
		if err := r.readBasis(); err != nil {
			return err
		}
	}
	check := Check{Text: st.Text}
	sides := []term.Term{st.Term}
	for _, link := range st.Links {
		if link.Kind == parser.Reduces && st.Lambdas {
			return st.Errorf(link.Offset, "an answer takes no beta steps, so an arrow cannot join lambdas in a sheet; write ==")
		}
		sides = append(sides, link.Term)
		check.links = append(check.links, link.Kind)
	}
	for _, side := range sides {
		side, err := rewrite.Turner.Compile(r.ctx, r.store, r.withAnswer(side), r.limits)
		if err != nil {
			return err
		}
		frozen := r.store.Freeze(side)
		check.sides = append(check.sides, frozen)
		reached, err := r.keepRules(st.Source, frozen.Symbols)
		if err != nil {
			return err
		}
		for _, sym := range reached {
			r.tested = r.tested || sym == answerSymbol(ex.Name)
			if r.sheet.needsAnswer(ex, sym) && !slices.Contains(ex.builds, sym.Name) {
				ex.builds = append(ex.builds, sym.Name)
			}
		}
	}
	ex.Checks = append(ex.Checks, check)
	ex.Libraries = r.env.Used()
	return nil
}

// readBasis reads the basis as late as it can, since the exercise may define its names.
func (r *sheetReader) readBasis() (err error) {
	ex := r.exercise
	ex.Basis, err = search.ParseBasis(&r.sheet.scope, r.basis)
	if err != nil {
		return r.heading.Errorf(0, "%v", err)
	}
	reached, err := r.keepRules(r.heading, ex.Basis)
	if slices.Contains(ex.Basis, term.Symbol{Name: ex.Name}) || slices.Contains(reached, answerSymbol(ex.Name)) {
		return r.heading.Errorf(0, "the basis of %s holds %s itself; name another with --basis", ex.Name, ex.Name)
	}
	return err
}

// needsAnswer reports whether, in ex, sym stands for the student's answer to an
// earlier exercise. It does if the sheet gives that name no meaning of its own.
func (sh *Sheet) needsAnswer(ex *Exercise, sym term.Symbol) bool {
	at := slices.Index(sh.Exercises, sh.Exercise(sym.Name))
	return sym.Home == term.User && ex.rules[sym] == nil && at >= 0 && at < slices.Index(sh.Exercises, ex)
}

// buildsOn reports whether the basis or the checks of ex hold the student's answer to another.
func (ex *Exercise) buildsOn(sh *Sheet, other *Exercise) bool {
	sym := term.Symbol{Name: other.Name}
	_, used := ex.rules[sym]
	return used && sh.needsAnswer(ex, sym)
}

// keepRules records what the given symbols mean now, and returns all of the
// sheet's own symbols that they lead to.
func (r *sheetReader) keepRules(src parser.Source, symbols []term.Symbol) (reached []term.Symbol, err error) {
	ex := r.exercise
	seen := map[term.Symbol]bool{}
	for queue := slices.Clone(symbols); len(queue) > 0; queue = queue[1:] {
		sym := queue[0]
		if seen[sym] || sym.Home != term.User && sym.Home != term.Fresh {
			continue
		}
		seen[sym] = true
		reached = append(reached, sym)
		rule := r.meaning(sym)
		earlier, met := ex.rules[sym]
		if met && !reflect.DeepEqual(earlier, rule) {
			return nil, src.Errorf(0, "%s has changed its meaning since the first check of %s", sym.Name, ex.Name)
		}
		ex.rules[sym] = rule
		if rule != nil {
			queue = append(queue, rule.Body.Symbols...)
		}
		given, defined := r.givens[sym.Name]
		if !met && defined && sym.Home == term.User && sym.Name != ex.Name {
			ex.Givens = append(ex.Givens, Given{sym.Name, given.Text, given.Line})
		}
	}
	return reached, nil
}

// meaning returns the rule that sym has now, or nil.
func (r *sheetReader) meaning(sym term.Symbol) *term.Rule {
	alias := func(to term.Symbol) *term.Rule {
		return &term.Rule{Body: term.Template{Symbols: []term.Symbol{to}}}
	}
	rule, defined := r.env.Rule(sym)
	switch {
	case defined:
		return &rule
	case sym == term.Symbol{Name: r.exercise.Name}: // in a definition from before the exercise
		return alias(answerSymbol(sym.Name))
	case sym.Home == term.Fresh && sym.Name != r.exercise.Name: // in one from an earlier exercise
		plain, _ := r.env.Resolve(sym.Name)
		return alias(plain)
	}
	return nil
}
