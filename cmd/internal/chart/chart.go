// Package chart describes charts, which package plot draws. It has no
// dependencies, so code that only gathers the data stays small.
package chart

import (
	"fmt"
	"math"
	"slices"
)

// A Value is the number 10^10^…^Top, with Height tens. It is never negative.
type Value struct {
	Height int
	Top    float64
}

// A Series is one line, or one bar in each group.
type Series struct {
	Name string
	X    []float64 // one for each Y; bars need none
	Y    []Value
}

// A Chart shows series as lines. With Groups it shows them as bars side by
// side, Y[i] in group i; more than 24 groups become dots over their numbers.
type Chart struct {
	Title  string
	XLabel string // what X or the groups are
	YLabel string // what the values are; the scale's name is added
	Series []Series
	Groups []string
}

// Check returns an error if a series is of the wrong length, or has a value
// that no axis can show.
func (c Chart) Check() error {
	for _, s := range c.Series {
		places := len(s.X)
		if len(c.Groups) > 0 {
			places = len(c.Groups)
		}
		if len(s.Y) != places {
			return fmt.Errorf("series %q has %d values for %d places", s.Name, len(s.Y), places)
		}
		if slices.ContainsFunc(s.X, func(x float64) bool { return !(math.Abs(x) < 1e300) }) ||
			slices.ContainsFunc(s.Y, func(v Value) bool { return v.Height < 0 || !(v.Top >= 0 && v.Top <= math.MaxFloat64) }) {
			return fmt.Errorf("series %q has a value that cannot be plotted", s.Name)
		}
	}
	return nil
}
