package tower

import (
	"math"
	"math/big"
	"strconv"
)

// exact is the arithmetic of math/big. Its exponents must be words.
type exact struct{}

func (exact) word(k int64) *big.Int { return big.NewInt(k) }

func (exact) lshAdd(a, b, c *big.Int) *big.Int {
	z := new(big.Int).Lsh(a, uint(b.Int64()))
	return z.Add(z, c)
}

// Big returns n as a big.Int, if it has at most maxBits bits. It refuses a
// much bigger number at once.
func (n Number) Big(maxBits int) (*big.Int, bool) {
	if n.log() >= min(int64(maxBits), wordLimit/4) {
		return nil, false
	}
	z, _ := evaluate(nil, exact{}, n) // no meter, so no error
	if z.BitLen() > maxBits {
		return nil, false
	}
	return z, true
}

// Uint64 returns n, if it fits. If not, it returns the largest uint64.
func (n Number) Uint64() (uint64, bool) {
	if n.x == nil {
		return uint64(n.add), true
	}
	return n.wideUint64()
}

func (n Number) wideUint64() (uint64, bool) {
	if z, ok := n.Big(64); ok {
		return z.Uint64(), true
	}
	return math.MaxUint64, false
}

// Decimal returns every digit of n, if there are at most maxDigits. It refuses
// at once a much bigger number, and any of over 2^31 bits.
func (n Number) Decimal(maxDigits int) (string, bool) {
	text, ok := n.appendDecimal(nil, maxDigits)
	return string(text), ok
}

func (n Number) appendDecimal(buf []byte, maxDigits int) ([]byte, bool) {
	var text []byte
	if n.x == nil {
		text = strconv.AppendInt(buf, n.add, 10)
	} else if z, ok := n.Big(int(min(float64(maxDigits)*(math.Ln10/math.Ln2)+2, math.MaxInt32))); ok {
		text = z.Append(buf, 10)
	}
	if text == nil || len(text)-len(buf) > maxDigits {
		return buf, false
	}
	return text, true
}
