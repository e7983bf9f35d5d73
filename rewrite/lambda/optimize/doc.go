// Package optimize rewrites a term to a cheaper one that behaves the same. The
// cost is either steps, for Compile, or size, for Shrink.
//
// Both start alike. A simplifier applies each function to fresh variables and
// takes every step that copies nothing, which recovers the lambdas that the
// combinators stand for, drops what is unused, and inlines what is used once.
//
// Compile also inlines small functions, and turns each lambda into a rule for
// the graph machine. Shrink searches among equal lambda terms for the one whose
// bracket abstraction is smallest.
//
// A result is equal to its source only extensionally, and may have another
// normal form.
package optimize
