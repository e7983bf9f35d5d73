package parser

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"skiff/term"
)

// A frame is a bracket, a lambda or the like that is still open.
type frame struct {
	left term.Term // what it is the argument of, if anything
	v    term.Term // a lambda's variable, None for a bracket, or one of the marks
}

// The marks say what opened a frame. No Store has so many terms.
const (
	backtick     term.Term = math.MaxUint32 - iota // an application in a prefix notation
	star                                           // one of Iota's
	iota1                                          // not a frame, but the combinator ι, until its argument is known
	bindingMark                                    // the value in a let, which is being read
	valueMark                                      // left is the value of the let variable in the frame below
	squareMark                                     // Wolfram's f[
	infixMark                                      // Wolfram's f \[Application]
	functionMark                                   // Wolfram's Application[
	firstMark    = functionMark
)

const missingTerm = "a term is missing here"

// term reads one side of the statement, in the notation that it shows.
func (r *reader) term(side token) (term.Term, error) {
	r.text = r.source[:side.end]
	r.start, r.layout = skipSpace(r.text, side.start), 0
	r.stack, r.tightDots, r.lets = r.stack[:0], r.tightDots[:0], letState{}
	r.memo.forget()
	switch text, from := r.text[r.start:], r.st.dialect.from; {
	case from.Binary():
		return r.blc()
	case from.Machine():
		return r.machine(from)
	case text == "" && side.end == 0:
		return term.None, r.st.Errorf(0, noLeftSide)
	case text == "":
		return term.None, r.st.Errorf(side.end, missingTerm)
	case text[0] == '`':
		return r.machine(Unlambda)
	case r.wolfram && r.showsWolfram(text):
		return r.wolframTerm()
	}
	r.reserve()
	return r.nest()
}

// reserve makes room at once for a long term, if the limit on memory allows.
func (r *reader) reserve() {
	const long = 1 << 18
	if len(r.text)-r.start < long {
		return
	}
	// A spaced term has an application for each space.
	nodes := int(min(uint64(strings.Count(r.text[r.start:], " ")), r.maxSymbols()))
	if most := r.parser.Limits.Memory; most == 0 || r.bytes()+2*int64(nodes)*term.NodeBytes <= most {
		r.store.Reserve(nodes)
	}
}

// apply applies left, if there is one, to t.
func (r *reader) apply(left, t term.Term) term.Term {
	if left == term.None {
		return t
	}
	return r.store.Apply(left, t)
}

func (r *reader) push(f frame) error {
	r.stack = append(r.stack, f)
	if len(r.stack) < cap(r.stack) {
		return nil
	}
	return r.grow()
}

// grow doubles the stack, which append alone would copy five times over.
func (r *reader) grow() error {
	r.stack = append(make([]frame, 0, max(64, 2*len(r.stack))), r.stack...)
	return r.meter.Poll()
}

// nest reads a term of words, parentheses and phrases. Its t is the
// application so far in the innermost frame.
func (r *reader) nest() (t term.Term, err error) {
	text := r.text
	for i := r.start; i < len(text) && err == nil; {
		switch c := text[i]; {
		case c == ' ':
			i++
		case inWord(c):
			key, end := uint64(c), i+1
			for ; end < len(text) && inWord(text[end]); end++ {
				key = key<<8 | uint64(text[end])
			}
			if end-i > 8 || end < len(text) && (text[end] == '@' || text[end] >= utf8.RuneSelf) {
				key, end = 0, symbolEnd(text, i)
			}
			switch sym := r.memo.get(key); sym {
			case term.None:
				t, end, err = r.word(t, i, end, key)
			case splitsAgain:
				t, err = r.split(t, text[i:end], i)
			default:
				t, err = r.apply(t, sym), r.count(i)
			}
			i = pastSpace(text, end)
		case c == '(':
			t, err = term.None, r.push(frame{left: t})
			i++
		case c == ')':
			n := len(r.stack) - 1
			if n < 0 || t == term.None || r.stack[n].v != term.None {
				t, err = r.endBracket(t, i)
				if err != nil {
					break
				}
				n = len(r.stack) - 1
			}
			t, r.stack = r.apply(r.stack[n].left, t), r.stack[:n]
			i = pastSpace(text, i+1)
		default:
			t, i, err = r.rare(t, i)
		}
	}
	if err != nil || len(r.stack) == 0 {
		return t, err
	}
	t, err = r.endBodies(t, len(text))
	switch {
	case err != nil || len(r.stack) == 0:
		return t, err
	case r.stack[len(r.stack)-1].v == bindingMark:
		return t, r.unfinishedLet()
	}
	return t, r.unclosed(len(text))
}

// pastSpace steps over a space at text[i]. It compiles to no branch, where one
// could not be predicted.
func pastSpace(text string, i int) int {
	step := 0
	if i < len(text) && text[i] == ' ' {
		step = 1
	}
	return i + step
}

// endBracket ends all that is open inside the bracket that text[i] closes.
func (r *reader) endBracket(t term.Term, i int) (term.Term, error) {
	t, err := r.endBodies(t, i)
	switch {
	case err != nil:
		return t, err
	case len(r.stack) == 0:
		return t, r.st.Errorf(i, `this ")" closes nothing`)
	case r.stack[len(r.stack)-1].v == bindingMark:
		return t, r.unfinishedLet()
	case t == term.None:
		return t, r.st.Errorf(strings.LastIndexByte(r.text[:i], '('), "these parentheses hold no term")
	}
	return t, nil
}

// rare reads what is at text[i], and is no ASCII word, space or parenthesis.
func (r *reader) rare(t term.Term, i int) (_ term.Term, next int, err error) {
	text := r.text
	if next = skipSpace(text, i); next > i {
		if t != term.None && len(r.lets.open) > 0 {
			if m := r.phraseAt(next); m.role == nextBinding {
				return r.readPhrase(t, next, m)
			}
		}
		return t, next, nil
	}
	if next = symbolEnd(text, i); next > i {
		return r.word(t, i, next, 0)
	}
	if m := r.phraseAt(i); m.role != noPhrase {
		return r.readPhrase(t, i, m)
	}
	if text[i] == '^' {
		return r.repeat(t, i)
	}
	return t, i, r.stray(i)
}

// stray reports the character at text[i], which starts nothing.
func (r *reader) stray(i int) error {
	rest := r.text[i:]
	if _, n := sign(rest); n > 0 {
		if err := r.unclosed(len(r.text)); err != nil {
			return err
		}
		return r.st.Errorf(i, `"%s" cannot stand inside a term`, rest[:n])
	}
	if prefixLen(rest, "//", "/.") > 0 {
		return r.st.Errorf(i, "skiff does not read Wolfram's //, //. or /. and here they start no comment: give the term alone, and each rule as a statement; a comment starts with #")
	}
	if end := wordEnd(rest, 1); rest[0] == '"' && end < len(rest) && rest[end] >= utf8.RuneSelf {
		i += end // the fault is inside the quotes
	}
	return r.st.Errorf(i, "%s", unexpected(r.text[i:]))
}

// unclosed reports the innermost bracket that is open at offset i, if any is.
func (r *reader) unclosed(i int) error {
	for depth := 0; i > r.start; {
		i--
		if weight := weights[r.text[i]]; weight != special {
			depth += int(weight)
		}
		if depth > 0 {
			return r.st.Errorf(i, `this "%c" is never closed`, r.text[i])
		}
	}
	return nil
}

// repeat reads the "^n" at text[i], which follows the first of n copies.
func (r *reader) repeat(t term.Term, i int) (_ term.Term, next int, err error) {
	sym := t
	if _, arg := r.store.Parts(t); arg != term.None {
		sym = arg
	}
	before := strings.TrimSuffix(r.text[r.start:i], `"`)
	if t == term.None || !strings.HasSuffix(before, "R") && !strings.HasSuffix(before, "F") || len(r.store.Symbol(sym).Name) > 1 {
		return t, i, r.st.Errorf(i, `"^" follows only R or F, as in R^3`)
	}
	rest := r.text[i+1:]
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	n, _ := strconv.ParseUint(digits, 10, 64) // the largest on overflow
	// Skiff writes a count as an expression only if it has over 1,000 digits.
	expression := false
	if strings.HasPrefix(rest, "(") {
		count, _, _ := strings.Cut(rest, ")")
		expression = strings.Contains(count, "^")
	}
	if expression || n > r.maxSymbols()-r.symbols+1 {
		return t, i, r.tooMany(i + 1)
	}
	if n == 0 {
		return t, i, r.st.Errorf(i+1, `"^" needs a count of 1 or more, as in R^3`)
	}
	for ; n > 1 && err == nil; n-- {
		t, err = r.store.Apply(t, sym), r.count(i)
	}
	return t, i + 1 + len(digits), err
}
