package term

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"skiff/term/limit"
)

// ExactSize returns the number of symbols in t as a tree, however many.
func (s *Store) ExactSize(t Term) *big.Int {
	size, _ := s.ExactSizeWithin(nil, t) // no meter, so no error
	return size
}

// ExactSizeWithin is ExactSize under a meter. A size can have as many bits as
// the DAG has nodes, so the time is quadratic at worst: a message should use
// BriefSize.
func (s *Store) ExactSizeWithin(m *limit.Meter, t Term) (*big.Int, error) {
	if s.Size(t) != Huge {
		return new(big.Int).SetUint64(s.Size(t)), nil
	}
	order, err := s.postorderWithin(m, t)
	if err != nil {
		return nil, err
	}
	s.order = order
	// Each size is dropped after its last use, since keeping them all would
	// take quadratic memory.
	lastUse := make([]int, len(order))
	for i, v := range order {
		lastUse[v.fun], lastUse[v.arg] = i, i
	}
	sizes := make([]*big.Int, len(order))
	size := func(i uint32) *big.Int {
		if sizes[i] == nil {
			return new(big.Int).SetUint64(s.Size(order[i].t))
		}
		return sizes[i]
	}
	words := int64(2 * len(order)) // in lastUse, sizes and the numbers in it
	unpolled := 0                  // the words added since the last poll
	for i, v := range order {
		if s.Size(v.t) != Huge {
			continue
		}
		fun, arg := size(v.fun), size(v.arg)
		sum := new(big.Int)
		for _, part := range [...]uint32{v.fun, v.arg} {
			if lastUse[part] == i && sizes[part] != nil {
				sum, sizes[part] = sizes[part], nil
				words -= int64(len(sum.Bits()))
			}
		}
		sizes[i] = sum.Add(fun, arg)
		words += int64(len(sum.Bits()))
		unpolled += len(sum.Bits())
		if unpolled > 1<<16 {
			unpolled = 0
			if err := m.Reserve(words * bits.UintSize / 8); err != nil {
				return nil, err
			}
		}
	}
	return sizes[len(order)-1], nil
}

// BriefSize returns the number of symbols in t for a message, in time linear in
// the DAG. It is exact up to 100 digits, and past that is like "about 9.90e301029".
func (s *Store) BriefSize(m *limit.Meter, t Term) (string, error) {
	if s.Size(t) != Huge {
		return strconv.FormatUint(s.Size(t), 10), nil
	}
	size, err := FoldWithin(m, s, t,
		func(Term) scaled { return scaled{frac: 0.5, exp: 1} },
		func(_ Term, fun, arg scaled) scaled { return fun.add(arg) })
	if err != nil {
		return "", err
	}
	exponent, fraction := math.Modf((math.Log2(size.frac) + float64(size.exp)) * (math.Ln2 / math.Ln10))
	if exponent >= 100 {
		return fmt.Sprintf("about %.2fe%.0f", math.Floor(100*math.Pow(10, fraction))/100, exponent), nil
	}
	exact, err := s.ExactSizeWithin(m, t)
	if err != nil {
		return "", err
	}
	return exact.String(), nil
}

// A scaled is frac·2^exp: a float whose exponent cannot overflow.
type scaled struct {
	frac float64
	exp  int
}

func (x scaled) add(y scaled) scaled {
	if x.exp < y.exp {
		x, y = y, x
	}
	frac, carry := math.Frexp(x.frac + math.Ldexp(y.frac, y.exp-x.exp))
	return scaled{frac, x.exp + carry}
}
