package halt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"skiff/term"
)

// Certificate returns the whole proof as text, in the form that package check
// reads. It has to be called before the prover is used again or its store reset.
func (p *Proof) Certificate() string {
	w := &writer{store: term.NewStore(), tokens: map[term.Symbol]term.Term{}, taken: map[term.Term]bool{}}
	fmt.Fprintf(&w.text, "claim no %v\n", p.Goal)
	subject := w.abbreviate(p.prover.store.Freeze(p.term), 0)
	w.line("term", subject)
	if p.Shapes == 0 {
		w.automaton()
	} else {
		w.evaluation(&p.prover.search)
	}
	w.text.WriteString("end\n")
	return w.text.String()
}

// A writer builds a certificate. Each token is a symbol of its own store.
type writer struct {
	text   strings.Builder
	store  *term.Store
	tokens map[term.Symbol]term.Term // for the symbols of the subject and the rules
	taken  map[term.Term]bool
	lets   int
}

// line writes a keyword and a term.
func (w *writer) line(keyword string, t term.Term) {
	fmt.Fprintf(&w.text, "%s %s\n", keyword, w.store.String(t))
}

// list writes a keyword, a term, a colon, and items with commas between them.
func (w *writer) list(keyword string, t term.Term, items ...term.Term) {
	fmt.Fprintf(&w.text, "%s %s:", keyword, w.store.String(t))
	for i, item := range items {
		if i > 0 {
			w.text.WriteByte(',')
		}
		w.text.WriteString(" " + w.store.String(item))
	}
	w.text.WriteByte('\n')
}

func (w *writer) token(text string) term.Term { return w.store.Intern(term.Symbol{Name: text}) }

func (w *writer) numbered(sigil string, n int) term.Term { return w.token(sigil + strconv.Itoa(n)) }

// symbol returns the token for sym: its name, in quotes unless that is letters
// and digits, and with primes if another symbol has the same one.
func (w *writer) symbol(sym term.Symbol) term.Term {
	if t, ok := w.tokens[sym]; ok {
		return t
	}
	text := sym.Name
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		text = strconv.Quote(text)
	}
	for w.taken[w.token(text)] {
		text += "'"
	}
	t := w.token(text)
	w.tokens[sym], w.taken[t] = t, true
	return t
}

// longestRepeat is the most symbols of a part that is written out each time.
const longestRepeat = 12

// abbreviate returns tpl in tokens, with $1, $2… for so many parameters. It
// first writes a let line for each long part that is shared, so that the text
// is linear in the graph.
func (w *writer) abbreviate(tpl term.Template, params int) term.Term {
	var parts []term.Term
	for i, sym := range tpl.Symbols {
		if i < params {
			parts = append(parts, w.numbered("$", i+1))
		} else {
			parts = append(parts, w.symbol(sym))
		}
	}
	uses := make([]int, len(parts)+len(tpl.Apps))
	for _, app := range tpl.Apps {
		uses[app[0]]++
		uses[app[1]]++
	}
	for _, app := range tpl.Apps {
		part := w.store.Apply(parts[app[0]], parts[app[1]])
		if uses[len(parts)] > 1 && w.store.Size(part) > longestRepeat {
			w.lets++
			name := w.numbered("%", w.lets)
			w.list("let", name, part)
			part = name
		}
		parts = append(parts, part)
	}
	return parts[tpl.Root]
}

// automaton writes the rule of S, and the table as the productions of its states.
func (w *writer) automaton() {
	w.text.WriteString("rule S $1 $2 $3: $1 $3 ($2 $3)\n")
	var members [states][]term.Term
	members[0] = []term.Term{w.token("S")}
	for fun, row := range sTable {
		for arg, s := range row {
			members[s] = append(members[s], w.store.Apply(w.numbered("#", fun), w.numbered("#", arg)))
		}
	}
	for s := range members {
		w.list("shape", w.numbered("#", s), members[s]...)
	}
	w.line("invariant", w.numbered("#", int(endless)))
}

// evaluation writes the rules that e met, its shapes, and its closed sets.
func (w *writer) evaluation(e *evaluator) {
	ss := &e.shapes
	for _, sym := range ss.symbols {
		w.rule(sym)
	}
	names := make([]term.Term, len(ss.info))
	count := 0
	for s := range ss.info {
		if ss.inhabited(shape(s)) {
			count++
			names[s] = w.numbered("#", count)
		}
	}
	for s, info := range ss.info {
		var members []term.Term
		for p := range ss.productions.all(info.productions) {
			members = append(members, w.store.Apply(names[p.fun], names[p.arg]))
		}
		if info.isSymbol() {
			members = append(members, w.symbol(ss.symbols[info.head].name))
		}
		slices.Reverse(members)
		if len(members) > 0 {
			w.list("shape", names[s], members...)
		}
	}
	nodes := make([]term.Term, len(e.nodes))
	for n := 1; n < len(nodes); n++ {
		info := e.nodes[n]
		switch {
		case info.fun != 0:
			nodes[n] = w.store.Apply(nodes[info.fun], names[info.arg])
		case info.head == wild:
			nodes[n] = names[info.arg]
		default:
			nodes[n] = w.symbol(ss.symbols[info.head].name)
		}
	}
	for n, info := range e.nodes {
		if !info.evaluated || info.need != 0 && !e.isShape(node(n)) {
			continue
		}
		var values []term.Term
		for value := range e.nodeLists.all(info.values) {
			values = append(values, nodes[value])
		}
		slices.Reverse(values)
		w.list("values", nodes[n], values...)
	}
	for n, info := range e.nodes {
		if info.asked && !info.mayHalt && e.isShape(node(n)) {
			w.line("endless", nodes[n])
		}
	}
}

// rule writes what a symbol does. Of a rule that never fired, only the arity matters.
func (w *writer) rule(sym symbol) {
	left := w.symbol(sym.name)
	if sym.arity == inert {
		w.line("inert", left)
		return
	}
	for i := range int(sym.arity) {
		left = w.store.Apply(left, w.numbered("$", i+1))
	}
	if sym.rule == nil {
		w.list("rule", left)
	} else {
		w.list("rule", left, w.abbreviate(sym.rule.body, int(sym.arity)))
	}
}
