package parser

import (
	"path/filepath"
	"strings"

	"skiff/term/choice"
)

// Names says how words of several letters are read. *Names is a flag value.
type Names uint8

const (
	Auto    Names = iota // by the word rules
	Words                // no word splits
	Letters              // every word that is not defined, bound or quoted splits
	Lower                // as Letters, and s, k and i are S, K and I
)

func namesChoices() []string { return []string{"auto", "words", "letters", "lower"} }

func (n Names) String() string         { return namesChoices()[n] }
func (n *Names) Set(name string) error { return choice.Set(n, name, namesChoices()) }
func (*Names) Type() string            { return "mode" }

// A Notation is a way to spell terms. *Notation is a flag value.
type Notation uint8

const (
	Plain    Notation = iota // S (K S) K
	Tight                    // S(KS)K
	Wolfram                  // s[k[s]][k]
	Unlambda                 // ``s`ksk
	Iota                     // *i*i*ii
	Jot                      // 11100
	BCL                      // 11011000100
	LazyK                    // any mixture of Tight, Unlambda, Iota and Jot, over S, K and I
	Lambda                   // λx y. y x
	Lam                      // \x\y y x, as in John Tromp's .lam files, where no word splits
	BLC                      // 00000110110, binary lambda calculus
	BLC8                     // BLC with eight bits to a byte
	LaTeX                    // \lambda x\,y.\,y\,x
)

func notationChoices() []string {
	return []string{"plain", "tight", "wolfram", "unlambda", "iota", "jot", "bcl", "lazyk", "lambda", "lam", "blc", "blc8", "latex"}
}

func (n Notation) String() string         { return notationChoices()[n] }
func (n *Notation) Set(name string) error { return choice.Set(n, name, notationChoices()) }
func (*Notation) Type() string            { return "notation" }

// Machine reports whether n holds nothing but terms over S, K and I.
func (n Notation) Machine() bool { return Unlambda <= n && n <= LazyK }

// Binary reports whether n is binary lambda calculus, which holds nothing but
// closed lambda terms.
func (n Notation) Binary() bool { return n == BLC || n == BLC8 }

// Nameless reports whether n has no names, and so no definitions or checks.
func (n Notation) Nameless() bool { return n.Machine() || n.Binary() }

// NotationOf returns the notation that a file's name implies, if it implies
// one. The notation decides how the file's words are read, too.
func NotationOf(file string) (n Notation, implied bool) {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".lazy":
		return LazyK, true
	case ".lam":
		return Lam, true
	case ".blc":
		return BLC, true
	case ".blc8":
		return BLC8, true
	}
	return Plain, false
}
