package term

import "errors"

// These are the errors of an engine that is given what it cannot reduce.
var (
	ErrNone   = errors.New("there is no term to reduce")
	ErrLambda = errors.New("a lambda must be compiled to combinators before it is reduced")
)
