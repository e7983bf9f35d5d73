package command

import (
	"math"
	"math/big"
	"slices"

	"skiff/cmd/internal/chart"
	"skiff/flatten/tower"
)

// A Plot gathers what --plot shows.
type Plot struct {
	Chart chart.Chart
	// Crowded says that some terms were left out, past the first MaxPlotted.
	Crowded bool
}

// MaxPlotted is how many curves, or groups of bars, can be told apart.
const MaxPlotted = 24

func (p *Plot) label(title, x, y string) {
	p.Chart.Title, p.Chart.XLabel, p.Chart.YLabel = title, x, y
}

// addSeries reports whether there was room for s.
func (p *Plot) addSeries(s chart.Series) bool {
	if len(p.Chart.Series) == MaxPlotted {
		p.Crowded = true
		return false
	}
	p.Chart.Series = append(p.Chart.Series, s)
	return true
}

// add adds a point to the series of that name, which it starts if need be.
func (p *Plot) add(name string, x float64, y chart.Value) {
	i := slices.IndexFunc(p.Chart.Series, func(s chart.Series) bool { return s.Name == name })
	if i < 0 {
		p.addSeries(chart.Series{Name: name, X: []float64{x}, Y: []chart.Value{y}})
		return
	}
	s := &p.Chart.Series[i]
	s.X, s.Y = append(s.X, x), append(s.Y, y)
}

func towerValue(n tower.Number) chart.Value {
	height, top := n.Iterated()
	return chart.Value{Height: height, Top: top}
}

func bigValue(n *big.Int) chart.Value {
	if top, _ := n.Float64(); !math.IsInf(top, 0) {
		return chart.Value{Top: top}
	}
	dropped := n.BitLen() - 64
	top, _ := new(big.Int).Rsh(n, uint(dropped)).Float64()
	return chart.Value{Height: 1, Top: math.Log10(top) + float64(dropped)*math.Log10(2)}
}

// A curve is the size of a term at each step. Past maxPoints it keeps the
// highest of each stretch of steps.
type curve struct {
	series  chart.Series
	stretch uint64
}

const maxPoints = 1 << 16

func (c *curve) add(step uint64, size *big.Int) {
	c.keep(float64(step), bigValue(size))
	if len(c.series.X) <= maxPoints {
		return
	}
	old := c.series
	c.series.X, c.series.Y = nil, nil
	c.stretch *= 2
	for i, x := range old.X {
		c.keep(x, old.Y[i])
	}
}

func (c *curve) keep(x float64, y chart.Value) {
	s := &c.series
	last := len(s.X) - 1
	if last < 0 || uint64(s.X[last])/c.stretch != uint64(x)/c.stretch {
		s.X, s.Y = append(s.X, x), append(s.Y, y)
		return
	}
	if top := s.Y[last]; y.Height > top.Height || y.Height == top.Height && y.Top > top.Top {
		s.X[last], s.Y[last] = x, y
	}
}
