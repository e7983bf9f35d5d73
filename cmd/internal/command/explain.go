package command

import (
	"context"
	"errors"

	"skiff/cmd/internal/report"
	"skiff/rewrite"
	"skiff/rewrite/search"
	"skiff/term/limit"
)

// A Verdict is what the user is told of an error.
type Verdict struct {
	Status report.Status
	// Word is the status in a record: error, limit, diverges or impossible.
	Word string
	// Remedy follows the message. It names the flag that lifts a limit, and
	// gives any advice.
	Remedy string
	// Cause is the error, less its advice.
	Cause error
}

// Message returns the verdict in words.
func (v Verdict) Message() string { return v.Cause.Error() + v.Remedy }

// Explain says what kind of failure err is, by its type.
func Explain(err error) Verdict {
	if advice, ok := err.(*report.Advice); ok {
		v := Explain(advice.Err)
		v.Remedy += "; " + advice.Text
		return v
	}
	v := Verdict{Status: report.NoAnswer, Word: "limit", Cause: err}
	over, isLimit := errors.AsType[*limit.Error](err)
	failure, isFailure := errors.AsType[*report.Failure](err)
	switch {
	case has[*rewrite.Divergence](err):
		v.Word = "diverges"
	case has[*search.Impossible](err):
		v.Word = "impossible"
	case has[*rewrite.Loop](err):
	case isLimit:
		v.Remedy = " (" + flagFor(over.Kind) + ")"
	case isFailure:
		v.Status = failure.Status
	case errors.Is(err, context.Canceled):
		v.Status, v.Cause = report.Interrupted, errors.New("interrupted")
	default:
		v.Status = report.BadInput
	}
	if v.Status != report.NoAnswer {
		v.Word = "error"
	}
	return v
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func flagFor(kind limit.Kind) string {
	return [...]string{limit.Steps: "--max-steps", limit.Input: "--max-input", limit.Output: "--max-output", limit.Memory: "--max-memory"}[kind]
}
