package tower_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/flatten"
	"skiff/term"
	"skiff/term/termtest"
)

// modulus is a multiple of 10^20, of every prime p up to 43, and of each p − 1,
// so the residue of an exponent gives that of its power. It is below 2^128.
var modulus, _ = new(big.Int).SetString(strconv.FormatInt(9*7*11*13*17*19*23*29*31*37*41*43, 10)+strings.Repeat("0", 20), 10)

// reduce keeps a number below the modulus as it is, and a bigger one as the
// modulus plus its residue, which is as good an exponent.
func reduce(z *big.Int) *big.Int {
	if z.Cmp(modulus) < 0 {
		return z
	}
	z = new(big.Int).Mod(z, modulus)
	return z.Add(z, modulus)
}

func plus(x, y *big.Int) *big.Int  { return reduce(new(big.Int).Add(x, y)) }
func times(x, y *big.Int) *big.Int { return reduce(new(big.Int).Mul(x, y)) }

func minus(x, y *big.Int) *big.Int {
	if x.Cmp(modulus) >= 0 {
		x = new(big.Int).Add(x, modulus)
	}
	return reduce(new(big.Int).Sub(x, y))
}

func power(x, y *big.Int) *big.Int {
	if y.BitLen() <= 7 {
		return reduce(new(big.Int).Exp(x, y, nil))
	}
	return plus(new(big.Int).Exp(x, y, modulus), modulus)
}

// A reader evaluates the usual grammar of arithmetic.
type reader struct {
	t      *testing.T
	tokens []string
	names  map[string]*big.Int
}

func (r *reader) take(token string) bool {
	found := len(r.tokens) > 0 && r.tokens[0] == token
	if found {
		r.tokens = r.tokens[1:]
	}
	return found
}

func (r *reader) sum() *big.Int {
	for z := r.product(); ; {
		switch {
		case r.take("+"):
			z = plus(z, r.product())
		case r.take("-"):
			z = minus(z, r.product())
		default:
			return z
		}
	}
}

func (r *reader) product() *big.Int {
	z := r.atom()
	if r.take("^") {
		z = power(z, r.atom())
	}
	if r.take("*") {
		z = times(z, r.product())
	}
	return z
}

func (r *reader) atom() *big.Int {
	if r.take("(") {
		z := r.sum()
		if !r.take(")") {
			r.t.Fatalf("no ) before %v", r.tokens)
		}
		return z
	}
	token := r.tokens[0]
	r.tokens = r.tokens[1:]
	if z, ok := new(big.Int).SetString(token, 10); ok {
		return reduce(z)
	}
	if r.names[token] == nil {
		r.t.Fatalf("%q is not defined to the right of its use", token)
	}
	return r.names[token]
}

var spacer = strings.NewReplacer("(", " ( ", ")", " ) ", "*", " * ", "^", " ^ ")

// evaluateText returns the reduced value of what Number.String wrote.
func evaluateText(t *testing.T, text string) string {
	r := reader{t: t, names: map[string]*big.Int{}}
	clauses := strings.Split("result = "+strings.Replace(text, " where ", ", ", 1), ", ")
	for _, clause := range slices.Backward(clauses) {
		name, body, _ := strings.Cut(clause, " = ")
		r.tokens = strings.Fields(spacer.Replace(body))
		z := r.sum()
		if len(r.tokens) > 0 || r.names[name] != nil {
			t.Fatalf("bad clause %q", clause)
		}
		r.names[name] = z
	}
	return r.names["result"].String()
}

// Flat sizes are the towers that users see, and have huge exponents.
func TestTextOfFlatSizes(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(3, 4))
	var terms []term.Term
	for range 500 {
		terms = append(terms, termtest.Random(s, r, 5+r.IntN(200), term.S, term.K))
	}
	for _, shape := range termtest.Shapes() {
		terms = append(terms, termtest.Shape(s, shape, 20_000))
	}
	for range 20 { // spines that turn left and right at random
		in := term.X
		for range 2000 {
			if side := termtest.Random(s, r, 1+r.IntN(1+len(terms)%4), term.X); r.IntN(2) == 0 {
				in = s.Apply(in, side)
			} else {
				in = s.Apply(side, in)
			}
		}
		terms = append(terms, in)
	}
	one, two := big.NewInt(1), big.NewInt(2)
	for _, in := range terms {
		want := term.Fold(s, in, func(term.Term) *big.Int { return one }, func(_ term.Term, m, n *big.Int) *big.Int {
			switch {
			case n.Cmp(one) == 0:
				return plus(m, one)
			case m.Cmp(one) == 0:
				return times(two, n)
			}
			return plus(times(minus(m, two), power(two, minus(n, one))), plus(times(two, n), one))
		})
		size := flatten.Size(s, in)
		text, digits := size.String(), want.String()
		if got := evaluateText(t, text); got != digits {
			t.Fatalf("%s has the size %.200s, which is %s and should be %s", s.Brief(in), text, got, digits)
		}
		if got, want := must(size.Last(nil)), digits[max(len(digits)-20, 0):]; got != want {
			t.Errorf("%.200s ends in %s, want %s", text, got, want)
		}
		if len(text) > 1000+60*s.CountNodes(in) {
			t.Errorf("%d nodes take %d bytes", s.CountNodes(in), len(text))
		}
	}
}
