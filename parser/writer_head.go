package parser

import (
	"fmt"
	"io"
	"strings"

	"skiff/term"
)

// A binding is the definition and the variables that a Writer writes within.
type binding struct {
	words   lexicon
	renamed map[string]string // the variables that cannot have their own names
}

func (b *binding) nameOf(variable string) string {
	if name, ok := b.renamed[variable]; ok {
		return name
	}
	return variable
}

// rename gives a variable the first name, from word on by adding suffix, that is not taken.
func (b *binding) rename(variable, word, suffix string, taken map[string]bool) {
	for taken[word] || b.words.isBound(word) {
		word += suffix
	}
	if b.renamed == nil {
		b.renamed = map[string]string{}
	}
	b.renamed[variable], taken[word] = word, true
}

// Head writes "name params = ". Until End, the Writer then spells for body,
// where plain names bind late, and so other symbols need their homes.
func (w *Writer) Head(out io.Writer, name string, params []term.Term, body term.Term) error {
	return w.HeadIn(out, name, params, body, Plain)
}

// HeadIn is Head for a body in the given notation. Wolfram and LaTeX have
// left sides of their own.
func (w *Writer) HeadIn(out io.Writer, name string, params []term.Term, body term.Term, to Notation) error {
	w.binding = binding{words: lexicon{head: name}}
	firstUsed := w.bindParams(params, body, to)
	var left string
	switch to {
	case Wolfram:
		if w.fixed[name] && w.rules().meaning(name).Home == term.User {
			return fmt.Errorf("wolfram cannot express a new meaning of %s for the definitions above: define it before them, or spell them out", name)
		}
		left = w.wolframHead(name, params, body)
	case LaTeX:
		left = w.latexSymbol(term.Symbol{Name: name})
		for _, param := range params {
			left += `\,` + w.latexSymbol(w.Store.Symbol(param))
		}
		left += " = "
	default:
		left = w.plainHead(name, params, body, firstUsed)
	}
	_, err := io.WriteString(out, left)
	return err
}

// End ends the definition that Head began.
func (w *Writer) End() { w.binding = binding{} }

// bindParams binds params throughout body, and reports whether that uses the
// first. One that has the name of a free symbol, which it would capture, is renamed.
func (w *Writer) bindParams(params []term.Term, body term.Term, to Notation) (firstUsed bool) {
	if len(params) == 0 {
		return false
	}
	b, s := &w.binding, w.Store
	free, taken := map[string]bool{b.words.head: true}, map[string]bool{b.words.head: true}
	for sym := range w.symbols(body) {
		taken[sym.Name] = true
		free[sym.Name] = free[sym.Name] || sym.Home == term.User || sym.Home == term.Fresh || to == Wolfram && sym.Home != term.Bound
		firstUsed = firstUsed || sym == s.Symbol(params[0])
	}
	for _, param := range params {
		taken[s.Symbol(param).Name] = true
	}
	for _, param := range params {
		switch word := s.Symbol(param).Name; {
		case to == Wolfram && (free[word] || !isWolframSymbol(word) || needsQuotes(word)):
			b.rename(word, "x", "0", taken)
		case free[word]:
			b.rename(word, word, "'", taken)
		}
		b.words.bind(b.nameOf(s.Symbol(param).Name))
	}
	return firstUsed
}

func (w *Writer) plainHead(name string, params []term.Term, body term.Term, firstUsed bool) string {
	x := w.rules()
	left := []string{name}
	for _, param := range params {
		word := w.spell(w.Store.Symbol(param), spaced)
		if allDigits(word) || isPiece(word) && x.capital(word) || word == "where" {
			word = quote(word)
		}
		left = append(left, word)
	}
	misread := needsQuotes(name) || w.misspells(name, params, body)
	if len(params) == 0 {
		misread = misread || w.headSplits(name, body)
	} else {
		// A lambda's variable may have made the first parameter seem used.
		first := w.binding.nameOf(w.Store.Symbol(params[0]).Name)
		misread = misread || declares(name, first, len(params), false) && (declares(name, first, len(params), firstUsed) || len(w.lambdasIn(body)) > 0)
	}
	if misread {
		left[0] = quote(name)
	}
	return strings.Join(left, " ") + " = "
}

// misspells reports whether name is a word such as SK, and its definition is not plainly S K.
func (w *Writer) misspells(name string, params []term.Term, body term.Term) bool {
	if len(name) < 2 || strings.Trim(name, "SKIBCW") != "" {
		return false
	}
	for i := len(name) - 1; i >= 0; i-- {
		last := body
		if i > 0 {
			body, last = w.Store.Parts(body)
		}
		if last == term.None || !w.Store.IsSymbol(last) || w.Store.Symbol(last) != (term.Symbol{Name: name[i : i+1]}) {
			return true
		}
	}
	return len(params) > 0
}

// headSplits reports whether name, alone before "=", might be read as its pieces.
func (w *Writer) headSplits(name string, body term.Term) bool {
	if w.Names == Words || !splittable(name) {
		return false
	}
	if w.Names != Auto {
		return true
	}
	trial := lexicon{scope: scopeOrBuiltIns(w.Scope), head: name}
	if !trial.bindLetters(name, nil) {
		return false
	}
	for sym := range w.symbols(body) {
		word := sym.Name
		if sym.Home == term.User && (trial.isBound(word) || !trial.settled(word) && trial.read(word, spaced, false) == asPieces) {
			return true
		}
	}
	return false
}
