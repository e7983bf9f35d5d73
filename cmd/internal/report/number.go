package report

import "strconv"

// Decimal returns n in decimal.
func Decimal(n uint64) string { return strconv.FormatUint(n, 10) }

// Count returns a number of things, as in "1 step" and "2 steps".
func Count[N int | uint64](n N, thing string) string { return Plural(Decimal(uint64(n)), thing) }

// Plural is Count for a number that is text already.
func Plural(number, thing string) string {
	if number == "1" {
		return "1 " + thing
	}
	return number + " " + thing + "s"
}
