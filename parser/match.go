package parser

// A role is where a phrase stands in its production. A phrase is the tokens of
// a lambda or a let up to its next term, and so the part that does not nest.
type role uint8

const (
	noPhrase     role = iota
	binder            // \x y.
	firstBinding      // let f x =
	nextBinding       // ; g x =
	letBody           // in
)

// lets returns the change that a phrase makes to the number of lets that have no in yet.
func (r role) lets() int { return [...]int{firstBinding: 1, letBody: -1}[r] }

// endsValue reports whether a phrase comes after the value of a binding.
func (r role) endsValue() bool { return r == nextBinding || r == letBody }

// A match is a phrase in a text.
type match struct {
	role   role
	broken bool   // the grammar takes only its start
	kinds  uint32 // a bit for each kind of token in it
	names  token
	end    int // of its last token, or if it is broken, where the fault is
}

func (m match) has(kind tokenKind) bool { return m.kinds&(1<<kind) != 0 }

// phraseAt returns the phrase that starts at text[i], if one does. If inLet is
// set, the value of a binding may end there. The role follows from the state at
// which the phrase starts, and from whether its term completes the production.
func (d dialect) phraseAt(text string, i int, inLet bool) (m match) {
	if inLet {
		switch last := d.follow(afterValue(), text, i, &m); {
		case last != nil && last.complete:
			m.role = letBody
			return m
		case m.end > i:
			m.role, m.broken = nextBinding, last == nil
			return m
		}
	}
	if i == len(text) || !opensPhrase[text[i]] {
		return match{}
	}
	last := d.follow(inTerm(), text, i, &m)
	switch {
	case m.end <= i:
	case last != nil && last.complete:
		m.role = binder
	case last != nil:
		m.role = firstBinding
	case !inWord(text[i]):
		m.role, m.broken = binder, true
	case d.from == Lam: // elsewhere, a let that no binding follows is a name
		m.role, m.broken = firstBinding, true
	}
	return m
}

// opensPhrase spares most words the grammar, and most programs the building of it.
var opensPhrase = firstBytes(lambdaToken, openToken, letToken, letrecToken)

func (d dialect) opensLet(text string, i int) bool {
	return d.phraseAt(text, i, false).role == firstBinding
}

// startsBinding reports whether text[i:] starts as f x = does.
func (d dialect) startsBinding(text string, i int) bool {
	return d.follow(inBinding(), text, i, new(match)) != nil
}

// follow lexes from text[i] on the tokens that the grammar allows in state s,
// until it wants a term. It fills in m, and returns the state after that term.
// If no tokens lead to a term, it returns nil, and m.end is as far as any got.
func (d dialect) follow(s *state, text string, i int, m *match) *state {
	start := skipSpace(text, i)
	for _, next := range s.next() {
		if next.kind == termToken {
			m.end = i
			return next
		}
		end, ok := d.tokenEnd(next.kind, text, start)
		if !ok {
			continue
		}
		farthest := m.end
		if end == start {
			end = i // an empty token adds no white space to the phrase
		}
		if last := d.follow(next, text, end, m); last != nil {
			m.kinds |= 1 << next.kind
			if next.kind == nameToken || next.kind == variablesToken || next.kind == headToken {
				m.names = token{next.kind, start, end}
			}
			return last
		}
		if end == i {
			m.end = farthest // nor does it begin one
		}
	}
	m.end = max(m.end, start)
	return nil
}
