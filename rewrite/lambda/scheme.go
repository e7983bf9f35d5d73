package lambda

import "skiff/term"

// A Scheme is a set of clauses for bracket abstraction. The zero Scheme has
// only Curry's three:
//
//	[x] x   = I
//	[x] M   = K M                  if M lacks x
//	[x] M N = S ([x] M) ([x] N)
type Scheme struct {
	Eta   bool // [x] M x = M, if M lacks x
	Tromp bool // John Tromp's five clauses that save bits in S and K
	NoS   bool // W (B (C f) g) stands for S f g; this needs B, C and W below

	// Beta keeps every lambda waiting for its argument, as Eta alone does not:
	// λx. M x gives B I M and not M. So the beta normal form is kept. It needs B.
	Beta bool

	// Each of these turns on a clause that puts in the given symbol, which
	// must have the rule shown. None leaves the clause off.
	B      term.Term // B f g x = f (g x)
	C      term.Term // C f g x = f x g
	W      term.Term // W f x = f x x
	M      term.Term // M x = x x
	T      term.Term // T x f = f x
	V      term.Term // V x y f = f x y
	KI     term.Term // KI x y = y
	BStar  term.Term // B* k f g x = k (f (g x))
	CPrime term.Term // C' k f g x = k (f x) g
	SPrime term.Term // S' k f g x = k (f x) (g x)
}

// substitution returns a code that acts as S f g.
func (c *Compiler) substitution(f, g code) code {
	by := &c.scheme
	if by.M|by.SPrime|by.W == term.None {
		return c.combinator(term.S, f, g)
	}
	if g == closed(term.I) && by.M != term.None && f == g {
		return c.combinator(by.M)
	}
	if k, p, ok := c.composed(f, by.SPrime); ok {
		return c.combinator(by.SPrime, k, p, g)
	}
	switch {
	case g == closed(term.I) && by.W != term.None:
		return c.combinator(by.W, f)
	case by.NoS:
		return c.combinator(by.W, c.combinator(by.B, c.combinator(by.C, f), g))
	}
	return c.combinator(term.S, f, g)
}

// composition returns a code that acts as B f g.
func (c *Compiler) composition(f, g code) code {
	if p, q, ok := c.composed(g, c.scheme.BStar); ok {
		return c.combinator(c.scheme.BStar, f, p, q)
	}
	return c.combinator(c.scheme.B, f, g)
}

// exchange returns a code that acts as C f g.
func (c *Compiler) exchange(f, g code) code {
	by := &c.scheme
	if k, p, ok := c.composed(f, by.CPrime); ok {
		return c.combinator(by.CPrime, k, p, g)
	}
	if by.T != term.None && f == closed(term.I) {
		return c.combinator(by.T, g)
	}
	if by.V != term.None && by.T != term.None {
		if head, _ := c.parts(f); head == closed(by.T) {
			c.added--
			_, p := c.take(f)
			return c.combinator(by.V, p, g)
		}
	}
	return c.combinator(by.C, f, g)
}

// composed takes m apart if it is B f g, and if the scheme has the combinator
// that would take that B's place.
func (c *Compiler) composed(m code, replacement term.Term) (f, g code, ok bool) {
	if replacement == term.None {
		return f, g, false
	}
	partial, g := c.parts(m)
	head, f := c.parts(partial)
	if head != closed(c.scheme.B) {
		return f, g, false
	}
	c.added--
	_, g = c.take(m)
	_, f = c.take(partial)
	return f, g, true
}

// constant returns a code that acts as K m.
func (c *Compiler) constant(m code) code {
	if c.scheme.KI != term.None && m == closed(term.I) {
		c.added--
		return c.combinator(c.scheme.KI)
	}
	if c.scheme.Tromp && m.isClosed() {
		// S K M is the identity for every M, so S K is a shorter K I.
		if fun, _ := c.parts(m); m == closed(term.I) || c.isSK(fun) {
			return c.combinator(term.S, c.combinator(term.K))
		}
	}
	return c.combinator(term.K, m)
}

func (c *Compiler) isSK(m code) bool {
	if !m.isClosed() {
		return false
	}
	fun, arg := c.store.Parts(m.term())
	return fun == term.S && arg == term.K
}

// regroup rewrites fun arg to a term with x less deep or less often in it, by
// rules 5 to 8 of Tromp's "Binary Lambda Calculus and Combinatory Logic".
// Below, M and N are closed.
func (c *Compiler) regroup(x, fun, arg code) (code, bool) {
	startsClosed := func(m code) bool { return m.isCell() && c.cells[m.ref].fun.isClosed() }
	switch {
	case arg == x && fun.isCell() && c.cells[fun.ref].fun == x: // x L x
		_, l := c.take(fun)
		return c.combinator(term.S, c.combinator(term.S), c.combinator(term.K), x, l), true
	case fun.isClosed() && startsClosed(arg): // M (N L)
		n, l := c.take(arg)
		return c.combinator(term.S, c.constant(fun), n, l), true
	case startsClosed(fun) && arg.isClosed(): // M L N
		m, l := c.take(fun)
		return c.combinator(term.S, m, c.constant(arg), l), true
	case startsClosed(fun) && startsClosed(arg) && c.same(c.cells[fun.ref].arg, c.cells[arg.ref].arg): // M L (N L)
		m, l := c.take(fun)
		n, _ := c.take(arg)
		return c.combinator(term.S, m, n, l), true
	}
	return code{}, false
}
