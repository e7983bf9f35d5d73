package tower

import (
	"fmt"
	"math/big"
	"math/bits"

	"skiff/term/limit"
)

// shown is how many digits Last and Approx give.
const shown = 20

// Last returns the last 20 digits of n, or all of them if it has no more.
func (n Number) Last(m *limit.Meter) (string, error) {
	if text, ok := n.Decimal(shown); ok {
		return text, nil
	}
	// The Chinese remainder theorem, with the inverse of 5^20 modulo 2^20.
	const inverse = 967377
	r, err := evaluate(m, modular{}, n)
	if err != nil {
		return "", err
	}
	z := new(big.Int).SetUint64((r.twos - r.fives) * inverse % (1 << shown))
	z.Mul(z, big.NewInt(fives)).Add(z, new(big.Int).SetUint64(r.fives))
	return fmt.Sprintf("%0*d", shown, z), nil
}

const fives = 95367431640625 // 5^20

// A residue is a number modulo 2^64 and modulo 5^20, and so modulo 10^20.
type residue struct {
	twos, fives uint64
	word        bool // twos is the whole number; otherwise that is well over 64
}

// modular is the arithmetic of residues. The powers of 2 modulo 5^20 repeat
// every 4·5^19, which divides 10^20. So an exponent's own residue is enough,
// and one modulus serves every level of a tower.
type modular struct{}

func (modular) word(k int64) residue {
	return residue{uint64(k), uint64(k%fives+fives) % fives, true}
}

func (modular) lshAdd(a, b, c residue) residue {
	z := residue{twos: c.twos, fives: a.fives}
	if b.word {
		z.twos += a.twos << b.twos
	}
	// As 5^20 is 1 modulo 4, e equals b modulo 4 as well as modulo 5^20.
	e := b.fives + (b.twos-b.fives)%4*fives
	for square := uint64(2); e > 0; e, square = e/2, mulFives(square, square) {
		if e%2 == 1 {
			z.fives = mulFives(z.fives, square)
		}
	}
	z.fives = (z.fives + c.fives) % fives
	return z
}

func mulFives(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	_, rem := bits.Div64(hi, lo, fives)
	return rem
}
