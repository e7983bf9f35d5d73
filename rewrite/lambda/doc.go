// Package lambda works on lambda terms, which are [term.Store.Lambda] nodes.
// It knows nothing of names and their definitions.
//
// A [Compiler] turns lambdas into combinators by bracket abstraction, under a
// [Scheme], and [Clauses] takes the same steps one at a time. [Recursive] turns
// recursive definitions into fixed points. [Substitute] is the beta step.
package lambda
