package parser

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"skiff/term"
)

// A Writer writes terms as text that reads back as the same term in Scope.
// Each goroutine needs its own, and does well to reuse it. Its fields may
// change between calls.
type Writer struct {
	Store *term.Store
	Scope Scope // if nil, only the built-in combinators and the numerals are known
	Names Names

	binding binding
	printer term.Printer
	self    *Writer // whose Spell the printer has
	buf     []byte
	guard   lambdaGuard
	// fixed holds the letters that a definition in Wolfram notation has spelt
	// as built-ins, where they were names that a later definition may take over.
	fixed  map[string]bool
	joined *memo // the runs of a tight term that are known to read back
}

// Term writes t, with no newline. If the notation cannot express t, it writes
// nothing, and the error names the symbol. Wolfram and the machine
// notations cannot express a lambda. Plain and Tight write one as Lambda does,
// if it comes in the first 64 KB of text.
func (w *Writer) Term(out io.Writer, t term.Term, to Notation) error {
	switch {
	case to.Machine():
		return w.machine(out, t, to)
	case to.Binary():
		return w.blc(out, t, to)
	case to == Lambda, to == Lam, to == LaTeX:
		return w.MarkedIn(out, t, to, nil)
	case to == Wolfram:
		return w.wolfram(out, t)
	}
	// Few terms hold a lambda, so they are not searched for one beforehand.
	w.guard = lambdaGuard{out: out}
	var err error
	if to == Tight && !w.Store.IsSymbol(t) {
		err = w.tight(&w.guard, t)
	} else {
		err = w.plain().Print(&w.guard, t)
	}
	if err == errLambda && !w.guard.wrote {
		return w.MarkedIn(out, t, Lambda, nil)
	}
	return err
}

var errLambda = errors.New("this long term holds a lambda, so write it in the notation lambda")

// A lambdaGuard passes text on, until a lambda's marker has been spelt as a symbol.
type lambdaGuard struct {
	out        io.Writer
	met, wrote bool
}

func (g *lambdaGuard) Write(text []byte) (int, error) {
	if g.met {
		return 0, errLambda
	}
	g.wrote = true
	return g.out.Write(text)
}

// Statement writes a term, a check or a definition on one line, with no newline.
func (w *Writer) Statement(out io.Writer, st Statement, to Notation) error {
	if st.Kind != Term && to.Nameless() {
		return fmt.Errorf("%s holds nothing but terms", to)
	}
	if st.Kind == Definition {
		defer w.End()
		if err := w.HeadIn(out, st.Name, st.Params, st.Term, to); err != nil {
			return err
		}
	}
	if err := w.Term(out, st.Term, to); err != nil {
		return err
	}
	for _, link := range st.Links {
		if _, err := io.WriteString(out, " "+link.Kind.In(to)+" "); err != nil {
			return err
		}
		if err := w.Term(out, link.Term, to); err != nil {
			return err
		}
	}
	return nil
}

// In returns the sign of k in a notation.
func (k LinkKind) In(to Notation) string {
	if to == LaTeX {
		return [...]string{Equals: "=", Reduces: `\to`}[k]
	}
	return k.String()
}

// Flat writes the term that flat spells, in Plain, without building it.
func (w *Writer) Flat(out io.Writer, flat term.Flat) error { return w.plain().PrintFlat(out, flat) }

func (w *Writer) plain() *term.Printer {
	if w.self != w {
		w.self, w.printer.Spell = w, w.Spell
	}
	w.printer.Store = w.Store
	return &w.printer
}

// rules returns the word rules as they now stand.
func (w *Writer) rules() *lexicon {
	x := &w.binding.words
	x.scope, x.names, x.asked, x.known = scopeOrBuiltIns(w.Scope), w.Names, 0, 0
	return x
}

// Spell returns the text for sym in a spaced term, or as a whole term if alone.
func (w *Writer) Spell(sym term.Symbol, alone bool) string {
	if !alone {
		return w.spell(sym, spaced)
	}
	text := w.spell(sym, oneWord)
	if w.binding.words.head == "" && looksLikeBits(text) {
		return "(" + text + ")"
	}
	return text
}

// spell returns the text for sym beside a space, or as a whole term or body.
func (w *Writer) spell(sym term.Symbol, layout spacing) string {
	x, word := w.rules(), sym.Name
	switch sym.Home {
	case term.Fresh:
		return word
	case term.Bound:
		word = w.binding.nameOf(word)
	case term.User:
		if x.misreads(word, layout) {
			return quote(word)
		}
	default:
		if x.head != "" || x.isBound(word) || x.meaning(word) != sym {
			w.guard.met = w.guard.met || sym == lambdaMarker
			return sym.Qualified()
		}
		if len(word) == 1 { // a combinator or a digit
			return word
		}
	}
	if needsQuotes(word) || x.spellsVariables(word) {
		return quote(word)
	}
	return word
}

// needsQuotes reports whether word might be taken for a keyword, a comment,
// several variables or Wolfram's, whatever it is bound to.
func needsQuotes(word string) bool {
	return isKeyword(word) || isCombinatorName(word) || strings.HasPrefix(word, "*") || joinsSubscripts(word)
}

// misreads reports whether the free name word would be read as something else.
func (x *lexicon) misreads(word string, layout spacing) bool {
	switch {
	case !splittable(word):
		special := word == "_" || allDigits(word) || x.names == Lower && lowered(word) != term.None
		return special && !x.defined(word)
	case x.names == Words || x.defined(word):
		return false
	case layout == oneWord && len(x.bound) > 0 && shapeOf(word) == usualLetters:
		return true
	case x.isBound(word) || x.read(word, layout, false) != asName:
		return true
	}
	return x.holdsVariable(word) && x.readWithVariable(word, surroundings{spaceBefore: layout == spaced}) != asName
}

// symbols lists the distinct symbols of t, without the marker of a lambda.
func (w *Writer) symbols(t term.Term) iter.Seq[term.Symbol] {
	return func(yield func(term.Symbol) bool) {
		for t := range w.Store.Nodes(t) {
			if w.Store.IsSymbol(t) && w.Store.Symbol(t) != lambdaMarker && !yield(w.Store.Symbol(t)) {
				return
			}
		}
	}
}

// lambdaMarker is the symbol at the head of a Store.Lambda node.
var lambdaMarker = term.Symbol{Name: "λ", Home: term.Builtin}
