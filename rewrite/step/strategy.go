package step

import "skiff/term/choice"

// A Strategy chooses the redexes of each step. *Strategy is a flag value.
type Strategy uint8

const (
	Outer      Strategy = iota // leftmost-outermost, which finds every normal form
	Inner                      // leftmost-innermost
	Head                       // the head redex alone
	RightOuter                 // rightmost-outermost
	RightInner                 // rightmost-innermost
	Parallel                   // all outermost redexes at once, which also finds every normal form
)

// Strategies returns the name of each Strategy, by its value.
func Strategies() []string {
	return []string{
		Outer: "outer", Inner: "inner", Head: "head",
		RightOuter: "right-outer", RightInner: "right-inner", Parallel: "parallel",
	}
}

func (s Strategy) String() string { return Strategies()[s] }

// Set chooses the strategy by its name.
func (s *Strategy) Set(name string) error { return choice.Set(s, name, Strategies()) }

// Type names the flag's value in help.
func (*Strategy) Type() string { return "strategy" }

func (s Strategy) innermost() bool { return s == Inner || s == RightInner }

func (s Strategy) rightmost() bool { return s == RightOuter || s == RightInner }

// normalizing reports whether s ends whenever any strategy can reach the form
// that it aims for. Only then does a loop show that there is no such form.
func (s Strategy) normalizing() bool { return s == Outer || s == Head || s == Parallel }
