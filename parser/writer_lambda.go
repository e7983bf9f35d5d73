package parser

import (
	"fmt"
	"io"
	"maps"

	"skiff/term"
)

// A Mark is text to write round one occurrence of a subterm. The offset of its
// Place counts as Store.Size does, so a lambda's sign and variable are 2.
type Mark struct {
	Place         term.Place
	Before, After string
}

// A style is the punctuation of a notation that has lambdas.
type style struct {
	space, lambda, between, dot string
}

// MarkedIn writes t in Plain, Lambda, Lam or LaTeX, with its lambdas, and with
// marks. Those are in the order in which they start, the outer ones first.
func (w *Writer) MarkedIn(out io.Writer, t term.Term, to Notation, marks []Mark) error {
	punctuation := style{" ", "λ", " ", ". "}
	switch to {
	case Plain, Lambda:
	case Lam:
		punctuation = style{" ", `\`, `\`, "."}
		defer func(names Names) { w.Names = names }(w.Names)
		w.Names = Words
	case LaTeX:
		punctuation = style{`\,`, `\lambda `, `\,`, `.\,`}
	default:
		return fmt.Errorf("%s cannot mark a part of a term", to)
	}
	lambdas := w.lambdasIn(t)
	if len(lambdas) == 0 && len(marks) <= 1 && to != LaTeX { // the printer is several times as fast
		var only Mark
		if len(marks) == 1 {
			only = marks[0]
		}
		return w.plain().PrintMarked(out, t, only.Place, only.Before, only.After)
	}
	lw := lambdaWriter{w: w, marks: marks, style: punctuation}
	defer func(outer binding) { w.binding = outer }(w.binding)
	w.bindLambdas(lambdas, t)

	speller := func(spell func(term.Symbol) string) spellings { return spellings{store: w.Store, spell: spell} }
	if to == LaTeX {
		lw.spaced = speller(w.latexSymbol)
		lw.alone, lw.lone = lw.spaced, lw.spaced
	} else {
		lw.spaced = speller(func(sym term.Symbol) string { return w.spell(sym, spaced) })
		lw.alone = speller(func(sym term.Symbol) string { return w.Spell(sym, true) })
		lw.lone = speller(w.loneBinders(lambdas, t))
	}
	lw.quoteNumerals = to != LaTeX && to != Lam
	return lw.write(out, t)
}

// lambdasIn lists the distinct lambdas of t.
func (w *Writer) lambdasIn(t term.Term) (lambdas []term.Term) {
	for t := range w.Store.Nodes(t) {
		if _, _, ok := w.Store.AsLambda(t); ok {
			lambdas = append(lambdas, t)
		}
	}
	return lambdas
}

// bindLambdas binds the variables of lambdas throughout t. One that would
// capture a free symbol of its own name gets primes.
func (w *Writer) bindLambdas(lambdas []term.Term, t term.Term) {
	if len(lambdas) == 0 {
		return
	}
	b, s := &w.binding, w.Store
	b.words.bound, b.renamed = maps.Clone(b.words.bound), maps.Clone(b.renamed)
	free := map[string]bool{}
	for sym := range w.symbols(t) {
		if sym.Home == term.User || sym.Home == term.Fresh {
			free[sym.Name] = true
		}
	}
	var variables []string
	bits, seen := map[string]uint64{}, map[term.Term]bool{}
	for _, lambda := range lambdas {
		v, _, _ := s.AsLambda(lambda)
		if seen[v] {
			continue
		}
		word := s.Symbol(v).Name
		seen[v], variables = true, append(variables, word)
		if free[word] {
			bits[word] = 1 << (len(bits) % 64) // names that share a bit may be renamed needlessly
		}
	}
	captures, taken := w.captures(t, bits), map[string]bool{b.words.head: true}
	if captures != 0 {
		for sym := range w.symbols(t) {
			taken[sym.Name] = true
		}
	}
	for _, word := range variables {
		if _, done := b.renamed[word]; !done && captures&bits[word] != 0 {
			b.rename(word, word, "'", taken)
		}
		b.words.bind(b.nameOf(word))
	}
}

// captures returns the bits of the names that are free in the body of a lambda of that name.
func (w *Writer) captures(t term.Term, bits map[string]uint64) (found uint64) {
	if len(bits) == 0 {
		return 0
	}
	s := w.Store
	freeName := func(t term.Term) uint64 {
		if sym := s.Symbol(t); sym.Home == term.User || sym.Home == term.Fresh {
			return bits[sym.Name]
		}
		return 0
	}
	term.Fold(s, t, freeName, func(t term.Term, fun, arg uint64) uint64 {
		if v, _, ok := s.AsLambda(t); ok {
			found |= arg & bits[s.Symbol(v).Name]
		}
		return fun | arg
	})
	return found
}

// loneBinders returns how to spell the only variable of a binder in t. A long
// one needs quotes, unless the text is sure to show that it is one name.
func (w *Writer) loneBinders(lambdas []term.Term, t term.Term) func(term.Symbol) string {
	var facts *binderFacts
	return func(sym term.Symbol) string {
		word := w.spell(sym, spaced)
		if w.Names == Words || !isBare(word) || !splittable(word) {
			return word
		}
		if facts == nil {
			facts = w.binderFacts(lambdas, t)
		}
		seen, repeats := map[string]bool{}, false
		for piece := range pieces(word) {
			if facts.freeLetters[piece] {
				return quote(word)
			}
			repeats = repeats || seen[piece]
			seen[piece] = true
		}
		shape := shapeOf(word)
		used := facts.applied[sym.Name] && facts.lambdas[sym.Name] == 1 && w.binding.words.bound[word] == 1
		if w.Names == Auto && (repeats || isPlainlyWord(word) || used && shape != usualLetters) {
			return word
		}
		return quote(word)
	}
}

type binderFacts struct {
	freeLetters map[string]bool // the pieces of free names that might be taken for variables
	applied     map[string]bool // the variables that are a function or an argument
	lambdas     map[string]int  // how many distinct lambdas bind each variable
}

func (w *Writer) binderFacts(lambdas []term.Term, t term.Term) *binderFacts {
	s := w.Store
	facts := &binderFacts{map[string]bool{}, map[string]bool{}, map[string]int{}}
	for _, lambda := range lambdas {
		v, _, _ := s.AsLambda(lambda)
		facts.lambdas[s.Symbol(v).Name]++
	}
	for t := range s.Nodes(t) {
		fun, arg := s.Parts(t)
		if fun == term.None {
			if sym := s.Symbol(t); (sym.Home == term.User || sym.Home == term.Fresh) && shapeOf(sym.Name) != wordLike {
				for piece := range pieces(sym.Name) {
					facts.freeLetters[piece] = true
				}
			}
			continue
		}
		if _, _, isLambda := s.AsLambda(t); isLambda || s.IsSymbol(fun) && s.Symbol(fun) == lambdaMarker {
			continue
		}
		for _, part := range [...]term.Term{fun, arg} {
			if s.IsSymbol(part) && s.Symbol(part).Home == term.Bound {
				facts.applied[s.Symbol(part).Name] = true
			}
		}
	}
	return facts
}

// A lambdaWriter writes one term that may hold lambdas and marks.
type lambdaWriter struct {
	w             *Writer
	style         style
	marks         []Mark    // those that are still to start
	spaced        spellings // for a symbol beside a space
	alone         spellings // for a whole term or body
	lone          spellings // for the only variable of a binder
	quoteNumerals bool      // as variables

	offset uint64 // the symbols written so far
	todo   []writeTask
}

// A writeTask is text to write, and then a term, if any.
type writeTask struct {
	text  string
	t     term.Term
	alone bool
}

func (lw *lambdaWriter) write(out io.Writer, t term.Term) error {
	s, text := lw.w.Store, lw.w.stream(out)
	open := lw.style.space + "("
	lw.todo = []writeTask{{t: t, alone: true}}
	for len(lw.todo) > 0 && text.ok() {
		next := lw.todo[len(lw.todo)-1]
		lw.todo = lw.todo[:len(lw.todo)-1]
		text.add(next.text)
		t := next.t
		if t == term.None {
			continue
		}
		for lw.marked(t) {
			text.add(lw.marks[0].Before)
			lw.todo, lw.marks = append(lw.todo, writeTask{text: lw.marks[0].After}), lw.marks[1:]
		}
		fun, arg := s.Parts(t)
		switch {
		case fun == term.None && next.alone:
			text.add(lw.alone.of(t))
			lw.offset++
		case fun == term.None:
			text.add(lw.spaced.of(t))
			lw.offset++
		case lw.isLambda(t):
			lw.binder(&text, t)
		default:
			if s.IsSymbol(arg) {
				lw.todo = append(lw.todo, writeTask{text: lw.style.space, t: arg})
			} else {
				lw.todo = append(lw.todo, writeTask{text: ")"}, writeTask{text: open, t: arg})
			}
			if lw.isLambda(fun) {
				lw.todo = append(lw.todo, writeTask{text: ")"}, writeTask{text: "(", t: fun})
			} else {
				lw.todo = append(lw.todo, writeTask{t: fun})
			}
		}
	}
	return text.flush()
}

// binder writes the variables of the lambda t and of those directly inside it.
func (lw *lambdaWriter) binder(text *stream, t term.Term) {
	text.add(lw.style.lambda)
	for first, last := true, false; !last && text.ok(); first = false {
		var v term.Term
		v, t, _ = lw.w.Store.AsLambda(t)
		lw.offset += 2
		last = !lw.isLambda(t) || lw.marked(t)
		word := lw.spaced.of(v)
		if first && last {
			word = lw.lone.of(v)
		}
		if lw.quoteNumerals && allDigits(word) {
			word = quote(word)
		}
		if !first {
			text.add(lw.style.between)
		}
		text.add(word)
	}
	lw.todo = append(lw.todo, writeTask{lw.style.dot, t, true})
}

// marked reports whether the next mark is on t, which starts here.
func (lw *lambdaWriter) marked(t term.Term) bool {
	return len(lw.marks) > 0 && lw.marks[0].Place == term.Place{Term: t, Offset: lw.offset}
}

func (lw *lambdaWriter) isLambda(t term.Term) bool {
	_, _, ok := lw.w.Store.AsLambda(t)
	return ok
}
