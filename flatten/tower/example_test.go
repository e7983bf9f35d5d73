package tower_test

import (
	"fmt"

	"skiff/flatten/tower"
)

func Example() {
	one := tower.New(1)
	n := one.Lsh(tower.New(82_589_933)).Sub(1) // a Mersenne prime
	digits := must(n.Digits(nil))
	fmt.Println(n, "has", digits, "digits")
	fmt.Println(must(n.Approx(nil)), "ends in", must(n.Last(nil)))
	fmt.Println(must(one.LshAdd(n, n).Approx(nil)))
	// Output:
	// 2^82589933 - 1 has 24862048 digits
	// 1.4889444574204132554e24862047 ends in 37951210325217902591
	// 10^10^2.48e7
}
