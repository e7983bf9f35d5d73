package plot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/label"
)

// A value is a chart.Value, with the arithmetic that the scales need.
type value chart.Value

// lowest returns v with as few tens as a float64 allows.
func (v value) lowest() value {
	for v.Height > 0 && v.Top < 308 {
		v = value{v.Height - 1, math.Pow(10, v.Top)}
	}
	return v
}

// log returns log10 of v, which is +Inf if a float64 cannot hold it.
func (v value) log() float64 {
	if v.Height == 0 {
		return math.Log10(v.Top)
	}
	v = (value{v.Height - 1, v.Top}).lowest()
	if v.Height == 0 {
		return v.Top
	}
	return math.Inf(1)
}

// slog returns the super-logarithm of v: 0 for 1, 1 for 10, 2 for 10^10, 3 for
// 10^10^10, and in between, the last logarithm that it takes to get under 1.
func (v value) slog() float64 {
	v = v.lowest()
	if v.Top < 1 {
		return v.Top - 1
	}
	for v.Top >= 1 {
		v = value{v.Height + 1, math.Log10(v.Top)}
	}
	return float64(v.Height-1) + v.Top
}

// String writes v briefly, with ^ before each superscript.
func (v value) String() string {
	v = v.lowest()
	switch {
	case v.Height == 0 && v.Top < 1e7:
		return number(math.Round(v.Top*1000) / 1000)
	case v.log() < 1e7:
		mantissa, exponent := label.Scientific(v.log())
		return fmt.Sprintf("%.1f×10^%.0f", mantissa, exponent)
	}
	for v.Top >= 1e4 {
		v = value{v.Height + 1, math.Log10(v.Top)}
	}
	if v.slog() > tallestSpelt {
		return fmt.Sprintf("10↑↑%.1f", v.slog())
	}
	return strings.Repeat("10^", v.Height) + strconv.FormatFloat(v.Top, 'f', 1, 64)
}

// number writes x in full, less any rounding error.
func number(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'f', -1, 64), ".")
	text := strings.TrimSuffix(label.Commas(whole)+"."+fraction, ".")
	if x < 0 {
		return "−" + text
	}
	return text
}

// A scale maps values to positions along an axis.
type scale uint8

const (
	linear scale = iota
	logarithmic
	iterated
)

// pickScale returns the plainest scale on which the greatest value does not
// flatten the others.
func pickScale(series []chart.Series) scale {
	var logs []float64
	least, most := math.Inf(1), 0.0
	for _, s := range series {
		for i, v := range s.Y {
			log := max(value(v).log(), 0)
			least, most = min(least, log), max(most, log)
			if i%(len(s.Y)/1000+1) == 0 { // a sample will do for the median
				logs = append(logs, log)
			}
		}
	}
	slices.Sort(logs)
	switch {
	case most < 9 && most-least <= 2:
		return linear
	case most < 30 || most < 1e7 && most < 10*logs[len(logs)/2]:
		return logarithmic
	}
	return iterated
}

// at returns the position of v. Only the linear scale has a place for values
// under 1; on the others they lie at 1.
func (s scale) at(v value) float64 {
	switch s {
	case logarithmic:
		return max(v.log(), 0)
	case iterated:
		return max(v.slog(), 0)
	}
	return v.lowest().Top
}

func (s scale) String() string {
	return [...]string{linear: "linear scale", logarithmic: "log scale", iterated: "iterated-log scale"}[s]
}

const tallestSpelt = 4 // tens in a label; a taller tower is written with arrows

// ticks returns marks at round values, from 0 to most or just past it.
func (s scale) ticks(most float64, whole bool) []plot.Tick {
	if s == iterated && most <= tallestSpelt {
		return towerTicks(most)
	}
	ticks := linearTicks(0, most, whole || s != linear)
	for i, t := range ticks {
		switch {
		case s == linear:
		case s == logarithmic && most <= 6 || t.Value == 0:
			ticks[i].Label = number(math.Pow(10, t.Value))
		case s == logarithmic:
			ticks[i].Label = fmt.Sprintf("10^%.0f", t.Value)
		default:
			ticks[i].Label = "10↑↑" + t.Label
		}
	}
	return ticks
}

// towerTicks marks 1, 10, 100, 10^10, 10^100, 10^10^10 and so on.
func towerTicks(most float64) []plot.Tick {
	ticks := []plot.Tick{{Value: 0, Label: "1"}}
	for i := 0; ticks[i].Value < most; i++ {
		v := value{i / 2, [...]float64{10, 100}[i%2]}
		ticks = append(ticks, plot.Tick{Value: v.slog(), Label: strings.Repeat("10^", v.Height) + number(v.Top)})
	}
	return ticks
}

// linearTicks covers least to most in steps of 1, 2 or 5 times a power of ten.
func linearTicks(least, most float64, whole bool) (ticks []plot.Tick) {
	if least == most {
		most += max(1, math.Abs(most)/100)
	}
	const steps = 7
	rough := max((most-least)/steps, math.Abs(most)*1e-12)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range [...]float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	for i := math.Floor(least / step); i <= math.Ceil(most/step); i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: number(i * step)})
	}
	return ticks
}
