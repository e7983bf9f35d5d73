package parser

import (
	"fmt"
	"io"

	"skiff/term"
)

// machine writes t, which must be made of S, K and I.
func (w *Writer) machine(out io.Writer, t term.Term, to Notation) error {
	s := w.Store
	lacks := func(sym term.Term) error {
		return fmt.Errorf("%s cannot express %s: it has only S, K and I", to, brief(s.Symbol(sym).Qualified()))
	}
	const longestCode = 21                   // bytes for a symbol and its application
	if s.Size(t) >= blockBytes/longestCode { // else the walk meets every symbol before it writes
		for t := range s.Nodes(t) {
			if s.IsSymbol(t) && t > term.I {
				return lacks(t)
			}
		}
	}
	codes := machineCodes(to)
	text := w.stream(out)
	for event, t := range s.Walk(t) {
		switch {
		case event == term.Leaf:
			if t > term.I {
				return lacks(t)
			}
			text.add(codes[t])
		case to != LazyK:
			if event == term.Enter {
				text.add(codes[0])
			}
		default:
			text.add(w.parenthesis(event, t))
		}
		if !text.ok() {
			break
		}
	}
	return text.flush()
}

// parenthesis returns the one that belongs at an event of a walk, if any does.
func (w *Writer) parenthesis(event term.Event, t term.Term) string {
	if _, arg := w.Store.Parts(t); event < term.Between || w.Store.IsSymbol(arg) {
		return ""
	} else if event == term.Between {
		return "("
	}
	return ")"
}

// machineCodes returns the text for an application, S, K and I.
func machineCodes(n Notation) [4]string {
	return [...][4]string{
		Unlambda: {"`", "s", "k", "i"},
		Iota:     {"*", "*i*i*i*ii", "*i*i*ii", "*ii"},
		Jot:      {"1", "11111000", "11100", "11" + "11111000" + "11100" + "11100"},
		BCL:      {"1", "01", "00", "11" + "01" + "00" + "00"},
		LazyK:    {"", "S", "K", "I"},
	}[n]
}
