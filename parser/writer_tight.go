package parser

import (
	"io"
	"iter"

	"skiff/term"
)

// A tightener writes a term with no space that its reading can spare.
type tightener struct {
	w     *Writer
	names spellings
	word  []byte
}

// tight writes the application t. One space makes a whole term spaced, where
// fewer words split, so it first finds out whether t can do with none.
func (w *Writer) tight(out io.Writer, t term.Term) error {
	tt := tightener{w: w, names: spellings{store: w.Store, spell: func(sym term.Symbol) string { return w.spell(sym, spaced) }}}
	text, last, spaces := w.stream(out), "", tt.needsSpace(t)
	for run, bracket := range w.runs(t) {
		if spaces {
			tt.spaceOut(&text, last, run, bracket)
		}
		for i := 0; !spaces && i < len(run) && text.ok(); i++ {
			text.add(tt.names.of(run[i]))
		}
		text.add(bracket)
		last = bracket
		if !text.ok() {
			break
		}
	}
	return text.flush()
}

// needsSpace reports whether t would be misread with no space at all.
func (tt *tightener) needsSpace(t term.Term) bool {
	s := tt.w.Store
	if tt.w.joined == nil {
		tt.w.joined = new(memo)
	}
	tt.w.joined.forget()
	spine := make([]term.Term, 1, 16)
	misread := func(group term.Term) bool {
		var head term.Term
		head, spine = s.Spine(group, spine[:1])
		spine[0] = head
		for start, end := 0, 0; start < len(spine); start = end + 1 {
			for end = start; end < len(spine) && s.IsSymbol(spine[end]); {
				end++
			}
			layout := tight
			if group == t && end-start == len(spine) {
				layout = oneWord
			}
			key := runKey(spine[start:end], start > 0)
			if end == start || layout == tight && tt.w.joined.get(key) != term.None {
				continue
			}
			if !tt.joins(spine[start:end], layout, start > 0) {
				return true
			}
			tt.w.joined.put(key, t)
		}
		return false
	}
	for node := range s.Nodes(t) {
		if _, arg := s.Parts(node); arg != term.None && !s.IsSymbol(arg) && misread(arg) {
			return true
		}
	}
	return misread(t)
}

// runKey packs a short run of early symbols into a memo's key, or returns 0.
func runKey(run []term.Term, afterBracket bool) (key uint64) {
	if afterBracket {
		key = 1
	}
	key += 2
	for i, sym := range run {
		if i == 7 || sym > 0xFF {
			return 0
		}
		key = key<<8 | uint64(sym)
	}
	return key
}

// joins reports whether symbols, written as one word, read back.
func (tt *tightener) joins(symbols []term.Term, layout spacing, afterBracket bool) bool {
	x := &tt.w.binding.words // made current by spelling a symbol
	if len(symbols) == 1 {
		text := tt.names.of(symbols[0])
		return len(text) == 1 || !isBare(text) || x.settled(text)
	}
	tt.word = tt.word[:0]
	for _, sym := range symbols {
		piece := tt.names.of(sym)
		if !isPiece(piece) {
			return false
		}
		tt.word = append(tt.word, piece...)
	}
	text := string(tt.word)
	if normal, _ := unquote(text); normal != text { // two letters may compose into one
		return false
	}
	if x.settled(text) || needsQuotes(text) {
		return false
	}
	how := x.read(text, layout, afterBracket)
	if x.holdsVariable(text) {
		how = x.readWithVariable(text, surroundings{spaceBefore: layout == spaced, tight: layout == tight})
	}
	if how != asPieces && how != asGuess {
		return false
	}
	name, _ := x.cutThrough(text, nil) // with no meter, nothing fails
	return name == ""
}

// spaceOut writes a run of a spaced term, which stands between two brackets.
func (tt *tightener) spaceOut(text *stream, before string, run []term.Term, after string) {
	if len(run) == 0 {
		return
	}
	// A name that a tight term would misread may be all that makes this one spaced.
	if before == ")" && !tt.joins(run[:1], tight, false) {
		text.add(" ")
	}
	piece := func(i int) bool { return i < len(run) && isPiece(tt.names.of(run[i])) }
	for start, end := 0, 0; start < len(run); start = end {
		// Pieces side by side either join, or all stay apart.
		for end = start + 1; piece(end-1) && piece(end); {
			end++
		}
		joined := end-start == 1 || tt.joins(run[start:end], spaced, false)
		for i := start; i < end && text.ok(); i++ {
			if i > 0 && (i == start || !joined) {
				text.add(" ")
			}
			text.add(tt.names.of(run[i]))
		}
	}
	if after == "(" && !tt.joins(run[len(run)-1:], tight, false) {
		text.add(" ")
	}
}

// runs lists the symbols between one parenthesis of t and the next, with that
// next one, which is "" at the end.
func (w *Writer) runs(t term.Term) iter.Seq2[[]term.Term, string] {
	return func(yield func([]term.Term, string) bool) {
		run := make([]term.Term, 0, 16)
		for event, t := range w.Store.Walk(t) {
			if event == term.Leaf {
				run = append(run, t)
			} else if bracket := w.parenthesis(event, t); bracket != "" {
				if !yield(run, bracket) {
					return
				}
				run = run[:0]
			}
		}
		yield(run, "")
	}
}
