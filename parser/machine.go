package parser

import (
	"strings"
	"unicode/utf8"

	"skiff/term"
)

const overrun = "the term is complete before this; each term starts on its own line"

// A decoder builds a term from its operators and leaves, in prefix order.
type decoder struct {
	reader *reader
	from   Notation
	done   term.Term // the term outside every frame
}

func (r *reader) machine(from Notation) (term.Term, error) {
	d := decoder{reader: r, from: from}
	if err := d.decode(); err != nil {
		return term.None, err
	}
	if n := len(r.stack) - 1; n >= 0 {
		if r.stack[n].v == term.None {
			return term.None, r.unclosed(len(r.text))
		}
		return term.None, d.truncated(len(r.text))
	}
	t := d.solid(d.done)
	r.symbols += r.store.Size(t)
	if r.symbols > r.maxSymbols() {
		return term.None, r.tooMany(r.start)
	}
	return t, nil
}

func (d *decoder) decode() (err error) {
	text, from := d.reader.text, d.from
	for i, due := d.reader.start, pollEvery; i < len(text) && err == nil; {
		if i > due {
			due, err = i+pollEvery, d.reader.meter.Poll()
			continue
		}
		c, next := text[i], i+1
		if c <= ' ' || c >= utf8.RuneSelf {
			if next = skipSpace(text, i); next > i {
				i = next
				continue
			}
			if from == Iota && strings.HasPrefix(text[i:], "ι") {
				c, next = 'i', i+len("ι")
			}
		}
		op := ops[from][c]
		if op == 0 {
			return d.reader.st.Errorf(i, "%s", foreign(text[i:], from))
		}
		if d.done != term.None && len(d.reader.stack) == 0 && from != LazyK {
			return d.reader.st.Errorf(i, overrun)
		}
		switch op {
		case '`':
			err = d.reader.push(frame{v: backtick})
		case '*':
			err = d.reader.push(frame{v: star})
		case '(':
			err = d.reader.push(frame{})
		case ')':
			err = d.close(i)
		case 's':
			d.add(term.S)
		case 'k':
			d.add(term.K)
		case 'I':
			d.add(term.I)
		case 'i':
			if n := len(d.reader.stack) - 1; from == Iota || n >= 0 && d.reader.stack[n].v == star {
				d.add(iota1)
			} else {
				d.add(term.I)
			}
		case '0': // BCL: 00 is K and 01 is S
			if next = skipSpace(text, next); next == len(text) {
				return d.truncated(next)
			}
			if text[next] != '0' && text[next] != '1' {
				return d.reader.st.Errorf(next, "%s", foreign(text[next:], from))
			}
			d.add(term.K - term.Term(text[next]-'0'))
			next++
		case 'j':
			next, err = d.jot(i)
		}
		i = next
	}
	return err
}

// ops says what a byte does in a machine notation, as the Lazy K character
// that does so, or '0' for a leaf of BCL, 'j' for Jot, 'b' for BLC, and 0 for nothing.
var ops = [...][256]byte{
	Unlambda: {'`': '`', 's': 's', 'S': 's', 'k': 'k', 'K': 'k', 'i': 'I', 'I': 'I'},
	Iota:     {'*': '*', '0': '*', 'i': 'i', '1': 'i'},
	Jot:      {'0': 'j', '1': 'j'},
	BCL:      {'0': '0', '1': '`'},
	BLC:      {'0': 'b', '1': 'b'},
	BLC8:     {'0': 'b', '1': 'b'},
	LazyK: {'`': '`', '*': '*', '(': '(', ')': ')', '0': 'j', '1': 'j',
		's': 's', 'S': 's', 'k': 'k', 'K': 'k', 'i': 'i', 'I': 'I'},
}

// foreign says that the character that starts text is no part of a notation.
func foreign(text string, from Notation) string {
	alphabet := [...]string{
		Unlambda: "skiff reads the pure part of Unlambda: `, s, k and i",
		Iota:     "Iota is made of * and i",
		Jot:      "Jot is made of 0 and 1",
		BCL:      "BCL is made of 0 and 1",
		BLC:      "BLC is made of 0 and 1",
		LazyK:    "Lazy K is made of S, K, I, s, k, i, `, *, 0, 1 and parentheses",
	}
	return unexpected(text) + "; " + alphabet[from]
}

func (d *decoder) truncated(i int) error {
	if d.reader.st.dialect.from != d.from {
		return d.reader.st.Errorf(i, "an argument is missing here; read a term of several lines with --from unlambda")
	}
	return d.reader.st.Errorf(i, "an argument is missing here")
}

// add hands a complete term to the innermost frame, and ends each that it fills.
func (d *decoder) add(t term.Term) {
	for n := len(d.reader.stack) - 1; n >= 0; n-- {
		f := &d.reader.stack[n]
		if f.left == term.None || f.v == term.None {
			f.left = d.join(f.left, t)
			return
		}
		t, d.reader.stack = d.join(f.left, t), d.reader.stack[:n]
	}
	d.done = d.join(d.done, t)
}

func (d *decoder) close(i int) error {
	n := len(d.reader.stack) - 1
	if n < 0 {
		return d.reader.st.Errorf(i, `this ")" closes nothing`)
	}
	f := d.reader.stack[n]
	if f.v != term.None {
		return d.truncated(i)
	}
	if d.reader.stack = d.reader.stack[:n]; f.left == term.None {
		f.left = term.I
	}
	d.add(f.left)
	return nil
}

// join applies fun, if there is one, to arg. Since ι x = x S K, Iota's
// spellings of I, K and S come out as those combinators.
func (d *decoder) join(fun, arg term.Term) term.Term {
	s := d.reader.store
	switch {
	case fun == term.None:
		return arg
	case fun != iota1:
		return s.Apply(fun, d.solid(arg))
	case arg == iota1:
		return term.I
	case arg == term.I:
		return s.Apply(term.S, term.K)
	case arg == term.K:
		return term.S
	}
	if f, a := s.Parts(arg); f == term.S && a == term.K {
		return term.K
	}
	return s.ApplyAll(arg, term.S, term.K)
}

// solid spells a lone ι as S (S I (K S)) (K K).
func (d *decoder) solid(t term.Term) term.Term {
	if t != iota1 {
		return t
	}
	s := d.reader.store
	return s.ApplyAll(term.S, s.ApplyAll(term.S, term.I, s.Apply(term.K, term.S)), s.Apply(term.K, term.K))
}
