package picture

import (
	"math"
	"slices"

	"skiff/cmd/internal/label"
)

// Lengths, in pixels.
const (
	fontSize     = 16
	stubFontSize = 12
	radius       = 14 // of a symbol of one letter
	dotRadius    = 4  // of an application
	haloRadius   = 19
	treeGap      = 12
	treeSpread   = radius + treeGap
	treeStep     = 42 // from one row to the next
	dagGap       = 20
	dagSpread    = 36
	dagStep      = 52
	margin       = 10
	keyWidth     = 204
	keyHeight    = 30
)

// A scene is a figure laid out, for SVG or TikZ.
type scene struct {
	fig                  figure
	dag                  bool
	x, y, reach          []int // for each node, its centre and half its width
	width, height        int
	functions, arguments []segment // the edges to each kind of part
	halo                 []segment // the edges and symbols of the redex
}

// newScene lays out fig. It reports false for a DAG with too many long edges.
func newScene(fig figure, dag bool) (*scene, bool) {
	sc := &scene{fig: fig, dag: dag, reach: make([]int, len(fig))}
	for i, n := range fig {
		sc.reach[i] = n.reach()
	}
	if !dag {
		sc.layTree()
	} else if !sc.layDAG() {
		return nil, false
	}
	for i, n := range fig {
		if n.redex && n.kind != application {
			sc.halo = append(sc.halo, sc.across(i))
		}
	}
	return sc, true
}

// halfWidth returns half the width of text in a monospaced font of the size.
func halfWidth(text string, size int) int {
	ems := 0.0
	for _, r := range text {
		ems += label.Ems(r)
	}
	return int(math.Ceil(ems * float64(size) / 2))
}

// reach returns half the width of a node's shape.
func (n node) reach() int {
	half := halfWidth(n.label, fontSize)
	switch {
	case n.kind == application:
		return dotRadius
	case n.kind == stub:
		return max(halfWidth(n.label, stubFontSize)+6, radius+1)
	case half <= 9: // one letter, in a circle
		return radius
	}
	return half + 8
}

func (sc *scene) centre(i int) point { return point{sc.x[i], sc.y[i]} }

// across returns the line that a round pen follows to cover a symbol or stub.
func (sc *scene) across(i int) segment {
	flat := sc.reach[i] - radius
	return line(point{sc.x[i] - flat, sc.y[i]}, point{sc.x[i] + flat, sc.y[i]})
}

// house returns the corners of a stub.
func (sc *scene) house(i int) []point {
	x, y, reach := sc.x[i], sc.y[i], sc.reach[i]
	eaves, base := y-3, y+radius
	return []point{{x, y - radius}, {x + reach, eaves}, {x + reach, base}, {x - reach, base}, {x - reach, eaves}}
}

func (sc *scene) setRows(step int) {
	sc.y = sc.fig.layers()
	for i := range sc.y {
		sc.y[i] *= step
	}
	sc.height = slices.Max(sc.y)
}

func (sc *scene) addEdge(edge segment, s side, redex bool) {
	if s == functionSide {
		sc.functions = append(sc.functions, edge)
	} else {
		sc.arguments = append(sc.arguments, edge)
	}
	if redex {
		sc.halo = append(sc.halo, edge)
	}
}

func (sc *scene) layTree() {
	sc.x, sc.width = tidy(sc.fig, sc.reach, treeGap, treeSpread)
	sc.setRows(treeStep)
	for i, n := range sc.fig {
		if n.kind == application {
			sc.addEdge(sc.branch(i, n.fun), functionSide, n.redex)
			sc.addEdge(sc.branch(i, n.arg), argumentSide, n.redex)
		}
	}
}

// branch returns the edge of a tree from an application to one of its parts.
func (sc *scene) branch(from, to int) segment {
	end := sc.centre(to)
	if sc.reach[to] > radius { // a wide shape hangs from its top
		end.y -= radius
	}
	return line(sc.centre(from), end)
}

func (sc *scene) layDAG() bool {
	room := make([]int, len(sc.fig))
	for i := range room {
		room[i] = max(sc.reach[i], radius) // edges need room to leave an application
	}
	l, ok := layerFigure(sc.fig, room)
	if !ok {
		return false
	}
	l.untangle()
	sc.x, sc.width = l.position(dagGap, dagSpread)
	sc.setRows(dagStep)
	lit := make([]bool, len(l.cells)) // the lanes that an edge of the redex has joined
	for _, row := range l.rows {
		for _, i := range row {
			redex := i < len(sc.fig) && sc.fig[i].redex || lit[i]
			for _, k := range l.cells[i].down {
				sc.addEdge(sc.link(l, i, k), k.side, redex)
				lit[k.cell] = lit[k.cell] || redex
			}
		}
	}
	return true
}

// link draws a link down from cell i. It is straight where it can be, but
// always sets out to its own side, and flows smoothly through a lane.
func (sc *scene) link(l *layering, i int, k link) segment {
	const least, most = 9, 20 // how far a control point leans
	fig := sc.fig
	chord := func(from, to int) int { return min(max((sc.x[to]-sc.x[from])/3, -most), most) }
	lane := func(i int) int { // the gentler of the slopes on either side, if they agree
		out := chord(i, l.cells[i].down[0].cell)
		for _, up := range l.cells[i].up {
			out = min(max(chord(up.cell, i), min(out, 0)), max(out, 0))
		}
		return out
	}
	x0, y0, x1, y1 := sc.x[i], l.cells[i].row*dagStep, sc.x[k.cell], l.cells[k.cell].row*dagStep
	leave, arrive := int(k.port)*max(int(k.port)*chord(i, k.cell), least), chord(i, k.cell)
	if i >= len(fig) {
		leave = lane(i)
	}
	switch {
	case k.cell >= len(fig):
		arrive = lane(k.cell)
	case i < len(fig) && fig[i].fun == fig[i].arg: // twin edges bow apart
		leave, arrive = int(k.port)*most, -int(k.port)*most
	}
	if k.cell < len(fig) && sc.reach[k.cell] > radius {
		y1 -= radius
	}
	upper, lower := y0+(y1-y0)/3, y1-(y1-y0)/3
	if max(x1-x0, x0-x1) > 3*most { // a long run keeps to the space between the rows
		upper, lower = y0+2*dagStep/3, y0+dagStep/3
	}
	return curve(point{x0, y0}, point{x0 + leave, upper}, point{x1 - arrive, lower}, point{x1, y1})
}
