package tower

import (
	"math/big"
	"sync"

	"skiff/term/limit"
)

const (
	// wideBits is the length of the longest exponent of 2 that can give an
	// exponent of 10 of MaxDigits digits, and a little more.
	wideBits = 3328
	// fineBits is the precision, after the point, of a logarithm.
	fineBits = 160
)

// leading returns up to 20 first digits of n, and the exponent of 10 that the
// first stands for. It returns no digits if that exponent is over MaxDigits
// digits long, or if none is certain.
func (n Number) leading(m *limit.Meter) (digits string, exponent *big.Int, err error) {
	if text, ok := n.Decimal(MaxDigits); ok {
		return text[:min(len(text), shown)], big.NewInt(int64(len(text) - 1)), nil
	}
	if err := n.findBounds(m); err != nil {
		return "", nil, err
	}
	if (bound{2, wideBits - 1}).less(n.interval().hi) {
		return "", nil, nil
	}
	lo, err := evaluate(m, floating{down}, n)
	if err != nil {
		return "", nil, err
	}
	hi, err := evaluate(m, floating{up}, n)
	if err != nil {
		return "", nil, err
	}
	loDigits, exponent := floating{down}.decimal(lo)
	hiDigits, hiExponent := floating{up}.decimal(hi)
	if exponent.Cmp(hiExponent) != 0 || len(exponent.String()) > MaxDigits {
		return "", nil, nil
	}
	return commonPrefix(loDigits, hiDigits), exponent, nil
}

// A float is mant·2^exp, with an exponent of any length. It is exact, with an
// exp of 0, if it has at most wideBits bits. So it can be an exponent in turn.
type float struct{ mant, exp *big.Int }

// floating is the arithmetic of floats, rounded one way.
type floating struct{ direction }

func (floating) word(k int64) float { return float{big.NewInt(k), new(big.Int)} }

func (f floating) lshAdd(a, b, c float) float {
	a.exp = new(big.Int).Add(a.exp, b.mant)
	exp := a.excess()
	if other := c.excess(); other.Cmp(exp) > 0 {
		exp = other
	}
	mant := f.align(a, exp)
	return float{mant.Add(mant, f.align(c, exp)), exp}
}

// excess returns how many bits x has past wideBits.
func (x float) excess() *big.Int {
	z := big.NewInt(int64(x.mant.BitLen() - wideBits))
	if z.Add(z, x.exp).Sign() < 0 {
		z.SetInt64(0)
	}
	return z
}

// align returns x in units of 2^exp, which must be at least its excess.
func (f floating) align(x float, exp *big.Int) *big.Int {
	z := new(big.Int).Sub(x.exp, exp)
	if z.Sign() >= 0 {
		return z.Lsh(x.mant, uint(z.Uint64()))
	}
	drop := uint(2 * wideBits) // all of it
	if z.Neg(z).BitLen() < 32 {
		drop = uint(z.Uint64())
	}
	z.Rsh(x.mant, drop)
	if f.direction == up {
		z.Add(z, big.NewInt(1))
	}
	return z
}

// decimal returns the first 20 digits of a bound on x, and the exponent of 10
// that the first stands for.
func (f floating) decimal(x float) (digits string, exponent *big.Int) {
	logs := logarithms()
	// x is m·2^e, with m in [1, 2). Split e·ln 2 into exponent·ln 10 + rest.
	e := big.NewInt(int64(x.mant.BitLen() - 1))
	m := new(big.Int).Lsh(x.mant, fineBits)
	m.Rsh(m, uint(e.Uint64()))
	e.Add(e, x.exp)
	exponent, rest := new(big.Int).QuoRem(e.Mul(e, logs.of2), logs.of10, new(big.Int))
	m.Mul(m, exp(rest.Rsh(rest, logBits-fineBits)))
	// That is good to 150 bits or so, of which 128 are trusted.
	m.Add(m, rest.Lsh(big.NewInt(int64(f.direction)), 2*fineBits-128))
	m.Mul(m, rest.Exp(big.NewInt(10), big.NewInt(shown), nil)).Rsh(m, 2*fineBits)
	text := m.String()
	return text[:shown], exponent.Add(exponent, big.NewInt(int64(len(text)-1-shown)))
}

// exp returns e^x by its series, with fineBits after the point of each.
func exp(x *big.Int) *big.Int {
	sum, divisor := new(big.Int), new(big.Int)
	for i, term := int64(1), new(big.Int).Lsh(big.NewInt(1), fineBits); term.Sign() > 0; i++ {
		sum.Add(sum, term)
		term.Mul(term, x).Rsh(term, fineBits).Quo(term, divisor.SetInt64(i))
	}
	return sum
}

// logBits is the precision of logarithms: enough for the longest exponent, the
// fraction, and a lost unit for each term of a series.
const logBits = wideBits + fineBits + 32

// logarithms returns ln 2 and ln 10, with logBits after the point.
var logarithms = sync.OnceValue(func() (logs struct{ of2, of10 *big.Int }) {
	// ln((k+1)/(k-1)) = 2/k + 2/3k³ + 2/5k⁵ + …
	series := func(k int64) *big.Int {
		sum, term, power := new(big.Int), new(big.Int), new(big.Int).Lsh(big.NewInt(2*k), logBits)
		for i := int64(1); power.Quo(power, big.NewInt(k*k)).Sign() > 0; i += 2 {
			sum.Add(sum, term.Quo(power, big.NewInt(i)))
		}
		return sum
	}
	logs.of2, logs.of10 = series(3), series(9) // the latter is ln 10/8 so far
	logs.of10.Add(logs.of10, new(big.Int).Mul(logs.of2, big.NewInt(3)))
	return logs
})
