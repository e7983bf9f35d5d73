package plot

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"skiff/cmd/internal/chart"
)

func grid() *plotter.Grid {
	line := draw.LineStyle{Color: rgb(gridColour), Width: 0.75}
	return &plotter.Grid{Vertical: line, Horizontal: line}
}

// addLines plots each series against its X, or against the groups' numbers.
func (s *sheet) addLines(p *plot.Plot) {
	const (
		maxPoints  = 24_000 // in a plot, unless it has thousands of series
		maxBuckets = 600    // in a series: about one for each point of width
		maxMarked  = 40     // points on a line that has a dot at each
	)
	sc := s.valueAxis(&p.Y, s.canvas.Size().Y-50)
	least, most, whole := math.Inf(1), math.Inf(-1), true
	var marks []plot.Plotter
	for i, series := range slices.Backward(s.chart.Series) { // so that the first is on top
		points := make(plotter.XYs, len(series.Y))
		for j, v := range series.Y {
			x := float64(j + 1)
			if len(s.chart.Groups) == 0 {
				x = series.X[j]
			}
			points[j] = plotter.XY{X: x, Y: sc.at(value(v))}
			least, most, whole = min(least, x), max(most, x), whole && x == math.Trunc(x)
		}
		slices.SortStableFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
		points = thin(points, min(maxBuckets, maxPoints/2/len(s.chart.Series)+1))
		if len(s.chart.Groups) == 0 && len(points) > 1 {
			marks = append(marks, &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour(i), Width: 1.5}})
		}
		if len(s.chart.Groups) > 0 || len(points) == 1 || len(series.Y) <= maxMarked && i < len(palette()) {
			marks = append(marks, &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour(i), Radius: 2.5, Shape: draw.CircleGlyph{}}})
		}
	}
	if least > most {
		least, most = 0, 0
	}
	p.Add(grid())
	p.Add(marks...)
	ticks := linearTicks(least, most, whole)
	setTicks(&p.X, ticks)
	if len(ticks) > 4 { // enough are left without the two past the data
		p.X.Min, p.X.Max = least, most
		p.X.Tick.Marker = plot.ConstantTicks(slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < least || t.Value > most }))
	}
	p.X.Label.Text = s.fit(s.chart.XLabel, p.X.Label.TextStyle, plotWidth*0.7)
}

// thin keeps the two ends, and the lowest and highest point of each of so
// many stretches, so that no peak is lost.
func thin(points plotter.XYs, buckets int) plotter.XYs {
	if len(points) <= 2*buckets+2 {
		return points
	}
	kept, start := plotter.XYs{points[0]}, 1
	for left := buckets; left > 0; left-- {
		low, high, end := start, start, start+(len(points)-1-start)/left
		for ; start < end; start++ {
			if points[start].Y < points[low].Y {
				low = start
			}
			if points[start].Y > points[high].Y {
				high = start
			}
		}
		kept = append(kept, points[min(low, high)], points[max(low, high)])
	}
	return append(kept, points[len(points)-1])
}

// addBars lays the bars on their sides, where names and values have room.
func (s *sheet) addBars(p *plot.Plot) {
	sc := s.valueAxis(&p.X, plotWidth*0.6)
	p.X.Tick.Label.YAlign -= 0.25 // clear of the ticks, superscripts and all
	p.Y.Tick.Label.Handler = style(textSize, false).Handler
	p.Y.Tick.Length, p.Y.Width = 0, 0
	p.Y.Label.Text = s.fit(s.chart.XLabel, p.Y.Label.TextStyle, s.canvas.Size().Y-60)
	var names plot.ConstantTicks
	for i, name := range s.chart.Groups {
		names = append(names, plot.Tick{Value: float64(-i), Label: s.fit(name, p.Y.Tick.Label, plotWidth*0.28)})
	}
	lines := grid()
	lines.Horizontal.Color = nil
	p.Add(lines, bars{s.chart.Series, sc})
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(s.chart.Groups)), 0.5, names
}

// bars is a plot.Plotter for groups of bars, each with its value at its end.
type bars struct {
	series []chart.Series
	scale  scale
}

const (
	valueSize = 10
	valueGap  = 4
)

func (b bars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	height := (y(1) - y(0)) / vg.Length(len(b.series)+1)
	for i, series := range b.series {
		for group, v := range series.Y {
			middle := y(float64(-group)) + height*(vg.Length(len(b.series)-1)/2-vg.Length(i))
			end := max(x(b.scale.at(value(v))), x(0)+1)
			c.SetColor(colour(i))
			c.Fill(vg.Rectangle{Min: vg.Point{X: x(0), Y: middle - 0.44*height}, Max: vg.Point{X: end, Y: middle + 0.44*height}}.Path())
			c.FillText(style(valueSize, true), vg.Point{X: end + valueGap, Y: middle - 0.45*valueSize}, value(v).String())
		}
	}
}

// GlyphBoxes has the plot leave room for the values.
func (b bars) GlyphBoxes(p *plot.Plot) (boxes []plot.GlyphBox) {
	var widest vg.Length
	for _, series := range b.series {
		for _, v := range series.Y {
			widest = max(widest, style(valueSize, true).Width(value(v).String()))
		}
	}
	return []plot.GlyphBox{{X: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: valueGap + widest}}}}
}
