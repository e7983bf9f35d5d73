package session

import (
	"io"
	"math"
	"math/big"
	"slices"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/outfile"
	plotter "skiff/cmd/internal/plot"
	"skiff/flatten/tower"
	"skiff/rewrite"
	"skiff/term"
)

// A plot gathers what --plot shows, in the order of the input.
type plot struct {
	chart.Chart
	terms   int // how many have been offered
	dropped bool
}

// maxPlotted is how many curves, or groups of bars, can be told apart.
const maxPlotted = 24

// series returns the series of that name, or nil if there is no room for another.
func (p *plot) series(name string) *chart.Series {
	i := slices.IndexFunc(p.Series, func(s chart.Series) bool { return s.Name == name })
	if i < 0 {
		if i = len(p.Series); i == maxPlotted {
			p.dropped = true
			return nil
		}
		p.Series = append(p.Series, chart.Series{Name: name})
	}
	return &p.Series[i]
}

func (p *plot) add(name string, x float64, y chart.Value) {
	if s := p.series(name); s != nil {
		s.X, s.Y = append(s.X, x), append(s.Y, y)
	}
}

func (j *job) writePlot() error {
	if j.opt.Plot == "" {
		return nil
	}
	if len(j.plot.Series) == 0 {
		return failf(j.status.worse(NoAnswer), "there is nothing to plot, so %s is not written", j.opt.Plot)
	}
	if j.plot.dropped {
		j.console.tell("skiff: the plot has room for the first " + decimal(maxPlotted) + " terms only")
	}
	return fileError("write", j.opt.Plot, outfile.Write(j.opt.Plot, func(out io.Writer) error {
		return plotter.Write(out, j.plot.Chart, extension(j.opt.Plot))
	}))
}

// plotSteps adds a point to the curve of t's head. Terms such as "count 7" are
// placed by their numeral, and others by their order.
func (w *worker) plotSteps(t term.Term, steps uint64) {
	name, n, byNumeral := "", uint64(0), false
	if fun, arg := w.store.Parts(t); fun != term.None && w.store.IsSymbol(arg) {
		if n, byNumeral = w.store.Symbol(arg).Numeral(); byNumeral {
			name = w.store.Brief(fun) + " n"
		}
	}
	p := &w.plot
	w.page.later(func() {
		p.Title, p.YLabel, p.XLabel = "Cost of evaluation", "graph steps", "n"
		if p.terms++; !byNumeral {
			n, p.XLabel = uint64(p.terms), "term"
		}
		p.add(name, float64(n), chart.Value{Top: float64(steps)})
	})
}

// A curve is the size of a term at each step. Past maxPoints it keeps the
// highest of each stretch of steps.
type curve struct {
	chart.Series
	stretch uint64
}

const maxPoints = 1 << 16

func (w *worker) plotCurve(t term.Term) (c *curve, done func()) {
	c, p := &curve{Series: chart.Series{Name: w.store.Brief(t)}, stretch: 1}, &w.plot
	if w.opt.Strategy != rewrite.Outer {
		c.Name = w.opt.Strategy.String() + ": " + c.Name
	}
	return c, func() {
		w.page.later(func() {
			p.Title, p.XLabel, p.YLabel = "Size at each step", "step", "symbols"
			if p.dropped = len(p.Series) == maxPlotted; !p.dropped {
				p.Series = append(p.Series, c.Series)
			}
		})
	}
}

func (c *curve) add(step uint64, size *big.Int) {
	y := chart.Value{}
	if y.Top, _ = size.Float64(); math.IsInf(y.Top, 0) {
		top, _ := new(big.Int).Rsh(size, uint(size.BitLen()-64)).Float64()
		y = chart.Value{Height: 1, Top: math.Log10(top) + float64(size.BitLen()-64)*math.Log10(2)}
	}
	c.keep(float64(step), y)
	if len(c.X) > maxPoints {
		old := c.Series
		c.X, c.Y, c.stretch = nil, nil, 2*c.stretch
		for i, x := range old.X {
			c.keep(x, old.Y[i])
		}
	}
}

func (c *curve) keep(x float64, y chart.Value) {
	last := len(c.X) - 1
	if last < 0 || uint64(c.X[last])/c.stretch != uint64(x)/c.stretch {
		c.X, c.Y = append(c.X, x), append(c.Y, y)
	} else if top := c.Y[last]; y.Height > top.Height || y.Height == top.Height && y.Top > top.Top {
		c.X[last], c.Y[last] = x, y
	}
}

func (w *worker) plotFlatteners(t term.Term, flat tower.Number, postfix, compact uint64) {
	p, name, value := &w.plot, w.store.Brief(t), towerValue(flat)
	w.page.later(func() {
		if len(p.Groups) == maxPlotted {
			p.dropped = true
			return
		}
		p.Title, p.YLabel, p.Groups = "Size of the flat form", "symbols", append(p.Groups, name)
		p.add("flatten", 0, value)
		p.add("postfix", 0, chart.Value{Top: float64(postfix)})
		p.add("postfix --compact", 0, chart.Value{Top: float64(compact)})
	})
}

func (j *job) plotBiggest(n int, size tower.Number) {
	p := &j.plot
	p.Title, p.XLabel, p.YLabel = "The biggest flat form (OEIS A137181)", "symbols in the term", "symbols in its flat form"
	p.add("", float64(n), towerValue(size))
}

func towerValue(n tower.Number) chart.Value {
	height, top := n.Iterated()
	return chart.Value{Height: height, Top: top}
}
