// Package lambda works on lambda terms, which are [term.Store.Lambda] nodes.
// It knows nothing of names and their definitions.
//
// A [Compiler] turns lambdas into combinators by bracket abstraction, under a
// [Scheme]. [Recursive] turns recursive definitions into fixed points.
package lambda
