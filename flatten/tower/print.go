package tower

import (
	"strconv"

	"skiff/term/limit"
)

// MaxDigits is the length of the longest number that String writes in decimal.
const MaxDigits = 1000

// maxDepth bounds the nesting of an expression, for the sake of its readers.
// A part that would lie deeper gets a name.
const maxDepth = 8

// String returns n in decimal if it has at most MaxDigits digits. Else it is
// an exact expression over + - * ^ and parentheses, of a length linear in the
// steps that built n:
//
//	2^a + 2*a + 1 where a = 2^b + 2*b + 1, b = 2^273 + 547
//
// The names run from a to z, then a1 to z1, and so on. Each is defined to the
// right of all its uses.
func (n Number) String() string {
	text, _ := n.Append(nil, nil) // no meter, so no error
	return string(text)
}

// Append appends to buf what String returns.
func (n Number) Append(m *limit.Meter, buf []byte) ([]byte, error) {
	if text, ok := n.appendDecimal(buf, MaxDigits); ok {
		return text, nil
	}
	order, err := postorder(m, n.x, make([]visit, 0, 32))
	if err != nil {
		return buf, err
	}
	p := printer(order)
	p.chooseNames()
	buf = p.sum(buf, n)
	separator := " where "
	for i := len(p) - 1; i >= 0; i-- {
		if err := m.Tick(); err != nil {
			return buf, err
		}
		if v := &p[i]; v.name != 0 {
			buf = append(appendName(append(buf, separator...), v.name), " = "...)
			buf, separator = p.definition(buf, v.a, v.b, v.c, 0), ", "
		}
	}
	return buf, nil
}

// A printer is the postorder of the expression that it writes. Its methods
// recurse into the nodes without a name, so no deeper than maxDepth.
type printer []visit

func (p printer) chooseNames() {
	names := int32(0)
	for i := len(p) - 1; i >= 0; i-- {
		v := &p[i]
		short := v.a.x == nil && v.b.x == nil && v.c.Is(0)
		if !short && (v.uses > 1 || v.depth >= maxDepth) {
			names++
			v.name, v.depth = names, 0
		}
		for _, part := range v.parts() {
			if part != nil {
				p[part.slot].depth = v.depth + 1
			}
		}
	}
}

// sum writes n with no parentheses round it.
func (p printer) sum(buf []byte, n Number) []byte {
	x := n.x
	if x == nil {
		return strconv.AppendInt(buf, n.add, 10)
	}
	name := p[x.slot].name
	if name == 0 && (n.shift == 0 || x.c.Is(0) && x.b.add+n.shift < wordLimit) {
		return p.definition(buf, x.a, Number{x.b.x, x.b.shift, x.b.add + n.shift}, x.c, n.add)
	}
	if n.shift != 0 {
		buf = append(p.power(buf, Number{add: n.shift}), '*')
	}
	return appendOffset(p.factor(buf, Number{x: x}), n.add)
}

// definition writes a·2^b + c + add, with the constants at its end as one.
func (p printer) definition(buf []byte, a, b, c Number, add int64) []byte {
	switch {
	case b.Is(0):
		buf = p.sum(buf, a)
	case a.Is(1):
		buf = p.power(buf, b)
	default:
		buf = p.power(append(p.factor(buf, a), '*'), b)
	}
	switch {
	case c.x == nil:
		return appendOffset(buf, c.add+add)
	case c.add+add < wordLimit:
		c.add, add = c.add+add, 0
	}
	return appendOffset(p.sum(append(buf, " + "...), c), add)
}

// factor writes n, in parentheses unless it is a word or a name.
func (p printer) factor(buf []byte, n Number) []byte {
	switch {
	case n.x == nil:
		return strconv.AppendInt(buf, n.add, 10)
	case n.shift == 0 && n.add == 0 && p[n.x.slot].name != 0:
		return appendName(buf, p[n.x.slot].name)
	}
	return append(p.sum(append(buf, '('), n), ')')
}

// power writes 2^e.
func (p printer) power(buf []byte, e Number) []byte {
	if e.x == nil && e.add < 10 {
		return strconv.AppendInt(buf, 1<<e.add, 10)
	}
	return p.factor(append(buf, "2^"...), e)
}

func appendOffset(buf []byte, k int64) []byte {
	switch {
	case k > 0:
		return strconv.AppendInt(append(buf, " + "...), k, 10)
	case k < 0:
		return strconv.AppendInt(append(buf, " - "...), -k, 10)
	}
	return buf
}

func appendName(buf []byte, name int32) []byte {
	buf = append(buf, 'a'+byte((name-1)%26))
	if name > 26 {
		buf = strconv.AppendInt(buf, int64(name-1)/26, 10)
	}
	return buf
}
