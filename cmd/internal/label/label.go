// Package label writes and measures the names and numbers in pictures and charts.
package label

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Columns measures text for a terminal, in the same way under every locale.
func Columns(text string) int { return (&runewidth.Condition{}).StringWidth(text) }

// Shorten makes text safe to show in so many columns. What does not print is
// escaped, and a long text loses its middle, since names differ at either end.
func Shorten(text string, most int) string {
	var shown strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	if Columns(shown.String()) <= most {
		return shown.String()
	}
	runes := []rune(shown.String())
	for keep := min(most-1, len(runes)-1); ; keep-- {
		cut := string(runes[:keep-keep/3]) + "…" + string(runes[len(runes)-keep/3:])
		if Columns(cut) <= most || keep == 0 {
			return cut
		}
	}
}

// Ems bounds the width of r in a monospaced font, or in whichever font a
// viewer falls back on.
func Ems(r rune) float64 {
	switch {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case r < 0x800: // Latin, Greek, Cyrillic, Hebrew, Arabic
		return 0.62
	case unicode.In(r, unicode.So, unicode.Tamil, unicode.Malayalam, unicode.Myanmar):
		return 1.3
	}
	return 1.02
}

// Count writes n with commas, or roughly if it is too long to take in.
func Count(n uint64) string {
	if n >= 1e12 {
		return Magnitude(math.Log10(float64(n)))
	}
	return Commas(strconv.FormatUint(n, 10))
}

// Commas groups digits in threes.
func Commas(digits string) string {
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Magnitude writes 10^log to two digits.
func Magnitude(log float64) string {
	mantissa, exponent := Scientific(log)
	return fmt.Sprintf("≈%.1fe%.0f", mantissa, exponent)
}

// Scientific splits 10^log into a mantissa of two digits and an exponent.
func Scientific(log float64) (mantissa, exponent float64) {
	exponent = math.Floor(log)
	mantissa = math.Round(math.Pow(10, log-exponent+1)) / 10
	if mantissa == 10 {
		return 1, exponent + 1
	}
	return mantissa, exponent
}
