package step

import (
	"fmt"
	"iter"

	"skiff/term"
	"skiff/term/limit"
)

// A Derivation is a reduction that a person steers. Each step may take any
// redex, or follow any strategy, and can be taken back. It does no I/O, and is
// valid until its store is reset.
//
// The methods that work take a meter, so that each move has limits of its own.
// One that returns an error has changed nothing.
type Derivation struct {
	rewriter rewriter
	lines    []Line
}

// A Line is one term of a derivation.
type Line struct {
	Term  term.Term
	Rules []term.Symbol // the distinct rules of the step that led here; none for the first line
}

// NewDerivation returns the derivation that has t as its only line.
func NewDerivation(m *limit.Meter, s *term.Store, system System, t term.Term) (*Derivation, error) {
	d := &Derivation{rewriter: rewriter{store: s, system: system}, lines: []Line{{Term: t}}}
	if err := d.rewriter.scan(m, t); err != nil {
		return nil, err
	}
	return d, nil
}

// Lines returns the terms so far. It is valid until the next move.
func (d *Derivation) Lines() []Line { return d.lines }

// Steps returns the number of steps from the first line to the last.
func (d *Derivation) Steps() int { return len(d.lines) - 1 }

// Term returns the term of the last line.
func (d *Derivation) Term() term.Term { return d.lines[d.Steps()].Term }

// Redexes yields every redex of Term, outer before inner and left before right.
// There may be nearly as many as Term has symbols.
func (d *Derivation) Redexes() iter.Seq[Redex] { return d.rewriter.redexes(d.Term(), true) }

// Next yields the redexes that Step would contract, from left to right.
func (d *Derivation) Next(strategy Strategy) iter.Seq[Redex] {
	return d.rewriter.picks(d.Term(), strategy)
}

// Step takes one step by the strategy. It reports false if that finds no redex.
func (d *Derivation) Step(m *limit.Meter, strategy Strategy) (bool, error) {
	next, rules, err := d.rewriter.step(m, d.Term(), strategy)
	if err != nil || len(rules) == 0 {
		return false, err
	}
	d.lines = append(d.lines, Line{Term: next, Rules: rules})
	return true, nil
}

// A NoRedexError says that a term has too few redexes for the one asked for.
type NoRedexError struct {
	Count int // how many it has
}

func (e *NoRedexError) Error() string {
	return fmt.Sprintf("there is no such redex: the term has %d", e.Count)
}

// Contract contracts the redex that is i-th in Redexes, counting from 0.
func (d *Derivation) Contract(m *limit.Meter, i int) error {
	count := 0
	for redex := range d.Redexes() {
		if err := m.Tick(); err != nil {
			return err
		}
		if count != i {
			count++
			continue
		}
		next, err := d.rewriter.contract(m, d.Term(), redex.Place)
		if err != nil {
			return err
		}
		d.lines = append(d.lines, Line{Term: next, Rules: []term.Symbol{redex.Rule}})
		return nil
	}
	return &NoRedexError{Count: count}
}

// Back takes back the last step. It reports false if there is none.
func (d *Derivation) Back() bool {
	if d.Steps() == 0 {
		return false
	}
	d.lines = d.lines[:d.Steps()]
	return true
}
