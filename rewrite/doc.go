// Package rewrite gives names their meaning, and reduces terms by it.
//
// An [Env] holds the one table of rules: the built-in ones, those of the
// libraries in use, and the user's. An [Abstraction] compiles lambdas to
// combinators, but a definition also keeps them as they were typed:
// [Env.Inline] spells names out as lambdas, and [Env.Expand] as combinators.
// A [Reducer] evaluates, compares and traces terms under the rules.
package rewrite
