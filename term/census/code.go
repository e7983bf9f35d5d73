package census

import (
	"math/big"

	"skiff/term"
	"skiff/term/limit"
)

// A code is a term in prefix notation. Its shape is a Łukasiewicz word: the
// first i opens add up to at least i, for each i < n, and all n to n − 1.
// Shapes are listed in falling lexicographic order.
type code struct {
	opens  []int32 // for each symbol, the applications that start at it
	labels []int32 // for each symbol, its index in basis
	basis  []term.Symbol

	atoms, stack []term.Term // spare memory for build
}

// first returns the code of the first term.
func (c *Census) first(m *limit.Meter) (*code, error) {
	if err := m.Reserve(8 * int64(c.n)); err != nil {
		return nil, err
	}
	code := &code{opens: make([]int32, c.n), labels: make([]int32, c.n), basis: c.basis}
	code.opens[0] = int32(c.n - 1)
	return code, nil
}

// next moves to the following term, if there is one.
func (c *code) next() bool {
	for i := len(c.labels) - 1; i >= 0; i-- {
		c.labels[i]++
		if int(c.labels[i]) < len(c.basis) {
			return true
		}
		c.labels[i] = 0
	}
	// Take an application from the last symbol that can spare one, and open
	// it, with all the later ones, at the symbol after.
	later := int32(0)
	for i := len(c.opens) - 2; i >= 0; i-- {
		if c.opens[i] > 0 && int(later) < len(c.opens)-2-i {
			c.opens[i]--
			c.opens[i+1] = later + 1
			return true
		}
		later += c.opens[i]
		c.opens[i] = 0
	}
	return false
}

// unrank returns the code of the term that has rank terms before it.
func (c *Census) unrank(m *limit.Meter, rank *big.Int) (*code, error) {
	code, err := c.first(m)
	if err != nil || rank.Sign() == 0 {
		return code, err
	}
	shape, labels := new(big.Int).QuoRem(rank, c.labellings(), new(big.Int))
	base, small := big.NewInt(int64(len(c.basis))), new(big.Int)
	for i := c.n - 1; i >= 0; i-- {
		labels.QuoRem(labels, base, small)
		code.labels[i] = int32(small.Int64())
		if err := m.Spend(len(labels.Bits())); err != nil {
			return nil, err
		}
	}

	// The ways to finish a shape are a ballot number, and those that go on
	// with an application are a simple fraction of them, so no table is kept.
	code.opens[0] = 0
	ways, err := catalan(m, c.n-1)
	if err != nil {
		return nil, err
	}
	opening := new(big.Int)
	for apps, symbols := int64(c.n-1), int64(c.n); apps > 0; {
		if err := m.Spend(len(ways.Bits())); err != nil {
			return nil, err
		}
		holes := symbols - apps
		opening.Mul(ways, small.SetInt64((holes+1)*apps))
		opening.Quo(opening, small.SetInt64(holes*(apps+symbols-1)))
		if shape.Cmp(opening) < 0 {
			ways.Set(opening)
			code.opens[int64(c.n)-symbols]++
			apps--
		} else {
			ways.Sub(ways, opening)
			shape.Sub(shape, opening)
			symbols--
		}
	}
	return code, nil
}

// build empties s and makes the term there.
func (c *code) build(m *limit.Meter, s *term.Store) (term.Term, error) {
	s.Reset()
	atoms, stack := c.atoms[:0], c.stack[:0]
	for _, sym := range c.basis {
		atoms = append(atoms, s.Intern(sym))
	}
	for i := len(c.opens) - 1; i >= 0; i-- {
		t := atoms[c.labels[i]]
		for range c.opens[i] {
			if err := m.Tick(); err != nil {
				return term.None, err
			}
			t, stack = s.Apply(t, stack[len(stack)-1]), stack[:len(stack)-1]
		}
		stack = append(stack, t)
	}
	c.atoms, c.stack = atoms, stack
	return stack[0], nil
}
