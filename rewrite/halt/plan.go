package halt

import (
	"iter"
	"math/rand/v2"
)

// A plan says which terms one attempt lumps together. Any plan is sound. Too
// coarse a one finds normal forms that are not there, and too fine a one has
// too many shapes, so the prover tries many.
type plan struct {
	effort int

	// The first so many applications keep their exact shapes, so that the
	// attempt begins with real steps and lumps together only what comes later.
	exact int
	// Later ones are cut off below this depth. A step down into a function
	// costs funCost of it, and one into an argument argCost.
	depth, funCost, argCost int
	labels                  labeling // what a wildcard recalls of the part that it replaces
	steps                   int      // that may be tried on an application, to shrink it before the cut
	lastFirst               bool     // a value's last argument is asked to halt before its first
}

// plans yields the plans for a term of so many applications, without end and
// with growing effort. They are drawn at random, but are the same every time.
func plans(applications int) iter.Seq[plan] {
	return func(yield func(plan) bool) {
		r := rand.New(rand.NewPCG(1, 2))
		oneOf := func(choices ...int) int { return choices[r.IntN(len(choices))] }
		for i := 0; ; i++ {
			p := plan{
				effort:    2000 * (i + 1),
				depth:     oneOf(2, 3, 3, 4, 4, 5, 6, 8, 11),
				funCost:   oneOf(1, 1, 2, 3),
				argCost:   oneOf(1, 2),
				labels:    labeling(r.IntN(int(labelings))),
				steps:     oneOf(0, 1, 3, 10),
				lastFirst: i%2 == 1,
			}
			if i == 0 {
				p = plan{effort: p.effort, depth: 4, funCost: 1, argCost: 2, steps: 1} // the best on its own
			}
			p.depth *= min(p.funCost, p.argCost)
			p.exact = applications + p.effort/oneOf(30, 100, 300, 1000)
			p.effort += 8 * applications
			if !yield(p) {
				return
			}
		}
	}
}

// A labeling is a small tree automaton, whose states label the wildcards.
type labeling uint8

const (
	unlabeled   labeling = iota
	bySpine              // the head symbol, and up to three arguments
	byState              // the state in the S automaton, reading every symbol as S
	byPureState          // the state in the S automaton, or mixed
	labelings            // how many there are
)

// A label is a state of a labeling.
type label int32

func (l labeling) ofSymbol(number int, isS bool) label {
	switch {
	case l == bySpine:
		return label(4 * number)
	case l == byPureState && !isS:
		return label(mixed)
	}
	return 0
}

func (l labeling) apply(fun, arg label) label {
	switch {
	case l == unlabeled, l == bySpine && fun%4 == 3:
		return fun
	case l == bySpine:
		return fun + 1
	}
	return label(state(fun).apply(state(arg)))
}
