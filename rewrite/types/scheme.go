package types

// A scheme is a type that is copied for each use. Its parts come before the
// whole, which is last.
type scheme struct {
	parts []part
	// open says that the term behind it has a free symbol, so that it holds
	// for the current graph alone.
	open bool
}

// A part of a scheme is one of three things. An arrow has from and to, each one
// more than an index in parts. A type that every use shares has only to, which
// is its ref. A variable has neither.
type part struct{ from, to int32 }

// bytes returns the memory of s and of its entry in a table.
func (s scheme) bytes() int64 { return 8*int64(cap(s.parts)) + 128 }

// generalize returns the scheme in which the nodes of root at the level, or
// deeper, are copied for each use.
func (g *graph) generalize(root ref, level int32) (scheme, error) {
	var s scheme
	g.startWalk()
	_, err := g.walk(root, level, func(r ref, n *node) int32 {
		var p part
		if n.level < level {
			p.to = int32(r)
		} else if n.from != 0 {
			p = part{g.valueOf(n.from), g.valueOf(n.to)}
		}
		s.parts = append(s.parts, p)
		return int32(len(s.parts))
	})
	if err != nil {
		return s, err
	}
	// Sharing can double a type at each level of a term, so this cannot wait
	// until the whole term has its type.
	return s, g.meter.Limits().Fits(uint64(len(s.parts)))
}

// instantiate returns a fresh copy of s.
func (g *graph) instantiate(s scheme) (ref, error) {
	if err := g.reserve(len(s.parts)); err != nil {
		return 0, err
	}
	copies := append(g.stack[:0], 0)
	for _, p := range s.parts {
		if p.from == 0 && p.to != 0 {
			copies = append(copies, ref(p.to))
		} else {
			copies = append(copies, g.arrow(copies[p.from], copies[p.to]))
		}
	}
	g.stack = copies
	return copies[len(s.parts)], nil
}

// numeral returns the principal type of λf x. f (f (… x)), with n of f.
func (g *graph) numeral(n uint64) ref {
	a, b := g.variable(), g.variable()
	switch n {
	case 0:
		return g.arrow(a, g.arrow(b, b))
	case 1:
		f := g.arrow(a, b)
		return g.arrow(f, f)
	}
	f := g.arrow(a, a)
	return g.arrow(f, f)
}
