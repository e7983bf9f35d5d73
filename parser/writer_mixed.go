package parser

import (
	"io"
	"slices"

	"skiff/term"
)

// A Length measures a term in one notation, and holds all that the length of a
// bigger term needs to know of it. A machine notation is measured in
// characters, Lazy K as Writer.Mixed writes it. Any other is measured in symbols.
type Length struct {
	Total int32 // up to MaxLength

	// The rest is for Lazy K.
	operand  edges // as one argument
	sequence edges // as a head and its arguments, side by side
	symbol   term.Term
	jot      int32 // in Jot, where w0 is w S K and w1 is S (K w)
	afterK   int32 // if the term is K w, the length of w in Jot
	beforeS  int32 // the same, if it is w S
}

// MaxLength stands for every length from there up.
const MaxLength = 1 << 29

// Two Jot terms side by side would read as one. So edges holds four lengths,
// by whether the text may start with a digit, and whether it may end with one.
type edges [2][2]int32

// join returns the length of one text followed by another.
func join(first, second *edges, start, end int) int32 {
	return min(first[start][0]+second[1][end], first[start][1]+second[0][end], MaxLength)
}

// SymbolLength measures a symbol.
func (n Notation) SymbolLength(symbol term.Term) Length {
	if n == LazyK {
		l := Length{Total: 1, operand: edges{{1, 1}, {1, 1}}, symbol: symbol, afterK: MaxLength, beforeS: MaxLength}
		l.sequence, l.jot = l.operand, MaxLength
		if symbol <= term.I {
			l.jot = int32(len(jotSymbol(symbol)))
		}
		return l
	}
	if n.Machine() && symbol <= term.I {
		return Length{Total: int32(len(machineCodes(n)[symbol]))}
	}
	return Length{Total: 1}
}

// jotSymbol returns the shortest Jot for S, K or I.
func jotSymbol(symbol term.Term) string {
	return [...]string{term.S: "000", term.K: "00", term.I: ""}[symbol]
}

// ApplyLength measures an application, from the lengths of its parts.
func (n Notation) ApplyLength(fun, arg *Length) Length {
	switch {
	case n == LazyK:
		return mixedLength(fun, arg)
	case n.Machine():
		return Length{Total: min(fun.Total+arg.Total+1, MaxLength)}
	}
	return Length{Total: min(fun.Total+arg.Total, MaxLength)}
}

func mixedLength(fun, arg *Length) Length {
	l := Length{jot: MaxLength, afterK: MaxLength, beforeS: MaxLength}
	if fun.symbol == term.K {
		l.afterK = arg.jot
	}
	if arg.symbol == term.S {
		l.beforeS = fun.jot
	}
	switch {
	case fun.symbol == term.S && arg.symbol == term.K: // I S K
		l.jot = 1
	case fun.symbol == term.S:
		l.jot = min(arg.afterK+1, MaxLength)
	case arg.symbol == term.K:
		l.jot = min(fun.beforeS+1, MaxLength)
	}
	bracketed := 2 + join(&fun.sequence, &arg.operand, 1, 1)
	for end := range 2 {
		alone := min(bracketed, 1+join(&fun.operand, &arg.operand, 1, end), MaxLength)
		l.operand[0][end], l.operand[1][end] = alone, alone
	}
	l.operand[1][1] = min(l.operand[1][1], l.jot)
	for start := range 2 {
		for end := range 2 {
			l.sequence[start][end] = min(l.operand[start][end], join(&fun.sequence, &arg.operand, start, end))
		}
	}
	l.Total = l.sequence[1][1]
	return l
}

// A mixer writes Lazy K in the shortest mixture of its notations.
type mixer struct {
	store   *term.Store
	lengths []Length // by term
	todo    []mixedPart
}

// A mixedPart is text to write, or else a term to write in one of its ways.
type mixedPart struct {
	text       string
	t          term.Term
	isOperand  bool
	start, end int // as for edges
}

// Mixed writes t in Lazy K, with whichever of parentheses,
// backticks and Jot are shortest. The text reads back as a term that is
// extensionally equal to t.
func (w *Writer) Mixed(out io.Writer, t term.Term) error {
	s := w.Store
	m := mixer{store: s, lengths: make([]Length, t+1), todo: []mixedPart{{t: t, start: 1, end: 1}}}
	for t := range s.Nodes(t) {
		if fun, arg := s.Parts(t); fun != term.None {
			m.lengths[t] = mixedLength(&m.lengths[fun], &m.lengths[arg])
		} else if t <= term.I {
			m.lengths[t] = LazyK.SymbolLength(t)
		} else {
			return w.machine(out, t, LazyK) // which refuses it
		}
	}
	text := w.stream(out)
	for len(m.todo) > 0 && text.ok() {
		p := m.todo[len(m.todo)-1]
		m.todo = m.todo[:len(m.todo)-1]
		text.add(m.begin(p))
	}
	return text.flush()
}

// begin returns the first text of p, and notes what is to follow.
func (m *mixer) begin(p mixedPart) string {
	if p.t == term.None {
		return p.text
	}
	fun, arg := m.store.Parts(p.t)
	if fun == term.None {
		return machineCodes(LazyK)[p.t]
	}
	whole, f, x := &m.lengths[p.t], &m.lengths[fun], &m.lengths[arg]
	length := whole.operand[p.start][p.end]
	switch {
	case !p.isOperand && join(&f.sequence, &x.operand, p.start, p.end) <= length:
		m.pair(mixedPart{t: fun, start: p.start}, &f.sequence, arg, p.end)
		return ""
	case length == whole.jot && length < MaxLength && p.start == 1 && p.end == 1:
		return m.jot(p.t)
	case length == 2+join(&f.sequence, &x.operand, 1, 1):
		m.todo = append(m.todo, mixedPart{text: ")"})
		m.pair(mixedPart{t: fun, start: 1}, &f.sequence, arg, 1)
		return "("
	}
	m.pair(mixedPart{t: fun, isOperand: true, start: 1}, &f.operand, arg, p.end)
	return "`"
}

// pair notes a function, whose lengths are given, and then its argument. Only
// one of them may have a digit where they meet.
func (m *mixer) pair(fun mixedPart, lengths *edges, arg term.Term, end int) {
	x := &m.lengths[arg].operand
	if lengths[fun.start][1]+x[0][end] < lengths[fun.start][0]+x[1][end] {
		fun.end = 1
	}
	m.todo = append(m.todo, mixedPart{t: arg, isOperand: true, start: 1 - fun.end, end: end}, fun)
}

// jot returns t in Jot, given that mixedLength has found a way.
func (m *mixer) jot(t term.Term) string {
	var digits []byte
	for !m.store.IsSymbol(t) {
		switch fun, arg := m.store.Parts(t); {
		case fun == term.S && arg == term.K:
			digits, t = append(digits, '0'), term.I
		case fun == term.S:
			digits = append(digits, '1')
			_, t = m.store.Parts(arg)
		default:
			digits = append(digits, '0')
			t, _ = m.store.Parts(fun)
		}
	}
	slices.Reverse(digits)
	return jotSymbol(t) + string(digits)
}
