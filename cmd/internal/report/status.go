package report

import (
	"fmt"
	"slices"
)

// A Status is an exit code.
type Status int

// These are the exit codes of every command but run, which has its program's too.
const (
	OK          Status = 0
	BadInput    Status = 1 // or a file could not be read or written
	BadUsage    Status = 2
	NoAnswer    Status = 3 // a limit was reached, or there is no normal form
	Refuted     Status = 4 // a check said no
	Interrupted Status = 130
)

// Worse returns the code that wins when both apply.
func (s Status) Worse(other Status) Status {
	order := []Status{NoAnswer, Refuted, BadInput, BadUsage, Interrupted}
	if s == OK || slices.Index(order, other) > slices.Index(order, s) {
		return other
	}
	return s
}

// A Failure is an error that sets its own exit code.
type Failure struct {
	Status Status
	Err    error
}

// Failf returns a *Failure, with a message as fmt.Errorf makes one.
func Failf(status Status, format string, args ...any) error {
	return &Failure{status, fmt.Errorf(format, args...)}
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Advice is an error with a word on what to do about it. The two are kept
// apart so that the flag which lifts a limit can be named between them.
type Advice struct {
	Err  error
	Text string
}

// Advise returns err as an *Advice.
func Advise(err error, text string) error { return &Advice{err, text} }

func (a *Advice) Error() string { return a.Err.Error() + "; " + a.Text }
func (a *Advice) Unwrap() error { return a.Err }
