// Package limit bounds the work on one term, in the same way for every stage.
package limit

import (
	"cmp"
	"context"
	"fmt"
)

// A Set holds the bounds on the work on one term. Zero lifts a bound.
type Set struct {
	Steps  uint64 // reduction steps
	Input  uint64 // symbols in a statement
	Output uint64 // symbols in a result
	Memory int64  // bytes held at one time, the term.Store included

	// Budget, if set, is a larger bound on memory of which Memory is this
	// work's share. An Error gives that figure, as it is the one a user chose.
	Budget int64

	// Watch, if set, hears of each poll of a Meter that passes. It may block, and an
	// error from it stops the work.
	Watch func(steps uint64, bytes int64) error
}

// check says whether work may go on to have taken so many steps and to hold so
// many bytes.
func (l Set) check(ctx context.Context, steps uint64, bytes int64) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case l.Steps != 0 && steps > l.Steps:
		return &Error{Kind: Steps, Max: l.Steps}
	case l.Memory != 0 && bytes > l.Memory:
		return &Error{Kind: Memory, Max: uint64(cmp.Or(l.Budget, l.Memory))}
	case l.Watch != nil:
		return l.Watch(steps, bytes)
	}
	return nil
}

// Fits says whether a result may have so many symbols.
func (l Set) Fits(symbols uint64) error {
	if l.Output != 0 && symbols > l.Output {
		return &Error{Kind: Output, Max: l.Output}
	}
	return nil
}

// A Kind names one of the bounds in a Set.
type Kind uint8

const (
	Steps Kind = iota
	Input
	Output
	Memory
)

// An Error says that work stopped at a bound.
type Error struct {
	Kind Kind
	Max  uint64
}

func (e *Error) Error() string {
	if e.Kind == Memory {
		return "over the limit of " + Bytes(int64(e.Max)) + " of memory"
	}
	unit := [...]string{Steps: "step", Input: "symbol", Output: "symbol"}[e.Kind]
	if e.Max != 1 {
		unit += "s"
	}
	return fmt.Sprintf("over the limit of %d %s%s", e.Max, unit, [...]string{Input: " in a statement", Output: " of output"}[e.Kind])
}

// Bytes returns an amount of memory as people write it, such as 64MiB.
func Bytes(n int64) string {
	switch {
	case n >= 1<<30:
		return fmt.Sprintf("%.4gGiB", float64(n)/(1<<30))
	case n >= 1<<20:
		return fmt.Sprintf("%.4gMiB", float64(n)/(1<<20))
	}
	return fmt.Sprintf("%d bytes", n)
}
