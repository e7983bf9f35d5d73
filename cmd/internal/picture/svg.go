package picture

import (
	"bytes"
	"fmt"
	"html"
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

// A scene is a figure laid out, with its edges as path data.
type scene struct {
	x, y, reach          []int // for each node, its centre and half its width
	width, height        int
	functions, arguments []byte
	halo                 []byte // the edges within the redex
}

// writeSVG uses plain attributes and no style sheet, which slide programs ignore.
func writeSVG(out *bytes.Buffer, fig figure, dag bool) bool {
	sc := scene{reach: make([]int, len(fig))}
	for i, n := range fig {
		sc.reach[i] = n.reach()
	}
	if !dag {
		sc.layTree(fig)
	} else if !sc.layDAG(fig) {
		return false
	}
	keyed := dag && len(fig) > 1
	width, height := sc.width, sc.height
	if keyed {
		width, height = max(width, keyWidth), height+keyHeight
	}
	left, top := (sc.width-width)/2-margin, -radius-margin
	width, height = width+2*margin, height+2*(radius+margin)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d %d %[1]d %[2]d">`+"\n", width, height, left, top)

	sc.writeHalo(out, fig)
	functionPen, argumentPen := pen(lineColour, 1.5), pen(lineColour, 1.5)
	if dag {
		functionPen, argumentPen = pen(functionColour, 2), pen(argumentColour, 1.5)+` stroke-dasharray="4 4"`
	}
	stroke(out, sc.functions, functionPen)
	stroke(out, sc.arguments, argumentPen)
	sc.writeNodes(out, fig)
	if keyed {
		x, y := (sc.width-keyWidth)/2, sc.height+radius+keyHeight-8
		stroke(out, fmt.Appendf(nil, "M%d %dh28", x, y), functionPen)
		stroke(out, fmt.Appendf(nil, "M%d %dh28", x+106, y), argumentPen)
		fmt.Fprintf(out, `<g font-family="Helvetica,Arial,sans-serif" font-size="13" fill="%s">`, lineColour)
		fmt.Fprintf(out, `<text x="%d" y="%d">function</text><text x="%d" y="%[2]d">argument</text></g>`+"\n", x+35, y+4, x+141)
	}
	out.WriteString("</svg>\n")
	return true
}

// reach returns half the width of a node's shape.
func (n node) reach() int {
	width := 0.0
	for _, r := range n.label {
		width += label.Ems(r)
	}
	switch {
	case n.kind == application:
		return dotRadius
	case n.kind == stub:
		return max(int(math.Ceil(width*stubFontSize/2))+6, radius+1)
	case width < 1.1:
		return radius
	}
	return int(math.Ceil(width*fontSize/2)) + 8
}

func (sc *scene) setRows(rows []int, step int) {
	sc.y = rows
	for i := range sc.y {
		sc.y[i] *= step
	}
	sc.height = slices.Max(sc.y)
}

func (sc *scene) addEdge(path []byte, s side, redex bool) {
	if s == functionSide {
		sc.functions = append(sc.functions, path...)
	} else {
		sc.arguments = append(sc.arguments, path...)
	}
	if redex {
		sc.halo = append(sc.halo, path...)
	}
}

func (sc *scene) layTree(fig figure) {
	sc.x, sc.width = tidy(fig, sc.reach, treeGap, treeSpread)
	sc.setRows(fig.layers(), treeStep)
	line := func(from, to int) []byte {
		y := sc.y[to]
		if sc.reach[to] > radius { // a wide shape hangs from its top
			y -= radius
		}
		return fmt.Appendf(nil, "M%d %dL%d %d", sc.x[from], sc.y[from], sc.x[to], y)
	}
	for i, n := range fig {
		if n.kind == application {
			sc.addEdge(line(i, n.fun), functionSide, n.redex)
			sc.addEdge(line(i, n.arg), argumentSide, n.redex)
		}
	}
}

func (sc *scene) layDAG(fig figure) bool {
	room := make([]int, len(fig))
	for i := range room {
		room[i] = max(sc.reach[i], radius) // edges need room to leave an application
	}
	l, ok := newLayering(fig, room)
	if !ok {
		return false
	}
	l.untangle()
	sc.x, sc.width = l.position(dagGap, dagSpread)
	sc.setRows(fig.layers(), dagStep)
	lit := make([]bool, len(l.cells)) // the lanes that an edge of the redex has joined
	for _, row := range l.rows {
		for _, i := range row {
			redex := i < len(fig) && fig[i].redex || lit[i]
			for _, k := range l.cells[i].down {
				sc.addEdge(sc.curve(fig, l, i, k), k.side, redex)
				lit[k.cell] = lit[k.cell] || redex
			}
		}
	}
	return true
}

// curve draws a link down from cell i. It is straight where it can be, but
// always sets out to its own side, and flows smoothly through a lane.
func (sc *scene) curve(fig figure, l *layering, i int, k link) []byte {
	const least, most = 9, 20 // how far a control point leans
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
	return fmt.Appendf(nil, "M%d %dC%d %d %d %d %d %d", x0, y0, x0+leave, upper, x1-arrive, lower, x1, y1)
}

func pen(colour string, width float64) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="%g"`, colour, width)
}

func stroke(out *bytes.Buffer, path []byte, pen string) {
	if len(path) > 0 {
		fmt.Fprintf(out, `<path d="%s" fill="none" stroke-linecap="round" %s/>`+"\n", path, pen)
	}
}

// writeHalo goes over the redex as with a highlighter, in one stroke so that
// overlaps are no darker.
func (sc *scene) writeHalo(out *bytes.Buffer, fig figure) {
	for i, n := range fig {
		if n.redex && n.kind != application {
			flat := sc.reach[i] - radius
			sc.halo = fmt.Appendf(sc.halo, "M%d %dh%d", sc.x[i]-flat, sc.y[i], 2*flat)
		}
	}
	stroke(out, sc.halo, pen(redexColour, 2*haloRadius)+` stroke-opacity="0.3"`)
}

func (sc *scene) writeNodes(out *bytes.Buffer, fig figure) {
	fmt.Fprintf(out, `<g fill="%s" stroke="%[1]s">`+"\n", lineColour)
	for i, n := range fig {
		switch x, y, w := sc.x[i], sc.y[i], sc.reach[i]; n.kind {
		case application:
			fmt.Fprintf(out, `<circle cx="%d" cy="%d" r="%d"/>`+"\n", x, y, w)
		case symbol:
			fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d" fill="%s"/>`+"\n",
				x-w, y-radius, 2*w, 2*radius, radius, n.background())
		case stub:
			eaves, base := y-3, y+radius
			fmt.Fprintf(out, `<polygon points="%d,%d %d,%d %d,%d %d,%d %d,%d" fill="%s"><title>%s symbols</title></polygon>`+"\n",
				x, y-radius, x+w, eaves, x+w, base, x-w, base, x-w, eaves, n.background(), n.label)
		}
	}
	fmt.Fprintf(out, `</g>`+"\n"+`<g font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="%d" text-anchor="middle" fill="%s">`+"\n", fontSize, inkColour)
	for i, n := range fig {
		switch n.kind {
		case symbol:
			fmt.Fprintf(out, `<text x="%d" y="%d.5">%s</text>`+"\n", sc.x[i], sc.y[i]+5, html.EscapeString(n.label))
		case stub:
			fmt.Fprintf(out, `<text x="%d" y="%d" font-size="%d">%s</text>`+"\n", sc.x[i], sc.y[i]+9, stubFontSize, n.label)
		}
	}
	out.WriteString("</g>\n")
}
