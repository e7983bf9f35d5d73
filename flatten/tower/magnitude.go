package tower

import (
	"fmt"
	"strconv"
	"strings"

	"skiff/term/limit"
)

// Approx returns the magnitude of n. Its digits are truncated, never rounded,
// and each is certain. As n grows it takes these forms:
//
//	4294967361                  up to 20 digits
//	1.7210191055309123083e19738 while the exponent has at most MaxDigits digits
//	10^10^1.29e9                a tower
//	(10^)^330 1.97e4            a tower of 330 tens
func (n Number) Approx(m *limit.Meter) (string, error) {
	if text, ok := n.Decimal(shown); ok {
		return text, nil
	}
	digits, exponent, err := n.leading(m)
	switch {
	case err != nil:
		return "", err
	case digits == "":
		return n.tower(), nil
	}
	return scientific(digits, exponent.String()), nil
}

// Brief returns n for a message: exact up to 100 digits, else "about" and Approx.
func (n Number) Brief(m *limit.Meter) (string, error) {
	if text, ok := n.Decimal(100); ok {
		return text, nil
	}
	approx, err := n.Approx(m)
	if err != nil {
		return "", err
	}
	return "about " + approx, nil
}

// tower writes n as a tower of tens.
func (n Number) tower() string {
	height, lo, hi := n.iterated()
	tens := strings.Repeat("10^", min(height, 6))
	if height > 6 {
		tens = fmt.Sprintf("(10^)^%d ", height)
	}
	// So many digits are the float's exact value, which must not be rounded.
	loDigits, loExponent, _ := strings.Cut(strconv.FormatFloat(lo, 'e', 400, 64), "e+")
	hiDigits, hiExponent, _ := strings.Cut(strconv.FormatFloat(hi, 'e', 400, 64), "e+")
	digits := commonPrefix(loDigits[:1]+loDigits[2:4], hiDigits[:1]+hiDigits[2:4])
	if digits == "" || loExponent != hiExponent {
		return fmt.Sprintf("%s[%g, %g]", tens, lo, hi)
	}
	return tens + scientific(digits, strings.TrimPrefix(loExponent, "0"))
}

// Digits returns how many decimal digits n has, if that count is certain and
// has at most MaxDigits digits itself. If not, it returns "".
func (n Number) Digits(m *limit.Meter) (string, error) {
	if text, ok := n.Decimal(shown); ok {
		return strconv.Itoa(len(text)), nil
	}
	digits, exponent, err := n.leading(m)
	if digits == "" {
		return "", err
	}
	return exponent.Add(exponent, exact{}.word(1)).String(), nil
}

// Iterated says that n is about 10^10^…^top, with the fewest tens that leave
// a top below 2^1000.
func (n Number) Iterated() (height int, top float64) {
	if k, ok := n.Uint64(); ok {
		return 0, float64(k)
	}
	height, lo, hi := n.iterated()
	return height, (lo + hi) / 2
}

func (n Number) iterated() (height int, lo, hi float64) {
	i := n.interval()
	for ; i.hi.height > 0; height++ {
		i = interval{down.log10(i.lo), up.log10(i.hi)}
	}
	return height, i.lo.top, i.hi.top
}

func scientific(digits, exponent string) string {
	return strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "e" + exponent
}

func commonPrefix(a, b string) string {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return a[:i]
}
