package parser

import (
	"fmt"
	"io"
	"strings"

	"skiff/term"
)

// wolfram writes t as text that means the same in the Wolfram Language.
func (w *Writer) wolfram(out io.Writer, t term.Term) error {
	s := w.Store
	alone := s.IsSymbol(t) // then no bracket marks the notation, so s would not be S
	var lacks error
	names := spellings{store: s, spell: func(sym term.Symbol) string {
		text, ok := w.wolframSymbol(sym, alone)
		if !ok && lacks == nil {
			lacks = fmt.Errorf("wolfram cannot express %s, since the name %s has another meaning here", brief(sym.Qualified()), brief(sym.Name))
		}
		return text
	}}
	if s.Size(t) > 1<<10 { // else the walk meets every symbol before it writes
		for t := range s.Nodes(t) {
			if s.IsSymbol(t) {
				names.of(t)
			}
		}
	}
	text := w.stream(out)
	for event, t := range s.Walk(t) {
		switch event {
		case term.Leaf:
			text.add(names.of(t))
		case term.Between:
			text.add("[")
		case term.Leave:
			text.add("]")
		}
		if lacks != nil {
			return lacks
		}
		if !text.ok() {
			break
		}
	}
	return text.flush()
}

// wolframSymbol spells sym as a symbol or a number if Wolfram has no other use
// for that, and else as a string, which is inert there and a quoted name here.
func (w *Writer) wolframSymbol(sym term.Symbol, alone bool) (text string, ok bool) {
	if sym.Home == term.Bound {
		return w.binding.nameOf(sym.Name), true
	}
	x := w.rules()
	meaning := sym
	if sym.Home != term.Builtin || !isCombinatorLetter(sym.Name) {
		meaning, _ = x.scope.Resolve(sym.Name)
	}
	if sym.Home == term.User && x.head != "" {
		sym = meaning // a late name, as it now stands
		if sym.Home == term.Builtin && isCombinatorLetter(sym.Name) && sym.Name != x.head {
			if w.fixed == nil {
				w.fixed = map[string]bool{}
			}
			w.fixed[strings.Clone(sym.Name)] = true
		}
	}
	if sym.Home == term.Builtin && isCombinatorLetter(sym.Name) {
		if lower := strings.ToLower(sym.Name); !alone && x.wolframMeaning(lower) != term.None {
			return lower, true
		}
		return "Combinator" + sym.Name, !alone || !x.defined("Combinator"+sym.Name)
	}
	if sym != meaning && sym.Home != term.User && sym.Home != term.Fresh {
		return "", false
	}
	text = w.Spell(term.Symbol{Name: sym.Name}, alone)
	if splittable(sym.Name) && !needsQuotes(sym.Name) && (!alone || w.Names == Auto) {
		text = sym.Name // no word splits here, and in quotes it would be another thing to Wolfram
	}
	_, numeral := sym.Numeral()
	if !numeral && (!isWolframSymbol(sym.Name) || lowered(sym.Name) != term.None) {
		text = quote(sym.Name)
	}
	return text, true
}

func isCombinatorLetter(word string) bool { return len(word) == 1 && strings.Contains("SKIBCW", word) }

// isWolframSymbol reports whether word is a symbol in the Wolfram Language, and
// none of its own. Those start with a capital, and of single letters it has seven.
func isWolframSymbol(word string) bool {
	for i := range len(word) {
		if !isLower(word[i]) && !isUpper(word[i]) && !isDigit(word[i]) {
			return false
		}
	}
	return isLower(word[0]) || isPiece(word) && !(len(word) == 1 && strings.Contains("CDEIKNO", word))
}

// wolframHead spells a left side. Wolfram cannot assign to a string, so the
// definition of such a name is written as a rule.
func (w *Writer) wolframHead(name string, params []term.Term, body term.Term) string {
	var left strings.Builder
	head, _ := w.wolframSymbol(term.Symbol{Name: name}, false)
	if len(params) == 0 && head != name || allDigits(name) || w.headSplits(name, body) && len(params) == 0 || isKeyword(name) {
		head = quote(name)
	}
	left.WriteString(head)
	for _, param := range params {
		left.WriteString("[" + w.binding.nameOf(w.Store.Symbol(param).Name) + "_]")
	}
	if head[0] == '"' {
		return left.String() + " :> "
	}
	return left.String() + " := "
}

// WolframComment returns a comment, with its marker, or a command as a comment
// in the Wolfram Language. A Scanner reads each back as what it was.
func WolframComment(line string) string {
	text := strings.ReplaceAll(strings.ReplaceAll(line, "(*", "( *"), "*)", "* )")
	if strings.HasPrefix(text, ":") {
		return commandComment + text + " *)"
	}
	text = strings.TrimSpace(strings.TrimLeft(strings.TrimPrefix(text, "--"), "#/"))
	if strings.HasPrefix("(* "+text, commandComment+":") {
		text = " " + text
	}
	return "(* " + text + " *)"
}
