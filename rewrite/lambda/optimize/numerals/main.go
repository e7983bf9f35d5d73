// Numerals writes the table of short Church numerals, to the file that is its
// argument. Each entry is a term F such that F B is the numeral. It takes two minutes.
//
// It starts from 0 and 1, and makes new numerals from known ones by arithmetic,
// and by trying every small term as a function of one.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
)

const (
	last       = 256
	maxContext = 7  // symbols in a term that is tried as a function
	maxTried   = 16 // the last numeral that it is tried on
)

// A node is a letter, or else an application.
type node struct {
	letter   byte
	fun, arg *node
	size     int
}

func letter(c byte) *node { return &node{letter: c, size: 1} }

func apply(fun *node, args ...*node) *node {
	for _, arg := range args {
		fun = &node{fun: fun, arg: arg, size: fun.size + arg.size}
	}
	return fun
}

// String returns t in Unlambda's notation. Like all here it recurses, on small terms.
func (t *node) String() string {
	if t.fun == nil {
		return string(t.letter)
	}
	return "`" + t.fun.String() + t.arg.String()
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: numerals FILE")
	}
	s, k, i := letter('s'), letter('k'), letter('i')
	without, with := search(apply(s, k, k), s, k), search(i, s, k, i)
	var text strings.Builder
	for n := range with {
		fmt.Fprintln(&text, n, without[n], with[n])
	}
	if err := os.WriteFile(os.Args[1], []byte(text.String()), 0o666); err != nil {
		log.Fatal(err)
	}
}

// search returns the shortest F that it finds for each numeral, over a basis
// that starts with S and K.
func search(identity *node, basis ...*node) [last + 1]*node {
	s, k := basis[0], basis[1]
	best := [last + 1]*node{apply(k, apply(s, k)), apply(s, k)}
	contexts := allTerms(basis)
	var tried [maxTried + 1]*node
	for improved := true; improved; {
		improved = false
		offer := func(n int, f *node) {
			if 0 <= n && n <= last && (best[n] == nil || f.size < best[n].size) {
				best[n], improved = f, true
			}
		}
		for m, x := range best {
			for n, y := range best {
				if x != nil && y != nil {
					offer(m+1, apply(s, s, x))
					offer(m+n, apply(s, apply(s, x, s), y))
					offer(m*n, apply(s, apply(s, identity, x), y))
					offer(power(m, n), apply(s, y, x))
				}
			}
		}
		for n := 0; n <= maxTried && !improved; n++ {
			if tried[n] == best[n] {
				continue
			}
			tried[n] = best[n]
			for _, context := range contexts {
				f := apply(context, tried[n])
				offer(value(f), f)
			}
		}
	}
	return best
}

// power returns base to the exponent, or something past the last numeral.
func power(base, exponent int) int {
	n := 1
	for ; exponent > 0 && n <= last; exponent-- {
		n *= base
	}
	return n
}

// allTerms returns the terms of up to maxContext symbols that hold no redex of K or I.
func allTerms(basis []*node) []*node {
	bySize, all := [][]*node{nil, basis}, basis
	for size := 2; size <= maxContext; size++ {
		var terms []*node
		for left := 1; left < size; left++ {
			for _, fun := range bySize[left] {
				if fun.letter == 'i' || fun.fun != nil && fun.fun.letter == 'k' {
					continue
				}
				for _, arg := range bySize[size-left] {
					terms = append(terms, apply(fun, arg))
				}
			}
		}
		bySize, all = append(bySize, terms), append(all, terms...)
	}
	return all
}

// value returns the numeral that f B is, or -1 if a few thousand steps do not show one.
func value(f *node) int {
	n, head, args := 0, apply(f, letter('b'), letter('f'), letter('x')), []*node(nil)
	for range 20000 {
		for ; head.fun != nil; head = head.fun {
			args = append(args, head.arg)
		}
		top := len(args) - 1
		switch c := head.letter; {
		case c == 'x' && top < 0:
			return n
		case c == 'f' && top == 0:
			n, head, args = n+1, args[0], args[:0]
		case c == 'i' && top >= 0:
			head, args = args[top], args[:top]
		case c == 'k' && top >= 1:
			head, args = args[top], args[:top-1]
		case c == 'b' && top >= 2:
			head, args = args[top], append(args[:top-2], apply(args[top-1], args[top-2]))
		case c == 's' && top >= 2:
			head, args = args[top], append(args[:top-2], apply(args[top-1], args[top-2]), args[top-2])
		default:
			return -1
		}
	}
	return -1
}
