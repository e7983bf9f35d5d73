package picture

import (
	"bytes"
	"fmt"
	"html"
)

// An SVG has plain attributes and no style sheet, which slide programs ignore.
const (
	monospace = `font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace"`
	sansSerif = `font-family="Helvetica,Arial,sans-serif"`
	dashed    = ` stroke-dasharray="4 4"`
)

// openSVG starts a document that shows the rectangle, with a margin round it.
func openSVG(out *bytes.Buffer, left, top, width, height int) {
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d %d %[1]d %[2]d">`+"\n",
		width+2*margin, height+2*margin, left-margin, top-margin)
}

func pen(colour string, width float64) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="%g"`, colour, width)
}

// stroke draws a path as one element, so that its overlaps are no darker.
func stroke(out *bytes.Buffer, path []segment, attributes string) {
	if len(path) == 0 {
		return
	}
	out.WriteString(`<path d="`)
	for _, s := range path {
		if s.curved {
			a, b := s.controls[0], s.controls[1]
			fmt.Fprintf(out, "M%d %dC%d %d %d %d %d %d", s.from.x, s.from.y, a.x, a.y, b.x, b.y, s.to.x, s.to.y)
		} else {
			fmt.Fprintf(out, "M%d %dL%d %d", s.from.x, s.from.y, s.to.x, s.to.y)
		}
	}
	fmt.Fprintf(out, `" fill="none" stroke-linecap="round" %s/>`+"\n", attributes)
}

func polygon(corners []point) string {
	var text []byte
	for _, p := range corners {
		text = fmt.Appendf(text, " %d,%d", p.x, p.y)
	}
	return string(text[1:])
}

// writeSVG draws the scene. Choices has the node of each redex to click, or -1.
func (sc *scene) writeSVG(out *bytes.Buffer, choices []int) {
	keyed := sc.dag && len(sc.fig) > 1
	width, height := sc.width, sc.height
	if keyed {
		width, height = max(width, keyWidth), height+keyHeight
	}
	openSVG(out, (sc.width-width)/2, -radius, width, height+2*radius)

	stroke(out, sc.halo, pen(redexColour, 2*haloRadius)+` stroke-opacity="0.3"`)
	for i, root := range choices {
		if root >= 0 {
			band := fmt.Sprintf(`class="redex" data-redex="%d" %s stroke-opacity="0.2"`, i, pen(functionColour, 2*haloRadius))
			stroke(out, sc.spine(root), band)
		}
	}
	if len(choices) > 0 { // so that a click on a head reaches the band under it
		out.WriteString(`<g pointer-events="none">` + "\n")
	}
	functionPen, argumentPen := pen(lineColour, 1.5), pen(lineColour, 1.5)
	if sc.dag {
		functionPen, argumentPen = pen(functionColour, 2), pen(argumentColour, 1.5)+dashed
	}
	stroke(out, sc.functions, functionPen)
	stroke(out, sc.arguments, argumentPen)
	sc.writeShapes(out)
	sc.writeLabels(out)
	if len(choices) > 0 {
		out.WriteString("</g>\n")
	}
	if keyed {
		x, y := (sc.width-keyWidth)/2, sc.height+radius+keyHeight-8
		stroke(out, []segment{line(point{x, y}, point{x + 28, y})}, functionPen)
		stroke(out, []segment{line(point{x + 106, y}, point{x + 134, y})}, argumentPen)
		fmt.Fprintf(out, `<g %s font-size="13" fill="%s">`, sansSerif, lineColour)
		fmt.Fprintf(out, `<text x="%d" y="%d">function</text><text x="%d" y="%[2]d">argument</text></g>`+"\n", x+35, y+4, x+141)
	}
	out.WriteString("</svg>\n")
}

// spine returns the path in a tree from node i down to its head. No two
// redexes have any of it in common.
func (sc *scene) spine(i int) (path []segment) {
	for sc.fig[i].kind == application {
		path = append(path, sc.branch(i, sc.fig[i].fun))
		i = sc.fig[i].fun
	}
	return append(path, sc.across(i))
}

func (sc *scene) writeShapes(out *bytes.Buffer) {
	fmt.Fprintf(out, `<g fill="%s" stroke="%[1]s">`+"\n", lineColour)
	for i, n := range sc.fig {
		x, y, reach := sc.x[i], sc.y[i], sc.reach[i]
		switch n.kind {
		case application:
			fmt.Fprintf(out, `<circle cx="%d" cy="%d" r="%d"/>`+"\n", x, y, reach)
		case symbol:
			fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d" fill="%s"/>`+"\n",
				x-reach, y-radius, 2*reach, 2*radius, radius, n.background())
		case stub:
			fmt.Fprintf(out, `<polygon points="%s" fill="%s"><title>%s symbols</title></polygon>`+"\n",
				polygon(sc.house(i)), n.background(), n.label)
		}
	}
	out.WriteString("</g>\n")
}

func (sc *scene) writeLabels(out *bytes.Buffer) {
	fmt.Fprintf(out, `<g %s font-size="%d" text-anchor="middle" fill="%s">`+"\n", monospace, fontSize, inkColour)
	for i, n := range sc.fig {
		switch n.kind {
		case symbol:
			fmt.Fprintf(out, `<text x="%d" y="%d.5">%s</text>`+"\n", sc.x[i], sc.y[i]+5, html.EscapeString(n.label))
		case stub:
			fmt.Fprintf(out, `<text x="%d" y="%d" font-size="%d">%s</text>`+"\n", sc.x[i], sc.y[i]+9, stubFontSize, n.label)
		}
	}
	out.WriteString("</g>\n")
}
