package picture

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
)

// Lengths, in pixels.
const (
	flowStep   = 76 // from one row to the next
	flowGap    = 18
	boxCorner  = 6
	loopWidth  = 26 // of the arrow from a term to itself
	headLength = 9  // of an arrowhead
)

// A flow is a diagram laid out in rows, for SVG or TikZ. Its arrows point down,
// except those that close a cycle.
type flow struct {
	diagram       diagram
	centres       []point     // of each box
	reach         []int       // half the width of each box
	paths         [][]segment // of each arrow
	tags          []point     // where the label of each arrow starts
	width, height int         // from the top left of the boxes, which is (0, -radius)
}

// newFlow lays out d. It reports false if the long arrows pass too many rows.
func newFlow(d diagram) (*flow, bool) {
	fl := &flow{diagram: d}
	for _, b := range d.boxes {
		fl.reach = append(fl.reach, max(halfWidth(b.label, fontSize)+8, radius))
	}
	room := slices.Clone(fl.reach)
	for _, a := range d.arrows {
		if a.from == a.to {
			room[a.from] += loopWidth + 2*halfWidth(a.label, stubFontSize)
		}
	}
	rows := d.rows()
	l := newLayering(rows, room)
	routes := make([][]int, len(d.arrows))
	for i, a := range d.arrows {
		switch {
		case rows[a.from] < rows[a.to]:
			routes[i] = l.route(a.from, a.to)
		case rows[a.from] > rows[a.to]:
			routes[i] = l.route(a.to, a.from)
		}
		if len(l.cells) > maxCells {
			return nil, false
		}
	}
	l.untangle()
	x, width := l.position(flowGap, 0)
	for i, row := range rows {
		fl.centres = append(fl.centres, point{x[i], row * flowStep})
	}
	fl.width, fl.height = width, slices.Max(rows)*flowStep+2*radius

	for i, a := range d.arrows {
		if a.from == a.to {
			fl.addLoop(a)
		} else {
			fl.addArrow(a, routes[i], x)
		}
		fl.width = max(fl.width, fl.tags[i].x+2*halfWidth(a.label, stubFontSize))
	}
	return fl, true
}

// rows returns the length of the longest path to each box, once the arrows
// that close a cycle in a depth-first search are turned round.
func (d diagram) rows() []int {
	targets := make([][]int, len(d.boxes))
	for _, a := range d.arrows {
		targets[a.from] = append(targets[a.from], a.to)
	}
	// In the reverse of the order in which the search leaves the boxes, each
	// arrow leads forward unless it closes a cycle.
	var order []int
	met := make([]bool, len(d.boxes))
	tried := make([]int, len(d.boxes))
	met[0] = true
	for stack := []int{0}; len(stack) > 0; {
		i := stack[len(stack)-1]
		if tried[i] == len(targets[i]) {
			order = append(order, i)
			stack = stack[:len(stack)-1]
			continue
		}
		next := targets[i][tried[i]]
		tried[i]++
		if !met[next] {
			met[next] = true
			stack = append(stack, next)
		}
	}
	rows := make([]int, len(d.boxes))
	placed := make([]bool, len(d.boxes))
	for _, i := range slices.Backward(order) {
		placed[i] = true
		for _, next := range targets[i] {
			if !placed[next] {
				rows[next] = max(rows[next], rows[i]+1)
			}
		}
	}
	return rows
}

func (fl *flow) addLoop(a arrow) {
	right, y := fl.centres[a.from].x+fl.reach[a.from], fl.centres[a.from].y
	loop := curve(point{right, y - 6}, point{right + loopWidth + 6, y - 20}, point{right + loopWidth + 6, y + 20}, point{right, y + 6})
	fl.paths = append(fl.paths, []segment{loop})
	fl.tags = append(fl.tags, point{right + loopWidth + 2, y})
}

// addArrow draws a through its cells, which are in order from the top down.
func (fl *flow) addArrow(a arrow, cells, x []int) {
	upward := cells[0] == a.to
	// An arrow meets a box on the side that it is heading for. One that points
	// up keeps clear of one that points down between the same boxes.
	port := func(cell, toward int) int {
		shift := (x[toward] - x[cell]) / 3
		if upward {
			shift += 24
		}
		most := fl.reach[cell] - boxCorner
		return x[cell] + min(max(shift, -most), most)
	}
	last := len(cells) - 1
	y := fl.centres[cells[0]].y
	from := point{port(cells[0], cells[1]), y + radius}
	var path []segment
	for i := 1; i <= last; i++ {
		y += flowStep
		to := point{x[cells[i]], y - radius}
		if i == last {
			to.x = port(cells[last], cells[last-1])
		}
		const lean = (flowStep - 2*radius) / 2
		path = append(path, curve(from, point{from.x, from.y + lean}, point{to.x, to.y - lean}, to))
		from = point{to.x, y + radius}
		if i < last { // the lane passes the boxes of its row
			path = append(path, line(to, from))
		}
	}
	if upward {
		slices.Reverse(path)
		for i := range path {
			path[i] = path[i].reversed()
		}
	}
	fl.paths = append(fl.paths, path)
	fl.tags = append(fl.tags, tag(path[0], a.label))
}

// tag returns where the label starts of an arrow that sets out along s. It is
// on the side that the arrow turns away from.
func tag(s segment, text string) point {
	at := point{s.from.x + 5, s.at(0.2).y}
	if s.to.x > s.from.x {
		at.x = max(s.from.x-5-2*halfWidth(text, stubFontSize), 0)
	}
	return at
}

// arrowhead returns the triangle at the end of a curve.
func arrowhead(s segment) []point {
	before := s.at(0.85)
	sin, cos := math.Sincos(math.Atan2(float64(s.to.y-before.y), float64(s.to.x-before.x)))
	corner := func(side float64) point {
		return point{s.to.x - int(math.Round(headLength*cos+side*sin)), s.to.y - int(math.Round(headLength*sin-side*cos))}
	}
	return []point{s.to, corner(-4), corner(4)}
}

func (fl *flow) writeSVG(out *bytes.Buffer) {
	const captionSize = 13
	d := fl.diagram
	width, height := fl.width, fl.height
	if d.note != "" {
		width, height = max(width, 2*halfWidth(d.caption(), captionSize)), height+keyHeight
	}
	openSVG(out, (fl.width-width)/2, -radius, width, height)
	for i, a := range d.arrows {
		thickness := 1.5
		if a.outer {
			thickness = 2.5
		}
		path := fl.paths[i]
		stroke(out, path, pen(a.colour(), thickness))
		fmt.Fprintf(out, `<polygon points="%s" fill="%s"/>`+"\n", polygon(arrowhead(path[len(path)-1])), a.colour())
	}
	for i, b := range d.boxes {
		outline := pen(lineColour, 1)
		if b.cut {
			outline += dashed
		}
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d" fill="%s" %s/>`+"\n",
			fl.centres[i].x-fl.reach[i], fl.centres[i].y-radius, 2*fl.reach[i], 2*radius, boxCorner, b.fill(), outline)
	}
	fmt.Fprintf(out, `<g %s font-size="%d" text-anchor="middle" fill="%s">`+"\n", monospace, fontSize, inkColour)
	for i, b := range d.boxes {
		fmt.Fprintf(out, `<text x="%d" y="%d.5">%s</text>`+"\n", fl.centres[i].x, fl.centres[i].y+5, html.EscapeString(b.label))
	}
	fmt.Fprintf(out, `</g>`+"\n"+`<g %s font-size="%d" fill="%s">`+"\n", monospace, stubFontSize, functionColour)
	for i, a := range d.arrows {
		fmt.Fprintf(out, `<text x="%d" y="%d">%s</text>`+"\n", fl.tags[i].x, fl.tags[i].y+4, html.EscapeString(a.label))
	}
	out.WriteString("</g>\n")
	if d.note != "" {
		fmt.Fprintf(out, `<text x="%d" y="%d" %s font-size="%d" text-anchor="middle" fill="%s">%s</text>`+"\n",
			fl.width/2, height-radius-4, sansSerif, captionSize, lineColour, d.caption())
	}
	out.WriteString("</svg>\n")
}

func (fl *flow) fitsTeX() bool {
	segments := 0
	for _, path := range fl.paths {
		segments += len(path)
	}
	return segments <= 4*maxTikZNodes && max(fl.width, fl.height) <= maxTikZPixels
}

func (fl *flow) writeTikZ(out *bytes.Buffer) {
	d := fl.diagram
	openTikZ(out,
		style{"reduces", "-stealth, semithick, color=" + tikzColour(lineColour)},
		style{"outermost", "-stealth, very thick, color=" + tikzColour(redexColour)},
		style{"term", boxOptions(boxCorner) + ", fill=white"},
		style{"normal", "term, fill=" + tikzColour(normalFill)},
		style{"cut", "term, dashed, fill=" + tikzColour(stubFill)},
		style{"rule", `anchor=west, inner sep=0pt, font=\ttfamily\scriptsize, text=` + tikzColour(functionColour)},
	)
	for i, a := range d.arrows {
		options := "reduces"
		if a.outer {
			options = "outermost"
		}
		drawPath(out, options, fl.paths[i])
		drawNode(out, "rule", fl.tags[i], a.label)
	}
	for i, b := range d.boxes {
		options := "term"
		if b.normal {
			options = "normal"
		} else if b.cut {
			options = "cut"
		}
		drawNode(out, options+", minimum width="+points(2*fl.reach[i]), fl.centres[i], b.label)
	}
	if d.note != "" {
		drawNode(out, `font=\sffamily\small`, point{fl.width / 2, fl.height + 8}, d.caption())
	}
	closeTikZ(out)
}
