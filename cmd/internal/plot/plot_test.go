package plot

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/svgtest"
)

func line(name string, ys ...chart.Value) chart.Series {
	s := chart.Series{Name: name, Y: ys}
	for i := range ys {
		s.X = append(s.X, float64(i+1))
	}
	return s
}

// biggest returns the first n values of A137181, roughly.
func biggest(n int) []chart.Value {
	ys := []chart.Value{{Top: 1}, {Top: 2}, {Top: 4}, {Top: 8}, {Top: 16}, {Top: 32}, {Top: 273}, {Top: 65569}, {Top: 4294967361}, {Top: 1.5177e82}, {Height: 1, Top: 19738.236}, {Height: 1, Top: 1292914006}}
	for len(ys) < n {
		ys = append(ys, chart.Value{Height: ys[len(ys)-3].Height + 1, Top: ys[len(ys)-3].Top})
	}
	return ys[:n]
}

// growth returns n values that grow exponentially, to 10^5000.
func growth(n int) []chart.Value {
	ys := make([]chart.Value, n)
	for i := range ys {
		ys[i] = chart.Value{Height: 1, Top: 5000 * float64(i) / float64(n)}
	}
	return ys
}

func plotted(t testing.TB, p chart.Chart, format string) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, p, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPlotsAreLegible(t *testing.T) {
	long := strings.Repeat("组合子 <&\"\x01^ W", 40)
	flatteners := func(ys ...chart.Value) chart.Chart {
		p := chart.Chart{Title: long, YLabel: "symbols", Series: []chart.Series{line("flatten", ys...), line("postfix", slices.Repeat([]chart.Value{{Top: 22}}, len(ys))...)}}
		for i := range ys {
			p.Groups = append(p.Groups, long[:i%3*300]+"x")
		}
		return p
	}
	for name, c := range map[string]struct {
		plot  chart.Chart
		label string
	}{
		"no series":   {chart.Chart{}, "linear scale"},
		"no points":   {chart.Chart{Series: []chart.Series{line("a")}}, "linear scale"},
		"one point":   {chart.Chart{Series: []chart.Series{line("a", chart.Value{Top: 7})}}, "linear scale"},
		"zeros":       {chart.Chart{Series: []chart.Series{line("a", chart.Value{}, chart.Value{})}}, "linear scale"},
		"zero on log": {chart.Chart{Series: []chart.Series{line("a", chart.Value{}, chart.Value{Top: 1e6})}}, "1,000,000"},
		"constant":    {chart.Chart{Series: []chart.Series{line("a", chart.Value{Height: 1, Top: 400}, chart.Value{Height: 1, Top: 400})}}, "log scale"},
		"far steps":   {chart.Chart{Series: []chart.Series{{X: []float64{1e17, 1e18}, Y: biggest(2)}}}, "linear scale"},
		"growth":      {chart.Chart{Series: []chart.Series{line("a", growth(1_000_000)...)}}, "log scale"},
		"N = 9":       {chart.Chart{Series: []chart.Series{line("", biggest(9)...)}}, "log scale"},
		"N = 12":      {chart.Chart{YLabel: "size", Series: []chart.Series{line("", biggest(12)...)}}, "size (iterated-log scale)"},
		"N = 15":      {chart.Chart{Series: []chart.Series{line("", biggest(15)...)}}, "iterated-log scale"},
		"N = 100":     {chart.Chart{Series: []chart.Series{line("", biggest(100)...)}}, "10↑↑35"},
		"many lines":  {chart.Chart{XLabel: long, Series: slices.Repeat([]chart.Series{line(long, biggest(5)...)}, 50)}, "43 more"},
		"one group":   {flatteners(chart.Value{Top: 273}), "symbols (linear scale)"},
		"towers":      {flatteners(biggest(15)...), "65,569"},
		"tall towers": {flatteners(biggest(24)...), "10↑↑n is a tower of n tens."},
		"many groups": {flatteners(growth(500)...), "500"},
	} {
		t.Run(name, func(t *testing.T) {
			svg := plotted(t, c.plot, "svg")
			elements, texts := svgtest.Parse(t, svg)
			if !slices.Contains(texts, c.label) || strings.Contains(svg, "NaN") || len(svg) > 200_000 {
				t.Errorf("%d bytes, with %q; want %q", len(svg), texts, c.label)
			}
			var boxes []svgtest.Box
			turned := false
			for _, e := range elements {
				turned = turned || strings.HasPrefix(e.Attr["transform"], "rotate")
				if e.Name != "text" {
					continue
				}
				if turned { // the upright axis's label has coordinates of its own
					turned = false
					continue
				}
				size, _ := strconv.ParseFloat(regexp.MustCompile(`font-size:([\d.]+)`).FindStringSubmatch(e.Attr["style"])[1], 64)
				x, y := e.Number("x"), e.Number("y")
				boxes = append(boxes, svgtest.Box{Left: x + 0.1, Top: y - 0.72*size, Right: x + style(vg.Length(size), false).Width(e.Text).Points(), Bottom: y + 0.1*size})
			}
			svgtest.CheckBoxes(t, svgtest.Box{Left: 0, Top: -elements[0].Number("height"), Right: elements[0].Number("width"), Bottom: 0}, boxes)
		})
	}
}

func TestPNGSpellsWhatItsFontLacks(t *testing.T) {
	image := func(title string) string { return plotted(t, chart.Chart{Title: title}, "png") }
	got := image("λ组")
	if config, err := png.DecodeConfig(strings.NewReader(got)); err != nil || config.Width != 1600 || config.Height != 900 {
		t.Errorf("got %+v, %v", config, err)
	}
	if got != image(`λ\u7ec4`) {
		t.Error("a missing glyph is not spelt out")
	}
	for _, r := range "…×−↑" {
		if !hasGlyph(r) {
			t.Errorf("labels use %c, which the font lacks", r)
		}
	}
}

func TestTicksAreWhereTheirValuesAre(t *testing.T) {
	parse := func(label string) (v value) {
		label = strings.ReplaceAll(label, ",", "")
		if tens, ok := strings.CutPrefix(label, "10↑↑"); ok {
			v.Height, _ = strconv.Atoi(tens)
			return value{v.Height, 1}
		}
		v.Height = strings.Count(label, "^")
		v.Top, _ = strconv.ParseFloat(label[3*v.Height:], 64)
		return v
	}
	for _, s := range []scale{linear, logarithmic, iterated} {
		for _, most := range []float64{0.3, 1, 2.96, 4, 6, 32.3, 19738} {
			ticks := s.ticks(most, false)
			if len(ticks) < 2 || len(ticks) > 9 || ticks[len(ticks)-1].Value < most {
				t.Errorf("%v to %v: got %v", s, most, ticks)
			}
			for _, tick := range ticks {
				if at := s.at(parse(tick.Label)); math.Abs(at-tick.Value) > 1e-9 {
					t.Errorf("%v: %s is marked at %v, but lies at %v", s, tick.Label, tick.Value, at)
				}
			}
		}
	}
}

func TestValues(t *testing.T) {
	for v, want := range map[value]string{
		{0, 0}: "0", {0, 65569}: "65,569", {1, 3}: "1,000", {0, 4294967361}: "4.3×10^9", {0, 9.99e9}: "1.0×10^10",
		{1, 19738.236}: "1.7×10^19738", {1, 1292914006}: "10^10^9.1", {2, 81.66}: "10^10^81.7", {30, 10}: "10↑↑31.0",
	} {
		if v.String() != want {
			t.Errorf("%#v is %q, want %q", v, v, want)
		}
	}
	ys := biggest(100)
	for i := 1; i < len(ys); i++ {
		if iterated.at(value(ys[i])) <= iterated.at(value(ys[i-1])) {
			t.Errorf("N = %d is no higher than the one before", i+1)
		}
	}
}

func TestThinningKeepsPeaks(t *testing.T) {
	const n = 10_007
	for _, at := range []int{0, 1, 4321, n - 2, n - 1} {
		for _, y := range []float64{-5, 50} {
			points := make(plotter.XYs, n)
			for i := range points {
				points[i] = plotter.XY{X: float64(i), Y: float64(i % 7)}
			}
			points[at].Y = y
			kept := thin(points, 100)
			if len(kept) > 202 || !slices.Contains(kept, points[at]) || kept[0] != points[0] || kept[len(kept)-1] != points[n-1] {
				t.Errorf("%v: kept %v", points[at], kept)
			}
		}
	}
}

func TestPlotRefusals(t *testing.T) {
	for want, s := range map[string]chart.Series{
		"1 values for 0 places": {Y: biggest(1)},
		`"nan" has a value`:     line("nan", chart.Value{Top: math.NaN()}),
		`"inf" has a value`:     {Name: "inf", X: []float64{math.Inf(1)}, Y: biggest(1)},
		`"minus" has a value`:   line("minus", chart.Value{Top: -1}),
		"svg and png":           {},
	} {
		if err := Write(io.Discard, chart.Chart{Series: []chart.Series{s}}, "gif"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, format := range []string{"svg", "png"} {
		if err := Write(fullDisk{}, chart.Chart{}, format); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: a failed write gave %v", format, err)
		}
	}
}

func BenchmarkPlotMillion(b *testing.B) {
	p := chart.Chart{Series: []chart.Series{line("growth", growth(1_000_000)...)}}
	for _, format := range []string{"svg", "png"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				plotted(b, p, format)
			}
		})
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }
