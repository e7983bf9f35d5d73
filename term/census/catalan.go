package census

import (
	"math/big"

	"skiff/term/limit"
)

// catalan returns (2n)! / (n! (n+1)!), the number of shapes with n
// applications. It multiplies out the prime factors, which Legendre's formula
// counts, because big.Int.Binomial takes quadratic time.
func catalan(m *limit.Meter, n int) (*big.Int, error) {
	if err := m.Reserve(4 * int64(n)); err != nil {
		return nil, err
	}
	var factors []int64
	composite := make([]bool, 2*n+1)
	for p := 2; p <= 2*n; p++ {
		if composite[p] {
			continue
		}
		if err := m.Spend(2 * n / p); err != nil {
			return nil, err
		}
		for multiple := 2 * p; multiple <= 2*n; multiple += p {
			composite[multiple] = true
		}
		for range inFactorial(p, 2*n) - inFactorial(p, n) - inFactorial(p, n+1) {
			factors = append(factors, int64(p))
		}
	}
	return product(m, factors)
}

// inFactorial returns how many times the prime p divides n!.
func inFactorial(p, n int) (times int) {
	for n /= p; n > 0; n /= p {
		times += n
	}
	return times
}

// product multiplies by halves, which keeps the operands of like length.
func product(m *limit.Meter, factors []int64) (*big.Int, error) {
	switch len(factors) {
	case 0:
		return big.NewInt(1), nil
	case 1:
		return big.NewInt(factors[0]), nil
	}
	left, err := product(m, factors[:len(factors)/2])
	if err != nil {
		return nil, err
	}
	right, err := product(m, factors[len(factors)/2:])
	if err != nil {
		return nil, err
	}
	return left.Mul(left, right), m.Spend(len(factors))
}
