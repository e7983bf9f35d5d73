// Package plot draws charts as SVG or PNG. No other package imports gonum,
// which would more than double the size of the program for the browser.
package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/label"
)

// Lengths, in points.
const (
	plotWidth  = 640
	plotHeight = 360
	plotMargin = 16
	barHeight  = 14
	textSize   = 12
)

const (
	inkColour  = "#1b2129"
	axisColour = "#7d8794"
	gridColour = "#e4e8ed"
)

const maxGroups = 24

// Write draws c as "svg" or "png", on a white ground that suits any
// page. It picks a linear, log or iterated-log scale.
func Write(w io.Writer, c chart.Chart, format string) error {
	if err := c.Check(); err != nil {
		return err
	}
	height := vg.Length(plotHeight)
	if hasBars(c) {
		height = vg.Length(max(220, 150+len(c.Groups)*(len(c.Series)+1)*barHeight))
	}
	var out bytes.Buffer
	switch format {
	case "png":
		canvas := vgimg.NewWith(vgimg.UseWH(plotWidth, height), vgimg.UseDPI(180))
		sheet{c, draw.New(canvas), true}.draw()
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	case "svg":
		canvas := vgsvg.New(plotWidth, height)
		sheet{c, draw.New(canvas), false}.draw()
		_, _ = canvas.WriteTo(&out) // a Buffer never fails
		// Few machines have the library's font, but Arial has its metrics.
		const family = `style="font-family:Liberation Sans`
		_, err := io.WriteString(w, strings.ReplaceAll(out.String(), family, family+",Arial,Helvetica,sans-serif"))
		return err
	}
	return fmt.Errorf("cannot plot as %q: the formats are svg and png", format)
}

func hasBars(c chart.Chart) bool { return len(c.Groups) > 0 && len(c.Groups) <= maxGroups }

// A sheet is a chart, with the part of its canvas that is still free.
type sheet struct {
	chart  chart.Chart
	canvas draw.Canvas
	raster bool // no viewer will find the characters that the font lacks
}

func (s sheet) draw() {
	s.canvas.SetColor(color.White)
	s.canvas.Fill(s.canvas.Rectangle.Path())
	s.canvas = draw.Crop(s.canvas, plotMargin, -plotMargin, plotMargin, -plotMargin)
	s.heading()
	s.legend()

	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range [...]*plot.Axis{&p.X, &p.Y} {
		title, tick := style(textSize+1, false), style(textSize, true)
		title.XAlign, title.YAlign = axis.Label.TextStyle.XAlign, axis.Label.TextStyle.YAlign
		tick.XAlign, tick.YAlign = axis.Tick.Label.XAlign, axis.Tick.Label.YAlign
		axis.Label.TextStyle, axis.Tick.Label = title, tick
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 8, 6, 4
		axis.Color, axis.Tick.Color = rgb(axisColour), rgb(axisColour)
	}
	if hasBars(s.chart) {
		s.addBars(p)
	} else {
		s.addLines(p)
	}
	s.canvas.Max.Y -= 10 // room for a superscript
	spaceLabels(&p.X, p.DataCanvas(s.canvas).Size().X)
	p.Draw(s.canvas)
}

// fit makes a user's text safe to show in sty, within width.
func (s sheet) fit(txt string, sty text.Style, width vg.Length) string {
	const longest = 120
	txt = label.Shorten(txt, longest)
	if s.raster {
		var spelt strings.Builder
		for _, r := range txt {
			if hasGlyph(r) {
				spelt.WriteRune(r)
			} else {
				spelt.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			}
		}
		txt = spelt.String()
	}
	cut := txt
	for most := min(label.Columns(txt), longest); most > 1 && sty.Width(cut) > width; most-- {
		cut = label.Shorten(txt, most)
	}
	return cut
}

func (s *sheet) heading() {
	if s.chart.Title == "" {
		return
	}
	sty := style(17, false)
	s.canvas.Max.Y -= 18
	s.canvas.FillText(sty, vg.Point{X: s.canvas.Min.X, Y: s.canvas.Max.Y}, s.fit(s.chart.Title, sty, s.canvas.Size().X))
	s.canvas.Max.Y -= 6
}

// legend names the series in rows above the plot, where it hides no data.
func (s *sheet) legend() {
	const swatch, gap, row = 10, 18, 18
	sty, left, width := style(textSize, false), s.canvas.Min.X, s.canvas.Size().X
	x := left + width
	for i, series := range s.chart.Series[:min(len(s.chart.Series), len(palette())+1)] {
		name := series.Name
		more := len(s.chart.Series) - i
		if i == len(palette()) && more > 1 {
			name = label.Count(uint64(more)) + " more"
		}
		if name == "" {
			continue
		}
		name = s.fit(name, sty, width/vg.Length(min(len(s.chart.Series), 3))-swatch-gap-6)
		if x+swatch+5+sty.Width(name) > left+width {
			x, s.canvas.Max.Y = left, s.canvas.Max.Y-row
		}
		y := s.canvas.Max.Y
		s.canvas.SetColor(colour(i))
		s.canvas.Fill(vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + swatch, Y: y + swatch}}.Path())
		s.canvas.FillText(sty, vg.Point{X: x + swatch + 5, Y: y}, name)
		x += swatch + 5 + sty.Width(name) + gap
	}
	s.canvas.Max.Y -= 6
}

// valueAxis fits axis, which is about length long, to the values.
func (s *sheet) valueAxis(axis *plot.Axis, length vg.Length) scale {
	sc, most, whole := pickScale(s.chart.Series), 0.0, true
	for _, series := range s.chart.Series {
		for _, v := range series.Y {
			at := sc.at(value(v))
			most, whole = max(most, at), whole && at == math.Trunc(at)
		}
	}
	setTicks(axis, sc.ticks(most, whole))
	axis.Label.Text = sc.String()
	sty, suffix := axis.Label.TextStyle, " ("+sc.String()+")"
	if s.chart.YLabel != "" {
		axis.Label.Text = s.fit(s.chart.YLabel, sty, length-sty.Width(suffix)) + suffix
	}
	if sc == iterated && most > tallestSpelt {
		s.canvas.FillText(style(valueSize, false), s.canvas.Min, "10↑↑n is a tower of n tens.")
		s.canvas.Min.Y += valueSize + 2
	}
	return sc
}

func setTicks(axis *plot.Axis, ticks []plot.Tick) {
	axis.Min, axis.Max, axis.Tick.Marker = ticks[0].Value, ticks[len(ticks)-1].Value, plot.ConstantTicks(ticks)
}

// spaceLabels blanks each label of a level axis that would touch the last one kept.
func spaceLabels(axis *plot.Axis, length vg.Length) {
	ticks, widest := axis.Tick.Marker.Ticks(axis.Min, axis.Max), vg.Length(0)
	for _, t := range ticks {
		widest = max(widest, axis.Tick.Label.Width(t.Label))
	}
	free := vg.Length(math.Inf(-1))
	for i, t := range ticks {
		at := length * vg.Length(axis.Norm(t.Value))
		if at < free {
			ticks[i].Label = ""
		} else {
			free = at + widest + 4
		}
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// palette returns colours of Okabe and Ito's, which the colour-blind tell apart.
func palette() []string {
	return []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}
}

// colour returns the colour of series i, which is grey past the palette's end.
func colour(i int) color.Color {
	if i >= len(palette()) {
		return rgb("#b4bcc6")
	}
	return rgb(palette()[i])
}

func rgb(hex string) color.Color {
	n, _ := strconv.ParseUint(hex[1:], 16, 24)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 0xff}
}
